/* Stopping a routine when it returns. It returns to a break, which borrows a word of IMEM for the
 * time of the call: one that a rehearsal shows to be neither run nor moved by DMA. */
#include "host/job/job.h"

#include <rcpsim/disasm.h>
#include <rcpsim/events.h>

#include <sys/param.h>

enum {
    BREAK_INSTRUCTION = 0x0000000D,
    IMEM_WORDS = RCPSIM_SP_MEMORY_SIZE / 4,
    REHEARSAL_CYCLES = 10 * RCPSIM_FRAME_CYCLES,
    REHEARSAL_RETURN = 0x7E570FFC, /* no call inside the routine makes such an address */
};

typedef struct {
    bool used[IMEM_WORDS];
    bool returning;
} rehearsal_t;

static void watch_rehearsal(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    rehearsal_t *rehearsal = user;
    if (event->kind == RCPSIM_EVENT_DMA_BURST) {
        const rcpsim_dma_t *dma = &event->dma;
        for (uint32_t at = 0; dma->memory_address >= RCPSIM_SP_MEMORY_SIZE && at < dma->row_bytes;
             at += 4) {
            rehearsal->used[(dma->memory_address + at) / 4 % IMEM_WORDS] = true;
        }
        return;
    }
    uint32_t word = event->instruction.word;
    rcpsim_instruction_t instruction;
    rcpsim_rsp_decode(word, &instruction);
    rehearsal->used[event->instruction.pc / 4] = true;
    if (rehearsal->returning) {
        rcpsim_console_pause(console);
    }
    rehearsal->returning =
        instruction.indirect && instruction.scalar_reads &&
        rcpsim_console_scalar(console, (uint32_t)__builtin_ctz(instruction.scalar_reads)) ==
            REHEARSAL_RETURN;
}

static void enter(const rcpsim_job_t *job, rcpsim_console_t *console)
{
    if (job->rdp_reads_dmem) {
        rcpsim_console_poke(console, RCPSIM_DPC_STATUS, RCPSIM_DPC_SET_XBUS);
    }
    if (job->rdp_end) {
        rcpsim_console_poke(console, RCPSIM_DPC_START, job->rdp_end);
        rcpsim_console_poke(console, RCPSIM_DPC_END, job->rdp_end);
    }
    rcpsim_console_start_rsp(console, job->pc);
}

static rcpsim_result_t rehearse(rcpsim_job_t *job, rehearsal_t *rehearsal, rcpsim_error_t *error)
{
    rcpsim_console_t *console;
    job->registers.scalar[JOB_RETURN_REGISTER] = REHEARSAL_RETURN;
    TRY(rcpsim_job_prepare(job, NULL, &console, error));
    rcpsim_console_observe(console,
                           RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) |
                               RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST),
                           watch_rehearsal, rehearsal, NULL);
    enter(job, console);
    rcpsim_console_run(console, MIN(job->cycle_limit, REHEARSAL_CYCLES));
    rcpsim_console_close(console);
    return RCPSIM_OK;
}

/* The last word that is not used; with `empty`, one that holds no code either. */
static bool find_spare_word(const rcpsim_job_t *job, const rehearsal_t *rehearsal, bool empty,
                            uint32_t *pc)
{
    for (uint32_t word = IMEM_WORDS; word-- > 0;) {
        *pc = 4 * word;
        if (!rehearsal->used[word] &&
            !(empty && job->memory->sp_loaded[RCPSIM_SP_MEMORY_SIZE + *pc])) {
            return true;
        }
    }
    return false;
}

rcpsim_result_t job_plan_return(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const char *name = opener->input->call;
    if (!job->memory->sp_loaded[RCPSIM_SP_MEMORY_SIZE + job->pc]) {
        return BAD_ARGUMENT(opener->error, "--call %s: there is no code there", name);
    }
    uint32_t given = job->registers.scalar[JOB_RETURN_REGISTER];
    rehearsal_t rehearsal = {0};
    TRY(rehearse(job, &rehearsal, opener->error));
    if (!find_spare_word(job, &rehearsal, true, &job->return_pc) &&
        !find_spare_word(job, &rehearsal, false, &job->return_pc)) {
        return BAD_ARGUMENT(
            opener->error,
            "--call %s: it runs or replaces every word of IMEM, so it has nowhere to return to",
            name);
    }
    job->registers.scalar[JOB_RETURN_REGISTER] =
        job->set_registers >> JOB_RETURN_REGISTER & 1 ? given : job->return_pc;
    job->set_registers |= 1ULL << JOB_RETURN_REGISTER;
    return RCPSIM_OK;
}

static bool give_word_back(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    const rcpsim_job_t *job = script;
    uint32_t address = RCPSIM_IMEM + job->return_pc;
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    if (report.status == RCPSIM_DONE && (*position)++ == 0 &&
        job->memory->sp_loaded[address - RCPSIM_DMEM]) {
        rcpsim_console_write(console, address, memory_at(job->memory, address, 4), 4, NULL);
    }
    return false;
}

void job_start_call(const rcpsim_job_t *job, rcpsim_console_t *console)
{
    rcpsim_console_write32(console, RCPSIM_IMEM + job->return_pc, BREAK_INSTRUCTION);
    rcpsim_console_set_cpu(console, give_word_back, job);
    enter(job, console);
}
