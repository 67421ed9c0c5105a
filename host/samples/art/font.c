/* Capitals and digits, five pixels by seven. */
#include "host/samples/art/art.h"

#include <string.h>

static const char characters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
enum { GLYPHS = sizeof characters - 1 };

/* Two hex digits for each row, from the top. */
static const uint64_t glyphs[GLYPHS] = {
    0x0E11111F111111, 0x1E11111E11111E, 0x0F10101010100F, 0x1E11111111111E, 0x1F10101C10101F,
    0x1F10101C101010, 0x0F10101311110F, 0x1111111F111111, 0x0E04040404040E, 0x0301010101110E,
    0x1111121C121111, 0x1010101010101F, 0x111B1515111111, 0x11191915131311, 0x0E11111111110E,
    0x1E11111E101010, 0x0E11111115120D, 0x1E11111E121111, 0x0F10100E01011E, 0x1F040404040404,
    0x1111111111110E, 0x111111110A0A04, 0x11111115151B11, 0x11110A040A1111, 0x1111110E040404,
    0x1F01020408101F, 0x0E11111511110E, 0x040C040404040E, 0x1E01010E10101F, 0x1E01010E01011E,
    0x1111111F010101, 0x1F10101E01011E, 0x0E10101E11110E, 0x1F010102040404, 0x0E11110E11110E,
    0x0E11110F01010E,
};

int art_glyph(char character)
{
    const char *found = memchr(characters, character, GLYPHS);
    return found ? (int)(found - characters) : -1;
}

static void paint_font(art_color_t *pixels)
{
    for (int i = 0; i < GLYPHS * ART_GLYPH_SIDE * ART_GLYPH_SIDE; i++) {
        /* Moving the rows up a byte leaves the eighth empty. */
        uint64_t glyph = glyphs[i / 64] << (8 + 3);
        uint8_t ink = glyph >> (63 - i % 64) & 1 ? 255 : 0;
        pixels[i] = (art_color_t){ink, ink, ink, ink};
    }
}

const art_picture_t art_font = {ART_GLYPH_SIDE, GLYPHS *ART_GLYPH_SIDE, paint_font};
