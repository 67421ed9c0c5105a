/* Users' text: files as lines, numbers, and names that are safe to show. */
#pragma once

#include "host/formats/file.h"

typedef struct {
    char *buffer;
    char **lines; /* without their line ends */
    uint32_t count;
} text_t;

/* Splits UTF-8 text at LF, CRLF or CR, and drops a byte-order mark and DOS's end mark. Fails on a
 * file that is not text. Free it even then. */
rcpsim_result_t text_split(text_t *text, const file_t *file, rcpsim_error_t *error);
rcpsim_result_t text_read(text_t *text, file_set_t *files, const char *path, rcpsim_error_t *error);
void text_free(text_t *text);

/* Replaces broken UTF-8 and control characters other than tabs with "?". */
void text_make_safe(char *text);
/* A safe copy of at most `limit` bytes, which the caller frees; NULL when memory runs out. */
char *text_copy(const char *text, size_t limit);

/* Strips white space from both ends, in place. */
char *text_trim(char *text);
bool text_ends_with(const char *text, const char *ending);
/* Decimal or 0x hex of at most 32 bits, with nothing before or after it. */
bool text_number(const char *text, uint32_t *value);
/* A decimal number of seconds, up to a day's, as the nearest number of cycles. */
bool text_seconds(const char *text, uint64_t *cycles);
/* Splits "NAME+OFFSET", where the offset is optional. False if either part is unusable. */
bool text_name_and_offset(const char *text, char name[LIMIT_NAME_BYTES + 1], uint32_t *offset);
/* What follows the last slash or backslash. */
const char *text_file_name(const char *path);
