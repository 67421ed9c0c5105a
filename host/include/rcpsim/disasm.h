/* Instructions of both chips, as text and as data. */
#pragma once

#include <rcpsim/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RCPSIM_RSP_TEXT_SIZE 64
#define RCPSIM_RDP_TEXT_SIZE 1024
#define RCPSIM_RDP_COMMAND_WORDS_MAX 22

/* What an RSP instruction touches, from the table that the simulator itself runs on. Registers are
 * bit masks, and say where data flows, which is not always what causes waits. */
typedef struct {
    const char *mnemonic;
    uint32_t scalar_reads, scalar_writes;
    uint32_t vector_reads, vector_writes;
    uint8_t flag_reads, flag_writes; /* bit 0 VCO, 1 VCC, 2 VCE */
    bool vector_unit;
    bool branch;        /* or jump: it has a delay slot */
    bool links;         /* a call */
    bool indirect;      /* its target is in a register */
    bool loads, stores; /* DMEM */
    bool reserved;
} rcpsim_instruction_t;

RCPSIM_API void rcpsim_rsp_decode(uint32_t word, rcpsim_instruction_t *instruction);
/* `pc` is the instruction's offset in IMEM, for branch targets. */
RCPSIM_API void rcpsim_rsp_disassemble(uint32_t word, uint32_t pc, char text[RCPSIM_RSP_TEXT_SIZE]);
/* The usual name of register 0 to 31 (scalar) or 32 to 63 (vector). */
RCPSIM_API const char *rcpsim_rsp_register_name(uint32_t index);

/* How many 64-bit words make up the RDP command that starts with `first_word`. */
RCPSIM_API uint32_t rcpsim_rdp_command_words(uint64_t first_word);
RCPSIM_API const char *rcpsim_rdp_command_name(uint64_t first_word);
/* One line with the command's name and fields. `words` holds the whole command. */
RCPSIM_API void rcpsim_rdp_disassemble(const uint64_t *words, char text[RCPSIM_RDP_TEXT_SIZE]);
