/* Checks on LoadUcode, and on drawing that relies on what it lost. */
#include "host/analysis/check/list/state.h"

/* The other modes that a microcode starts with. */
#define USUAL_MODES 0x00080CFF00000000ull
#define MODE_BITS 0x00FFFFFFFFFFFFFFull

rcpsim_family_t swap_identify(const check_context_t *context, checked_list_t *list,
                              uint32_t address, uint32_t size)
{
    rcpsim_ucode_info_t info;
    rcpsim_ucode_identify(context->console, address & 0xFFFFF8, size, &info);
    list->limits = list_limits(info.family, info.version);
    return info.family;
}

static void check_can_go_on(check_context_t *context, checked_list_t *list)
{
    const rcpsim_list_command_t *command = list->command;
    rcpsim_family_t family = swap_identify(context, list, (uint32_t)list->previous.command,
                                           list_bits(command->words[0], 0, 12) + 1);
    bool second = list_is_second_generation(command->family);
    check_occurrence_t occurrence = list_occurrence(list, CHECK_SWAP, CHECK_SPOILS_STAGE);
    if (list_operation(command->family, list->previous.command >> 32) != LIST_HALF_1) {
        check_report(context, &occurrence,
                     "LoadUcode does not follow an RDPHalf1 with the address of the data");
    } else if (family &&
               (family == RCPSIM_FAMILY_FAST3D || second != list_is_second_generation(family))) {
        check_report(context, &occurrence, "LoadUcode cannot go from %s to %s microcode",
                     rcpsim_family_name(command->family), rcpsim_family_name(family));
    } else if (!second && command->depth) {
        check_report(context, &occurrence,
                     "LoadUcode in a called list forgets the way back, so the next EndDisplayList "
                     "ends the task");
    }
}

static void forget(checked_list_t *list)
{
    uint32_t kept = 0, pushed = 0;
    if (list_is_second_generation(list->command->family)) {
        kept = STATE_BIT(STATE_MODELVIEW) | STATE_BIT(STATE_PROJECTION) | STATE_BIT(STATE_VIEWPORT);
        pushed = list->geometry.pushed;
    } else {
        list->lost_segments |= list->command->segments_set;
        list->lost_modes |= list->modes;
        list->modes = 0;
        list->sent_default_modes = false;
    }
    list->lost |= list->set & ~kept;
    list->set &= kept;
    list->geometry = (list_geometry_t){.pushed = pushed};
    list->swap = list->here;
}

static void set_modes(checked_list_t *list, uint64_t bits, uint64_t value)
{
    list->modes = (list->modes & ~bits) | ((value ^ USUAL_MODES) & bits);
    list->lost_modes &= ~bits;
    list->sent_default_modes = list->lost_modes;
}

static void report_lost(check_context_t *context, const checked_list_t *list, const char *what)
{
    check_occurrence_t occurrence = list_occurrence(list, CHECK_LOST_STATE, CHECK_SPOILS_COMMAND);
    occurrence.key = (uintptr_t)what;
    const char *since = list_blame_swap(list, true, &occurrence);
    check_report(context, &occurrence, "%s draws, but %s has not been set%s", list->command->name,
                 what, since);
}

/* `needs` is STATE_BITs. Lost vertices, matrices and lights are the geometry checks' to report. */
static void draw(check_context_t *context, const checked_list_t *list, uint32_t needs)
{
    static const char *const names[STATE_COUNT] = {
        [STATE_GEOMETRY_MODE] = "the geometry mode",
        [STATE_TEXTURE] = "gSPTexture",
        [STATE_OBJECT_MATRIX] = "the 2D matrix",
        [STATE_OBJECT_MODE] = "the object render mode",
    };
    for (uint32_t lost = needs & list->lost; lost; lost &= lost - 1) {
        report_lost(context, list, names[__builtin_ctz(lost)]);
    }
    if (list->sent_default_modes) {
        report_lost(context, list, "part of the other modes");
    }
}

/* Nothing is lost if a setting was as the microcode starts with it. */
static void set_part(checked_list_t *list, list_part_t part, bool unusual)
{
    list_state_set(list, part);
    list->set &= unusual ? ~0u : ~STATE_BIT(part);
}

void swap_check(check_context_t *context, checked_list_t *list)
{
    uint32_t w0 = list->command->words[0], w1 = list->command->words[1];
    switch (list->operation) {
    case LIST_LOAD_UCODE:
        check_can_go_on(context, list);
        forget(list);
        break;
    case LIST_OTHER_MODES: set_modes(list, MODE_BITS, list->here.command); break;
    case LIST_OTHER_MODE_LOW:
    case LIST_OTHER_MODE_HIGH:
        set_modes(list, list_other_mode_bits(list->command->family, w0), w1 * 0x100000001ull);
        break;
    case LIST_GEOMETRY_MODE ... LIST_CLEAR_GEOMETRY_MODE:
        list_state_set(list, STATE_GEOMETRY_MODE);
        break;
    case LIST_TEXTURE: set_part(list, STATE_TEXTURE, list_bits(w0, 0, 8)); break;
    case LIST_OBJ_RENDER_MODE: set_part(list, STATE_OBJECT_MODE, w1); break;
    case LIST_OBJ_MATRIX:
    case LIST_OBJ_SUB_MATRIX: list_state_set(list, STATE_OBJECT_MATRIX); break;
    case LIST_TRIANGLE ... LIST_LINE:
        draw(context, list, STATE_BIT(STATE_GEOMETRY_MODE) | STATE_BIT(STATE_TEXTURE));
        break;
    case LIST_OBJ_SPRITE:
    case LIST_OBJ_RECTANGLE_R:
    case LIST_OBJ_LOAD_SPRITE:
    case LIST_OBJ_LOAD_RECTANGLE_R:
        draw(context, list, STATE_BIT(STATE_OBJECT_MATRIX) | STATE_BIT(STATE_OBJECT_MODE));
        break;
    case LIST_OBJ_RECTANGLE:
    case LIST_OBJ_LOAD_RECTANGLE: draw(context, list, STATE_BIT(STATE_OBJECT_MODE)); break;
    case LIST_BG_1CYC:
    case LIST_BG_COPY:
    case LIST_FILL_RECTANGLE: draw(context, list, 0); break;
    default: break;
    }
}
