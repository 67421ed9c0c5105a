#include "view/canvas.h"

#include <rcpsim/file.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

uint32_t color_mix(uint32_t under, uint32_t over, uint32_t share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        mixed |= ((under >> shift & 255) * (255 - share) + (over >> shift & 255) * share) / 255
                 << shift;
    }
    return mixed;
}

static box_t intersect(box_t a, box_t b)
{
    int x = MAX(a.x, b.x);
    int y = MAX(a.y, b.y);
    return (box_t){x, y, MIN(a.x + a.width, b.x + b.width) - x,
                   MIN(a.y + a.height, b.y + b.height) - y};
}

bool canvas_resize(canvas_t *canvas, int width, int height)
{
    uint32_t *pixels = calloc((size_t)width * height, sizeof *pixels);
    if (!pixels) {
        return false;
    }
    if (!canvas->pixels) {
        font_make(&canvas->font);
    }
    free(canvas->pixels);
    canvas->pixels = pixels;
    canvas->width = width;
    canvas->height = height;
    canvas->clip = (box_t){0, 0, width, height};
    return true;
}

void canvas_free(canvas_t *canvas)
{
    free(canvas->pixels);
    canvas->pixels = NULL;
}

void canvas_clip(canvas_t *canvas, box_t box)
{
    canvas->clip = intersect(box, (box_t){0, 0, canvas->width, canvas->height});
}

void canvas_tint(canvas_t *canvas, box_t box, uint32_t color, uint32_t share)
{
    box = intersect(box, canvas->clip);
    for (int y = box.y; y < box.y + box.height; y++) {
        uint32_t *row = canvas->pixels + (size_t)y * canvas->width;
        for (int x = box.x; x < box.x + box.width; x++) {
            row[x] = share == 255 ? color : color_mix(row[x], color, share);
        }
    }
}

void canvas_fill(canvas_t *canvas, box_t box, uint32_t color)
{
    canvas_tint(canvas, box, color, 255);
}

void canvas_outline(canvas_t *canvas, box_t box, uint32_t color)
{
    canvas_fill(canvas, (box_t){box.x, box.y, box.width, 1}, color);
    canvas_fill(canvas, (box_t){box.x, box.y + box.height - 1, box.width, 1}, color);
    canvas_fill(canvas, (box_t){box.x, box.y, 1, box.height}, color);
    canvas_fill(canvas, (box_t){box.x + box.width - 1, box.y, 1, box.height}, color);
}

static void draw_glyph(canvas_t *canvas, int x, int y, uint32_t color, char character)
{
    int glyph = (character >= ' ' && character <= '~' ? character : '?') - ' ';
    box_t box = intersect((box_t){x, y, FONT_WIDTH, FONT_HEIGHT}, canvas->clip);
    for (int row = box.y; row < box.y + box.height; row++) {
        for (int column = box.x; column < box.x + box.width; column++) {
            uint32_t *pixel = &canvas->pixels[(size_t)row * canvas->width + column];
            *pixel = color_mix(*pixel, color, canvas->font.ink[glyph][row - y][column - x]);
        }
    }
}

int canvas_print(canvas_t *canvas, int x, int y, uint32_t color, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *at = text; *at; at++, x += FONT_WIDTH) {
        draw_glyph(canvas, x, y, color, *at);
    }
    return x;
}

int canvas_paragraph(canvas_t *canvas, int x, int y, int width, uint32_t color, const char *text)
{
    size_t columns = (size_t)MAX(1, width / FONT_WIDTH);
    for (; *text; y += FONT_HEIGHT) {
        size_t length = strcspn(text, "\n");
        if (length > columns) {
            const char *space = memrchr(text, ' ', columns + 1);
            length = space && space > text ? (size_t)(space - text) : columns;
        }
        canvas_print(canvas, x, y, color, "%.*s", (int)length, text);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return y;
}

rcpsim_result_t pixels_write_png(const char *path, const uint32_t *pixels, uint32_t width,
                                 uint32_t height, rcpsim_error_t *error)
{
    size_t count = (size_t)width * height;
    uint8_t *rgba = malloc(4 * count + 1);
    if (!rgba) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t color[4] = {pixels[i] >> 16 & 255, pixels[i] >> 8 & 255, pixels[i] & 255, 255};
        memcpy(rgba + 4 * i, color, 4);
    }
    rcpsim_result_t result = rcpsim_png_write(path, rgba, width, height, error);
    free(rgba);
    return result;
}
