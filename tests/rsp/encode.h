/* Instruction words. The numbers are written out here, so that the tests check the chip's table. */
#pragma once

#include <stdint.h>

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

#define NOP 0u
#define BREAK 13u
#define ADDU(rd, rs, rt) SPECIAL(33, rd, rs, rt, 0)
#define JR(rs) SPECIAL(8, 0, rs, 0, 0)
#define JALR(rd, rs) SPECIAL(9, rd, rs, 0, 0)
#define J(target) (2u << 26 | (target) / 4)
#define JAL(target) (3u << 26 | (target) / 4)
/* `words` counts from the delay slot. */
#define BEQ(rs, rt, words) IMMEDIATE(4, rt, rs, words)
#define BNE(rs, rt, words) IMMEDIATE(5, rt, rs, words)
#define ADDIU(rt, rs, value) IMMEDIATE(9, rt, rs, value)
#define ANDI(rt, rs, value) IMMEDIATE(12, rt, rs, value)
#define ORI(rt, rs, value) IMMEDIATE(13, rt, rs, value)
#define LUI(rt, value) IMMEDIATE(15, rt, 0, value)
#define LI(rt, value) ORI(rt, 0, value)
#define LW(rt, offset, base) IMMEDIATE(35, rt, base, offset)
#define SW(rt, offset, base) IMMEDIATE(43, rt, base, offset)
#define MFC0(rt, reg) MOVE(16, 0, rt, reg, 0)
#define MTC0(rt, reg) MOVE(16, 4, rt, reg, 0)
#define MFC2(rt, vs, e) MOVE(18, 0, rt, vs, e)
#define CFC2(rt, flag) MOVE(18, 2, rt, flag, 0)
#define MTC2(rt, vs, e) MOVE(18, 4, rt, vs, e)
#define CTC2(rt, flag) MOVE(18, 6, rt, flag, 0)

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
