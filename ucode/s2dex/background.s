# BgRectCopy and BgRect1Cyc: from the structure to a plan of strips, which strips.s carries out.
#
# X is in lane 1 of each vector and Y in lane 5. Positions are in quarter pixels and texture
# coordinates in 1/32 texel. A word is 8 bytes.

        vector frame, 7                 # the structure's first 16 bytes
        vector scale, 8
        vector shown, 9                 # the frame's size before the scissor
        vector grid, 10                 # a mask for positions
        vector low, 11                  # the frame within the scissor
        vector high, 12
        vector span, 13                 # texels across the whole frame, in lane 3
        vector unscale_int, 14          # 2^26 / scale
        vector unscale_frac, 15

        .set WORD_SHIFT, 9              # less the texel size: from a texture coordinate to a word

        scalar words, 4                 # to load from each row
        scalar line, 5                  # and to set aside for it, before 32-bit texels are split
        scalar size, 6                  # of a texel, as in the structure
        scalar across, 7                # texels from the first word loaded to the last one shown
        scalar rise, 19                 # how far down the image the clipped frame starts

routine copy_background
                                                        lhu     t0, BG_IMAGE_X(object)
        vor     scale, zeros, UNIT_SCALE
                                                        lqv     frame, 0, object
        vor     grid, zeros, WHOLE_PIXELS
                                                        andi    t0, t0, -32 & 0xFFFF
        vand    frame, frame, WHOLE_PIXELS
                                                        sh      t0, BG_IMAGE_X(object)
                                                        jal     clip_frame
        vor     shown, zeros, frame.h3

        # Copy mode takes four texels a step, and includes the right and bottom edges.
        li      t0, 4 * 1024
        sh      t0, PLAN_DS(zero)
        addiu   rectangle_w0, rectangle_w0, -(4 << 12 | 4)
        sh      zero, PLAN_EXTRA_ROWS(zero)

        lhu     rows, BG_TMEM_H(object)
        lhu     line, BG_TMEM_W(object)
        li      t0, WORD_SHIFT
        subu    t0, t0, size
        addiu   words, across, -1
        srlv    words, words, t0
        addiu   words, words, 1
        srl     rows, rows, 2
        beqz    rows, no_background
        sll     step, rows, 10
        sll     position, top, 10
        srl     rise, rise, 5
        addu    row, row, rise
        jal     plan_loads
        li      hidden, 0

        lbu     t2, BG_LOAD(object)
        move    t0, rows
        xori    t2, t2, BG_BY_BLOCK
        bnez    t2, start_strips
        lhu     t1, PLAN_ROW_BYTES(zero)

        # Whole strips come as one block, which wants a tile with no line.
        jal     multiply
        sh      zero, PLAN_LOADING_TILE + 2(zero)
        lhu     t2, BG_BLOCK_STEP(object)
        lui     t1, RDP_LOAD_BLOCK
        sw      t1, PLAN_LOAD(zero)
        li      t1, RDP_TILE | RDP_16_BITS
        sh      t1, PLAN_LOADING_TILE(zero)
        sll     t0, t0, 11
        addiu   t0, t0, -1 << 12
        or      t0, t0, t2
        lui     t1, LOADING_TILE
        or      t0, t0, t1
        j       start_strips
        sw      t0, PLAN_LOAD + 4(zero)
endroutine

routine scale_background
        scalar unscale, 6               # for Y
        scalar filtered, 7              # 1 or 0
                                                        lsv     scale.e1, BG_SCALE_W, object
        vor     grid, zeros, MINUS_ONE
                                                        lsv     scale.e5, BG_SCALE_H, object
                                                        lqv     frame, 0, object
        vrcp    unscale_frac.e1, scale.e1
        vrcph   unscale_int.e1, zeros.e0
        vrcp    unscale_frac.e5, scale.e5
        vrcph   unscale_int.e5, zeros.e0
        vmudn   discard, ones, ONE
        vmadl   discard, unscale_frac, BIT11
        vmadm   unscale_int, unscale_int, BIT11
        vmadn   unscale_frac, zeros, zeros

        # The frame is cut to just under the scaled image.
        vmudh   discard, ones, MINUS_ONE
        vmadh   discard, frame, unscale_int
        vmadm   shown, frame, unscale_frac
        vand    shown, shown, WHOLE_PIXELS
                                                        jal     clip_frame
        vlt     shown, shown, frame.h3

        # A strip holds the whole frame's width, clipped or not, so that strips never shift.
        lbu     filtered, %lo(OBJECT_MODE)(zero)
        lhu     t1, BG_IMAGE_W(object)
        mfc2    words, span.e3
        andi    filtered, filtered, BILERP
        sll     t0, filtered, 2
        sll     t1, t1, 3
        addu    words, words, t0
        slt     t0, t1, words
        beqz    t0, 1f
        srl     filtered, filtered, 3
        move    words, t1
1:      li      t0, WORD_SHIFT
        subu    t0, t0, size
        addiu   words, words, -1
        srav    words, words, t0
        addiu   t0, size, 1
        srl     t0, t0, 2                       # 32-bit texels go in pairs of words
        addiu   words, words, 1
        or      words, words, t0
        addiu   words, words, 1

        # rows = TMEM / words, where a palette takes half of TMEM
                                                        mtc2    words, span.e1
                                                        lbu     t0, BG_FORMAT(object)
                                                        move    line, words
                                                        sh      filtered, PLAN_EXTRA_ROWS(zero)
        vrcp    discard.e1, span.e1
                                                        xori    t0, t0, FORMAT_CI
        vrcph   span.e1, zeros.e0
                                                        sltiu   t0, t0, 1
                                                        mfc2    rows, span.e1
                                                        addiu   t0, t0, 6
                                                        srlv    rows, rows, t0
                                                        subu    rows, rows, filtered
                                                        assert  BAD_TMEM_RANGE, rows, gtz
                                                        blez    rows, no_background
                                                        ssv     unscale_int.e5, PLAN_UNSCALE, zero
                                                        jal     plan_loads
                                                        ssv     unscale_frac.e5, PLAN_UNSCALE + 2, zero

        # Strips are counted from imageYorig. Find the one that the frame's top lies in.
        lw      unscale, PLAN_UNSCALE(zero)
        sll     t0, rows, 10
        jal     multiply
        move    t1, unscale
        lw      t2, BG_ORIGIN(object)
        move    step, t1
        move    t1, unscale
        subu    t0, rise, t2
        sra     t2, t2, 5
        jal     multiply
        addu    row, row, t2
        sra     t0, t1, 5
        sll     t0, t0, 10
        blez    step, no_background
        move    t1, step
        jal     divide
        sll     position, top, 10
        subu    position, position, t0
        addiu   hidden, t0, 1023
        move    t0, t2
        jal     multiply
        move    t1, rows
        addu    row, row, t0
        lhu     t1, BG_SCALE_H(object)
        jal     multiply
        srl     t0, hidden, 10
        j       start_strips
        move    hidden, t0
endroutine

no_background:
        j       next_command
        nop

# Clips the frame to the scissor, and leaves for the next command if nothing remains.
# In: frame, scale, shown, grid.
# Out: span, size, across, rise, top, last_line, rectangle_w0, rectangle_w1; row, how often the
# scroll has passed the end of a row; PLAN_IMAGE_ROWS, PLAN_FIRST_WORD, PLAN_S, PLAN_DS, PLAN_DT.
routine clip_frame
        vector flip, 16                 # -1 for X if flipped
        vector start, 17
        vector end, 18
        vector texel_int, 19            # texture units to a quarter pixel
        vector texel_frac, 20
        vector cut, 21
        vector extent, 22
        scalar flipped, 2
        scalar scroll, 3
        scalar link, 4
        scalar image_rows, 5
                                                        lbu     flipped, BG_FLIP + 1(object)
        vor     flip, zeros, zeros
                                                        lbu     size, BG_SIZE(object)
        vsub    cut, shown, frame.h3
                                                        lhu     image_rows, BG_IMAGE_H(object)
        vmudm   texel_int, scale, BIT9
                                                        andi    flipped, flipped, FLIP_S
        vmadn   texel_frac, zeros, zeros
                                                        subu    flipped, zero, flipped
                                                        mtc2    flipped, flip.e1
                                                        andi    size, size, 3
                                                        srl     image_rows, image_rows, 2
        vmudh   discard, ones, frame.h2
                                                        move    link, ra
        vmadh   start, flip, cut                # a flipped frame loses its width on the left
        vmadh   end, shown, ONE
                                                        ssv     scale.e1, PLAN_DS, zero
        vmudm   discard, frame, texel_frac.h1
                                                        ssv     scale.e5, PLAN_DT, zero
        vmadh   span, frame, texel_int.h1
        vge     low, start, scissor.h0
        vlt     high, end, scissor.h1
        vne     discard, flip, zeros
        vand    low, low, grid
        vand    high, high, grid
        vsub    start, low, start
                                                        mfc2    rectangle_w1, low.e1
        vsub    end, end, high
                                                        mfc2    rectangle_w0, high.e1
        vsub    extent, high, low
                                                        mfc2    top, low.e5
        vmrg    cut, end, start
                                                        sll     rectangle_w1, rectangle_w1, 12
                                                        mfc2    t0, extent.e1
        vmudm   discard, extent, texel_frac
                                                        mfc2    last_line, extent.e5
        vmadh   extent, extent, texel_int
                                                        or      rectangle_w1, rectangle_w1, tile
        vmudm   discard, cut, texel_frac
                                                        blez    t0, no_background
                                                        sra     last_line, last_line, 2
        vmadh   cut, cut, texel_int
                                                        blez    last_line, no_background
                                                        lhu     t1, BG_IMAGE_W(object)

        srl     top, top, 2
        sh      image_rows, PLAN_IMAGE_ROWS(zero)
        addu    last_line, last_line, top
        sll     rectangle_w0, rectangle_w0, 12
        lui     t0, RDP_RECTANGLE
        or      rectangle_w0, rectangle_w0, t0
        lhu     rise, BG_IMAGE_Y(object)
        lhu     t0, BG_IMAGE_X(object)
        mfc2    t2, cut.e5
        mfc2    scroll, cut.e1
        mfc2    across, extent.e1
        beqz    image_rows, no_background
        srl     t1, t1, 2
        beqz    t1, no_background
        addu    rise, rise, t2
        sll     t1, t1, 5
        jal     divide
        addu    t0, t0, scroll
        move    row, t2

        # Whole words of the scroll go into the image's address, and the rest into S.
        li      t1, WORD_SHIFT
        subu    t1, t1, size
        srlv    t2, t0, t1
        sh      t2, PLAN_FIRST_WORD(zero)
        sllv    t2, t2, t1
        subu    scroll, t0, t2
        beqz    flipped, 1f
        addu    across, across, scroll
        subu    scroll, zero, across            # the tile mirrors what is negative
1:      jr      link
        sh      scroll, PLAN_S(zero)
endroutine

# Fills in the rest of the plan for loads by LoadTile, and sends the tile to draw with.
# In: words, line, size, rows. Out: row_limit. Clobbers t0-t3, v0, v1, line, across.
routine plan_loads
        scalar wide, 2                  # 1 for 32-bit texels, else 0
        scalar row_words, 3
        scalar most_rows, 7
        lhu     row_words, BG_IMAGE_W(object)
        lw      t1, BG_IMAGE(object)
        lhu     t2, PLAN_FIRST_WORD(zero)
        lhu     most_rows, PLAN_EXTRA_ROWS(zero)
        lhu     row_limit, PLAN_IMAGE_ROWS(zero)
        addiu   wide, size, 1
        srl     wide, wide, 2
        sllv    row_words, row_words, size
        srl     row_words, row_words, 6
        resolve t1, t0
        sll     t0, t2, 3
        addu    t1, t1, t0
        sw      t1, PLAN_IMAGE_ADDRESS(zero)
        sll     t0, row_words, 3
        sh      t0, PLAN_ROW_BYTES(zero)
        sh      words, PLAN_WORDS(zero)

        # The image's last row is out of a whole strip's reach if it runs on into the first.
        subu    t2, row_words, t2
        sh      t2, PLAN_SEAM_WORDS(zero)
        slt     t2, t2, words
        addu    most_rows, most_rows, rows
        subu    row_limit, row_limit, most_rows
        subu    row_limit, row_limit, t2

        sll     t3, wide, 3
        ori     t0, t3, RDP_TEXTURE_IMAGE | RDP_16_BITS
        sh      t0, PLAN_IMAGE(zero)
        sll     t0, row_words, 2
        srlv    t0, t0, wide
        addiu   t0, t0, -1
        sh      t0, PLAN_IMAGE + 2(zero)

        addu    line, line, wide
        srlv    line, line, wide
        sh      line, PLAN_LINE(zero)
        sll     line, line, 9
        ori     t3, t3, RDP_TILE | RDP_16_BITS
        sll     t3, t3, 16
        or      t3, t3, line
        sw      t3, PLAN_TILE_WORD(zero)
        sw      t3, PLAN_LOADING_TILE(zero)
        lui     t3, LOADING_TILE
        sw      t3, PLAN_LOADING_TILE + 4(zero)

        li      t1, 16
        subu    t1, t1, wide
        sh      t1, PLAN_WORD_SHIFT(zero)
        sllv    t0, words, t1
        sll     t1, most_rows, 2
        addu    t0, t0, t1
        addu    t0, t0, t3
        addiu   t0, t0, -(4 << 12 | 4)
        sw      t0, PLAN_LOAD + 4(zero)
        lui     t0, RDP_LOAD_TILE
        sw      t0, PLAN_LOAD(zero)

        lbu     t0, BG_FORMAT(object)
        lbu     t1, BG_PALETTE + 1(object)
        sll     t2, size, 19
        sll     t0, t0, 21
        or      t0, t0, t2
        or      t0, t0, line
        lui     t2, RDP_TILE
        or      t0, t0, t2
        sw      t0, 0(out)
        andi    t1, t1, 15
        sll     t1, t1, 20
        or      t1, t1, tile
        li32    t0, MIRROR_S | WIDEST_MASK_S | WIDEST_MASK_T
        or      t1, t1, t0
        sw      t1, 4(out)
        lui     t0, RDP_TILE_SIZE
        sw      t0, 8(out)
        sw      tile, 12(out)
        jr      ra
        addiu   out, out, 16
endroutine
