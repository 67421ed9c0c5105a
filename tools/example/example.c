/* Draws a ring of turning sprites, saves the picture and prints what it cost.
 *
 *     cc example.c $(pkg-config --cflags --libs rcpsim) -lm && ./a.out ring.png */
#include <rcpsim/rcpsim.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 240, SIDE = 16, COUNT = 12 };

static u16 screen[WIDTH * HEIGHT];
static u16 gem[SIDE * SIDE];

static const uObjTxtr gem_load = {.block = {
                                      .type = G_OBJLT_TXTRBLOCK,
                                      .image = (const u64 *)gem,
                                      .tsize = GS_TB_TSIZE(SIDE * SIDE, G_IM_SIZ_16b),
                                      .tline = GS_TB_TLINE(SIDE, G_IM_SIZ_16b),
                                      .flag = 1,
                                      .mask = ~0u,
                                  }};

/* Twice its own size, and 100 pixels above the point that it turns about. */
static const uObjSprite gem_sprite = {.s = {
                                          .objX = -SIDE * 4,
                                          .objY = -100 * 4,
                                          .scaleW = 1 << 9,
                                          .scaleH = 1 << 9,
                                          .imageW = SIDE << 5,
                                          .imageH = SIDE << 5,
                                          .imageStride = GS_PIX2TMEM(SIDE, G_IM_SIZ_16b),
                                          .imageFmt = G_IM_FMT_RGBA,
                                          .imageSiz = G_IM_SIZ_16b,
                                      }};

static const Gfx clear_screen[] = {
    gsDPSetColorImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, screen),
    gsDPSetScissor(G_SC_NON_INTERLACE, 0, 0, WIDTH, HEIGHT),
    gsDPSetCombineMode(G_CC_DECALRGBA, G_CC_DECALRGBA),
    gsDPSetCycleType(G_CYC_FILL),
    gsDPSetFillColor(GPACK_RGBA5551(24, 24, 72, 1) * 0x10001),
    gsDPFillRectangle(0, 0, WIDTH - 1, HEIGHT - 1),
    gsDPPipeSync(),
    gsSPEndDisplayList(),
};

static void write_list(Gfx *gp)
{
    static uObjMtx turns[COUNT];
    gSPDisplayList(gp++, clear_screen);
    gDPSetCycleType(gp++, G_CYC_1CYCLE);
    gDPSetTexturePersp(gp++, G_TP_NONE);
    gDPSetRenderMode(gp++, G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2);
    gSPObjLoadTxtr(gp++, &gem_load);
    for (int i = 0; i < COUNT; i++) {
        s32 sine = 65536 * sin(2 * M_PI * i / COUNT), cosine = 65536 * cos(2 * M_PI * i / COUNT);
        turns[i].m = (uObjMtx_t){cosine, -sine, sine, cosine, WIDTH * 2, HEIGHT * 2, 1024, 1024};
        gSPObjMatrix(gp++, &turns[i]);
        gSPObjSprite(gp++, &gem_sprite);
    }
    gDPFullSync(gp++);
    gSPEndDisplayList(gp++);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        bool inside = abs(2 * x - 15) + abs(2 * y - 15) <= 16;
        gem[i] = GPACK_RGBA5551(255 - 12 * y, 90 + 10 * x, 60 + 12 * y, inside);
    }
    Gfx list[64];
    write_list(list);

    rcpsim_console_t *console = NULL;
    rcpsim_scene_t *scene = NULL;
    rcpsim_report_t report;
    rcpsim_error_t error = {0};
    if (!rcpsim_console_open(NULL, &console, &error) &&
        !rcpsim_scene_open(console, &scene, &error)) {
        RCPSIM_SCENE_MAP(scene, screen);
        RCPSIM_SCENE_MAP(scene, gem);
        if (!rcpsim_scene_run(scene, list, &report, &error) &&
            !rcpsim_scene_save_png(scene, argc > 1 ? argv[1] : "ring.png", &error)) {
            printf("%s: RSP %" PRIu64 " cycles, RDP %" PRIu64 " cycles, FIFO up to %u bytes\n",
                   rcpsim_status_name(report.status), report.rsp.cycles, report.rdp.cycles,
                   report.fifo.high_water);
        }
    }
    if (error.code) {
        fprintf(stderr, "%s\n", error.message);
    }
    rcpsim_scene_close(scene);
    rcpsim_console_close(console);
    return error.code ? 1 : 0;
}
