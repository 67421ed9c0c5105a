#include "host/formats/kind.h"

#include "host/formats/archive.h"
#include "host/formats/capture_file.h"
#include "host/formats/elf_file.h"
#include "host/formats/image.h"
#include "host/formats/rdp_dump.h"
#include "host/formats/rom.h"
#include "host/formats/text.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

enum { MARK_BYTES = 8, CLEAR_MAJORITY = 4 };

static bool has_frame_mark(const file_t *file)
{
    return state_recognise(file) || capture_recognise(file) || rdp_dump_recognise(file) ||
           archive_recognise(file);
}

static bool has_swapped_mark(const file_t *file)
{
    uint8_t mark[MARK_BYTES] = {0};
    swap_words(mark, file->bytes, file->size < sizeof mark ? file->size : sizeof mark);
    file_t swapped = {file->path, mark, sizeof mark};
    return has_frame_mark(&swapped) || elf_file_recognise(&swapped);
}

rcpsim_result_t kind_refuse_unreadable(const file_t *file, rcpsim_error_t *error)
{
    static const struct {
        const char *mark, *cause;
    } KNOWN[] = {
        {"BST1", "ares save states cannot be read: export memory from ares instead"},
        {"RDPD", "only version 2 of the RDP dump format can be read"},
    };
    if (file->size == 0) {
        return BAD_FORMAT(error, "%s: the file is empty", file->path);
    }
    for (size_t i = 0; file->size >= 4 && i < COUNT_OF(KNOWN); i++) {
        if (memcmp(file->bytes, KNOWN[i].mark, 4) == 0) {
            return BAD_FORMAT(error, "%s: %s", file->path, KNOWN[i].cause);
        }
    }
    if (has_swapped_mark(file)) {
        return BAD_FORMAT(error, "%s: wrong byte order: the bytes of each word have been swapped",
                          file->path);
    }
    return RCPSIM_OK;
}

/* A return, a break or a move to or from COP0: no microcode is without some. */
static bool is_telltale(uint32_t word)
{
    return word == 0x03E00008 || word == 0x0000000D || (word & 0xFF6087FF) == 0x40000000;
}

static bool code_is_swapped(const file_t *file)
{
    size_t big = 0;
    size_t swapped = 0;
    for (size_t at = 0; at < file->size; at += 4) {
        uint32_t little = load_le32(file->bytes + at);
        big += is_telltale(load_be32(file->bytes + at));
        swapped += is_telltale(little) || is_telltale(little << 16 | little >> 16);
    }
    return swapped > CLEAR_MAJORITY * big + 1;
}

static bool is_text(const file_t *file)
{
    size_t printable = 0;
    while (printable < file->size && file->bytes[printable] >= '\t' &&
           file->bytes[printable] < 0x7F) {
        printable++;
    }
    return printable == file->size && file->size > 4;
}

rcpsim_result_t kind_require_raw_code(const file_t *file, rcpsim_error_t *error)
{
    const char *path = file->path;
    if (has_frame_mark(file) || dump_recognise(file)) {
        return BAD_FORMAT(error, "%s: this is a dump, save state or capture, not microcode", path);
    }
    if (rom_recognise(file)) {
        return BAD_FORMAT(error, "%s: this is a ROM, not microcode", path);
    }
    TRY(kind_refuse_unreadable(file, error));
    if (is_text(file)) {
        return BAD_FORMAT(error, "%s: this is text, not assembled microcode", path);
    }
    if (file->size > LIMIT_UCODE_TEXT_BYTES) {
        return OVER_LIMIT(error, "%s: not an ELF file, and too large for raw code (over %d KiB)",
                          path, LIMIT_UCODE_TEXT_BYTES >> 10);
    }
    if (file->size % 4) {
        return BAD_FORMAT(error,
                          "%s: not an ELF file, and its %zu bytes are not whole instructions", path,
                          file->size);
    }
    if (text_ends_with(path, ".elf") || text_ends_with(path, ".o")) {
        return BAD_FORMAT(error, "%s: not an ELF file, despite its name", path);
    }
    if (code_is_swapped(file)) {
        return BAD_FORMAT(error, "%s: wrong byte order: raw code must be big-endian", path);
    }
    return RCPSIM_OK;
}
