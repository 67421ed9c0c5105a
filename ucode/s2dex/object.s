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
                                                        lsv     flipped.e0, SPRITE_FLAGS - 1, object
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
                                                        ori     format, format, RDP_TILE >> 5
        vaddc   inverse_frac, inverse_frac, inverse_int
                                                        sll     stride, stride, 9
        vadd    inverse_int, inverse_int, zeros
                                                        sll     format, format, 21
        vand    start, start, grid
                                                        or      t0, t0, stride
        vmudm   factor_int, texels, BIT8
                                                        sltu    plain, size, plain
        vmadn   factor_frac, zeros, zeros
                                                        sll     size, size, 19
                                                        or      t0, t0, size
                                                        or      t0, t0, format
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
# and then moves `out` on by as much. Clobbers t0-t5, a0-a2, draw.
routine adjust_tile
        scalar foreign, 5               # 0 if ObjLoadTxtr brought these texels, and they are 32-bit
        scalar size_bits, 6
        scalar tmem, 9
        scalar corner, 10               # SetTileSize's first word
        scalar size, 11
        scalar tile_word, 12
        scalar line, 13
        lhu     tmem, SPRITE_TMEM(object)
        lbu     size, SPRITE_SIZE(object)
        lhu     line, SPRITE_STRIDE(object)
        srl     t0, tmem, 1
        andi    t0, t0, RECORD_MASK
        addiu   load, t0, LOAD_RECORDS
        lhu     t0, LOAD_TMEM(load)
        lhu     t2, LOAD_SID(load)
        lhu     foreign, %lo(LOAD_ERA)(zero)
        lw      tile_word, 0(out)
        xor     t0, t0, tmem
        xor     foreign, foreign, t2
        or      foreign, foreign, t0
        xori    t0, size, SIZE_32
        or      foreign, foreign, t0
        bnez    foreign, 1f
        srl     t0, line, 1
        subu    line, line, t0                  # each half of TMEM holds half of a row
        sll     t0, t0, 9
        subu    tile_word, tile_word, t0

        # Copy mode never clamps anyway.
1:      lbu     t0, %lo(OTHER_MODES + 1)(zero)
        lbu     t2, %lo(OBJECT_MODE)(zero)
        andi    t0, t0, CYCLE_COPY
        andi    t2, t2, NOTXCLAMP
        sltu    t0, t0, t2
        beqz    t0, 3f
        lw      t0, 4(out)
        li32    t2, CLAMP_BOTH | WIDEST_MASK_S | WIDEST_MASK_T
        xor     t0, t0, t2
        sw      t0, 4(out)

        # With no clamp the RDP needs a mask, and that would send -1 far away. So where TMEM allows,
        # the tile starts two rows and a word early, and its corner as far short of the mask's wrap.
        sll     line, line, 1
        slt     t0, tmem, line
        bnez    t0, 2f
        lui     corner, RDP_TILE_SIZE
        subu    tmem, tmem, line
        subu    tile_word, tile_word, line
        ori     corner, corner, -2 * 4 & 0xFFF
2:      beqz    tmem, 2f
        li      t0, -16 * 4
        srav    t0, t0, size
        andi    t0, t0, 0xFF0                   # 32-bit texels lie four to a word, as 16-bit ones do
        sll     t0, t0, 12
        or      corner, corner, t0
        addiu   tile_word, tile_word, -1
2:      sw      corner, 8(out)

        # The load took 32-bit texels for 16-bit ones. Do it again, the first time only.
3:      lbu     t1, LOAD_SIZE_BITS(load)
        bnez    foreign, 5f
        sw      tile_word, 0(out)
        li      size_bits, RDP_32_BITS
        beq     t1, size_bits, 5f

        # Half as many texels make a word. The load's last field takes the bit that halving drops.
        lhu     t0, LOAD_WIDTH(load)
        lhu     t1, LOAD_HEIGHT(load)
        lw      image, LOAD_IMAGE(load)
        andi    t2, t0, 1
        sll     t2, t2, 13
        or      t1, t1, t2
        srl     t0, t0, 1
        sh      t0, LOAD_WIDTH(load)
        sh      t1, LOAD_HEIGHT(load)
        sb      size_bits, LOAD_SIZE_BITS(load)
        li      draw, %lo(4f)
        j       send_load
        addiu   out, out, TILE_BYTES
4:      sb      size_bits, 9 - 32(out)          # in SetTextureImage
        addiu   out, out, -TILE_BYTES
5:      jr      ra
        nop
endroutine
