#include "profile/activity.h"

#include "profile/run.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { STEPS = 2048, DETAIL_SLICES_MAX = 60000 };
/* The RSP's lane counts its waiting too. */
enum {
    LANE_RSP,
    LANE_DMA_WAIT,
    LANE_FIFO_WAIT,
    LANE_OTHER_WAIT,
    LANE_DMA,
    LANE_RDP,
    LANE_STARVED,
    LANE_COUNT
};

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

/* Every slice from `start` to `end`. */
typedef struct {
    rcpsim_slice_t *slices;
    size_t count;
    uint64_t start, end; /* `end` is UINT64_MAX while none has been left out */
} detail_t;

struct profile_activity {
    uint64_t start;
    uint64_t rdp_end;
    bool rdp_expects_more; /* its latest command was no full sync */
    detail_t latest, kept;
    uint64_t kept_weight; /* 0 until a frame has been kept */
    uint32_t shift;       /* a step is 2 to this power cycles */
    activity_step_t steps[STEPS];
};

profile_activity_t *profile_activity_create(uint64_t start)
{
    profile_activity_t *activity = profile_allocate(1, sizeof *activity);
    activity->start = start;
    activity->kept.slices = profile_allocate(DETAIL_SLICES_MAX, sizeof(rcpsim_slice_t));
    activity->latest =
        (detail_t){profile_allocate(DETAIL_SLICES_MAX, sizeof(rcpsim_slice_t)), 0, 0, UINT64_MAX};
    return activity;
}

void profile_activity_free(profile_activity_t *activity)
{
    if (activity) {
        free(activity->latest.slices);
        free(activity->kept.slices);
        free(activity);
    }
}

void profile_activity_end_frame(profile_activity_t *activity, uint64_t cycle, uint64_t weight)
{
    detail_t *latest = &activity->latest;
    cycle -= activity->start;
    if (weight > activity->kept_weight) {
        rcpsim_slice_t *spare = activity->kept.slices;
        latest->end = MIN(latest->end, cycle);
        activity->kept = *latest;
        activity->kept_weight = weight;
        latest->slices = spare;
    }
    *latest = (detail_t){latest->slices, 0, cycle, UINT64_MAX};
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

static void add_to_steps(profile_activity_t *activity, size_t lane, const rcpsim_slice_t *slice)
{
    while (slice->end >> activity->shift >= STEPS) {
        widen(activity);
    }
    if (slice->track == RCPSIM_TRACK_FIFO) {
        note_fifo(&activity->steps[slice->start >> activity->shift], slice->bytes, slice->bytes);
        return;
    }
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

void profile_activity_add(profile_activity_t *activity, const rcpsim_slice_t *slice)
{
    rcpsim_slice_t shifted = *slice;
    shifted.start = MAX(slice->start, activity->start) - activity->start;
    shifted.end = MAX(slice->end, activity->start) - activity->start;
    add_to_steps(activity, lane_of(slice), &shifted);
    if (slice->track == RCPSIM_TRACK_RDP) {
        if (activity->rdp_expects_more) {
            add_to_steps(activity, LANE_STARVED,
                         &(rcpsim_slice_t){.start = activity->rdp_end, .end = shifted.start});
        }
        activity->rdp_end = shifted.end;
        activity->rdp_expects_more = strcmp(slice->name, "SYNC_FULL") != 0;
    }
    detail_t *detail = &activity->latest;
    if (detail->count < DETAIL_SLICES_MAX) {
        detail->slices[detail->count++] = shifted;
    } else {
        detail->end = MIN(detail->end, MAX(shifted.start, detail->start));
    }
}

static void append(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    json_array_append_new(json_object_get(object, key), value);
}

/* Its index in the array `names`, which `indices` maps back. */
static json_int_t intern(json_t *names, json_t *indices, const char *name)
{
    if (name && !json_object_get(indices, name)) {
        json_object_set_new_nocheck(indices, name,
                                    json_integer((json_int_t)json_array_size(names)));
        json_array_append_new(names, cli_json_text(name));
    }
    return name ? json_integer_value(json_object_get(indices, name)) : -1;
}

/* Each track is a flat array, with five numbers for each slice: the gap before it, its length, its
 * name, its producer and its address, or for the FIFO its bytes. */
static json_t *detail_json(const detail_t *detail, uint64_t cycles)
{
    static const char *const tracks[RCPSIM_TRACK_COUNT] = {"rsp", "waits", "dma", "rdp", "fifo"};
    json_t *names = json_array();
    json_t *indices = json_object();
    json_t *object = json_pack("{sI sI so}", "start", (json_int_t)detail->start, "end",
                               (json_int_t)MIN(detail->end, cycles), "names", names);
    uint64_t ends[RCPSIM_TRACK_COUNT] = {0};
    for (size_t i = 0; i < detail->count; i++) {
        const rcpsim_slice_t *slice = &detail->slices[i];
        const json_int_t numbers[] = {
            (json_int_t)(slice->start - ends[slice->track]),
            (json_int_t)(slice->end - slice->start), intern(names, indices, slice->name),
            intern(names, indices, slice->producer),
            slice->track == RCPSIM_TRACK_FIFO ? (json_int_t)slice->bytes : slice->address};
        for (size_t n = 0; n < COUNT_OF(numbers); n++) {
            append(object, tracks[slice->track], json_integer(numbers[n]));
        }
        ends[slice->track] = slice->end;
    }
    json_decref(indices);
    return object;
}

json_t *profile_activity_json(const profile_activity_t *activity, uint64_t cycles)
{
    static const char *const lanes[LANE_COUNT] = {"rsp", "dma_wait", "fifo_wait", "other_wait",
                                                  "dma", "rdp",      "starved"};
    json_t *object = json_object();
    cli_json_set_integer(object, "step", 1ull << activity->shift);
    cli_json_set_integer(object, "start", activity->start);
    json_object_set_new(
        object, "detail",
        detail_json(activity->kept_weight ? &activity->kept : &activity->latest, cycles));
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
