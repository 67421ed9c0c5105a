/* Runs two builds, and finds the first thing that they put out differently. */
#include "host/analysis/compare/outputs.h"
#include "host/analysis/compare/trace.h"
#include "host/base/tasks.h"

#include <rcpsim/rdp.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

typedef struct {
    rcpsim_comparison_t result; /* first, since callers hold its address */
    const rcpsim_job_t *jobs[2];
    rcpsim_console_t *consoles[2];
    rcpsim_profiler_t *profilers[2];
    rcpsim_outputs_t *outputs[2];
    rcpsim_rdp_rewriting_t experiment;
    trace_detail_t detail;
    char register_name[16];
} comparer_t;

#define SET_TEXT(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

static rcpsim_result_t run(void *user, size_t side, rcpsim_error_t *error)
{
    comparer_t *comparer = user;
    const rcpsim_job_t *job = comparer->jobs[side];
    rcpsim_compared_build_t *build = &comparer->result.builds[side];
    TRY(rcpsim_job_prepare(job, NULL, &comparer->consoles[side], error));
    rcpsim_console_t *console = comparer->consoles[side];
    rcpsim_console_rewrite_rdp(console, &comparer->experiment);
    TRY(rcpsim_profiler_open(console, job, NULL, &comparer->profilers[side], error));
    TRY(rcpsim_outputs_open(console, job, &comparer->outputs[side], error));
    comparer->outputs[side]->keeps = true;
    TRY(rcpsim_job_start(job, NULL, console, error));
    build->status = rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
    TRY(rcpsim_profiler_finish(comparer->profilers[side], &build->profile, error));
    build->work = build->profile->total.cycles - rcpsim_cost_waits(&build->profile->total);
    return rcpsim_outputs_finish(comparer->outputs[side], &build->hash, error);
}

/* Two ROMs stop at different points of their later work, so only what both have done counts. */
static bool is_rom(const comparer_t *comparer)
{
    return rcpsim_job_kind(comparer->jobs[0]) == RCPSIM_JOB_ROM;
}

static size_t common_length(const outputs_list_t *a, const outputs_list_t *b)
{
    size_t at = 0;
    while (at < MIN(a->count, b->count) && a->items[at] == b->items[at]) {
        at++;
    }
    return at;
}

static bool commands_differ(comparer_t *comparer)
{
    const outputs_list_t *a = &comparer->outputs[0]->words, *b = &comparer->outputs[1]->words;
    rcpsim_comparison_t *result = &comparer->result;
    size_t common = MIN(a->count, b->count), at = common_length(a, b), start = 0;
    if (at == common && (a->count == b->count || is_rom(comparer))) {
        return false;
    }
    for (; start < at && start + rcpsim_rdp_command_words(a->items[start]) <= at; result->index++) {
        start += rcpsim_rdp_command_words(a->items[start]);
    }
    comparer->detail.byte =
        8 * (at - start) + (at < common ? __builtin_clzll(a->items[at] ^ b->items[at]) / 8 : 0);
    for (int side = 0; side < 2; side++) {
        const outputs_list_t *words = side ? b : a;
        SET_TEXT(result->builds[side].value, "none");
        if (start < words->count) {
            rcpsim_rdp_disassemble(words->items + start, result->builds[side].value);
        }
    }
    result->difference = RCPSIM_DIFFERS_IN_RDP_COMMAND;
    SET_TEXT(result->subject, "RDP command %" PRIu64, result->index);
    return true;
}

static void name_byte(comparer_t *comparer, uint32_t address)
{
    rcpsim_comparison_t *result = &comparer->result;
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(comparer->jobs[0]);
    bool in_dmem = address >= RCPSIM_DMEM;
    uint32_t offset = in_dmem ? address - RCPSIM_DMEM : address;
    rcpsim_symbol_t symbol;
    result->difference = RCPSIM_DIFFERS_IN_BYTE;
    result->address = address;
    int length = SET_TEXT(result->subject, "%s byte 0x%x", in_dmem ? "DMEM" : "RDRAM", offset);
    if ((in_dmem ? rcpsim_symbols_at_dmem : rcpsim_symbols_at_rdram)(symbols, offset, &symbol)) {
        snprintf(result->subject + length, sizeof result->subject - length, " (%s+0x%x)",
                 symbol.name, offset - symbol.value);
    }
}

static bool written_bytes_differ(comparer_t *comparer)
{
    const outputs_list_t *a = &comparer->outputs[0]->changes, *b = &comparer->outputs[1]->changes;
    size_t at = common_length(a, b);
    uint64_t changes[2] = {at < a->count ? a->items[at] : UINT64_MAX,
                           at < b->count ? b->items[at] : UINT64_MAX};
    uint64_t first = MIN(changes[0], changes[1]);
    uint32_t tasks = MIN(comparer->outputs[0]->task, comparer->outputs[1]->task);
    if (first == UINT64_MAX || (is_rom(comparer) && OUTPUTS_TASK(first) >= tasks)) {
        return false;
    }
    name_byte(comparer, OUTPUTS_ADDRESS(first));
    comparer->detail.task = OUTPUTS_TASK(first);
    for (int side = 0; side < 2; side++) {
        SET_TEXT(comparer->result.builds[side].value, "as it was");
        if (changes[side] >> 8 == first >> 8) {
            SET_TEXT(comparer->result.builds[side].value, "0x%02x", (uint8_t)changes[side]);
        }
    }
    return true;
}

static bool dmem_differs(comparer_t *comparer)
{
    const uint8_t *dmem[2] = {rcpsim_console_dmem(comparer->consoles[0]),
                              rcpsim_console_dmem(comparer->consoles[1])};
    for (uint32_t at = 0; outputs_include_dmem(comparer->outputs[0]) && at < RCPSIM_SP_MEMORY_SIZE;
         at++) {
        if (dmem[0][at] != dmem[1][at] && (dmem[0][at] != comparer->outputs[0]->first_dmem[at] ||
                                           dmem[1][at] != comparer->outputs[1]->first_dmem[at])) {
            name_byte(comparer, RCPSIM_DMEM + at);
            SET_TEXT(comparer->result.builds[0].value, "0x%02x", dmem[0][at]);
            SET_TEXT(comparer->result.builds[1].value, "0x%02x", dmem[1][at]);
            return true;
        }
    }
    return false;
}

/* Returns the address of the first. */
static uint32_t count_drawn_bytes(comparer_t *comparer)
{
    uint32_t first = 0;
    const uint8_t *a = rcpsim_console_rdram(comparer->consoles[0]);
    const uint8_t *b = rcpsim_console_rdram(comparer->consoles[1]);
    for (uint32_t i = 0; i < RCPSIM_RDRAM_SIZE / 64; i++) {
        for (uint64_t bits = comparer->outputs[0]->shadow->drawn.bits[i] |
                             comparer->outputs[1]->shadow->drawn.bits[i];
             bits; bits &= bits - 1) {
            uint32_t at = 64 * i + __builtin_ctzll(bits);
            if (a[at] != b[at] && comparer->result.drawn_bytes_differing++ == 0) {
                first = at;
            }
        }
    }
    return first;
}

static bool pixels_differ(comparer_t *comparer, uint32_t address)
{
    rcpsim_comparison_t *result = &comparer->result;
    if (!result->drawn_bytes_differing) {
        return false;
    }
    rcpsim_image_t image = {0};
    (is_rom(comparer) ? rcpsim_console_shown_image
                      : rcpsim_console_color_image)(comparer->consoles[0], &image);
    uint32_t size = MAX(1u << image.size >> 1, 1), pixel = (address - image.address) / size;
    if (pixel < image.width * image.height) {
        SET_TEXT(result->subject, "pixel (%u, %u)", pixel % image.width, pixel / image.width);
    } else {
        size = 1;
        SET_TEXT(result->subject, "the drawn byte at 0x%x", address);
    }
    result->difference = RCPSIM_DIFFERS_IN_PIXEL;
    result->address = address;
    for (int side = 0; side < 2; side++) {
        uint32_t value = 0;
        for (uint32_t i = 0; i < size; i++) {
            value = value << 8 |
                    rcpsim_console_rdram(comparer->consoles[side])[address / size * size + i];
        }
        SET_TEXT(result->builds[side].value, "0x%0*x", 2 * (int)size, value);
    }
    return true;
}

static bool sound_differs(comparer_t *comparer)
{
    const outputs_list_t *a = &comparer->outputs[0]->sound, *b = &comparer->outputs[1]->sound;
    rcpsim_comparison_t *result = &comparer->result;
    size_t at = common_length(a, b);
    if (at == MIN(a->count, b->count)) {
        return false;
    }
    result->difference = RCPSIM_DIFFERS_IN_SOUND;
    SET_TEXT(result->subject, "sample %zu of the sound", at);
    for (int side = 0; side < 2; side++) {
        uint64_t pair = (side ? b : a)->items[at];
        SET_TEXT(result->builds[side].value, "%d left, %d right", (int16_t)(pair >> 16),
                 (int16_t)pair);
    }
    return true;
}

static rcpsim_result_t compare_named(comparer_t *comparer, const char *name, rcpsim_error_t *error)
{
    rcpsim_comparison_t *result = &comparer->result;
    rcpsim_values_t values[2];
    for (int side = 0; side < 2; side++) {
        TRY(rcpsim_job_inspect(comparer->jobs[side], comparer->consoles[side], name, &values[side],
                               error));
    }
    for (uint32_t i = 0; i < values->count && result->difference == RCPSIM_SAME; i++) {
        if (values[0].items[i] == values[1].items[i]) {
            continue;
        }
        result->difference = RCPSIM_DIFFERS_IN_REGISTER;
        SET_TEXT(comparer->register_name, "%s", name);
        SET_TEXT(result->subject, values->count > 1 ? "%s, item %u" : "%s", name, i);
        for (int side = 0; side < 2; side++) {
            SET_TEXT(result->builds[side].value, "0x%0*x", 2 * (int)values->width,
                     values[side].items[i]);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t find_difference(comparer_t *comparer,
                                       const rcpsim_compare_options_t *options,
                                       rcpsim_error_t *error)
{
    rcpsim_comparison_t *result = &comparer->result;
    uint32_t first_drawn = count_drawn_bytes(comparer);
    bool everything = options->results.count == 0;
    if ((!options->ignore_commands && commands_differ(comparer)) ||
        written_bytes_differ(comparer) || (everything && dmem_differs(comparer)) ||
        pixels_differ(comparer, first_drawn) || sound_differs(comparer)) {
        return RCPSIM_OK;
    }
    for (size_t i = 0; i < options->results.count; i++) {
        TRY(compare_named(comparer, options->results.items[i], error));
    }
    char name[sizeof comparer->register_name];
    for (uint32_t i = 0; everything && rcpsim_job_kind(comparer->jobs[0]) == RCPSIM_JOB_CALL &&
                         outputs_register_name(i, name);
         i++) {
        TRY(compare_named(comparer, name, error));
    }
    if (result->difference == RCPSIM_SAME && result->builds[0].status != result->builds[1].status) {
        result->difference = RCPSIM_DIFFERS_IN_STATUS;
        SET_TEXT(result->subject, "how the run ends");
        for (int side = 0; side < 2; side++) {
            SET_TEXT(result->builds[side].value, "%s",
                     rcpsim_status_name(result->builds[side].status));
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t compare(comparer_t *comparer, const rcpsim_compare_options_t *options,
                               rcpsim_error_t *error)
{
    comparer->detail = (trace_detail_t){0, UINT32_MAX, comparer->register_name};
    /* Builds that send the same commands lack the same syncs, and differ only in their luck. */
    comparer->experiment.assumes_syncs = !options->ignore_commands;
    TRY(tasks_run(2, run, comparer, error));
    TRY(find_difference(comparer, options, error));
    return comparer->result.difference == RCPSIM_SAME
               ? RCPSIM_OK
               : trace_difference(comparer->jobs, &comparer->detail, &comparer->result, error);
}

rcpsim_result_t rcpsim_compare(const rcpsim_job_t *first, const rcpsim_job_t *second,
                               const rcpsim_compare_options_t *options,
                               rcpsim_comparison_t **comparison, rcpsim_error_t *error)
{
    if (rcpsim_job_kind(first) != rcpsim_job_kind(second)) {
        return BAD_ARGUMENT(error, "%s and %s are not the same kind of input",
                            rcpsim_job_name(first), rcpsim_job_name(second));
    }
    comparer_t *comparer = calloc(1, sizeof *comparer);
    if (!comparer) {
        return NO_MEMORY(error);
    }
    comparer->jobs[0] = first;
    comparer->jobs[1] = second;
    rcpsim_result_t result =
        compare(comparer, options ? options : &(rcpsim_compare_options_t){0}, error);
    if (result != RCPSIM_OK) {
        rcpsim_comparison_close(&comparer->result);
        return result;
    }
    *comparison = &comparer->result;
    return RCPSIM_OK;
}

void rcpsim_comparison_close(rcpsim_comparison_t *comparison)
{
    comparer_t *comparer = (comparer_t *)comparison;
    for (int side = 0; comparer && side < 2; side++) {
        rcpsim_outputs_close(comparer->outputs[side]);
        rcpsim_profiler_close(comparer->profilers[side]);
        rcpsim_console_close(comparer->consoles[side]);
    }
    free(comparer);
}
