#include "tests/formats/frame.h"

#include <rcpsim/util/bytes.h>

rcpsim_console_t *frame_console(rcpsim_task_t *task)
{
    static const uint32_t LIST[] = {
        0xFF10000F, FRAME_SCREEN,           0xED000000, 0x00040040, 0xEF300000, 0,
        0xF7000000, FRAME_PAINT * 0x10001U, 0xF603C01C, 0,          0xE9000000, 0,
    };
    rcpsim_console_t *console;
    rcpsim_ucode_t *painter;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_ucode_open(FIXTURE("painter.elf"), &painter, &error));
    *task = (rcpsim_task_t){.type = RCPSIM_TASK_GRAPHICS,
                            .data_ptr = 0x80000000 | FRAME_LIST,
                            .data_size = sizeof LIST};
    ASSERT_OK(rcpsim_ucode_install(painter, NULL, console, FRAME_UCODE, task, NULL, &error));
    ASSERT_OK(rcpsim_task_write(console, FRAME_TASK, task, &error));
    rcpsim_ucode_close(painter);
    for (uint32_t i = 0; i < sizeof LIST / 4; i++) {
        rcpsim_console_write32(console, FRAME_LIST + 4 * i, LIST[i]);
    }
    for (uint32_t at = 0; at < FRAME_SCREEN_BYTES; at += 4) {
        rcpsim_console_write32(console, FRAME_SCREEN + at, FRAME_BACKGROUND * 0x10001U);
    }
    return console;
}

void frame_write_dump(const char *name)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    test_write(name, rcpsim_console_rdram(console), RCPSIM_RDRAM_SIZE);
    rcpsim_console_close(console);
}

json_t *assert_draws_frame(const char *arguments)
{
    test_run_t run = test_shell("rcpsim run %s --json --save %d:%d=screen", arguments, FRAME_SCREEN,
                                FRAME_SCREEN_BYTES);
    cr_assert_eq(run.status, 0, "%s: %s%s", arguments, run.out, run.err);
    const uint8_t *screen = (const uint8_t *)test_read(test_path("screen"), NULL);
    for (size_t at = 0; at < FRAME_SCREEN_BYTES; at += 2) {
        cr_assert_eq(load_be16(screen + at),
                     at < FRAME_SCREEN_BYTES / 2 ? FRAME_PAINT : FRAME_BACKGROUND, "%s: byte %zu",
                     arguments, at);
    }
    return run.json;
}

void assert_refused(const char *arguments, const char *cause)
{
    test_run_t run = test_shell("rcpsim run %s", arguments);
    cr_assert_eq(run.status, 2, "%s: status %d: %s%s", arguments, run.status, run.out, run.err);
    ASSERT_CONTAINS(run.err, cause);
}

void frame_write_raw_ucode(const char *name)
{
    rcpsim_ucode_t *painter;
    ASSERT_OK(rcpsim_ucode_open(FIXTURE("painter.elf"), &painter, &error));
    size_t size;
    const uint8_t *bytes = rcpsim_ucode_text(painter, &size);
    test_write(test_format("%s.code", name), bytes, size);
    bytes = rcpsim_ucode_data(painter, &size);
    test_write(test_format("%s.data", name), bytes, size);
    rcpsim_ucode_close(painter);
}
