#include "host/formats/rdp_dump.h"

#include "host/formats/image.h"

#include <rcpsim/util/bytes.h>

#include <inttypes.h>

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

enum { HEADER_BYTES = 16, MOST_COMMAND_HALVES = 64 };

static const char MARK[] = "RDPDUMP2";
static const uint64_t FULL_SYNC = 0xE9ULL << 56;

bool rdp_dump_recognise(const file_t *file)
{
    return file_starts_with(file, MARK);
}

rcpsim_result_t rdp_dump_refuse(const dump_reader_t *reader, const char *cause,
                                rcpsim_error_t *error)
{
    return BAD_FORMAT(error, "%s: the RDP dump's record at byte %" PRIu64 " %s", reader->path,
                      reader->offset, cause);
}

static bool take(dump_reader_t *reader, size_t size)
{
    bool whole = fread(reader->bytes, 1, size, reader->stream) == size;
    reader->kind = whole ? reader->kind : DUMP_CUT;
    return whole;
}

rcpsim_result_t rdp_dump_begin(dump_reader_t *reader, rcpsim_error_t *error)
{
    if (!take(reader, HEADER_BYTES)) {
        return BAD_FORMAT(error, "%s: the RDP dump is truncated", reader->path);
    }
    uint32_t rdram_size = load_le32(reader->bytes + strlen(MARK));
    if (rdram_size != RCPSIM_RDRAM_SIZE && rdram_size != RCPSIM_RDRAM_SIZE / 2) {
        return BAD_FORMAT(error,
                          "%s: the RDP dump is damaged or big-endian: its RDRAM size reads 0x%x",
                          reader->path, rdram_size);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_memory(dump_reader_t *reader, rcpsim_error_t *error)
{
    reader->start = load_le32(reader->bytes);
    reader->size = load_le32(reader->bytes + 4);
    if (reader->start > area_size(reader->area) ||
        reader->size > area_size(reader->area) - reader->start) {
        return rdp_dump_refuse(reader, "lies outside memory", error);
    }
    reader->kind = DUMP_MEMORY;
    take(reader, reader->size);
    return RCPSIM_OK;
}

static rcpsim_result_t read_command(dump_reader_t *reader, rcpsim_error_t *error)
{
    uint32_t halves = load_le32(reader->bytes + 4);
    if (halves == 0 || halves > MOST_COMMAND_HALVES) {
        return rdp_dump_refuse(reader, "has the wrong length for its command", error);
    }
    reader->kind = DUMP_COMMAND;
    reader->size = 4 * halves;
    take(reader, reader->size);
    swap_words(reader->bytes, reader->bytes, reader->size);
    return RCPSIM_OK;
}

rcpsim_result_t rdp_dump_next(dump_reader_t *reader, rcpsim_error_t *error)
{
    reader->offset = (uint64_t)ftello(reader->stream);
    reader->kind = DUMP_NOTHING;
    if (!take(reader, 4)) {
        return RCPSIM_OK;
    }
    uint32_t type = load_le32(reader->bytes);
    reader->area = type == RECORD_HIDDEN || type == RECORD_FLUSH_HIDDEN ? AREA_HIDDEN : AREA_RDRAM;
    switch (type) {
    case RECORD_RDRAM:
    case RECORD_HIDDEN: return take(reader, 8) ? read_memory(reader, error) : RCPSIM_OK;
    case RECORD_COMMAND: return take(reader, 8) ? read_command(reader, error) : RCPSIM_OK;
    case RECORD_FLUSH_RDRAM:
    case RECORD_FLUSH_HIDDEN: reader->kind = DUMP_FLUSH; break;
    case RECORD_FULL_SYNC:
        reader->kind = DUMP_COMMAND;
        reader->size = sizeof FULL_SYNC;
        store_be64(reader->bytes, FULL_SYNC);
        break;
    case RECORD_VIDEO_REGISTER: take(reader, 8); break;
    case RECORD_END_OF_FRAME: reader->kind = DUMP_END_OF_FRAME; break;
    case RECORD_END: reader->kind = DUMP_END; break;
    default: return rdp_dump_refuse(reader, "is of an unknown type", error);
    }
    return RCPSIM_OK;
}
