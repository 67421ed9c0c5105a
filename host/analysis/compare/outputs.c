#include "host/analysis/compare/outputs.h"

#include "host/base/os.h"

#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdio.h>
#include <sys/param.h>

enum { RETURN_REGISTER = 31 };

static void hash_in(uint64_t *hash, uint64_t value)
{
    *hash = ((*hash ^ value) + 1) * 0x9E3779B97F4A7C15u;
    *hash ^= *hash >> 32;
}

static void record(rcpsim_outputs_t *outputs, outputs_list_t *list, uint64_t value)
{
    hash_in(&list->hash, value);
    if (!outputs->keeps) {
        return;
    }
    if (array_grow(&list->items, list->count, sizeof value)) {
        list->items[list->count++] = value;
    } else {
        outputs->failed = true;
    }
}

static void mark(outputs_map_t *map, uint32_t start, uint32_t end, bool set)
{
    for (uint32_t at = start, next; at < MIN(end, RCPSIM_RDRAM_SIZE); at = next) {
        next = MIN(end, (at | 63) + 1);
        uint64_t bits = UINT64_MAX >> (64 - (next - at)) << at % 64;
        map->bits[at / 64] = set ? map->bits[at / 64] | bits : map->bits[at / 64] & ~bits;
    }
}

static void end_task(rcpsim_outputs_t *outputs)
{
    outputs_shadow_t *shadow = outputs->shadow;
    mark(&shadow->written, outputs->stack.start, outputs->stack.end, false);
    mark(&shadow->written, outputs->yield.start, outputs->yield.end, false);
    mark(&shadow->written, outputs->fifo.start, outputs->uses_fifo ? outputs->fifo.end : 0, false);
    for (uint32_t i = 0; i < COUNT_OF(shadow->written.bits); i++) {
        for (uint64_t *bits = &shadow->written.bits[i]; *bits; *bits &= *bits - 1) {
            uint32_t at = 64 * i + __builtin_ctzll(*bits);
            if (shadow->after[at] != shadow->before[at]) {
                record(outputs, &outputs->changes,
                       OUTPUTS_CHANGE(outputs->task, at, shadow->after[at]));
            }
        }
    }
}

static outputs_range_t range_of(uint32_t address, uint32_t size)
{
    address %= RCPSIM_RDRAM_SIZE;
    return (outputs_range_t){address, size < RCPSIM_RDRAM_SIZE ? address + size : address};
}

static void start_task(rcpsim_outputs_t *outputs)
{
    end_task(outputs);
    outputs->task++;
    rcpsim_task_t task = {0};
    rcpsim_task_read(outputs->console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    outputs->stack = range_of(task.dram_stack, task.dram_stack_size);
    outputs->yield = range_of(task.yield_data_ptr, task.yield_data_size);
    outputs->fifo = (outputs_range_t){task.output_buff % RCPSIM_RDRAM_SIZE,
                                      (task.output_buff_size - 1) % RCPSIM_RDRAM_SIZE + 1};
    outputs->uses_fifo = false;
}

void outputs_each_byte(const rcpsim_dma_t *burst, outputs_visitor_t *visit, void *user)
{
    for (uint32_t i = 0; i < burst->row_bytes && burst->memory_address < RCPSIM_SP_MEMORY_SIZE;
         i++) {
        if (burst->rdram_address + i < RCPSIM_RDRAM_SIZE) {
            visit(user, (burst->memory_address + i) % RCPSIM_SP_MEMORY_SIZE,
                  burst->rdram_address + i);
        }
    }
}

static void note_written(void *user, uint32_t dmem_offset, uint32_t address)
{
    rcpsim_outputs_t *outputs = user;
    outputs_shadow_t *shadow = outputs->shadow;
    if (!outputs_has(&shadow->written, address)) {
        mark(&shadow->written, address, address + 1, true);
        rcpsim_console_read(outputs->console, address, &shadow->before[address], 1, NULL);
    }
    shadow->after[address] = rcpsim_console_dmem(outputs->console)[dmem_offset];
}

/* Commands count as the RDP meets them, and not as bytes in whichever buffer. */
static void note_commands(rcpsim_outputs_t *outputs, uint32_t start, uint32_t end)
{
    mark(&outputs->shadow->written, start, end, false);
    outputs->uses_fifo |=
        outputs->fifo.start && start >= outputs->fifo.start && end <= outputs->fifo.end;
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    rcpsim_outputs_t *outputs = user;
    outputs_map_t *drawn = &outputs->shadow->drawn;
    if (event->kind == RCPSIM_EVENT_TASK_START) {
        start_task(outputs);
    } else if (event->kind == RCPSIM_EVENT_DMA_BURST && event->dma.to_rdram) {
        outputs_each_byte(&event->dma, note_written, outputs);
    } else if (event->kind == RCPSIM_EVENT_RDP_TRANSFER && !event->transfer.from_dmem) {
        note_commands(outputs, event->transfer.start, event->transfer.end);
    } else if (event->kind == RCPSIM_EVENT_RDP_FETCH && !event->fetch.from_dmem) {
        note_commands(outputs, event->fetch.address, event->fetch.address + event->fetch.size);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        for (uint32_t i = 0; i < event->command.word_count; i++) {
            record(outputs, &outputs->words, event->command.words[i]);
        }
    } else if (event->kind == RCPSIM_EVENT_SOUND) {
        for (const int16_t *pair = event->sound.samples;
             pair < event->sound.samples + 2 * event->sound.count; pair += 2) {
            record(outputs, &outputs->sound, (uint32_t)(uint16_t)pair[0] << 16 | (uint16_t)pair[1]);
        }
    } else if (event->kind == RCPSIM_EVENT_RDP_SPAN && event->span.written) {
        mark(drawn, event->span.address, event->span.address + event->span.size, true);
        mark(drawn, event->span.depth_address, event->span.depth_address + event->span.depth_size,
             true);
    }
}

rcpsim_result_t rcpsim_outputs_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                    rcpsim_outputs_t **outputs, rcpsim_error_t *error)
{
    rcpsim_outputs_t *made = calloc(1, sizeof *made);
    if (!made || !(made->shadow = os_map(sizeof *made->shadow))) {
        free(made);
        return NO_MEMORY(error);
    }
    made->console = console;
    made->job = job;
    made->kind = rcpsim_job_kind(job);
    memcpy(made->first_dmem, rcpsim_console_dmem(console), sizeof made->first_dmem);
    rcpsim_result_t result = rcpsim_console_observe(
        console,
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_SOUND),
        observe, made, error);
    if (result != RCPSIM_OK) {
        rcpsim_outputs_close(made);
        return result;
    }
    *outputs = made;
    return RCPSIM_OK;
}

bool outputs_include_dmem(const rcpsim_outputs_t *outputs)
{
    return outputs->kind == RCPSIM_JOB_PROGRAM || outputs->kind == RCPSIM_JOB_CALL;
}

bool outputs_register_name(uint32_t index, char name[16])
{
    static const char *const OTHERS[] = {"acc_h", "acc_m", "acc_l", "vco", "vcc", "vce"};
    /* Where a call returns to is not its own doing. */
    index += index >= RETURN_REGISTER;
    if (index < 64 + COUNT_OF(OTHERS)) {
        snprintf(name, 16, "%s", index < 64 ? rcpsim_rsp_register_name(index) : OTHERS[index - 64]);
    }
    return index < 64 + COUNT_OF(OTHERS);
}

/* A ROM stops in the middle of later frames, so only the image on show is finished. */
static void keep_shown_image(rcpsim_outputs_t *outputs)
{
    rcpsim_image_t image;
    memset(&outputs->shadow->drawn, 0, sizeof outputs->shadow->drawn);
    if (rcpsim_console_shown_image(outputs->console, &image)) {
        mark(&outputs->shadow->drawn, image.address,
             image.address + (image.width * image.height << image.size) / 2, true);
    }
}

static void hash_what_is_left(const rcpsim_outputs_t *outputs, uint64_t *hash)
{
    const outputs_map_t *drawn = &outputs->shadow->drawn;
    const uint8_t *dmem = rcpsim_console_dmem(outputs->console);
    for (uint32_t i = 0; i < COUNT_OF(drawn->bits); i++) {
        uint8_t bytes[64];
        if (drawn->bits[i]) {
            rcpsim_console_read(outputs->console, 64 * i, bytes, sizeof bytes, NULL);
        }
        for (uint64_t bits = drawn->bits[i]; bits; bits &= bits - 1) {
            uint32_t at = __builtin_ctzll(bits);
            hash_in(hash, OUTPUTS_CHANGE(0, 64 * i + at, bytes[at]));
        }
    }
    for (uint32_t at = 0; outputs_include_dmem(outputs) && at < RCPSIM_SP_MEMORY_SIZE; at++) {
        if (dmem[at] != outputs->first_dmem[at]) {
            hash_in(hash, OUTPUTS_CHANGE(1, at, dmem[at]));
        }
    }
    char name[16];
    for (uint32_t i = 0; outputs->kind == RCPSIM_JOB_CALL && outputs_register_name(i, name); i++) {
        rcpsim_values_t values = {0};
        rcpsim_job_inspect(outputs->job, outputs->console, name, &values, NULL);
        for (uint32_t item = 0; item < values.count; item++) {
            hash_in(hash, values.items[item]);
        }
    }
}

rcpsim_result_t rcpsim_outputs_finish(rcpsim_outputs_t *outputs, uint64_t *hash,
                                      rcpsim_error_t *error)
{
    *hash = 0;
    if (outputs->kind == RCPSIM_JOB_ROM) {
        keep_shown_image(outputs);
    } else {
        end_task(outputs);
        hash_in(hash, outputs->words.hash);
        hash_in(hash, outputs->changes.hash);
    }
    hash_what_is_left(outputs, hash);
    return outputs->failed ? NO_MEMORY(error) : RCPSIM_OK;
}

void rcpsim_outputs_close(rcpsim_outputs_t *outputs)
{
    if (!outputs) {
        return;
    }
    rcpsim_console_observe(outputs->console, 0, observe, outputs, NULL);
    os_unmap(outputs->shadow, sizeof *outputs->shadow);
    free(outputs->words.items);
    free(outputs->changes.items);
    free(outputs->sound.items);
    free(outputs);
}
