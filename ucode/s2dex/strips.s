# Draws a background strip by strip, by the plan of strips.inc. Each strip but the last ends with the
# sync that the next one's load needs.
#
# The image is a ring: a row's end runs into the next row, as it does in memory, and the last row
# into the first. A strip on that seam takes several loads.

        scalar bottom, 2                # one past the strip's last line
        scalar count, 3                 # rows still to load, and so the TMEM row of the next load
        scalar last_row, 4              # the last of them in the image
        scalar first_row, 5

        vector terms, 7                 # PLAN_ROW_BYTES to PLAN_TILE_WORD
        vector bases, 8
        vector commands, 9              # PLAN_LOAD, PLAN_LOADING_TILE
        vector texture, 10              # PLAN_S to PLAN_IMAGE
        vector counts, 11               # an image row in lane 0, a TMEM row in lane 2
        vector advance, 12
        vector sums_int, 13             # the row's address in lane 0, SetTile's word in lane 2
        vector sums_frac, 14

# Completes the plan for loads by LoadTile. In: words.
routine start_tile_strips
        lhu     t1, PLAN_EXTRA_ROWS(zero)
        lhu     t0, PLAN_WORD_SHIFT(zero)
        lw      t2, PLAN_TILE_WORD(zero)
        addu    t1, t1, rows
        sllv    t0, words, t0
        sll     t1, t1, 2
        addu    t0, t0, t1
        lui     t1, LOADING_TILE
        addu    t0, t0, t1
        addiu   t0, t0, -(4 << 12 | 4)
        lui     t1, RDP_LOAD_TILE
endroutine

# Sets the tile to load through. In: t1 and t0, a whole strip's load; t2, SetTile's first word.
routine start_strips
        sw      t1, PLAN_LOAD(zero)
        sw      t0, PLAN_LOAD + 4(zero)
        sw      t2, PLAN_LOADING_TILE(zero)
        lui     t1, LOADING_TILE
        sw      t1, PLAN_LOADING_TILE + 4(zero)
        sw      load_sync, 0(out)
        sw      zero, 4(out)
        lhu     t0, %lo(LOAD_ERA)(zero)
        lqv     commands, PLAN_LOAD, zero
        lqv     texture, PLAN_S, zero
        ldv     bases, PLAN_IMAGE_ADDRESS, zero
        ldv     terms, PLAN_ROW_BYTES - 2, zero
        addiu   t0, t0, 2
        addiu   out, out, 16
        sdv     commands.e4, -8, out
        mtc2    rows, advance.e0
        mtc2    row, counts.e0
        lui     load_sync, RDP_SYNC_LOAD
        beqz    kind, scaled_strip
        sh      t0, %lo(LOAD_ERA)(zero)
endroutine

# Strips that show all their rows and are one load each, for as long as they come.
# In: counts, with `row`. `step` is at least a line.
routine whole_strips
1:                                                      addu    position, position, step
        vmudm   discard, ones, bases.q1
                                                        sra     bottom, position, 10
        vmadh   discard, ones, bases.q0
                                                        slt     t0, bottom, last_line
        vmadm   sums_int, counts, terms.q1
                                                        beqz    t0, last_strip
                                                        addu    t3, row, rows
        vmadn   sums_frac, zeros, zeros
                                                        slt     t0, row_end, t3
        vadd    counts, counts, advance
                                                        bnez    t0, short_strip
        sll     t0, bottom, 2
        sll     t1, top, 2
        slv     texture.e4, 0, out
        ssv     sums_int.e0, 4, out
        ssv     sums_frac.e0, 6, out
        sdv     commands.e0, 8, out
        addu    t0, t0, rectangle_w0
        addu    t1, t1, rectangle_w1
        sw      t0, 16(out)
        sw      t1, 20(out)
        sdv     texture.e0, 24, out
        sw      load_sync, 32(out)
        sw      zero, 36(out)
        addiu   out, out, 40
        move    row, t3
        slt     t0, out, out_limit
        bnez    t0, 1b
        move    top, bottom
        j       flush_output
        li      ra, %lo(1b)
endroutine

routine last_strip
                                                        move    bottom, last_line
        vmadn   sums_frac, zeros, zeros
endroutine

# A copied background has a row for each line, and its strips do not show. So they stop short of the
# seam, and a row on it goes alone.
# In: sums_*.
routine short_strip
        beqz    kind, partial_strip
        subu    count, bottom, top
        subu    t0, row_end, row
        slt     t1, t0, count
        beqz    t1, load_strip
        subu    t2, rows, count
        bgtz    t0, 1f
        move    count, t0
        li      count, 1
1:      addu    bottom, top, count
        addu    last_row, row, count
        subu    t2, rows, count
        sll     position, bottom, 10
        bgtz    t0, load_strip
        subu    row, row, t2
        b       seam_strip
        nop
endroutine

# A scaled background's first strip may start below its first row, and any may have no lines.
routine scaled_strip
        addu    position, position, step
        sra     bottom, position, 10
        slt     t0, bottom, last_line
        bnez    t0, partial_strip
        nop
        move    bottom, last_line
endroutine

# Counts the rows that a scaled strip shows.
routine partial_strip
        vector lines, 15
        subu    t0, bottom, top
        blez    t0, next_strip
        addiu   t0, t0, -1
        mtc2    t0, lines.e5
        srl     first_row, hidden, 5
        andi    count, hidden, 31
        addu    first_row, first_row, row
        mtc2    count, texture.e1
        vmudl   discard, lines, line_frac
                                                        mtc2    first_row, counts.e0
        vmadn   lines, lines, line_int
        vmudm   discard, ones, bases.q1
        vmadh   discard, ones, bases.q0
        vmadm   sums_int, counts, terms.q1
                                                        mfc2    t0, lines.e5
        vmadn   sums_frac, zeros, zeros
        addu    count, count, t0
        srl     count, count, 5
        sltu    t0, count, rows
        bnez    t0, 1f
        addiu   count, count, 1
        move    count, rows
1:      addu    last_row, first_row, count
        subu    t0, row_end, last_row
        or      t0, t0, first_row
        bltz    t0, seam_strip
        subu    t2, rows, count
endroutine

# In: sums_*; t2, how many rows fewer than a whole strip's to load.
routine load_strip
        vector spare, 15
                                                        mtc2    t2, spare.e1
                                                        lw      t3, PLAN_LOAD + 4(zero)
                                                        addiu   out, out, 16
                                                        sll     t0, t2, 2
                                                        slv     texture.e4, -16, out
        vmudh   spare, spare, terms
                                                        ssv     sums_int.e0, -12, out
        ssv     sums_frac.e0, -10, out
        bgez    kind, 1f
        slv     commands.e0, -8, out
        mfc2    t0, spare.e1
        sll     t0, t0, 11                      # from bytes to LoadBlock's field of 16-bit texels
1:      subu    t3, t3, t0
        sw      t3, -4(out)
endroutine

routine draw_strip
        sll     t0, bottom, 2
        sll     t1, top, 2
        addu    t0, t0, rectangle_w0
        addu    t1, t1, rectangle_w1
        sw      t0, 0(out)
        sw      t1, 4(out)
        sdv     texture.e0, 8, out
        bne     bottom, last_line, 1f
        addiu   out, out, 16
commit_background:
        j       flush_structure_if_full
        slt     t0, out, out_limit

        # The seam's loads have set a tile of their own.
1:      sw      load_sync, 0(out)
        sw      zero, 4(out)
        bgez    count, 2f
        addiu   out, out, 8
        sdv     commands.e4, 0, out
        addiu   out, out, 8
2:      slt     t0, out, out_limit
        bnez    t0, next_strip
        move    top, bottom
        jal     flush_output
        nop
endroutine

routine next_strip
        li      hidden, 0
        lhu     t1, PLAN_IMAGE_ROWS(zero)
        mtc2    zero, texture.e1
        jal     divide
        addu    t0, row, rows
        mtc2    t0, counts.e0
        slti    t1, step, 1024
        beqz    t1, whole_strips
        move    row, t0
        b       scaled_strip
        nop
endroutine

# In: count and last_row, without the filter's row. Out: count, below 0.
routine seam_strip
        lhu     t2, PLAN_EXTRA_ROWS(zero)
        lhu     t1, PLAN_IMAGE_ROWS(zero)
        lui     load_sync, RDP_NO_OP
        addu    count, count, t2
        addu    t0, last_row, t2
        beqz    t1, commit_background
        addiu   t0, t0, -1
        jal     divide
        nop
        move    last_row, t0

        # From the last row back, since a load may spoil the TMEM row before its own.
4:      lhu     t0, PLAN_IMAGE_ROWS(zero)
        lhu     t1, PLAN_SEAM_WORDS(zero)
        lhu     t3, PLAN_WORDS(zero)
        bgez    last_row, 5f
        addiu   t0, t0, -1
        move    last_row, t0
5:      bne     last_row, t0, 6f
        slt     t1, t1, t3
        beqz    t1, 6f
        li      t2, 1

        # The row on the seam: the image's start as the end of row -1, then its own words on top.
        addiu   count, count, -1
        jal     load_rows
        li      t1, -1
        lhu     t3, PLAN_SEAM_WORDS(zero)
        b       8f
        li      t2, 1

6:      slt     t0, last_row, count
        bnez    t0, 7f
        addiu   t2, last_row, 1
        move    t2, count
7:      subu    count, count, t2
8:      subu    last_row, last_row, t2
        jal     load_rows
        addiu   t1, last_row, 1
        bgtz    count, 4b
        nop
        li      count, -1
        b       draw_strip
        lui     load_sync, RDP_SYNC_LOAD
endroutine

# Loads t3 words of each of t2 rows, from image row t1 on, to TMEM row `count`. TMEM swaps the halves
# of words on the odd rows of a load, so a load for an odd row starts a row early.
# Clobbers t0-t3.
routine load_rows
                                                        andi    t0, count, 1
                                                        subu    t1, t1, t0
                                                        addu    t2, t2, t0
                                                        subu    t0, count, t0
                                                        mtc2    t1, counts.e0
                                                        mtc2    t0, counts.e2
        vmudm   discard, ones, bases.q1
                                                        lhu     t0, PLAN_WORD_SHIFT(zero)
                                                        sll     t2, t2, 2
                                                        lui     t1, LOADING_TILE
        vmadh   discard, ones, bases.q0
        vmadm   sums_int, counts, terms.q1
                                                        sw      t1, 20(out)
        vmadn   sums_frac, zeros, zeros
                                                        sllv    t3, t3, t0
        addu    t2, t2, t3
        addu    t2, t2, t1
        addiu   t2, t2, -(4 << 12 | 4)
        sw      load_sync, 0(out)
        sw      zero, 4(out)
        slv     texture.e4, 8, out
        ssv     sums_int.e0, 12, out
        ssv     sums_frac.e0, 14, out
        ssv     sums_int.e2, 16, out
        ssv     sums_frac.e2, 18, out
        lui     t0, RDP_LOAD_TILE
        sw      t0, 24(out)
        sw      t2, 28(out)
        addiu   out, out, 32
        slt     t0, out, out_limit
        bnez    t0, 1f
        lui     load_sync, RDP_SYNC_TILE
        j       flush_output
        nop
1:      jr      ra
        nop
endroutine
