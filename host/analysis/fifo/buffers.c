#include "host/analysis/fifo/buffers.h"

#include "rsp/isa/table.h"

#include <rcpsim/isa.h>
#include <rcpsim/util/bytes.h>

enum { SWAP_BYTES = 32, POINTERS_END = 0x400 };

static rsp_op_t op_at(const uint8_t *code, size_t index)
{
    return rsp_op_decode(load_be32(code + 4 * index), 0);
}

static bool is_at(const rsp_op_t *op, uint32_t opcode, uint32_t rt, uint32_t offset)
{
    return op->opcode == opcode && op->rs == 0 && op->rt == rt && (uint32_t)op->immediate == offset;
}

/* A swap loads two neighbouring words and stores each in the other's place. Soon after, it adds the
 * size to the one that is now first, directly or from a LUI. Gives the index of that word, or 0. */
static size_t find_size(const uint8_t *code, uint32_t *pointers, uint32_t *size)
{
    rsp_op_t next = op_at(code, 0);
    rsp_op_t last = op_at(code, 1);
    rsp_op_t stores[] = {op_at(code, 2), op_at(code, 3)};
    uint32_t first = (uint32_t)last.immediate;
    if (first >= POINTERS_END || !is_at(&next, OP_LW, next.rt, first + 4) ||
        !is_at(&last, OP_LW, last.rt, first) || !is_at(&stores[0], OP_SW, next.rt, first) ||
        !is_at(&stores[1], OP_SW, last.rt, first + 4)) {
        return 0;
    }
    for (size_t index = 4; index < SWAP_BYTES / 4 - 1; index++) {
        rcpsim_rsp_fields_t fields;
        rcpsim_rsp_fields(load_be32(code + 4 * index), 0, &fields);
        rsp_op_t op = op_at(code, index);
        bool adds = (op.opcode == OP_ADDI || op.opcode == OP_ADDIU) && op.rs == next.rt;
        if (adds || (op.opcode == OP_LUI && op_at(code, index + 1).rs == next.rt)) {
            *pointers = first;
            *size = (uint32_t)fields.immediate << (adds ? 0 : 16);
            return index;
        }
    }
    return 0;
}

void buffers_find(queue_buffers_t *buffers, rcpsim_console_t *console)
{
    const uint8_t *rdram = rcpsim_console_rdram(console);
    for (uint32_t at = 0; at <= RCPSIM_RDRAM_SIZE - SWAP_BYTES && buffers->swap_count < SWAPS_MAX;
         at += 4) {
        uint32_t pointers;
        uint32_t size;
        size_t index = rdram[at] ? find_size(rdram + at, &pointers, &size) : 0;
        if (index && size > 0 && size < RCPSIM_RDRAM_SIZE &&
            (!buffers->size || (size == buffers->size && pointers == buffers->pointers))) {
            buffers->size = size;
            buffers->pointers = pointers;
            buffers->swaps[buffers->swap_count].address = at + 4 * (uint32_t)index;
            buffers->swaps[buffers->swap_count++].word = load_be32(rdram + at + 4 * index);
        }
    }
}

static bool with_size(uint32_t word, uint32_t size, uint32_t *patched)
{
    rcpsim_rsp_fields_t fields;
    rcpsim_rsp_fields(word, 0, &fields);
    fields.immediate = (int32_t)size;
    if (rsp_op_decode(word, 0).opcode == OP_LUI) {
        bool is_high = size % 0x10000 == 0;
        fields.mnemonic = is_high ? "lui" : "ori";
        fields.immediate = (int32_t)(is_high ? size >> 16 : size);
        fields.rs = 0;
    } else if (size > INT16_MAX) {
        return false;
    }
    return rcpsim_rsp_encode(&fields, 0, patched);
}

bool buffers_can_have(const queue_buffers_t *buffers, uint32_t size)
{
    uint32_t patched;
    bool can = true;
    for (uint32_t i = 0; i < buffers->swap_count; i++) {
        can &= with_size(buffers->swaps[i].word, size, &patched);
    }
    return can;
}

static bool is_ready(const queue_buffers_t *buffers, const rcpsim_console_t *console)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    uint32_t origin = rcpsim_console_code_origin(console, registers.pc);
    bool ready = origin != RCPSIM_NO_ORIGIN && !rcpsim_console_peek(console, RCPSIM_SP_DMA_BUSY) &&
                 rcpsim_console_read32(console, RCPSIM_DMEM + buffers->pointers) != 0;
    for (uint32_t i = 0; i < buffers->swap_count; i++) {
        uint32_t address = buffers->swaps[i].address;
        ready &= rcpsim_console_read32(console, address) == buffers->swaps[i].word &&
                 address + SWAP_BYTES - origin > 2 * SWAP_BYTES;
    }
    return ready;
}

bool buffers_resize(const queue_buffers_t *buffers, rcpsim_console_t *console, uint32_t size,
                    uint32_t address)
{
    if (!is_ready(buffers, console)) {
        return false;
    }
    for (uint32_t i = 0; i < buffers->swap_count; i++) {
        uint32_t patched = 0;
        with_size(buffers->swaps[i].word, size, &patched);
        rcpsim_console_write32(console, buffers->swaps[i].address, patched);
        for (uint32_t pc = 0; pc < RCPSIM_SP_MEMORY_SIZE; pc += 4) {
            if (rcpsim_console_code_origin(console, pc) == buffers->swaps[i].address) {
                rcpsim_console_write32(console, RCPSIM_IMEM + pc, patched);
            }
        }
    }
    for (uint32_t i = 0; address && i < 2; i++) {
        rcpsim_console_write32(console, RCPSIM_DMEM + buffers->pointers + 4 * i,
                               address + i * size);
    }
    return true;
}
