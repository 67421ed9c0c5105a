/* Arbitrary RDP commands, or with FUZZ_DISPLAY_LISTS arbitrary display lists for the bundled
 * microcode. The first byte picks among its builds, or among SIMD paths. */
#include "tests/fuzz/fuzz.h"

#include <rcpsim/disasm.h>

#include <endian.h>
#include <stdio.h>
#include <string.h>

enum { CYCLES = 20000, START = 0x1000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 9) {
        return 0;
    }
    fuzz_write("list", bytes + 1, size - 1);
    const char *loads[] = {"0=list", "0x1000=list"};
    rcpsim_settings_t settings = rcpsim_settings_default();
    rcpsim_input_t input = {.load = {loads, 2}, .settings = &settings, .max_cycles = CYCLES};
    char range[64];
    snprintf(range, sizeof range, "%d:%zu", START, START + (size - 1) / 8 * 8);
    if (FUZZ_DISPLAY_LISTS) {
        input.dl = "0x1000";
        input.ucode.code = bytes[0] & 1 ? "s2dex-debug" : "s2dex";
    } else {
        input.rdp = range;
        settings.simd = bytes[0] & 1 ? RCPSIM_SIMD_PORTABLE : RCPSIM_SIMD_BEST;
    }
    fuzz_run_both_ways(&input);

    uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX] = {0};
    memcpy(words, bytes + 1, size - 1 < sizeof words ? size - 1 : sizeof words);
    for (size_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
        words[i] = be64toh(words[i]);
    }
    char text[RCPSIM_RDP_TEXT_SIZE];
    rcpsim_rdp_disassemble(words, text);
    return 0;
}
