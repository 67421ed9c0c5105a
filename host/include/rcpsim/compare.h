/* What a run puts out, and whether two builds put out the same. docs/optimizing.md says what counts
 * as output. */
#pragma once

#include <rcpsim/disasm.h>
#include <rcpsim/profile.h>

typedef struct rcpsim_outputs rcpsim_outputs_t;

/* Attaches a recorder of output to a prepared console. Close it before the console. */
RCPSIM_API rcpsim_result_t rcpsim_outputs_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                               rcpsim_outputs_t **outputs, rcpsim_error_t *error);
/* Call it once, after the run. The hash depends on the timing only if a sync is missing. */
RCPSIM_API rcpsim_result_t rcpsim_outputs_finish(rcpsim_outputs_t *outputs, uint64_t *hash,
                                                 rcpsim_error_t *error);
RCPSIM_API void rcpsim_outputs_close(rcpsim_outputs_t *outputs);

/* In the order in which they are looked for. */
typedef enum {
    RCPSIM_SAME,
    RCPSIM_DIFFERS_IN_RDP_COMMAND,
    RCPSIM_DIFFERS_IN_BYTE, /* of RDRAM or DMEM */
    RCPSIM_DIFFERS_IN_PIXEL,
    RCPSIM_DIFFERS_IN_SOUND,
    RCPSIM_DIFFERS_IN_REGISTER,
    RCPSIM_DIFFERS_IN_STATUS,
} rcpsim_difference_t;

typedef struct {
    bool known;
    uint32_t word;
    rcpsim_place_t place;
} rcpsim_traced_t;

/* One build's part in a comparison. */
typedef struct {
    rcpsim_status_t status;
    uint64_t hash;
    uint64_t work; /* RSP cycles, less those in loops that wait */
    const rcpsim_profile_t *profile;

    /* Of the first difference: */
    char value[RCPSIM_RDP_TEXT_SIZE];
    bool has_command;
    rcpsim_list_command_t command; /* that made it; its name may be NULL */
    /* The instruction that wrote it, and the changed one that it most likely comes from. */
    rcpsim_traced_t writer, cause;
    uint64_t reserved[8];
} rcpsim_compared_build_t;

typedef struct {
    rcpsim_difference_t difference;
    char subject[64]; /* such as "RDP command 12" */
    uint32_t address; /* of a byte or a pixel */
    uint64_t index;   /* of an RDP command, from 0 */
    uint64_t drawn_bytes_differing;
    rcpsim_compared_build_t builds[2];
    uint64_t reserved[8];
} rcpsim_comparison_t;

/* All zero means the defaults. */
typedef struct {
    bool ignore_commands; /* only what they draw counts */
    /* Registers and memory, as rcpsim_job_inspect names them, in place of all of DMEM and of a
     * call's registers. */
    rcpsim_strings_t results;
    uint64_t reserved[8];
} rcpsim_compare_options_t;

/* Runs two jobs that differ in their microcode, and which must outlive the comparison. The caller
 * closes it. `options` may be NULL. */
RCPSIM_API rcpsim_result_t rcpsim_compare(const rcpsim_job_t *first, const rcpsim_job_t *second,
                                          const rcpsim_compare_options_t *options,
                                          rcpsim_comparison_t **comparison, rcpsim_error_t *error);
RCPSIM_API void rcpsim_comparison_close(rcpsim_comparison_t *comparison);
