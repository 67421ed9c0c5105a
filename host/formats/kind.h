/* Saying what a file is, when it is not what was wanted. */
#pragma once

#include "host/formats/file.h"

/* Fails for a file that is empty, or of a kind that rcpsim knows and can never read. */
rcpsim_result_t kind_refuse_unreadable(const file_t *file, rcpsim_error_t *error);
/* Fails for a file that cannot be raw RSP code. */
rcpsim_result_t kind_require_raw_code(const file_t *file, rcpsim_error_t *error);
