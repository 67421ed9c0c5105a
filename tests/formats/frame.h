/* A small frame for the painter microcode, as a game's memory would hold it. */
#pragma once

#include "tests/support/support.h"

#include <rcpsim/job.h>

#include <criterion/criterion.h>
#include <string.h>

#define FIXTURE(name) TEST_BUILD_ROOT "/tests/formats/fixtures/" name

enum {
    FRAME_TASK = 0x2000,
    FRAME_LIST = 0x3000,
    FRAME_UCODE = 0x10000,
    /* Where replacement microcode would go, if nothing were known of the frame. */
    FRAME_SCREEN = RCPSIM_UCODE_BASE,
    FRAME_SCREEN_BYTES = 16 * 16 * 2,
    FRAME_BACKGROUND = 0x07C1,
    FRAME_PAINT = 0xF801,
};

/* A console that holds the frame and has not run it. The list paints the screen's top half. */
rcpsim_console_t *frame_console(rcpsim_task_t *task);
/* Writes the frame's 8 MiB, big-endian, in the test's folder. */
void frame_write_dump(const char *name);

/* Runs rcpsim with these arguments, and asserts that the frame was drawn. Returns the report. */
json_t *assert_draws_frame(const char *arguments);
/* Asserts that `rcpsim run` exits with 2 and a message that holds `cause`. */
void assert_refused(const char *arguments, const char *cause);

/* Writes the painter's raw code and data as NAME.code and NAME.data. */
void frame_write_raw_ucode(const char *name);
