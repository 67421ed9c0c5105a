/* The public face of the chips' own decoders. */
#include "rdp/disasm.h"
#include "rsp/isa.h"

#include <rcpsim/disasm.h>

#include <string.h>

_Static_assert(sizeof(rcpsim_instruction_t) == sizeof(rsp_instruction_t), "copied whole");
_Static_assert(offsetof(rcpsim_instruction_t, reserved) == offsetof(rsp_instruction_t, reserved),
               "copied whole");

void rcpsim_rsp_decode(uint32_t word, rcpsim_instruction_t *instruction)
{
    rsp_instruction_t decoded;
    rsp_decode(word, &decoded);
    memcpy(instruction, &decoded, sizeof decoded);
}

void rcpsim_rsp_disassemble(uint32_t word, uint32_t pc, char text[RCPSIM_RSP_TEXT_SIZE])
{
    rsp_disassemble(word, pc, text);
}

const char *rcpsim_rsp_register_name(uint32_t index)
{
    return rsp_register_name(index % 64);
}

uint32_t rcpsim_rdp_command_words(uint64_t first_word)
{
    return rdp_command_words(first_word);
}

const char *rcpsim_rdp_command_name(uint64_t first_word)
{
    return rdp_command_name(first_word);
}

void rcpsim_rdp_disassemble(const uint64_t *words, char text[RCPSIM_RDP_TEXT_SIZE])
{
    rdp_disassemble(words, text);
}
