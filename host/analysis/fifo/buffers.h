/* libdragon's two RDP buffers. Their size is a constant in the code that swaps them, of which each
 * overlay that draws has a copy, so another size is tried by patching that code. */
#pragma once

#include <rcpsim/console.h>

enum { SWAPS_MAX = 64 };

typedef struct {
    uint32_t size;     /* 0 if the program has no such buffers */
    uint32_t pointers; /* the DMEM offset of their addresses */
    struct {
        uint32_t address, word; /* of the instruction that holds the size */
    } swaps[SWAPS_MAX];
    uint32_t swap_count;
} queue_buffers_t;

void buffers_find(queue_buffers_t *buffers, rcpsim_console_t *console);
/* Whether the instructions can hold that size. */
bool buffers_can_have(const queue_buffers_t *buffers, uint32_t size);
/* Gives them that size, at `address` unless that is 0. Call it between runs, until it is true: the
 * queue must have started, and be in no swap. */
bool buffers_resize(const queue_buffers_t *buffers, rcpsim_console_t *console, uint32_t size,
                    uint32_t address);
