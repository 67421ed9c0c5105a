/* A stretch of code with one way in, and the rules for arranging it anew: every instruction must
 * still read what the same instructions wrote, and every way out must find the same. */
#pragma once

#include "host/analysis/optimize/live.h"
#include "host/analysis/optimize/paths.h"

#include <rcpsim/pipeline.h>

#define REGION_WORDS_MAX 192
#define REGION_OPERANDS_MAX 20
#define REGION_WEBS_MAX (LIVE_REGISTERS + REGION_WORDS_MAX)

typedef struct {
    uint64_t bits[REGION_WORDS_MAX / 64];
} region_set_t;

/* A web is the writes and reads that must share a register. The first LIVE_REGISTERS webs are
 * those that cannot leave the register of that number. */
typedef struct {
    uint16_t web;
    uint64_t lanes;   /* a byte of ones for each */
    uint64_t writers; /* of a read: for each lane, 1 + the item that wrote it, or 0 for none */
} region_operand_t;

typedef struct {
    uint64_t lanes[LIVE_REGISTERS], writers[LIVE_REGISTERS];
    region_set_t stores; /* those made by then */
} region_exit_t;

typedef struct {
    region_operand_t operands[REGION_OPERANDS_MAX]; /* the reads, and then the writes */
    uint32_t read_count, operand_count;
    region_set_t follows; /* for the order of memory and of branches */
    region_set_t reads_from;
    region_set_t assumed;      /* earlier items that it may pass only by assumption */
    const region_exit_t *exit; /* of a branch */
    bool always, links, glued, vector_unit;
    uint32_t word, field_count;
    rsp_field_t fields[RSP_FIELDS_MAX];
    uint16_t field_webs[RSP_FIELDS_MAX];
} region_item_t;

/* Items are numbered by their old places. */
typedef struct {
    uint32_t first, count;
    region_item_t items[REGION_WORDS_MAX];
    region_exit_t exits[REGION_WORDS_MAX / 2 + 1], *end;
    region_set_t stores;
    uint32_t web_count;
    uint8_t homes[REGION_WEBS_MAX];      /* each web's register in the old code */
    uint16_t web_sizes[REGION_WEBS_MAX]; /* in fields */
    uint32_t spare[2];                   /* scalars and vectors that are free at some point */
} region_t;

typedef struct {
    uint8_t order[REGION_WORDS_MAX]; /* the item at each place */
    uint8_t registers[REGION_WEBS_MAX];
} region_plan_t;

static inline bool region_has(const region_set_t *set, uint32_t item)
{
    return set->bits[item / 64] >> item % 64 & 1;
}

/* How many words from `first` on make up a region; 0 if that word is frozen. */
uint32_t region_extent(const code_t *code, uint32_t first);
void region_build(region_t *region, const code_t *code, const live_set_t *live,
                  const paths_t *paths, uint32_t first, bool renames);
region_plan_t region_old_plan(const region_t *region);
bool region_allows(const region_t *region, const region_plan_t *plan);
/* An item's word with the plan's registers. A branch's offset is still the old one. */
uint32_t region_word(const region_t *region, const region_plan_t *plan, uint32_t item);
