/* The one instruction table: the executors, the hazard rules and the disassembler all read it. */
#pragma once

#include <rcpsim/isa.h>

#define RSP_LANES 8

/* An opcode is the base of its group plus the field that selects within the group. */
// clang-format off
typedef enum {
    OP_PRIMARY = 0,
    OP_J = 2, OP_JAL, OP_BEQ, OP_BNE, OP_BLEZ, OP_BGTZ,
    OP_ADDI, OP_ADDIU, OP_SLTI, OP_SLTIU, OP_ANDI, OP_ORI, OP_XORI, OP_LUI,
    OP_LB = 32, OP_LH, OP_LW = 35, OP_LBU, OP_LHU, OP_LWU = 39, OP_SB, OP_SH, OP_SW = 43,

    OP_SPECIAL = 64,
    OP_SLL = OP_SPECIAL, OP_SRL = OP_SPECIAL + 2, OP_SRA, OP_SLLV, OP_SRLV = OP_SPECIAL + 6,
    OP_SRAV, OP_JR, OP_JALR, OP_BREAK = OP_SPECIAL + 13,
    OP_ADD = OP_SPECIAL + 32, OP_ADDU, OP_SUB, OP_SUBU, OP_AND, OP_OR, OP_XOR, OP_NOR,
    OP_SLT = OP_SPECIAL + 42, OP_SLTU, OP_EMUX = OP_SPECIAL + 0x36,

    OP_REGIMM = 128,
    OP_BLTZ = OP_REGIMM, OP_BGEZ, OP_BLTZAL = OP_REGIMM + 16, OP_BGEZAL,

    OP_COP0 = 160,
    OP_MFC0 = OP_COP0, OP_MTC0 = OP_COP0 + 4,

    OP_COP2 = 176,
    OP_MFC2 = OP_COP2, OP_CFC2 = OP_COP2 + 2, OP_MTC2 = OP_COP2 + 4, OP_CTC2 = OP_COP2 + 6,

    OP_LWC2 = 192,
    OP_LBV = OP_LWC2, OP_LSV, OP_LLV, OP_LDV, OP_LQV, OP_LRV, OP_LPV, OP_LUV, OP_LHV, OP_LFV,
    OP_LWV, OP_LTV,

    OP_SWC2 = 224,
    OP_SBV = OP_SWC2, OP_SSV, OP_SLV, OP_SDV, OP_SQV, OP_SRV, OP_SPV, OP_SUV, OP_SHV, OP_SFV,
    OP_SWV, OP_STV,

    OP_VECTOR = 256,
    OP_VMULF = OP_VECTOR, OP_VMULU, OP_VRNDP, OP_VMULQ, OP_VMUDL, OP_VMUDM, OP_VMUDN, OP_VMUDH,
    OP_VMACF, OP_VMACU, OP_VRNDN, OP_VMACQ, OP_VMADL, OP_VMADM, OP_VMADN, OP_VMADH,
    OP_VADD, OP_VSUB, OP_VRESERVED, OP_VABS, OP_VADDC, OP_VSUBC, OP_VSAR = OP_VECTOR + 0x1D,
    OP_VLT = OP_VECTOR + 0x20, OP_VEQ, OP_VNE, OP_VGE, OP_VCL, OP_VCH, OP_VCR, OP_VMRG,
    OP_VAND, OP_VNAND, OP_VOR, OP_VNOR, OP_VXOR, OP_VNXOR,
    OP_VRCP = OP_VECTOR + 0x30, OP_VRCPL, OP_VRCPH, OP_VMOV, OP_VRSQ, OP_VRSQL, OP_VRSQH, OP_VNOP,
    OP_VNULL = OP_VECTOR + 0x3F,

    OP_COUNT,
    OP_RESERVED = OP_PRIMARY, /* any undefined scalar instruction: it does nothing */
} rsp_opcode_t;
// clang-format on

typedef enum {
    READS_RS = 1 << 0,
    READS_RT = 1 << 1,
    WRITES_RT = 1 << 2,
    WRITES_RD = 1 << 3,
    WRITES_RA = 1 << 4,
    READS_VS = 1 << 5,
    READS_VT = 1 << 6,
    WRITES_VD = 1 << 7,
    WRITES_VT = 1 << 8,
    WRITES_VS = 1 << 9,
    VT_IS_GROUP = 1 << 10, /* of eight registers */
    IS_LOAD = 1 << 11,
    IS_STORE = 1 << 12,
    IS_MOVE = 1 << 13, /* to or from a coprocessor: timed as both load and store */
    IS_BRANCH = 1 << 14,
    IS_INDIRECT = 1 << 15,
    IS_SINGLE_LANE = 1 << 16,
    IS_RESERVED = 1 << 17,
} rsp_trait_t;

enum { FLAG_VCO = 1, FLAG_VCC = 2, FLAG_VCE = 4 };

typedef struct {
    const char *mnemonic;
    const char *operands; /* a pattern for the disassembler */
    uint32_t traits;
    uint16_t state_reads, state_writes; /* rows past the registers: bit 0 is RCPSIM_ROW_ACC_HIGH */
} rsp_definition_t;

struct rsp;
typedef struct rsp_op rsp_op_t;
/* Executes an instruction, and goes on to the handler of the one after it. */
typedef void rsp_handler_t(struct rsp *rsp, const rsp_op_t *op);

/* An instruction with its fields taken apart. Vector instructions keep vt, vs and vd in rt, rd and
 * sa, where their encoding has them. */
struct rsp_op {
    rsp_handler_t *handler; /* once it is in a block */
    uint32_t word;
    uint16_t opcode; /* an rsp_opcode_t */
    uint16_t pc;
    uint16_t cycle;    /* when it issues, counted from the start of its block */
    int16_t immediate; /* for a branch or jump the target; for a vector access the byte offset */
    uint8_t rs, rt, rd, sa;
    uint8_t element;
};

/* The registers that an instruction names, as bit masks. */
typedef struct {
    uint32_t traits;
    uint32_t scalar_reads, scalar_writes;
    uint32_t vector_reads, vector_writes;
    uint16_t state_reads, state_writes;
    uint8_t flag_reads, flag_writes;
} rsp_usage_t;

#define RSP_FIELDS_MAX 3

/* Five bits of a word that name one register. */
typedef struct {
    uint8_t shift;
    bool vector, written;
} rsp_field_t;

/* In the order in which they are written as operands. Returns how many there are. */
uint32_t rsp_op_fields(const rsp_op_t *op, rsp_field_t fields[RSP_FIELDS_MAX]);

rsp_op_t rsp_op_decode(uint32_t word, uint32_t pc);
/* Takes the opcode, the fields of its format, which must fit, and for a branch the PC. */
uint32_t rsp_op_encode(const rsp_op_t *op);
const rsp_definition_t *rsp_op_definition(const rsp_op_t *op);
rsp_usage_t rsp_op_usage(const rsp_op_t *op);
const char *rsp_cop0_name(uint32_t index);
const char *rsp_flag_name(uint32_t index);

static inline bool rsp_op_on_vector_unit(const rsp_op_t *op)
{
    return op->opcode >= OP_VECTOR;
}

/* Whether it is a jump, or a branch whose condition always holds. */
static inline bool rsp_op_always_branches(const rsp_op_t *op)
{
    switch (op->opcode) {
    case OP_J:
    case OP_JAL:
    case OP_JR:
    case OP_JALR: return true;
    case OP_BEQ: return op->rs == op->rt;
    case OP_BLEZ:
    case OP_BGEZ:
    case OP_BGEZAL: return op->rs == 0;
    default: return false;
    }
}

/* The most bytes that a load or store spans. For a vector one, also the unit of its offset. */
static inline uint32_t rsp_op_size(const rsp_op_t *op)
{
    static const uint8_t vector_sizes[16] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    return op->opcode < OP_LWC2 ? op->opcode % 4 + 1 : vector_sizes[op->opcode % 16];
}

/* The lane of vt that `lane` gets under an element specifier. */
static inline uint32_t rsp_selected_lane(uint32_t element, uint32_t lane)
{
    uint32_t shared = element >= 8 ? 7 : element >= 4 ? 3 : element >= 2 ? 1 : 0;
    return (lane & ~shared) | (element & shared);
}

/* The row of the low byte of the flag register that CFC2 and CTC2 call `index`. */
static inline uint32_t rsp_flag_row(uint32_t index)
{
    return index & 2 ? RCPSIM_ROW_EXTENSION : RCPSIM_ROW_CARRY + 2 * (index & 1);
}
