#include "view/recording.h"

#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

/* No array grows past this, which is hundreds of ordinary frames. */
#define ARRAY_BYTES_MOST (128u << 20)

static bool make_room(recording_t *recording, void *array, size_t count, size_t more, size_t size)
{
    bool made =
        (count + more) * size <= ARRAY_BYTES_MOST && array_reserve(array, count, more, size);
    if (!made) {
        recording->cut_short = true;
        rcpsim_console_pause(recording->console);
    }
    return made;
}

/* Appends `n` items if there is room for them, and otherwise marks the recording as cut short. */
#define APPEND(recording, array, source, n)                                                   \
    do {                                                                                      \
        __typeof__(&(recording)->array) to = &(recording)->array;                             \
        if (make_room(recording, &to->items, to->count, n, sizeof *to->items) && to->items) { \
            memcpy(to->items + to->count, source, (n) * sizeof *to->items);                   \
            to->count += (n);                                                                 \
        }                                                                                     \
    } while (0)

static void take_slice(void *user, const rcpsim_slice_t *slice)
{
    recording_t *recording = user;
    if (slice->track != RCPSIM_TRACK_RDP) {
        APPEND(recording, slices, slice, 1);
    }
}

static void command_started(recording_t *recording, const rcpsim_event_t *event)
{
    const rcpsim_list_command_t *producer =
        rcpsim_tracker_producer(rcpsim_profiler_tracker(recording->profiler));
    bool known = producer && producer->index < recording->list.count;
    recorded_command_t command = {
        .start = event->cycle,
        .end = event->cycle,
        .address = event->command.address + (event->command.from_dmem ? RCPSIM_DMEM : 0),
        .first_word = (uint32_t)recording->words.count,
        .first_span = (uint32_t)recording->spans.count,
        .producer = known ? (int32_t)producer->index : NONE,
    };
    rcpsim_console_color_image(recording->console, &command.image);
    APPEND(recording, words, event->command.words, event->command.word_count);
    if (!recording->cut_short) {
        APPEND(recording, commands, &command, 1);
    }
}

static void span_drawn(recording_t *recording, const rcpsim_event_t *event)
{
    if (!event->span.written || recording->commands.count == 0) {
        return;
    }
    recorded_span_t span = {
        event->span.address, event->span.size, (uint32_t)recording->written.count,
        event->span.x,       event->span.y,    event->span.pixels};
    APPEND(recording, written, event->span.written, event->span.pixels);
    APPEND(recording, spans, &span, 1);
    recording->commands.items[recording->commands.count - 1].span_count += !recording->cut_short;
}

static void command_ended(recording_t *recording, const rcpsim_event_t *event)
{
    if (recording->commands.count == 0) { /* it was under way when a ROM's frames began */
        command_started(recording, event);
        if (recording->cut_short) {
            return;
        }
        recording->commands.items->start -= event->command.cycles;
    }
    recorded_command_t *command = &recording->commands.items[recording->commands.count - 1];
    command->end = event->cycle;
    command->pixels = (uint32_t)event->command.pixels;
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        command->by_cause[cause] = (uint32_t)event->command.by_cause[cause];
    }
    rcpsim_console_color_image(recording->console, &command->image);
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    recording_t *recording = user;
    if (recording->cut_short) {
        return;
    }
    switch (event->kind) {
    case RCPSIM_EVENT_RDP_COMMAND_START: command_started(recording, event); break;
    case RCPSIM_EVENT_RDP_SPAN: span_drawn(recording, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_END: command_ended(recording, event); break;
    case RCPSIM_EVENT_LIST_COMMAND: APPEND(recording, list, event->list_command, 1); break;
    default: break;
    }
}

/* Commands before the first primitive show its image, and an image keeps the greatest height that
 * a scissor gives it, so that the picture holds still while the user steps. */
static void settle_images(recording_t *recording)
{
    recorded_command_t *commands = recording->commands.items;
    for (size_t first = 0, end; first < recording->commands.count; first = end) {
        rcpsim_image_t image = {0};
        for (end = first; end < recording->commands.count; end++) {
            rcpsim_image_t next = commands[end].image;
            if (image.width && (next.address != image.address || next.width != image.width ||
                                next.size != image.size)) {
                break;
            }
            image = next.height >= image.height ? next : image;
        }
        for (size_t i = first; i < end; i++) {
            commands[i].image = image;
        }
    }
}

static rcpsim_result_t record(recording_t *recording, rcpsim_error_t *error)
{
    const rcpsim_event_mask_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) |
                                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END) |
                                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND);
    const rcpsim_profiler_options_t options = {.listener = take_slice, .user = recording};
    TRY(rcpsim_job_prepare(recording->job, NULL, &recording->console, error));
    recording->start = rcpsim_console_cycle(recording->console);
    TRY(rcpsim_profiler_open(recording->console, recording->job, &options, &recording->profiler,
                             error));
    TRY(rcpsim_console_observe(recording->console, kinds, observe, recording, error));
    TRY(rcpsim_job_start(recording->job, NULL, recording->console, error));
    rcpsim_console_run(recording->console, rcpsim_job_cycle_limit(recording->job));
    rcpsim_console_report(recording->console, &recording->report);
    settle_images(recording);
    const rcpsim_profile_t *profile;
    return rcpsim_profiler_finish(recording->profiler, &profile, error);
}

static void keep_finding(recording_t *recording, const rcpsim_finding_t *finding)
{
    const rcpsim_site_t *site = &finding->site;
    recorded_finding_t kept = {*finding, recording_command_at(recording, site->cycle), NONE};
    kept.finding.site.command_name = kept.finding.earlier.command_name = NULL;
    if (site->has_rdp_command) {
        /* Commands that take no time share a cycle. */
        const recorded_command_t *commands = recording->commands.items;
        for (int32_t i = kept.command; i >= 0 && commands[i].end >= site->cycle; i--) {
            kept.command = commands[i].address == site->rdp_address ? i : kept.command;
        }
    } else if (site->has_command) {
        kept.list_command = recording_list_command_at(recording, site->cycle);
    }
    APPEND(recording, findings, &kept, 1);
}

/* In a run of its own, since the checker brings its own tracker. */
static rcpsim_result_t find_mistakes(recording_t *recording, rcpsim_error_t *error)
{
    rcpsim_console_t *console;
    rcpsim_checker_t *checker = NULL;
    TRY(rcpsim_job_prepare(recording->job, NULL, &console, error));
    rcpsim_result_t result = rcpsim_checker_open(console, recording->job, NULL, &checker, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_job_start(recording->job, NULL, console, error);
    }
    if (result == RCPSIM_OK) {
        bool cut = recording->cut_short;
        rcpsim_status_t status = rcpsim_console_run(
            console, cut ? recording->report.cycles : rcpsim_job_cycle_limit(recording->job));
        rcpsim_checker_finish(checker, cut ? RCPSIM_PAUSED : status);
        const rcpsim_finding_t *finding;
        for (size_t i = 0; (finding = rcpsim_checker_finding(checker, i)); i++) {
            keep_finding(recording, finding);
        }
    }
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    return result;
}

rcpsim_result_t recording_open(rcpsim_job_t *job, recording_t **recording, rcpsim_error_t *error)
{
    recording_t *made = calloc(1, sizeof *made);
    if (!made) {
        rcpsim_job_close(job);
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    made->job = job;
    rcpsim_result_t result = record(made, error);
    if (result == RCPSIM_OK) {
        result = find_mistakes(made, error);
    }
    if (result != RCPSIM_OK) {
        recording_close(made);
        return result;
    }
    *recording = made;
    return RCPSIM_OK;
}

void recording_close(recording_t *recording)
{
    if (!recording) {
        return;
    }
    free(recording->list.items);
    free(recording->commands.items);
    free(recording->words.items);
    free(recording->spans.items);
    free(recording->written.items);
    free(recording->slices.items);
    free(recording->findings.items);
    rcpsim_profiler_close(recording->profiler);
    rcpsim_console_close(recording->console);
    rcpsim_job_close(recording->job);
    free(recording);
}

const uint64_t *recording_words(const recording_t *recording, int32_t command)
{
    return &recording->words.items[recording->commands.items[command].first_word];
}

int32_t recording_tile(const recording_t *recording, int32_t command)
{
    bool draws = command != NONE && recording->commands.items[command].pixels;
    return draws ? rcpsim_rdp_command_tile(*recording_words(recording, command)) : NONE;
}

int32_t recording_command_at(const recording_t *recording, uint64_t cycle)
{
    int32_t i = (int32_t)recording->commands.count - 1;
    while (i >= 0 && recording->commands.items[i].start > cycle) {
        i--;
    }
    return i;
}

int32_t recording_list_command_at(const recording_t *recording, uint64_t cycle)
{
    int32_t i = (int32_t)recording->list.count - 1;
    while (i >= 0 && recording->list.items[i].cycle > cycle) {
        i--;
    }
    return i;
}

int32_t recording_last_output(const recording_t *recording, int32_t list_command)
{
    const recorded_command_t *commands = recording->commands.items;
    int32_t i = (int32_t)recording->commands.count - 1;
    while (i >= 0 && (commands[i].producer > list_command || commands[i].producer == NONE)) {
        i--;
    }
    return i;
}

uint8_t recording_written_at(const recording_t *recording, int32_t command, uint32_t address)
{
    const recorded_command_t *recorded = &recording->commands.items[command];
    uint8_t written = 0;
    for (uint32_t i = 0; i < recorded->span_count; i++) {
        const recorded_span_t *span = &recording->spans.items[recorded->first_span + i];
        if (address - span->address < span->size) {
            uint32_t pixel = (address - span->address) * span->pixels / span->size;
            written |= recording->written.items[span->first_flag + pixel];
        }
    }
    return written;
}
