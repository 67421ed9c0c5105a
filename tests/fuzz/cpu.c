/* Arbitrary code for the CPU, with every chip and device in reach. The first byte seeds the cuts.
 */
#include "tests/cpu/wild.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

enum { CYCLES = 6000 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 5) {
        return 0;
    }
    rcpsim_console_t *console = wild_open();
    wild_load(console, bytes + 1, size - 1);
    const char *differs = wild_compare(console, CYCLES, bytes[0]);
    if (differs) {
        fprintf(stderr, "observing and cutting the run changed %s\n", differs);
        abort();
    }
    rcpsim_console_close(console);
    return 0;
}
