/* uninit-dmem and uninit-register. */
#include "tests/check/programs.h"

#define BRANCH_ON_T0 "bnez t0, 1f; nop; 1:\n"
#define BRANCH_ON_V01_E2 "mfc2 t0, $v01.e2\n" BRANCH_ON_T0
#define ZERO_V00 "vxor $v00, $v00, $v00\n"

Test(unset, names_the_branch_the_byte_and_its_load)
{
    json_t *finding = expect_pair("uninit-dmem", "A branch depends on DMEM 0x803",
                                  "sh zero, 0x800(zero); sb zero, 0x802(zero)\n"
                                  "+sb zero, 0x803(zero)\n"
                                  "lw t0, 0x800(zero)\n" BRANCH_ON_T0);
    cr_assert_eq(test_json_integer(finding, "pc"), 12);
    cr_assert_eq(test_json_integer(finding, "earlier.pc"), 8);
}

PAIR(unset, an_address, "uninit-register", "A store's address depends on s0",
     "+li s0, 0x100\n"
     "addiu t0, s0, 4; sw zero, 0(t0)\n")

PAIR(unset, only_twelve_bits_of_an_address_count, "uninit-register", "A load's address",
     "!sll t0, s0, 11\n"
     "+sll t0, s0, 12\n"
     "lqv $v01, 0, t0\n")

PAIR(unset, a_jump, "uninit-register", "A jump's target",
     "+li t0, %lo(1f)\n"
     "!andi t0, s0, 4; ori t0, t0, 0x10\n"
     "jr t0; nop; 1:\n")

PAIR(unset, a_register_of_the_chips, "uninit-dmem", "SP_DRAM_ADDR",
     "+sw zero, 0x800(zero)\n"
     "lw t0, 0x800(zero); mtc0 s0, SP_SEMAPHORE; mtc0 t0, SP_DRAM_ADDR\n")

PAIR(unset, masked_bits_do_no_harm, "uninit-dmem", "DMEM 0x800",
     "sh zero, 0x802(zero); lw t0, 0x800(zero)\n"
     "!srl t0, t0, 1\n"
     "andi t0, t0, 0xFFFF\n" BRANCH_ON_T0)

PAIR(unset, one_set_bit_can_settle_a_branch, "uninit-register", "A branch",
     "!ori t0, s0, 0\n"
     "+ori t0, s0, 1\n" BRANCH_ON_T0)

PAIR(unset, a_register_less_itself_is_zero, "uninit-register", "s0",
     "!subu t0, s0, s1\n"
     "+subu t0, s0, s0\n" BRANCH_ON_T0)

PAIR(unset, lanes_keep_apart, "uninit-dmem", "DMEM 0x80",
     "sw zero, 0x800(zero); sw zero, 0x804(zero); lqv $v02, 0x000, zero\n"
     "li t1, 0x800; lqv $v02, 0, t1\n"
     "!vmudh $v01, $v02, $v02.e4; vaddc $v01, $v01, $v02.e4\n"
     "+vmudh $v01, $v02, $v02.e3; vaddc $v01, $v01, $v02.e3\n" BRANCH_ON_V01_E2)

PAIR(unset, the_carry_flag_at_start_up, "uninit-register", "VCO",
     ZERO_V00 "+vaddc $v01, $v00, $v00\n"
              "vadd $v01, $v00, $v00\n" BRANCH_ON_V01_E2)

PAIR(unset, the_accumulator_at_start_up, "uninit-register", "the accumulator",
     ZERO_V00 "!vmadh $v01, $v00, $v00\n"
              "+vmudh $v01, $v00, $v00\n" BRANCH_ON_V01_E2)

PAIR(unset, junk_times_zero_is_zero, "uninit-register", "v05",
     ZERO_V00 "!vnor $v00, $v00, $v00\n"
              "vmudh $v01, $v05, $v00\n" BRANCH_ON_V01_E2)

PAIR(unset, a_merge_takes_only_one_side, "uninit-register", "v05",
     ZERO_V00 "!li t0, 0x04\n"
              "+li t0, 0xFB\n"
              "ctc2 t0, VCC; vmrg $v01, $v05, $v00\n" BRANCH_ON_V01_E2)

PAIR(unset, flags_keep_their_lanes, "uninit-register", "v05",
     ZERO_V00 "mtc2 zero, $v05.e1; vch $v01, $v05, $v00; cfc2 t0, VCC\n"
              "!andi t0, t0, 0x0404\n"
              "+andi t0, t0, 0x0202\n" BRANCH_ON_T0)

PAIR(unset, through_rdram_and_back, "uninit-register", "s0",
     "+li s0, 1\n"
     "sw s0, 0x100(zero); dma_out 0x100, 0x2000, 8; dma_in 0x200, 0x2000, 8; wait SP_DMA_BUSY\n"
     "lw t0, 0x200(zero)\n" BRANCH_ON_T0)

/* The second word of a sync means nothing, but that of a fill colour does. */
#define COMMAND_AT_0X100 \
    "!lui t0, 0x3700\n"  \
    "+lui t0, 0x2900\n"  \
    "sw t0, 0x100(zero)\n"

PAIR(unset, a_command_through_rdram, "uninit-dmem", "Byte 4 of the RDP command",
     COMMAND_AT_0X100 "dma_out 0x100, 0x2000, 8; wait SP_DMA_BUSY\n"
                      "li t0, 0x2000; mtc0 t0, DPC_START; li t0, 0x2008; mtc0 t0, DPC_END\n")

PAIR(unset, a_command_from_dmem, "uninit-dmem", "DMEM 0x104",
     COMMAND_AT_0X100 "li t0, DPC_SET_XBUS; mtc0 t0, DPC_STATUS\n"
                      "li t0, 0x100; mtc0 t0, DPC_START; li t0, 0x108; mtc0 t0, DPC_END\n")

Test(unset, what_the_input_sets_is_set)
{
    assemble("program", "lw t0, 0x800(zero); or t0, t0, s0\n" BRANCH_ON_T0, true, false);
    test_write("zeros.bin", "\0\0\0", 4);
    expect_finding(check_program("program", "--set s0=0"), "uninit-dmem", "error", "0x800");
    expect_finding(check_program("program", "--load 0x04000800=zeros.bin"), "uninit-register",
                   "error", "s0");
    expect_no_findings(check_program("program", "--load 0x04000800=zeros.bin --set s0=0"));
}

Test(unset, a_resumed_task_has_only_what_it_saved)
{
    const char *source = "lw t0, TASK_FLAGS(zero); bnez t0, resumed; nop\n"
                         "sw zero, 0x100(zero); sw zero, 0xC00(zero)\n"
                         "1: mfc0 t0, SP_STATUS; andi t0, t0, SP_SIGNAL0; beqz t0, 1b; nop\n"
                         "lw t0, TASK_YIELD_DATA(zero); mtc0 t0, SP_DRAM_ADDR\n"
                         "mtc0 zero, SP_MEM_ADDR; li t0, 0xBFF; mtc0 t0, SP_WR_LEN\n"
                         "wait SP_DMA_BUSY; li t0, SP_SET_SIGNAL1; mtc0 t0, SP_STATUS; break\n"
                         "resumed:\n"
                         "!lw t0, 0xC00(zero)\n"
                         "+lw t0, 0x100(zero)\n" BRANCH_ON_T0;
    const char *command = "rcpsim check --json --dl 0x1000 --ucode %s.elf --yield-at 4000";
    assemble("faulty", source, true, true);
    expect_finding(test_shell(command, "faulty"), "uninit-dmem", "error", "0xC00");
    assemble("twin", source, false, true);
    expect_no_findings(test_shell(command, "twin"));
}
