/* A scaled background as plain RDP commands. Built once for each generation, and for consoles. */
#include <rcpsim/gs2dex.h>

#include <sys/param.h>

enum { WORD_BYTES = 8, TEXEL = 32 /* in s10.5 */, MIRRORED_MASK = 15 };

/* About 2^31 / n, with the rounding of the RSP's VRCP, which decides where strips fall. */
static int64_t reciprocal(uint32_t n)
{
    int top = 31 - __builtin_clz(n);
    uint32_t mantissa = (uint32_t)((uint64_t)n << 9 >> top);
    int64_t entry = MIN(((INT64_C(1) << 34) / mantissa + 1) >> 8, 0x1FFFF);
    return entry << 14 >> top;
}

/* `length` divided by a u5.10 scale, with 16 bits of fraction. */
static int64_t unscale(int64_t length, uint32_t scale)
{
    return length * ((reciprocal(scale) >> 5) + 1);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

static int32_t wrap(int64_t a, int32_t b)
{
    return (int32_t)(a - floor_divide(a, b) * b);
}

/* One axis of the frame, in quarter pixels. */
typedef struct {
    int32_t start, end;
    int32_t skipped; /* texels that the scissor took off the image's near edge, in s10.5 */
} background_span_t;

static background_span_t clip(int32_t start, int32_t length, int32_t image, uint32_t scale,
                              bool flipped, int32_t least, int32_t most)
{
    int32_t shown = (int32_t)MIN(length, ((unscale(image, scale) >> 16) - 1) & ~3);
    start += flipped ? length - shown : 0;
    background_span_t span = {MAX(start, least), MIN(start + shown, most), 0};
    int64_t hidden = flipped ? start + shown - span.end : span.start - start;
    span.skipped = (int32_t)(hidden * scale >> 7);
    return span;
}

typedef struct {
    Gfx *list;
    size_t count;
    const uObjScaleBg_t *bg;
    int32_t image_rows, row_words;
    int32_t first_word, words; /* the part of each image row that is loaded */
    int32_t line;              /* its length in TMEM */
    u8 load_size;
    Gfx spare; /* takes the commands when they are only counted */
} emulation_t;

static Gfx *next(emulation_t *e)
{
    e->count++;
    return e->list ? &e->list[e->count - 1] : &e->spare;
}

/* TMEM swaps the halves of words on the odd rows of a load, so one that is to start on an odd row
 * starts a row early. Loading from the last row back mends what that spoils. */
static void load_rows(emulation_t *e, int32_t tmem_row, int32_t image_row, int32_t rows,
                      int32_t words)
{
    int32_t early = tmem_row % 2, texels_a_word = 16 >> e->load_size;
    Gfx image = gsDPSetTextureImage(G_IM_FMT_RGBA, e->load_size, e->row_words * texels_a_word,
                                    e->bg->imagePtr);
    image.words.w1 += (u32)(((image_row - early) * e->row_words + e->first_word) * WORD_BYTES);
    *next(e) = image;
    gDPTileSync(next(e));
    RCPSIM_EMIT(next(e), RCPSIM_LOAD_TILE_AT(G_IM_FMT_RGBA, e->load_size, e->line,
                                             (tmem_row - early) * e->line));
    gDPLoadSync(next(e));
    gDPLoadTile(next(e), G_TX_LOADTILE, 0, 0, 4 * (words * texels_a_word - 1),
                4 * (rows + early - 1));
}

static void load_strip(emulation_t *e, int64_t first_row, int32_t rows)
{
    int32_t before_seam = e->row_words - e->first_word;
    while (rows > 0) {
        int32_t last = wrap(first_row + rows - 1, e->image_rows);
        if (last == e->image_rows - 1 && before_seam < e->words) {
            /* The last row runs on into the first. */
            rows--;
            load_rows(e, rows, -1, 1, e->words);
            load_rows(e, rows, last, 1, before_seam);
        } else {
            int32_t run = MIN(rows, last + 1);
            rows -= run;
            load_rows(e, rows, last + 1 - run, run, e->words);
        }
    }
}

size_t rcpsim_background_emulate(Gfx *list, const uObjBg *background,
                                 const rcpsim_background_view_t *view)
{
    const uObjScaleBg_t *bg = &background->s;
    int32_t size = bg->imageSiz & 3, word = TEXEL * 16 >> size, width = bg->imageW / 4 * TEXEL;
    emulation_t e = {list, 0, bg, .image_rows = bg->imageH / 4, .row_words = width / word};
    if (!bg->scaleW || !bg->scaleH || !e.row_words || !e.image_rows) {
        return 0;
    }
    bool flipped = bg->imageFlip & G_BG_FLAG_FLIPS;
    background_span_t x = clip(bg->frameX, bg->frameW, bg->imageW, bg->scaleW, flipped,
                               (int32_t)(4 * view->ulx), (int32_t)(4 * view->lrx));
    background_span_t y = clip(bg->frameY, bg->frameH, bg->imageH, bg->scaleH, false,
                               (int32_t)(4 * view->uly), (int32_t)(4 * view->lry));
    if (x.end <= x.start || y.end <= y.start) {
        return 0;
    }

    int32_t image_x = bg->imageX + x.skipped, rows_on = image_x / width;
    image_x %= width;
    int32_t s = image_x % word;
    if (flipped) {
        s = -(s + ((x.end - x.start) * bg->scaleW >> 7));
    }
    int32_t span =
        (int32_t)MIN(((int64_t)bg->frameW * bg->scaleW >> 7) + TEXEL * view->bilerp, width);
    e.first_word = image_x / word;
    e.words = (span + word - 1) / word + 1;
    e.load_size = size == G_IM_SIZ_32b ? G_IM_SIZ_32b : G_IM_SIZ_16b;
    if (size == G_IM_SIZ_32b) {
        e.words += e.words % 2;
    }
    e.line = size == G_IM_SIZ_32b ? e.words / 2 : e.words;

    /* Strips are counted from imageYorig. `step` is a strip's screen rows with 10 fraction bits. */
    int32_t rows =
        (int32_t)(RCPSIM_TMEM_WORDS(bg->imageFmt) * reciprocal(e.words) >> 31) - view->bilerp;
    int64_t step = unscale(rows, bg->scaleH) >> 6;
    if (step <= 0) {
        return 0;
    }
    int64_t offset = unscale((int64_t)bg->imageY + y.skipped - bg->imageYorig, bg->scaleH) >> 21;
    int64_t strip = floor_divide(1024 * offset, step);
    int64_t hidden = (offset - (strip * step >> 10)) * bg->scaleH;

    gDPPipeSync(next(&e));
    gDPTileSync(next(&e));
    gDPSetTile(next(&e), bg->imageFmt, size, e.line, 0, G_TX_RENDERTILE, bg->imagePal, G_TX_MIRROR,
               MIRRORED_MASK, 0, G_TX_MIRROR, MIRRORED_MASK, 0);
    gDPSetTileSize(next(&e), G_TX_RENDERTILE, 0, 0, 0, 0);
    int32_t first_top = y.start / 4, last_bottom = first_top + (y.end - y.start) / 4;
    for (int32_t top = first_top; top < last_bottom; strip++, hidden = 0) {
        int32_t bottom = (int32_t)MIN(first_top - offset + ((strip + 1) * step >> 10), last_bottom);
        if (bottom > top) {
            load_strip(&e, strip * rows + (bg->imageYorig >> 5) + rows_on + (hidden >> 10),
                       rows + view->bilerp - (int32_t)(hidden >> 10));
            gDPPipeSync(next(&e));
            gSPTextureRectangle(next(&e), x.start, 4 * top, x.end, 4 * bottom, G_TX_RENDERTILE, s,
                                (hidden >> 5) % TEXEL, bg->scaleW, bg->scaleH);
            top = bottom;
        }
    }
    return e.count;
}
