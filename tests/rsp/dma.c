/* DMA: what it moves, when, and what its registers say. */
#include "tests/rsp/rig.h"

#include <rcpsim/util/array.h>

static rig_t *open_with_numbered_rdram(path_t path, const rsp_dma_timing_t *timing)
{
    rig_t *rig = rig_open(path, timing);
    for (uint32_t address = 0; address < 0x2000; address += 4) {
        rig_store_words(rig->rdram + address, WORDS(0xA0000 + address));
    }
    return rig;
}

static void start(rig_t *rig, uint32_t reg, uint32_t memory, uint32_t rdram, uint32_t length)
{
    rsp_poke(rig->rsp, MEM_ADDR, memory);
    rsp_poke(rig->rsp, DRAM_ADDR, rdram);
    rsp_poke(rig->rsp, reg, length);
}

/* Returns the cycles that it took. */
static uint64_t finish(rig_t *rig)
{
    uint64_t before = rsp_cycle(rig->rsp);
    while (rsp_next_burst(rig->rsp) != RSP_NEVER) {
        rsp_sleep_until(rig->rsp, rsp_next_burst(rig->rsp));
    }
    return rsp_cycle(rig->rsp) - before;
}

Test(dma, addresses_round_down_and_lengths_up)
{
    rig_t *rig = open_with_numbered_rdram(BEST, NULL);
    start(rig, RD_LEN, 0x107, 0x207, 8);
    finish(rig);
    cr_expect(rig_word(rig, 0xFC) == 0 && rig_word(rig, 0x100) == 0xA0200);
    cr_expect(rig_word(rig, 0x10C) == 0xA020C && rig_word(rig, 0x110) == 0);
    cr_expect(rsp_peek(rig->rsp, MEM_ADDR) == 0x110 && rsp_peek(rig->rsp, DRAM_ADDR) == 0x210);
    cr_expect(rsp_peek(rig->rsp, RD_LEN) == 0xFF8 && rsp_peek(rig->rsp, WR_LEN) == 0xFF8);
    cr_expect(rsp_was_loaded(rig->rsp, 0x10F) && !rsp_was_loaded(rig->rsp, 0x110));
    rig_close(rig);
}

Test(dma, rows_skip_in_rdram_and_wrap_inside_their_memory)
{
    rig_t *rig = open_with_numbered_rdram(BEST, NULL);
    start(rig, RD_LEN, RSP_IMEM + 0xFF8, 0x100, 0x20 << 20 | 1 << 12 | 15);
    finish(rig);
    cr_expect(rig_word(rig, RSP_IMEM + 0xFF8) == 0xA0100 && rig_word(rig, RSP_IMEM) == 0xA0108);
    cr_expect(rig_word(rig, RSP_IMEM + 8) == 0xA0130 && rig_word(rig, 0) == 0);
    cr_expect_eq(rsp_code_origin(rig->rsp, 12), 0x134);
    cr_expect_eq(rsp_code_origin(rig->rsp, 24), RCPSIM_NO_ORIGIN);
    rig_close(rig);
}

Test(dma, past_the_end_of_rdram_reads_give_zeros_and_writes_are_lost)
{
    rig_t *rig = open_with_numbered_rdram(BEST, NULL);
    rsp_write_memory(rig->rsp, 0, rig->rdram, 16);
    start(rig, WR_LEN, 0, RCPSIM_RDRAM_SIZE - 8, 15);
    finish(rig);
    start(rig, RD_LEN, 0, RCPSIM_RDRAM_SIZE - 8, 15);
    finish(rig);
    cr_expect(rig_word(rig, 4) == 0xA0004 && rig_word(rig, 8) == 0);
    rig_close(rig);
}

Test(dma, time_is_set_up_and_bursts_and_pages)
{
    rig_t *rig = rig_open(BEST, NULL);
    start(rig, RD_LEN, 0, 0, 7);
    cr_expect_eq(finish(rig), 6 + 1 + 7 + 6);
    start(rig, RD_LEN, 0, 0, 255);
    cr_expect_eq(finish(rig), 6 + 2 * (16 + 7));
    start(rig, WR_LEN, 0, 0x7F8, 15);
    cr_expect_eq(finish(rig), 6 + 2 * (1 + 3) + 8);
    rig_close(rig);
}

Test(dma, time_can_be_ideal_or_stretched)
{
    rsp_dma_timing_t timing = rsp_dma_timing_default();
    timing.time_percent = 150;
    rig_t *stretched = rig_open(BEST, &timing);
    rig_t *ideal = rig_open(BEST, &(rsp_dma_timing_t){.ideal = true, .time_percent = 100});
    start(stretched, RD_LEN, 0, 0, 7);
    start(ideal, RD_LEN, 0, 0, 0xFFF);
    cr_expect_eq(finish(stretched), 30);
    cr_expect_eq(finish(ideal), 512);
    rig_close(stretched);
    rig_close(ideal);
}

Test(dma, full_clears_shortly_before_the_second_transfer_starts)
{
    rig_t *rig = open_with_numbered_rdram(BEST, NULL);
    start(rig, RD_LEN, 0, 0, 127);
    start(rig, RD_LEN, 0, 0x100, 7);
    for (uint32_t cycle = 0; cycle < 60; cycle++) {
        rsp_sleep_until(rig->rsp, cycle);
        uint32_t word = cycle < 35 ? 0 : cycle < 49 ? 0xA0000 : 0xA0100;
        cr_expect_eq(rsp_peek(rig->rsp, DMA_FULL), cycle < 25, "cycle %u", cycle);
        cr_expect_eq(rsp_peek(rig->rsp, DMA_BUSY), cycle < 49, "cycle %u", cycle);
        cr_expect_eq(rig_word(rig, 0), word, "cycle %u", cycle);
    }
    rig_close(rig);
}

Test(dma, a_load_sees_data_from_the_cycle_in_which_it_lands)
{
    EACH_PATH
    {
        rig_t *rig = open_with_numbered_rdram(path, NULL);
        uint32_t words[32] = {DMA(RD_LEN, 0x40, 0x80, 8)};
        words[5 + 19] = LW(2, 0x40, 0);
        words[5 + 20] = LW(3, 0x40, 0);
        rig_run(rig, words, COUNT_OF(words));
        cr_expect_eq(rsp_scalar(rig->rsp, 2), 0);
        cr_expect_eq(rsp_scalar(rig->rsp, 3), 0xA0080);
        rig_close(rig);
    }
}

Test(dma, overlays_replace_code_that_is_hot)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_store_words(rig->rdram, WORDS(JR(31), ADDIU(3, 3, 1), JR(31), ADDIU(4, 4, 2)));
        rig_run(rig, WORDS(LI(2, 4000), LI(1, RSP_IMEM + 0x800), MTC0(1, MEM_ADDR), ANDI(1, 2, 8),
                           MTC0(1, DRAM_ADDR), MTC0(0, RD_LEN), WAIT_WHILE(DMA_BUSY), JAL(0x800),
                           ADDIU(2, 2, -1), BNE(2, 0, -11), NOP));
        cr_expect(rsp_scalar(rig->rsp, 3) == 2000 && rsp_scalar(rig->rsp, 4) == 4000);
        rig_close(rig);
    }
}

enum { BUSY_BUS_DELAY = 50 };

static uint64_t request_on_a_busy_bus(void *context, uint64_t at, uint32_t address, uint32_t size,
                                      bool write)
{
    (void)context, (void)at, (void)address, (void)size, (void)write;
    return (uint64_t)BUSY_BUS_DELAY * RSP_TICKS_PER_CYCLE;
}

Test(dma, a_loop_sees_the_end_of_a_transfer_that_the_bus_delays)
{
    const uint32_t first_end = 6 + 4 * (16 + 7 + BUSY_BUS_DELAY);
    const struct {
        uint32_t flag, clears;
    } cases[] = {{DMA_FULL, first_end - 10}, {DMA_BUSY, first_end + 6 + 1 + 7 + BUSY_BUS_DELAY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig_t *rig = rig_open(BEST, NULL);
        rig->request = request_on_a_busy_bus;
        rig_replace_with_copy(rig);
        start(rig, RD_LEN, 0, 0, 511);
        start(rig, RD_LEN, 0, 0, 7);
        rsp_counters_t counters = rig_run(rig, WORDS(WAIT_WHILE(cases[i].flag)));
        /* Up to a turn late, and then the way out of the loop. */
        cr_expect(counters.cycles > cases[i].clears && counters.cycles < cases[i].clears + 12,
                  "%llu", (unsigned long long)counters.cycles);
        rig_close(rig);
    }
}
