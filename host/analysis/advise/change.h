/* A change to a frame, to be measured. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define MOVES_MOST 4

/* What is done to one RDP command. */
enum {
    EDIT_DROP = 1 << 0, /* a load takes the commands that prepare it along */
    EDIT_AS_BLOCK = 1 << 1,
    /* The rest are for primitives, and change the modes that they are drawn in. */
    EDIT_ONE_CYCLE = 1 << 2,
    EDIT_NO_READ = 1 << 3,
    EDIT_NO_DEPTH = 1 << 4,
    EDIT_NO_DEPTH_UPDATE = 1 << 5,
    EDIT_NO_ANTIALIAS = 1 << 6,
    EDIT_COPY = 1 << 7,
    EDIT_ALPHA_COMPARE = 1 << 8,
};

/* Memory that lies elsewhere, with every image that starts in it. */
typedef struct {
    uint32_t from, size, to;
} memory_move_t;

/* All zero changes nothing. It owns its arrays. */
typedef struct {
    uint16_t *edits; /* for each command */
    uint32_t *order; /* for each primitive, the one that is drawn in its place */
    memory_move_t moves[MOVES_MOST];
    uint32_t move_count;
    uint32_t fifo_size;
    uint32_t *skipped; /* the addresses of list commands that become no-ops */
    size_t skipped_count;
    uint32_t no_op; /* their first word */
} frame_change_t;
