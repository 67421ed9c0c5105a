/* The RSP's pipeline on its own: when instructions would issue, with no console and no data. It is
 * the model that consoles run on. */
#pragma once

#include <rcpsim/error.h>
#include <rcpsim/types.h>

#include <stddef.h>

/* What is in flight between two instructions. A plain value: states that are alike are equal as
 * bytes. */
typedef struct {
    uint64_t opaque[8];
} rcpsim_pipeline_t;

/* An instruction made ready for timing. Also a plain value. */
typedef struct {
    uint32_t word;
    uint32_t opaque[7];
} rcpsim_timed_word_t;

/* Nothing in flight, as when the RSP starts. */
RCPSIM_API void rcpsim_pipeline_reset(rcpsim_pipeline_t *pipeline);
RCPSIM_API void rcpsim_pipeline_prepare(uint32_t word, rcpsim_timed_word_t *timed);

/* Issues `count` instructions that lie from IMEM offset `pc` on, and returns their cycles. `code`
 * holds one more, with which the last may pair. Branches fall through, unless `taken` says that the
 * last instruction is the delay slot of one that is taken; its bubble counts with the next call.
 * `issues` may be NULL. */
RCPSIM_API uint32_t rcpsim_pipeline_run(rcpsim_pipeline_t *pipeline,
                                        const rcpsim_timed_word_t *code, size_t count, uint32_t pc,
                                        bool taken, rcpsim_issue_t *issues);

/* The instructions along a path, but for nops. Start it zeroed. */
typedef struct {
    uint32_t scalar, vector;
    uint32_t branches, taken; /* branches are among `scalar` too */
} rcpsim_path_load_t;

/* Adds instructions, as for rcpsim_pipeline_run. */
RCPSIM_API void rcpsim_path_add(rcpsim_path_load_t *load, const rcpsim_timed_word_t *code,
                                size_t count, bool taken);
/* The cycles that no order of them can beat: each unit takes one a cycle, a delay slot issues
 * alone, and a taken branch adds a bubble. Results that are waited for may put it out of reach. */
RCPSIM_API uint32_t rcpsim_path_bound(const rcpsim_path_load_t *load);
