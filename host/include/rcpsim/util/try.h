/* Passing failures up. The headers of util/ are what the library and its tools share; their names
 * have no prefix, so no other installed header includes them. */
#pragma once

#include <rcpsim/error.h>

/* Returns from the caller if `call` fails. */
#define TRY(call)                         \
    do {                                  \
        rcpsim_result_t attempt = (call); \
        if (attempt != RCPSIM_OK) {       \
            return attempt;               \
        }                                 \
    } while (0)

/* As rcpsim_fail, in a form whose result static analysis can see. */
#define FAIL(error, code, ...) (rcpsim_fail((error), (code), __VA_ARGS__), (code))
#define BAD_ARGUMENT(error, ...) FAIL(error, RCPSIM_ERROR_ARGUMENT, __VA_ARGS__)
#define BAD_FORMAT(error, ...) FAIL(error, RCPSIM_ERROR_FORMAT, __VA_ARGS__)
#define OVER_LIMIT(error, ...) FAIL(error, RCPSIM_ERROR_LIMIT, __VA_ARGS__)
#define NO_MEMORY(error) FAIL(error, RCPSIM_ERROR_MEMORY, "out of memory")
