#include "rsp/isa/table.h"

enum {
    ALU = READS_RS | READS_RT | WRITES_RD,
    TEST = IS_BRANCH | READS_RS,
    LOAD = IS_LOAD | READS_RS,
    STORE = IS_STORE | READS_RS,
    COMPUTE = READS_VS | READS_VT | WRITES_VD,
    SINGLE_LANE = IS_SINGLE_LANE | READS_VT | WRITES_VD,
};

#define STATE(row) (1 << (RCPSIM_ROW_##row - RCPSIM_ROW_ACC_HIGH))
enum {
    LOW = STATE(ACC_LOW),
    UPPER = STATE(ACC_HIGH) | STATE(ACC_MID),
    ACC = UPPER | LOW,
    VCO = STATE(CARRY) | STATE(NOT_EQUAL),
    VCC = STATE(COMPARE) | STATE(CLIP),
    VCE = STATE(EXTENSION),
    FLAGS = VCO | VCC | VCE,
    DIVIDER = STATE(DIVIDE_IN) | STATE(DIVIDE_OUT),
};

/* disasm.c explains the operand patterns. */
static const rsp_definition_t definitions[OP_COUNT] = {
    [OP_RESERVED] = {".word", "w", IS_RESERVED, 0, 0},
    [OP_EMUX] = {"emux", "w", 0, 0, 0},
    [OP_SLL] = {"sll", "d, t, a", READS_RT | WRITES_RD, 0, 0},
    [OP_SRL] = {"srl", "d, t, a", READS_RT | WRITES_RD, 0, 0},
    [OP_SRA] = {"sra", "d, t, a", READS_RT | WRITES_RD, 0, 0},
    [OP_SLLV] = {"sllv", "d, t, s", ALU, 0, 0},
    [OP_SRLV] = {"srlv", "d, t, s", ALU, 0, 0},
    [OP_SRAV] = {"srav", "d, t, s", ALU, 0, 0},
    [OP_ADD] = {"add", "d, s, t", ALU, 0, 0},
    [OP_ADDU] = {"addu", "d, s, t", ALU, 0, 0},
    [OP_SUB] = {"sub", "d, s, t", ALU, 0, 0},
    [OP_SUBU] = {"subu", "d, s, t", ALU, 0, 0},
    [OP_AND] = {"and", "d, s, t", ALU, 0, 0},
    [OP_OR] = {"or", "d, s, t", ALU, 0, 0},
    [OP_XOR] = {"xor", "d, s, t", ALU, 0, 0},
    [OP_NOR] = {"nor", "d, s, t", ALU, 0, 0},
    [OP_SLT] = {"slt", "d, s, t", ALU, 0, 0},
    [OP_SLTU] = {"sltu", "d, s, t", ALU, 0, 0},
    [OP_ADDI] = {"addi", "t, s, i", READS_RS | WRITES_RT, 0, 0},
    [OP_ADDIU] = {"addiu", "t, s, i", READS_RS | WRITES_RT, 0, 0},
    [OP_SLTI] = {"slti", "t, s, i", READS_RS | WRITES_RT, 0, 0},
    [OP_SLTIU] = {"sltiu", "t, s, i", READS_RS | WRITES_RT, 0, 0},
    [OP_ANDI] = {"andi", "t, s, x", READS_RS | WRITES_RT, 0, 0},
    [OP_ORI] = {"ori", "t, s, x", READS_RS | WRITES_RT, 0, 0},
    [OP_XORI] = {"xori", "t, s, x", READS_RS | WRITES_RT, 0, 0},
    [OP_LUI] = {"lui", "t, x", WRITES_RT, 0, 0},
    [OP_BREAK] = {"break", "k", 0, 0, 0},
    [OP_J] = {"j", "p", IS_BRANCH, 0, 0},
    [OP_JAL] = {"jal", "p", IS_BRANCH | WRITES_RA, 0, 0},
    [OP_JR] = {"jr", "s", TEST | IS_INDIRECT, 0, 0},
    [OP_JALR] = {"jalr", "d, s", TEST | IS_INDIRECT | WRITES_RD, 0, 0},
    [OP_BEQ] = {"beq", "s, t, p", TEST | READS_RT, 0, 0},
    [OP_BNE] = {"bne", "s, t, p", TEST | READS_RT, 0, 0},
    [OP_BLEZ] = {"blez", "s, p", TEST, 0, 0},
    [OP_BGTZ] = {"bgtz", "s, p", TEST, 0, 0},
    [OP_BLTZ] = {"bltz", "s, p", TEST, 0, 0},
    [OP_BGEZ] = {"bgez", "s, p", TEST, 0, 0},
    [OP_BLTZAL] = {"bltzal", "s, p", TEST | WRITES_RA, 0, 0},
    [OP_BGEZAL] = {"bgezal", "s, p", TEST | WRITES_RA, 0, 0},
    [OP_LB] = {"lb", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_LH] = {"lh", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_LW] = {"lw", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_LBU] = {"lbu", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_LHU] = {"lhu", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_LWU] = {"lwu", "t, i(s)", LOAD | WRITES_RT, 0, 0},
    [OP_SB] = {"sb", "t, i(s)", STORE | READS_RT, 0, 0},
    [OP_SH] = {"sh", "t, i(s)", STORE | READS_RT, 0, 0},
    [OP_SW] = {"sw", "t, i(s)", STORE | READS_RT, 0, 0},
    [OP_MFC0] = {"mfc0", "t, c", IS_MOVE | WRITES_RT, 0, 0},
    [OP_MTC0] = {"mtc0", "t, c", IS_MOVE | READS_RT, 0, 0},
    [OP_MFC2] = {"mfc2", "t, Sb", IS_MOVE | READS_VS | WRITES_RT, 0, 0},
    [OP_MTC2] = {"mtc2", "t, Sb", IS_MOVE | READS_RT | WRITES_VS, 0, 0},
    [OP_CFC2] = {"cfc2", "t, f", IS_MOVE | WRITES_RT, 0, 0},
    [OP_CTC2] = {"ctc2", "t, f", IS_MOVE | READS_RT, 0, 0},
    [OP_LBV] = {"lbv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LSV] = {"lsv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LLV] = {"llv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LDV] = {"ldv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LQV] = {"lqv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LRV] = {"lrv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LPV] = {"lpv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LUV] = {"luv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LHV] = {"lhv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LFV] = {"lfv", "Tb, i(s)", LOAD | WRITES_VT, 0, 0},
    [OP_LWV] = {"lwv", "Tb, i(s)", LOAD, 0, 0},
    [OP_LTV] = {"ltv", "Tb, i(s)", LOAD | WRITES_VT | VT_IS_GROUP, 0, 0},
    [OP_SBV] = {"sbv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SSV] = {"ssv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SLV] = {"slv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SDV] = {"sdv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SQV] = {"sqv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SRV] = {"srv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SPV] = {"spv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SUV] = {"suv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SHV] = {"shv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SFV] = {"sfv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_SWV] = {"swv", "Tb, i(s)", STORE | READS_VT, 0, 0},
    [OP_STV] = {"stv", "Tb, i(s)", STORE | READS_VT | VT_IS_GROUP, 0, 0},
    [OP_VMULF] = {"vmulf", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMULU] = {"vmulu", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMULQ] = {"vmulq", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMUDL] = {"vmudl", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMUDM] = {"vmudm", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMUDN] = {"vmudn", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMUDH] = {"vmudh", "D, S, Te", COMPUTE, 0, ACC},
    [OP_VMACF] = {"vmacf", "D, S, Te", COMPUTE, ACC, ACC},
    [OP_VMACU] = {"vmacu", "D, S, Te", COMPUTE, ACC, ACC},
    [OP_VMADL] = {"vmadl", "D, S, Te", COMPUTE, ACC, ACC},
    [OP_VMADM] = {"vmadm", "D, S, Te", COMPUTE, ACC, ACC},
    [OP_VMADN] = {"vmadn", "D, S, Te", COMPUTE, ACC, ACC},
    [OP_VMADH] = {"vmadh", "D, S, Te", COMPUTE, UPPER, UPPER},
    [OP_VAND] = {"vand", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VNAND] = {"vnand", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VOR] = {"vor", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VNOR] = {"vnor", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VXOR] = {"vxor", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VNXOR] = {"vnxor", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VABS] = {"vabs", "D, S, Te", COMPUTE, 0, LOW},
    [OP_VRNDP] = {"vrndp", "D, S, Te", READS_VT | WRITES_VD, ACC, ACC},
    [OP_VRNDN] = {"vrndn", "D, S, Te", READS_VT | WRITES_VD, ACC, ACC},
    [OP_VMACQ] = {"vmacq", "D", WRITES_VD, UPPER, UPPER},
    [OP_VSAR] = {"vsar", "D, m", WRITES_VD, 0, 0},
    [OP_VADD] = {"vadd", "D, S, Te", COMPUTE, STATE(CARRY), LOW | VCO},
    [OP_VSUB] = {"vsub", "D, S, Te", COMPUTE, STATE(CARRY), LOW | VCO},
    [OP_VADDC] = {"vaddc", "D, S, Te", COMPUTE, 0, LOW | VCO},
    [OP_VSUBC] = {"vsubc", "D, S, Te", COMPUTE, 0, LOW | VCO},
    [OP_VLT] = {"vlt", "D, S, Te", COMPUTE, VCO, LOW | VCO | VCC},
    [OP_VEQ] = {"veq", "D, S, Te", COMPUTE, STATE(NOT_EQUAL), LOW | VCO | VCC},
    [OP_VNE] = {"vne", "D, S, Te", COMPUTE, STATE(NOT_EQUAL), LOW | VCO | VCC},
    [OP_VGE] = {"vge", "D, S, Te", COMPUTE, VCO, LOW | VCO | VCC},
    [OP_VMRG] = {"vmrg", "D, S, Te", COMPUTE, STATE(COMPARE), LOW | VCO},
    [OP_VCL] = {"vcl", "D, S, Te", COMPUTE, FLAGS, LOW | FLAGS},
    [OP_VCH] = {"vch", "D, S, Te", COMPUTE, 0, LOW | FLAGS},
    [OP_VCR] = {"vcr", "D, S, Te", COMPUTE, 0, LOW | FLAGS},
    [OP_VRCP] = {"vrcp", "Dl, Te", SINGLE_LANE, 0, LOW | DIVIDER},
    [OP_VRCPL] = {"vrcpl", "Dl, Te", SINGLE_LANE, STATE(DIVIDE_IN), LOW | DIVIDER},
    [OP_VRCPH] = {"vrcph", "Dl, Te", SINGLE_LANE, STATE(DIVIDE_OUT), LOW | STATE(DIVIDE_IN)},
    [OP_VMOV] = {"vmov", "Dl, Te", SINGLE_LANE, 0, LOW},
    [OP_VRSQ] = {"vrsq", "Dl, Te", SINGLE_LANE, 0, LOW | DIVIDER},
    [OP_VRSQL] = {"vrsql", "Dl, Te", SINGLE_LANE, STATE(DIVIDE_IN), LOW | DIVIDER},
    [OP_VRSQH] = {"vrsqh", "Dl, Te", SINGLE_LANE, STATE(DIVIDE_OUT), LOW | STATE(DIVIDE_IN)},
    [OP_VNOP] = {"vnop", "", 0, 0, 0},
    [OP_VNULL] = {"vnull", "", 0, 0, 0},
    [OP_VRESERVED] = {".word", "w", COMPUTE | IS_RESERVED, 0, LOW},
};

static uint32_t opcode_of(uint32_t word)
{
    uint32_t primary = word >> 26, rs = word >> 21 & 31, function = word & 63;
    switch (primary) {
    case 0: return OP_SPECIAL + function;
    case 1: return OP_REGIMM + (word >> 16 & 31);
    case 16: return rs < 16 ? OP_COP0 + rs : OP_EMUX;
    case 18: return rs < 16 ? OP_COP2 + rs : OP_VECTOR + function;
    case 50: return OP_LWC2 + (word >> 11 & 31);
    case 58: return OP_SWC2 + (word >> 11 & 31);
    default: return OP_PRIMARY + primary;
    }
}

rsp_op_t rsp_op_decode(uint32_t word, uint32_t pc)
{
    uint32_t opcode = opcode_of(word);
    if (!definitions[opcode].mnemonic) {
        opcode = opcode >= OP_VECTOR ? OP_VRESERVED : OP_RESERVED;
    }
    rsp_op_t op = {
        .word = word,
        .opcode = opcode,
        .pc = pc,
        .immediate = (int16_t)word,
        .rs = word >> 21 & 31,
        .rt = word >> 16 & 31,
        .rd = word >> 11 & 31,
        .sa = word >> 6 & 31,
        .element = word >> (opcode >= OP_VECTOR ? 21 : 7) & 15,
    };
    if (opcode == OP_J || opcode == OP_JAL) {
        op.immediate = word << 2 & 0xFFC;
    } else if (definitions[opcode].traits & IS_BRANCH) {
        op.immediate = (pc + 4 + (word << 2)) & 0xFFC;
    } else if (opcode >= OP_LWC2 && opcode < OP_VECTOR) {
        op.immediate = ((int32_t)(word & 63) - (int32_t)(word & 64)) * (int32_t)rsp_op_size(&op);
    }
    return op;
}

const rsp_definition_t *rsp_op_definition(const rsp_op_t *op)
{
    return &definitions[op->opcode];
}

uint32_t rsp_op_fields(const rsp_op_t *op, rsp_field_t fields[RSP_FIELDS_MAX])
{
    static const struct {
        char letter;
        uint8_t shift;
        uint32_t reads, writes;
    } kinds[] = {
        {'s', 21, READS_RS, 0},         {'t', 16, READS_RT, WRITES_RT}, {'d', 11, 0, WRITES_RD},
        {'S', 11, READS_VS, WRITES_VS}, {'T', 16, READS_VT, WRITES_VT}, {'D', 6, 0, WRITES_VD},
    };
    const rsp_definition_t *definition = rsp_op_definition(op);
    uint32_t traits = definition->traits, count = 0;
    traits &= traits & VT_IS_GROUP ? ~(READS_VT | WRITES_VT) : ~0;
    for (const char *letter = definition->operands; *letter; letter++) {
        for (uint32_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
            if (kinds[i].letter == *letter && (traits & (kinds[i].reads | kinds[i].writes))) {
                fields[count++] =
                    (rsp_field_t){kinds[i].shift, *letter < 'a', traits & kinds[i].writes};
            }
        }
    }
    return count;
}

static uint32_t when(uint32_t condition, uint32_t mask)
{
    return condition ? mask : 0;
}

static uint8_t flags_among(uint32_t state)
{
    return when(state & VCO, FLAG_VCO) | when(state & VCC, FLAG_VCC) | when(state & VCE, FLAG_VCE);
}

rsp_usage_t rsp_op_usage(const rsp_op_t *op)
{
    const rsp_definition_t *definition = rsp_op_definition(op);
    uint32_t traits = definition->traits;
    uint32_t rs = 1u << op->rs, rt = 1u << op->rt, rd = 1u << op->rd;
    uint32_t vt = traits & VT_IS_GROUP ? 0xFFu << (op->rt & 24) : rt;
    uint32_t moved_flag = op->rd & 2 ? VCE : op->rd & 1 ? VCC : VCO;
    uint32_t state_reads = definition->state_reads | when(op->opcode == OP_CFC2, moved_flag) |
                           when(op->opcode == OP_VSAR, STATE(ACC_HIGH) << (op->element ^ 8) & ACC);
    uint32_t state_writes = definition->state_writes | when(op->opcode == OP_CTC2, moved_flag);
    uint32_t scalar_writes = when(traits & WRITES_RT, rt) | when(traits & WRITES_RD, rd) |
                             when(traits & WRITES_RA, 1u << 31);
    return (rsp_usage_t){
        .traits = traits,
        .scalar_reads = when(traits & READS_RS, rs) | when(traits & READS_RT, rt),
        .scalar_writes = scalar_writes & ~1u,
        .vector_reads = when(traits & READS_VS, rd) | when(traits & READS_VT, vt),
        .vector_writes = when(traits & WRITES_VD, 1u << op->sa) | when(traits & WRITES_VT, vt) |
                         when(traits & WRITES_VS, rd),
        .state_reads = state_reads,
        .state_writes = state_writes,
        .flag_reads = flags_among(state_reads),
        .flag_writes = flags_among(state_writes),
    };
}

void rcpsim_rsp_decode(uint32_t word, rcpsim_instruction_t *instruction)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    rsp_usage_t usage = rsp_op_usage(&op);
    bool branch = usage.traits & IS_BRANCH;
    *instruction = (rcpsim_instruction_t){
        .mnemonic = word ? rsp_op_definition(&op)->mnemonic : "nop",
        .scalar_reads = usage.scalar_reads,
        .scalar_writes = usage.scalar_writes,
        .vector_reads = usage.vector_reads,
        .vector_writes = usage.vector_writes,
        .flag_reads = usage.flag_reads,
        .flag_writes = usage.flag_writes,
        .vector_unit = rsp_op_on_vector_unit(&op),
        .branch = branch,
        .links = branch && usage.scalar_writes,
        .indirect = usage.traits & IS_INDIRECT,
        .loads = usage.traits & IS_LOAD,
        .stores = usage.traits & IS_STORE,
        .reserved = usage.traits & IS_RESERVED,
    };
}

bool rcpsim_rsp_always_branches(uint32_t word)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    return rsp_op_always_branches(&op);
}
