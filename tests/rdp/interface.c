/* The command interface: registers, fetching, freezing, hangs, events and pauses. */
#include "tests/rdp/bench.h"

#include <criterion/criterion.h>

#define LATE 1000000u
#define RUNNING (RCPSIM_DPC_CBUF_READY | RCPSIM_DPC_PIPE_BUSY | RCPSIM_DPC_GCLK)
#define BOTH_VALID (RCPSIM_DPC_START_VALID | RCPSIM_DPC_END_VALID)

static bench_t *bench;
static rdp_t *rdp;
static rcpsim_event_t events[64];
static uint64_t second_word;
static size_t event_count;

static void set_up(void)
{
    bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
    rdp = bench->rdp;
}

static void tear_down(void)
{
    bench_close(bench);
}

static void add_syncs(unsigned count)
{
    while (count--) {
        bench_add(bench, OP(RDP_OP_SYNC_PIPE));
    }
}

static void record(void *pause, const rcpsim_event_t *event)
{
    events[event_count++] = *event;
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START && event->command.word_count == 2) {
        second_word = event->command.words[1];
    }
    if (pause) {
        rdp_pause(pause);
    }
}

TestSuite(interface, .init = set_up, .fini = tear_down);

Test(interface, start_is_masked_and_held_until_end_is_written)
{
    rdp_write(rdp, RCPSIM_DPC_START, 0xff123457, 0);
    rdp_write(rdp, RCPSIM_DPC_START, 0x2000, 1);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_START, 2), 0x123450);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_CURRENT), 0);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_STATUS), RCPSIM_DPC_START_VALID | RCPSIM_DPC_CBUF_READY);
    rdp_write(rdp, RCPSIM_DPC_END, 0x123450, 3);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_CURRENT), 0x123450);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_STATUS, LATE), RUNNING);
}

Test(interface, only_a_full_sync_clears_pipe_busy)
{
    add_syncs(1);
    bench_start(bench);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_STATUS, LATE), RUNNING);
    bench_add(bench, OP(RDP_OP_SYNC_FULL));
    rdp_write(rdp, RCPSIM_DPC_END, bench->end, LATE);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_STATUS, 2 * LATE), RCPSIM_DPC_CBUF_READY);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_START), LIST);
    cr_assert_eq(rdp_counters(rdp)->full_syncs, 1);
    cr_assert_eq(rdp_counters(rdp)->starved_cycles, LATE - 50 - 5,
                 "only the first fetch opens a row");
    cr_assert_eq(bench->interrupt_cycle, rdp_idle_since(rdp));
}

Test(interface, frozen_it_fetches_240_bytes_and_runs_none)
{
    add_syncs(100);
    rdp_write(rdp, RCPSIM_DPC_STATUS, RCPSIM_DPC_SET_FREEZE, 0);
    bench_start(bench);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_CURRENT, LATE), LIST + 240);
    cr_assert_eq(rdp_activity(rdp), RDP_FROZEN);
    cr_assert_eq(rdp_next_change(rdp), RDP_NEVER);
    cr_assert_eq(rdp_counters(rdp)->commands, 0);
    rdp_write(rdp, RCPSIM_DPC_STATUS, RCPSIM_DPC_CLEAR_FREEZE, LATE);
    rdp_advance(rdp, RDP_NEVER);
    cr_assert_eq(rdp_activity(rdp), RDP_IDLE);
    cr_assert_eq(rdp_idle_since(rdp), LATE + 100 * 50);
}

Test(interface, a_second_transfer_waits_for_the_first)
{
    add_syncs(100);
    bench_store(bench, 0x1000, OP(RDP_OP_SYNC_FULL));
    rdp_observe(rdp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER), record, NULL);
    bench_start(bench);
    rdp_write(rdp, RCPSIM_DPC_START, 0x1000, 10);
    rdp_write(rdp, RCPSIM_DPC_END, 0x1000, 11);
    rdp_write(rdp, RCPSIM_DPC_END, 0x1008, 12);
    cr_assert_eq(event_count, 3);
    cr_assert(events[0].transfer.begins && events[1].transfer.begins && !events[2].transfer.begins);
    cr_assert_eq(events[0].transfer.start, LIST);
    cr_assert_eq(events[2].transfer.start, 0x1000);
    cr_assert_eq(events[2].transfer.end, 0x1008);
    cr_assert_eq(events[2].transfer.pending, 808);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_STATUS, 1000) & BOTH_VALID, BOTH_VALID);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_STATUS, LATE), RCPSIM_DPC_CBUF_READY);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_CURRENT), 0x1008);
    cr_assert_eq(rdp_counters(rdp)->commands, 101);
}

Test(interface, commands_are_read_when_fetched)
{
    add_syncs(100);
    bench_start(bench);
    uint32_t current = rdp_read(rdp, RCPSIM_DPC_CURRENT, 500);
    bench_store(bench, current - 8, OP(RDP_OP_SYNC_TILE));
    bench_store(bench, current, OP(RDP_OP_SYNC_LOAD));
    rdp_advance(rdp, RDP_NEVER);
    cr_assert_eq(rdp_counters(rdp)->by_cause[RCPSIM_RDP_SYNCS], 99 * 50 + 25);
}

Test(interface, xbus_wraps_in_dmem_and_current_does_not)
{
    bench->dmem[511] = OP(RDP_OP_SYNC_TILE);
    bench->dmem[0] = OP(RDP_OP_SYNC_LOAD);
    rdp_write(rdp, RCPSIM_DPC_STATUS, RCPSIM_DPC_SET_XBUS, 0);
    rdp_write(rdp, RCPSIM_DPC_START, 0xff8, 0);
    rdp_write(rdp, RCPSIM_DPC_END, 0x1008, 0);
    cr_assert(rdp_reads_dmem(rdp));
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_CURRENT, LATE), 0x1008);
    cr_assert_not(rdp_reads_dmem(rdp));
    cr_assert_eq(rdp_counters(rdp)->by_cause[RCPSIM_RDP_SYNCS], 33 + 25);
}

Test(interface, a_command_may_straddle_two_transfers)
{
    bench_add(bench, OP(RDP_OP_TEXTURE_RECTANGLE));
    bench_store(bench, 0x1000, 0x1234);
    rdp_observe(rdp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START), record, NULL);
    cr_assert_eq(bench_run(bench), 0);
    cr_assert_eq(rdp_activity(rdp), RDP_IDLE);
    rdp_write(rdp, RCPSIM_DPC_START, 0x1000, LATE);
    rdp_write(rdp, RCPSIM_DPC_END, 0x1008, LATE);
    rdp_advance(rdp, RDP_NEVER);
    cr_assert_eq(event_count, 1);
    cr_assert_eq(events[0].command.address, LIST);
    cr_assert_eq(second_word, 0x1234);
}

Test(interface, beyond_rdram_it_reads_no_ops)
{
    rdp_write(rdp, RCPSIM_DPC_START, 0xffffe0, 0);
    rdp_write(rdp, RCPSIM_DPC_END, 0xfffff8, 0);
    rdp_advance(rdp, RDP_NEVER);
    cr_assert_eq(rdp_counters(rdp)->by_cause[RCPSIM_RDP_SETUP], 3);
}

Test(interface, counters_count_wrap_and_clear)
{
    add_syncs(2);
    bench_add(bench, OP(RDP_OP_SYNC_FULL));
    bench_start(bench);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_CLOCK, 0x1000005), 5);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_BUFBUSY), 100);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_PIPEBUSY), rdp_idle_since(rdp));
    rdp_write(rdp, RCPSIM_DPC_STATUS, RCPSIM_DPC_CLEAR_CLOCK | RCPSIM_DPC_CLEAR_PIPEBUSY,
              0x1000005);
    cr_assert_eq(rdp_read(rdp, RCPSIM_DPC_CLOCK, 0x1000007), 2);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_PIPEBUSY), 0);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_BUFBUSY), 100);
}

Test(interface, a_hang_names_its_command_and_stops_the_rest)
{
    bench_add_scene(bench, DEPTH_IMAGE);
    bench_add(bench, MODES(FILL_MODE | IMAGE_READ));
    uint32_t address = bench->end;
    bench_add(bench, RECTANGLE(0, 0, 8, 8));
    add_syncs(100);
    bench_run(bench);
    cr_assert_eq(rdp_activity(rdp), RDP_HUNG);
    cr_assert_eq(rdp_hang(rdp).address, address);
    cr_assert_eq(rdp_hang(rdp).word, RECTANGLE(0, 0, 8, 8));
    cr_assert_eq(rdp_counters(rdp)->by_cause[RCPSIM_RDP_SYNCS], 0);
    cr_assert_eq(rdp_peek(rdp, RCPSIM_DPC_CURRENT), address + 240);
}

Test(interface, a_pause_stops_before_the_next_command)
{
    add_syncs(2);
    bench_start(bench);
    rdp_observe(rdp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END), record, rdp);
    cr_assert_not(rdp_advance(rdp, LATE));
    cr_assert_eq(event_count, 1);
    cr_assert(rdp_advance(rdp, LATE));
    cr_assert_eq(events[1].cycle, events[0].cycle + 50);
    cr_assert_eq(events[1].command.index, 1);
    cr_assert_eq(events[1].command.offset, 8);
}

Test(interface, a_span_event_locates_colour_and_depth)
{
    bench_add_scene(bench, DEPTH_IMAGE);
    bench_add(bench, MODES(Z_COMPARE));
    bench_add(bench, RECTANGLE(10, 3, 30, 4));
    rdp_observe(rdp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN), record, NULL);
    bench_run(bench);
    cr_assert_eq(event_count, 1);
    cr_assert_eq(events[0].span.address, COLOR_IMAGE + 2 * (3 * 320 + 10));
    cr_assert_eq(events[0].span.depth_address, DEPTH_IMAGE + 2 * (3 * 320 + 10));
    cr_assert_eq(events[0].span.depth_size, events[0].span.size);
}
