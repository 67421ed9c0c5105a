/* Tells a listener what each unit was doing, and when. */
#pragma once

#include <rcpsim/profile.h>

/* Start it zeroed, but for `listener` and `user`. */
typedef struct {
    rcpsim_slice_listener_t *listener;
    void *user;
    rcpsim_slice_t rsp, wait; /* under way, if they have names */
    bool awake;
    uint64_t dma_start;
    uint64_t fifo_bytes, fifo_cycle;
} slices_t;

/* The kinds of event that slices_observe needs. */
uint32_t slices_event_kinds(void);
void slices_observe(slices_t *slices, const rcpsim_tracker_t *tracker, const rcpsim_event_t *event);
/* For a POLL event. */
void slices_waited(slices_t *slices, rcpsim_cause_t cause, const rcpsim_event_t *event);
/* Ends the slices that are under way. */
void slices_finish(slices_t *slices, uint64_t cycle);
