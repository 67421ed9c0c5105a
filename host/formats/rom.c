#include "host/formats/rom.h"

#include <rcpsim/util/bytes.h>

#include <elf.h>
#include <sys/param.h>
#include <zlib.h>

enum {
    HEADER_SUMS = 0x10,
    HEADER_GAME = 0x3C,
    HEADER_REGION = 0x3E,
    HEADER_FEATURES = 0x3F,
    BOOT_CODE_START = 0x40,
    PROGRAM_START = 0x1000,
    SUMMED_END = 0x101000,
    ENTRY_BYTES = 64,
    USUAL_SEED = 0x3F,
};

const char *const ROM_SAVE_TYPES[] = {"none",     "eeprom4k", "eeprom16k", "sram256k",
                                      "sram768k", "flashram", NULL};

/* Retail boot code, by its CRC-32. Any other is given the 6102's seed. */
typedef struct {
    uint32_t crc;
    uint32_t chip;
    uint8_t seed;
    uint32_t first_sum;
} lockout_t;

static const lockout_t LOCKOUTS[] = {
    {0x6170A4A1, 6101, 0x3F, 0xF8CA4DDC}, {0x009E9EA3, 7102, 0x3F, 0xF8CA4DDC},
    {0x90BB6CB5, 6102, 0x3F, 0xF8CA4DDC}, {0x0B050EE0, 6103, 0x78, 0xA3886759},
    {0x98BC2C86, 6105, 0x91, 0xDF26F436}, {0xACC8580A, 6106, 0x85, 0x1FEA617A},
};

/* What to XOR an offset with to find its byte in the file, or -1 if this is no ROM. */
static int32_t byte_order(const file_t *file)
{
    static const int32_t ORDERS[] = {0, 1, 3};
    for (size_t i = 0; file->size >= 4 && i < COUNT_OF(ORDERS); i++) {
        const uint8_t *bytes = file->bytes;
        /* The header begins with the timing of the cartridge's bus. */
        if (bytes[0 ^ ORDERS[i]] == 0x80 && (bytes[1 ^ ORDERS[i]] & 0xEF) == 0x27) {
            return ORDERS[i];
        }
    }
    return -1;
}

bool rom_recognise(const file_t *file)
{
    return byte_order(file) >= 0;
}

static uint32_t word_at(const rom_t *rom, uint64_t offset)
{
    return offset + 4 <= rom->size ? load_be32(rom->bytes + offset) : 0;
}

/* Retail boot code stops unless the header holds these two sums of the first MiB. */
static bool sums_agree(const rom_t *rom, const lockout_t *lockout)
{
    uint32_t first = lockout->first_sum;
    uint32_t total = first, carries = first, mixed = first, turned = first, chosen = first;
    uint32_t keyed = first;
    for (uint32_t at = PROGRAM_START; at < SUMMED_END; at += 4) {
        uint32_t word = word_at(rom, at), rotated = word << word % 32 | word >> -word % 32;
        carries += __builtin_add_overflow(total, word, &total);
        mixed ^= word;
        turned += rotated;
        chosen ^= chosen > word ? rotated : total ^ word;
        keyed += word ^ (lockout->chip == 6105 ? word_at(rom, 0x750 + at % 0x100) : turned);
    }
    const uint32_t parts[2][3] = {{total, carries, mixed}, {turned, chosen, keyed}};
    bool agree = true;
    for (size_t i = 0; i < 2; i++) {
        const uint32_t *part = parts[i];
        uint32_t sum = lockout->chip == 6103   ? (part[0] ^ part[1]) + part[2]
                       : lockout->chip == 6106 ? part[0] * part[1] + part[2]
                                               : part[0] ^ part[1] ^ part[2];
        agree &= sum == word_at(rom, HEADER_SUMS + 4 * i);
    }
    return agree;
}

/* Where the ELF file at `start` says that its contents end. */
static uint64_t elf_end(const rom_t *rom, uint32_t start)
{
    bool wide = rom->bytes[start + EI_CLASS] == ELFCLASS64;
    /* Each of these is the low word of its field. */
    uint64_t table = (uint64_t)start + word_at(rom, start + (wide ? 36 : 28));
    uint32_t count = wide ? word_at(rom, start + 56) >> 16 : word_at(rom, start + 44) >> 16;
    uint64_t end = table;
    for (uint32_t i = 0; i < count; i++, table += wide ? sizeof(Elf64_Phdr) : sizeof(Elf32_Phdr)) {
        uint64_t size = word_at(rom, table + (wide ? 36 : 16));
        uint64_t last = size ? start + size + word_at(rom, table + (wide ? 12 : 4)) : table;
        end = MAX(end, last);
    }
    return end;
}

/* The first place after the boot code, at a multiple of `step`, with this mark; else 0. */
static uint32_t find_mark(const rom_t *rom, const char *mark, uint32_t step)
{
    for (uint32_t at = PROGRAM_START; at + EI_NIDENT <= rom->size && at < SUMMED_END; at += step) {
        if (memcmp(rom->bytes + at, mark, 4) == 0) {
            return at;
        }
    }
    return 0;
}

bool rom_entry(const rom_t *rom, uint32_t index, rom_entry_t *entry)
{
    uint32_t table = find_mark(rom, "TOC0", 16), last_word = word_at(rom, table + 12);
    /* The later form of the table gives sizes too. */
    bool has_sizes = last_word >> 16 == ENTRY_BYTES;
    uint64_t at = table + 16 + (uint64_t)index * ENTRY_BYTES;
    if (!table || (!has_sizes && word_at(rom, table + 8) != ENTRY_BYTES) ||
        index >= (last_word & 0xFF) || at + ENTRY_BYTES > rom->size) {
        return false;
    }
    *entry =
        (rom_entry_t){.offset = word_at(rom, at), .size = has_sizes ? word_at(rom, at + 4) : 0};
    uint32_t name = has_sizes ? 8 : 4;
    memcpy(entry->name, rom->bytes + at + name, ENTRY_BYTES - name);
    return true;
}

static bool has_text(const rom_t *rom, uint64_t at, const char *text)
{
    return at + strlen(text) <= rom->size && memcmp(rom->bytes + at, text, strlen(text)) == 0;
}

/* libdragon's file system ends with an index, to which its first entry points. */
static uint64_t file_system_index(const rom_t *rom, uint64_t start)
{
    bool has_none = word_at(rom, start) == 0xDEADBEEF || word_at(rom, start + 4) != UINT32_MAX;
    return has_none                                    ? 0
           : has_text(rom, start + 8, "DragonFS 2.0")  ? word_at(rom, start + 252)
           : has_text(rom, start + 12, "DragonFS 2.1") ? word_at(rom, start + 8)
                                                       : 0;
}

/* The least size that libdragon's tables allow. Its boot code looks for an ELF file. */
static uint64_t size_needed(const rom_t *rom)
{
    static const char LOADER[] = "Libdragon IPL3";
    bool has_loader = memmem(rom->bytes, PROGRAM_START, LOADER, strlen(LOADER));
    uint32_t elf = has_loader ? find_mark(rom, ELFMAG, 0x100) : 0;
    uint64_t needed = elf ? elf_end(rom, elf) : 0;
    rom_entry_t entry;
    for (uint32_t i = 0; rom_entry(rom, i, &entry); i++) {
        uint64_t end =
            entry.offset + (entry.size ? entry.size : file_system_index(rom, entry.offset));
        needed = MAX(needed, end);
    }
    return needed;
}

static rcpsim_result_t check_whole(const rom_t *rom, const lockout_t *lockout, const char *path,
                                   rcpsim_error_t *error)
{
    static const uint8_t BLANK[PROGRAM_START - BOOT_CODE_START];
    if (memcmp(rom->bytes + BOOT_CODE_START, BLANK, sizeof BLANK) == 0) {
        return BAD_FORMAT(error,
                          "%s: the ROM has no boot code, so nothing would start its program: "
                          "bytes 0x40 to 0xFFF are all zero",
                          path);
    }
    if (lockout && !sums_agree(rom, lockout)) {
        return BAD_FORMAT(error,
                          "%s: the ROM is %s: its header's checksum is wrong for its %u bytes, so "
                          "its boot code (CIC %u) would stop",
                          path,
                          rom->size < SUMMED_END ? "cut short or damaged"
                                                 : "damaged, or was changed after it was made",
                          rom->size, lockout->chip);
    }
    uint64_t needed = size_needed(rom);
    if (needed <= rom->size) {
        return RCPSIM_OK;
    }
    return BAD_FORMAT(error, "%s: the ROM is cut short: it has %u bytes, and its tables need %llu",
                      path, rom->size, (unsigned long long)needed);
}

static void read_header(rom_t *rom)
{
    const uint8_t *header = rom->bytes;
    rom->pal = header[HEADER_REGION] && strchr("DFHILPSUWXYZ", header[HEADER_REGION]);
    uint32_t save = header[HEADER_FEATURES] >> 4;
    if (memcmp(header + HEADER_GAME, "ED", 2) == 0 && save < COUNT_OF(ROM_SAVE_TYPES)) {
        rom->save_type = ROM_SAVE_TYPES[save];
    }
}

rcpsim_result_t rom_read(const file_t *file, rom_t *rom, rcpsim_error_t *error)
{
    size_t order = (size_t)byte_order(file);
    if (file->size > LIMIT_ROM_BYTES) {
        return OVER_LIMIT(error, "%s: a ROM holds at most %d MiB", file->path,
                          LIMIT_ROM_BYTES >> 20);
    }
    if (file->size <= PROGRAM_START || file->size & order) {
        return BAD_FORMAT(error, "%s: the ROM is cut short: its %zu bytes end %s", file->path,
                          file->size,
                          file->size <= PROGRAM_START ? "before its program" : "within a word");
    }
    *rom = (rom_t){.size = roundup((uint32_t)file->size, 4), .seed = USUAL_SEED};
    rom->bytes = calloc(rom->size, 1);
    if (!rom->bytes) {
        return NO_MEMORY(error);
    }
    for (size_t at = 0; at < file->size; at++) {
        rom->bytes[at] = file->bytes[at ^ order];
    }
    read_header(rom);
    uLong crc = crc32(0, rom->bytes + BOOT_CODE_START, PROGRAM_START - BOOT_CODE_START);
    const lockout_t *lockout = NULL;
    for (size_t i = 0; i < COUNT_OF(LOCKOUTS); i++) {
        if (LOCKOUTS[i].crc == crc) {
            lockout = &LOCKOUTS[i];
            rom->seed = lockout->seed;
        }
    }
    rom->may_be_cut = !lockout && rom->size < SUMMED_END && word_at(rom, HEADER_SUMS) &&
                      !sums_agree(rom, &LOCKOUTS[0]);
    return check_whole(rom, lockout, file->path, error);
}
