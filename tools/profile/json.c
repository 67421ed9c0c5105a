#include "profile/json.h"

#include "profile/drawing.h"
#include "profile/text.h"

#include <stdlib.h>

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, cli_json_text(text));
}

static json_t *add_row(json_t *rows)
{
    json_t *row = json_object();
    json_array_append_new(rows, row);
    return row;
}

static json_t *add_array(json_t *object, const char *key)
{
    json_t *array = json_array();
    json_object_set_new(object, key, array);
    return array;
}

static json_t *causes_json(const rcpsim_cost_t *cost)
{
    json_t *causes = json_object();
    for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        cli_json_set_integer(causes, rcpsim_cause_name(cause), cost->by_cause[cause]);
    }
    return causes;
}

static void set_cost(json_t *row, const rcpsim_cost_t *cost)
{
    cli_json_set_integer(row, "cycles", cost->cycles);
    cli_json_set_integer(row, "instructions", cost->instructions);
    json_object_set_new(row, "by_cause", causes_json(cost));
}

static json_t *rdp_causes_json(const rcpsim_rdp_cost_t *cost)
{
    json_t *causes = json_object();
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        cli_json_set_integer(causes, rcpsim_rdp_cause_name(cause), cost->by_cause[cause]);
    }
    return causes;
}

static void set_rdp_cost(json_t *row, const rcpsim_rdp_cost_t *cost)
{
    cli_json_set_integer(row, "rdp_cycles", cost->cycles);
    cli_json_set_integer(row, "rdp_commands", cost->commands);
    cli_json_set_integer(row, "pixels", cost->pixels);
    json_object_set_new(row, "rdp_by_cause", rdp_causes_json(cost));
}

static void set_drawing_cost(json_t *row, const rcpsim_rdp_cost_t *cost)
{
    cli_json_set_integer(row, "cycles", cost->cycles);
    cli_json_set_integer(row, "pixels", cost->pixels);
    json_object_set_new(row, "by_cause", rdp_causes_json(cost));
}

static void set_counts(json_t *row, uint64_t count, uint64_t cycles, uint64_t worst)
{
    cli_json_set_integer(row, "count", count);
    json_object_set_new(row, "mean", json_real(count ? (double)cycles / (double)count : 0));
    cli_json_set_integer(row, "worst", worst);
}

static void set_place(json_t *row, const rcpsim_profile_t *profile, uint32_t instruction)
{
    const rcpsim_profile_instruction_t *own = &profile->instructions[instruction];
    set_text(row, "overlay", profile->overlays[own->overlay].name);
    cli_json_set_integer(row, "pc", own->place.pc);
    set_text(row, "file", own->place.file);
    json_object_set_new(row, "line", own->place.file ? json_integer(own->place.line) : json_null());
}

static void set_function_and_place(json_t *row, const rcpsim_profile_t *profile,
                                   uint32_t instruction)
{
    set_text(row, "function", profile->functions[profile->instructions[instruction].function].name);
    set_place(row, profile, instruction);
}

static void add_commands(json_t *rows, const profile_run_t *run)
{
    for (uint32_t i = 0; i < run->profile->command_count; i++) {
        const rcpsim_profile_command_t *command = &run->profile->commands[i];
        json_t *row = add_row(rows);
        set_text(row, "name", command->name);
        set_counts(row, command->count, command->cost.cycles, command->worst_cycles);
        set_text(row, "worst_at",
                 command->is_command ? profile_address_text(run, command->worst_address).text
                                     : NULL);
        set_cost(row, &command->cost);
        set_rdp_cost(row, &command->rdp);
    }
}

static void add_lists(json_t *rows, const profile_run_t *run)
{
    for (uint32_t i = 0; i < run->profile->list_count; i++) {
        const rcpsim_profile_list_t *list = &run->profile->lists[i];
        json_t *row = add_row(rows);
        set_text(row, "name", profile_address_text(run, list->address).text);
        cli_json_set_integer(row, "count", list->count);
        set_cost(row, &list->cost);
        set_rdp_cost(row, &list->rdp);
    }
}

static void add_rdp_commands(json_t *rows, const rcpsim_profile_t *profile)
{
    for (uint32_t i = 0; i < profile->rdp_command_count; i++) {
        const rcpsim_profile_rdp_command_t *command = &profile->rdp_commands[i];
        json_t *row = add_row(rows);
        set_text(row, "name", command->name);
        set_counts(row, command->cost.commands, command->cost.cycles, command->worst_cycles);
        set_drawing_cost(row, &command->cost);
    }
}

json_t *profile_primitive_json(const profile_run_t *run, const rcpsim_profile_primitive_t *own)
{
    const rcpsim_profile_t *profile = run->profile;
    json_t *row = json_pack("{ss si si si si}", "name", own->name, "x", own->x, "y", own->y,
                            "width", own->width, "height", own->height);
    set_drawing_cost(row, &own->cost);
    cli_json_set_integer(row, "cycle", own->start);
    cli_json_set_integer(row, "rdp_address", own->address);
    set_text(row, "command", own->producer);
    json_object_set_new(row, "command_address",
                        own->producer ? json_integer(own->producer_address) : json_null());
    set_text(row, "source", profile_primitive_source(run, own).text);
    set_text(row, "list", profile_address_text(run, own->list).text);
    set_text(row, "mode", profile->modes[own->mode].name);
    set_text(row, "texture",
             own->texture == RCPSIM_NO_INDEX
                 ? NULL
                 : profile_texture_name(run, &profile->textures[own->texture]).text);
    return row;
}

static void add_primitives(json_t *rows, const profile_run_t *run)
{
    for (uint32_t i = 0; i < run->profile->primitive_count; i++) {
        json_array_append_new(rows, profile_primitive_json(run, &run->profile->primitives[i]));
    }
}

static void add_modes(json_t *rows, const rcpsim_profile_t *profile)
{
    for (uint32_t i = 0; i < profile->mode_count; i++) {
        const rcpsim_profile_mode_t *mode = &profile->modes[i];
        json_t *row = add_row(rows);
        set_text(row, "name", mode->name);
        set_text(row, "cycle_type", rcpsim_cycle_type_name(mode->cycle_type));
        cli_json_set_integer(row, "count", mode->cost.commands);
        set_drawing_cost(row, &mode->cost);
    }
}

static void add_textures(json_t *rows, const profile_run_t *run)
{
    for (uint32_t i = 0; i < run->profile->texture_count; i++) {
        const rcpsim_profile_texture_t *texture = &run->profile->textures[i];
        json_t *row = add_row(rows);
        set_text(row, "name", profile_texture_name(run, texture).text);
        set_text(row, "format", profile_texture_format(texture).text);
        cli_json_set_integer(row, "loads", texture->loading.commands);
        cli_json_set_integer(row, "load_cycles", texture->loading.cycles);
        cli_json_set_integer(row, "count", texture->drawing.commands);
        set_drawing_cost(row, &texture->drawing);
    }
}

static void add_tasks(json_t *rows, const rcpsim_profile_t *profile)
{
    for (uint32_t i = 0; i < profile->task_count; i++) {
        const rcpsim_profile_task_t *task = &profile->tasks[i];
        json_t *row = add_row(rows);
        set_text(row, "name", task->name);
        cli_json_set_integer(row, "count", task->count);
        cli_json_set_integer(row, "yields", task->yields);
        cli_json_set_integer(row, "cycles", task->cycles);
        cli_json_set_integer(row, "wait_cycles", task->wait_cycles);
        set_rdp_cost(row, &task->rdp);
    }
}

static void add_cpu_functions(json_t *rows, const rcpsim_profile_t *profile)
{
    for (uint32_t i = 0; i < profile->cpu_function_count; i++) {
        const rcpsim_profile_cpu_function_t *function = &profile->cpu_functions[i];
        json_t *row = add_row(rows);
        set_text(row, "name", profile_cpu_function_name(function).text);
        cli_json_set_integer(row, "address", function->address);
        cli_json_set_integer(row, "cycles", function->cycles);
        cli_json_set_integer(row, "wait_cycles", function->wait_cycles);
    }
}

static json_t *cycle_types_json(const rcpsim_profile_t *profile)
{
    json_t *object = json_object();
    for (rcpsim_cycle_type_t type = RCPSIM_1CYCLE; type <= RCPSIM_FILL; type++) {
        cli_json_set_integer(object, rcpsim_cycle_type_name(type),
                             profile_cycle_type_cycles(profile, type));
    }
    return object;
}

static bool is_shown(const rcpsim_profile_t *profile, const bool *functions, uint32_t instruction)
{
    return !functions || functions[profile->instructions[instruction].function];
}

static void add_functions(json_t *rows, const rcpsim_profile_t *profile, const bool *functions)
{
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const rcpsim_profile_function_t *function = &profile->functions[i];
        if (!is_shown(profile, functions, function->first_instruction)) {
            continue;
        }
        json_t *row = add_row(rows);
        set_text(row, "name", function->name);
        set_place(row, profile, function->first_instruction);
        cli_json_set_integer(row, "calls", function->calls);
        set_cost(row, &function->cost);
    }
}

static void add_lines(json_t *rows, const rcpsim_profile_t *profile, const bool *functions)
{
    for (uint32_t i = 0; i < profile->line_count; i++) {
        if (!is_shown(profile, functions, profile->lines[i].first_instruction)) {
            continue;
        }
        json_t *row = add_row(rows);
        set_function_and_place(row, profile, profile->lines[i].first_instruction);
        set_cost(row, &profile->lines[i].cost);
    }
}

static void add_overlays(json_t *rows, const rcpsim_profile_t *profile)
{
    for (uint32_t i = 0; i < profile->overlay_count; i++) {
        json_t *row = add_row(rows);
        set_text(row, "name", profile->overlays[i].name);
        cli_json_set_integer(row, "loads", profile->overlays[i].loads);
        set_cost(row, &profile->overlays[i].cost);
    }
}

static void add_unrun(json_t *rows, const rcpsim_profile_t *profile, const bool *functions)
{
    for (uint32_t first = 0, count = 0; profile_next_unrun(profile, &first, &count);) {
        if (!is_shown(profile, functions, first)) {
            continue;
        }
        json_t *row = add_row(rows);
        set_function_and_place(row, profile, first);
        cli_json_set_integer(row, "instructions", count);
    }
}

static void add_stall(json_t *rows, const profile_run_t *run, const rcpsim_stall_t *stall,
                      const uint32_t *row_of)
{
    json_t *row = add_row(rows);
    set_text(row, "cause", rcpsim_cause_name(stall->cause));
    set_text(row, "register",
             stall->wait_register == RCPSIM_NO_INDEX
                 ? NULL
                 : rcpsim_rsp_register_name(stall->wait_register));
    set_text(row, "alias",
             stall->instruction == RCPSIM_NO_INDEX
                 ? NULL
                 : rcpsim_symbols_register_alias(
                       run->symbols, &run->profile->instructions[stall->instruction].place,
                       stall->wait_register));
    uint32_t other =
        stall->instruction == RCPSIM_NO_INDEX ? RCPSIM_NO_INDEX : row_of[stall->instruction];
    json_object_set_new(row, "instruction",
                        other == RCPSIM_NO_INDEX ? json_null() : json_integer(other));
    cli_json_set_integer(row, "count", stall->count);
    cli_json_set_integer(row, "cycles", stall->cycles);
}

json_t *profile_listing_json(const profile_run_t *run, const bool *functions)
{
    uint32_t *row_of = profile_allocate(run->profile->instruction_count, sizeof *row_of);
    for (uint32_t i = 0, shown = 0; i < run->profile->instruction_count; i++) {
        row_of[i] = is_shown(run->profile, functions, i) ? shown++ : RCPSIM_NO_INDEX;
    }
    json_t *rows = json_array();
    for (uint32_t i = 0; i < run->profile->instruction_count; i++) {
        if (row_of[i] == RCPSIM_NO_INDEX) {
            continue;
        }
        const rcpsim_profile_instruction_t *own = &run->profile->instructions[i];
        json_t *row = add_row(rows);
        set_function_and_place(row, run->profile, i);
        set_text(row, "label", own->place.label_offset == 0 ? own->place.label : NULL);
        cli_json_set_integer(row, "word", own->word);
        set_text(row, "text", profile_disassembly(own->word, own->place.pc).text);
        set_text(row, "source",
                 rcpsim_symbols_source(run->symbols, own->place.file, own->place.line));
        set_cost(row, &own->cost);
        set_text(row, "marks", profile_marks(own).text);
        json_t *stalls = add_array(row, "stalls");
        for (uint32_t stall = 0; stall < own->stall_count; stall++) {
            add_stall(stalls, run, &own->stalls[stall], row_of);
        }
        json_object_set_new(row, "notes", profile_notes(run, i));
    }
    free(row_of);
    return rows;
}

static json_t *dispatch_json(const rcpsim_tracker_summary_t *tracker)
{
    json_t *object = json_pack("{ss sb}", "family", rcpsim_family_name(tracker->family), "given",
                               tracker->dispatch_given);
    json_t *points = add_array(object, "points");
    for (uint32_t i = 0; i < tracker->dispatch_count; i++) {
        json_array_append_new(points, json_integer(tracker->dispatch[i]));
    }
    cli_json_set_integer(object, "surprises", tracker->surprises);
    cli_json_set_integer(object, "inferred_rdp_commands", tracker->inferred_rdp_commands);
    return object;
}

json_t *profile_json(const profile_run_t *run, const bool *functions)
{
    const rcpsim_profile_t *profile = run->profile;
    json_t *object = json_object();
    set_text(object, "bottleneck", profile_bottleneck(run));
    json_object_set_new(object, "by_cause", causes_json(&profile->total));
    json_object_set_new(object, "dispatch", dispatch_json(&profile->tracker));
    add_tasks(add_array(object, "tasks"), profile);
    add_cpu_functions(add_array(object, "cpu_functions"), profile);
    add_commands(add_array(object, "commands"), run);
    add_lists(add_array(object, "lists"), run);
    add_rdp_commands(add_array(object, "rdp_commands"), profile);
    add_primitives(add_array(object, "primitives"), run);
    add_modes(add_array(object, "modes"), profile);
    add_textures(add_array(object, "textures"), run);
    json_object_set_new(object, "cycle_types", cycle_types_json(profile));
    json_object_set_new(object, "overdraw", json_real(profile_overdraw(run)));
    add_overlays(add_array(object, "overlays"), profile);
    add_functions(add_array(object, "functions"), profile, functions);
    add_lines(add_array(object, "lines"), profile, functions);
    add_unrun(add_array(object, "unrun"), profile, functions);
    return object;
}
