/* The constants of the RDP's time model. docs/accuracy.md gives the evidence. */
#include "rdp/constants.h"

#include "rdp/timing.h"

_Static_assert(RDP_K_COUNT <= RDP_CONSTANTS_MAX, "rdp_timing_t has no room for the constants");

#define RANGED(usual, low, high) .value = (usual), .least = (low), .most = (high)
#define CLOCKS(usual) RANGED(usual, 0, 10000)

static const rcpsim_timing_constant_t constants[RDP_K_COUNT] = {
    [RDP_K_SETTING] = {"rdp.setting", "clocks for a command that sets state or does nothing",
                       RCPSIM_DOCUMENTED, CLOCKS(1)},
    [RDP_K_SYNC_LOAD] = {"rdp.sync_load", "clocks for SYNC_LOAD", RCPSIM_DOCUMENTED, CLOCKS(25)},
    [RDP_K_SYNC_TILE] = {"rdp.sync_tile", "clocks for SYNC_TILE", RCPSIM_DOCUMENTED, CLOCKS(33)},
    [RDP_K_SYNC_PIPE] = {"rdp.sync_pipe", "clocks for SYNC_PIPE", RCPSIM_DOCUMENTED, CLOCKS(50)},
    [RDP_K_SYNC_FULL] = {"rdp.sync_full", "clocks for SYNC_FULL", RCPSIM_ASSUMED, CLOCKS(80)},
    [RDP_K_RECTANGLE] = {"rdp.rectangle", "clocks for a rectangle, besides its spans",
                         RCPSIM_MEASURED, CLOCKS(14)},
    [RDP_K_TRIANGLE] = {"rdp.triangle", "clocks for a triangle, besides its words and spans",
                        RCPSIM_ASSUMED, CLOCKS(13)},
    [RDP_K_TRIANGLE_WORD] = {"rdp.triangle_word", "clocks for each 64-bit word of a triangle",
                             RCPSIM_ASSUMED, CLOCKS(1)},
    [RDP_K_ATOMIC] = {"rdp.atomic", "idle clocks after a primitive in atomic mode", RCPSIM_MEASURED,
                      CLOCKS(41)},
    [RDP_K_EMPTY_ROW] = {"rdp.empty_row", "clocks for a row above the scissor or with no pixels",
                         RCPSIM_DOCUMENTED, CLOCKS(1)},
    /* These two rest on spans of one width. */
    [RDP_K_SPAN_1CYCLE] = {"rdp.span_1cycle", "clocks for a 1-cycle span, besides its pixels",
                           RCPSIM_MEASURED, CLOCKS(4)},
    [RDP_K_SPAN_2CYCLE] = {"rdp.span_2cycle", "clocks for a 2-cycle span, besides its pixels",
                           RCPSIM_MEASURED, CLOCKS(6)},
    [RDP_K_SPAN_WIDE] = {"rdp.span_fill_copy", "clocks for a fill or copy span, besides its pixels",
                         RCPSIM_ASSUMED, CLOCKS(4)},
    [RDP_K_SPAN_FLUSH] = {"rdp.span_flush",
                          "clocks that the pipeline waits after a span that wrote", RCPSIM_FITTED,
                          CLOCKS(8)},
    [RDP_K_PIECE_BYTES] = {"rdp.piece_bytes", "bytes that a span buffer moves at a time",
                           RCPSIM_MEASURED, RANGED(64, 16, 2048)},
    [RDP_K_BURST_BYTES] = {"rdp.burst_bytes", "bytes that fills, copies and loads move at a time",
                           RCPSIM_ASSUMED, RANGED(128, 8, 2048)},
    [RDP_K_BUS_WORD] = {"rdp.bus_word", "clocks to move 8 bytes to or from RDRAM",
                        RCPSIM_DOCUMENTED, CLOCKS(1)},
    [RDP_K_READ] = {"rdp.read", "clocks that a 16-byte read holds the bus, besides its data",
                    RCPSIM_FITTED, CLOCKS(4)},
    [RDP_K_WRITE] = {"rdp.write", "likewise a 16-byte write, or a burst of a fill or copy",
                     RCPSIM_FITTED, CLOCKS(3.8125)},
    [RDP_K_READ_LATENCY] = {"rdp.read_latency", "idle bus clocks in a piece that reads",
                            RCPSIM_FITTED, CLOCKS(20.5)},
    [RDP_K_WRITE_LATENCY] = {"rdp.write_latency", "idle bus clocks in a piece that only writes",
                             RCPSIM_FITTED, CLOCKS(10)},
    /* No known mechanism: it takes up what the other terms leave. */
    [RDP_K_TURNAROUND] = {"rdp.turnaround",
                          "clocks that a depth read loses behind a colour write, in 1-cycle mode",
                          RCPSIM_FITTED, CLOCKS(4)},
    [RDP_K_DEPTH_STALL] = {"rdp.depth_stall", "clocks that the pipeline waits for a piece of depth",
                           RCPSIM_FITTED, CLOCKS(9)},
    [RDP_K_ACCESS_STALL] = {"rdp.access_stall",
                            "clocks that the pipeline waits for a piece's every further access",
                            RCPSIM_FITTED, CLOCKS(2.5)},
    [RDP_K_ROW_MISS] = {"rdp.row_miss", "clocks to open another 2 KiB row of a 1 MiB bank",
                        RCPSIM_FITTED, CLOCKS(6.25)},
    [RDP_K_ROW_WRITE_BACK] = {"rdp.row_write_back",
                              "further clocks straight after a write to the old row", RCPSIM_FITTED,
                              CLOCKS(10.5)},
    [RDP_K_LOAD] = {"rdp.load", "clocks for a load, besides its rows", RCPSIM_ASSUMED, CLOCKS(14)},
    [RDP_K_LOAD_ROW] = {"rdp.load_row", "clocks for a row of a load, besides its data",
                        RCPSIM_ASSUMED, CLOCKS(4)},
    [RDP_K_LOAD_BURST] = {"rdp.load_burst", "clocks for a burst of a load, besides its data",
                          RCPSIM_ASSUMED, CLOCKS(7)},
    [RDP_K_TLUT_ENTRY] = {"rdp.tlut_entry", "clocks to store a palette entry", RCPSIM_ASSUMED,
                          CLOCKS(1)},
    /* From one remark in n64-systemtest, which does not assert it. */
    [RDP_K_FETCH_AHEAD] = {"rdp.fetch_ahead", "64-bit words in the command buffer", RCPSIM_MEASURED,
                           RANGED(30, 22, 64)},
    [RDP_K_FETCH_REFILL] = {"rdp.fetch_refill", "free words at which the command buffer refills",
                            RCPSIM_ASSUMED, RANGED(15, 1, 64)},
    [RDP_K_FETCH_RDRAM] = {"rdp.fetch_rdram", "clocks before commands arrive from RDRAM",
                           RCPSIM_ASSUMED, CLOCKS(16)},
    [RDP_K_FETCH_DMEM] = {"rdp.fetch_dmem", "clocks before commands arrive from DMEM",
                          RCPSIM_ASSUMED, CLOCKS(2)},
    [RDP_K_VIDEO_BANK] = {"rdp.video_bank",
                          "1 MiB bank of the displayed image; -1 for that of the colour image",
                          RCPSIM_ASSUMED, RANGED(-1, -1, 7)},
    [RDP_K_VIDEO_PERIOD] = {"rdp.video_period", "clocks between the video interface's reads",
                            RCPSIM_FITTED, RANGED(132, 32, 100000)},
    [RDP_K_VIDEO_BURST] = {"rdp.video_burst", "clocks that each of them holds the bus",
                           RCPSIM_FITTED, CLOCKS(19)},
};

size_t rdp_constant_count(void)
{
    return RDP_K_COUNT;
}

const rcpsim_timing_constant_t *rdp_constant(size_t index)
{
    return &constants[index];
}

rdp_timing_t rdp_timing_default(rcpsim_timing_model_t model)
{
    rdp_timing_t timing = {.model = model, .time_percent = 100};
    for (size_t i = 0; i < RDP_K_COUNT; i++) {
        timing.constants[i] = constants[i].value;
    }
    return timing;
}
