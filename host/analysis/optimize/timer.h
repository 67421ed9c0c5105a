/* What the recorded paths would cost, on the real pipeline model, as the code changes. */
#pragma once

#include "host/analysis/optimize/paths.h"

#include <rcpsim/optimize.h>
#include <rcpsim/pipeline.h>

typedef struct timer_memo timer_memo_t;

typedef struct {
    const code_t *code;
    const paths_t *paths;
    rcpsim_timed_word_t *words; /* the code as it now stands */
    uint32_t *places;           /* by a word's old index, where it is now */
    uint64_t *chunk_hashes;
    timer_memo_t *memo;
} code_timer_t;

/* Close it even after a failure, which means that memory ran out. */
bool timer_open(code_timer_t *timer, const code_t *code, const paths_t *paths);
void timer_close(code_timer_t *timer);

/* Puts at `place` a form of the word that was at `origin`. */
void timer_set(code_timer_t *timer, uint32_t place, uint32_t origin,
               const rcpsim_timed_word_t *word);
/* The cycles of these steps, each times its count. Quick when little has changed. */
uint64_t timer_cycles(code_timer_t *timer, const paths_step_t *steps, size_t count);
/* The same by cause, and slowly. */
rcpsim_cycles_saved_t timer_causes(const code_timer_t *timer, const paths_step_t *steps,
                                   size_t count);
/* The words of a strand as the code now stands. */
uint32_t timer_length(const code_timer_t *timer, const paths_strand_t *strand);
