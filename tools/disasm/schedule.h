/* When an overlay's instructions would issue, worked out from its code alone. */
#pragma once

#include <rcpsim/pipeline.h>
#include <rcpsim/symbols.h>

#define SCHEDULE_WORDS (RCPSIM_SP_MEMORY_SIZE / 4)

/* A block, or one turn of a loop on which no other conditional branch is taken. */
typedef struct {
    uint32_t last; /* the index of its last instruction */
    uint32_t instructions, cycles, pairs, stalls;
    uint32_t bound; /* of a loop */
    bool calls;     /* a loop's turn leaves out what it calls */
} schedule_span_t;

/* By instruction. A span is with its first, and has no instructions elsewhere. */
typedef struct {
    const rcpsim_symbols_t *symbols;
    uint32_t overlay, pc, count;
    rcpsim_timed_word_t code[SCHEDULE_WORDS + 1];
    /* In a later turn of the innermost loop, or else on falling through from above. */
    rcpsim_issue_t issues[SCHEDULE_WORDS];
    schedule_span_t blocks[SCHEDULE_WORDS], loops[SCHEDULE_WORDS];
} schedule_t;

/* For an overlay that lies at `pc`. */
void schedule_make(schedule_t *schedule, const rcpsim_symbols_t *symbols, uint32_t overlay,
                   uint32_t pc);
rcpsim_place_t schedule_place(const schedule_t *schedule, uint32_t index);

static inline uint32_t schedule_stalls(const rcpsim_issue_t *issue)
{
    return issue->load_wait + issue->vector_wait + issue->store_wait;
}
