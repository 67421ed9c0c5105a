/* Merges the two chips' events into the one stream that observers see. */
#include "host/machine/state.h"

#include <string.h>

_Static_assert(RCPSIM_EVENT_KIND_COUNT < 8 * sizeof(rcpsim_event_mask_t), "a bit for each kind");
_Static_assert(RCPSIM_RDP_CAUSE_COUNT <= RCPSIM_RDP_CAUSES_MAX, "room for each cause");

void rcpsim_console_publish(rcpsim_console_t *console, const rcpsim_event_t *event)
{
    for (uint32_t i = 0; i < console->observer_count; i++) {
        const console_observer_t *observer = &console->observers[i];
        if (observer->kinds & RCPSIM_EVENT_BIT(event->kind)) {
            observer->function(observer->user, console, event);
        }
    }
}

static void pass_on(void *console, const rcpsim_event_t *event)
{
    if (event->kind == RCPSIM_EVENT_RDP_TRANSFER) {
        console_measure_fifo(console, event);
    }
    rcpsim_console_publish(console, event);
}

void console_subscribe(rcpsim_console_t *console)
{
    rcpsim_event_mask_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER);
    uint32_t steppers = 0;
    rcpsim_filter_t *filter = NULL;
    for (uint32_t i = 0; i < console->observer_count; i++) {
        const console_observer_t *observer = &console->observers[i];
        kinds |= observer->kinds;
        if (observer->kinds & RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION)) {
            filter = steppers++ ? NULL : observer->filter;
        }
    }
    console->observed = kinds;
    rsp_set_filter(console->rsp, filter);
    rsp_observe(console->rsp, kinds, pass_on, console);
    rdp_observe(console->rdp, kinds, pass_on, console);
}

rcpsim_result_t rcpsim_console_observe(rcpsim_console_t *console, rcpsim_event_mask_t kinds,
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
    console_subscribe(console);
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
    console_subscribe(console);
}

void rcpsim_console_watch(rcpsim_console_t *console, uint32_t pc, bool watched)
{
    rsp_watch(console->rsp, pc & 0xFFC, watched);
}
