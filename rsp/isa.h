/* RSP instructions as data and as text, from the table that the simulator runs on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RSP_TEXT_SIZE 64

/* Where an instruction's data flows, which is not always what causes waits. */
typedef struct {
    const char *mnemonic;
    uint32_t scalar_reads, scalar_writes;
    uint32_t vector_reads, vector_writes;
    uint8_t flag_reads, flag_writes; /* bit 0 VCO, 1 VCC, 2 VCE */
    bool vector_unit;
    bool branch, links, indirect;
    bool loads, stores;
    bool reserved;
} rsp_instruction_t;

void rsp_decode(uint32_t word, rsp_instruction_t *instruction);
void rsp_disassemble(uint32_t word, uint32_t pc, char text[RSP_TEXT_SIZE]);
/* 0 to 31 scalar, 32 to 63 vector. */
const char *rsp_register_name(uint32_t index);
