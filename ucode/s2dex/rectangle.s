# ObjRectangle and ObjRectangleR, and the measuring that ObjSprite shares with them.

routine obj_load_tx_rect_r
        load_first
endroutine

# The position is the matrix's, plus the sprite's divided by the base scale.
routine obj_rectangle_r
        vector base, 20
        vector scale_int, 21
        vector scale_frac, 22
        check   rectangle_r
                                                        lqv     base, PLACEMENT
        vor     nudge, zeros, RECTANGLE_NUDGE
                                                        ldv     place.e0, 0, object
        vor     grid, zeros, GRID
                                                        ldv     place.e4, 8, object
                                                        ldv     key, SPRITE_STRIDE, object
        vrcp    inverse_frac.e2, base.e2
                                                        li      t0, %lo(PLACEMENT)
        vrcph   inverse_int.e2, zeros.e0
                                                        li      turned, 0
        vrcp    inverse_frac.e6, base.e6
        vrcph   inverse_int.e6, zeros.e0
        vmudm   scale_int, place, base.h2
        vmadn   scale_frac, zeros, zeros
        vmudm   factor_int, place, BIT11
        vmadn   factor_frac, zeros, zeros
        vaddc   inverse_frac, inverse_frac, inverse_int
                                                        lsv     place.e0, 0, t0
        vadd    inverse_int, inverse_int, zeros
        vmudl   discard, scale_frac, BIT6
        vmadn   scale_int, scale_int, BIT6
                                                        lsv     place.e4, 8, t0
        vmudl   discard, inverse_frac, factor_frac.h0
        vmadm   discard, inverse_int, factor_frac.h0
        vmadn   offset_frac, inverse_frac, factor_int.h0
        vmov    place.e1, scale_int.e1          # these touch only the accumulator's low slice
        vmov    place.e5, scale_int.e5
                                                        j       measure_object
        vmadh   offset_int, inverse_int, factor_int.h0
endroutine

routine obj_load_tx_rect
        load_first
endroutine

routine obj_rectangle
        check   rectangle
                                                        ldv     key, SPRITE_STRIDE, object
        vor     nudge, zeros, RECTANGLE_NUDGE
                                                        ldv     place.e0, 0, object
        vor     grid, zeros, GRID
                                                        ldv     place.e4, 8, object
        vor     offset_int, zeros, zeros
                                                        li      turned, 0
        vor     offset_frac, zeros, zeros
endroutine

# Works out where the sprite at `object` starts and ends. Meanwhile it does what fetch_ahead does.
# In: place, nudge, grid, offset_int, offset_frac, turned; lanes 0 to 3 of key.
# Out: start, end, texels, flipped, key, tile_word, size; VCC, for new_tile.
# Clobbers t0-t3, inverse_*, factor_*.
routine measure_object
        vector high_bytes, 15
        vand    flipped, flip_bits, key.e3
                                if_prefetching          lbu     t2, LIST_END(list)
        vmudl   high_bytes, key, BIT8
                                if_prefetching          lw      ahead, LIST_END + 4(list)
        vrcp    inverse_frac.e2, place.e1
                                if_prefetching          andi    t1, object, -SLOT_SIZE & 0xFFF
        vrcph   inverse_int.e2, zeros.e0
                                if_prefetching          lbu     prefetched, %lo(FETCHES)(t2)
        vrcp    inverse_frac.e6, place.e5
                                if_prefetching          srl     t0, ahead, 22
        vrcph   inverse_int.e6, zeros.e0
                                if_prefetching          andi    t0, t0, 0x3C
        vsub    texels, place, CUT
                                if_prefetching          lw      t0, %lo(SEGMENTS)(t0)
        vadd    start, place, nudge
                                                        lbu     tile_word, SPRITE_FORMAT(object)
        vmov    key.e3, high_bytes.e3
                                if_prefetching          xori    t1, t1, SLOT_SIZE
        vaddc   inverse_frac, inverse_frac, inverse_int
                                if_prefetching          addu    ahead, ahead, t0
        vadd    inverse_int, inverse_int, zeros
                                if_prefetching          mtc0    t1, SP_MEM_ADDR
        vand    start, start, grid
                                if_prefetching          mtc0    ahead, SP_DRAM_ADDR
        vmudm   factor_int, texels, BIT8
                                                        lbu     size, SPRITE_SIZE(object)
        vmadn   factor_frac, zeros, zeros
                                if_prefetching          and     prefetched, prefetched, fetch_mask
        vmov    key.e4, place.e2
                                if_prefetching          beqz    prefetched, 1f
        vmov    key.e5, place.e6
                                if_prefetching          mtc0    prefetched, SP_RD_LEN

        # end = start + texels / scale
1:      vadd    start, offset_int, start.h0
        vmudl   discard, inverse_frac, factor_frac
                                                        ori     tile_word, tile_word, RDP_TILE >> 5
        vmadm   discard, inverse_int, factor_frac
                                                        sll     tile_word, tile_word, 2
        vmadn   discard, inverse_frac, factor_int
                                                        or      tile_word, tile_word, size
        vmadh   discard, inverse_int, factor_int
                                                        sll     tile_word, tile_word, 10
        vmadn   discard, offset_frac, ONE
        vmadh   end, start, ONE
                                                        bnez    turned, find_corners
        vne     discard, key, tile_key
endroutine

# Clips the measured object to the scissor and writes it as a texture rectangle.
routine send_rectangle
        vector low, 8
        vector high, 9
        vector step, 10
        vector coordinate, 11
        vector hidden, 16
        vector subpixel, 17
        scalar left, 2
        scalar right, 3
        scalar top, 24
        scalar bottom, 25
        vector first_t, 16
        vector copy_step, 20
        scalar copying, 15
        scalar command, 16
                                                        cfc2    new_tile, VCC
        vge     low, start, scissor.h0
                                                        lbu     copying, %lo(OTHER_MODES + 1)(zero)
        vsub    step, zeros, place.h1
                                                        lui     command, RDP_RECTANGLE
        vlt     high, end, scissor.h1
                                                        li      ra, %lo(write_rectangle)
        vne     discard, flipped, zeros
        vsub    hidden, low, start
                                                        mfc2    left, low.e2
        vadd    coordinate, texels, FLIPPED_TEXEL
                                                        mfc2    top, low.e6
        vand    subpixel, low, SUBPIXEL_MASK
                                                        andi    copying, copying, CYCLE_COPY
        vmrg    step, step, place.h1
                                                        andi    new_tile, new_tile, KEY_LANES
        vmudm   factor_int, hidden, BIT9
                                                        mfc2    right, high.e2
        vmadn   factor_frac, zeros, zeros
                                                        mfc2    bottom, high.e6
        vmrg    coordinate, coordinate, FIRST_TEXEL
                                                        sll     t1, left, 12
        vmudh   subpixel, subpixel, BIT9
                                                        subu    t0, right, left

        # S and T move on by what the scissor hides, and T back by the top's fraction of a pixel.
        vmudh   discard, step, factor_int
                                                        blez    t0, commit_load
                                                        subu    t0, bottom, top
        vmadm   discard, step, factor_frac
                                                        blez    t0, commit_load
                                                        sll     right, right, 12
        vmadh   coordinate, coordinate, ONE
                                                        or      left, t1, top
        vmudm   subpixel, step, subpixel
                                                        or      right, right, bottom
        vmudh   copy_step, step, FOUR
                                                        bnez    new_tile, send_tile
                                                        xori    tile, tile, OTHER_TILE
write_rectangle:
                                                        sw      left, 4(out)
                                                        sb      tile, 4(out)
        vsub    first_t, coordinate, subpixel
        ssv     coordinate.e2, 8, out
        bnez    copying, adjust_for_copy
        slv     step.e3, 12, out
finish_rectangle:
        or      right, right, command
        sw      right, 0(out)
        ssv     first_t.e6, 10, out
        addiu   out, out, 16
        lui     load_sync, RDP_SYNC_LOAD

        # An object that is not visible comes here too: a load may have come first.
commit_load:
        j       flush_structure_if_full
        slt     t0, out, out_limit
endroutine

# Copy mode takes four texels a step, and includes the right and bottom edges.
routine adjust_for_copy
        mfc2    t0, copy_step.e2
        addiu   right, right, -(4 << 12 | 4)
        addiu   t1, bottom, -4
        or      t1, t1, right
        or      t2, t1, t0
        bgez    t2, finish_rectangle
        sh      t0, 12(out)
        bltz    t1, commit_load                 # it ends within the first pixel
        forget_tile

        # The four always run forwards, so a flip must go through the mirror of a tile of its own.
        bnez    new_tile, 1f
        li      new_tile, KEY_LANES
        addiu   right, right, 4 << 12 | 4
        j       send_tile
        li      ra, %lo(write_rectangle)
1:      lh      t1, 8(out)
        lw      t2, 4 - TILE_BYTES(out)
        subu    t0, zero, t0
        nor     t1, t1, zero
        sh      t0, 12(out)
        sh      t1, 8(out)
        ori     t2, t2, MIRROR_S | WIDEST_MASK_S
        b       finish_rectangle
        sw      t2, 4 - TILE_BYTES(out)
endroutine
