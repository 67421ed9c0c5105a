#include "tests/profile/profiles.h"

#include <rcpsim/util/array.h>

test_run_t profile_stalls(const char *flags)
{
    /* Line tables name the source from the project's root. */
    return test_shell("ln -sfn '%s/tests' tests; rcpsim profile '%s/tests/profile/stalls.elf' "
                      "--pc 0 %s",
                      TEST_SOURCE_ROOT, TEST_BUILD_ROOT, flags);
}

test_run_t profile_waits(const char *flags)
{
    const uint32_t task[16] = {1};
    test_write_words("task.bin", task, 16);
    return test_shell("rcpsim profile --task 0x1000 --load 0x1000=task.bin "
                      "--ucode '%s/tests/profile/waits.elf' %s",
                      TEST_BUILD_ROOT, flags);
}

json_t *row_named(json_t *report, const char *table, const char *name)
{
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (test_json(report, test_format("profile.%s", table)), index, row) {
        if (strcmp(test_json_string(row, "name"), name) == 0) {
            return row;
        }
    }
    cr_assert_fail("%s has no row %s", table, name);
    return NULL;
}

static int64_t sum_of_rows(json_t *report, const char *table, const char *key)
{
    int64_t sum = 0;
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (test_json(report, test_format("profile.%s", table)), index, row) {
        cr_assert_geq(test_json_integer(row, key), 0);
        sum += test_json_integer(row, key);
    }
    return sum;
}

void expect_exact_sums(json_t *report)
{
    int64_t cycles = test_json_integer(report, "rsp.cycles");
    const char *const tables[] = {"commands", "lists", "functions", "lines", "overlays"};
    json_t *causes = test_json(report, "profile.by_cause");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        cr_assert_eq(sum_of_rows(report, tables[i], "cycles"), cycles, "%s", tables[i]);
        cr_assert_eq(sum_of_rows(report, tables[i], "instructions"),
                     test_json_integer(report, "rsp.instructions"), "%s", tables[i]);
        int64_t sum = 0;
        for (void *at = json_object_iter(causes); at; at = json_object_iter_next(causes, at)) {
            const char *key = test_format("by_cause.%s", json_object_iter_key(at));
            int64_t whole = json_integer_value(json_object_iter_value(at));
            cr_assert_eq(sum_of_rows(report, tables[i], key), whole, "%s %s", tables[i], key);
            sum += whole;
        }
        cr_assert_eq(sum, cycles);
    }
    cr_assert_eq(test_json_integer(causes, "fifo_wait"),
                 test_json_integer(report, "rsp.fifo_wait_cycles"));
    cr_assert_eq(test_json_integer(causes, "dma_wait") + test_json_integer(causes, "overlay_load"),
                 test_json_integer(report, "rsp.dma_wait_cycles"));
    cr_assert_eq(sum_of_rows(report, "commands", "rdp_cycles"),
                 test_json_integer(report, "rdp.cycles"));
    cr_assert_eq(sum_of_rows(report, "commands", "pixels"),
                 test_json_integer(report, "rdp.pixels"));
    cr_assert_eq(sum_of_rows(report, "lists", "rdp_cycles"),
                 test_json_integer(report, "rdp.cycles"));
    cr_assert_eq(sum_of_rows(report, "rdp_commands", "cycles"),
                 test_json_integer(report, "rdp.cycles"));
}
