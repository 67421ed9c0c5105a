/* Arbitrary IMEM and DMEM. The first byte says how much is code, and which SIMD path runs it. */
#include "tests/fuzz/fuzz.h"

enum { CYCLES = 3000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 3) {
        return 0;
    }
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.simd = bytes[0] & 1 ? RCPSIM_SIMD_PORTABLE : RCPSIM_SIMD_BEST;
    size_t data_size = 1 + (size - 3) * (bytes[0] >> 1) / 256;
    size_t code_size = size - 1 - data_size;
    if (code_size > RCPSIM_SP_MEMORY_SIZE || data_size > RCPSIM_SP_MEMORY_SIZE) {
        return 0;
    }
    fuzz_write("code", bytes + 1, code_size);
    fuzz_write("data", bytes + 1 + code_size, data_size);
    const char *loads[] = {"0x4001000=code", "0x4000000=data", "0=data"};
    fuzz_run_both_ways(&(rcpsim_input_t){
        .pc = "0", .load = {loads, 3}, .settings = &settings, .max_cycles = CYCLES});
    return 0;
}
