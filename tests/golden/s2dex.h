/* Seeded S2DEX frames, of several kinds. */
#pragma once

#include "tests/support/support.h"

#include <rcpsim/texture.h>

enum { WIDTH = 128, HEIGHT = 96, FRAMES = 14, OBJECTS = 8, ONE = 1024 };

/* One frame's list and all that it points to. No expression draws two random numbers, since C
 * leaves their order open. */
typedef struct {
    rcpsim_console_t *console;
    rcpsim_scene_t *scene;
    const char *ucode;
    uint64_t random;
    uint32_t number, screen;
    rcpsim_texture_t texture;
    Gfx list[512], *gp, called[OBJECTS][8];
    uObjTxSprite objects[OBJECTS];
    uObjMtx matrices[OBJECTS];
    uObjSubMtx sub_matrices[OBJECTS];
    uObjTxtr palette;
    uObjBg background, backgrounds[OBJECTS];
} s2dex_frame_t;

typedef struct {
    const char *name;
    void (*write)(s2dex_frame_t *frame);
} s2dex_kind_t;

/* Ends with a NULL name. A kind's place seeds its frames, so new ones go last. */
extern const s2dex_kind_t s2dex_kinds[];

int s2dex_between(s2dex_frame_t *frame, int least, int most);
