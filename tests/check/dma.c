/* DMA, and the code that it brings. */
#include "tests/check/programs.h"

#define IDLE "li t0, 200; 1: bnez t0, 1b; addiu t0, t0, -1\n"

Test(race, names_the_load_and_the_transfer)
{
    json_t *finding = expect_pair("dma-race", "A load reads DMEM 0x104",
                                  "dma_in 0x100, 0x2000, 0x40\n"
                                  "+wait SP_DMA_BUSY\n"
                                  "lw t0, 0x104(zero)\n"
                                  "wait SP_DMA_BUSY\n");
    cr_assert_eq(test_json_integer(finding, "pc"), 7 * 4);
    cr_assert_eq(test_json_integer(finding, "cycle"), 9);
    ASSERT_CONTAINS(test_json_string(finding, "source"), "faulty.s:4");
    cr_assert_eq(test_json_integer(finding, "earlier.pc"), 6 * 4);
    ASSERT_CONTAINS(test_json_string(finding, "earlier.source"), "faulty.s:2");
}

PAIR(race, lucky_timing_is_no_excuse, "dma-race", "nothing has waited",
     "dma_in 0x100, 0x2000, 8\n" IDLE "+wait SP_DMA_BUSY\n"
     "lw t0, 0x100(zero)\n")

PAIR(race, only_the_bytes_of_the_transfer, "dma-race", "DMEM 0x0FD",
     "dma_in 0x100, 0x2000, 0x40\n"
     "lw t0, 0x140(zero)\n"
     "!lw t0, 0xFD(zero)\n"
     "+lw t0, 0xFC(zero)\n")

PAIR(race, outgoing_bytes_may_be_read_but_not_written, "dma-race", "A store writes",
     "dma_out 0x100, 0x2000, 0x40\n"
     "!sqv $v01, 0x130, zero\n"
     "+lqv $v01, 0x130, zero\n")

PAIR(race, a_quad_load_stops_at_its_line, "dma-race", "A load reads",
     "dma_in 0x110, 0x2000, 8\n"
     "li t0, 0x10C\n"
     "!ldv $v01, 0, t0\n"
     "+lqv $v01, 0, t0\n")

PAIR(race, a_read_that_no_branch_tests_is_no_wait, "dma-race", "nothing has waited",
     "dma_in 0x100, 0x2000, 8\n" IDLE "2: mfc0 t1, SP_DMA_BUSY\n"
     "+bnez t1, 2b; nop\n"
     "lw t0, 0x100(zero)\n")

PAIR(race, a_test_of_other_status_bits_is_no_wait, "dma-race", "nothing has waited",
     "dma_in 0x100, 0x2000, 8\n" IDLE "2: mfc0 t1, SP_STATUS\n"
     "!li t2, SP_SIGNAL0\n"
     "+li t2, 4\n"
     "and t1, t1, t2; bnez t1, 2b; nop\n"
     "lw t0, 0x100(zero)\n")

PAIR(race, a_status_bit_shifted_into_the_sign, "dma-race", "nothing has waited",
     "dma_in 0x100, 0x2000, 8\n" IDLE "2: mfc0 t1, SP_STATUS\n"
     "!sll t1, t1, 24\n"
     "+sll t1, t1, 29\n"
     "bltz t1, 2b; nop\n"
     "lw t0, 0x100(zero)\n")

PAIR(race, a_read_from_before_the_transfer_is_no_wait, "dma-race", "RDRAM 0x003000",
     "dma_in 0x200, 0x2000, 8\n" IDLE "mfc0 t1, SP_DMA_BUSY\n"
     "dma_in 0x100, 0x3000, 8\n"
     "+2: mfc0 t1, SP_DMA_BUSY\n"
     "!2:\n"
     "bnez t1, 2b; nop\n"
     "lw t0, 0x100(zero)\n")

PAIR(race, room_in_the_queue_frees_only_the_first, "dma-race", "DMEM 0x200",
     "dma_in 0x100, 0x2000, 0x40; dma_in 0x200, 0x3000, 0x40\n"
     "wait SP_DMA_FULL\n" IDLE "!lw t0, 0x200(zero)\n"
     "+lw t0, 0x100(zero)\n")

PAIR(race, full_clears_before_the_last_bytes_land, "dma-race", "DMA_FULL clears",
     "dma_in 0x100, 0x2000, 0x400; dma_in 0x800, 0x3000, 8\n"
     "wait SP_DMA_FULL\n"
     "!lw t0, 0x4FC(zero)\n"
     "+lw t0, 0x100(zero)\n")

Test(race, running_an_overlay_early_is_one_finding)
{
    const char *source = "dma_out 0x1100, 0x2000, 0x10; wait SP_DMA_BUSY\n"
                         "dma_in 0x1100, 0x2000, 0x10\n"
                         "+wait SP_DMA_BUSY\n"
                         "j 1f; nop\n"
                         ".org 0x100; 1: nop; nop; nop\n";
    json_t *finding = expect_pair("dma-race", "The RSP runs IMEM 0x100", source);
    cr_assert_eq(test_json_integer(finding, "count"), 1);
}

PAIR(range, past_rdram, "dma-range", "past the end of RDRAM",
     "!dma_in 0, 0x7FFFF8, 16\n"
     "+dma_in 0, 0x7FFFF0, 16\n")

PAIR(range, rows_past_rdram, "dma-range", "past the end of RDRAM",
     "lui t0, 0x7F; ori t0, t0, 0xFF00; mtc0 t0, SP_DRAM_ADDR; mtc0 zero, SP_MEM_ADDR\n"
     "!lui t0, 0x0F80\n"
     "+lui t0, 0x0F00\n"
     "ori t0, t0, 0x1007; mtc0 t0, SP_WR_LEN\n")

PAIR(range, wrapping_dmem, "dma-range", "DMEM 0xFF8",
     "!dma_in 0xFF8, 0x2000, 16\n"
     "+dma_in 0xFF0, 0x2000, 16\n")

PAIR(range, wrapping_imem, "dma-range", "IMEM 0xFF8",
     "!dma_out 0x1FF8, 0x2000, 16\n"
     "+dma_out 0x1FF0, 0x2000, 16\n")

PAIR(range, going_round_dmem_unless_to_fill, "dma-range", "0x3000 bytes",
     "li t0, 0xFFC; li t1, -4; 1: sw t1, 0(t0); bnez t0, 1b; addiu t0, -4\n"
     "!sw zero, 0x800(zero)\n"
     "li t0, 0x2000; mtc0 t0, SP_DRAM_ADDR; mtc0 zero, SP_MEM_ADDR\n"
     "li t0, 0x2FFF; mtc0 t0, SP_WR_LEN; wait SP_DMA_BUSY\n")

PAIR(range, a_third_transfer, "dma-range", "A third transfer",
     "dma_in 0x100, 0x2000, 0x100; dma_in 0x200, 0x2000, 0x100\n"
     "+wait SP_DMA_FULL\n"
     "dma_in 0x300, 0x2000, 0x100\n")

Test(range, a_segmented_address)
{
    const char *source = "!dma_in 0x100, 0x06002000, 16\n"
                         "+dma_in 0x100, 0xA0002000, 16\n";
    assemble("faulty", source, true, false);
    json_t *finding =
        expect_finding(check_program("faulty", ""), "dma-range", "warning", "0x06002000");
    ASSERT_CONTAINS(test_json_string(finding, "advice"), "segment");
    assemble("twin", source, false, false);
    expect_no_findings(check_program("twin", ""));
}

Test(range, dropped_address_bits_unless_the_code_allows_for_them)
{
    const char *source = "dma_in 0x100, 0x2004, 16\n"
                         "+li t0, 0x2004; andi t0, t0, 7\n";
    assemble("faulty", source, true, false);
    expect_finding(check_program("faulty", ""), "dma-range", "warning", "0x2004");
    expect_finding(check_program("faulty", "--error dma-range"), "dma-range", "error", "0x2004");
    assemble("twin", source, false, false);
    expect_no_findings(check_program("twin", ""));
}

PAIR(code, a_multiply, "reserved-instruction", "0x00000018",
     "!.word 0x18\n"
     "+.word 0x20\n")

PAIR(code, a_reserved_vector_function, "reserved-instruction", "0x4A000012",
     "!c2 0x12\n"
     "+c2 0x11\n")

PAIR(code, a_trap_that_is_not_emux, "reserved-instruction", "0x00220436",
     "!.word 0x00220436\n"
     "+.word 0x00000436\n")

PAIR(code, a_branch_in_a_delay_slot, "branch-in-delay-slot", "delay slot",
     "bne zero, zero, 1f\n"
     "+nop\n"
     "b 1f; nop; 1:\n")

PAIR(code, imem_that_nothing_loaded, "overlay-not-loaded", "IMEM 0x800",
     "+dma_out 0x1100, 0x2000, 8; dma_in 0x1800, 0x2000, 8\n"
     "wait SP_DMA_BUSY; li t0, 0x800; jr t0; nop\n"
     ".org 0x100\n")

Test(code, a_jump_into_the_wrong_overlay)
{
    const char *source = "lw t0, TASK_UCODE(zero)\n"
                         "!addiu t0, t0, %lo(overlay1_offset)\n"
                         "+addiu t0, t0, %lo(overlay2_offset)\n"
                         "mtc0 t0, SP_DRAM_ADDR; li t0, 0x1000; ori t0, t0, %lo(overlay_start)\n"
                         "mtc0 t0, SP_MEM_ADDR; li t0, 15; mtc0 t0, SP_RD_LEN; wait SP_DMA_BUSY\n"
                         "j wanted; nop\n"
                         "overlay 1; other: nop; nop; nop; break\n"
                         "overlay 2; first: nop; nop; wanted: nop\n";
    assemble("faulty", source, true, true);
    assemble("twin", source, false, true);
    const char *command = "rcpsim check --json --dl 0x1000 --ucode %s.elf";
    expect_finding(test_shell(command, "faulty"), "overlay-not-loaded", "error", "wanted");
    expect_no_findings(test_shell(command, "twin"));
}

PAIR(outcome, a_wait_for_a_signal, "deadlock", "SP_STATUS",
     "+li t0, SP_SET_SIGNAL1; mtc0 t0, SP_STATUS\n"
     "1: mfc0 t0, SP_STATUS; andi t0, t0, SP_SIGNAL1; beqz t0, 1b; nop\n")

PAIR(outcome, a_loop_that_never_ends, "cycle-limit", "still running",
     "!li t0, 7\n"
     "+li t0, 8\n"
     "1: bnez t0, 1b; addiu t0, t0, -2\n")
