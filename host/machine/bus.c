#include "host/machine/bus.h"

#include <string.h>

_Static_assert(RSP_TICKS_PER_CYCLE == CHANNEL_TICKS && RDP_TICKS_PER_CLOCK == CHANNEL_TICKS,
               "one tick for all");

#define CYCLES(usual, low, high) .value = (usual), .most = 10000, .fast = (low), .slow = (high)
#define KNOWN(usual) CYCLES(usual, usual, usual)

/* docs/accuracy.md gives the evidence. */
static const rcpsim_timing_constant_t constants[BUS_K_COUNT] = {
    [BUS_K_READ] = {"bus.read", "cycles that a read holds the bus, besides its data",
                    RCPSIM_DOCUMENTED, KNOWN(3)},
    [BUS_K_WRITE] = {"bus.write", "likewise a write", RCPSIM_DOCUMENTED, KNOWN(2)},
    [BUS_K_ROW_CHANGE] = {"bus.row_change", "cycles to open another 2 KiB row of a 1 MiB bank",
                          RCPSIM_DOCUMENTED, KNOWN(5.5)},
    [BUS_K_WRITTEN_ROW_CHANGE] = {"bus.written_row_change", "the same, if the old row was written",
                                  RCPSIM_DOCUMENTED, KNOWN(7.5)},
    [BUS_K_REFRESH] = {"bus.refresh", "cycles that refresh holds the bus after each line of video",
                       RCPSIM_DOCUMENTED, KNOWN(52)},
    [BUS_K_VIDEO_BANK] = {"rdp.video_bank",
                          "without a ROM, the 1 MiB bank on show; -1 for that of the colour image",
                          RCPSIM_ASSUMED, .value = -1, .least = -1, .most = 7, .fast = 6,
                          .slow = -1},
    [BUS_K_VIDEO_BYTES] = {"bus.video_bytes", "bytes that the video interface reads at a time",
                           RCPSIM_DOCUMENTED, .value = 128, .least = 8, .most = 100000, .fast = 128,
                           .slow = 128},
    [BUS_K_VIDEO_BURST] = {"rdp.video_burst", "cycles that each of those reads holds the bus",
                           RCPSIM_DOCUMENTED, KNOWN(19)},
    [BUS_K_VIDEO_WRITE_BACK] = {"bus.video_write_back",
                                "further cycles if it has to close a row that was written",
                                RCPSIM_FITTED, CYCLES(4, 0, 7)},
    [BUS_K_CPU_WORD] = {"cpu.uncached_read",
                        "CPU cycles off the bus for an uncached read of up to 32 bits",
                        RCPSIM_FITTED, CYCLES(26, 24, 28)},
    [BUS_K_CPU_DOUBLEWORD] = {"cpu.uncached_read_64", "likewise one of 64 bits", RCPSIM_FITTED,
                              CYCLES(29, 27, 31)},
    [BUS_K_CPU_DATA_LINE] = {"cpu.data_miss", "likewise a miss in the data cache", RCPSIM_FITTED,
                             CYCLES(26, 24, 34)},
    [BUS_K_CPU_CODE_LINE] = {"cpu.code_miss", "likewise a miss in the instruction cache",
                             RCPSIM_ASSUMED, CYCLES(33, 25, 38)},
    [BUS_K_CPU_WRITE] = {"cpu.write", "likewise a write, until it leaves the write buffer",
                         RCPSIM_FITTED, CYCLES(14, 12, 16)},
};

const rcpsim_timing_constant_t *bus_constant(bus_constant_t index)
{
    return &constants[index];
}

bus_timing_t bus_timing_default(void)
{
    bus_timing_t timing = {.dma = rsp_dma_timing_default(),
                           .rdp = rdp_timing_default(RCPSIM_TIMING_CONSOLE)};
    for (size_t i = 0; i < BUS_K_COUNT; i++) {
        timing.constants[i] = constants[i].value;
    }
    return timing;
}

/* --- Video --- */

/* For runs with no video interface: NTSC, 320 x 240 x 16 bits, antialiased, from the top line. */
static bus_video_t usual_video(uint32_t origin)
{
    return (bus_video_t){.line_cycles = 3972,
                         .field_lines = 263,
                         .shown_lines = 237,
                         .origin = origin,
                         .row_bytes = 640,
                         .rows_per_line = 1024,
                         .filters = true};
}

/* The other half of the same bank. */
static uint32_t image_beside(uint32_t address)
{
    const uint32_t half = RCPSIM_RDRAM_BANK_SIZE / 2;
    return (address - address % half) ^ half;
}

static void draws_to(void *context, uint64_t at, uint32_t color_image)
{
    bus_state_t *state = context;
    if (state->shows_color_bank) {
        bus_video_t video = usual_video(image_beside(color_image));
        channel_show(&state->channel, at & CHANNEL_TIME_MASK, &video);
    }
}

void bus_show(bus_t *bus, uint64_t cycle, const bus_video_t *video)
{
    bus->state.shows_color_bank = false;
    if (!bus->state.ideal) {
        channel_show(&bus->state.channel, channel_time(cycle), video);
    }
}

void bus_stream(bus_t *bus, uint64_t cycle, rcpsim_bus_user_t user, const bus_stream_t *stream)
{
    if (!bus->state.ideal) {
        channel_stream(&bus->state.channel, channel_time(cycle), user, stream);
    }
}

/* --- The chips --- */

static uint64_t request_for_dma(void *context, uint64_t at, uint32_t address, uint32_t size,
                                bool write)
{
    bus_state_t *state = context;
    return state->ideal
               ? 0
               : channel_request(&state->channel, RCPSIM_BUS_RSP, at, address,
                                 size / 8 * state->dma_word + state->dma_burst[write], write);
}

static uint64_t request_for_rdp(void *context, uint64_t at, uint32_t address, uint64_t hold,
                                bool write)
{
    bus_state_t *state = context;
    return channel_request(&state->channel, RCPSIM_BUS_RDP, at, address, hold, write);
}

static uint64_t request_bursts(void *context, uint64_t at, uint32_t address, rdp_bursts_t *bursts)
{
    channel_t *channel = &((bus_state_t *)context)->channel;
    uint64_t delay =
        channel_request(channel, RCPSIM_BUS_RDP, at, address, bursts->hold, bursts->write);
    uint64_t last = (at & CHANNEL_TIME_MASK) + delay;
    uint64_t limit = MIN((at & CHANNEL_TIME_MASK) + bursts->within, channel->next_due - 1);
    uint32_t count = bursts->count;
    if (last + (count - 1) * bursts->period > limit) {
        count = last < limit ? (limit - last) / bursts->period + 1 : 1;
    }
    last += (count - 1) * bursts->period;
    if (count > 1) {
        channel->counts.banks[channel_bank_of(address)][RCPSIM_BUS_RDP].held +=
            (count - 1) * bursts->hold;
        channel->free_at = last + bursts->hold;
    }
    bursts->count = count;
    return delay;
}

static uint64_t request_commands(void *context, uint64_t at, uint32_t address, uint64_t hold)
{
    bus_state_t *state = context;
    return channel_request(&state->channel, RCPSIM_BUS_COMMANDS, at, address, hold, false);
}

rsp_bus_t bus_for_rsp(bus_t *bus)
{
    return (rsp_bus_t){
        .context = &bus->state, .rdram = bus->rdram.bytes, .request = request_for_dma};
}

rdp_bus_t bus_for_rdp(bus_t *bus)
{
    return (rdp_bus_t){.context = &bus->state,
                       .rdram = bus->rdram.bytes,
                       .hidden = bus->rdram.ninth_bits,
                       .request = request_for_rdp,
                       .request_bursts = request_bursts,
                       .request_commands = request_commands,
                       .draws_to = draws_to};
}

/* --- The CPU --- */

static inline uint64_t request_for_cpu(bus_state_t *state, uint64_t cpu_cycle, uint32_t address,
                                       uint32_t size, bus_constant_t latency)
{
    channel_t *channel = &state->channel;
    bool write = latency == BUS_K_CPU_WRITE;
    uint64_t at = cpu_cycle / 3 * 2 * CHANNEL_TICKS + cpu_cycle % 3 * 2 * CHANNEL_TICKS / 3;
    uint64_t ticks = howmany(size, 8) * channel->costs.word + channel->costs.burst[write];
    if (!state->ideal) {
        /* The CPU counts its wait for its own transfers. */
        bool follows = state->cpu_turn_end - at < RCPSIM_CLOCK_HZ * (uint64_t)CHANNEL_TICKS;
        ticks += channel_request(channel, RCPSIM_BUS_CPU, follows ? state->cpu_turn_end : at,
                                 address, ticks, write);
        state->cpu_turn_end = channel->free_at;
    }
    state->uses[latency]++;
    return (ticks * 3 / 2 + state->ticks[latency] + CHANNEL_TICKS / 2) / CHANNEL_TICKS;
}

uint64_t bus_cpu_read(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size)
{
    bus_constant_t latency = size <= 4    ? BUS_K_CPU_WORD
                             : size <= 8  ? BUS_K_CPU_DOUBLEWORD
                             : size <= 16 ? BUS_K_CPU_DATA_LINE
                                          : BUS_K_CPU_CODE_LINE;
    return request_for_cpu(&bus->state, cpu_cycle, address, size, latency);
}

uint64_t bus_cpu_write(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size)
{
    return request_for_cpu(&bus->state, cpu_cycle, address, size, BUS_K_CPU_WRITE);
}

/* --- Counts --- */

/* On a copy, since serving the timetables early could change who goes first. */
static void count_until(const bus_t *bus, uint64_t cycle, rcpsim_bus_report_t *counts)
{
    channel_t channel = bus->state.channel;
    channel_catch_up(&channel, channel_time(cycle));
    *counts = channel.counts;
}

static uint64_t cycles_in(uint64_t ticks)
{
    return (ticks + CHANNEL_TICKS / 2) / CHANNEL_TICKS;
}

void bus_report(const bus_t *bus, uint64_t cycle, rcpsim_bus_report_t *report)
{
    rcpsim_bus_report_t counts;
    count_until(bus, cycle, &counts);
    memset(report, 0, sizeof *report);
    channel_add_difference(report, &counts, &bus->state.before_reset, 1);
    for (uint32_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        for (uint32_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
            rcpsim_bus_use_t *use = &report->banks[bank][user];
            use->held = cycles_in(use->held);
            for (uint32_t other = 0; other < RCPSIM_BUS_USER_COUNT; other++) {
                use->waited_for[other] = cycles_in(use->waited_for[other]);
                use->row_changes_after[other] = cycles_in(use->row_changes_after[other]);
            }
        }
    }
}

void bus_reset_counters(bus_t *bus, uint64_t cycle)
{
    count_until(bus, cycle, &bus->state.before_reset);
    memset(bus->state.uses, 0, sizeof bus->state.uses);
}

uint64_t bus_hindrance(const bus_t *bus, rcpsim_bus_user_t user)
{
    uint64_t ticks = 0;
    for (uint32_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        const rcpsim_bus_use_t *now = &bus->state.channel.counts.banks[bank][user];
        const rcpsim_bus_use_t *before = &bus->state.before_reset.banks[bank][user];
        for (uint32_t other = 0; now->held && other < RCPSIM_BUS_USER_COUNT; other++) {
            ticks += other == user
                         ? 0
                         : now->waited_for[other] - before->waited_for[other] +
                               now->row_changes_after[other] - before->row_changes_after[other];
        }
    }
    return cycles_in(ticks);
}

/* --- Life --- */

static channel_costs_t costs_of(const bus_timing_t *timing, const uint64_t ticks[BUS_K_COUNT])
{
    channel_costs_t costs = {.word = CHANNEL_TICKS,
                             .burst = {ticks[BUS_K_READ], ticks[BUS_K_WRITE]},
                             .refresh = ticks[BUS_K_REFRESH],
                             .video_burst = ticks[BUS_K_VIDEO_BURST],
                             .video_bytes = (uint32_t)timing->constants[BUS_K_VIDEO_BYTES]};
    for (uint32_t written = 0; written < 2; written++) {
        bus_constant_t change = written ? BUS_K_WRITTEN_ROW_CHANGE : BUS_K_ROW_CHANGE;
        for (uint32_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
            costs.row_change[user][written] = ticks[change];
        }
        costs.row_change[RCPSIM_BUS_RSP][written] =
            rsp_dma_ticks(&timing->dma, timing->constants[change]);
        costs.row_change[RCPSIM_BUS_RDP][written] = costs.row_change[RCPSIM_BUS_COMMANDS][written] =
            rdp_ticks(&timing->rdp, timing->constants[change]);
    }
    costs.row_change[RCPSIM_BUS_VI][true] += ticks[BUS_K_VIDEO_WRITE_BACK];
    return costs;
}

bool bus_open(bus_t *bus, const bus_timing_t *timing)
{
    bus_state_t *state = &bus->state;
    const double *k = timing->constants, *dma = timing->dma.constants;
    /* DMA holds the channel as long as the data sheet says, unless its whole burst is shorter. */
    *state = (bus_state_t){
        .dma_word = rsp_dma_ticks(&timing->dma, dma[RSP_DMA_PER_8_BYTES]),
        .dma_burst = {rsp_dma_ticks(&timing->dma, MIN(k[BUS_K_READ], dma[RSP_DMA_READ_BURST])),
                      rsp_dma_ticks(&timing->dma, MIN(k[BUS_K_WRITE], dma[RSP_DMA_WRITE_BURST]))},
        .ideal = timing->dma.ideal || timing->rdp.model == RCPSIM_TIMING_IDEAL,
    };
    for (size_t i = 0; i < BUS_K_COUNT; i++) {
        state->ticks[i] = (uint64_t)(MAX(k[i], 0) * CHANNEL_TICKS);
    }
    channel_costs_t costs = costs_of(timing, state->ticks);
    channel_init(&state->channel, &costs);
    if (timing->rdp.model == RCPSIM_TIMING_VIDEO) {
        uint32_t bank = (uint32_t)MAX(k[BUS_K_VIDEO_BANK], 0);
        bus_video_t video = usual_video(image_beside(bank * RCPSIM_RDRAM_BANK_SIZE));
        channel_show(&state->channel, 0, &video);
        state->shows_color_bank = k[BUS_K_VIDEO_BANK] <= -1;
    }
    return rdram_open(&bus->rdram);
}

bool bus_copy(bus_t *bus, const bus_t *original)
{
    bus->state = original->state;
    return rdram_copy(&bus->rdram, &original->rdram);
}

void bus_close(bus_t *bus)
{
    rdram_close(&bus->rdram);
}
