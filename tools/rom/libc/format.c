/* snprintf, with %d, %u, %x, %X, %c and %s; a width, which 0 or - may precede; and l, ll and z. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *text;
    size_t size, length;
} format_output_t;

typedef struct {
    bool left, zeros, wide;
    int width;
    char letter;
} format_field_t;

static void put(format_output_t *output, char character, int count)
{
    for (; count > 0; count--, output->length++) {
        if (output->length + 1 < output->size) {
            output->text[output->length] = character;
        }
    }
}

static void put_padded(format_output_t *output, format_field_t field, bool minus, const char *text)
{
    int padding = field.width - minus - (int)strlen(text);
    put(output, ' ', field.left || field.zeros ? 0 : padding);
    put(output, '-', minus);
    put(output, '0', field.zeros && !field.left ? padding : 0);
    for (; *text; text++) {
        put(output, *text, 1);
    }
    put(output, ' ', field.left ? padding : 0);
}

static void put_number(format_output_t *output, format_field_t field, uint64_t value)
{
    bool minus = field.letter == 'd' && (int64_t)value < 0;
    uint32_t base = field.letter == 'd' || field.letter == 'u' ? 10 : 16;
    const char *symbols = field.letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char digits[sizeof "18446744073709551615"], *first = &digits[sizeof digits - 1];
    *first = '\0';
    value = minus ? -value : value;
    do {
        *--first = symbols[value % base];
        value /= base;
    } while (value);
    put_padded(output, field, minus, first);
}

/* Leaves `*format` at the field's letter. */
static format_field_t parse_field(const char **format)
{
    format_field_t field = {0};
    const char *at = *format;
    for (; *at == '-' || *at == '0'; at++) {
        *(*at == '-' ? &field.left : &field.zeros) = true;
    }
    for (; *at >= '0' && *at <= '9'; at++) {
        field.width = 10 * field.width + *at - '0';
    }
    for (; *at == 'l' || *at == 'z'; at++) {
        field.wide = at[-1] == 'l';
    }
    field.letter = *at;
    *format = at;
    return field;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names */
int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    format_output_t output = {text, size, 0};
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            put(&output, *format, 1);
            continue;
        }
        format_field_t field = parse_field(&format);
        if (field.letter == 's') {
            put_padded(&output, field, false, va_arg(arguments, const char *));
        } else if (field.letter == 'c') {
            put_padded(&output, field, false, (char[]){va_arg(arguments, int), '\0'});
        } else if (field.wide) {
            put_number(&output, field, va_arg(arguments, uint64_t));
        } else {
            uint32_t value = va_arg(arguments, uint32_t);
            put_number(&output, field, field.letter == 'd' ? (uint64_t)(int32_t)value : value);
        }
    }
    if (size) {
        text[output.length < size ? output.length : size - 1] = '\0';
    }
    return output.length;
}

int snprintf(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
