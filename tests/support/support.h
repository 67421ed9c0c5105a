/* Shared by the test suites. Each function fails the running test when it cannot do its job. */
#pragma once

#include <rcpsim/error.h>

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

/* What these return lasts until the test ends, when it is freed or deleted. */

/* A path for `name` in this test's own empty folder. */
const char *test_path(const char *name);
/* Writes a file there, and returns its path. */
const char *test_write(const char *name, const void *bytes, size_t size);
const char *test_write_text(const char *name, const char *text);
const char *test_write_words(const char *name, const uint32_t *words, size_t count);
/* A file's bytes, with a zero after them. `size` may be NULL. */
const char *test_read(const char *path, size_t *size);
const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct {
    int status;
    const char *out, *err;
    json_t *json; /* `out` parsed, or NULL */
} test_run_t;

/* Runs a shell command in the test's folder, with the rcpsim just built first on PATH. */
test_run_t test_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The value at a dotted path such as "findings.0.check", or NULL. */
json_t *test_json(json_t *root, const char *path);
/* These fail the test if it is missing or of another type. */
int64_t test_json_integer(json_t *root, const char *path);
const char *test_json_string(json_t *root, const char *path);

/* A seeded generator: the same numbers on every host. */
uint32_t test_random(uint64_t *state);

/* Makes a call that takes `&error` as its last argument, and asserts that it succeeds. */
#define ASSERT_OK(call)                                                      \
    do {                                                                     \
        rcpsim_error_t error = {0};                                          \
        rcpsim_result_t call_result = (call);                                \
        cr_assert(call_result == RCPSIM_OK, "%s: %s", #call, error.message); \
    } while (0)

#define ASSERT_CONTAINS(text, part) \
    cr_assert(strstr((text), (part)), "\"%s\" is not in:\n%s", (part), (text))
