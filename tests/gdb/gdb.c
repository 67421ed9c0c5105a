/* Drives the real gdb-multiarch. */
#include "tests/check/programs.h"

static const char program[] = "li t0, 0\n"               /* line 2 */
                              "vxor $v01, $v01, $v01\n"  /* 3 */
                              "loop: jal bump\n"         /* 4 */
                              "nop\n"                    /* 5 */
                              "stored: slti t1, t0, 3\n" /* 6 */
                              "bnez t1, loop; nop\n"     /* 7 */
                              "dma_in 0x100, 0x2000, 8; wait SP_DMA_BUSY\n"
                              "done: break\n"                    /* 9 */
                              "routine bump; addiu t0, t0, 1\n"  /* 10 */
                              "mtc2 t0, $v01.e5\n"               /* 11 */
                              "vmudh $v02, $v01, $v01\n"         /* 12 */
                              "store: sw t0, %lo(count)(zero)\n" /* 13 */
                              "jr ra; nop; endroutine\n"         /* 14 */
                              ".data; .word 0; count: .word 0; .text\n";

/* GDB's output for commands, one on each line. */
static const char *debug(const char *input, const char *commands)
{
    test_write_text("commands",
                    test_format("target remote | rcpsim debug --pipe %s\n%s", input, commands));
    test_run_t run = test_shell("timeout 600 gdb-multiarch -l 300 -nx -batch -iex 'set debuginfod "
                                "enabled off' -x commands 2>&1");
    cr_assert_eq(run.status, 0, "%s", run.out);
    return run.out;
}

static const char *debug_program(const char *source, const char *commands)
{
    assemble("program", source, true, false);
    test_write_text("data.bin", "ABCDEFGH");
    return debug("--ucode program.elf --pc _start --load 0x2000=data.bin", commands);
}

static void expect_in_order(const char *text, const char *const *parts)
{
    for (const char *next = text; *parts; parts++) {
        next = strstr(next, *parts);
        cr_assert_not_null(next, "\"%s\" is not in its place in:\n%s", *parts, text);
        next += strlen(*parts);
    }
}

#define EXPECT_IN_ORDER(text, ...) expect_in_order(text, (const char *const[]){__VA_ARGS__, NULL})

Test(gdb, breakpoint_lane_watchpoint_and_reverse_step)
{
    const char *out = debug_program(program, "break *stored\ncontinue\ncontinue\n"
                                             "print $v01[5]\nprint $v02\nprint $accm[5]\n"
                                             "delete\nwatch *(int *)&count\ncontinue\n"
                                             "print $t0\ndelete\n"
                                             "reverse-stepi\nprint *(int *)&count\n"
                                             "reverse-step\nreverse-step\nprint $v01[5]\n"
                                             "continue\n");
    EXPECT_IN_ORDER(out, "Breakpoint 1, ", "program.s:6", "$1 = 2", "$2 = {0, 0, 0, 0, 0, 4, 0, 0}",
                    "$3 = 4", "Old value = 2", "New value = 3", "14\t", "$4 = 3", "13\t", "$5 = 2",
                    "12\t", "11\t", "$6 = 2", "exited normally");
}

Test(gdb, reverse_continue_to_watchpoints_breakpoints_and_the_start)
{
    const char *out = debug_program(program, "break *done\ncontinue\n"
                                             "watch *(int *)&count\nreverse-continue\n"
                                             "info symbol $pc\ndelete\nbreak *bump\n"
                                             "reverse-continue\nprint $t0\n"
                                             "reverse-continue\nprint $t0\n"
                                             "delete\nreverse-continue\nprint $cycle\n");
    EXPECT_IN_ORDER(out, "Old value = 3", "New value = 2", "bump + 12", "Breakpoint 3", "$1 = 2",
                    "Breakpoint 3", "$2 = 1", "No more reverse-execution history", "$3 = 1");
}

Test(gdb, watches_reads_and_dma)
{
    const char *out = debug_program(program, "watch *(char *)0x04000102\ncontinue\n"
                                             "x/s 0x100\nx/c 0x80002001\n");
    EXPECT_IN_ORDER(out, "New value = 67 'C'", "8\t", "\"ABCDEFGH\"", "66 'B'");
    out = debug_program("sw zero, 0x40(zero); nop; li t0, 0x38; ldv $v01, 0, t0\n"
                        "ldv $v01, 8, t0\n"
                        "nop\n",
                        "rwatch *(int *)0x04000040\ncontinue\n");
    EXPECT_IN_ORDER(out, "Value = 0", "4\tnop");
}

Test(gdb, steps_over_and_out_of_calls)
{
    const char *out = debug_program("li t0, 0\n"
                                    "jal bump; nop\n"
                                    "jal bump; nop\n"
                                    "break\n"
                                    "routine bump; addiu t0, t0, 1\n"
                                    "jr ra; nop; endroutine\n",
                                    "next\nnext\nprint $t0\nstep\nbacktrace\nfinish\nprint $t0\n");
    EXPECT_IN_ORDER(out, "3\tjal", "4\tjal", "$1 = 1", "#0  bump", "#1 ", "5\tbreak", "$2 = 2");
}

Test(gdb, backtraces_go_through_calls_and_tail_jumps_in_both_directions)
{
    const char *out = debug_program("jal gone; nop\n"
                                    "again: jal outer; nop\n" /* line 3 */
                                    "break\n"
                                    "routine gone; j again; nop; endroutine\n"
                                    "routine outer; move sp, ra\n"
                                    "jal middle; nop\n" /* 7 */
                                    "jr sp; nop; endroutine\n"
                                    "routine middle; sw ra, 0(zero)\n"
                                    "jal tail; nop\n" /* 10 */
                                    "lw ra, 0(zero); jr ra; nop; endroutine\n"
                                    "routine tail; j inner; nop; endroutine\n"
                                    "routine inner; jr ra; nop; endroutine\n",
                                    "break *inner\ncontinue\nbacktrace\nfinish\nfinish\nbacktrace\n"
                                    "reverse-continue\nbacktrace\n");
    EXPECT_IN_ORDER(out, "#0  inner", "#1 ", "program.s:10", "#2 ", "program.s:7", "#3 ",
                    "program.s:3", "#4  0x05000010 in <no caller>", "11\t", "8\t", "#0  outer",
                    "#2  0x05000010", "#0  inner", "#4  0x05000010");
}

Test(gdb, finishes_a_handler_that_returns_to_a_label)
{
    const char *out =
        debug_program("j handler; li ra, %lo(dispatch)\n"
                      "routine handler; jr ra; nop; endroutine\n"
                      "routine dispatch; nop; nop; break; endroutine\n",
                      "break *handler\ncontinue\nbacktrace\nfinish\ninfo symbol $pc\n");
    EXPECT_IN_ORDER(out, "#0  handler", "#1 ", "in dispatch", "dispatch + 4");
}

Test(gdb, aliases_follow_the_place)
{
    const char *out = debug_program("li t0, 1\nscalar n, 8\n"
                                    "one: li n, 5\n"
                                    "scalar n, 9\n"
                                    "vector pos, 3\n"
                                    "li n, 6; mtc2 n, pos.e1\n"
                                    "two: nop\n",
                                    "break *one\nbreak *two\ncontinue\nprint n\nmonitor print pos\n"
                                    "continue\nprint n\nprint pos\nmonitor print pos.e1\n");
    EXPECT_IN_ORDER(out, "$1 = 1", "does not hold", "$2 = 6", "$3 = {0, 6, 0,",
                    "pos.e1 ($v03.e1) = 0x0006");
}

Test(gdb, lines_from_an_armips_listing)
{
    test_write_words("game.code", (const uint32_t[]){0x24081234, 0, 0x0D, 0}, 4);
    test_write_text("game.s", "level equ $8\nli level, 0x1234\nnop // second\nbreak\n");
    test_write_text("game.tmp.s", "; 1 file included\n"
                                  "FFFFFFFF .create \"game.code\",0x00001080; game.s line 1\n"
                                  "00001080 li t0,0x1234 ; game.s line 2\n"
                                  "00001084 nop ; game.s line 3\n"
                                  "00001088 break ; game.s line 4\n"
                                  "00001090 .close ; game.s line 5\n");
    const char *out =
        debug("--ucode game.code --dl 0x1000", "break game.s:3\ncontinue\nprint/x level\nstep\n");
    EXPECT_IN_ORDER(out, "Breakpoint 1, ", "3\tnop // second", "$1 = 0x1234", "4\tbreak");
}

Test(gdb, changes_registers_and_memory)
{
    const char *out = debug_program(program, "break *bump\ncontinue\nset $t0 = 40\n"
                                             "set $v01[0] = -7\nset *(int *)0x200 = 9\n"
                                             "delete\nbreak *done\ncontinue\nprint $v02\n"
                                             "print *(int *)0x04000200\nreverse-continue\n"
                                             "print $t0\nset $pc = &done\nstepi\n");
    EXPECT_IN_ORDER(out, "$1 = {49, 0, 0, 0, 0, 1681, 0, 0}", "$2 = 9", "No more reverse",
                    "$3 = 40", "exited normally");
}

Test(gdb, goes_back_through_a_long_run)
{
    const char *out = debug_program("lui t0, 0x10\n"
                                    "early: nop\n"
                                    "1: bnez t0, 1b; addiu t0, t0, -1; li t1, 2\n"
                                    "lui t0, 0x2; 1: bnez t0, 1b; addiu t0, t0, -1; done:\n",
                                    "break *done\ncontinue\nreverse-stepi 5\nprint $t0\n"
                                    "break *early\nreverse-continue\nprint/x $t0\n"
                                    "continue\nmonitor cycles\n");
    EXPECT_IN_ORDER(out, "$1 = 2", "Breakpoint 2", "$2 = 0x100000", "Breakpoint 1",
                    "2,359,304 instructions");
}

Test(gdb, stops_at_a_failure_and_can_go_back_from_it)
{
    const char *out = debug_program("li t0, 0; .word 0x436\n"
                                    "beq t0, zero, failed; lui at, 0xFF01\n"
                                    "failed: b failed; break 0xBA\n",
                                    "continue\ncontinue\nreverse-stepi 4\ncontinue\ncontinue\n");
    EXPECT_IN_ORDER(out, "SIGTRAP", "ASSERT_INVALID_OVERLAY", "SIGABRT", "3\tbeq", "SIGABRT",
                    "exited with code 01");
}

Test(gdb, monitor_commands)
{
    const char *out = debug_program(program, "break *store\ncontinue\nmonitor disasm bump 4\n"
                                             "monitor source\nmonitor vectors\nmonitor dpc\n"
                                             "monitor disasm nowhere\nmonitor help\n");
    EXPECT_IN_ORDER(out, "bump:", "mtc2", "vmudh", "store:\n=> ",
                    "=>   13  store:", "v02=0000 0000 0000 0000 0000 0001", "DPC_CURRENT",
                    "not a label", "monitor cycles");
}

Test(gdb, a_breakpoint_holds_for_its_own_overlay)
{
    assemble("program",
             "li s0, %lo(overlay1_offset); jal visit; nop\n"
             "li s0, %lo(overlay2_offset); jal visit; nop; break\n"
             "visit: lw t0, TASK_UCODE(zero); addu t0, t0, s0; mtc0 t0, SP_DRAM_ADDR\n"
             "li t0, %lo(overlay_start); mtc0 t0, SP_MEM_ADDR; li t0, 7; mtc0 t0, SP_RD_LEN\n"
             "wait SP_DMA_BUSY; j one; nop\n"
             "overlay 1; one: jr ra; li s1, 1\n"
             "overlay 2; two: jr ra; li s1, 2\n",
             true, true);
    const char *out = debug("--ucode program.elf --dl 0x1000",
                            "x/2i two\nbreak *two\ncontinue\nprint $s1\ncontinue\n");
    EXPECT_IN_ORDER(out, "li\ts1,2", "Breakpoint 1, ", "program.s:8", "$1 = 1", "exited normally");
}

Test(gdb, has_lines_for_kseg_addresses)
{
    assemble("program", program, true, false);
    test_run_t run = test_shell("mips-linux-gnu-ld -EB --nmagic -Tdata=0xA4000000 "
                                "-Ttext=0xA4001000 -o high.elf program.o");
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *out = debug("--ucode high.elf --pc _start", "break *store\ncontinue\n");
    EXPECT_IN_ORDER(out, "Breakpoint 1 at 0xa4001", "program.s:13");
}

Test(gdb, knows_the_boot_code_apart_from_the_microcode)
{
    assemble("program", "nop\nsecond: nop\n", true, true);
    const char *out = debug("--ucode program.elf --dl 0x1000", "break *_start\ncontinue\n");
    EXPECT_IN_ORDER(out, "ucode/boot.s:", "Breakpoint 1, _start", "program.s:2");
}

Test(gdb, raw_code_needs_no_file)
{
    test_write_words("code.bin", (const uint32_t[]){0x24081234, 0, 0x0D}, 3);
    const char *out = debug("--load 0x04001000=code.bin --pc 0",
                            "break *4\ncontinue\nprint/x $t0\nx/i 0x04001000\n");
    EXPECT_IN_ORDER(out, "Breakpoint 1", "$1 = 0x1234", "li\tt0,4660");
}

Test(gdb, labels_from_armips)
{
    test_write_words("game.code", (const uint32_t[]){0x24081234, 0, 0x0D, 0}, 4);
    test_write_words("game.data", (const uint32_t[]){0, 77}, 2);
    test_write_text("game.sym",
                    "00000000 0\n00000004 level\n00001080 start\n00001084 middle\n\x1A");
    const char *out = debug("--ucode game.code --dl 0x1000",
                            "break *middle\ncontinue\nprint/x $t0\nprint (int)level\n");
    EXPECT_IN_ORDER(out, "in middle", "$1 = 0x1234", "$2 = 77");
}

Test(gdb, the_bundled_microcode_over_loopback)
{
    test_run_t run = test_shell(
        "rcpsim debug --sample sprites --png debug.png | { read -r line && "
        "timeout 600 gdb-multiarch -l 300 -nx -batch -ex \"target remote 127.0.0.1:$(echo "
        "\"${line##*:}\" "
        "| tr -d \"'\")\" -ex 'break *_start' -ex continue -ex 'monitor source' -ex delete "
        "-ex continue 2>&1; cat; } && rcpsim run --sample sprites --png run.png && cmp run.png "
        "debug.png");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    EXPECT_IN_ORDER(run.out, "Breakpoint 1", "ucode/s2dex/", "=> ", "exited normally");
}

Test(gdb, xbreak_and_xbreakpoint_stop_it_and_monitor_prints_by_name)
{
    const char *out = debug_program(
        ".macro xbreakpoint code; .word 0x42800022 | \\code << 6; .endm\n" /* on t0 */
        "li fp, 1; .word 0x42000021\n"
        "li t0, %lo(here); xbreakpoint 1; li t0, %lo(gone); xbreakpoint 1; xbreakpoint 2\n"
        "li t0, 0x102; xbreakpoint 5; li fp, 2\n"
        "here: li fp, 3\n"
        "gone: lw t1, 0x100(zero); li fp, 4; sw t1, 0x100(zero); li fp, 5\n",
        "continue\nmonitor print s8\ncontinue\nmonitor print $30\ncontinue\nmonitor print fp\n"
        "monitor print acc_l[1]\ncontinue\n");
    EXPECT_IN_ORDER(out, "s8 = 0x00000001", "$30 = 0x00000002", "fp = 0x00000004",
                    "acc_l[1] = 0x0000", "exited normally");
}
