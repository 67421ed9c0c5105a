/* The RDP's commands as text, and through isa.h the RSP's instructions. */
#pragma once

#include <rcpsim/isa.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RCPSIM_RDP_TEXT_SIZE 1024
#define RCPSIM_RDP_COMMAND_WORDS_MAX 22

/* How many 64-bit words make up the RDP command that starts with `first_word`. */
RCPSIM_API uint32_t rcpsim_rdp_command_words(uint64_t first_word);
RCPSIM_API const char *rcpsim_rdp_command_name(uint64_t first_word);
/* One line with the command's name and fields. `words` holds the whole command. */
RCPSIM_API void rcpsim_rdp_disassemble(const uint64_t *words, char text[RCPSIM_RDP_TEXT_SIZE]);
