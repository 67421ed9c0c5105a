/* The tables of costs. Names come last, so that no name upsets the columns. */
#include "profile/drawing.h"
#include "profile/text.h"

#include <stdlib.h>
#include <sys/param.h>

typedef struct {
    const char *name;
    const char *heading;
    /* Fills in `ranks`, unless it is NULL, and returns how many rows there may be. Rows that weigh
     * nothing are left out. */
    size_t (*weigh)(const rcpsim_profile_t *profile, profile_rank_t *ranks);
    void (*print_row)(const profile_run_t *run, const profile_rank_t *rank);
} table_t;

#define COST_HEADING "     cycles      %     stalls    waiting"

static void print_cost(const profile_run_t *run, const rcpsim_cost_t *cost)
{
    printf("%11s %6.1f %10s %10s", cli_count(cost->cycles).text,
           cli_percent(cost->cycles, run->profile->total.cycles),
           cli_count(rcpsim_cost_stalls(cost)).text, cli_count(rcpsim_cost_waits(cost)).text);
}

static void set_rank(profile_rank_t *ranks, size_t row, profile_rank_t rank)
{
    if (ranks) {
        ranks[row] = rank;
    }
}

static uint64_t mean(uint64_t total, uint64_t count)
{
    return count ? (total + count / 2) / count : 0;
}

/* Waiting for the RDP falls on whichever command finds the FIFO full, so it does not rank one. */
static uint64_t work_of(const rcpsim_cost_t *cost, const rcpsim_rdp_cost_t *rdp)
{
    return cost->cycles - cost->by_cause[RCPSIM_CAUSE_FIFO_WAIT] + rdp->cycles;
}

static size_t weigh_commands(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->command_count; i++) {
        const rcpsim_profile_command_t *command = &profile->commands[i];
        set_rank(ranks, i, (profile_rank_t){1 + work_of(&command->cost, &command->rdp), i, 0});
    }
    return profile->command_count;
}

static void print_command(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_command_t *command = &run->profile->commands[rank->index];
    printf("%11s %6.1f %10s %8s %7s %7s %11s %10s  %s\n", cli_count(command->cost.cycles).text,
           cli_percent(command->cost.cycles, run->profile->total.cycles),
           cli_count(rcpsim_cost_waits(&command->cost)).text, cli_count(command->count).text,
           cli_count(mean(command->cost.cycles, command->count)).text,
           cli_count(command->worst_cycles).text, cli_count(command->rdp.cycles).text,
           cli_count(command->rdp.pixels).text, cli_safe(command->name).text);
}

static size_t weigh_lists(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->list_count; i++) {
        const rcpsim_profile_list_t *list = &profile->lists[i];
        set_rank(ranks, i, (profile_rank_t){work_of(&list->cost, &list->rdp), i, 0});
    }
    return profile->list_count;
}

static void print_list(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_list_t *list = &run->profile->lists[rank->index];
    printf("%11s %6.1f %10s %8s %11s %10s  %s\n", cli_count(list->cost.cycles).text,
           cli_percent(list->cost.cycles, run->profile->total.cycles),
           cli_count(rcpsim_cost_waits(&list->cost)).text, cli_count(list->count).text,
           cli_count(list->rdp.cycles).text, cli_count(list->rdp.pixels).text,
           cli_safe(profile_address_text(run, list->address).text).text);
}

static size_t weigh_functions(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->function_count; i++) {
        set_rank(ranks, i, (profile_rank_t){profile->functions[i].cost.cycles, i, 0});
    }
    return profile->function_count;
}

/* A ROM has many microcodes, so there it always says which. */
static profile_text_t function_name(const profile_run_t *run, uint32_t index)
{
    const rcpsim_profile_function_t *function = &run->profile->functions[index];
    return run->frames.count > 0
               ? profile_format("%s:%s", run->profile->overlays[function->overlay].name,
                                function->name)
               : profile_function_name(run->profile, index);
}

static void print_function(const profile_run_t *run, const profile_rank_t *rank)
{
    print_cost(run, &run->profile->functions[rank->index].cost);
    printf("  %s\n", cli_safe(function_name(run, rank->index).text).text);
}

static size_t weigh_lines(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->line_count; i++) {
        set_rank(ranks, i, (profile_rank_t){profile->lines[i].cost.cycles, i, 0});
    }
    return profile->line_count;
}

/* Its source line, or else its address and function. */
static profile_text_t where(const profile_run_t *run, uint32_t instruction)
{
    const rcpsim_profile_instruction_t *own = &run->profile->instructions[instruction];
    profile_text_t place = profile_place_text(&own->place);
    return own->place.file
               ? place
               : profile_format("%s in %s", place.text, function_name(run, own->function).text);
}

static void print_line(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_line_t *line = &run->profile->lines[rank->index];
    const rcpsim_profile_instruction_t *first =
        &run->profile->instructions[line->first_instruction];
    profile_text_t text = profile_source_text(run->symbols, &first->place);
    if (!text.text[0]) {
        text = profile_disassembly(first->word, first->place.pc);
    }
    print_cost(run, &line->cost);
    printf("  %s  %s\n", cli_safe(where(run, line->first_instruction).text).text,
           cli_safe(text.text).text);
}

static size_t weigh_overlays(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->overlay_count; i++) {
        const rcpsim_profile_overlay_t *overlay = &profile->overlays[i];
        set_rank(ranks, i, (profile_rank_t){overlay->cost.cycles + (overlay->loads > 0), i, 0});
    }
    return profile->overlay_count;
}

static void print_overlay(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_overlay_t *overlay = &run->profile->overlays[rank->index];
    print_cost(run, &overlay->cost);
    printf(" %8s  %s\n", cli_count(overlay->loads).text, cli_safe(overlay->name).text);
}

static size_t weigh_stalls(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    size_t count = 0;
    for (uint32_t i = 0; i < profile->instruction_count; i++) {
        const rcpsim_profile_instruction_t *instruction = &profile->instructions[i];
        for (uint32_t part = 0; part < instruction->stall_count; part++) {
            set_rank(ranks, count++, (profile_rank_t){instruction->stalls[part].cycles, i, part});
        }
    }
    return count;
}

static void print_stall(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_instruction_t *instruction = &run->profile->instructions[rank->index];
    const rcpsim_stall_t *stall = &instruction->stalls[rank->part];
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(instruction->word, &decoded);
    printf("%11s %6.1f  %s: %s %s\n", cli_count(stall->cycles).text,
           cli_percent(stall->cycles, run->profile->total.cycles),
           cli_safe(where(run, rank->index).text).text, decoded.mnemonic,
           cli_safe(profile_stall_text(run, stall).text).text);
}

static size_t weigh_rdp_commands(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->rdp_command_count; i++) {
        set_rank(ranks, i, (profile_rank_t){1 + profile->rdp_commands[i].cost.cycles, i, 0});
    }
    return profile->rdp_command_count;
}

static void print_rdp_command(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_rdp_command_t *command = &run->profile->rdp_commands[rank->index];
    const rcpsim_rdp_cost_t *cost = &command->cost;
    printf("%11s %6.1f %10s %8s %7s %11s  %s\n", cli_count(cost->cycles).text,
           cli_percent(cost->cycles, run->report.rdp.cycles), cli_count(cost->commands).text,
           cli_count(mean(cost->cycles, cost->commands)).text,
           cli_count(command->worst_cycles).text, cli_count(cost->pixels).text, command->name);
}

/* All weigh the same, which keeps them in order of address. */
static size_t weigh_unrun(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    size_t rows = 0;
    for (uint32_t first = 0, count = 0; profile_next_unrun(profile, &first, &count);) {
        set_rank(ranks, rows++, (profile_rank_t){1, first, count});
    }
    return rows;
}

static void print_unrun(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_instruction_t *first = &run->profile->instructions[rank->index];
    bool whole = run->profile->functions[first->function].cost.instructions == 0;
    printf("%12u  0x%03x-0x%03x  %s %s", rank->part, first->place.pc,
           first[rank->part - 1].place.pc, whole ? "all of" : "part of",
           cli_safe(function_name(run, first->function).text).text);
    if (first->place.file) {
        printf(", from %s", cli_safe(profile_place_text(&first->place).text).text);
    }
    putchar('\n');
}

static size_t weigh_primitives(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->primitive_count; i++) {
        set_rank(ranks, i, (profile_rank_t){profile->primitives[i].cost.cycles, i, 0});
    }
    return profile->primitive_count;
}

static void print_primitive(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_primitive_t *primitive = &run->profile->primitives[rank->index];
    printf("%11s %6.1f  %-20s  %-8s %s\n", cli_count(primitive->cost.cycles).text,
           cli_percent(primitive->cost.cycles, run->profile->primitives_rdp_cycles),
           profile_bounds_text(primitive).text,
           rcpsim_cycle_type_name(run->profile->modes[primitive->mode].cycle_type),
           cli_safe(profile_primitive_source(run, primitive).text).text);
}

static size_t weigh_modes(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->mode_count; i++) {
        set_rank(ranks, i, (profile_rank_t){profile->modes[i].cost.cycles, i, 0});
    }
    return profile->mode_count;
}

static void print_mode(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_mode_t *mode = &run->profile->modes[rank->index];
    printf("%11s %6.1f %10s %11s  %s\n", cli_count(mode->cost.cycles).text,
           cli_percent(mode->cost.cycles, run->report.rdp.cycles),
           cli_count(mode->cost.commands).text, cli_count(mode->cost.pixels).text, mode->name);
}

static size_t weigh_textures(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->texture_count; i++) {
        const rcpsim_profile_texture_t *texture = &profile->textures[i];
        set_rank(ranks, i,
                 (profile_rank_t){texture->loading.cycles + texture->drawing.cycles, i, 0});
    }
    return profile->texture_count;
}

static void print_texture(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_texture_t *texture = &run->profile->textures[rank->index];
    printf("%11s %6.1f %10s %8s %11s  %s, %s\n", cli_count(rank->weight).text,
           cli_percent(rank->weight, run->report.rdp.cycles),
           cli_count(texture->loading.cycles).text, cli_count(texture->loading.commands).text,
           cli_count(texture->drawing.pixels).text,
           cli_safe(profile_texture_name(run, texture).text).text,
           profile_texture_format(texture).text);
}

static size_t weigh_tasks(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->task_count; i++) {
        const rcpsim_profile_task_t *task = &profile->tasks[i];
        set_rank(ranks, i, (profile_rank_t){1 + task->cycles + task->rdp.cycles, i, 0});
    }
    return profile->task_count;
}

static void print_task(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_task_t *task = &run->profile->tasks[rank->index];
    printf("%11s %6.1f %10s %8s %7s %11s  %s\n", cli_count(task->cycles).text,
           cli_percent(task->cycles, run->profile->total.cycles), cli_count(task->wait_cycles).text,
           cli_count(task->count).text, cli_count(task->yields).text,
           cli_count(task->rdp.cycles).text, cli_safe(task->name).text);
}

static size_t weigh_cpu_functions(const rcpsim_profile_t *profile, profile_rank_t *ranks)
{
    for (uint32_t i = 0; i < profile->cpu_function_count; i++) {
        set_rank(ranks, i, (profile_rank_t){1 + profile->cpu_functions[i].cycles, i, 0});
    }
    return profile->cpu_function_count;
}

static void print_cpu_function(const profile_run_t *run, const profile_rank_t *rank)
{
    const rcpsim_profile_cpu_function_t *function = &run->profile->cpu_functions[rank->index];
    printf("%11s %6.1f %13s  %s\n", cli_count(function->cycles).text,
           cli_percent(function->cycles, run->report.cpu.cycles),
           cli_count(function->wait_cycles).text,
           cli_safe(profile_cpu_function_name(function).text).text);
}

static const table_t tables[PROFILE_TABLE_COUNT] = {
    {"commands",
     " RSP cycles      %    waiting    count    mean   worst  RDP cycles     pixels  command",
     weigh_commands, print_command},
    {"lists", " RSP cycles      %    waiting    count  RDP cycles     pixels  display list",
     weigh_lists, print_list},
    {"functions", COST_HEADING "  function", weigh_functions, print_function},
    {"lines", COST_HEADING "  line", weigh_lines, print_line},
    {"overlays", COST_HEADING "    loads  overlay", weigh_overlays, print_overlay},
    {"stalls", "     cycles      %  stall", weigh_stalls, print_stall},
    {"rdp", " RDP cycles      %      count     mean   worst      pixels  RDP command",
     weigh_rdp_commands, print_rdp_command},
    {"unrun", "instructions  IMEM         code that never ran", weigh_unrun, print_unrun},
    {"primitives", " RDP cycles      %  on screen             mode     costliest primitives",
     weigh_primitives, print_primitive},
    {"modes", " RDP cycles      % primitives      pixels  render mode", weigh_modes, print_mode},
    {"textures", " RDP cycles      %    loading    loads      pixels  texture", weigh_textures,
     print_texture},
    {"tasks", " RSP cycles      %    waiting    count  yields  RDP cycles  task or overlay",
     weigh_tasks, print_task},
    {"cpu", "   CPU work      %  waits beside  CPU function, sampled", weigh_cpu_functions,
     print_cpu_function},
};

const char *profile_table_name(profile_table_t table)
{
    return tables[table].name;
}

void profile_print_table(const profile_run_t *run, profile_table_t table, size_t most)
{
    const table_t *own = &tables[table];
    profile_rank_t *ranks = profile_allocate(own->weigh(run->profile, NULL), sizeof *ranks);
    size_t count = own->weigh(run->profile, ranks);
    profile_rank(ranks, count);
    while (count > 0 && ranks[count - 1].weight == 0) {
        count--;
    }
    size_t shown = MIN(count, most);
    if (shown > 0) {
        printf("\n%s", own->heading);
        if (table == PROFILE_PRIMITIVES && run->profile->primitives_frame) {
            printf(" of frame %u", run->profile->primitives_frame);
        } else if (shown < count) {
            printf(" (%zu of %zu)", shown, count);
        }
        putchar('\n');
    }
    for (size_t row = 0; row < shown; row++) {
        own->print_row(run, &ranks[row]);
    }
    free(ranks);
}
