/* A command's spans in time: the pipeline and the memory interface work side by side, and the
 * memory interface takes its turns on the bus. */
#pragma once

#include "rdp/cost.h"

/* What a piece of a span can ask of the bus, in the order that it does. */
typedef enum {
    TRAFFIC_READ_COLOR,
    TRAFFIC_READ_DEPTH,
    TRAFFIC_WRITE_COLOR,
    TRAFFIC_WRITE_DEPTH,
    TRAFFIC_ACCESS_COUNT,
} traffic_access_t;

typedef enum { TRAFFIC_PIECES, TRAFFIC_WIDE, TRAFFIC_LOAD, TRAFFIC_PALETTE } traffic_kind_t;

/* The constants that a piece pays as it enters the pipeline, which lie side by side. */
enum {
    TRAFFIC_FIRST_TOLL = RDP_K_PIECE_PAUSE,
    TRAFFIC_TOLL_COUNT = RDP_K_DEPTH_PAUSE_1CYCLE - TRAFFIC_FIRST_TOLL + 1,
};

typedef struct {
    ticks_t stalls; /* of the pipeline */
    ticks_t delay;  /* before it is ready */
    ticks_t pause;  /* of the memory interface */
    uint64_t uses[TRAFFIC_TOLL_COUNT];
} traffic_toll_t;

/* How far a command has come. Ticks count from its start. */
typedef struct {
    uint32_t span;
    uint32_t done;        /* of that span: pixels if it goes in pieces, else bytes */
    uint32_t pending;     /* accesses that the piece under way has yet to make; 0 between pieces */
    uint32_t pixels_left; /* in the spans after this one, and in this one */
    ticks_t memory;       /* when the memory interface can next ask */
    ticks_t ready;        /* when the piece under way can enter the pipeline */
    ticks_t pipeline;     /* when the pipeline is free */
    ticks_t span_start, first_span_start;
    ticks_t measured_set_up, measured_memory; /* of the spans that measurements cover */
    ticks_t made;    /* the pipeline's own time for the spans that went in bursts */
    uint32_t bursts; /* and how many there were */
} traffic_place_t;

/* A plain value: copy it for a snapshot. */
typedef struct {
    uint64_t start; /* a cycle */
    traffic_place_t place;
    traffic_kind_t kind;
    uint32_t color_image; /* as the bus was last told */
    /* For pieces: */
    uint32_t reads; /* a bit for each access */
    uint32_t pixel_shift, piece_pixels, depth_image, width;
    uint32_t least_measured_span;
    ticks_t span_set_up, pixel_ticks;
    bool two_cycle, measured_size, has_tolls;
    traffic_toll_t tolls[4]; /* by which images a piece writes */
} traffic_t;

/* What a command's traffic works with. */
typedef struct {
    const cost_model_t *model;
    const rdp_bus_t *bus;
    const render_work_t *work;
    cost_tally_t *tally;
    uint64_t *uses;
} traffic_scene_t;

/* For a command with spans, whose tally has been begun. */
void traffic_begin(traffic_t *traffic, const traffic_scene_t *scene, rdp_opcode_t opcode,
                   const rcpsim_rdp_state_t *state, uint64_t cycle);
/* Asks for every turn that falls due by `cycle`. True if none is left: then the tally is whole. */
bool traffic_advance(traffic_t *traffic, const traffic_scene_t *scene, uint64_t cycle);
/* While turns are left: a cycle after the one advanced to, before which the command cannot end. */
uint64_t traffic_soonest_end(const traffic_t *traffic, const traffic_scene_t *scene);

/* While turns are left: the cycle in which the next falls due. */
static inline uint64_t traffic_next_turn(const traffic_t *traffic)
{
    return traffic->start + traffic->place.memory / RDP_TICKS_PER_CLOCK;
}
