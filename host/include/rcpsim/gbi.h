/* Display lists under the names that N64 programmers know, in the encoding of S2DEX 1.x and
 * F3DEX 1.x. <rcpsim/gs2dex.h> adds the sprite commands.
 *
 *     static const Gfx setup[] = {gsDPPipeSync(), gsDPSetCycleType(G_CYC_FILL),
 *                                 gsSPEndDisplayList()};
 *     Gfx list[64], *gp = list;
 *     gSPDisplayList(gp++, setup);
 *
 * Lists live in your program's memory and hold your program's pointers. <rcpsim/scene.h> copies a
 * list, and all that it points to, into a console. Wherever a command takes an address, a pointer
 * means your memory and an integer means the console's (physical or segmented). */
#pragma once

#include <rcpsim/gbi/combiner.h>
#include <rcpsim/gbi/commands.h>
#include <rcpsim/gbi/loads.h>
#include <rcpsim/gbi/modes.h>
#include <rcpsim/gbi/render_modes.h>
#include <rcpsim/gbi/types.h>
