/* Debug checks for unmodified microcode and display lists. A checker observes a console, changes no
 * byte and no cycle, and collects findings. docs/checks.md lists the checks. */
#pragma once

#include <rcpsim/debug.h>
#include <rcpsim/dlist.h>

#define RCPSIM_FINDING_TEXT_SIZE 320
/* Findings of one check beyond this many are counted in its last one, so memory stays bounded. */
#define RCPSIM_FINDINGS_PER_CHECK 32
#define RCPSIM_CONSEQUENCES_MAX 12
#define RCPSIM_ASSERTIONS_MAX 256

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
    const char *command_name; /* holds until the checker is closed */
    uint32_t caller_count;
    uint32_t callers[RCPSIM_LIST_DEPTH_MAX]; /* addresses of the calls, outermost first */

    uint32_t rdp_address;   /* where the RDP fetched the command: RDRAM, or RCPSIM_DMEM + offset */
    uint64_t rdp_command;   /* its first word */
    uint64_t command_index; /* of the display-list command */
    bool has_cpu_pc;
    uint32_t cpu_pc; /* virtual */
    uint64_t reserved[2];
} rcpsim_site_t;

/* Occurrences of one check that merely follow from a finding, and are not findings themselves. */
typedef struct {
    const rcpsim_check_t *check;
    uint64_t count;
} rcpsim_consequence_t;

typedef struct {
    const rcpsim_check_t *check;
    rcpsim_severity_t severity;
    char message[RCPSIM_FINDING_TEXT_SIZE]; /* about the first occurrence, as is `site` */
    const char *advice;                     /* what to do; static */
    rcpsim_site_t site;
    /* What the earlier event at fault did, such as "transfer queued". NULL if there is none. */
    const char *earlier_event;
    rcpsim_site_t earlier;
    rcpsim_place_t place, earlier_place; /* the label and source line of each site that has a PC */
    uint64_t count;                      /* occurrences folded into this finding */
    uint64_t last_cycle;
    uint64_t wasted_cycles;                   /* for hints: the cost of all occurrences */
    char reproduce[RCPSIM_FINDING_TEXT_SIZE]; /* from stress: the flags that give that run */
    uint64_t spoiled_pixels; /* for a missing sync: those that all occurrences changed */
    bool has_slack;
    uint64_t slack_cycles; /* for a race: the least by which it was won, or 0 if once it was lost */
    char accept[RCPSIM_FINDING_TEXT_SIZE]; /* what rcpsim_checker_accept would take for it */
    uint32_t frame;                        /* of a ROM, when it was first found; else 0 */
    uint32_t consequence_count;
    rcpsim_consequence_t consequences[RCPSIM_CONSEQUENCES_MAX];
} rcpsim_finding_t;

/* Entry `index` of the catalogue, or NULL past its end. */
RCPSIM_API const rcpsim_check_t *rcpsim_check_at(size_t index);
/* "off", "hint", "warning" or "error". */
RCPSIM_API const char *rcpsim_severity_name(rcpsim_severity_t severity);

/* Attaches a checker with every check at its usual severity. Do so after loading memory and before
 * starting a chip. `job` gives symbols and must outlive it; `job` and `tracking` may be NULL. The
 * caller closes it, before the console. Fails as rcpsim_tracker_open does. */
RCPSIM_API rcpsim_result_t rcpsim_checker_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                               const rcpsim_tracker_options_t *tracking,
                                               rcpsim_checker_t **checker, rcpsim_error_t *error);
RCPSIM_API void rcpsim_checker_close(rcpsim_checker_t *checker);

/* Switches off, demotes or promotes a check, or with "all" every one. Call before the run. Fails on
 * an unknown name. */
RCPSIM_API rcpsim_result_t rcpsim_checker_set_severity(rcpsim_checker_t *checker, const char *name,
                                                       rcpsim_severity_t severity,
                                                       rcpsim_error_t *error);

/* Takes "CHECK@PLACE", and reports that check no more at that place: see docs/checks.md. Call
 * before the run. Fails on bad syntax or an unknown check. */
RCPSIM_API rcpsim_result_t rcpsim_checker_accept(rcpsim_checker_t *checker, const char *text,
                                                 rcpsim_error_t *error);
/* How many occurrences that has kept out of the findings. */
RCPSIM_API uint64_t rcpsim_checker_accepted(const rcpsim_checker_t *checker);

/* Adds "LABEL: CONDITION", which is tested each time the instruction at LABEL is about to run. Call
 * before the run. Fails on bad syntax, an unknown name, or past RCPSIM_ASSERTIONS_MAX. */
RCPSIM_API rcpsim_result_t rcpsim_checker_assert(rcpsim_checker_t *checker, const char *assertion,
                                                 rcpsim_error_t *error);

/* Whether the display list has been found to have no end, or the CPU has crashed. Nothing more is
 * reported then, so there is no point in running on. A crash also pauses the run. */
RCPSIM_API bool rcpsim_checker_has_given_up(const rcpsim_checker_t *checker);

/* Call once after the last run, with its status: some mistakes show only at the end. */
RCPSIM_API void rcpsim_checker_finish(rcpsim_checker_t *checker, rcpsim_status_t status);

/* Once the job has run to its end on the checker's console, runs it `runs` more times, disturbed
 * in ways that follow from `seed`. Any other output is a finding. Fails if there is no job, or
 * it is a ROM. */
RCPSIM_API rcpsim_result_t rcpsim_checker_stress(rcpsim_checker_t *checker, uint32_t runs,
                                                 uint32_t seed, rcpsim_error_t *error);

/* Finding `index` in order of first occurrence, or NULL past the last. The checker owns it. */
RCPSIM_API const rcpsim_finding_t *rcpsim_checker_finding(const rcpsim_checker_t *checker,
                                                          size_t index);
/* How many findings have this severity. */
RCPSIM_API size_t rcpsim_checker_count(const rcpsim_checker_t *checker, rcpsim_severity_t severity);

/* As rcpsim_assertion_read, for libdragon's convention: `break 0xBA`, with the code in $1. The
 * place is the assertion's if only one in IMEM fits, and else the break's. */
RCPSIM_API bool rcpsim_libdragon_assertion_read(const rcpsim_console_t *console,
                                                const rcpsim_symbols_t *symbols,
                                                rcpsim_assertion_t *assertion);

/* DMEM bytes from `offset` on, wrapping at its end. */
typedef struct {
    uint32_t offset, size;
    bool store;
    uint32_t reserved[4];
} rcpsim_access_t;

/* What the instruction `word` would load or store, with the registers as they are. False if
 * nothing. Vector forms that pick some of 16 bytes give all 16. */
RCPSIM_API bool rcpsim_rsp_access(const rcpsim_console_t *console, uint32_t word,
                                  rcpsim_access_t *access);
