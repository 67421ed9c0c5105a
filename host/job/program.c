/* Jobs with no task: a program that the host puts in IMEM, or one routine of it. */
#include "host/formats/symbols.h"
#include "host/job/job.h"

#include <stdio.h>
#include <sys/param.h>

enum { LANES = 8 };

static rcpsim_result_t load_ucode(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    TRY(job_open_ucode(opener, &opener->ucode_files, NULL, 0, &opener->ucode));
    const rcpsim_ucode_t *ucode = opener->ucode;
    job->info = ucode->info;
    job->pc = ucode->entry;
    uint32_t pc = rcpsim_ucode_text_pc(ucode);
    uint32_t size = MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE - pc);
    memory_write(job->memory, RCPSIM_DMEM, ucode->data, ucode->data_size);
    memory_write(job->memory, RCPSIM_IMEM + pc, ucode->text, size);

    /* A program with overlays has to be able to fetch them. */
    rcpsim_placement_t placement = {.text = RCPSIM_NO_ORIGIN};
    if (size < ucode->text_size ||
        (ucode->section_count > 1 && ucode->info.family != RCPSIM_FAMILY_RSPQ)) {
        TRY(job_place_ucode(job, ucode, &placement, opener->error));
    }
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        const ucode_section_t *section = &ucode->sections[i];
        bool in_place = (section->address & UCODE_PC_MASK) == pc + section->offset;
        TRY(symbols_add_section(job->symbols, ucode, i, placement.text, in_place, NULL,
                                opener->error));
    }
    return RCPSIM_OK;
}

/* A label in an overlay means that overlay. */
static void load_overlay(rcpsim_job_t *job, const code_place_t *place)
{
    const ucode_section_t *section = place->section;
    if (section && section != place->ucode->sections) {
        memory_write(job->memory, RCPSIM_IMEM + (section->address & UCODE_PC_MASK),
                     place->ucode->text + section->offset, section->size);
        symbols_make_resident(job->symbols, place->ucode, section->offset);
    }
}

/* libdragon's queue hands every command zero in $v00, and the powers of two in $v30 and $v31. */
static void set_queue_constants(rcpsim_job_t *job)
{
    for (int lane = 0; lane < LANES; lane++) {
        job->registers.vector[30][lane] = 0x80 >> lane;
        job->registers.vector[31][lane] = 0x8000 >> lane;
    }
    job->set_registers |= 1ULL << (32 + 0) | 1ULL << (32 + 30) | 1ULL << (32 + 31);
}

rcpsim_result_t job_open_program(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    const char *start = input->call ? input->call : input->pc;
    if (opener->ucode_files.code) {
        TRY(load_ucode(opener));
    }
    bool is_queue = job->info.family == RCPSIM_FAMILY_RSPQ;
    if (!start && is_queue) {
        return BAD_ARGUMENT(
            opener->error,
            "%s: this is a libdragon overlay: give --queue with a file of commands%s",
            opener->ucode_files.code, input->after ? "" : ", or --call");
    }
    if (!start && (job->pc == UCODE_TASK_PC || job->info.family != RCPSIM_FAMILY_UNKNOWN)) {
        return BAD_ARGUMENT(opener->error,
                            "%s: this microcode needs work to do: give a dump, save state or "
                            "capture, or one of --sample, --task, --dl%s",
                            opener->ucode_files.code,
                            input->after ? " and --pc" : ", --call and --pc");
    }
    TRY(job_apply_loads(opener, LOAD_ALL));
    TRY(job_attach_symbols(opener));
    if (input->call && is_queue) {
        set_queue_constants(job);
    }
    return job_choose_entry(opener);
}

rcpsim_result_t job_choose_entry(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    const char *start = input->call ? input->call : input->pc;
    if (start) {
        code_place_t place;
        TRY(job_find_code(job, input->call ? "--call" : "--pc", start, &place, opener->error));
        load_overlay(job, &place);
        job->pc = place.pc;
    }
    if (input->call) {
        snprintf(job->name, sizeof job->name, "call of %s", start);
    } else {
        snprintf(job->name, sizeof job->name, "program at 0x%03x", job->pc);
    }
    TRY(job_apply_sets(opener));
    return input->call ? job_plan_return(opener) : RCPSIM_OK;
}
