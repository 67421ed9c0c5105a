/* Display lists and the OSTask, on the bundled S2DEX. */
#include "tests/check/programs.h"

#include <rcpsim/task.h>

#define LIST 0x10000u
#define END 0xB8000000, 0
#define CALL(address) 0x06000000, (address)
#define BRANCH(address) 0x06010000, (address)
#define SEGMENT(number, base) 0xBC000006 | (number) << 10, (base)
#define NOOP 0, 1
#define FULL_SYNC 0xE9000000, 0
#define FILL_MODE \
    0xFF10013F, 0x100000, 0xED000000, 0x005003C0, 0xEF300000, 0, 0xF7000000, 0x12341234
#define FILL 0xF6010010, 0

static test_run_t check_list(const uint32_t *words, size_t count, const char *flags)
{
    test_write_words("list.bin", words, count);
    return test_shell("rcpsim check --json --load %u=list.bin --dl %u %s", LIST, LIST, flags);
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4
#define CHECK_LIST(flags, ...) check_list(WORDS(__VA_ARGS__), flags)

Test(list, an_unset_segment_with_its_call_chain)
{
#define BODY CALL(LIST + 24), END, CALL(LIST + 40), END, 0xFD100000, 0x06000100, END
    json_t *finding = expect_finding(CHECK_LIST("", SEGMENT(5, 0x2000), BODY), "unset-segment",
                                     "error", "segment 6");
    cr_assert_eq(test_json_integer(finding, "command_address"), LIST + 40);
    cr_assert_str_eq(test_json_string(finding, "command"), "SetTextureImage");
    cr_assert_eq(test_json_integer(finding, "call_chain.0"), LIST + 8);
    cr_assert_eq(test_json_integer(finding, "call_chain.1"), LIST + 24);
    expect_no_findings(CHECK_LIST("", SEGMENT(6, 0x2000), BODY));
}

Test(list, an_unset_segment_within_a_structure)
{
#define LOAD_FROM(image) 0xC1000017, LIST + 16, END, 0x1033, (image), 0x0003, 0x08000000, 1, ~0u
    expect_finding(CHECK_LIST("", LOAD_FROM(0x03002000)), "unset-segment", "error", "The image");
    cr_assert_null(find_finding(CHECK_LIST("", LOAD_FROM(0x80002000)), "unset-segment"));
}

Test(list, a_texture_rectangle_needs_both_halves)
{
#define RECTANGLE 0xE4010010, 0
    const char *only = "--off all --error incomplete-texture-rectangle";
    const char *name = "incomplete-texture-rectangle";
    expect_finding(CHECK_LIST(only, RECTANGLE, END), name, "error", "RDPHalf1");
    json_t *finding = expect_finding(CHECK_LIST(only, NOOP, RECTANGLE, 0xB4000000, 0, END), name,
                                     "error", "RDPHalf2");
    cr_assert_eq(test_json_integer(finding, "command_address"), LIST + 8);
    expect_no_findings(CHECK_LIST(only, RECTANGLE, 0xB4000000, 0, 0xB3000000, 0, END));
    /* SelectDL, not taken. */
    expect_no_findings(CHECK_LIST(only, 0xE4000000, 0, 0xB0000000, 0, END));
}

Test(list, a_command_of_another_microcode)
{
    expect_finding(CHECK_LIST("--max-cycles 100000", 0xBF000000, 0, END), "unknown-command",
                   "error", "0xBF");
    expect_no_findings(CHECK_LIST("", 0xC0000000, 0, END));
}

static test_run_t check_nesting(uint32_t calls)
{
    uint32_t words[4 * 20 + 2];
    for (uint32_t i = 0; i < calls; i++) {
        memcpy(&words[4 * i], (const uint32_t[]){CALL(LIST + 16 * (i + 1)), END}, 16);
    }
    memcpy(&words[4 * calls], (const uint32_t[]){END}, 8);
    return check_list(words, 4 * calls + 2, "--max-cycles 100000");
}

Test(list, nineteen_calls_deep)
{
    expect_finding(check_nesting(19), "list-too-deep", "error", "18");
    expect_no_findings(check_nesting(18));
}

Test(list, a_loop)
{
    json_t *finding =
        expect_finding(CHECK_LIST("--max-cycles 100000", NOOP, NOOP, BRANCH(LIST + 8), END),
                       "list-never-ends", "error", "loops");
    cr_assert_eq(test_json_integer(finding, "command_address"), LIST + 16);
    expect_no_findings(CHECK_LIST("", NOOP, NOOP, BRANCH(LIST + 24), END));
}

Test(list, one_with_no_end_is_one_finding_and_cuts_the_run_short)
{
    test_run_t runs[] = {CHECK_LIST("", NOOP, BRANCH(LIST)), CHECK_LIST("", NOOP)};
    for (size_t i = 0; i < 2; i++) {
        expect_finding(runs[i], "list-never-ends", "error", "");
        cr_assert_eq(json_array_size(test_json(runs[i].json, "findings")), 1);
        cr_assert_lt(test_json_integer(runs[i].json, "cycles"), 5 * RCPSIM_FRAME_CYCLES);
    }
}

Test(list, one_called_many_times_is_no_loop)
{
    enum { CALLS = 200, INNER = LIST + 8 * (CALLS + 1) };
    uint32_t words[2 * CALLS + 10];
    for (size_t i = 0; i < CALLS; i++) {
        memcpy(&words[2 * i], (const uint32_t[]){CALL(INNER)}, 8);
    }
    memcpy(&words[2 * (size_t)CALLS], (const uint32_t[]){END, CALL(INNER + 16), END, NOOP, END},
           40);
    expect_no_findings(check_list(words, sizeof words / 4, ""));
}

Test(list, only_its_own_syncs_are_needless)
{
#define PIPE_SYNC 0xE7000000, 0
    expect_no_findings(CHECK_LIST("", PIPE_SYNC, 0xC1000017, LIST + 24, END, 0x1033, 0x2000, 0x0003,
                                  0x08000000, 1, ~0u));
    expect_finding(CHECK_LIST("", PIPE_SYNC, PIPE_SYNC, END), "needless-sync", "hint", "SYNC_PIPE");
}

Test(list, no_end_command)
{
    json_t *finding = expect_finding(CHECK_LIST("--max-cycles 1000000", NOOP, NOOP),
                                     "list-never-ends", "error", "empty memory");
    cr_assert_eq(test_json_integer(finding, "earlier.command_address"), LIST + 8);
    expect_no_findings(CHECK_LIST("", NOOP, 0, 0, 0, 0, END));
}

Test(list, a_low_cycle_limit_is_no_endless_list)
{
    test_run_t run = test_shell("rcpsim check --json --sample sprites --max-cycles 20000");
    expect_finding(run, "cycle-limit", "error", "after 20");
    cr_assert_null(find_finding(run, "list-never-ends"));
}

Test(list, the_final_full_sync)
{
    expect_finding(CHECK_LIST("", FILL_MODE, FILL, END), "no-final-full-sync", "warning", "ends");
    expect_no_findings(CHECK_LIST("", FILL_MODE, FILL, FULL_SYNC, END));
}

static const rcpsim_task_t sound_task = {.type = RCPSIM_TASK_GRAPHICS,
                                         .output_buff = 0x20000,
                                         .output_buff_size = 0x21000,
                                         .data_ptr = LIST,
                                         .yield_data_ptr = 0x21000,
                                         .yield_data_size = 0xC00};

static test_run_t check_task_running(rcpsim_task_t task, const uint32_t *list, size_t count,
                                     const char *flags)
{
    uint32_t words[RCPSIM_TASK_SIZE / 4];
    memcpy(words, &task, sizeof words);
    test_write_words("task.bin", words, RCPSIM_TASK_SIZE / 4);
    test_write_words("list.bin", list, count);
    return test_shell("rcpsim check --json --load 0x1000=task.bin --load %u=list.bin --task 0x1000 "
                      "--ucode s2dex --max-cycles 100000 %s",
                      LIST, flags);
}

static test_run_t check_task(rcpsim_task_t task)
{
    return check_task_running(task, WORDS(END, END), "");
}

#define CHECK_TASK_WITH(field, value)    \
    ({                                   \
        rcpsim_task_t task = sound_task; \
        task.field = (value);            \
        check_task(task);                \
    })

Test(task, a_sound_one)
{
    expect_no_findings(check_task(sound_task));
}

Test(task, alignment)
{
    expect_finding(CHECK_TASK_WITH(data_ptr, LIST + 4), "task-alignment", "error", "data_ptr");
    expect_no_findings(CHECK_TASK_WITH(data_ptr, LIST + 8));
    expect_finding(CHECK_TASK_WITH(yield_data_ptr, 0x21008), "task-alignment", "warning",
                   "16-byte");
}

Test(task, overlap)
{
    expect_finding(CHECK_TASK_WITH(yield_data_ptr, 0x20FF0), "task-overlap", "error",
                   "output_buff");
    expect_finding(CHECK_TASK_WITH(yield_data_ptr, LIST - 0xBF0), "task-overlap", "error",
                   "data_ptr");
    expect_no_findings(CHECK_TASK_WITH(yield_data_ptr, LIST - 0xC00));
}

Test(task, range)
{
    expect_finding(CHECK_TASK_WITH(yield_data_ptr, 0x7FF410), "task-range", "error",
                   "past the end");
    expect_no_findings(CHECK_TASK_WITH(yield_data_ptr, 0x807FF400));
}

#define OBJ_MATRIX 0x05170000, 0x50000
#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define DRAWING WORDS(FILL_MODE, FILL, FOUR(FOUR(FOUR(OBJ_MATRIX))), FULL_SYNC, END)

Test(task, a_short_yield_buffer)
{
    rcpsim_task_t task = sound_task;
    expect_no_findings(check_task_running(task, DRAWING, "--yield-at 2500"));
    task.yield_data_size = 0x100;
    expect_finding(check_task_running(task, DRAWING, ""), "task-overrun", "warning", "would write");
    test_run_t run = check_task_running(task, DRAWING, "--yield-at 2500");
    expect_finding(run, "task-overrun", "error", "yield_data_ptr");
    cr_assert_eq(json_array_size(test_json(run.json, "findings")), 1);
}

Test(task, writes_that_go_on_past_the_stack)
{
    rcpsim_task_t task = sound_task;
    task.dram_stack = 0x30000;
    task.dram_stack_size = 0x80;
    const char *source = "dma_out 0, 0x30040, 0x40; wait SP_DMA_BUSY\n"
                         "!dma_out 0, 0x30080, 0x40\n"
                         "+dma_out 0, 0x30100, 0x40\n"
                         "wait SP_DMA_BUSY\n";
    assemble("faulty", source, true, true);
    expect_finding(check_task_running(task, WORDS(END), "--ucode faulty.elf"), "task-overrun",
                   "error", "dram_stack");
    assemble("twin", source, false, true);
    expect_no_findings(check_task_running(task, WORDS(END), "--ucode twin.elf"));
}

Test(task, drawing_over_the_yield_buffer)
{
    rcpsim_task_t task = sound_task;
    task.yield_data_ptr = 0x100000 + 3 * 640;
    expect_finding(check_task_running(task, DRAWING, ""), "draw-over-commands", "error", "yield");
}

Test(task, a_fifo_size_given_for_its_end_is_the_only_finding)
{
    rcpsim_task_t task = sound_task;
    task.output_buff_size = 0x1000;
    assemble(
        "filler",
        "lw t0, TASK_OUTPUT_END(zero); mtc0 t0, DPC_START; mtc0 t0, DPC_END\n"
        "lw t1, TASK_OUTPUT(zero); 1: mfc0 t2, DPC_CURRENT; sltu t2, t2, t1; bnez t2, 1b; nop\n",
        true, true);
    test_run_t run = check_task_running(task, WORDS(END), "--ucode filler.elf");
    json_t *cause = expect_finding(run, "task-fifo", "error", "end address");
    cr_assert_eq(test_json_integer(cause, "leads_to.deadlock"), 1);
    cr_assert_eq(json_array_size(test_json(run.json, "findings")), 1, "%s", run.out);
    expect_no_findings(check_task_running(sound_task, WORDS(END), "--ucode filler.elf"));
}

Test(causes, what_follows_is_folded_away_and_the_rest_is_not)
{
#define UNSET_IMAGE 0xFF10013F, 0x06000000
#define WIDE_SCISSOR 0xED000000, 0x006003C0
    test_run_t run = CHECK_LIST("", FILL_MODE, UNSET_IMAGE, WIDE_SCISSOR, FILL, 0xFF10013F,
                                0x100000, 0xE7000000, 0, FILL, FULL_SYNC, END);
    json_t *cause = expect_finding(run, "unset-segment", "error", "segment 6");
    cr_assert_eq(test_json_integer(cause, "leads_to.image-misuse"), 1);
    cr_assert_null(find_finding(run, "image-misuse"));
    cr_assert_not_null(find_finding(run, "scissor-size"));

    run = CHECK_LIST("--warning unset-segment", FILL_MODE, UNSET_IMAGE, FILL, FULL_SYNC, END);
    expect_finding(run, "image-misuse", "error", "exception vectors");
}

Test(assertion, of_the_bundled_debug_build)
{
    test_run_t run = CHECK_LIST("--ucode s2dex-debug", CALL(LIST + 16), END, 0xBF000000, 0, END);
    json_t *finding = expect_finding(run, "assert", "error", "bad-opcode");
    cr_assert_eq(test_json_integer(finding, "command_address"), LIST + 16);
    cr_assert_eq(test_json_integer(finding, "call_chain.0"), LIST);
    ASSERT_CONTAINS(test_json_string(finding, "source"), "ucode/s2dex/");
    expect_no_findings(CHECK_LIST("--ucode s2dex-debug", CALL(LIST + 16), END, NOOP, END));
}
