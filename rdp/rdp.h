/* The RDP as a chip: its command interface (DPC), the time that commands take, and the renderer.
 *
 * The chip lags behind its host and catches up on request. Times are RCP cycles and must not go
 * backwards; an earlier one counts as the latest so far. What happens, and when, does not depend
 * on how often the chip is advanced. A command draws at the cycle on which it starts, and
 * then takes its turns on the bus, so its end is known only once it has asked for the last. */
#pragma once

#include "rdp/timing.h"

#include <rcpsim/rdp_state.h>
#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RDP_NEVER UINT64_MAX
#define RDP_TICKS_PER_CLOCK 0x10000u

typedef struct rdp rdp_t;

/* Equal bursts within one row, each asked for `period` after the one before got the bus. */
typedef struct {
    uint64_t hold, period;
    uint64_t within; /* none is asked for longer than this after the first */
    uint32_t count;
    bool write;
} rdp_bursts_t;

/* The way to RDRAM. Times are in ticks, and wrap. A request lies in one row and holds the channel
 * for `hold`. The answer is how much the bus delays it, for other users and to change rows. */
typedef struct {
    void *context;
    uint8_t *rdram;  /* RCPSIM_RDRAM_SIZE bytes, big-endian */
    uint8_t *hidden; /* a byte for each 16-bit word */
    uint64_t (*request)(void *context, uint64_t at, uint32_t address, uint64_t hold, bool write);
    /* Serves the first, and those after it that nothing can delay, and leaves `count` at that. */
    uint64_t (*request_bursts)(void *context, uint64_t at, uint32_t address, rdp_bursts_t *bursts);
    uint64_t (*request_commands)(void *context, uint64_t at, uint32_t address, uint64_t hold);
    /* Only so that a bus with no video interface can guess where the image on show is. */
    void (*draws_to)(void *context, uint64_t at, uint32_t color_image);
} rdp_bus_t;

/* The world outside, which must outlive the chip. */
typedef struct {
    rdp_bus_t bus;
    /* The 8 bytes at DMEM offset `address` (aligned, below 0x1000), the first in the top bits. */
    uint64_t (*read_dmem)(void *user, uint32_t address);
    void (*raise_interrupt)(void *user, uint64_t cycle);
    void *user;
} rdp_port_t;

typedef struct {
    rdp_port_t port;
    rcpsim_simd_t simd;
    uint32_t noise_seed;
    rdp_timing_t timing;
} rdp_settings_t;

typedef enum {
    RDP_IDLE, /* nothing to do, or only part of a command */
    RDP_WORKING,
    RDP_FROZEN, /* has work, and waits for the freeze bit to be cleared */
    RDP_HUNG,
} rdp_activity_t;

typedef struct {
    const char *reason; /* a static sentence; NULL unless hung */
    uint32_t address;
    uint64_t word;
} rdp_hang_t;

/* A command counts, whole, once its end is known. */
typedef struct {
    uint64_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    uint64_t starved_cycles; /* idle between the first command and the last */
    uint64_t assumed_cycles; /* the part of by_cause that rests on assumed constants */
    uint64_t commands, pixels, full_syncs;
    uint64_t uses[RDP_CONSTANTS_MAX]; /* how often each doubted constant was paid */
} rdp_counters_t;

typedef void rdp_observer_t(void *user, const rcpsim_event_t *event);

bool rdp_simd_available(rcpsim_simd_t simd);

/* NULL when out of memory. The SIMD level must be available. */
rdp_t *rdp_create(const rdp_settings_t *settings);
/* The same state on other memory, without the observer. NULL when out of memory. */
rdp_t *rdp_copy(const rdp_t *rdp, const rdp_port_t *port);
/* Lets `visit` read or replace each part of what a copy takes over, but for pointers. The chip must
 * not have hung. */
void rdp_visit(rdp_t *rdp, void (*visit)(void *user, void *bytes, size_t size), void *user);
void rdp_destroy(rdp_t *rdp);

/* Does everything that happens up to and including `cycle`, and returns true. After rdp_pause it
 * returns false instead of starting another command; the next call goes on from there.
 * With RDP_NEVER it runs until there is nothing to do, and its clock stops at that point. */
bool rdp_advance(rdp_t *rdp, uint64_t cycle);
/* The same, but no observer can pause it: for when something is about to notice the chip. */
void rdp_catch_up(rdp_t *rdp, uint64_t cycle);
/* Goes on to `cycle`, but no further than where it falls idle or is paused. Returns how far. */
uint64_t rdp_drain(rdp_t *rdp, uint64_t cycle);
/* For an observer to call. It has no effect beyond the rdp_advance under way. */
void rdp_pause(rdp_t *rdp);

/* A lower bound on the cycles that its commands so far take on a console, whatever the timing. */
uint64_t rdp_work(const rdp_t *rdp);
/* From this much work on, rdp_advance acts as if paused. rdp_catch_up, which must otherwise be
 * exact, gives up a console's second later. */
void rdp_limit_work(rdp_t *rdp, uint64_t limit);

/* Both first catch up with `cycle`. */
uint32_t rdp_read(rdp_t *rdp, rcpsim_register_t index, uint64_t cycle);
void rdp_write(rdp_t *rdp, rcpsim_register_t index, uint32_t value, uint64_t cycle);

/* The rest describe the chip as far as it has been advanced. */
uint32_t rdp_peek(const rdp_t *rdp, rcpsim_register_t index);
/* Until this cycle the chip only uses the bus: it touches no memory, and no register changes but
 * the four counters. RDP_NEVER if it will not act again unless a register is written. */
uint64_t rdp_next_change(const rdp_t *rdp);
rdp_activity_t rdp_activity(const rdp_t *rdp);
/* When the latest command or fetch ended, or the soonest that it will. */
uint64_t rdp_idle_since(const rdp_t *rdp);
rdp_hang_t rdp_hang(const rdp_t *rdp);
/* Whether it has commands still to fetch from DMEM, so that it must catch up before DMEM changes.
 */
bool rdp_reads_dmem(const rdp_t *rdp);

const rdp_counters_t *rdp_counters(const rdp_t *rdp);
void rdp_reset_counters(rdp_t *rdp);

void rdp_rewrite(rdp_t *rdp, const rcpsim_rdp_rewriting_t *rewriting);
/* Sets the one observer. `kinds` is a mask of RCPSIM_EVENT_BIT; 0 detaches. */
void rdp_observe(rdp_t *rdp, rcpsim_event_mask_t kinds, rdp_observer_t *observer, void *user);

/* Its drawing side, which holds the settings and TMEM. */
struct render *rdp_renderer(const rdp_t *rdp);
