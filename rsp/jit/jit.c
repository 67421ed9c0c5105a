/* The translator's life, and the code that all blocks share. */
#include "rsp/execute.h"
#include "rsp/jit/translator.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_CAPACITY = 4 << 20, BATCH_BLOCKS_MAX = 64, WARM_FRACTION = 16 };

/* Returns the node at which it stopped, or NULL after an indirect jump that found none. */
typedef rsp_node_t *enter_t(rsp_t *rsp, rsp_jit_t *jit, const void *body);

static bool begin_code(rsp_jit_t *jit)
{
    return x86_arena_begin(&jit->arena, &jit->writer, jit->block_code, sizeof jit->block_code);
}

static void write_entry_and_exit(rsp_jit_t *jit)
{
    /* An odd number, to align the stack for calls. */
    static const x86_gpr_t saved[] = {RBX, RBP, R12, R13, R14, R15, RCX};
    const uint32_t count = sizeof saved / sizeof *saved;
    x86_writer_t *writer = &jit->writer;
    jit->enter = x86_here(writer);
    for (uint32_t i = 0; i < count; i++) {
        EMIT(writer, PUSH, r64(saved[i]));
    }
    EMIT(writer, MOV, r64(HOST_CHIP), r64(RDI));
    EMIT(writer, MOV, r64(HOST_JIT), r64(RSI));
    jit_write_clock_reload(jit);
    EMIT(writer, JMP, r64(RDX));

    jit->leave = x86_here(writer);
    EMIT(writer, MOV, CHIP_FIELD(clock), r64(HOST_CLOCK));
    EMIT(writer, MOV, CHIP_FIELD(instructions), r64(HOST_INSTRUCTIONS));
    for (uint32_t i = count; i-- > 0;) {
        EMIT(writer, POP, r64(saved[i]));
    }
    EMIT(writer, RET, {0});
}

/* Before a block that starts with an MFC0. */
static bool stops_at_poll(rsp_t *rsp, const rsp_block_t *block)
{
    if (!rsp_poll_arrive(rsp, block->ops->pc)) {
        return false;
    }
    rsp_jit_t *jit = rsp->jit;
    rsp->node = block->node;
    jit->verdict = rsp_poll_examine(rsp, jit->until);
    return jit->verdict != RSP_POLL_GOES_ON || rsp->cache.full ||
           rsp->clock + block->cycles >= rsp->deadline;
}

/* A profiler watches every command's dispatch, so a watch need not end translated code. */
static const void *pass_watch(rsp_t *rsp, const rsp_node_t *node)
{
    const rsp_block_t *block = node->bound[RSP_WHOLE];
    if (!block || !block->code || block->polls || rsp->dma.code_transfers ||
        rsp->clock + block->cycles >= rsp->deadline) {
        return rsp->jit->leave;
    }
    rsp_announce_watch(rsp, node);
    if (!rsp->deadline || node->bound[RSP_WHOLE] != block) {
        return rsp->jit->leave;
    }
    rsp->announced = RSP_UNANNOUNCED;
    return block->body;
}

/* After an overlay swap every node is unbound, and going round by the run loop for each is slow. */
static const void *rebind(rsp_t *rsp, rsp_node_t *node)
{
    rsp->node = node;
    if (rsp_is_watched(rsp, node)) {
        return pass_watch(rsp, node);
    }
    if (!rsp->deadline || rsp->cache.full) {
        return rsp->jit->leave;
    }
    const rsp_block_t *block = rsp_cache_block(rsp, node, RSP_WHOLE);
    if (!node->bound[RSP_WHOLE] || !block->code) {
        return rsp->jit->leave;
    }
    node->code = block->code;
    return node->code;
}

static void write_rebinding(rsp_jit_t *jit)
{
    x86_writer_t *writer = &jit->writer;
    jit->rebind = x86_here(writer);
    jit_write_call_set_up(jit);
    EMIT(writer, MOV, r64(RSI), r64(RAX));
    EMIT(writer, MOV, r64(HOST_BRANCH), r64(RAX));
    jit_write_call(jit, JIT_CALL_REBIND);
    EMIT(writer, MOV, r64(RCX), r64(RAX));
    EMIT(writer, MOV, r64(RAX), r64(HOST_BRANCH));
    EMIT(writer, JMP, r64(RCX));
}

static rsp_node_t *interpret(rsp_t *rsp, rsp_block_t *block)
{
    rsp->node = block->node;
    rsp_execute_block(rsp, block);
    return rsp->node;
}

static void write_interpreting(rsp_jit_t *jit)
{
    jit->interpret = x86_here(&jit->writer);
    jit_write_call_set_up(jit);
    jit_write_call(jit, JIT_CALL_INTERPRET);
    jit_write_clock_reload(jit);
    EMIT(&jit->writer, JMP, mem(8, RAX, 0));
}

static const uint8_t *write_preserving_call(rsp_jit_t *jit, jit_call_t call)
{
    /* Likewise an odd number. */
    static const x86_gpr_t saved[] = {RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11};
    const uint32_t count = sizeof saved / sizeof *saved, xmm_count = 16;
    x86_writer_t *writer = &jit->writer;
    const uint8_t *start = x86_here(writer);
    for (uint32_t i = 0; i < count; i++) {
        EMIT(writer, PUSH, r64(saved[i]));
    }
    EMIT(writer, SUB, r64(RSP), imm(16 * xmm_count));
    for (uint32_t i = 0; i < xmm_count; i++) {
        EMIT(writer, VMOVDQA, mem(16, RSP, 16 * i), xmm(i));
    }
    EMIT(writer, MOV, CHIP_FIELD(clock), r64(HOST_CLOCK));
    EMIT(writer, MOV, r64(RDI), r64(HOST_CHIP));
    EMIT(writer, LEA, r64(RSI), indexed(mem(8, HOST_CHIP, 0), RDX, 1));
    jit_write_call(jit, call);
    for (uint32_t i = 0; i < xmm_count; i++) {
        EMIT(writer, VMOVDQA, xmm(i), mem(16, RSP, 16 * i));
    }
    EMIT(writer, ADD, r64(RSP), imm(16 * xmm_count));
    for (uint32_t i = count; i-- > 0;) {
        EMIT(writer, POP, r64(saved[i]));
    }
    EMIT(writer, RET, {0});
    return start;
}

static rsp_jit_t *create(rsp_t *rsp)
{
    rsp_jit_t *jit = malloc(sizeof *jit);
    if (!jit) {
        return NULL;
    }
    memset(jit, 0, offsetof(rsp_jit_t, detours));
    jit->rsp = rsp;
    if (!x86_arena_open(&jit->arena, CODE_CAPACITY)) {
        free(jit);
        return NULL;
    }
    jit->calls[JIT_CALL_EXECUTE] = (void (*)(void))rsp_execute;
    jit->calls[JIT_CALL_COP0_READ] = (void (*)(void))rsp_cop0_read;
    jit->calls[JIT_CALL_COP0_WRITE] = (void (*)(void))rsp_cop0_write;
    jit->calls[JIT_CALL_POLL] = (void (*)(void))stops_at_poll;
    jit->calls[JIT_CALL_INTERPRET] = (void (*)(void))interpret;
    jit->calls[JIT_CALL_ANNOUNCE] = (void (*)(void))rsp_filter_announce;
    jit->calls[JIT_CALL_DIVIDE] = (void (*)(void))rsp_vector_divide;
    jit->calls[JIT_CALL_OPEN_ACCESS] = (void (*)(void))jit_open_access;
    jit->calls[JIT_CALL_CLOSE_STORE] = (void (*)(void))jit_close_store;
    jit->calls[JIT_CALL_REBIND] = (void (*)(void))rebind;
    jit_init_constants(&jit->constants);

    begin_code(jit);
    write_entry_and_exit(jit);
    write_rebinding(jit);
    write_interpreting(jit);
    jit->open_access = write_preserving_call(jit, JIT_CALL_OPEN_ACCESS);
    jit->close_store = write_preserving_call(jit, JIT_CALL_CLOSE_STORE);
    if (jit->writer.failed || !x86_arena_install(&jit->arena, &jit->writer)) {
        rsp_jit_destroy(jit);
        return NULL;
    }
    jit->shared_code_size = jit->arena.size;
    return jit;
}

/* The run loop empties a full cache before it runs any more translated code. */
static void give_up(rsp_t *rsp)
{
    rsp->translates = false;
    rsp->cache.full = true;
}

static bool is_translatable(const rsp_block_t *block)
{
    bool branches_in_slot = block->ending == RSP_JUMPS && block->exit_phases[1];
    return !branches_in_slot && !block->branches_in_slot && !block->untranslatable;
}

/* Installing code costs more than writing it, so the blocks that follow a hot one go with it. */
typedef struct {
    uint32_t count;
    rsp_block_t *blocks[BATCH_BLOCKS_MAX];
} jit_batch_t;

static void add_if_warm(const rsp_t *rsp, jit_batch_t *batch, const rsp_node_t *node)
{
    rsp_block_t *block = node ? node->bound[RSP_WHOLE] : NULL;
    bool wanted = block && !block->code && block->runs >= rsp->hot_runs / WARM_FRACTION &&
                  is_translatable(block) && batch->count < BATCH_BLOCKS_MAX;
    for (uint32_t i = 0; wanted && i < batch->count; i++) {
        wanted = batch->blocks[i] != block;
    }
    if (wanted) {
        batch->blocks[batch->count++] = block;
    }
}

static void translate_batch(rsp_t *rsp, rsp_block_t *first)
{
    rsp_jit_t *jit = rsp->jit;
    jit_batch_t batch = {1, {first}};
    const uint8_t *entries[BATCH_BLOCKS_MAX], *bodies[BATCH_BLOCKS_MAX];
    uint32_t written = 0;
    for (; written < batch.count && jit->writer.size <= JIT_BATCH_CODE_MAX; written++) {
        const rsp_block_t *block = batch.blocks[written];
        entries[written] = x86_here(&jit->writer);
        bodies[written] = jit_write_block(jit, block);
        add_if_warm(rsp, &batch, block->successors[0]);
        add_if_warm(rsp, &batch, block->successors[1]);
    }
    if (jit->writer.failed) {
        return;
    }
    if (!x86_arena_install(&jit->arena, &jit->writer)) {
        give_up(rsp);
        return;
    }
    for (uint32_t i = 0; i < written; i++) {
        batch.blocks[i]->code = entries[i];
        batch.blocks[i]->body = bodies[i];
    }
}

void rsp_jit_translate(rsp_t *rsp, rsp_block_t *block)
{
    if (!rsp->jit) {
        rsp->jit = create(rsp);
        if (!rsp->jit) {
            rsp->translates = false;
            return;
        }
        rsp_dma_reset_guards(rsp);
        rsp_cache_set_unbound_code(rsp, rsp->jit->rebind);
    }
    if (!begin_code(rsp->jit)) {
        rsp->cache.full = true;
    } else if (is_translatable(block)) {
        translate_batch(rsp, block);
    }
}

rsp_poll_verdict_t rsp_jit_run(rsp_t *rsp, const rsp_block_t *block, uint64_t until)
{
    rsp_jit_t *jit = rsp->jit;
    jit->until = until;
    jit->verdict = RSP_POLL_GOES_ON;
    rsp_node_t *node = ((enter_t *)jit->enter)(rsp, jit, block->body);
    rsp->node = node ? node : rsp_cache_node(&rsp->cache, jit->missed_phase, rsp->target);
    return jit->verdict;
}

const void *rsp_jit_reset(rsp_jit_t *jit)
{
    if (!jit) {
        return NULL;
    }
    jit->arena.size = jit->shared_code_size;
    return jit->rebind;
}

void rsp_jit_destroy(rsp_jit_t *jit)
{
    if (jit) {
        x86_arena_close(&jit->arena);
        free(jit);
    }
}
