/* Jobs that are tasks: found in memory, captured, built for a display list, or a sample. */
#include "host/formats/task_search.h"
#include "host/formats/text.h"
#include "host/job/job.h"
#include "host/job/rom.h"

#include <stdio.h>
#include <string.h>

enum {
    SAMPLE_START = 0x100000,
    LIST_FIFO_BYTES = 64 << 10,
    LIST_STACK_BYTES = 256 << 10, /* enough to serve as a debug build's log too */
};

static const char TEXT_START[] = "TextStart";

static rcpsim_result_t build_sample(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const char *name = opener->input->sample;
    if (opener->image_path) {
        return BAD_ARGUMENT(opener->error, "--sample and %s both fill memory: give only one",
                            opener->image_path);
    }
    rcpsim_console_t *console;
    TRY(rcpsim_console_open(NULL, &console, opener->error));
    rcpsim_result_t result = opener->build_sample(name, console, &job->task, opener->error);
    if (result == RCPSIM_OK) {
        memory_write(job->memory, SAMPLE_START, rcpsim_console_rdram(console) + SAMPLE_START,
                     RCPSIM_UCODE_BASE - SAMPLE_START);
    }
    rcpsim_console_close(console);
    job_take(job, 0, RCPSIM_UCODE_BASE);
    job->all_use_is_known = true;
    snprintf(job->name, sizeof job->name, "sample %s", name);
    return result;
}

static rcpsim_result_t build_list_task(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_error_t *error = opener->error;
    const char *list = opener->input->dl;
    rcpsim_task_t *task = &job->task;
    *task = (rcpsim_task_t){.type = RCPSIM_TASK_GRAPHICS,
                            .dram_stack_size = LIST_STACK_BYTES,
                            .yield_data_size = RCPSIM_YIELD_BUFFER_SIZE};
    TRY(rcpsim_job_address(job, list, &task->data_ptr, error));
    if (task->data_ptr >= RCPSIM_RDRAM_SIZE || task->data_ptr % 8) {
        return BAD_ARGUMENT(error, "--dl %s: 0x%x is not a multiple of 8 within RDRAM", list,
                            task->data_ptr);
    }
    TRY(job_allocate(job, LIST_FIFO_BYTES, "a FIFO", &task->output_buff, error));
    TRY(job_allocate(job, LIST_STACK_BYTES, "a stack", &task->dram_stack, error));
    TRY(job_allocate(job, task->yield_data_size, "a yield buffer", &task->yield_data_ptr, error));
    task->output_buff_size = task->output_buff + LIST_FIFO_BYTES;
    task->data_size = task->dram_stack;
    snprintf(job->name, sizeof job->name, "display list %s", list);
    return RCPSIM_OK;
}

static rcpsim_result_t read_task(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const char *given = opener->input->task;
    const char *path = opener->image_path ? opener->image_path : rcpsim_job_file(job, 0);
    if (!given && opener->has_capture) {
        snprintf(job->name, sizeof job->name, "capture %s", text_file_name(path));
        return RCPSIM_OK;
    }
    uint32_t address;
    TRY(given ? rcpsim_job_address(job, given, &address, opener->error)
              : task_search(job->memory, path, &address, opener->error));
    const uint8_t *bytes = memory_at(job->memory, address, RCPSIM_TASK_SIZE);
    if (!bytes) {
        return BAD_ARGUMENT(opener->error, "--task %s: out of range: " MEMORY_RANGES, given);
    }
    if (all_zero(bytes, RCPSIM_TASK_SIZE)) {
        return BAD_ARGUMENT(opener->error, "--task %s: there is no OSTask there, only zeros",
                            given);
    }
    job->task = task_decode(bytes);
    job_take(job, address, RCPSIM_TASK_SIZE);
    snprintf(job->name, sizeof job->name, "task at 0x%x", address);
    return RCPSIM_OK;
}

static const name_t *program_symbol(const rcpsim_job_t *job, const char *stem, size_t stem_length,
                                    const char *ending)
{
    char name[2 * LIMIT_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s%s", (int)stem_length, stem, ending);
    return names_find(&job->program, name, false);
}

/* Microcode that is linked into the program has the SDK's four symbols around it. */
static bool use_linked_ucode(rcpsim_job_t *job, const char *stem, size_t stem_length)
{
    const name_t *text = program_symbol(job, stem, stem_length, TEXT_START);
    const name_t *data = program_symbol(job, stem, stem_length, "DataStart");
    const name_t *data_end = program_symbol(job, stem, stem_length, "DataEnd");
    if (!text || !data || !data_end) {
        return false;
    }
    rcpsim_placement_t placement = {text->value, RCPSIM_SP_MEMORY_SIZE, data->value,
                                    round_up(data_end->value - data->value, 8), 0};
    ucode_fill_task(NULL, &placement, &job->task);
    return true;
}

/* For a display list: the program's only graphics microcode, else ours. */
static rcpsim_result_t choose_list_ucode(opener_t *opener)
{
    const names_t *program = &opener->job->program;
    char choices[512] = "";
    const char *stem = NULL;
    size_t count = 0;
    for (size_t i = 0; i < program->count; i++) {
        const char *name = program->items[i].name;
        if (strncmp(name, "gsp", strlen("gsp")) == 0 && text_ends_with(name, TEXT_START)) {
            stem = name;
            snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "%s--ucode %.*s",
                     count++ ? ", " : "", (int)(strlen(name) - strlen(TEXT_START)), name);
        }
    }
    if (count > 1) {
        return BAD_ARGUMENT(opener->error,
                            "the program holds several microcodes, so choose one: %s", choices);
    }
    if (!stem || !use_linked_ucode(opener->job, stem, strlen(stem) - strlen(TEXT_START))) {
        opener->ucode_files.code = "s2dex";
    }
    return RCPSIM_OK;
}

static rcpsim_result_t install(opener_t *opener, const rcpsim_ucode_t *ucode, bool as_boot)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_placement_t placement;
    TRY(job_place_ucode(job, ucode, &placement, opener->error));
    if (opener->image_path && !as_boot) {
        /* A list that loads another microcode often comes back to this one. */
        ucode_load_redirect(job->memory, physical_address(job->task.ucode), &placement);
    }
    ucode_fill_task(as_boot ? &placement : NULL, as_boot ? NULL : &placement, &job->task);
    return rcpsim_symbols_add(job->symbols, ucode, placement.text, opener->error);
}

static rcpsim_ucode_info_t own_ucode_info(const rcpsim_job_t *job)
{
    return ucode_info_at(job->memory->rdram, job->task.ucode_data, job->task.ucode_data_size);
}

/* A microcode of another family cannot read the task's list, but the list may load one like it. */
static rcpsim_result_t replace_loaded_ucode(opener_t *opener, rcpsim_family_t own)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_ucode_t *ucode = opener->ucode;
    ucode_load_t load = {0};
    bool found;
    while ((found = ucode_load_next(job->memory, &load)) &&
           load.info.family != ucode->info.family) {
        load.address += 8;
    }
    if (!found) {
        return BAD_ARGUMENT(opener->error,
                            "--ucode %s: it takes %s commands, but the task's list is for %s and "
                            "loads no such microcode",
                            opener->ucode_files.code, rcpsim_family_name(ucode->info.family),
                            rcpsim_family_name(own));
    }
    rcpsim_placement_t placement;
    TRY(job_place_ucode(job, ucode, &placement, opener->error));
    ucode_load_redirect(job->memory, load.text, &placement);
    opener->ucode = NULL;
    return rcpsim_symbols_add(job->symbols, ucode, placement.text, opener->error);
}

static rcpsim_result_t open_replacements(opener_t *opener, bool *linked)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    rcpsim_ucode_files_t *files = &opener->ucode_files;
    if (!files->code && input->sample) {
        files->code = "s2dex";
    }
    *linked = files->code && program_symbol(job, files->code, strlen(files->code), TEXT_START);
    if (files->code && !*linked) {
        TRY(job_open_ucode(opener, files, NULL, UCODE_TASK_PC, &opener->ucode));
        if (opener->ucode->info.family == RCPSIM_FAMILY_RSPQ) {
            return BAD_ARGUMENT(opener->error,
                                "%s: this is a libdragon overlay, which runs from --queue and not "
                                "from a task",
                                files->code);
        }
    }
    if (input->boot) {
        TRY(job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = input->boot}, NULL, 0,
                           &opener->boot));
        if (opener->boot->text_size > RCPSIM_SP_MEMORY_SIZE) {
            return BAD_FORMAT(opener->error, "%s: too large for boot code, which must fit in IMEM",
                              input->boot);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t replace_microcode(opener_t *opener, bool linked)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_task_t *task = &job->task;
    const char *name = opener->ucode_files.code;
    if (opener->image_path && (name || opener->boot) && task->ucode_boot_size) {
        TRY(job_take_touched(job, opener->error));
    }
    if (name && linked && !use_linked_ucode(job, name, strlen(name))) {
        return BAD_ARGUMENT(opener->error, "the program has no %sDataStart or %sDataEnd", name,
                            name);
    }
    if (linked) {
        opener->ucode_files.code = NULL;
    }
    if (opener->ucode && opener->ucode->info.family && opener->image_path &&
        task->type == RCPSIM_TASK_AUDIO) {
        return BAD_ARGUMENT(opener->error,
                            "--ucode %s: it takes %s commands, but this is an audio task", name,
                            rcpsim_family_name(opener->ucode->info.family));
    }
    rcpsim_family_t own = own_ucode_info(job).family;
    if (opener->ucode && own && opener->ucode->info.family && opener->ucode->info.family != own) {
        TRY(replace_loaded_ucode(opener, own));
        return opener->boot ? install(opener, opener->boot, true) : RCPSIM_OK;
    }
    /* A rebuilt microcode keeps the game's boot code, so that only one thing differs. */
    bool keeps_boot =
        opener->image_path && task->ucode_boot_size && !(opener->ucode && !opener->ucode->path);
    if (!opener->boot && (name || opener->input->dl) && !keeps_boot) {
        TRY(job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = "boot"}, NULL, 0,
                           &opener->boot));
    }
    if (opener->ucode) {
        uint32_t pc = rcpsim_ucode_text_pc(opener->ucode);
        if (pc != UCODE_TASK_PC && !opener->input->boot && !keeps_boot) {
            return BAD_ARGUMENT(opener->error,
                                "%s: its code is linked for IMEM 0x%03x, and boot code puts a "
                                "task's at 0x%03x (to run it with no task, use --pc)",
                                name, pc, UCODE_TASK_PC);
        }
        if (opener->image_path && task->ucode_data_size && !opener->ucode->data_size &&
            !opener->ucode->elf.handle) {
            return BAD_ARGUMENT(opener->error,
                                "%s: its data file is missing or empty, and the microcode that it "
                                "replaces has data: give --ucode-data FILE",
                                name);
        }
        /* Another microcode cannot take up this one's yield buffer. */
        task->flags &= ~(uint32_t)(opener->image_path ? RCPSIM_TASK_YIELDED : 0);
        TRY(install(opener, opener->ucode, false));
    }
    return opener->boot ? install(opener, opener->boot, true) : RCPSIM_OK;
}

static rcpsim_result_t check_task(const rcpsim_job_t *job, const rcpsim_task_t *task,
                                  rcpsim_error_t *error)
{
    if (task->ucode_boot_size == 0) {
        return BAD_ARGUMENT(error, "%s: it has no boot code (ucode_boot_size is 0): give --ucode",
                            job->name);
    }
    if (task->ucode_boot_size > RCPSIM_SP_MEMORY_SIZE ||
        physical_address(task->ucode_boot) >
            RCPSIM_RDRAM_SIZE - round_up(task->ucode_boot_size, 8)) {
        return BAD_ARGUMENT(error,
                            "%s: its boot code, 0x%x bytes at 0x%x, is out of range (is it an "
                            "OSTask, and big-endian?)",
                            job->name, task->ucode_boot_size, task->ucode_boot);
    }
    return RCPSIM_OK;
}

rcpsim_result_t job_open_task(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    if (input->sample) {
        TRY(build_sample(opener));
    }
    bool linked;
    TRY(open_replacements(opener, &linked));
    TRY(job_apply_loads(opener, LOAD_ALL));
    TRY(job_apply_sets(opener));
    if (!input->sample) {
        TRY(input->dl ? build_list_task(opener) : read_task(opener));
    }
    if (input->dl && !opener->ucode_files.code) {
        TRY(choose_list_ucode(opener));
        if (opener->ucode_files.code) {
            TRY(job_open_ucode(opener, &opener->ucode_files, NULL, UCODE_TASK_PC, &opener->ucode));
        }
    }
    job_take_task_buffers(job);
    TRY(replace_microcode(opener, linked));
    TRY(check_task(job, &job->task, opener->error));
    job->info = opener->ucode ? opener->ucode->info : own_ucode_info(job);
    TRY(job_attach_symbols(opener));
    TRY(job_attach_bundled(opener, &job->task));
    TRY(job_attach_loaded(opener));

    rcpsim_variation_t own = {.fifo_size = input->fifo_size,
                              .allow_small_fifo = input->allow_small_fifo};
    rcpsim_task_t task;
    TRY(job_varied_task(job, &own, &task, opener->error));
    job->task = task;
    job->allow_small_fifo = input->allow_small_fifo;
    return RCPSIM_OK;
}

/* The address of the microcode, among those of a script's tasks, that `ucode` is most like. */
static bool choose_replaced(const rcpsim_job_t *job, const rcpsim_ucode_t *ucode, uint32_t *text)
{
    uint32_t best = 0;
    for (const cpu_step_t *step = job->script.steps; step < job->script.steps + job->script.count;
         step++) {
        if (step->kind != STEP_TASK) {
            continue;
        }
        rcpsim_task_t task = task_decode(job->script.bytes + step->offset);
        uint32_t own = physical_address(task.ucode) % RCPSIM_RDRAM_SIZE;
        rcpsim_family_t family =
            ucode_info_at(job->memory->rdram, task.ucode_data, task.ucode_data_size).family;
        uint32_t score = swap_task_score(ucode, job->memory->rdram, own, family);
        *text = score > best ? own : *text;
        best = score > best ? score : best;
    }
    return best > 0;
}

static rcpsim_result_t replace_in_script(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    uint32_t text = 0;
    TRY(job_open_ucode(opener, &opener->ucode_files, NULL, UCODE_TASK_PC, &opener->ucode));
    if (!choose_replaced(job, opener->ucode, &text)) {
        return BAD_ARGUMENT(
            opener->error,
            "--ucode %s: it has not the family or most of the code of any task's microcode in %s",
            opener->ucode_files.code, opener->image_path);
    }
    rcpsim_placement_t placement;
    TRY(job_take_touched(job, opener->error));
    TRY(job_place_ucode(job, opener->ucode, &placement, opener->error));
    ucode_load_redirect(job->memory, text, &placement);
    for (const cpu_step_t *step = job->script.steps; step < job->script.steps + job->script.count;
         step++) {
        rcpsim_task_t task = step_has_task(step) ? task_decode(job->script.bytes + step->offset)
                                                 : (rcpsim_task_t){0};
        if (step_has_task(step) && physical_address(task.ucode) == text) {
            swap_task_ucode(&task, &placement);
            task_encode(&task, job->script.bytes + step->offset);
        }
    }
    return rcpsim_symbols_add(job->symbols, opener->ucode, placement.text, opener->error);
}

rcpsim_result_t job_open_script(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    snprintf(job->name, sizeof job->name, "capture %s", text_file_name(opener->image_path));
    TRY(job_apply_loads(opener, LOAD_ALL));
    TRY(job_attach_symbols(opener));
    TRY(job_attach_loaded(opener));
    for (size_t i = 0; i < job->script.count; i++) {
        const cpu_step_t *step = &job->script.steps[i];
        if (!step_has_task(step)) {
            continue;
        }
        rcpsim_task_t task = task_decode(job->script.bytes + step->offset);
        TRY(check_task(job, &task, opener->error));
        TRY(job_attach_bundled(opener, &task));
        if (!job->info.family) {
            job->info = ucode_info_at(job->memory->rdram, task.ucode_data, task.ucode_data_size);
        }
    }
    for (size_t i = 0; i < job->script.count; i++) {
        const cpu_step_t *step = &job->script.steps[i];
        region_add(&job->memory->loaded, step->target, step->kind == STEP_MEMORY ? step->value : 0);
        job_take(job, step->target, step->kind == STEP_MEMORY ? step->value : 0);
    }
    TRY(opener->ucode_files.code ? replace_in_script(opener) : RCPSIM_OK);
    return job_apply_sets(opener);
}
