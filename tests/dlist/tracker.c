/* The tracker, on the bundled microcode and on walker.s. */
#include "tests/support/support.h"

#include <rcpsim/rcpsim.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

enum { LIST = 0x10000, INNER = 0x20000, FIFO = 0x30000, YIELD = 0x50000, SEEN_MAX = 2048 };
static const uint32_t CALL = 0x06000000, END = 0xB8000000, PRIM_COLOR = 0xFA000000;

static struct {
    rcpsim_console_t *console;
    rcpsim_ucode_t *ucode;
    rcpsim_tracker_t *tracker;
    rcpsim_task_t task;
    uint32_t next; /* where emit writes */
    rcpsim_list_command_t seen[SEEN_MAX];
    uint32_t seen_count;
    uint32_t producers[SEEN_MAX]; /* the address of each prim colour's, or rectangle's */
    uint32_t colors;
} rig;

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)user;
    (void)console;
    if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        cr_assert_lt(rig.seen_count, SEEN_MAX);
        rig.seen[rig.seen_count++] = *event->list_command;
    } else if ((event->command.words[0] >> 56 | 0xC0) == PRIM_COLOR >> 24 ||
               event->command.word_count == 2) {
        const rcpsim_list_command_t *producer = rcpsim_tracker_producer(rig.tracker);
        rig.producers[rig.colors++] = producer ? producer->address : 0;
    }
}

static void close_rig(void)
{
    rcpsim_tracker_close(rig.tracker);
    rcpsim_console_close(rig.console);
    rcpsim_ucode_close(rig.ucode);
    memset(&rig, 0, sizeof rig);
}

static void open_rig(const char *ucode, rcpsim_tracker_options_t options)
{
    close_rig();
    bool bundled = strncmp(ucode, "s2dex", 5) == 0;
    ucode = bundled ? ucode : test_format("%s/tests/dlist/%s.elf", TEST_BUILD_ROOT, ucode);
    rig.task = (rcpsim_task_t){.type = RCPSIM_TASK_GRAPHICS,
                               .output_buff = FIFO,
                               .output_buff_size = FIFO + (bundled ? 0x800 : 0x10000),
                               .data_ptr = LIST,
                               .yield_data_ptr = YIELD,
                               .yield_data_size = RCPSIM_YIELD_BUFFER_SIZE};
    rig.next = LIST;
    ASSERT_OK(rcpsim_console_open(NULL, &rig.console, &error));
    ASSERT_OK(rcpsim_ucode_open(ucode, &rig.ucode, &error));
    ASSERT_OK(rcpsim_ucode_install(rig.ucode, NULL, rig.console, RCPSIM_UCODE_BASE, &rig.task, NULL,
                                   &error));
    ASSERT_OK(rcpsim_tracker_open(rig.console, NULL, &options, &rig.tracker, &error));
    ASSERT_OK(rcpsim_console_observe(rig.console,
                                     RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
                                         RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START),
                                     observe, NULL, &error));
}

TestSuite(tracker, .fini = close_rig);

static uint32_t emit(uint32_t w0, uint32_t w1)
{
    rcpsim_console_write32(rig.console, rig.next, w0);
    rcpsim_console_write32(rig.console, rig.next + 4, w1);
    rig.next += 8;
    return rig.next - 8;
}

static rcpsim_tracker_summary_t summary(void)
{
    rcpsim_tracker_summary_t result;
    rcpsim_tracker_summary(rig.tracker, &result);
    return result;
}

static void run(void)
{
    ASSERT_OK(rcpsim_task_start(rig.console, &rig.task, &error));
    cr_assert_eq(rcpsim_console_run(rig.console, 10000000), RCPSIM_DONE);
    cr_assert_eq(summary().surprises, 0);
}

static const char *names_seen(void)
{
    const char *text = "";
    for (uint32_t i = 0; i < rig.seen_count; i++) {
        text = test_format("%s%s%s%s", text, i ? ", " : "", rig.seen[i].name,
                           rig.seen[i].folded ? " folded" : "");
    }
    return text;
}

Test(tracker, it_follows_calls_branches_and_segments)
{
    open_rig("s2dex", (rcpsim_tracker_options_t){0});
    emit(0xBC001406, INNER);
    uint32_t call = emit(CALL, 0x05000000);
    emit(END, 0);
    rig.next = INNER;
    emit(CALL | 0x10000, 0x05000100);
    rig.next = INNER + 0x100;
    emit(0xE4040200, 1); /* SelectDL, taken once */
    uint32_t select = emit(0xB0000500, 1);
    emit(0xE4040200, 1);
    emit(0xB0000500, 1);
    emit(END, 0);
    rig.next = INNER + 0x200;
    emit(END, 0);
    run();
    cr_assert_str_eq(names_seen(), "Segment, DisplayList, BranchList, RDPHalf0, SelectDL, "
                                   "EndDisplayList, RDPHalf0, SelectDL, EndDisplayList, "
                                   "EndDisplayList");
    const rcpsim_list_command_t *innermost = &rig.seen[5];
    cr_assert_eq(innermost->address, INNER + 0x200);
    cr_assert_eq(innermost->depth, 2);
    cr_assert_eq(innermost->callers[0], call);
    cr_assert_eq(innermost->callers[1], select);
    cr_assert_eq(innermost->segments_set, 1 << 5);
    cr_assert_eq(rcpsim_list_resolve(innermost, 0x05000008), INNER + 8);
    cr_assert_eq(innermost->list, INNER + 0x200);
    cr_assert_eq(rig.seen[6].list, INNER);
    cr_assert_eq(rig.seen[9].list, LIST);
    cr_assert_eq(rig.seen[9].depth, 0);
    cr_assert_eq(summary().family, RCPSIM_FAMILY_S2DEX);
}

static void emit_small_list(void)
{
    emit(0xB4000000, 0);
    emit(0xB3000000, 0);
    emit(CALL, INNER);
    emit(END, 0);
    rig.next = INNER;
    emit(0xBF000000, 0);
    emit(END, 0);
}

Test(tracker, an_unknown_microcode_has_its_dispatch_found_and_its_opcodes_numbered)
{
    open_rig("fifo", (rcpsim_tracker_options_t){0});
    emit_small_list();
    run();
    cr_assert_str_eq(names_seen(),
                     "opcode 0xb4, opcode 0x06, opcode 0xbf, opcode 0xb8, opcode 0xb8");
    cr_assert_eq(summary().dispatch_count, 1);
    cr_assert_not(summary().dispatch_given);
}

Test(tracker, a_family_names_them_and_shows_what_was_swallowed)
{
    open_rig("fifo", (rcpsim_tracker_options_t){0});
    emit(END, 0);
    run();
    const char *before_load = test_format("0x%x", summary().dispatch[0] - 8);
    for (int given = 0; given < 2; given++) {
        open_rig("fifo", (rcpsim_tracker_options_t){.family = RCPSIM_FAMILY_F3DEX,
                                                    .dispatch = given ? before_load : NULL});
        emit_small_list();
        run();
        cr_assert_str_eq(names_seen(), "RDPHalf1, RDPHalf2 folded, DisplayList, Tri1, "
                                       "EndDisplayList, EndDisplayList");
        cr_assert_eq(summary().dispatch_given, given);
    }
}

Test(tracker, a_load_that_runs_ahead_of_a_jump_takes_up_no_command)
{
    const uint32_t triangle = 0xBF000000, cull = 0xBE000000;
    open_rig("eager", (rcpsim_tracker_options_t){.family = RCPSIM_FAMILY_F3DEX});
    for (uint32_t i = 0; i < 3; i++) {
        emit(CALL, INNER + 0x100 * i);
    }
    emit(END, 0);
    for (uint32_t i = 0; i < 3; i++) {
        rig.next = INNER + 0x100 * i;
        emit(i ? cull : triangle, i == 1);
        emit(triangle, 0);
        emit(END, 0);
        emit(triangle, 0);
    }
    run();
    cr_assert_str_eq(names_seen(), "DisplayList, Tri1, Tri1, EndDisplayList, "
                                   "DisplayList, CullDisplayList, "
                                   "DisplayList, CullDisplayList, Tri1, EndDisplayList, "
                                   "EndDisplayList");
}

Test(tracker, a_rectangle_that_its_last_half_writes_is_still_the_rectangles)
{
    open_rig("eager", (rcpsim_tracker_options_t){.family = RCPSIM_FAMILY_F3DEX});
    uint32_t rectangles[20];
    for (size_t i = 0; i < COUNT_OF(rectangles); i++) {
        rectangles[i] = emit(0xE4000000 + 4 * i, 0);
        emit(0xB4000000, 0);
        emit(0xB3000000, 0);
    }
    emit(END, 0);
    run();
    cr_assert_eq(rig.colors, COUNT_OF(rectangles));
    cr_assert_arr_eq(rig.producers, rectangles, sizeof rectangles);
}

Test(tracker, an_audio_list_is_named_unless_it_has_other_numbers)
{
    for (uint32_t usual = 0; usual < 2; usual++) {
        open_rig("fifo", (rcpsim_tracker_options_t){0});
        emit(0x02000000, 0);
        emit(usual ? 0x0C000000 : 0x15000000, 0);
        emit(END, 0);
        rig.task.type = RCPSIM_TASK_AUDIO;
        rig.task.data_size = 16;
        run();
        cr_assert_str_eq(names_seen(), usual ? "aClearBuffer, aMix, opcode 0xb8"
                                             : "opcode 0x02, opcode 0x15, opcode 0xb8");
    }
}

Test(tracker, the_wrong_family_is_noticed)
{
    open_rig("fifo", (rcpsim_tracker_options_t){.family = RCPSIM_FAMILY_F3DEX2});
    emit_small_list();
    ASSERT_OK(rcpsim_task_start(rig.console, &rig.task, &error));
    rcpsim_console_run(rig.console, 100000);
    cr_assert_gt(summary().surprises, 0);
}

/* Few colours, so that a batch often rewrites a word with the value that it had. */
static uint32_t emit_random_list(uint64_t seed, uint32_t *colors)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        if (test_random(&seed) % 3) {
            colors[count++] = emit(PRIM_COLOR, 1 + test_random(&seed) % 2);
        } else {
            emit(0, 0);
        }
    }
    emit(END, 0);
    return count;
}

static void expect_whole_list(const uint32_t *colors, uint32_t count)
{
    cr_assert_eq(rig.seen_count, 1001);
    for (uint32_t i = 0; i < rig.seen_count; i++) {
        cr_assert_eq(rig.seen[i].address, LIST + 8 * i);
        cr_assert_eq(rig.seen[i].index, i);
    }
    cr_assert_eq(rig.colors, count);
    for (uint32_t i = 0; i < count; i++) {
        cr_assert_eq(rig.producers[i], colors[i], "colour %u: 0x%x, not 0x%x", i, rig.producers[i],
                     colors[i]);
    }
}

Test(tracker, each_rdp_command_is_traced_to_the_command_that_made_it)
{
    const char *const ucodes[] = {"s2dex", "s2dex-debug", "fifo", "xbus"};
    for (uint64_t seed = 1; seed <= 16; seed++) {
        uint32_t colors[SEEN_MAX];
        open_rig(ucodes[seed % 4], (rcpsim_tracker_options_t){0});
        uint32_t count = emit_random_list(seed, colors);
        run();
        expect_whole_list(colors, count);
        cr_assert_eq(summary().inferred_rdp_commands, 0);
    }
}

Test(tracker, microcode_that_gathers_nothing_is_soon_traced_with_certainty)
{
    uint32_t colors[SEEN_MAX];
    open_rig("unbatched", (rcpsim_tracker_options_t){0});
    uint32_t count = emit_random_list(1, colors);
    run();
    expect_whole_list(colors, count);
    cr_assert_leq(summary().inferred_rdp_commands, 8);
}

Test(tracker, a_yield_repeats_and_loses_nothing)
{
    uint32_t colors[SEEN_MAX];
    open_rig("s2dex", (rcpsim_tracker_options_t){0});
    uint32_t count = emit_random_list(7, colors);
    uint32_t yields = 0;
    for (bool more = true; more; yields += more) {
        ASSERT_OK(rcpsim_task_start(rig.console, &rig.task, &error));
        if (rcpsim_console_run(rig.console, 5000) == RCPSIM_CYCLE_LIMIT) {
            rcpsim_task_request_yield(rig.console);
            cr_assert_eq(rcpsim_console_run(rig.console, 1000000), RCPSIM_DONE);
        }
        more = rcpsim_task_yielded(rig.console, &rig.task);
    }
    cr_assert_gt(yields, 1);
    expect_whole_list(colors, count);
}

Test(tracker, it_goes_on_into_another_microcode)
{
    open_rig("s2dex", (rcpsim_tracker_options_t){0});
    rcpsim_placement_t second;
    ASSERT_OK(rcpsim_ucode_place(rig.ucode, rig.console, 0x600000, &second, &error));
    uint32_t before = emit(PRIM_COLOR, 1);
    emit(0xB4000000, second.data);
    emit(0xAF0007FF, second.text);
    uint32_t after = emit(PRIM_COLOR, 2);
    emit(END, 0);
    run();
    cr_assert_str_eq(names_seen(),
                     "SetPrimColor, RDPHalf1, LoadUcode, SetPrimColor, EndDisplayList");
    cr_assert_eq(rig.colors, 2);
    cr_assert_eq(rig.producers[0], before);
    cr_assert_eq(rig.producers[1], after);
}

Test(tracker, a_dispatch_point_must_name_something)
{
    open_rig("fifo", (rcpsim_tracker_options_t){0});
    const char *const wrong[] = {"", "nowhere", "0x81", "0x80,", "0x3000"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        rcpsim_tracker_t *tracker = NULL;
        rcpsim_tracker_options_t options = {.dispatch = wrong[i]};
        cr_assert_eq(rcpsim_tracker_open(rig.console, NULL, &options, &tracker, NULL),
                     RCPSIM_ERROR_ARGUMENT, "%s", wrong[i]);
        cr_assert_null(tracker);
    }
}
