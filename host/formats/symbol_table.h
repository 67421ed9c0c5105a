/* The table of functions that libdragon puts in a ROM, for its backtraces. */
#pragma once

#include "host/formats/names.h"

/* Adds the functions of the first table in `rom`, of version 2 or 3, and sorts them. A ROM with
 * none, or with a damaged one, is no error. */
rcpsim_result_t symbol_table_read(const file_t *rom, names_t *functions, rcpsim_error_t *error);
