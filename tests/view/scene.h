#pragma once

/* Writes list.bin, seven RDP commands for 0x80000: a red 64x64 screen (command 5), and a square of
 * `side` pixels in blue at (16, 16) (command 7), with no sync between them. Returns its path. */
const char *write_scene(unsigned side);

#define SCENE_FLAGS "--load 0x80000=list.bin --rdp 0x80000:0x80038"
