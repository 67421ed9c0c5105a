# ObjSprite: the object's corners go through the matrix and become two textured triangles.
#
# Corner 0 is the top one and corner 3 the bottom one; corner 1 differs from the top in T, corner 2
# in S. The top and the two side corners make one triangle, the sides and the bottom the other. Both
# are set up at once, one in each half of the vectors. With their corners H, M and L from the top
# down, the lanes of a half hold either the edges HL, HM and ML, or the gradients dS/dx, dT/dx,
# dS/dy and dT/dy. Lanes are moved about by multiplying with vectors of 0 and 1.

        .set TRIANGLE_YL, 2
        .set TRIANGLE_YM, 4
        .set TRIANGLE_YH, 6
        .set TRIANGLE_ML, 8             # each edge: X and its slope, both 16.16
        .set TRIANGLE_HL, 16
        .set TRIANGLE_HM, 24
        .set TRIANGLE_START, 32         # each of these: the whole parts of S, T and W
        .set TRIANGLE_DX, 40
        .set TRIANGLE_DE, 64
        .set TRIANGLE_DY, 72
        .set FRACTIONS, 16              # and their fractions, this much further on
        .set TRIANGLE_BYTES, 96

routine obj_load_tx_sprite
        load_first
endroutine

routine obj_sprite
        vector matrix, 20
        vector origin, 21
        vector downward, 22             # C and D: negative where the far end of an axis is higher
        check   sprite
                                                        ldv     key, SPRITE_STRIDE, object
        vor     nudge, zeros, SPRITE_NUDGE
                                                        ldv     place.e0, 0, object
        vor     grid, zeros, MINUS_ONE
                                                        ldv     place.e4, 8, object
        vor     offset_int, zeros, zeros
                                                        lqv     downward, MATRIX
        vor     offset_frac, zeros, zeros
                                                        li      turned, 1
                                                        j       measure_object
                                                        ldv     downward.e2, MATRIX + MATRIX_C
endroutine

# Finds the four corners on screen, and which of them lie beyond each side of the scissor.
routine find_corners
        vector near, 7                  # the top corner, before the matrix
        vector far, 8
        vector xs, 9
        vector ys, 10
        vector corners, 11              # four X, then four Y
        vector from_top, 12
        vector to_bottom, 19
        vector bounds, 23
        vector sweep, 24                # how S and T change from the top corner: S, T, S, T...
        scalar order, 2                 # 0 or 64: see FROM_1
        scalar upper, 3                 # the two triangles in OUTPUT
        scalar lower, 15
                                                        cfc2    new_tile, VCC
        vlt     discard, downward, zeros
                                                        lqv     origin, PLACEMENT
        vmrg    near, end, start
                                                        lqv     matrix, MATRIX
        vmrg    far, start, end
                                                        lqv     bounds, CULL_MARGIN
        vsub    sweep, zeros, texels
                                                        andi    new_tile, new_tile, KEY_LANES
        vor     downward, downward, ONE
                                                        lqv     to_bottom, TO_BOTTOM
        vadd    origin, origin, ORIGIN_NUDGE
        vmudh   discard, front, near.e2
        vmadh   xs, back, far.e2
        vmudh   discard, even, near.e6
        vmadh   ys, odd, far.e6
        vand    origin, origin, GRID
        vmudm   discard, xs, matrix.h1
        vmadh   discard, xs, matrix.h0
        vmadm   discard, ys, matrix.h3
        vmadh   discard, ys, matrix.h2
        vmadh   corners, ones, origin.h0
        vne     discard, flipped, zeros
        vmrg    sweep, sweep, texels

        vadd    bounds, bounds, scissor
        vlt     discard, corners, corners.e5    # lane 6: is corner 2 above corner 1?
                                                        cfc2    order, VCC
                                                        lqv     from_top, FROM_TOP
        vabs    sweep, downward, sweep
                                                        andi    order, order, 1 << 6
        vge     discard, corners, bounds.h0
                                                        cfc2    t0, VCC
        vlt     discard, corners, bounds.h1
        vmudh   discard, even, sweep.e2
                                                        cfc2    t1, VCC
        vmadh   sweep, odd, sweep.e6
endroutine

# Leaves if all four corners lie beyond one side. Else sends the tile.
# In: corners, order; t0 and t1, a bit for each corner and side. Out: from_x, from_y, to_y, dx, dy.
routine find_edges
        vector from_y, 7
        vector to_y, 8
        vector from_x, 9
        vector to_x, 10
        vector from_1, 13
        vector from_2, 14
        vector to_1, 15
        vector to_2, 18
        vector dx, 20
        vector dy, 21
        vector minus_dy, 22
                                                        lqv     from_1, FROM_1, order
                                                        lqv     from_2, FROM_2, order
                                                        lqv     to_1, TO_1, order
        vmudh   discard, from_top, corners.e4
                                                        lqv     to_2, TO_2, order
                                                        sll     t0, t0, 8
        vmadh   discard, from_1, corners.e5
        vmadh   from_y, from_2, corners.e6
                                                        or      t0, t0, t1
        vmudh   discard, to_1, corners.e5
                                                        addiu   t1, t0, -0x1111       # a borrow shows four clear bits
        vmadh   discard, to_2, corners.e6
                                                        nor     t0, t0, zero
        vmadh   to_y, to_bottom, corners.e7
                                                        and     t0, t0, t1
        vmudh   discard, from_top, corners.e0
                                                        andi    t0, t0, 0x8888
        vmadh   discard, from_1, corners.e1
                                                        li      ra, %lo(1f)
        vmadh   from_x, from_2, corners.e2
                                                        bnez    t0, commit_load
        vmudh   discard, to_1, corners.e1
        vmadh   discard, to_2, corners.e2
        vmadh   to_x, to_bottom, corners.e3
                                                        bnez    new_tile, send_tile
                                                        xori    tile, tile, OTHER_TILE
1:      vsub    dy, to_y, from_y
                                                        move    upper, out
        vsub    minus_dy, from_y, to_y
                                                        addiu   lower, out, TRIANGLE_BYTES
        vsub    dx, to_x, from_x
                                                        ssv     from_y.e0, TRIANGLE_YH, upper
                                                        ssv     from_y.e4, TRIANGLE_YH, lower
        vand    from_y, from_y, THREE           # from here on, only H's fraction of a pixel matters
                                                        ssv     to_y.e0, TRIANGLE_YL, upper
endroutine

# The reciprocals of each edge's height and of each triangle's area. A large area is scaled down
# further first; `precision` holds that multiplier, and the 16.16 one that undoes it.
# Out: slope_*, rewind_*, per_area_*, precision, along_*, bias; the triangles' first two bytes in OUTPUT.
routine find_slopes
        vector area_int, 8
        vector area_frac, 10
        vector precision, 11
        vector magnitude, 12
        vector large_area, 13
        vector sevens, 14
        vector flat, 15
        vector slope_int, 16
        vector slope_frac, 17
        vector rewind_int, 18           # minus H's fraction of a pixel, for HL and HM or S and T
        vector rewind_frac, 19
        vector along_hl, 12             # for send_triangles
        vector along_hm, 13
        vector bias, 22
        vector per_area_int, 23
        vector per_area_frac, 14
        vrcp    slope_frac.e0, dy.e0
                                                        ssv     to_y.e1, TRIANGLE_YM, upper
        vrcph   slope_int.e0, zeros.e0
                                                        ssv     to_y.e4, TRIANGLE_YL, lower
        vrcp    slope_frac.e1, dy.e1
                                                        ssv     to_y.e5, TRIANGLE_YM, lower
        vrcph   slope_int.e1, zeros.e0
                                                        lqv     sevens, SEVENS
        vmudh   discard, dx, dy.h1
                                                        lqv     precision, SMALL_AREA
        vmadh   discard, minus_dy, dx.h1
                                                        lqv     large_area, LARGE_AREA
        vsar    area_int, ACC_HIGH
                                                        lqv     rewind_frac, QUARTER_BACK
        vsar    area_frac, ACC_MID
                                                        ori     t2, tile, RDP_TRIANGLE
        vrcp    slope_frac.e2, dy.e2
                                                        addiu   out, lower, TRIANGLE_BYTES
        vrcph   slope_int.e2, zeros.e0
                                                        lui     load_sync, RDP_SYNC_LOAD
        vabs    magnitude, area_int, area_int
        vlt     discard, area_int, zeros
                                                        cfc2    t0, VCC
        vrcp    slope_frac.e4, dy.e4
        vrcph   slope_int.e4, zeros.e0
        vlt     discard, sevens, magnitude.h0
        vmrg    precision, large_area, precision
                                                        sll     t1, t0, 7
        vrcp    slope_frac.e5, dy.e5
                                                        andi    t1, t1, 0x80
        vrcph   slope_int.e5, zeros.e0
                                                        or      t1, t1, t2
        vrcp    slope_frac.e6, dy.e6
                                                        sh      t1, 0(upper)
        vrcph   slope_int.e6, zeros.e0
                                                        sll     t0, t0, 3
        vmudl   discard, area_frac, precision.h0
                                                        andi    t0, t0, 0x80
        vmadm   area_int, area_int, precision.h0
                                                        or      t0, t0, t2
        vmadn   area_frac, zeros, zeros
                                                        sh      t0, 0(lower)

        # 2^32 / dy. Where that does not fit, for a height of 0 or 1, the low half is `flat`.
        vmudn   flat, dy, BIT14
                                                        lqv     along_hl, ALONG_HL, order
        vmudn   discard, slope_frac, TWO
                                                        lqv     along_hm, ALONG_HM, order
        vmadn   discard, slope_int, TWO
                                                        lqv     bias, BIAS_LIMITS
        vmadh   slope_int, slope_int, TWO
        vsar    slope_frac, ACC_LOW
        vnor    flat, flat, zeros
        vrcph   discard.e0, area_int.e0
        vrcpl   per_area_frac.e0, area_frac.e0
        vlt     discard, dy, TWO
        vmrg    slope_frac, flat, slope_frac
        vrcph   per_area_int.e0, area_int.e4
        vrcpl   per_area_frac.e4, area_frac.e4
        vrcph   per_area_int.e4, zeros.e0

        vmudm   discard, dx, slope_frac
        vmadh   discard, dx, slope_int
        vsar    slope_int, ACC_HIGH
        vsar    slope_frac, ACC_MID
        vmudn   rewind_frac, from_y, rewind_frac
        vmadh   rewind_int, zeros, zeros
endroutine

# Writes the edges, each taken back to the top of H's pixel row, and the texture's gradients.
routine send_triangles
        vector across_hm, 7             # dy, dy, dx, dx of the edge
        vector across_hl, 8
        vector coarse_frac, 15
        vector x_int, 22
        vector x_frac, 10
        vector cross_int, 7
        vector cross_frac, 8
        vector gradient_high, 7
        vector gradient_int, 12
        vector gradient_frac, 13
        vector at_h, 9
        vector at_top, 15
        vector down_int, 7              # the gradient along HL
        vector down_frac, 8
        vector first_int, 20
        vector first_frac, 21
        vmudh   discard, front, dy.h1
        vmadh   across_hm, back, dx.h1
        vmudh   discard, front, dy.h0
                                                        ssv     slope_int.e0, TRIANGLE_HL + 4, upper
        vmadh   across_hl, back, dx.h0
                                                        ssv     slope_frac.e0, TRIANGLE_HL + 6, upper
        vmudh   along_hl, along_hl, sweep
                                                        ssv     slope_int.e1, TRIANGLE_HM + 4, upper
        vmudh   along_hm, along_hm, sweep
                                                        ssv     slope_frac.e1, TRIANGLE_HM + 6, upper
        vand    coarse_frac, slope_frac, WHOLE_PIXELS
                                                        ssv     slope_int.e2, TRIANGLE_ML + 4, upper
        vlt     discard, bias, dx.h0
                                                        ssv     slope_frac.e2, TRIANGLE_ML + 6, upper
        vmrg    bias, ones, zeros
                                                        ssv     slope_int.e4, TRIANGLE_HL + 4, lower
        vmudh   discard, across_hm, along_hl
                                                        ssv     slope_frac.e4, TRIANGLE_HL + 6, lower
        vmadh   discard, across_hl, along_hm
                                                        ssv     slope_int.e5, TRIANGLE_HM + 4, lower
        vsar    cross_int, ACC_HIGH
                                                        ssv     slope_frac.e5, TRIANGLE_HM + 6, lower
        vsar    cross_frac, ACC_MID

        # x = from_x / 4 + slope * rewind + bias
                                                        ssv     slope_int.e6, TRIANGLE_ML + 4, lower
        vmudl   discard, coarse_frac, rewind_frac
                                                        ssv     slope_frac.e6, TRIANGLE_ML + 6, lower
        vmadm   discard, slope_int, rewind_frac
        vmadn   discard, coarse_frac, rewind_int
        vmadh   discard, slope_int, rewind_int
        vmadm   discard, from_x, BIT14
                                                        lqv     at_h, AT_H, order
        vmadn   x_frac, bias, ONE
        vmadh   x_int, zeros, zeros

        # gradient = cross / area, in 48 bits until the area's scaling is undone
        vmudl   discard, cross_frac, per_area_frac.h0
        vmadm   discard, cross_int, per_area_frac.h0
        vmadn   discard, cross_frac, per_area_int.h0
                                                        ssv     x_frac.e0, TRIANGLE_HL + 2, upper
        vmadh   discard, cross_int, per_area_int.h0
                                                        ssv     x_int.e0, TRIANGLE_HL, upper
        vsar    gradient_frac, ACC_LOW
                                                        ssv     x_frac.e1, TRIANGLE_HM + 2, upper
        vsar    gradient_int, ACC_MID
                                                        ssv     x_int.e1, TRIANGLE_HM, upper
        vsar    gradient_high, ACC_HIGH
                                                        ssv     x_frac.e2, TRIANGLE_ML + 2, upper
        vlt     at_top, sweep, zeros
                                                        ssv     x_int.e2, TRIANGLE_ML, upper
        vmudl   discard, gradient_frac, precision.h1
                                                        ssv     x_frac.e4, TRIANGLE_HL + 2, lower
        vmadn   discard, gradient_int, precision.h1
                                                        ssv     x_int.e4, TRIANGLE_HL, lower
        vmadh   discard, gradient_high, precision.h1
                                                        ssv     x_frac.e5, TRIANGLE_HM + 2, lower
        vmadn   discard, gradient_frac, precision.h2
                                                        ssv     x_int.e5, TRIANGLE_HM, lower
        vmadh   discard, gradient_int, precision.h2
                                                        ssv     x_frac.e6, TRIANGLE_ML + 2, lower
        vsar    gradient_frac, ACC_LOW
                                                        ssv     x_int.e6, TRIANGLE_ML, lower
        vsar    gradient_int, ACC_MID
        vmudh   discard, ones, FIRST_TEXEL
        vmadh   discard, at_top, MINUS_ONE
        vmadh   at_h, at_h, sweep
        vand    gradient_frac, gradient_frac, EIGHTS

        # down = d/dy + d/dx * the slope of HL. W's places get whatever the next lane holds.
                                                        sdv     gradient_int.e0, TRIANGLE_DX, upper
        vmudh   discard, even, gradient_int.h2
                                                        sdv     gradient_int.e2, TRIANGLE_DY, upper
        vmadh   discard, odd, gradient_int.h3
                                                        sdv     gradient_int.e4, TRIANGLE_DX, lower
        vmadm   discard, gradient_int, slope_frac.h0
                                                        sdv     gradient_int.e6, TRIANGLE_DY, lower
        vmadh   discard, gradient_int, slope_int.h0
                                                        sdv     gradient_frac.e0, TRIANGLE_DX + FRACTIONS, upper
        vmadm   discard, even, gradient_frac.h2
                                                        sdv     gradient_frac.e2, TRIANGLE_DY + FRACTIONS, upper
        vmadm   discard, odd, gradient_frac.h3
                                                        sdv     gradient_frac.e4, TRIANGLE_DX + FRACTIONS, lower
        vmadl   discard, gradient_frac, slope_frac.h0
                                                        sdv     gradient_frac.e6, TRIANGLE_DY + FRACTIONS, lower
        vmadn   discard, gradient_frac, slope_int.h0
        vsar    down_frac, ACC_LOW
        vsar    down_int, ACC_MID

        # first = at_h + down * rewind
        vmudh   discard, at_h, ONE
        vmadl   discard, down_frac, rewind_frac
                                                        sdv     down_frac.e0, TRIANGLE_DE + FRACTIONS, upper
        vmadn   discard, down_frac, rewind_int
                                                        sdv     down_frac.e4, TRIANGLE_DE + FRACTIONS, lower
        vmadm   discard, down_int, rewind_frac
        vmadh   discard, down_int, rewind_int
        vsar    first_int, ACC_MID
        vsar    first_frac, ACC_LOW
                                                        slt     t0, out, out_limit
                                                        sdv     down_int.e0, TRIANGLE_DE, upper
                                                        sdv     down_int.e4, TRIANGLE_DE, lower
                                                        sdv     first_int.e0, TRIANGLE_START, upper
                                                        sdv     first_int.e4, TRIANGLE_START, lower
                                                        sdv     first_frac.e0, TRIANGLE_START + FRACTIONS, upper
                                                        j       flush_structure_if_full
                                                        sdv     first_frac.e4, TRIANGLE_START + FRACTIONS, lower
endroutine
