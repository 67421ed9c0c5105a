#include "host/formats/archive.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { GZIP_WRAPPER = 16, LIMIT_MEMBERS = 1024 };

/* A dump that starts with gzip's two bytes has one chance in 256 of this third one. */
static bool is_gzip(const file_t *file)
{
    return file->size >= 3 && memcmp(file->bytes, "\x1F\x8B\x08", 3) == 0;
}

bool archive_recognise(const file_t *file)
{
    return is_gzip(file) || (file->size >= 4 && memcmp(file->bytes, "PK\x03\x04", 4) == 0);
}

/* Each of these fills at most one byte more than the limit, and says whether the file was whole. */

static bool unpack_gzip(const file_t *file, uint8_t *bytes, size_t *size)
{
    z_stream stream = {
        .next_in = (uint8_t *)file->bytes,
        .avail_in = (uInt)file->size,
        .next_out = bytes,
        .avail_out = LIMIT_UNPACKED_BYTES + 1,
    };
    bool whole = inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK &&
                 inflate(&stream, Z_FINISH) == Z_STREAM_END;
    *size = stream.total_out;
    inflateEnd(&stream);
    return whole;
}

static void *open_in_memory(void *user, const void *name, int mode)
{
    (void)name;
    (void)mode;
    const file_t *file = user;
    return fmemopen((void *)file->bytes, file->size, "rb");
}

/* Project64 keeps a small second file beside the state. */
static bool go_to_largest_member(unzFile zip)
{
    unz64_file_pos largest;
    uint64_t largest_size = 0;
    int status = unzGoToFirstFile(zip);
    for (int i = 0; i < LIMIT_MEMBERS && status == UNZ_OK; i++, status = unzGoToNextFile(zip)) {
        unz_file_info64 member;
        if (unzGetCurrentFileInfo64(zip, &member, NULL, 0, NULL, 0, NULL, 0) == UNZ_OK &&
            member.uncompressed_size > largest_size && unzGetFilePos64(zip, &largest) == UNZ_OK) {
            largest_size = member.uncompressed_size;
        }
    }
    return largest_size > 0 && unzGoToFilePos64(zip, &largest) == UNZ_OK;
}

static bool unpack_zip(const file_t *file, uint8_t *bytes, size_t *size)
{
    zlib_filefunc64_def access;
    fill_fopen64_filefunc(&access);
    access.zopen64_file = open_in_memory;
    access.opaque = (void *)file;
    unzFile zip = unzOpen2_64(file->path, &access);
    if (!zip) {
        return false;
    }
    bool whole = go_to_largest_member(zip) && unzOpenCurrentFile(zip) == UNZ_OK;
    if (whole) {
        int count = unzReadCurrentFile(zip, bytes, LIMIT_UNPACKED_BYTES + 1);
        *size = count > 0 ? (size_t)count : 0;
        whole = count > 0 && unzeof(zip) == 1 && unzCloseCurrentFile(zip) == UNZ_OK;
    }
    unzClose(zip);
    return whole;
}

rcpsim_result_t archive_unpack(const file_t *file, uint8_t **bytes, size_t *size,
                               rcpsim_error_t *error)
{
    /* Only the pages that are filled cost anything. */
    uint8_t *unpacked = malloc(LIMIT_UNPACKED_BYTES + 1);
    if (!unpacked) {
        return NO_MEMORY(error);
    }
    *size = 0;
    bool whole = (is_gzip(file) ? unpack_gzip : unpack_zip)(file, unpacked, size);
    if (whole && *size <= LIMIT_UNPACKED_BYTES) {
        *bytes = unpacked;
        return RCPSIM_OK;
    }
    free(unpacked);
    if (*size > LIMIT_UNPACKED_BYTES) {
        return OVER_LIMIT(error, "%s: unpacks to more than %d MiB", file->path,
                          LIMIT_UNPACKED_BYTES >> 20);
    }
    return BAD_FORMAT(error, "%s: the %s file is truncated or damaged", file->path,
                      is_gzip(file) ? "gzip" : "zip");
}
