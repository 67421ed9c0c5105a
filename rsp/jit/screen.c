/* Translated blocks under a filter. They test whether it might pick any of their instructions, and
 * if so leave the rest of the block to the interpreter. That needs the vector unit in memory, so
 * tests are gathered at as few places as their addresses allow. */
#include "rsp/execute.h"
#include "rsp/jit/translator.h"

static void write_filter_address(rsp_jit_t *jit)
{
    EMIT(&jit->writer, MOV, r64(RDX), mem(8, HOST_CHIP, offsetof(rsp_t, filter)));
}

/* After that. */
#define FILTER_FIELD(field) \
    mem(sizeof((rcpsim_filter_t *)0)->field, RDX, offsetof(rcpsim_filter_t, field))

static void write_bail_out(rsp_jit_t *jit, ZydisMnemonic condition, const rsp_op_t *op)
{
    jit->bail_outs[jit->bail_out_count++] =
        (jit_bail_out_t){op, x86_jump_ahead(&jit->writer, condition)};
}

/* Adds to RCX the bits that `field` shares with a constant of the block's. */
static void write_overlap(rsp_jit_t *jit, x86_operand_t field, const uint64_t *mask)
{
    if (*mask) {
        EMIT(&jit->writer, MOV, r64(RAX), jit_address_of(jit, mask));
        EMIT(&jit->writer, AND, r64(RAX), field);
        EMIT(&jit->writer, OR, r64(RCX), r64(RAX));
    }
}

static void write_block_tests(rsp_jit_t *jit, const rsp_op_t *first)
{
    const rsp_block_t *block = jit->block;
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, XOR, r32(RCX), r32(RCX));
    for (uint32_t i = 0; i < 2; i++) {
        x86_operand_t wanted = FILTER_FIELD(wanted[0]), code = FILTER_FIELD(marked_code[0]);
        wanted.value += 8 * i;
        code.value += 8 * ((first->pc / 4 / 64 + i) % RSP_CODE_MARK_WORDS);
        write_overlap(jit, wanted, &block->all_tags.bits[i]);
        write_overlap(jit, code, &block->code_marks[i]);
    }
    EMIT(writer, TEST, r64(RCX), r64(RCX));
    write_bail_out(jit, ZYDIS_MNEMONIC_JNZ, first);

    /* The interpreter brings DMA up to every access, and observers can tell by the events' order.
     */
    for (uint32_t i = block->count; i-- > 0;) {
        if (rsp_op_definition(&block->ops[i])->traits & (IS_LOAD | IS_STORE)) {
            EMIT(writer, LEA, r64(RAX), mem(8, HOST_CLOCK, block->ops[i].cycle));
            EMIT(writer, CMP, r64(RAX), CHIP_FIELD(dma.next_cycle));
            write_bail_out(jit, ZYDIS_MNEMONIC_JNB, first);
            break;
        }
    }
}

static void write_access_test(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    rsp_reach_t reach = rsp_filter_reach(op);
    x86_operand_t base = jit_read_scalar(jit, op->rs), marks = FILTER_FIELD(marked_data[0]);
    EMIT(writer, LEA, r32(RAX), mem(8, base.base, op->immediate));
    EMIT(writer, AND, r32(RAX), imm(RSP_MEMORY_SIZE - reach.alignment));
    EMIT(writer, LEA, r32(RCX), mem(8, RAX, reach.last));
    EMIT(writer, AND, r32(RCX), imm(RSP_MEMORY_SIZE - 1));
    EMIT(writer, SHR, r32(RAX), imm(3));
    EMIT(writer, SHR, r32(RCX), imm(3));
    EMIT(writer, MOVZX, r32(RAX), indexed(marks, RAX, 1));
    EMIT(writer, OR, x86_sized(1, RAX), indexed(marks, RCX, 1));
}

static void write_target_test(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, MOV, r32(RAX),
         op->opcode < OP_SPECIAL ? imm(op->immediate) : jit_read_scalar(jit, op->rs));
    EMIT(writer, AND, r32(RAX), imm(RSP_PC_MASK));
    EMIT(writer, SHR, r32(RAX), imm(2));
    EMIT(writer, MOV, r32(RCX), r32(RAX));
    EMIT(writer, SHR, r32(RAX), imm(6));
    EMIT(writer, MOV, r64(RAX), indexed(FILTER_FIELD(marked_targets[0]), RAX, 8));
    EMIT(writer, SHR, r64(RAX), x86_sized(1, RCX));
    EMIT(writer, TEST, x86_sized(1, RAX), imm(1));
}

static uint64_t bit_of(const rsp_block_t *block, const rsp_op_t *op)
{
    return (uint64_t)1 << (op - block->ops);
}

/* A bit for each instruction from `first` on whose address or target is known there. Using COP0
 * may send an event, at which the observer may change its marks. */
static uint64_t testable_from(const rsp_block_t *block, const rsp_op_t *first)
{
    uint64_t testable = 0;
    uint32_t written = 0;
    for (const rsp_op_t *op = first; op < block->ops + block->count; op++) {
        if (op->opcode == OP_MFC0 || op->opcode == OP_MTC0) {
            break;
        }
        bool is_known = op->opcode == OP_J || op->opcode == OP_JAL || !(written >> op->rs & 1);
        testable |= is_known && rsp_filter_screens(op) ? bit_of(block, op) : 0;
        written |= rsp_op_usage(op).scalar_writes;
    }
    return testable;
}

static void write_tests(rsp_jit_t *jit, const rsp_op_t *first)
{
    const rsp_block_t *block = jit->block;
    write_filter_address(jit);
    if (first == block->ops) {
        jit->tests_written = 0;
        write_block_tests(jit, first);
    }
    uint64_t tests = testable_from(block, first) & ~jit->tests_written;
    jit->tests_written |= tests;
    for (; tests; tests &= tests - 1) {
        const rsp_op_t *op = &block->ops[__builtin_ctzll(tests)];
        (op == block->branch ? write_target_test : write_access_test)(jit, op);
        write_bail_out(jit, ZYDIS_MNEMONIC_JNZ, first);
    }
}

void jit_record_screen(rsp_jit_t *jit, const rsp_op_t *op, uint64_t *tested)
{
    const rsp_block_t *block = jit->block;
    if (op == block->ops || (rsp_filter_screens(op) && !(*tested & bit_of(block, op)))) {
        *tested |= testable_from(block, op);
        jit_add_exit(jit, write_tests, op);
    }
}

void jit_write_branch_note(rsp_jit_t *jit)
{
    x86_writer_t *writer = &jit->writer;
    const rsp_op_t *branch = jit->block->branch;
    if (branch) {
        write_filter_address(jit);
        EMIT(writer, LEA, r64(RAX), mem(8, HOST_CLOCK, branch->cycle));
        EMIT(writer, MOV, FILTER_FIELD(branch_cycle), r64(RAX));
        EMIT(writer, MOV, FILTER_FIELD(branch_pc), imm(branch->pc));
    }
}

void jit_write_bail_outs(rsp_jit_t *jit)
{
    x86_writer_t *writer = &jit->writer;
    for (uint32_t i = 0; i < jit->bail_out_count;) {
        const rsp_op_t *op = jit->bail_outs[i].op;
        for (; i < jit->bail_out_count && jit->bail_outs[i].op == op; i++) {
            x86_land(writer, jit->bail_outs[i].jump);
        }
        jit_write_call_set_up(jit);
        EMIT(writer, LEA, r64(RSI), jit_address_of(jit, jit->block));
        EMIT(writer, LEA, r64(RDX), jit_address_of(jit, op));
        EMIT(writer, MOV, r32(RCX), r32(HOST_BRANCH));
        jit_write_call(jit, JIT_CALL_BAIL_OUT);
        jit_write_clock_reload(jit);
        EMIT(writer, JMP, mem(8, RAX, 0));
    }
}

rsp_node_t *jit_bail_out(rsp_t *rsp, rsp_block_t *block, const rsp_op_t *op, uint32_t branch_value)
{
    rsp->node = block->node;
    if (op == block->ops) {
        rsp_execute_block(rsp, block);
        return rsp->node;
    }
    const rsp_op_t *branch = block->branch;
    rsp->taken = false;
    if (branch && branch < op) {
        rsp->taken = !jit_is_conditional(branch) || branch_value;
        bool indirect = rsp_op_definition(branch)->traits & IS_INDIRECT;
        rsp->target = indirect ? branch_value : (uint32_t)branch->immediate;
    }
    rsp_filter_execute_from(rsp, block, op);
    rsp_end_block(rsp, block, rsp->target);
    return rsp->node;
}
