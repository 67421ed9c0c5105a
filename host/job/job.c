/* What an open job tells, and the consoles made from it. */
#include "host/job/job.h"

#include "host/job/footprint.h"
#include "host/job/queue.h"
#include "host/job/rom.h"
#include "host/job/script.h"

enum { FIFO_ALIGNMENT = 16 };

static rcpsim_result_t move_fifo(const rcpsim_job_t *job, uint32_t size, rcpsim_task_t *task,
                                 rcpsim_error_t *error)
{
    if (size % FIFO_ALIGNMENT) {
        return BAD_ARGUMENT(error, "a FIFO's size must be a multiple of %d, and 0x%x is not",
                            FIFO_ALIGNMENT, size);
    }
    const fifo_area_t *area = job_fifo_area(job);
    if (size > area->size) {
        return BAD_ARGUMENT(error,
                            "a FIFO of 0x%x bytes does not fit: the input leaves room for 0x%x",
                            size, area->size);
    }
    task->output_buff = area->start;
    task->output_buff_size = area->start + size;
    return RCPSIM_OK;
}

rcpsim_result_t job_varied_task(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                rcpsim_task_t *task, rcpsim_error_t *error)
{
    *task = job->task;
    uint32_t start = physical_address(task->output_buff);
    uint32_t end = physical_address(task->output_buff_size);
    uint32_t size = end > start ? end - start : 0;
    bool moved = variation && variation->fifo_size;
    if (moved) {
        size = variation->fifo_size;
    }
    bool allowed = (variation && variation->allow_small_fifo) || (job->allow_small_fifo && !moved);
    if (job->info.bundled && size < job->info.least_fifo && !allowed) {
        return BAD_ARGUMENT(error,
                            "the FIFO holds 0x%x bytes, and S2DEX needs at least 0x%x (%u)%s", size,
                            job->info.least_fifo, job->info.least_fifo,
                            size ? "" : ": output_buff_size must be the address of its end");
    }
    return moved ? move_fifo(job, size, task, error) : RCPSIM_OK;
}

capture_state_t job_state(const rcpsim_job_t *job)
{
    return (capture_state_t){job->task, job->registers, job->rdp,
                             job->kind == RCPSIM_JOB_SCRIPT ? job->script : (cpu_script_t){0},
                             job->picture};
}

/* Some microcode writes the RDP's commands to memory, for the CPU to send. A dump may hold a size
 * from long ago, so only a watched run can tell that this task wrote it. */
static bool send_written_commands(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    const rcpsim_job_t *job = script;
    if (*position || !task_unsent_bytes(console, &job->task)) {
        return false;
    }
    *position = 1;
    footprint_t *footprint;
    capture_state_t state = job_state(job);
    bool written = footprint_measure(job->memory, &state, &job->settings, job->cycle_limit,
                                     &footprint, NULL) == RCPSIM_OK &&
                   footprint->sent_by_cpu;
    footprint_close(footprint);
    if (written) {
        task_send_commands(console, &job->task);
    }
    return written;
}

static rcpsim_result_t prepare_rom(const rcpsim_job_t *job, rcpsim_variation_t variation,
                                   rcpsim_console_t **console, rcpsim_error_t *error)
{
    uint32_t size = variation.fifo_size ? variation.fifo_size : job->rom->fifo_size;
    TRY(rom_start(job, variation.settings, console, error));
    if (!size) {
        return RCPSIM_OK;
    }
    rcpsim_task_t task = {0};
    rcpsim_result_t result = job_fifo_area(job)->size
                                 ? move_fifo(job, size, &task, error)
                                 : BAD_ARGUMENT(error,
                                                "%s: no graphics task of the chosen frames has a "
                                                "FIFO, or there is no room for another",
                                                job->name);
    if (result != RCPSIM_OK) {
        rcpsim_console_close(*console);
        *console = NULL;
        return result;
    }
    rom_move_fifo(*console, task.output_buff, size);
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_job_prepare(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                   rcpsim_console_t **console, rcpsim_error_t *error)
{
    if (job->rom) {
        return prepare_rom(job, variation ? *variation : (rcpsim_variation_t){0}, console, error);
    }
    if (job->kind == RCPSIM_JOB_TASK) {
        rcpsim_task_t task;
        TRY(job_varied_task(job, variation, &task, error));
    } else if (variation && variation->fifo_size) {
        return BAD_ARGUMENT(error, "only a task has a FIFO to size");
    }
    capture_state_t state = job_state(job);
    TRY(console_from_state(job->memory, &state,
                           variation && variation->settings ? variation->settings : &job->settings,
                           console, error));
    if (job->kind == RCPSIM_JOB_TASK && !(variation && variation->fifo_size)) {
        rcpsim_console_set_cpu(*console, send_written_commands, job);
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_job_start(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                 rcpsim_console_t *console, rcpsim_error_t *error)
{
    if (job->kind == RCPSIM_JOB_TASK) {
        rcpsim_task_t task;
        TRY(job_varied_task(job, variation, &task, error));
        return rcpsim_task_start(console, &task, error);
    }
    if (job->queue) {
        queue_start(job->queue, console);
    } else if (job->dump) {
        dump_start(job->dump, console);
    } else if (job->kind == RCPSIM_JOB_SCRIPT) {
        script_start(&job->script, console);
    } else if (job->kind == RCPSIM_JOB_RDP) {
        rcpsim_console_start_rdp(console, job->rdp_start, job->rdp_end);
    } else if (job->kind == RCPSIM_JOB_CALL) {
        job_start_call(job, console);
    } else if (job->kind == RCPSIM_JOB_PROGRAM) {
        rcpsim_console_start_rsp(console, job->pc);
    }
    return RCPSIM_OK;
}

rcpsim_job_kind_t rcpsim_job_kind(const rcpsim_job_t *job)
{
    return job->kind;
}

const char *rcpsim_job_name(const rcpsim_job_t *job)
{
    return job->name;
}

const char *rcpsim_job_caveat(const rcpsim_job_t *job)
{
    return job->caveat;
}

const rcpsim_settings_t *rcpsim_job_settings(const rcpsim_job_t *job)
{
    return &job->settings;
}

uint64_t rcpsim_job_cycle_limit(const rcpsim_job_t *job)
{
    return job->cycle_limit;
}

const rcpsim_symbols_t *rcpsim_job_symbols(const rcpsim_job_t *job)
{
    return job->symbols;
}

const rcpsim_ucode_info_t *rcpsim_job_ucode_info(const rcpsim_job_t *job)
{
    return &job->info;
}

bool rcpsim_job_picture(const rcpsim_job_t *job, const rcpsim_console_t *console,
                        rcpsim_image_t *image)
{
    if (job->rom) {
        return rcpsim_console_shown_image(console, image);
    }
    *image = job->picture;
    return (job->kind == RCPSIM_JOB_SCRIPT && image->width) ||
           (rcpsim_console_color_image(console, image) && image->width && image->height);
}

bool rcpsim_job_task(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                     rcpsim_task_t *task)
{
    return job->kind == RCPSIM_JOB_TASK && job_varied_task(job, variation, task, NULL) == RCPSIM_OK;
}

uint32_t rcpsim_job_largest_fifo(const rcpsim_job_t *job)
{
    return job->kind == RCPSIM_JOB_TASK || job->rom ? job_fifo_area(job)->size : 0;
}

bool rcpsim_job_loaded_range(const rcpsim_job_t *job, size_t index, uint32_t *address,
                             uint32_t *size)
{
    for (*address = 0; region_next(&job->memory->loaded, address, size); *address += *size) {
        if (index-- == 0) {
            return true;
        }
    }
    return false;
}

uint64_t rcpsim_job_set_registers(const rcpsim_job_t *job)
{
    /* A captured frame has every register, whatever its value. */
    return job->kind == RCPSIM_JOB_SCRIPT ? UINT64_MAX : job->set_registers;
}

const char *rcpsim_job_file(const rcpsim_job_t *job, size_t index)
{
    return index < job->files.count ? job->files.items[index].path : NULL;
}

const char *rcpsim_job_queue_command(const rcpsim_job_t *job, uint8_t opcode)
{
    return job->queue ? job->queue->commands[opcode].name : NULL;
}
