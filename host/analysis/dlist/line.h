/* Builds the text of a command. */
#pragma once

#include <rcpsim/dlist.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Appends to a string of RCPSIM_LIST_TEXT_SIZE bytes, cutting what does not fit. */
__attribute__((format(printf, 2, 3))) static inline void line_add(char *text, const char *format,
                                                                  ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, RCPSIM_LIST_TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

/* Appends the fields of a command, each after a space. */
void list_add_fields(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1);

typedef struct {
    char text[32];
} list_format_name_t;

/* Such as "RGBA16". */
list_format_name_t list_format_name(uint32_t format, uint32_t size);
