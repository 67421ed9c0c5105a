/* The RDP commands for random objects, against the same arithmetic written out in C. */
#include "tests/ucode/stage.h"

#include <stdlib.h>
#include <sys/param.h>

TestSuite(arithmetic, .init = stage_open, .fini = rig_close);

enum { TRIALS = 3000, X = 0, Y = 1, RECTANGLE = 0x24, TRIANGLE = 0x0A };

typedef struct {
    uObjSprite_t sprite;
    uObjMtx_t matrix;
    u32 mode;
    int64_t scissor[2][2]; /* each axis's two edges */
    int64_t place[2], scale[2], texels[2], origin[2], base[2];
    bool flipped[2], bilerp, shrink_1;
    int64_t first_texel;
} trial_t;

static int64_t reciprocal(int64_t n)
{
    if (n == 0 || n == -32768) {
        return n ? -0x10000 : INT32_MAX;
    }
    int64_t size = n < -32768 ? ~n : llabs(n);
    int top = 63 - __builtin_clzll(size);
    int64_t entry = MIN(((INT64_C(1) << 34) / (size << 9 >> top) + 1) >> 8, 0x1FFFF);
    return (entry << 14 >> top) ^ -(int64_t)(n < 0);
}

static int64_t inverse(int64_t n)
{
    return reciprocal(n) + (reciprocal(n) >> 16);
}

static int32_t between(uint64_t *seed, int32_t least, int32_t most)
{
    return least + (int32_t)(test_random(seed) % (uint32_t)(most - least + 1));
}

static trial_t random_trial(uint64_t *seed)
{
    static const u32 shrinks[] = {0, G_OBJRM_SHRINKSIZE_1, G_OBJRM_SHRINKSIZE_2};
    int64_t shrink = between(seed, 0, 2);
    trial_t t = {.mode = shrinks[shrink] | (test_random(seed) & (G_OBJRM_BILERP | G_OBJRM_WIDEN))};
    t.bilerp = t.mode & G_OBJRM_BILERP;
    t.shrink_1 = shrink == 1;
    t.first_texel = 16 * (shrink - t.bilerp);
    int32_t image[2], turn[4];
    for (int axis = X; axis <= Y; axis++) {
        t.scissor[axis][0] = between(seed, 0, 200);
        t.scissor[axis][1] = between(seed, 700, 960);
        t.place[axis] = between(seed, -300, 300);
        t.origin[axis] = between(seed, -100, 900);
        t.scale[axis] = between(seed, 200, 4000);
        t.base[axis] = between(seed, 400, 3000);
        image[axis] = between(seed, 3 * TEXEL, 64 * TEXEL);
        t.texels[axis] = image[axis] - TEXEL * shrink + (t.mode & G_OBJRM_WIDEN ? 12 : 0);
        t.flipped[axis] = test_random(seed) % 2;
    }
    for (int i = 0; i < 4; i++) {
        turn[i] =
            between(seed, -0x30000, 0x30000) / (1 << between(seed, 0, 3) * between(seed, 0, 4));
    }
    t.matrix = (uObjMtx_t){turn[0],          turn[1],          turn[2],   turn[3],
                           (s16)t.origin[X], (s16)t.origin[Y], t.base[X], t.base[Y]};
    t.sprite = (uObjSprite_t){.objX = (s16)t.place[X],
                              .objY = (s16)t.place[Y],
                              .scaleW = t.scale[X],
                              .scaleH = t.scale[Y],
                              .imageW = image[X],
                              .imageH = image[Y],
                              .imageFlags = t.flipped[X] | t.flipped[Y] << 4};
    return t;
}

/* Where the drawing commands start in the FIFO, or 0 if there are none. The RDP stays frozen,
 * so the commands of one task after another pile up there. */
static uint32_t send(const trial_t *t, Gfx command, uint32_t opcode)
{
    enum { SCISSOR_AND_TILE = 24, SET_FREEZE = 8 };
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, SET_FREEZE);
    uObjMtx matrix = {t->matrix};
    Gfx *gp = list;
    gWords(gp++, 0xED000000 | t->scissor[X][0] << 12 | t->scissor[Y][0],
           t->scissor[X][1] << 12 | t->scissor[Y][1]);
    gSPObjRenderMode(gp++, t->mode);
    gSPObjMatrix(gp++, &matrix);
    *gp++ = command;
    rcpsim_task_t task = stage_task(gp);
    uint32_t start = rcpsim_console_peek(console, RCPSIM_DPC_END);
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(rcpsim_console_run_rsp(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    start = (start ? start : task.output_buff) + SCISSOR_AND_TILE;
    bool sent = start < rcpsim_console_peek(console, RCPSIM_DPC_END);
    cr_assert(!sent || (rig_word(start) >> 24 & 0x3F) == opcode);
    return sent ? start : 0;
}

static void expect_word(int trial, const char *what, uint32_t sent, int64_t wanted)
{
    if (sent != (uint32_t)wanted) {
        cr_assert_fail("trial %d: %s is %08X, not %08X", trial, what, sent, (uint32_t)wanted);
    }
}

static uint32_t half(uint32_t address)
{
    return rig_word(address & ~3u) >> (address & 2 ? 0 : 16) & 0xFFFF;
}

static int64_t snap(const trial_t *t, int64_t position)
{
    return t->bilerp ? position - (t->shrink_1 ? 0 : 2) : (position + 1) & ~3;
}

Test(arithmetic, of_rectangles)
{
    uint64_t seed = 8;
    ASSERT_OK(rcpsim_scene_set_fifo(scene, RCPSIM_SCENE_LARGEST_FIFO, &error));
    int visible = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        trial_t t = random_trial(&seed);
        uObjSprite sprite = {t.sprite};
        bool relative = trial % 2, empty = false;
        int64_t low[2], high[2], coordinate[2], step[2];
        for (int axis = X; axis <= Y; axis++) {
            int64_t scale = relative ? t.scale[axis] * t.base[axis] >> 10 : t.scale[axis];
            int64_t start = relative ? snap(&t, t.origin[axis]) * 65536 +
                                           (t.place[axis] * inverse(t.base[axis]) >> 5)
                                     : snap(&t, t.place[axis]) * 65536;
            int64_t end = (start + (t.texels[axis] * inverse(scale) >> 8)) >> 16;
            low[axis] = MAX(start >> 16, t.scissor[axis][0]);
            high[axis] = MIN(end, t.scissor[axis][1]);
            empty |= high[axis] <= low[axis];
            step[axis] = t.flipped[axis] ? -scale : scale;
            coordinate[axis] = t.first_texel + (t.flipped[axis] ? t.texels[axis] - 1 : 0) +
                               ((low[axis] - (start >> 16)) * step[axis] >> 7);
        }
        coordinate[Y] -= t.bilerp ? low[Y] % 4 * step[Y] >> 7 : 0;
        uint32_t at =
            send(&t, relative ? (Gfx)gsSPObjRectangleR(&sprite) : (Gfx)gsSPObjRectangle(&sprite),
                 RECTANGLE);
        cr_assert_eq(at == 0, empty, "trial %d", trial);
        for (int axis = X; axis <= Y && at; axis++) {
            expect_word(trial, "the end", rig_word(at) >> 12 * (1 - axis) & 0xFFF, high[axis]);
            expect_word(trial, "the start", rig_word(at + 4) >> 12 * (1 - axis) & 0xFFF, low[axis]);
            expect_word(trial, "S or T", half(at + 8 + 2 * axis), coordinate[axis] & 0xFFFF);
            expect_word(trial, "a step", half(at + 12 + 2 * axis), step[axis] & 0xFFFF);
        }
        visible += !empty;
    }
    cr_expect_gt(visible, TRIALS / 4);
}

typedef struct {
    int64_t x, y, texel[2];
} corner_t;

static int64_t slope(const corner_t *from, const corner_t *to)
{
    static const int64_t flat[] = {0x7FFFFFFF, 0x7FFFBFFF, 0x7FFF3FFE};
    int64_t height = to->y - from->y;
    return (to->x - from->x) * (height < 3 ? flat[height] : 2 * inverse(height)) >> 16;
}

static int32_t gradient(int64_t cross, int64_t area)
{
    int shift = llabs(area >> 16) >= 8 ? 8 : 1;
    return (int32_t)((cross * reciprocal(area >> shift) >> (16 + shift)) * 8);
}

static uint32_t coefficient(uint32_t address)
{
    return half(address) << 16 | half(address + 16);
}

static void expect_triangle(int trial, uint32_t at, const corner_t corners[3])
{
    const corner_t *h = &corners[0], *m = &corners[1], *l = &corners[2];
    int64_t fraction = h->y & 3, long_slope = slope(h, l);
    int64_t area = (l->x - h->x) * (m->y - h->y) - (m->x - h->x) * (l->y - h->y);
    expect_word(trial, "the side", rig_word(at) >> 23 & 1, area < 0);
    expect_word(trial, "YL", half(at + 2), l->y & 0xFFFF);
    expect_word(trial, "YM", half(at + 4), m->y & 0xFFFF);
    expect_word(trial, "YH", half(at + 6), h->y & 0xFFFF);
    expect_word(trial, "XL", rig_word(at + 8), m->x * 16384);
    expect_word(trial, "XL's slope", rig_word(at + 12), slope(m, l));
    expect_word(trial, "XH", rig_word(at + 16), h->x * 16384 - (long_slope >> 2) * fraction);
    expect_word(trial, "XH's slope", rig_word(at + 20), long_slope);
    expect_word(trial, "XM", rig_word(at + 24),
                h->x * 16384 - (slope(h, m) >> 2) * fraction + (l->x >= h->x));
    expect_word(trial, "XM's slope", rig_word(at + 28), slope(h, m));
    for (int axis = X; axis <= Y; axis++) {
        int64_t to_l = l->texel[axis] - h->texel[axis], to_m = m->texel[axis] - h->texel[axis];
        int64_t across = gradient((m->y - h->y) * to_l - (l->y - h->y) * to_m, area);
        int64_t down = gradient((l->x - h->x) * to_m - (m->x - h->x) * to_l, area);
        int64_t along = (int32_t)(down + (across * long_slope >> 16));
        uint32_t first = at + 32 + 2 * axis;
        expect_word(trial, "d/dx", coefficient(first + 8), across);
        expect_word(trial, "d/dy", coefficient(first + 40), down);
        expect_word(trial, "d/de", coefficient(first + 32), along);
        expect_word(trial, "S or T", coefficient(first),
                    h->texel[axis] * 65536 + (-along * fraction >> 2));
    }
}

static corner_t corner(const trial_t *t, int number)
{
    corner_t c;
    int64_t point[2], origin[2];
    for (int axis = X; axis <= Y; axis++) {
        bool far = number >> axis & 1;
        point[axis] = t->place[axis] - (t->shrink_1 ? 0 : 2) +
                      (far ? t->texels[axis] * inverse(t->scale[axis]) >> 24 : 0);
        origin[axis] = t->bilerp ? t->origin[axis] : (t->origin[axis] + 1) & ~3;
        c.texel[axis] = t->first_texel + (far != t->flipped[axis] ? t->texels[axis] : 0);
    }
    c.x = origin[X] + ((t->matrix.A * point[X] + t->matrix.B * point[Y]) >> 16);
    c.y = origin[Y] + ((t->matrix.C * point[X] + t->matrix.D * point[Y]) >> 16);
    return c;
}

Test(arithmetic, of_sprites)
{
    enum { TRIANGLE_BYTES = 96, SPRITES = 1000 };
    uint64_t seed = 9;
    ASSERT_OK(rcpsim_scene_set_fifo(scene, RCPSIM_SCENE_LARGEST_FIFO, &error));
    int visible = 0;
    for (int trial = 0; trial < SPRITES; trial++) {
        trial_t t = random_trial(&seed);
        uObjSprite sprite = {t.sprite};
        int top = (t.matrix.C < 0) + 2 * (t.matrix.D < 0);
        int upper = corner(&t, top ^ 1).y < corner(&t, top ^ 2).y ? 1 : 2;
        const corner_t corners[] = {corner(&t, top), corner(&t, top ^ upper),
                                    corner(&t, top ^ upper ^ 3), corner(&t, top ^ 3)};
        uint32_t at = send(&t, (Gfx)gsSPObjSprite(&sprite), TRIANGLE);
        if (at) {
            expect_triangle(trial, at, &corners[0]);
            expect_triangle(trial, at + TRIANGLE_BYTES, &corners[1]);
            visible++;
        }
    }
    cr_expect_gt(visible, SPRITES / 2);
}
