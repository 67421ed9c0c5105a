/* Which places hold a value that may still be needed, for the search. The prover finds out for
 * itself. */
#pragma once

#include "host/analysis/optimize/code.h"

/* Registers are numbered with the scalars first, and then the rows. */
#define LIVE_ROWS 32
#define LIVE_REGISTERS (LIVE_ROWS + RCPSIM_ROW_COUNT)

typedef struct {
    uint8_t lanes[LIVE_REGISTERS]; /* a scalar has all or none */
} live_set_t;

live_set_t live_set_of(const rcpsim_rsp_places_t *places);
live_set_t live_everything(void);

/* The set before each word, which the caller frees; NULL when memory runs out. */
live_set_t *live_analyse(const code_t *code);
/* The set on going from the word `from` to `pc`. */
live_set_t live_on_reaching(const code_t *code, const live_set_t *before, uint32_t from,
                            uint32_t pc);
