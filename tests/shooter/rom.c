#include "tests/support/support.h"

#include <rcpsim/events.h>
#include <rcpsim/job.h>

#include <criterion/criterion.h>
#include <string.h>

#define ROM_PATH TEST_BUILD_ROOT "/tools/shooter/shooter.z64"
#define ROM "'" ROM_PATH "'"

/* Starts a shielded game with larger volleys, and moves. */
static void write_buttons(void)
{
    test_write_text("buttons", "5 A R C-right\n6\n7 C-right\n8 A x=-80\n40 A up\n60 A L\n");
}

Test(rom, it_shows_a_frame_in_every_field)
{
    write_buttons();
    test_run_t run = test_shell("rcpsim run " ROM " --frames 2:150 --buttons buttons --json");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_eq(test_json_string(run.json, "status"), "done");
    cr_assert_lt(test_json_integer(run.json, "cycles"), 149.5 * 62.5e6 / 59.83);
    cr_assert_gt(test_json_integer(run.json, "rdp.pixels"), 149 * 320 * 240);
}

Test(rom, it_checks_clean)
{
    write_buttons();
    test_run_t run = test_shell("rcpsim check " ROM " --frames 90 --buttons buttons");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, " 0 errors, 0 warnings");
}

typedef struct {
    uint32_t pairs, loud, lopsided;
} heard_t;

static void listen(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    heard_t *heard = user;
    for (uint32_t i = 0; i < event->sound.count; i++, heard->pairs++) {
        heard->loud += event->sound.samples[2 * i] > 1000;
        heard->lopsided += event->sound.samples[2 * i] != event->sound.samples[2 * i + 1];
    }
}

Test(rom, it_sounds_without_a_gap)
{
    write_buttons();
    const rcpsim_input_t input = {.files = {(const char *[]){ROM_PATH}, 1},
                                  .frames = "3:62",
                                  .buttons = test_path("buttons")};
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    heard_t heard = {0};
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    ASSERT_OK(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_SOUND), listen, &heard,
                                     &error));
    ASSERT_OK(rcpsim_job_start(job, NULL, console, &error));
    cr_assert_eq(rcpsim_console_run(console, rcpsim_job_cycle_limit(job)), RCPSIM_DONE);
    cr_expect_geq(heard.pairs, 60 * 512);
    cr_expect_gt(heard.loud, 3000);
    cr_expect_eq(heard.lopsided, 0);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}
