/* What each instruction reads, writes and costs. Cycles are documented, in NEC's manual, except
 * CACHE's, which are measured. */
#include "host/machine/cpu/fpu.h"

#include <rcpsim/emux.h>
#include <rcpsim/util/bytes.h>

#include <stddef.h>

enum {
    BOTH = CPU_READS_S | CPU_READS_T,
    THREE = BOTH | CPU_WRITES_D,
    SHIFT = CPU_READS_T | CPU_WRITES_D,
    IMMEDIATE = CPU_READS_S | CPU_WRITES_T,
    LONG = BOTH | CPU_WRITES_HI_LO,
    TEST_ONE = CPU_READS_S | CPU_BRANCHES,
    TEST_TWO = BOTH | CPU_BRANCHES,
    LOAD = IMMEDIATE | CPU_LOADS,
    MERGE = LOAD | CPU_READS_T | CPU_UNALIGNED,
    STORE = BOTH | CPU_STORES,
    WIDE = CPU_WIDE,
    FPU = CPU_USES_FPU,
};

/* clang-format off */
const cpu_traits_t cpu_traits[CPU_KIND_COUNT] = {
    [CPU_RESERVED] = {0, 1, 0}, [CPU_NOP] = {0, 1, 0}, [CPU_SYNC] = {0, 1, 0},
    [CPU_SYSCALL ... CPU_BREAK] = {0, 1, 0},

    [CPU_J] = {CPU_BRANCHES, 1, 0}, [CPU_JAL] = {CPU_BRANCHES | CPU_LINKS, 1, 0},
    [CPU_JR] = {TEST_ONE, 1, 0}, [CPU_JALR] = {TEST_ONE | CPU_WRITES_D, 1, 0},
    [CPU_BEQ ... CPU_BNE] = {TEST_TWO, 1, 0}, [CPU_BEQL ... CPU_BNEL] = {TEST_TWO, 1, 0},
    [CPU_BLEZ ... CPU_BGTZ] = {TEST_ONE, 1, 0}, [CPU_BLEZL ... CPU_BGTZL] = {TEST_ONE, 1, 0},
    [CPU_BLTZ ... CPU_BGEZL] = {TEST_ONE, 1, 0},
    [CPU_BLTZAL ... CPU_BGEZALL] = {TEST_ONE | CPU_LINKS, 1, 0},
    [CPU_TGE ... CPU_TEQ] = {BOTH, 1, 0}, [CPU_TNE] = {BOTH, 1, 0},
    [CPU_TGEI ... CPU_TEQI] = {CPU_READS_S, 1, 0}, [CPU_TNEI] = {CPU_READS_S, 1, 0},

    [CPU_ADDI ... CPU_XORI] = {IMMEDIATE, 1, 0}, [CPU_LUI] = {CPU_WRITES_T, 1, 0},
    [CPU_DADDI ... CPU_DADDIU] = {IMMEDIATE | WIDE, 1, 0},
    [CPU_ADD ... CPU_NOR] = {THREE, 1, 0}, [CPU_SLT ... CPU_SLTU] = {THREE, 1, 0},
    [CPU_DADD ... CPU_DSUBU] = {THREE | WIDE, 1, 0},
    [CPU_SLL] = {SHIFT, 1, 0}, [CPU_SRL ... CPU_SRA] = {SHIFT, 1, 0},
    [CPU_SLLV] = {THREE, 1, 0}, [CPU_SRLV ... CPU_SRAV] = {THREE, 1, 0},
    [CPU_DSLLV] = {THREE | WIDE, 1, 0}, [CPU_DSRLV ... CPU_DSRAV] = {THREE | WIDE, 1, 0},
    [CPU_DSLL] = {SHIFT | WIDE, 1, 0}, [CPU_DSRL ... CPU_DSLL32] = {SHIFT | WIDE, 1, 0},
    [CPU_DSRL32 ... CPU_DSRA32] = {SHIFT | WIDE, 1, 0},

    [CPU_MFHI] = {CPU_READS_HI_LO | CPU_WRITES_D, 1, 0},
    [CPU_MFLO] = {CPU_READS_HI_LO | CPU_WRITES_D, 1, 0},
    [CPU_MTHI] = {CPU_READS_S | CPU_WRITES_HI_LO, 1, 0},
    [CPU_MTLO] = {CPU_READS_S | CPU_WRITES_HI_LO, 1, 0},
    [CPU_MULT ... CPU_MULTU] = {LONG, 5, 0}, [CPU_DMULT ... CPU_DMULTU] = {LONG | WIDE, 8, 0},
    [CPU_DIV ... CPU_DIVU] = {LONG, 37, 0}, [CPU_DDIV ... CPU_DDIVU] = {LONG | WIDE, 69, 0},

    [CPU_LB] = {LOAD, 1, 1}, [CPU_LBU] = {LOAD, 1, 1}, [CPU_SB] = {STORE, 1, 1},
    [CPU_LH] = {LOAD, 1, 2}, [CPU_LHU] = {LOAD, 1, 2}, [CPU_SH] = {STORE, 1, 2},
    [CPU_LW] = {LOAD, 1, 4}, [CPU_LWU] = {LOAD | WIDE, 1, 4}, [CPU_SW] = {STORE, 1, 4},
    [CPU_LD] = {LOAD | WIDE, 1, 8}, [CPU_SD] = {STORE | WIDE, 1, 8},
    [CPU_LWL] = {MERGE, 1, 4}, [CPU_SWL] = {STORE | CPU_UNALIGNED, 1, 4},
    [CPU_LWR] = {MERGE, 1, 4}, [CPU_SWR] = {STORE | CPU_UNALIGNED, 1, 4},
    [CPU_LDL ... CPU_LDR] = {MERGE | WIDE, 1, 8},
    [CPU_SDL ... CPU_SDR] = {STORE | CPU_UNALIGNED | WIDE, 1, 8},
    [CPU_LL] = {LOAD, 1, 4}, [CPU_SC] = {STORE | CPU_WRITES_T, 1, 4},
    [CPU_LLD] = {LOAD | WIDE, 1, 8}, [CPU_SCD] = {STORE | CPU_WRITES_T | WIDE, 1, 8},
    [CPU_CACHE] = {CPU_READS_S, 6, 0},

    [CPU_COP0] = {0, 1, 0}, [CPU_MFC0] = {CPU_WRITES_T, 1, 0}, [CPU_MTC0] = {CPU_READS_T, 1, 0},
    [CPU_EMUX] = {0, 1, 0},

    [CPU_LWC1] = {CPU_READS_S | CPU_LOADS | FPU, 1, 4},
    [CPU_LDC1] = {CPU_READS_S | CPU_LOADS | FPU, 1, 8},
    [CPU_SWC1] = {CPU_READS_S | CPU_STORES | FPU, 1, 4},
    [CPU_SDC1] = {CPU_READS_S | CPU_STORES | FPU, 1, 8},
    [CPU_MFC1 ... CPU_CFC1] = {CPU_WRITES_T | FPU, 1, 0},
    [CPU_MTC1 ... CPU_CTC1] = {CPU_READS_T | FPU, 1, 0},
    [CPU_BC1] = {CPU_BRANCHES | FPU, 1, 0},
    [CPU_FPU_OTHER] = {FPU, 1, 0}, [CPU_ADD_S ... CPU_DIV_S] = {FPU, 1, 0},

    [CPU_COP2] = {CPU_USES_COP2, 1, 0},
    [CPU_LWC2] = {CPU_READS_S | CPU_LOADS | CPU_USES_COP2, 1, 4},
    [CPU_LDC2] = {CPU_READS_S | CPU_LOADS | CPU_USES_COP2, 1, 8},
    [CPU_SWC2] = {CPU_READS_S | CPU_STORES | CPU_USES_COP2, 1, 4},
    [CPU_SDC2] = {CPU_READS_S | CPU_STORES | CPU_USES_COP2, 1, 8},
};
/* clang-format on */

static uint32_t fpu_cycles(uint32_t format, uint32_t function)
{
    bool single = format == FPU_SINGLE;
    switch (function) {
    case FPU_ADD:
    case FPU_SUB: return 3;
    case FPU_MUL: return single ? 5 : 8;
    case FPU_DIV:
    case FPU_SQRT: return single ? 29 : 58;
    case FPU_TO_SINGLE: return format == FPU_DOUBLE ? 2 : 5;
    case FPU_TO_DOUBLE: return single ? 1 : 5;
    case FPU_ROUND_LONG ... FPU_FLOOR_WORD:
    case FPU_TO_WORD:
    case FPU_TO_LONG: return 5;
    default: return 1;
    }
}

static uint32_t cop1_kind(uint32_t format, uint32_t function)
{
    if (format < FPU_SINGLE && cpu_traits[CPU_COP1 + format].cycles) {
        return CPU_COP1 + format;
    }
    return format == FPU_SINGLE && function <= FPU_DIV ? CPU_ADD_S + function : CPU_FPU_OTHER;
}

static uint32_t kind_of(uint32_t word)
{
    uint32_t opcode = word >> 26, s = word >> 21 & 31, function = word & 63;
    switch (opcode) {
    case 0:
        if (CPU_SPECIAL + function == CPU_TNE && rcpsim_emux_decode(word, NULL)) {
            return CPU_EMUX;
        }
        return word ? CPU_SPECIAL + function : CPU_NOP;
    case 1: return CPU_REGIMM + (word >> 16 & 31);
    case CPU_COP0:
        if (rcpsim_emux_decode(word, NULL)) {
            return CPU_EMUX;
        }
        return s <= 1 ? CPU_MFC0 : s == 4 || s == 5 ? CPU_MTC0 : CPU_COP0;
    case CPU_FPU_OTHER: return cop1_kind(s, function);
    default: return opcode;
    }
}

static bool computes_float(const cpu_op_t *op)
{
    return op->opcode == CPU_FPU_OTHER && op->s >= FPU_SINGLE;
}

static cpu_op_t decode(uint32_t word)
{
    uint32_t kind = kind_of(word);
    kind = cpu_traits[kind].cycles ? kind : CPU_RESERVED;
    cpu_traits_t traits = cpu_traits[kind];
    cpu_op_t op = {.kind = kind,
                   .s = word >> 21 & 31,
                   .t = word >> 16 & 31,
                   .opcode = word >> 26,
                   .immediate = (int16_t)word};
    uint32_t result = traits.flags & CPU_WRITES_D   ? cpu_op_d(&op)
                      : traits.flags & CPU_WRITES_T ? op.t
                      : traits.flags & CPU_LINKS    ? 31
                                                    : 0;
    op.result = result ? result : CPU_SINK;
    op.cycles = computes_float(&op) ? fpu_cycles(op.s, cpu_op_function(&op)) : traits.cycles;
    return op;
}

static bool reads_float(const cpu_op_t *op, uint32_t index)
{
    if (computes_float(op)) {
        uint32_t function = cpu_op_function(op);
        bool has_two = function <= FPU_DIV || function >= FPU_COMPARE;
        return cpu_op_d(op) == index || (has_two && op->t == index);
    }
    return op->kind == CPU_SWC1 || op->kind == CPU_SDC1
               ? op->t == index
               : (op->kind == CPU_MFC1 || op->kind == CPU_DMFC1) && cpu_op_d(op) == index;
}

/* What is loaded, or comes from the FPU, is a cycle late for the next instruction. */
static bool holds_up(const cpu_op_t *op, const cpu_op_t *next)
{
    uint32_t flags = cpu_traits[op->kind].flags, uses = cpu_traits[next->kind].flags;
    if (computes_float(op)) {
        return cpu_op_function(op) < FPU_COMPARE && reads_float(next, cpu_op_shift(op));
    }
    if (op->kind == CPU_LWC1 || op->kind == CPU_LDC1) {
        return reads_float(next, op->t);
    }
    return (flags & (CPU_LOADS | CPU_USES_FPU) || op->kind == CPU_MFC0) &&
           ((uses & CPU_READS_S && next->s == op->result) ||
            (uses & CPU_READS_T && next->t == op->result));
}

void cpu_decode(cpu_op_t *ops, const uint8_t *bytes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ops[i] = decode(load_be32(bytes + 4 * i));
    }
    for (uint32_t i = 0; i + 1 < count; i++) {
        bool in_slot = i > 0 && cpu_traits[ops[i - 1].kind].flags & CPU_BRANCHES;
        ops[i].cycles += !in_slot && holds_up(&ops[i], &ops[i + 1]);
    }
}
