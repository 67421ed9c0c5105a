/* The rules are Rupert Carmichael's, fitted to rectangles. Nothing is known of triangles, which
 * follow them here row by row, or of copy mode, which no setting reaches here. */
#include "rdp/reach.h"
#include "rdp/render/renderer.h"

#include <sys/param.h>

#define LEAST_ROW_CLOCKS 4 /* or 5: the pictures allow both */
#define MOST_LEAD 25u
#define ROWS_AHEAD 3
#define FILL_BLOCK_BYTES 64
#define FEW_BYTES (2 * TAIL_CLOCKS) /* which each part of a tail_memory_t has room for */

/* --- Fill mode, which reads its colour once a row --- */

typedef struct {
    int32_t words, blocks;
    int32_t skew; /* 1 if the first pixel lies further into its word than the last */
    bool aligned;
} fill_row_t;

static fill_row_t measure_fill_row(const render_span_t *span)
{
    uint32_t first = span->address;
    uint32_t end = first + span->bytes;
    uint32_t last = end - span->bytes / span->pixels;
    return (fill_row_t){last / 8 - first / 8 + 1,
                        last / FILL_BLOCK_BYTES - first / FILL_BLOCK_BYTES + 1,
                        first % 8 > last % 8, (first | end) % FILL_BLOCK_BYTES == 0};
}

static int32_t lead_of_last_fill_row(fill_row_t row, bool alone)
{
    if (alone) {
        return row.blocks <= 4 ? 21 : -1;
    }
    return row.skew + (row.blocks == 1   ? 35 + row.words
                       : row.blocks == 2 ? 34
                                         : 51 - 8 * row.blocks - row.aligned);
}

/* How much less a row leads than the one below it. */
static int32_t fill_row_lag(fill_row_t row, bool above_last, bool top)
{
    int32_t moved = row.words - row.skew + 1;
    int32_t period = MAX(moved, 9);
    int32_t lag = !above_last       ? period
                  : row.blocks == 1 ? MAX(2 * row.words + 6, 9)
                  : row.blocks == 2 ? row.words + 5
                                    : moved;
    return lag + (top ? period - 1 - (row.words == 1) : 0);
}

void render_keep_fill_tail(render_t *render)
{
    tail_t *tail = &render->tail;
    uint32_t last = render->work.span_count - 1;
    int32_t lead = lead_of_last_fill_row(measure_fill_row(&render->spans[last]), last == 0);
    for (uint32_t row = last; lead >= 0 && tail->row_count < TAIL_ROWS; row--) {
        tail->spans[tail->row_count] = render->spans[row];
        tail->fill_leads[tail->row_count++] = lead;
        if (row == 0) {
            break;
        }
        lead -= fill_row_lag(measure_fill_row(&render->spans[row - 1]), row == last, row == 1);
    }
}

static uint32_t reach_fill(render_t *render, uint64_t word)
{
    const tail_t *tail = &render->tail;
    uint32_t color = rdp_get(&word, RDP_COLOR);
    if (rdp_opcode(word) != RDP_OP_SET_FILL_COLOR || color == render->registers.state.fill_color) {
        return 0;
    }
    uint32_t pixels = 0;
    for (uint32_t i = 0; i < tail->row_count && tail->fill_leads[i] >= (int32_t)tail->clocks; i++) {
        render_fill_bytes(render, tail->spans[i].address, tail->spans[i].bytes, color);
        pixels += tail->spans[i].pixels;
    }
    return pixels;
}

/* --- 1- and 2-cycle mode --- */

static bool is_two_cycle(const rcpsim_rdp_state_t *state)
{
    return state->modes.cycle_type == RCPSIM_2CYCLE;
}

/* A span is not yet trimmed here, so a rectangle's holds one pixel more than it writes. */
static uint32_t row_clocks(const render_span_t *span, bool two_cycle)
{
    return MAX(two_cycle ? 2 * span->pixels + 1 : span->pixels, LEAST_ROW_CLOCKS);
}

static uint32_t pixels_in_tail(const tail_t *tail, uint32_t row)
{
    return tail->spans[row].pixels - (row == 0 ? tail->first_pixel : 0);
}

static inline __attribute__((always_inline)) void move_bytes(render_t *render, uint32_t address,
                                                             uint32_t bytes, uint8_t *kept,
                                                             uint8_t *kept_hidden, bool back)
{
    address &= ADDRESS_MASK;
    bytes = address < RCPSIM_RDRAM_SIZE ? MIN(bytes, RCPSIM_RDRAM_SIZE - address) : 0;
    if (!back && bytes <= FEW_BYTES && in_rdram(address, 2 * FEW_BYTES)) {
        /* Keeping too much does no harm, and a fixed size needs no call. */
        memcpy(kept, render->rdram + address, FEW_BYTES);
        memcpy(kept_hidden, render->hidden + address / 2, FEW_BYTES / 2 + 1);
    } else if (bytes) {
        uint8_t *rdram = render->rdram + address;
        uint8_t *hidden = render->hidden + address / 2;
        memcpy(back ? rdram : kept, back ? kept : rdram, bytes);
        memcpy(back ? hidden : kept_hidden, back ? kept_hidden : hidden,
               (address % 2 + bytes + 1) / 2);
    }
}

/* Copies the tail's pixels out of the images, or back. */
static void move_memory(render_t *render, tail_memory_t kept[TAIL_ROWS], bool back)
{
    const tail_t *tail = &render->tail;
    const rcpsim_rdp_state_t *state = &render->registers.state;
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    for (uint32_t row = 0; row < tail->row_count; row++) {
        const render_span_t *span = &tail->spans[row];
        uint32_t pixels = pixels_in_tail(tail, row);
        uint32_t skipped = tail->gradients.direction > 0 ? span->pixels - pixels : 0;
        move_bytes(render, span->address + (skipped << shift), pixels << shift, kept[row].color,
                   kept[row].color_hidden, back);
        if (state->modes.z_update) {
            uint32_t pixel = span->y * state->color_image.width + span->x + skipped;
            move_bytes(render, (state->depth_address & ~1u) + 2 * pixel, 2 * pixels,
                       kept[row].depth, kept[row].depth_hidden, back);
        }
    }
}

void render_draw_with_tail(render_t *render)
{
    tail_t *tail = &render->tail;
    bool two_cycle = is_two_cycle(&render->registers.state);
    uint32_t count = render->work.span_count;
    uint32_t ahead = 0;
    for (uint32_t i = 1; i <= ROWS_AHEAD; i++) {
        ahead += row_clocks(&render->spans[count - MIN(i, count)], two_cycle);
    }
    tail->lead = MIN(ahead - 2, MOST_LEAD);

    uint32_t reach = tail->lead + TAIL_CLOCKS - MOST_LEAD;
    uint32_t first = count;
    uint32_t clocks = 0;
    while (clocks < reach && first > 0 && count - first < TAIL_ROWS) {
        clocks += row_clocks(&render->spans[--first], two_cycle);
    }
    uint32_t out_of_reach = clocks > reach ? (clocks - reach) >> two_cycle : 0;
    tail->first_pixel = MIN(out_of_reach, render->spans[first].pixels - 1u);
    tail->row_count = count - first;
    tail->gradients = render->primitive.gradients;
    tail->change_count = 0;
    memcpy(tail->spans, render->spans + first, tail->row_count * sizeof *tail->spans);
    memcpy(tail->rows, render->primitive.rows + first, tail->row_count * sizeof *tail->rows);

    render_place_t start = {first, tail->first_pixel};
    render->path->draw(render, (render_place_t){0}, (render_place_t){count, 0}, &start);
}

void render_keep_covered(render_t *render)
{
    move_memory(render, render->tail.covered, false);
}

/* The bits of each change that a pixel sees, `distance` clocks before the primitive's end. */
static void find_seen(const tail_t *tail, uint32_t distance, uint64_t seen[TAIL_CLOCKS])
{
    for (uint32_t i = 0; i < tail->change_count; i++) {
        const tail_change_t *change = &tail->changes[i];
        seen[i] = rdp_bits_read_from(rdp_opcode(change->word), change->depth + (int32_t)distance,
                                     is_two_cycle(&tail->state));
    }
}

static void draw_as_seen(render_t *render, const uint64_t *seen, render_place_t from,
                         render_place_t to)
{
    const tail_t *tail = &render->tail;
    rcpsim_rdp_state_t *state = &render->registers.state;
    *state = tail->state;
    for (uint32_t i = 0; i < tail->change_count; i++) {
        uint64_t word = tail->changes[i].word;
        uint64_t unseen = rdp_state_changes(state, word) & ~seen[i];
        if (seen[i]) {
            rdp_state_apply(state, word ^ unseen);
        }
    }
    render->plan_holds = render->constants_hold = false;
    render->path->draw(render, from, to, NULL);
}

/* Draws each stretch of pixels that see the same settings. */
static void draw_tail_again(render_t *render)
{
    const tail_t *tail = &render->tail;
    bool two_cycle = is_two_cycle(&tail->state);
    uint32_t to_end = 0;
    for (uint32_t row = 0; row < tail->row_count; row++) {
        to_end += row_clocks(&tail->spans[row], two_cycle);
    }
    render_place_t from = {0, tail->first_pixel};
    uint64_t seen[TAIL_CLOCKS] = {0};
    for (render_place_t at = from; at.row < tail->row_count; at.row++, at.pixel = 0) {
        for (; at.pixel < tail->spans[at.row].pixels; at.pixel++) {
            uint64_t next[TAIL_CLOCKS] = {0};
            find_seen(tail, to_end - (at.pixel << two_cycle), next);
            if (memcmp(seen, next, sizeof seen) != 0) {
                draw_as_seen(render, seen, from, at);
                memcpy(seen, next, sizeof seen);
                from = at;
            }
        }
        to_end -= row_clocks(&tail->spans[at.row], two_cycle);
    }
    draw_as_seen(render, seen, from, (render_place_t){tail->row_count, 0});
}

static uint32_t count_changed(const tail_t *tail, const tail_memory_t *before,
                              const tail_memory_t *after)
{
    size_t size = (size_t)1 << rdp_pixel_shift(&tail->state.color_image);
    uint32_t changed = 0;
    for (uint32_t row = 0; row < tail->row_count; row++) {
        for (size_t i = 0; i < pixels_in_tail(tail, row); i++) {
            changed +=
                memcmp(before[row].color + i * size, after[row].color + i * size, size) != 0 ||
                memcmp(before[row].depth + 2 * i, after[row].depth + 2 * i, 2) != 0;
        }
    }
    return changed;
}

static uint32_t replace_tail(render_t *render)
{
    tail_t *tail = &render->tail;
    rcpsim_rdp_state_t state = render->registers.state;
    tail_memory_t before[TAIL_ROWS] = {0};
    tail_memory_t after[TAIL_ROWS] = {0};
    render->registers.state = tail->state;
    move_memory(render, before, false);
    move_memory(render, tail->covered, true);
    memcpy(render->registers.latches, tail->latches, sizeof tail->latches);
    memcpy(render->spans, tail->spans, sizeof tail->spans);
    memcpy(render->primitive.rows, tail->rows, sizeof tail->rows);
    render->primitive.gradients = tail->gradients;
    render->work.span_count = tail->row_count;

    draw_tail_again(render);

    move_memory(render, after, false);
    render->work.span_count = 0;
    render->registers.state = state;
    render->plan_holds = render->constants_hold = false;
    return count_changed(tail, before, after);
}

static bool reads_environment(rcpsim_rdp_equation_t equation)
{
    return equation.a == RCPSIM_CC_ENVIRONMENT || equation.b == RCPSIM_CC_ENVIRONMENT ||
           equation.c == RCPSIM_CC_ENVIRONMENT || equation.d == RCPSIM_CC_ENVIRONMENT ||
           equation.c == RCPSIM_CC_ALPHA_OF + RCPSIM_CC_ENVIRONMENT;
}

static uint32_t reach_pipeline(render_t *render, uint64_t word)
{
    tail_t *tail = &render->tail;
    /* An earlier change may have turned mipmaps on. */
    if (!tail->change_count &&
        !rdp_can_reach(word, rdp_tiles_sampled(&tail->state.modes, tail->gradients.tile))) {
        return 0;
    }
    rdp_opcode_t opcode = rdp_opcode(word);
    bool two_cycle = is_two_cycle(&tail->state);
    const rcpsim_rdp_combiner_t *combiner = &tail->state.combiner;
    bool read_late = two_cycle && opcode == RDP_OP_SET_ENV_COLOR &&
                     !reads_environment(combiner->rgb[0]) && !reads_environment(combiner->alpha[0]);
    int32_t depth = (int32_t)(rdp_setting_depth(RDP_OP_SET_COMBINE, UINT64_MAX, two_cycle) +
                              tail->clocks - tail->lead - read_late);
    uint64_t changed = rdp_state_changes(&render->registers.state, word);
    if (!(changed & rdp_bits_read_from(opcode, depth + 1, two_cycle))) {
        return 0;
    }
    tail->changes[tail->change_count++] = (tail_change_t){word, depth};
    return replace_tail(render);
}

uint32_t render_reach_tail(render_t *render, uint64_t word)
{
    tail_t *tail = &render->tail;
    if (!tail->has_state) {
        tail->state = render->registers.state;
        tail->has_state = true;
    }
    return tail->state.modes.cycle_type == RCPSIM_FILL ? reach_fill(render, word)
                                                       : reach_pipeline(render, word);
}
