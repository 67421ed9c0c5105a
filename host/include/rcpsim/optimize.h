/* The optimiser: a faster order, and other registers, for microcode as it was built. Each change is
 * proved. docs/optimizing.md says what is tried, and on what the proofs rest. */
#pragma once

#include <rcpsim/job.h>

/* All zero means the defaults. */
typedef struct {
    uint32_t effort_percent; /* of the usual search */
    bool keep_registers;
    /* Loads and stores that never touched the same byte in these jobs never do. */
    bool assume_apart;
    /* Overlays whose place in IMEM is not known never branch into the middle of other code. */
    bool assume_overlays;
    void (*progress)(void *user, uint64_t done, uint64_t total);
    void *user;
    uint64_t reserved[8];
} rcpsim_optimize_options_t;

/* Cycles saved, by cause. Some may be negative. */
typedef struct {
    int64_t instructions; /* that no longer run */
    int64_t pairs;
    int64_t vector_waits, load_waits, store_waits;
    int64_t reserved[3];
} rcpsim_cycles_saved_t;

/* Two loads or stores that have changed order, in the old code. */
typedef struct {
    rcpsim_place_t first, second;
} rcpsim_assumption_t;

/* New code for one stretch. Any set of the changes may be made without the others. */
typedef struct {
    rcpsim_place_t place;
    uint32_t first_word, word_count; /* in the text */
    uint32_t moved, renamed;         /* instructions */
    uint64_t runs;
    uint64_t saves; /* on the pipeline model, given the changes before it; the sum of `by_cause` */
    rcpsim_cycles_saved_t by_cause;
    bool in_patch;
    const rcpsim_assumption_t *assumptions;
    uint32_t assumption_count;
    uint64_t reserved[4];
} rcpsim_change_t;

/* A loop, along the way that its turns usually took. */
typedef struct {
    rcpsim_place_t place;
    uint64_t turns;
    uint32_t before, after; /* cycles a turn */
    uint32_t lower_bound;   /* as rcpsim_path_bound gives it */
    uint64_t reserved[4];
} rcpsim_hot_loop_t;

/* Its places hold as long as the first job. */
typedef struct {
    uint8_t *text;            /* in place of rcpsim_ucode_text's, and of the same size */
    uint32_t *origins;        /* for each of its words, the old word that it is or was made from */
    rcpsim_change_t *changes; /* the most run first */
    rcpsim_hot_loop_t *loops; /* the costliest first */
    uint32_t change_count, loop_count;
    uint32_t unproved_count;  /* faster code that was dropped, as the prover could not follow it */
    uint32_t unlocated_words; /* of overlays, as in `assume_overlays` */
    char *patch;              /* a unified diff for `patch -p1`; NULL if no change is in it */
    char *patch_folder;       /* to apply it in; NULL for the current one */
    uint64_t reserved[8];
} rcpsim_optimization_t;

/* Runs the jobs to learn what is hot, and where the code is entered. `ucode` is one of those in the
 * first job's symbols. Fails if a job does not finish. The caller closes the result. */
RCPSIM_API rcpsim_result_t rcpsim_optimize(const rcpsim_job_t *const *jobs, size_t job_count,
                                           const rcpsim_ucode_t *ucode,
                                           const rcpsim_optimize_options_t *options,
                                           rcpsim_optimization_t **result, rcpsim_error_t *error);
RCPSIM_API void rcpsim_optimization_close(rcpsim_optimization_t *result);
