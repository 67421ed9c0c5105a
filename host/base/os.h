/* All that the library asks of the operating system, but for reading and writing files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed pages, which cost nothing until they are touched. NULL if memory runs out. */
void *os_map(size_t size);
/* `pages` may be NULL. */
void os_unmap(void *pages, size_t size);
/* Makes any access to these pages of a mapping a crash, rather than harm to a neighbour. */
bool os_guard(void *pages, size_t size);
bool os_is_mapped(const void *pointer);

/* Calls `work` on `threads` threads at once, or with 0 on one for each core, and waits for them.
 * The caller's thread is one, and may be the only one, so they must take tasks from a common list.
 */
void os_work_together(uint32_t threads, void *(*work)(void *user), void *user);
