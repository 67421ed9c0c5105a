/* Merges the two chips' events into the one stream that observers see. */
#include "host/console/state.h"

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
    rcpsim_event_t event;
    memcpy(&event, chip_event, sizeof *chip_event);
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
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < console->observer_count; i++) {
        kinds |= console->observers[i].kinds;
    }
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
        *slot = (console_observer_t){kinds, observer, user};
    } else if (slot < end) {
        memmove(slot, slot + 1, (size_t)(end - slot - 1) * sizeof *slot);
        console->observer_count--;
    }
    subscribe_to_chips(console);
    return RCPSIM_OK;
}

void rcpsim_console_watch(rcpsim_console_t *console, uint32_t pc, bool watched)
{
    rsp_watch(console->rsp, pc & 0xFFC, watched);
}
