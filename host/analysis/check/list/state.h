/* What the checks on display lists know of the list so far. */
#pragma once

#include "host/analysis/check/group.h"
#include "host/analysis/dlist/operands.h"

typedef enum {
    CHECK_SEGMENT,
    CHECK_RECTANGLE,
    CHECK_UNKNOWN,
    CHECK_DEPTH,
    CHECK_ENDLESS,
    CHECK_FULL_SYNC,
    CHECK_ADDRESS,
    CHECK_VERTEX_RANGE,
    CHECK_VERTEX_UNLOADED,
    CHECK_MATRIX_UNSET,
    CHECK_MATRIX_STACK,
    CHECK_VIEWPORT,
    CHECK_LIGHT_RANGE,
    CHECK_LIGHT_UNSET,
    CHECK_LOST_STATE,
    CHECK_SWAP,
} list_check_t;

/* State of the microcode's that the list has to set. */
typedef enum {
    STATE_MODELVIEW,
    STATE_PROJECTION,
    STATE_PRODUCT,
    STATE_VIEWPORT,
    STATE_LIGHTS,
    STATE_LIGHT_COUNT,
    STATE_GEOMETRY_MODE,
    STATE_TEXTURE,
    STATE_OBJECT_MATRIX,
    STATE_OBJECT_MODE,
    STATE_VERTICES,
    STATE_COUNT,
} list_part_t;

#define STATE_BIT(part) (1u << (part))

typedef struct {
    uint32_t mode; /* the geometry mode, as far as the list has set it */
    uint32_t pushed;
    bool has_product; /* the list has given the product of the two matrices itself */
    uint32_t light_count;
    uint32_t lights; /* bit n if light n is loaded */
    /* A vertex that lacked something counts only if it is used. */
    struct {
        bool loaded;
        uint8_t lacked; /* STATE_BITs */
    } slots[LIST_SLOTS_MAX];
    rcpsim_site_t lacking[STATE_LIGHT_COUNT + 1]; /* the latest Vertex that lacked each */
    uint32_t missing_light;
    bool misses_ambient;
} list_geometry_t;

typedef struct {
    uint32_t blanks, unknown;
    rcpsim_site_t latest_jump, before_blanks;
    /* Brent's search for a loop: the list's place at the latest power of two. */
    rcpsim_site_t mark;
    uint64_t returns_to_mark;
    list_operation_t awaited; /* by `rectangle`; LIST_UNKNOWN if nothing is */
    rcpsim_site_t rectangle;
} list_flow_t;

typedef struct {
    uint64_t commands;
    const rcpsim_list_command_t *command; /* being checked */
    list_operation_t operation;
    rcpsim_site_t here, previous;
    bool from_start; /* every command of the task has been seen */
    bool astray;     /* what it finds in memory would only bury the one finding that matters */
    list_limits_t limits;

    uint32_t set;  /* STATE_BITs */
    uint32_t lost; /* those that a LoadUcode cleared, and nothing has set since */
    uint16_t lost_segments;
    /* The bits of the other modes that differ from their start values, and those that did. */
    uint64_t modes, lost_modes;
    bool sent_default_modes; /* the RDP has been given start values in place of lost ones */
    rcpsim_site_t swap;      /* the latest LoadUcode */

    list_flow_t flow;
    list_geometry_t geometry;
} checked_list_t;

static inline void list_state_set(checked_list_t *list, list_part_t part)
{
    list->set |= STATE_BIT(part);
    list->lost &= ~STATE_BIT(part);
}

/* An occurrence at the command being checked, which folds by its address. */
static inline check_occurrence_t list_occurrence(const checked_list_t *list, list_check_t check,
                                                 check_spoils_t spoils)
{
    return (check_occurrence_t){
        .check = check, .key = list->here.command_address, .site = &list->here, .spoils = spoils};
}

/* If `lost`, names the latest LoadUcode as the earlier event. Returns the end of the message. */
static inline const char *list_blame_swap(const checked_list_t *list, bool lost,
                                          check_occurrence_t *occurrence)
{
    occurrence->earlier_event = "microcode loaded";
    occurrence->earlier = lost ? &list->swap : NULL;
    return lost ? " since LoadUcode, which forgets it" : "";
}

/* Each looks at list->command, before it has any effect. The first two suit any family. */
void flow_check_end(check_context_t *context, checked_list_t *list);
void flow_finish(check_context_t *context, checked_list_t *list, rcpsim_status_t status);
void flow_check(check_context_t *context, checked_list_t *list);
void addresses_check(check_context_t *context, const checked_list_t *list);
void geometry_check(check_context_t *context, checked_list_t *list);
void swap_check(check_context_t *context, checked_list_t *list);

/* Takes the limits of the microcode whose data is at `address`. Returns its family. */
rcpsim_family_t swap_identify(const check_context_t *context, checked_list_t *list,
                              uint32_t address, uint32_t size);
