/* Clones share pages, and no write through any pointer shows it. */
#include "tests/support/support.h"

#include <rcpsim/console.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { CONSOLES = 3, NINTH_BYTES = RCPSIM_RDRAM_SIZE / 2 };

typedef struct {
    rcpsim_console_t *console;
    uint8_t *areas[2]; /* taken once, as users do */
    uint8_t *expected[2];
} copy_t;

static const size_t sizes[2] = {RCPSIM_RDRAM_SIZE, NINTH_BYTES};

static void adopt(copy_t *copy, rcpsim_console_t *console)
{
    rcpsim_console_close(copy->console);
    copy->console = console;
    copy->areas[0] = rcpsim_console_rdram(console);
    copy->areas[1] = rcpsim_console_hidden_bits(console);
}

static void scribble(copy_t *copy, uint64_t *seed)
{
    size_t area = test_random(seed) % 2, at = test_random(seed) % sizes[area];
    size_t size = (test_random(seed) % (sizes[area] - at) >> test_random(seed) % 8) + 1;
    int value = (int)(test_random(seed) % 4);
    memset(copy->areas[area] + at, value, size);
    memset(copy->expected[area] + at, value, size);
}

static void check(const copy_t *copy)
{
    for (size_t area = 0; area < 2; area++) {
        cr_assert_eq(memcmp(copy->areas[area], copy->expected[area], sizes[area]), 0);
    }
}

Test(snapshots, stay_apart_through_generations)
{
    uint64_t seed = 1;
    copy_t copies[CONSOLES] = {0};
    for (copy_t *copy = copies; copy < copies + CONSOLES; copy++) {
        rcpsim_console_t *console = NULL;
        ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
        *copy = (copy_t){.expected = {calloc(sizes[0], 1), calloc(sizes[1], 1)}};
        adopt(copy, console);
    }
    for (int round = 0; round < 40; round++) {
        size_t index = test_random(&seed) % CONSOLES;
        copy_t *from = &copies[index], *to = &copies[(index + 1 + round % 2) % CONSOLES];
        scribble(from, &seed);
        rcpsim_console_t *clone = NULL;
        ASSERT_OK(rcpsim_console_clone(from->console, &clone, &error));
        adopt(to, clone);
        memcpy(to->expected[0], from->expected[0], sizes[0]);
        memcpy(to->expected[1], from->expected[1], sizes[1]);
        scribble(to, &seed);
        scribble(from, &seed);
        check(from);
        check(to);
    }
    for (copy_t *copy = copies; copy < copies + CONSOLES; copy++) {
        check(copy);
        rcpsim_console_close(copy->console);
        free(copy->expected[0]);
        free(copy->expected[1]);
    }
}
