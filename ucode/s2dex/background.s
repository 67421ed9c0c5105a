# BgRectCopy and BgRect1Cyc: from the structure to a plan of strips, which strips.s carries out.
#
# X is in lane 1 of each vector and Y in lane 5. Positions are in quarter pixels and texture
# coordinates in 1/32 texel. A word is 8 bytes.

        vector frame, 7                 # the structure's first 16 bytes
        vector scale, 8
        vector shown, 9                 # the frame's size before the scissor
        vector start, 10                # and its edges
        vector end, 11
        vector bounds, 12               # the scissor
        vector flip, 13                 # 1 for X if flipped, else 0
        vector unscale_int, 14          # 2^26 / scale
        vector unscale_frac, 15
        vector texel_int, 16            # texture units to a quarter pixel
        vector texel_frac, 17

        .set WORD_SHIFT, 9              # less the texel size: from a texture coordinate to a word
        .set MOST_WASTED_WORDS, 16              # a burst, which a row of LoadTile may cost besides

        scalar word_shift, 2            # that difference
        scalar scroll, 3                # imageX
        scalar rise, 3                  # and then how far down the image the clipped frame starts
        scalar words, 4                 # to load from each row
        scalar line, 5                  # and to set aside for it in TMEM
        scalar size, 6                  # of a texel, as in the structure
        scalar across, 7                # texels from the first word loaded to the last one shown
        scalar extra_rows, 7            # and then as in the plan
        scalar row_words, 12
        scalar seam_words, 13

routine bg_rect_copy
        fetch_ahead
                                                        lqv     frame, 0, object
                                                        lsv     flip.e0, BG_FLIP, object
        vand    start, frame, WHOLE_PIXELS
        vand    bounds, scissor, WHOLE_PIXELS
                                                        lhu     scroll, BG_IMAGE_X(object)
        vand    texel_int, flip_bits, ONE
                                                        lhu     rows, BG_TMEM_H(object)
        vor     scale, zeros, UNIT_SCALE
                                                        lhu     line, BG_TMEM_W(object)
        vor     end, zeros, start.h3
                                                        andi    scroll, scroll, -32 & 0xFFFF
        vor     start, zeros, start.h2
                                                        srl     rows, rows, 2
        vand    flip, texel_int, flip.e0
                                                        beqz    rows, no_background
                                                        sh      zero, PLAN_EXTRA_ROWS(zero)
                                                        jal     clip_frame
        vadd    end, end, start

        # Copy mode takes four texels a step, and includes the right and bottom edges.
        li32    t0, 4 * 1024 << 16 | 1024
        sw      t0, PLAN_DS(zero)
        addiu   rectangle_w0, rectangle_w0, -(4 << 12 | 4)

        addiu   words, across, -1
        srlv    words, words, word_shift
        addiu   words, words, 1
        srl     rise, rise, 5
        addu    row, row, rise
        jal     plan_loads
        li      extra_rows, 0                   # which leaves `hidden` 0 too

        # A block has whole rows, and is no gain where much of each is not shown.
        lbu     kind, BG_LOAD(object)
        subu    t0, row_words, words
        slti    t0, t0, MOST_WASTED_WORDS + 1
        sll     step, rows, 10
        sll     position, top, 10
        addu    kind, kind, t0
        addiu   kind, kind, -(BG_BY_BLOCK + 1)
        bnez    kind, start_tile_strips
        li      kind, COPIED_BY_TILE

        # Each strip comes as one block, which wants a tile with no line.
        lhu     t0, BG_BLOCK_TEXELS(object)
        lhu     t2, BG_BLOCK_STEP(object)
        li      kind, COPIED_BY_BLOCK
        ori     t0, t0, LOADING_TILE << 4
        sll     t0, t0, 12
        or      t0, t0, t2
        lui     t1, RDP_LOAD_BLOCK
        j       start_strips
        lui     t2, RDP_TILE | RDP_16_BITS
endroutine

routine bg_rect_1cyc
        vector span, 18                 # texels across the whole frame, in lane 3
        vector cut, 19
        vector a_int, 20                # factors, and then their products
        vector a_frac, 21
        scalar wide, 2                  # 1 for 32-bit texels, else 0
        fetch_ahead
                                                        lsv     scale.e1, BG_SCALE_W, object
                                                        lsv     scale.e5, BG_SCALE_H, object
        vand    texel_int, flip_bits, ONE
                                                        lqv     frame, 0, object
        vor     bounds, scissor, zeros
                                                        lsv     flip.e0, BG_FLIP, object
        vrcp    unscale_frac.e1, scale.e1
                                                        lhu     scroll, BG_IMAGE_X(object)
        vrcph   unscale_int.e1, zeros.e0
        vrcp    unscale_frac.e5, scale.e5
        vrcph   unscale_int.e5, zeros.e0
        vand    flip, texel_int, flip.e0
        vmudn   discard, ones, ONE
        vmadl   discard, unscale_frac, BIT11
        vmadm   unscale_int, unscale_int, BIT11
        vmadn   unscale_frac, zeros, zeros

        # The frame is cut to just under the scaled image: on the left, if it is flipped.
        vmudh   discard, ones, MINUS_ONE
        vmadh   discard, frame, unscale_int
        vmadm   shown, frame, unscale_frac
        vand    shown, shown, WHOLE_PIXELS
        vlt     shown, shown, frame.h3
        vsub    cut, shown, frame.h3
        vsub    start, zeros, flip
        vmudh   discard, ones, frame.h2
        vmadh   start, start, cut
                                                        jal     clip_frame
        vmadh   end, shown, ONE

        # A strip holds the whole frame's width, clipped or not, so that strips never shift.
        vmudm   discard, frame, texel_frac.h1
                                                        lbu     extra_rows, %lo(OBJECT_MODE)(zero)
        vmadh   span, frame, texel_int.h1
                                                        lhu     t1, BG_IMAGE_W(object)
        andi    extra_rows, extra_rows, BILERP
        sll     t0, extra_rows, 2
        mfc2    words, span.e3
        sll     t1, t1, 3
        addu    words, words, t0
        slt     t0, t1, words
        beqz    t0, 1f
        srl     extra_rows, extra_rows, 3
        move    words, t1
1:      addiu   words, words, -1
        srav    words, words, word_shift
        addiu   t0, size, 1
        srl     wide, t0, 2                     # 32-bit texels go in pairs of words
        addiu   words, words, 1
        or      words, words, wide
        addiu   words, words, 1

        # rows = TMEM / words, where a palette takes half of TMEM
                                                        mtc2    words, span.e1
                                                        lbu     t0, BG_FORMAT(object)
                                                        srlv    line, words, wide
                                                        sh      extra_rows, PLAN_EXTRA_ROWS(zero)
        vrcp    discard.e1, span.e1
                                                        xori    t0, t0, FORMAT_CI
        vrcph   span.e1, zeros.e0
                                                        sltiu   t0, t0, 1
                                                        mfc2    rows, span.e1
                                                        addiu   t0, t0, 6
                                                        srlv    rows, rows, t0
                                                        subu    rows, rows, extra_rows
                                                        assert  BAD_TMEM_RANGE, rows, gtz
                                                        blez    rows, no_background
                                                        ssv     scale.e1, PLAN_DS, zero
                                                        jal     plan_loads
                                                        ssv     scale.e5, PLAN_DT, zero
        beqz    wide, 2f
        lw      t0, PLAN_IMAGE(zero)

        # 32-bit texels are loaded as what they are, two to a word.
        lw      t1, PLAN_TILE_WORD(zero)
        lui     t2, RDP_32_BITS ^ RDP_16_BITS
        sll     t3, row_words, 1
        subu    t0, t0, t3
        or      t0, t0, t2
        sw      t0, PLAN_IMAGE(zero)
        or      t1, t1, t2
        sw      t1, PLAN_TILE_WORD(zero)
        li      t0, 15
        sh      t0, PLAN_WORD_SHIFT(zero)

        # Strips are counted from imageYorig. Lane 0 turns a strip's rows into lines, and lane 1
        # the rows from there to the frame's top.
2:      lw      t2, BG_ORIGIN(object)
        sll     t0, rows, 10
        srl     t1, rows, 6
        mtc2    t0, a_frac.e0
        mtc2    t1, a_int.e0
        subu    t0, rise, t2
        srl     t1, t0, 16
        mtc2    t0, a_frac.e1
        mtc2    t1, a_int.e1
        vmudm   line_int, scale, BIT11
                                                        sra     t2, t2, 5
        vmadn   line_frac, zeros, zeros
        vmudl   discard, a_frac, unscale_frac.e5
                                                        sll     position, top, 10
        vmadm   discard, a_int, unscale_frac.e5
        vmadn   discard, a_frac, unscale_int.e5
        vsar    a_frac, ACC_LOW
        vmadh   discard, a_int, unscale_int.e5
        vsar    a_int, ACC_MID
                                                        addu    row, row, t2
        ssv     a_frac.e1, PRODUCTS + 6, zero
        ssv     a_frac.e0, PRODUCTS + 2, zero
        ssv     a_int.e0, PRODUCTS, zero
        lw      step, PRODUCTS(zero)
        ssv     a_int.e1, PRODUCTS + 4, zero
        lw      t0, PRODUCTS + 4(zero)
        mtc2    rows, a_int.e1
        blez    step, commit_background
        sra     t0, t0, 5
        sll     t0, t0, 10

        # The strip that the top lies in, and how far down it. Its row is near the image's, however
        # far off imageYorig is, so 16 bits will do.
        jal     divide
        move    t1, step
        subu    position, position, t0
        addiu   t0, t0, 1023
        srl     t0, t0, 10
        mtc2    t2, a_frac.e1
        mtc2    t0, a_frac.e5
        vmudn   a_int, a_frac, a_int
        vmudl   discard, a_frac, line_frac
        vmadn   a_frac, a_frac, line_int
                                                        mfc2    t0, a_int.e1
        li      kind, SCALED
        addu    row, row, t0
        sll     row, row, 16
        sra     row, row, 16
        j       start_tile_strips
        mfc2    hidden, a_frac.e5
endroutine

no_background:
        j       after_structure
        nop

# Clips the frame to the scissor, and leaves for the next command if nothing remains.
# In: scale, start, end, bounds, flip, scroll.
# Out: texel_*, size, word_shift, across, rise, row_words, seam_words, top, last_line, rectangle_w0,
# rectangle_w1; row_end, the image's rows; row, how often the scroll has passed the end of a row;
# PLAN_IMAGE_ADDRESS, PLAN_S, PLAN_T. Clobbers words.
routine clip_frame
        vector low, 20                  # the frame within the scissor
        vector high, 21
        vector extent, 22
        scalar width, 9
        scalar address, 13
        scalar flipped, 4
                                                        lw      address, BG_IMAGE(object)
        vge     low, start, bounds.h0
                                                        lbu     size, BG_SIZE(object)
                                                        lhu     width, BG_IMAGE_W(object)
        vlt     high, end, bounds.h1
        vmudm   texel_int, scale, BIT9
        vmadn   texel_frac, zeros, zeros
                                                        lhu     row_end, BG_IMAGE_H(object)
        vsub    start, low, start
                                                        srl     t0, address, 22
        vne     discard, flip, zeros
                                                        andi    t0, t0, 0x3C
                                                        lw      t0, %lo(SEGMENTS)(t0)
        vsub    end, end, high
                                                        mfc2    rectangle_w1, low.e1
        vsub    extent, high, low
                                                        sllv    row_words, width, size
                                                        addu    address, address, t0
                                                        mfc2    rectangle_w0, high.e1
        vmrg    cut, end, start
                                                        mfc2    top, low.e5
        vmudm   discard, extent, texel_frac
                                                        srl     row_words, row_words, 6
                                                        subu    t0, rectangle_w0, rectangle_w1
                                                        mfc2    last_line, extent.e5
        vmadh   extent, extent, texel_int
                                                        blez    t0, no_background
                                                        srl     width, width, 2
        vmudm   discard, cut, texel_frac
                                                        sra     last_line, last_line, 2
        vmadh   cut, cut, texel_int
                                                        blez    last_line, no_background
        srl     row_end, row_end, 2
        srl     top, top, 2
        sll     width, width, 5
        mfc2    t0, cut.e1
        mfc2    row, cut.e5
        lhu     t3, BG_IMAGE_Y(object)
        addu    t0, t0, scroll
        sltu    t2, t0, width
        addu    rise, t3, row
        beqz    t2, 3f
        li      row, 0

        # Whole words of the scroll go into the image's address, and the rest into S.
1:      mfc2    across, extent.e1
        mfc2    flipped, flip.e1
        li      word_shift, WORD_SHIFT
        subu    word_shift, word_shift, size
        srlv    t2, t0, word_shift
        sll     t1, t2, 3
        addu    address, address, t1
        and     address, address, address_mask
        sw      address, PLAN_IMAGE_ADDRESS(zero)
        subu    seam_words, row_words, t2
        sllv    t2, t2, word_shift
        subu    t0, t0, t2
        bnez    flipped, 4f
        addu    across, across, t0
2:      sll     t0, t0, 16
        sw      t0, PLAN_S(zero)
        addu    last_line, last_line, top
        sll     rectangle_w0, rectangle_w0, 12
        lui     t0, RDP_RECTANGLE
        jr      ra
        or      rectangle_w0, rectangle_w0, t0

3:      beqz    width, no_background
        move    words, ra
        jal     divide
        nop
        move    row, t2
        b       1b
        move    ra, words

4:      b       2b
        subu    t0, zero, across                # the tile mirrors what is negative
endroutine

# Fills in most of the plan, for texels of up to 16 bits, and sends the tile to draw with.
# In: words, line, size, extra_rows, row_words, seam_words, row_end.
# Out: row_end, rectangle_w1, tile. Clobbers t0-t3, line.
routine plan_loads
        sll     t0, row_words, 3
        sh      t0, PLAN_ROW_BYTES(zero)
        sh      words, PLAN_WORDS(zero)
        sh      seam_words, PLAN_SEAM_WORDS(zero)
        sh      row_end, PLAN_IMAGE_ROWS(zero)
        li      t0, 16
        sh      t0, PLAN_WORD_SHIFT(zero)

        # The image's last row is on the seam if it runs on into the first.
        slt     t0, seam_words, words
        subu    row_end, row_end, t0
        subu    row_end, row_end, extra_rows

        sll     t0, row_words, 2
        lui     t1, RDP_TEXTURE_IMAGE | RDP_16_BITS
        addu    t0, t0, t1
        addiu   t0, t0, -1
        sw      t0, PLAN_IMAGE(zero)

        sh      line, PLAN_LINE(zero)
        sll     line, line, 9
        lui     t0, RDP_TILE | RDP_16_BITS
        or      t0, t0, line
        sw      t0, PLAN_TILE_WORD(zero)

                                                        lbu     t0, BG_FORMAT(object)
        forget_tile
                                                        lbu     t1, BG_PALETTE + 1(object)
        xori    tile, tile, OTHER_TILE
        sll     t3, tile, 24
        sll     t0, t0, 2
        or      t0, t0, size
        ori     t0, t0, RDP_TILE >> 3
        sll     t0, t0, 19
        or      t0, t0, line
        sw      t0, 0(out)
        andi    t1, t1, 15
        sll     t1, t1, 16
        ori     t1, t1, (MIRROR_S | WIDEST_MASK_S | WIDEST_MASK_T) >> 4
        sll     t1, t1, 4
        or      t1, t1, t3
        sw      t1, 4(out)
        lui     t0, RDP_TILE_SIZE
        sw      t0, 8(out)
        sw      t3, 12(out)
        sll     rectangle_w1, rectangle_w1, 12
        or      rectangle_w1, rectangle_w1, t3
        jr      ra
        addiu   out, out, 16
endroutine
