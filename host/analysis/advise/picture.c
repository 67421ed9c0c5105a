#include "host/analysis/advise/picture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool picture_include(picture_t *picture, picture_image_t part)
{
    part.end = MIN(part.end, RCPSIM_RDRAM_SIZE);
    if (part.first >= part.end) {
        return true;
    }
    for (picture_image_t *image = picture->images; image < picture->images + picture->count;
         image++) {
        if (image->address == part.address) {
            image->first = MIN(image->first, part.first);
            image->end = MAX(image->end, part.end);
            image->is_depth |= part.is_depth;
            return true;
        }
    }
    if (picture->count == PICTURE_IMAGES_MOST) {
        return false;
    }
    picture->images[picture->count++] = part;
    return true;
}

bool picture_take(picture_t *picture, rcpsim_console_t *console)
{
    for (picture_image_t *image = picture->images; image < picture->images + picture->count;
         image++) {
        image->first &= ~3u;
        image->end = roundup(image->end, 4);
        uint32_t size = image->end - image->first;
        image->bytes = malloc(size + size / 2);
        if (!image->bytes) {
            return false;
        }
        memcpy(image->bytes, rcpsim_console_rdram(console) + image->first, size);
        memcpy(image->bytes + size, rcpsim_console_hidden_bits(console) + image->first / 2,
               size / 2);
    }
    return true;
}

/* Coverage lies in the last bit of a 16-bit pixel and its ninth bits, or in the last of four bytes.
 */
static bool has_other_color(const uint8_t *a, const uint8_t *b, uint32_t size)
{
    return size == 2 ? a[0] != b[0] || (a[1] ^ b[1]) > 1 : memcmp(a, b, MIN(size, 3)) != 0;
}

void picture_compare(const picture_t *picture, rcpsim_console_t *console, uint32_t *changed,
                     uint32_t *coverage_changed, uint8_t *marks)
{
    for (const picture_image_t *image = picture->images; image < picture->images + picture->count;
         image++) {
        uint32_t size = image->end - image->first;
        uint32_t step = 1u << image->pixel_shift;
        const uint8_t *now = rcpsim_console_rdram(console) + image->first;
        const uint8_t *hidden_now = rcpsim_console_hidden_bits(console) + image->first / 2;
        const uint8_t *hidden = image->bytes + size;
        if (image->is_depth ||
            (memcmp(now, image->bytes, size) == 0 && memcmp(hidden_now, hidden, size / 2) == 0)) {
            continue;
        }
        for (uint32_t at = 0; at < size; at += step) {
            if (memcmp(now + at, image->bytes + at, step) != 0 ||
                (step == 2 && hidden_now[at / 2] != hidden[at / 2])) {
                bool recolored = has_other_color(now + at, image->bytes + at, step);
                ++*(recolored ? changed : coverage_changed);
                if (marks && recolored) {
                    marks[image->first + at] = 1;
                }
            }
        }
    }
}

void picture_free(picture_t *picture)
{
    for (uint32_t i = 0; i < picture->count; i++) {
        free(picture->images[i].bytes);
    }
}
