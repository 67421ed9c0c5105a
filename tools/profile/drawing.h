/* What the RDP drew, in the words of every output. */
#pragma once

#include "profile/run.h"

/* Such as "32x16 at 100,40". */
profile_text_t profile_bounds_text(const rcpsim_profile_primitive_t *primitive);
/* The list command that made it and that command's address, or else its own name and address. */
profile_text_t profile_primitive_source(const profile_run_t *run,
                                        const rcpsim_profile_primitive_t *primitive);
profile_text_t profile_texture_name(const profile_run_t *run,
                                    const rcpsim_profile_texture_t *texture);
/* Such as "CI4" or "palette". */
profile_text_t profile_texture_format(const rcpsim_profile_texture_t *texture);

uint64_t profile_cycle_type_cycles(const rcpsim_profile_t *profile, rcpsim_cycle_type_t type);
/* The pixels that primitives visit in a frame, over those of the picture. 0 if there is none. */
double profile_overdraw(const profile_run_t *run);
/* A sentence on a primitive that stands out from the rest. Empty if none does. */
profile_text_t profile_outlier(const profile_run_t *run);
/* The overdraw and the cycle types. */
void profile_print_drawing(const profile_run_t *run);
