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
/* Says that all these bytes are about to be written, so that huge pages may hold them. */
void os_expect_filling(void *bytes, size_t size);
size_t os_page_size(void);
/* Says for each of these pages whether it may have been written since it was mapped. */
void os_find_written(const void *pages, size_t size, bool *written);

/* Bytes that any number of mappings share, each until it writes to a page. */
typedef int os_image_t;
/* All zeros. Either way os_image_close is safe. */
bool os_image_open(size_t size, os_image_t *image);
/* Only before it is mapped. */
bool os_image_write(os_image_t image, size_t offset, const void *bytes, size_t size);
/* Replaces these pages of a mapping, which may outlive the image. */
bool os_image_map(os_image_t image, size_t offset, void *pages, size_t size);
void os_image_close(os_image_t image);

/* The linker's hash of the program or library that this code is in. Returns its size, or 0. */
size_t os_build_id(const uint8_t **id);

/* Those that this process may use. */
uint32_t os_core_count(void);
/* Calls `work` on `threads` threads at once, or with 0 on one for each core, and waits for them.
 * The caller's thread is one, and may be the only one, so they must take tasks from a common list.
 */
void os_work_together(uint32_t threads, void *(*work)(void *user), void *user);
