/* What open microcode holds, and putting it in a console. */
#include "host/formats/ucode.h"

#include <string.h>
#include <sys/param.h>

/* Boot code and LoadUcode copy this much whatever the real sizes are. */
enum { CUSTOMARY_TEXT_BYTES = 0x1000, CUSTOMARY_DATA_BYTES = 0x800, PLACEMENT_ALIGNMENT = 16 };

const char *rcpsim_ucode_name(const rcpsim_ucode_t *ucode)
{
    return ucode->name;
}

const char *rcpsim_ucode_path(const rcpsim_ucode_t *ucode)
{
    return ucode->path;
}

const rcpsim_ucode_info_t *rcpsim_ucode_info(const rcpsim_ucode_t *ucode)
{
    return &ucode->info;
}

const uint8_t *rcpsim_ucode_text(const rcpsim_ucode_t *ucode, size_t *size)
{
    *size = ucode->text_size;
    return ucode->text;
}

const uint8_t *rcpsim_ucode_data(const rcpsim_ucode_t *ucode, size_t *size)
{
    *size = ucode->data_size;
    return ucode->data;
}

const uint8_t *rcpsim_ucode_elf(const rcpsim_ucode_t *ucode, size_t *size)
{
    *size = ucode->elf.file.size;
    return ucode->elf.file.bytes;
}

uint32_t rcpsim_ucode_text_pc(const rcpsim_ucode_t *ucode)
{
    return ucode->sections[0].address & UCODE_PC_MASK;
}

rcpsim_placement_t ucode_layout(const rcpsim_ucode_t *ucode, uint32_t address)
{
    rcpsim_placement_t placement = {
        .text = round_up(address, PLACEMENT_ALIGNMENT),
        .text_size = round_up(ucode->text_size, 8),
        .data_size = ucode->data_size ? round_up(ucode->data_size, 8) : 8,
    };
    placement.data = placement.text + round_up(ucode->text_size, CUSTOMARY_TEXT_BYTES);
    placement.end = placement.data + round_up(placement.data_size, CUSTOMARY_DATA_BYTES);
    return placement;
}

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

void ucode_fill_task(const rcpsim_placement_t *boot, const rcpsim_placement_t *ucode,
                     rcpsim_task_t *task)
{
    if (boot) {
        task->ucode_boot = boot->text;
        task->ucode_boot_size = boot->text_size;
    }
    if (ucode) {
        task->ucode = ucode->text;
        task->ucode_size = MIN(ucode->text_size, CUSTOMARY_TEXT_BYTES);
        task->ucode_data = ucode->data;
        task->ucode_data_size = ucode->data_size;
    }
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
