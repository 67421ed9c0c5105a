/* What open microcode holds, and how it lies in RDRAM. */
#include "host/formats/ucode.h"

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
