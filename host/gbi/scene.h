/* What the parts of a scene share. */
#pragma once

#include <rcpsim/scene.h>

typedef struct {
    const uint8_t *host;
    uint8_t *uploaded; /* the host's bytes as last copied, to notice changes */
    size_t size, element_size;
    uint32_t address;
    uint64_t checked; /* the link in which it was last compared */
} scene_array_t;

struct rcpsim_scene {
    rcpsim_console_t *console;
    uint8_t *rdram;
    uint32_t free_data;
    scene_array_t *arrays;
    size_t array_count;
    uint64_t links, tasks;
    uint32_t fifo_size;
    rcpsim_error_t failure; /* the first, of the calls that return an address */

    bool second_generation, ucode_chosen;
    rcpsim_ucode_t *ucode, *boot;
    rcpsim_symbols_t *symbols;
    rcpsim_task_t ucode_fields;
};

/* What rcpsim_scene_open is under F3DEX_GBI_2. */
RCPSIM_API rcpsim_result_t rcpsim_scene_open2(rcpsim_console_t *console, rcpsim_scene_t **scene,
                                              rcpsim_error_t *error);

/* The address of a pointer into a mapped array, or 0. Refreshes the array once in each link. */
uint32_t scene_find_data(rcpsim_scene_t *scene, const void *pointer);

typedef struct {
    uint32_t end;           /* the first address not used */
    bool second_generation; /* by the command that ends the list itself */
} scene_linked_t;

/* Copies a list, and all that it points to, to RDRAM from `start` up to at most `limit`. The list
 * itself lands at `start`. */
rcpsim_result_t scene_link(rcpsim_scene_t *scene, const Gfx *list, uint32_t start, uint32_t limit,
                           scene_linked_t *linked, rcpsim_error_t *error);
