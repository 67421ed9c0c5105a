#include "host/formats/text.h"

#include <rcpsim/types.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

rcpsim_result_t text_split(text_t *text, const file_t *file, rcpsim_error_t *error)
{
    *text = (text_t){0};
    if (memchr(file->bytes, 0, file->size)) {
        return BAD_FORMAT(error, "%s: not UTF-8 text (if it is UTF-16, save it as UTF-8)",
                          file->path);
    }
    text->buffer = strndup((const char *)file->bytes, file->size);
    if (!text->buffer) {
        return NO_MEMORY(error);
    }
    text->buffer[strcspn(text->buffer, "\x1A")] = 0;
    char *line = text->buffer;
    if (strncmp(line, BYTE_ORDER_MARK, sizeof BYTE_ORDER_MARK - 1) == 0) {
        line += sizeof BYTE_ORDER_MARK - 1;
    }
    while (*line) {
        if (!array_grow(&text->lines, text->count, sizeof(char *))) {
            return NO_MEMORY(error);
        }
        text->lines[text->count++] = line;
        char *end = line + strcspn(line, "\r\n");
        line = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        *end = 0;
    }
    return RCPSIM_OK;
}

rcpsim_result_t text_read(text_t *text, file_set_t *files, const char *path, rcpsim_error_t *error)
{
    *text = (text_t){0};
    file_t file;
    TRY(file_set_read(files, path, LIMIT_TEXT_FILE_BYTES, &file, error));
    return text_split(text, &file, error);
}

void text_free(text_t *text)
{
    free(text->buffer);
    free(text->lines);
    *text = (text_t){0};
}

/* The length of the printable character that starts here, or 0. */
static size_t printable_length(const uint8_t *bytes)
{
    static const uint32_t LEAST[] = {0, 0, 0xA0, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return bytes[0] == '\t' || (bytes[0] >= ' ' && bytes[0] != 0x7F);
    }
    size_t length = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= LEAST[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

void text_make_safe(char *text)
{
    while (*text) {
        size_t length = printable_length((const uint8_t *)text);
        if (length == 0) {
            *text = '?';
            length = 1;
        }
        text += length;
    }
}

char *text_copy(const char *text, size_t limit)
{
    char *copy = strndup(text, limit);
    if (copy) {
        text_make_safe(copy);
    }
    return copy;
}

char *text_trim(char *text)
{
    while (isspace((uint8_t)*text)) {
        text++;
    }
    for (size_t end = strlen(text); end > 0 && isspace((uint8_t)text[end - 1]); end--) {
        text[end - 1] = 0;
    }
    return text;
}

bool text_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}

bool text_number(const char *text, uint32_t *value)
{
    bool hex = strncasecmp(text, "0x", 2) == 0;
    const char *digits = hex ? text + 2 : text;
    if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")]) {
        return false;
    }
    unsigned long long number = strtoull(digits, NULL, hex ? 16 : 10);
    *value = (uint32_t)number;
    return number <= UINT32_MAX;
}

bool text_seconds(const char *text, uint64_t *cycles)
{
    /* strtod would follow the locale. */
    const uint64_t second = 1000000000, day = second * 24 * 60 * 60;
    uint64_t nanoseconds = 0, unit = second;
    const char *at = text;
    for (; *at >= '0' && *at <= '9' && nanoseconds <= day; at++) {
        nanoseconds = nanoseconds * 10 + (uint64_t)(*at - '0') * second;
    }
    for (at += *at == '.'; *at >= '0' && *at <= '9'; at++) {
        unit /= 10;
        nanoseconds += (uint64_t)(*at - '0') * unit;
    }
    const uint64_t cycle = second / RCPSIM_CLOCK_HZ;
    *cycles = (nanoseconds + cycle / 2) / cycle;
    return !*at && strpbrk(text, "0123456789") && nanoseconds <= day;
}

bool text_name_and_offset(const char *text, char name[LIMIT_NAME_BYTES + 1], uint32_t *offset)
{
    size_t length = strcspn(text, "+");
    if (length == 0 || length > LIMIT_NAME_BYTES) {
        return false;
    }
    memcpy(name, text, length);
    name[length] = 0;
    *offset = 0;
    return !text[length] || text_number(text + length + 1, offset);
}

const char *text_file_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}
