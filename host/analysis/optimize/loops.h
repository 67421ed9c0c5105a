/* The loops among the recorded paths. */
#pragma once

#include "host/analysis/optimize/timer.h"

#define LOOPS_STRANDS_MAX 8

/* Strands of which each is usually followed by the next, and the last by the first. */
typedef struct {
    uint32_t strands[LOOPS_STRANDS_MAX];
    uint32_t count;
    uint64_t turns;
} loops_loop_t;

/* Finds the loop, if any, whose earliest strand is `head`. One that only waits is none. */
bool loops_find(const code_timer_t *timer, uint32_t head, loops_loop_t *loop);
/* Of one turn, as the code now stands. */
uint32_t loops_cycles(code_timer_t *timer, const loops_loop_t *loop);
uint32_t loops_bound(const code_timer_t *timer, const loops_loop_t *loop);
