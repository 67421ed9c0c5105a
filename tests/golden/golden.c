#include "tests/golden/golden.h"

#include "tests/support/support.h"

#include <rcpsim/file.h>

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

uint32_t golden_hash(uint32_t hash, const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(hash, bytes, size);
}

void golden_add(golden_t *golden, const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    cr_assert_lt((size_t)vsnprintf(line, sizeof line, format, arguments), sizeof line);
    va_end(arguments);
    golden->text = test_format("%s%s\n", golden->text ? golden->text : "", line);
}

void golden_expect(const golden_t *golden, const char *name)
{
    const char *fresh = test_format("%s/tests/golden/%s", TEST_BUILD_ROOT, name);
    const char *kept = test_format("%s/tests/golden/%s", TEST_SOURCE_ROOT, name);
    if (strcmp(golden->text, test_read(kept, NULL)) != 0) {
        ASSERT_OK(rcpsim_file_write(fresh, golden->text, strlen(golden->text), &error));
        cr_expect_fail("%s\nIf the change is meant: cp %s %s",
                       test_shell("diff '%s' '%s' | head -n 20", kept, fresh).out, fresh, kept);
    }
}
