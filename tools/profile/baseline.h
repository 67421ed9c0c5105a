/* What has changed since an earlier profile. */
#pragma once

#include "profile/run.h"

/* Reads what `rcpsim profile --json` once printed. The caller releases it. */
rcpsim_result_t profile_read_baseline(const char *path, json_t **report, rcpsim_error_t *error);
/* The object `baseline`, from two such reports. */
json_t *profile_compare(const json_t *before, const json_t *after);
/* Prints the `most` largest changes of each kind. */
void profile_print_comparison(const json_t *comparison, const char *path, size_t most);
