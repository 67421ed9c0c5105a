/* A console that runs a few lines of assembly. */
#pragma once

#include "host/machine/cpu/core.h"
#include "tests/cpu/wild.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

/* Ends a program: the CPU waits for ever with its interrupts off, and so the run is done. */
#define STOP "; 9: b 9b; nop;"

enum { V0 = 2, V1, A0, A1, A2, A3 };

/* The source is in no-reorder mode. `main` goes to WILD_CODE and `handler` to the general vector.
 * The other vectors put their offset, plus 1, in k1 and go on to it. */
rcpsim_console_t *cpu_rig_open(const char *main, const char *handler);
/* Runs it until it is done. */
rcpsim_cpu_registers_t cpu_rig_finish(rcpsim_console_t *console);
/* Opens, finishes and closes, with a handler that stops. */
rcpsim_cpu_registers_t cpu_rig_run(const char *main);

/* A console with these instructions, as wild_load leaves it. */
rcpsim_console_t *cpu_rig_open_words(const uint32_t *words, size_t count);

/* Loads microcode that takes three cycles for each turn, and then breaks. */
void cpu_rig_count_down(rcpsim_console_t *console, uint16_t turns);

typedef struct {
    rcpsim_event_t events[16];
    size_t count; /* may be more than are kept */
    uint64_t cycles;
} cpu_seen_t;

void cpu_rig_observe(rcpsim_console_t *console, rcpsim_event_kind_t kind, cpu_seen_t *seen);

#define ASSERT_HEX(actual, expected)                                               \
    cr_assert_eq((uint64_t)(actual), (uint64_t)(expected), "%s is %#llx", #actual, \
                 (unsigned long long)(actual))
