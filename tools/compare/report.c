#include "compare/report.h"

#include "cli/report.h"
#include "profile/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 12 };

static const char *const SIDE_KEYS[2] = {"before", "after"};

cli_text_t compare_change_text(uint64_t before, uint64_t after)
{
    return cli_safe(profile_format("%s -> %s cycles (%+.1f%%)", cli_count(before).text,
                                   cli_count(after).text,
                                   before ? cli_percent(after, before) - 100 : 0)
                        .text);
}

cli_text_t compare_place_text(const rcpsim_place_t *place)
{
    profile_text_t where = profile_place_text(place);
    return cli_safe(place->label ? profile_format("%s in %s", where.text, place->label).text
                                 : where.text);
}

json_t *compare_place_json(const rcpsim_place_t *place)
{
    json_t *source = place->file ? json_sprintf("%s:%u", place->file, place->line) : NULL;
    return json_pack("{si ss* ss* so*}", "pc", (int)place->pc, "overlay", place->overlay_name,
                     "label", place->label, "source", source);
}

static profile_text_t command_text(const rcpsim_list_command_t *command)
{
    char text[RCPSIM_LIST_TEXT_SIZE];
    rcpsim_list_disassemble(command->family, command->words[0], command->words[1], text);
    return profile_format(
        "%s", command->family == RCPSIM_FAMILY_RSPQ && command->name ? command->name : text);
}

static void print_traced(const rcpsim_job_t *job, const char *role, const rcpsim_traced_t *traced)
{
    if (traced->known) {
        profile_text_t source = profile_source_text(rcpsim_job_symbols(job), &traced->place);
        printf("     %-14s%s: %s\n", role, compare_place_text(&traced->place).text,
               cli_safe(source.text[0] ? source.text
                                       : profile_disassembly(traced->word, traced->place.pc).text)
                   .text);
    }
}

void compare_print_difference(const compare_pair_t *pair)
{
    const rcpsim_comparison_t *comparison = pair->comparison;
    printf("%s: the builds differ, first in %s\n", cli_safe(rcpsim_job_name(pair->jobs[0])).text,
           cli_safe(comparison->subject).text);
    for (int side = 0; side < 2; side++) {
        const rcpsim_compared_build_t *build = &comparison->builds[side];
        printf("  %c: %s\n", 'A' + side, build->value);
        if (build->has_command) {
            printf("     %-14snumber %" PRIu64 " at 0x%x: %s\n", "list command",
                   build->command.index, build->command.address,
                   cli_safe(command_text(&build->command).text).text);
        }
        print_traced(pair->jobs[side], "written by", &build->writer);
        print_traced(pair->jobs[side], "likely cause", &build->cause);
    }
    if (comparison->builds[0].profile->rdp_command_count) {
        printf("  %s drawn bytes differ.\n", cli_count(comparison->drawn_bytes_differing).text);
    }
}

static void add_work(json_t *rows, const char *name, int side, const rcpsim_cost_t *cost)
{
    json_t *row = json_object_get(rows, name);
    if (!row) {
        row =
            json_pack("{so si si}", "name", cli_json_text(name), SIDE_KEYS[0], 0, SIDE_KEYS[1], 0);
        json_object_set_new_nocheck(rows, name, row);
    }
    json_t *sum = json_object_get(row, SIDE_KEYS[side]);
    json_integer_set(sum, json_integer_value(sum) +
                              (json_int_t)(cost->cycles - rcpsim_cost_waits(cost)));
}

static json_int_t work_in(const json_t *row, int side)
{
    return json_integer_value(json_object_get(row, SIDE_KEYS[side]));
}

/* The commands or the functions whose work changed, the most changed first. */
static json_t *changed_work(const compare_pairs_t *pairs, bool of_commands)
{
    json_t *by_name = json_object(), *rows = json_array(), *row;
    for (size_t i = 0; i < 2 * pairs->count; i++) {
        int side = i % 2;
        const rcpsim_profile_t *profile = pairs->items[i / 2].comparison->builds[side].profile;
        for (uint32_t j = 0; of_commands && j < profile->command_count; j++) {
            add_work(by_name, profile->commands[j].name, side, &profile->commands[j].cost);
        }
        for (uint32_t j = 0; !of_commands && j < profile->function_count; j++) {
            add_work(by_name, profile->functions[j].name, side, &profile->functions[j].cost);
        }
    }
    const char *name;
    json_object_foreach (by_name, name, row) {
        json_int_t change = llabs(work_in(row, 1) - work_in(row, 0));
        size_t place = 0;
        for (const json_t *other; (other = json_array_get(rows, place)) &&
                                  llabs(work_in(other, 1) - work_in(other, 0)) >= change;) {
            place++;
        }
        if (change) {
            json_array_insert(rows, place, row);
        }
    }
    json_decref(by_name);
    return rows;
}

static void print_work(const compare_pairs_t *pairs, bool of_commands)
{
    json_t *rows = changed_work(pairs, of_commands);
    size_t count = json_array_size(rows);
    if (count) {
        printf("\n%-36s%13s%13s%10s\n", of_commands ? "Work by command" : "Work by function", "A",
               "B", "change");
    }
    for (size_t i = 0; i < count && i < ROWS_SHOWN; i++) {
        const json_t *row = json_array_get(rows, i);
        printf("  %-34s%13s%13s%+10lld\n",
               cli_safe(json_string_value(json_object_get(row, "name"))).text,
               cli_count(work_in(row, 0)).text, cli_count(work_in(row, 1)).text,
               work_in(row, 1) - work_in(row, 0));
    }
    if (count > ROWS_SHOWN) {
        printf("  and %zu more, which --json lists\n", count - ROWS_SHOWN);
    }
    json_decref(rows);
}

void compare_print(const compare_pairs_t *pairs)
{
    for (const compare_pair_t *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        const rcpsim_compared_build_t *first = pair->comparison->builds;
        if (pair->comparison->difference != RCPSIM_SAME) {
            compare_print_difference(pair);
        } else {
            printf("%s: the same output, hash %s\n", cli_safe(rcpsim_job_name(pair->jobs[0])).text,
                   cli_hash_text(first->hash).text);
        }
        for (int side = 0; side < 2; side++) {
            if (first[side].status != RCPSIM_DONE) {
                printf("  %c does not finish: %s\n", 'A' + side,
                       rcpsim_status_name(first[side].status));
            }
        }
        cli_print_input_caveat(stdout, pair->jobs[0]);
    }
    printf("\nRSP work, without waiting: %s\n",
           compare_change_text(compare_work(pairs, 0), compare_work(pairs, 1)).text);
    print_work(pairs, true);
    print_work(pairs, false);
}

static json_t *traced_json(const rcpsim_traced_t *traced)
{
    if (!traced->known) {
        return json_null();
    }
    json_t *object = compare_place_json(&traced->place);
    json_object_set_new(object, "text",
                        json_string(profile_disassembly(traced->word, traced->place.pc).text));
    return object;
}

static json_t *difference_json(const compare_pair_t *pair)
{
    static const char *const KINDS[] = {"",      "rdp-command", "byte",  "pixel",
                                        "sound", "register",    "status"};
    const rcpsim_comparison_t *comparison = pair->comparison;
    json_t *object =
        json_pack("{so ss so sI}", "input", cli_json_text(rcpsim_job_name(pair->jobs[0])), "kind",
                  KINDS[comparison->difference], "subject", cli_json_text(comparison->subject),
                  "drawn_bytes_differing", (json_int_t)comparison->drawn_bytes_differing);
    if (comparison->difference == RCPSIM_DIFFERS_IN_RDP_COMMAND) {
        cli_json_set_integer(object, "index", comparison->index);
    } else if (comparison->difference <= RCPSIM_DIFFERS_IN_PIXEL) {
        cli_json_set_integer(object, "address", comparison->address);
    }
    for (int side = 0; side < 2; side++) {
        const rcpsim_compared_build_t *build = &comparison->builds[side];
        json_t *command = build->has_command
                              ? json_pack("{sI sI so}", "index", (json_int_t)build->command.index,
                                          "address", (json_int_t)build->command.address, "text",
                                          cli_json_text(command_text(&build->command).text))
                              : json_null();
        json_object_set_new(object, SIDE_KEYS[side],
                            json_pack("{ss so so so}", "value", build->value, "command", command,
                                      "writer", traced_json(&build->writer), "cause",
                                      traced_json(&build->cause)));
    }
    return object;
}

static json_t *input_json(const compare_pair_t *pair)
{
    json_t *object = json_pack("{so sb}", "name", cli_json_text(rcpsim_job_name(pair->jobs[0])),
                               "same", pair->comparison->difference == RCPSIM_SAME);
    for (int side = 0; side < 2; side++) {
        const rcpsim_compared_build_t *build = &pair->comparison->builds[side];
        json_object_set_new(object, SIDE_KEYS[side],
                            json_pack("{ss ss sI}", "status", rcpsim_status_name(build->status),
                                      "output_hash", cli_hash_text(build->hash).text, "work",
                                      (json_int_t)build->work));
    }
    return object;
}

json_t *compare_json(const compare_pairs_t *pairs)
{
    const compare_pair_t *differing = compare_first_differing(pairs);
    json_t *inputs = json_array();
    for (size_t i = 0; i < pairs->count; i++) {
        json_array_append_new(inputs, input_json(&pairs->items[i]));
    }
    return json_pack("{sb so sI sI so so so}", "same", !differing, "first_difference",
                     differing ? difference_json(differing) : json_null(), SIDE_KEYS[0],
                     (json_int_t)compare_work(pairs, 0), SIDE_KEYS[1],
                     (json_int_t)compare_work(pairs, 1), "inputs", inputs, "commands",
                     changed_work(pairs, true), "functions", changed_work(pairs, false));
}
