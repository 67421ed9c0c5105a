/* A console's life: making, cloning and closing it. */
#include "host/machine/state.h"

#include <stdlib.h>

bool rcpsim_simd_available(rcpsim_simd_t simd)
{
    return simd == RCPSIM_SIMD_BEST || ((uint32_t)simd < RCPSIM_SIMD_COUNT &&
                                        rsp_simd_available(simd) && rdp_simd_available(simd));
}

rcpsim_settings_t rcpsim_settings_default(void)
{
    return (rcpsim_settings_t){.timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE)};
}

static rcpsim_result_t hand_over(rcpsim_console_t *console, rcpsim_console_t **result,
                                 rcpsim_error_t *error)
{
    if (!console || !console->rsp || !console->rdp) {
        rcpsim_console_close(console);
        *result = NULL;
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a console");
    }
    console_link_chips(console);
    console_subscribe(console);
    *result = console;
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_console_open(const rcpsim_settings_t *settings, rcpsim_console_t **console,
                                    rcpsim_error_t *error)
{
    *console = NULL;
    rcpsim_settings_t chosen = settings ? *settings : rcpsim_settings_default();
    if (!rcpsim_simd_available(chosen.simd)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "this CPU or build has no %s path",
                           rcpsim_simd_name(chosen.simd));
    }
    rcpsim_result_t result = console_check_timing(&chosen.timing, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    if (chosen.simd == RCPSIM_SIMD_BEST) {
        chosen.simd = RCPSIM_SIMD_COUNT - 1;
        while (!rcpsim_simd_available(chosen.simd)) {
            chosen.simd--;
        }
    }

    rsp_dma_timing_t dma = console_dma_timing(&chosen.timing);
    rdp_timing_t rdp = console_rdp_timing(&chosen.timing);
    bus_timing_t bus = console_bus_timing(&chosen.timing);
    rcpsim_console_t *made = calloc(1, sizeof *made);
    if (made && bus_open(&made->bus, &bus)) {
        made->state.settings = chosen;
        made->state.clock = clock_at_power_on();
        made->rsp = rsp_create(
            &(rsp_settings_t){.simd = chosen.simd, .dma = dma, .port = console_rsp_port(made)});
        made->rdp = rdp_create(&(rdp_settings_t){.port = console_rdp_port(made),
                                                 .simd = chosen.simd,
                                                 .noise_seed = chosen.noise_seed,
                                                 .timing = rdp});
    }
    return hand_over(made, console, error);
}

rcpsim_result_t rcpsim_console_clone(const rcpsim_console_t *console, rcpsim_console_t **clone,
                                     rcpsim_error_t *error)
{
    rcpsim_console_t *made = calloc(1, sizeof *made);
    if (made && bus_copy(&made->bus, &console->bus) &&
        storage_copy(&made->storage, console->storage)) {
        made->state = console->state;
        if (console->cpu.on) {
            made->cpu = console->cpu;
        }
        rsp_port_t rsp_port = console_rsp_port(made);
        rdp_port_t rdp_port = console_rdp_port(made);
        made->rsp = rsp_copy(console->rsp, &rsp_port);
        made->rdp = rdp_copy(console->rdp, &rdp_port);
    }
    return hand_over(made, clone, error);
}

void rcpsim_console_close(rcpsim_console_t *console)
{
    if (!console) {
        return;
    }
    if (console->rsp) {
        rsp_destroy(console->rsp);
    }
    if (console->rdp) {
        rdp_destroy(console->rdp);
    }
    storage_close(console->storage);
    bus_close(&console->bus);
    cpu_drop_memos(console);
    free(console);
}

const rcpsim_settings_t *rcpsim_console_settings(const rcpsim_console_t *console)
{
    return &console->state.settings;
}
