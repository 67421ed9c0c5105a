#include "host/analysis/calibrate/figures.h"

#include <rcpsim/events.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/try.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LAST_LINE "end of calibration"

void figures_parse(const char *text, size_t size, probe_figures_t *figures)
{
    *figures = (probe_figures_t){0};
    for (size_t at = 0; at < size; at++) {
        if (toupper((unsigned char)text[at]) != 'P' ||
            (at && isalnum((unsigned char)text[at - 1]))) {
            continue;
        }
        char piece[64] = "";
        char name[sizeof figures->names[0]] = "";
        char digits[2][10];
        memcpy(piece, text + at + 1, MIN(size - at - 1, sizeof piece - 1));
        if (sscanf(piece, "%3[0-9]/%9[0-9]%*[ ]%39[a-z0-9-]", digits[0], digits[1], name) < 2) {
            continue;
        }
        uint32_t number = strtoul(digits[0], NULL, 10);
        if (number - 1 < RCPSIM_PROBES_MAX) {
            figures->cycles[number - 1] = strtoul(digits[1], NULL, 10);
            memcpy(figures->names[number - 1], name, sizeof name);
            figures->count = MAX(figures->count, number);
        }
    }
}

static void stop_at_last_line(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)user;
    if (memmem(event->log.text, event->log.size, LAST_LINE, strlen(LAST_LINE))) {
        rcpsim_console_pause(console);
    }
}

rcpsim_result_t figures_simulate(const rcpsim_job_t *rom, const rcpsim_timing_t *timing,
                                 probe_figures_t *figures, rcpsim_error_t *error)
{
    rcpsim_settings_t settings = *rcpsim_job_settings(rom);
    settings.timing = *timing;
    const rcpsim_variation_t variation = {.settings = &settings};
    rcpsim_console_t *console = NULL;
    TRY(rcpsim_job_prepare(rom, &variation, &console, error));
    rcpsim_result_t result = rcpsim_job_start(rom, &variation, console, error);
    if (result == RCPSIM_OK) {
        rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_LOG), stop_at_last_line, NULL,
                               NULL);
        rcpsim_console_run(console, rcpsim_job_cycle_limit(rom));
        size_t size = 0;
        const char *log = rcpsim_console_log(console, &size);
        figures_parse(log, size, figures);
    }
    rcpsim_console_close(console);
    return result;
}
