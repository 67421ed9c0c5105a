# ObjRectangle and ObjRectangleR. Vectors are laid out as in object.s.

# The position is the matrix's, plus the sprite's divided by the base scale.
routine draw_rectangle_r
        vector base, 20
        vector scale_int, 21
        vector scale_frac, 22
        check   rectangle_r
                                                        lsv     base.e0, MATRIX + MATRIX_BASE_X
                                                        lsv     base.e4, MATRIX + MATRIX_BASE_Y
                                                        ldv     place.e0, 0, object
        vor     nudge, zeros, RECTANGLE_NUDGE
                                                        ldv     place.e4, 8, object
        vor     grid, zeros, GRID
                                                        li      ra, %lo(send_rectangle)
        vrcp    inverse_frac.e2, base.e0
        vrcph   inverse_int.e2, zeros.e0
        vrcp    inverse_frac.e6, base.e4
        vrcph   inverse_int.e6, zeros.e0
        vmudm   scale_int, place, base.h0
        vmadn   scale_frac, zeros, zeros
        vmudm   factor_int, place, BIT11
        vmadn   factor_frac, zeros, zeros
        vaddc   inverse_frac, inverse_frac, inverse_int
        vadd    inverse_int, inverse_int, zeros
        vmudl   discard, scale_frac, BIT6
        vmadn   scale_int, scale_int, BIT6
        vmudl   discard, inverse_frac, factor_frac.h0
        vmadm   discard, inverse_int, factor_frac.h0
                                                        lsv     place.e0, MATRIX + MATRIX_X
        vmadn   offset_frac, inverse_frac, factor_int.h0
                                                        lsv     place.e4, MATRIX + MATRIX_Y
        vmadh   offset_int, inverse_int, factor_int.h0
        vmov    place.e1, scale_int.e1
                                                        j       measure_object
        vmov    place.e5, scale_int.e5
endroutine

routine draw_rectangle
        check   rectangle
                                                        ldv     place.e0, 0, object
        vor     nudge, zeros, RECTANGLE_NUDGE
                                                        ldv     place.e4, 8, object
        vor     grid, zeros, GRID
        vor     offset_int, zeros, zeros
                                                        jal     measure_object
        vor     offset_frac, zeros, zeros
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
        scalar top, 14
        scalar bottom, 15
        scalar copying, 17
        vge     low, start, scissor.h0
                                                        lbu     copying, %lo(OTHER_MODES + 1)(zero)
        vlt     high, end, scissor.h1
        vsub    step, zeros, place.h1
        vadd    coordinate, texels, FLIPPED_TEXEL
        vsub    hidden, low, start
                                                        mfc2    left, low.e2
        vand    subpixel, low, SUBPIXEL_MASK
                                                        mfc2    right, high.e2
        vne     discard, flipped, zeros
        vmrg    step, step, place.h1
                                                        andi    copying, copying, CYCLE_COPY
        vmrg    coordinate, coordinate, FIRST_TEXEL
                                                        mfc2    top, low.e6
        vmudm   factor_int, hidden, BIT9
                                                        mfc2    bottom, high.e6
        vmadn   factor_frac, zeros, zeros
                                                        subu    t0, right, left
        vmudh   subpixel, subpixel, BIT9
                                                        blez    t0, commit_load
                                                        subu    t0, bottom, top

        # S and T move on by what the scissor hides, and T back by the top's fraction of a pixel.
        vmudh   discard, coordinate, ONE
                                                        blez    t0, commit_load
                                                        sll     left, left, 12
        vmadm   discard, step, factor_frac
                                                        or      left, left, top
        vmadh   coordinate, step, factor_int
                                                        or      left, left, tile
        vmudm   subpixel, step, subpixel
                                                        beqz    plain, 3f
                                                        sll     right, right, 12
1:                                                      ssv     step.e2, TILE_BYTES + 12, out
                                                        ssv     step.e6, TILE_BYTES + 14, out
                                                        bnez    copying, adjust_for_copy
                                                        ssv     coordinate.e2, TILE_BYTES + 8, out
2:                                                      lui     t0, RDP_RECTANGLE
        vsub    subpixel, coordinate, subpixel
                                                        or      right, right, bottom
                                                        or      right, right, t0
                                                        sw      right, TILE_BYTES(out)
                                                        sw      left, TILE_BYTES + 4(out)
                                                        ssv     subpixel.e6, TILE_BYTES + 10, out
                                                        addiu   out, out, TILE_BYTES + 16
                                                        lui     t0, OTHER_TILE
                                                        xor     tile, tile, t0
                                                        lui     load_sync, RDP_SYNC_LOAD

        # An object that is not visible comes here too: a load may have come first.
commit_load:
        j       flush_if_full
        slti    t0, out, OUTPUT_FULL

3:      j       adjust_tile
        li      ra, %lo(1b)

        # Copy mode takes four texels a step, and includes the right and bottom edges.
adjust_for_copy:
        lh      t0, TILE_BYTES + 12(out)
        addiu   right, right, -4 << 12
        addiu   bottom, bottom, -4
        or      t1, right, bottom
        bltz    t1, commit_load
        sll     t0, t0, 2
        bgez    t0, 2b
        sh      t0, TILE_BYTES + 12(out)

        # The four always run forwards, so a flip must go through the tile's mirror.
        lh      t1, TILE_BYTES + 8(out)
        lw      t2, 4(out)
        subu    t0, zero, t0
        nor     t1, t1, zero
        sh      t0, TILE_BYTES + 12(out)
        sh      t1, TILE_BYTES + 8(out)
        ori     t2, t2, MIRROR_S | WIDEST_MASK_S
        b       2b
        sw      t2, 4(out)
endroutine
