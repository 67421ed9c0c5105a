/* Under a filter a block is translated twice. The quick form tests whether the filter might pick
 * any of its instructions, and if so goes over to the careful form, which tests each in turn and
 * announces it. That needs the vector unit in memory, so the quick form gathers its tests at as
 * few places as their addresses allow. */
#include "rsp/filter.h"
#include "rsp/jit/translator.h"

static void write_filter_address(rsp_jit_t *jit)
{
    EMIT(&jit->writer, MOV, r64(RDX), mem(8, HOST_CHIP, offsetof(rsp_t, filter)));
}

/* After that. */
#define FILTER_FIELD(field) \
    mem(sizeof((rcpsim_filter_t *)0)->field, RDX, offsetof(rcpsim_filter_t, field))

static void write_bail_out(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit->bail_outs[jit->bail_out_count++] =
        (jit_bail_out_t){op, x86_jump_ahead(&jit->writer, ZYDIS_MNEMONIC_JNZ)};
}

/* Adds to RCX the bits that an entry of one of the filter's arrays shares with `mask`. */
static void write_overlap(rsp_jit_t *jit, x86_operand_t array, uint32_t index, const uint64_t *mask)
{
    if (*mask) {
        array.value += 8 * index;
        EMIT(&jit->writer, MOV, r64(RAX), jit_address_of(jit, mask));
        EMIT(&jit->writer, AND, r64(RAX), array);
        EMIT(&jit->writer, OR, r64(RCX), r64(RAX));
    }
}

static void write_tag_test(rsp_jit_t *jit, const rsp_tags_t *tags)
{
    for (uint32_t i = 0; i < 2; i++) {
        write_overlap(jit, FILTER_FIELD(wanted[0]), i, &tags->bits[i]);
    }
}

static void write_block_test(rsp_jit_t *jit)
{
    const rsp_block_t *block = jit->block;
    EMIT(&jit->writer, XOR, r32(RCX), r32(RCX));
    write_tag_test(jit, &block->all_tags);
    for (uint32_t i = 0; i < 2; i++) {
        write_overlap(jit, FILTER_FIELD(marked_code[0]),
                      (block->ops->pc / 4 / 64 + i) % RSP_CODE_MARK_WORDS, &block->code_marks[i]);
    }
    EMIT(&jit->writer, TEST, r64(RCX), r64(RCX));
}

/* This and the next end by working out EAX, which is zero if there is no mark. */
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
    EMIT(writer, AND, r32(RAX), imm(1));
}

static void write_mark_test(rsp_jit_t *jit, const rsp_op_t *op)
{
    (op == jit->block->branch ? write_target_test : write_access_test)(jit, op);
}

/* --- The quick form --- */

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
        write_block_test(jit);
        write_bail_out(jit, first);
    }
    uint64_t tests = testable_from(block, first) & ~jit->tests_written;
    jit->tests_written |= tests;
    for (; tests; tests &= tests - 1) {
        write_mark_test(jit, &block->ops[__builtin_ctzll(tests)]);
        write_bail_out(jit, first);
    }
}

void jit_record_quick_tests(rsp_jit_t *jit, const rsp_op_t *op)
{
    const rsp_block_t *block = jit->block;
    if (op == block->ops) {
        jit->tests_recorded = jit->bail_out_count = 0;
    }
    if (op == block->ops ||
        (rsp_filter_screens(op) && !(jit->tests_recorded & bit_of(block, op)))) {
        jit->tests_recorded |= testable_from(block, op);
        jit_add_exit(jit, write_tests, op);
    }
}

/* --- The careful form --- */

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

static void write_pick(rsp_jit_t *jit, const rsp_op_t *op)
{
    const rsp_block_t *block = jit->block;
    x86_writer_t *writer = &jit->writer;
    for (uint32_t i = 0; i < jit->bail_out_count; i++) {
        if (jit->bail_outs[i].op == op) {
            x86_land(writer, jit->bail_outs[i].jump);
        }
    }
    jit_forget_scalars(jit);
    if (block->branch && op > block->branch) {
        jit_write_branch_note(jit);
    }
    write_filter_address(jit);
    x86_operand_t code_marks = FILTER_FIELD(marked_code[0]);
    code_marks.size = 1;
    code_marks.value += op->pc / 4 / 8;
    if (rsp_filter_screens(op)) {
        write_mark_test(jit, op);
    }
    EMIT(writer, MOVZX, r32(RCX), code_marks);
    EMIT(writer, AND, r32(RCX), imm(1 << op->pc / 4 % 8));
    if (rsp_filter_screens(op)) {
        EMIT(writer, OR, r32(RCX), r32(RAX));
    }
    write_tag_test(jit, &block->tags[op - block->ops]);
    uint32_t unpicked = x86_jump_ahead(writer, ZYDIS_MNEMONIC_JZ);
    jit_write_call_set_up(jit);
    EMIT(writer, LEA, r64(RSI), jit_address_of(jit, block));
    EMIT(writer, LEA, r64(RDX), jit_address_of(jit, op));
    jit_write_call(jit, JIT_CALL_ANNOUNCE);
    x86_land(writer, unpicked);
}

void jit_record_pick(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit_add_call(jit, write_pick, op);
}

/* --- Neither --- */

void jit_write_dma_test(rsp_jit_t *jit)
{
    const rsp_block_t *block = jit->block;
    x86_writer_t *writer = &jit->writer;
    uint32_t end = block->count;
    while (end && !(rsp_op_definition(&block->ops[end - 1])->traits & (IS_LOAD | IS_STORE))) {
        end--;
    }
    if (end) {
        EMIT(writer, LEA, r64(RCX), mem(8, HOST_CLOCK, block->ops[end - 1].cycle));
        EMIT(writer, CMP, r64(RCX), CHIP_FIELD(dma.next_cycle));
        EMIT(writer, LEA, r64(RSI), jit_address_of(jit, block));
        x86_jump(writer, ZYDIS_MNEMONIC_JNB, jit->interpret);
    }
}
