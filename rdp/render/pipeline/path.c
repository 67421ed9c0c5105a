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

static void shade_and_combine(render_t *render)
{
    const plan_t *plan = &render->plan;
    if (plan->noise) {
        make_noise(render);
    }
    correct_attributes(render);
    if (plan->texel0 || plan->texel1 || plan->lod) {
        uint32_t tiles = project_coordinates(render, plan->lod);
        if (plan->texel0) {
            sample_textures(render, 0, tiles);
        }
        if (plan->texel1) {
            sample_textures(render, 1, tiles);
        }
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

static void keep_combined(render_t *render, uint32_t cycle, uint32_t lane)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        render->registers.latches[LATCH_COMBINED + channel] =
            lane_of(render->plan.equations[cycle][channel].result, lane);
    }
}

static void keep_memory(render_t *render, uint32_t lane)
{
    const plan_t *plan = &render->plan;
    int32_t *latches = render->registers.latches;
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
static void run_first_cycle_ahead(render_t *render, const run_t *run)
{
    if (render->plan.serial) {
        plan_latches(&render->batch, render->registers.latches);
        combine(render, 0);
    }
    if (run->ends_span && run->extra) {
        keep_combined(render, 0, lane_after(render, run, 1));
    }
}

static void run_batch(render_t *render)
{
    batch_t *batch = &render->batch;
    if (render->plan.uses_latches) {
        plan_latches(batch, render->registers.latches);
    }
    read_images(render);
    shade_and_combine(render);
    finish_pixels(render);
    const run_t *last_run = &batch->runs[batch->run_count - 1];
    uint32_t last = lane_after(render, last_run, 0);
    keep_combined(render, 1, last);
    if (render->plan.two_cycle) {
        run_first_cycle_ahead(render, last_run);
    }
    test_pixels(render);
    if (batch->written) {
        blend(render);
        if (render->registers.state.modes.z_update) {
            stage_depth(render);
        }
        write_images(render);
    }
    keep_memory(render, last);
    batch->run_count = batch->lanes = 0;
}

static uint32_t extra_lanes(const render_t *render, uint32_t row, bool serial)
{
    const plan_t *plan = &render->plan;
    if (plan->sees_next_span && next_span_adjoins(render, row) &&
        render->primitive.rows[row].skipped + render->spans[row].pixels >= LEAST_2CYCLE_SPAN) {
        return 2;
    }
    return plan->looks_ahead || (plan->two_cycle && (serial || row + 1 == render->work.span_count));
}

static void add_span(render_t *render, uint32_t row, uint32_t first, uint32_t end, bool serial)
{
    batch_t *batch = &render->batch;
    const render_span_t *span = &render->spans[row];
    bool rightwards = render->primitive.gradients.direction > 0;
    uint32_t extra = extra_lanes(render, row, serial);
    for (uint32_t done = first; done < end;) {
        if (batch->lanes + extra >= BATCH_LANES || (serial && batch->lanes)) {
            run_batch(render);
        }
        uint32_t room = serial ? 1 : BATCH_LANES - batch->lanes - extra;
        uint32_t pixels = MIN(end - done, room);
        run_t *run = &batch->runs[batch->run_count++];
        bool ends_span = done + pixels == span->pixels;
        uint32_t own_extra = !ends_span && extra ? 1 : extra;
        *run = (run_t){.row = row,
                       .x = span->x + (rightwards ? done : span->pixels - done - pixels),
                       .pixels = pixels,
                       .lane = batch->lanes + (rightwards ? 0 : own_extra),
                       .extra = (uint8_t)own_extra,
                       .ends_span = ends_span};
        interpolate_run(render, run);
        batch->lanes += pixels + own_extra;
        done += pixels;
    }
}

/* Whether one pixel's depth may be another's colour, so that order matters within a span. */
static bool images_overlap(const render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    uint32_t first = render->spans[0].y * state->color_image.width;
    uint32_t end = render->spans[render->work.span_count - 1].y * state->color_image.width +
                   state->scissor.right / 4u + 1;
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    uint32_t color = state->color_image.address;
    uint32_t depth = state->depth_address;
    return color + (first << shift) < depth + 2 * end && depth + 2 * first < color + (end << shift);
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
        plan_constants(batch, state);
    }
    render->plan_holds = render->constants_hold = true;

    int32_t dz =
        state->modes.z_from_primitive ? state->primitive_dz : depth_slope(&render->primitive);
    batch->dz = dz;
    /* An encoder that expects one bit to be set, and mixes the codes of several. */
    batch->dz_code = (dz & 0xff00 ? 8 : 0) | (dz & 0xf0f0 ? 4 : 0) | (dz & 0xcccc ? 2 : 0) |
                     (dz & 0xaaaa ? 1 : 0);
}

static void draw_spans(render_t *render, render_place_t from, render_place_t end)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    prepare(render);
    bool serial = render->plan.serial || (render->plan.depth && images_overlap(render));
    bool rows_overlap = state->scissor.right > 4 * state->color_image.width;
    uint32_t end_row = end.row + (end.pixel > 0);
    for (uint32_t row = from.row; row < end_row; row++) {
        add_span(render, row, row == from.row ? from.pixel : 0,
                 row == end.row ? end.pixel : render->spans[row].pixels, serial);
        if ((rows_overlap || row + 1 == end_row) && render->batch.run_count) {
            run_batch(render);
        }
    }
}

#define JOINED(a, b) a##b
#define PATH_TABLE(path) JOINED(render_path_, path)
const render_path_t PATH_TABLE(PATH) = {draw_spans, copy_spans, texel_at};
