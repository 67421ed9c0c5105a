/* Sums the instructions by function and by source line. */
#include "host/analysis/profile/tables.h"

#include <rcpsim/util/array.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *tables_name(tables_t *tables, const char *format, ...)
{
    if (!array_grow(&tables->names, tables->name_count, sizeof *tables->names)) {
        return NULL;
    }
    char *name = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&name, format, arguments);
    va_end(arguments);
    if (length < 0) {
        return NULL;
    }
    tables->names[tables->name_count++] = name;
    return name;
}

void tables_free(tables_t *tables)
{
    for (uint32_t i = 0; i < tables->name_count; i++) {
        free(tables->names[i]);
    }
    free(tables->names);
    free(tables->instructions);
    free(tables->arrivals);
    free(tables->overlays);
    free(tables->functions);
    free(tables->lines);
}

static const char *given_name(const rcpsim_profile_instruction_t *instruction)
{
    return instruction->place.function ? instruction->place.function : instruction->place.label;
}

static bool starts_function(const tables_t *tables, uint32_t index)
{
    const rcpsim_profile_instruction_t *instruction = &tables->instructions[index];
    if (index == 0 || instruction->overlay != instruction[-1].overlay) {
        return true;
    }
    const char *name = given_name(instruction);
    const char *before = given_name(instruction - 1);
    if (name && before) {
        return strcmp(name, before) != 0;
    }
    return name || before ||
           (tables->arrivals[index] > 0 && instruction->place.pc != instruction[-1].place.pc);
}

static bool add_function(tables_t *tables, uint32_t first)
{
    const rcpsim_profile_instruction_t *instruction = &tables->instructions[first];
    const char *name = given_name(instruction);
    name = name ? name : tables_name(tables, "sub_%03x", instruction->place.pc);
    if (!name ||
        !array_grow(&tables->functions, tables->function_count, sizeof *tables->functions)) {
        return false;
    }
    tables->functions[tables->function_count++] = (rcpsim_profile_function_t){
        .name = name, .overlay = instruction->overlay, .first_instruction = first};
    return true;
}

static bool sum_functions(tables_t *tables)
{
    for (uint32_t index = 0; index < tables->instruction_count; index++) {
        if (starts_function(tables, index) && !add_function(tables, index)) {
            return false;
        }
        rcpsim_profile_instruction_t *instruction = &tables->instructions[index];
        instruction->function = tables->function_count - 1;
        rcpsim_profile_function_t *function = &tables->functions[instruction->function];
        function->instruction_count++;
        function->calls += tables->arrivals[index];
        cost_add(&function->cost, &instruction->cost);
    }
    return true;
}

/* Zero only for instructions of the same source line. */
static int compare_lines(const rcpsim_place_t *a, const rcpsim_place_t *b)
{
    if (!a->file || !b->file) {
        return a->file || b->file ? order_of(!a->file, !b->file) : (a > b) - (a < b);
    }
    int order = strcmp(a->file, b->file);
    return order ? order : order_of(a->line, b->line);
}

static int compare_by_line(const void *left, const void *right, void *user)
{
    const rcpsim_profile_instruction_t *instructions = user;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    int order = compare_lines(&instructions[a].place, &instructions[b].place);
    return order ? order : order_of(a, b);
}

static bool add_line(tables_t *tables, const uint32_t *members, uint32_t count)
{
    const rcpsim_place_t *place = &tables->instructions[members[0]].place;
    rcpsim_profile_line_t line = {
        .file = place->file, .line = place->line, .first_instruction = members[0]};
    for (uint32_t i = 0; i < count; i++) {
        cost_add(&line.cost, &tables->instructions[members[i]].cost);
    }
    bool ran = line.cost.instructions > 0 || line.cost.cycles > 0;
    for (uint32_t i = 0; i < count; i++) {
        tables->instructions[members[i]].line = ran ? tables->line_count : RCPSIM_NO_INDEX;
    }
    if (ran) {
        if (!array_grow(&tables->lines, tables->line_count, sizeof line)) {
            return false;
        }
        tables->lines[tables->line_count++] = line;
    }
    return true;
}

static bool sum_lines(tables_t *tables)
{
    rcpsim_profile_instruction_t *instructions = tables->instructions;
    uint32_t count = tables->instruction_count;
    uint32_t *order = calloc(count + 1, sizeof *order);
    if (!order) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        order[index] = index;
    }
    qsort_r(order, count, sizeof *order, compare_by_line, instructions);
    bool summed = true;
    for (uint32_t first = 0, end = 1; summed && first < count; first = end++) {
        while (end < count && compare_lines(&instructions[order[first]].place,
                                            &instructions[order[end]].place) == 0) {
            end++;
        }
        summed = add_line(tables, order + first, end - first);
    }
    free(order);
    return summed;
}

bool tables_sum(tables_t *tables)
{
    return sum_functions(tables) && sum_lines(tables);
}
