/* How the library reports bad input. Mistakes of the simulated program are not errors: they are
 * run statuses and findings. */
#pragma once

#ifdef __cplusplus
#define RCPSIM_API extern "C" __attribute__((visibility("default")))
#else
#define RCPSIM_API __attribute__((visibility("default")))
#endif

typedef enum {
    RCPSIM_OK = 0,
    RCPSIM_ERROR_ARGUMENT = -1, /* a value that makes no sense, or is out of range */
    RCPSIM_ERROR_FILE = -2,     /* the system could not read or write a file */
    RCPSIM_ERROR_FORMAT = -3,   /* a file is truncated, malformed or of another kind */
    RCPSIM_ERROR_LIMIT = -4,    /* an input passes a documented limit */
    RCPSIM_ERROR_MEMORY = -5,
} rcpsim_result_t;

/* Functions that take one fill it in when they fail. It may always be NULL. */
typedef struct {
    rcpsim_result_t code;
    char message[1024]; /* names the file, if there is one, and the cause */
} rcpsim_error_t;

/* Fills in `error` and returns `code`. */
RCPSIM_API rcpsim_result_t rcpsim_fail(rcpsim_error_t *error, rcpsim_result_t code,
                                       const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The library's version, such as "0.2.0". */
RCPSIM_API const char *rcpsim_version(void);
