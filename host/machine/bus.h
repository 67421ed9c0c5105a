/* The bus to RDRAM. It owns the memory and the channel to it, and gives each user its way in.
 *
 * Requests are served in the order that they are made, so whoever makes one has first brought the
 * RSP, its DMA and the RDP up to that time. None moves data. Addresses are physical. */
#pragma once

#include "host/machine/channel.h"
#include "host/machine/rdram.h"
#include "rdp/rdp.h"
#include "rsp/rsp.h"

typedef enum {
    BUS_K_READ,
    BUS_K_WRITE,
    BUS_K_ROW_CHANGE,
    BUS_K_WRITTEN_ROW_CHANGE,
    BUS_K_REFRESH,
    BUS_K_VIDEO_BANK,
    BUS_K_VIDEO_BYTES,
    BUS_K_VIDEO_BURST,
    BUS_K_VIDEO_WRITE_BACK,
    BUS_K_CPU_WORD,
    BUS_K_CPU_DOUBLEWORD,
    BUS_K_CPU_DATA_LINE,
    BUS_K_CPU_CODE_LINE,
    BUS_K_CPU_WRITE,
    BUS_K_COUNT,
} bus_constant_t;

typedef struct {
    double constants[BUS_K_COUNT];
    /* The model is the RDP's. What stretches a chip's time stretches its changes of row. */
    rsp_dma_timing_t dma;
    rdp_timing_t rdp;
} bus_timing_t;

/* A plain value: copy it for a snapshot. */
typedef struct {
    channel_t channel;
    uint64_t dma_word, dma_burst[2];
    uint64_t ticks[BUS_K_COUNT]; /* the CPU's constants */
    uint64_t cpu_turn_end;
    bool ideal;
    bool shows_color_bank;            /* the image on show is a guess that follows the RDP */
    uint64_t uses[BUS_K_COUNT];       /* how often the CPU's constants were paid */
    rcpsim_bus_report_t before_reset; /* in ticks */
} bus_state_t;

typedef struct {
    rdram_t rdram;
    bus_state_t state;
} bus_t;

const rcpsim_timing_constant_t *bus_constant(bus_constant_t index);
bus_timing_t bus_timing_default(void);

/* An idle bus on zeros. False when out of memory; either way bus_close is safe. */
bool bus_open(bus_t *bus, const bus_timing_t *timing);
/* Likewise, but in the state of `original`. */
bool bus_copy(bus_t *bus, const bus_t *original);
void bus_close(bus_t *bus);

/* These hold for as long as the bus stays open and in its place. */
rsp_bus_t bus_for_rsp(bus_t *bus);
rdp_bus_t bus_for_rdp(bus_t *bus);

/* Times are in CPU cycles, three for two of the clock's. These return how long a transfer takes
 * once the CPU's earlier ones are over: a read of 1 to 32 bytes until the CPU goes on, and a write
 * until it has left the write buffer. It has its turn now, so that nobody waits on an idle channel.
 */
uint64_t bus_cpu_read(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size);
uint64_t bus_cpu_write(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size);
/* These hold from `cycle` until the next call. `user` is AI, PI or SI. */
void bus_stream(bus_t *bus, uint64_t cycle, rcpsim_bus_user_t user, const bus_stream_t *stream);
void bus_show(bus_t *bus, uint64_t cycle, const bus_video_t *video);

/* Neither changes what happens after `cycle`. */
void bus_report(const bus_t *bus, uint64_t cycle, rcpsim_bus_report_t *report);
void bus_reset_counters(bus_t *bus, uint64_t cycle);
/* The cycles that others have cost `user` since then, in waits and in changes of row. */
uint64_t bus_hindrance(const bus_t *bus, rcpsim_bus_user_t user);
