/* Checks on the state of 3D microcode: vertex slots, matrices, the viewport and lights. */
#include "host/analysis/check/list/state.h"

#include <sys/param.h>

static const char *const matrix_names[] = {
    [STATE_MODELVIEW] = "modelview", [STATE_PROJECTION] = "projection"};

/* The STATE_BITs that a vertex loaded now would need, and not have. */
static uint32_t find_lacks(checked_list_t *list)
{
    list_geometry_t *geometry = &list->geometry;
    rcpsim_family_t family = list->command->family;
    uint32_t matrices = STATE_BIT(STATE_MODELVIEW) | STATE_BIT(STATE_PROJECTION);
    uint32_t lacks = STATE_BIT(STATE_VIEWPORT) | (geometry->has_product ? 0 : matrices);
    lacks &= ~list->set;
    /* It keeps its matrices across LoadUcode, but works out their product only when one changes. */
    if (family == RCPSIM_FAMILY_F3DEX2 && !(lacks & matrices) && !geometry->has_product) {
        lacks |= STATE_BIT(STATE_PRODUCT) & ~list->set;
    }
    if (!(geometry->mode & LIST_LIGHTING)) {
        return lacks;
    }
    /* The first generation starts with one light, and the second with none. */
    bool counted = list->set & STATE_BIT(STATE_LIGHT_COUNT);
    uint32_t count = counted ? geometry->light_count : !list_is_second_generation(family);
    uint32_t needed = (2u << count) - 1;
    if (needed & ~geometry->lights) {
        geometry->missing_light = __builtin_ctz(needed & ~geometry->lights);
        geometry->misses_ambient = geometry->missing_light == count;
        return lacks | STATE_BIT(STATE_LIGHTS);
    }
    return counted || geometry->lights == needed ? lacks : lacks | STATE_BIT(STATE_LIGHT_COUNT);
}

/* F3DEX2's loop over the lights needs at least one. */
static void check_light_count(check_context_t *context, const checked_list_t *list)
{
    if (list->command->family == RCPSIM_FAMILY_F3DEX2 && list->geometry.mode & LIST_LIGHTING &&
        !list->geometry.light_count) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_LIGHT_RANGE, CHECK_SPOILS_STAGE);
        occurrence.advice = "Use gSPSetLights before the vertices, or clear G_LIGHTING.";
        const char *since =
            list_blame_swap(list, list->lost & STATE_BIT(STATE_LIGHT_COUNT), &occurrence);
        check_report(context, &occurrence,
                     "Vertices are lit, which can hang F3DEX2 as no number of lights above 0 has "
                     "been set%s",
                     since);
    }
}

static void load_vertices(check_context_t *context, checked_list_t *list)
{
    list_geometry_t *geometry = &list->geometry;
    list_run_t run = list_vertex_load(list->command->family, list->command->words[0]);
    int32_t end = run.first + (int32_t)run.count;
    if (run.first < 0 || end > (int32_t)list->limits.slots || !run.count) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_VERTEX_RANGE, CHECK_SPOILS_STAGE);
        check_report(
            context, &occurrence,
            "Vertex loads %u vertices from slot %d on, but the microcode has slots 0 to %u",
            run.count, run.first, list->limits.slots - 1);
    }
    check_light_count(context, list);
    uint32_t lacks = find_lacks(list);
    for (uint32_t rest = lacks; rest; rest &= rest - 1) {
        geometry->lacking[__builtin_ctz(rest)] = list->here;
    }
    for (int32_t slot = MAX(run.first, 0); slot < end && slot < (int32_t)LIST_SLOTS_MAX; slot++) {
        geometry->slots[slot].loaded = true;
        geometry->slots[slot].lacked = lacks;
    }
    list->set |= STATE_BIT(STATE_VERTICES);
}

static void report_lack(check_context_t *context, const checked_list_t *list, list_part_t part)
{
    const list_geometry_t *geometry = &list->geometry;
    check_occurrence_t occurrence = {.key = part, .site = &geometry->lacking[part]};
    const char *since = list_blame_swap(list, list->lost & STATE_BIT(part), &occurrence);
    if (part == STATE_VIEWPORT) {
        occurrence.check = CHECK_VIEWPORT;
        check_report(context, &occurrence, "Vertices are loaded, but no viewport has been set%s",
                     since);
    } else if (part == STATE_LIGHT_COUNT) {
        occurrence.check = CHECK_LIGHT_UNSET;
        check_report(context, &occurrence,
                     "Vertices are lit, but the number of lights has not been set%s", since);
    } else if (part == STATE_PRODUCT) {
        occurrence.check = CHECK_MATRIX_UNSET;
        occurrence.advice = "Load the modelview matrix again after each gSPLoadUcode.";
        check_report(context, &occurrence,
                     "Vertices are loaded, but the product of the matrices has not been made%s",
                     since);
    } else if (part == STATE_LIGHTS) {
        occurrence.check = CHECK_LIGHT_UNSET;
        check_report(context, &occurrence, "Vertices are lit, but light %u%s has not been loaded%s",
                     geometry->missing_light + 1,
                     geometry->misses_ambient ? ", the ambient one," : "", since);
    } else {
        occurrence.check = CHECK_MATRIX_UNSET;
        check_report(context, &occurrence,
                     "Vertices are loaded, but the %s matrix has not been set%s",
                     matrix_names[part], since);
    }
}

static void use_vertices(check_context_t *context, checked_list_t *list)
{
    const rcpsim_list_command_t *command = list->command;
    uint32_t slots[LIST_USES_MAX], lacked = 0;
    uint32_t count = list_vertex_uses(context->console, command->address, command->family,
                                      command->words, slots);
    for (uint32_t i = 0; i < count; i++) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_VERTEX_RANGE, CHECK_SPOILS_COMMAND);
        if (slots[i] >= list->limits.slots) {
            bool writes = list->operation == LIST_MODIFY_VERTEX;
            occurrence.spoils = writes ? CHECK_SPOILS_TASK : CHECK_SPOILS_OUTCOME;
            check_report(context, &occurrence,
                         "%s uses vertex %u, but the microcode has slots 0 to %u", command->name,
                         slots[i], list->limits.slots - 1);
            return;
        }
        if (!list->geometry.slots[slots[i]].loaded) {
            occurrence.check = CHECK_VERTEX_UNLOADED;
            occurrence.key = command->list;
            const char *since =
                list_blame_swap(list, list->lost & STATE_BIT(STATE_VERTICES), &occurrence);
            check_report(context, &occurrence, "%s uses vertex %u, which has not been loaded%s",
                         command->name, slots[i], since);
            return;
        }
        lacked |= list->geometry.slots[slots[i]].lacked;
    }
    bool draws = list->operation != LIST_CULL_LIST && list->operation != LIST_BRANCH_Z &&
                 list->operation != LIST_MODIFY_VERTEX;
    for (; lacked && draws; lacked &= lacked - 1) {
        report_lack(context, list, __builtin_ctz(lacked));
    }
}

static void push_matrix(check_context_t *context, checked_list_t *list)
{
    const rcpsim_task_t *task = context->task;
    uint32_t pushed = list->geometry.pushed++;
    uint32_t room = task->dram_stack ? task->dram_stack_size / LIST_MATRIX_BYTES : 0;
    bool own_limit = list->limits.matrices && list->limits.matrices <= room;
    room = own_limit ? list->limits.matrices : room;
    if (pushed >= room) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_MATRIX_STACK, CHECK_SPOILS_COMMAND);
        occurrence.key = 0;
        check_report(context, &occurrence, "A matrix is pushed on a full stack: %s holds only %u",
                     own_limit ? "this microcode's" : "the task's dram_stack", room);
    }
}

static void take_matrix(check_context_t *context, checked_list_t *list)
{
    list_matrix_t matrix = list_matrix(list->command->family, list->command->words[0]);
    list_part_t part = matrix.projection ? STATE_PROJECTION : STATE_MODELVIEW;
    if (matrix.multiplies && !(list->set & STATE_BIT(part))) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_MATRIX_UNSET, CHECK_SPOILS_NOTHING);
        const char *since = list_blame_swap(list, list->lost & STATE_BIT(part), &occurrence);
        check_report(context, &occurrence,
                     "The %s matrix is multiplied, but none has been loaded%s", matrix_names[part],
                     since);
    }
    if (matrix.push && !matrix.projection) {
        push_matrix(context, list);
    }
    list_state_set(list, part);
    list_state_set(list, STATE_PRODUCT);
    list->geometry.has_product = false;
}

static void pop_matrices(check_context_t *context, checked_list_t *list)
{
    list_geometry_t *geometry = &list->geometry;
    uint32_t count = list_matrices_popped(list->command->family, list->command->words[1]);
    if (count > geometry->pushed) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_MATRIX_STACK, CHECK_SPOILS_NOTHING);
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
        check_report(context, &occurrence,
                     "PopMatrix takes %u from the matrix stack, which holds %u: the modelview "
                     "matrix is not restored",
                     count, geometry->pushed);
    }
    if (geometry->pushed) {
        list_state_set(list, STATE_PRODUCT);
    }
    geometry->pushed -= MIN(count, geometry->pushed);
}

static void set_lights(check_context_t *context, checked_list_t *list, list_move_t move)
{
    bool counts = move.target == LIST_SETS_LIGHT_COUNT;
    uint32_t last = counts ? move.lights.count : move.lights.first + move.lights.count - 1;
    if (last > list->limits.lights) {
        check_occurrence_t occurrence =
            list_occurrence(list, CHECK_LIGHT_RANGE, CHECK_SPOILS_STAGE);
        check_report(context, &occurrence,
                     "%s %u%s, but the microcode has room for %u lights and the ambient one",
                     counts ? "The number of lights is set to" : "Light", last + !counts,
                     counts ? "" : " is loaded", list->limits.lights);
    } else if (counts) {
        list->geometry.light_count = last;
        list_state_set(list, STATE_LIGHT_COUNT);
    } else {
        list->geometry.lights |= ((1u << move.lights.count) - 1) << move.lights.first;
        list->set |= STATE_BIT(STATE_LIGHTS);
    }
}

static void take_move(check_context_t *context, checked_list_t *list)
{
    const rcpsim_list_command_t *command = list->command;
    list_move_t move = list_move(command->family, command->words[0], command->words[1]);
    switch (move.target) {
    case LIST_SETS_VIEWPORT: list_state_set(list, STATE_VIEWPORT); break;
    case LIST_SETS_MODELVIEW: list_state_set(list, STATE_MODELVIEW); break;
    case LIST_SETS_PROJECTION: list_state_set(list, STATE_PROJECTION); break;
    case LIST_SETS_PRODUCT: list->geometry.has_product = true; break;
    case LIST_SETS_LIGHTS:
    case LIST_SETS_LIGHT_COUNT: set_lights(context, list, move); break;
    case LIST_SETS_OTHER: break;
    }
}

void geometry_check(check_context_t *context, checked_list_t *list)
{
    uint32_t *mode = &list->geometry.mode;
    const uint32_t *words = list->command->words;
    switch (list->operation) {
    case LIST_VERTEX: load_vertices(context, list); break;
    case LIST_MATRIX: take_matrix(context, list); break;
    case LIST_POP_MATRIX: pop_matrices(context, list); break;
    case LIST_MOVE_WORD:
    case LIST_MOVE_MEMORY: take_move(context, list); break;
    case LIST_GEOMETRY_MODE: *mode = (*mode & words[0]) | words[1]; break;
    case LIST_SET_GEOMETRY_MODE: *mode |= words[1]; break;
    case LIST_CLEAR_GEOMETRY_MODE: *mode &= ~words[1]; break;
    default: use_vertices(context, list); break;
    }
}
