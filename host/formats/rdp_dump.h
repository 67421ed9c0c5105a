/* parallel-rdp's RDPDUMP2 recordings, a record at a time. */
#pragma once

#include "host/formats/memory.h"

#include <stdio.h>

typedef enum { AREA_RDRAM, AREA_HIDDEN, AREA_COUNT } dump_area_t;

static inline uint32_t area_size(dump_area_t area)
{
    return area == AREA_RDRAM ? RCPSIM_RDRAM_SIZE : MEMORY_HIDDEN_BYTES;
}

typedef enum {
    DUMP_NOTHING, /* of use to us */
    DUMP_MEMORY,  /* bytes to stage, as the emulator holds them */
    DUMP_FLUSH,   /* what is staged becomes the area's contents */
    DUMP_COMMAND, /* big-endian */
    DUMP_END_OF_FRAME,
    DUMP_END,
    DUMP_CUT, /* the file ends too soon */
} dump_record_kind_t;

/* Set the first three, with RCPSIM_RDRAM_SIZE of room in `bytes`. The rest is the latest record. */
typedef struct {
    FILE *stream;
    const char *path;
    uint8_t *bytes;
    uint64_t offset;
    dump_record_kind_t kind;
    dump_area_t area;
    uint32_t start, size;
} dump_reader_t;

bool rdp_dump_recognise(const file_t *file);
rcpsim_result_t rdp_dump_begin(dump_reader_t *reader, rcpsim_error_t *error);
rcpsim_result_t rdp_dump_next(dump_reader_t *reader, rcpsim_error_t *error);
/* Fails with a message about the latest record. */
rcpsim_result_t rdp_dump_refuse(const dump_reader_t *reader, const char *cause,
                                rcpsim_error_t *error);
