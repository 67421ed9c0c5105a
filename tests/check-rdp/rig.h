/* A console with a checker on it. */
#pragma once

#include <rcpsim/check.h>

#define LIST 0x80000u

typedef struct {
    rcpsim_console_t *console;
    rcpsim_checker_t *checker;
} rig_t;

rig_t rig_open(void);
void rig_close(rig_t rig);
/* Stores words up to the first zero, and returns the address after them. */
uint32_t rig_store(rig_t rig, uint32_t address, const uint64_t *words);
void rig_run(rig_t rig);
/* The first finding of a check, or NULL. */
const rcpsim_finding_t *rig_finding(rig_t rig, const char *check);
/* Fails the test on any warning or error, or any finding of `check`. */
void rig_expect_clean(rig_t rig, const char *check, size_t row);
