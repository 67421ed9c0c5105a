/* The ways that runs took through the code, and how often. */
#pragma once

#include "host/analysis/optimize/code.h"

#include <rcpsim/job.h>
#include <rcpsim/util/map.h>

#define PATHS_NO_STRAND UINT32_MAX

/* Words that ran in a row, as a rule from one taken branch to the next. A taken branch all but
 * drains the pipeline, so a strand's cycles depend only on it and on the one before. */
typedef struct {
    uint32_t first, last;
    bool taken; /* `last` is the delay slot of a branch that was taken */
    uint64_t count;
} paths_strand_t;

typedef struct {
    uint32_t before, strand; /* the first may be PATHS_NO_STRAND */
    uint64_t count;
} paths_step_t;

typedef struct {
    uint64_t bytes[RCPSIM_SP_MEMORY_SIZE / 64];
} paths_footprint_t;

/* Start it zeroed. */
typedef struct {
    paths_strand_t *strands;
    paths_step_t *steps;
    uint32_t strand_count, step_count;
    map_t strand_indices, step_indices;
    /* If the caller gives one for each word: the DMEM that it touched. */
    paths_footprint_t *footprints;
} paths_t;

/* Runs the job, adds its ways, and tells `code` what was seen to enter it. Fails if the run does
 * not finish. */
rcpsim_result_t paths_record(paths_t *paths, code_t *code, const rcpsim_job_t *job,
                             rcpsim_error_t *error);
/* Whether both words touched DMEM, and never the same byte. */
bool paths_seen_apart(const paths_t *paths, uint32_t first, uint32_t second);
void paths_free(paths_t *paths);
