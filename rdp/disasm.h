/* RDP commands as text. */
#pragma once

#include "rdp/command.h"

#define RDP_TEXT_SIZE 1024

/* How many 64-bit words make up the command that starts with `first_word`. */
uint32_t rdp_command_words(uint64_t first_word);
const char *rdp_command_name(uint64_t first_word);
/* One line with the command's name and fields. `words` holds the whole command. */
void rdp_disassemble(const uint64_t *words, char text[RDP_TEXT_SIZE]);
