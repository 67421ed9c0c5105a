#include "profile/baseline.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

#define CHANGE_HEADING "     before       after       change           "

/* The order of `totals`. */
enum { ROW_TOTAL, ROW_RSP, ROW_RDP, ROW_RSP_WORK, ROW_RSP_WAITING };
static const json_int_t CYCLES_MAX = 1ll << 56;

static const json_t *profile_member(const json_t *report, const char *key)
{
    return json_object_get(json_object_get(report, "profile"), key);
}

static bool is_count(const json_t *value)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) < CYCLES_MAX;
}

static bool has_causes(const json_t *row)
{
    for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        if (!is_count(
                json_object_get(json_object_get(row, "by_cause"), rcpsim_cause_name(cause)))) {
            return false;
        }
    }
    return true;
}

/* What is compared of a row. A saving in work can come back as waiting, even in another row. */
typedef uint64_t row_measure_t(const json_t *row);

static uint64_t sum_of_causes(const json_t *row, rcpsim_cause_t first, rcpsim_cause_t end)
{
    uint64_t sum = 0;
    for (rcpsim_cause_t cause = first; cause < end; cause++) {
        sum += profile_integer(json_object_get(row, "by_cause"), rcpsim_cause_name(cause));
    }
    return sum;
}

static uint64_t work_of(const json_t *row)
{
    return sum_of_causes(row, RCPSIM_CAUSE_ALONE, RCPSIM_CAUSE_DMA_WAIT);
}

static uint64_t waiting_of(const json_t *row)
{
    return sum_of_causes(row, RCPSIM_CAUSE_DMA_WAIT, RCPSIM_CAUSE_COUNT);
}

static uint64_t rdp_cycles_of(const json_t *row)
{
    return profile_integer(row, "rdp_cycles");
}

static bool has_rows(const json_t *report, const char *key)
{
    const json_t *rows = profile_member(report, key);
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const json_t *rdp = json_object_get(row, "rdp_cycles");
        sum += work_of(row) + waiting_of(row) + rdp_cycles_of(row);
        if (!profile_string(row, "name") || !has_causes(row) || (rdp && !is_count(rdp)) ||
            sum >= (uint64_t)CYCLES_MAX) {
            return false;
        }
    }
    return json_is_array(rows);
}

static bool is_profile(const json_t *report)
{
    return has_causes(json_object_get(report, "profile")) &&
           is_count(json_object_get(report, "cycles")) &&
           is_count(json_object_get(json_object_get(report, "rsp"), "cycles")) &&
           is_count(json_object_get(json_object_get(report, "rdp"), "cycles")) &&
           has_rows(report, "functions") && has_rows(report, "commands");
}

rcpsim_result_t profile_read_baseline(const char *path, json_t **report, rcpsim_error_t *error)
{
    TRY(cli_json_load(path, report, error));
    if (!is_profile(*report)) {
        return rcpsim_fail(error, RCPSIM_ERROR_FORMAT,
                           "%s: not a report from `rcpsim profile --json`", path);
    }
    return RCPSIM_OK;
}

static json_t *make_change(const char *name, json_int_t before, json_int_t after)
{
    return json_pack("{ss sI sI sI}", "name", name, "before", before, "after", after, "change",
                     after - before);
}

static void add_member(json_t *changes, const char *name, const json_t *before, const json_t *after,
                       const char *key)
{
    json_array_append_new(changes, make_change(name, (json_int_t)profile_integer(before, key),
                                               (json_int_t)profile_integer(after, key)));
}

static void add_measure(json_t *changes, const char *name, const json_t *before,
                        const json_t *after, row_measure_t *measure)
{
    json_array_append_new(changes,
                          make_change(name, (json_int_t)measure(json_object_get(before, "profile")),
                                      (json_int_t)measure(json_object_get(after, "profile"))));
}

/* Notes the names that two overlays of one build share. */
static void find_shared_names(const json_t *rows, json_t *shared)
{
    json_t *homes = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = profile_string(row, "name");
        json_t *overlay = json_object_get(row, "overlay");
        const json_t *home = json_object_get(homes, name);
        if (home && overlay && !json_equal(home, overlay)) {
            json_object_set_new(shared, name, json_true());
        }
        json_object_set(homes, name, overlay);
    }
    json_decref(homes);
}

/* Other names go without their overlay's, which changes with the name of the build's file. */
static json_t *sum_by_name(const json_t *rows, row_measure_t *measure, const json_t *shared)
{
    json_t *sums = json_object();
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = profile_string(row, "name");
        const char *overlay = json_object_get(shared, name) ? profile_string(row, "overlay") : NULL;
        json_t *full = overlay ? json_sprintf("%s:%s", overlay, name) : json_string(name);
        name = json_string_value(full);
        cli_json_set_integer(sums, name, profile_integer(sums, name) + measure(row));
        json_decref(full);
    }
    return sums;
}

static json_t *largest_first(json_t *changes)
{
    size_t count = json_array_size(changes);
    profile_rank_t *ranks = profile_allocate(count, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++) {
        json_int_t change = (json_int_t)profile_integer(json_array_get(changes, i), "change");
        ranks[i] = (profile_rank_t){(uint64_t)llabs(change), i, 0};
    }
    profile_rank(ranks, count);
    json_t *sorted = json_array();
    for (size_t i = 0; i < count && ranks[i].weight > 0; i++) {
        json_array_append(sorted, json_array_get(changes, ranks[i].index));
    }
    free(ranks);
    json_decref(changes);
    return sorted;
}

static json_t *compare_rows(const json_t *before, const json_t *after, const char *table,
                            row_measure_t *measure)
{
    json_t *shared = json_object();
    find_shared_names(profile_member(before, table), shared);
    find_shared_names(profile_member(after, table), shared);
    json_t *old_sums = sum_by_name(profile_member(before, table), measure, shared);
    json_t *new_sums = sum_by_name(profile_member(after, table), measure, shared);
    json_t *names = json_copy(new_sums);
    json_object_update_missing(names, old_sums);
    json_t *changes = json_array();
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        add_member(changes, name, old_sums, new_sums, name);
    }
    json_decref(names);
    json_decref(new_sums);
    json_decref(old_sums);
    json_decref(shared);
    return largest_first(changes);
}

json_t *profile_compare(const json_t *before, const json_t *after)
{
    json_t *totals = json_array();
    add_member(totals, "total", before, after, "cycles");
    add_member(totals, "rsp", json_object_get(before, "rsp"), json_object_get(after, "rsp"),
               "cycles");
    add_member(totals, "rdp", json_object_get(before, "rdp"), json_object_get(after, "rdp"),
               "cycles");
    add_measure(totals, "rsp_work", before, after, work_of);
    add_measure(totals, "rsp_waiting", before, after, waiting_of);
    json_t *causes = json_array();
    for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        add_member(causes, rcpsim_cause_name(cause), profile_member(before, "by_cause"),
                   profile_member(after, "by_cause"), rcpsim_cause_name(cause));
    }
    bool comparable =
        json_equal(json_object_get(before, "timing"), json_object_get(after, "timing")) &&
        json_equal(json_object_get(before, "status"), json_object_get(after, "status"));
    return json_pack("{sb so so so so so so so}", "comparable", comparable, "totals", totals,
                     "causes", largest_first(causes), "commands",
                     compare_rows(before, after, "commands", work_of), "commands_waiting",
                     compare_rows(before, after, "commands", waiting_of), "commands_rdp",
                     compare_rows(before, after, "commands", rdp_cycles_of), "functions",
                     compare_rows(before, after, "functions", work_of), "functions_waiting",
                     compare_rows(before, after, "functions", waiting_of));
}

static void print_change(const json_t *row)
{
    uint64_t before = profile_integer(row, "before");
    uint64_t after = profile_integer(row, "after");
    uint64_t size = after > before ? after - before : before - after;
    const char *sign = after == before ? "" : (after > before ? "+" : "-");
    profile_text_t share = profile_format("%s%.1f%%", sign, cli_percent(size, before));
    if (size > 0 && (before == 0 || after == 0)) {
        share = profile_format(before == 0 ? "new" : "gone");
    }
    printf("%11s %11s %12s %8s  %s\n", cli_count(before).text, cli_count(after).text,
           profile_format("%s%s", sign, cli_count(size).text).text, share.text,
           cli_safe(profile_string(row, "name")).text);
}

static void print_changes(const json_t *comparison, const char *key, const char *heading,
                          size_t most)
{
    const json_t *rows = json_object_get(comparison, key);
    size_t count = json_array_size(rows);
    if (count > 0) {
        printf("\n" CHANGE_HEADING "%s", heading);
        if (count > most) {
            printf(" (%zu of %zu)", most, count);
        }
        putchar('\n');
    }
    for (size_t i = 0; i < count && i < most; i++) {
        print_change(json_array_get(rows, i));
    }
}

void profile_print_comparison(const json_t *comparison, const char *path, size_t most)
{
    printf("\nCompared with %s\n", cli_safe(path).text);
    if (!json_is_true(json_object_get(comparison, "comparable"))) {
        puts("That run had another --timing or ended another way, so the figures are not alike.");
    }
    /* The RSP's sum would hide a saving that came back as waiting, so its two parts stand for it.
     */
    static const size_t shown[] = {ROW_TOTAL, ROW_RSP_WORK, ROW_RSP_WAITING, ROW_RDP};
    printf("\n" CHANGE_HEADING "cycles\n");
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        print_change(json_array_get(json_object_get(comparison, "totals"), shown[i]));
    }
    print_changes(comparison, "causes", "RSP cycles by cause", most);
    print_changes(comparison, "commands", "RSP work by command", most);
    print_changes(comparison, "commands_waiting", "RSP waiting by command", most);
    print_changes(comparison, "commands_rdp", "RDP cycles by command", most);
    print_changes(comparison, "functions", "RSP work by function", most);
    print_changes(comparison, "functions_waiting", "RSP waiting by function", most);
}
