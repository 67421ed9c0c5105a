/* What the finders of advice share. Each proposes a change, measures it, and offers it. Any number
 * of them run at once. */
#pragma once

#include "host/analysis/advise/frame.h"

#include <pthread.h>

typedef enum {
    ADVICE_REPEATED_LOAD,
    ADVICE_LOAD_ORDER,
    ADVICE_LOAD_BLOCK,
    ADVICE_NEEDLESS_SYNC,
    ADVICE_NEEDLESS_SETTING,
    ADVICE_SECOND_CYCLE,
    ADVICE_IMAGE_READ,
    ADVICE_DEPTH,
    ADVICE_DEPTH_UPDATE,
    ADVICE_ANTIALIAS,
    ADVICE_COPY_MODE,
    ADVICE_COVERED_CLEAR,
    ADVICE_COVERED_PRIMITIVE,
    ADVICE_DRAW_ORDER,
    ADVICE_DEPTH_BANK,
    ADVICE_TEXTURE_BANK,
    ADVICE_FIFO_BANK,
    ADVICE_FIFO_SIZE,
    ADVICE_OFF_SCREEN,
    ADVICE_KIND_COUNT,
} advice_kind_t;

typedef struct {
    advice_kind_t kind;
    frame_change_t change;
    rcpsim_advice_t advice;
    /* Everything that it names, before the costliest are picked. */
    struct blamed_command *blamed;
    uint32_t blamed_count;
} proposal_t;

typedef struct {
    const advised_frame_t *frame;
    pthread_mutex_t lock;
    proposal_t *offered;
    size_t offered_count;
    _Atomic bool out_of_memory;
} advisor_t;

/* measure.c */
/* False if the changed frame does not finish, or sends the RDP other commands than it did.
 * `spoilers` may be NULL, or is set for each primitive that visits a pixel that has changed. */
bool measure(advisor_t *advisor, const frame_change_t *change, rcpsim_saving_t *saving,
             bool *spoilers);

/* proposal.c */
/* Zeroed memory with an item for each of the frame's commands, or NULL. */
void *per_command(advisor_t *advisor, size_t item_size);
/* Whether so many cycles are worth a user's while. */
bool is_worthwhile(const advisor_t *advisor, int64_t cycles);
/* Whether so many pixels are no more than the edges where things meet. */
bool are_few_pixels(const advisor_t *advisor, uint32_t pixels);
/* The cycles of the commands that a change edits. `count` says how many those are. */
uint64_t edited_cycles(const advisor_t *advisor, const frame_change_t *change, uint32_t *count);
/* Measures the proposal. True if it saves enough, whatever it does to the picture. */
bool proposal_saves(advisor_t *advisor, proposal_t *proposal);
/* Likewise, but no pixel may change colour. Where some do, it leaves the primitives there alone,
 * each with all others of its number in `groups` unless that is NULL, and tries again. */
bool proposal_saves_unseen(advisor_t *advisor, proposal_t *proposal, const uint32_t *groups);
void proposal_blame(advisor_t *advisor, proposal_t *proposal, const command_source_t *source,
                    uint64_t cycles);
/* Blames the source of each command that it edits. */
void proposal_blame_edited(advisor_t *advisor, proposal_t *proposal);
/* Hands it over, with its message. The proposal is left with nothing to free. */
void proposal_offer(advisor_t *advisor, proposal_t *proposal, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void proposal_free(proposal_t *proposal);

/* order.c */
/* Primitives that follow one another, and are moved as one. */
typedef struct {
    uint32_t first, last;
    uint32_t rank;    /* units are drawn in this order, and else as they were */
    uint32_t stretch; /* they stay within the one that they are in */
} drawing_unit_t;
/* Cuts the frame into units, with a new one wherever `splits` says so for two primitives in a row,
 * and a new stretch wherever the order matters to anything or either is not `movable`. */
typedef bool primitive_test_t(const advised_frame_t *frame, uint32_t primitive);
typedef bool primitive_pair_test_t(const advised_frame_t *frame, uint32_t before, uint32_t after);
drawing_unit_t *find_units(advisor_t *advisor, primitive_test_t *movable,
                           primitive_pair_test_t *splits, uint32_t *count);
/* Sorts the units, and makes that the proposal's order. Returns the primitives that move. */
uint32_t propose_order(advisor_t *advisor, proposal_t *proposal, drawing_unit_t *units,
                       uint32_t count);
/* Whether depth alone decides what shows of a primitive, but for its antialiased edges. */
bool is_opaque_with_depth(const advised_frame_t *frame, uint32_t primitive);

/* The finders. `which` counts from 0 through the variants that advise.c lists for each. */
typedef void finder_t(advisor_t *advisor, uint32_t which);
#define MODE_CLASSES 6
#define MODE_CHANGES 6
finder_t find_repeated_loads, find_load_order, find_block_loads; /* loads.c */
finder_t find_needless_syncs, find_needless_settings;            /* settings.c */
finder_t find_cheaper_mode;                                      /* modes.c */
finder_t find_covered, find_draw_order;                          /* overdraw.c */
finder_t find_depth_bank, find_texture_bank, find_fifo;          /* layout.c */
finder_t find_off_screen;                                        /* off_screen.c */
