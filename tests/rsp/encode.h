/* Instruction words. */
#pragma once

#include "rsp/isa/table.h"

/* Whole formats by number: these reach reserved opcodes too, and check the chip's table. */
#define IMMEDIATE(op, rt, rs, value) \
    ((uint32_t)(op) << 26 | (rs) << 21 | (rt) << 16 | (uint16_t)(value))
#define SPECIAL(function, rd, rs, rt, sa) \
    ((uint32_t)(rs) << 21 | (rt) << 16 | (rd) << 11 | (sa) << 6 | (function))
#define MOVE(op, kind, rt, rd, e) IMMEDIATE(op, rt, kind, (rd) << 11 | (e) << 7)
#define VECTOR(function, vd, vs, vt, e) \
    IMMEDIATE(18, vt, 16 + (e), (vs) << 11 | (vd) << 6 | (function))
/* `offset` is in units of the access's size. */
#define VLOAD(form, vt, e, offset, base) \
    IMMEDIATE(50, vt, base, (form) << 11 | (e) << 7 | (127 & (offset)))
#define VSTORE(form, vt, e, offset, base) (VLOAD(form, vt, e, offset, base) | 8u << 26)

#define ENCODE(name, ...) rsp_op_encode(&(rsp_op_t){.opcode = OP_##name, __VA_ARGS__})
#define NOP 0u
#define BREAK 13u
#define ADDU(d, s, t) ENCODE(ADDU, .rd = (d), .rs = (s), .rt = (t))
#define JR(s) ENCODE(JR, .rs = (s))
#define JALR(d, s) ENCODE(JALR, .rd = (d), .rs = (s))
#define J(target) ENCODE(J, .immediate = (int16_t)(target))
#define JAL(target) ENCODE(JAL, .immediate = (int16_t)(target))
#define WITH_VALUE(name, t, s, value) \
    ENCODE(name, .rt = (t), .rs = (s), .immediate = (int16_t)(value))
/* `words` counts from the delay slot. */
#define BEQ(s, t, words) WITH_VALUE(BEQ, t, s, 4 * (words) + 4)
#define BNE(s, t, words) WITH_VALUE(BNE, t, s, 4 * (words) + 4)
#define ADDIU(t, s, value) WITH_VALUE(ADDIU, t, s, value)
#define ANDI(t, s, value) WITH_VALUE(ANDI, t, s, value)
#define ORI(t, s, value) WITH_VALUE(ORI, t, s, value)
#define LUI(t, value) WITH_VALUE(LUI, t, 0, value)
#define LI(t, value) ORI(t, 0, value)
#define LW(t, offset, base) WITH_VALUE(LW, t, base, offset)
#define SW(t, offset, base) WITH_VALUE(SW, t, base, offset)
#define MFC0(t, reg) ENCODE(MFC0, .rt = (t), .rd = (reg))
#define MTC0(t, reg) ENCODE(MTC0, .rt = (t), .rd = (reg))
#define MFC2(t, vs, e) ENCODE(MFC2, .rt = (t), .rd = (vs), .element = (e))
#define CFC2(t, flag) ENCODE(CFC2, .rt = (t), .rd = (flag))
#define MTC2(t, vs, e) ENCODE(MTC2, .rt = (t), .rd = (vs), .element = (e))
#define CTC2(t, flag) ENCODE(CTC2, .rt = (t), .rd = (flag))

// clang-format off
enum {
    VMULF, VMULU, VRNDP, VMULQ, VMUDL, VMUDM, VMUDN, VMUDH,
    VMACF, VMACU, VRNDN, VMACQ, VMADL, VMADM, VMADN, VMADH,
    VADD, VSUB, VABS = 0x13, VADDC, VSUBC, VSAR = 0x1D,
    VLT = 0x20, VEQ, VNE, VGE, VCL, VCH, VCR, VMRG, VAND, VNAND, VOR, VNOR, VXOR, VNXOR,
    VRCP = 0x30, VRCPL, VRCPH, VMOV, VRSQ, VRSQL, VRSQH, VNOP,
};
enum { BYTE, SHORT, LONG, DOUBLE, QUAD, REST, PACKED, UNSIGNED, HALF, FOURTH, WRAPPED, TRANSPOSED };
enum {
    MEM_ADDR, DRAM_ADDR, RD_LEN, WR_LEN, STATUS, DMA_FULL, DMA_BUSY, SEMAPHORE,
    DPC_START, DPC_END, DPC_CURRENT, DPC_STATUS, DPC_CLOCK,
};
// clang-format on

/* Six words, of which the last starts a transfer. They use register 1. */
#define DMA(length_register, memory, rdram, bytes)                                        \
    LI(1, memory), MTC0(1, MEM_ADDR), LI(1, rdram), MTC0(1, DRAM_ADDR), LI(1, (bytes)-1), \
        MTC0(1, length_register)
#define WAIT_WHILE(reg) MFC0(1, reg), BNE(1, 0, -2), NOP
