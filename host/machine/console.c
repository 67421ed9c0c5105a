/* A console's life: making, cloning and closing it. */
#include "host/machine/state.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    PAGE_BYTES = 0x1000,
    GUARD_BYTES = 0x10000,
    MAPPING_BYTES = RCPSIM_RDRAM_SIZE + CONSOLE_HIDDEN_SIZE + 3 * GUARD_BYTES,
};

bool rcpsim_simd_available(rcpsim_simd_t simd)
{
    return simd == RCPSIM_SIMD_BEST || ((uint32_t)simd < RCPSIM_SIMD_COUNT &&
                                        rsp_simd_available(simd) && rdp_simd_available(simd));
}

rcpsim_settings_t rcpsim_settings_default(void)
{
    return (rcpsim_settings_t){.timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE)};
}

/* Mapped rather than allocated, so that pages that are never touched cost nothing. The guards make
 * any stray access of ours a fault. */
static rcpsim_console_t *allocate(void)
{
    rcpsim_console_t *console = calloc(1, sizeof *console);
    if (!console) {
        return NULL;
    }
    uint8_t *mapping = mmap(NULL, MAPPING_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping != MAP_FAILED) {
        console->rdram = mapping + GUARD_BYTES;
        console->hidden = console->rdram + RCPSIM_RDRAM_SIZE + GUARD_BYTES;
        if (mprotect(console->rdram, RCPSIM_RDRAM_SIZE, PROT_READ | PROT_WRITE) == 0 &&
            mprotect(console->hidden, CONSOLE_HIDDEN_SIZE, PROT_READ | PROT_WRITE) == 0) {
            return console;
        }
    }
    rcpsim_console_close(console);
    return NULL;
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

    rcpsim_console_t *made = allocate();
    if (made) {
        made->state.settings = chosen;
        made->rsp = rsp_create(&(rsp_settings_t){.simd = chosen.simd,
                                                 .dma = console_dma_timing(&chosen.timing),
                                                 .port = console_rsp_port(made)});
        made->rdp = rdp_create(&(rdp_settings_t){.port = console_rdp_port(made),
                                                 .simd = chosen.simd,
                                                 .noise_seed = chosen.noise_seed,
                                                 .timing = console_rdp_timing(&chosen.timing)});
    }
    return hand_over(made, console, error);
}

static void copy_used_pages(uint8_t *to, const uint8_t *from, size_t size)
{
    static const uint8_t zeros[PAGE_BYTES];
    for (size_t at = 0; at < size; at += PAGE_BYTES) {
        if (memcmp(from + at, zeros, PAGE_BYTES) != 0) {
            memcpy(to + at, from + at, PAGE_BYTES);
        }
    }
}

rcpsim_result_t rcpsim_console_clone(const rcpsim_console_t *console, rcpsim_console_t **clone,
                                     rcpsim_error_t *error)
{
    rcpsim_console_t *made = allocate();
    if (made) {
        made->state = console->state;
        copy_used_pages(made->rdram, console->rdram, RCPSIM_RDRAM_SIZE);
        copy_used_pages(made->hidden, console->hidden, CONSOLE_HIDDEN_SIZE);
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
    if (console->rdram) {
        munmap(console->rdram - GUARD_BYTES, MAPPING_BYTES);
    }
    free(console);
}

const rcpsim_settings_t *rcpsim_console_settings(const rcpsim_console_t *console)
{
    return &console->state.settings;
}
