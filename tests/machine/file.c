#include "tests/support/support.h"

#include <rcpsim/file.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(file, a_discarded_output_leaves_the_old_file_alone)
{
    const char *path = test_write_text("kept.txt", "old");
    rcpsim_output_t output;
    ASSERT_OK(rcpsim_output_open(&output, path, &error));
    fputs("new", output.stream);
    fflush(output.stream);
    cr_assert_str_eq(test_read(path, NULL), "old");
    rcpsim_output_discard(&output);
    cr_assert_str_eq(test_read(path, NULL), "old");
    cr_assert_str_eq(test_shell("ls").out, "kept.txt\n");
}

Test(file, writing_keeps_links_and_permissions)
{
    test_shell("echo old >real && chmod 640 real && ln -s real link");
    test_write_text("link", "new");
    cr_assert_str_eq(test_shell("readlink link; stat -c %%a real; cat real").out, "real\n640\nnew");
}

Test(file, a_full_disk_is_an_error)
{
    rcpsim_error_t error;
    cr_assert_eq(rcpsim_file_write("/dev/full", "data", 4, &error), RCPSIM_ERROR_FILE);
    ASSERT_CONTAINS(error.message, "/dev/full: cannot write: No space");
}

Test(file, reading_stops_at_the_limit)
{
    const char *path = test_write_text("five", "12345");
    uint8_t *bytes = NULL;
    size_t size = 0;
    cr_assert_eq(rcpsim_file_read(path, 4, &bytes, &size, NULL), RCPSIM_ERROR_LIMIT);
    cr_assert_eq(rcpsim_file_read("/dev/zero", 1000, &bytes, &size, NULL), RCPSIM_ERROR_LIMIT);
    cr_assert_eq(rcpsim_file_read(test_path(""), 1 << 20, &bytes, &size, NULL), RCPSIM_ERROR_FILE);
    cr_assert_eq(rcpsim_file_read(path, 5, &bytes, &size, NULL), RCPSIM_OK);
    cr_assert_str_eq((char *)bytes, "12345");
    free(bytes);
}
