#include "tests/rom/rom.h"

#include <rcpsim/capture.h>
#include <rcpsim/events.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/bytes.h>

typedef struct {
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    uint32_t frames, first, tasks, resumed, commands;
    uint64_t cycles; /* of the latest frame */
    bool whole;
    rcpsim_report_t report;
} watched_t;

static void note(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    watched_t *run = user;
    if (event->kind == RCPSIM_EVENT_FRAME) {
        run->first = run->frames++ ? run->first : event->frame.number;
        run->cycles = event->frame.cycles;
        run->whole = event->frame.whole;
    } else if (event->kind == RCPSIM_EVENT_TASK_START) {
        run->tasks++;
        run->resumed +=
            rcpsim_console_read32(console, RCPSIM_TASK_IN_DMEM + 4) & RCPSIM_TASK_YIELDED;
    } else {
        run->commands = run->commands * 31 + (uint32_t)event->command.words[0];
    }
}

static void watch(watched_t *run, const char *path, rcpsim_input_t input, uint64_t slice)
{
    *run = (watched_t){0};
    input.files = (rcpsim_strings_t){&path, 1};
    ASSERT_OK(rcpsim_job_open(&input, &run->job, &error));
    ASSERT_OK(rcpsim_job_prepare(run->job, NULL, &run->console, &error));
    ASSERT_OK(rcpsim_console_observe(run->console,
                                     RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME) |
                                         RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
                                         RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START),
                                     note, run, &error));
    ASSERT_OK(rcpsim_job_start(run->job, NULL, run->console, &error));
    while (rcpsim_console_run(run->console, slice) == RCPSIM_CYCLE_LIMIT) {
        cr_assert_lt(rcpsim_console_cycle(run->console), RCPSIM_CLOCK_HZ);
    }
    rcpsim_console_report(run->console, &run->report);
    cr_assert_eq(run->report.status, RCPSIM_DONE);
}

/* Returns the number of the picture that it came to. */
static uint32_t finish(watched_t *run)
{
    rcpsim_image_t image;
    cr_assert(rcpsim_job_picture(run->job, run->console, &image));
    cr_expect(image.width == 320 && image.height == 240);
    uint32_t number = load_be16(rcpsim_console_rdram(run->console) + image.address) >> 1 & 31;
    rcpsim_console_close(run->console);
    rcpsim_job_close(run->job);
    return number;
}

Test(frames, the_chosen_ones_are_all_that_is_seen)
{
    watched_t run;
    watch(&run, ROM("pictures"), (rcpsim_input_t){.frames = "5:7"}, RCPSIM_CLOCK_HZ);
    cr_expect(run.first == 5 && run.frames == 3 && run.whole);
    cr_expect(run.tasks == 9 && run.resumed == 3);
    cr_expect(run.report.rdp.full_syncs == 3 && run.report.fifo.size == 0x1000);
    cr_expect_float_eq((double)run.report.cycles, 3 * RCPSIM_CLOCK_HZ / 59.826, 1000);
    cr_expect_eq(finish(&run), 7);

    watch(&run, ROM("pictures"), (rcpsim_input_t){.frames = "4", .tv = "pal"}, RCPSIM_CLOCK_HZ);
    cr_expect_float_eq((double)run.cycles, RCPSIM_CLOCK_HZ / 49.920, 1000);
    cr_expect_eq(finish(&run), 4);
}

Test(frames, time_cuts_the_last_one_off)
{
    watched_t run;
    watch(&run, ROM("pictures"), (rcpsim_input_t){.seconds = "0.1:0.2"}, RCPSIM_CLOCK_HZ);
    cr_expect(run.frames == 7 && !run.whole);
    cr_expect_float_eq((double)run.report.cycles, RCPSIM_CLOCK_HZ / 10.0, 10);
    uint32_t last = run.first + run.frames - 1;
    cr_expect_eq(finish(&run), last - 1);
    rom_assert_refused(ROM("saves") " --frames 3:4", "never reached");
}

Test(frames, a_late_start_and_slices_change_nothing)
{
    watched_t whole, late;
    watch(&whole, ROM("pictures"), (rcpsim_input_t){.frames = "8"}, RCPSIM_CLOCK_HZ);
    watch(&late, ROM("pictures"), (rcpsim_input_t){.frames = "6:8"}, 7919);
    cr_expect_eq(rcpsim_console_cycle(whole.console), rcpsim_console_cycle(late.console));
    cr_expect_arr_eq(rcpsim_console_rdram(whole.console), rcpsim_console_rdram(late.console),
                     RCPSIM_RDRAM_SIZE);
    cr_expect_eq(finish(&whole), finish(&late));
}

static void assert_captures(const char *rom, const char *drawn_in)
{
    watched_t original, replay;
    rom_command(test_format("run %s --frames 3:6 --capture frame --png rom.png", rom));
    rom_command("run frame --png replay.png");
    cr_expect_eq(test_shell("cmp rom.png replay.png").status, 0);
    watch(&original, rom, (rcpsim_input_t){.frames = drawn_in}, RCPSIM_CLOCK_HZ);
    finish(&original);
    for (int ideal = 0; ideal < 2; ideal++) {
        rcpsim_settings_t settings = rcpsim_settings_default();
        settings.timing =
            rcpsim_timing_default(ideal ? RCPSIM_TIMING_IDEAL : RCPSIM_TIMING_CONSOLE);
        watch(&replay, test_path("frame"), (rcpsim_input_t){.settings = &settings},
              RCPSIM_CLOCK_HZ);
        cr_expect_eq(replay.commands, original.commands);
        cr_expect(ideal || (replay.tasks == 3 && replay.resumed == 1));
        cr_expect_eq(finish(&replay), 6);
    }
}

Test(frames, a_capture_holds_the_last_ones_tasks)
{
    assert_captures(ROM("pictures"), "6:6");
}

Test(frames, a_capture_holds_the_work_of_a_picture_that_was_drawn_ahead)
{
    assert_captures(ROM("ahead"), "5:5");
}

Test(frames, a_capture_by_time_is_of_the_picture_on_show)
{
    rom_command("run " ROM("ahead") " --seconds 2.3 --capture frame --png rom.png");
    rom_command("run frame --png replay.png");
    cr_expect_eq(test_shell("cmp rom.png replay.png").status, 0);
    rom_command("run " ROM("ahead") " --seconds 2.3:2.301 --capture frame");
    cr_expect_leq(test_json_integer(rom_command("run frame --json").json, "rdp.commands"), 6);
}

Test(frames, a_late_one_is_reached_from_where_an_earlier_run_got_to)
{
    const char *run = "rcpsim run " ROM("pictures") " --json --log log --save 0:0x800000=memory";
    const char *cached = test_format("RCPSIM_CACHE='%s' %s", test_path("kept [1]/here"), run);
    const char *plain = test_shell("%s --frames 200:201 && cksum log memory", run).out;
    cr_expect_str_eq(test_shell("%s --frames 200:201 && cksum log memory", cached).out, plain);
    cr_expect_str_eq(test_shell("%s --frames 200:201 && cksum log memory", cached).out, plain);

    /* A mark in the kept log shows which runs start from it. */
    cr_assert_eq(test_shell("cd kept*/here && name=$(ls) && zcat <$name | LC_ALL=C sed 's/^7: 0/7! "
                            "0/' | gzip -1 >../new && mv ../new $name")
                     .status,
                 0);
    test_write_text("buttons", "300 A");
    cr_expect_eq(test_shell("%s --frames 210:210 && grep '7!' log", cached).status, 0);
    cr_expect_eq(test_shell("%s --frames 20:20 && ! grep '7!' log", cached).status, 0);
    cr_expect_eq(test_shell("truncate -s -9 kept*/here/*").status, 0);
    cr_expect_str_eq(test_shell("%s --frames 200:201 && cksum log memory", cached).out, plain);
    cr_expect_str_eq(
        test_shell("%s --frames 200:200 --buttons buttons >out; ls kept*/here | wc -l", cached).out,
        "2\n");
}

Test(frames, gdb_waits_for_as_long_as_the_input_takes_to_open)
{
    test_run_t run =
        test_shell("mkfifo late && { (sleep 3.5; echo 1 A >late) & } && gdb-multiarch -batch -nx "
                   "-ex 'target remote | rcpsim debug --pipe %s --frames 5:5 --buttons late' -ex "
                   "stepi -ex continue",
                   ROM("pictures"));
    ASSERT_CONTAINS(run.out, "exited normally");
}
