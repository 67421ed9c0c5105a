/* libdragon's command queue, as it is found in a running console: where its engine dispatches, and
 * which overlay and handler each opcode leads to. */
#pragma once

#include "host/analysis/dlist/dispatch.h"
#include "host/analysis/dlist/naming.h"

/* What an opcode led to when it was last looked up. */
typedef struct {
    const char *name; /* NULL for the engine's own, and if nothing is known */
    const char *owner;
    uint32_t base_address; /* where its overlay's header holds `base` for as long as that lasts */
    uint32_t base;
} queue_opcode_t;

/* False unless the engine is in `code`. Gives the IMEM offset at which it loads each command. */
bool queue_find_dispatch(const dispatch_code_t *code, uint32_t *pc);
/* Brings `known`, which starts zeroed, up to date. */
void queue_look_up(queue_opcode_t *known, uint32_t opcode, const rcpsim_console_t *console,
                   const rcpsim_symbols_t *symbols, name_pool_t *pool);
