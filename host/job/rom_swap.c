/* Changing a running ROM: another microcode, or another FIFO. A trial run as it is shows which
 * microcode to replace, and which memory the program leaves alone. */
#include "host/formats/symbols.h"
#include "host/formats/text.h"
#include "host/job/rom.h"

#include <rcpsim/events.h>
#include <rcpsim/util/bytes.h>

#include <sys/param.h>

enum {
    MARGIN_BYTES = 64 << 10, /* for a stack that goes deeper, or a heap that grows */
    MOST_CANDIDATES = 32,
    TABLE_POINTER_BYTES = 16,
};
/* Of two microcodes, in percent. libdragon's overlays all start alike. */
enum { TASK_LIKENESS = 50, OVERLAY_LIKENESS = 90, SAME_FAMILY = 200, SAME_NAME = 400 };

typedef struct {
    const rcpsim_ucode_t *ucode; /* NULL if only memory is sought */
    uint32_t seen[MOST_CANDIDATES];
    size_t seen_count;
    char names[256];
    uint32_t best_score;
    rom_swap_t best;
    bool has_other_engine; /* than the overlay that it would replace */
    bool has_fifo;
    uint32_t free_start, free_size;
} rom_trial_t;

/* How much of `ucode` is somewhere in the code at `text`. */
static uint32_t likeness(const rcpsim_ucode_t *ucode, const uint8_t *rdram, uint32_t text)
{
    uint32_t size = MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE), words = 0, found = 0;
    uint32_t room = MIN(RCPSIM_RDRAM_SIZE - text, RCPSIM_SP_MEMORY_SIZE);
    for (uint32_t at = 0; at + 4 <= size; at += 4) {
        if (load_be32(ucode->text + at)) {
            words++;
            found += memmem(rdram + text, room, ucode->text + at, 4) != NULL;
        }
    }
    return words ? 100 * found / words : 0;
}

static void consider(rom_trial_t *trial, const char *name, uint32_t score, rom_swap_t swap)
{
    size_t used = strlen(trial->names);
    snprintf(trial->names + used, sizeof trial->names - used, "%s%s", used ? ", " : "", name);
    if (score > trial->best_score) {
        trial->best_score = score;
        trial->best = swap;
    }
}

static bool is_new(rom_trial_t *trial, uint32_t text)
{
    for (size_t i = 0; i < trial->seen_count; i++) {
        if (trial->seen[i] == text) {
            return false;
        }
    }
    if (trial->seen_count == MOST_CANDIDATES || text >= RCPSIM_RDRAM_SIZE) {
        return false;
    }
    trial->seen[trial->seen_count++] = text;
    return true;
}

uint32_t swap_task_score(const rcpsim_ucode_t *ucode, const uint8_t *rdram, uint32_t text,
                         rcpsim_family_t family)
{
    uint32_t score = likeness(ucode, rdram, text);
    if (ucode->info.family && family) {
        score = ucode->info.family == family ? SAME_FAMILY + score : 0;
    }
    return score >= TASK_LIKENESS ? score : 0;
}

static void consider_task_ucode(rom_trial_t *trial, const uint8_t *rdram, uint32_t text,
                                rcpsim_family_t family)
{
    consider(trial, rcpsim_family_name(family), swap_task_score(trial->ucode, rdram, text, family),
             (rom_swap_t){.old_text = text});
}

static bool has_fifo(const rcpsim_task_t *task)
{
    uint32_t start = physical_address(task->output_buff);
    uint32_t end = physical_address(task->output_buff_size);
    return task->type == RCPSIM_TASK_GRAPHICS && start && start < end && end <= RCPSIM_RDRAM_SIZE;
}

static void note_task(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)event;
    rom_trial_t *trial = user;
    rcpsim_task_t task;
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    trial->has_fifo |= has_fifo(&task);
    uint32_t text = physical_address(task.ucode);
    if (trial->ucode && !(task.flags & RCPSIM_TASK_YIELDED) && is_new(trial, text)) {
        rcpsim_ucode_info_t info;
        rcpsim_ucode_identify(console, task.ucode_data, task.ucode_data_size, &info);
        consider_task_ucode(trial, rcpsim_console_rdram(console), text,
                            task.type == RCPSIM_TASK_AUDIO ? RCPSIM_FAMILY_AUDIO : info.family);
    }
}

/* libdragon names a microcode after its file. */
static bool is_named(const rcpsim_ucode_t *ucode, const char *name)
{
    const char *file = text_file_name(ucode->path ? ucode->path : "");
    return strncmp(file, name, strlen(name)) == 0 && file[strlen(name)] == '.';
}

static void search_memory(rom_trial_t *trial, const uint8_t *rdram)
{
    for (ucode_load_t load = {0}; ucode_load_before(rdram, RCPSIM_RDRAM_SIZE, &load);
         load.address += 8) {
        if (load.info.family && is_new(trial, load.text)) {
            consider_task_ucode(trial, rdram, load.text, load.info.family);
        }
        trial->best.is_loaded |= load.text == trial->best.old_text;
    }
    tabled_ucode_t engine = {0};
    for (tabled_ucode_t tabled = {0}; tabled_ucode_next(rdram, &tabled);) {
        uint32_t score = is_named(trial->ucode, tabled.name)
                             ? SAME_NAME
                             : likeness(trial->ucode, rdram, tabled.text);
        consider(trial, tabled.name, score >= OVERLAY_LIKENESS ? score : 0,
                 (rom_swap_t){.old_text = tabled.text, .table = tabled.address});
        engine = strcmp(tabled.name, TABLED_ENGINE) == 0 ? tabled : engine;
    }
    const uint8_t *shared = rdram + engine.text;
    trial->has_other_engine = trial->best.table &&
                              trial->best.old_text <= RCPSIM_RDRAM_SIZE - engine.size &&
                              memcmp(rdram + trial->best.old_text, shared, engine.size) == 0 &&
                              (trial->ucode->text_size < engine.size ||
                               memcmp(trial->ucode->text, shared, engine.size) != 0);
}

uint32_t rcpsim_console_unused_memory(rcpsim_console_t *console, uint32_t limit, uint32_t *start)
{
    const uint8_t *rdram = rcpsim_console_rdram(console);
    uint32_t size = 0;
    *start = 0;
    for (uint32_t at = 0, first = 0; at < MIN(limit, RCPSIM_RDRAM_SIZE); at += MEMORY_PAGE_BYTES) {
        if (!all_zero(rdram + at, MEMORY_PAGE_BYTES)) {
            first = at + MEMORY_PAGE_BYTES;
        } else if (at - first > size + 2 * MARGIN_BYTES) {
            size = at - first - 2 * MARGIN_BYTES;
            *start = first + MARGIN_BYTES;
        }
    }
    return size;
}

/* Runs the chosen part as it is. */
static rcpsim_result_t run_trial(const rcpsim_job_t *job, rom_trial_t *trial, rcpsim_error_t *error)
{
    rcpsim_console_t *console;
    TRY(rom_start(job, NULL, &console, error));
    rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START), note_task, trial,
                           NULL);
    rcpsim_console_run(console, job->cycle_limit);
    if (trial->ucode) {
        search_memory(trial, rcpsim_console_rdram(console));
    }
    /* The chips reach all 8 MiB even where the CPU has 4, but libdragon's CPU reads microcode. */
    trial->free_size = rcpsim_console_unused_memory(
        console, trial->best.table ? job->rom->cartridge.rdram_size : RCPSIM_RDRAM_SIZE,
        &trial->free_start);
    rcpsim_console_close(console);
    return RCPSIM_OK;
}

uint32_t rom_fifo_room(const rcpsim_job_t *job, uint32_t *start)
{
    rom_trial_t trial = {0};
    run_trial(job, &trial, NULL);
    *start = trial.free_start;
    return trial.has_fifo ? trial.free_size : 0;
}

rcpsim_result_t rom_replace_ucode(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    rom_job_t *rom = job->rom;
    const char *name = opener->ucode_files.code;
    rom_trial_t trial = {0};
    TRY(job_open_ucode(opener, &opener->ucode_files, NULL, UCODE_TASK_PC, &trial.ucode));
    const rcpsim_ucode_t *ucode = trial.ucode;
    TRY(run_trial(job, &trial, opener->error));
    rom_forget_starts(rom);
    if (!trial.best_score) {
        return BAD_ARGUMENT(opener->error,
                            "--ucode %s: it has not the family (%s), the name or most of the code "
                            "of any microcode that %s has in the chosen frames (%s)",
                            name, rcpsim_family_name(ucode->info.family), job->name,
                            *trial.names ? trial.names : "none");
    }
    if (trial.has_other_engine) {
        return BAD_ARGUMENT(opener->error,
                            "--ucode %s: it starts with another queue engine than %s has: build it "
                            "with the same libdragon",
                            name, job->name);
    }
    uint32_t size = round_up(ucode_layout(ucode, 0).end, MEMORY_PAGE_BYTES);
    if (size > trial.free_size) {
        return BAD_ARGUMENT(opener->error, "--ucode %s: %s leaves no room for it in RDRAM", name,
                            job->name);
    }
    /* At the top, since heaps grow upwards. */
    rom->swap = trial.best;
    rom->swap.ucode = ucode;
    rom->swap.placement = ucode_layout(ucode, trial.free_start + trial.free_size - size);
    uint32_t text = rom->swap.placement.text;
    job->info = ucode->info;
    return ucode->info.family == RCPSIM_FAMILY_RSPQ && ucode->section_count > 1
               ? symbols_add_section(job->symbols, ucode, 1, text, false, ucode->name,
                                     opener->error)
               : rcpsim_symbols_add(job->symbols, ucode, text, opener->error);
}

static void place(const rom_swap_t *swap, rcpsim_console_t *console)
{
    cartridge_patch(console, swap->placement.text, swap->ucode->text, swap->ucode->text_size);
    cartridge_patch(console, swap->placement.data, swap->ucode->data, swap->ucode->data_size);
}

/* Once the program is in memory, and before it has read its table. */
static void redirect_table(const rom_swap_t *swap, rcpsim_console_t *console)
{
    const uint32_t cached = 0x80000000, text = cached + swap->placement.text;
    if (rcpsim_console_read32(console, swap->table) != cached + swap->old_text) {
        return;
    }
    uint8_t pointers[TABLE_POINTER_BYTES];
    store_be32(pointers, text);
    store_be32(pointers + 4, text + swap->ucode->text_size);
    store_be32(pointers + 8, cached + swap->placement.data);
    store_be32(pointers + 12, cached + swap->placement.data + swap->ucode->data_size);
    place(swap, console);
    cartridge_patch(console, swap->table, pointers, sizeof pointers);
}

void swap_task_ucode(rcpsim_task_t *task, const rcpsim_placement_t *placement)
{
    rcpsim_task_t before = *task;
    ucode_fill_task(NULL, placement, task);
    if (task->flags & RCPSIM_TASK_YIELDED) {
        task->ucode_data = before.ucode_data;
        task->ucode_data_size = before.ucode_data_size;
    }
}

static void redirect_task(const rom_swap_t *swap, rcpsim_console_t *console, rcpsim_task_t *task)
{
    place(swap, console);
    const uint8_t *rdram = rcpsim_console_rdram(console);
    for (ucode_load_t load = {0}; swap->is_loaded && task->type == RCPSIM_TASK_GRAPHICS &&
                                  ucode_load_before(rdram, RCPSIM_RDRAM_SIZE, &load);
         load.address += 8) {
        if (load.text == swap->old_text) {
            uint8_t pair[UCODE_LOAD_BYTES];
            ucode_load_encode(rdram + load.address, &swap->placement, pair);
            cartridge_patch(console, load.address, pair, sizeof pair);
        }
    }
    if (physical_address(task->ucode) == swap->old_text) {
        swap_task_ucode(task, &swap->placement);
    }
}

/* All that a console's note holds. */
typedef union {
    uint64_t note;
    struct {
        uint32_t start;
        uint32_t size : 31;
        uint32_t in_use : 1; /* a task that has yielded keeps the FIFO that it began with */
    };
} moved_fifo_t;

void rom_move_fifo(rcpsim_console_t *console, uint32_t start, uint32_t size)
{
    *cartridge_note(console) = (moved_fifo_t){.start = start, .size = size}.note;
}

void rom_intervene(const void *user, rcpsim_console_t *console, cartridge_moment_t moment)
{
    const rom_swap_t *swap = user;
    if (moment == MOMENT_MASK_WRITTEN) {
        if (swap->table) {
            redirect_table(swap, console);
        }
        return;
    }
    rcpsim_task_t task;
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    if (swap->ucode && !swap->table) {
        redirect_task(swap, console, &task);
    }
    moved_fifo_t fifo = {*cartridge_note(console)};
    if (fifo.size && has_fifo(&task) && (fifo.in_use || !(task.flags & RCPSIM_TASK_YIELDED))) {
        fifo.in_use = true;
        uint32_t own = physical_address(task.output_buff);
        task.output_buff =
            own + fifo.size > physical_address(task.output_buff_size) ? fifo.start : own;
        task.output_buff_size = task.output_buff + fifo.size;
        *cartridge_note(console) = fifo.note;
    }
    rcpsim_task_write(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
}
