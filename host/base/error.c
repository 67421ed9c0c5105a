#include <rcpsim/error.h>

#include <stdarg.h>
#include <stdio.h>

rcpsim_result_t rcpsim_fail(rcpsim_error_t *error, rcpsim_result_t code, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        error->code = code;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return code;
}

const char *rcpsim_version(void)
{
    return RCPSIM_VERSION_TEXT;
}
