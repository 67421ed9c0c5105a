/* The RDP commands of a changed frame. */
#pragma once

#include "host/analysis/advise/frame.h"

/* What runs in place of each of the frame's commands: the words up to its end. */
typedef struct {
    uint64_t *words;
    uint32_t *ends;
    bool *left_out; /* for each of the frame's words: it need not be fetched */
} rewritten_frame_t;

/* Whatever the change, each primitive and load gets the settings that it had, but for its edits,
 * and any sync that has become necessary. False when memory runs out. The caller frees the arrays.
 */
bool rewrite_frame(const advised_frame_t *frame, const frame_change_t *change,
                   rewritten_frame_t *rewritten);

/* Follows commands, to say which must wait for the primitive before them. */
typedef struct {
    rcpsim_rdp_state_t state;
    uint32_t clocks; /* since that primitive */
    uint8_t tiles;   /* that it may sample */
} pipeline_watch_t;

void watch_begin(pipeline_watch_t *watch, const rcpsim_rdp_state_t *state);
void watch_follow(pipeline_watch_t *watch, uint64_t word);
/* The sync that `word` now needs before it, or RDP_OP_NOP. */
rdp_opcode_t watch_sync_needed(const pipeline_watch_t *watch, uint64_t word);

/* Whether primitives must stay on their side of this command. */
static inline bool keeps_order(const advised_frame_t *frame, uint32_t command)
{
    rdp_opcode_t opcode = frame->commands[command].opcode;
    return opcode == RDP_OP_SYNC_FULL || opcode == RDP_OP_SET_COLOR_IMAGE ||
           opcode == RDP_OP_SET_DEPTH_IMAGE;
}
