/* The bus to RDRAM. It owns the memory, knows which row each bank has open, and carries video's
 * traffic. A chip requests each burst through its port, and is told how much the bus delays it. */
#pragma once

#include "host/machine/rdram.h"
#include "rdp/rdp.h"
#include "rsp/rsp.h"

/* One for each MiB that 24 bits can address. */
#define BUS_BANKS 16

typedef enum { BUS_SP_DMA, BUS_RDP, BUS_CLIENT_COUNT } bus_client_t;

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
