#include "rdp/traffic.h"

#include "rdp/command.h"

#include <string.h>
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

/* The bits of a span's masks for `count` pixels from its pixel `first` on. */
static inline uint64_t mask_for(uint32_t first, uint32_t count)
{
    uint32_t low = first / RENDER_MASK_PIXELS & 63;
    uint32_t high = (first + count - 1) / RENDER_MASK_PIXELS & 63;
    return (UINT64_C(2) << high) - (UINT64_C(1) << low);
}

static inline bool share_a_bank(uint32_t address, uint32_t other)
{
    uint32_t difference = (address ^ other) % RCPSIM_RDRAM_SIZE;
    return difference < RCPSIM_RDRAM_BANK_SIZE && difference >= RCPSIM_RDRAM_ROW_SIZE;
}

/* Works out the tolls for the modes that `traffic` holds. */
static void set_tolls(traffic_t *traffic, const cost_model_t *model)
{
    bool reads = traffic->reads;
    bool reads_depth = traffic->reads & READS_DEPTH;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t accesses = traffic->reads | i * WRITES_COLOR;
        uint32_t further_accesses = accesses ? __builtin_popcount(accesses) - 1 : 0;
        uint64_t uses[RDP_K_COUNT];
        memset(uses + TRAFFIC_FIRST_TOLL, 0, sizeof traffic->tolls[i].uses);
        traffic_toll_t *toll = &traffic->tolls[i];
        toll->stalls = cost_use(model, uses, RDP_K_BUFFER_WAIT, further_accesses) +
                       cost_use(model, uses, RDP_K_DEPTH_WAIT, reads_depth);
        toll->delay = cost_use(model, uses, RDP_K_READ_DELAY, reads);
        toll->pause = cost_use(model, uses, RDP_K_PIECE_PAUSE, reads);
        if (reads && !traffic->two_cycle) {
            toll->pause += cost_use(model, uses, RDP_K_PAUSE_1CYCLE, !(accesses & WRITES_DEPTH)) +
                           cost_use(model, uses, RDP_K_DEPTH_PAUSE_1CYCLE, reads_depth);
        }
        memcpy(toll->uses, uses + TRAFFIC_FIRST_TOLL, sizeof toll->uses);
    }
    traffic->has_tolls = true;
}

typedef struct {
    uint32_t color, depth, pixels;
    uint32_t writes, pending; /* a bit for each access */
} piece_t;

/* False if the piece has yet to make this access, and it is not yet time to. */
static inline __attribute__((always_inline)) bool take_turn(traffic_t *traffic,
                                                            const traffic_scene_t *scene,
                                                            const piece_t *piece,
                                                            traffic_access_t access, ticks_t limit)
{
    traffic_place_t *place = &traffic->place;
    if (!(piece->pending & 1u << access)) {
        return true;
    }
    ticks_t asked = place->memory;
    if (asked > limit) {
        place->pending = piece->pending >> access << access;
        return false;
    }
    bool write = access >= TRAFFIC_WRITE_COLOR;
    bool depth = access == TRAFFIC_READ_DEPTH || access == TRAFFIC_WRITE_DEPTH;
    uint32_t bytes = piece->pixels << (depth ? DEPTH_SHIFT : traffic->pixel_shift);
    ticks_t hold =
        use(scene, write ? RDP_K_WRITE_HOLD : RDP_K_READ_HOLD, howmany(bytes, REQUEST_BYTES)) +
        words_in(bytes) * scene->model->ticks[RDP_K_BUS_WORD];
    if (access == TRAFFIC_WRITE_DEPTH && (piece->writes & WRITES_COLOR) &&
        share_a_bank(piece->color, piece->depth)) {
        hold += use(scene, RDP_K_WRITE_BACK, 1);
    }
    scene->tally->last_request = asked;
    place->memory = asked + hold + (write ? 0 : use(scene, RDP_K_READ_PAUSE, 1));
    ticks_t delay = scene->bus->request(scene->bus->context, bus_time(traffic, asked),
                                        depth ? piece->depth : piece->color, hold, write);
    place->memory += delay;
    if (!write) {
        place->ready = place->memory;
    }
    return true;
}

/* The piece has had its turns, and goes through the pipeline. */
static inline void draw_piece(traffic_t *restrict traffic, uint64_t *restrict uses,
                              const piece_t *piece)
{
    traffic_place_t *place = &traffic->place;
    const traffic_toll_t *toll = &traffic->tolls[piece->writes / WRITES_COLOR];
    for (uint32_t i = 0; i < TRAFFIC_TOLL_COUNT; i++) {
        uses[TRAFFIC_FIRST_TOLL + i] += toll->uses[i];
    }
    ticks_t entry = MAX(place->pipeline, place->ready + toll->delay);
    /* The other half is free from then. */
    place->memory = MAX(place->memory + toll->pause, entry);
    place->pipeline = entry + piece->pixels * traffic->pixel_ticks + toll->stalls;
    place->pending = 0;
    place->done += piece->pixels;
}

/* Moves the next piece of a span, or what is left of it. False if it is not yet time to. */
static inline __attribute__((always_inline)) bool move_piece(traffic_t *traffic,
                                                             const traffic_scene_t *scene,
                                                             const render_span_t *span,
                                                             ticks_t limit)
{
    traffic_place_t *place = &traffic->place;
    uint32_t pixel = span->y * traffic->width + span->x + place->done;
    piece_t piece = {.color = span->address + (place->done << traffic->pixel_shift),
                     .depth = traffic->depth_image + (pixel << DEPTH_SHIFT),
                     .pixels = MIN(span->pixels - place->done, traffic->piece_pixels),
                     .pending = place->pending};
    uint64_t mask = mask_for(place->done, piece.pixels);
    piece.writes = ((span->color_mask & mask) != 0) * WRITES_COLOR |
                   ((span->depth_mask & mask) != 0) * WRITES_DEPTH;
    if (!piece.pending) {
        piece.pending = traffic->reads | piece.writes;
        place->ready = piece.pending ? place->memory : 0;
    }
    if (!take_turn(traffic, scene, &piece, TRAFFIC_READ_COLOR, limit) ||
        !take_turn(traffic, scene, &piece, TRAFFIC_READ_DEPTH, limit) ||
        !take_turn(traffic, scene, &piece, TRAFFIC_WRITE_COLOR, limit) ||
        !take_turn(traffic, scene, &piece, TRAFFIC_WRITE_DEPTH, limit)) {
        return false;
    }
    draw_piece(traffic, scene->uses, &piece);
    return true;
}

/* Whether it writes some of its stretches and not others. */
static inline bool passes_in_part(const render_span_t *span)
{
    uint32_t written = (uint32_t)__builtin_popcountll(span->color_mask);
    return written && written * RENDER_MASK_PIXELS < span->pixels;
}

static inline void end_span(traffic_t *traffic, const traffic_scene_t *scene,
                            const render_span_t *span)
{
    traffic_place_t *place = &traffic->place;
    place->pipeline += use(scene, RDP_K_SPAN_FLUSH, (span->color_mask | span->depth_mask) != 0);
    if (span->pixels >= traffic->least_measured_span) {
        place->measured_set_up += traffic->span_set_up;
        if (traffic->measured_size && !passes_in_part(span)) {
            place->measured_memory += place->pipeline - place->span_start - traffic->span_set_up -
                                      span->pixels * traffic->pixel_ticks;
        }
    }
    place->span_start = place->pipeline;
    place->pipeline += traffic->span_set_up;
    place->pixels_left -= span->pixels;
    place->done = 0;
    place->span++;
}

static void charge_pieces(const traffic_t *traffic, const traffic_scene_t *scene)
{
    const traffic_place_t *place = &traffic->place;
    cost_tally_t *tally = scene->tally;
    ticks_t set_ups = scene->work->span_count * traffic->span_set_up;
    ticks_t pixels = scene->work->pixels * traffic->pixel_ticks;
    /* The last piece may have had to wait for its last turn. */
    ticks_t total = MAX(tally->last_request, place->span_start) - place->first_span_start;
    cost_charge(tally, RCPSIM_RDP_SETUP, place->measured_set_up, false);
    cost_charge(tally, RCPSIM_RDP_SETUP, set_ups - place->measured_set_up, true);
    cost_charge(tally, RCPSIM_RDP_PIXELS, pixels, scene->work->textured);
    cost_charge(tally, RCPSIM_RDP_MEMORY, place->measured_memory, false);
    cost_charge(tally, RCPSIM_RDP_MEMORY, total - set_ups - pixels - place->measured_memory, true);
}

static bool move_pieces(traffic_t *traffic, const traffic_scene_t *scene, ticks_t limit)
{
    const render_work_t *work = scene->work;
    const render_span_t *end = work->spans + work->span_count;
    for (const render_span_t *span = work->spans + traffic->place.span; span < end; span++) {
        do {
            if (!move_piece(traffic, scene, span, limit)) {
                return false;
            }
        } while (traffic->place.done < span->pixels);
        end_span(traffic, scene, span);
    }
    charge_pieces(traffic, scene);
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
    traffic_place_t *place = &traffic->place;

    for (; place->span < work->span_count; place->span++) {
        const render_span_t *span = &work->spans[place->span];
        place->memory = MAX(place->memory, place->span_start + set_up);
        if ((loads || span->color_mask) && !move_bursts(traffic, scene, place, span, limit)) {
            return false;
        }
        ticks_t made = traffic->kind == TRAFFIC_PALETTE ? use(scene, RDP_K_TLUT_ENTRY, span->pixels)
                                                        : words_in(span->bytes) * model->clock;
        place->made += made;
        place->span_start = MAX(place->span_start + set_up + made, place->memory);
        place->pixels_left -= span->pixels;
        place->done = 0;
    }
    ticks_t set_ups = use(scene, loads ? RDP_K_LOAD_ROW : RDP_K_SPAN_WIDE, work->span_count);
    ticks_t total = place->span_start - place->first_span_start;
    if (loads) {
        use(scene, RDP_K_LOAD_BURST,
            howmany((uint64_t)place->bursts * model->piece_bytes, LOAD_BURST_BYTES));
        cost_charge(tally, RCPSIM_RDP_LOADS, total, true);
        tally->tmem = place->made;
    } else {
        use(scene, RDP_K_WIDE_BURST, place->bursts);
        cost_charge(tally, RCPSIM_RDP_SETUP, set_ups, true);
        cost_charge(tally, RCPSIM_RDP_PIXELS, place->made, work->textured);
        cost_charge(tally, RCPSIM_RDP_MEMORY, total - set_ups - place->made, true);
    }
    return true;
}

/* --- A command --- */

static void plan_pieces(traffic_t *traffic, const traffic_scene_t *scene,
                        const rcpsim_rdp_state_t *state)
{
    const cost_model_t *model = scene->model;
    const render_work_t *work = scene->work;
    uint32_t reads = state->modes.image_read * READS_COLOR | state->modes.z_compare * READS_DEPTH;
    bool two_cycle = state->modes.cycle_type == RCPSIM_2CYCLE;
    if (!traffic->has_tolls || traffic->reads != reads || traffic->two_cycle != two_cycle) {
        traffic->reads = reads;
        traffic->two_cycle = two_cycle;
        set_tolls(traffic, model);
    }
    traffic->pixel_shift = rdp_pixel_shift(&state->color_image);
    traffic->piece_pixels = model->piece_bytes >> traffic->pixel_shift;
    traffic->depth_image = state->depth_address;
    traffic->width = state->color_image.width;
    traffic->measured_size = state->color_image.size == RCPSIM_16BIT;
    traffic->least_measured_span = work->textured ? UINT32_MAX : LEAST_MEASURED_SPAN;
    traffic->pixel_ticks = model->clock << two_cycle;
    traffic->span_set_up = model->ticks[two_cycle ? RDP_K_SPAN_2CYCLE : RDP_K_SPAN_1CYCLE];
    if (work->textured) {
        use(scene, RDP_K_SPAN_TEXTURED, work->span_count);
        traffic->span_set_up += model->ticks[RDP_K_SPAN_TEXTURED];
    }
    traffic->place.pipeline += traffic->span_set_up;
}

static void plan_primitive(traffic_t *traffic, const traffic_scene_t *scene,
                           const rcpsim_rdp_state_t *state)
{
    if (traffic->color_image != state->color_image.address) {
        traffic->color_image = state->color_image.address;
        scene->bus->draws_to(scene->bus->context, bus_time(traffic, 0), traffic->color_image);
    }
    traffic->kind = state->modes.cycle_type >= RCPSIM_COPY ? TRAFFIC_WIDE : TRAFFIC_PIECES;
    if (traffic->kind == TRAFFIC_PIECES) {
        plan_pieces(traffic, scene, state);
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
                                       .span_start = set_up,
                                       .first_span_start = set_up};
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
        end = MAX(place->pipeline, place->ready) +
              (place->pixels_left - place->done) * traffic->pixel_ticks +
              spans_left * traffic->span_set_up;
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
