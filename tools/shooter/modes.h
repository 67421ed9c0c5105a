/* The two ways to run the game. Both return the exit status. */
#pragma once

#include "shooter/machine.h"

typedef struct {
    uint64_t frames; /* 0 to play in a window */
    uint64_t seed;
    int volley;
    uint32_t fifo_size;
    bool debug_ucode, shielded, check, json;
    const char *png, *capture;
} shooter_options_t;

int run_headless(machine_t *machine, const shooter_options_t *options);
int run_window(machine_t *machine);

/* Says why a frame failed, with the debug microcode's assertion if there is one. */
int report_failed_frame(const machine_t *machine, const rcpsim_error_t *error);
