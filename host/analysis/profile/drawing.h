/* The RDP's costs by primitive, render mode and texture. */
#pragma once

#include "host/analysis/profile/cost.h"

#include <rcpsim/util/map.h>

enum { MODE_KEYS = 4 << 7, MODE_NAME_SIZE = 112, COSTLIEST_KEPT = 64 };

typedef struct {
    rcpsim_profile_primitive_t items[COSTLIEST_KEPT]; /* costliest first */
    uint32_t count;
    uint64_t rdp_cycles; /* of all the commands among which they were chosen */
} costliest_t;

/* Start it zeroed. */
typedef struct {
    rcpsim_profile_mode_t modes[MODE_KEYS];
    char mode_names[MODE_KEYS][MODE_NAME_SIZE];
    uint16_t mode_of_key[MODE_KEYS]; /* 1 + its index, or 0 */
    uint32_t mode_count;

    rcpsim_profile_texture_t *textures;
    uint32_t texture_count;
    map_t texture_of_address;
    uint16_t texture_in_tmem[RCPSIM_TMEM_SIZE / 8]; /* 1 + its index, or 0 */

    rcpsim_profile_primitive_t latest; /* with no name if the latest command drew nothing */
    costliest_t in_frame, in_worst_frame;
    uint32_t worst_frame;
    bool worst_is_whole;
    bool out_of_memory;
} drawing_costs_t;

/* For an RDP_COMMAND_END event. `producer` may be NULL. */
void drawing_count(drawing_costs_t *drawing, const rcpsim_rdp_state_t *state,
                   const rcpsim_list_command_t *producer, const rcpsim_event_t *event);
void drawing_end_frame(drawing_costs_t *drawing, uint32_t number, bool whole);
/* Fills in its tables. False if memory ran out. */
bool drawing_finish(const drawing_costs_t *drawing, rcpsim_profile_t *profile);
void drawing_free(drawing_costs_t *drawing);
