#include "host/analysis/fifo/rom.h"

#include "host/analysis/fifo/trial.h"
#include "rdp/command.h"

#include <rcpsim/events.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    AMPLE_SIZE = 0x40000,
    SLICE_CYCLES = RCPSIM_FRAME_CYCLES / 64,
    STUCK_CYCLES = RCPSIM_CLOCK_HZ / 2,
};

typedef struct {
    const fifo_rom_t *rom;
    uint32_t size;   /* to give the FIFO, or 0 */
    uint64_t wanted; /* pictures */
    rcpsim_fifo_trial_t trial;
    uint32_t documented_minimum;

    bool is_resized; /* the pictures that begin from now on count */
    uint32_t fifo_start, fifo_end;
    bool used_fifo, used_xbus;
    uint8_t *unfetched; /* for each 8 bytes of RDRAM: handed to the RDP, and not yet fetched */

    /* Of the picture under way, until its full sync: */
    bool is_drawing, counts;
    uint64_t picture_start, work, bytes;
    uint64_t rdp_end, rsp_start;
    uint64_t pictures, picture_bytes, wait_cycles;
} rom_run_t;

static uint32_t moved_to(const fifo_rom_t *rom, uint32_t size)
{
    return size > rom->own_size ? rom->free_start : 0;
}

/* The console has given it its FIFO, unless it yielded before the first change. */
static void task_starts(rom_run_t *run, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_task_t task;
    rcpsim_console_report(console, &report);
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    if (task.type == RCPSIM_TASK_GRAPHICS && !(task.flags & RCPSIM_TASK_YIELDED) &&
        report.fifo.size > 0) {
        run->is_resized = true;
        run->fifo_start = report.fifo.start;
        run->fifo_end = report.fifo.start + report.fifo.size;
        run->trial.size = report.fifo.size;
    }
}

/* Sets or clears the marks of some bytes. True if any was set before. */
static bool mark(rom_run_t *run, uint32_t address, uint32_t size, bool unfetched)
{
    bool was_set = false;
    for (uint32_t at = address; at < MIN(address + size, RCPSIM_RDRAM_SIZE); at += 8) {
        was_set |= run->unfetched[at / 8];
        run->unfetched[at / 8] = unfetched;
    }
    return was_set;
}

static void rsp_writes(rom_run_t *run, const rcpsim_dma_t *dma)
{
    if (mark(run, dma->rdram_address, dma->row_bytes, false)) {
        run->trial.corruption = "commands were overwritten before the RDP read them";
    }
}

static void handed_over(rom_run_t *run, const rcpsim_event_t *event)
{
    uint32_t start = event->transfer.start;
    uint32_t end = event->transfer.end;
    if (end <= start || event->transfer.from_dmem) {
        run->used_xbus |= end > start;
        return;
    }
    mark(run, start, end - start, true);
    run->trial.high_water = MAX(run->trial.high_water, event->transfer.pending);
    if (start >= run->fifo_start && start < run->fifo_end) {
        run->used_fifo = true;
        if (end > run->fifo_end) {
            run->trial.corruption = "commands were written past the FIFO's end";
        }
    }
}

static void command_ends(rom_run_t *run, const rcpsim_event_t *event)
{
    if (!run->is_drawing) {
        run->is_drawing = true;
        run->picture_start = event->cycle - event->command.cycles;
        run->work = run->bytes = 0;
    }
    run->rdp_end = event->cycle;
    run->work += event->command.cycles;
    run->bytes += 8 * (uint64_t)event->command.word_count;
    if (rdp_opcode(event->command.words[0]) != RDP_OP_SYNC_FULL) {
        return;
    }
    if (run->counts && run->pictures < run->wanted) {
        run->pictures++;
        run->picture_bytes = MAX(run->picture_bytes, run->bytes);
        run->trial.cycles += event->cycle - run->picture_start;
        run->trial.starved_cycles += event->cycle - run->picture_start - run->work;
        run->trial.wait_cycles = run->wait_cycles;
    }
    run->is_drawing = false;
    run->counts = run->is_resized;
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    rom_run_t *run = user;
    switch (event->kind) {
    case RCPSIM_EVENT_TASK_START: task_starts(run, console); break;
    case RCPSIM_EVENT_RSP_START: run->rsp_start = event->cycle; break;
    case RCPSIM_EVENT_RDP_TRANSFER: handed_over(run, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_END: command_ends(run, event); break;
    case RCPSIM_EVENT_RDP_FETCH:
        if (!event->fetch.from_dmem) {
            mark(run, event->fetch.address, event->fetch.size, false);
        }
        break;
    case RCPSIM_EVENT_POLL:
        if (event->poll.waits_for == RCPSIM_WAITS_FOR_RDP && run->counts) {
            run->wait_cycles += event->poll.cycles;
        }
        break;
    case RCPSIM_EVENT_DMA_QUEUED:
        run->documented_minimum =
            MAX(run->documented_minimum, fifo_minimum_loaded(console, &event->dma));
        break;
    default:
        if (event->dma.to_rdram) {
            rsp_writes(run, &event->dma);
        }
    }
}

/* The CPU runs on whatever the chips do, so the console itself never finds a deadlock. */
static bool is_stuck(const rom_run_t *run, const rcpsim_console_t *console)
{
    bool in_task =
        run->fifo_end && !(rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED);
    return in_task &&
           rcpsim_console_cycle(console) > MAX(run->rdp_end, run->rsp_start) + STUCK_CYCLES;
}

static rcpsim_status_t run_pictures(rom_run_t *run, rcpsim_console_t *console, uint64_t limit)
{
    const queue_buffers_t *buffers = &run->rom->buffers;
    uint64_t start = rcpsim_console_spent(console);
    rcpsim_status_t status = RCPSIM_CYCLE_LIMIT;
    while (status == RCPSIM_CYCLE_LIMIT && !run->trial.corruption &&
           rcpsim_console_spent(console) - start < limit) {
        if (buffers->size && !run->is_resized) {
            run->trial.size = run->size ? run->size : buffers->size;
            run->is_resized = buffers_resize(buffers, console, run->trial.size,
                                             moved_to(run->rom, run->trial.size));
        }
        status = rcpsim_console_run(console, SLICE_CYCLES);
        rcpsim_report_t report;
        rcpsim_console_report(console, &report);
        run->trial.wraps = report.fifo.wraps;
        if (run->pictures == run->wanted || report.rdp.hang_reason || is_stuck(run, console)) {
            return run->pictures == run->wanted ? RCPSIM_DONE
                   : report.rdp.hang_reason     ? RCPSIM_RDP_HANG
                                                : RCPSIM_DEADLOCK;
        }
    }
    return status;
}

/* Leaves `*console`, which the caller closes, where the run ended. */
static rcpsim_result_t observe_run(rom_run_t *run, size_t timing, uint64_t limit,
                                   rcpsim_console_t **console, rcpsim_error_t *error)
{
    const rcpsim_event_mask_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST);
    rcpsim_settings_t settings = fifo_settings_at(run->rom->job, timing);
    rcpsim_variation_t variation = {.settings = timing ? &settings : NULL,
                                    .fifo_size = run->rom->buffers.size ? 0 : run->size,
                                    .allow_small_fifo = true};
    TRY(rcpsim_job_prepare(run->rom->job, &variation, console, error));
    TRY(rcpsim_console_observe(*console, kinds, observe, run, error));
    run->unfetched = calloc(RCPSIM_RDRAM_SIZE / 8, 1);
    if (!run->unfetched) {
        return NO_MEMORY(error);
    }
    if (run->wanted != UINT64_MAX) {
        rcpsim_console_stop_at(*console, UINT32_MAX, UINT64_MAX);
    }
    run->rsp_start = rcpsim_console_cycle(*console);
    run->trial.status = run_pictures(run, *console, limit);
    free(run->unfetched);
    return RCPSIM_OK;
}

static rcpsim_result_t run_frames(fifo_rom_t *rom, uint32_t size, rom_run_t *run,
                                  rcpsim_error_t *error)
{
    *run = (rom_run_t){.rom = rom, .size = size, .wanted = UINT64_MAX};
    rcpsim_console_t *console = NULL;
    rcpsim_result_t result = observe_run(run, 0, rcpsim_job_cycle_limit(rom->job), &console, error);
    if (result == RCPSIM_OK) {
        rcpsim_report_t report;
        rcpsim_console_report(console, &report);
        rom->cycles = report.cycles;
        if (size == 0) {
            rom->free_size =
                rcpsim_console_unused_memory(console, RCPSIM_RDRAM_SIZE, &rom->free_start);
        }
        if (!run->used_fifo && !rom->buffers.size) {
            buffers_find(&rom->buffers, console);
        }
    }
    rcpsim_console_close(console);
    return result;
}

rcpsim_result_t fifo_rom_open(fifo_rom_t *rom, const rcpsim_job_t *job, rcpsim_error_t *error)
{
    rom_run_t run;
    *rom = (fifo_rom_t){.job = job};
    TRY(run_frames(rom, 0, &run, error));
    if (rom->buffers.size) { /* now that it is known from when its pictures count */
        rom->own_size = rom->buffers.size;
        TRY(run_frames(rom, 0, &run, error));
    }
    if (!run.used_fifo && !rom->buffers.size) {
        return BAD_ARGUMENT(error, "%s: in the chosen frames %s", rcpsim_job_name(job),
                            run.used_xbus ? "the RDP reads DMEM (XBUS), so there is no FIFO"
                                          : "nothing goes to the RDP through a task's FIFO or "
                                            "libdragon's buffers");
    }
    rom->own_size = run.trial.size;
    if (!rcpsim_fifo_trial_works(&run.trial) && !rom->buffers.size) {
        TRY(run_frames(rom, MIN(fifo_rom_largest(rom), AMPLE_SIZE), &run, error));
    }
    if (run.pictures == 0 && rcpsim_fifo_trial_works(&run.trial)) {
        return BAD_ARGUMENT(error,
                            "%s: the chosen frames hold no picture from one full sync to the next: "
                            "choose more",
                            rcpsim_job_name(job));
    }
    /* Where even that run fails, no size works unless it gets further. */
    rom->pictures = run.pictures + !rcpsim_fifo_trial_works(&run.trial);
    rom->picture_bytes = run.picture_bytes;
    rom->documented_minimum = run.documented_minimum;
    return RCPSIM_OK;
}

uint32_t fifo_rom_largest(const fifo_rom_t *rom)
{
    return rom->buffers.size ? MAX(rom->own_size, rom->free_size / 2)
                             : rcpsim_job_largest_fifo(rom->job);
}

rcpsim_result_t fifo_rom_trial(const fifo_rom_t *rom, uint32_t size, size_t timing,
                               rcpsim_fifo_trial_t *trial, rcpsim_error_t *error)
{
    rom_run_t run = {.rom = rom, .size = size, .wanted = rom->pictures};
    rcpsim_console_t *console = NULL;
    rcpsim_result_t result =
        observe_run(&run, timing, 8 * rom->cycles + RCPSIM_CLOCK_HZ, &console, error);
    rcpsim_console_close(console);
    *trial = run.trial;
    trial->size = size ? size : rom->own_size;
    return result;
}
