#include "host/formats/symbol_table.h"

#include <rcpsim/types.h>

#include <stdio.h>
#include <sys/param.h>

enum { NAME_SIZE = LIMIT_NAME_BYTES + 1, ENTRIES_MAX = 1 << 22, LAST_FUNCTION_BYTES = 4 };

/* The fields of each version's header, which are words. */
enum { VERSION = 1, ADDRESSES, ADDRESS_COUNT, ENTRIES, ENTRY_COUNT, STRINGS };
enum { CHUNK_COUNT = 3, CHUNKS, NAME_BLOCKS = 6, CODES, NAME_BITS = 9, STREAM, NAME_COUNT = 12 };
enum { NAME_BLOCK_COUNT = 14, STREAM_SIZE = 18 };

/* Everything past the end reads as zero. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    names_t *functions;
    const char *path;
    rcpsim_error_t *error;
} symbol_table_t;

static uint32_t number_at(const symbol_table_t *table, uint64_t offset, uint32_t size)
{
    uint32_t value = 0;
    for (uint64_t at = offset; at < offset + size; at++) {
        value = value << 8 | (at < table->size ? table->bytes[at] : 0);
    }
    return value;
}

static uint32_t field(const symbol_table_t *table, uint32_t index)
{
    return number_at(table, 4 * (uint64_t)index, 4);
}

/* A function reaches as far as the next. */
static rcpsim_result_t add_function(const symbol_table_t *table, const char *name, uint32_t address)
{
    names_t *functions = table->functions;
    address = physical_address(address);
    if (!name[0] || address >= RCPSIM_RDRAM_SIZE) {
        return RCPSIM_OK;
    }
    name_t *last = functions->count ? &functions->items[functions->count - 1] : NULL;
    if (last && last->value < address) {
        last->size = address - last->value;
    }
    return names_add(functions, name[0] == '?' ? "(unnamed)" : name, address, LAST_FUNCTION_BYTES,
                     true, table->path, table->error);
}

/* Version 2: a word for each address, with bit 0 set where a function starts, and an entry of 16
 * bytes that says where its name lies. */
static rcpsim_result_t read_plain(const symbol_table_t *table)
{
    for (uint64_t i = 0; i < MIN(field(table, ADDRESS_COUNT), ENTRIES_MAX); i++) {
        uint32_t address = number_at(table, field(table, ADDRESSES) + 4 * i, 4);
        uint64_t entry = field(table, ENTRIES) + 16 * i;
        uint64_t start = (uint64_t)field(table, STRINGS) + number_at(table, entry, 4);
        uint32_t length = number_at(table, entry + 8, 2);
        if (address & 1 && start + length <= table->size) {
            char name[NAME_SIZE];
            snprintf(name, sizeof name, "%.*s", (int)length, (const char *)table->bytes + start);
            TRY(add_function(table, name, address & ~3u));
        }
    }
    return RCPSIM_OK;
}

/* Up to 16 bits, from bit number `bit` on. */
static uint32_t bits_at(const symbol_table_t *table, uint64_t bit, uint32_t count)
{
    return (number_at(table, bit / 8, 3) << bit % 8 & 0xFFFFFF) >> (24 - count);
}

static uint32_t unfold_sign(uint32_t value)
{
    return value & 1 ? ~(value / 2) : value / 2;
}

/* A canonical Huffman code. Its table has the longest length, 64 pairs of letter and length for
 * codes of up to six bits, the first code and the first letter of each longer length, and those
 * letters. Gives 0 at the end of a name, and for no code. */
static char read_letter(const symbol_table_t *table, uint64_t *bit)
{
    enum { SHORT_BITS = 6, LONGEST = 16 };
    uint64_t codes = field(table, CODES);
    uint64_t pair = codes + 2 + 2 * (uint64_t)bits_at(table, *bit, SHORT_BITS);
    if (number_at(table, pair + 1, 1) > 0) {
        *bit += number_at(table, pair + 1, 1);
        return (char)number_at(table, pair, 1);
    }
    uint64_t lengths = MAX(MIN(number_at(table, codes, 1), LONGEST), SHORT_BITS) - SHORT_BITS;
    uint64_t first_codes = codes + 2 + (2 << SHORT_BITS);
    uint64_t first_letters = first_codes + 2 * lengths;
    for (uint64_t i = 0; i < lengths; i++) {
        uint32_t length = SHORT_BITS + 1 + (uint32_t)i;
        uint32_t letter = number_at(table, first_letters + 2 * i, 2) +
                          bits_at(table, *bit, length) - number_at(table, first_codes + 2 * i, 2);
        if (letter < number_at(table, first_letters + 2 * i + 2, 2)) {
            *bit += length;
            return (char)number_at(table, first_letters + 2 * lengths + 2 + letter, 1);
        }
    }
    return '\0';
}

/* Names come in blocks. Each begins with the change, as an Exp-Golomb code, in how many letters it
 * shares with the one before. */
static void read_name(const symbol_table_t *table, uint32_t wanted, char name[NAME_SIZE])
{
    enum { BLOCKS_MAX = 4096, BLOCK_NAMES_MAX = 1024, LETTERS_MAX = 1024 };
    uint64_t block = field(table, NAME_BLOCKS);
    uint32_t blocks = MIN(field(table, NAME_BLOCK_COUNT), BLOCKS_MAX);
    for (uint32_t i = 1; i < blocks && number_at(table, block + 8, 4) <= wanted; i++) {
        block += 8;
    }
    uint64_t bit = 8 * ((uint64_t)field(table, NAME_BITS) + number_at(table, block + 4, 4));
    uint32_t skipped = wanted - number_at(table, block, 4);
    uint32_t shared = 0;
    uint32_t length = 0;
    for (uint32_t i = 0; i <= skipped && skipped < BLOCK_NAMES_MAX; i++) {
        uint32_t zeros = (uint32_t)__builtin_clz(bits_at(table, bit, 16) | 1) - 16;
        shared += unfold_sign(bits_at(table, bit + zeros, zeros + 1) - 1);
        bit += 2 * zeros + 1;
        length = MIN(shared, length);
        for (char letter; length < LETTERS_MAX && (letter = read_letter(table, &bit)); length++) {
            name[MIN(length, NAME_SIZE - 1)] = letter;
        }
    }
    name[MIN(length, NAME_SIZE - 1)] = '\0';
}

/* Seven bits to a byte, lowest first. */
static uint32_t read_varying(const symbol_table_t *table, uint64_t *at)
{
    uint32_t value = 0;
    for (uint32_t shift = 0, byte = 0x80; byte & 0x80 && shift < 32; shift += 7) {
        byte = number_at(table, (*at)++, 1);
        value |= (byte & 0x7F) << shift;
    }
    return value;
}

/* Version 3: chunks of steps. A step's first byte says which of file, function and line change,
 * whether a function starts, and how many words further it lies. */
static rcpsim_result_t read_packed(const symbol_table_t *table)
{
    enum { FILE_CHANGES = 0x80, NAME_CHANGES = 0x40, LINE_CHANGES = 0x20, STARTS = 0x10 };
    enum { INLINED = 0x08, FAR = 7, CHUNK_BYTES_MAX = 512, CHUNKS_MAX = 4096, WORK_MAX = 1 << 16 };
    uint32_t chunks = MIN(field(table, CHUNK_COUNT), CHUNKS_MAX);
    uint32_t named = 0;
    for (uint64_t i = 0; i < chunks; i++) {
        uint64_t chunk = field(table, CHUNKS) + 8 * i;
        uint32_t address = number_at(table, chunk, 4);
        uint64_t at = (uint64_t)field(table, STREAM) + number_at(table, chunk + 4, 4);
        uint64_t end =
            (uint64_t)field(table, STREAM) +
            (i + 1 < chunks ? number_at(table, chunk + 12, 4) : field(table, STREAM_SIZE));
        end = MIN(end, at + CHUNK_BYTES_MAX);
        read_varying(table, &at); /* how far into a function the chunk starts */
        for (uint32_t function = 0; at < end;) {
            uint32_t step = number_at(table, at++, 1);
            if (step == (STARTS | INLINED)) {
                break;
            }
            if (step & FILE_CHANGES) {
                read_varying(table, &at);
            }
            function += step & NAME_CHANGES ? unfold_sign(read_varying(table, &at)) : 0;
            if (step & LINE_CHANGES) {
                read_varying(table, &at);
            }
            address += 4 * ((step & FAR) + ((step & FAR) == FAR ? read_varying(table, &at) : 0));
            if (step & STARTS && function < field(table, NAME_COUNT) && named++ < WORK_MAX) {
                char name[NAME_SIZE];
                read_name(table, function, name);
                TRY(add_function(table, name, address));
            }
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t symbol_table_read(const file_t *rom, names_t *functions, rcpsim_error_t *error)
{
    static const char mark[] = {'S', 'Y', 'M', 'T', 0, 0, 0};
    const uint8_t *start = memmem(rom->bytes, rom->size, mark, sizeof mark);
    if (!start) {
        return RCPSIM_OK;
    }
    symbol_table_t table = {start, rom->size - (size_t)(start - rom->bytes), functions, rom->path,
                            error};
    uint32_t version = field(&table, VERSION);
    rcpsim_result_t result = version == 2   ? read_plain(&table)
                             : version == 3 ? read_packed(&table)
                                            : RCPSIM_OK;
    names_sort(functions);
    return result;
}
