/* RDPDUMP2 recordings. */
#include "tests/formats/frame.h"

#include <endian.h>

static uint32_t words[1 << 17];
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
    test_write("frame.rdp", words, 200);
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

/* Only the first frame sets the image up. Frame n paints its top half with the colour n. */
static void record_frames(uint32_t frames)
{
    memcpy(words, "RDPDUMP2", 8);
    count = 2;
    ADD(RCPSIM_RDRAM_SIZE, RCPSIM_RDRAM_SIZE / 2);
    COMMAND(0xFF10000F, FRAME_SCREEN);
    COMMAND(0xED000000, 0x00040040);
    COMMAND(0xEF300000, 0);
    for (uint32_t frame = 1; frame <= frames; frame++) {
        ADD(1, 0x100, 4, frame, 7, 9, 7, 9, 7, 9);
        COMMAND(0xF7000000, frame);
        COMMAND(0xF603C01C, 0);
        ADD(5, 4);
    }
    ADD(6);
}

static json_t *assert_ends_with_frame(const char *flags, int64_t frame)
{
    test_run_t run =
        test_shell("rcpsim run long.rdp %s --json --print 0x100,%d", flags, FRAME_SCREEN);
    cr_assert_eq(run.status, 0, "%s: %s%s", flags, run.out, run.err);
    cr_assert_eq(test_json_integer(run.json, "values.0x100"), frame, "%s", flags);
    cr_assert_eq(test_json_integer(run.json, test_format("values.%d", FRAME_SCREEN)), frame, "%s",
                 flags);
    return run.json;
}

Test(rdp_dump, frames_are_picked_from_a_long_one_with_the_state_before_them)
{
    record_frames(5000);
    test_write("long.rdp", words, 4 * count);
    cr_assert_eq(test_json_integer(assert_ends_with_frame("--frames 2", 2), "rdp.commands"), 9);
    cr_assert_eq(
        test_json_integer(assert_ends_with_frame("--frames 4990:4993", 4993), "rdp.commands"), 12);
    assert_ends_with_frame("--frames 5000:6000", 5000);
    assert_refused("long.rdp --frames 5001:5002", "ends with frame 5000");
    assert_refused("long.rdp --frames 3:2", "expected N, or A:B");
    assert_refused("long.rdp --frames 0", "expected N, or A:B");
    assert_refused("--sample sprites --frames 1", "only to a ROM or an RDP dump");
}

Test(rdp_dump, whole_frames_before_a_cut_play_and_each_has_its_own_cycle_limit)
{
    record_frames(3);
    test_write("long.rdp", words, 4 * count - 4);
    ASSERT_CONTAINS(test_json_string(assert_ends_with_frame("", 3), "caveat"), "truncated");
    test_write("long.rdp", words, 4 * count - 14);
    assert_ends_with_frame("", 2);

    const char *path = test_path("long.rdp");
    rcpsim_job_t *job;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {&path, 1}}, &job, &error));
    cr_assert_eq(rcpsim_job_cycle_limit(job), 2 * RCPSIM_DEFAULT_CYCLE_LIMIT);
    rcpsim_job_close(job);
}
