/* Captures of whole frames. */
#include "tests/formats/frame.h"

#include <rcpsim/capture.h>
#include <rcpsim/events.h>
#include <rcpsim/sample.h>
#include <rcpsim/util/array.h>

enum { SPARE = 0x7F0000, ENOUGH = 10 * RCPSIM_FRAME_CYCLES };

typedef struct {
    rcpsim_report_t report;
    uint32_t tasks;
    uint64_t commands; /* a hash */
    uint8_t picture[320 * 240 * 4];
} frame_result_t;

static void follow(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    frame_result_t *result = user;
    if (event->kind == RCPSIM_EVENT_TASK_START) {
        result->tasks++;
    } else {
        result->commands = result->commands * 31 + event->command.words[0];
    }
}

static void watch(rcpsim_console_t *console, frame_result_t *result)
{
    memset(result, 0, sizeof *result);
    ASSERT_OK(rcpsim_console_observe(console,
                                     RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
                                         RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START),
                                     follow, result, &error));
}

static void finish(rcpsim_console_t *console, frame_result_t *result)
{
    cr_assert_eq(rcpsim_console_run(console, ENOUGH), RCPSIM_DONE);
    rcpsim_console_report(console, &result->report);
    rcpsim_image_t image;
    cr_assert(rcpsim_console_color_image(console, &image));
    cr_assert_leq(image.width * image.height, 320 * 240);
    rcpsim_console_read_image(console, &image, result->picture);
    rcpsim_console_close(console);
}

static void replay(uint32_t dma_percent, uint32_t rdp_percent, frame_result_t *result)
{
    const char *path = test_path("frame");
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.timing.dma_time_percent = dma_percent;
    settings.timing.rdp_time_percent = rdp_percent;
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {&path, 1}, .settings = &settings}, &job,
                              &error));
    cr_assert_eq(rcpsim_job_kind(job), RCPSIM_JOB_SCRIPT);
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    watch(console, result);
    ASSERT_OK(rcpsim_job_start(job, NULL, console, &error));
    finish(console, result);
    rcpsim_job_close(job);
}

/* A sprite frame, and an audio task whose boot code is one break. */
static rcpsim_console_t *sprite_console(rcpsim_task_t *graphics, rcpsim_task_t *audio)
{
    rcpsim_console_t *console;
    rcpsim_ucode_t *s2dex;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_sample_build("tiles-slow", console, graphics, &error));
    ASSERT_OK(rcpsim_ucode_open("s2dex", &s2dex, &error));
    ASSERT_OK(
        rcpsim_ucode_install(s2dex, NULL, console, RCPSIM_UCODE_BASE, graphics, NULL, &error));
    rcpsim_ucode_close(s2dex);
    graphics->output_buff_size = graphics->output_buff + 0x800;
    *audio = (rcpsim_task_t){.type = RCPSIM_TASK_AUDIO, .ucode_boot = SPARE, .ucode_boot_size = 8};
    return console;
}

/* As a scheduler lets audio cut in. True if the graphics task had to be resumed. */
static bool cut_in(rcpsim_recorder_t *recorder, rcpsim_console_t *console, rcpsim_task_t *graphics,
                   const rcpsim_task_t *audio)
{
    rcpsim_console_write32(console, SPARE, 0x0000000D);
    rcpsim_recorder_wrote(recorder, SPARE, 4);
    rcpsim_recorder_poke(recorder, RCPSIM_SP_STATUS, RCPSIM_SP_SET_SIGNAL(0));
    rcpsim_console_run_rsp(console, ENOUGH);
    bool yielded = rcpsim_task_yielded(console, graphics);
    ASSERT_OK(rcpsim_recorder_start_task(recorder, audio, &error));
    rcpsim_console_run_rsp(console, ENOUGH);
    if (yielded) {
        ASSERT_OK(rcpsim_recorder_start_task(recorder, graphics, &error));
    }
    return yielded;
}

static void save(rcpsim_recorder_t *recorder)
{
    ASSERT_OK(rcpsim_recorder_save(recorder, test_path("frame"), &error));
    rcpsim_recorder_close(recorder);
}

static frame_result_t live, again;

static void assert_same_drawing(void)
{
    cr_assert_eq(again.commands, live.commands);
    cr_assert_arr_eq(again.picture, live.picture, sizeof live.picture);
}

Test(recorder, tasks_with_yields_replay_exactly_and_survive_other_timing)
{
    rcpsim_task_t graphics;
    rcpsim_task_t audio;
    rcpsim_console_t *console = sprite_console(&graphics, &audio);
    rcpsim_recorder_t *recorder;
    watch(console, &live);
    ASSERT_OK(rcpsim_recorder_open(console, &recorder, &error));
    ASSERT_OK(rcpsim_recorder_start_task(recorder, &graphics, &error));
    uint64_t seed = 1;
    for (uint32_t at = 0x10000; at < 0x50000; at += 4) {
        rcpsim_console_write32(console, at, test_random(&seed));
    }
    rcpsim_recorder_wrote(recorder, 0x10000, 0x40000);
    uint32_t yields = 0;
    do {
        rcpsim_console_run_rsp(console, 15000);
    } while (cut_in(recorder, console, &graphics, &audio) && ++yields);
    cr_assert_geq(yields, 2);
    save(recorder);
    finish(console, &live);
    size_t size;
    test_read(test_path("frame"), &size);
    cr_assert_lt(size, 0x20000, "writes that no chip reads are left out");

    replay(100, 100, &again);
    assert_same_drawing();
    cr_assert_eq(again.tasks, 2 + 2 * yields);
    cr_assert_eq(again.report.cycles, live.report.cycles);
    cr_assert_eq(again.report.rsp.cycles, live.report.rsp.cycles);
    /* The task now ends before some of the requests to yield. */
    replay(25, 10, &again);
    assert_same_drawing();
    cr_assert_lt(again.tasks, live.tasks);
    replay(400, 400, &again);
    assert_same_drawing();
    cr_assert_eq(
        test_shell("rcpsim profile frame && rcpsim run frame --capture copy && rcpsim run copy")
            .status,
        0);
}

Test(recorder, a_task_that_yields_only_in_the_replay_is_resumed)
{
    rcpsim_task_t graphics;
    rcpsim_task_t audio;
    rcpsim_console_t *console = sprite_console(&graphics, &audio);
    rcpsim_recorder_t *recorder;
    watch(console, &live);
    ASSERT_OK(rcpsim_recorder_open(console, &recorder, &error));
    ASSERT_OK(rcpsim_recorder_start_task(recorder, &graphics, &error));
    rcpsim_console_t *ahead;
    ASSERT_OK(rcpsim_console_clone(console, &ahead, &error));
    rcpsim_console_run_rsp(ahead, ENOUGH);
    rcpsim_console_run_rsp(console, rcpsim_console_cycle(ahead) - 12);
    rcpsim_console_close(ahead);
    cr_assert_not(cut_in(recorder, console, &graphics, &audio));
    save(recorder);
    finish(console, &live);
    replay(400, 400, &again);
    assert_same_drawing();
    cr_assert_eq(again.tasks, live.tasks + 1);
}

Test(recorder, it_may_begin_anywhere_in_a_task)
{
    for (uint64_t cycles = 20000; cycles < 20400; cycles += 37) {
        rcpsim_task_t graphics;
        rcpsim_task_t audio;
        rcpsim_console_t *console = sprite_console(&graphics, &audio);
        rcpsim_recorder_t *recorder;
        watch(console, &live);
        ASSERT_OK(rcpsim_task_start(console, &graphics, &error));
        rcpsim_console_run(console, cycles % 2 ? cycles : cycles - 19900);
        ASSERT_OK(rcpsim_recorder_open(console, &recorder, &error));
        rcpsim_console_run(console, 30000);
        cr_assert(cut_in(recorder, console, &graphics, &audio));
        save(recorder);
        finish(console, &live);
        replay(100, 100, &again);
        cr_assert_arr_eq(again.picture, live.picture, sizeof live.picture);
    }
}

Test(recorder, a_change_that_it_was_not_told_of_is_an_error)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    rcpsim_recorder_t *recorder;
    ASSERT_OK(rcpsim_recorder_open(console, &recorder, &error));
    rcpsim_console_write32(console, FRAME_LIST + 28, 0);
    ASSERT_OK(rcpsim_recorder_start_task(recorder, &task, &error));
    rcpsim_error_t error;
    cr_assert_neq(rcpsim_recorder_save(recorder, test_path("frame"), &error), RCPSIM_OK);
    ASSERT_CONTAINS(error.message, "other RDP commands or pixels");
    rcpsim_recorder_close(recorder);
    rcpsim_console_close(console);
}

Test(recorder, the_cpu_reuses_a_list_only_once_the_rdp_is_done_with_it)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    rcpsim_console_start_rdp(console, FRAME_LIST, FRAME_LIST + 32);
    rcpsim_recorder_t *recorder;
    ASSERT_OK(rcpsim_recorder_open(console, &recorder, &error));
    task.data_ptr = 0x4000;
    task.data_size = 16;
    /* Rows 0 to 3, then rows 4 to 7, from one buffer. */
    for (uint32_t top = 0; top < 8; top += 4) {
        const uint32_t list[] = {0xF603C000 | (top + 3) << 2, top << 2, 0xE9000000, 0};
        for (uint32_t i = 0; i < COUNT_OF(list); i++) {
            rcpsim_console_write32(console, 0x4000 + 4 * i, list[i]);
            rcpsim_recorder_wrote(recorder, 0x4000 + 4 * i, 4);
        }
        ASSERT_OK(rcpsim_recorder_start_task(recorder, &task, &error));
        rcpsim_console_run(console, ENOUGH);
    }
    save(recorder);
    rcpsim_console_close(console);
    assert_draws_frame("frame");
    assert_draws_frame("frame --dma-time 5000 --rdp-time 5000");
}

Test(recorder, a_queue_replays_with_its_sleeps_and_signals)
{
    test_write_text(
        "commands",
        "Cmd_Add 0 100\n0x50000000\n0x51000000\nsleep\nCmd_Add 0 -58\nCmd_Store 0x1000");
    test_run_t first = test_shell(
        "rcpsim run %s --overlay 5=%s --queue commands --capture c --json --print 0x1000",
        FIXTURE("queue.elf"), FIXTURE("queue-second.elf"));
    cr_assert_eq(test_json_integer(first.json, "values.0x1000"), 42, "%s", first.err);
    test_run_t second = test_shell("rcpsim run c --json --print 0x1000");
    cr_assert(json_equal(first.json, second.json), "%s\n%s", first.out, second.out);
    static const char *const TIMINGS[] = {"--dma-time 2000", "--timing ideal"};
    for (size_t i = 0; i < COUNT_OF(TIMINGS); i++) {
        test_run_t run = test_shell("rcpsim run c %s --json --print 0x1000", TIMINGS[i]);
        cr_assert_eq(run.status, 0, "%s", run.out);
        cr_assert_eq(test_json_integer(run.json, "values.0x1000"), 42);
    }
    ASSERT_CONTAINS(
        test_shell("rcpsim profile c --table functions --symbols %s", FIXTURE("queue.elf")).out,
        "Cmd_Add");
}
