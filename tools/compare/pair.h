/* One input under two builds, compared. */
#pragma once

#include "cli/cli.h"
#include "cli/input.h"

#include <rcpsim/compare.h>

typedef struct {
    rcpsim_job_t *jobs[2];
    rcpsim_comparison_t *comparison;
} compare_pair_t;

typedef struct {
    compare_pair_t *items;
    size_t count;
} compare_pairs_t;

/* Opens each input under the first build. Close the pairs even after a failure. */
rcpsim_result_t compare_open_first(compare_pairs_t *pairs, const cli_input_t *input,
                                   rcpsim_error_t *error);
/* Opens each under the second, as cli_input_open_other does, and compares them. */
rcpsim_result_t compare_with(compare_pairs_t *pairs, const cli_input_t *input, const char *build,
                             const char *data, const rcpsim_compare_options_t *options,
                             rcpsim_error_t *error);
void compare_close(compare_pairs_t *pairs);

/* The first that differs; NULL if none does. */
const compare_pair_t *compare_first_differing(const compare_pairs_t *pairs);
/* Of one build, over all the inputs. */
uint64_t compare_work(const compare_pairs_t *pairs, int side);
