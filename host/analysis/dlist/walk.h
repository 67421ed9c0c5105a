/* Follows a display list as its family defines it: where it may go next, its calls and segments.
 * The microcode decides; the walk only checks each address that it is shown. */
#pragma once

#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/dlist.h>

typedef enum {
    WALK_LOST,     /* nothing says where the list is */
    WALK_AT_START, /* command.address is that of the first command, still to come */
    WALK_RUNNING,
} walk_stage_t;

typedef struct {
    walk_stage_t stage;
    rcpsim_list_command_t command; /* the latest */
    list_operation_t operation;
    rcpsim_list_command_t rectangle; /* the latest texture rectangle, if it has a name */
    uint32_t half_0, half_1;         /* words that earlier commands left for later ones */
    bool keeps_family;               /* if LoadUcode brings microcode with no version text */
    uint32_t lists[RCPSIM_LIST_DEPTH_MAX + 1]; /* the command's `list` at each depth */
} walk_t;

/* Whether the next command may be at `address`. */
bool walk_expects(const walk_t *walk, uint32_t address);
/* The same, but false where the latest command might as well have jumped. */
bool walk_is_sure_of(const walk_t *walk, uint32_t address);
/* Whether it may be, if the latest command's handler has consumed the commands between. */
bool walk_reaches(const walk_t *walk, const rcpsim_console_t *console, uint32_t address);
/* Applies the effects of the latest command, and moves to the one at `address`. */
void walk_step(walk_t *walk, const rcpsim_console_t *console, uint32_t address, uint32_t w0,
               uint32_t w1);
/* The command that what the RSP now writes belongs to: the latest, or the rectangle that it is a
 * half of. NULL before the first. */
const rcpsim_list_command_t *walk_producer(const walk_t *walk);
