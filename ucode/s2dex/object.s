# What rectangles and sprites share: their extent, and their tile.
#
# X is in the first half of each vector and Y in the second. Positions are in quarter pixels,
# texture coordinates in 1/32 texel, and results are in lanes 2 and 6.

        vector place, 7                 # position, scale and image size, as in the structure
        vector nudge, 8
        vector grid, 9
        vector offset_int, 10           # added to the position once it is on the grid
        vector offset_frac, 11
        vector flipped, 12              # not 0 throughout the half of an axis that is flipped
        vector texels, 13               # how much of the image is drawn
        vector start, 14
        vector end, 15
        vector inverse_int, 16
        vector inverse_frac, 17
        vector factor_int, 18
        vector factor_frac, 19

        scalar plain, 7                 # 0 if the tile needs adjust_tile

        .set TILE_BYTES, 16             # SetTile and SetTileSize

# Works out where the sprite at `object` starts and ends, and writes its tile to `out`, which stays
# put in case nothing is visible.
# In: place, nudge, grid, offset_int, offset_frac. Out: start, end, texels, flipped, plain.
# Clobbers t0-t6, inverse_*, factor_*.
routine measure_object
        scalar format, 10
        scalar size, 11
        scalar stride, 12
        scalar image_w, 13
        scalar image_h, 14
                                                        lsv     flipped.e0, SPRITE_PALETTE, object
                                                        lbu     format, SPRITE_FORMAT(object)
                                                        lbu     size, SPRITE_SIZE(object)
        vrcp    inverse_frac.e2, place.e1
                                                        lhu     stride, SPRITE_STRIDE(object)
        vrcph   inverse_int.e2, zeros.e0
                                                        lhu     t0, SPRITE_TMEM(object)
        vrcp    inverse_frac.e6, place.e5
                                                        lbu     t1, SPRITE_PALETTE(object)
        vrcph   inverse_int.e6, zeros.e0
                                                        lhu     image_w, SPRITE_IMAGE_W(object)
        vsub    texels, place, CUT
                                                        lhu     image_h, SPRITE_IMAGE_H(object)
        vadd    start, place, nudge
                                                        lbu     plain, %lo(PLAIN_SIZES)(zero)
        vand    flipped, flip_bits, flipped.e0
                                                        sll     format, format, 21
        vaddc   inverse_frac, inverse_frac, inverse_int
                                                        sll     stride, stride, 9
        vadd    inverse_int, inverse_int, zeros
                                                        or      t0, t0, format
        vmudm   factor_int, texels, BIT8
                                                        or      t0, t0, stride
        vmadn   factor_frac, zeros, zeros
                                                        sltu    plain, size, plain
        vand    start, start, grid
                                                        sll     size, size, 19
                                                        or      t0, t0, size
                                                        lui     t2, RDP_TILE
                                                        or      t0, t0, t2
        vadd    start, offset_int, start.h0
                                                        sw      t0, 0(out)

        # end = start + texels / scale
        vmudl   discard, inverse_frac, factor_frac
                                                        sll     t1, t1, 20
        vmadm   discard, inverse_int, factor_frac
                                                        addu    t1, t1, tile
        vmadn   discard, inverse_frac, factor_int
                                                        lui     t2, CLAMP_BOTH >> 16
        vmadh   discard, inverse_int, factor_int
                                                        addiu   t1, t1, CLAMP_BOTH & 0xFFFF
        vmadn   discard, offset_frac, ONE
                                                        addu    t1, t1, t2
        vmadh   end, start, ONE
                                                        sw      t1, 4(out)

        lui     t0, RDP_TILE_SIZE
        sw      t0, 8(out)
        srl     image_w, image_w, 3
        sll     image_w, image_w, 12
        srl     image_h, image_h, 3
        addu    t0, image_w, image_h
        addu    t0, t0, tile
        addiu   t0, t0, -(4 << 12 | 4)          # the last texel, not the size
        jr      ra
        sw      t0, 12(out)
endroutine

# Changes the tile at `out` for NOTXCLAMP and for 32-bit texels. It may add commands after the tile,
# and then moves `out` on by as much. Clobbers t0-t5, a0-a3.
routine adjust_tile
        scalar size, 11
        scalar tile_word, 12
        scalar link, 7
        lbu     size, SPRITE_SIZE(object)
        lhu     t1, SPRITE_TMEM(object)
        lbu     t5, %lo(OBJECT_MODE)(zero)
        lw      tile_word, 0(out)
        srl     t0, t1, 1
        andi    t0, t0, 0x70
        addiu   load, t0, %lo(LOAD_RECORDS)

        # With no clamp the RDP needs a mask, and that would send S = -1 far away. So the tile
        # starts a word early in TMEM, and its left edge a word short of where the mask wraps.
        # Copy mode never clamps, and needs none of this.
        lbu     t0, %lo(OTHER_MODES + 1)(zero)
        andi    t5, t5, NOTXCLAMP
        andi    t0, t0, CYCLE_COPY
        sltu    t5, t0, t5
        beqz    t5, 1f
        addiu   t0, t1, -1
        xor     t0, t0, t1
        andi    t0, t0, TMEM_WORDS - 1
        xor     tile_word, tile_word, t0
        sw      tile_word, 0(out)
        lw      t0, 4(out)
        li32    t2, CLAMP_BOTH | WIDEST_MASK_S | WIDEST_MASK_T
        xor     t0, t0, t2
        sw      t0, 4(out)
        li      t0, 16 * 4
        srlv    t0, t0, size
        addiu   t0, t0, 15                      # 32-bit texels lie as 16-bit ones do, in two halves
        andi    t0, t0, 0x70
        subu    t0, zero, t0
        andi    t0, t0, 0xFFF
        sll     t0, t0, 4
        sh      t0, 9(out)

        # Did ObjLoadTxtr bring these texels, taking them for 16-bit ones?
1:      lhu     t0, LOAD_TMEM(load)
        lhu     t2, LOAD_SID(load)
        lhu     t5, %lo(LOAD_ERA)(zero)
        xori    size, size, SIZE_32
        xor     t0, t0, t1
        xor     t2, t2, t5
        or      t0, t0, t2
        or      t0, t0, size
        bnez    t0, 2f
        lhu     t0, SPRITE_STRIDE(object)

        # Each half of TMEM holds half of a row. Load them again, the first time only.
        lbu     t1, LOAD_TYPE(load)
        srl     t0, t0, 1
        sll     t0, t0, 9
        subu    tile_word, tile_word, t0
        bnez    t1, 2f
        sw      tile_word, 0(out)
        lw      image, LOAD_IMAGE(load)
        li      wide, 1
        sb      wide, LOAD_TYPE(load)
        move    link, ra
        jal     send_load
        addiu   out, out, TILE_BYTES
        jr      link
        addiu   out, out, -TILE_BYTES
2:      jr      ra
        nop
endroutine
