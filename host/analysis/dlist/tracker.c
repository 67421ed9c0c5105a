/* Decides which loads at the watched points take up a command, and publishes those commands. */
#include "host/analysis/dlist/points.h"
#include "host/analysis/dlist/producers.h"
#include "host/analysis/dlist/queue.h"
#include "host/analysis/dlist/walk.h"

#include <rcpsim/rom.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

#define PHYSICAL(address) ((address)&0xFFFFF8u)
#define NOT_A_LIST UINT32_MAX
enum { SLOTS = RCPSIM_SP_MEMORY_SIZE / 8, LONGEST_COMMAND = 256, OPCODES = 256 };
enum { AUDIO_LIST_SIZE_MAX = 0x40000 };

/* What is known of 8 bytes of DMEM. */
typedef struct {
    uint32_t origin;  /* the address of its bytes, or NOT_A_LIST */
    uint32_t arrival; /* the count of commands when they came */
    bool held_command;
} slot_t;

/* What a yield keeps. */
typedef struct {
    walk_t walk;
    slot_t slots[SLOTS];
    const dispatch_point_t *first_point; /* to read this list */
} list_state_t;

struct rcpsim_tracker {
    rcpsim_console_t *console;
    const uint8_t *dmem;
    const rcpsim_job_t *job;
    rcpsim_family_t given_family;
    rcpsim_tracker_summary_t summary;
    list_state_t list, yielded;
    bool has_yielded, resumed;
    bool in_task;
    rcpsim_task_t task;
    bool scanned;
    points_t points;
    producers_t *producers;
    const rcpsim_symbols_t *symbols;
    name_pool_t pool;
    const char *opcode_names[OPCODES];
    bool has_queue; /* libdragon's engine is in IMEM */
    queue_opcode_t queue_opcodes[OPCODES];
};

static bool has_rules(rcpsim_family_t family)
{
    return family != RCPSIM_FAMILY_UNKNOWN && family != RCPSIM_FAMILY_RSPQ;
}

static bool in_audio_task(const rcpsim_tracker_t *tracker)
{
    return tracker->in_task && tracker->task.type == RCPSIM_TASK_AUDIO;
}

/* Audio microcode has no version text. The kinds with other numbers all save their output with a
 * command that the usual kind lacks. */
static bool has_usual_audio_list(const rcpsim_tracker_t *tracker)
{
    const rcpsim_task_t *task = &tracker->task;
    bool usual = task->data_size > 0 && task->data_size <= AUDIO_LIST_SIZE_MAX;
    for (uint32_t offset = 0; usual && offset < task->data_size; offset += 8) {
        uint32_t w0 = rcpsim_console_read32(tracker->console, PHYSICAL(task->data_ptr) + offset);
        usual = list_operation(RCPSIM_FAMILY_AUDIO, w0) != LIST_UNKNOWN;
    }
    return usual;
}

static rcpsim_family_t starting_family(const rcpsim_tracker_t *tracker)
{
    if (in_audio_task(tracker) && has_usual_audio_list(tracker)) {
        return RCPSIM_FAMILY_AUDIO;
    }
    if (tracker->given_family != RCPSIM_FAMILY_UNKNOWN) {
        return tracker->given_family;
    }
    rcpsim_ucode_info_t info;
    if (tracker->in_task &&
        rcpsim_ucode_identify(tracker->console, PHYSICAL(tracker->task.ucode_data),
                              tracker->task.ucode_data_size, &info) &&
        info.family != RCPSIM_FAMILY_UNKNOWN) {
        return info.family;
    }
    if (tracker->has_queue || (tracker->job && rcpsim_job_kind(tracker->job) == RCPSIM_JOB_QUEUE)) {
        return RCPSIM_FAMILY_RSPQ;
    }
    return tracker->job && !in_audio_task(tracker) ? rcpsim_job_ucode_info(tracker->job)->family
                                                   : RCPSIM_FAMILY_UNKNOWN;
}

static void forget_list(rcpsim_tracker_t *tracker)
{
    list_state_t *list = &tracker->list;
    *list = (list_state_t){.walk.keeps_family = tracker->given_family != RCPSIM_FAMILY_UNKNOWN};
    list->walk.command.family = starting_family(tracker);
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        list->slots[slot].origin = tracker->in_task ? NOT_A_LIST : RCPSIM_DMEM + 8 * slot;
    }
}

static void task_starts(rcpsim_tracker_t *tracker)
{
    rcpsim_task_t *task = &tracker->task;
    rcpsim_task_read(tracker->console, RCPSIM_TASK_IN_DMEM, task, NULL);
    tracker->in_task = true;
    tracker->scanned = tracker->has_queue = false;
    bool yielded = task->flags & RCPSIM_TASK_YIELDED;
    tracker->resumed = yielded && tracker->has_yielded;
    if (tracker->resumed) {
        tracker->list = tracker->yielded;
        tracker->has_yielded = false;
        return;
    }
    forget_list(tracker);
    tracker->list.walk.command.owner =
        pool_name_task(&tracker->pool, tracker->console, tracker->symbols, task);
    if (!yielded) {
        tracker->list.walk.stage = WALK_AT_START;
        tracker->list.walk.command.address = PHYSICAL(task->data_ptr);
    }
    if (task->type == RCPSIM_TASK_GRAPHICS) {
        uint32_t start = PHYSICAL(task->output_buff);
        uint32_t end = PHYSICAL(task->output_buff_size);
        producers_new_microcode(tracker->producers, true);
        producers_set_fifo(tracker->producers, start, end > start ? end - start : 0);
    }
}

static void rsp_halts(rcpsim_tracker_t *tracker)
{
    if (tracker->in_task &&
        rcpsim_console_peek(tracker->console, RCPSIM_SP_STATUS) & RCPSIM_SP_SIGNAL(1)) {
        tracker->yielded = tracker->list;
        tracker->has_yielded = true;
    }
}

static void data_arrives(rcpsim_tracker_t *tracker, const rcpsim_dma_t *dma)
{
    const rcpsim_task_t *task = &tracker->task;
    bool own_data = tracker->in_task &&
                    dma->rdram_address - PHYSICAL(task->ucode_data) < task->ucode_data_size &&
                    dma->rdram_address - PHYSICAL(task->ucode_data) == dma->memory_address;
    if (own_data && tracker->resumed) {
        return; /* the yield buffer puts back what was there */
    }
    uint32_t slot = dma->memory_address / 8;
    for (uint32_t row = 0; row < dma->rows; row++) {
        uint32_t address = dma->rdram_address + row * (dma->row_bytes + dma->skip);
        for (uint32_t offset = 0; offset < dma->row_bytes; offset += 8) {
            slot_t *written = &tracker->list.slots[slot++ % SLOTS];
            written->origin = own_data ? NOT_A_LIST : PHYSICAL(address + offset);
            written->arrival = (uint32_t)tracker->summary.commands;
        }
    }
}

static uint64_t read_dmem(const rcpsim_tracker_t *tracker, uint32_t offset)
{
    if (offset <= RCPSIM_SP_MEMORY_SIZE - 8) {
        return load_be64(tracker->dmem + offset);
    }
    uint64_t words = 0;
    for (uint32_t i = 0; i < 8; i++) {
        words = words << 8 | tracker->dmem[(offset + i) % RCPSIM_SP_MEMORY_SIZE];
    }
    return words;
}

static const char *name_by_opcode(rcpsim_tracker_t *tracker, const dispatch_point_t *point,
                                  uint32_t w0)
{
    uint32_t opcode = w0 >> 24;
    if (tracker->list.walk.command.family == RCPSIM_FAMILY_UNKNOWN) {
        uint32_t bits = point->load.opcode_bits;
        opcode = (w0 & bits) >> __builtin_ctz(bits) & 0xFF;
    }
    const char **name = &tracker->opcode_names[opcode];
    if (!*name) {
        *name = pool_name(&tracker->pool, "opcode 0x%02x", opcode);
    }
    return *name;
}

static void name_queue_command(rcpsim_tracker_t *tracker, rcpsim_list_command_t *command)
{
    uint8_t opcode = command->words[0] >> 24;
    queue_opcode_t *known = &tracker->queue_opcodes[opcode];
    queue_look_up(known, opcode, tracker->console, tracker->symbols, &tracker->pool);
    const char *handler = tracker->job ? rcpsim_job_queue_command(tracker->job, opcode) : NULL;
    command->name = handler ? handler : known->name ? known->name : command->name;
    command->owner = known->owner;
    command->word_count = 1;
}

static void publish(rcpsim_tracker_t *tracker, const dispatch_point_t *point, uint32_t address,
                    uint32_t w0, uint32_t w1, uint64_t cycle, bool folded)
{
    walk_t *walk = &tracker->list.walk;
    rcpsim_list_command_t *command = &walk->command;
    bool swapped = walk->stage == WALK_RUNNING && walk->operation == LIST_LOAD_UCODE;
    if (swapped) {
        producers_new_microcode(tracker->producers, true);
    }
    if (!command->folded && !in_audio_task(tracker)) {
        producers_command_ends(tracker->producers, tracker->console,
                               swapped ? NULL : walk_producer(walk));
    }
    walk_step(walk, tracker->console, address, w0, w1);
    command->index = tracker->summary.commands++;
    tracker->summary.family = command->family;
    command->cycle = cycle;
    command->folded = folded;
    command->word_count = 2;
    if (command->family == RCPSIM_FAMILY_RSPQ) {
        name_queue_command(tracker, command);
    }
    if (!command->name) {
        command->name = name_by_opcode(tracker, point, w0);
    }
    rcpsim_event_t event;
    event.kind = RCPSIM_EVENT_LIST_COMMAND;
    event.cycle = cycle;
    event.list_command = command;
    rcpsim_console_publish(tracker->console, &event);
}

/* For a family with rules: whether a load of `address` takes up a command. Publishes any commands
 * that it shows to have been consumed without a dispatch. */
static bool follows_rules(rcpsim_tracker_t *tracker, const dispatch_point_t *point,
                          const slot_t *slot, uint32_t address, const rcpsim_event_t *watch)
{
    const walk_t *walk = &tracker->list.walk;
    /* A load in a delay slot also runs when the branch goes to fetch more of the list instead. */
    bool confirmed = point->confirmed[watch->watch.in_taken_slot];
    if (!confirmed && point_is_confirmed(point)) {
        return walk_is_sure_of(walk, address);
    }
    if (walk_expects(walk, address)) {
        return true;
    }
    if (walk_reaches(walk, tracker->console, address)) {
        for (uint32_t next = walk->command.address + 8; next < address; next += 8) {
            publish(tracker, point, next, rcpsim_console_read32(tracker->console, next),
                    rcpsim_console_read32(tracker->console, next + 4), watch->cycle, true);
        }
        return true;
    }
    if (address % 8 != 0 || walk->stage == WALK_AT_START) {
        return false;
    }
    if (walk->stage == WALK_LOST) {
        return true;
    }
    /* After a yield some microcode reads its last command again. */
    bool surprise = confirmed && slot->held_command && address != walk->command.address;
    tracker->summary.surprises += surprise;
    return surprise;
}

/* The same where nothing says how commands follow one another. */
static bool looks_like_command(const rcpsim_tracker_t *tracker, const dispatch_point_t *point,
                               const slot_t *slot, uint32_t address, uint32_t w0)
{
    const walk_t *walk = &tracker->list.walk;
    if (walk->stage != WALK_RUNNING) {
        return walk->stage == WALK_LOST || point->given || walk_expects(walk, address);
    }
    if (walk->command.family == RCPSIM_FAMILY_RSPQ) {
        /* A command that runs past the buffer's end is read again after a refill. */
        return address != walk->command.address || w0 != walk->command.words[0];
    }
    const dispatch_load_t *first = &tracker->list.first_point->load;
    if (!point->given && (point->load.base != first->base || point->load.offset != first->offset)) {
        return false;
    }
    return slot->held_command || address >= RCPSIM_DMEM ||
           address - walk->command.address <= LONGEST_COMMAND ||
           (uint32_t)tracker->summary.commands == slot->arrival;
}

static void confirm(rcpsim_tracker_t *tracker, dispatch_point_t *point, bool in_taken_slot)
{
    rcpsim_tracker_summary_t *summary = &tracker->summary;
    point->confirmed[in_taken_slot] = true;
    for (uint32_t index = 0; index < summary->dispatch_count; index++) {
        if (summary->dispatch[index] == point->pc) {
            return;
        }
    }
    if (summary->dispatch_count < RCPSIM_DISPATCH_POINTS_MAX) {
        summary->dispatch[summary->dispatch_count++] = (uint16_t)point->pc;
    }
}

static void point_reached(rcpsim_tracker_t *tracker, const rcpsim_event_t *event)
{
    rcpsim_console_t *console = tracker->console;
    dispatch_point_t *point = points_find(&tracker->points, console, event->watch.pc);
    if (!point) {
        return;
    }
    list_state_t *list = &tracker->list;
    uint32_t offset =
        (rcpsim_console_scalar(console, point->load.base) + (uint32_t)point->load.offset) %
        RCPSIM_SP_MEMORY_SIZE;
    slot_t *slot = &list->slots[offset / 8];
    uint32_t address = slot->origin + offset % 8;
    uint64_t words = read_dmem(tracker, offset);
    uint32_t w0 = (uint32_t)(words >> 32);
    bool is_command =
        slot->origin != NOT_A_LIST && (has_rules(list->walk.command.family)
                                           ? follows_rules(tracker, point, slot, address, event)
                                           : looks_like_command(tracker, point, slot, address, w0));
    if (!is_command) {
        points_miss(&tracker->points, console, point);
        return;
    }
    if (!point->confirmed[event->watch.in_taken_slot]) {
        confirm(tracker, point, event->watch.in_taken_slot);
    }
    if (!list->first_point) {
        list->first_point = point;
    }
    slot->held_command = true;
    publish(tracker, point, address, w0, (uint32_t)words, event->cycle, false);
}

static void scan_once(rcpsim_tracker_t *tracker)
{
    if (tracker->scanned) {
        return;
    }
    tracker->scanned = true;
    bool had_queue = tracker->has_queue;
    tracker->has_queue = !tracker->in_task && !tracker->summary.dispatch_given &&
                         points_watch_queue(&tracker->points, tracker->console);
    if (tracker->has_queue != had_queue) {
        forget_list(tracker);
    }
    if (!tracker->has_queue) {
        points_scan(&tracker->points, tracker->console);
    }
}

static void code_arrives(rcpsim_tracker_t *tracker, const rcpsim_dma_t *dma)
{
    if (rcpsim_console_peek(tracker->console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        tracker->scanned = false;
    } else if (!tracker->has_queue) {
        points_scan_transfer(&tracker->points, tracker->console, dma);
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    rcpsim_tracker_t *tracker = user;
    switch (event->kind) {
    case RCPSIM_EVENT_WATCH: point_reached(tracker, event); break;
    case RCPSIM_EVENT_TASK_START: task_starts(tracker); break;
    case RCPSIM_EVENT_RSP_START: scan_once(tracker); break;
    case RCPSIM_EVENT_RSP_HALT: rsp_halts(tracker); break;
    case RCPSIM_EVENT_DMA_END:
        if (event->dma.to_rdram) {
            break;
        }
        if (event->dma.memory_address < RCPSIM_SP_MEMORY_SIZE) {
            data_arrives(tracker, &event->dma);
        } else {
            code_arrives(tracker, &event->dma);
        }
        break;
    default:
        if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START || !in_audio_task(tracker)) {
            producers_observe(tracker->producers, console, event,
                              walk_producer(&tracker->list.walk));
        }
        break;
    }
}

/* Makes up for the events of a start that came before the tracker. */
static void catch_up(rcpsim_tracker_t *tracker)
{
    if (rcpsim_console_peek(tracker->console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        return;
    }
    uint32_t type = rcpsim_console_read32(tracker->console, RCPSIM_TASK_IN_DMEM);
    bool in_rom = rcpsim_console_frame(tracker->console) > 0;
    scan_once(tracker);
    if (tracker->job && !in_rom
            ? rcpsim_job_kind(tracker->job) == RCPSIM_JOB_TASK
            : !tracker->has_queue && (type == RCPSIM_TASK_GRAPHICS || type == RCPSIM_TASK_AUDIO)) {
        task_starts(tracker);
    }
    if (in_rom) { /* the task may be anywhere in its list */
        tracker->list.walk.stage = WALK_LOST;
    }
    scan_once(tracker);
}

static rcpsim_result_t set_up(rcpsim_tracker_t *tracker, const char *dispatch,
                              rcpsim_error_t *error)
{
    static const char queue_loop[] = "RSPQ_Loop";
    const rcpsim_symbols_t *symbols = tracker->symbols;
    tracker->producers = producers_create();
    if (!tracker->producers) {
        return NO_MEMORY(error);
    }
    forget_list(tracker);
    tracker->summary.dispatch_given = dispatch != NULL;
    rcpsim_place_t place;
    if (!dispatch && rcpsim_console_frame(tracker->console) == 0 &&
        rcpsim_symbols_find_code(symbols, queue_loop, &place)) {
        dispatch = queue_loop;
    }
    if (dispatch) {
        TRY(points_give(&tracker->points, symbols, dispatch, error));
    }
    uint32_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_END) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START);
    return rcpsim_console_observe(tracker->console, kinds, observe, tracker, error);
}

rcpsim_result_t rcpsim_tracker_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                    const rcpsim_tracker_options_t *options,
                                    rcpsim_tracker_t **tracker, rcpsim_error_t *error)
{
    *tracker = NULL;
    rcpsim_tracker_options_t chosen = options ? *options : (rcpsim_tracker_options_t){0};
    if ((uint32_t)chosen.family >= RCPSIM_FAMILY_COUNT) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no microcode family %d",
                           (int)chosen.family);
    }
    rcpsim_tracker_t *opened = calloc(1, sizeof *opened);
    if (!opened) {
        return NO_MEMORY(error);
    }
    opened->console = console;
    opened->dmem = rcpsim_console_dmem(console);
    opened->job = job;
    opened->symbols = job ? rcpsim_job_symbols(job) : NULL;
    opened->given_family = chosen.family;
    rcpsim_result_t result = set_up(opened, chosen.dispatch, error);
    if (result != RCPSIM_OK) {
        rcpsim_tracker_close(opened);
        return result;
    }
    catch_up(opened);
    *tracker = opened;
    return RCPSIM_OK;
}

void rcpsim_tracker_close(rcpsim_tracker_t *tracker)
{
    if (tracker) {
        rcpsim_console_observe(tracker->console, 0, observe, tracker, NULL);
        points_drop_all(&tracker->points, tracker->console);
        producers_destroy(tracker->producers);
        pool_free(&tracker->pool);
        free(tracker);
    }
}

const rcpsim_list_command_t *rcpsim_tracker_current(const rcpsim_tracker_t *tracker)
{
    return tracker->list.walk.stage == WALK_RUNNING ? &tracker->list.walk.command : NULL;
}

const char *rcpsim_tracker_owner(const rcpsim_tracker_t *tracker)
{
    return tracker->list.walk.command.owner;
}

const rcpsim_list_command_t *rcpsim_tracker_producer(const rcpsim_tracker_t *tracker)
{
    return producers_latest(tracker->producers);
}

void rcpsim_tracker_summary(const rcpsim_tracker_t *tracker, rcpsim_tracker_summary_t *summary)
{
    *summary = tracker->summary;
    if (summary->commands == 0) {
        summary->family = tracker->list.walk.command.family;
    }
    summary->inferred_rdp_commands = producers_inferred(tracker->producers);
}
