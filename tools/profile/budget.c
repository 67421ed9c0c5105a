#include "profile/budget.h"

#include <rcpsim/util/array.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_PERCENT_MAX = 1000000 };

bool profile_parse_budget(const char *text, profile_budget_t *budget)
{
    const char *equals = strrchr(text, '=');
    size_t length = equals ? (size_t)(equals - text) : 0;
    if (equals == text || length >= sizeof budget->name) {
        return false;
    }
    snprintf(budget->name, sizeof budget->name, "%.*s", equals ? (int)length : INT8_MAX,
             equals ? text : "total");
    const char *number = equals ? equals + 1 : text;
    char *end = NULL;
    double percent = strtod(number, &end);
    if (isdigit((unsigned char)number[0]) && strcmp(end, "%") == 0 &&
        percent <= FRAME_PERCENT_MAX) {
        uint64_t frame = RCPSIM_FRAME_CYCLES;
        budget->cycles = (uint64_t)(percent * (double)frame / 100);
        return true;
    }
    return cli_parse_number(number, &budget->cycles) && budget->cycles <= INT64_MAX;
}

/* What follows "PREFIX:" in `name`, or NULL. */
static const char *after(const char *name, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(name, prefix, length) == 0 && name[length] == ':' ? name + length + 1 : NULL;
}

static bool measure_function(const rcpsim_profile_t *profile, const char *name, uint64_t *cycles)
{
    bool found = false;
    *cycles = 0;
    for (uint32_t i = 0; name && i < profile->function_count; i++) {
        if (profile_function_is(profile, i, name)) {
            found = true;
            *cycles += profile->functions[i].cost.cycles;
        }
    }
    return found;
}

static bool measure_with_prefix(const rcpsim_profile_t *profile, const char *name, uint64_t *cycles)
{
    const rcpsim_profile_command_t *whole = profile_find_command(profile, after(name, "command"));
    const rcpsim_profile_command_t *mean = profile_find_command(profile, after(name, "mean"));
    const rcpsim_profile_command_t *worst = profile_find_command(profile, after(name, "worst"));
    const rcpsim_profile_command_t *rdp = profile_find_command(profile, after(name, "rdp"));
    if (whole) {
        *cycles = whole->cost.cycles;
    } else if (mean) {
        /* Rounded up, so that any excess counts. */
        *cycles = mean->count ? (mean->cost.cycles + mean->count - 1) / mean->count : 0;
    } else if (worst) {
        *cycles = worst->worst_cycles;
    } else if (rdp) {
        *cycles = rdp->rdp.cycles;
    } else {
        return measure_function(profile, after(name, "function"), cycles);
    }
    return true;
}

static bool measure_total(const rcpsim_report_t *report, const char *name, uint64_t *cycles)
{
    const char *const names[] = {"total", "rsp", "rdp"};
    const uint64_t totals[] = {report->cycles, report->rsp.cycles, report->rdp.cycles};
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *cycles = totals[i];
            return true;
        }
    }
    return false;
}

static rcpsim_result_t measure(const profile_run_t *run, const char *name, uint64_t *cycles,
                               rcpsim_error_t *error)
{
    if (measure_total(&run->report, name, cycles) ||
        measure_with_prefix(run->profile, name, cycles)) {
        return RCPSIM_OK;
    }
    const rcpsim_profile_command_t *command = profile_find_command(run->profile, name);
    bool is_function = measure_function(run->profile, name, cycles);
    if (command && is_function) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "--budget: \"%s\" is both: say command:%s or function:%s", name, name,
                           name);
    }
    if (!command && !is_function) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "--budget: \"%s\" is no function, and no command that ran", name);
    }
    *cycles = command ? command->cost.cycles : *cycles;
    return RCPSIM_OK;
}

rcpsim_result_t profile_judge_budget(const profile_run_t *run, const profile_budget_t *budget,
                                     json_t *budgets, rcpsim_error_t *error)
{
    uint64_t cycles = 0;
    rcpsim_result_t result = measure(run, budget->name, &cycles, error);
    if (result == RCPSIM_OK) {
        json_array_append_new(budgets,
                              json_pack("{so sI sI sb}", "name", cli_json_text(budget->name),
                                        "limit", (json_int_t)budget->cycles, "cycles",
                                        (json_int_t)cycles, "exceeded", cycles > budget->cycles));
    }
    return result;
}

bool profile_budgets_hold(const json_t *budgets)
{
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        if (json_is_true(json_object_get(json_array_get(budgets, i), "exceeded"))) {
            return false;
        }
    }
    return true;
}

void profile_print_budgets(const json_t *budgets)
{
    for (size_t i = 0; i < json_array_size(budgets); i++) {
        const json_t *row = json_array_get(budgets, i);
        uint64_t cycles = profile_integer(row, "cycles");
        uint64_t limit = profile_integer(row, "limit");
        printf("%s%s: %s takes %s cycles, %s %s its %s\n", i == 0 ? "\n" : "",
               cycles > limit ? "OVER BUDGET" : "Within budget",
               cli_safe(profile_string(row, "name")).text, cli_count(cycles).text,
               cli_count(cycles > limit ? cycles - limit : limit - cycles).text,
               cycles > limit ? "over" : "under", cli_count(limit).text);
    }
}
