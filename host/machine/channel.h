/* The one channel to RDRAM: whose turn it is, which row each bank has open, and who waited for
 * whom.
 *
 * Requests are served whole, in the order that they are made. Video, refresh and the small devices
 * make theirs by timetable, and go before any other that has not begun. A channel is a plain value:
 * copy it for a snapshot. Its times are in ticks. */
#pragma once

#include <rcpsim/timing.h>

#include <sys/param.h>

#define CHANNEL_TICKS 0x10000u /* to a cycle */
#define CHANNEL_NEVER UINT64_MAX
/* Ticks wrap here, after 26 days, and leave room above for whatever is added to them. */
#define CHANNEL_TIME_MASK (UINT64_MAX >> 1)
#define CHANNEL_SPELLS_KEPT 4u

/* A small device's DMA: `size` bytes in bursts, one every `period` cycles from `start` on. */
typedef struct {
    uint64_t start;
    uint32_t address, size, burst_size, period;
    bool write;
} bus_stream_t;

/* What the video interface does in each field. Refresh follows its lines too. */
typedef struct {
    uint64_t field_start; /* the cycle at which line 0 of some field began */
    uint32_t line_cycles, field_lines;
    uint32_t first_line, shown_lines; /* none are shown while it is blanked */
    uint32_t origin, row_bytes;
    uint32_t rows_per_line; /* in 1/1024, as Y_SCALE */
    bool filters;           /* antialiasing or the dither filter, which read three rows a line */
} bus_video_t;

typedef struct {
    uint64_t row_change[RCPSIM_BUS_USER_COUNT][2]; /* from a row that was only read, and written */
    uint64_t word, burst[2];                       /* besides its data: to read, and to write */
    uint64_t refresh, video_burst;
    uint32_t video_bytes;
} channel_costs_t;

typedef struct {
    uint32_t row;
    uint32_t written; /* 0 or 1 */
    rcpsim_bus_user_t last_user;
} channel_bank_t;

/* Turns of one user, with nobody else's between. */
typedef struct {
    uint64_t after; /* when the one before ended */
    rcpsim_bus_user_t user;
} channel_spell_t;

/* A line is its reads, if it is shown, and then a refresh. */
typedef struct {
    bus_video_t video;
    uint32_t reads, line, read;
    uint64_t line_start, spacing;
} channel_scan_t;

typedef struct {
    uint64_t free_at;
    uint64_t next_due; /* the least of `due` */
    channel_bank_t banks[RCPSIM_RDRAM_BANKS];
    channel_spell_t spells[CHANNEL_SPELLS_KEPT]; /* the latest first */
    uint64_t due[RCPSIM_BUS_USER_COUNT];         /* by timetable; refresh goes under VI */
    channel_scan_t scan;
    bus_stream_t streams[RCPSIM_BUS_USER_COUNT];
    channel_costs_t costs;
    rcpsim_bus_report_t counts; /* in ticks */
} channel_t;

void channel_init(channel_t *channel, const channel_costs_t *costs);
/* Serves what the timetables have due by `at`. */
void channel_catch_up(channel_t *channel, uint64_t at);
/* These replace a timetable from `at` on. */
void channel_show(channel_t *channel, uint64_t at, const bus_video_t *video);
void channel_stream(channel_t *channel, uint64_t at, rcpsim_bus_user_t user,
                    const bus_stream_t *stream);

/* Adds to `sum`, so many times, what was counted between two moments. It may be `later`. */
void channel_add_difference(rcpsim_bus_report_t *sum, const rcpsim_bus_report_t *later,
                            const rcpsim_bus_report_t *earlier, uint64_t times);

static inline uint64_t channel_time(uint64_t cycle)
{
    return cycle * CHANNEL_TICKS & CHANNEL_TIME_MASK;
}

/* What an address past the last bank does has not been measured. It is taken to wrap round. */
static inline uint32_t channel_bank_of(uint32_t address)
{
    return address / RCPSIM_RDRAM_BANK_SIZE % RCPSIM_RDRAM_BANKS;
}

/* The whole of channel_request, which inlines only the usual case. */
uint64_t channel_contend(channel_t *channel, rcpsim_bus_user_t user, uint64_t at, uint32_t address,
                         uint64_t hold, bool write);

/* A turn from `start`, for the user whose spell it is. Returns what it takes to change rows. */
static inline uint64_t channel_take_turn(channel_t *channel, rcpsim_bus_user_t user, uint64_t start,
                                         uint32_t address, uint64_t hold, bool write)
{
    channel_bank_t *bank = &channel->banks[channel_bank_of(address)];
    rcpsim_bus_use_t *use = &channel->counts.banks[channel_bank_of(address)][user];
    /* Without a branch, which would often be guessed wrong. */
    uint32_t stays = bank->row == address / RCPSIM_RDRAM_ROW_SIZE;
    uint64_t change = channel->costs.row_change[user][bank->written] & ((uint64_t)stays - 1);
    use->row_changes_after[bank->last_user] += change;
    bank->row = address / RCPSIM_RDRAM_ROW_SIZE;
    bank->written = (bank->written & stays) | write;
    bank->last_user = user;
    use->held += change + hold;
    channel->free_at = start + change + hold;
    return change;
}

/* Returns the delay to a transfer that is asked for at `at`, and itself takes `hold`. */
static inline uint64_t channel_request(channel_t *channel, rcpsim_bus_user_t user, uint64_t at,
                                       uint32_t address, uint64_t hold, bool write)
{
    at &= CHANNEL_TIME_MASK;
    if (at < channel->free_at || at >= channel->next_due || channel->spells[0].user != user) {
        return channel_contend(channel, user, at, address, hold, write);
    }
    return channel_take_turn(channel, user, at, address, hold, write);
}
