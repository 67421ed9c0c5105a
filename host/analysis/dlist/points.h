/* The watched instructions that may dispatch commands, kept up as code comes and goes in IMEM. */
#pragma once

#include "host/analysis/dlist/dispatch.h"

#include <rcpsim/dlist.h>

enum { POINTS_MAX = 255, POINTS_SCANS_KEPT = 64 };

typedef struct {
    uint32_t pc, origin;
    dispatch_load_t load;
    bool given;        /* by the user, or by a known label */
    bool confirmed[2]; /* it has read the list, by whether it was in the slot of a taken branch */
    bool dropped;
    uint8_t misses;
    uint8_t next; /* 1 + the index of another point at this pc, or 0 */
} dispatch_point_t;

typedef struct {
    uint32_t pc, origin;
    bool any_origin, is_nowhere;
} given_point_t;

/* Start it zeroed. */
typedef struct {
    dispatch_point_t points[POINTS_MAX];
    uint32_t count;
    uint8_t at[DISPATCH_IMEM_WORDS]; /* 1 + the index of the first point at each word, or 0 */
    given_point_t given[RCPSIM_DISPATCH_POINTS_MAX];
    uint32_t given_count;
    uint64_t scans[POINTS_SCANS_KEPT]; /* the transfers whose code has been searched */
    uint32_t scan_count;
    dispatch_code_t code;
    uint64_t contents[POINTS_SCANS_KEPT]; /* hashes of IMEM as it has been searched, a ring */
    uint32_t content_count;
} points_t;

static inline bool point_is_confirmed(const dispatch_point_t *point)
{
    return point->confirmed[false] || point->confirmed[true];
}

/* Limits the search to labels or addresses, separated by commas. */
rcpsim_result_t points_give(points_t *points, const rcpsim_symbols_t *symbols, const char *list,
                            rcpsim_error_t *error);
/* Searches all of IMEM, forgetting which transfers have been searched. */
void points_scan(points_t *points, rcpsim_console_t *console);
/* False unless libdragon's queue engine is in IMEM. Its one point needs no search. */
bool points_watch_queue(points_t *points, rcpsim_console_t *console);
/* Searches the code that a transfer has brought, unless it has been here before. */
void points_scan_transfer(points_t *points, rcpsim_console_t *console, const rcpsim_dma_t *dma);
/* The point that the instruction now at `pc` is, or NULL. */
dispatch_point_t *points_find(points_t *points, const rcpsim_console_t *console, uint32_t pc);
/* A point has read something else than the list. One that keeps doing so is dropped. */
void points_miss(points_t *points, rcpsim_console_t *console, dispatch_point_t *point);
void points_drop_all(points_t *points, rcpsim_console_t *console);
