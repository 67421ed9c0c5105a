/* The colour and depth images. A batch works on a copy of its runs' bytes, as the span buffers do.
 */
#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

/* Whole vectors may reach this far past a run. */
#define OVERRUN_BYTES (4 * LANES)

enum { COVERAGE_CLAMP, COVERAGE_WRAP, COVERAGE_FULL, COVERAGE_SAVE };

/* One of the two images, and the batch's copy of it. */
typedef struct {
    uint32_t address, shift;
    uint8_t *bytes, *hidden;
} image_t;

ALWAYS_INLINE image_t color_image(render_t *render, uint32_t shift)
{
    return (image_t){render->registers.state.color_image.address >> shift << shift, shift,
                     render->batch.color, render->batch.color_hidden};
}

ALWAYS_INLINE image_t depth_image(render_t *render)
{
    return (image_t){render->registers.state.depth_address & ~1u, 1, render->batch.depth,
                     render->batch.depth_hidden};
}

ALWAYS_INLINE uint32_t run_address(image_t image, const run_t *run)
{
    return (image.address + (run->place << image.shift)) & ADDRESS_MASK;
}

/* Whether vectors of halfwords can move a run. */
ALWAYS_INLINE bool is_plain(image_t image, const run_t *run)
{
    uint32_t end = run_address(image, run) + (run->pixels << image.shift);
    return image.shift && end <= RCPSIM_RDRAM_SIZE - OVERRUN_BYTES;
}

/* --- Reading --- */

static void fetch_bytes(const render_t *render, image_t image, const run_t *run)
{
    uint32_t at = run->lane << image.shift;
    for (uint32_t i = 0; i < run->pixels << image.shift; i++) {
        uint32_t from = (run_address(image, run) + i) & ADDRESS_MASK;
        image.bytes[at + i] = read_byte(render, from);
        image.hidden[(at + i) / 2] = from < RCPSIM_RDRAM_SIZE ? render->hidden[from / 2] : 0;
    }
}

ALWAYS_INLINE void fetch_runs(const render_t *render, image_t image)
{
    const uint8_t *rdram = render->rdram;
    const uint8_t *hidden = render->hidden;
    const batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs, *end = run + batch->run_count; run < end; run++) {
        if (!is_plain(image, run)) {
            fetch_bytes(render, image, run);
            continue;
        }
        /* In halfwords. What is copied past the run is replaced by the next one. */
        size_t from = run_address(image, run) / 2;
        size_t to = run->lane << image.shift >> 1;
        size_t to_end = to + (run->pixels << image.shift >> 1);
        do {
            store(image.bytes + 2 * to, load(rdram + 2 * from));
            memcpy(image.hidden + to, hidden + from, LANES);
            from += LANES;
            to += LANES;
        } while (to < to_end);
    }
}

/* Coverage is kept as the top three bits of alpha. */
ALWAYS_INLINE void decode(batch_t *batch, rcpsim_rdp_image_t image, size_t lane)
{
    lanes_t color[CHANNELS];
    if (image.size == RCPSIM_32BIT) {
        for (uint32_t i = 0; i < LANES; i++) {
            for (uint32_t channel = 0; channel < CHANNELS; channel++) {
                plane_of(batch, PLANE_MEMORY + channel)[lane + i] =
                    batch->color[4 * (lane + i) + channel] & (channel == ALPHA ? 0xe0 : 0xff);
            }
        }
        return;
    }
    if (image.size != RCPSIM_16BIT) {
        color[RED] = color[GREEN] = color[BLUE] =
            widen(batch->color + lane) & mask_of(image.size == RCPSIM_8BIT);
        color[ALPHA] = splat(0xe0);
    } else if (image.format == RCPSIM_RGBA) {
        lanes_t pixel = big_endian(load(batch->color + 2 * lane));
        color[RED] = pixel >> 8 & 0xf8;
        color[GREEN] = pixel >> 3 & 0xf8;
        color[BLUE] = pixel << 2 & 0xf8;
        color[ALPHA] = (pixel << 7 | widen(batch->color_hidden + lane) << 5) & 0xe0;
    } else {
        lanes_t pixel = big_endian(load(batch->color + 2 * lane));
        color[RED] = color[GREEN] = color[BLUE] = field(pixel, 8, 8);
        color[ALPHA] = pixel & 0xe0;
    }
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        put(batch, PLANE_MEMORY + channel, lane, color[channel]);
    }
}

void read_images(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const rcpsim_rdp_image_t image = state->color_image;
    batch_t *batch = &render->batch;
    if (state->modes.z_compare) {
        fetch_runs(render, depth_image(render));
    }
    if (state->modes.image_read) {
        if (image.size == RCPSIM_16BIT) { /* compiled apart, with its shift known */
            fetch_runs(render, color_image(render, 1));
        } else {
            fetch_runs(render, color_image(render, rdp_pixel_shift(&image)));
        }
        for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
            decode(batch, image, i);
        }
    }
}

/* --- Writing --- */

/* What is stored is one less than the number of samples covered. */
ALWAYS_INLINE lanes_t coverage_to_store(batch_t *batch, uint32_t mode, input_t memory_alpha,
                                        size_t lane)
{
    lanes_t old = take(memory_alpha, lane) >> 5;
    lanes_t coverage = get(batch, PLANE_KEPT_COVERAGE, lane);
    if (mode == COVERAGE_CLAMP) {
        coverage += old | ~get(batch, PLANE_BLENDS, lane);
        return (coverage | sign_extend(coverage >> 3, 1)) & 7;
    }
    return mode == COVERAGE_WRAP ? (coverage + old) & 7 : mode == COVERAGE_FULL ? splat(7) : old;
}

/* An 8-bit image takes red at even addresses and green at odd ones, so both are staged. */
static void stage_colors(render_t *render)
{
    const rcpsim_rdp_image_t image = render->registers.state.color_image;
    const uint32_t mode = render->registers.state.modes.coverage_mode;
    const input_t memory_alpha = render->plan.memory[ALPHA];
    batch_t *batch = &render->batch;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t red = get(batch, PLANE_BLENDED + RED, i);
        lanes_t green = get(batch, PLANE_BLENDED + GREEN, i);
        lanes_t blue = get(batch, PLANE_BLENDED + BLUE, i);
        lanes_t coverage = coverage_to_store(batch, mode, memory_alpha, i);
        if (image.size == RCPSIM_32BIT) {
            lanes_t parts[] = {big_endian(red << 8 | green), big_endian(blue << 8 | coverage << 5)};
            for (uint32_t k = 0; k < LANES; k++) {
                const int16_t pixel[] = {parts[0][k], parts[1][k]};
                memcpy(batch->color + 4 * (i + k), pixel, sizeof pixel);
            }
            store(batch->color_hidden + 2 * i, big_endian(-(green & 1) & 0x300));
            continue;
        }
        lanes_t pixel = red << 8 | coverage << 5;
        bytes_t ninth_bits = {0};
        if (image.size != RCPSIM_16BIT) {
            pixel = (red << 8 | green) & mask_of(image.size == RCPSIM_8BIT);
        } else if (image.format == RCPSIM_RGBA) {
            pixel = (red & 0xf8) << 8 | (green & 0xf8) << 3 | (blue & 0xf8) >> 2 | coverage >> 2;
            ninth_bits = to_bytes(coverage & 3);
        }
        store(batch->color + 2 * i, big_endian(pixel));
        memcpy(batch->color_hidden + i, &ninth_bits, sizeof ninth_bits);
    }
}

static void return_bytes(render_t *render, image_t image, const run_t *run)
{
    const int16_t *passed = plane_of(&render->batch, PLANE_PASSED) + run->lane;
    uint32_t at = run->lane << image.shift;
    for (uint32_t i = 0; i < run->pixels << image.shift; i++) {
        uint32_t to = (run_address(image, run) + i) & ADDRESS_MASK;
        if (!passed[i >> image.shift]) {
            continue;
        }
        if (!image.shift) {
            write_byte(render, to, image.bytes[2 * (at + i) + to % 2]);
        } else if (to < RCPSIM_RDRAM_SIZE) {
            render->rdram[to] = image.bytes[at + i];
            render->hidden[to / 2] = image.hidden[(at + i) / 2];
        }
    }
}

/* Writes the pixels that `passed` marks, from a lane to a halfword of RDRAM. */
ALWAYS_INLINE void return_vector(uint8_t *rdram, uint8_t *hidden, image_t image, size_t lane,
                                 size_t halfword, lanes_t passed)
{
    typedef int32_t doubled_t __attribute__((vector_size(4 * LANES)));
    lanes_t masks[2] = {passed};
    if (image.shift == 2) {
        doubled_t doubled = __builtin_convertvector(passed, doubled_t);
        memcpy(masks, &doubled, sizeof masks);
    }
    for (size_t i = 0, from = lane * image.shift; i < image.shift; i++) {
        bytes_t ninth_bits;
        memcpy(&ninth_bits, image.hidden + from, sizeof ninth_bits);
        merge(rdram + 2 * halfword, hidden + halfword, masks[i], load(image.bytes + 2 * from),
              ninth_bits);
        from += LANES;
        halfword += LANES;
    }
}

ALWAYS_INLINE void return_runs(render_t *render, image_t color, bool with_depth)
{
    const image_t depth = depth_image(render);
    uint8_t *rdram = render->rdram;
    uint8_t *hidden = render->hidden;
    batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs, *end = run + batch->run_count; run < end; run++) {
        if (!is_plain(color, run) || (with_depth && !is_plain(depth, run))) {
            return_bytes(render, color, run);
            if (with_depth) {
                return_bytes(render, depth, run);
            }
            continue;
        }
        size_t to_color = run_address(color, run) / 2;
        size_t to_depth = run_address(depth, run) / 2;
        size_t lane = run->lane;
        for (int32_t left = (int32_t)run->pixels; left > 0; left -= LANES, lane += LANES) {
            lanes_t passed = get(batch, PLANE_PASSED, lane) & first_lanes(left);
            return_vector(rdram, hidden, color, lane, to_color, passed);
            if (with_depth) {
                return_vector(rdram, hidden, depth, lane, to_depth, passed);
            }
            to_color += LANES * color.shift;
            to_depth += LANES;
        }
    }
}

/* A bit for each of the 56 lanes from `lane` on, and maybe a few more. */
ALWAYS_INLINE uint64_t passed_from(const batch_t *batch, size_t lane)
{
    uint64_t bits;
    memcpy(&bits, batch->passed + lane / 8, sizeof bits);
    return le64toh(bits) >> lane % 8;
}

/* Tells the spans which of their stretches were written. */
static void mark_runs(render_t *render)
{
    const batch_t *batch = &render->batch;
    const uint64_t of_depth = render->registers.state.modes.z_update ? UINT64_MAX : 0;
    for (const run_t *run = batch->runs, *end = run + batch->run_count; run < end; run++) {
        render_span_t *span = &render->spans[run->row];
        uint64_t mask = span->color_mask;
        uint32_t along = run->x - span->x;
        uint32_t lane = run->lane;
        uint32_t left = run->pixels;
        do { /* three stretches at a time */
            uint32_t before = along % RENDER_MASK_PIXELS;
            uint32_t count = MIN(left, 3 * RENDER_MASK_PIXELS - before);
            uint64_t bits = (passed_from(batch, lane) & ((UINT64_C(1) << count) - 1)) << before;
            uint64_t three =
                ((uint16_t)bits != 0) + 2 * ((uint32_t)bits > UINT16_MAX) + 4 * (bits > UINT32_MAX);
            mask |= three << along / RENDER_MASK_PIXELS;
            along += count;
            lane += count;
            left -= count;
        } while (left);
        span->color_mask = mask;
        span->depth_mask = mask & of_depth;
    }
}

static void note_runs(render_t *render)
{
    const batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        for (uint32_t i = 0; i < run->pixels; i += 32) {
            uint32_t own = UINT32_MAX >> (32 - MIN(run->pixels - i, 32));
            note_written(render, run->row, (uint32_t)passed_from(batch, run->lane + i) & own,
                         run->x - render->spans[run->row].x + i);
        }
    }
}

void write_images(render_t *render)
{
    const bool with_depth = render->registers.state.modes.z_update;
    stage_colors(render);
    switch (rdp_pixel_shift(&render->registers.state.color_image)) {
    case 0: return_runs(render, color_image(render, 0), with_depth); break;
    case 1: return_runs(render, color_image(render, 1), with_depth); break;
    default: return_runs(render, color_image(render, 2), with_depth); break;
    }
    mark_runs(render);
    if (render->observer) {
        note_runs(render);
    }
}
