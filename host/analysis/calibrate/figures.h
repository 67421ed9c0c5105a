/* The calibration ROM's figures, from a console's log or from a simulated run. */
#pragma once

#include <rcpsim/calibrate.h>

typedef struct {
    uint32_t cycles[RCPSIM_PROBES_MAX]; /* 0 where there is none */
    char names[RCPSIM_PROBES_MAX][sizeof((rcpsim_probe_t *)0)->name];
    uint32_t count; /* the highest number */
} probe_figures_t;

/* Takes each word of the form P12/3456, and the word after it on its line as a name. Where a number
 * comes again, as after a reset, the later figure counts. */
void figures_parse(const char *text, size_t size, probe_figures_t *figures);
rcpsim_result_t figures_simulate(const rcpsim_job_t *rom, const rcpsim_timing_t *timing,
                                 probe_figures_t *figures, rcpsim_error_t *error);
