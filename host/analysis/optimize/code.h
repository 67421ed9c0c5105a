/* The microcode as the optimiser sees it: where it can be entered, and what may not move. */
#pragma once

#include "host/analysis/prove/prove.h"
#include "rsp/isa/table.h"

#include <rcpsim/symbols.h>

#define CODE_NO_WORD UINT32_MAX

typedef enum {
    CODE_CUT = 1 << 0,       /* nothing moves between this word and the one before */
    CODE_FROZEN = 1 << 1,    /* it stays as it is, and nothing moves past it */
    CODE_GLUED = 1 << 2,     /* one statement made it and the word before */
    CODE_SAME_LINE = 1 << 3, /* one line did */
    CODE_UNSOURCED = 1 << 4, /* a patch cannot move it */
    CODE_LOCATED = 1 << 5,   /* its place in IMEM is known */
    CODE_ARRIVED = 1 << 6,   /* a run went to it other than from the word before */
} code_mark_t;

typedef struct {
    uint32_t section; /* CODE_NO_WORD if it is in none */
    uint16_t pc;
    uint8_t marks;
    uint8_t fixed_fields; /* bit n: register field n of rsp_op_fields cannot be renamed */
} code_word_t;

typedef struct {
    const rcpsim_ucode_t *ucode;
    const rcpsim_symbols_t *symbols;
    prove_program_t program;
    code_word_t *about;                     /* by word */
    uint32_t *overlays;                     /* by section, its index in `symbols` */
    bool jumps_by_register, bare_addresses; /* the second: its pointers may lack IMEM's bit */
} code_t;

/* Close it even after a failure. */
rcpsim_result_t code_open(code_t *code, const rcpsim_symbols_t *symbols,
                          const rcpsim_ucode_t *ucode, rcpsim_error_t *error);
void code_close(code_t *code);

/* The word at a place of `symbols`, which may be another job's. CODE_NO_WORD if it is not ours. */
uint32_t code_word_at(const code_t *code, const rcpsim_symbols_t *symbols,
                      const rcpsim_place_t *place);
rcpsim_place_t code_place(const code_t *code, uint32_t word);
rsp_op_t code_op(const code_t *code, uint32_t word);
bool code_is_branch(const code_t *code, uint32_t word);
/* Whether it concerns another chip, or the decode does not know what it does. */
bool code_is_barrier(const rsp_op_t *op);
/* The word of section `to` that control can reach by going from the word `from` to `pc`, if any. */
uint32_t code_successor(const code_t *code, uint32_t from, uint32_t pc, uint32_t to);

/* Takes whatever looks like an address of code in these bytes of DMEM for an entry. */
void code_note_data(code_t *code, const uint8_t *bytes, size_t size);
/* Notes that these big-endian words, which are no section, may be loaded at `pc`. */
void code_note_overlay(code_t *code, const uint8_t *bytes, uint32_t size, uint32_t pc);
/* Likewise for a part of the text, in bytes. */
void code_note_own_overlay(code_t *code, uint32_t offset, uint32_t size, uint32_t pc);
/* After the runs: makes entries of their arrivals. */
void code_adopt_arrivals(code_t *code);
/* The words that are code but have no known place. */
uint32_t code_count_unlocated(const code_t *code);
/* Freezes what cannot be parted from a frozen word, or would straddle a cut. */
void code_settle(code_t *code);
