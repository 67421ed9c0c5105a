#include "host/machine/bus.h"

#include "rdp/constants.h"

#include <string.h>

#define NO_ROW UINT32_MAX

enum { RDP_TICK = RSP_TICKS_PER_CYCLE / RDP_TICKS_PER_CLOCK };

/* What an address past the last bank does to the open rows has not been measured. DMA is taken to
 * leave them alone, and the RDP to wrap round. */
static uint32_t bank_of(bus_client_t client, uint32_t address)
{
    return address / RCPSIM_RDRAM_BANK_SIZE %
           (client == BUS_RDP ? RCPSIM_RDRAM_SIZE / RCPSIM_RDRAM_BANK_SIZE : BUS_BANKS);
}

static uint64_t row_delay(const bus_channel_t *channel, bus_client_t client, uint32_t open_row,
                          uint32_t address, bool write)
{
    return open_row == address / RCPSIM_RDRAM_ROW_SIZE ? 0 : channel->row_miss[client][write];
}

static uint64_t request(bus_channel_t *channel, bus_client_t client, uint32_t address, bool write)
{
    uint32_t *open_row = &channel->open_rows[client][bank_of(client, address)];
    uint64_t delay = row_delay(channel, client, *open_row, address, write);
    *open_row = address / RCPSIM_RDRAM_ROW_SIZE;
    return delay;
}

static uint64_t request_for_dma(void *channel, uint32_t address, bool write)
{
    return request(channel, BUS_SP_DMA, address, write);
}

static uint64_t least_dma_delay(void *context, uint32_t previous, uint32_t address, bool write)
{
    const bus_channel_t *channel = context;
    uint32_t bank = bank_of(BUS_SP_DMA, address);
    uint32_t open_row = bank == bank_of(BUS_SP_DMA, previous)
                            ? previous / RCPSIM_RDRAM_ROW_SIZE
                            : channel->open_rows[BUS_SP_DMA][bank];
    return row_delay(channel, BUS_SP_DMA, open_row, address, write);
}

static uint64_t request_for_rdp(void *channel, uint32_t address, bool write)
{
    return request(channel, BUS_RDP, address, write) / RDP_TICK;
}

/* Video's reads close the RDP's row in their bank. Only their effect on the RDP has been measured,
 * so they are counted in the RDP's time on the bus, and DMA does not meet them. */
static uint64_t scan_out(void *context, uint64_t ticks, uint32_t color_image)
{
    bus_channel_t *channel = context;
    channel->video.since_read += ticks * RDP_TICK;
    if (channel->video.since_read < channel->video.period) {
        return 0;
    }
    uint64_t reads = channel->video.since_read / channel->video.period;
    channel->video.since_read %= channel->video.period;
    uint32_t shown = channel->video.bank < 0
                         ? color_image
                         : (uint32_t)channel->video.bank * RCPSIM_RDRAM_BANK_SIZE;
    channel->open_rows[BUS_RDP][bank_of(BUS_RDP, shown)] = NO_ROW;
    return reads * channel->video.burst / RDP_TICK;
}

rsp_bus_t bus_for_rsp(bus_t *bus)
{
    return (rsp_bus_t){.context = &bus->channel,
                       .rdram = bus->rdram.bytes,
                       .request = request_for_dma,
                       .least_delay = least_dma_delay};
}

rdp_bus_t bus_for_rdp(bus_t *bus)
{
    return (rdp_bus_t){.context = &bus->channel,
                       .rdram = bus->rdram.bytes,
                       .hidden = bus->rdram.ninth_bits,
                       .request = request_for_rdp,
                       .scan_out = scan_out};
}

uint64_t bus_cpu_read(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size)
{
    bool misses = request(&bus->channel, BUS_SP_DMA, address, false) != 0;
    return cpu_cycle + 32 + size / 8 * 3 / 2 + (misses ? 8 : 0);
}

uint64_t bus_cpu_write(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size)
{
    bool misses = request(&bus->channel, BUS_SP_DMA, address, true) != 0;
    return cpu_cycle + 17 + size / 8 * 3 / 2 + (misses ? 8 : 0);
}

void bus_stream(bus_t *bus, rcpsim_bus_user_t user, const bus_stream_t *stream)
{
    bus->channel.streams[user] = *stream;
}

void bus_show(bus_t *bus, uint64_t cycle, const bus_video_t *video)
{
    (void)cycle;
    bus->channel.shown = *video;
}

static uint64_t rdp_time(const rdp_timing_t *timing, rdp_constant_index_t index)
{
    return (uint64_t)(timing->constants[index] * RDP_TICKS_PER_CLOCK) * RDP_TICK;
}

bool bus_open(bus_t *bus, const rsp_dma_timing_t *dma, const rdp_timing_t *rdp)
{
    uint64_t rdp_miss = rdp_time(rdp, RDP_K_ROW_MISS);
    bus->channel = (bus_channel_t){
        .row_miss = {[BUS_SP_DMA] = {rsp_dma_ticks(dma, RSP_DMA_READ_ROW_MISS),
                                     rsp_dma_ticks(dma, RSP_DMA_WRITE_ROW_MISS)},
                     [BUS_RDP] = {rdp_miss, rdp_miss}},
        .video = {.period = rdp_time(rdp, RDP_K_VIDEO_PERIOD),
                  .burst = rdp_time(rdp, RDP_K_VIDEO_BURST),
                  .bank = (int32_t)rdp->constants[RDP_K_VIDEO_BANK]},
    };
    memset(bus->channel.open_rows, 0xFF, sizeof bus->channel.open_rows);
    return rdram_open(&bus->rdram);
}

bool bus_copy(bus_t *bus, const bus_t *original)
{
    bus->channel = original->channel;
    return rdram_copy(&bus->rdram, &original->rdram);
}

void bus_close(bus_t *bus)
{
    rdram_close(&bus->rdram);
}
