/* Access to DMEM from translated code.
 *
 * Each access first looks at its address's guard. When that is raised it takes a detour, which
 * brings DMA and the RDP up to date and lets the access run past the end of DMEM. */
#include "rsp/execute.h"
#include "rsp/jit/translator.h"

#include <string.h>

static uint32_t address_mask(uint32_t alignment)
{
    return RSP_MEMORY_SIZE - alignment;
}

x86_operand_t jit_dmem_operand(const rsp_op_t *op, uint32_t size, uint32_t alignment)
{
    x86_operand_t bytes = mem(size, HOST_CHIP, offsetof(rsp_t, dmem));
    if (op->rs) {
        return indexed(bytes, RAX, 1);
    }
    bytes.value += op->immediate & address_mask(alignment);
    return bytes;
}

void jit_write_address(rsp_jit_t *jit, const rsp_op_t *op, uint32_t alignment)
{
    if (op->rs) {
        EMIT(&jit->writer, LEA, r32(RAX), mem(8, jit_read_scalar(jit, op->rs).base, op->immediate));
        EMIT(&jit->writer, AND, r32(RAX), imm(address_mask(alignment)));
    }
}

void jit_write_guard(rsp_jit_t *jit, const rsp_op_t *op, x86_operand_t bytes)
{
    x86_operand_t guard = bytes;
    guard.size = 1;
    guard.value += offsetof(rsp_t, guards) - offsetof(rsp_t, dmem);
    EMIT(&jit->writer, CMP, guard, imm(RSP_ACCESS_SIZE_MAX - bytes.size));
    uint32_t jump = x86_jump_ahead(&jit->writer, ZYDIS_MNEMONIC_JNBE);
    jit->detours[jit->detour_count++] =
        (jit_detour_t){.op = op, .jump = jump, .resume = x86_here(&jit->writer)};
}

void jit_write_store(rsp_jit_t *jit, const rsp_op_t *op, ZydisMnemonic mnemonic,
                     const x86_operand_t operands[X86_OPERANDS_MAX])
{
    jit_detour_t *detour = &jit->detours[jit->detour_count];
    jit_write_guard(jit, op, operands[0]);
    x86_emit(&jit->writer, mnemonic, operands);
    detour->resume = x86_here(&jit->writer);
    detour->store = mnemonic;
    memcpy(detour->operands, operands, sizeof detour->operands);
}

void jit_write_detours(rsp_jit_t *jit)
{
    for (uint32_t i = 0; i < jit->detour_count; i++) {
        const jit_detour_t *detour = &jit->detours[i];
        x86_land(&jit->writer, detour->jump);
        EMIT(&jit->writer, MOV, r32(RDX), imm(jit_address_of(jit, detour->op).value));
        x86_jump(&jit->writer, ZYDIS_MNEMONIC_CALL, jit->open_access);
        if (detour->store != ZYDIS_MNEMONIC_INVALID) {
            x86_emit(&jit->writer, detour->store, detour->operands);
            x86_jump(&jit->writer, ZYDIS_MNEMONIC_CALL, jit->close_store);
        }
        x86_jump(&jit->writer, ZYDIS_MNEMONIC_JMP, detour->resume);
    }
}

void jit_open_access(rsp_t *rsp, const rsp_op_t *op)
{
    rsp_prepare_access(rsp, op);
    memcpy(rsp->dmem + RSP_MEMORY_SIZE, rsp->dmem, RSP_ACCESS_SIZE_MAX);
}

void jit_close_store(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t address = (rsp->scalar[op->rs] + op->immediate) % RSP_MEMORY_SIZE;
    if (address > RSP_MEMORY_SIZE - RSP_ACCESS_SIZE_MAX) {
        memcpy(rsp->dmem, rsp->dmem + RSP_MEMORY_SIZE, RSP_ACCESS_SIZE_MAX);
    }
}
