/* Decoded and timed code.
 *
 * A node is a place in a program: a PC and the state of the pipeline there. It does not depend on
 * what IMEM holds, so blocks point straight at the nodes that follow them. A node keeps each block
 * that has started from it, one for each overlay, and is bound to the one that matches IMEM now.
 * Everything lives in one arena, which is emptied when it fills. */
#pragma once

#include "rsp/pipeline.h"

#define RSP_BLOCK_OPS_MAX 64
/* The most bytes of IMEM that a block depends on. */
#define RSP_BLOCK_REACH (4 * (RSP_BLOCK_OPS_MAX + 1))
#define RSP_CACHE_BUCKETS 2048
#define RSP_CACHE_REGIONS 16
#define RSP_OVERLAYS_KEPT 31
#define RSP_OVERLAY_BINDINGS_MAX 64
#define RSP_ARENA_SIZE (4u << 20)
/* More than one step of the run loop can allocate, the dry run of a polling loop included. */
#define RSP_ARENA_RESERVE (256u << 10)

/* What a filter says of an instruction. */
typedef struct {
    uint64_t bits[2];
} rsp_tags_t;

typedef struct rsp_node rsp_node_t;

/* A pipeline state that is stored only once, so that its id stands for it. */
typedef struct rsp_phase {
    rsp_pipeline_t pipeline;
    uint32_t id;
    struct rsp_phase *next_in_bucket;
} rsp_phase_t;

typedef enum {
    RSP_FALLS_THROUGH,
    RSP_JUMPS_IF_TAKEN, /* it ends with a branch and its delay slot */
    RSP_JUMPS,          /* it is just the delay slot of a branch already taken */
} rsp_ending_t;

/* Instructions that run one after the other. MFC0 can only be the first, and whatever may halt the
 * chip or start a transfer to IMEM only the last. */
typedef struct rsp_block {
    uint32_t id;
    uint16_t count;
    uint16_t words; /* of IMEM that it depends on: `count`, or one more */
    uint16_t cycles;
    uint16_t quiet_cycles; /* a run that ends within these neither uses COP0 nor halts */
    uint16_t end_pc;
    rsp_ending_t ending;
    bool untranslatable;
    bool polls;              /* it starts with an MFC0 */
    rsp_node_t *node;        /* that it starts from */
    uint32_t runs;           /* by the interpreter */
    const void *code, *body; /* its translation if any, and that less the checks on entry */
    const rsp_phase_t *exit_phases[2]; /* if its branch is not taken, and if it is */
    rsp_node_t *successors[2];         /* likewise; the latest, if the target can vary */
    struct rsp_block *next_variant;    /* a ring */
    rsp_usage_t first_usage;           /* of its first instruction */
    const rcpsim_issue_t *issues;
    const uint8_t *bytes; /* a copy of those words */
    /* Only under a filter: */
    const rsp_tags_t *tags;
    rsp_tags_t all_tags;
    uint64_t
        code_marks[2]; /* its words, in the entry of `marked_code` that it starts in and the next */
    const rsp_op_t *branch; /* NULL if it has none */
    bool branches_in_slot;
    rsp_op_t ops[]; /* and the word after them */
} rsp_block_t;

typedef enum { RSP_WHOLE, RSP_SINGLE } rsp_extent_t;

struct rsp_node {
    const void *code; /* where translated code that reaches the node jumps to */
    uint32_t key;
    uint16_t pc;
    uint8_t variant_counts[2];
    rsp_block_t *bound[2]; /* by rsp_extent_t; NULL until checked against IMEM */
    rsp_block_t *variants[2];
    const rsp_phase_t *phase;
    struct rsp_turns *turns; /* of a loop from here; NULL until one is tried */
    rsp_node_t *next_in_bucket;
    rsp_node_t *next_in_region;
};

typedef struct {
    rsp_node_t *node;
    rsp_block_t *block;
    const void *code;
} rsp_binding_t;

/* Code that DMA has replaced, with how its nodes were bound, for when it comes back. */
typedef struct {
    uint32_t offset, size, count;
    rsp_binding_t bindings[RSP_OVERLAY_BINDINGS_MAX];
    uint8_t bytes[RSP_MEMORY_SIZE];
} rsp_overlay_t;

typedef struct {
    uint32_t used, block_count, phase_count;
    bool full;                /* to be emptied before the next block runs */
    const void *unbound_code; /* binds the node, or leaves translated code */
    rsp_node_t *nodes[RSP_CACHE_BUCKETS];
    rsp_phase_t *phases[RSP_CACHE_BUCKETS / 4];
    rsp_node_t *bound_nodes[RSP_CACHE_REGIONS]; /* by the part of IMEM that they are in */
    rsp_overlay_t *overlays[RSP_OVERLAYS_KEPT]; /* by where they came from */
    rsp_overlay_t *resident; /* one whose bindings hold now; `bound_nodes` does not list them */
    _Alignas(16) uint8_t arena[RSP_ARENA_SIZE];
} rsp_cache_t;

static inline uint32_t rsp_node_key(const rsp_phase_t *phase, uint32_t pc)
{
    return phase->id * RSP_MEMORY_SIZE + pc;
}

/* A node's bucket is this plus its word address, modulo RSP_CACHE_BUCKETS. */
static inline uint32_t rsp_phase_bucket(const rsp_phase_t *phase)
{
    return phase->id * 613 % RSP_CACHE_BUCKETS;
}

/* Whether two ranges of a memory that wraps at 4 KiB share a byte. */
static inline bool rsp_ranges_overlap(uint32_t a, uint32_t a_size, uint32_t b, uint32_t b_size)
{
    return (a - b) % RSP_MEMORY_SIZE < b_size || (b - a) % RSP_MEMORY_SIZE < a_size;
}

/* Empties the cache, and puts the chip at `pc` with a pipeline in this state. */
void rsp_cache_reset(rsp_t *rsp, uint32_t pc, rsp_pipeline_t pipeline);
/* Moves the chip likewise, but keeps what is cached. */
void rsp_cache_move_to(rsp_t *rsp, uint32_t pc, rsp_pipeline_t pipeline);
void *rsp_cache_allocate(rsp_cache_t *cache, size_t size);
rsp_node_t *rsp_cache_node(rsp_cache_t *cache, const rsp_phase_t *phase, uint32_t pc);
/* The block that starts at `node`, for IMEM as it is. It stays bound unless DMA is due to change
 * it. There is always a single instruction, but no whole block near such a transfer. */
rsp_block_t *rsp_cache_bind(rsp_t *rsp, rsp_node_t *node, rsp_extent_t extent);
/* Unbinds the blocks that depend on these bytes of IMEM. */
void rsp_cache_invalidate(rsp_t *rsp, uint32_t offset, uint32_t size);
/* The same, for a transfer that is about to replace them. */
void rsp_cache_swap_out(rsp_t *rsp, uint32_t offset, uint32_t size);
/* After the last such transfer: binds what was bound when this code was last here. */
void rsp_cache_swap_in(rsp_t *rsp, uint32_t offset, uint32_t size);
void rsp_cache_forget_overlays(rsp_t *rsp);
void rsp_cache_set_unbound_code(rsp_t *rsp, const void *code);

static inline rsp_block_t *rsp_cache_block(rsp_t *rsp, rsp_node_t *node, rsp_extent_t extent)
{
    return node->bound[extent] ? node->bound[extent] : rsp_cache_bind(rsp, node, extent);
}

static inline rsp_node_t *rsp_cache_successor(rsp_cache_t *cache, rsp_block_t *block, bool taken,
                                              uint32_t pc)
{
    if (!block->successors[taken] || block->successors[taken]->pc != pc) {
        block->successors[taken] = rsp_cache_node(cache, block->exit_phases[taken], pc);
    }
    return block->successors[taken];
}
