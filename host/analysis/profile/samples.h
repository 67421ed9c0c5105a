/* The CPU's time by function. */
#pragma once

#include <rcpsim/profile.h>
#include <rcpsim/util/map.h>

enum { RECENT_PLACES = 1024 };

typedef struct {
    uint32_t pc, row_plus_one;
} sampled_place_t;

/* Start it zeroed. */
typedef struct {
    rcpsim_profile_cpu_function_t *rows;
    uint32_t count;
    map_t row_of_address;
    sampled_place_t recent[RECENT_PLACES]; /* spares the search for a symbol */
    bool out_of_memory;
} samples_t;

/* For CPU_SAMPLE and CPU_WAIT events. */
void samples_add(samples_t *samples, const rcpsim_symbols_t *symbols, const rcpsim_event_t *event);
void samples_free(samples_t *samples);
