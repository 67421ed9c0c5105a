/* Display lists under the names that N64 programmers know, in the numbering of S2DEX and F3DEX 1.x,
 * or of S2DEX2 and F3DEX2 if F3DEX_GBI_2 is defined. <rcpsim/gs2dex.h> adds the sprite commands.
 *
 *     static const Gfx setup[] = {gsDPPipeSync(), gsDPSetCycleType(G_CYC_FILL),
 *                                 gsSPEndDisplayList()};
 *     Gfx list[64], *gp = list;
 *     gSPDisplayList(gp++, setup);
 *
 * Lists live in your program's memory and hold your program's pointers. <rcpsim/scene.h> copies a
 * list, and all that it points to, into a console. Wherever a command takes an address, a pointer
 * means your memory and an integer means the console's (physical or segmented).
 *
 * Compiled for a console, a list is the very bytes that the RSP reads. */
#pragma once

#include <rcpsim/gbi/combiner.h>
#include <rcpsim/gbi/commands.h>
#include <rcpsim/gbi/loads.h>
#include <rcpsim/gbi/modes.h>
#include <rcpsim/gbi/render_modes.h>
#include <rcpsim/gbi/types.h>
