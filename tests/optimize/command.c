/* `rcpsim optimize`, from source to a patch that builds the same. */
#include "tests/optimize/workshop.h"

#include "tests/rsp/rig.h"

/* Optimises NAME.elf, patches its source, and expects that to build the new code. */
static json_t *optimize_and_patch(const char *name, const char *flags)
{
    test_run_t run = test_shell(
        "rcpsim optimize %s.elf %s --effort 30 --write new.elf --patch p.diff --json", name, flags);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    test_run_t patching = test_shell("patch --binary -p1 <p.diff");
    cr_assert_eq(patching.status, 0, "%s", patching.out);
    workshop_build(name);
    workshop_expect_same_code(test_format("%s.elf", name), "new.elf");
    return run.json;
}

static int64_t saved(json_t *report)
{
    return test_json_integer(report, "optimize.before") -
           test_json_integer(report, "optimize.after");
}

static const char COPY[] = "        scalar count, 8\n"
                           "_start: li count, 100\n"
                           "loop:   lw t1, 0(a0)    # the first\n"
                           "        sll t1, 1\n"
                           "        # its twin\n"
                           "        lw t2, 4(a0); addu t1, t1, t2  # both\n"
                           "        addiu a0, 8\n"
                           "        addiu count, -1\n"
                           "        sw t1, 0x400(a0)\n"
                           "        bnez count, loop\n"
                           "         nop\n"
                           "        break\n";

Test(optimize, the_patch_moves_the_authors_lines_with_their_comments)
{
    workshop_write_and_build("copy", COPY);
    json_t *report = optimize_and_patch("copy", "");
    cr_assert_eq(test_json_integer(report, "optimize.loops.0.before"), 14);
    cr_assert_eq(test_json_integer(report, "optimize.loops.0.after"), 9);
    cr_assert_eq(test_json_integer(report, "optimize.loops.0.lower_bound"), 9);
    cr_assert_eq(test_json_integer(report, "optimize.changes.0.saves_cycles"), saved(report));
    const char *source = test_read(test_path("copy.s"), NULL);
    ASSERT_CONTAINS(source, "lw t1, 0(a0)    # the first\n");
    ASSERT_CONTAINS(source, "# its twin\n        lw t2, 4(a0)\n");
}

Test(optimize, a_patch_keeps_line_ends_as_they_were_saved)
{
    workshop_write_and_build("copy", COPY);
    test_shell("sed -i 's/$/\\r/' copy.s");
    workshop_build("copy");
    cr_assert_gt(saved(optimize_and_patch("copy", "")), 0);
    cr_assert_str_eq(test_shell("grep -v -a \"$(printf '\\r')\" copy.s").out, "");
}

/* Only $at is free, and the assembler wants it for its own. */
static const char RESAMPLE[] =
    "        .set at\n .set macro\n"
    "_start: li t2, 50\n"
    "loop:   srl t0, a0, 4\n lbu t0, 0(t0)\n addu a0, a1\n sb t0, 0(a2)\n"
    "        srl t0, a0, 4\n lbu t0, 0(t0)\n addu a0, a1\n sb t0, 1(a2)\n"
    "        bgt t2, 1, loop\n addiu t2, -1\n"
    "        break\n";

Test(optimize, dead_registers_are_used_unless_that_is_forbidden)
{
    workshop_write_and_build("resample", RESAMPLE);
    json_t *kept = test_shell("rcpsim optimize resample.elf --keep-registers --json").json;
    json_t *report = optimize_and_patch("resample", "");
    cr_assert_gt(saved(report), saved(kept));
    cr_assert_gt(test_json_integer(report, "optimize.changes.0.renamed"), 0);
    ASSERT_CONTAINS(test_read(test_path("resample.s"), NULL), "bgt t2, 1, loop");
}

Test(optimize, accesses_that_may_overlap_keep_their_order_unless_assumed_apart)
{
    workshop_write_and_build("pair", "_start: sw t0, 0(a0)\n sw t0, 4(a0)\n lw t1, 0(a1)\n"
                                     "        addu t2, t1, t1\n break\n");
    cr_assert_eq(saved(test_shell("rcpsim optimize pair.elf --set a1=64 --json").json), 0);
    cr_assert_eq(
        saved(test_shell("rcpsim optimize pair.elf --set a1=2 --assume apart --json").json), 0);
    test_run_t run = test_shell("rcpsim optimize pair.elf --set a1=64 --assume apart");
    ASSERT_CONTAINS(run.out, "assumes that pair.s:3 and pair.s:4 never touch the same byte");
}

Test(optimize, nothing_crosses_a_label_a_directive_or_a_cop0_move)
{
    const char *const fences[] = {"", "here:", "1:", ".if 1\n.endif", "mfc0 t5, SP_DMA_BUSY"};
    for (size_t i = 0; i < COUNT_OF(fences); i++) {
        workshop_write_and_build("fenced",
                                 test_format("_start: lw t0, 0(zero)\n addu t1, t0, t0\n%s\n"
                                             " li t2, 1\n li t3, 2\n break\n",
                                             fences[i]));
        cr_assert_eq(saved(test_shell("rcpsim optimize fenced.elf --json").json), i ? 0 : 2, "%s",
                     fences[i]);
    }
}

Test(optimize, a_word_with_no_line_of_its_own_does_not_move_with_the_line_before)
{
    workshop_write_and_build(
        "data", ".macro hidden\n.word 0x240C0003\n.endm\n"
                "_start: lw t0, 0(zero)\n addu t1, t0, t0\n li t2, 1\n li t3, 2\n hidden\n"
                "        addu t5, t4, t4\n li t6, 1\n break\n");
    cr_assert_eq(saved(optimize_and_patch("data", "")), 1);
}

Test(optimize, lines_from_macros_are_listed_instead)
{
    workshop_write_and_build("macro",
                             ".macro sum\n lw t0, 0(zero)\n addu t1, t0, t0\n"
                             " li t2, 1\n li t3, 2\n li t4, 3\n.endm\n_start: sum\n break\n");
    test_run_t run = test_shell("rcpsim optimize macro.elf --patch p.diff --listing l.txt --json");
    cr_assert_eq(saved(run.json), 2);
    cr_assert(json_is_false(test_json(run.json, "optimize.changes.0.in_patch")));
    cr_assert_str_empty(test_read(test_path("p.diff"), NULL));
    ASSERT_CONTAINS(test_read(test_path("l.txt"), NULL),
                    "addiu t2, zero, 1                    # from 008, macro.s:9");
}

Test(optimize, source_that_has_changed_since_the_build_gets_no_patch)
{
    workshop_write_and_build("copy", COPY);
    test_shell("sed -i '2i # new' copy.s");
    test_shell("rcpsim optimize copy.elf --patch p.diff");
    cr_assert_str_empty(test_read(test_path("p.diff"), NULL));
}

/* The stall at 0x00c can be filled from 0x010, unless something enters there. */
static int64_t saved_in_raw_code(const char *flags)
{
    test_write_words("raw.bin", WORDS(BEQ(0, 0, 1), NOP, LW(1, 0, 0), ADDU(2, 1, 1), LI(3, 1),
                                      LI(4, 2), BREAK, JR(9), NOP));
    test_run_t run = test_shell("rcpsim optimize --pc 0 --ucode raw.bin %s --json", flags);
    cr_assert_eq(run.status, 0, "%s", run.err);
    return saved(run.json);
}

Test(optimize, code_without_labels_keeps_the_entries_of_its_tables)
{
    cr_assert_eq(saved_in_raw_code(""), 2);
    cr_assert_eq(saved_in_raw_code("--set 0x04000100:h=0x1010"), 0);
    cr_assert_eq(saved_in_raw_code("--set 0x04000100:h=0x10"), 0);
}

Test(optimize, a_computed_jump_into_straight_code_freezes_it)
{
    workshop_write_and_build(
        "duff", "_start: sll t0, a0, 2\n addiu t0, t0, %lo(steps)\n jr t0\n nop\n"
                "steps:  nop\n nop\n lw t1, 0(zero)\n addu t2, t1, t1\n li t3, 1\n break\n");
    cr_assert_eq(saved(test_shell("rcpsim optimize duff.elf --set a0=1 --json").json), 0);
}

Test(optimize, a_routine_may_return_past_its_return_address)
{
    workshop_write_and_build(
        "skip", "_start: jal skip\n nop\n lw t1, 0(zero)\n addu t2, t1, t1\n li t3, 1\n break\n"
                "skip:   beqz a0, 1f\n nop\n addiu ra, ra, 8\n1: jr ra\n nop\n");
    cr_assert_eq(saved(test_shell("rcpsim optimize skip.elf --json").json), 0);
}

Test(optimize, code_that_races_its_own_dma_is_not_written)
{
    workshop_write_and_build(
        "race", "_start: li t0, 0x1000\n mtc0 zero, SP_MEM_ADDR\n mtc0 t0, SP_DRAM_ADDR\n"
                " mtc0 zero, SP_RD_LEN\n"
                ".rept 10\n lw t1, 64(zero)\n addu t2, t2, t1\n.endr\n"
                " lw t3, 0(zero)\n sw t3, 32(zero)\n break\n");
    test_run_t run =
        test_shell("rcpsim optimize race.elf --set 0x1000=7 --write new.elf; test ! -e new.elf");
    cr_assert_eq(run.status, 0, "%s", run.out);
    ASSERT_CONTAINS(run.out, "Nothing was written");
}

Test(optimize, the_bundled_microcode_becomes_a_build_that_ucode_takes)
{
    test_run_t run =
        test_shell("rcpsim optimize --sample sprites --ucode s2dex --effort 5 --write new.elf");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, "lower bound");
    run = test_shell("rcpsim compare --sample backgrounds --ucode s2dex --with new.elf");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(optimize, unusable_requests_are_refused)
{
    workshop_write_and_build("copy", COPY);
    const char *const cases[][2] = {
        {"--sample sprites", "--ucode"},
        {"copy.elf --patch copy.s", "it is an input"},
        {"copy.elf --write copy.elf", "it is an input"},
        {"copy.elf --assume much", "apart or overlays"},
        {"copy.elf --max-cycles 10", "cycle-limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = test_shell("rcpsim optimize %s", cases[i][0]);
        cr_assert_eq(run.status, 2, "%s", cases[i][0]);
        ASSERT_CONTAINS(run.err, cases[i][1]);
    }
}
