/* A run that can be moved along in both directions. Going back restores a snapshot of the console
 * and runs on from there, which gives the very same run. The number of snapshots is bounded: the
 * longer the run, the further apart they lie. */
#pragma once

#include <rcpsim/disturb.h>
#include <rcpsim/events.h>

typedef struct rcpsim_replay rcpsim_replay_t;

/* Where a replay stands. */
typedef struct {
    rcpsim_console_t *console; /* the replay's own, and another one after going back */
    uint64_t position;         /* steps so far; the run's end is one more */
    uint64_t cycle;            /* of the latest step */
    uint32_t pc;               /* of the instruction ahead, if steps are instructions */
    bool ended;
} rcpsim_moment_t;

/* Sees an event, which the replay has already counted. Returns whether to stop, at this step or
 * else the next. */
typedef bool rcpsim_replay_observer_t(void *user, const rcpsim_event_t *event);

/* Starts the job at position 0. Each event of the kind `step` is a step: RCPSIM_EVENT_INSTRUCTION
 * or RCPSIM_EVENT_RDP_COMMAND_END. `disturbance` may be NULL. The job must outlive the replay. */
RCPSIM_API rcpsim_result_t rcpsim_replay_open(const rcpsim_job_t *job,
                                              const rcpsim_disturbance_t *disturbance,
                                              rcpsim_event_kind_t step, rcpsim_replay_t **replay,
                                              rcpsim_error_t *error);
RCPSIM_API void rcpsim_replay_close(rcpsim_replay_t *replay);

/* Follows the replay as it moves, until it is closed. */
RCPSIM_API const rcpsim_moment_t *rcpsim_replay_now(const rcpsim_replay_t *replay);

/* Runs on to `position`, to the end, or until `observer`, which may be NULL, stops it. That sees
 * the steps, and the events in `kinds`. The console stops as rcpsim_console_pause says, so only an
 * observer is sure to see it exactly at an RDP command. */
RCPSIM_API void rcpsim_replay_run(rcpsim_replay_t *replay, uint64_t position,
                                  rcpsim_event_mask_t kinds, rcpsim_replay_observer_t *observer,
                                  void *user);

/* Goes to the latest snapshot at or before `position`, or else to the earliest. It fails only when
 * memory runs out. */
RCPSIM_API rcpsim_result_t rcpsim_replay_rewind(rcpsim_replay_t *replay, uint64_t position,
                                                rcpsim_error_t *error);
/* Rewinds, then runs to `position`. Further short steps back are quick. */
RCPSIM_API rcpsim_result_t rcpsim_replay_seek(rcpsim_replay_t *replay, uint64_t position,
                                              rcpsim_error_t *error);

/* Makes now the earliest position. Call it after changing the console, since a replay of the past
 * would not make that change. */
RCPSIM_API void rcpsim_replay_forget(rcpsim_replay_t *replay);
RCPSIM_API uint64_t rcpsim_replay_earliest(const rcpsim_replay_t *replay);
