#include "tests/check/programs.h"

#include <rcpsim/sample.h>

#define ONLY_STRESS "--off all --error stress --stress 12"

/* Asserts that the finding's flags, and only they, change what `rcpsim run INPUT` saves. */
static void expect_reproducible(json_t *finding, const char *input, const char *range)
{
    test_run_t run = test_shell("rcpsim run %s --save %s=plain.bin && rcpsim run %s %s --save "
                                "%s=disturbed.bin && ! cmp plain.bin disturbed.bin",
                                input, range, input, test_json_string(finding, "reproduce"), range);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
}

static json_t *expect_stress_pair(const char *words, const char *source, const char *start)
{
    bool task = strstr(start, "--dl");
    test_write_text("data.bin", "some bytes to read");
    assemble("twin", source, false, task);
    expect_no_findings(test_shell("rcpsim check --json --ucode twin.elf %s " ONLY_STRESS, start));
    assemble("faulty", source, true, task);
    const char *input = test_format("--ucode faulty.elf %s", start);
    json_t *finding = expect_finding(test_shell("rcpsim check --json %s " ONLY_STRESS, input),
                                     "stress", "error", words);
    expect_reproducible(finding, input, "0x3000:8");
    return finding;
}

#define OUTPUT_T0 "sw t0, 0x200(zero); sw zero, 0x204(zero); dma_out 0x200, 0x3000, 8\n"

Test(stress, a_race_that_this_timing_wins)
{
    json_t *finding = expect_stress_pair("With another DMA speed (",
                                         "sw zero, 0x100(zero); dma_in 0x100, 0x2000, 8\n"
                                         "!li t0, 7; 1: bnez t0, 1b; addiu t0, t0, -1\n"
                                         "+wait SP_DMA_BUSY\n"
                                         "lw t0, 0x100(zero); wait SP_DMA_BUSY\n" OUTPUT_T0,
                                         "--pc _start --load 0x2000=data.bin");
    ASSERT_CONTAINS(test_json_string(finding, "message"), "RDRAM 0x003000");
}

Test(stress, a_guess_at_the_rdps_speed)
{
    expect_stress_pair("With another RDP speed (",
                       "lui t0, 0x2700; sw t0, 0(zero); sw t0, 8(zero); lui t0, 0x2900\n"
                       "sw t0, 16(zero); li t0, DPC_SET_XBUS; mtc0 t0, DPC_STATUS\n"
                       "mtc0 zero, DPC_START; li t0, 24; mtc0 t0, DPC_END\n"
                       "li t0, 80; 1: bnez t0, 1b; addiu t0, t0, -1\n"
                       "2: mfc0 t0, DPC_STATUS; andi t0, t0, DPC_PIPE_BUSY\n"
                       "+bnez t0, 2b; nop\n" OUTPUT_T0,
                       "--pc _start");
}

Test(stress, an_unset_register_in_the_output)
{
    expect_stress_pair("With junk in the RSP (--junk ", "+li t0, 0\n" OUTPUT_T0, "--pc _start");
}

Test(stress, a_yield_that_loses_a_register)
{
    expect_stress_pair("With junk in the RSP and a yield (",
                       "lw t0, TASK_FLAGS(zero); beqz t0, fresh; lw s1, 0x100(zero)\n"
                       "+lw s0, 0x104(zero)\n"
                       "b loop; nop\n"
                       "fresh: li s0, 5; li s1, 2000\n"
                       "loop: mfc0 t0, SP_STATUS; andi t0, t0, SP_SIGNAL0; bnez t0, yield; nop\n"
                       "bnez s1, loop; addiu s1, s1, -1\n"
                       "move t0, s0\n" OUTPUT_T0 "break\n"
                       "yield: sw s1, 0x100(zero); sw s0, 0x104(zero)\n"
                       "lw t0, TASK_YIELD_DATA(zero); mtc0 t0, SP_DRAM_ADDR\n"
                       "mtc0 zero, SP_MEM_ADDR; li t0, 0xBFF; mtc0 t0, SP_WR_LEN\n"
                       "wait SP_DMA_BUSY; li t0, SP_SET_SIGNAL1; mtc0 t0, SP_STATUS\n",
                       "--dl 0x1000");
}

Test(stress, rdram_that_the_input_leaves_out_is_a_warning)
{
    assemble("program", "dma_in 0x100, 0x2000, 8; wait SP_DMA_BUSY\n", true, false);
    test_run_t run = check_program("program", "--stress 5");
    expect_finding(run, "stress", "warning", "junk in unset RDRAM");
    test_write_text("data.bin", "8 bytes.");
    expect_no_findings(check_program("program", "--stress 5 --load 0x2000=data.bin"));
}

Test(stress, the_samples_are_sound)
{
    const rcpsim_sample_t *sample;
    for (size_t i = 0; (sample = rcpsim_sample_at(i)); i++) {
        if (!sample->broken) {
            test_run_t run = test_shell("rcpsim check --sample %s --stress 8", sample->name);
            cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
            ASSERT_CONTAINS(run.out, "8 stress runs. 0 errors, 0 warnings");
        }
    }
}
