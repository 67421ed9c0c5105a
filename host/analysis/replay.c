#include <rcpsim/replay.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>

enum {
    MOST_SNAPSHOTS = 16, /* when these are used up, every other one goes */
    FIRST_SPACING_CYCLES = 0x40000,
    NEARBY_STEPS = 0x1000,
};

typedef struct {
    rcpsim_moment_t moment;
    rcpsim_disturbed_t run;
} replay_state_t;

struct rcpsim_replay {
    const rcpsim_job_t *job;
    rcpsim_event_kind_t step;
    replay_state_t now;
    replay_state_t snapshots[MOST_SNAPSHOTS]; /* oldest first */
    uint32_t snapshot_count;
    uint64_t spacing;
    replay_state_t nearby; /* shortly before the latest position sought; may have no console */
};

/* One call of rcpsim_replay_run. */
typedef struct {
    rcpsim_replay_t *replay;
    uint64_t goal, snapshot_cycle;
    rcpsim_replay_observer_t *observer;
    void *user;
    bool resuming, stopped;
} replay_pass_t;

static rcpsim_result_t copy_state(replay_state_t *to, const replay_state_t *from,
                                  rcpsim_error_t *error)
{
    rcpsim_console_t *clone;
    TRY(rcpsim_console_clone(from->moment.console, &clone, error));
    rcpsim_console_close(to->moment.console);
    *to = *from;
    to->moment.console = clone;
    return RCPSIM_OK;
}

static void drop(replay_state_t *state)
{
    rcpsim_console_close(state->moment.console);
    state->moment.console = NULL;
}

static void drop_snapshots(rcpsim_replay_t *replay)
{
    while (replay->snapshot_count) {
        drop(&replay->snapshots[--replay->snapshot_count]);
    }
    drop(&replay->nearby);
    replay->spacing = FIRST_SPACING_CYCLES;
}

static void thin_snapshots(rcpsim_replay_t *replay)
{
    for (uint32_t i = 1; i < MOST_SNAPSHOTS; i++) {
        if (i % 2) {
            drop(&replay->snapshots[i]);
        } else {
            replay->snapshots[i / 2] = replay->snapshots[i];
            replay->snapshots[i].moment.console = NULL;
        }
    }
    replay->snapshot_count = MOST_SNAPSHOTS / 2;
    replay->spacing *= 2;
}

/* Returns the cycle at which the next is due. Without memory for one, going back takes longer. */
static uint64_t take_snapshot_if_due(rcpsim_replay_t *replay)
{
    uint32_t count = replay->snapshot_count;
    uint64_t due = count ? replay->snapshots[count - 1].moment.cycle + replay->spacing : 0;
    if (replay->now.moment.cycle < due) {
        return due;
    }
    if (count == MOST_SNAPSHOTS) {
        thin_snapshots(replay);
    }
    if (copy_state(&replay->snapshots[replay->snapshot_count], &replay->now, NULL) == RCPSIM_OK) {
        replay->snapshot_count++;
    }
    return replay->now.moment.cycle + replay->spacing;
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    replay_pass_t *pass = user;
    rcpsim_moment_t *now = &pass->replay->now.moment;
    bool is_step = event->kind == pass->replay->step;
    if (is_step && event->kind == RCPSIM_EVENT_INSTRUCTION) {
        /* A clone, or a console that was edited, may announce its first instruction again. */
        bool again = pass->resuming && event->instruction.pc == now->pc;
        pass->resuming = false;
        if (again) {
            return;
        }
        now->pc = event->instruction.pc;
    }
    if (is_step) {
        now->position++;
        now->cycle = event->cycle;
    }
    pass->stopped |= pass->observer && pass->observer(pass->user, event);
    pass->stopped |= now->position >= pass->goal;
    /* A stop that was asked for between steps waits for the next one. */
    if (is_step && (pass->stopped || now->cycle >= pass->snapshot_cycle)) {
        rcpsim_console_pause(console);
    }
}

void rcpsim_replay_run(rcpsim_replay_t *replay, uint64_t position, rcpsim_event_mask_t kinds,
                       rcpsim_replay_observer_t *observer, void *user)
{
    rcpsim_moment_t *now = &replay->now.moment;
    replay_pass_t pass = {.replay = replay, .goal = position, .observer = observer, .user = user};
    uint64_t limit = rcpsim_job_cycle_limit(replay->job);
    rcpsim_console_observe(now->console, kinds | RCPSIM_EVENT_BIT(replay->step), observe, &pass,
                           NULL);
    while (!now->ended && !pass.stopped && now->position < position) {
        pass.snapshot_cycle = take_snapshot_if_due(replay);
        pass.resuming = now->position > 0;
        uint64_t spent = rcpsim_console_spent(now->console);
        if (rcpsim_disturbed_run(&replay->now.run, now->console,
                                 limit > spent ? limit - spent : 0) != RCPSIM_PAUSED) {
            rcpsim_report_t report;
            rcpsim_console_report(now->console, &report);
            *now = (rcpsim_moment_t){now->console, now->position + 1,
                                     rcpsim_console_cycle(now->console), report.rsp.pc, true};
        }
    }
    rcpsim_console_observe(now->console, 0, observe, &pass, NULL);
}

rcpsim_result_t rcpsim_replay_rewind(rcpsim_replay_t *replay, uint64_t position,
                                     rcpsim_error_t *error)
{
    if (!replay->snapshot_count) {
        return RCPSIM_OK;
    }
    const replay_state_t *best = &replay->snapshots[replay->snapshot_count - 1];
    while (best > replay->snapshots && best->moment.position > position) {
        best--;
    }
    const rcpsim_moment_t *nearby = &replay->nearby.moment;
    if (nearby->console && nearby->position <= position &&
        nearby->position > best->moment.position) {
        best = &replay->nearby;
    }
    return copy_state(&replay->now, best, error);
}

rcpsim_result_t rcpsim_replay_seek(rcpsim_replay_t *replay, uint64_t position,
                                   rcpsim_error_t *error)
{
    TRY(rcpsim_replay_rewind(replay, position, error));
    if (position > replay->now.moment.position + 2 * NEARBY_STEPS) {
        rcpsim_replay_run(replay, position - NEARBY_STEPS, 0, NULL, NULL);
        copy_state(&replay->nearby, &replay->now, NULL);
    }
    rcpsim_replay_run(replay, position, 0, NULL, NULL);
    return RCPSIM_OK;
}

void rcpsim_replay_forget(rcpsim_replay_t *replay)
{
    rcpsim_moment_t *now = &replay->now.moment;
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(now->console, &registers);
    now->pc = now->ended ? now->pc : registers.pc;
    drop_snapshots(replay);
}

uint64_t rcpsim_replay_earliest(const rcpsim_replay_t *replay)
{
    return (replay->snapshot_count ? replay->snapshots : &replay->now)->moment.position;
}

const rcpsim_moment_t *rcpsim_replay_now(const rcpsim_replay_t *replay)
{
    return &replay->now.moment;
}

static rcpsim_result_t start(rcpsim_replay_t *replay, const rcpsim_disturbance_t *disturbance,
                             rcpsim_error_t *error)
{
    TRY(rcpsim_job_prepare(replay->job, NULL, &replay->now.moment.console, error));
    return rcpsim_disturbed_start(replay->job, disturbance, replay->now.moment.console,
                                  &replay->now.run, error);
}

rcpsim_result_t rcpsim_replay_open(const rcpsim_job_t *job, const rcpsim_disturbance_t *disturbance,
                                   rcpsim_event_kind_t step, rcpsim_replay_t **replay,
                                   rcpsim_error_t *error)
{
    if (step != RCPSIM_EVENT_INSTRUCTION && step != RCPSIM_EVENT_RDP_COMMAND_END) {
        return BAD_ARGUMENT(error, "a replay steps by RSP instructions or by RDP commands");
    }
    rcpsim_replay_t *made = calloc(1, sizeof *made);
    if (!made) {
        return NO_MEMORY(error);
    }
    *made = (rcpsim_replay_t){.job = job, .step = step, .spacing = FIRST_SPACING_CYCLES};
    rcpsim_result_t result =
        start(made, disturbance ? disturbance : &(rcpsim_disturbance_t){0}, error);
    if (result != RCPSIM_OK) {
        rcpsim_replay_close(made);
        return result;
    }
    *replay = made;
    return RCPSIM_OK;
}

void rcpsim_replay_close(rcpsim_replay_t *replay)
{
    if (replay) {
        drop_snapshots(replay);
        drop(&replay->now);
        free(replay);
    }
}
