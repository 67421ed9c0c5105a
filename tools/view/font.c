/* The glyphs are pen strokes through pixel centres, so stems are sharp and slopes are smoothed. */
#include "view/font.h"

#include <math.h>
#include <string.h>

#define MARGIN_LEFT 1
#define MARGIN_TOP 3
#define PEN_REACH 1.08f

/* A point is two hex digits: x from 0 to 4, then y, with capitals from 0 to 8 and small letters
 * from 2. Points in a word are joined. */
static const char *const strokes[FONT_GLYPHS] = {
    /* space ! " # $ % & ' */
    "",
    "2025 28",
    "1012 3032",
    "1117 3137 0343 0545",
    "411102031434454637 3707 2028",
    "0001111000 3738484737 4107",
    "480302011020313205071828 2845",
    "2022",
    /* ( ) * + , - . / */
    "30211316 162839",
    "10213336 362819",
    "2226 0345 0543",
    "2226 0444",
    "27281a",
    "0444",
    "2728",
    "4008",
    /* 0 to 9 */
    "103041473818070110 2425",
    "022028 0848",
    "0110304143 43070848",
    "01103041433424 344547381807",
    "3830050646",
    "4000043344 4447381807",
    "3020020718384745340405",
    "004041 4118",
    "1030414334140301 0110 140507183847 474534",
    "18284641301001031444",
    /* : ; < = > ? @ */
    "2223 2728",
    "2223 27281a",
    "410447",
    "0343 0646",
    "014407",
    "01103041422425 28",
    "38180701103041463625233343",
    /* A to Z */
    "0802204248 0545",
    "0030414334 0434454738 380800",
    "4130100107183847",
    "00304147380800",
    "40000848 0434",
    "400008 0434",
    "413010010718384744 4424",
    "0008 4048 0444",
    "1030 2028 1838",
    "204047381807",
    "0008 401404 1448",
    "000848",
    "0800244048",
    "08004840",
    "103041473818070110",
    "08003041433404",
    "103041473818070110 2649",
    "08003041433404 2448",
    "413010010314344547381807",
    "0040 2028",
    "000718384740",
    "0003284340",
    "0008254840",
    "00014748 40410708",
    "000124 404124 2428",
    "004041070848",
    /* [ \ ] ^ _ ` */
    "30101939",
    "0048",
    "10303919",
    "032043",
    "0949",
    "1021",
    /* a to z */
    "12324348 451506071838 3847",
    "0008 0312324347380808",
    "4332120307183847",
    "4048 43321203071848",
    "054543321203071838",
    "40302128 0343",
    "424a3b1b 433212030718 183847",
    "0008 0312324348",
    "20 122228 0848",
    "30 22323a2b1b",
    "0008 421505 1548",
    "10202738 3848",
    "0802 02324348 2228",
    "0208 0312324348",
    "123243473818070312",
    "020b 03123243473808",
    "424b 43321203071848",
    "0208 04223243",
    "421203041535464738 3808",
    "1017283848 0242",
    "0207183847 4248",
    "0204284442",
    "020718273847 4742 2427",
    "0248 4208",
    "0207183847 424a3b1b",
    "02420848",
    /* { | } ~ */
    "403021231425 25283949",
    "2029",
    "001021233425 25281909",
    "0413243544",
};

static float digit(char hex)
{
    return (float)(hex >= 'a' ? hex - 'a' + 10 : hex - '0');
}

static void draw_segment(uint8_t ink[FONT_HEIGHT][FONT_WIDTH], const char *from, const char *to)
{
    float dx = digit(to[0]) - digit(from[0]);
    float dy = digit(to[1]) - digit(from[1]);
    float length = dx * dx + dy * dy;
    for (int row = 0; row < FONT_HEIGHT; row++) {
        for (int column = 0; column < FONT_WIDTH; column++) {
            float x = (float)(column - MARGIN_LEFT) - digit(from[0]);
            float y = (float)(row - MARGIN_TOP) - digit(from[1]);
            float along = length > 0 ? fminf(1, fmaxf(0, (x * dx + y * dy) / length)) : 0;
            float cover = fminf(1, PEN_REACH - hypotf(x - along * dx, y - along * dy));
            ink[row][column] = (uint8_t)fmaxf(ink[row][column], 255 * cover);
        }
    }
}

void font_make(font_t *font)
{
    memset(font, 0, sizeof *font);
    for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        const char *previous = NULL;
        for (const char *point = strokes[glyph]; *point;) {
            if (*point == ' ') {
                previous = NULL;
                point++;
            } else {
                draw_segment(font->ink[glyph], previous ? previous : point, point);
                previous = point;
                point += 2;
            }
        }
    }
}
