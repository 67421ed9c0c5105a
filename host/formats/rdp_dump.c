#include "host/formats/rdp_dump.h"

#include "host/formats/image.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    RECORD_RDRAM = 1,
    RECORD_COMMAND = 2,
    RECORD_VIDEO_REGISTER = 3,
    RECORD_END_OF_FRAME = 4,
    RECORD_FULL_SYNC = 5,
    RECORD_END = 6,
    RECORD_FLUSH_RDRAM = 7,
    RECORD_HIDDEN = 8,
    RECORD_FLUSH_HIDDEN = 9,
};

enum { AREA_RDRAM, AREA_HIDDEN, AREA_COUNT };
enum { HEADER_BYTES = 16, FULL_SYNC_OPCODE = 0xE9, DPC_SET_XBUS = 2 };

static const char MARK[] = "RDPDUMP2";
static const uint32_t AREA_BYTES[AREA_COUNT] = {RCPSIM_RDRAM_SIZE, MEMORY_HIDDEN_BYTES};

/* A memory as indexes into the dump's pages, of which page 0 is all zero. */
typedef struct {
    uint32_t pages[MEMORY_PAGES];
} snapshot_t;

/* Memories to replace, and then as many commands as fit in DMEM. */
typedef struct {
    snapshot_t *flush[AREA_COUNT];
    uint32_t start, size;
} step_t;

typedef struct {
    uint8_t bytes[MEMORY_PAGE_BYTES];
} page_t;

struct rdp_dump {
    page_t *pages;
    uint32_t page_count;
    uint64_t *commands; /* big-endian */
    uint32_t command_words;
    step_t *steps;
    uint32_t step_count;
    uint32_t frames;
};

typedef struct {
    rdp_dump_t *dump;
    const file_t *file;
    size_t offset, record;
    snapshot_t staged[AREA_COUNT];
    uint32_t shared_pages; /* those under this index belong to a snapshot, and must not change */
    uint32_t flushes;
    rcpsim_error_t *error;
} reader_t;

bool rdp_dump_recognise(const file_t *file)
{
    return file->size >= strlen(MARK) && memcmp(file->bytes, MARK, strlen(MARK)) == 0;
}

static rcpsim_result_t bad_record(const reader_t *reader, const char *cause)
{
    return BAD_FORMAT(reader->error, "%s: the RDP dump's record at byte %zu %s", reader->file->path,
                      reader->record, cause);
}

static rcpsim_result_t take(reader_t *reader, size_t size, const uint8_t **bytes)
{
    if (size > reader->file->size - reader->offset) {
        return bad_record(reader, "is truncated");
    }
    *bytes = reader->file->bytes + reader->offset;
    reader->offset += size;
    return RCPSIM_OK;
}

static rcpsim_result_t add_page(reader_t *reader, uint32_t copy_of)
{
    rdp_dump_t *dump = reader->dump;
    if (dump->page_count >= LIMIT_FILE_BYTES / sizeof(page_t)) {
        return OVER_LIMIT(reader->error, "%s: more than %d MiB of memory changes",
                          reader->file->path, LIMIT_FILE_BYTES >> 20);
    }
    if (!array_grow(&dump->pages, dump->page_count, sizeof(page_t))) {
        return NO_MEMORY(reader->error);
    }
    dump->pages[dump->page_count] = dump->page_count ? dump->pages[copy_of] : (page_t){0};
    dump->page_count++;
    return RCPSIM_OK;
}

static rcpsim_result_t read_memory(reader_t *reader, int area)
{
    const uint8_t *bytes;
    TRY(take(reader, 8, &bytes));
    uint32_t start = load_le32(bytes);
    uint32_t size = load_le32(bytes + 4);
    if (start > AREA_BYTES[area] || size > AREA_BYTES[area] - start) {
        return bad_record(reader, "lies outside memory");
    }
    TRY(take(reader, size, &bytes));
    uint32_t order = area == AREA_RDRAM ? 3 : 0;
    for (uint32_t at = start; at < start + size; at++) {
        uint32_t *page = &reader->staged[area].pages[at / MEMORY_PAGE_BYTES];
        if (*page < reader->shared_pages) {
            TRY(add_page(reader, *page));
            *page = reader->dump->page_count - 1;
        }
        reader->dump->pages[*page].bytes[at % MEMORY_PAGE_BYTES ^ order] = bytes[at - start];
    }
    return RCPSIM_OK;
}

/* Makes sure that the last step has at most `most_bytes` of commands. */
static rcpsim_result_t step_with_room(reader_t *reader, uint32_t most_bytes, step_t **step)
{
    rdp_dump_t *dump = reader->dump;
    if (dump->step_count == 0 || dump->steps[dump->step_count - 1].size > most_bytes) {
        if (!array_grow(&dump->steps, dump->step_count, sizeof(step_t))) {
            return NO_MEMORY(reader->error);
        }
        dump->steps[dump->step_count++] = (step_t){.start = dump->command_words};
    }
    *step = &dump->steps[dump->step_count - 1];
    return RCPSIM_OK;
}

static rcpsim_result_t read_flush(reader_t *reader, int area)
{
    if (++reader->flushes > LIMIT_DUMP_FLUSHES) {
        return OVER_LIMIT(reader->error, "%s: more than %d copies of memory", reader->file->path,
                          LIMIT_DUMP_FLUSHES);
    }
    step_t *step;
    TRY(step_with_room(reader, 0, &step));
    if (!step->flush[area] && !(step->flush[area] = malloc(sizeof(snapshot_t)))) {
        return NO_MEMORY(reader->error);
    }
    *step->flush[area] = reader->staged[area];
    reader->shared_pages = reader->dump->page_count;
    return RCPSIM_OK;
}

static rcpsim_result_t add_command(reader_t *reader, const uint8_t *swapped, uint32_t words)
{
    rdp_dump_t *dump = reader->dump;
    step_t *step;
    TRY(step_with_room(reader, RCPSIM_SP_MEMORY_SIZE - 8 - 8 * words, &step));
    for (uint32_t i = 0; i < words; i++) {
        if (!array_grow(&dump->commands, dump->command_words, sizeof(uint64_t))) {
            return NO_MEMORY(reader->error);
        }
        swap_words((uint8_t *)&dump->commands[dump->command_words++], swapped + 8 * (size_t)i, 8);
    }
    step->size += 8 * words;
    return RCPSIM_OK;
}

static rcpsim_result_t read_command(reader_t *reader)
{
    const uint8_t *bytes;
    TRY(take(reader, 8, &bytes));
    uint32_t halves = load_le32(bytes + 4);
    TRY(take(reader, 4 * (size_t)halves, &bytes));
    if (halves == 0 || halves != 2 * rcpsim_rdp_command_words((uint64_t)load_le32(bytes) << 32)) {
        return bad_record(reader, "has the wrong length for its command");
    }
    return add_command(reader, bytes, halves / 2);
}

static rcpsim_result_t read_record(reader_t *reader, uint32_t type)
{
    static const uint8_t FULL_SYNC[8] = {0, 0, 0, FULL_SYNC_OPCODE};
    const uint8_t *ignored;
    switch (type) {
    case RECORD_RDRAM: return read_memory(reader, AREA_RDRAM);
    case RECORD_HIDDEN: return read_memory(reader, AREA_HIDDEN);
    case RECORD_FLUSH_RDRAM: return read_flush(reader, AREA_RDRAM);
    case RECORD_FLUSH_HIDDEN: return read_flush(reader, AREA_HIDDEN);
    case RECORD_COMMAND: return read_command(reader);
    case RECORD_FULL_SYNC: return add_command(reader, FULL_SYNC, 1);
    case RECORD_VIDEO_REGISTER: return take(reader, 8, &ignored);
    case RECORD_END_OF_FRAME: reader->dump->frames++; return RCPSIM_OK;
    default: return bad_record(reader, "is of an unknown type");
    }
}

static rcpsim_result_t read_records(reader_t *reader)
{
    const char *path = reader->file->path;
    if (reader->file->size < HEADER_BYTES) {
        return BAD_FORMAT(reader->error, "%s: the RDP dump is truncated", path);
    }
    uint32_t rdram_size = load_le32(reader->file->bytes + strlen(MARK));
    if (rdram_size != RCPSIM_RDRAM_SIZE && rdram_size != RCPSIM_RDRAM_SIZE / 2) {
        return BAD_FORMAT(reader->error,
                          "%s: the RDP dump is damaged or big-endian: its RDRAM size reads 0x%x",
                          path, rdram_size);
    }
    TRY(add_page(reader, 0));
    for (;;) {
        const uint8_t *type;
        reader->record = reader->offset;
        TRY(take(reader, 4, &type));
        if (load_le32(type) == RECORD_END) {
            break;
        }
        TRY(read_record(reader, load_le32(type)));
    }
    if (reader->dump->command_words == 0) {
        return BAD_FORMAT(reader->error, "%s: the RDP dump holds no commands", path);
    }
    return RCPSIM_OK;
}

rcpsim_result_t rdp_dump_open(const file_t *file, rdp_dump_t **dump, rcpsim_error_t *error)
{
    *dump = calloc(1, sizeof **dump);
    if (!*dump) {
        return NO_MEMORY(error);
    }
    reader_t reader = {*dump, file, HEADER_BYTES, .shared_pages = 1, .error = error};
    return read_records(&reader);
}

void rdp_dump_close(rdp_dump_t *dump)
{
    if (!dump) {
        return;
    }
    for (uint32_t i = 0; i < dump->step_count; i++) {
        free(dump->steps[i].flush[AREA_RDRAM]);
        free(dump->steps[i].flush[AREA_HIDDEN]);
    }
    free(dump->steps);
    free(dump->commands);
    free(dump->pages);
    free(dump);
}

uint32_t rdp_dump_frames(const rdp_dump_t *dump)
{
    return dump->frames;
}

bool rdp_dump_play(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    const rdp_dump_t *dump = script;
    /* Memory recorded after the last command holds what the recorder drew, and would hide ours. */
    if (*position >= dump->step_count || dump->steps[*position].size == 0) {
        return false;
    }
    const step_t *step = &dump->steps[(*position)++];
    uint8_t *areas[AREA_COUNT] = {rcpsim_console_rdram(console),
                                  rcpsim_console_hidden_bits(console)};
    for (int area = 0; area < AREA_COUNT; area++) {
        for (uint32_t at = 0; step->flush[area] && at < AREA_BYTES[area]; at += sizeof(page_t)) {
            const page_t *page = &dump->pages[step->flush[area]->pages[at / sizeof(page_t)]];
            memcpy(areas[area] + at, page, sizeof *page);
        }
    }
    rcpsim_console_write(console, RCPSIM_DMEM, dump->commands + step->start, step->size, NULL);
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, DPC_SET_XBUS);
    rcpsim_console_poke(console, RCPSIM_DPC_START, 0);
    rcpsim_console_poke(console, RCPSIM_DPC_END, step->size);
    return true;
}
