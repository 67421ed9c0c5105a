/* The machine's time, in RCP cycles, and its queue of named events.
 *
 * An event is something that happens at a known time and that a chip could notice, so no chip runs
 * past one. Each is pending at most once. The clock is a plain value: copy it for a snapshot. */
#pragma once

#include <stdint.h>

#define CLOCK_NEVER UINT64_MAX

/* Events due in one cycle fire in this order. run.c has their handlers. */
typedef enum {
    CLOCK_WAKE_CPU, /* set by rcpsim_console_wake_cpu */
    CLOCK_VI_LINE,  /* the line on which it interrupts */
    CLOCK_AI_PIECE,
    CLOCK_PI_BLOCK,
    CLOCK_SI_WORK,
    CLOCK_TIME_UP, /* the end of a ROM's chosen time */
    CLOCK_EVENT_COUNT,
} clock_event_t;

typedef struct {
    uint64_t now;
    uint64_t due[CLOCK_EVENT_COUNT];
    clock_event_t next;
} machine_clock_t;

/* Replaces the event's time. CLOCK_NEVER cancels it. */
static inline void clock_schedule(machine_clock_t *clock, clock_event_t event, uint64_t cycle)
{
    clock->due[event] = cycle;
    clock->next = 0;
    for (clock_event_t other = 0; other < CLOCK_EVENT_COUNT; other++) {
        clock->next = clock->due[other] < clock->due[clock->next] ? other : clock->next;
    }
}

static inline uint64_t clock_next_due(const machine_clock_t *clock)
{
    return clock->due[clock->next];
}

static inline machine_clock_t clock_at_power_on(void)
{
    machine_clock_t clock = {0};
    for (clock_event_t event = 0; event < CLOCK_EVENT_COUNT; event++) {
        clock.due[event] = CLOCK_NEVER;
    }
    return clock;
}
