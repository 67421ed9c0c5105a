/* Checks on the addresses in a list's commands. */
#include "host/analysis/check/list/state.h"

/* False if it is at fault, so that what it points to means nothing. */
static bool check_pointer(check_context_t *context, const checked_list_t *list,
                          const list_pointer_t *pointer)
{
    const rcpsim_list_command_t *command = list->command;
    bool jumps = list->operation == LIST_CALL || list->operation == LIST_BRANCH;
    uint32_t segment = list_bits(pointer->segmented, 24, 4);
    uint32_t address = rcpsim_list_resolve(command, pointer->segmented);
    check_spoils_t spoils = jumps ? CHECK_SPOILS_STAGE : CHECK_SPOILS_COMMAND;
    check_occurrence_t occurrence = list_occurrence(list, CHECK_ADDRESS, spoils);

    /* Segment 0 is zero by custom, which makes physical and KSEG0 addresses work. */
    if (segment && !(command->segments_set >> segment & 1)) {
        occurrence.check = CHECK_SEGMENT;
        occurrence.key = segment;
        const char *since = list_blame_swap(list, list->lost_segments >> segment & 1, &occurrence);
        check_report(context, &occurrence,
                     "The %s at 0x%08X, of %s, is in segment %u, which has not been set%s",
                     pointer->what, pointer->segmented, command->name, segment, since);
    } else if (pointer->size && address + pointer->size > RCPSIM_RDRAM_SIZE) {
        check_report(context, &occurrence, "The %s of %s, at 0x%06X, is past the end of RDRAM",
                     pointer->what, command->name, address);
    } else if (pointer->size && address == 0) {
        check_report(context, &occurrence, "The %s of %s is at address 0: a null pointer",
                     pointer->what, command->name);
    } else if (pointer->size && address % 8) {
        check_report(context, &occurrence,
                     "The %s of %s, at 0x%06X, is not 8-byte aligned, so DMA reads from 0x%06X",
                     pointer->what, command->name, address, address & ~7u);
    } else {
        return true;
    }
    return false;
}

void addresses_check(check_context_t *context, const checked_list_t *list)
{
    list_pointer_t pointers[LIST_POINTERS_MAX];
    uint32_t count =
        list_pointers(context->console, list->command, list->previous.command, pointers);
    for (uint32_t i = 0; i < count && check_pointer(context, list, &pointers[i]);) {
        i++;
    }
}
