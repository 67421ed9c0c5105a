#include "gdb/addresses.h"

#include "gdb/helper_elf.h"
#include "gdb/label_elf.h"

#include <stdlib.h>
#include <string.h>

#define PHYSICAL_MASK 0x1FFFFFFFu

/* Bits 16 to 23 of an address tell apart code that shares IMEM. */
#define BANK_SIZE 0x10000u
#define BANK_COUNT 256u

static const code_file_t *file_of(const addresses_t *addresses, const rcpsim_ucode_t *ucode)
{
    for (uint32_t i = 0; i < addresses->file_count; i++) {
        if (addresses->files[i].ucode == ucode) {
            return &addresses->files[i];
        }
    }
    return NULL;
}

/* `new_name` is as long as `name`. */
static void rename_in(code_file_t *file, const char *name, const char *new_name)
{
    size_t size = strlen(name) + 1;
    for (uint8_t *at; file->elf && (at = memmem(file->elf, file->size, name, size));) {
        memcpy(at, new_name, size);
    }
}

static void copy_elf(code_file_t *file, bool boot)
{
    const uint8_t *elf = rcpsim_ucode_elf(file->ucode, &file->size);
    file->elf = elf ? malloc(file->size) : NULL;
    if (file->elf) {
        memcpy(file->elf, elf, file->size);
    }
    /* GDB 13 finds no lines for KSEG addresses, such as libdragon's, while it sees this index. */
    rename_in(file, ".debug_aranges", ".debug_ignored");
    if (boot) {
        /* GDB prefers the current file's names, and a task begins in its boot code. */
        rename_in(file, "_start", "_boot_");
    }
}

static void add_file(addresses_t *addresses, const rcpsim_overlay_t *first, bool boot,
                     uint32_t *free_bank)
{
    uint32_t banks = 1;
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(addresses->symbols, i)); i++) {
        uint32_t bank = overlay->address / BANK_SIZE % BANK_COUNT;
        banks = overlay->ucode == first->ucode && bank >= banks ? bank + 1 : banks;
    }
    if (addresses->file_count == ADDRESSES_FILES_MAX - 1 || *free_bank + banks > BANK_COUNT) {
        return;
    }
    code_file_t *file = &addresses->files[addresses->file_count++];
    file->ucode = first->ucode;
    copy_elf(file, boot);
    if (*free_bank) {
        file->shift = *free_bank * BANK_SIZE + (first->address < RCPSIM_DMEM ? RCPSIM_DMEM : 0);
    }
    *free_bank += banks;
}

/* The task's own text, or else the first. */
static const rcpsim_overlay_t *main_text(const rcpsim_job_t *job)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    rcpsim_task_t task;
    bool is_task = rcpsim_job_task(job, NULL, &task);
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; is_task && (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        if (overlay->origin == (task.ucode & PHYSICAL_MASK)) {
            return overlay;
        }
    }
    return rcpsim_symbols_overlay(symbols, 0);
}

static bool is_boot_code(const rcpsim_job_t *job, const rcpsim_overlay_t *overlay)
{
    rcpsim_task_t task;
    return rcpsim_job_task(job, NULL, &task) &&
           overlay->origin == (task.ucode_boot & PHYSICAL_MASK);
}

static bool add_code_files(addresses_t *addresses, const rcpsim_job_t *job)
{
    code_file_t *program = &addresses->files[0];
    const rcpsim_overlay_t *overlay = main_text(job);
    if (!overlay || !rcpsim_ucode_elf(overlay->ucode, &program->size)) {
        addresses->labels_only = true;
        program->elf = label_elf_make(addresses->symbols, &program->size);
        addresses->file_count = 1;
        return program->elf != NULL;
    }
    uint32_t free_bank = 0;
    add_file(addresses, overlay, false, &free_bank);
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(addresses->symbols, i)); i++) {
        if (!file_of(addresses, overlay->ucode)) {
            add_file(addresses, overlay, is_boot_code(job, overlay), &free_bank);
        }
    }
    return program->elf != NULL;
}

bool addresses_open(addresses_t *addresses, const rcpsim_job_t *job)
{
    *addresses = (addresses_t){.symbols = rcpsim_job_symbols(job)};
    if (!add_code_files(addresses, job)) {
        return false;
    }
    code_file_t *helper = &addresses->files[addresses->file_count++];
    helper->elf = helper_elf_make(addresses->symbols, &helper->size);
    return helper->elf != NULL;
}

void addresses_close(addresses_t *addresses)
{
    for (uint32_t i = 0; i < addresses->file_count; i++) {
        free(addresses->files[i].elf);
    }
}

static uint32_t overlay_address(const addresses_t *addresses, uint32_t index)
{
    if (addresses->labels_only) {
        return label_elf_address(addresses->symbols, index);
    }
    const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(addresses->symbols, index);
    const code_file_t *file = file_of(addresses, overlay->ucode);
    return overlay->address + (file ? file->shift : 0);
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
