/* The settings of the RDP's time model. */
#pragma once

#include <rcpsim/timing.h>

#define RDP_CONSTANTS_MAX 48

typedef struct {
    rcpsim_timing_model_t model;
    uint32_t time_percent;               /* stretches every command: 100 as modelled */
    double constants[RDP_CONSTANTS_MAX]; /* as rdp_constant orders and bounds them */
} rdp_timing_t;

size_t rdp_constant_count(void);
/* `index` is below rdp_constant_count. */
const rcpsim_timing_constant_t *rdp_constant(size_t index);
rdp_timing_t rdp_timing_default(rcpsim_timing_model_t model);
/* So many clocks in ticks, as `timing` stretches or removes them. */
uint64_t rdp_ticks(const rdp_timing_t *timing, double clocks);
