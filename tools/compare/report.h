/* Comparisons as text and as JSON. The builds are called A and B. */
#pragma once

#include "compare/pair.h"

/* Such as "1,000 -> 950 cycles (-5.0%)". */
cli_text_t compare_change_text(uint64_t before, uint64_t after);
/* "FILE:LINE in LABEL", with whichever parts are known, or else the PC. */
cli_text_t compare_place_text(const rcpsim_place_t *place);
json_t *compare_place_json(const rcpsim_place_t *place);

void compare_print_difference(const compare_pair_t *pair);
void compare_print(const compare_pairs_t *pairs);
/* The object `compare`. */
json_t *compare_json(const compare_pairs_t *pairs);
