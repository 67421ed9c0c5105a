/* An RSP that computes with terms. An instruction's result is "this operation of these inputs", so
 * equal terms are equal values whatever the operation does. Only adding a constant is understood,
 * which is enough to tell addresses apart. */
#pragma once

#include "host/analysis/prove/prove.h"
#include "host/analysis/prove/terms.h"
#include "rsp/isa/table.h"

/* A term plus a constant. Term 0 is zero. */
typedef struct {
    term_t base;
    uint32_t offset;
} symbolic_scalar_t;

typedef struct {
    symbolic_scalar_t address;
    uint32_t bytes; /* as `dmem` of rcpsim_rsp_places_t */
} symbolic_access_t;

/* A store's term names the earlier stores that it may overlap, and so does a load's. Two memories
 * are then alike if they have had the same set of stores. */
typedef struct {
    symbolic_scalar_t scalars[32];
    term_t lanes[RCPSIM_ROW_COUNT][RSP_LANES];
    struct {
        symbolic_access_t access;
        term_t term;
    } stores[PROVE_WORDS_MAX];
    uint32_t store_count;
} symbolic_state_t;

/* What both runs share. */
typedef struct {
    terms_t terms;
    map_t apart; /* of terms for pairs of accesses */
} symbolic_world_t;

void symbolic_start(symbolic_world_t *world, symbolic_state_t *state);
/* Where a load or store would go now; no bytes for anything else. */
symbolic_access_t symbolic_access(const symbolic_state_t *state, const rsp_op_t *op);
void symbolic_assume_apart(symbolic_world_t *world, symbolic_access_t a, symbolic_access_t b);
/* For a branch, returns a term for whether it is taken, where to and where it returns. */
term_t symbolic_execute(symbolic_world_t *world, symbolic_state_t *state, const rsp_op_t *op);
/* A term for the set of stores so far. */
term_t symbolic_memory(symbolic_world_t *world, const symbolic_state_t *state);
