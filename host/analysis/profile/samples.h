/* The CPU's time by function. */
#pragma once

#include <rcpsim/profile.h>
#include <rcpsim/util/map.h>

/* Start it zeroed. */
typedef struct {
    rcpsim_profile_cpu_function_t *rows;
    uint32_t count;
    map_t row_of_address;
    bool out_of_memory;
} samples_t;

/* For CPU_SAMPLE and CPU_WAIT events. */
void samples_add(samples_t *samples, const rcpsim_symbols_t *symbols, const rcpsim_event_t *event);
void samples_free(samples_t *samples);
