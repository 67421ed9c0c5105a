/* Files of controller input, which docs/roms.md specifies. */
#pragma once

#include "host/formats/file.h"

#include <rcpsim/rom.h>

/* The caller frees `*presses`, even after a failure. */
rcpsim_result_t buttons_read(file_set_t *files, const char *path, rcpsim_press_t **presses,
                             size_t *count, rcpsim_error_t *error);
