/* S2DEX's structures, filled in. Built for consoles too. */
#include <rcpsim/texture.h>

#include <sys/param.h>

enum { UNIT_SCALE = 1 << 10, ALWAYS_LOAD_FLAG = 1 };

void rcpsim_background_init(uObjBg *bg)
{
    uObjBg_t *b = &bg->b;
    bool block = b->imageLoad == G_BGLT_LOADBLOCK;
    uint32_t row = GS_PIX2TMEM(b->imageW / 4, b->imageSiz & 3);
    b->tmemW = block ? row : GS_PIX2TMEM(b->frameW / 4, b->imageSiz & 3) + 3u;
    b->tmemH = b->tmemW ? 4 * (RCPSIM_TMEM_WORDS(b->imageFmt) / b->tmemW) : 0;
    b->tmemSizeW = 2 * row;
    uint32_t strip_bytes = (uint32_t)b->tmemH * b->tmemSizeW;
    b->tmemSize = block ? strip_bytes : strip_bytes >> 16;
    b->tmemLoadSH = block ? strip_bytes / 2 - 1 : strip_bytes;
    b->tmemLoadTH = block ? GS_CALC_DXT(MAX(row, 1)) : b->tmemH - 1u;
}

/* LoadBlock counts rows with a rounded step, which must not gain a row before TMEM is full. */
static bool loads_as_block(const rcpsim_texture_t *texture)
{
    uint32_t words = GS_PIX2TMEM(texture->stride, texture->size);
    if (words == 0 || words > 512) {
        return false;
    }
    uint32_t rows = 512 / words;
    return (rows * words - 1) * GS_CALC_DXT(words) >> G_TX_DXT_FRAC < rows;
}

uObjTxtr rcpsim_texture_load(const rcpsim_texture_t *texture, u16 tmem)
{
    u8 size = texture->size;
    uObjTxtr load = {.block = {.image = texture->texels, .tmem = tmem, .flag = ALWAYS_LOAD_FLAG}};
    if (loads_as_block(texture)) {
        load.block.type = G_OBJLT_TXTRBLOCK;
        load.block.tsize = GS_TB_TSIZE(texture->stride * texture->height, size);
        load.block.tline = GS_TB_TLINE(texture->stride, size);
    } else {
        load.tile.type = G_OBJLT_TXTRTILE;
        load.tile.twidth = GS_TT_TWIDTH(texture->stride, size);
        load.tile.theight = GS_TT_THEIGHT(texture->height, size);
    }
    return load;
}

uObjTxtr rcpsim_texture_palette_load(const rcpsim_texture_t *texture, u16 first)
{
    return (uObjTxtr){.tlut = {
                          .type = G_OBJLT_TLUT,
                          .image = texture->palette,
                          .phead = GS_PAL_HEAD(first),
                          .pnum = GS_PAL_NUM(texture->colors),
                          .flag = ALWAYS_LOAD_FLAG,
                      }};
}

uObjSprite rcpsim_texture_sprite(const rcpsim_texture_t *texture, u16 tmem)
{
    /* S2DEX itself halves the stride of 32-bit texels that it has loaded. */
    bool halved = texture->format == G_IM_FMT_YUV;
    return (uObjSprite){.s = {
                            .scaleW = UNIT_SCALE,
                            .scaleH = UNIT_SCALE,
                            .imageW = texture->width << 5,
                            .imageH = texture->height << 5,
                            .imageStride = GS_PIX2TMEM(texture->stride, texture->size) >> halved,
                            .imageAdrs = tmem,
                            .imageFmt = texture->format,
                            .imageSiz = texture->size,
                        }};
}

uObjBg rcpsim_texture_background(const rcpsim_texture_t *texture, uint32_t frame_width,
                                 uint32_t frame_height)
{
    /* A block load takes whole rows, which pays only if most of each is shown. */
    bool block = loads_as_block(texture) && texture->stride <= frame_width + frame_width / 4;
    return (uObjBg){.s = {
                        .imageW = texture->stride << 2,
                        .imageH = texture->height << 2,
                        .frameW = frame_width << 2,
                        .frameH = frame_height << 2,
                        .imagePtr = texture->texels,
                        .imageLoad = block ? G_BGLT_LOADBLOCK : G_BGLT_LOADTILE,
                        .imageFmt = texture->format,
                        .imageSiz = texture->size,
                        .scaleW = UNIT_SCALE,
                        .scaleH = UNIT_SCALE,
                    }};
}
