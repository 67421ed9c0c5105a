/* All that the CPU can address besides RDRAM's bytes: the chips' registers and memories, the small
 * devices and the cartridge.
 *
 * Addresses are physical. `cycle` is in RCP cycles and never goes back, and each event of the clock
 * that is due by then has fired. An access may schedule an event or change the interrupt line. */
#pragma once

#include "host/machine/clock.h"

#include <rcpsim/console.h>

typedef struct {
    uint32_t word;   /* the aligned word; the CPU picks its bytes */
    uint32_t cycles; /* RCP cycles that the device adds to the read of a plain register */
} io_answer_t;

io_answer_t io_read(rcpsim_console_t *console, uint32_t address, uint64_t cycle);
/* `value` is the whole register that a store of `size` bytes (1, 2, 4 or 8) names. */
void io_write(rcpsim_console_t *console, uint32_t address, uint64_t value, uint32_t size,
              uint64_t cycle);

/* Below this address the CPU may use RDRAM's bytes directly. From it on, and for all of RDRAM while
 * it is 0, uncached accesses go through io_read and io_write. Only io_write changes it. */
uint32_t io_plain_rdram(const rcpsim_console_t *console);
/* MI's line to the CPU: bit 2 of the pending interrupts. */
bool io_interrupt(const rcpsim_console_t *console);
/* The first cycle after `cycle` in which io_read of `address` may give something else though no
 * event has fired and no chip has acted, or CLOCK_NEVER: for skipping a loop that polls it. */
uint64_t io_next_change(const rcpsim_console_t *console, uint32_t address, uint64_t cycle);

/* Handles any event of the clock that belongs to a device, at the cycle when it was due. */
void io_fire(rcpsim_console_t *console, clock_event_t event, uint64_t cycle);
/* Whether the last chosen frame is over, which only io_fire and io_write bring about. The run then
 * ends as done. */
bool io_finished(const rcpsim_console_t *console);
/* Adds to the program's debug text. */
void io_log(rcpsim_console_t *console, const void *text, uint32_t size, uint64_t cycle);
