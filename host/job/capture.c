/* Making a capture: run the task to see what it needs, keep that, and prove it by running again. */
#include "host/job/footprint.h"
#include "host/job/job.h"

#include <rcpsim/capture.h>
#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <string.h>

typedef struct {
    const memory_t *memory;
    capture_state_t state;
    const rcpsim_settings_t *settings;
    uint64_t cycle_limit;
} source_t;

static void keep(memory_t *kept, const memory_t *memory, const rdram_region_t *region)
{
    for (uint32_t at = 0, size; region_next(region, &at, &size); at += size) {
        memory_write(kept, at, memory->rdram + at, size);
        if (memory->has_hidden) {
            memcpy(kept->hidden + at / 2, memory->hidden + at / 2, size / 2);
        }
    }
    kept->has_hidden = memory->has_hidden;
    memcpy(kept->sp, memory->sp, sizeof kept->sp);
    memcpy(kept->sp_loaded, memory->sp_loaded, sizeof kept->sp_loaded);
}

static bool same_outcome(const footprint_t *a, const footprint_t *b)
{
    if (a->report.status != b->report.status || a->report.cycles != b->report.cycles ||
        a->report.rsp.cycles != b->report.rsp.cycles ||
        a->report.rdp.cycles != b->report.rdp.cycles) {
        return false;
    }
    for (uint32_t at = 0, size; region_next(&a->touched, &at, &size); at += size) {
        if (memcmp(rcpsim_console_rdram(a->console) + at, rcpsim_console_rdram(b->console) + at,
                   size) != 0) {
            return false;
        }
    }
    return true;
}

static rcpsim_result_t choose_memory(const source_t *source, memory_t *kept, footprint_t **whole,
                                     footprint_t **replay, rcpsim_error_t *error)
{
    TRY(footprint_measure(source->memory, &source->state, source->settings, source->cycle_limit,
                          whole, error));
    /* What the task does not draw over still shows in the picture. */
    rcpsim_image_t image;
    if (rcpsim_console_color_image((*whole)->console, &image)) {
        footprint_read(*whole, image.address, image.width * image.height << image.size >> 1);
    }
    /* So does the rest of a word that was written only in part. */
    rdram_region_t *needed = &(*whole)->needed;
    for (size_t i = 0; i < COUNT_OF(needed->bits); i++) {
        needed->bits[i] |= (*whole)->touched.bits[i] & ~(*whole)->written.bits[i];
    }
    keep(kept, source->memory, needed);
    TRY(footprint_measure(kept, &source->state, source->settings, source->cycle_limit, replay,
                          error));
    if (!same_outcome(*whole, *replay)) {
        /* Some read went unseen, such as one that wraps around RDRAM. */
        region_add(needed, 0, RCPSIM_RDRAM_SIZE);
        keep(kept, source->memory, needed);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t write_capture(const source_t *source, const char *path,
                                     rcpsim_error_t *error)
{
    memory_t *kept = memory_open();
    if (!kept) {
        return NO_MEMORY(error);
    }
    footprint_t *whole = NULL;
    footprint_t *replay = NULL;
    uint8_t *bytes = NULL;
    size_t size = 0;
    rcpsim_result_t result = choose_memory(source, kept, &whole, &replay, error);
    if (result == RCPSIM_OK) {
        result = capture_encode(kept, &source->state, &bytes, &size, error);
    }
    if (result == RCPSIM_OK) {
        result = rcpsim_file_write(path, bytes, size, error);
    }
    free(bytes);
    footprint_close(replay);
    footprint_close(whole);
    memory_close(kept);
    return result;
}

rcpsim_result_t rcpsim_capture_job(const rcpsim_job_t *job, const char *path, rcpsim_error_t *error)
{
    if (job->kind != RCPSIM_JOB_TASK) {
        return BAD_ARGUMENT(error, "%s: only a task can be captured", path);
    }
    source_t source = {job->memory, {job->task, job->registers}, &job->settings, job->cycle_limit};
    return write_capture(&source, path, error);
}

rcpsim_result_t rcpsim_capture_task(const rcpsim_console_t *console, const rcpsim_task_t *task,
                                    const char *path, rcpsim_error_t *error)
{
    memory_t *memory = memory_open();
    if (!memory) {
        return NO_MEMORY(error);
    }
    rcpsim_console_t *only_read = (rcpsim_console_t *)console;
    memory_write(memory, 0, rcpsim_console_rdram(only_read), RCPSIM_RDRAM_SIZE);
    memcpy(memory->hidden, rcpsim_console_hidden_bits(only_read), sizeof memory->hidden);
    memory->has_hidden = true;
    rcpsim_console_read(console, RCPSIM_DMEM, memory->sp, sizeof memory->sp, NULL);
    for (uint32_t i = 0; i < MEMORY_SP_BYTES; i++) {
        memory->sp_loaded[i] = memory->sp[i] || rcpsim_console_was_loaded(console, RCPSIM_DMEM + i);
    }
    source_t source = {
        memory, {.task = *task}, rcpsim_console_settings(console), RCPSIM_DEFAULT_CYCLE_LIMIT};
    rcpsim_console_get_rsp(console, &source.state.registers);
    rcpsim_result_t result = write_capture(&source, path, error);
    memory_close(memory);
    return result;
}
