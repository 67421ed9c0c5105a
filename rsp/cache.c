#include "rsp/cache.h"

#include "rsp/execute.h"
#include "rsp/jit/jit.h"

#include <assert.h>
#include <string.h>

enum {
    REGION_SIZE = RSP_MEMORY_SIZE / RSP_CACHE_REGIONS,
    VARIANTS_MAX = 32,
};

void *rsp_cache_allocate(rsp_cache_t *cache, size_t size)
{
    void *memory = cache->arena + cache->used;
    cache->used += (size + 7) & ~(size_t)7;
    cache->full |= cache->used > RSP_ARENA_SIZE - RSP_ARENA_RESERVE;
    assert(cache->used <= RSP_ARENA_SIZE);
    return memory;
}

static const rsp_phase_t *intern_phase(rsp_cache_t *cache, const rsp_pipeline_t *pipeline)
{
    uint64_t words[sizeof *pipeline / 8], hash = 0;
    _Static_assert(sizeof words == sizeof *pipeline, "the hash covers the whole state");
    memcpy(words, pipeline, sizeof words);
    for (size_t i = 0; i < sizeof words / 8; i++) {
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9E3779B97F4A7C15u;
    }
    rsp_phase_t **bucket = &cache->phases[(hash >> 48) % (RSP_CACHE_BUCKETS / 4)];
    for (rsp_phase_t *phase = *bucket; phase; phase = phase->next_in_bucket) {
        if (memcmp(&phase->pipeline, pipeline, sizeof *pipeline) == 0) {
            return phase;
        }
    }
    rsp_phase_t *phase = rsp_cache_allocate(cache, sizeof *phase);
    *phase = (rsp_phase_t){*pipeline, cache->phase_count++, *bucket};
    *bucket = phase;
    return phase;
}

rsp_node_t *rsp_cache_node(rsp_cache_t *cache, const rsp_phase_t *phase, uint32_t pc)
{
    uint32_t key = rsp_node_key(phase, pc);
    rsp_node_t **bucket = &cache->nodes[(rsp_phase_bucket(phase) + pc / 4) % RSP_CACHE_BUCKETS];
    rsp_node_t **link = bucket;
    while (*link && (*link)->key != key) {
        link = &(*link)->next_in_bucket;
    }
    rsp_node_t *node = *link;
    if (node) {
        *link = node->next_in_bucket;
    } else {
        node = rsp_cache_allocate(cache, sizeof *node);
        *node = (rsp_node_t){.code = cache->unbound_code, .key = key, .pc = pc, .phase = phase};
    }
    /* To the front, since translated jumps look no further. */
    node->next_in_bucket = *bucket;
    *bucket = node;
    return node;
}

void rsp_cache_reset(rsp_t *rsp, uint32_t pc, rsp_pipeline_t pipeline)
{
    rsp_cache_t *cache = &rsp->cache;
    rsp_flush_blocks(rsp);
    memset(cache, 0, offsetof(rsp_cache_t, arena));
    rsp->code_version++;
    rsp->rest.turn = NULL;
    cache->unbound_code = rsp_jit_reset(rsp->jit);
    rsp->node = rsp_cache_node(cache, intern_phase(cache, &pipeline), pc);
}

void rsp_cache_set_unbound_code(rsp_t *rsp, const void *code)
{
    rsp_cache_t *cache = &rsp->cache;
    cache->unbound_code = code;
    rsp_cache_forget_overlays(rsp);
    for (uint32_t i = 0; i < RSP_CACHE_BUCKETS; i++) {
        for (rsp_node_t *node = cache->nodes[i]; node; node = node->next_in_bucket) {
            node->code = code;
        }
    }
}

void rsp_cache_move_to(rsp_t *rsp, uint32_t pc, rsp_pipeline_t pipeline)
{
    if (rsp->cache.full) {
        rsp_cache_reset(rsp, pc, pipeline);
    } else {
        rsp->node = rsp_cache_node(&rsp->cache, intern_phase(&rsp->cache, &pipeline), pc);
    }
}

static rsp_op_t fetch(const rsp_t *rsp, uint32_t pc)
{
    return rsp_op_decode(rsp_imem_word(rsp, pc), pc & RSP_PC_MASK);
}

static bool is_branch(const rsp_op_t *op)
{
    return rsp_op_definition(op)->traits & IS_BRANCH;
}

static bool must_be_last(const rsp_op_t *op)
{
    uint32_t reg = op->rd & 15;
    return op->opcode == OP_BREAK || (op->opcode == OP_MTC0 && reg <= RCPSIM_SP_STATUS);
}

static bool can_follow(const rsp_t *rsp, const rsp_op_t *op, const rsp_op_t *next)
{
    return !must_be_last(op) && next->opcode != OP_MFC0 && !rsp->watches[next->pc / 4] &&
           !(is_branch(op) && is_branch(next));
}

/* `ends_in_pair` if what follows the block issues with its last instruction. */
static uint16_t quiet_cycles(const rsp_op_t *ops, uint32_t count, bool ends_in_pair)
{
    uint32_t loud = 0;
    while (loud < count && ops[loud].opcode != OP_MFC0 && ops[loud].opcode != OP_MTC0 &&
           ops[loud].opcode != OP_BREAK) {
        loud++;
    }
    uint32_t loud_cycle = loud < count ? ops[loud].cycle : ops[count - 1].cycle + !ends_in_pair;
    while (loud > 0 && ops[loud - 1].cycle == loud_cycle) {
        loud--;
    }
    return loud ? ops[loud - 1].cycle : 0;
}

static rsp_block_t *build_block(rsp_t *rsp, rsp_node_t *node, rsp_extent_t extent)
{
    rsp_cache_t *cache = &rsp->cache;
    rsp_op_t ops[RSP_BLOCK_OPS_MAX + 1];
    rcpsim_issue_t issues[RSP_BLOCK_OPS_MAX];
    rsp_pipeline_t pipeline = node->phase->pipeline;
    rsp_ending_t ending = pipeline.slot == RSP_TAKEN_SLOT ? RSP_JUMPS : RSP_FALLS_THROUGH;
    uint32_t most = extent == RSP_SINGLE ? 1 : RSP_BLOCK_OPS_MAX, count = 0, cycles = 0, words = 0;
    ops[0] = fetch(rsp, node->pc);
    do {
        rsp_op_t *op = &ops[count];
        op[1] = fetch(rsp, op->pc + 4);
        if (count > 0 && is_branch(op - 1)) {
            ending = RSP_JUMPS_IF_TAKEN;
        }
        words = count + 1 + rsp_pipeline_looks_ahead(&pipeline, op);
        issues[count] = rsp_pipeline_issue(&pipeline, op, op + 1);
        cycles += rsp_issue_cycles(&issues[count++]);
        op->cycle = cycles;
    } while (count < most && ending == RSP_FALLS_THROUGH &&
             can_follow(rsp, &ops[count - 1], &ops[count]));

    rsp_block_t *block = rsp_cache_allocate(cache, sizeof *block + (count + 1) * sizeof *ops);
    *block = (rsp_block_t){
        .id = cache->block_count++,
        .count = count,
        .words = words,
        .cycles = cycles,
        .quiet_cycles = quiet_cycles(ops, count, pipeline.pairing == RCPSIM_PAIRED),
        .end_pc = ops[count].pc,
        .ending = ending,
        .polls = ops->opcode == OP_MFC0,
        .node = node,
        .exit_phases = {intern_phase(cache, &pipeline)},
        .first_usage = rsp_op_usage(ops),
        .issues = memcpy(rsp_cache_allocate(cache, count * sizeof *issues), issues,
                         count * sizeof *issues),
        .bytes = memcpy(rsp_cache_allocate(cache, 4 * words), rsp->imem + node->pc, 4 * words),
    };
    memcpy(block->ops, ops, (count + 1) * sizeof *ops);
    rsp_thread_ops(rsp, block->ops, count);
    if (rsp->filter) {
        rsp_filter_prepare(rsp->filter, block,
                           rsp_cache_allocate(cache, count * sizeof(rsp_tags_t)));
    }
    if (ending == RSP_JUMPS_IF_TAKEN || is_branch(&ops[count - 1])) {
        rsp_pipeline_take_branch(&pipeline);
        block->exit_phases[1] = intern_phase(cache, &pipeline);
    }
    rsp_notify(rsp, &(rcpsim_event_t){.kind = RCPSIM_EVENT_BLOCK_DEFINED,
                                      .cycle = rsp->clock,
                                      .block = {block->id, count, block->issues}});
    return block;
}

static bool block_matches(const rsp_t *rsp, const rsp_block_t *block)
{
    if (memcmp(block->bytes, rsp->imem + block->ops->pc, 4 * block->words) != 0) {
        return false;
    }
    for (uint32_t i = 1; rsp->watch_count && i < block->count; i++) {
        if (rsp->watches[block->ops[i].pc / 4]) {
            return false;
        }
    }
    return true;
}

/* The search goes round the ring from the latest match, since overlays tend to recur in order. */
static rsp_block_t *find_variant(rsp_t *rsp, rsp_node_t *node, rsp_extent_t extent)
{
    rsp_block_t *latest = node->variants[extent], *block = latest;
    for (uint32_t i = 0; i < node->variant_counts[extent]; i++, block = block->next_variant) {
        if (block_matches(rsp, block)) {
            return block;
        }
    }
    block = build_block(rsp, node, extent);
    if (node->variant_counts[extent] == VARIANTS_MAX) {
        latest->next_variant = latest->next_variant->next_variant;
    } else {
        node->variant_counts[extent]++;
    }
    block->next_variant = latest ? latest->next_variant : block;
    if (latest) {
        latest->next_variant = block;
    }
    return block;
}

rsp_block_t *rsp_cache_bind(rsp_t *rsp, rsp_node_t *node, rsp_extent_t extent)
{
    if (extent == RSP_WHOLE && rsp_dma_will_change_code(&rsp->dma, node->pc, RSP_BLOCK_REACH)) {
        return NULL;
    }
    rsp_block_t *block = find_variant(rsp, node, extent);
    node->variants[extent] = block;
    if (!rsp_dma_will_change_code(&rsp->dma, node->pc, block->words * 4)) {
        if (!node->bound[RSP_WHOLE] && !node->bound[RSP_SINGLE]) {
            rsp_node_t **region = &rsp->cache.bound_nodes[node->pc / REGION_SIZE];
            node->next_in_region = *region;
            *region = node;
        }
        node->bound[extent] = block;
    }
    return block;
}

static bool depends_on(const rsp_node_t *node, uint32_t offset, uint32_t size)
{
    const rsp_block_t *longest = node->bound[node->bound[RSP_WHOLE] ? RSP_WHOLE : RSP_SINGLE];
    return rsp_ranges_overlap(node->pc, longest->words * 4, offset, size);
}

static void unbind(rsp_t *rsp, rsp_node_t *node)
{
    rsp->code_version += node->bound[RSP_SINGLE] != NULL;
    node->bound[RSP_WHOLE] = node->bound[RSP_SINGLE] = NULL;
    node->code = rsp->cache.unbound_code;
}

static void unbind_resident(rsp_t *rsp)
{
    rsp_overlay_t *overlay = rsp->cache.resident;
    for (uint32_t i = 0; overlay && i < overlay->count; i++) {
        overlay->bindings[i].code = overlay->bindings[i].node->code;
        unbind(rsp, overlay->bindings[i].node);
    }
    rsp->cache.resident = NULL;
}

static void keep_binding(rsp_overlay_t *overlay, rsp_node_t *node)
{
    rsp_block_t *block = node->bound[RSP_WHOLE];
    if (block && overlay->count < RSP_OVERLAY_BINDINGS_MAX && node->pc >= overlay->offset &&
        node->pc + 4u * block->words <= overlay->offset + overlay->size) {
        overlay->bindings[overlay->count++] = (rsp_binding_t){node, block, node->code};
    }
}

/* `keeper` may be NULL. */
static void unbind_range(rsp_t *rsp, uint32_t offset, uint32_t size, rsp_overlay_t *keeper)
{
    rsp_cache_t *cache = &rsp->cache;
    const rsp_overlay_t *resident = cache->resident;
    if (resident && rsp_ranges_overlap(resident->offset, resident->size, offset, size)) {
        unbind_resident(rsp);
    }
    uint32_t first = (offset + RSP_MEMORY_SIZE - RSP_BLOCK_REACH) / REGION_SIZE;
    uint32_t last = (offset + RSP_MEMORY_SIZE + size - 1) / REGION_SIZE;
    for (uint32_t region = first; region <= last; region++) {
        rsp_node_t **link = &cache->bound_nodes[region % RSP_CACHE_REGIONS];
        while (*link) {
            rsp_node_t *node = *link;
            if (!depends_on(node, offset, size)) {
                link = &node->next_in_region;
                continue;
            }
            if (keeper) {
                keep_binding(keeper, node);
            }
            unbind(rsp, node);
            *link = node->next_in_region;
        }
    }
}

void rsp_cache_invalidate(rsp_t *rsp, uint32_t offset, uint32_t size)
{
    unbind_range(rsp, offset, size, NULL);
}

static rsp_overlay_t **overlay_at(rsp_t *rsp, uint32_t offset)
{
    return &rsp->cache.overlays[rsp->origins[offset / 4] % RSP_OVERLAYS_KEPT];
}

void rsp_cache_swap_out(rsp_t *rsp, uint32_t offset, uint32_t size)
{
    rsp_overlay_t **slot = overlay_at(rsp, offset);
    if (!*slot && !rsp->cache.full) {
        *slot = rsp_cache_allocate(&rsp->cache, sizeof **slot);
    }
    rsp_overlay_t *overlay = *slot;
    if (overlay && (overlay != rsp->cache.resident || overlay->offset != offset)) {
        unbind_resident(rsp);
        overlay->offset = offset;
        overlay->size = MIN(size, RSP_MEMORY_SIZE - offset);
        overlay->count = 0;
        memcpy(overlay->bytes, rsp->imem + offset, overlay->size);
    }
    unbind_range(rsp, offset, size, overlay);
}

void rsp_cache_swap_in(rsp_t *rsp, uint32_t offset, uint32_t size)
{
    rsp_overlay_t *overlay = *overlay_at(rsp, offset);
    if (!overlay || overlay->offset != offset || overlay->size > size ||
        memcmp(overlay->bytes, rsp->imem + offset, overlay->size) != 0) {
        return;
    }
    unbind_resident(rsp);
    rsp->cache.resident = overlay;
    for (uint32_t i = 0; i < overlay->count; i++) {
        rsp_binding_t binding = overlay->bindings[i];
        binding.node->bound[RSP_WHOLE] = binding.block;
        binding.node->code = binding.code;
    }
}

void rsp_cache_forget_overlays(rsp_t *rsp)
{
    unbind_resident(rsp);
    for (uint32_t i = 0; i < RSP_OVERLAYS_KEPT; i++) {
        if (rsp->cache.overlays[i]) {
            rsp->cache.overlays[i]->count = 0;
        }
    }
}
