/* Chooses the sizes to try, and shares the runs among threads. */
#include "host/analysis/fifo/rom.h"
#include "host/analysis/fifo/trial.h"
#include "host/analysis/fifo/verdict.h"
#include "host/base/os.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    SIZE_STEP = 16,
    FINE_STEP = 0x80, /* up to FINE_LIMIT, where microcode's minimums lie; then 4 to a doubling */
    FINE_LIMIT = 0x800,
    REFERENCE_SIZE = 0x100000,

    ROWS_MAX = RCPSIM_FIFO_SIZES_MAX + 1, /* and the own size */
};

typedef struct {
    const rcpsim_job_t *const *jobs;
    size_t job_count;
    rcpsim_fifo_options_t options;
    fifo_reference_t *references;
    fifo_rom_t *rom; /* NULL unless the one job is a ROM */
    fifo_row_t rows[ROWS_MAX];
    size_t row_count;

    pthread_mutex_t lock; /* guards the rest */
    size_t runs_taken, runs_done;
    rcpsim_result_t result;
    rcpsim_error_t error;
} sweeper_t;

static void fail_for_memory(sweeper_t *sweeper)
{
    sweeper->result =
        rcpsim_fail(&sweeper->error, RCPSIM_ERROR_MEMORY, "out of memory for a sweep");
}

/* Size 0 stands for each task's own FIFO. */
static void add_size(sweeper_t *sweeper, uint32_t size)
{
    for (size_t i = 0; i < sweeper->row_count; i++) {
        if (sweeper->rows[i].size == size) {
            return;
        }
    }
    fifo_row_t row = {size, calloc(sweeper->job_count, sizeof *row.runs)};
    if (!row.runs) {
        fail_for_memory(sweeper);
        return;
    }
    sweeper->rows[sweeper->row_count++] = row;
}

static uint32_t own_size(const rcpsim_job_t *job)
{
    rcpsim_task_t task = {0};
    rcpsim_job_task(job, &(rcpsim_variation_t){.allow_small_fifo = true}, &task);
    uint32_t start = task.output_buff & 0x1FFFFFFF;
    uint32_t end = task.output_buff_size & 0x1FFFFFFF;
    return start != 0 && end > start ? end - start : 0;
}

static void *work(void *context)
{
    sweeper_t *sweeper = context;
    size_t runs_a_row = sweeper->job_count * RCPSIM_FIFO_TIMINGS;
    size_t total = sweeper->row_count * runs_a_row;
    pthread_mutex_lock(&sweeper->lock);
    while (sweeper->runs_taken < total && sweeper->result == RCPSIM_OK) {
        size_t run = sweeper->runs_taken++;
        pthread_mutex_unlock(&sweeper->lock);

        const fifo_row_t *row = &sweeper->rows[run / runs_a_row];
        size_t task = run % runs_a_row / RCPSIM_FIFO_TIMINGS;
        size_t timing = run % RCPSIM_FIFO_TIMINGS;
        rcpsim_error_t error;
        rcpsim_result_t result = RCPSIM_OK;
        if (sweeper->rom) {
            result = fifo_rom_trial(sweeper->rom, row->size, timing, &row->runs[0][timing], &error);
        } else if (row->size != 0 || own_size(sweeper->jobs[task]) != 0) {
            result = fifo_run_trial(sweeper->jobs[task], &sweeper->references[task], row->size,
                                    timing, &row->runs[task][timing], &error);
        }

        pthread_mutex_lock(&sweeper->lock);
        if (result != RCPSIM_OK) {
            sweeper->result = result;
            sweeper->error = error;
        }
        sweeper->runs_done++;
        if (sweeper->options.progress) {
            sweeper->options.progress(sweeper->options.user, sweeper->runs_done, total);
        }
    }
    pthread_mutex_unlock(&sweeper->lock);
    return NULL;
}

static int compare_rows(const void *left, const void *right)
{
    uint32_t a = ((const fifo_row_t *)left)->size;
    uint32_t b = ((const fifo_row_t *)right)->size;
    return (a > b) - (a < b);
}

/* Runs the rows added since the last call, and judges all but the first, which is the own size. */
static void run_new_rows(sweeper_t *sweeper, rcpsim_fifo_result_t *result)
{
    os_work_together(sweeper->options.threads, work, sweeper);
    if (sweeper->result == RCPSIM_OK) {
        qsort(sweeper->rows, sweeper->row_count, sizeof *sweeper->rows, compare_rows);
        fifo_draw_verdict(sweeper->rows + 1, sweeper->row_count - 1, sweeper->job_count, result);
    }
}

/* Halves the gap between the last size that fails and the least size. */
static void close_in_on_least_size(sweeper_t *sweeper, rcpsim_fifo_result_t *result)
{
    while (sweeper->result == RCPSIM_OK && sweeper->row_count < ROWS_MAX) {
        uint32_t works = result->sweeps[0].least_size;
        uint32_t fails = 0;
        for (size_t i = 0; i < sweeper->row_count && sweeper->rows[i].size < works; i++) {
            fails = sweeper->rows[i].size;
        }
        if (fails == 0 || works - fails <= SIZE_STEP) {
            return;
        }
        add_size(sweeper, (fails + works) / 2 / SIZE_STEP * SIZE_STEP);
        run_new_rows(sweeper, result);
    }
}

static void add_default_sizes(sweeper_t *sweeper, uint32_t largest, uint32_t documented_minimum)
{
    /* Room for all of the output, and for the batch that a writer keeps free ahead of it. */
    uint64_t enough = 2 * FINE_LIMIT;
    for (size_t task = 0; task < sweeper->job_count; task++) {
        uint64_t need = sweeper->references[task].bytes + FINE_LIMIT;
        enough = MAX(need, enough);
    }
    add_size(sweeper, FINE_STEP / 2);
    uint32_t size = FINE_STEP;
    while (size < enough && size < largest) {
        add_size(sweeper, size);
        size += size < FINE_LIMIT ? FINE_STEP : 1U << (31 - __builtin_clz(size)) >> 2;
    }
    add_size(sweeper, MIN(size, largest));
    if (documented_minimum != 0 && documented_minimum <= largest) {
        add_size(sweeper, documented_minimum);
    }
}

/* Each run of a ROM is long, so its sizes double. */
static void add_rom_sizes(sweeper_t *sweeper, uint32_t largest)
{
    const fifo_rom_t *rom = sweeper->rom;
    uint64_t enough = MAX(rom->picture_bytes + FINE_LIMIT, rom->buffers.size);
    for (uint32_t size = rom->buffers.size ? FINE_LIMIT : 2 * FINE_STEP;
         size / 2 < enough && size <= largest; size *= 2) {
        if (buffers_can_have(&rom->buffers, size)) {
            add_size(sweeper, size);
        }
    }
    if (rom->documented_minimum != 0 && rom->documented_minimum <= largest) {
        add_size(sweeper, rom->documented_minimum);
    }
    if (sweeper->row_count == 1) {
        add_size(sweeper, rom->own_size);
    }
}

/* Returns the largest size to try, or 0 after a failure. */
static uint32_t check_request(sweeper_t *sweeper)
{
    const rcpsim_fifo_options_t *options = &sweeper->options;
    if (sweeper->job_count == 0 || options->size_count > RCPSIM_FIFO_SIZES_MAX) {
        sweeper->result =
            rcpsim_fail(&sweeper->error, RCPSIM_ERROR_ARGUMENT,
                        "a sweep needs a task, and takes at most %d sizes", RCPSIM_FIFO_SIZES_MAX);
        return 0;
    }
    uint32_t room = UINT32_MAX;
    for (size_t task = 0; task < sweeper->job_count; task++) {
        const rcpsim_job_t *job = sweeper->jobs[task];
        rcpsim_job_kind_t kind = rcpsim_job_kind(job);
        const char *refusal =
            sweeper->rom || kind == RCPSIM_JOB_TASK ? NULL
            : kind == RCPSIM_JOB_ROM                ? "a ROM is swept by itself"
            : kind == RCPSIM_JOB_SCRIPT
                ? "only a task has a FIFO to size: for a whole frame, give the ROM"
                : "only a task has a FIFO to size";
        uint32_t most =
            sweeper->rom ? fifo_rom_largest(sweeper->rom) : rcpsim_job_largest_fifo(job);
        if (refusal || most < FINE_STEP) {
            sweeper->result =
                rcpsim_fail(&sweeper->error, RCPSIM_ERROR_ARGUMENT, "%s: %s", rcpsim_job_name(job),
                            refusal ? refusal : "no RDRAM is free for a FIFO");
            return 0;
        }
        room = MIN(most, room);
    }
    uint32_t largest = options->size_count ? 0 : room < REFERENCE_SIZE ? room : REFERENCE_SIZE;
    for (size_t i = 0; i < options->size_count; i++) {
        uint32_t size = options->sizes[i];
        if (size == 0 || size % SIZE_STEP != 0 || size > room) {
            sweeper->result = rcpsim_fail(
                &sweeper->error, RCPSIM_ERROR_ARGUMENT,
                "FIFO size 0x%x: sizes are multiples of 16, and 0x%x fits at most", size, room);
            return 0;
        }
        if (sweeper->rom && !buffers_can_have(&sweeper->rom->buffers, size)) {
            sweeper->result = rcpsim_fail(&sweeper->error, RCPSIM_ERROR_ARGUMENT,
                                          "FIFO size 0x%x: only a new build of the program's "
                                          "microcode could have buffers of that size",
                                          size);
            return 0;
        }
        largest = MAX(size, largest);
    }
    return largest;
}

static void record_references(sweeper_t *sweeper, uint32_t size, rcpsim_fifo_result_t *result)
{
    for (size_t task = 0; task < sweeper->job_count && sweeper->result == RCPSIM_OK; task++) {
        const rcpsim_job_t *job = sweeper->jobs[task];
        fifo_reference_t *reference = &sweeper->references[task];
        sweeper->result = fifo_record_reference(job, size, reference, &sweeper->error);
        if (reference->documented_minimum > result->documented_minimum) {
            result->documented_minimum = reference->documented_minimum;
        }
    }
}

static bool every_reference_finished(const sweeper_t *sweeper)
{
    bool finished = true;
    for (size_t task = 0; task < sweeper->job_count; task++) {
        finished &= sweeper->references[task].finished;
    }
    return finished;
}

static uint64_t estimate_xbus(const rcpsim_fifo_result_t *result)
{
    enum { LEAST_RING = 0x400, LARGEST_RING = 0x800 };
    const rcpsim_fifo_sweep_t *sweep = &result->sweeps[0];
    for (size_t i = 0; sweep->least_size != 0 && i < result->size_count; i++) {
        const rcpsim_fifo_trial_t *trial = &sweep->trials[i];
        if (trial->size >= MAX(sweep->least_size, LEAST_RING) && trial->size <= LARGEST_RING) {
            return trial->cycles;
        }
    }
    return 0;
}

static void judge_xbus(sweeper_t *sweeper, rcpsim_fifo_result_t *result)
{
    for (size_t task = 0; task < sweeper->job_count && sweeper->result == RCPSIM_OK; task++) {
        rcpsim_fifo_xbus_t xbus;
        sweeper->result = fifo_measure_xbus(sweeper->jobs[task], &sweeper->references[task], &xbus,
                                            &sweeper->error);
        if (xbus.cycles == 0) {
            result->xbus = (rcpsim_fifo_xbus_t){.cycles = estimate_xbus(result)};
            return;
        }
        result->xbus.cycles += xbus.cycles;
        result->xbus.rsp_cycles += xbus.rsp_cycles;
    }
}

static void sweep(sweeper_t *sweeper, rcpsim_fifo_result_t *result)
{
    uint32_t largest = check_request(sweeper);
    if (!sweeper->rom) {
        record_references(sweeper, largest, result);
    }
    if (sweeper->result != RCPSIM_OK) {
        return;
    }
    add_size(sweeper, 0);
    for (size_t i = 0; i < sweeper->options.size_count; i++) {
        add_size(sweeper, sweeper->options.sizes[i]);
    }
    if (sweeper->options.size_count > 0) {
        run_new_rows(sweeper, result);
    } else if (sweeper->rom) {
        add_rom_sizes(sweeper, largest);
        run_new_rows(sweeper, result);
        if (!sweeper->rom->buffers.size) {
            close_in_on_least_size(sweeper, result);
        }
    } else if (!every_reference_finished(sweeper)) {
        /* The FIFO is not the trouble, and each further run could take the whole cycle limit. */
        add_size(sweeper, largest);
        run_new_rows(sweeper, result);
    } else {
        add_default_sizes(sweeper, largest, result->documented_minimum);
        run_new_rows(sweeper, result);
        close_in_on_least_size(sweeper, result);
    }
    result->own_at = sweeper->rows[0].runs;
    sweeper->rows[0].runs = NULL;
    for (size_t task = 0; result->own_at && task < sweeper->job_count; task++) {
        memcpy(result->own[task], result->own_at[task], sizeof *result->own);
    }
}

static void sweep_rom(sweeper_t *sweeper, rcpsim_fifo_result_t *result)
{
    fifo_rom_t rom;
    sweeper->result = fifo_rom_open(&rom, sweeper->jobs[0], &sweeper->error);
    if (sweeper->result == RCPSIM_OK) {
        result->documented_minimum = rom.documented_minimum;
        result->pictures = rom.pictures;
        result->is_queue = rom.buffers.size != 0;
        sweeper->rom = &rom;
        sweep(sweeper, result);
        sweeper->rom = NULL;
    }
}

rcpsim_result_t rcpsim_fifo_sweep(const rcpsim_job_t *const *jobs, size_t job_count,
                                  const rcpsim_fifo_options_t *options,
                                  rcpsim_fifo_result_t *result, rcpsim_error_t *error)
{
    *result = (rcpsim_fifo_result_t){0};
    sweeper_t sweeper = {.jobs = jobs,
                         .job_count = job_count,
                         .options = options ? *options : (rcpsim_fifo_options_t){0},
                         .references = calloc(job_count + 1, sizeof *sweeper.references),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    result->range_ends =
        calloc(RCPSIM_FIFO_TIMINGS - RCPSIM_FIFO_SPEEDS, sizeof *result->range_ends);
    result->own = calloc(job_count + 1, sizeof *result->own);
    bool allocated = sweeper.references && result->range_ends && result->own;
    for (size_t timing = 0; allocated && timing < RCPSIM_FIFO_TIMINGS; timing++) {
        rcpsim_fifo_sweep_t *one = fifo_sweep_at(result, timing);
        one->rdp_time_percent = FIFO_TIME_PERCENTS[timing];
        one->trials = calloc(ROWS_MAX, sizeof *one->trials);
        allocated = one->trials != NULL;
    }
    if (allocated && job_count == 1 && rcpsim_job_kind(jobs[0]) == RCPSIM_JOB_ROM) {
        sweep_rom(&sweeper, result);
    } else if (allocated) {
        sweep(&sweeper, result);
        judge_xbus(&sweeper, result);
    } else {
        fail_for_memory(&sweeper);
    }

    for (size_t i = 0; i < sweeper.row_count; i++) {
        free(sweeper.rows[i].runs);
    }
    for (size_t task = 0; sweeper.references && task < job_count; task++) {
        free(sweeper.references[task].prefixes);
    }
    free(sweeper.references);
    if (sweeper.result != RCPSIM_OK && error) {
        *error = sweeper.error;
    }
    return sweeper.result;
}

void rcpsim_fifo_result_free(rcpsim_fifo_result_t *result)
{
    if (!result) {
        return;
    }
    for (size_t timing = 0; result->range_ends && timing < RCPSIM_FIFO_TIMINGS; timing++) {
        free(fifo_sweep_at(result, timing)->trials);
    }
    free(result->range_ends);
    free(result->own_at);
    free(result->own);
    *result = (rcpsim_fifo_result_t){0};
}
