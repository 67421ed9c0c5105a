#include "rsp/isa/table.h"

#include <stdio.h>

enum { OPERAND_SIZE = 16 };

/* The text for the letters of a pattern that stand for a name; NULL for the others. */
static const char *named_operand(const rsp_op_t *op, char letter)
{
    static const char elements[16][4] = {"",    "",    ".q0", ".q1", ".h0", ".h1", ".h2", ".h3",
                                         ".e0", ".e1", ".e2", ".e3", ".e4", ".e5", ".e6", ".e7"};
    static const char *const slices[3] = {"acc_high", "acc_mid", "acc_low"};
    switch (letter) {
    case 's': return rcpsim_rsp_register_name(op->rs);
    case 't': return rcpsim_rsp_register_name(op->rt);
    case 'd': return rcpsim_rsp_register_name(op->rd);
    case 'S': return rcpsim_rsp_register_name(32 + op->rd);
    case 'T': return rcpsim_rsp_register_name(32 + op->rt);
    case 'D': return rcpsim_rsp_register_name(32 + op->sa);
    case 'e': return elements[op->element];
    case 'l': return elements[8 + (op->rd & 7)]; /* the lane written */
    case 'c': return rsp_cop0_name(op->rd);
    case 'f': return rsp_flag_name(op->rd);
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

void rcpsim_rsp_disassemble(uint32_t word, uint32_t pc, char text[RCPSIM_RSP_TEXT_SIZE])
{
    rsp_op_t op = rsp_op_decode(word, pc & 0xFFC);
    const rsp_definition_t *definition = rsp_op_definition(&op);
    int length = snprintf(text, RCPSIM_RSP_TEXT_SIZE, "%s ", word ? definition->mnemonic : "nop");
    for (const char *letter = word ? definition->operands : ""; *letter; letter++) {
        char number[OPERAND_SIZE];
        const char *name = named_operand(&op, *letter);
        length += snprintf(text + length, RCPSIM_RSP_TEXT_SIZE - length, "%s",
                           name ? name : numeric_operand(&op, *letter, number));
    }
    if (text[length - 1] == ' ') {
        text[length - 1] = '\0';
    }
}
