/* The public face of the RDP's own decoder. */
#include "rdp/disasm.h"

#include <rcpsim/disasm.h>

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
