#include "run/expect.h"

#include "cli/cli.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN = 8 };

rcpsim_result_t expect_check_texts(const rcpsim_job_t *job, rcpsim_strings_t texts,
                                   rcpsim_error_t *error)
{
    for (size_t i = 0; i < texts.count; i++) {
        rcpsim_values_t expected, actual;
        cli_warn_of_registers("--expect", texts.items[i]);
        TRY(rcpsim_job_expect(job, NULL, texts.items[i], &expected, &actual, error));
    }
    return RCPSIM_OK;
}

static json_t *values_json(const rcpsim_values_t *values)
{
    json_t *items = json_array();
    for (uint32_t i = 0; i < values->count; i++) {
        json_array_append_new(items, json_integer(values->items[i]));
    }
    return items;
}

static void write_value(FILE *stream, const rcpsim_values_t *values, uint32_t index)
{
    uint32_t spare = 32 - 8 * values->width;
    fprintf(stream, "0x%0*x (%d)", 2 * (int)values->width, values->items[index],
            (int32_t)(values->items[index] << spare) >> spare);
}

/* Returns how many items differ. */
static uint32_t write_differences(FILE *stream, const char *what, const rcpsim_values_t *expected,
                                  const rcpsim_values_t *actual)
{
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < expected->count; i++) {
        if (expected->items[i] == actual->items[i] || wrong++ >= MOST_SHOWN) {
            continue;
        }
        fprintf(stream, "%s%s", wrong > 1 ? "\n" : "", what);
        if (expected->count > 1) {
            fprintf(stream, "[%u]", i);
        }
        fputs(" is ", stream);
        write_value(stream, actual, i);
        fputs(", expected ", stream);
        write_value(stream, expected, i);
    }
    if (wrong > MOST_SHOWN) {
        fprintf(stream, "\nand %u more of %s differ", wrong - MOST_SHOWN, what);
    }
    return wrong;
}

static json_t *result_of(const rcpsim_job_t *job, const rcpsim_console_t *console, const char *text)
{
    rcpsim_values_t expected = {0}, actual = {0};
    cli_text_t what = cli_safe(text);
    what.text[strcspn(what.text, "=")] = 0;
    char *message = NULL;
    size_t size;
    FILE *stream = open_memstream(&message, &size);
    bool met = stream &&
               rcpsim_job_expect(job, console, text, &expected, &actual, NULL) == RCPSIM_OK &&
               write_differences(stream, what.text, &expected, &actual) == 0;
    if (stream) {
        fclose(stream);
    }
    json_t *result = json_pack("{so sb so so so}", "what", cli_json_text(what.text), "met", met,
                               "expected", values_json(&expected), "actual", values_json(&actual),
                               "message", cli_json_text(met ? NULL : message));
    free(message);
    return result;
}

json_t *expect_results(const rcpsim_job_t *job, const rcpsim_console_t *console,
                       rcpsim_strings_t texts)
{
    json_t *results = json_array();
    for (size_t i = 0; i < texts.count; i++) {
        json_array_append_new(results, result_of(job, console, texts.items[i]));
    }
    return results;
}

size_t expect_count_unmet(const json_t *results)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        count += !json_is_true(json_object_get(json_array_get(results, i), "met"));
    }
    return count;
}

void expect_print_unmet(const json_t *results, const char *indent)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const char *text =
            json_string_value(json_object_get(json_array_get(results, i), "message"));
        while (text && *text) {
            size_t length = strcspn(text, "\n");
            printf("%s%.*s\n", indent, (int)length, text);
            text += length + (text[length] != 0);
        }
    }
}
