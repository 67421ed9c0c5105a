/* Finding RDRAM that the input leaves free. Frame buffers are seldom loaded, and a dump loads
 * everything, so where it matters the task is run once to see what it touches. */
#include "host/job/footprint.h"
#include "host/job/rom.h"

#include <string.h>
#include <sys/param.h>

enum {
    AMPLE_FIFO_PAGES = (512 << 10) / MEMORY_PAGE_BYTES,
    TRIAL_FIFO_BYTES = 64 << 10,
    FIRST_FREE_PAGE = 1, /* a null pointer means no buffer */
};

typedef struct {
    uint32_t first, count;
} pages_t;

static void mark(bool taken[MEMORY_PAGES], uint32_t address, uint32_t size)
{
    if (address < RCPSIM_RDRAM_SIZE && size > 0) {
        uint32_t first = address / MEMORY_PAGE_BYTES;
        uint32_t end = address + MIN(size, RCPSIM_RDRAM_SIZE - address);
        memset(taken + first, true, (end - 1) / MEMORY_PAGE_BYTES + 1 - first);
    }
}

void job_take(rcpsim_job_t *job, uint32_t address, uint32_t size)
{
    mark(job->taken, address, size);
}

void job_take_task_buffers(rcpsim_job_t *job)
{
    const rcpsim_task_t *task = &job->task;
    uint32_t fifo = physical_address(task->output_buff);
    uint32_t fifo_end = physical_address(task->output_buff_size);
    if (fifo && fifo < fifo_end && fifo_end <= RCPSIM_RDRAM_SIZE) {
        job_take(job, fifo, fifo_end - fifo);
    }
    if (task->dram_stack) {
        job_take(job, physical_address(task->dram_stack), task->dram_stack_size);
    }
    if (task->yield_data_ptr) {
        job_take(job, physical_address(task->yield_data_ptr), RCPSIM_YIELD_BUFFER_SIZE);
    }
}

/* Marks what `task` touches, and says whether it ran to its end. */
static rcpsim_result_t mark_touched(const rcpsim_job_t *job, const rcpsim_task_t *task,
                                    bool taken[MEMORY_PAGES], bool *finished, rcpsim_error_t *error)
{
    footprint_t *footprint;
    capture_state_t state = job_state(job);
    state.task = *task;
    rcpsim_result_t result =
        footprint_measure(job->memory, &state, &job->settings, job->cycle_limit, &footprint, error);
    *finished = result == RCPSIM_OK && footprint->report.status == RCPSIM_DONE;
    if (result == RCPSIM_OK) {
        for (uint32_t at = 0, size; region_next(&footprint->touched, &at, &size); at += size) {
            mark(taken, at, size);
        }
        rcpsim_image_t image;
        if (rcpsim_console_color_image(footprint->console, &image)) {
            mark(taken, image.address, image.width * image.height << image.size >> 1);
        }
    }
    footprint_close(footprint);
    return result;
}

rcpsim_result_t job_take_touched(rcpsim_job_t *job, rcpsim_error_t *error)
{
    bool finished;
    return mark_touched(job, &job->task, job->taken, &finished, error);
}

/* The first run of free pages from `from` on. With `avoid`, pages that hold data are not free. */
static pages_t next_free(const bool taken[MEMORY_PAGES], const bool *avoid, uint32_t from)
{
    pages_t run = {from, 0};
    for (uint32_t page = from; page < MEMORY_PAGES; page++) {
        if (!taken[page] && !(avoid && avoid[page])) {
            run.count++;
        } else if (run.count) {
            break;
        } else {
            run.first = page + 1;
        }
    }
    return run;
}

static bool find_pages(const rcpsim_job_t *job, const bool *avoid, uint32_t count, uint32_t *first)
{
    for (pages_t run = {RCPSIM_UCODE_BASE / MEMORY_PAGE_BYTES, 0};
         (run = next_free(job->taken, avoid, run.first + run.count)).count;) {
        if (run.count >= count) {
            *first = run.first;
            return true;
        }
    }
    bool found = false;
    for (pages_t run = {FIRST_FREE_PAGE, 0};
         (run = next_free(job->taken, avoid, run.first + run.count)).count;) {
        if (run.count >= count) {
            *first = run.first + run.count - count;
            found = true;
        }
    }
    return found;
}

rcpsim_result_t job_allocate(rcpsim_job_t *job, uint32_t size, const char *purpose,
                             uint32_t *address, rcpsim_error_t *error)
{
    static const uint8_t ZEROS[MEMORY_PAGE_BYTES];
    uint32_t count = round_up(size, MEMORY_PAGE_BYTES) / MEMORY_PAGE_BYTES;
    uint32_t first = 0;
    if (!find_pages(job, job->memory->page_has_data, count, &first) &&
        !find_pages(job, NULL, count, &first)) {
        return BAD_ARGUMENT(error,
                            "the input leaves no room in RDRAM for %s (0x%x bytes); give a whole "
                            "memory as a plain file argument rather than with --load",
                            purpose, size);
    }
    *address = first * MEMORY_PAGE_BYTES;
    for (uint32_t page = first; page < first + count; page++) {
        if (job->memory->page_has_data[page]) {
            memory_write(job->memory, page * MEMORY_PAGE_BYTES, ZEROS, sizeof ZEROS);
        }
    }
    region_add(&job->memory->loaded, *address, size);
    job_take(job, *address, size);
    return RCPSIM_OK;
}

rcpsim_result_t job_place_ucode(rcpsim_job_t *job, const rcpsim_ucode_t *ucode,
                                rcpsim_placement_t *placement, rcpsim_error_t *error)
{
    uint32_t address;
    TRY(job_allocate(job, ucode_layout(ucode, 0).end, ucode->name, &address, error));
    *placement = ucode_layout(ucode, address);
    memory_write(job->memory, placement->text, ucode->text, ucode->text_size);
    memory_write(job->memory, placement->data, ucode->data, ucode->data_size);
    return RCPSIM_OK;
}

/* The last ample run, or else the largest. */
static pages_t best_run(const bool taken[MEMORY_PAGES], const bool *avoid)
{
    pages_t best = {0};
    for (pages_t run = {FIRST_FREE_PAGE, 0};
         (run = next_free(taken, avoid, run.first + run.count)).count;) {
        if (run.count >= MIN(best.count, AMPLE_FIFO_PAGES)) {
            best = run;
        }
    }
    return best;
}

static pages_t best_fifo_run(const rcpsim_job_t *job, const bool taken[MEMORY_PAGES])
{
    pages_t empty = best_run(taken, job->memory->page_has_data);
    return empty.count >= AMPLE_FIFO_PAGES ? empty : best_run(taken, NULL);
}

static pages_t find_fifo_pages(const rcpsim_job_t *job)
{
    bool taken[MEMORY_PAGES];
    memcpy(taken, job->taken, sizeof taken);
    bool finished = job->all_use_is_known;
    rcpsim_task_t task = job->task;
    if (!finished && physical_address(task.output_buff_size) > physical_address(task.output_buff)) {
        mark_touched(job, &task, taken, &finished, NULL);
    }
    /* The task's own FIFO may be what stops it. */
    pages_t run = best_fifo_run(job, taken);
    if (!finished && run.count) {
        task.output_buff_size = (run.first + run.count) * MEMORY_PAGE_BYTES;
        task.output_buff =
            task.output_buff_size - MIN(TRIAL_FIFO_BYTES, run.count * MEMORY_PAGE_BYTES / 2);
        mark_touched(job, &task, taken, &finished, NULL);
        run = best_fifo_run(job, taken);
    }
    return run;
}

const fifo_area_t *job_fifo_area(const rcpsim_job_t *job)
{
    fifo_area_t *area = (fifo_area_t *)&job->fifo_area;
    pthread_mutex_lock(&area->lock);
    if (!area->known && job->rom) {
        area->size = rom_fifo_room(job, &area->start);
    } else if (!area->known) {
        pages_t run = find_fifo_pages(job);
        area->start = run.first * MEMORY_PAGE_BYTES;
        area->size = run.count * MEMORY_PAGE_BYTES;
    }
    area->known = true;
    pthread_mutex_unlock(&area->lock);
    return area;
}
