/* Making, copying and inspecting the chip. */
#include "rdp/chip.h"
#include "rdp/render/pipeline/paths.h"

#include <stdlib.h>

bool rdp_simd_available(rcpsim_simd_t simd)
{
    return render_path(simd) != NULL;
}

rdp_t *rdp_create(const rdp_settings_t *settings)
{
    rdp_t *rdp = calloc(1, sizeof *rdp);
    if (!rdp) {
        return NULL;
    }
    rdp->port = settings->port;
    rdp->render = render_create(rdp->port.bus.rdram, rdp->port.bus.hidden,
                                render_path(settings->simd), settings->noise_seed);
    if (!rdp->render) {
        free(rdp);
        return NULL;
    }
    cost_init(&rdp->cost, &settings->timing);
    rdp->buffer.capacity = (uint32_t)settings->timing.constants[RDP_K_FETCH_AHEAD];
    rdp->buffer.refill_room = (uint32_t)settings->timing.constants[RDP_K_FETCH_REFILL];
    rdp->buffer.arrival = RDP_NEVER;
    rdp->work_limit = RDP_NEVER / 2;
    return rdp;
}

rdp_t *rdp_copy(const rdp_t *rdp, const rdp_port_t *port)
{
    rdp_t *copy = malloc(sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = *rdp;
    copy->port = *port;
    copy->render = render_clone(rdp->render, port->bus.rdram, port->bus.hidden);
    if (!copy->render) {
        free(copy);
        return NULL;
    }
    rdp_observe(copy, 0, NULL, NULL);
    rdp_rewrite(copy, NULL);
    return copy;
}

void rdp_visit(rdp_t *rdp, void (*visit)(void *user, void *bytes, size_t size), void *user)
{
    visit(user, (uint8_t *)rdp + offsetof(rdp_t, cost),
          offsetof(rdp_t, rewriting) - offsetof(rdp_t, cost));
    render_visit(rdp->render, visit, user);
}

void rdp_destroy(rdp_t *rdp)
{
    if (rdp) {
        render_destroy(rdp->render);
        free(rdp);
    }
}

rdp_hang_t rdp_hang(const rdp_t *rdp)
{
    return rdp->hang;
}

const rdp_counters_t *rdp_counters(const rdp_t *rdp)
{
    return &rdp->counters;
}

uint64_t rdp_work(const rdp_t *rdp)
{
    return rdp->work;
}

void rdp_limit_work(rdp_t *rdp, uint64_t limit)
{
    rdp->work_limit = limit;
}

void rdp_reset_counters(rdp_t *rdp)
{
    rdp->counters = (rdp_counters_t){0};
}

static void send_span(void *user, const render_span_t *span, const uint8_t *written)
{
    const rdp_t *rdp = user;
    const rcpsim_rdp_state_t *state = render_state(rdp->render);
    rcpsim_event_t event; /* clearing all of it would take as long as observing it */
    event.kind = RCPSIM_EVENT_RDP_SPAN;
    event.cycle = rdp->now;
    event.span = (__typeof__(event.span)){
        span->x, span->y, span->pixels, written, span->address, span->bytes, 0, 0};
    if (written && rdp_uses_depth(&state->modes)) {
        uint32_t pixel = (uint32_t)span->y * state->color_image.width + span->x;
        event.span.depth_address = state->depth_address + 2 * pixel;
        event.span.depth_size = 2u * span->pixels;
    }
    if (rdp_is_observed(rdp, RCPSIM_EVENT_RDP_SPAN)) {
        rdp->observer(rdp->observer_user, &event);
    }
}

void rdp_rewrite(rdp_t *rdp, const rcpsim_rdp_rewriting_t *rewriting)
{
    rdp->rewriting = rewriting ? *rewriting : (rcpsim_rdp_rewriting_t){0};
    rdp->words_left_out = 0;
}

void rdp_observe(rdp_t *rdp, rcpsim_event_mask_t kinds, rdp_observer_t *observer, void *user)
{
    rdp->observer = observer;
    rdp->observer_user = user;
    rdp->observed_kinds = observer ? kinds : 0;
    render_observe_spans(rdp->render,
                         rdp_is_observed(rdp, RCPSIM_EVENT_RDP_SPAN) ? send_span : NULL, rdp);
}

render_t *rdp_renderer(const rdp_t *rdp)
{
    return rdp->render;
}
