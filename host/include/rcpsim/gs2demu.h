/* gSPBgRect1Cyc worked out on the host, as plain RDP commands that any microcode passes on. */
#pragma once

#include <rcpsim/gs2dex.h>

/* These two functions share a view. On the host it belongs to the calling thread of your program,
 * so that the library keeps no state. */
#ifdef RCPSIM_ON_CONSOLE
#define RCPSIM_PER_THREAD __attribute__((weak))
#else
#define RCPSIM_PER_THREAD __attribute__((weak)) __thread
#endif
RCPSIM_PER_THREAD rcpsim_background_view_t rcpsim_emu_view = {0, 0, 320, 240, false};

static inline void guS2DEmuSetScissor(u32 ulx, u32 uly, u32 lrx, u32 lry, u8 bilerp)
{
    const rcpsim_background_view_t view = {ulx, uly, lrx, lry, bilerp != 0};
    rcpsim_emu_view = view;
}

/* Takes the place of gSPBgRect1Cyc((*gp)++, bg). */
static inline void guS2DEmuBgRect1Cyc(Gfx **gp, const uObjBg *bg)
{
    *gp += rcpsim_background_emulate(*gp, bg, &rcpsim_emu_view);
}
