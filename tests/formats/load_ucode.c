/* Replacing and naming microcode in a frame whose list loads another. */
#include "tests/formats/frame.h"

enum { LOADS = 0x5000, LOADED = 0x20000 };

/* The painter's frame, with a LoadUcode of the bundled S2DEX somewhere in memory. */
static rcpsim_job_t *open_frame_with_load(const char *replacement)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    rcpsim_ucode_t *s2dex;
    rcpsim_placement_t at;
    ASSERT_OK(rcpsim_ucode_open("s2dex", &s2dex, &error));
    ASSERT_OK(rcpsim_ucode_place(s2dex, console, LOADED, &at, &error));
    rcpsim_ucode_close(s2dex);
    const uint32_t pair[] = {0xB4000000, at.data, 0xAF000000 | (at.data_size - 1),
                             0x80000000 | at.text};
    for (uint32_t i = 0; i < 4; i++) {
        rcpsim_console_write32(console, LOADS + 4 * i, pair[i]);
    }
    const char *path = test_write("ram", rcpsim_console_rdram(console), RCPSIM_RDRAM_SIZE);
    rcpsim_console_close(console);
    rcpsim_job_t *job;
    rcpsim_input_t input = {.files = {&path, 1}, .byte_order = "big", .ucode.code = replacement};
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
    return job;
}

Test(load_ucode, another_family_is_refused_by_name)
{
    frame_write_dump("ram");
    assert_refused("ram --ucode s2dex", "takes s2dex commands, but the task's list is for f3dex");
    assert_refused("ram --task 0x2000 --set 0x2000=2 --ucode s2dex", "this is an audio task");
}

Test(load_ucode, the_one_that_the_list_loads_is_replaced)
{
    rcpsim_job_t *job = open_frame_with_load("s2dex-debug");
    cr_assert_eq(rcpsim_job_ucode_info(job)->family, RCPSIM_FAMILY_F3DEX);
    rcpsim_console_t *console;
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_locate(rcpsim_job_symbols(job), 0x80,
                                    rcpsim_console_read32(console, LOADS + 12), &place));
    cr_assert_str_eq(place.overlay_name, "s2dex-debug");
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}

Test(load_ucode, bundled_code_that_it_brings_in_has_labels)
{
    rcpsim_job_t *job = open_frame_with_load(NULL);
    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_locate(rcpsim_job_symbols(job), 0x80, LOADED, &place));
    cr_assert_str_eq(place.overlay_name, "s2dex");
    cr_assert_not_null(place.label);
    rcpsim_job_close(job);
}

Test(load_ucode, a_version_text_may_carry_a_tag)
{
    static const char TEXT[] = "RSP Gfx[Safe] ucode F3DEX.NoN fifo 2.08";
    rcpsim_console_t *console;
    rcpsim_ucode_info_t info;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_console_write(console, 0x140, TEXT, sizeof TEXT, &error));
    cr_assert(rcpsim_ucode_identify(console, 0, 0x800, &info));
    cr_assert_eq(info.family, RCPSIM_FAMILY_F3DEX2);
    rcpsim_console_close(console);
}
