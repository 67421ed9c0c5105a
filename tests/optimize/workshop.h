/* Microcode built from source in the test's folder. */
#pragma once

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

/* Assembles NAME.s, which may include rsp.inc, to NAME.elf for IMEM 0. Warnings fail the test. */
void workshop_build(const char *name);
/* Writes NAME.s first, with the include before `text`. */
void workshop_write_and_build(const char *name, const char *text);
/* Asserts that two builds hold the same instructions. */
void workshop_expect_same_code(const char *first, const char *second);
