/* The constants of the RDP's time model. docs/accuracy.md gives the evidence. */
#include "rdp/constants.h"

#include "rdp/rdp.h"

_Static_assert(RDP_K_COUNT <= RDP_CONSTANTS_MAX, "rdp_timing_t has no room for the constants");

#define KNOWN(usual) .value = (usual), .most = 10000, .fast = (usual), .slow = (usual)
#define DOUBTED(usual, low, high) .value = (usual), .most = 10000, .fast = (low), .slow = (high)
#define SIZE(usual, low, high) \
    .value = (usual), .least = (low), .most = (high), .fast = (usual), .slow = (usual)

static const rcpsim_timing_constant_t constants[RDP_K_COUNT] = {
    [RDP_K_SETTING] = {"rdp.setting", "clocks for a command that sets state or does nothing",
                       RCPSIM_DOCUMENTED, KNOWN(1)},
    [RDP_K_SYNC_LOAD] = {"rdp.sync_load", "clocks for SYNC_LOAD", RCPSIM_DOCUMENTED, KNOWN(25)},
    [RDP_K_SYNC_TILE] = {"rdp.sync_tile", "clocks for SYNC_TILE", RCPSIM_DOCUMENTED, KNOWN(33)},
    [RDP_K_SYNC_PIPE] = {"rdp.sync_pipe", "clocks for SYNC_PIPE", RCPSIM_DOCUMENTED, KNOWN(50)},
    [RDP_K_SYNC_FULL] = {"rdp.sync_full", "clocks for SYNC_FULL", RCPSIM_ASSUMED,
                         DOUBTED(80, 50, 150)},
    [RDP_K_RECTANGLE] = {"rdp.rectangle", "clocks for a rectangle, besides its spans",
                         RCPSIM_MEASURED, KNOWN(14)},
    [RDP_K_TRIANGLE] = {"rdp.triangle", "clocks for a triangle, besides its words and spans",
                        RCPSIM_ASSUMED, DOUBTED(13, 8, 30)},
    [RDP_K_TRIANGLE_WORD] = {"rdp.triangle_word", "clocks for each 64-bit word of a triangle",
                             RCPSIM_ASSUMED, DOUBTED(1, 0.5, 2)},
    [RDP_K_ATOMIC] = {"rdp.atomic", "idle clocks after a primitive in atomic mode", RCPSIM_MEASURED,
                      KNOWN(41)},
    [RDP_K_EMPTY_ROW] = {"rdp.empty_row", "clocks for a row above the scissor or with no pixels",
                         RCPSIM_DOCUMENTED, KNOWN(1)},
    /* These two rest on spans of one width. */
    [RDP_K_SPAN_1CYCLE] = {"rdp.span_1cycle", "clocks for a 1-cycle span, besides its pixels",
                           RCPSIM_MEASURED, KNOWN(4)},
    [RDP_K_SPAN_2CYCLE] = {"rdp.span_2cycle", "clocks for a 2-cycle span, besides its pixels",
                           RCPSIM_MEASURED, KNOWN(6)},
    [RDP_K_SPAN_WIDE] = {"rdp.span_fill_copy", "clocks for a fill or copy span, besides its pixels",
                         RCPSIM_ASSUMED, DOUBTED(4, 1, 12)},
    [RDP_K_SPAN_TEXTURED] = {"rdp.span_textured",
                             "further clocks for a span with texture coordinates", RCPSIM_ASSUMED,
                             DOUBTED(0, 0, 4)},
    [RDP_K_SPAN_FLUSH] = {"rdp.span_flush",
                          "clocks that the pipeline waits after a span that wrote", RCPSIM_FITTED,
                          DOUBTED(8, 7.5, 9)},
    [RDP_K_PIECE_BYTES] = {"rdp.piece_bytes", "bytes that a span buffer moves at a time",
                           RCPSIM_MEASURED, SIZE(64, 16, 2048)},
    [RDP_K_BURST_BYTES] = {"rdp.burst_bytes", "bytes that fills and copies write at a time",
                           RCPSIM_DOCUMENTED, SIZE(128, 8, 2048)},
    [RDP_K_BUS_WORD] = {"rdp.bus_word", "clocks to move 8 bytes to or from RDRAM",
                        RCPSIM_DOCUMENTED, KNOWN(1)},
    [RDP_K_READ_HOLD] = {"rdp.read_hold",
                         "clocks that a 16-byte read holds the bus, besides its data",
                         RCPSIM_FITTED, DOUBTED(3.6, 3.25, 4)},
    [RDP_K_WRITE_HOLD] = {"rdp.write_hold", "likewise a 16-byte write", RCPSIM_FITTED,
                          DOUBTED(5.1, 4.8, 5.3)},
    [RDP_K_WRITE_BACK] = {"rdp.write_back",
                          "further clocks to write depth straight after colour in the same bank",
                          RCPSIM_FITTED, DOUBTED(8.2, 6, 10)},
    [RDP_K_READ_PAUSE] = {"rdp.read_pause", "clocks off the bus after a read of colour or depth",
                          RCPSIM_FITTED, DOUBTED(4.15, 3, 5)},
    [RDP_K_PIECE_PAUSE] = {"rdp.piece_pause", "clocks off the bus after a piece that reads",
                           RCPSIM_FITTED, DOUBTED(7.25, 6, 9)},
    [RDP_K_READ_DELAY] = {"rdp.read_delay",
                          "further clocks until the pipeline can use what was read", RCPSIM_FITTED,
                          DOUBTED(16.8, 15, 18)},
    [RDP_K_DEPTH_WAIT] = {"rdp.depth_wait", "clocks that the pipeline waits for a piece of depth",
                          RCPSIM_FITTED, DOUBTED(9.25, 8, 10)},
    [RDP_K_BUFFER_WAIT] = {"rdp.buffer_wait",
                           "clocks that the pipeline waits for a piece's every further access",
                           RCPSIM_FITTED, DOUBTED(2.8, 2, 3.5)},
    /* Consoles are slower in 1-cycle mode than in 2-cycle mode on some traffic. Nobody knows why.
     */
    [RDP_K_PAUSE_1CYCLE] =
        {"rdp.pause_1cycle",
         "further clocks after a 1-cycle piece that reads, unless it writes depth", RCPSIM_FITTED,
         DOUBTED(6.25, 5, 7)},
    [RDP_K_DEPTH_PAUSE_1CYCLE] = {"rdp.depth_pause_1cycle",
                                  "further clocks after a 1-cycle piece that reads depth",
                                  RCPSIM_FITTED, DOUBTED(2.35, 1.5, 3.5)},
    [RDP_K_WIDE_BURST] = {"rdp.fill_copy_burst",
                          "clocks that a burst of a fill or copy holds the bus, besides its data",
                          RCPSIM_ASSUMED, DOUBTED(2, 2, 6)},
    [RDP_K_LOAD] = {"rdp.load", "clocks for a load, besides its rows", RCPSIM_FITTED,
                    DOUBTED(14, 10, 35)},
    [RDP_K_LOAD_ROW] = {"rdp.load_row", "clocks for a row of a load, besides its data",
                        RCPSIM_ASSUMED, DOUBTED(4, 1, 8)},
    [RDP_K_LOAD_BURST] =
        {"rdp.load_burst",
         "clocks for 128 bytes of a load, besides their data; its measurer withdrew the figure",
         RCPSIM_FITTED, DOUBTED(37, 7, 41)},
    [RDP_K_TLUT_ENTRY] = {"rdp.tlut_entry", "clocks to store a palette entry", RCPSIM_ASSUMED,
                          DOUBTED(1, 1, 2)},
    /* From one remark in n64-systemtest, which does not assert it. */
    [RDP_K_FETCH_AHEAD] = {"rdp.fetch_ahead", "64-bit words in the command buffer", RCPSIM_MEASURED,
                           SIZE(30, 22, 64)},
    [RDP_K_FETCH_REFILL] = {"rdp.fetch_refill", "free words at which the command buffer refills",
                            RCPSIM_ASSUMED, .value = 15, .least = 1, .most = 64, .fast = 8,
                            .slow = 22},
    [RDP_K_FETCH_RDRAM] =
        {"rdp.fetch_rdram",
         "clocks before commands arrive from RDRAM; its measurer withdrew the figure",
         RCPSIM_FITTED, DOUBTED(25, 16, 30)},
    [RDP_K_FETCH_DMEM] = {"rdp.fetch_dmem", "clocks before commands arrive from DMEM",
                          RCPSIM_ASSUMED, DOUBTED(2, 1, 8)},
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

uint64_t rdp_ticks(const rdp_timing_t *timing, double clocks)
{
    double ticks = clocks * RDP_TICKS_PER_CLOCK * timing->time_percent / 100;
    return timing->model == RCPSIM_TIMING_IDEAL ? 0 : (uint64_t)ticks;
}
