#include "profile/rerun.h"

#include "cli/progress.h"

#include <rcpsim/rom.h>
#include <rcpsim/util/map.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum { IMEM_WORD_COUNT = RCPSIM_SP_MEMORY_SIZE / 4 };

rcpsim_result_t profile_rerun(const profile_run_t *run, rcpsim_event_mask_t kinds,
                              rcpsim_observer_t *observer, void *user, const uint32_t *pcs,
                              size_t pc_count, rcpsim_error_t *error)
{
    rcpsim_console_t *console = NULL;
    rcpsim_tracker_t *tracker = NULL;
    TRY(rcpsim_job_prepare(run->job, NULL, &console, error));
    for (size_t i = 0; i < pc_count; i++) {
        rcpsim_console_watch(console, pcs[i], true);
    }
    rcpsim_result_t result = rcpsim_tracker_open(console, run->job, &run->tracker, &tracker, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_console_observe(console, kinds, observer, user, error);
    }
    if (result == RCPSIM_OK) {
        result = rcpsim_job_start(run->job, NULL, console, error);
    }
    if (result == RCPSIM_OK) {
        cli_run(run->job, console);
    }
    rcpsim_tracker_close(tracker);
    rcpsim_console_close(console);
    return result;
}

/* Runs one frame under a profiler of its own, and sums the instructions that are in `wanted`. */
static rcpsim_result_t measure_frame(const profile_run_t *run, rcpsim_console_t *console,
                                     const rcpsim_frame_t *frame, const map_t *wanted,
                                     uint64_t *cycles, rcpsim_error_t *error)
{
    const rcpsim_profiler_options_t options = {.tracker.dispatch = "none"};
    rcpsim_profiler_t *profiler = NULL;
    TRY(rcpsim_profiler_open(console, NULL, &options, &profiler, error));
    bool is_last = frame->number == run->frames.last.number;
    rcpsim_console_stop_at(console, frame->number,
                           is_last ? frame->start + frame->cycles : UINT64_MAX);
    rcpsim_console_run(console, rcpsim_job_cycle_limit(run->job));
    const rcpsim_profile_t *profile = NULL;
    rcpsim_result_t result = rcpsim_profiler_finish(profiler, &profile, error);
    for (uint32_t i = 0, unused; profile && i < profile->instruction_count; i++) {
        const rcpsim_profile_instruction_t *own = &profile->instructions[i];
        if (map_get(wanted, profile_code_key(own->place.pc, own->place.origin), &unused)) {
            *cycles += own->cost.cycles;
        }
    }
    rcpsim_profiler_close(profiler);
    return result;
}

rcpsim_result_t profile_worst_frame_of(const profile_run_t *run, const char *function,
                                       uint64_t *cycles, rcpsim_error_t *error)
{
    rcpsim_console_t *console = NULL;
    TRY(rcpsim_job_prepare(run->job, NULL, &console, error));
    map_t wanted = {0};
    rcpsim_result_t result = RCPSIM_OK;
    for (uint32_t i = 0; i < run->profile->instruction_count; i++) {
        const rcpsim_profile_instruction_t *own = &run->profile->instructions[i];
        if (profile_function_is(run->profile, own->function, function) &&
            !map_put(&wanted, profile_code_key(own->place.pc, own->place.origin), i)) {
            result = NO_MEMORY(error);
        }
    }
    *cycles = 0;
    for (size_t i = 0; result == RCPSIM_OK && i < run->frames.count; i++) {
        uint64_t in_frame = 0;
        rcpsim_frame_t row = cli_frames_row(&run->frames, i);
        result = measure_frame(run, console, &row, &wanted, &in_frame, error);
        if (cli_frame_is_measured(&run->frames, &row)) {
            *cycles = MAX(*cycles, in_frame);
        }
    }
    free(wanted.slots);
    rcpsim_console_close(console);
    return result;
}

typedef struct {
    const rcpsim_place_t *from, *to;
    bool is_turn;
    bool closes_loop[IMEM_WORD_COUNT]; /* the delay slot of a branch back to `from` */
    bool under_way, comes_round;
    uint64_t start; /* the cycle at `from`, plus the waiting since */
    uint64_t worst, passes;
} way_t;

static bool is_at(const rcpsim_place_t *place, const rcpsim_console_t *console, uint32_t pc)
{
    return pc == place->pc && rcpsim_console_code_origin(console, pc) == place->origin;
}

static void follow_way(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    way_t *way = user;
    if (event->kind != RCPSIM_EVENT_WATCH) {
        way->under_way &= event->kind == RCPSIM_EVENT_POLL;
        way->start += way->under_way ? event->poll.cycles : 0;
        return;
    }
    uint32_t pc = event->watch.pc;
    if (way->under_way && is_at(way->to, console, pc) && (way->comes_round || !way->is_turn)) {
        way->worst = MAX(way->worst, event->cycle - MIN(way->start, event->cycle));
        way->passes++;
        way->under_way = false;
    }
    if (is_at(way->from, console, pc)) {
        way->under_way = true;
        way->start = event->cycle;
    }
    if (pc == way->from->pc || way->closes_loop[pc / 4]) {
        way->comes_round = way->closes_loop[pc / 4] && event->watch.in_taken_slot &&
                           rcpsim_console_code_origin(console, way->from->pc) == way->from->origin;
    }
}

rcpsim_result_t profile_worst_way(const profile_run_t *run, uint32_t from, uint32_t to,
                                  uint64_t *cycles, uint64_t *passes, rcpsim_error_t *error)
{
    const rcpsim_profile_t *profile = run->profile;
    const rcpsim_profile_instruction_t *all = profile->instructions;
    way_t way = {.from = &all[from].place, .is_turn = to == RCPSIM_NO_INDEX};
    way.to = way.is_turn ? way.from : &all[to].place;
    uint32_t pcs[2 + IMEM_WORD_COUNT] = {way.from->pc, way.to->pc};
    size_t count = 2;
    for (uint32_t i = from;
         way.is_turn && i < profile->instruction_count && all[i].overlay == all[from].overlay;
         i++) {
        uint32_t slot = (all[i].place.pc + 4) % RCPSIM_SP_MEMORY_SIZE;
        if (profile_branch_target(&all[i]) == way.from->pc && !way.closes_loop[slot / 4]) {
            way.closes_loop[slot / 4] = true;
            pcs[count++] = slot;
        }
    }
    rcpsim_result_t result =
        profile_rerun(run,
                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) |
                          RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT),
                      follow_way, &way, pcs, count, error);
    *cycles = way.worst;
    *passes = way.passes;
    return result;
}
