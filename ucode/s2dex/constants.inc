# The numbers of the display-list format and of the RDP.

        .set TASK_OVERLAY, 1                    # start, yield and LoadUcode; the boot code loads it
        .set OBJECT_OVERLAY, 2
        .set BACKGROUND_OVERLAY, 3
        .set LOW_OVERLAY, 4                     # at IMEM 0, which a change of microcode spares

        .set NEEDS_OBJECTS, 1                   # the overlay that a structure's routine is in
        .set NEEDS_BACKGROUNDS, 2
        .set NEEDS, NEEDS_OBJECTS | NEEDS_BACKGROUNDS

# OP_CALL, OP_BG_COPY and so on.
.macro name_opcode operation, first, second, bytes
        .ifdef GBI_2
        .set OP_\operation, \second
        .else
        .set OP_\operation, \first
        .endif
.endm
        each_command name_opcode

        .set CALL_DEPTH, 18
        .set LEAST_FIFO_SIZE, 0x800
        .set YIELD_SIZE, 0xC00
        .ifdef GBI_2
        .set KEPT_SIZE, 0x180                   # of DMEM, across a change of microcode
        .else
        .set KEPT_SIZE, 0
        .endif

# ---- Structures. A sprite and a background start with 8 bytes for X, then the same for Y.

        .set SPRITE_SCALE_W, 2
        .set SPRITE_SCALE_H, 10
        .set SPRITE_STRIDE, 16
        .set SPRITE_TMEM, 18
        .set SPRITE_FORMAT, 20
        .set SPRITE_SIZE, 21
        .set SPRITE_PALETTE, 22

        .set LOAD_TYPE, 0                       # its first half is 0xFC for a tile, else 0
        .set LOAD_SIZE_BITS, 2                  # SetTile's byte 1; then comes the opcode
        .set LOAD_IMAGE, 4
        .set LOAD_TMEM, 8
        .set LOAD_WIDTH, 10                     # less one: words, 16-bit texels or palette entries
        .set LOAD_HEIGHT, 12                    # the load command's last field
        .set LOAD_SID, 14
        .set LOAD_FLAG, 16
        .set LOAD_MASK, 20
        .set LOAD_BYTES, 24

        .set BG_IMAGE_X, 0
        .set BG_IMAGE_W, 2
        .set BG_FRAME_W, 6
        .set BG_IMAGE_Y, 8
        .set BG_IMAGE_H, 10
        .set BG_IMAGE, 16
        .set BG_LOAD, 21                        # the low byte of imageLoad
        .set BG_FORMAT, 22
        .set BG_SIZE, 23
        .set BG_PALETTE, 24
        .set BG_FLIP, 26
        .set BG_SCALE_W, 28                     # BgRect1Cyc
        .set BG_SCALE_H, 30
        .set BG_ORIGIN, 32
        .set BG_TMEM_W, 28                      # BgRectCopy
        .set BG_TMEM_H, 30
        .set BG_BLOCK_TEXELS, 32                #   less one
        .set BG_BLOCK_STEP, 34

        .set MATRIX_C, 8
        .set MATRIX_X, 16                       # then Y, BaseScaleX and BaseScaleY: a sub-matrix

        .set TYPE_BLOCK, 0x00001033
        .set TYPE_TILE, 0x00FC1034
        .set TYPE_PALETTE, 0x00000030
        .set BG_BY_BLOCK, 0x33
        .set BG_BY_TILE, 0xF4
        .set FORMAT_CI, 2
        .set SIZE_32, 3
        .set FLIP_S, 0x01
        .set FLIP_T, 0x10
        .set MOVE_SEGMENT, 6
        .set MOVE_STATUS, 8

        .set NOTXCLAMP, 0x01                    # the object render mode
        .set BILERP, 0x08
        .set SHRINKSIZE_1, 0x10
        .set SHRINKSIZE_2, 0x20
        .set WIDEN, 0x40

# ---- The RDP. Commands are the top 16 bits of their first word, for lui.

        .set RDP_TRIANGLE, 0x0A00               # textured
        .set RDP_NO_OP, 0xC000
        .set RDP_RECTANGLE, 0xE400
        .set RDP_SYNC_LOAD, 0xE600
        .set RDP_SYNC_TILE, 0xE800
        .set RDP_SCISSOR, 0xED00
        .set RDP_OTHER_MODES, 0xEF00
        .set RDP_TILE_SIZE, 0xF200
        .set RDP_LOAD_BLOCK, 0xF300
        .set RDP_LOAD_TILE, 0xF400
        .set RDP_TILE, 0xF500
        .set RDP_TEXTURE_IMAGE, 0xFD00
        .set RDP_16_BITS, 0x0010                # the texel size in those 16 bits
        .set RDP_32_BITS, 0x0018

        .set LOADING_TILE, 0x0700               # the top 16 bits of a second word
        .set OTHER_TILE, 2                      # tiles 0 and 2 take turns, in place of a sync

        .set CLAMP_BOTH, 0x80200                # SetTile's second word
        .set MIRROR_S, 0x00100
        .set WIDEST_MASK_S, 10 << 4
        .set WIDEST_MASK_T, 10 << 14

        .set CYCLE_MASK, 0x30                   # in byte 1 of the other modes
        .set CYCLE_COPY, 0x20
        .set TMEM_WORDS, 512
