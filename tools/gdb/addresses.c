#include "gdb/addresses.h"

#include "gdb/label_elf.h"

#include <stdlib.h>

#define PHYSICAL_MASK 0x1FFFFFFFu

bool addresses_open(addresses_t *addresses, const rcpsim_job_t *job)
{
    *addresses = (addresses_t){.symbols = rcpsim_job_symbols(job)};
    /* GDB takes one file from its target, so it gets the largest microcode's. */
    size_t largest = 0;
    rcpsim_task_t task;
    bool is_task = rcpsim_job_task(job, NULL, &task);
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(addresses->symbols, i)); i++) {
        size_t size;
        rcpsim_ucode_text(overlay->ucode, &size);
        bool boot = is_task && overlay->origin == (task.ucode_boot & PHYSICAL_MASK);
        if (size > largest && !boot) {
            largest = size;
            addresses->elf = rcpsim_ucode_elf(overlay->ucode, &addresses->elf_size);
        }
    }
    if (!addresses->elf) {
        addresses->made_elf = label_elf_make(addresses->symbols, &addresses->elf_size);
        addresses->elf = addresses->made_elf;
    }
    return addresses->elf != NULL;
}

void addresses_close(addresses_t *addresses)
{
    free(addresses->made_elf);
}

static uint32_t overlay_address(const addresses_t *addresses, uint32_t index)
{
    return addresses->made_elf ? label_elf_address(addresses->symbols, index)
                               : rcpsim_symbols_overlay(addresses->symbols, index)->address;
}

uint32_t addresses_of_code(const addresses_t *addresses, const rcpsim_console_t *console,
                           uint32_t pc)
{
    rcpsim_place_t place;
    if (!rcpsim_symbols_locate(addresses->symbols, pc, rcpsim_console_code_origin(console, pc),
                               &place)) {
        return RCPSIM_IMEM + pc;
    }
    return overlay_address(addresses, place.overlay) + pc -
           rcpsim_symbols_overlay(addresses->symbols, place.overlay)->pc;
}

const rcpsim_overlay_t *addresses_overlay_at(const addresses_t *addresses, uint32_t address,
                                             uint32_t *offset)
{
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(addresses->symbols, i)); i++) {
        *offset = address - overlay_address(addresses, i);
        if (*offset < overlay->size) {
            break;
        }
    }
    return overlay;
}

uint32_t addresses_physical(uint32_t address)
{
    const uint32_t sp_size = 2 * RCPSIM_SP_MEMORY_SIZE;
    /* Small numbers are what the RSP's own registers hold. */
    if (address < sp_size || (address & PHYSICAL_MASK) >> 24 == RCPSIM_DMEM >> 24) {
        return RCPSIM_DMEM + address % sp_size;
    }
    address &= PHYSICAL_MASK;
    return address < RCPSIM_RDRAM_SIZE ? address : ADDRESS_NOWHERE;
}

bool addresses_read(const addresses_t *addresses, const rcpsim_console_t *console, uint32_t address,
                    uint8_t *byte)
{
    uint32_t offset, word = address & ~3u;
    const rcpsim_overlay_t *overlay = addresses_overlay_at(addresses, address, &offset);
    if (overlay) {
        uint32_t pc = word % RCPSIM_SP_MEMORY_SIZE;
        if (!rcpsim_console_was_loaded(console, RCPSIM_IMEM + pc) ||
            addresses_of_code(addresses, console, pc) != word) {
            *byte = overlay->code[offset];
            return true;
        }
    }
    return rcpsim_console_read(console, addresses_physical(address), byte, 1, NULL) == RCPSIM_OK;
}
