/* Making a capture: run the work to see what it needs, keep that, and prove it by running again. */
#include "host/job/capture.h"

#include "host/job/queue.h"
#include "host/job/rom.h"

#include <rcpsim/disasm.h>
#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <string.h>
#include <sys/param.h>

enum { MOST_SETTLING_STEPS = 64 };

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
    if (a->command_hash != b->command_hash || a->report.status != b->report.status ||
        a->report.cycles != b->report.cycles || a->report.rsp.cycles != b->report.rsp.cycles ||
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

/* The bytes of the picture, or else of the last colour image, that lie in RDRAM. */
static uint32_t find_picture(const capture_source_t *source, const rcpsim_console_t *console,
                             uint32_t *address)
{
    rcpsim_image_t image = source->state.picture;
    if (!image.width) {
        rcpsim_console_color_image(console, &image);
    }
    *address = MIN(image.address, RCPSIM_RDRAM_SIZE);
    return MIN(image.width * image.height << image.size >> 1, RCPSIM_RDRAM_SIZE - *address);
}

static bool draws_as_original(const capture_source_t *source, const footprint_t *replay)
{
    uint32_t at;
    uint32_t size = find_picture(source, replay->console, &at);
    return replay->command_hash == source->command_hash &&
           memcmp(rcpsim_console_rdram(replay->console) + at,
                  rcpsim_console_rdram(source->original) + at, size) == 0;
}

static bool is_of_use(const cpu_step_t *step, const rdram_region_t *touched)
{
    if (step->kind != STEP_MEMORY || step->target >= RCPSIM_RDRAM_SIZE) {
        return true;
    }
    for (uint32_t at = step->target / REGION_UNIT * REGION_UNIT; at < step->target + step->value;
         at += REGION_UNIT) {
        if (region_has(touched, at)) {
            return true;
        }
    }
    return false;
}

/* Leaves out the writes that no chip sees. What they waited for passes to the next step. */
static rcpsim_result_t keep_steps(cpu_script_t *kept, const cpu_script_t *script,
                                  const rdram_region_t *touched, rcpsim_error_t *error)
{
    uint32_t waits = 0;
    for (size_t i = 0; i < script->count; i++) {
        cpu_step_t step = script->steps[i];
        waits = step.status |= waits & step.status_then;
        if (is_of_use(&step, touched)) {
            uint8_t *bytes;
            TRY(script_add(kept, step, &bytes, error));
            memcpy(bytes, script->bytes + step.offset, step_size(&step));
            waits = 0;
        }
    }
    return RCPSIM_OK;
}

typedef struct {
    memory_t *memory;
    capture_state_t state;
    footprint_t *whole, *replay;
    uint8_t *bytes;
} capture_draft_t;

static rcpsim_result_t write_draft(const capture_source_t *source, capture_draft_t *draft,
                                   const char *path, rcpsim_error_t *error)
{
    TRY(footprint_measure(source->memory, &source->state, source->settings, source->cycle_limit,
                          &draft->whole, error));
    footprint_t *whole = draft->whole;
    if (source->original && !draws_as_original(source, whole)) {
        return BAD_ARGUMENT(error,
                            "%s: not written, since a replay gives other RDP commands or pixels: "
                            "begin the capture at another moment",
                            path);
    }
    /* What is not drawn over still shows in the picture. */
    uint32_t picture;
    uint32_t picture_size = find_picture(source, whole->console, &picture);
    footprint_read(whole, picture, picture_size);
    /* So does the rest of a word that was written only in part. */
    for (size_t i = 0; i < COUNT_OF(whole->needed.bits); i++) {
        whole->needed.bits[i] |= whole->touched.bits[i] & ~whole->written.bits[i];
    }
    keep(draft->memory, source->memory, &whole->needed);
    TRY(keep_steps(&draft->state.script, &source->state.script, &whole->touched, error));
    TRY(footprint_measure(draft->memory, &draft->state, source->settings, source->cycle_limit,
                          &draft->replay, error));
    bool enough = same_outcome(whole, draft->replay);
    if (!enough) {
        /* Some read went unseen, such as one that wraps around RDRAM. */
        region_add(&whole->needed, 0, RCPSIM_RDRAM_SIZE);
        keep(draft->memory, source->memory, &whole->needed);
    }
    size_t size;
    TRY(capture_encode(draft->memory, enough ? &draft->state : &source->state, &draft->bytes, &size,
                       error));
    return rcpsim_file_write(path, draft->bytes, size, error);
}

rcpsim_result_t capture_write(const capture_source_t *source, const char *path,
                              rcpsim_error_t *error)
{
    capture_draft_t draft = {.memory = memory_open(), .state = source->state};
    draft.state.script = (cpu_script_t){0};
    rcpsim_result_t result =
        draft.memory ? write_draft(source, &draft, path, error) : NO_MEMORY(error);
    free(draft.bytes);
    footprint_close(draft.replay);
    footprint_close(draft.whole);
    script_free(&draft.state.script);
    memory_close(draft.memory);
    return result;
}

rcpsim_result_t capture_clone(const rcpsim_console_t *console, rcpsim_console_t **clone,
                              rcpsim_error_t *error)
{
    TRY(rcpsim_console_clone(console, clone, error));
    rcpsim_console_set_cpu(*clone, NULL, NULL);
    rcpsim_console_wake_cpu(*clone, UINT64_MAX);
    cartridge_unplug(*clone);
    return RCPSIM_OK;
}

/* The registers do not hold a branch that is under way. */
static bool may_be_in_delay_slot(const rcpsim_console_t *console)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    rcpsim_instruction_t before;
    rcpsim_rsp_decode(
        rcpsim_console_read32(console, RCPSIM_IMEM + (registers.pc - 4) % RCPSIM_SP_MEMORY_SIZE),
        &before);
    return before.branch && !(rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED);
}

uint32_t capture_settle(rcpsim_console_t *clone)
{
    for (int i = 0; i < MOST_SETTLING_STEPS && may_be_in_delay_slot(clone); i++) {
        rcpsim_console_run(clone, 1);
    }
    uint32_t status = rcpsim_console_peek(clone, RCPSIM_SP_STATUS);
    rcpsim_console_poke(clone, RCPSIM_SP_STATUS, RCPSIM_SP_SET_HALT);
    rcpsim_console_run(clone, RCPSIM_DEFAULT_CYCLE_LIMIT);
    return status;
}

rcpsim_result_t capture_take_state(rcpsim_console_t *console, memory_t **memory,
                                   capture_state_t *state, rcpsim_error_t *error)
{
    *memory = memory_open();
    if (!*memory) {
        return NO_MEMORY(error);
    }
    memory_from_console(*memory, console);
    rcpsim_console_get_rsp(console, &state->registers);
    state->rdp.size = rcpsim_console_save_rdp(console, state->rdp.bytes);
    return RCPSIM_OK;
}

static rcpsim_result_t record_queue(const rcpsim_job_t *job, rcpsim_console_t *console,
                                    const char *path, rcpsim_error_t *error)
{
    queue_t queue = *job->queue;
    TRY(rcpsim_recorder_open(console, &queue.recorder, error));
    queue_start(&queue, console);
    rcpsim_console_run(console, job->cycle_limit);
    rcpsim_result_t result = rcpsim_recorder_save(queue.recorder, path, error);
    rcpsim_recorder_close(queue.recorder);
    return result;
}

rcpsim_result_t rcpsim_capture_job(const rcpsim_job_t *job, const char *path, rcpsim_error_t *error)
{
    if (job->kind != RCPSIM_JOB_TASK && job->kind != RCPSIM_JOB_SCRIPT && !job->queue &&
        !job->rom) {
        return BAD_ARGUMENT(error, "%s: only a task, a queue or a ROM can be captured", path);
    }
    rcpsim_console_t *console;
    TRY(rcpsim_job_prepare(job, NULL, &console, error));
    capture_source_t source = {job->memory, job_state(job), &job->settings,
                               .cycle_limit = job->cycle_limit};
    /* State that the input lacks stays missing, so that reports of the capture say so too. */
    if (!job->caveat) {
        source.state.rdp.size = rcpsim_console_save_rdp(console, source.state.rdp.bytes);
    }
    rcpsim_result_t result = job->rom     ? rom_capture(job, console, path, error)
                             : job->queue ? record_queue(job, console, path, error)
                                          : capture_write(&source, path, error);
    rcpsim_console_close(console);
    return result;
}

rcpsim_result_t rcpsim_capture_task(const rcpsim_console_t *console, const rcpsim_task_t *task,
                                    const char *path, rcpsim_error_t *error)
{
    rcpsim_console_t *clone;
    TRY(capture_clone(console, &clone, error));
    capture_settle(clone);
    memory_t *memory;
    capture_source_t source = {.state.task = *task,
                               .settings = rcpsim_console_settings(console),
                               .cycle_limit = RCPSIM_DEFAULT_CYCLE_LIMIT};
    rcpsim_result_t result = capture_take_state(clone, &memory, &source.state, error);
    rcpsim_console_close(clone);
    source.memory = memory;
    result = result == RCPSIM_OK ? capture_write(&source, path, error) : result;
    memory_close(memory);
    return result;
}
