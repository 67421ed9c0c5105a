/* The RDP's time model.
 *
 * The pipeline and the memory bus work side by side, so a span takes as long as the slower of the
 * two. The pipeline's time is its pixels and its stalls. The bus's is a series of accesses, each of
 * which pays for its request, its data and, if its bank has another row open, a change of row. */
#include "rdp/cost.h"

#include "rdp/command.h"

#include <sys/param.h>

#define TICKS_PER_CLOCK 256u
#define ROW_SHIFT 11
#define BANK_SHIFT 20
#define NO_ROW UINT32_MAX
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

static ticks_t longer(ticks_t a, ticks_t b)
{
    return MAX(a, b);
}

static uint32_t words_in(uint32_t bytes)
{
    return (bytes + 7) / 8;
}

static uint32_t bank_of(uint32_t address)
{
    return address >> BANK_SHIFT & (COST_BANKS - 1);
}

static void charge(tally_t *tally, rcpsim_rdp_cause_t cause, ticks_t ticks, bool assumed)
{
    tally->by_cause[cause] += ticks;
    tally->assumed += assumed ? ticks : 0;
}

/* Opens the row that holds `address`, and returns what that took. */
static inline ticks_t open_row(cost_model_t *model, uint32_t address)
{
    uint32_t *open = &model->open_rows[bank_of(address)];
    ticks_t ticks = *open == address >> ROW_SHIFT ? 0 : model->ticks[RDP_K_ROW_MISS];
    *open = address >> ROW_SHIFT;
    return ticks;
}

/* The bus time of one access, its row being open. */
static inline ticks_t access_time(const cost_model_t *model, uint32_t bytes, bool write)
{
    uint32_t requests = (bytes + REQUEST_BYTES - 1) / REQUEST_BYTES;
    return requests * model->ticks[write ? RDP_K_WRITE : RDP_K_READ] +
           words_in(bytes) * model->ticks[RDP_K_BUS_WORD];
}

/* The bus time of a run of bytes that goes past the span buffers, in full bursts. */
static inline ticks_t stream(cost_model_t *model, uint32_t address, uint32_t bytes, bool write)
{
    uint32_t bursts = bytes <= model->burst_bytes ? 1 : (bytes - 1) / model->burst_bytes + 1;
    ticks_t ticks = bursts * model->ticks[write ? RDP_K_WRITE : RDP_K_LOAD_BURST] +
                    words_in((address & 7) + bytes) * model->ticks[RDP_K_BUS_WORD];
    for (uint32_t at = address >> ROW_SHIFT << ROW_SHIFT; at < address + bytes;
         at += 1u << ROW_SHIFT) {
        ticks += open_row(model, at);
    }
    return ticks;
}

/* Lets `elapsed` pass for the video interface, whose reads close the RDP's row in their bank.
 * Returns how long they held the bus. */
static ticks_t scan_out(cost_model_t *model, const rcpsim_rdp_state_t *state, ticks_t elapsed)
{
    ticks_t period = model->ticks[RDP_K_VIDEO_PERIOD];
    model->since_video_read += elapsed;
    if (model->since_video_read < period) {
        return 0;
    }
    uint64_t reads = model->since_video_read / period;
    model->since_video_read %= period;
    uint32_t bank =
        model->video_bank < 0 ? bank_of(state->color_image.address) : (uint32_t)model->video_bank;
    model->open_rows[bank] = NO_ROW;
    return reads * model->ticks[RDP_K_VIDEO_BURST];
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
static traffic_t move_pieces(cost_model_t *model, const rcpsim_rdp_state_t *state,
                             const pipeline_t *pipeline, const render_span_t *span,
                             ticks_t pixel_ticks)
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
            misses += open_row(model, color);
        }
        if (pipeline->reads_depth) {
            bus += access_time(model, pixels * DEPTH_BYTES, false);
            misses += open_row(model, depth);
            /* The pipeline cannot start on a piece until its depth is there. */
            traffic.stalls += k[RDP_K_DEPTH_STALL];
            bus += writes_color && !writes_depth ? pipeline->turnaround : 0;
        }
        if (writes_color) {
            bus += access_time(model, pixels * pipeline->pixel_bytes, true);
            misses += open_row(model, color);
        }
        if (writes_depth) {
            bus += access_time(model, pixels * DEPTH_BYTES, true);
            ticks_t miss = open_row(model, depth);
            /* Other written rows settle while the bus is idle between pieces. */
            bool unsettled = miss && writes_color && bank_of(color) == bank_of(depth);
            misses += miss + (unsettled ? k[RDP_K_ROW_WRITE_BACK] : 0);
        }
        bus += misses;
        traffic.stalls += (reads + writes - 1) * k[RDP_K_ACCESS_STALL];
        if (model->video) {
            /* A lone access leaves gaps enough for the video interface. */
            ticks_t video = scan_out(model, state, longer(bus, pixels * pixel_ticks));
            bus += video * (reads + writes - 1) / (reads + writes);
        }
        traffic.bus += bus;
    }
    if (span->color_mask | span->depth_mask) {
        traffic.stalls += k[RDP_K_SPAN_FLUSH];
    }
    return traffic;
}

static void time_pipeline_spans(cost_model_t *model, const rcpsim_rdp_state_t *state,
                                const render_work_t *work, tally_t *tally)
{
    bool two_cycle = state->modes.cycle_type == RCPSIM_2CYCLE;
    uint32_t size_shift = state->color_image.size > RCPSIM_8BIT ? state->color_image.size - 1u : 0;
    pipeline_t pipeline = {
        .piece_pixels = model->piece_bytes >> size_shift,
        .pixel_bytes = 1u << size_shift,
        .reads_color = state->modes.image_read,
        .reads_depth = state->modes.z_compare,
        .turnaround = two_cycle ? 0 : model->ticks[RDP_K_TURNAROUND],
    };
    ticks_t pixel_ticks = two_cycle ? 2 * TICKS_PER_CLOCK : TICKS_PER_CLOCK;
    ticks_t span_ticks = model->ticks[two_cycle ? RDP_K_SPAN_2CYCLE : RDP_K_SPAN_1CYCLE];
    bool measured_size = state->color_image.size == RCPSIM_16BIT;
    /* With nothing to read, the bus may finish while the next primitive is set up. */
    ticks_t grace =
        pipeline.reads_color || pipeline.reads_depth ? 0 : model->ticks[RDP_K_RECTANGLE];

    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        traffic_t traffic = move_pieces(model, state, &pipeline, span, pixel_ticks);
        ticks_t unstalled = span->pixels * pixel_ticks + span_ticks;
        ticks_t stalled = unstalled + traffic.stalls;
        ticks_t total = longer(stalled + grace, traffic.bus) - grace;
        grace -= longer(total, traffic.bus) - total;
        bool is_short = span->pixels < LEAST_MEASURED_SPAN;
        charge(tally, RCPSIM_RDP_SETUP, span_ticks, is_short);
        charge(tally, RCPSIM_RDP_MEMORY, total - unstalled, is_short || !measured_size);
    }
    charge(tally, RCPSIM_RDP_PIXELS, work->pixels * pixel_ticks, false);
}

/* Fill and copy mode make 64 bits a clock, which is more than the bus can take. */
static void time_wide_spans(cost_model_t *model, const rcpsim_rdp_state_t *state,
                            const render_work_t *work, tally_t *tally)
{
    ticks_t pixels = 0;
    ticks_t waits = 0;
    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        ticks_t made = (ticks_t)words_in(span->bytes) * TICKS_PER_CLOCK;
        ticks_t bus = span->color_mask ? stream(model, span->address, span->bytes, true) : 0;
        bus += model->video ? scan_out(model, state, bus) : 0;
        pixels += made;
        waits += longer(made, bus) - made;
    }
    charge(tally, RCPSIM_RDP_PIXELS, pixels, false);
    charge(tally, RCPSIM_RDP_MEMORY, waits, true);
    charge(tally, RCPSIM_RDP_SETUP, work->span_count * model->ticks[RDP_K_SPAN_WIDE], true);
}

static void time_primitive(cost_model_t *model, rdp_opcode_t opcode,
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
        work->rows_above + longer(work->rows_walked, work->span_count) - work->span_count;
    charge(tally, RCPSIM_RDP_SETUP, empty_rows * k[RDP_K_EMPTY_ROW], false);
    charge(tally, RCPSIM_RDP_SYNCS, state->modes.atomic ? k[RDP_K_ATOMIC] : 0, false);

    if (state->modes.cycle_type >= RCPSIM_COPY) {
        time_wide_spans(model, state, work, tally);
    } else {
        time_pipeline_spans(model, state, work, tally);
    }
}

static void time_load(cost_model_t *model, rdp_opcode_t opcode, const rcpsim_rdp_state_t *state,
                      const render_work_t *work, tally_t *tally)
{
    const ticks_t *k = model->ticks;
    ticks_t total = k[RDP_K_LOAD] + (work->span_count ? k[RDP_K_READ_LATENCY] : 0);
    for (uint32_t i = 0; i < work->span_count; i++) {
        const render_span_t *span = &work->spans[i];
        ticks_t stores = opcode == RDP_OP_LOAD_TLUT
                             ? span->pixels * k[RDP_K_TLUT_ENTRY]
                             : (ticks_t)words_in(span->bytes) * TICKS_PER_CLOCK;
        ticks_t bus = stream(model, span->address, span->bytes, false);
        bus += model->video ? scan_out(model, state, bus) : 0;
        total += k[RDP_K_LOAD_ROW] + longer(stores, bus);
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
    const uint64_t unit = 100 * TICKS_PER_CLOCK;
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

void cost_of_command(cost_model_t *model, uint64_t word, const rcpsim_rdp_state_t *state,
                     const render_work_t *work, cost_t *cost)
{
    *cost = (cost_t){0};
    if (model->ideal) {
        return;
    }
    tally_t tally = {0};
    switch (work->action) {
    case RENDER_DID_DRAW: time_primitive(model, rdp_opcode(word), state, work, &tally); break;
    case RENDER_DID_LOAD: time_load(model, rdp_opcode(word), state, work, &tally); break;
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
    return ticks * model->time_percent / (100 * TICKS_PER_CLOCK);
}

double cost_constant(const rdp_timing_t *timing, rdp_constant_index_t index)
{
    const rdp_constant_t *constant = rdp_constant(index);
    double value = timing->constants[index];
    if (value > constant->most) {
        return constant->most;
    }
    return MAX(value, constant->least);
}

void cost_init(cost_model_t *model, const rdp_timing_t *timing)
{
    *model = (cost_model_t){
        .piece_bytes = (uint32_t)cost_constant(timing, RDP_K_PIECE_BYTES),
        .burst_bytes = (uint32_t)cost_constant(timing, RDP_K_BURST_BYTES),
        .time_percent = timing->time_percent,
        .video_bank = (int32_t)cost_constant(timing, RDP_K_VIDEO_BANK),
        .ideal = timing->model == RDP_MODEL_IDEAL,
        .video = timing->model == RDP_MODEL_VIDEO,
    };
    for (rdp_constant_index_t i = 0; i < RDP_K_COUNT; i++) {
        double value = cost_constant(timing, i);
        model->ticks[i] = value > 0 ? (ticks_t)(value * TICKS_PER_CLOCK) : 0;
    }
    for (size_t i = 0; i < COST_BANKS; i++) {
        model->open_rows[i] = NO_ROW;
    }
}
