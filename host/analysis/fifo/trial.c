#include "host/analysis/fifo/trial.h"

#include <rcpsim/events.h>
#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <inttypes.h>
#include <sys/param.h>
#include <zlib.h>

enum { PREFIXES_MAX = 1 << 20, XBUS_BUILD_ROOM = 0x4000 };

typedef struct {
    fifo_reference_t seen;
    const fifo_reference_t *reference; /* NULL while it is being recorded */
    const rcpsim_ucode_t *xbus_build;  /* to run in place of the task's microcode, or NULL */
    uint32_t fifo_start, fifo_end;
    const char *corruption;
    bool out_of_memory;
    rcpsim_report_t report;
} trial_run_t;

static void see_command(trial_run_t *run, const rcpsim_event_t *event)
{
    fifo_reference_t *seen = &run->seen;
    for (uint32_t i = 0; i < event->command.word_count; i++) {
        uint64_t mixed = (seen->stream_hash ^ event->command.words[i]) * 0x9E3779B97F4A7C15ULL;
        seen->stream_hash = (mixed ^ mixed >> 32) + 1;
    }
    uint64_t index = seen->commands++;
    const fifo_reference_t *reference = run->reference;
    if (index >= PREFIXES_MAX) {
        return;
    }
    if (!reference) {
        run->out_of_memory =
            run->out_of_memory || !array_grow(&seen->prefixes, index, sizeof *seen->prefixes);
        if (!run->out_of_memory) {
            seen->prefixes[index] = (uint32_t)seen->stream_hash;
        }
    } else if (index < reference->commands
                   ? reference->prefixes[index] != (uint32_t)seen->stream_hash
                   : reference->finished) {
        run->corruption = "the RDP ran other commands";
    }
}

static void see_fetch(trial_run_t *run, const rcpsim_event_t *event)
{
    uint32_t address = event->fetch.address;
    run->seen.used_xbus |= event->fetch.from_dmem;
    if (event->fetch.from_dmem || address < run->fifo_start || address > run->fifo_end) {
        return;
    }
    run->seen.used_fifo = true;
    /* Harmless here, where nothing lies behind the FIFO, but not in a game. */
    if (address + event->fetch.size > run->fifo_end) {
        run->corruption = "commands were written past the FIFO's end";
    }
}

/* A microcode's data, with its version text, is loaded to the start of DMEM. */
uint32_t fifo_minimum_loaded(const rcpsim_console_t *console, const rcpsim_dma_t *dma)
{
    rcpsim_ucode_info_t info;
    bool identified = !dma->to_rdram && dma->memory_address == 0 &&
                      rcpsim_ucode_identify(console, dma->rdram_address, dma->row_bytes, &info);
    return identified ? info.least_fifo : 0;
}

static void see_event(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    trial_run_t *run = user;
    if (run->corruption) {
        return;
    }
    switch (event->kind) {
    case RCPSIM_EVENT_RDP_COMMAND_START: see_command(run, event); break;
    case RCPSIM_EVENT_RDP_FETCH: see_fetch(run, event); break;
    default:
        run->seen.documented_minimum =
            MAX(run->seen.documented_minimum, fifo_minimum_loaded(console, &event->dma));
    }
    if (run->corruption) {
        rcpsim_console_pause(console);
    }
}

static uint64_t picture_hash(rcpsim_console_t *console)
{
    rcpsim_image_t image;
    if (!rcpsim_console_color_image(console, &image) || image.address >= RCPSIM_RDRAM_SIZE) {
        return 0;
    }
    uint32_t size = image.width * image.height << image.size >> 1;
    uint32_t room = RCPSIM_RDRAM_SIZE - image.address;
    return crc32(0, rcpsim_console_rdram(console) + image.address, MIN(size, room));
}

const uint32_t FIFO_TIME_PERCENTS[RCPSIM_FIFO_TIMINGS] = {100, 200, 50, 100, 100};

rcpsim_settings_t fifo_settings_at(const rcpsim_job_t *job, size_t timing)
{
    rcpsim_settings_t settings = *rcpsim_job_settings(job);
    if (timing >= RCPSIM_FIFO_SPEEDS) {
        settings.timing = rcpsim_timing_at_end(&settings.timing, timing == RCPSIM_FIFO_SPEEDS);
    }
    uint32_t percent = (settings.timing.rdp_time_percent * FIFO_TIME_PERCENTS[timing] + 99) / 100;
    settings.timing.rdp_time_percent = MIN(percent, RCPSIM_TIME_PERCENT_MAX);
    return settings;
}

/* The build goes in the upper half of the FIFO. The lower is for any that the list swaps to. */
static rcpsim_result_t start_on_xbus(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                     const rcpsim_ucode_t *build, rcpsim_console_t *console,
                                     rcpsim_error_t *error)
{
    rcpsim_task_t task;
    rcpsim_placement_t placement;
    rcpsim_job_task(job, variation, &task);
    task.output_buff_size -= XBUS_BUILD_ROOM;
    TRY(rcpsim_ucode_place(build, console, task.output_buff_size, &placement, error));
    task.ucode = placement.text;
    task.ucode_data = placement.data;
    return rcpsim_task_start(console, &task, error);
}

static rcpsim_result_t observe_run(const rcpsim_job_t *job, uint32_t size, size_t timing,
                                   uint64_t max_cycles, trial_run_t *run, rcpsim_error_t *error)
{
    rcpsim_settings_t settings = fifo_settings_at(job, timing);
    rcpsim_variation_t variation = {
        .settings = &settings, .fifo_size = size, .allow_small_fifo = true};
    uint32_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                     RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
                     (run->reference ? 0 : RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED));

    rcpsim_console_t *console = NULL;
    rcpsim_result_t result = rcpsim_job_prepare(job, &variation, &console, error);
    if (result == RCPSIM_OK) {
        /* What a missing sync spoils changes with the size, but is not the FIFO's fault. */
        rcpsim_console_rewrite_rdp(console, &(rcpsim_rdp_rewriting_t){.assumes_syncs = true});
        result = rcpsim_console_observe(console, kinds, see_event, run, error);
    }
    if (result == RCPSIM_OK) {
        result = run->xbus_build ? start_on_xbus(job, &variation, run->xbus_build, console, error)
                                 : rcpsim_job_start(job, &variation, console, error);
    }
    if (result == RCPSIM_OK) {
        rcpsim_console_report(console, &run->report);
        run->fifo_start = run->report.fifo.start;
        run->fifo_end = run->report.fifo.start + run->report.fifo.size;
        run->seen.finished = rcpsim_console_run(console, max_cycles) == RCPSIM_DONE;
        run->seen.picture_hash = picture_hash(console);
        rcpsim_console_report(console, &run->report);
    }
    rcpsim_console_close(console);
    return result;
}

/* No FIFO can make a task shorter than its busier chip's work. */
static rcpsim_result_t refuse(const rcpsim_job_t *job, const trial_run_t *run,
                              rcpsim_error_t *error)
{
    if (!run->seen.used_xbus) {
        return BAD_ARGUMENT(error, "%s: sends the RDP nothing through its FIFO",
                            rcpsim_job_name(job));
    }
    const rcpsim_report_t *report = &run->report;
    uint64_t busier = MAX(report->rsp.cycles - report->rsp.fifo_wait_cycles, report->rdp.cycles);
    return BAD_ARGUMENT(error,
                        "%s: its microcode has no FIFO, since the RDP reads DMEM (XBUS). With the "
                        "same work, a FIFO would spare the RSP up to %" PRIu64 " cycles of waiting "
                        "and save up to %" PRIu64 " of the task's %" PRIu64 "; give a FIFO build "
                        "with --ucode to measure it",
                        rcpsim_job_name(job), report->rsp.fifo_wait_cycles,
                        report->cycles - MIN(busier, report->cycles), report->cycles);
}

rcpsim_result_t fifo_record_reference(const rcpsim_job_t *job, uint32_t size,
                                      fifo_reference_t *reference, rcpsim_error_t *error)
{
    trial_run_t run = {.seen.documented_minimum = rcpsim_job_ucode_info(job)->least_fifo};
    rcpsim_result_t result = observe_run(job, size, 0, rcpsim_job_cycle_limit(job), &run, error);
    *reference = run.seen;
    reference->cycles = run.report.cycles;
    reference->bytes = run.report.fifo.bytes;
    TRY(result);
    if (run.out_of_memory) {
        return NO_MEMORY(error);
    }
    return run.seen.finished && !run.seen.used_fifo ? refuse(job, &run, error) : RCPSIM_OK;
}

static const char *final_difference(const fifo_reference_t *seen, const fifo_reference_t *reference)
{
    if (!seen->finished || !reference->finished) {
        return NULL;
    }
    if (seen->commands < reference->commands) {
        return "the RDP ran fewer commands";
    }
    if (seen->stream_hash != reference->stream_hash) {
        return "the RDP ran other commands";
    }
    return seen->picture_hash != reference->picture_hash ? "the picture differs" : NULL;
}

rcpsim_result_t fifo_run_trial(const rcpsim_job_t *job, const fifo_reference_t *reference,
                               uint32_t size, size_t timing, rcpsim_fifo_trial_t *trial,
                               rcpsim_error_t *error)
{
    /* Chips that take turns, at half speed, need four times as long. Far past that, it is stuck. */
    uint64_t patience = 16 * reference->cycles + RCPSIM_FRAME_CYCLES;
    uint64_t limit = rcpsim_job_cycle_limit(job);
    trial_run_t run = {.reference = reference};
    rcpsim_result_t result =
        observe_run(job, size, timing, patience < limit ? patience : limit, &run, error);
    const rcpsim_report_t *report = &run.report;
    *trial = (rcpsim_fifo_trial_t){
        .size = report->fifo.size,
        .status = report->status,
        .corruption = run.corruption ? run.corruption : final_difference(&run.seen, reference),
        .cycles = report->cycles,
        .wait_cycles = report->rsp.fifo_wait_cycles,
        .starved_cycles = report->rdp.starved_cycles,
        .wraps = report->fifo.wraps,
        .high_water = report->fifo.high_water,
    };
    return result;
}

rcpsim_result_t fifo_measure_xbus(const rcpsim_job_t *job, const fifo_reference_t *reference,
                                  rcpsim_fifo_xbus_t *xbus, rcpsim_error_t *error)
{
    *xbus = (rcpsim_fifo_xbus_t){0};
    const rcpsim_ucode_info_t *info = rcpsim_job_ucode_info(job);
    if (!info->bundled || info->family != RCPSIM_FAMILY_S2DEX2 || !reference->finished ||
        rcpsim_job_largest_fifo(job) < 2 * XBUS_BUILD_ROOM) {
        return RCPSIM_OK;
    }
    rcpsim_ucode_t *build;
    TRY(rcpsim_ucode_open("s2dex2-xbus", &build, error));
    trial_run_t run = {.reference = reference, .xbus_build = build};
    rcpsim_result_t result =
        observe_run(job, 2 * XBUS_BUILD_ROOM, 0, rcpsim_job_cycle_limit(job), &run, error);
    rcpsim_ucode_close(build);
    if (run.seen.finished && !run.seen.used_fifo &&
        run.seen.picture_hash == reference->picture_hash) {
        *xbus = (rcpsim_fifo_xbus_t){run.report.cycles, run.report.rsp.cycles};
    }
    return result;
}

bool rcpsim_fifo_trial_works(const rcpsim_fifo_trial_t *trial)
{
    return trial->status == RCPSIM_DONE && !trial->corruption;
}

const char *rcpsim_fifo_trial_name(const rcpsim_fifo_trial_t *trial)
{
    return trial->corruption ? "corrupted" : rcpsim_status_name(trial->status);
}
