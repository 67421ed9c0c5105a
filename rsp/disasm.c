#include "rsp/isa.h"
#include "rsp/table.h"

#include <stdio.h>

enum { OPERAND_SIZE = 16 };

const char *rsp_register_name(uint32_t index)
{
    static const char names[64][5] = {
        "zero", "at",   "v0",   "v1",   "a0",   "a1",   "a2",   "a3",   "t0",   "t1",   "t2",
        "t3",   "t4",   "t5",   "t6",   "t7",   "s0",   "s1",   "s2",   "s3",   "s4",   "s5",
        "s6",   "s7",   "t8",   "t9",   "k0",   "k1",   "gp",   "sp",   "fp",   "ra",   "$v00",
        "$v01", "$v02", "$v03", "$v04", "$v05", "$v06", "$v07", "$v08", "$v09", "$v10", "$v11",
        "$v12", "$v13", "$v14", "$v15", "$v16", "$v17", "$v18", "$v19", "$v20", "$v21", "$v22",
        "$v23", "$v24", "$v25", "$v26", "$v27", "$v28", "$v29", "$v30", "$v31",
    };
    return names[index & 63];
}

/* The text for the letters of a pattern that stand for a name; NULL for the others. */
static const char *named_operand(const rsp_op_t *op, char letter)
{
    static const char *const cop0[16] = {
        "SP_MEM_ADDR", "SP_DRAM_ADDR", "SP_RD_LEN",    "SP_WR_LEN", "SP_STATUS",   "SP_DMA_FULL",
        "SP_DMA_BUSY", "SP_SEMAPHORE", "DPC_START",    "DPC_END",   "DPC_CURRENT", "DPC_STATUS",
        "DPC_CLOCK",   "DPC_BUFBUSY",  "DPC_PIPEBUSY", "DPC_TMEM",
    };
    static const char elements[16][4] = {"",    "",    ".q0", ".q1", ".h0", ".h1", ".h2", ".h3",
                                         ".e0", ".e1", ".e2", ".e3", ".e4", ".e5", ".e6", ".e7"};
    static const char flags[4][4] = {"vco", "vcc", "vce", "vce"};
    static const char *const slices[3] = {"acc_high", "acc_mid", "acc_low"};
    switch (letter) {
    case 's': return rsp_register_name(op->rs);
    case 't': return rsp_register_name(op->rt);
    case 'd': return rsp_register_name(op->rd);
    case 'S': return rsp_register_name(32 + op->rd);
    case 'T': return rsp_register_name(32 + op->rt);
    case 'D': return rsp_register_name(32 + op->sa);
    case 'e': return elements[op->element];
    case 'l': return elements[8 + (op->rd & 7)]; /* the lane written */
    case 'c': return cop0[op->rd & 15];
    case 'f': return flags[op->rd & 3];
    case 'm': return op->element >= 8 && op->element <= 10 ? slices[op->element - 8] : "zero";
    default: return NULL;
    }
}

/* The same for numbers. Punctuation stands for itself. */
static const char *numeric_operand(const rsp_op_t *op, char letter, char text[OPERAND_SIZE])
{
    uint32_t break_code = op->word >> 6 & 0xFFFFF;
    switch (letter) {
    case 'a': snprintf(text, OPERAND_SIZE, "%u", op->sa); break;
    case 'i': snprintf(text, OPERAND_SIZE, "%d", op->immediate); break;
    case 'x': snprintf(text, OPERAND_SIZE, "0x%x", op->word & 0xFFFF); break;
    case 'p': snprintf(text, OPERAND_SIZE, "0x%03x", (uint16_t)op->immediate); break;
    case 'w': snprintf(text, OPERAND_SIZE, "0x%08x", op->word); break;
    case 'b': snprintf(text, OPERAND_SIZE, "[%u]", op->element); break;
    case 'k': snprintf(text, OPERAND_SIZE, "0x%x", break_code); return break_code ? text : "";
    default: snprintf(text, OPERAND_SIZE, "%c", letter); break;
    }
    return text;
}

void rsp_disassemble(uint32_t word, uint32_t pc, char text[RSP_TEXT_SIZE])
{
    rsp_op_t op = rsp_op_decode(word, pc & 0xFFC);
    const rsp_definition_t *definition = rsp_op_definition(&op);
    int length = snprintf(text, RSP_TEXT_SIZE, "%s ", word ? definition->mnemonic : "nop");
    for (const char *letter = word ? definition->operands : ""; *letter; letter++) {
        char number[OPERAND_SIZE];
        const char *name = named_operand(&op, *letter);
        length += snprintf(text + length, RSP_TEXT_SIZE - length, "%s",
                           name ? name : numeric_operand(&op, *letter, number));
    }
    if (text[length - 1] == ' ') {
        text[length - 1] = '\0';
    }
}
