# An object's tile. Objects take two tiles in turn, and one that finds both as it needs them sends
# nothing. A key has a sprite's stride, address, format and size, palette, imageW and imageH.
# tile_key is the latest object's, with lane 6 not 0 if the one before it had another.

# In: key, new_tile, tile, tile_word, size. Out: tile_key. Clobbers t0-t6, a0-a2, factor_*.
routine send_tile
        vector last_high, 18            # SetTileSize's second word, in lane 4
        vector last_low, 19
        scalar palette, 10
        scalar plain, 11
                                                        lbu     palette, SPRITE_PALETTE(object)
        vmudl   discard, key, BIT13
                                                        lhu     t0, SPRITE_STRIDE(object)
        vmadn   last_low, ones, WHOLE_PIXELS    # the last texel, not the size
                                                        lhu     t1, SPRITE_TMEM(object)
        vor     tile_key, key, zeros
                                                        lbu     plain, %lo(PLAIN_SIZES)(zero)
                                                        or      t0, t0, tile_word
                                                        sll     t0, t0, 9
        sll     palette, palette, 12
        vmudm   discard, last_low, BIT12
        vmadm   last_high, ones, last_low.e5
                                                        or      t0, t0, t1
        vmadn   last_low, zeros, zeros
                                                        sw      t0, 0(out)
        ori     palette, palette, CLAMP_BOTH >> 8
        sll     palette, palette, 8
        sw      palette, 4(out)
        sb      tile, 4(out)
        lui     t0, RDP_TILE_SIZE
        sw      t0, 8(out)
        ssv     last_high.e4, 12, out
        ssv     last_low.e4, 14, out
        sb      tile, 12(out)
        andi    t0, new_tile, KEY_LANES >> 1
        sltu    plain, size, plain
        beqz    plain, adjust_tile
        mtc2    t0, tile_key.e6
        jr      ra
        addiu   out, out, TILE_BYTES
endroutine

# Changes the tile at `out` for NOTXCLAMP and for 32-bit texels. Moves `out` past it, and past any
# load that it adds. Clobbers t0-t6, a0-a2 and what send_load does.
routine adjust_tile
        scalar foreign, 5               # 0 if ObjLoadTxtr brought these texels, and they are 32-bit
        scalar size_bits, 6
        scalar tmem, 9
        scalar corner, 10               # SetTileSize's first word
        scalar first_word, 12
        scalar line, 13
        lhu     tmem, SPRITE_TMEM(object)
        forget_tile
        lhu     line, SPRITE_STRIDE(object)
        srl     t0, tmem, 1
        andi    t0, t0, RECORD_MASK
        addiu   load, t0, LOAD_RECORDS
        lhu     t0, LOAD_TMEM(load)
        lhu     t2, LOAD_SID(load)
        lhu     foreign, %lo(LOAD_ERA)(zero)
        lw      first_word, 0(out)
        xor     t0, t0, tmem
        xor     foreign, foreign, t2
        or      foreign, foreign, t0
        xori    t0, size, SIZE_32
        or      foreign, foreign, t0
        bnez    foreign, 1f
        srl     t0, line, 1
        subu    line, line, t0                  # each half of TMEM holds half of a row
        sll     t0, t0, 9
        subu    first_word, first_word, t0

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
        subu    first_word, first_word, line
        ori     corner, corner, -2 * 4 & 0xFFF
2:      beqz    tmem, 2f
        li      t0, -16 * 4
        srav    t0, t0, size
        andi    t0, t0, 0xFF0                   # 32-bit texels lie four to a word, as 16-bit ones do
        sll     t0, t0, 12
        or      corner, corner, t0
        addiu   first_word, first_word, -1
2:      sw      corner, 8(out)

        # The load took 32-bit texels for 16-bit ones. Do it again, the first time only.
3:      lbu     t1, LOAD_SIZE_BITS(load)
        bnez    foreign, 5f
        sw      first_word, 0(out)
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
        lqv     record, 0, load
        lqv     fixed, LOAD_WORDS
        move    t6, ra
        jal     send_load
        addiu   out, out, TILE_BYTES
        sb      size_bits, 9 - 32(out)          # in SetTextureImage
        jr      t6
        nop
5:      jr      ra
        addiu   out, out, TILE_BYTES
endroutine
