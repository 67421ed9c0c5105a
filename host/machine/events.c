/* Merges the two chips' events into the one stream that observers see. */
#include "host/machine/state.h"

#include <string.h>

/* The chips know nothing of the public header, but lay their records out in the same way. */
#define SAME_PLACE(chip_event, member) \
    _Static_assert(offsetof(chip_event, member) == offsetof(rcpsim_event_t, member), #member)
SAME_PLACE(rsp_event_t, instruction.wait_is_partners);
SAME_PLACE(rsp_event_t, block.instructions);
SAME_PLACE(rsp_event_t, blocks.repeats);
SAME_PLACE(rsp_event_t, poll.cycles);
SAME_PLACE(rsp_event_t, access.by_host);
SAME_PLACE(rsp_event_t, dma.to_rdram);
SAME_PLACE(rdp_event_t, fetch.from_dmem);
SAME_PLACE(rdp_event_t, command.by_cause);
SAME_PLACE(rdp_event_t, span.depth_size);
_Static_assert(sizeof(rsp_issue_t) == sizeof(rcpsim_issue_t), "arrays are passed on as they are");
_Static_assert(sizeof(rsp_event_t) <= sizeof(rcpsim_event_t), "copied whole");
_Static_assert(sizeof(rdp_event_t) <= sizeof(rcpsim_event_t), "copied whole");
_Static_assert(offsetof(rsp_filter_t, branch_pc) == offsetof(rcpsim_filter_t, branch_pc), "shared");
_Static_assert((int)RSP_EVENT_KIND_COUNT == (int)RCPSIM_EVENT_RDP_FETCH, "the RSP's kinds lead");

void rcpsim_console_publish(rcpsim_console_t *console, const rcpsim_event_t *event)
{
    for (uint32_t i = 0; i < console->observer_count; i++) {
        const console_observer_t *observer = &console->observers[i];
        if (observer->kinds & RCPSIM_EVENT_BIT(event->kind)) {
            observer->function(observer->user, console, event);
        }
    }
}

static void pass_on_rsp_event(void *console, const rsp_event_t *chip_event)
{
    /* In the pieces that were just written: a wider read would wait for them. */
    rcpsim_event_t event;
    event.kind = (rcpsim_event_kind_t)chip_event->kind;
    event.cycle = chip_event->cycle;
    if (chip_event->kind == RSP_EVENT_INSTRUCTION) {
        memcpy(&event.instruction, &chip_event->instruction, sizeof event.instruction);
    } else if (chip_event->kind == RSP_EVENT_WATCH) {
        event.pc = chip_event->pc;
    } else {
        memcpy(&event.dma, &chip_event->dma, sizeof *chip_event - offsetof(rsp_event_t, dma));
    }
    rcpsim_console_publish(console, &event);
}

static void pass_on_rdp_event(void *console, const rdp_event_t *chip_event)
{
    rcpsim_event_t event;
    memcpy(&event, chip_event, sizeof *chip_event);
    event.kind = (rcpsim_event_kind_t)(RCPSIM_EVENT_RDP_FETCH + chip_event->kind);
    rcpsim_console_publish(console, &event);
}

static void subscribe_to_chips(rcpsim_console_t *console)
{
    uint32_t kinds = 0, steppers = 0;
    rcpsim_filter_t *filter = NULL;
    for (uint32_t i = 0; i < console->observer_count; i++) {
        const console_observer_t *observer = &console->observers[i];
        kinds |= observer->kinds;
        if (observer->kinds & RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION)) {
            filter = steppers++ ? NULL : observer->filter;
        }
    }
    rsp_set_filter(console->rsp, (rsp_filter_t *)filter);
    uint32_t rsp_kinds = kinds % RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH);
    uint32_t rdp_kinds =
        kinds % RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) >> RCPSIM_EVENT_RDP_FETCH;
    rsp_observe(console->rsp, rsp_kinds, pass_on_rsp_event, console);
    rdp_observe(console->rdp, rdp_kinds, pass_on_rdp_event, console);
}

rcpsim_result_t rcpsim_console_observe(rcpsim_console_t *console, uint32_t kinds,
                                       rcpsim_observer_t *observer, void *user,
                                       rcpsim_error_t *error)
{
    console_observer_t *slot = console->observers;
    const console_observer_t *end = slot + console->observer_count;
    while (slot < end && (slot->function != observer || slot->user != user)) {
        slot++;
    }
    if (kinds != 0) {
        if (slot == console->observers + CONSOLE_OBSERVERS_MAX) {
            return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "a console takes at most %d observers",
                               CONSOLE_OBSERVERS_MAX);
        }
        console->observer_count += slot == end;
        *slot = (console_observer_t){kinds, observer, user, slot < end ? slot->filter : NULL};
    } else if (slot < end) {
        memmove(slot, slot + 1, (size_t)(end - slot - 1) * sizeof *slot);
        console->observer_count--;
    }
    subscribe_to_chips(console);
    return RCPSIM_OK;
}

void rcpsim_console_filter(rcpsim_console_t *console, rcpsim_observer_t *observer, void *user,
                           rcpsim_filter_t *filter)
{
    for (uint32_t i = 0; i < console->observer_count; i++) {
        console_observer_t *slot = &console->observers[i];
        if (slot->function == observer && slot->user == user) {
            slot->filter = filter;
        }
    }
    subscribe_to_chips(console);
}

void rcpsim_console_watch(rcpsim_console_t *console, uint32_t pc, bool watched)
{
    rsp_watch(console->rsp, pc & 0xFFC, watched);
}
