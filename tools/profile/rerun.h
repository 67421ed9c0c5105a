/* Running a profiled job again, to look at what the profile does not keep. */
#pragma once

#include "profile/run.h"

/* Runs it to its end with a tracker and this observer, and a watch on each of `pcs`. */
rcpsim_result_t profile_rerun(const profile_run_t *run, rcpsim_event_mask_t kinds,
                              rcpsim_observer_t *observer, void *user, const uint32_t *pcs,
                              size_t pc_count, rcpsim_error_t *error);

/* For a ROM: the most cycles that the functions of this name take in one frame. */
rcpsim_result_t profile_worst_frame_of(const profile_run_t *run, const char *function,
                                       uint64_t *cycles, rcpsim_error_t *error);
/* The most cycles of work from a pass of instruction `from` to the next of `to`. With
 * RCPSIM_NO_INDEX for that, of one turn of the loop that starts at `from`. `*passes` counts them.
 */
rcpsim_result_t profile_worst_way(const profile_run_t *run, uint32_t from, uint32_t to,
                                  uint64_t *cycles, uint64_t *passes, rcpsim_error_t *error);
