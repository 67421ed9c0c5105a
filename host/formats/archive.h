/* Files that arrive packed. */
#pragma once

#include "host/formats/file.h"

bool archive_recognise(const file_t *file);
/* Unpacks a gzip or RZIP file, or the largest member of a zip file. The caller frees `*bytes`. */
rcpsim_result_t archive_unpack(const file_t *file, uint8_t **bytes, size_t *size,
                               rcpsim_error_t *error);
