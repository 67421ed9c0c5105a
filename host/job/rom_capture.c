/* Capturing a ROM's frame: the work that drew the picture with which it ends. A program that draws
 * ahead of the screen did that work a frame or two earlier, so a survey first finds when. */
#include "host/job/capture.h"
#include "host/job/rom.h"

#include <rcpsim/events.h>

#include <sys/param.h>

enum { SURVEYED_FRAMES = RCPSIM_CAPTURE_LEAD + 1, SYNC_FULL = 0x29, CHECKPOINT_FRAMES = 64 };

typedef struct {
    uint64_t cycle;
    uint32_t start, end;
} handover_t;

typedef struct {
    /* Found by the first pass. The last screen is the picture. */
    uint64_t frame_starts[SURVEYED_FRAMES + 1];
    rcpsim_image_t screens[SURVEYED_FRAMES + 1];
    uint32_t frames;

    /* The second works in the cycles at which the RDP was handed each command. */
    handover_t *handovers;
    size_t handover_count, handover_next;
    uint64_t handed;
    bool drawn, finished;
    uint64_t previous_finished, first_drawn, last_drawn, overtaken;
} survey_t;

static void note_frame(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    survey_t *survey = user;
    survey->frames++;
    survey->frame_starts[survey->frames] = event->cycle;
    survey->screens[survey->frames] = event->frame.image;
}

static bool holds(const rcpsim_image_t *image, uint32_t address)
{
    return address - image->address < image->width * image->height << image->size >> 1;
}

static bool is_other_screen(const survey_t *survey, uint32_t address)
{
    bool found = false;
    for (uint32_t i = 0; i < survey->frames; i++) {
        found |= holds(&survey->screens[i], address);
    }
    return found && !holds(&survey->screens[survey->frames], address);
}

static void note_command(survey_t *survey, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    for (size_t i = survey->handover_next; i < survey->handover_count; i++) {
        const handover_t *handover = &survey->handovers[i];
        if (event->command.address >= handover->start && event->command.address < handover->end) {
            survey->handover_next = i;
            survey->handed = handover->cycle;
            break;
        }
    }
    rcpsim_image_t image;
    if ((event->command.words[0] >> 56 & 0x3F) != SYNC_FULL ||
        !rcpsim_console_color_image(console, &image)) {
        return;
    }
    uint32_t middle = image.address + (image.width * image.height << image.size >> 2);
    if (is_other_screen(survey, middle)) {
        survey->finished = survey->drawn;
        survey->overtaken = survey->handed;
    } else if (survey->drawn && !survey->finished) {
        survey->last_drawn = survey->handed;
    }
}

static void note_span(survey_t *survey, const rcpsim_event_t *event)
{
    if (!event->span.written || !holds(&survey->screens[survey->frames], event->span.address)) {
        return;
    }
    if (!survey->drawn || survey->finished) {
        survey->previous_finished = survey->overtaken;
        survey->first_drawn = survey->handed;
    }
    survey->drawn = true;
    survey->finished = false;
    survey->last_drawn = survey->handed;
}

static void note_drawing(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    survey_t *survey = user;
    if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        note_span(survey, event);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        note_command(survey, console, event);
    } else if (array_grow(&survey->handovers, survey->handover_count, sizeof(handover_t))) {
        survey->handovers[survey->handover_count++] =
            (handover_t){event->cycle, event->transfer.start, event->transfer.end};
    }
}

/* False unless the frame ends, or the cycle comes. */
static bool run_until(rcpsim_console_t *console, uint32_t frame, uint64_t cycle)
{
    uint64_t now = rcpsim_console_cycle(console);
    if (cycle <= now || rcpsim_console_frame(console) > frame) {
        return true;
    }
    rcpsim_console_stop_at(console, frame, cycle);
    rcpsim_console_run(console, cycle == UINT64_MAX
                                    ? rom_time_allowed(frame - rcpsim_console_frame(console))
                                    : rom_time_allowed(0) + cycle - now);
    return rcpsim_console_frame(console) > frame || rcpsim_console_cycle(console) >= cycle;
}

static rcpsim_result_t watch(const rcpsim_console_t *console, uint32_t frame,
                             rcpsim_event_mask_t kinds, rcpsim_observer_t *observer,
                             survey_t *survey, rcpsim_error_t *error)
{
    rcpsim_console_t *clone;
    TRY(rcpsim_console_clone(console, &clone, error));
    rcpsim_console_observe(clone, kinds, observer, survey, NULL);
    run_until(clone, frame, UINT64_MAX);
    rcpsim_console_close(clone);
    return RCPSIM_OK;
}

/* The number in the survey of the frame in which `cycle` lies. */
static uint32_t frame_at(const survey_t *survey, uint64_t cycle)
{
    uint32_t frame = 0;
    while (frame + 1 < survey->frames && survey->frame_starts[frame + 1] <= cycle) {
        frame++;
    }
    return frame;
}

typedef struct {
    uint64_t start, end;
    rcpsim_image_t picture; /* all zero for whatever is on show at the end */
} captured_time_t;

/* Whole frames, less what goes into the pictures before and after. */
static captured_time_t choose_stretch(const survey_t *survey)
{
    const uint64_t *starts = survey->frame_starts;
    captured_time_t stretch = {starts[survey->frames - 1], starts[survey->frames],
                               survey->screens[survey->frames]};
    if (survey->drawn) {
        uint32_t first = frame_at(survey, survey->first_drawn);
        uint32_t last = frame_at(survey, survey->last_drawn);
        stretch.start = MAX(starts[first], survey->previous_finished);
        bool is_followed =
            first != last || (survey->finished && survey->overtaken < starts[last + 1]);
        stretch.end = is_followed ? survey->last_drawn + 1 : starts[last + 1];
    }
    return stretch;
}

static rcpsim_result_t find_stretch(const rcpsim_console_t *console, uint32_t frame,
                                    captured_time_t *stretch, const char *path,
                                    rcpsim_error_t *error)
{
    uint64_t now = rcpsim_console_cycle(console);
    survey_t survey = {.frame_starts = {now}, .handed = now};
    rcpsim_console_shown_image(console, &survey.screens[0]);
    TRY(watch(console, frame, RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME), note_frame, &survey, error));
    if (rcpsim_console_frame(console) + survey.frames != frame + 1) {
        return BAD_ARGUMENT(error, "%s: not written, since frame %u does not end", path, frame);
    }
    rcpsim_result_t result = watch(console, frame,
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) |
                                       RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                                       RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN),
                                   note_drawing, &survey, error);
    free(survey.handovers);
    *stretch = choose_stretch(&survey);
    return result;
}

/* Runs `console` on to the stretch's end. */
static rcpsim_result_t record(rcpsim_console_t *console, captured_time_t stretch, const char *path,
                              rcpsim_error_t *error)
{
    run_until(console, UINT32_MAX, stretch.start);
    rcpsim_recorder_t *recorder;
    TRY(rcpsim_recorder_open(console, &recorder, error));
    rcpsim_result_t result = recorder_follow_cpu(recorder, error);
    if (result == RCPSIM_OK) {
        run_until(console, UINT32_MAX, stretch.end);
        if (!stretch.picture.width && !rcpsim_console_shown_image(console, &stretch.picture)) {
            stretch.picture = (rcpsim_image_t){0};
        }
        recorder_set_picture(recorder, stretch.picture);
        result = rcpsim_recorder_save(recorder, path, error);
    }
    rcpsim_recorder_close(recorder);
    return result;
}

rcpsim_result_t rcpsim_capture_frame(const rcpsim_console_t *console, uint32_t frame,
                                     const char *path, rcpsim_error_t *error)
{
    uint32_t now = rcpsim_console_frame(console);
    if (now == 0 || frame < now || frame == UINT32_MAX) {
        return BAD_ARGUMENT(error, "%s: the console has no frame %u to come", path, frame);
    }
    rcpsim_console_t *clone;
    TRY(rcpsim_console_clone(console, &clone, error));
    run_until(clone, frame - MIN(frame, SURVEYED_FRAMES), UINT64_MAX);
    captured_time_t stretch;
    rcpsim_result_t result = find_stretch(clone, frame, &stretch, path, error);
    if (result == RCPSIM_OK) {
        result = record(clone, stretch, path, error);
    }
    rcpsim_console_close(clone);
    return result;
}

/* Which frame is the last is known only at the end, so `kept` follows a little behind. */
static rcpsim_result_t capture_last(const rcpsim_job_t *job, rcpsim_console_t *console,
                                    rcpsim_console_t *kept[2], const char *path,
                                    rcpsim_error_t *error)
{
    const rom_job_t *rom = job->rom;
    uint64_t end = MIN(rom->last_cycle, rcpsim_console_cycle(console) + job->cycle_limit);
    const uint32_t first = rcpsim_console_frame(console);
    for (uint32_t frame = first; frame <= job->last_frame && rcpsim_console_cycle(console) < end;) {
        uint32_t next = frame + MIN(CHECKPOINT_FRAMES, job->last_frame - frame);
        run_until(console, next, end);
        frame = rcpsim_console_frame(console);
        if (frame <= next || frame > job->last_frame) {
            break;
        }
        rcpsim_console_close(kept[0]);
        kept[0] = kept[1];
        kept[1] = NULL;
        TRY(rcpsim_console_clone(console, &kept[1], error));
    }
    uint32_t shown = rcpsim_console_frame(console) - 1;
    if (shown >= MAX(first, 2) || shown == job->last_frame) {
        return rcpsim_capture_frame(kept[0] ? kept[0] : rom->starts[0].lead_in, shown, path, error);
    }
    /* A program that keeps one image draws in a frame that does not end. */
    TRY(rcpsim_job_prepare(job, NULL, &kept[1], error));
    return record(kept[1], (captured_time_t){.end = rcpsim_console_cycle(console)}, path, error);
}

rcpsim_result_t rom_capture(const rcpsim_job_t *job, rcpsim_console_t *console, const char *path,
                            rcpsim_error_t *error)
{
    rcpsim_console_t *kept[2] = {0};
    rcpsim_result_t result = capture_last(job, console, kept, path, error);
    rcpsim_console_close(kept[0]);
    rcpsim_console_close(kept[1]);
    return result;
}
