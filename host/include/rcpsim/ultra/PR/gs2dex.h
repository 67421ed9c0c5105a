/* <rcpsim/gs2dex.h>, with older names and the symbols of the microcode's objects. */
#pragma once

#include <rcpsim/gs2demu.h>
#include <rcpsim/ultra/PR/gbi.h>

enum { G_BG_FLAG_FLIPT = 0x10 }; /* no S2DEX acts on it */

#define gsSPBgRectangle gsSPBgRectCopy
#define gSPBgRectangle gSPBgRectCopy

#define RCPSIM_DECLARE_UCODE(name) \
    extern u64 name##TextStart[], name##TextEnd[], name##DataStart[], name##DataEnd[]
RCPSIM_DECLARE_UCODE(gspS2DEX_fifo);
RCPSIM_DECLARE_UCODE(gspS2DEX_fifo_d);
RCPSIM_DECLARE_UCODE(gspS2DEX2_fifo);
RCPSIM_DECLARE_UCODE(gspS2DEX2_xbus);
RCPSIM_DECLARE_UCODE(gspS2DEX2d_fifo);
RCPSIM_DECLARE_UCODE(gspS2DEX2d_xbus);
