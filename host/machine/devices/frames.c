/* Counting frames by the images that the program shows. */
#include "host/machine/state.h"

#include <string.h>

enum {
    /* Programs start the scan a row or two into an image, and differently in each field. */
    ROWS_OF_SLACK = 4,
    /* The usual modes show 237 of each 240 rows. */
    WHOLE_ROWS = 240,
    SHOWN_ROWS = 236,
    /* An image that is replaced sooner was never seen. */
    SHORTEST_FRAME_CYCLES = RCPSIM_CLOCK_HZ / 1000,
};

static bool starts_near(const rcpsim_image_t *image, uint32_t start)
{
    uint32_t distance = image->address > start ? image->address - start : start - image->address;
    return distance < ROWS_OF_SLACK * (image->width << image->size >> 1);
}

bool rcpsim_console_shown_image(const rcpsim_console_t *console, rcpsim_image_t *image)
{
    const devices_t *devices = &console->state.devices;
    if (!vi_image(&devices->vi, image)) {
        return false;
    }
    uint32_t screens = (image->height + WHOLE_ROWS - 1) / WHOLE_ROWS;
    if (image->height >= screens * SHOWN_ROWS) {
        image->height = screens * WHOLE_ROWS;
    }
    for (size_t i = 0; i < RECENT_IMAGES; i++) {
        uint32_t start = devices->frames.drawn[i];
        if (start && start <= image->address && starts_near(image, start)) {
            image->address = start;
            break;
        }
    }
    return true;
}

void frames_notice_full_sync(rcpsim_console_t *console)
{
    uint32_t *drawn = console->state.devices.frames.drawn;
    rcpsim_image_t image;
    if (rcpsim_console_color_image(console, &image) && image.address != drawn[0]) {
        memmove(drawn + 1, drawn, (RECENT_IMAGES - 1) * sizeof *drawn);
        drawn[0] = image.address;
    }
}

static void end_frame(rcpsim_console_t *console, uint64_t cycle, bool whole)
{
    frames_t *frames = &console->state.devices.frames;
    rcpsim_event_t event = {.kind = RCPSIM_EVENT_FRAME,
                            .cycle = cycle,
                            .frame = {.number = frames->number,
                                      .whole = whole && !frames->began_midway,
                                      .cycles = cycle - frames->start_cycle}};
    if (!rcpsim_console_shown_image(console, &event.frame.image)) {
        event.frame.image = (rcpsim_image_t){0};
    }
    frames->finished = !whole || frames->number == frames->last;
    frames->number += whole;
    frames->start_cycle = cycle;
    frames->began_midway = !whole;
    rcpsim_console_publish(console, &event);
}

void frames_notice_video(rcpsim_console_t *console, uint64_t cycle)
{
    frames_t *frames = &console->state.devices.frames;
    rcpsim_image_t image;
    if (vi_image(&console->state.devices.vi, &image) &&
        (frames->number == 1 || !starts_near(&image, frames->origin))) {
        frames->origin = image.address;
        if (frames->number == 1 || cycle - frames->shown_cycle >= SHORTEST_FRAME_CYCLES) {
            frames->shown_cycle = cycle;
            end_frame(console, cycle, true);
        }
    }
}

void frames_run_out(rcpsim_console_t *console, uint64_t cycle)
{
    end_frame(console, cycle, false);
}

bool io_finished(const rcpsim_console_t *console)
{
    return console->state.devices.frames.finished;
}

uint32_t rcpsim_console_frame(const rcpsim_console_t *console)
{
    return console->state.devices.frames.number;
}

void rcpsim_console_stop_at(rcpsim_console_t *console, uint32_t frame, uint64_t cycle)
{
    frames_t *frames = &console->state.devices.frames;
    if (frames->number) {
        frames->last = frame;
        frames->finished = frames->number > frame || cycle <= frames->start_cycle;
        clock_schedule(&console->state.clock, CLOCK_TIME_UP,
                       frames->finished ? CLOCK_NEVER : cycle);
    }
}
