/* The renderer's life, and which part of it takes each command. */
#include "rdp/reach.h"
#include "rdp/render/renderer.h"

#include <string.h>
#include <sys/mman.h>

/* Mapped, since it must be aligned and zeroed and most of its rows are never touched. */
static render_t *allocate(const render_path_t *path, uint8_t *rdram, uint8_t *hidden)
{
    render_t *render =
        mmap(NULL, sizeof *render, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (render == MAP_FAILED) {
        return NULL;
    }
    render->path = path;
    render->rdram = rdram;
    render->hidden = hidden;
    return render;
}

render_t *render_create(uint8_t *rdram, uint8_t *hidden, const render_path_t *path,
                        uint32_t noise_seed)
{
    render_t *render = path ? allocate(path, rdram, hidden) : NULL;
    if (render) {
        render->registers.noise = noise_seed;
        rdp_state_init(&render->registers.state);
    }
    return render;
}

render_t *render_clone(const render_t *render, uint8_t *rdram, uint8_t *hidden)
{
    render_t *clone = allocate(render->path, rdram, hidden);
    if (clone) {
        clone->registers = render->registers;
        clone->tail = render->tail;
        clone->work = render->work;
        clone->work.spans = clone->spans;
        memcpy(clone->spans, render->spans, render->work.span_count * sizeof *clone->spans);
        clone->last_image = render->last_image;
    }
    return clone;
}

void render_visit(render_t *render, void (*visit)(void *user, void *bytes, size_t size), void *user)
{
    visit(user, &render->registers, sizeof render->registers);
    visit(user, &render->tail, sizeof render->tail);
    render->work.spans = NULL;
    visit(user, &render->work, sizeof render->work);
    render->work.spans = render->spans;
    visit(user, render->spans, render->work.span_count * sizeof *render->spans);
    visit(user, &render->last_image, sizeof render->last_image);
}

void render_destroy(render_t *render)
{
    if (render) {
        munmap(render, sizeof *render);
    }
}

static void end_tail(tail_t *tail)
{
    tail->row_count = tail->clocks = 0;
    tail->has_state = false;
}

void render_expose_tail(render_t *render, bool exposed)
{
    render->tail.wanted = exposed;
}

void render_idle(render_t *render, uint64_t clocks)
{
    if (clocks >= RDP_SYNC_PIPE_CLOCKS - render->tail.clocks) {
        end_tail(&render->tail);
    } else {
        render->tail.clocks += clocks;
    }
}

static void set(render_t *render, uint64_t word)
{
    rcpsim_rdp_state_t *state = &render->registers.state;
    rdp_opcode_t opcode = rdp_opcode(word);
    if (render->tail.row_count) {
        render->work.spoiled = render_reach_tail(render, word);
        render_idle(render, rdp_least_clocks(opcode));
    }
    bool same = word == state->commands[opcode];
    switch (opcode) {
    case RDP_OP_SET_OTHER_MODES:
    case RDP_OP_SET_COMBINE: render->plan_holds &= same; break;
    case RDP_OP_SET_KEY_GB ... RDP_OP_SET_CONVERT:
    case RDP_OP_SET_FOG_COLOR ... RDP_OP_SET_ENV_COLOR: render->constants_hold &= same; break;
    default: break;
    }
    rdp_state_apply(state, word);
}

/* A right edge on a pixel's border sends that pixel down the pipeline with no coverage. Once it has
 * been drawn, this takes it off the span, since it touches no memory and no user would count it. */
static void trim_spans(render_t *render)
{
    uint32_t shift = rdp_pixel_shift(&render->registers.state.color_image);
    uint32_t pixels = render->work.pixels;
    for (uint32_t i = 0, count = render->work.span_count; i < count; i++) {
        uint32_t trimmed = (uint32_t)render->primitive.rows[i].trimmed;
        render->spans[i].pixels -= trimmed;
        render->spans[i].bytes -= trimmed << shift;
        pixels -= trimmed;
    }
    render->work.pixels = pixels;
}

static void draw(render_t *render, const uint64_t *words)
{
    render_registers_t *registers = &render->registers;
    const rcpsim_rdp_state_t *state = &registers->state;
    render->work.hang = rdp_certain_hang(state, words[0]);
    if (render->work.hang) {
        return;
    }
    render->work.action = RENDER_DID_DRAW;
    render->path->walk(render, words);
    if (!render->work.span_count) {
        return;
    }
    if (render->observer) {
        memset(render->written, 0, render->work.span_count * sizeof render->written[0]);
    }
    if (state->color_image.address != state->depth_address || !state->depth_address) {
        rcpsim_rdp_image_t image = state->color_image;
        render->last_image = (rcpsim_image_t){
            image.address, image.width, (state->scissor.bottom + 3u) / 4, image.format, image.size};
    }
    registers->noise = registers->noise * 0x9e3779b1u + 0x7f4a7c15u;
    switch (state->modes.cycle_type) {
    case RCPSIM_FILL: render_fill(render); break;
    case RCPSIM_COPY: render->path->copy(render); break;
    default:
        if (render->tail.wanted) {
            render_draw_with_tail(render);
        } else {
            render->path->draw(render, (render_place_t){0},
                               (render_place_t){render->work.span_count, 0}, NULL);
        }
        trim_spans(render);
        break;
    }
}

static void report_spans(const render_t *render)
{
    typedef uint8_t eight_t __attribute__((vector_size(8)));
    bool drawn = render->work.action == RENDER_DID_DRAW;
    uint8_t written[MOST_ROW_PIXELS];
    for (uint32_t row = 0; row < render->work.span_count && render->observer; row++) {
        const render_span_t *span = &render->spans[row];
        uint8_t images = span->depth_mask ? 3 : 1;
        for (uint32_t i = 0; drawn && i < span->pixels; i += 8) {
            uint8_t bits = render->written[row][i / 64] >> i % 64;
            eight_t marks =
                (eight_t)(((eight_t){1, 2, 4, 8, 16, 32, 64, 128} & bits) != 0) & images;
            memcpy(written + i, &marks, sizeof marks);
        }
        render->observer(render->observer_user, span, drawn ? written : NULL);
    }
}

const render_work_t *render_execute(render_t *render, const uint64_t *words)
{
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    render->work = (render_work_t){.spans = render->spans};
    if (rdp_shields(opcode)) {
        end_tail(&render->tail);
    }
    if (rdp_draws(opcode)) {
        draw(render, words);
    } else if (rdp_loads(opcode)) {
        render_load(render, words[0]);
    } else {
        set(render, words[0]);
    }
    report_spans(render);
    return &render->work;
}

const render_work_t *render_work(const render_t *render)
{
    return &render->work;
}

const rcpsim_rdp_state_t *render_state(const render_t *render)
{
    return &render->registers.state;
}

const render_registers_t *render_registers(const render_t *render)
{
    return &render->registers;
}

void render_restore(render_t *render, const render_registers_t *registers)
{
    render->registers = *registers;
    for (uint32_t i = 0; i < LATCH_COUNT; i++) {
        int32_t *latch = &render->registers.latches[i];
        *latch = i < LATCH_MEMORY ? NINE_BITS(*latch) : *latch & (i == LATCH_DZ ? 15 : 0xff);
    }
    render->plan_holds = render->constants_hold = false;
    render->palettes_known = 0;
    end_tail(&render->tail);
}

void render_observe_spans(render_t *render, render_span_observer_t *observer, void *user)
{
    render->observer = observer;
    render->observer_user = user;
}

uint32_t render_texel(const render_t *render, uint32_t tile, uint32_t s, uint32_t t)
{
    return render->path->texel(render, tile & 7, s, t);
}

bool render_last_image(const render_t *render, rcpsim_image_t *image)
{
    if (render->last_image.height) {
        *image = render->last_image;
    }
    return render->last_image.height != 0;
}
