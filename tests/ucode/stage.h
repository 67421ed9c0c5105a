/* Images, structures and pictures for the microcode's tests, on top of the library's rig. */
#pragma once

#include "tests/gbi/rig.h"

enum { UNIT = 1024, TEXEL = 32, NOISE_TEXELS = 0x20000, LIST_ROOM = 4096 };

/* Opaque RGBA16 texels, none of them black. */
extern u16 noise[NOISE_TEXELS];
extern Gfx list[LIST_ROOM];

#ifdef F3DEX_GBI_2
enum { STAGE_BUILDS = 4 };
#else
enum { STAGE_BUILDS = 2 };
#endif
extern const char *const stage_builds[STAGE_BUILDS];

void stage_open(void);

/* A load of `width` by `height` RGBA16 texels from the start of `noise` that is never skipped, and
 * a sprite that shows them at pixel (x, y). */
uObjTxSprite stage_object(int x, int y, int width, int height);
/* All of an RGBA16 image at the start of `noise`, at full size in the screen's corner. */
uObjBg stage_background(int width, int height);

/* Begins `list` in copy mode. */
Gfx *stage_begin_copy(void);
/* Adds every kind of command, with enough output to wrap a small FIFO. */
Gfx *stage_crowd(Gfx *gp);
/* Ends `list` at `gp` and makes a task of it. */
rcpsim_task_t stage_task(Gfx *gp);
/* Ends `list` at `gp` and runs it. */
rcpsim_report_t stage_run(Gfx *gp);
/* Runs a task, which is asked to yield after `first` cycles and then every `period`. Between its
 * turns another runs and leaves junk. Returns how often it yielded. */
int stage_run_yielding(rcpsim_task_t task, uint64_t first, uint64_t period, uint64_t *seed);

/* Keeps `screen`, for stage_same to compare with later. */
void stage_keep(void);
bool stage_same(void);
int stage_pixels_drawn(void);

/* The texel that a pixel should show, or 0 for none. */
typedef u16 stage_picture_t(int x, int y, const void *context);
void stage_expect(stage_picture_t *picture, const void *context);
