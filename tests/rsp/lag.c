/* A chip that may lag shows the world outside all that one shows which may not. */
#include "tests/rsp/programs.h"
#include "tests/support/support.h"

#include <string.h>

#ifndef SEEDS
#define SEEDS 60
#endif
#define CYCLES 12000

/* Visits both chips as a CPU would on its way to RDRAM. Returns how often the second lagged. */
static uint32_t visit_both(rig_t *exact, rig_t *lazy, uint64_t seed)
{
    uint32_t lags = 0;
    rsp_start(exact->rsp, 0);
    rsp_start(lazy->rsp, 0);
    for (uint64_t until = 1, random = seed; until < CYCLES;) {
        rsp_stop_t stop = rsp_wait(exact->rsp, until);
        cr_assert_eq(rsp_wait_outwardly(lazy->rsp, until), stop, "seed %d", (int)seed);
        rig_advance_rdp(exact, MAX(until, exact->rdp.latest_cycle));
        rig_advance_rdp(lazy, MAX(until, lazy->rdp.latest_cycle));
        if (exact->rdp.latest_cycle != lazy->rdp.latest_cycle ||
            exact->rdp.digest != lazy->rdp.digest ||
            rsp_next_burst(exact->rsp) != rsp_next_burst(lazy->rsp) ||
            rsp_peek(exact->rsp, DMA_BUSY) != rsp_peek(lazy->rsp, DMA_BUSY)) {
            cr_assert_fail("seed %d differs in cycle %d", (int)seed, (int)until);
        }
        if (stop == RSP_HALTED) {
            break;
        }
        lags += rsp_cycle(lazy->rsp) < until;
        until += 1 + test_random(&random) % 24;
    }
    return lags;
}

Test(lag, is_not_seen_from_outside)
{
    uint32_t lags = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rig_t *rigs[] = {rig_open(PORTABLE, NULL), rig_open(seed % 4 < 2 ? EAGER : BEST, NULL)};
        rcpsim_rsp_registers_t registers[2];
        rsp_counters_t counters[2];
        for (uint32_t i = 0; i < 2; i++) {
            program_load_random(rigs[i], seed % 2 ? WITH_DEVICES : WITH_OVERLAYS, seed);
        }
        lags += visit_both(rigs[0], rigs[1], seed);
        for (uint32_t i = 0; i < 2; i++) {
            rsp_wait(rigs[i]->rsp, CYCLES);
            registers[i] = rig_registers(rigs[i]);
            counters[i] = rig_counters(rigs[i]);
        }
        cr_expect_arr_eq(&registers[0], &registers[1], sizeof *registers, "seed %d", (int)seed);
        cr_expect_arr_eq(&counters[0], &counters[1], offsetof(rsp_counters_t, polled_registers),
                         "seed %d", (int)seed);
        cr_expect_arr_eq(rigs[0]->rdram, rigs[1]->rdram, PROGRAM_RDRAM_SIZE, "seed %d", (int)seed);
        rig_close(rigs[0]);
        rig_close(rigs[1]);
    }
    cr_expect_gt(lags, 10 * SEEDS);
}
