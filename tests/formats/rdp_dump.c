/* RDPDUMP2 recordings. */
#include "tests/formats/frame.h"

#include <endian.h>

static uint32_t words[4096];
static size_t count;

static void add(const uint32_t *record, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        words[count++] = htole32(record[i]);
    }
}

#define ADD(...) add((const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4)
#define COMMAND(w0, w1) ADD(2, (w0) >> 24 & 0x3F, 2, w0, w1)

static void record_frame(void)
{
    memcpy(words, "RDPDUMP2", 8);
    count = 2;
    ADD(RCPSIM_RDRAM_SIZE, RCPSIM_RDRAM_SIZE / 2);
    ADD(1, FRAME_SCREEN, FRAME_SCREEN_BYTES);
    for (int i = 0; i < FRAME_SCREEN_BYTES / 4; i++) {
        ADD(FRAME_BACKGROUND * 0x10001U);
    }
    ADD(7, 8, 0, 4, 0x03030303, 9, 3, 1, 0);
    COMMAND(0xFF10000F, FRAME_SCREEN);
    COMMAND(0xED000000, 0x00040040);
    COMMAND(0xEF300000, 0);
    COMMAND(0xF7000000, FRAME_PAINT * 0x10001U);
    COMMAND(0xF603C03C, 0);
    /* Copying the staged memory wipes out that first fill. */
    ADD(5, 4, 7);
    for (int i = 0; i < 600; i++) {
        COMMAND(0xE7000000, 0);
    }
    COMMAND(0xF603C01C, 0);
    ADD(5, 7, 4, 6);
}

Test(rdp_dump, memory_and_commands_are_replayed_in_order)
{
    record_frame();
    test_write("frame.rdp", words, 4 * count);
    cr_assert_eq(test_json_integer(assert_draws_frame("frame.rdp"), "rdp.commands"), 608);
}

Test(rdp_dump, damage_is_named)
{
    record_frame();
    test_write("frame.rdp", words, 4 * count - 30);
    assert_refused("frame.rdp", "is truncated");
    words[5] = htole32(RCPSIM_RDRAM_SIZE - 4);
    test_write("frame.rdp", words, 4 * count);
    assert_refused("frame.rdp", "frame.rdp: the RDP dump's record at byte 16 lies outside memory");
    words[2] = htobe32(RCPSIM_RDRAM_SIZE);
    test_write("frame.rdp", words, 4 * count);
    assert_refused("frame.rdp", "big-endian");
}

Test(rdp_dump, its_frames_are_counted)
{
    record_frame();
    test_write("frame.rdp", words, 4 * count);
    test_run_t run = test_shell("rcpsim run frame.rdp");
    ASSERT_CONTAINS(run.out, "frame.rdp (2 frames)");
}
