/* "emux" instructions, by which microcode asks an emulator to log and trace. A console ignores
 * them, and so does the simulated RSP. There are two encodings: ares's, in COP0, and that of
 * libdragon in 2024, in SPECIAL. */
#pragma once

#include <rcpsim/error.h>

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    RCPSIM_EMUX_OTHER, /* detection, profiling and control, which rcpsim does not act on */
    RCPSIM_EMUX_BREAKPOINT,
    RCPSIM_EMUX_TRACE_START,   /* for `count` instructions, or with 0 until stopped */
    RCPSIM_EMUX_TRACE_COUNTED, /* for as many as `first` holds */
    RCPSIM_EMUX_TRACE_STOP,
    RCPSIM_EMUX_LOG_STRING, /* from the address in `first`, to a zero byte */
    RCPSIM_EMUX_LOG_BYTES,  /* likewise, as many as `second` holds */
    RCPSIM_EMUX_HEX_DUMP,   /* likewise */
    /* `first` holds a mask of registers, or 0 for all. */
    RCPSIM_EMUX_LOG_SCALARS,
    RCPSIM_EMUX_LOG_COP0,
    RCPSIM_EMUX_LOG_VECTORS,
    /* From now on the debugger is to stop, or no longer, at the address in `first`. */
    RCPSIM_EMUX_ADD_BREAKPOINT,
    RCPSIM_EMUX_REMOVE_BREAKPOINT,
    RCPSIM_EMUX_ADD_READ_WATCH,
    RCPSIM_EMUX_REMOVE_READ_WATCH,
    RCPSIM_EMUX_ADD_WRITE_WATCH,
    RCPSIM_EMUX_REMOVE_WRITE_WATCH,
} rcpsim_emux_request_t;

typedef struct {
    rcpsim_emux_request_t request;
    uint32_t first, second; /* numbers of scalar registers */
    uint32_t count;
    bool decimal;
    bool extras; /* also the PC, or the accumulator and flags */
    uint32_t reserved[4];
} rcpsim_emux_t;

/* Whether `word` is an emux instruction. If so fills in `emux`, which may be NULL. */
RCPSIM_API bool rcpsim_emux_decode(uint32_t word, rcpsim_emux_t *emux);
