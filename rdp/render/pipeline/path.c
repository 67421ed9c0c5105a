/* Draws a 1- or 2-cycle primitive: packs its spans into batches, and runs the planned stages. */
#include "rdp/render/pipeline/paths.h"
#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

/* A shorter span leaves a gap before the next. */
#define LEAST_2CYCLE_SPAN 4

/* The second texel of the pixel after a span is already the next span's first. */
static void take_texels_of_next_spans(render_t *render)
{
    batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        for (uint32_t channel = 0; run->extra == 2 && channel < CHANNELS; channel++) {
            plane_of(batch, PLANE_TEXEL1 + channel)[lane_after(render, run, 1)] =
                plane_of(batch, PLANE_TEXEL0 + channel)[lane_after(render, run, 2)];
        }
    }
}

static void set_constant(batch_t *batch, uint32_t index, int32_t value)
{
    store(constant_of(batch, index), splat(value));
}

static void set_color(batch_t *batch, uint32_t index, uint32_t color)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        set_constant(batch, index + channel, (int32_t)(color >> (24 - 8 * channel) & 0xff));
    }
}

static void set_constants(batch_t *batch, const rcpsim_rdp_state_t *state)
{
    set_constant(batch, CONSTANT_ONE, 0x100);
    set_constant(batch, CONSTANT_OPAQUE, 0xff);
    set_constant(batch, CONSTANT_FULL_COVERAGE, 0xe0);
    set_constant(batch, CONSTANT_WIDEST_DZ, 15);
    set_constant(batch, CONSTANT_PRIMITIVE_LOD, state->primitive_lod_fraction);
    set_constant(batch, CONSTANT_K4, NINE_BITS(state->convert[4]));
    set_constant(batch, CONSTANT_K5, state->convert[5]);
    set_color(batch, CONSTANT_PRIMITIVE, state->primitive_color);
    set_color(batch, CONSTANT_ENVIRONMENT, state->environment_color);
    set_color(batch, CONSTANT_FOG, state->fog_color);
    set_color(batch, CONSTANT_BLEND, state->blend_color);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        set_constant(batch, CONSTANT_KEY_CENTER + channel, state->key_center[channel]);
        set_constant(batch, CONSTANT_KEY_SCALE + channel, state->key_scale[channel]);
    }
    for (int32_t sample = 0; sample < SAMPLES; sample++) {
        int32_t sub_row = sample / 2;
        set_constant(batch, CONSTANT_CORNERS + sample,
                     sub_row << 8 | (sample % 2 * 2 + sub_row % 2));
    }
    set_constant(batch, CONSTANT_CORNERS + SAMPLES, NO_CORNER);
}

static void set_latches(render_t *render)
{
    for (uint32_t i = 0; i < LATCH_COUNT; i++) {
        set_constant(&render->batch, CONSTANT_LATCHES + i, render->registers.latches[i]);
    }
}

static void shade_and_combine(render_t *render)
{
    const plan_t *plan = &render->plan;
    if (plan->needs.noise) {
        make_noise(render);
    }
    correct_attributes(render);
    if (plan->needs.coordinates) {
        sample_textures(render, project_coordinates(render, plan->needs.lod));
        if (plan->sees_next_span) {
            take_texels_of_next_spans(render);
        }
    }
    if (plan->two_cycle) {
        combine(render, 0);
    }
    combine(render, 1);
}

static int32_t lane_of(input_t input, uint32_t lane)
{
    return input.at[lane & input.lane_mask];
}

static void keep_combined(const render_t *render, int32_t *latches, uint32_t cycle, uint32_t lane)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        latches[LATCH_COMBINED + channel] =
            lane_of(render->plan.equations[cycle][channel].result, lane);
    }
}

static void keep_memory(const render_t *render, int32_t *latches, uint32_t lane)
{
    const plan_t *plan = &render->plan;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        /* The batch's copies of the latches are current only if the plan uses them. */
        bool stale = !render->registers.state.modes.image_read && channel != ALPHA;
        latches[LATCH_MEMORY + channel] =
            stale ? latches[(plan->two_cycle ? LATCH_FETCHED : LATCH_MEMORY) + channel]
                  : lane_of(plan->memory[channel], lane);
        if (plan->two_cycle) {
            latches[LATCH_FETCHED + channel] = latches[LATCH_MEMORY + channel];
        }
    }
    latches[LATCH_DZ] = lane_of(plan->memory_dz, lane);
}

/* With two cycles, the next pixel's first runs before this one is written, even past the span. */
static bool runs_first_cycle_ahead(const plan_t *plan)
{
    return plan->two_cycle && plan->serial;
}

/* Leaves in `latches` what a run's last pixel does. */
static void keep_latches(const render_t *render, int32_t *latches, const run_t *run)
{
    if (render->plan.two_cycle && run->ends_span && run->extra) {
        keep_combined(render, latches, 0, lane_after(render, run, 1));
    } else if (!runs_first_cycle_ahead(&render->plan)) {
        keep_combined(render, latches, 1, lane_after(render, run, 0));
    }
    keep_memory(render, latches, lane_after(render, run, 0));
}

static void run_batch(render_t *render)
{
    batch_t *batch = &render->batch;
    const run_t *last_run = &batch->runs[batch->run_count - 1];
    if (render->plan.uses_latches) {
        set_latches(render);
    }
    interpolate(render);
    read_images(render);
    shade_and_combine(render);
    finish_pixels(render);
    if (runs_first_cycle_ahead(&render->plan)) {
        keep_combined(render, render->registers.latches, 1, lane_after(render, last_run, 0));
        set_latches(render);
        combine(render, 0);
    }
    if (test_pixels(render)) {
        blend(render);
        if (render->registers.state.modes.z_update) {
            stage_depth(render);
        }
        write_images(render);
    }
    if (batch->runs_before_tail) {
        keep_latches(render, render->tail.latches, &batch->runs[batch->runs_before_tail - 1]);
    }
    keep_latches(render, render->registers.latches, last_run);
    batch->run_count = batch->lanes = batch->runs_before_tail = 0;
}

/* Whether one pixel's depth may be another's colour, from the start of one row to the end of
 * another, so that order matters among them. */
static bool images_overlap(const render_t *render, uint32_t first_row, uint32_t last_row)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    uint32_t first = render->spans[first_row].y * state->color_image.width;
    uint32_t end =
        render->spans[last_row].y * state->color_image.width + state->scissor.right / 4u + 1;
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    uint32_t color = ((state->color_image.address >> shift) + first) << shift;
    uint32_t depth = (state->depth_address & ~1u) + 2 * first;
    return ((color - depth) & ADDRESS_MASK) < 2 * (end - first) ||
           ((depth - color) & ADDRESS_MASK) < (end - first) << shift;
}

/* The sum of the depth's two slopes, as a power of two above it. */
static int32_t depth_slope(const primitive_t *primitive)
{
    int32_t along_x = primitive->gradients.per_x.of[ATTRIBUTE_Z] >> 16;
    int32_t along_y = primitive->gradients.per_y.of[ATTRIBUTE_Z] >> 16;
    uint32_t sum =
        (uint32_t)((along_x < 0 ? ~along_x : along_x) + (along_y < 0 ? ~along_y : along_y));
    if (sum <= 1) {
        return sum ? 3 : 1;
    }
    return sum >= 0x4000 ? 0x8000 : 2 << (31 - __builtin_clz(sum));
}

static void prepare(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    batch_t *batch = &render->batch;
    int32_t direction = render->primitive.gradients.direction;
    if (!render->plan_holds || (render->plan.looks_ahead && render->plan.direction != direction)) {
        plan_pipeline(&render->plan, batch, state, direction);
    }
    if (!render->constants_hold) {
        set_constants(batch, state);
    }
    render->plan_holds = render->constants_hold = true;

    int32_t dz =
        state->modes.z_from_primitive ? state->primitive_dz : depth_slope(&render->primitive);
    batch->dz = dz;
    /* An encoder that expects one bit to be set, and mixes the codes of several. */
    batch->dz_code = (dz & 0xff00 ? 8 : 0) | (dz & 0xf0f0 ? 4 : 0) | (dz & 0xcccc ? 2 : 0) |
                     (dz & 0xaaaa ? 1 : 0);
}

ALWAYS_INLINE uint32_t extra_lanes(const render_t *render, uint32_t row, bool ordered)
{
    const plan_t *plan = &render->plan;
    if (plan->sees_next_span && next_span_adjoins(render, row) &&
        render->primitive.rows[row].skipped + render->spans[row].pixels >= LEAST_2CYCLE_SPAN) {
        return 2;
    }
    return plan->looks_ahead ||
           (plan->two_cycle && (ordered || row + 1 == render->work.span_count));
}

/* The batch has room for these pixels of a span, which are counted in the order of drawing. */
ALWAYS_INLINE void add_run(render_t *render, uint32_t row, uint32_t first, uint32_t pixels,
                           uint32_t extra)
{
    batch_t *batch = &render->batch;
    const render_span_t *span = &render->spans[row];
    bool rightwards = render->primitive.gradients.direction > 0;
    uint32_t after = span->pixels - first - pixels;
    uint32_t x = span->x + (rightwards ? first : after);
    uint32_t lane = batch->lanes;
    extra = after && extra ? 1 : extra;
    batch->lanes = lane + pixels + extra;
    batch->runs[batch->run_count++] =
        (run_t){.row = row,
                .x = x,
                .pixels = pixels,
                .lane = lane + (rightwards ? 0 : extra),
                .place = span->y * render->registers.state.color_image.width + x,
                .extra = (uint8_t)extra,
                .ends_span = !after};
}

/* `ordered`: some pixels depend on others. Then no batch holds two rows, or two such pixels. */
static void add_spans(render_t *render, render_place_t from, render_place_t end, bool ordered)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    batch_t *batch = &render->batch;
    bool by_row = ordered || state->scissor.right > 4 * state->color_image.width;
    for (uint32_t row = from.row, done = from.pixel; row < end.row + (end.pixel > 0); row++) {
        uint32_t stop = row == end.row ? end.pixel : render->spans[row].pixels;
        uint32_t extra = extra_lanes(render, row, ordered);
        bool singly = ordered && (render->plan.serial || images_overlap(render, row, row));
        uint32_t capacity = singly ? 1 : BATCH_LANES - extra;
        while (batch->lanes + stop - done > capacity) {
            uint32_t room = capacity - MIN(batch->lanes, capacity);
            if (room) {
                add_run(render, row, done, room, extra);
            }
            done += room;
            run_batch(render);
        }
        if (done < stop) {
            add_run(render, row, done, stop - done, extra);
        }
        if (by_row && batch->run_count) {
            run_batch(render);
        }
        done = 0;
    }
}

/* The pixels before the tail may stay in the batch, unless they share memory with it, as 8-bit
 * pixels share their ninth bits. */
static void start_tail(render_t *render)
{
    batch_t *batch = &render->batch;
    if (batch->run_count && render->registers.state.color_image.size < RCPSIM_16BIT) {
        run_batch(render);
    }
    batch->runs_before_tail = batch->run_count;
    memcpy(render->tail.latches, render->registers.latches, sizeof render->tail.latches);
    render_keep_covered(render);
}

static void draw_spans(render_t *render, render_place_t from, render_place_t end,
                       const render_place_t *tail)
{
    prepare(render);
    bool ordered = render->plan.serial || (render->plan.needs.depth &&
                                           images_overlap(render, 0, render->work.span_count - 1));
    if (tail) {
        add_spans(render, from, *tail, ordered);
        start_tail(render);
        from = *tail;
    }
    add_spans(render, from, end, ordered);
    if (render->batch.run_count) {
        run_batch(render);
    }
}

#define JOINED(a, b) a##b
#define PATH_TABLE(path) JOINED(render_path_, path)
const render_path_t PATH_TABLE(PATH) = {walk_edges, draw_spans, copy_spans, texel_at};
