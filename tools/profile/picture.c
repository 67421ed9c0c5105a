#include "profile/picture.h"

#include "profile/json.h"

#include <rcpsim/file.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* With these many a page is about ten megabytes. */
enum { PRIMITIVES_MAX = 24000, STRETCHES_MAX = 600000 };
/* What is not on show by then went to an image that never is. */
enum { FRAMES_TO_SHOW = 4 };

/* Pixels of one row, which were all written or all left as they were. */
typedef struct {
    uint32_t address;
    uint16_t pixels;
    bool written;
} pixel_stretch_t;

typedef struct {
    rcpsim_profile_primitive_t primitive;
    uint32_t first_stretch, stretch_count;
    uint32_t age; /* in frames */
} drawn_t;

typedef struct {
    drawn_t primitives[PRIMITIVES_MAX];
    pixel_stretch_t stretches[STRETCHES_MAX];
    uint32_t count, stretch_count;
    bool overflowed;
} drawn_list_t;

struct profile_picture {
    rcpsim_console_t *console;
    const rcpsim_profiler_t *profiler;
    drawn_list_t pending, kept;
    uint32_t first_stretch; /* of the command under way */

    /* Of the kept picture: */
    rcpsim_image_t image;
    uint8_t *rgba;
    uint64_t cycles;
    uint32_t frame;
};

static void span_drawn(profile_picture_t *picture, const rcpsim_event_t *event)
{
    drawn_list_t *list = &picture->pending;
    const rcpsim_rdp_image_t *image = &rcpsim_console_rdp_state(picture->console)->color_image;
    const uint8_t *written = event->span.written;
    /* A scissored span visits one pixel past its row. */
    uint32_t pixels = MIN(event->span.pixels, image->width - MIN(event->span.x, image->width));
    for (uint32_t first = 0, end = 0; written && first < pixels; first = end) {
        while (end < pixels && !((written[end] ^ written[first]) & 1)) {
            end++;
        }
        list->overflowed |= list->stretch_count == STRETCHES_MAX;
        if (list->stretch_count < STRETCHES_MAX) {
            list->stretches[list->stretch_count++] =
                (pixel_stretch_t){event->span.address + (first << image->size >> 1),
                                  (uint16_t)(end - first), written[first] & 1};
        }
    }
}

static void command_ended(profile_picture_t *picture)
{
    drawn_list_t *list = &picture->pending;
    const rcpsim_profile_primitive_t *primitive = rcpsim_profiler_primitive(picture->profiler);
    uint32_t count = list->stretch_count - picture->first_stretch;
    if (primitive && count > 0) {
        list->overflowed |= list->count == PRIMITIVES_MAX;
        if (list->count < PRIMITIVES_MAX) {
            list->primitives[list->count++] =
                (drawn_t){*primitive, picture->first_stretch, count, 0};
        }
    }
    picture->first_stretch = list->stretch_count;
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        span_drawn(user, event);
    } else {
        command_ended(user);
    }
}

rcpsim_result_t profile_picture_open(rcpsim_console_t *console, const rcpsim_profiler_t *profiler,
                                     profile_picture_t **picture, rcpsim_error_t *error)
{
    *picture = profile_allocate(1, sizeof **picture);
    (*picture)->console = console;
    (*picture)->profiler = profiler;
    return rcpsim_console_observe(console,
                                  RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) |
                                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
                                  observe, *picture, error);
}

void profile_picture_close(profile_picture_t *picture)
{
    if (picture) {
        rcpsim_console_observe(picture->console, 0, observe, picture, NULL);
        free(picture->rgba);
        free(picture);
    }
}

/* The number of the stretch's first pixel in the image, or -1 if it lies outside. */
static int64_t pixel_of(const pixel_stretch_t *stretch, const rcpsim_image_t *image)
{
    uint64_t pixel = (uint64_t)(stretch->address - image->address) * 2 >> image->size;
    return pixel < (uint64_t)image->width * image->height ? (int64_t)pixel : -1;
}

static bool lies_in(const drawn_list_t *list, const drawn_t *drawn, const rcpsim_image_t *image)
{
    for (uint32_t i = 0; i < drawn->stretch_count; i++) {
        if (pixel_of(&list->stretches[drawn->first_stretch + i], image) >= 0) {
            return true;
        }
    }
    return false;
}

/* `to` may be `from`, with its counts put back. */
static void move_drawn(drawn_list_t *to, const drawn_list_t *from, drawn_t drawn)
{
    memmove(&to->stretches[to->stretch_count], &from->stretches[drawn.first_stretch],
            drawn.stretch_count * sizeof(pixel_stretch_t));
    drawn.first_stretch = to->stretch_count;
    drawn.age++;
    to->stretch_count += drawn.stretch_count;
    to->primitives[to->count++] = drawn;
}

void profile_picture_show(profile_picture_t *picture, const rcpsim_image_t *image, uint32_t number)
{
    drawn_list_t *pending = &picture->pending;
    uint32_t count = pending->count;
    uint64_t cycles = 0;
    for (const drawn_t *drawn = pending->primitives; drawn < pending->primitives + count; drawn++) {
        cycles += lies_in(pending, drawn, image) ? drawn->primitive.cost.cycles : 0;
    }
    bool keeps = image->width > 0 && image->height > 0 && cycles >= picture->cycles;
    if (keeps) {
        picture->image = *image;
        picture->cycles = cycles;
        picture->frame = number;
        picture->kept.count = picture->kept.stretch_count = 0;
        picture->kept.overflowed = pending->overflowed;
        free(picture->rgba);
        picture->rgba = profile_allocate((size_t)image->width * image->height, 4);
        rcpsim_console_read_image(picture->console, image, picture->rgba);
    }
    pending->count = pending->stretch_count = 0;
    pending->overflowed = false;
    for (const drawn_t *drawn = pending->primitives; drawn < pending->primitives + count; drawn++) {
        bool shown = lies_in(pending, drawn, image);
        if (shown ? keeps : drawn->age < FRAMES_TO_SHOW) {
            move_drawn(shown ? &picture->kept : pending, pending, *drawn);
        }
    }
    picture->first_stretch = pending->stretch_count;
}

static json_t *base64(const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = profile_allocate((size + 2) / 3, 4);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        }
        for (size_t i = 0; i < 4; i++) {
            text[at / 3 * 4 + i] = at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=';
        }
    }
    json_t *string = json_string(text);
    free(text);
    return string;
}

/* Two numbers for each stretch: its distance from the start of the one before, and its length,
 * which is negative if it was not written. */
static json_t *stretches_json(const profile_picture_t *picture, const drawn_t *drawn)
{
    json_t *numbers = json_array();
    int64_t before = 0;
    for (uint32_t i = 0; i < drawn->stretch_count; i++) {
        const pixel_stretch_t *stretch = &picture->kept.stretches[drawn->first_stretch + i];
        int64_t pixel = pixel_of(stretch, &picture->image);
        if (pixel >= 0) {
            json_array_append_new(numbers, json_integer(pixel - before));
            json_array_append_new(
                numbers, json_integer(stretch->written ? stretch->pixels : -stretch->pixels));
            before = pixel;
        }
    }
    return numbers;
}

rcpsim_result_t profile_picture_add_json(profile_picture_t *picture, const profile_run_t *run,
                                         json_t *page, rcpsim_error_t *error)
{
    if (!picture->rgba) {
        profile_picture_show(picture, &run->image, 0);
    }
    if (!picture->rgba) {
        return RCPSIM_OK;
    }
    const rcpsim_image_t *image = &picture->image;
    uint8_t *png = NULL;
    size_t size = 0;
    TRY(rcpsim_png_encode(picture->rgba, image->width, image->height, &png, &size, error));
    json_object_set_new(page, "frame", base64(png, size));
    free(png);
    json_t *rows = json_array();
    for (uint32_t i = 0; i < picture->kept.count; i++) {
        const drawn_t *drawn = &picture->kept.primitives[i];
        json_t *row = profile_primitive_json(run, &drawn->primitive);
        json_object_del(row, "by_cause");
        json_object_set_new(row, "stretches", stretches_json(picture, drawn));
        json_array_append_new(rows, row);
    }
    json_object_set_new(page, "picture",
                        json_pack("{si si si sb so}", "width", image->width, "height",
                                  image->height, "frame", picture->frame, "partial",
                                  picture->kept.overflowed, "primitives", rows));
    return RCPSIM_OK;
}
