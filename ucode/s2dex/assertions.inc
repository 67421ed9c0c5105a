# What the debug build checks: code, name and sentence. The library's table is made from these
# lines, so each entry stays on one. Codes are public: never renumber them.

.macro assertion code, name, sentence
        .set BAD_\name, \code
.endm

assertion  1, OPCODE, "The command is not one that S2DEX has."
assertion  2, MOVEWORD_INDEX, "MoveWord can only set a segment (index 6) or a status word (index 8)."
assertion  3, SEGMENT, "A segment's number must be 0 to 15."
assertion  4, CALL_DEPTH, "Display lists are nested more than 18 deep."
assertion  5, ALIGNMENT, "A display list or structure is not on an 8-byte boundary."
assertion  6, STATUS_ID, "A status word's sid must be 0, 4, 8 or 12."
assertion  7, LOAD_TYPE, "A texture load's type is not block, tile or palette."
assertion  8, TMEM_RANGE, "The texture or palette does not lie within its part of TMEM."
assertion  9, FORMAT, "The texel format must be 0 to 4."
assertion 10, SIZE, "The texel size must be 0 to 3."
assertion 11, PALETTE, "The palette number must be 0 to 15."
assertion 12, SCALE, "A scale is zero, or 32 or more."
assertion 13, SHRINK_FLAGS, "The object render mode has both SHRINKSIZE_1 and SHRINKSIZE_2."
assertion 14, CYCLE_TYPE, "The command cannot draw in the current cycle type."
assertion 15, FRAME_SIZE, "The background's frame is larger than its image."
assertion 16, BLOCK_WIDTH, "LoadBlock cannot load rows of this width: use LoadTile."
assertion 17, IMAGE_ADDRESS, "A scaled background's image must lie at or above address 0x1000."
assertion 18, FIFO_SIZE, "The FIFO is smaller than 0x800 bytes."
assertion 19, BACKGROUND_LOAD, "The background's imageLoad is neither LoadBlock nor LoadTile."
assertion 20, BACKGROUND_INIT, "The background's TMEM fields are not filled in: call guS2DInitBg."
assertion 21, LOG_ROOM, "The command log has outgrown its buffer."
assertion 22, IMAGE_ALIGNMENT, "An image or palette is not on an 8-byte boundary."
assertion 23, IMAGE_WIDTH, "The background's rows are not a whole number of 8-byte words, or its image is empty."
assertion 24, MATRIX_KIND, "The matrix command is neither ObjMatrix nor ObjSubMatrix."
assertion 25, COPY_SIZE, "Copy mode cannot draw 32-bit texels."
