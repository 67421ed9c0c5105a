/* Putting what the readers of files made into a console. */
#include "host/base/os.h"
#include "host/job/job.h"

#include <string.h>
#include <sys/param.h>

static rcpsim_result_t check_room(const rcpsim_ucode_t *ucode, uint32_t address, uint32_t end,
                                  rcpsim_error_t *error)
{
    if (address >= RCPSIM_RDRAM_SIZE || end > RCPSIM_RDRAM_SIZE) {
        return BAD_ARGUMENT(error, "%s does not fit in RDRAM from 0x%x on", ucode->name, address);
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_ucode_place(const rcpsim_ucode_t *ucode, rcpsim_console_t *console,
                                   uint32_t address, rcpsim_placement_t *placement,
                                   rcpsim_error_t *error)
{
    rcpsim_placement_t layout = ucode_layout(ucode, address);
    TRY(check_room(ucode, address, layout.end, error));
    memset(rcpsim_console_rdram(console) + layout.text, 0, layout.end - layout.text);
    TRY(rcpsim_console_write(console, layout.text, ucode->text, ucode->text_size, error));
    TRY(rcpsim_console_write(console, layout.data, ucode->data, ucode->data_size, error));
    if (placement) {
        *placement = layout;
    }
    return RCPSIM_OK;
}

static rcpsim_result_t install_both(const rcpsim_ucode_t *ucode, const rcpsim_ucode_t *boot,
                                    rcpsim_console_t *console, uint32_t address,
                                    rcpsim_task_t *task, rcpsim_placement_t *placement,
                                    rcpsim_error_t *error)
{
    rcpsim_placement_t first = ucode_layout(boot, address);
    rcpsim_placement_t second = ucode_layout(ucode, first.end);
    TRY(check_room(ucode, address, second.end, error));
    TRY(rcpsim_ucode_place(boot, console, address, NULL, error));
    TRY(rcpsim_ucode_place(ucode, console, first.end, placement, error));
    ucode_fill_task(&first, &second, task);
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_ucode_install(const rcpsim_ucode_t *ucode, const rcpsim_ucode_t *boot,
                                     rcpsim_console_t *console, uint32_t address,
                                     rcpsim_task_t *task, rcpsim_placement_t *placement,
                                     rcpsim_error_t *error)
{
    rcpsim_ucode_t *bundled = NULL;
    if (!boot) {
        TRY(rcpsim_ucode_open("boot", &bundled, error));
    }
    rcpsim_result_t result =
        install_both(ucode, boot ? boot : bundled, console, address, task, placement, error);
    rcpsim_ucode_close(bundled);
    return result;
}

void rcpsim_ucode_load(const rcpsim_ucode_t *ucode, rcpsim_console_t *console)
{
    uint32_t pc = rcpsim_ucode_text_pc(ucode);
    rcpsim_console_write(console, RCPSIM_DMEM, ucode->data, ucode->data_size, NULL);
    rcpsim_console_write(console, RCPSIM_IMEM + pc, ucode->text,
                         MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE - pc), NULL);
}

bool rcpsim_ucode_identify(const rcpsim_console_t *console, uint32_t address, uint32_t size,
                           rcpsim_ucode_info_t *info)
{
    uint8_t data[RCPSIM_SP_MEMORY_SIZE];
    size = MIN(size, sizeof data);
    if (rcpsim_console_read(console, physical_address(address), data, size, NULL) != RCPSIM_OK) {
        size = 0;
    }
    return ucode_identify(data, size, info);
}

static void copy_memory(const memory_t *memory, rcpsim_console_t *console)
{
    for (uint32_t at = 0, end; at < RCPSIM_RDRAM_SIZE; at = end + MEMORY_PAGE_BYTES) {
        for (end = at; end < RCPSIM_RDRAM_SIZE && memory->page_has_data[end / MEMORY_PAGE_BYTES];) {
            end += MEMORY_PAGE_BYTES;
        }
        if (at < end) {
            os_expect_filling(rcpsim_console_rdram(console) + at, end - at);
            rcpsim_console_write(console, at, memory->rdram + at, end - at, NULL);
        }
    }
    for (uint32_t at = 0; memory->has_hidden && at < MEMORY_HIDDEN_BYTES; at += MEMORY_PAGE_BYTES) {
        if (!all_zero(memory->hidden + at, MEMORY_PAGE_BYTES)) {
            memcpy(rcpsim_console_hidden_bits(console) + at, memory->hidden + at,
                   MEMORY_PAGE_BYTES);
        }
    }
    for (uint32_t at = 0, size; memory_next_sp_run(memory, &at, &size); at += size) {
        rcpsim_console_write(console, RCPSIM_DMEM + at, memory->sp + at, size, NULL);
    }
}

rcpsim_result_t console_from_state(const memory_t *memory, const capture_state_t *state,
                                   const rcpsim_settings_t *settings, rcpsim_console_t **console,
                                   rcpsim_error_t *error)
{
    TRY(rcpsim_console_open(settings, console, error));
    copy_memory(memory, *console);
    rcpsim_console_set_rsp(*console, &state->registers);
    if (state->rdp.size) {
        rcpsim_console_restore_rdp(*console, state->rdp.bytes, state->rdp.size, NULL);
    }
    return RCPSIM_OK;
}

void memory_from_console(memory_t *memory, rcpsim_console_t *console)
{
    memory_write(memory, 0, rcpsim_console_rdram(console), RCPSIM_RDRAM_SIZE);
    memcpy(memory->hidden, rcpsim_console_hidden_bits(console), sizeof memory->hidden);
    memory->has_hidden = true;
    rcpsim_console_read(console, RCPSIM_DMEM, memory->sp, sizeof memory->sp, NULL);
    for (uint32_t i = 0; i < MEMORY_SP_BYTES; i++) {
        memory->sp_loaded[i] = memory->sp[i] || rcpsim_console_was_loaded(console, RCPSIM_DMEM + i);
    }
}
