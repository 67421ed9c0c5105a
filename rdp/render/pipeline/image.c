/* The colour and depth images. A batch works on a copy of its runs' bytes, as the span buffers do.
 */
#include "rdp/render/pipeline/stages.h"

enum { COVERAGE_CLAMP, COVERAGE_WRAP, COVERAGE_FULL, COVERAGE_SAVE };

/* One of the two images, and the batch's copy of it. */
typedef struct {
    uint32_t address, shift;
    uint8_t *bytes, *hidden;
} image_t;

static image_t color_image(render_t *render)
{
    const rcpsim_rdp_image_t *image = &render->registers.state.color_image;
    uint32_t shift = rdp_pixel_shift(image);
    return (image_t){image->address >> shift << shift, shift, render->batch.color,
                     render->batch.color_hidden};
}

static image_t depth_image(render_t *render)
{
    return (image_t){render->registers.state.depth_address & ~1u, 1, render->batch.depth,
                     render->batch.depth_hidden};
}

static uint32_t run_address(const render_t *render, const image_t *image, const run_t *run)
{
    uint32_t pixel = render->spans[run->row].y * render->registers.state.color_image.width + run->x;
    return (image->address + (pixel << image->shift)) & ADDRESS_MASK;
}

static void fetch_runs(render_t *render, image_t image)
{
    const batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        uint32_t address = run_address(render, &image, run);
        uint32_t count = run->pixels << image.shift;
        uint32_t at = run->lane << image.shift;
        if (in_rdram(address, count + sizeof(lanes_t) * 2)) {
            /* Whole vectors: what is copied past the run is replaced by the next one. */
            for (uint32_t i = 0; i < count; i += sizeof(lanes_t)) {
                store(image.bytes + at + i, load(render->rdram + address + i));
            }
            for (uint32_t i = 0; i < count / 2; i += sizeof(lanes_t)) {
                store(image.hidden + at / 2 + i, load(render->hidden + address / 2 + i));
            }
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t from = (address + i) & ADDRESS_MASK;
            image.bytes[at + i] = read_byte(render, from);
            image.hidden[(at + i) / 2] = from < RCPSIM_RDRAM_SIZE ? render->hidden[from / 2] : 0;
        }
    }
}

static void return_run(render_t *render, const image_t *image, const run_t *run,
                       lane_bits_t written)
{
    uint32_t address = run_address(render, image, run);
    uint32_t count = run->pixels << image->shift;
    uint32_t at = run->lane << image->shift;
    if (image->shift && in_rdram(address, count)) {
        copy_exactly(render->rdram + address, image->bytes + at, count);
        copy_exactly(render->hidden + address / 2, image->hidden + at / 2, count / 2);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = (address + i) & ADDRESS_MASK;
        if (written >> (i >> image->shift) & 1) {
            write_byte(render, to, image->bytes[at + i]);
            if (image->shift && to < RCPSIM_RDRAM_SIZE) {
                render->hidden[to / 2] = image->hidden[(at + i) / 2];
            }
        }
    }
}

/* Coverage is kept as the top three bits of alpha. */
ALWAYS_INLINE void decode(const batch_t *batch, const rcpsim_rdp_image_t *image, uint32_t lane,
                          lanes_t color[CHANNELS])
{
    if (image->size == RCPSIM_32BIT) {
        lanes_t bytes = widen(batch->color + 4 * lane, 4);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            color[channel] = bytes >> 8 * channel & (channel == ALPHA ? 0xe0 : 0xff);
        }
    } else if (image->size != RCPSIM_16BIT) {
        color[RED] = color[GREEN] = color[BLUE] =
            widen(batch->color + lane, 1) & mask_of(image->size == RCPSIM_8BIT);
        color[ALPHA] = splat(0xe0);
    } else if (image->format == RCPSIM_RGBA) {
        lanes_t pixel = swap_bytes(widen(batch->color + 2 * lane, 2));
        color[RED] = pixel >> 8 & 0xf8;
        color[GREEN] = pixel >> 3 & 0xf8;
        color[BLUE] = pixel << 2 & 0xf8;
        color[ALPHA] = (pixel << 7 | widen(batch->color_hidden + lane, 1) << 5) & 0xe0;
    } else {
        lanes_t bytes = widen(batch->color + 2 * lane, 2);
        color[RED] = color[GREEN] = color[BLUE] = bytes & 0xff;
        color[ALPHA] = bytes >> 8 & 0xe0;
    }
}

void read_images(render_t *render)
{
    const rcpsim_rdp_image_t image = render->registers.state.color_image;
    batch_t *batch = &render->batch;
    fetch_runs(render, color_image(render));
    if (render->plan.depth) {
        fetch_runs(render, depth_image(render));
    }
    if (!render->registers.state.modes.image_read) {
        return;
    }
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t color[CHANNELS];
        decode(batch, &image, i, color);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            put(batch, PLANE_MEMORY + channel, i, color[channel]);
        }
    }
}

/* What is stored is one less than the number of samples covered. */
ALWAYS_INLINE lanes_t coverage_to_store(batch_t *batch, uint32_t mode, input_t memory_alpha,
                                        uint32_t lane)
{
    lanes_t old = take(memory_alpha, lane) >> 5;
    lanes_t coverage = get(batch, PLANE_KEPT_COVERAGE, lane);
    switch (mode) {
    case COVERAGE_CLAMP:
        coverage += old | ~get(batch, PLANE_BLENDS, lane);
        return (coverage | sign_extend(coverage >> 3, 1)) & 7;
    case COVERAGE_WRAP: return (coverage + old) & 7;
    case COVERAGE_FULL: return splat(7);
    default: return old;
    }
}

static void stage_colors(render_t *render)
{
    const rcpsim_rdp_image_t image = render->registers.state.color_image;
    const uint32_t mode = render->registers.state.modes.coverage_mode;
    const input_t memory_alpha = render->plan.memory[ALPHA];
    batch_t *batch = &render->batch;
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t passed = get(batch, PLANE_PASSED, i);
        lanes_t red = get(batch, PLANE_BLENDED + RED, i);
        lanes_t green = get(batch, PLANE_BLENDED + GREEN, i);
        lanes_t blue = get(batch, PLANE_BLENDED + BLUE, i);
        lanes_t coverage = coverage_to_store(batch, mode, memory_alpha, i);
        if (image.size == RCPSIM_32BIT) {
            merge(batch->color + 4 * i, passed, red | green << 8 | blue << 16 | coverage << 29, 4);
            merge(batch->color_hidden + 2 * i, passed, -(green & 1) & 3, 2);
        } else if (image.size != RCPSIM_16BIT) {
            lanes_t odd = (get(batch, PLANE_POSITION, i) & 1) != 0;
            merge(batch->color + i, passed,
                  pick(odd, green, red) & mask_of(image.size == RCPSIM_8BIT), 1);
        } else if (image.format == RCPSIM_RGBA) {
            lanes_t bytes = (red & 0xf8) | green >> 5 | (green & 0x18) << 11 | (blue & 0xf8) << 6 |
                            (coverage & 4) << 6;
            merge(batch->color + 2 * i, passed, bytes, 2);
            merge(batch->color_hidden + i, passed, coverage & 3, 1);
        } else {
            merge(batch->color + 2 * i, passed, red | coverage << 13, 2);
            merge(batch->color_hidden + i, passed, splat(0), 1);
        }
    }
}

static void mark_run(render_t *render, const run_t *run, lane_bits_t written)
{
    render_span_t *span = &render->spans[run->row];
    uint32_t first = run->x - span->x;
    if (written == lane_bits(run->pixels)) {
        mark_written(render, run->row, first, run->pixels);
        written = 0;
    }
    /* Only an observer needs to know more than one pixel of each mask bit's. */
    uint32_t group = render->observer ? 1 : RENDER_MASK_PIXELS;
    while (written) {
        uint32_t skipped = (uint64_t)written ? (uint32_t)__builtin_ctzll((uint64_t)written) : 64;
        first += skipped;
        written >>= skipped;
        if (written & 1) {
            mark_written(render, run->row, first, 1);
            uint32_t rest = group - (first & (group - 1));
            first += rest;
            written >>= rest;
        }
    }
    span->depth_mask = render->registers.state.modes.z_update ? span->color_mask : 0;
}

void write_images(render_t *render)
{
    const batch_t *batch = &render->batch;
    const image_t color = color_image(render);
    const image_t depth = depth_image(render);
    stage_colors(render);
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        lane_bits_t written = batch->written >> run->lane & lane_bits(run->pixels);
        if (written) {
            return_run(render, &color, run, written);
            if (render->registers.state.modes.z_update) {
                return_run(render, &depth, run, written);
            }
            mark_run(render, run, written);
        }
    }
}
