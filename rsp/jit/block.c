/* The frame of a translated block: the checks on entry, the counts, and the jump to the next.
 *
 * A block is entered with its node in RAX, through the node's `code`. So no code is ever patched:
 * when IMEM changes, the nodes concerned are pointed at code that binds them afresh. */
#include "rsp/jit/translator.h"

_Static_assert(offsetof(rsp_node_t, code) == 0, "a jump to a node goes through its first field");

void jit_write_call_set_up(rsp_jit_t *jit)
{
    EMIT(&jit->writer, MOV, CHIP_FIELD(clock), r64(HOST_CLOCK));
    EMIT(&jit->writer, MOV, CHIP_FIELD(instructions), r64(HOST_INSTRUCTIONS));
    EMIT(&jit->writer, MOV, r64(RDI), r64(HOST_CHIP));
}

void jit_write_clock_reload(rsp_jit_t *jit)
{
    EMIT(&jit->writer, MOV, r64(HOST_CLOCK), CHIP_FIELD(clock));
    EMIT(&jit->writer, MOV, r64(HOST_INSTRUCTIONS), CHIP_FIELD(instructions));
}

static bool is_conditional(const rsp_op_t *branch)
{
    return (rsp_op_definition(branch)->traits & (READS_RS | IS_INDIRECT)) == READS_RS;
}

static void write_interpreted(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit_write_call_set_up(jit);
    EMIT(&jit->writer, LEA, r64(RSI), jit_address_of(jit, op));
    jit_write_call(jit, op->opcode == OP_MFC0   ? JIT_CALL_COP0_READ
                        : op->opcode == OP_MTC0 ? JIT_CALL_COP0_WRITE
                                                : JIT_CALL_EXECUTE);
}

static void record(rsp_jit_t *jit, const rsp_op_t *op)
{
    if (op->opcode < OP_COP0 && op->opcode != OP_BREAK) {
        jit_add_action(jit, jit_write_scalar, op);
    } else if (op->opcode < OP_COP2 || !jit_record_vector(jit, op)) {
        jit_add_call(jit, write_interpreted, op);
    }
}

static void write_entry_checks(rsp_jit_t *jit, const rsp_block_t *block)
{
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, LEA, r64(RCX), mem(8, HOST_CLOCK, block->cycles));
    EMIT(writer, CMP, r64(RCX), CHIP_FIELD(deadline));
    x86_jump(writer, ZYDIS_MNEMONIC_JNB, jit->leave);
    if (block->polls) {
        jit_write_call_set_up(jit);
        EMIT(writer, LEA, r64(RSI), jit_address_of(jit, block));
        jit_write_call(jit, JIT_CALL_POLL);
        jit_write_clock_reload(jit);
        EMIT(writer, TEST, x86_sized(1, RAX), x86_sized(1, RAX));
        EMIT(writer, LEA, r64(RAX), jit_address_of(jit, block->node));
        x86_jump(writer, ZYDIS_MNEMONIC_JNZ, jit->leave);
    }
}

static void write_counts(rsp_jit_t *jit, const rsp_block_t *block)
{
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, ADD, r64(HOST_CLOCK), imm(block->cycles));
    EMIT(writer, ADD, r64(HOST_INSTRUCTIONS), imm(block->count));
    if (rsp_observes(jit->rsp, RCPSIM_EVENT_BLOCKS)) {
        EMIT(writer, MOV, r32(RAX), CHIP_FIELD(logged_blocks));
        EMIT(writer, MOV, indexed(CHIP_FIELD(block_log[0]), RAX, 4), imm(block->id));
        EMIT(writer, INC, r32(RAX));
        EMIT(writer, MOV, CHIP_FIELD(logged_blocks), r32(RAX));
    }
}

static void write_jump(rsp_jit_t *jit, const rsp_phase_t *phase, uint32_t pc)
{
    rsp_node_t *node = rsp_cache_node(&jit->rsp->cache, phase, pc);
    EMIT(&jit->writer, LEA, r64(RAX), jit_address_of(jit, node));
    EMIT(&jit->writer, JMP, mem(8, RAX, 0));
}

/* To the PC in HOST_BRANCH, if its node heads its bucket. Otherwise the run loop finds it. */
static void write_indirect_jump(rsp_jit_t *jit, const rsp_phase_t *phase)
{
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, LEA, r32(RAX), mem(8, HOST_BRANCH, 4 * rsp_phase_bucket(phase)));
    EMIT(writer, AND, r32(RAX), imm(4 * RSP_CACHE_BUCKETS - 1));
    EMIT(writer, MOV, r64(RAX), indexed(jit_address_of(jit, jit->rsp->cache.nodes), RAX, 2));
    EMIT(writer, TEST, r64(RAX), r64(RAX));
    uint32_t empty = x86_jump_ahead(writer, ZYDIS_MNEMONIC_JZ);
    EMIT(writer, LEA, r32(RCX), mem(8, HOST_BRANCH, rsp_node_key(phase, 0)));
    EMIT(writer, CMP, r32(RCX), mem(4, RAX, offsetof(rsp_node_t, key)));
    uint32_t another = x86_jump_ahead(writer, ZYDIS_MNEMONIC_JNZ);
    EMIT(writer, JMP, mem(8, RAX, 0));

    x86_land(writer, empty);
    x86_land(writer, another);
    EMIT(writer, MOV, CHIP_FIELD(target), r32(HOST_BRANCH));
    EMIT(writer, LEA, r64(RAX), jit_address_of(jit, phase));
    EMIT(writer, MOV, mem(8, HOST_JIT, offsetof(rsp_jit_t, missed_phase)), r64(RAX));
    EMIT(writer, XOR, r32(RAX), r32(RAX));
    x86_jump(writer, ZYDIS_MNEMONIC_JMP, jit->leave);
}

static void write_taken_exit(rsp_jit_t *jit, const rsp_block_t *block, const rsp_op_t *branch)
{
    bool indirect = rsp_op_definition(branch)->traits & IS_INDIRECT;
    if (block->ending == RSP_FALLS_THROUGH) { /* to a delay slot that is a block of its own */
        EMIT(&jit->writer, MOV, CHIP_FIELD(target),
             indirect ? r32(HOST_BRANCH) : imm(branch->immediate));
        write_jump(jit, block->exit_phases[1], block->end_pc);
    } else if (indirect) {
        write_indirect_jump(jit, block->exit_phases[1]);
    } else {
        write_jump(jit, block->exit_phases[1], branch->immediate);
    }
}

static const rsp_op_t *branch_of(const rsp_block_t *block)
{
    return &block->ops[block->count - 1 - (block->ending == RSP_JUMPS_IF_TAKEN)];
}

static bool can_compare_last(const rsp_block_t *block)
{
    const rsp_op_t *branch = branch_of(block);
    rsp_usage_t usage = rsp_op_usage(branch), last = rsp_op_usage(&block->ops[block->count - 1]);
    return !(usage.scalar_reads & (usage.scalar_writes | last.scalar_writes));
}

static uint32_t runs_after(const rsp_block_t *block, bool taken)
{
    const rsp_node_t *node = block->successors[taken];
    return node && node->bound[RSP_WHOLE] ? node->bound[RSP_WHOLE]->runs : 0;
}

static void write_exit(rsp_jit_t *jit, const rsp_block_t *block, bool taken)
{
    if (taken) {
        write_taken_exit(jit, block, branch_of(block));
    } else {
        write_jump(jit, block->exit_phases[0], block->end_pc);
    }
}

static void write_exits(rsp_jit_t *jit, const rsp_block_t *block)
{
    x86_writer_t *writer = &jit->writer;
    if (block->ending == RSP_JUMPS) {
        EMIT(writer, MOV, r32(HOST_BRANCH), CHIP_FIELD(target));
        write_indirect_jump(jit, block->exit_phases[0]);
        return;
    }
    bool branches = block->exit_phases[1];
    if (!branches || !is_conditional(branch_of(block))) {
        write_exit(jit, block, branches);
        return;
    }
    jit_condition_t condition = JIT_CONDITION(NZ, Z);
    if (jit->compares_last) {
        condition = jit_write_comparison(jit, branch_of(block));
    } else {
        EMIT(writer, TEST, r32(HOST_BRANCH), r32(HOST_BRANCH));
    }
    bool usually_taken = runs_after(block, true) >= runs_after(block, false);
    uint32_t otherwise = x86_jump_ahead(writer, condition.jumps[!usually_taken]);
    write_exit(jit, block, usually_taken);
    x86_land(writer, otherwise);
    write_exit(jit, block, !usually_taken);
}

/* `screen` is for a filter, and else NULL. */
static void write_form(rsp_jit_t *jit, const rsp_block_t *block, jit_action_t *screen)
{
    jit_begin_steps(jit);
    for (uint32_t i = 0; i < block->count; i++) {
        if (screen) {
            screen(jit, &block->ops[i]);
        }
        record(jit, &block->ops[i]);
    }
    jit_write_steps(jit);
    jit_write_branch_note(jit);
    write_counts(jit, block);
    write_exits(jit, block);
    jit_write_detours(jit);
}

const uint8_t *jit_write_block(rsp_jit_t *jit, const rsp_block_t *block)
{
    jit->block = block;
    jit->compares_last = !jit->rsp->filter && can_compare_last(block);
    write_entry_checks(jit, block);
    const uint8_t *body = x86_here(&jit->writer);
    if (jit->rsp->filter) {
        jit_write_dma_test(jit);
        write_form(jit, block, jit_record_quick_tests);
        write_form(jit, block, jit_record_pick);
    } else {
        write_form(jit, block, NULL);
    }
    return body;
}
