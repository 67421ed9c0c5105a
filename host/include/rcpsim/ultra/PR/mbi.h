/* Commands put together by hand. */
#pragma once

#include <rcpsim/gbi.h>
#include <rcpsim/ultra/PR/ultratypes.h>

enum { G_OFF, G_ON };

#define _SHIFTL(value, shift, width) ((u32)(((u32)(value) & ((1ull << (width)) - 1)) << (shift)))
#define _SHIFTR(value, shift, width) ((u32)((u32)(value) >> (shift) & ((1ull << (width)) - 1)))

#define SEGMENT_ADDR(segment, offset) (((u32)(segment) << 24) + (u32)(offset))
#define SEGMENT_NUMBER(address) _SHIFTR(address, 24, 4)
#define SEGMENT_OFFSET(address) _SHIFTR(address, 0, 24)

#define gsMoveWd(index, offset, word) gsWords(RCPSIM_MOVE_WORD(index, offset), word)
#define gMoveWd(pkt, ...) RCPSIM_EMIT(pkt, gsMoveWd(__VA_ARGS__))
