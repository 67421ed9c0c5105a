/* Proves that new words may take the place of a stretch of code. It is told nothing of how they
 * were found, and shares only the decode with whoever found them.
 *
 * Both versions run on symbols. They must take the same branches, and leave by each way out with
 * the same stores made and the same value in every place, but for places that every path from there
 * overwrites before it reads them. That holds for the old program, so any set of proved changes to
 * separate stretches can be made together. */
#pragma once

#include <rcpsim/types.h>

#include <stddef.h>

#define PROVE_IMEM_WORDS (RCPSIM_SP_MEMORY_SIZE / 4)
#define PROVE_WORDS_MAX 256

/* Words that are loaded as one. No two sections share a word. */
typedef struct {
    uint32_t first, count; /* in the program's words */
    uint32_t pc;
} prove_section_t;

typedef struct {
    uint32_t *words;
    uint32_t word_count;
    prove_section_t *sections;
    uint32_t section_count;
    /* By word, the premise: other than by its own direct branches and their returns, and at the
     * edges of sections, the program is entered only at these. */
    bool *entries;
    bool foreign[PROVE_IMEM_WORDS]; /* code that is not the program's may lie here */
} prove_program_t;

/* Two loads or stores, by their words in the old code, that are assumed never to overlap. */
typedef struct {
    uint32_t first, second;
} prove_assumption_t;

typedef struct {
    uint32_t first, count; /* the stretch */
    const uint32_t *words; /* its new code */
    const prove_assumption_t *assumptions;
    size_t assumption_count;
} prove_claim_t;

/* NULL if the claim is proved. Otherwise a static phrase that says what stood in the way. */
const char *prove_claim(const prove_program_t *program, const prove_claim_t *claim);
