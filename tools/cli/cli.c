#include "cli/cli.h"

#include <rcpsim/file.h>
#include <rcpsim/isa.h>
#include <rcpsim/util/try.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

void cli_start(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    argp_err_exit_status = CLI_EXIT_UNUSABLE;
}

int cli_finish(int status)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return cli_unusable("standard output: cannot write: %s", strerror(errno));
    }
    return status;
}

int cli_unusable(const char *format, ...)
{
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fputs("rcpsim: ", stderr);
    cli_print_safe(stderr, message);
    fputc('\n', stderr);
    return CLI_EXIT_UNUSABLE;
}

bool cli_parse_number(const char *text, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

uint64_t cli_number_argument(const struct argp_state *state, const char *flag, const char *text,
                             uint64_t least, uint64_t most)
{
    uint64_t value = 0;
    if (!cli_parse_number(text, &value)) {
        argp_error(state, "%s: '%s' is not a decimal or 0x hex number", flag, cli_safe(text).text);
    } else if (value < least || value > most) {
        argp_error(state, "%s: %s is out of range (%" PRIu64 " to %" PRIu64 ")", flag, text, least,
                   most);
    }
    return value;
}

cli_number_t cli_count(uint64_t value)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    cli_number_t number = {0};
    char *out = number.text;
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return number;
}

cli_number_t cli_hash_text(uint64_t hash)
{
    cli_number_t number;
    snprintf(number.text, sizeof number.text, "%016llx", (unsigned long long)hash);
    return number;
}

double cli_percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0.0;
}

typedef enum { KEEP_NO_CONTROLS, KEEP_LINE_BREAKS, KEEP_ALL_CONTROLS } kept_controls_t;

/* In place, since no replacement is longer than what it replaces. */
static void clean(char *text, kept_controls_t kept)
{
    char *out = text;
    const char *end = text + strlen(text);
    while (text < end) {
        wchar_t character = 0;
        size_t size = mbrtowc(&character, text, (size_t)(end - text), &(mbstate_t){0});
        bool broken = size > 4 || character > 0x10FFFF;
        size = broken ? 1 : size;
        if (!broken && (kept == KEEP_ALL_CONTROLS || iswprint((wint_t)character) ||
                        (kept == KEEP_LINE_BREAKS && character == '\n'))) {
            memmove(out, text, size);
            out += size;
        } else {
            *out++ = !broken && character == '\t' ? ' ' : '?';
        }
        text += size;
    }
    *out = '\0';
}

cli_text_t cli_safe(const char *text)
{
    cli_text_t safe;
    snprintf(safe.text, sizeof safe.text, "%s", text ? text : "");
    clean(safe.text, KEEP_NO_CONTROLS);
    return safe;
}

void cli_print_safe(FILE *stream, const char *text)
{
    char *copy = strdup(text);
    if (copy) {
        clean(copy, KEEP_LINE_BREAKS);
        fputs(copy, stream);
    }
    free(copy);
}

rcpsim_result_t cli_json_load(const char *path, json_t **report, rcpsim_error_t *error)
{
    enum { FILE_SIZE_MAX = 64 << 20 };
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    uint8_t *bytes = NULL;
    size_t size = 0;
    TRY(rcpsim_file_read(path, FILE_SIZE_MAX, &bytes, &size, error));
    const char *text = (const char *)bytes;
    size_t start = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    json_error_t why;
    *report = json_loadb(text + start, size - start, 0, &why);
    free(bytes);
    return *report ? RCPSIM_OK
                   : rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "%s: not JSON: %s, on line %d", path,
                                 why.text, why.line);
}

json_t *cli_json_text(const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (!copy) {
        return json_null();
    }
    clean(copy, KEEP_ALL_CONTROLS);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

void cli_json_set_integer(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

void cli_print_json(json_t *object)
{
    json_dumpf(object, stdout, CLI_JSON_STYLE);
    putchar('\n');
    json_decref(object);
}

void cli_warn_of_registers(const char *flag, const char *text)
{
    for (; (text = strchr(text, '$')); text++) {
        char name[16];
        snprintf(name, sizeof name, "%.*s", 1 + (int)strspn(text + 1, "vV0123456789.["), text);
        rcpsim_named_register_t named;
        if (rcpsim_rsp_register_find(name, &named) && named.ambiguous) {
            fprintf(
                stderr,
                "rcpsim: warning: %s: %s is taken as the scalar register %s; the vector is $v0%c\n",
                flag, name, name + 1, name[2]);
        }
    }
}
