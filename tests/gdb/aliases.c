/* The source's own names for registers, outside GDB. */
#include "tests/check/programs.h"

static const char program[] = "scalar n, 8\n"
                              "vector pos, 3\n"
                              "lane DEPTH, pos.e2\n"
                              "routine first\n"
                              "lw n, 0(zero)\n"
                              "addiu n, n, 1\n"
                              "mtc2 n, DEPTH\n"
                              "checked: jr ra; nop; endroutine\n"
                              "routine second\n"
                              ".ifdef NEVER\n"
                              "scalar n, 10\n"
                              ".else\n"
                              "scalar n, 9\n"
                              ".endif\n"
                              "scalar other, 8\n"
                              "sw n, 0(other)\n"
                              "jr ra; nop; endroutine\n";

static test_run_t on_program(const char *command, const char *flags)
{
    assemble("program", program, true, false);
    return test_shell("rcpsim %s program.elf %s", command, flags);
}

Test(aliases, a_name_means_what_it_does_in_the_called_routine)
{
    test_run_t run =
        on_program("run", "--call first --set 0x4000000=6 --print n,DEPTH,pos[2] --json");
    cr_expect_eq(test_json_integer(run.json, "values.n"), 7);
    cr_expect_eq(test_json_integer(run.json, "values.DEPTH"), 7);
    cr_expect_eq(test_json_integer(run.json, "values.pos[2]"), 7);
    run = on_program("run", "--call second --set n=5 --print t0,t1,t2 --json");
    cr_expect_eq(test_json_integer(run.json, "values.t0"), 0);
    cr_expect_eq(test_json_integer(run.json, "values.t1"), 5);
    cr_expect_eq(test_json_integer(run.json, "values.t2"), 0);
}

Test(aliases, a_name_with_no_one_meaning_is_refused)
{
    test_run_t run = on_program("run", "--pc first --print n");
    cr_expect_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "n has several meanings in the source, in t0 and t1");
    run = on_program("check", "--call first --assert 'checked: other == 0'");
    ASSERT_CONTAINS(run.err, "does not hold at that place");
}

Test(aliases, stalls_findings_and_conditions_use_them)
{
    ASSERT_CONTAINS(on_program("profile", "--call first").out, "waits for n (t0) from the lw");
    ASSERT_CONTAINS(on_program("check", "--call second").out, "depends on other (t0)");
    test_run_t run =
        on_program("check", "--call first --set 0x4000000=6 --assert 'checked: n != DEPTH'");
    cr_expect_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "DEPTH = ");
}

Test(aliases, source_that_changed_after_the_build_names_nothing)
{
    assemble("program", program, true, false);
    test_run_t run = test_shell("sed -i 's/scalar n, 8/scalar n, 11/' program.s && "
                                "rcpsim profile program.elf --call first && "
                                "rcpsim run program.elf --call first --set n=1");
    ASSERT_CONTAINS(run.out, "waits for t0 from");
    ASSERT_CONTAINS(run.err, "do not agree");
}

Test(aliases, an_output_cannot_replace_the_source)
{
    test_run_t run = on_program("run", "--call first --trace=program.s");
    cr_expect_eq(run.status, 2);
    ASSERT_CONTAINS(test_read(test_path("program.s"), NULL), "routine first");
}

Test(aliases, the_preprocessor_defines_and_undefines_them)
{
    test_write_text("names.h", "#define base s0 /* shared */\r\n/*\n#define base s1\n*/\n");
    test_write_text("p.S", "#include \"names.h\"\n#define sum a0\n"
                           ".set noreorder; .set a0, $4; .set s0, $16; .globl _start\n"
                           "_start: addu sum, base, base  # sum is not t1\n"
                           "#undef sum\n"
                           "later: break\n");
    test_run_t run = test_shell("cc -E p.S | mips-linux-gnu-as -march=mips1 --gdwarf-5 -o p.o && "
                                "mips-linux-gnu-ld --nmagic "
                                "-Ttext=0x04001000 -e _start -o p.elf p.o && rcpsim run p.elf "
                                "--set base=4 --expect sum=8 && "
                                "rcpsim check p.elf --assert 'later: sum == 8'");
    ASSERT_CONTAINS(test_format("%s%s", run.out, run.err), "1 of 1 expectations met");
    ASSERT_CONTAINS(run.err, "sum does not hold");
}

Test(aliases, armips_names_ignore_case_and_order)
{
    /* vxor $v01, $v01, $v01; break */
    test_write_words("game.code", (const uint32_t[]){0x4A01086C, 0x0D}, 2);
    test_write_text("game.s", "vSize equ vConst[3] // a lane\n"
                              "vConst equ $v9\n"
                              ".if A\nvTemp equ $v1\nvEither equ $v4\n"
                              ".else\nvTemp equ $v2\nvEither equ $v5\n.endif\n"
                              "vxor vtemp, vtemp, vtemp\nbreak\n");
    test_write_text("game.tmp.s", "; 1 file included\n"
                                  "FFFFFFFF .create \"game.code\",0x00001000; game.s line 1\n"
                                  "00001000 vxor R,R,RRe ; game.s line 10\n"
                                  "00001004 break ; game.s line 11\n"
                                  "00001008 .close ; game.s line 12\n");
    test_run_t run = test_shell("rcpsim run game.code --set vsize=7 --set v02=3 --expect v09.e3=7 "
                                "--expect vTemp=0 --expect vTemp[7]=0");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(test_shell("rcpsim run game.code --print vEither").err, "in $v04 and $v05");
}
