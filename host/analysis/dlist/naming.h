/* Names that are made up as a run goes: of commands with none of their own, and of tasks. */
#pragma once

#include <rcpsim/dlist.h>

/* Start it zeroed. */
typedef struct {
    char **names;
    uint32_t count;
} name_pool_t;

/* The same text gives the same pointer, which holds until the pool is freed. Past a limit, or when
 * memory runs out, it is "(other)". */
const char *pool_name(name_pool_t *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void pool_free(name_pool_t *pool);

/* Its type and its microcode, such as "graphics: s2dex". */
const char *pool_name_task(name_pool_t *pool, const rcpsim_console_t *console,
                           const rcpsim_symbols_t *symbols, const rcpsim_task_t *task);
