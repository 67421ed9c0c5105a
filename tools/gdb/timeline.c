#include "gdb/timeline.h"

#include "run/emux_log.h"

#include <rcpsim/check.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

/* Instructions between looks for an interrupt. */
#define STRETCH 0x10000u
#define NO_POSITION UINT64_MAX

typedef enum { IGNORE_TRAPS, STOP_AT_TRAP, FIND_LAST_TRAP } purpose_t;

/* A search for traps along part of the run. */
typedef struct {
    timeline_t *timeline;
    purpose_t purpose;
    uint64_t latest; /* FIND_LAST_TRAP takes no stop beyond this position */
    uint64_t hit_position;
    stop_t hit;
} trap_search_t;

static void note_hit(trap_search_t *search, uint64_t position, stop_t stop)
{
    bool wanted = search->purpose == STOP_AT_TRAP ? search->hit_position == NO_POSITION
                                                  : position <= search->latest;
    if (wanted) {
        search->hit_position = position;
        search->hit = stop;
    }
}

static void touch(trap_search_t *search, uint64_t position, uint32_t address, uint32_t size,
                  bool write)
{
    const timeline_t *timeline = search->timeline;
    for (uint32_t i = 0; i < timeline->trap_count && size; i++) {
        const trap_t *trap = &timeline->traps[i];
        uint32_t watched = addresses_physical(trap->address);
        if ((trap->kind == TRAP_ACCESS || trap->kind == (write ? TRAP_WRITE : TRAP_READ)) &&
            (address - watched < trap->size || watched - address < size)) {
            note_hit(search, position, (stop_t){STOP_TRAPPED, *trap});
        }
    }
}

/* `offset` is in DMEM, or 0x1000 + one in IMEM, and the range wraps within that memory. */
static void touch_sp_memory(trap_search_t *search, uint64_t position, uint32_t offset,
                            uint32_t size, bool write)
{
    uint32_t room = RCPSIM_SP_MEMORY_SIZE - offset % RCPSIM_SP_MEMORY_SIZE;
    touch(search, position, RCPSIM_DMEM + offset, MIN(size, room), write);
    if (size > room) {
        touch(search, position, RCPSIM_DMEM + (offset & RCPSIM_SP_MEMORY_SIZE), size - room, write);
    }
}

/* A breakpoint in a known overlay holds for that overlay alone. */
static bool breaks_at(const timeline_t *timeline, const trap_t *trap, uint32_t pc)
{
    uint32_t offset;
    return trap->kind <= TRAP_HARDWARE_BREAK && trap->address % RCPSIM_SP_MEMORY_SIZE == pc &&
           (!addresses_overlay_at(timeline->addresses, trap->address, &offset) ||
            addresses_of_code(timeline->addresses, timeline->now->console, pc) == trap->address);
}

static void test_access(trap_search_t *search, uint32_t word)
{
    const rcpsim_moment_t *now = search->timeline->now;
    rcpsim_access_t access;
    if (search->timeline->trap_count && rcpsim_rsp_access(now->console, word, &access)) {
        touch_sp_memory(search, now->position + (search->purpose == FIND_LAST_TRAP), access.offset,
                        access.size, access.store);
    }
}

static void test_breakpoints(trap_search_t *search)
{
    const timeline_t *timeline = search->timeline;
    /* Going back, the place set out from does not count. */
    if (search->purpose == FIND_LAST_TRAP && timeline->now->position >= search->latest) {
        return;
    }
    for (uint32_t i = 0; i < timeline->trap_count; i++) {
        if (breaks_at(timeline, &timeline->traps[i], timeline->now->pc)) {
            note_hit(search, timeline->now->position, (stop_t){STOP_TRAPPED, timeline->traps[i]});
        }
    }
}

static void set_asked_trap(timeline_t *timeline, const rcpsim_emux_t *emux)
{
    static const trap_kind_t kinds[] = {TRAP_BREAK, TRAP_READ, TRAP_WRITE};
    uint32_t request = emux->request - RCPSIM_EMUX_ADD_BREAKPOINT;
    if (request / 2 < COUNT_OF(kinds)) {
        uint32_t address = rcpsim_console_scalar(timeline->now->console, emux->first);
        uint8_t *asked = &timeline->asked[address % RCPSIM_SP_MEMORY_SIZE],
                bit = 1 << kinds[request / 2];
        *asked = request % 2 ? *asked & ~bit : *asked | bit;
    }
}

static bool meets_asked_trap(const timeline_t *timeline, uint32_t word)
{
    rcpsim_access_t access;
    rcpsim_rsp_access(timeline->now->console, word, &access);
    uint32_t met = timeline->asked[timeline->now->pc] & 1 << TRAP_BREAK;
    for (uint32_t i = 0; i < access.size; i++) {
        met |= timeline->asked[(access.offset + i) % RCPSIM_SP_MEMORY_SIZE] &
               1 << (access.store ? TRAP_WRITE : TRAP_READ);
    }
    return met;
}

static void arrive(trap_search_t *search, uint32_t word)
{
    timeline_t *timeline = search->timeline;
    const rcpsim_moment_t *now = timeline->now;
    rcpsim_emux_t emux = {0};
    if (rcpsim_emux_decode(word, &emux) && now->position > timeline->furthest) {
        emux_log(timeline->log, now->console, &emux, now->pc);
        set_asked_trap(timeline, &emux);
    }
    if (now->position > timeline->furthest) {
        backtrace_follow(&timeline->backtrace, timeline->addresses, now, word);
    }
    timeline->furthest = MAX(timeline->furthest, now->position);
    if (search->purpose != IGNORE_TRAPS) {
        test_breakpoints(search);
        test_access(search, word);
    }
    if (search->purpose == STOP_AT_TRAP &&
        (emux.request == RCPSIM_EMUX_BREAKPOINT || meets_asked_trap(timeline, word))) {
        note_hit(search, now->position, (stop_t){.reason = STOP_ASKED});
    }
}

static bool observe(void *user, const rcpsim_event_t *event)
{
    trap_search_t *search = user;
    uint64_t next = search->timeline->now->position + 1;
    if (event->kind == RCPSIM_EVENT_INSTRUCTION) {
        arrive(search, event->instruction.word);
    } else if (event->kind == RCPSIM_EVENT_DMA_BURST) {
        const rcpsim_dma_t *dma = &event->dma;
        touch_sp_memory(search, next, dma->memory_address, dma->row_bytes, !dma->to_rdram);
        touch(search, next, dma->rdram_address, dma->row_bytes, dma->to_rdram);
    } else {
        touch(search, next, event->span.address, event->span.size, event->span.written != NULL);
        touch(search, next, event->span.depth_address, event->span.depth_size, true);
    }
    return search->purpose == STOP_AT_TRAP && search->hit_position != NO_POSITION;
}

/* Runs to `position`, a trap that stops the search, or the end. */
static void run_to(trap_search_t *search, uint64_t position)
{
    const rcpsim_event_mask_t transfers =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN);
    rcpsim_replay_run(search->timeline->replay, position,
                      search->purpose == IGNORE_TRAPS ? 0 : transfers, observe, search);
}

static trap_search_t new_search(timeline_t *timeline, purpose_t purpose)
{
    return (trap_search_t){.timeline = timeline, .purpose = purpose, .hit_position = NO_POSITION};
}

rcpsim_result_t timeline_start(timeline_t *timeline, const rcpsim_disturbance_t *disturbance,
                               rcpsim_error_t *error)
{
    TRY(rcpsim_replay_open(timeline->job, disturbance, RCPSIM_EVENT_INSTRUCTION, &timeline->replay,
                           error));
    TRY(backtrace_open(&timeline->backtrace, error));
    timeline->now = rcpsim_replay_now(timeline->replay);
    trap_search_t search = new_search(timeline, IGNORE_TRAPS);
    run_to(&search, 1);
    rcpsim_replay_forget(timeline->replay);
    if (timeline->now->ended) {
        return BAD_ARGUMENT(error,
                            "%s runs nothing on the RSP, so there is nothing to step through",
                            rcpsim_job_name(timeline->job));
    }
    return RCPSIM_OK;
}

void timeline_close(timeline_t *timeline)
{
    backtrace_close(&timeline->backtrace);
    rcpsim_replay_close(timeline->replay);
}

void timeline_edited(timeline_t *timeline)
{
    rcpsim_replay_forget(timeline->replay);
    timeline->furthest = timeline->now->position;
    backtrace_cut(&timeline->backtrace, timeline->now->position);
}

static uint32_t word_ahead(const rcpsim_moment_t *moment)
{
    return rcpsim_console_read32(moment->console, RCPSIM_IMEM + moment->pc);
}

stop_t timeline_forward(timeline_t *timeline, bool one_step)
{
    const rcpsim_moment_t *now = timeline->now;
    trap_search_t search = new_search(timeline, STOP_AT_TRAP);
    /* GDB takes its watchpoints out for the step over an access that it has been told of. */
    if (!now->ended) {
        test_access(&search, word_ahead(now));
    }
    while (search.hit_position == NO_POSITION && !now->ended) {
        search.purpose = one_step ? IGNORE_TRAPS : STOP_AT_TRAP;
        run_to(&search, now->position + (one_step ? 1 : STRETCH));
        if (search.hit_position == NO_POSITION && !now->ended &&
            (one_step || timeline->interrupted(timeline->user))) {
            return (stop_t){.reason = one_step ? STOP_STEPPED : STOP_INTERRUPTED};
        }
    }
    return now->ended ? (stop_t){.reason = STOP_END} : search.hit;
}

static stop_t go_back_to(timeline_t *timeline, uint64_t position, stop_t stop)
{
    return rcpsim_replay_seek(timeline->replay, position, NULL) == RCPSIM_OK
               ? stop
               : (stop_t){.reason = STOP_NO_MEMORY};
}

stop_t timeline_backward(timeline_t *timeline, bool one_step)
{
    const rcpsim_moment_t *now = timeline->now;
    uint64_t earliest = rcpsim_replay_earliest(timeline->replay);
    if (now->position == earliest) {
        return (stop_t){.reason = STOP_BEGINNING};
    }
    if (one_step) {
        return go_back_to(timeline, now->position - 1, (stop_t){.reason = STOP_STEPPED});
    }
    /* Each stretch between snapshots is replayed, the latest first, to find its last trap. */
    for (uint64_t end = now->position; end > earliest && timeline->trap_count;) {
        if (rcpsim_replay_rewind(timeline->replay, end - 1, NULL) != RCPSIM_OK) {
            return (stop_t){.reason = STOP_NO_MEMORY};
        }
        trap_search_t search = new_search(timeline, FIND_LAST_TRAP);
        search.latest = end;
        end = now->position;
        test_breakpoints(&search);
        test_access(&search, word_ahead(now));
        run_to(&search, search.latest);
        if (search.hit_position != NO_POSITION) {
            return go_back_to(timeline, search.hit_position, search.hit);
        }
        if (timeline->interrupted(timeline->user)) {
            return go_back_to(timeline, end, (stop_t){.reason = STOP_INTERRUPTED});
        }
    }
    return go_back_to(timeline, earliest, (stop_t){.reason = STOP_BEGINNING});
}
