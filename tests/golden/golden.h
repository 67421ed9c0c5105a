/* Golden results: text that a test makes afresh, and that must equal a file in this folder.
 *
 * When they differ, the test leaves its text in the build folder and prints the command that
 * adopts it. Keep hashes and cycles in separate files: a new time model may change only cycles. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Starts as {0}. */
typedef struct {
    const char *text;
} golden_t;

/* Adds `size` bytes to a hash, which starts as 0. */
uint32_t golden_hash(uint32_t hash, const void *bytes, size_t size);
/* Adds one line. */
void golden_add(golden_t *golden, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Fails the test, which still goes on, unless the lines are those of tests/golden/`name`. */
void golden_expect(const golden_t *golden, const char *name);
