#include "host/formats/archive.h"

#include "host/formats/image.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { GZIP_WRAPPER = 16, LIMIT_MEMBERS = 1024, RZIP_HEADER_BYTES = 20, ZIP_ENCRYPTED = 1 };

static const char DAMAGED[] = "is truncated or damaged";

/* A dump that starts with gzip's two bytes has one chance in 256 of this third one. */
static bool is_gzip(const file_t *file)
{
    return file_starts_with(file, "\x1F\x8B\x08");
}

bool archive_recognise(const file_t *file)
{
    return is_gzip(file) || file_starts_with(file, "PK\x03\x04") ||
           file_starts_with(file, "#RZIPv");
}

/* Each of these fills at most one byte more than the limit, and says what is wrong, if anything. */

static const char *unpack_gzip(const file_t *file, uint8_t *bytes, size_t *size)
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
    return whole ? NULL : DAMAGED;
}

/* RetroArch's: a header with the whole size, then zlib streams that each follow their length. */
static const char *unpack_rzip(const file_t *file, uint8_t *bytes, size_t *size)
{
    if (file->size < RZIP_HEADER_BYTES) {
        return DAMAGED;
    }
    if (!file_starts_with(file, "#RZIPv\1")) {
        return "is of a later version: turn off RetroArch's save state compression";
    }
    for (size_t at = RZIP_HEADER_BYTES; file->size - at >= 4;) {
        uint32_t packed = load_le32(file->bytes + at);
        at += 4;
        uLongf room = LIMIT_UNPACKED_BYTES + 1 - *size;
        if (packed > file->size - at || room == 0) {
            return DAMAGED;
        }
        int status = uncompress(bytes + *size, &room, file->bytes + at, packed);
        *size += room;
        at += packed;
        if (status != Z_OK) {
            return DAMAGED;
        }
    }
    return *size == load_le32(file->bytes + 12) ? NULL : DAMAGED;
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

static const char *unpack_member(unzFile zip, uint8_t *bytes, size_t *size)
{
    unz_file_info64 member;
    if (!go_to_largest_member(zip) ||
        unzGetCurrentFileInfo64(zip, &member, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK) {
        return DAMAGED;
    }
    if (member.flag & ZIP_ENCRYPTED) {
        return "is encrypted: unpack it first";
    }
    if (member.compression_method != 0 && member.compression_method != Z_DEFLATED) {
        return "uses another compression method than deflate: unpack it first";
    }
    int count = unzOpenCurrentFile(zip) == UNZ_OK
                    ? unzReadCurrentFile(zip, bytes, LIMIT_UNPACKED_BYTES + 1)
                    : 0;
    *size = count > 0 ? (size_t)count : 0;
    return count > 0 && unzeof(zip) == 1 && unzCloseCurrentFile(zip) == UNZ_OK ? NULL : DAMAGED;
}

static const char *unpack_zip(const file_t *file, uint8_t *bytes, size_t *size)
{
    zlib_filefunc64_def access;
    fill_fopen64_filefunc(&access);
    access.zopen64_file = open_in_memory;
    access.opaque = (void *)file;
    unzFile zip = unzOpen2_64(file->path, &access);
    if (!zip) {
        return DAMAGED;
    }
    const char *trouble = unpack_member(zip, bytes, size);
    unzClose(zip);
    return trouble;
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
    bool is_zip = file_starts_with(file, "PK");
    const char *trouble = (is_gzip(file) ? unpack_gzip
                           : is_zip      ? unpack_zip
                                         : unpack_rzip)(file, unpacked, size);
    if (!trouble && *size <= LIMIT_UNPACKED_BYTES) {
        *bytes = unpacked;
        return RCPSIM_OK;
    }
    free(unpacked);
    if (*size > LIMIT_UNPACKED_BYTES) {
        return OVER_LIMIT(error, "%s: unpacks to more than %d MiB", file->path,
                          LIMIT_UNPACKED_BYTES >> 20);
    }
    return BAD_FORMAT(error, "%s: the %s file %s", file->path,
                      is_gzip(file) ? "gzip"
                      : is_zip      ? "zip"
                                    : "RZIP",
                      trouble);
}
