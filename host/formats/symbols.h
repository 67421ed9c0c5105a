/* What a job may do to its symbol set, beyond the public interface. */
#pragma once

#include "host/formats/names.h"

#include <rcpsim/symbols.h>

/* Adds one section of `ucode`, whose text lies at `text` or RCPSIM_NO_ORIGIN. A `resident` one is
 * what the host wrote to IMEM. `name` may be NULL for the usual one. */
rcpsim_result_t symbols_add_section(rcpsim_symbols_t *symbols, const rcpsim_ucode_t *ucode,
                                    uint32_t section, uint32_t text, bool resident,
                                    const char *name, rcpsim_error_t *error);
/* Notes that the host wrote the section at `offset` in the text over whatever shared its place. */
void symbols_make_resident(rcpsim_symbols_t *symbols, const rcpsim_ucode_t *ucode, uint32_t offset);
/* Notes that the host writes back an IMEM whose words came from these `origins`. */
void symbols_take_resident(rcpsim_symbols_t *symbols,
                           const uint32_t origins[RCPSIM_SP_MEMORY_SIZE / 4]);
/* Borrows a sorted table of RDRAM symbols. */
void symbols_set_program(rcpsim_symbols_t *symbols, const names_t *program);

/* What find_code and find do, for one microcode that need not be in a set. */
const name_t *ucode_find_label(const rcpsim_ucode_t *ucode, const char *name, bool any_case);
bool ucode_find_symbol(const rcpsim_ucode_t *ucode, const char *name, bool any_case,
                       rcpsim_symbol_t *symbol);
