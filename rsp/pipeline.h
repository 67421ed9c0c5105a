/* When instructions issue: pairing, register waits, the store rule and the branch bubble.
 *
 * None of this depends on data, so it is worked out once for each block of code. */
#pragma once

#include "rsp/isa/table.h"
#include "rsp/rsp.h"

#define RSP_PIPELINE_DEPTH 3

/* What issued in one cycle, as far as it can still delay something. */
typedef struct {
    uint32_t slow_scalars;     /* registers being loaded */
    uint32_t vector_writes[2]; /* by the scalar unit and by the vector unit */
    uint16_t pc[2];
    uint32_t loaded;
} rsp_stage_t;

typedef enum { RSP_NO_SLOT, RSP_UNTAKEN_SLOT, RSP_TAKEN_SLOT } rsp_slot_t;

/* The state between two instructions. It has no padding and no stale fields, so states that are
 * alike compare equal as bytes. */
typedef struct {
    rsp_stage_t stages[RSP_PIPELINE_DEPTH]; /* the latest cycle first */
    uint8_t pairing;                        /* of the next instruction, an rcpsim_pairing_t */
    uint8_t slot;                           /* likewise, an rsp_slot_t */
    uint16_t bubble;                        /* 1 when the next is the target of a taken branch */
} rsp_pipeline_t;

/* All that timing needs to know of an instruction. */
typedef struct {
    uint32_t word, traits;
    uint32_t scalar_reads, scalar_writes, vector_reads, vector_writes;
    uint16_t opcode;
    uint8_t flag_reads, flag_writes;
    bool vector_unit;
    uint8_t false_read; /* the vector register that a field of no meaning names */
} rsp_hazards_t;

rsp_hazards_t rsp_pipeline_hazards(const rsp_op_t *op);

/* Nothing in flight. */
rsp_pipeline_t rsp_pipeline_empty(rsp_slot_t slot);

/* Whether the timing of `op` depends on the word after it. */
bool rsp_pipeline_looks_ahead(const rsp_pipeline_t *pipeline, const rsp_op_t *op);

/* Issues `op`, which `next` follows in IMEM. A branch is taken to fall through. */
rcpsim_issue_t rsp_pipeline_issue(rsp_pipeline_t *pipeline, const rsp_op_t *op,
                                  const rsp_op_t *next);
/* The same for the first of `ops`, which lies at `pc`. */
rcpsim_issue_t rsp_pipeline_step(rsp_pipeline_t *pipeline, const rsp_hazards_t ops[2], uint32_t pc);

/* Corrects the state after a branch, or after its delay slot, when the branch was taken. */
void rsp_pipeline_take_branch(rsp_pipeline_t *pipeline);

static inline uint32_t rsp_issue_cycles(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}
