/* Traces RDP commands to the list commands that produced them.
 *
 * Microcode gathers its output in DMEM and sends it in batches. At first DMEM is compared from one
 * command to the next, which cannot see a word rewritten with its old value. The first batch that
 * shows which register points at the next free byte ends that: from then on the register is read,
 * which is exact and cheap. So does finding that each command sends its own output. */
#pragma once

#include <rcpsim/dlist.h>

typedef struct producers producers_t;

/* NULL when out of memory. */
producers_t *producers_create(void);
void producers_destroy(producers_t *producers);

/* Another microcode takes over. If `buffers`, it may keep output in DMEM between commands. */
void producers_new_microcode(producers_t *producers, bool buffers);
/* Only transfers into these bytes are output; a size of 0 means any may be. */
void producers_set_fifo(producers_t *producers, uint32_t start, uint32_t size);

/* `command` is the one that the RSP has been working on, or NULL. */
void producers_command_ends(producers_t *producers, const rcpsim_console_t *console,
                            const rcpsim_list_command_t *command);
/* Takes DMA_QUEUED, REGISTER_WRITE, RDP_TRANSFER and RDP_COMMAND_START events. */
void producers_observe(producers_t *producers, const rcpsim_console_t *console,
                       const rcpsim_event_t *event, const rcpsim_list_command_t *command);

const rcpsim_list_command_t *producers_latest(const producers_t *producers);
uint64_t producers_inferred(const producers_t *producers);
