#include "host/formats/image.h"

#include "host/formats/task_search.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    SMALL_RDRAM_BYTES = 4 << 20,
    MUPEN_RDRAM_OFFSET = 0x1BC,
    PROJECT64_RDRAM_OFFSET = 0x75C,
    PROJECT64_OLD_MARK = 0x23D8A6C8,
    PROJECT64_NEW_MARK = 0x25EF3FAC,
    RETURN_INSTRUCTION = 0x03E00008,
    TASK_EVIDENCE = 16,
    CLEAR_MAJORITY = 4,
};

static const char MUPEN_MARK[] = "M64+SAVE";
static const char RETROARCH_MARK[] = "RASTATE";

uint32_t load_le32(const uint8_t *bytes)
{
    return __builtin_bswap32(load_be32(bytes));
}

void swap_words(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i + 4 <= size; i += 4) {
        store_be32(to + i, load_le32(from + i));
    }
}

/* `size` is a whole number of pages. */
static void write_swapped(memory_t *memory, uint32_t address, const uint8_t *bytes, uint32_t size)
{
    for (uint32_t done = 0; done < size; done += MEMORY_PAGE_BYTES) {
        uint8_t page[MEMORY_PAGE_BYTES];
        swap_words(page, bytes + done, sizeof page);
        memory_write(memory, address + done, page, sizeof page);
    }
}

bool state_recognise(const file_t *file)
{
    uint32_t mark = file->size >= 8 ? load_le32(file->bytes) : 0;
    return file_starts_with(file, MUPEN_MARK) || file_starts_with(file, RETROARCH_MARK) ||
           mark == PROJECT64_OLD_MARK || mark == PROJECT64_NEW_MARK;
}

/* RetroArch wraps a core's state in blocks: a tag, a size, and the bytes padded to 8. */
static rcpsim_result_t find_core_state(const file_t *file, file_t *core, rcpsim_error_t *error)
{
    for (size_t at = 8; at + 8 <= file->size; at += 8 + (core->size + 7) / 8 * 8) {
        *core = (file_t){file->path, file->bytes + at + 8, load_le32(file->bytes + at + 4)};
        if (memcmp(file->bytes + at, "MEM ", 4) == 0 && core->size <= file->size - at - 8) {
            return file_starts_with(core, MUPEN_MARK)
                       ? RCPSIM_OK
                       : BAD_FORMAT(
                             error,
                             "%s: the RetroArch save state is from another core than mupen64plus",
                             file->path);
        }
    }
    return BAD_FORMAT(error, "%s: the RetroArch save state is truncated", file->path);
}

rcpsim_result_t state_read(const file_t *file, memory_t *memory, rcpsim_error_t *error)
{
    file_t core;
    if (file_starts_with(file, RETROARCH_MARK)) {
        TRY(find_core_state(file, &core, error));
        file = &core;
    }
    bool mupen = file_starts_with(file, MUPEN_MARK);
    uint32_t rdram_size = mupen ? RCPSIM_RDRAM_SIZE : load_le32(file->bytes + 4);
    if (rdram_size != SMALL_RDRAM_BYTES && rdram_size != RCPSIM_RDRAM_SIZE) {
        return BAD_FORMAT(error, "%s: the save state claims 0x%x bytes of RDRAM, not 4 or 8 MiB",
                          file->path, rdram_size);
    }
    size_t offset = mupen ? MUPEN_RDRAM_OFFSET : PROJECT64_RDRAM_OFFSET;
    if (file->size < offset + rdram_size + MEMORY_SP_BYTES) {
        return BAD_FORMAT(error, "%s: the %s save state is truncated", file->path,
                          mupen ? "mupen64plus" : "Project64");
    }
    if (load_le32(file->bytes) == PROJECT64_NEW_MARK) {
        offset = file->size - rdram_size - MEMORY_SP_BYTES;
    }
    write_swapped(memory, 0, file->bytes + offset, rdram_size);
    write_swapped(memory, RCPSIM_DMEM, file->bytes + offset + rdram_size, MEMORY_SP_BYTES);
    return RCPSIM_OK;
}

bool dump_recognise(const file_t *file)
{
    return file->size == SMALL_RDRAM_BYTES || file->size == RCPSIM_RDRAM_SIZE;
}

/* How much the dump looks like a game when read in one order: routines end, and tasks exist. */
static size_t evidence_for(const file_t *file, byte_order_t order)
{
    size_t evidence = 0;
    for (size_t at = 0; at + RCPSIM_TASK_SIZE <= file->size; at += 4) {
        const uint8_t *bytes = file->bytes + at;
        uint32_t word = order == ORDER_BIG ? load_be32(bytes) : load_le32(bytes);
        evidence += word == RETURN_INSTRUCTION;
        if (at % 8 == 0 && (word == RCPSIM_TASK_GRAPHICS || word == RCPSIM_TASK_AUDIO)) {
            uint8_t swapped[RCPSIM_TASK_SIZE];
            swap_words(swapped, bytes, sizeof swapped);
            evidence += task_is_plausible(order == ORDER_BIG ? bytes : swapped) ? TASK_EVIDENCE : 0;
        }
    }
    return evidence;
}

rcpsim_result_t dump_read(const file_t *file, byte_order_t order, memory_t *memory,
                          rcpsim_error_t *error)
{
    if (order == ORDER_UNKNOWN) {
        size_t big = evidence_for(file, ORDER_BIG);
        size_t swapped = evidence_for(file, ORDER_SWAPPED);
        if (big <= CLEAR_MAJORITY * swapped && swapped <= CLEAR_MAJORITY * big) {
            return BAD_ARGUMENT(error,
                                "%s: the dump's byte order is unclear, so choose one: --byte-order "
                                "big (ares, Project64) or --byte-order swapped (mupen64plus)",
                                file->path);
        }
        order = big > swapped ? ORDER_BIG : ORDER_SWAPPED;
    }
    if (order == ORDER_BIG) {
        memory_write(memory, 0, file->bytes, file->size);
    } else {
        write_swapped(memory, 0, file->bytes, (uint32_t)file->size);
    }
    return RCPSIM_OK;
}
