/* Arbitrary code on a whole console, for the property tests and the fuzzer. */
#pragma once

#include <rcpsim/console.h>

#define WILD_CODE 0x80001000u
/* Registers from this one on point at RDRAM, both ways, and at each chip and device. */
#define WILD_FIRST_POINTER 16

/* A console with an empty cartridge, whose CPU is about to run at WILD_CODE. */
rcpsim_console_t *wild_open(void);
/* Puts the code there and in IMEM, fills the registers, and has each exception skip its cause. */
void wild_load(rcpsim_console_t *console, const uint8_t *code, size_t size);
/* Runs two copies for `cycles`: one interpreted and whole, and one translated, observed, paused,
 * cloned and cut into slices. Returns what differs at the end, or NULL. */
const char *wild_compare(const rcpsim_console_t *console, uint64_t cycles, uint32_t seed);
