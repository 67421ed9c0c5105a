#include "profile/budget.h"

#include "profile/rerun.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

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
        budget->is_share = true;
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

static bool has_function(const rcpsim_profile_t *profile, const char *name)
{
    for (uint32_t i = 0; name && i < profile->function_count; i++) {
        if (profile_function_is(profile, i, name)) {
            return true;
        }
    }
    return false;
}

static rcpsim_result_t measure_function(const profile_run_t *run, const char *name,
                                        uint64_t *cycles, rcpsim_error_t *error)
{
    if (run->frames.any_whole) {
        return profile_worst_frame_of(run, name, cycles, error);
    }
    for (uint32_t i = 0; i < run->profile->function_count; i++) {
        if (profile_function_is(run->profile, i, name)) {
            *cycles += run->profile->functions[i].cost.cycles;
        }
    }
    return RCPSIM_OK;
}

static bool measure_command(const profile_run_t *run, const char *name, uint64_t *cycles)
{
    const rcpsim_profile_t *profile = run->profile;
    const rcpsim_profile_command_t *whole = profile_find_command(profile, after(name, "command"));
    const rcpsim_profile_command_t *mean = profile_find_command(profile, after(name, "mean"));
    const rcpsim_profile_command_t *worst = profile_find_command(profile, after(name, "worst"));
    const rcpsim_profile_command_t *rdp = profile_find_command(profile, after(name, "rdp"));
    whole = whole ? whole : profile_find_command(profile, name);
    if (whole) {
        *cycles = run->frames.any_whole ? whole->frame_cycles : whole->cost.cycles;
    } else if (mean) {
        /* Rounded up, so that any excess counts. */
        *cycles = mean->count ? (mean->cost.cycles + mean->count - 1) / mean->count : 0;
    } else if (worst) {
        *cycles = worst->worst_cycles;
    } else if (rdp) {
        *cycles = run->frames.any_whole ? rdp->frame_rdp_cycles : rdp->rdp.cycles;
    }
    return whole || mean || worst || rdp;
}

static bool measure_total(const profile_run_t *run, const char *name, uint64_t *cycles)
{
    const rcpsim_report_t *report = &run->report;
    const cli_frames_t *frames = &run->frames;
    const struct {
        const char *name;
        uint64_t in_run, in_frame;
    } totals[] = {
        {"total", report->cycles, frames->length.most},
        {"rsp", report->rsp.cycles, frames->most_rsp_cycles},
        {"rdp", report->rdp.cycles, frames->work[RCPSIM_PACE_RDP].most},
        {frames->count ? "cpu" : "", report->cpu.cycles, frames->work[RCPSIM_PACE_CPU].most},
    };
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        if (strcasecmp(name, totals[i].name) == 0) {
            *cycles = frames->any_whole ? totals[i].in_frame : totals[i].in_run;
            return true;
        }
    }
    return false;
}

static rcpsim_result_t find_place(const profile_run_t *run, const char *label,
                                  uint32_t *instruction, rcpsim_error_t *error)
{
    *instruction = profile_find_instruction(run, label);
    return *instruction != RCPSIM_NO_INDEX
               ? RCPSIM_OK
               : BAD_ARGUMENT(error, "--budget: \"%s\" is no label, function, line or IMEM offset",
                              label);
}

/* With no `to`, a turn of the loop at `from`. */
static rcpsim_result_t measure_way(const profile_run_t *run, const char *from, const char *to,
                                   uint64_t *cycles, rcpsim_error_t *error)
{
    uint32_t first;
    uint32_t last = RCPSIM_NO_INDEX;
    uint64_t passes;
    TRY(find_place(run, from, &first, error));
    if (to) {
        TRY(find_place(run, to, &last, error));
    }
    TRY(profile_worst_way(run, first, last, cycles, &passes, error));
    if (passes > 0) {
        return RCPSIM_OK;
    }
    return to ? BAD_ARGUMENT(error, "--budget: the run never goes from \"%s\" to \"%s\"", from, to)
              : BAD_ARGUMENT(error, "--budget: the run never branches back to \"%s\"", from);
}

static rcpsim_result_t measure(const profile_run_t *run, const char *name, uint64_t *cycles,
                               rcpsim_error_t *error)
{
    if (measure_total(run, name, cycles)) {
        return RCPSIM_OK;
    }
    const char *function = has_function(run->profile, name) ? name : after(name, "function");
    if (function == name && profile_find_command(run->profile, name)) {
        return BAD_ARGUMENT(error, "--budget: \"%s\" is both: say command:%s or function:%s", name,
                            name, name);
    }
    if (measure_command(run, name, cycles)) {
        return RCPSIM_OK;
    }
    if (has_function(run->profile, function)) {
        return measure_function(run, function, cycles, error);
    }
    const char *dots = strstr(name, "..");
    if (dots) {
        return measure_way(run, profile_format("%.*s", (int)(dots - name), name).text, dots + 2,
                           cycles, error);
    }
    if (after(name, "turn")) {
        return measure_way(run, after(name, "turn"), NULL, cycles, error);
    }
    return BAD_ARGUMENT(error, "--budget: \"%s\" is no function, and no command that ran", name);
}

/* A ROM's frames last whole fields, give or take, and a field is a little over 1/60 s. */
static uint64_t limit_of(const profile_run_t *run, const profile_budget_t *budget)
{
    uint64_t fields = budget->cycles / RCPSIM_FRAME_CYCLES;
    if (!run->frames.any_whole || !budget->is_share || fields == 0 ||
        strcasecmp(budget->name, "total") != 0) {
        return budget->cycles;
    }
    return (2 * fields + 1) * run->frames.worst.field_cycles / 2;
}

rcpsim_result_t profile_judge_budget(const profile_run_t *run, const profile_budget_t *budget,
                                     json_t *budgets, rcpsim_error_t *error)
{
    uint64_t cycles = 0;
    uint64_t limit = limit_of(run, budget);
    rcpsim_result_t result = measure(run, budget->name, &cycles, error);
    if (result == RCPSIM_OK) {
        json_array_append_new(budgets,
                              json_pack("{so sI sI sb}", "name", cli_json_text(budget->name),
                                        "limit", (json_int_t)limit, "cycles", (json_int_t)cycles,
                                        "exceeded", cycles > limit));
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
