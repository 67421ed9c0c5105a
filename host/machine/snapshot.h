/* A ROM's console as bytes, which only the build that made them can take back. */
#pragma once

#include <rcpsim/console.h>

#include <stdio.h>

/* False if memory runs out. */
bool snapshot_write(const rcpsim_console_t *console, FILE *stream);
/* Into a console that has just booted the same cartridge under the same settings. The bytes are
 * trusted. After a failure the console can only be closed. */
bool snapshot_read(rcpsim_console_t *console, FILE *stream);
