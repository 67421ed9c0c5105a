/* The rules of the verdict, on made-up runs at sizes 0x100, 0x200 and so on. */
#include "host/analysis/fifo/verdict.h"

#include <criterion/criterion.h>

enum { SIZES = 5, TASKS = 2, FAILS = 0 };

static rcpsim_fifo_trial_t runs[SIZES][TASKS][RCPSIM_FIFO_TIMINGS];
static rcpsim_fifo_trial_t merged[RCPSIM_FIFO_TIMINGS][SIZES];
static rcpsim_fifo_sweep_t range_ends[2];

static void set_cycles(size_t task, size_t first_speed, const uint64_t cycles[SIZES])
{
    for (size_t i = 0; i < SIZES; i++) {
        for (size_t speed = first_speed; speed < RCPSIM_FIFO_TIMINGS; speed++) {
            runs[i][task][speed] = (rcpsim_fifo_trial_t){
                .status = cycles[i] == FAILS ? RCPSIM_DEADLOCK : RCPSIM_DONE, .cycles = cycles[i]};
        }
    }
}

static rcpsim_fifo_result_t judge(size_t task_count, uint32_t documented_minimum)
{
    fifo_row_t rows[SIZES];
    for (uint32_t i = 0; i < SIZES; i++) {
        rows[i] = (fifo_row_t){0x100 * (i + 1), runs[i]};
    }
    rcpsim_fifo_result_t result = {.documented_minimum = documented_minimum,
                                   .range_ends = range_ends};
    for (size_t speed = 0; speed < RCPSIM_FIFO_TIMINGS; speed++) {
        fifo_sweep_at(&result, speed)->trials = merged[speed];
    }
    fifo_draw_verdict(rows, SIZES, task_count, &result);
    return result;
}

Test(verdict, a_lucky_small_size_is_not_the_least)
{
    set_cycles(0, 0, (uint64_t[]){900, 900, FAILS, 1000, 1000});
    rcpsim_fifo_result_t result = judge(1, 0);
    cr_assert_eq(result.sweeps[0].least_size, 0x400);
    cr_assert_eq(result.sweeps[0].recommended_size, 0x400);
}

Test(verdict, the_recommended_size_is_within_one_percent)
{
    set_cycles(0, 0, (uint64_t[]){2000, 1011, 1010, 1000, 1000});
    cr_assert_eq(judge(1, 0).sweeps[0].recommended_size, 0x300);
    cr_assert_eq(judge(1, 0x480).sweeps[0].recommended_size, 0x500);
    cr_assert_eq(judge(1, 0x600).sweeps[0].recommended_size, 0);
}

Test(verdict, a_long_task_does_not_hide_a_short_ones_loss)
{
    set_cycles(0, 0, (uint64_t[]){90000, 90000, 90000, 90000, 90000});
    set_cycles(1, 0, (uint64_t[]){FAILS, 200, 150, 100, 100});
    rcpsim_fifo_result_t result = judge(2, 0);
    cr_assert_eq(result.sweeps[0].least_size, 0x200);
    cr_assert_eq(result.sweeps[0].trials[0].task, 1);
    cr_assert_eq(result.sweeps[0].recommended_size, 0x400);
}

Test(verdict, the_robust_size_serves_every_speed)
{
    set_cycles(0, 0, (uint64_t[]){1000, 1000, 1000, 1000, 1000});
    set_cycles(0, 1, (uint64_t[]){2000, FAILS, 2000, 2000, 2000});
    rcpsim_fifo_result_t result = judge(1, 0);
    cr_assert_eq(result.sweeps[0].recommended_size, 0x100);
    cr_assert_eq(result.robust_size, 0x300);
}

Test(verdict, there_is_no_advice_when_the_largest_size_fails)
{
    set_cycles(0, 0, (uint64_t[]){1000, 1000, 1000, 1000, FAILS});
    rcpsim_fifo_result_t result = judge(1, 0);
    cr_assert_eq(result.sweeps[0].least_size, 0);
    cr_assert_eq(result.sweeps[0].recommended_size, 0);
}

Test(verdict, the_robust_size_serves_the_ends_of_the_ranges)
{
    set_cycles(0, 0, (uint64_t[]){1000, 1000, 1000, 1000, 1000});
    set_cycles(0, RCPSIM_FIFO_TIMINGS - 1, (uint64_t[]){900, FAILS, 900, 900, 900});
    rcpsim_fifo_result_t result = judge(1, 0);
    cr_assert_eq(result.sweeps[0].recommended_size, 0x100);
    cr_assert_eq(result.robust_size, 0x300);
}
