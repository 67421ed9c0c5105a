/* Text over the field, and the panel with the frame's budget. */
#include "shooter/canvas.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { LEFT = FIELD_WIDTH + 6, RIGHT = SCREEN_WIDTH - 6, MIDDLE = FIELD_WIDTH / 2 };
enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT };
enum {
    WHITE = 0xFFFFFF,
    GREY = 0x98A8D0,
    GOLD = 0xFFD850,
    CYAN = 0x60E0FF,
    GREEN = 0x70F090,
    RED = 0xFF6060,
    SHADOW = 0x000010,
};

#ifdef RCPSIM_ON_CONSOLE
#define HOST_OR_CONSOLE(host, console) console
#else
#define HOST_OR_CONSOLE(host, console) host
#endif

static gauge_t gauge_of(const meter_t *meter)
{
    return (gauge_t){.field = RCPSIM_FRAME_CYCLES,
                     .fields = 1,
                     .names = {"RSP", "RDP", HOST_OR_CONSOLE("FIFO WAIT", "CPU")},
                     .bars = {meter->rsp, meter->rdp, meter->fifo_wait},
                     .history = meter->history,
                     .fields_taken = meter->fields};
}

static void set_color(game_canvas_t *canvas, uint32_t rgb)
{
    gDPSetPrimColor(canvas->gp++, 0, 0, rgb >> 16, rgb >> 8, rgb, 255);
}

static void box(game_canvas_t *canvas, int x, int y, int width, int height, uint32_t color)
{
    if (width > 0 && height > 0) {
        set_color(canvas, color);
        gDPFillRectangle(canvas->gp++, x, y, x + width, y + height);
    }
}

/* Darkens the field where text will lie, so that it can be read over any number of shots. */
static void shade_field(game_canvas_t *canvas, phase_t phase)
{
    static const Gfx modes[] = {
        gsDPPipeSync(),
        gsDPSetAlphaCompare(G_AC_NONE),
        gsDPSetRenderMode(G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2),
        gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE),
        gsDPSetPrimColor(0, 0, 0, 0, 24, 160),
        gsSPEndDisplayList(),
    };
    gSPDisplayList(canvas->gp++, modes);
    if (phase == PHASE_TITLE) {
        gDPFillRectangle(canvas->gp++, 0, 38, FIELD_WIDTH, 160);
        return;
    }
    gDPFillRectangle(canvas->gp++, 0, 0, FIELD_WIDTH, 13);
    if (phase == PHASE_OVER) {
        gDPFillRectangle(canvas->gp++, 0, 80, FIELD_WIDTH, 150);
    }
}

static void gauge_box(void *canvas, int x, int y, int width, int height, uint32_t color)
{
    box(canvas, LEFT + x, y, width, height, color);
}

static void draw_panel(game_canvas_t *canvas, const meter_t *meter)
{
    static const Gfx backing[] = {
        gsDPPipeSync(),
        gsDPSetScissor(G_SC_NON_INTERLACE, 0, 0, SCREEN_WIDTH, SCREEN_HEIGHT),
        gsDPSetOtherMode(G_CYC_FILL | G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE,
                         G_RM_NOOP | G_RM_NOOP2),
        gsDPSetFillColor(0x10001 * GPACK_RGBA5551(16, 16, 40, 1)),
        gsDPFillRectangle(FIELD_WIDTH, 0, SCREEN_WIDTH - 1, SCREEN_HEIGHT - 1),
        gsDPPipeSync(),
        gsDPSetCycleType(G_CYC_1CYCLE),
        gsDPSetRenderMode(G_RM_SPRITE, G_RM_SPRITE2),
        gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE),
        gsSPEndDisplayList(),
    };
    gSPDisplayList(canvas->gp++, backing);
    box(canvas, FIELD_WIDTH, 0, 1, SCREEN_HEIGHT, 0x4860A8);
    const gauge_t gauge = gauge_of(meter);
    gauge_draw_boxes(&gauge, gauge_box, canvas);
}

static void draw_glyphs(game_canvas_t *canvas, int x, int y, int zoom, uint32_t color,
                        const char *line)
{
    uObjSprite glyph = rcpsim_texture_sprite(&canvas->art->font, 0);
    glyph.s.imageH = GLYPH_SIDE << 5;
    glyph.s.scaleW = glyph.s.scaleH = 1024 / zoom;
    glyph.s.objY = (s16)(4 * y);
    set_color(canvas, color);
    for (; *line; line++, x += zoom * (GLYPH_SIDE + 1)) {
        int place = art_glyph_place(*line);
        if (place >= 0) {
            glyph.s.objX = (s16)(4 * x);
            glyph.s.imageAdrs = place * GLYPH_WORDS;
            uObjSprite *kept = canvas->next_sprite++;
            *kept = glyph;
            gSPObjRectangle(canvas->gp++, kept);
        }
    }
}

__attribute__((format(printf, 7, 8))) static void text(game_canvas_t *canvas, int x, int y,
                                                       int align, int zoom, uint32_t color,
                                                       const char *format, ...)
{
    char line[40];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    x -= zoom * ((GLYPH_SIDE + 1) * (int)strlen(line) - 1) * align / 2;
    if (x < FIELD_WIDTH) {
        draw_glyphs(canvas, x + (zoom + 1) / 2, y + (zoom + 1) / 2, zoom, SHADOW, line);
    }
    draw_glyphs(canvas, x, y, zoom, color, line);
}

static void setting(game_canvas_t *canvas, int row, const char *keys, const char *name,
                    const char *value)
{
    int y = 140 + 11 * row;
    text(canvas, LEFT, y, ALIGN_LEFT, 1, GOLD, "%s", keys);
    text(canvas, LEFT + 21, y, ALIGN_LEFT, 1, GREY, "%s", name);
    text(canvas, RIGHT + 1, y, ALIGN_RIGHT, 1, WHITE, "%s", value);
}

static void gauge_text(void *canvas, int x, int y, bool ends_there, uint32_t color,
                       const char *line)
{
    text(canvas, LEFT + x, y, ends_there ? ALIGN_RIGHT : ALIGN_LEFT, 1, color, "%s", line);
}

static void label_panel(game_canvas_t *canvas, const game_t *game, const meter_t *meter)
{
    const gauge_t gauge = gauge_of(meter);
    gauge_draw_labels(&gauge, gauge_text, canvas);
    text(canvas, LEFT, 121, ALIGN_LEFT, 1, GREY, "SHOTS");
    text(canvas, RIGHT, 121, ALIGN_RIGHT, 1, WHITE, "%d", game->shot_count);

    char volley[16], fifo[16];
    snprintf(volley, sizeof volley, "%d", game->volley);
    snprintf(fifo, sizeof fifo, "%uK", meter->fifo_size / 1024);
    setting(canvas, 0, HOST_OR_CONSOLE("1/2", "C-X"), "VOLLEY", volley);
    setting(canvas, 1, HOST_OR_CONSOLE("3/4", "C-Y"), "FIFO", fifo);
    setting(canvas, 2, HOST_OR_CONSOLE("D", "L"), "DEBUG", meter->debug_ucode ? "ON" : "OFF");
    setting(canvas, 3, HOST_OR_CONSOLE("S", "R"), "SHIELD", game->shielded ? "ON" : "OFF");
#ifdef RCPSIM_ON_CONSOLE
    setting(canvas, 4, "A", "FIRE", "");
#else
    setting(canvas, 4, "C", "CAPTURE", "");
    setting(canvas, 5, "Z", "FIRE", "");
    setting(canvas, 6, "ESC", "QUIT", "");
#endif
    text(canvas, LEFT, 226, ALIGN_LEFT, 1, GREEN, "%s", meter->notice ? meter->notice : "");
}

static void label_field(game_canvas_t *canvas, const game_t *game)
{
    bool blink = game->phase_ticks % 60 < 42;
    if (game->phase == PHASE_TITLE) {
        int bob = (int)lroundf(2 * sinf((float)game->ticks / 30));
        text(canvas, MIDDLE, 48 + bob, ALIGN_CENTRE, 4, CYAN, "VECTOR");
        text(canvas, MIDDLE, 74 + bob, ALIGN_CENTRE, 4, GOLD, "LANES");
        text(canvas, MIDDLE, 105, ALIGN_CENTRE, 1, WHITE,
             HOST_OR_CONSOLE("DRAWN BY A SIMULATED RSP AND RDP", "THE SAMPLE GAME OF RCPSIM"));
        text(canvas, MIDDLE, 126, ALIGN_CENTRE, 2, WHITE, "%s", blink ? "PRESS FIRE" : "");
        text(canvas, MIDDLE, 146, ALIGN_CENTRE, 1, GREY,
             HOST_OR_CONSOLE("ARROWS MOVE - Z OR SPACE FIRES", "THE STICK MOVES - A OR Z FIRES"));
        return;
    }
    text(canvas, 6, 4, ALIGN_LEFT, 1, WHITE, "SCORE %" PRIu64, game->score);
    text(canvas, FIELD_WIDTH - 6, 4, ALIGN_RIGHT, 1, GOLD, "MEDAL %" PRIu64, game->medal_value);
    if (game->phase == PHASE_OVER) {
        text(canvas, MIDDLE, 90, ALIGN_CENTRE, 3, RED, "GAME OVER");
        text(canvas, MIDDLE, 114, ALIGN_CENTRE, 1, GOLD, "BEST %" PRIu64, game->best_score);
        blink &= game->phase_ticks > GAME_OVER_PAUSE;
        text(canvas, MIDDLE, 130, ALIGN_CENTRE, 2, WHITE, "%s", blink ? "PRESS FIRE" : "");
    }
}

void draw_overlay(game_canvas_t *canvas, const game_t *game, const meter_t *meter)
{
    shade_field(canvas, game->phase);
    draw_panel(canvas, meter);
    canvas->font_load = rcpsim_texture_load(&canvas->art->font, 0);
    gDPPipeSync(canvas->gp++);
    gDPSetAlphaCompare(canvas->gp++, G_AC_THRESHOLD);
    gDPSetCombineMode(canvas->gp++, G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM);
    gSPObjLoadTxtr(canvas->gp++, &canvas->font_load);
    label_field(canvas, game);
    label_panel(canvas, game, meter);
}
