/* The library's replay, which the debugger and the viewer go back with. */
#include "tests/support/support.h"

#include <rcpsim/replay.h>

#include <criterion/criterion.h>
#include <zlib.h>

enum { PLACES = 12 };

typedef struct {
    const rcpsim_moment_t *now;
    uint64_t position, cycle;
    uint32_t hash;
} sighting_t;

static bool look(void *user, const rcpsim_event_t *event)
{
    sighting_t *sighting = user;
    rcpsim_console_t *console = sighting->now->console;
    if (sighting->now->position == sighting->position) {
        rcpsim_image_t image = {0};
        rcpsim_console_color_image(console, &image);
        sighting->cycle = event->cycle;
        sighting->hash =
            crc32(0, rcpsim_console_rdram(console) + image.address, image.width * image.height * 2);
    }
    return false;
}

static void go_back_and_forth(rcpsim_event_kind_t step)
{
    rcpsim_job_t *job;
    rcpsim_replay_t *replay;
    rcpsim_settings_t slow = rcpsim_settings_default();
    slow.timing.rdp_time_percent = 1000;
    ASSERT_OK(rcpsim_job_open(
        &(rcpsim_input_t){.sample = "sprites", .fifo_size = 0x800, .settings = &slow}, &job,
        &error));
    ASSERT_OK(rcpsim_replay_open(job, NULL, step, &replay, &error));
    const rcpsim_moment_t *now = rcpsim_replay_now(replay);
    rcpsim_replay_run(replay, UINT64_MAX, 0, NULL, NULL);
    rcpsim_moment_t end = *now;
    cr_assert(end.ended && end.position > PLACES);
    ASSERT_OK(rcpsim_replay_rewind(replay, end.position - 1, &error));
    cr_assert_gt(now->position, end.position / 4);

    for (uint64_t place = PLACES; place > 0; place--) {
        rcpsim_replay_t *fresh;
        ASSERT_OK(rcpsim_replay_open(job, NULL, step, &fresh, &error));
        uint64_t position = (end.position - 1) * place / PLACES;
        sighting_t first = {rcpsim_replay_now(fresh), position, 0, 0},
                   again = {now, position, 1, 1};
        rcpsim_replay_run(fresh, position, 0, look, &first);
        rcpsim_replay_close(fresh);
        ASSERT_OK(rcpsim_replay_rewind(replay, position - 1, &error));
        rcpsim_replay_run(replay, position, 0, look, &again);
        cr_assert(first.cycle == again.cycle && first.hash == again.hash, "at %lu", position);
    }
    ASSERT_OK(rcpsim_replay_seek(replay, UINT64_MAX / 2, &error));
    cr_assert(now->ended && now->position == end.position && now->cycle == end.cycle);

    rcpsim_console_t *plain;
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &plain, &error));
    ASSERT_OK(rcpsim_job_start(job, NULL, plain, &error));
    rcpsim_console_run(plain, rcpsim_job_cycle_limit(job));
    cr_assert_eq(rcpsim_console_cycle(plain), end.cycle);
    rcpsim_console_close(plain);
    rcpsim_replay_close(replay);
    rcpsim_job_close(job);
}

Test(replay, going_back_by_instructions_gives_the_same_run)
{
    go_back_and_forth(RCPSIM_EVENT_INSTRUCTION);
}

Test(replay, going_back_by_rdp_commands_gives_the_same_run)
{
    go_back_and_forth(RCPSIM_EVENT_RDP_COMMAND_END);
}
