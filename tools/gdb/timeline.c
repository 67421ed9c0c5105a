#include "gdb/timeline.h"

#include "run/emux_log.h"

#include <rcpsim/check.h>

#include <sys/param.h>

#define FIRST_SPACING 0x40000u
#define NEARBY_DISTANCE 0x1000u
/* Instructions between looks for an interrupt. Spacings are multiples of it. */
#define STRETCH 0x10000u
#define NO_POSITION UINT64_MAX

typedef enum { IGNORE_TRAPS, STOP_AT_TRAP, FIND_LAST_TRAP } purpose_t;

/* One stretch of running. */
typedef struct {
    timeline_t *timeline;
    purpose_t purpose;
    uint64_t goal;
    uint64_t latest; /* FIND_LAST_TRAP takes no stop beyond this position */
    bool resuming;
    uint64_t hit_position;
    stop_t hit;
} leg_t;

static void note_hit(leg_t *leg, uint64_t position, stop_t stop)
{
    bool wanted =
        leg->purpose == STOP_AT_TRAP ? leg->hit_position == NO_POSITION : position <= leg->latest;
    if (wanted) {
        leg->hit_position = position;
        leg->hit = stop;
    }
}

static void touch(leg_t *leg, uint64_t position, uint32_t address, uint32_t size, bool write)
{
    const timeline_t *timeline = leg->timeline;
    for (uint32_t i = 0; i < timeline->trap_count && size; i++) {
        const trap_t *trap = &timeline->traps[i];
        uint32_t watched = addresses_physical(trap->address);
        if ((trap->kind == TRAP_ACCESS || trap->kind == (write ? TRAP_WRITE : TRAP_READ)) &&
            (address - watched < trap->size || watched - address < size)) {
            note_hit(leg, position, (stop_t){STOP_TRAPPED, *trap});
        }
    }
}

/* `offset` is in DMEM, or 0x1000 + one in IMEM, and the range wraps within that memory. */
static void touch_sp_memory(leg_t *leg, uint64_t position, uint32_t offset, uint32_t size,
                            bool write)
{
    uint32_t room = RCPSIM_SP_MEMORY_SIZE - offset % RCPSIM_SP_MEMORY_SIZE;
    touch(leg, position, RCPSIM_DMEM + offset, MIN(size, room), write);
    if (size > room) {
        touch(leg, position, RCPSIM_DMEM + (offset & RCPSIM_SP_MEMORY_SIZE), size - room, write);
    }
}

/* A breakpoint in a known overlay holds for that overlay alone. */
static bool breaks_at(const timeline_t *timeline, const trap_t *trap, uint32_t pc)
{
    uint32_t offset;
    return trap->kind <= TRAP_HARDWARE_BREAK && trap->address % RCPSIM_SP_MEMORY_SIZE == pc &&
           (!addresses_overlay_at(timeline->addresses, trap->address, &offset) ||
            addresses_of_code(timeline->addresses, timeline->now.console, pc) == trap->address);
}

static void test_access(leg_t *leg, uint32_t word)
{
    const moment_t *now = &leg->timeline->now;
    rcpsim_access_t access;
    if (leg->timeline->trap_count && rcpsim_rsp_access(now->console, word, &access)) {
        touch_sp_memory(leg, now->position + (leg->purpose == FIND_LAST_TRAP), access.offset,
                        access.size, access.store);
    }
}

static void test_breakpoints(leg_t *leg)
{
    const timeline_t *timeline = leg->timeline;
    /* Going back, the place set out from does not count. */
    if (leg->purpose == FIND_LAST_TRAP && timeline->now.position >= leg->latest) {
        return;
    }
    for (uint32_t i = 0; i < timeline->trap_count; i++) {
        if (breaks_at(timeline, &timeline->traps[i], timeline->now.pc)) {
            note_hit(leg, timeline->now.position, (stop_t){STOP_TRAPPED, timeline->traps[i]});
        }
    }
}

static void arrive(leg_t *leg, const rcpsim_event_t *event)
{
    timeline_t *timeline = leg->timeline;
    moment_t *now = &timeline->now;
    now->position++;
    now->pc = event->instruction.pc;
    now->cycle = event->cycle;
    rcpsim_emux_t emux = {0};
    if (rcpsim_emux_decode(event->instruction.word, &emux) && now->position >= timeline->furthest) {
        emux_log(timeline->log, now->console, &emux, now->pc);
    }
    if (now->position >= timeline->furthest) {
        timeline->furthest = now->position + 1;
    }
    if (leg->purpose != IGNORE_TRAPS) {
        test_breakpoints(leg);
        test_access(leg, event->instruction.word);
    }
    if (leg->purpose == STOP_AT_TRAP && emux.request == RCPSIM_EMUX_BREAKPOINT) {
        note_hit(leg, now->position, (stop_t){.reason = STOP_ASKED});
    }
    if (now->position == leg->goal ||
        (leg->purpose == STOP_AT_TRAP && leg->hit_position != NO_POSITION)) {
        rcpsim_console_pause(now->console);
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    leg_t *leg = user;
    uint64_t next = leg->timeline->now.position + 1;
    if (event->kind == RCPSIM_EVENT_INSTRUCTION) {
        /* A clone, or a console that was edited, may announce its first instruction again. */
        bool again = leg->resuming && event->instruction.pc == leg->timeline->now.pc;
        leg->resuming = false;
        if (!again) {
            arrive(leg, event);
        }
    } else if (event->kind == RCPSIM_EVENT_DMA_BURST) {
        const rcpsim_dma_t *dma = &event->dma;
        touch_sp_memory(leg, next, dma->memory_address, dma->row_bytes, !dma->to_rdram);
        touch(leg, next, dma->rdram_address, dma->row_bytes, dma->to_rdram);
    } else {
        touch(leg, next, event->span.address, event->span.size, event->span.written != NULL);
        touch(leg, next, event->span.depth_address, event->span.depth_size, true);
    }
}

/* Runs to the leg's goal, a trap that stops it, or the end. */
static void travel(leg_t *leg)
{
    timeline_t *timeline = leg->timeline;
    moment_t *now = &timeline->now;
    if (now->ended || now->position == leg->goal) {
        return;
    }
    uint32_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION);
    if (leg->purpose != IGNORE_TRAPS) {
        kinds |= RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN);
    }
    leg->resuming = now->position != NO_POSITION;
    rcpsim_console_observe(now->console, kinds, observe, leg, NULL);
    uint64_t limit = rcpsim_job_cycle_limit(timeline->job),
             cycle = rcpsim_console_cycle(now->console);
    rcpsim_status_t status =
        rcpsim_disturbed_run(&now->run, now->console, limit > cycle ? limit - cycle : 0);
    rcpsim_console_observe(now->console, 0, observe, leg, NULL);
    if (status != RCPSIM_PAUSED) {
        rcpsim_report_t report;
        rcpsim_console_report(now->console, &report);
        now->ended = true;
        now->position++;
        now->pc = report.rsp.pc;
        now->cycle = rcpsim_console_cycle(now->console);
    }
}

static leg_t leg_to(timeline_t *timeline, purpose_t purpose, uint64_t goal)
{
    return (leg_t){
        .timeline = timeline, .purpose = purpose, .goal = goal, .hit_position = NO_POSITION};
}

static bool copy_moment(moment_t *to, const moment_t *from)
{
    rcpsim_console_t *clone;
    if (rcpsim_console_clone(from->console, &clone, NULL) != RCPSIM_OK) {
        return false;
    }
    rcpsim_console_close(to->console);
    *to = *from;
    to->console = clone;
    return true;
}

static void drop(moment_t *moment)
{
    rcpsim_console_close(moment->console);
    moment->console = NULL;
}

static void drop_history(timeline_t *timeline)
{
    while (timeline->snapshot_count) {
        drop(&timeline->snapshots[--timeline->snapshot_count]);
    }
    drop(&timeline->nearby);
    timeline->spacing = FIRST_SPACING;
}

/* Without memory for it, going back only takes longer. */
static void take_snapshot_if_due(timeline_t *timeline)
{
    moment_t *snapshots = timeline->snapshots;
    uint32_t count = timeline->snapshot_count;
    if (count && (timeline->now.ended ||
                  timeline->now.position < snapshots[count - 1].position + timeline->spacing)) {
        return;
    }
    if (count == TIMELINE_SNAPSHOTS_MAX) {
        for (uint32_t i = 1; i < count; i++) {
            if (i % 2) {
                drop(&snapshots[i]);
            } else {
                snapshots[i / 2] = snapshots[i];
                snapshots[i].console = NULL;
            }
        }
        count /= 2;
        timeline->spacing *= 2;
    }
    timeline->snapshot_count = count + copy_moment(&snapshots[count], &timeline->now);
}

rcpsim_result_t timeline_start(timeline_t *timeline, const rcpsim_disturbance_t *disturbance,
                               rcpsim_error_t *error)
{
    moment_t *now = &timeline->now;
    rcpsim_result_t result = rcpsim_job_prepare(timeline->job, NULL, &now->console, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_disturbed_start(timeline->job, disturbance, now->console, &now->run, error);
    }
    if (result != RCPSIM_OK) {
        return result;
    }
    now->position = NO_POSITION;
    timeline->spacing = FIRST_SPACING;
    leg_t leg = leg_to(timeline, IGNORE_TRAPS, 0);
    travel(&leg);
    if (now->ended) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "%s runs nothing on the RSP, so there is nothing to step through",
                           rcpsim_job_name(timeline->job));
    }
    return RCPSIM_OK;
}

void timeline_close(timeline_t *timeline)
{
    drop_history(timeline);
    drop(&timeline->now);
}

void timeline_edited(timeline_t *timeline)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(timeline->now.console, &registers);
    timeline->now.pc = timeline->now.ended ? timeline->now.pc : registers.pc;
    timeline->furthest = timeline->now.position + 1;
    drop_history(timeline);
}

static uint32_t word_ahead(const moment_t *moment)
{
    return rcpsim_console_read32(moment->console, RCPSIM_IMEM + moment->pc);
}

stop_t timeline_forward(timeline_t *timeline, bool one_step)
{
    moment_t *now = &timeline->now;
    leg_t leg = leg_to(timeline, STOP_AT_TRAP, now->position + 1);
    /* GDB takes its watchpoints out for the step over an access that it has been told of. */
    if (!now->ended) {
        test_access(&leg, word_ahead(now));
    }
    while (leg.hit_position == NO_POSITION && !now->ended) {
        take_snapshot_if_due(timeline);
        leg.purpose = one_step ? IGNORE_TRAPS : STOP_AT_TRAP;
        leg.goal = one_step ? now->position + 1 : (now->position / STRETCH + 1) * STRETCH;
        travel(&leg);
        if (leg.hit_position == NO_POSITION && !now->ended &&
            (one_step || timeline->interrupted(timeline->user))) {
            return (stop_t){.reason = one_step ? STOP_STEPPED : STOP_INTERRUPTED};
        }
    }
    return now->ended ? (stop_t){.reason = STOP_END} : leg.hit;
}

/* The latest snapshot at or before `position`. */
static const moment_t *snapshot_for(const timeline_t *timeline, uint64_t position)
{
    const moment_t *best = &timeline->snapshots[timeline->snapshot_count - 1];
    while (best->position > position) {
        best--;
    }
    const moment_t *nearby = &timeline->nearby;
    return nearby->console && nearby->position <= position && nearby->position > best->position
               ? nearby
               : best;
}

static stop_t go_back_to(timeline_t *timeline, uint64_t position, stop_t stop)
{
    if (!copy_moment(&timeline->now, snapshot_for(timeline, position))) {
        return (stop_t){.reason = STOP_NO_MEMORY};
    }
    if (position - timeline->now.position > 2 * NEARBY_DISTANCE) {
        leg_t approach = leg_to(timeline, IGNORE_TRAPS, position - NEARBY_DISTANCE);
        travel(&approach);
        copy_moment(&timeline->nearby, &timeline->now);
    }
    leg_t leg = leg_to(timeline, IGNORE_TRAPS, position);
    travel(&leg);
    return stop;
}

stop_t timeline_backward(timeline_t *timeline, bool one_step)
{
    moment_t *now = &timeline->now;
    uint64_t origin = now->position;
    if (!timeline->snapshot_count || origin == timeline->snapshots[0].position) {
        return (stop_t){.reason = STOP_BEGINNING};
    }
    if (one_step) {
        return go_back_to(timeline, origin - 1, (stop_t){.reason = STOP_STEPPED});
    }
    /* Each stretch between snapshots is replayed, the latest first, to find its last trap. */
    for (uint64_t end = origin; end > timeline->snapshots[0].position && timeline->trap_count;) {
        if (!copy_moment(now, snapshot_for(timeline, end - 1))) {
            return (stop_t){.reason = STOP_NO_MEMORY};
        }
        leg_t leg = leg_to(timeline, FIND_LAST_TRAP, end);
        leg.latest = end;
        end = now->position;
        test_breakpoints(&leg);
        test_access(&leg, word_ahead(now));
        travel(&leg);
        if (leg.hit_position != NO_POSITION) {
            return go_back_to(timeline, leg.hit_position, leg.hit);
        }
        if (timeline->interrupted(timeline->user)) {
            return go_back_to(timeline, end, (stop_t){.reason = STOP_INTERRUPTED});
        }
    }
    return go_back_to(timeline, timeline->snapshots[0].position,
                      (stop_t){.reason = STOP_BEGINNING});
}
