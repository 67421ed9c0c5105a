#include "tests/support/support.h"

#include <rcpsim/console.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

static rcpsim_result_t load(const char *text, rcpsim_timing_t *timing, rcpsim_error_t *error)
{
    *timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE);
    return rcpsim_timing_load(timing, test_write_text("timing.json", text), error);
}

Test(timing, a_file_saved_on_windows_works)
{
    rcpsim_timing_t timing;
    ASSERT_OK(load("\xEF\xBB\xBF{\r\n\r\n \"DMA.Setup\": 11\r\n}\r\n", &timing, &error));
    cr_assert_eq(timing.constants[0], 11);
}

Test(timing, a_bad_file_is_named_and_changes_nothing)
{
    const char *const cases[][2] = {
        {"", "not JSON"},
        {"[1]", "not an object"},
        {"{\"dma.setup\": 11, \"dma.nothing\": 1}", "no timing constant 'dma.nothing'"},
        {"{\"dma.setup\": \"11\"}", "not given a number"},
        {"{\"dma.setup\": -1}", "must be from"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rcpsim_timing_t timing;
        rcpsim_error_t error;
        cr_assert_eq(load(cases[i][0], &timing, &error), RCPSIM_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message, "timing.json");
        ASSERT_CONTAINS(error.message, cases[i][1]);
        cr_assert_eq(timing.constants[0], rcpsim_timing_default(timing.model).constants[0]);
    }
}

Test(timing, a_console_refuses_settings_that_were_not_filled_in)
{
    rcpsim_console_t *console = NULL;
    cr_assert_eq(rcpsim_console_open(&(rcpsim_settings_t){0}, &console, NULL),
                 RCPSIM_ERROR_ARGUMENT);
    cr_assert_null(console);
}
