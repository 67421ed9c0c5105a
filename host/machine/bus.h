/* The bus to RDRAM. It owns the memory, knows which row each bank has open, and carries video's
 * traffic. A chip requests each burst through its port, and is told how much the bus delays it. */
#pragma once

#include "host/machine/rdram.h"
#include "rdp/rdp.h"
#include "rsp/rsp.h"

/* One for each MiB that 24 bits can address. */
#define BUS_BANKS 16

typedef enum { BUS_SP_DMA, BUS_RDP, BUS_CLIENT_COUNT } bus_client_t;

/* A small device's DMA: `size` bytes in bursts, one every `period` cycles from `start` on. */
typedef struct {
    uint64_t start;
    uint32_t address, size, burst_size, period;
    bool write;
} bus_stream_t;

/* What the video interface does in each field. Refresh follows its lines too. */
typedef struct {
    uint64_t field_start; /* the cycle at which line 0 of some field began */
    uint32_t line_cycles, field_lines;
    uint32_t first_line, shown_lines; /* none are shown while it is blanked */
    uint32_t origin, row_bytes;
    uint32_t rows_per_line; /* in 1/1024, as Y_SCALE */
    bool filters;           /* antialiasing or the dither filter, which read three rows a line */
} bus_video_t;

/* A plain value: copy it for a snapshot. Times are in 1/65536 cycles. */
typedef struct {
    /* A console has one set of open rows, and its clients wait for each other. The constants are
     * fitted to each client alone, so each sees only its own traffic. */
    uint32_t open_rows[BUS_CLIENT_COUNT][BUS_BANKS];
    uint64_t row_miss[BUS_CLIENT_COUNT][2]; /* to read, and to write */
    struct {
        uint64_t period, burst, since_read;
        int32_t bank; /* negative for that of the colour image */
    } video;
    bus_video_t shown;
    bus_stream_t streams[RCPSIM_BUS_USER_COUNT];
} bus_channel_t;

typedef struct {
    rdram_t rdram;
    bus_channel_t channel;
} bus_t;

/* An idle bus on zeros. False when out of memory; either way bus_close is safe. */
bool bus_open(bus_t *bus, const rsp_dma_timing_t *dma, const rdp_timing_t *rdp);
/* Likewise, but in the state of `original`. */
bool bus_copy(bus_t *bus, const bus_t *original);
void bus_close(bus_t *bus);

/* These hold for as long as the bus stays open and in its place. */
rsp_bus_t bus_for_rsp(bus_t *bus);
rdp_bus_t bus_for_rdp(bus_t *bus);

/* Requests are served in the order of these calls, so whoever makes one has first brought the RSP,
 * its DMA and the RDP up to that time. None of them moves data. Addresses are physical. */

/* Times are in CPU cycles, three for two of the clock's. A read of 1 to 32 bytes returns when the
 * CPU goes on, and a write when it has left the write buffer. */
uint64_t bus_cpu_read(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size);
uint64_t bus_cpu_write(bus_t *bus, uint64_t cpu_cycle, uint32_t address, uint32_t size);
/* The bus makes the bursts by itself. This replaces the stream that AI, PI or SI had. */
void bus_stream(bus_t *bus, rcpsim_bus_user_t user, const bus_stream_t *stream);
/* Holds from `cycle` until the next call. */
void bus_show(bus_t *bus, uint64_t cycle, const bus_video_t *video);
