/* A call that starts from the state in which the microcode's own start-up leaves the console. */
#include "host/formats/symbols.h"
#include "host/job/job.h"
#include "host/job/queue.h"

#include <rcpsim/events.h>
#include <rcpsim/rdp.h>

typedef struct {
    const rcpsim_symbols_t *symbols;
    code_place_t label;
} start_up_t;

static bool is_loaded(const rcpsim_symbols_t *symbols, const rcpsim_console_t *console,
                      const code_place_t *label)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate(symbols, label->pc, rcpsim_console_code_origin(console, label->pc),
                          &place);
    const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(symbols, place.overlay);
    return !label->ucode ||
           (overlay && overlay->code == label->ucode->text + label->section->offset);
}

static void pause_at_label(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    const start_up_t *start_up = user;
    (void)event;
    if (is_loaded(start_up->symbols, console, &start_up->label)) {
        rcpsim_console_pause(console);
    }
}

static rcpsim_result_t run_start_up(const rcpsim_job_t *job, const char *label,
                                    rcpsim_console_t *console, rcpsim_error_t *error)
{
    start_up_t start_up = {.symbols = job->symbols};
    TRY(job_find_code(job, "--after", label, &start_up.label, error));
    TRY(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH), pause_at_label,
                               &start_up, error));
    rcpsim_console_watch(console, start_up.label.pc, true);
    TRY(rcpsim_job_start(job, NULL, console, error));
    rcpsim_status_t status = rcpsim_console_run(console, RCPSIM_DEFAULT_CYCLE_LIMIT);
    rcpsim_console_observe(console, 0, pause_at_label, &start_up, NULL);
    if (status != RCPSIM_PAUSED) {
        return BAD_ARGUMENT(error, "--after %s: the %s ends (%s) without getting there", label,
                            job->name, rcpsim_status_name(status));
    }
    /* Transfers and drawing that are under way finish first. */
    rcpsim_console_set_cpu(console, NULL, NULL);
    rcpsim_console_wake_cpu(console, UINT64_MAX);
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_SET_HALT);
    rcpsim_console_run(console, RCPSIM_DEFAULT_CYCLE_LIMIT);
    return RCPSIM_OK;
}

/* Loading the code of a libdragon overlay would leave it with another's data. */
static rcpsim_result_t check_routine(const opener_t *opener, const rcpsim_console_t *console)
{
    const rcpsim_input_t *input = opener->input;
    code_place_t routine;
    TRY(job_find_code(opener->job, "--call", input->call, &routine, opener->error));
    if (routine.ucode && routine.ucode->info.family == RCPSIM_FAMILY_RSPQ &&
        routine.section != routine.ucode->sections &&
        !is_loaded(opener->job->symbols, console, &routine)) {
        return BAD_ARGUMENT(opener->error,
                            "--after %s: the overlay of %s is not loaded by then: name one of its "
                            "own commands",
                            input->after, input->call);
    }
    return RCPSIM_OK;
}

static void take_state(rcpsim_job_t *job, rcpsim_console_t *console)
{
    memory_from_console(job->memory, console);
    memset(job->memory->sp_loaded, true, RCPSIM_SP_MEMORY_SIZE); /* stores of zero leave no trace */
    rcpsim_console_get_rsp(console, &job->registers);
    job->set_registers = ~(1ULL << JOB_RETURN_REGISTER);
    job->rdp.size = rcpsim_console_save_rdp(console, job->rdp.bytes);
    job->rdp_end = rcpsim_console_peek(console, RCPSIM_DPC_END);
    job->rdp_reads_dmem = rcpsim_console_peek(console, RCPSIM_DPC_STATUS) & RCPSIM_DPC_XBUS;

    uint32_t origins[RCPSIM_SP_MEMORY_SIZE / 4];
    for (uint32_t word = 0; word < COUNT_OF(origins); word++) {
        origins[word] = rcpsim_console_code_origin(console, 4 * word);
    }
    symbols_take_resident(job->symbols, origins);
}

rcpsim_result_t job_finish_start_up(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const char *label = opener->input->after;
    if (job->kind == RCPSIM_JOB_ROM || job->kind == RCPSIM_JOB_RDP) {
        return BAD_ARGUMENT(opener->error, "--after needs a task, a queue, a capture or a program");
    }
    rcpsim_console_t *console;
    TRY(rcpsim_job_prepare(job, NULL, &console, opener->error));
    rcpsim_result_t result = run_start_up(job, label, console, opener->error);
    if (result == RCPSIM_OK) {
        result = check_routine(opener, console);
    }
    if (result == RCPSIM_OK) {
        take_state(job, console);
    }
    rcpsim_console_close(console);
    queue_close(job->queue);
    job->queue = NULL;
    job->kind = RCPSIM_JOB_CALL;
    return result;
}
