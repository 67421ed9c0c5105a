/* Pictures converted to the RDP's texel formats. */
#pragma once

#include <rcpsim/scene.h>

#define RCPSIM_TEXTURE_LARGEST_SIDE 4096u

/* The formats are RGBA 16 and 32, YUV 16, CI 4 and 8, IA 4, 8 and 16, and I 4 and 8. */
typedef struct {
    u8 format, size;   /* G_IM_FMT_* and G_IM_SIZ_* */
    u32 width, height; /* of the picture */
    u32 stride;        /* texels in a row: the width, padded with zeros to whole TMEM words */
    u64 *texels;       /* bytes in the console's order */
    size_t bytes;
    u64 *palette; /* for CI: 256 big-endian RGBA16 colours, of which `colors` are used */
    u32 colors;
} rcpsim_texture_t;

/* Converts width x height x 4 bytes of red, green, blue and alpha. Intensity is luma, and a 1-bit
 * alpha is set from 128 up. A palette lists colours as they first appear, with all transparent
 * pixels as one; too many for it is an error. The caller frees the texture. */
RCPSIM_API rcpsim_result_t rcpsim_texture_from_rgba(const uint8_t *rgba, uint32_t width,
                                                    uint32_t height, u8 format, u8 size,
                                                    rcpsim_texture_t *texture,
                                                    rcpsim_error_t *error);
/* The same from a PNG file. An indexed one keeps its indices, if they fit the format. */
RCPSIM_API rcpsim_result_t rcpsim_texture_from_png(const char *path, u8 format, u8 size,
                                                   rcpsim_texture_t *texture,
                                                   rcpsim_error_t *error);
/* Harmless on a zeroed texture, which is what a failed conversion leaves. */
RCPSIM_API void rcpsim_texture_free(rcpsim_texture_t *texture);

/* Maps the texels and palette, so that lists may point at them. Returns the texels' address. */
RCPSIM_API uint32_t rcpsim_scene_map_texture(rcpsim_scene_t *scene,
                                             const rcpsim_texture_t *texture);

/* Structures filled in for a texture, for you to adjust. */

/* Loads all of it at TMEM word `tmem`, every time: set `flag` and `mask` to make it conditional.
 * For YUV texels use gDPLoadTextureBlock instead. */
RCPSIM_API uObjTxtr rcpsim_texture_load(const rcpsim_texture_t *texture, u16 tmem);
/* Loads its palette from entry `first` on, every time. */
RCPSIM_API uObjTxtr rcpsim_texture_palette_load(const rcpsim_texture_t *texture, u16 first);
/* Draws all of it from TMEM word `tmem`, at (0, 0) and its own size. Halve its imageStride for
 * 32-bit texels that plain RDP commands loaded. */
RCPSIM_API uObjSprite rcpsim_texture_sprite(const rcpsim_texture_t *texture, u16 tmem);
/* Shows it in a frame of this many pixels at (0, 0), ready for gSPBgRect1Cyc at its own size. For
 * gSPBgRectCopy, call guS2DInitBg on it. */
RCPSIM_API uObjBg rcpsim_texture_background(const rcpsim_texture_t *texture, uint32_t frame_width,
                                            uint32_t frame_height);
