#include "rdp/command.h"

#include <rcpsim/frames.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

/* A chip that works for this share of a frame sets its pace, whatever its length. */
enum { FULL_PERCENT = 90 };

struct rcpsim_frame_log {
    rcpsim_console_t *console;
    rcpsim_frame_t *rows; /* the latest */
    size_t held, most_held;
    FILE *shelf; /* the rows before those */
    size_t shelved;
    bool out_of_memory, shelf_failed;

    /* Of the frame under way: */
    uint64_t start;
    rcpsim_report_t before;
    uint64_t other_wait_cycles, starved_cycles;

    uint64_t rdp_end;
    bool rdp_expects_more;
};

rcpsim_pace_t rcpsim_frame_busiest(const rcpsim_frame_t *frame)
{
    rcpsim_pace_t busiest = RCPSIM_PACE_CPU;
    for (rcpsim_pace_t chip = RCPSIM_PACE_RSP; chip < RCPSIM_CHIP_COUNT; chip++) {
        busiest = frame->work[chip] > frame->work[busiest] ? chip : busiest;
    }
    return busiest;
}

static uint64_t fields_of(const rcpsim_frame_t *frame)
{
    return (frame->cycles + frame->field_cycles / 2) / frame->field_cycles;
}

uint64_t rcpsim_frame_badness(const rcpsim_frame_t *frame)
{
    uint64_t work = frame->work[rcpsim_frame_busiest(frame)];
    return (uint64_t)frame->whole << 63 | MIN(fields_of(frame), 0x7FFFFF) << 40 |
           MIN(work, 0xFFFFFFFFFF);
}

/* Short of filling a frame, a chip sets the pace if its work alone misses the retrace before. */
static rcpsim_pace_t pace_of(const rcpsim_frame_t *frame)
{
    rcpsim_pace_t busiest = rcpsim_frame_busiest(frame);
    uint64_t work = frame->work[busiest];
    uint64_t fields = fields_of(frame);
    if (100 * work >= FULL_PERCENT * frame->cycles) {
        return busiest;
    }
    if (fields <= 1) {
        return fields == 1 ? RCPSIM_PACE_VIDEO : RCPSIM_PACE_NONE;
    }
    return work > (fields - 1) * frame->field_cycles ? busiest : RCPSIM_PACE_NONE;
}

static void take_differences(rcpsim_frame_t *row, const rcpsim_report_t *before,
                             const rcpsim_report_t *now)
{
    row->cpu.instructions = now->cpu.instructions - before->cpu.instructions;
    row->cpu.memory_cycles = now->cpu.memory_cycles - before->cpu.memory_cycles;
    for (size_t wait = 0; wait < RCPSIM_CPU_WAIT_COUNT; wait++) {
        row->cpu.wait_cycles[wait] = now->cpu.wait_cycles[wait] - before->cpu.wait_cycles[wait];
    }
    row->rsp.cycles = now->rsp.cycles - before->rsp.cycles;
    row->rsp.dma_wait_cycles = now->rsp.dma_wait_cycles - before->rsp.dma_wait_cycles;
    row->rsp.fifo_wait_cycles = now->rsp.fifo_wait_cycles - before->rsp.fifo_wait_cycles;
    row->rdp.commands = now->rdp.commands - before->rdp.commands;
    row->rdp.pixels = now->rdp.pixels - before->rdp.pixels;
    row->rdp.memory_cycles =
        now->rdp.by_cause[RCPSIM_RDP_MEMORY] - before->rdp.by_cause[RCPSIM_RDP_MEMORY];
    uint64_t waits = row->rsp.fifo_wait_cycles + row->rsp.other_wait_cycles;
    row->work[RCPSIM_PACE_CPU] = now->cpu.cycles - before->cpu.cycles;
    row->work[RCPSIM_PACE_RSP] = row->rsp.cycles - MIN(waits, row->rsp.cycles);
    row->work[RCPSIM_PACE_RDP] = now->rdp.cycles - before->rdp.cycles;
}

/* The RDP has been idle up to `cycle`, if its last command ended before. */
static void count_starving(rcpsim_frame_log_t *log, uint64_t cycle)
{
    if (cycle > log->rdp_end) {
        log->starved_cycles += log->rdp_expects_more ? cycle - log->rdp_end : 0;
        log->rdp_end = cycle;
    }
}

static off_t offset_of(size_t index)
{
    return (off_t)(index * sizeof(rcpsim_frame_t));
}

/* Rows that no file will take stay in memory. */
static void shelve(rcpsim_frame_log_t *log)
{
    size_t size = log->held * sizeof *log->rows;
    log->shelf = log->shelf ? log->shelf : tmpfile();
    if (log->shelf &&
        pwrite(fileno(log->shelf), log->rows, size, offset_of(log->shelved)) == (ssize_t)size) {
        log->shelved += log->held;
        log->held = 0;
    }
}

static void end_frame(rcpsim_frame_log_t *log, uint64_t cycle, uint32_t number, bool whole)
{
    count_starving(log, cycle);
    rcpsim_frame_t row = {.number = number,
                          .whole = whole && number > 1,
                          .start = log->start,
                          .cycles = cycle - log->start,
                          .field_cycles = MAX(rcpsim_console_field_cycles(log->console), 1),
                          .rsp.other_wait_cycles = log->other_wait_cycles,
                          .rdp.starved_cycles = log->starved_cycles};
    rcpsim_report_t now;
    rcpsim_console_report(log->console, &now);
    take_differences(&row, &log->before, &now);
    row.pace = pace_of(&row);
    log->start = cycle;
    log->before = now;
    log->other_wait_cycles = log->starved_cycles = 0;
    if (log->most_held > 0 && log->held >= log->most_held) {
        shelve(log);
    }
    if (array_grow(&log->rows, log->held, sizeof row)) {
        log->rows[log->held++] = row;
    } else {
        log->out_of_memory = true;
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    rcpsim_frame_log_t *log = user;
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_END) {
        count_starving(log, event->cycle - event->command.cycles);
        log->rdp_end = event->cycle;
        log->rdp_expects_more = rdp_opcode(event->command.words[0]) != RDP_OP_SYNC_FULL;
    } else if (event->kind == RCPSIM_EVENT_FRAME) {
        end_frame(log, event->cycle, event->frame.number, event->frame.whole);
    } else if (event->poll.waits_for == RCPSIM_WAITS_FOR_OTHER) {
        log->other_wait_cycles += event->poll.cycles;
    }
}

rcpsim_result_t rcpsim_frame_log_open(rcpsim_console_t *console, rcpsim_frame_log_t **log,
                                      rcpsim_error_t *error)
{
    rcpsim_frame_log_t *opened = *log = calloc(1, sizeof *opened);
    if (!opened) {
        return NO_MEMORY(error);
    }
    opened->console = console;
    opened->start = rcpsim_console_cycle(console);
    rcpsim_console_report(console, &opened->before);
    rcpsim_result_t result = rcpsim_console_observe(
        console,
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL),
        observe, opened, error);
    if (result != RCPSIM_OK) {
        free(opened);
        *log = NULL;
    }
    return result;
}

void rcpsim_frame_log_close(rcpsim_frame_log_t *log)
{
    if (log) {
        rcpsim_console_observe(log->console, 0, observe, log, NULL);
        if (log->shelf) {
            fclose(log->shelf);
        }
        free(log->rows);
        free(log);
    }
}

void rcpsim_frame_log_limit(rcpsim_frame_log_t *log, size_t rows)
{
    log->most_held = rows;
}

const rcpsim_frame_t *rcpsim_frame_log_rows(const rcpsim_frame_log_t *log, size_t *count)
{
    *count = log->held;
    return log->rows;
}

size_t rcpsim_frame_log_count(const rcpsim_frame_log_t *log)
{
    return log->shelved + log->held;
}

bool rcpsim_frame_log_read(const rcpsim_frame_log_t *log, size_t index, rcpsim_frame_t *row)
{
    if (index < log->shelved) {
        return pread(fileno(log->shelf), row, sizeof *row, offset_of(index)) == sizeof *row;
    }
    if (index >= rcpsim_frame_log_count(log)) {
        return false;
    }
    *row = log->rows[index - log->shelved];
    return true;
}

static rcpsim_frame_t row_at(rcpsim_frame_log_t *log, size_t index)
{
    rcpsim_frame_t row = {0};
    log->shelf_failed |= !rcpsim_frame_log_read(log, index, &row);
    return row;
}

static void set_whole(rcpsim_frame_log_t *log, size_t index, bool whole)
{
    if (index < log->shelved) {
        off_t offset = offset_of(index) + (off_t)offsetof(rcpsim_frame_t, whole);
        log->shelf_failed |= pwrite(fileno(log->shelf), &whole, 1, offset) != 1;
    } else {
        log->rows[index - log->shelved].whole = whole;
    }
}

/* A program that uses the RDP is still loading until it first does. */
static void mark_loading(rcpsim_frame_log_t *log)
{
    size_t count = rcpsim_frame_log_count(log);
    size_t drawing = 0;
    while (drawing < count && row_at(log, drawing).rdp.pixels == 0) {
        drawing++;
    }
    if (drawing < count && row_at(log, 0).number == 1) {
        for (size_t i = 0; i < drawing; i++) {
            set_whole(log, i, false);
        }
    }
}

/* A frame that is cut off, and is the longest even so, must not be passed over. */
static void keep_long_last(rcpsim_frame_log_t *log)
{
    uint64_t longest = 0;
    for (size_t i = 0; i < rcpsim_frame_log_count(log); i++) {
        rcpsim_frame_t row = row_at(log, i);
        if (!row.whole && longest > 0 && row.cycles > longest + row.field_cycles / 2) {
            row.whole = true;
            set_whole(log, i, true);
        }
        longest = row.whole ? MAX(longest, row.cycles) : longest;
    }
}

rcpsim_result_t rcpsim_frame_log_finish(rcpsim_frame_log_t *log, rcpsim_error_t *error)
{
    /* A run that ends with its frame may go a few cycles over. */
    enum { OVERRUN_CYCLES = 1000 };
    uint64_t cycle = rcpsim_console_cycle(log->console);
    uint32_t number = rcpsim_console_frame(log->console);
    if (number > 0 && (log->held == 0 || cycle > log->start + OVERRUN_CYCLES)) {
        end_frame(log, cycle, number, false);
    }
    mark_loading(log);
    keep_long_last(log);
    if (log->shelf_failed) {
        return rcpsim_fail(error, RCPSIM_ERROR_FILE, "cannot use the frames' temporary file: %m");
    }
    return log->out_of_memory ? NO_MEMORY(error) : RCPSIM_OK;
}

const char *rcpsim_pace_name(rcpsim_pace_t pace)
{
    static const char *const names[RCPSIM_PACE_COUNT] = {"cpu", "rsp", "rdp", "video", "none"};
    return pace < RCPSIM_PACE_COUNT ? names[pace] : "unknown";
}
