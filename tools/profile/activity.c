#include "profile/activity.h"

#include "profile/run.h"

#include <string.h>
#include <sys/param.h>

enum { STEPS = 2048 };
/* The RSP's lane counts its waiting too. */
enum { LANE_RSP, LANE_DMA_WAIT, LANE_FIFO_WAIT, LANE_OTHER_WAIT, LANE_DMA, LANE_RDP, LANE_COUNT };

/* The name that fills more than half of a step's busy time, if one does: a majority vote. */
typedef struct {
    const char *name;
    uint64_t lead;
} vote_t;

typedef struct {
    uint64_t cycles[LANE_COUNT];
    vote_t rsp, rdp;
    uint64_t fifo_most, fifo_last;
    bool fifo_changed;
} activity_step_t;

struct profile_activity {
    uint32_t shift; /* a step is 2 to this power cycles */
    activity_step_t steps[STEPS];
};

profile_activity_t *profile_activity_create(void)
{
    return profile_allocate(1, sizeof(profile_activity_t));
}

static void cast_vote(vote_t *vote, const char *name, uint64_t weight)
{
    if (name == vote->name) {
        vote->lead += weight;
    } else if (weight > vote->lead) {
        *vote = (vote_t){name, weight - vote->lead};
    } else {
        vote->lead -= weight;
    }
}

static void note_fifo(activity_step_t *step, uint64_t most, uint64_t last)
{
    step->fifo_most = MAX(most, step->fifo_most);
    step->fifo_last = last;
    step->fifo_changed = true;
}

static void widen(profile_activity_t *activity)
{
    for (size_t index = 0; index < STEPS / 2; index++) {
        activity_step_t step = activity->steps[2 * index];
        const activity_step_t *next = &activity->steps[2 * index + 1];
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            step.cycles[lane] += next->cycles[lane];
        }
        cast_vote(&step.rsp, next->rsp.name, next->rsp.lead);
        cast_vote(&step.rdp, next->rdp.name, next->rdp.lead);
        if (next->fifo_changed) {
            note_fifo(&step, next->fifo_most, next->fifo_last);
        }
        activity->steps[index] = step;
    }
    memset(activity->steps + STEPS / 2, 0, STEPS / 2 * sizeof(activity_step_t));
    activity->shift++;
}

static size_t lane_of(const rcpsim_slice_t *slice)
{
    switch (slice->track) {
    case RCPSIM_TRACK_RSP: return LANE_RSP;
    case RCPSIM_TRACK_DMA: return LANE_DMA;
    case RCPSIM_TRACK_RDP: return LANE_RDP;
    default: break;
    }
    if (slice->cause == RCPSIM_CAUSE_FIFO_WAIT) {
        return LANE_FIFO_WAIT;
    }
    return slice->cause == RCPSIM_CAUSE_OTHER_WAIT ? LANE_OTHER_WAIT : LANE_DMA_WAIT;
}

void profile_activity_add(profile_activity_t *activity, const rcpsim_slice_t *slice)
{
    while (slice->end >> activity->shift >= STEPS) {
        widen(activity);
    }
    if (slice->track == RCPSIM_TRACK_FIFO) {
        note_fifo(&activity->steps[slice->start >> activity->shift], slice->bytes, slice->bytes);
        return;
    }
    size_t lane = lane_of(slice);
    for (uint64_t from = slice->start, to = 0; from < slice->end; from = to) {
        uint64_t index = from >> activity->shift;
        to = (index + 1) << activity->shift;
        to = MIN(to, slice->end);
        activity_step_t *step = &activity->steps[index];
        step->cycles[lane] += to - from;
        if (lane == LANE_RSP) {
            cast_vote(&step->rsp, slice->name, to - from);
        } else if (lane == LANE_RDP) {
            cast_vote(&step->rdp, slice->producer ? slice->producer : slice->name, to - from);
        }
    }
}

static void append(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    json_array_append_new(json_object_get(object, key), value);
}

json_t *profile_activity_json(const profile_activity_t *activity, uint64_t cycles)
{
    static const char *const lanes[LANE_COUNT] = {"rsp",        "dma_wait", "fifo_wait",
                                                  "other_wait", "dma",      "rdp"};
    json_t *object = json_object();
    cli_json_set_integer(object, "step", 1ull << activity->shift);
    uint64_t fifo = 0;
    for (uint64_t index = 0; index < STEPS && index << activity->shift <= cycles; index++) {
        const activity_step_t *step = &activity->steps[index];
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            append(object, lanes[lane], json_integer((json_int_t)step->cycles[lane]));
        }
        append(object, "rsp_command", cli_json_text(step->rsp.name));
        append(object, "rdp_command", cli_json_text(step->rdp.name));
        append(object, "fifo", json_integer((json_int_t)(MAX(step->fifo_most, fifo))));
        fifo = step->fifo_changed ? step->fifo_last : fifo;
    }
    return object;
}
