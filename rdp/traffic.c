#include "rdp/traffic.h"

#include "rdp/command.h"

#include <sys/param.h>

#define DEPTH_SHIFT 1u
#define REQUEST_BYTES 16u     /* that a span buffer asks RDRAM for at once */
#define LOAD_BURST_BYTES 128u /* that rdp.load_burst is stated for */
/* The fit is to 320-pixel spans. Below this, what a span costs once outweighs what they show. */
#define LEAST_MEASURED_SPAN 128u
#define LONGEST_COMMAND (UINT64_C(1) << 46) /* in cycles, so that its ticks do not wrap */

enum {
    READS_COLOR = 1 << TRAFFIC_READ_COLOR,
    READS_DEPTH = 1 << TRAFFIC_READ_DEPTH,
    WRITES_COLOR = 1 << TRAFFIC_WRITE_COLOR,
    WRITES_DEPTH = 1 << TRAFFIC_WRITE_DEPTH,
};

static inline uint32_t words_in(uint32_t bytes)
{
    return (bytes + 7) / 8;
}

static inline ticks_t use(const traffic_scene_t *scene, rdp_constant_index_t index, uint64_t count)
{
    return cost_use(scene->model, scene->uses, index, count);
}

static inline ticks_t bus_time(const traffic_t *traffic, ticks_t ticks)
{
    return traffic->start * RDP_TICKS_PER_CLOCK + ticks;
}

/* --- 1- and 2-cycle mode ---
 *
 * A span goes through the span buffers in pieces. A buffer has two halves, so the memory interface
 * can work on one piece while the pipeline draws the one before. A console writes a piece once it
 * is drawn. Here its writes follow its reads, which is the same traffic a little sooner, and leaves
 * none of it to a later command. */

/* Whether the renderer wrote any of `count` pixels from the span's pixel `first` on. */
static inline bool any_written(uint64_t mask, uint32_t first, uint32_t count)
{
    uint32_t low = first / RENDER_MASK_PIXELS & 63;
    uint32_t high = (first + count - 1) / RENDER_MASK_PIXELS & 63;
    return (mask & UINT64_MAX >> (63 - high)) >> low != 0;
}

static inline bool share_a_bank(uint32_t address, uint32_t other)
{
    uint32_t difference = (address ^ other) % RCPSIM_RDRAM_SIZE;
    return difference < RCPSIM_RDRAM_BANK_SIZE && difference >= RCPSIM_RDRAM_ROW_SIZE;
}

static inline ticks_t hold_of(const traffic_scene_t *scene, uint32_t bytes, bool write)
{
    uint32_t requests = (bytes + REQUEST_BYTES - 1) / REQUEST_BYTES;
    return use(scene, write ? RDP_K_WRITE_HOLD : RDP_K_READ_HOLD, requests) +
           words_in(bytes) * scene->model->ticks[RDP_K_BUS_WORD];
}

typedef struct {
    uint32_t color, depth, pixels;
} piece_t;

/* False if the piece makes this access, and it is not yet time to. */
static inline __attribute__((always_inline)) bool
take_turn(const traffic_t *traffic, const traffic_scene_t *scene, traffic_place_t *place,
          const piece_t *piece, traffic_access_t access, ticks_t limit)
{
    if (!(place->pending & 1u << access)) {
        return true;
    }
    if (place->memory > limit) {
        return false;
    }
    bool write = access >= TRAFFIC_WRITE_COLOR;
    bool depth = access == TRAFFIC_READ_DEPTH || access == TRAFFIC_WRITE_DEPTH;
    ticks_t hold =
        hold_of(scene, piece->pixels << (depth ? DEPTH_SHIFT : traffic->pixel_shift), write);
    if (access == TRAFFIC_WRITE_DEPTH && (place->accesses & WRITES_COLOR) &&
        share_a_bank(piece->color, piece->depth)) {
        hold += use(scene, RDP_K_WRITE_BACK, 1);
    }
    scene->tally->last_request = place->memory;
    place->pending &= ~(1u << access);
    place->memory +=
        hold + scene->bus->request(scene->bus->context, bus_time(traffic, place->memory),
                                   depth ? piece->depth : piece->color, hold, write);
    if (!write) {
        place->memory += use(scene, RDP_K_READ_PAUSE, 1);
        place->ready = place->memory;
    }
    return true;
}

/* The piece has had its turns, and goes through the pipeline. */
static inline void draw_piece(const traffic_t *traffic, const traffic_scene_t *scene,
                              traffic_place_t *place, uint32_t pixels)
{
    static const uint8_t further_accesses[16] = {0, 0, 0, 1, 0, 1, 1, 2, 0, 1, 1, 2, 1, 2, 2, 3};
    ticks_t stalls = use(scene, RDP_K_BUFFER_WAIT, further_accesses[place->accesses]);
    if (traffic->reads) {
        bool reads_depth = traffic->reads & READS_DEPTH;
        stalls += use(scene, RDP_K_DEPTH_WAIT, reads_depth);
        place->ready += use(scene, RDP_K_READ_DELAY, 1);
        place->memory += use(scene, RDP_K_PIECE_PAUSE, 1);
        if (!traffic->two_cycle) {
            place->memory += use(scene, RDP_K_PAUSE_1CYCLE, !(place->accesses & WRITES_DEPTH)) +
                             use(scene, RDP_K_DEPTH_PAUSE_1CYCLE, reads_depth);
        }
    }
    ticks_t entry = MAX(place->pipeline, place->ready);
    place->memory = MAX(place->memory, entry); /* the other half is free from then */
    place->pipeline = entry + (pixels << traffic->two_cycle) * scene->model->clock + stalls;
    place->accesses = 0;
    place->done += pixels;
}

/* Whether it writes some of its stretches and not others. */
static inline bool passes_in_part(const render_span_t *span)
{
    uint32_t written = (uint32_t)__builtin_popcountll(span->color_mask);
    return written && written * RENDER_MASK_PIXELS < span->pixels;
}

static inline ticks_t span_set_up(const traffic_t *traffic, const traffic_scene_t *scene)
{
    const ticks_t *k = scene->model->ticks;
    return k[traffic->two_cycle ? RDP_K_SPAN_2CYCLE : RDP_K_SPAN_1CYCLE] +
           (scene->work->textured ? k[RDP_K_SPAN_TEXTURED] : 0);
}

static bool move_pieces(traffic_t *traffic, const traffic_scene_t *scene, ticks_t limit)
{
    const render_work_t *work = scene->work;
    uint32_t piece_pixels = scene->model->piece_bytes >> traffic->pixel_shift;
    ticks_t set_up = span_set_up(traffic, scene);
    ticks_t pixel_ticks = scene->model->clock << traffic->two_cycle;
    traffic_place_t place = traffic->place;

    for (; place.span < work->span_count; place.span++) {
        const render_span_t *span = &work->spans[place.span];
        uint32_t depth =
            traffic->depth_image + ((span->y * traffic->width + span->x) << DEPTH_SHIFT);
        place.pipeline = MAX(place.pipeline, place.span_start + set_up);
        while (place.done < span->pixels) {
            piece_t piece = {span->address + (place.done << traffic->pixel_shift),
                             depth + (place.done << DEPTH_SHIFT),
                             MIN(span->pixels - place.done, piece_pixels)};
            if (!place.accesses) {
                place.accesses = place.pending =
                    traffic->reads |
                    any_written(span->color_mask, place.done, piece.pixels) * WRITES_COLOR |
                    any_written(span->depth_mask, place.done, piece.pixels) * WRITES_DEPTH;
                place.ready = place.accesses ? place.memory : 0;
            }
            if (!take_turn(traffic, scene, &place, &piece, TRAFFIC_READ_COLOR, limit) ||
                !take_turn(traffic, scene, &place, &piece, TRAFFIC_READ_DEPTH, limit) ||
                !take_turn(traffic, scene, &place, &piece, TRAFFIC_WRITE_COLOR, limit) ||
                !take_turn(traffic, scene, &place, &piece, TRAFFIC_WRITE_DEPTH, limit)) {
                traffic->place = place;
                return false;
            }
            draw_piece(traffic, scene, &place, piece.pixels);
        }
        place.pipeline += use(scene, RDP_K_SPAN_FLUSH, (span->color_mask | span->depth_mask) != 0);

        bool unmeasured = work->textured || span->pixels < LEAST_MEASURED_SPAN;
        cost_charge(scene->tally, RCPSIM_RDP_SETUP, set_up, unmeasured);
        cost_charge(scene->tally, RCPSIM_RDP_MEMORY,
                    place.pipeline - place.span_start - set_up - span->pixels * pixel_ticks,
                    unmeasured || !traffic->measured_size || passes_in_part(span));
        place.span_start = place.pipeline;
        place.pixels_left -= span->pixels;
        place.done = 0;
    }
    cost_charge(scene->tally, RCPSIM_RDP_PIXELS, work->pixels * pixel_ticks, work->textured);
    /* The last piece may have had to wait for its last turn. */
    ticks_t late = MAX(scene->tally->last_request, place.pipeline) - place.pipeline;
    cost_charge(scene->tally, RCPSIM_RDP_MEMORY, late, true);
    traffic->place = place;
    return true;
}

/* --- Fills, copies and loads ---
 *
 * These go past the span buffers at 64 bits a clock, which is more than the bus can take. */

/* Moves what is left of a span, row by row. False if it is not yet time to. */
static inline bool move_bursts(const traffic_t *traffic, const traffic_scene_t *scene,
                               traffic_place_t *place, const render_span_t *span, ticks_t limit)
{
    const cost_model_t *model = scene->model;
    const ticks_t *k = model->ticks;
    bool write = traffic->kind == TRAFFIC_WIDE;
    uint32_t burst_bytes = write ? model->burst_bytes : model->piece_bytes;
    ticks_t overhead =
        write ? k[RDP_K_WIDE_BURST] : k[RDP_K_LOAD_BURST] * burst_bytes / LOAD_BURST_BYTES;
    ticks_t held_overhead = write ? overhead : MIN(overhead, k[RDP_K_READ_HOLD]);

    while (place->done < span->bytes) {
        if (place->memory > limit) {
            return false;
        }
        uint32_t address = span->address + place->done;
        uint32_t bytes = MIN(span->bytes - place->done + address % 8,
                             RCPSIM_RDRAM_ROW_SIZE - address % RCPSIM_RDRAM_ROW_SIZE + address % 8);
        uint32_t size = MIN(bytes, burst_bytes & ~7u);
        ticks_t data = words_in(size) * k[RDP_K_BUS_WORD];
        rdp_bursts_t bursts = {data + held_overhead, data + overhead, limit - place->memory,
                               bytes < 2 * size ? 1 : bytes / size, write};
        ticks_t delay = scene->bus->request_bursts(
            scene->bus->context, bus_time(traffic, place->memory), address, &bursts);
        ticks_t asked = place->memory;
        place->memory += delay + bursts.count * bursts.period;
        scene->tally->last_request = bursts.count > 1 ? place->memory - bursts.period : asked;
        place->done += bursts.count * size - address % 8;
        place->bursts += bursts.count;
    }
    return true;
}

static bool move_streams(traffic_t *traffic, const traffic_scene_t *scene, ticks_t limit)
{
    const render_work_t *work = scene->work;
    const cost_model_t *model = scene->model;
    cost_tally_t *tally = scene->tally;
    bool loads = traffic->kind != TRAFFIC_WIDE;
    ticks_t set_up = model->ticks[loads ? RDP_K_LOAD_ROW : RDP_K_SPAN_WIDE];
    traffic_place_t place = traffic->place;

    for (; place.span < work->span_count; place.span++) {
        const render_span_t *span = &work->spans[place.span];
        place.memory = MAX(place.memory, place.span_start + set_up);
        if ((loads || span->color_mask) && !move_bursts(traffic, scene, &place, span, limit)) {
            traffic->place = place;
            return false;
        }
        ticks_t made = traffic->kind == TRAFFIC_PALETTE ? use(scene, RDP_K_TLUT_ENTRY, span->pixels)
                                                        : words_in(span->bytes) * model->clock;
        place.made += made;
        place.span_start = MAX(place.span_start + set_up + made, place.memory);
        place.pixels_left -= span->pixels;
        place.done = 0;
    }
    ticks_t set_ups = use(scene, loads ? RDP_K_LOAD_ROW : RDP_K_SPAN_WIDE, work->span_count);
    ticks_t total = place.span_start - place.pipeline;
    if (loads) {
        use(scene, RDP_K_LOAD_BURST,
            howmany((uint64_t)place.bursts * model->piece_bytes, LOAD_BURST_BYTES));
        cost_charge(tally, RCPSIM_RDP_LOADS, total, true);
        tally->tmem = place.made;
    } else {
        use(scene, RDP_K_WIDE_BURST, place.bursts);
        cost_charge(tally, RCPSIM_RDP_SETUP, set_ups, true);
        cost_charge(tally, RCPSIM_RDP_PIXELS, place.made, work->textured);
        cost_charge(tally, RCPSIM_RDP_MEMORY, total - set_ups - place.made, true);
    }
    traffic->place = place;
    return true;
}

/* --- A command --- */

static void plan_primitive(traffic_t *traffic, const traffic_scene_t *scene,
                           const rcpsim_rdp_state_t *state)
{
    if (traffic->color_image != state->color_image.address) {
        traffic->color_image = state->color_image.address;
        scene->bus->draws_to(scene->bus->context, bus_time(traffic, 0), traffic->color_image);
    }
    traffic->kind = state->modes.cycle_type >= RCPSIM_COPY ? TRAFFIC_WIDE : TRAFFIC_PIECES;
    traffic->reads = state->modes.image_read * READS_COLOR | state->modes.z_compare * READS_DEPTH;
    traffic->pixel_shift = rdp_pixel_shift(&state->color_image);
    traffic->depth_image = state->depth_address;
    traffic->width = state->color_image.width;
    traffic->two_cycle = state->modes.cycle_type == RCPSIM_2CYCLE;
    traffic->measured_size = state->color_image.size == RCPSIM_16BIT;
    if (traffic->kind == TRAFFIC_PIECES && scene->work->textured) {
        use(scene, RDP_K_SPAN_TEXTURED, scene->work->span_count);
    }
}

void traffic_begin(traffic_t *traffic, const traffic_scene_t *scene, rdp_opcode_t opcode,
                   const rcpsim_rdp_state_t *state, uint64_t cycle)
{
    const ticks_t *spent = scene->tally->by_cause;
    ticks_t set_up = spent[RCPSIM_RDP_SETUP] + spent[RCPSIM_RDP_LOADS];
    /* The memory interface may still be busy with the command before. */
    ticks_t since = MIN(cycle - traffic->start, LONGEST_COMMAND) * RDP_TICKS_PER_CLOCK;
    traffic->place = (traffic_place_t){.pixels_left = scene->work->pixels,
                                       .memory = MAX(traffic->place.memory, since + set_up) - since,
                                       .pipeline = set_up,
                                       .span_start = set_up};
    traffic->start = cycle;
    if (scene->work->action == RENDER_DID_DRAW) {
        plan_primitive(traffic, scene, state);
    } else {
        traffic->kind = opcode == RDP_OP_LOAD_TLUT ? TRAFFIC_PALETTE : TRAFFIC_LOAD;
    }
}

bool traffic_advance(traffic_t *traffic, const traffic_scene_t *scene, uint64_t cycle)
{
    ticks_t limit = (MIN(cycle - traffic->start, LONGEST_COMMAND) + 1) * RDP_TICKS_PER_CLOCK - 1;
    return traffic->kind == TRAFFIC_PIECES ? move_pieces(traffic, scene, limit)
                                           : move_streams(traffic, scene, limit);
}

uint64_t traffic_soonest_end(const traffic_t *traffic, const traffic_scene_t *scene)
{
    const traffic_place_t *place = &traffic->place;
    const cost_model_t *model = scene->model;
    uint32_t spans_left = scene->work->span_count - place->span - 1;
    ticks_t end = 0;
    if (traffic->kind == TRAFFIC_PIECES) {
        uint32_t pixels = (place->pixels_left - place->done) << traffic->two_cycle;
        end = MAX(place->pipeline, place->ready) + pixels * model->clock +
              spans_left * span_set_up(traffic, scene);
    } else {
        /* Rows differ in length only in a triangle, which the pixels' sum allows for. */
        const render_span_t *span = &scene->work->spans[place->span];
        uint64_t bytes = (uint64_t)(place->pixels_left - span->pixels) * span->bytes / span->pixels;
        end = place->memory + bytes / 16 * model->clock;
    }
    /* Each cause's fraction of a clock may be carried over. */
    uint64_t clocks =
        MAX(end / RDP_TICKS_PER_CLOCK, RCPSIM_RDP_CAUSE_COUNT) - RCPSIM_RDP_CAUSE_COUNT;
    return traffic->start + MAX(clocks, place->memory / RDP_TICKS_PER_CLOCK);
}
