#include "host/machine/channel.h"

#include <string.h>

#define TICKS(cycles) ((uint64_t)(cycles)*CHANNEL_TICKS)
/* A transfer by timetable that is this late is lost, so that none can keep the others out. */
#define TOO_LATE TICKS(4096)
/* No wait is this long: the time has wrapped. */
#define WRAPPED TICKS(UINT64_C(1) << 40)

enum {
    LEAST_LINE_CYCLES = 256,
    LEAST_READ_CYCLES = 32,
    FILTERED_ROWS = 3,
    SHOWN_PERCENT = 83, /* of a line's time */
};

static void set_due(channel_t *channel, rcpsim_bus_user_t user, uint64_t at)
{
    channel->due[user] = at;
    uint64_t small = MIN(channel->due[RCPSIM_BUS_PI], channel->due[RCPSIM_BUS_SI]);
    uint64_t steady = MIN(channel->due[RCPSIM_BUS_VI], channel->due[RCPSIM_BUS_AI]);
    channel->next_due = MIN(small, steady);
}

void channel_init(channel_t *channel, const channel_costs_t *costs)
{
    *channel = (channel_t){.costs = *costs, .next_due = CHANNEL_NEVER};
    memset(channel->due, 0xFF, sizeof channel->due);
    for (uint32_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        channel->banks[bank] = (channel_bank_t){UINT32_MAX, 0, RCPSIM_BUS_CPU};
    }
}

static void begin_spell(channel_t *channel, rcpsim_bus_user_t user)
{
    if (channel->spells[0].user != user) {
        for (uint32_t i = CHANNEL_SPELLS_KEPT - 1; i > 0; i--) {
            channel->spells[i] = channel->spells[i - 1];
        }
        channel->spells[0] = (channel_spell_t){channel->free_at, user};
    }
}

/* Puts a wait from `at` down to those whose turns it spans, and returns its end. */
static uint64_t count_wait(channel_t *channel, rcpsim_bus_user_t user, uint64_t at,
                           uint32_t address)
{
    uint64_t *waited = channel->counts.banks[channel_bank_of(address)][user].waited_for;
    uint64_t end = channel->free_at;
    for (uint32_t i = 0; end > at; i++) {
        uint64_t from = i + 1 < CHANNEL_SPELLS_KEPT ? MAX(channel->spells[i].after, at) : at;
        waited[channel->spells[i].user] += end - from;
        end = from;
    }
    return MAX(channel->free_at, at);
}

static void serve(channel_t *channel, rcpsim_bus_user_t user, uint32_t address, uint64_t hold,
                  bool write)
{
    if (channel->free_at < channel->due[user] + TOO_LATE) {
        uint64_t start = count_wait(channel, user, channel->due[user], address);
        begin_spell(channel, user);
        channel_take_turn(channel, user, start, address, hold, write);
    }
}

/* --- Video and refresh --- */

static uint32_t reads_in_line(const channel_scan_t *scan)
{
    return scan->line - scan->video.first_line < scan->video.shown_lines ? scan->reads : 0;
}

static uint64_t scan_due(const channel_t *channel)
{
    const channel_scan_t *scan = &channel->scan;
    return scan->line_start + (scan->read < reads_in_line(scan)
                                   ? scan->spacing / 4 + scan->read * scan->spacing
                                   : TICKS(scan->video.line_cycles));
}

/* Open rows stay open, and no longer need writing back. */
static void refresh(channel_t *channel)
{
    uint64_t due = channel->due[RCPSIM_BUS_VI];
    if (channel->free_at >= due + TOO_LATE) {
        return;
    }
    for (uint32_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        channel->banks[bank].written = false;
        channel->counts.banks[bank][RCPSIM_BUS_REFRESH].held +=
            channel->costs.refresh / RCPSIM_RDRAM_BANKS;
    }
    begin_spell(channel, RCPSIM_BUS_REFRESH);
    channel->free_at = MAX(due, channel->free_at) + channel->costs.refresh;
}

static void scan_on(channel_t *channel)
{
    channel_scan_t *scan = &channel->scan;
    const bus_video_t *video = &scan->video;
    if (scan->read < reads_in_line(scan)) {
        uint32_t row = (scan->line - video->first_line) * video->rows_per_line / 1024 +
                       (video->filters ? scan->read % FILTERED_ROWS : 0);
        uint32_t column = video->filters ? scan->read / FILTERED_ROWS : scan->read;
        serve(channel, RCPSIM_BUS_VI,
              video->origin + row * video->row_bytes + column * channel->costs.video_bytes,
              channel->costs.video_burst, false);
        scan->read++;
    } else {
        refresh(channel);
        scan->line_start += TICKS(video->line_cycles);
        scan->line = scan->line + 1 < video->field_lines ? scan->line + 1 : 0;
        scan->read = 0;
    }
    set_due(channel, RCPSIM_BUS_VI, scan_due(channel));
}

/* Takes up the scan at the first thing that is due after `at`. */
static void join_scan(channel_t *channel, uint64_t at)
{
    channel_scan_t *scan = &channel->scan;
    const bus_video_t *video = &scan->video;
    if (!video->shown_lines || !video->field_lines || video->line_cycles < LEAST_LINE_CYCLES) {
        set_due(channel, RCPSIM_BUS_VI, CHANNEL_NEVER);
        return;
    }
    uint32_t reads = howmany(video->row_bytes, channel->costs.video_bytes) *
                     (video->filters ? FILTERED_ROWS : 1);
    uint64_t line = TICKS(video->line_cycles);
    uint64_t into_fields = at - MIN(channel_time(video->field_start), at);
    scan->reads = MIN(reads, video->line_cycles / LEAST_READ_CYCLES);
    scan->spacing = line * SHOWN_PERCENT / 100 / MAX(scan->reads, 1);
    scan->line = into_fields / line % video->field_lines;
    scan->line_start = at - into_fields % line;
    for (scan->read = 0; scan_due(channel) <= at; scan->read++) {
    }
    set_due(channel, RCPSIM_BUS_VI, scan_due(channel));
}

void channel_show(channel_t *channel, uint64_t at, const bus_video_t *video)
{
    channel_catch_up(channel, at);
    channel->scan.video = *video;
    join_scan(channel, at);
}

/* --- The small devices --- */

static void stream_on(channel_t *channel, rcpsim_bus_user_t user)
{
    bus_stream_t *stream = &channel->streams[user];
    const channel_costs_t *costs = &channel->costs;
    uint32_t size = MIN(stream->size, stream->burst_size);
    serve(channel, user, stream->address,
          howmany(size, 8) * costs->word + costs->burst[stream->write], stream->write);
    stream->address += size;
    stream->size -= size;
    set_due(channel, user,
            stream->size ? channel->due[user] + TICKS(stream->period) : CHANNEL_NEVER);
}

void channel_stream(channel_t *channel, uint64_t at, rcpsim_bus_user_t user,
                    const bus_stream_t *stream)
{
    channel_catch_up(channel, at);
    channel->streams[user] = *stream;
    set_due(channel, user,
            stream->size && stream->burst_size ? channel_time(stream->start) : CHANNEL_NEVER);
}

/* --- Taking turns --- */

static void serve_due(channel_t *channel, uint64_t at)
{
    while (channel->next_due <= at) {
        rcpsim_bus_user_t user = RCPSIM_BUS_VI;
        while (channel->due[user] != channel->next_due) {
            user++;
        }
        if (user == RCPSIM_BUS_VI) {
            scan_on(channel);
        } else {
            stream_on(channel, user);
        }
    }
}

/* With the channel to itself video does the same in every field, so one stands for all. */
static void skip_fields(channel_t *channel, uint64_t at)
{
    const bus_video_t *video = &channel->scan.video;
    uint64_t field = TICKS(video->line_cycles) * video->field_lines;
    uint64_t alone_until = MIN(at, channel->due[RCPSIM_BUS_AI]);
    alone_until = MIN(alone_until, channel->due[RCPSIM_BUS_PI]);
    alone_until = MIN(alone_until, channel->due[RCPSIM_BUS_SI]);
    uint64_t from = MAX(channel->due[RCPSIM_BUS_VI], channel->free_at);
    if (from >= alone_until || (alone_until - from) / field < 3) {
        return;
    }
    serve_due(channel, from + field);
    rcpsim_bus_report_t before = channel->counts;
    serve_due(channel, from + 2 * field);
    uint64_t fields = (alone_until - from) / field - 2;
    channel_add_difference(&channel->counts, &channel->counts, &before, fields);
    channel->scan.line_start += fields * field;
    channel->free_at += fields * field;
    for (uint32_t i = 0; i < CHANNEL_SPELLS_KEPT; i++) {
        channel->spells[i].after += fields * field;
    }
    set_due(channel, RCPSIM_BUS_VI, scan_due(channel));
}

void channel_catch_up(channel_t *channel, uint64_t at)
{
    if (channel->free_at > at + WRAPPED) {
        channel->free_at = 0;
        memset(channel->spells, 0, sizeof channel->spells);
        join_scan(channel, at);
    }
    while (channel->next_due <= at) {
        if (at - channel->next_due > TICKS(RCPSIM_FRAME_CYCLES)) {
            skip_fields(channel, at);
        }
        uint64_t soon = channel->next_due + TICKS(RCPSIM_FRAME_CYCLES);
        serve_due(channel, MIN(at, soon));
    }
}

uint64_t channel_contend(channel_t *channel, rcpsim_bus_user_t user, uint64_t at, uint32_t address,
                         uint64_t hold, bool write)
{
    if (channel->next_due <= MAX(at, channel->free_at) || channel->free_at > at + WRAPPED) {
        channel_catch_up(channel, at);
        serve_due(channel, channel->free_at);
    }
    uint64_t start = count_wait(channel, user, at, address);
    begin_spell(channel, user);
    return start - at + channel_take_turn(channel, user, start, address, hold, write);
}

void channel_add_difference(rcpsim_bus_report_t *sum, const rcpsim_bus_report_t *later,
                            const rcpsim_bus_report_t *earlier, uint64_t times)
{
    for (uint32_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        for (uint32_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
            rcpsim_bus_use_t *use = &sum->banks[bank][user];
            const rcpsim_bus_use_t *after = &later->banks[bank][user],
                                   *before = &earlier->banks[bank][user];
            use->held += (after->held - before->held) * times;
            for (uint32_t other = 0; other < RCPSIM_BUS_USER_COUNT; other++) {
                use->waited_for[other] +=
                    (after->waited_for[other] - before->waited_for[other]) * times;
                use->row_changes_after[other] +=
                    (after->row_changes_after[other] - before->row_changes_after[other]) * times;
            }
        }
    }
}
