/* Debug checks for unmodified microcode and display lists. A checker observes a console, changes no
 * byte and no cycle, and collects findings. docs/checks.md lists the checks. */
#pragma once

#include <rcpsim/console.h>

#define RCPSIM_CALL_CHAIN_MAX 18
#define RCPSIM_FINDING_TEXT_SIZE 320
/* Findings of one check beyond this many are counted in its last one, so memory stays bounded. */
#define RCPSIM_FINDINGS_PER_CHECK 32

typedef struct rcpsim_checker rcpsim_checker_t;

typedef enum {
    RCPSIM_SEVERITY_OFF,
    RCPSIM_SEVERITY_HINT,    /* correct, but wasteful */
    RCPSIM_SEVERITY_WARNING, /* dubious, or the sources disagree about it */
    RCPSIM_SEVERITY_ERROR,   /* wrong on a console, always or when the timing is unlucky */
} rcpsim_severity_t;

/* An entry of the catalogue. Its strings are static. */
typedef struct {
    const char *name;           /* stable, such as "dma-race" */
    rcpsim_severity_t severity; /* unless changed */
    const char *summary;        /* what it finds */
    const char *advice;         /* what to do about it */
} rcpsim_check_t;

/* Where and when something happened. Each part counts only if its flag is set. */
typedef struct {
    uint64_t cycle;
    bool has_pc, has_command, has_rdp_command;

    uint32_t pc;          /* the RSP instruction's offset in IMEM */
    uint32_t code_origin; /* which overlay: see rcpsim_console_code_origin */

    uint32_t command_address; /* the display-list command, in RDRAM */
    uint64_t command;
    const char *command_name; /* static, or owned by the tracker; NULL if unknown */
    uint32_t caller_count;
    uint32_t callers[RCPSIM_CALL_CHAIN_MAX]; /* addresses of the calls, outermost first */

    uint32_t rdp_address; /* where the RDP fetched the command: RDRAM, or RCPSIM_DMEM + offset */
    uint64_t rdp_command; /* its first word */
} rcpsim_site_t;

typedef struct {
    const rcpsim_check_t *check;
    rcpsim_severity_t severity;
    char message[RCPSIM_FINDING_TEXT_SIZE]; /* about the first occurrence, as is `site` */
    rcpsim_site_t site;
    /* What the earlier event at fault did, such as "transfer queued". NULL if there is none. */
    const char *earlier_event;
    rcpsim_site_t earlier;
    uint64_t count; /* occurrences folded into this finding */
    uint64_t last_cycle;
    uint64_t wasted_cycles; /* for hints: the cost of all occurrences */
} rcpsim_finding_t;

/* Entry `index` of the catalogue, or NULL past its end. */
RCPSIM_API const rcpsim_check_t *rcpsim_check_at(size_t index);
/* "off", "hint", "warning" or "error". */
RCPSIM_API const char *rcpsim_severity_name(rcpsim_severity_t severity);

/* Attaches a checker with every check at its usual severity. Do so after loading memory and before
 * starting a chip. The caller closes it, before the console. */
RCPSIM_API rcpsim_result_t rcpsim_checker_open(rcpsim_console_t *console,
                                               rcpsim_checker_t **checker, rcpsim_error_t *error);
RCPSIM_API void rcpsim_checker_close(rcpsim_checker_t *checker);

/* Switches off, demotes or promotes a check, or with "all" every one. Call before the run. Fails on
 * an unknown name. */
RCPSIM_API rcpsim_result_t rcpsim_checker_set_severity(rcpsim_checker_t *checker, const char *name,
                                                       rcpsim_severity_t severity,
                                                       rcpsim_error_t *error);

/* Call once after the last run, with its status: some mistakes show only at the end. */
RCPSIM_API void rcpsim_checker_finish(rcpsim_checker_t *checker, rcpsim_status_t status);

/* Finding `index` in order of first occurrence, or NULL past the last. The checker owns it. */
RCPSIM_API const rcpsim_finding_t *rcpsim_checker_finding(const rcpsim_checker_t *checker,
                                                          size_t index);
/* How many findings have this severity. */
RCPSIM_API size_t rcpsim_checker_count(const rcpsim_checker_t *checker, rcpsim_severity_t severity);
