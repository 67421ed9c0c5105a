/* The RDP's time model.
 *
 * The pipeline and the memory bus work side by side, so a span takes as long as the slower of the
 * two. The pipeline's time is its pixels and its stalls. The bus's is a series of accesses, each of
 * which pays for its request, its data and, if its bank has another row open, a change of row. */
#include "rdp/cost.h"

#include "rdp/command.h"

#include <sys/param.h>

#define DEPTH_BYTES 2u
#define REQUEST_BYTES 16u /* that a span buffer asks RDRAM for at once */
/* The fit is to 320-pixel spans. Below this, what a span costs once outweighs what they show. */
#define LEAST_MEASURED_SPAN 128u

/* The running total of one command. */
typedef struct {
    ticks_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    ticks_t assumed, tmem;
} tally_t;

/* How the two sides spend one span. */
typedef struct {
    ticks_t stalls; /* of the pipeline */
    ticks_t bus;
} traffic_t;

/* What is the same for every span of a 1- or 2-cycle primitive. */
typedef struct {
    uint32_t piece_pixels, pixel_bytes;
    bool reads_color, reads_depth;
    ticks_t turnaround;
} pipeline_t;

static uint32_t words_in(uint32_t bytes)
{
    return (bytes + 7) / 8;
}

static uint32_t bank_of(uint32_t address)
{
    return address % RCPSIM_RDRAM_SIZE / RCPSIM_RDRAM_BANK_SIZE;
}

static void charge(tally_t *tally, rcpsim_rdp_cause_t cause, ticks_t ticks, bool assumed)
{
    tally->by_cause[cause] += ticks;
    tally->assumed += assumed ? ticks : 0;
}

static inline ticks_t request(const rdp_bus_t *port, uint32_t address, bool write)
{
    return port->request(port->context, address, write);
}

/* The bus time of one access, its row being open. */
static inline ticks_t access_time(const cost_model_t *model, uint32_t bytes, bool write)
{
    uint32_t requests = (bytes + REQUEST_BYTES - 1) / REQUEST_BYTES;
    return requests * model->ticks[write ? RDP_K_WRITE : RDP_K_READ] +
           words_in(bytes) * model->ticks[RDP_K_BUS_WORD];
}

/* The bus time of a run of bytes that goes past the span buffers, in full bursts. */
static inline ticks_t stream(const cost_model_t *model, const rdp_bus_t *port, uint32_t address,
                             uint32_t bytes, bool write)
{
    uint32_t bursts = bytes <= model->burst_bytes ? 1 : (bytes - 1) / model->burst_bytes + 1;
    ticks_t ticks = bursts * model->ticks[write ? RDP_K_WRITE : RDP_K_LOAD_BURST] +
                    words_in((address & 7) + bytes) * model->ticks[RDP_K_BUS_WORD];
    for (uint32_t at = address - address % RCPSIM_RDRAM_ROW_SIZE; at < address + bytes;
         at += RCPSIM_RDRAM_ROW_SIZE) {
        ticks += request(port, at, write);
    }
    return ticks;
}

static ticks_t scan_out(const rdp_bus_t *port, const rcpsim_rdp_state_t *state, ticks_t elapsed)
{
    return port->scan_out(port->context, elapsed, state->color_image.address);
}

/* Whether the renderer wrote any of `count` pixels from the span's pixel `first` on. */
static inline bool any_written(uint64_t mask, uint32_t first, uint32_t count)
{
    uint32_t low = first / RENDER_MASK_PIXELS & 63;
    uint32_t high = (first + count - 1) / RENDER_MASK_PIXELS & 63;
    return (mask & UINT64_MAX >> (63 - high)) >> low != 0;
}

/* A span goes through the span buffers in pieces. Each reads colour and depth if the mode asks,
 * and writes them if any of its pixels passed. */
static traffic_t move_pieces(const cost_model_t *model, const rdp_bus_t *port,
                             const rcpsim_rdp_state_t *state, const pipeline_t *pipeline,
                             const render_span_t *span, ticks_t pixel_ticks)
{
    const ticks_t *k = model->ticks;
    uint32_t depth_start =
        state->depth_address + (span->y * state->color_image.width + span->x) * DEPTH_BYTES;
    uint32_t reads = pipeline->reads_color + pipeline->reads_depth;
    traffic_t traffic = {0};

    for (uint32_t first = 0; first < span->pixels; first += pipeline->piece_pixels) {
        uint32_t left = span->pixels - first;
        uint32_t pixels = MIN(left, pipeline->piece_pixels);
        uint32_t color = span->address + first * pipeline->pixel_bytes;
        uint32_t depth = depth_start + first * DEPTH_BYTES;
        bool writes_color = any_written(span->color_mask, first, pixels);
        bool writes_depth = any_written(span->depth_mask, first, pixels);
        uint32_t writes = writes_color + writes_depth;
        if (reads + writes == 0) {
            continue;
        }

        ticks_t bus = k[reads ? RDP_K_READ_LATENCY : RDP_K_WRITE_LATENCY];
        ticks_t misses = 0;
        if (pipeline->reads_color) {
            bus += access_time(model, pixels * pipeline->pixel_bytes, false);
            misses += request(port, color, false);
        }
        if (pipeline->reads_depth) {
            bus += access_time(model, pixels * DEPTH_BYTES, false);
            misses += request(port, depth, false);
            /* The pipeline cannot start on a piece until its depth is there. */
            traffic.stalls += k[RDP_K_DEPTH_STALL];
            bus += writes_color && !writes_depth ? pipeline->turnaround : 0;
        }
        if (writes_color) {
            bus += access_time(model, pixels * pipeline->pixel_bytes, true);
            misses += request(port, color, true);
        }
        if (writes_depth) {
            bus += access_time(model, pixels * DEPTH_BYTES, true);
            ticks_t miss = request(port, depth, true);
            /* Other written rows settle while the bus is idle between pieces. */
            bool unsettled = miss && writes_color && bank_of(color) == bank_of(depth);
            misses += miss + (unsettled ? k[RDP_K_ROW_WRITE_BACK] : 0);
        }
        bus += misses;
        traffic.stalls += (reads + writes - 1) * k[RDP_K_ACCESS_STALL];
        if (model->video) {
            /* A lone access leaves gaps enough for the video interface. */
            ticks_t video = scan_out(port, state, MAX(bus, pixels * pixel_ticks));
            bus += video * (reads + writes - 1) / (reads + writes);
        }
        traffic.bus += bus;
    }
    if (span->color_mask | span->depth_mask) {
        traffic.stalls += k[RDP_K_SPAN_FLUSH];
    }
    return traffic;
}

/* Whether it writes some of its stretches and not others. */
static bool passes_in_part(const render_span_t *span)
{
    uint32_t written = (uint32_t)__builtin_popcountll(span->color_mask);
    return written && written * RENDER_MASK_PIXELS < span->pixels;
}

static void time_pipeline_spans(const cost_model_t *model, const rdp_bus_t *port,
                                const rcpsim_rdp_state_t *state, const render_work_t *work,
                                tally_t *tally)
{
    bool two_cycle = state->modes.cycle_type == RCPSIM_2CYCLE;
    uint32_t size_shift = rdp_pixel_shift(&state->color_image);
    pipeline_t pipeline = {
        .piece_pixels = model->piece_bytes >> size_shift,
        .pixel_bytes = 1u << size_shift,
        .reads_color = state->modes.image_read,
        .reads_depth = state->modes.z_compare,
        .turnaround = two_cycle ? 0 : model->ticks[RDP_K_TURNAROUND],
    };
    ticks_t pixel_ticks = two_cycle ? 2 * RDP_TICKS_PER_CLOCK : RDP_TICKS_PER_CLOCK;
    ticks_t span_ticks = model->ticks[two_cycle ? RDP_K_SPAN_2CYCLE : RDP_K_SPAN_1CYCLE];
    bool measured_size = state->color_image.size == RCPSIM_16BIT;
    /* With nothing to read, the bus may finish while the next primitive is set up. */
    ticks_t grace =
        pipeline.reads_color || pipeline.reads_depth ? 0 : model->ticks[RDP_K_RECTANGLE];

    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        traffic_t traffic = move_pieces(model, port, state, &pipeline, span, pixel_ticks);
        ticks_t unstalled = span->pixels * pixel_ticks + span_ticks;
        ticks_t stalled = unstalled + traffic.stalls;
        ticks_t total = MAX(stalled + grace, traffic.bus) - grace;
        grace -= MAX(total, traffic.bus) - total;
        bool unmeasured = work->textured || span->pixels < LEAST_MEASURED_SPAN;
        charge(tally, RCPSIM_RDP_SETUP, span_ticks, unmeasured);
        charge(tally, RCPSIM_RDP_MEMORY, total - unstalled,
               unmeasured || !measured_size || passes_in_part(span));
    }
    charge(tally, RCPSIM_RDP_PIXELS, work->pixels * pixel_ticks, work->textured);
}

/* Fill and copy mode make 64 bits a clock, which is more than the bus can take. */
static void time_wide_spans(const cost_model_t *model, const rdp_bus_t *port,
                            const rcpsim_rdp_state_t *state, const render_work_t *work,
                            tally_t *tally)
{
    ticks_t pixels = 0;
    ticks_t waits = 0;
    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        ticks_t made = (ticks_t)words_in(span->bytes) * RDP_TICKS_PER_CLOCK;
        ticks_t bus = span->color_mask ? stream(model, port, span->address, span->bytes, true) : 0;
        bus += model->video ? scan_out(port, state, bus) : 0;
        pixels += made;
        waits += MAX(made, bus) - made;
    }
    charge(tally, RCPSIM_RDP_PIXELS, pixels, work->textured);
    charge(tally, RCPSIM_RDP_MEMORY, waits, true);
    charge(tally, RCPSIM_RDP_SETUP, work->span_count * model->ticks[RDP_K_SPAN_WIDE], true);
}

static void time_primitive(const cost_model_t *model, const rdp_bus_t *port, rdp_opcode_t opcode,
                           const rcpsim_rdp_state_t *state, const render_work_t *work,
                           tally_t *tally)
{
    const ticks_t *k = model->ticks;
    if (rdp_is_triangle(opcode)) {
        ticks_t words = rdp_opcode_length(opcode) * k[RDP_K_TRIANGLE_WORD];
        charge(tally, RCPSIM_RDP_SETUP, k[RDP_K_TRIANGLE] + words, true);
    } else {
        charge(tally, RCPSIM_RDP_SETUP, k[RDP_K_RECTANGLE], false);
    }
    uint64_t empty_rows =
        work->rows_above + MAX(work->rows_walked, work->span_count) - work->span_count;
    charge(tally, RCPSIM_RDP_SETUP, empty_rows * k[RDP_K_EMPTY_ROW], false);
    charge(tally, RCPSIM_RDP_SYNCS, state->modes.atomic ? k[RDP_K_ATOMIC] : 0, false);

    if (state->modes.cycle_type >= RCPSIM_COPY) {
        time_wide_spans(model, port, state, work, tally);
    } else {
        time_pipeline_spans(model, port, state, work, tally);
    }
}

static void time_load(const cost_model_t *model, const rdp_bus_t *port, rdp_opcode_t opcode,
                      const rcpsim_rdp_state_t *state, const render_work_t *work, tally_t *tally)
{
    const ticks_t *k = model->ticks;
    ticks_t total = k[RDP_K_LOAD] + (work->span_count ? k[RDP_K_READ_LATENCY] : 0);
    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        ticks_t stores = opcode == RDP_OP_LOAD_TLUT
                             ? span->pixels * k[RDP_K_TLUT_ENTRY]
                             : (ticks_t)words_in(span->bytes) * RDP_TICKS_PER_CLOCK;
        ticks_t bus = stream(model, port, span->address, span->bytes, false);
        bus += model->video ? scan_out(port, state, bus) : 0;
        total += k[RDP_K_LOAD_ROW] + MAX(stores, bus);
        tally->tmem += stores;
    }
    charge(tally, RCPSIM_RDP_LOADS, total, true);
}

static void time_other(const cost_model_t *model, rdp_opcode_t opcode, tally_t *tally)
{
    const ticks_t *k = model->ticks;
    switch (opcode) {
    case RDP_OP_SYNC_LOAD: charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_LOAD], false); break;
    case RDP_OP_SYNC_TILE: charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_TILE], false); break;
    case RDP_OP_SYNC_PIPE: charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_PIPE], false); break;
    case RDP_OP_SYNC_FULL: charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_FULL], true); break;
    default: charge(tally, RCPSIM_RDP_SETUP, k[RDP_K_SETTING], false); break;
    }
}

/* Stretches a tally by the time percentage, and turns it into whole clocks. */
static void settle(cost_model_t *model, const tally_t *tally, cost_t *cost)
{
    const uint64_t unit = 100 * RDP_TICKS_PER_CLOCK;
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        if (tally->by_cause[cause]) {
            uint64_t owed = tally->by_cause[cause] * model->time_percent + model->remainder[cause];
            model->remainder[cause] = owed % unit;
            cost->by_cause[cause] = owed / unit;
            cost->total += owed / unit;
        }
    }
    uint64_t assumed = (tally->assumed * model->time_percent + unit / 2) / unit;
    cost->assumed = MIN(assumed, cost->total);
    cost->tmem = tally->tmem * model->time_percent / unit;
}

void cost_of_command(cost_model_t *model, const rdp_bus_t *port, uint64_t word,
                     const rcpsim_rdp_state_t *state, const render_work_t *work, cost_t *cost)
{
    /* A clock moves at most 64 bits, and passes at most one row. */
    bool by_pixel = work->action == RENDER_DID_DRAW && state->modes.cycle_type < RCPSIM_COPY;
    *cost = (cost_t){.least = 1 + work->rows_above + work->rows_walked +
                              (by_pixel ? work->pixels : work->pixels / 16)};
    if (model->ideal) {
        return;
    }
    tally_t tally = {0};
    switch (work->action) {
    case RENDER_DID_DRAW: time_primitive(model, port, rdp_opcode(word), state, work, &tally); break;
    case RENDER_DID_LOAD: time_load(model, port, rdp_opcode(word), state, work, &tally); break;
    case RENDER_DID_SET: time_other(model, rdp_opcode(word), &tally); break;
    }
    settle(model, &tally, cost);
}

uint64_t cost_of_fetch(const cost_model_t *model, uint32_t words, bool from_dmem)
{
    if (model->ideal) {
        return 0;
    }
    ticks_t ticks = model->ticks[from_dmem ? RDP_K_FETCH_DMEM : RDP_K_FETCH_RDRAM] +
                    words * model->ticks[RDP_K_BUS_WORD];
    return ticks * model->time_percent / (100 * RDP_TICKS_PER_CLOCK);
}

void cost_init(cost_model_t *model, const rdp_timing_t *timing)
{
    *model = (cost_model_t){
        .piece_bytes = (uint32_t)timing->constants[RDP_K_PIECE_BYTES],
        .burst_bytes = (uint32_t)timing->constants[RDP_K_BURST_BYTES],
        .time_percent = timing->time_percent,
        .ideal = timing->model == RCPSIM_TIMING_IDEAL,
        .video = timing->model == RCPSIM_TIMING_VIDEO,
    };
    for (rdp_constant_index_t i = 0; i < RDP_K_COUNT; i++) {
        double value = timing->constants[i];
        model->ticks[i] = value > 0 ? (ticks_t)(value * RDP_TICKS_PER_CLOCK) : 0;
    }
}
