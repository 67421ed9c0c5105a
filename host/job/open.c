/* Opening a job: deciding what the input asks for, and handing it to the steps of that kind. */
#include "host/formats/symbols.h"
#include "host/formats/text.h"
#include "host/job/job.h"
#include "host/job/queue.h"
#include "host/job/rom.h"

#include <rcpsim/util/array.h>

#include <stdio.h>
#include <string.h>

static rcpsim_result_t open_rdp(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_error_t *error = opener->error;
    const char *range = opener->input->rdp;
    if (opener->ucode_files.code || opener->input->boot) {
        return BAD_ARGUMENT(error, "the RDP alone runs no microcode: leave out --ucode and --boot");
    }
    if (job->dump) {
        return opener->input->load.count || opener->input->set.count || opener->image_path
                   ? BAD_ARGUMENT(error, "an RDP dump holds all of memory, and takes no other")
                   : RCPSIM_OK;
    }
    TRY(job_apply_loads(opener, LOAD_ALL));
    char start[LIMIT_NAME_BYTES + 1];
    const char *colon = strchr(range, ':');
    if (!colon) {
        return BAD_ARGUMENT(error, "--rdp %s: expected START:END", range);
    }
    snprintf(start, sizeof start, "%.*s", (int)(colon - range), range);
    TRY(rcpsim_job_address(job, start, &job->rdp_start, error));
    TRY(rcpsim_job_address(job, colon + 1, &job->rdp_end, error));
    if (job->rdp_start > job->rdp_end || job->rdp_end > RCPSIM_RDRAM_SIZE) {
        return BAD_ARGUMENT(error,
                            "--rdp %s: out of range: START must not pass END, nor END the end of "
                            "RDRAM (0x%x)",
                            range, RCPSIM_RDRAM_SIZE);
    }
    if ((job->rdp_start | job->rdp_end) % 8) {
        return BAD_ARGUMENT(error, "--rdp %s: RDP commands are aligned to 8 bytes", range);
    }
    snprintf(job->name, sizeof job->name, "RDP commands at 0x%x", job->rdp_start);
    return job_apply_sets(opener);
}

static rcpsim_result_t choose_kind(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    const struct {
        const char *flag;
        bool given;
        rcpsim_job_kind_t kind;
    } starts[] = {
        {"--pc", input->pc, RCPSIM_JOB_PROGRAM},  {"--rdp", input->rdp, RCPSIM_JOB_RDP},
        {"--task", input->task, RCPSIM_JOB_TASK}, {"--sample", input->sample, RCPSIM_JOB_TASK},
        {"--dl", input->dl, RCPSIM_JOB_TASK},     {"--queue", input->queue, RCPSIM_JOB_QUEUE},
        {"--call", input->call, RCPSIM_JOB_CALL}, {"an RDP dump", job->dump, RCPSIM_JOB_RDP},
        {"a ROM", job->rom, RCPSIM_JOB_ROM},
    };
    const char *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts[i].given && chosen) {
            return BAD_ARGUMENT(opener->error, "%s and %s both say what to run: give only one%s",
                                chosen, starts[i].flag,
                                input->call ? ", or --after LABEL to run the first up to there"
                                            : "");
        }
        if (starts[i].given) {
            chosen = starts[i].flag;
            job->kind = starts[i].kind;
        }
    }
    if (chosen) {
        return RCPSIM_OK;
    }
    if (job->script.count) {
        job->kind = RCPSIM_JOB_SCRIPT;
    } else if (opener->image_path || opener->has_program) {
        job->kind = RCPSIM_JOB_TASK;
    } else if (opener->ucode_files.code) {
        job->kind = RCPSIM_JOB_PROGRAM;
    } else {
        return BAD_ARGUMENT(
            opener->error,
            "nothing to run: give a ROM, dump, save state or capture, or one of --sample, "
            "--task, --dl, --pc, --call, --queue and --rdp");
    }
    return RCPSIM_OK;
}

static rcpsim_result_t choose_frames(rcpsim_job_t *job, const char *text, rcpsim_error_t *error)
{
    job->first_frame = 1;
    job->last_frame = UINT32_MAX;
    if (!text) {
        return RCPSIM_OK;
    }
    const char *colon = strchr(text, ':');
    char first[LIMIT_NAME_BYTES + 1];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(text, ":"), text);
    if ((colon && !text_number(first, &job->first_frame)) ||
        !text_number(colon ? colon + 1 : text, &job->last_frame) || job->first_frame == 0 ||
        job->first_frame > job->last_frame) {
        return BAD_ARGUMENT(error, "--frames %s: expected N, or A:B with A from 1 to B", text);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t open_input(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    job->settings = input->settings ? *input->settings : rcpsim_settings_default();
    job->cycle_limit = input->max_cycles ? input->max_cycles : RCPSIM_DEFAULT_CYCLE_LIMIT;
    job->memory = memory_open();
    if (!job->memory) {
        return NO_MEMORY(opener->error);
    }
    TRY(rcpsim_symbols_open(&job->symbols, opener->error));
    symbols_set_program(job->symbols, &job->program);
    TRY(choose_frames(job, input->frames, opener->error));
    TRY(job_read_files(opener));
    TRY(choose_kind(opener));
    if (job->kind != RCPSIM_JOB_TASK && ((input->fifo_size && !job->rom) || input->boot)) {
        return BAD_ARGUMENT(opener->error, "--fifo-size and --boot apply only to a task%s",
                            job->rom ? ", though the first does to a ROM too" : "");
    }
    if (job->kind != RCPSIM_JOB_QUEUE && opener->overlay_files.count) {
        return BAD_ARGUMENT(opener->error,
                            "%s: a second microcode is an overlay, and needs --queue",
                            opener->overlay_files.items[0]);
    }
    if (input->frames && !job->dump && !job->rom) {
        return BAD_ARGUMENT(opener->error, "--frames applies only to a ROM or an RDP dump");
    }
    if (job->rom) {
        return job_open_rom(opener);
    }
    if (rom_flag_given(input)) {
        return BAD_ARGUMENT(opener->error, "%s applies only to a ROM", rom_flag_given(input));
    }
    bool draws = job->kind != RCPSIM_JOB_CALL && job->kind != RCPSIM_JOB_PROGRAM;
    if (draws && opener->image_path && !job->rdp.size) {
        job->caveat =
            "The RDP's state is missing from this file, so the replay starts on a reset RDP: work "
            "that "
            "inherits images, modes or TMEM from an earlier task gets wrong pixels and cycles.";
    }
    switch (job->kind) {
    case RCPSIM_JOB_SCRIPT: return job_open_script(opener);
    case RCPSIM_JOB_TASK: return job_open_task(opener);
    case RCPSIM_JOB_RDP: return open_rdp(opener);
    case RCPSIM_JOB_QUEUE: return job_open_queue(opener);
    default: return job_open_program(opener);
    }
}

/* The input without its call is the start-up. */
static rcpsim_result_t open_call_after(opener_t *opener)
{
    const rcpsim_input_t *input = opener->input;
    if (!input->call) {
        return BAD_ARGUMENT(opener->error, "--after applies only to --call");
    }
    rcpsim_input_t start_up = *input;
    start_up.call = NULL;
    start_up.set.count = 0;
    opener->input = &start_up;
    rcpsim_result_t result = open_input(opener);
    opener->input = input;
    TRY(result);
    TRY(job_finish_start_up(opener));
    return job_choose_entry(opener);
}

rcpsim_result_t rcpsim_job_open_with(const rcpsim_input_t *input, rcpsim_scene_builder_t *build,
                                     rcpsim_job_t **job, rcpsim_error_t *error)
{
    rcpsim_job_t *made = calloc(1, sizeof *made);
    if (!made) {
        return NO_MEMORY(error);
    }
    pthread_mutex_init(&made->fifo_area.lock, NULL);
    opener_t opener = {made, input, error, build, .ucode_files = input->ucode};
    rcpsim_result_t result = input->after ? open_call_after(&opener) : open_input(&opener);
    free(opener.symbol_files.items);
    free(opener.folders.items);
    free(opener.overlay_files.items);
    file_set_drop_contents(&made->files);
    if (result != RCPSIM_OK) {
        rcpsim_job_close(made);
        return result;
    }
    text_make_safe(made->name);
    *job = made;
    return RCPSIM_OK;
}

void rcpsim_job_close(rcpsim_job_t *job)
{
    if (!job) {
        return;
    }
    rcpsim_symbols_close(job->symbols);
    for (size_t i = 0; i < job->ucode_count; i++) {
        rcpsim_ucode_close(job->ucodes[i]);
    }
    free(job->ucodes);
    file_set_free(&job->files);
    names_free(&job->program);
    dump_close(job->dump);
    rom_close(job->rom);
    script_free(&job->script);
    queue_close(job->queue);
    memory_close(job->memory);
    pthread_mutex_destroy(&job->fifo_area.lock);
    free(job);
}
