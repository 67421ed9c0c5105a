#include "host/formats/task_search.h"

#include "host/formats/ucode.h"

#include <rcpsim/util/bytes.h>

#include <stdio.h>
#include <string.h>

enum { TASK_WORDS = RCPSIM_TASK_SIZE / 4, CHOICES_SHOWN = 8, FLAGS_LIMIT = 0x100 };

_Static_assert(sizeof(rcpsim_task_t) == RCPSIM_TASK_SIZE, "converted as an array of words");

rcpsim_task_t task_decode(const uint8_t bytes[RCPSIM_TASK_SIZE])
{
    uint32_t words[TASK_WORDS];
    for (size_t i = 0; i < TASK_WORDS; i++) {
        words[i] = load_be32(bytes + 4 * i);
    }
    rcpsim_task_t task;
    memcpy(&task, words, sizeof task);
    return task;
}

void task_encode(const rcpsim_task_t *task, uint8_t bytes[RCPSIM_TASK_SIZE])
{
    uint32_t words[TASK_WORDS];
    memcpy(words, task, sizeof words);
    for (size_t i = 0; i < TASK_WORDS; i++) {
        store_be32(bytes + 4 * i, words[i]);
    }
}

static bool is_pointer_or_null(uint32_t value)
{
    return value % 8 == 0 && physical_address(value) < RCPSIM_RDRAM_SIZE;
}

static bool is_pointer(uint32_t value)
{
    return is_pointer_or_null(value) && physical_address(value) != 0;
}

bool task_is_plausible(const uint8_t bytes[RCPSIM_TASK_SIZE])
{
    uint32_t type = load_be32(bytes);
    if (type != RCPSIM_TASK_GRAPHICS && type != RCPSIM_TASK_AUDIO) {
        return false;
    }
    rcpsim_task_t task = task_decode(bytes);
    bool has_microcode = is_pointer(task.ucode_boot) && task.ucode_boot_size >= 8 &&
                         task.ucode_boot_size <= RCPSIM_SP_MEMORY_SIZE && is_pointer(task.ucode) &&
                         is_pointer(task.ucode_data) &&
                         task.ucode_data_size <= RCPSIM_SP_MEMORY_SIZE;
    /* A frame that a tool made may leave the microcode for --ucode to fill in. */
    bool awaits_microcode =
        !(task.ucode_boot | task.ucode_boot_size | task.ucode | task.ucode_data) &&
        is_pointer(task.output_buff) && task.output_buff_size > task.output_buff &&
        task.output_buff_size % 8 == 0 &&
        physical_address(task.output_buff_size) <= RCPSIM_RDRAM_SIZE;
    return (has_microcode || awaits_microcode) && task.flags < FLAGS_LIMIT &&
           is_pointer(task.data_ptr) && is_pointer_or_null(task.dram_stack) &&
           is_pointer_or_null(task.output_buff) && is_pointer_or_null(task.yield_data_ptr);
}

/* The OS keeps a copy of the latest task, with its pointers made physical. */
static bool same_work(const rcpsim_task_t *a, const rcpsim_task_t *b)
{
    return physical_address(a->data_ptr) == physical_address(b->data_ptr) &&
           physical_address(a->ucode) == physical_address(b->ucode) &&
           physical_address(a->output_buff) == physical_address(b->output_buff);
}

typedef struct {
    uint32_t addresses[CHOICES_SHOWN];
    rcpsim_task_t tasks[CHOICES_SHOWN];
    size_t count;
    bool more;
} choices_t;

static void consider(choices_t *choices, const memory_t *memory, uint32_t address, uint32_t type)
{
    const uint8_t *bytes = memory_at(memory, address, RCPSIM_TASK_SIZE);
    if (load_be32(bytes) != type || !task_is_plausible(bytes)) {
        return;
    }
    rcpsim_task_t task = task_decode(bytes);
    for (size_t i = 0; i < choices->count; i++) {
        if (same_work(&choices->tasks[i], &task)) {
            /* The copy of a resumed task points at its yield buffer, and cannot start afresh. */
            if (choices->tasks[i].flags & RCPSIM_TASK_YIELDED) {
                choices->addresses[i] = address;
                choices->tasks[i] = task;
            }
            return;
        }
    }
    if (choices->count == CHOICES_SHOWN) {
        choices->more = true;
        return;
    }
    choices->addresses[choices->count] = address;
    choices->tasks[choices->count++] = task;
}

static choices_t scan_rdram(const memory_t *memory, uint32_t type)
{
    choices_t choices = {0};
    for (uint32_t at = 0; at <= RCPSIM_RDRAM_SIZE - RCPSIM_TASK_SIZE; at += 8) {
        if (memory->page_has_data[at / MEMORY_PAGE_BYTES]) {
            consider(&choices, memory, at, type);
        }
    }
    return choices;
}

static rcpsim_result_t list_choices(const choices_t *choices, const memory_t *memory,
                                    const char *path, rcpsim_error_t *error)
{
    char list[CHOICES_SHOWN * 96] = "";
    for (size_t i = 0; i < choices->count; i++) {
        const rcpsim_task_t *task = &choices->tasks[i];
        const uint8_t *data =
            memory_at(memory, physical_address(task->ucode_data), task->ucode_data_size);
        rcpsim_ucode_info_t info = {0};
        if (data) {
            ucode_identify(data, task->ucode_data_size, &info);
        }
        snprintf(list + strlen(list), sizeof list - strlen(list),
                 "%s--task 0x%x (%s microcode, list at 0x%x)", i ? ", " : "", choices->addresses[i],
                 task->type == RCPSIM_TASK_AUDIO ? "audio" : rcpsim_family_name(info.family),
                 physical_address(task->data_ptr));
    }
    return BAD_ARGUMENT(error, "%s: several tasks fit, so choose one: %s%s", path, list,
                        choices->more ? ", and more" : "");
}

rcpsim_result_t task_search(const memory_t *memory, const char *path, uint32_t *address,
                            rcpsim_error_t *error)
{
    choices_t in_dmem = {0};
    consider(&in_dmem, memory, RCPSIM_TASK_IN_DMEM, RCPSIM_TASK_GRAPHICS);
    choices_t choices = scan_rdram(memory, RCPSIM_TASK_GRAPHICS);
    if (in_dmem.count) {
        /* Microcode changes its copy as it runs, so the original is better if it is there. */
        *address = RCPSIM_TASK_IN_DMEM;
        for (size_t i = 0; i < choices.count; i++) {
            if (same_work(&choices.tasks[i], &in_dmem.tasks[0])) {
                *address = choices.addresses[i];
            }
        }
        return RCPSIM_OK;
    }
    if (choices.count == 0) {
        choices = scan_rdram(memory, RCPSIM_TASK_AUDIO);
    }
    if (choices.count == 0) {
        consider(&choices, memory, RCPSIM_TASK_IN_DMEM, RCPSIM_TASK_AUDIO);
    }
    if (choices.count == 0) {
        return BAD_ARGUMENT(error,
                            "%s: no OSTask found in its memory: give --task ADDR, or --dl ADDR to "
                            "run a display list",
                            path);
    }
    *address = choices.addresses[0];
    return choices.count == 1 ? RCPSIM_OK : list_choices(&choices, memory, path, error);
}
