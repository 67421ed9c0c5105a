# Draws a background strip by strip, by the plan of strips.inc.
#
# The image is a ring: a row's end runs into the next row, as it does in memory, and the last row
# into the first. Strips on that seam, and the first and last, take the careful way.

        scalar bottom, 2                # one past the strip's last line
        scalar count, 3                 # rows still to load, and so the TMEM row of the next load
        scalar last_row, 4              # the last of them in the image

        vector terms, 7                 # PLAN_ROW_BYTES to PLAN_TILE_WORD
        vector bases, 8
        vector commands, 9              # PLAN_LOAD, PLAN_LOADING_TILE
        vector texture, 10              # PLAN_S to PLAN_IMAGE
        vector counts, 11               # an image row in lane 0, a TMEM row in lane 2
        vector advance, 12
        vector sums_int, 13             # the row's address in lane 0, SetTile's word in lane 2
        vector sums_frac, 14
        vector sync, 15

routine start_strips
        sh      zero, PLAN_T(zero)
        lui     t0, RDP_SYNC_LOAD
        sw      t0, PRODUCT(zero)
        sw      zero, PRODUCT + 4(zero)
        ldv     sync, PRODUCT, zero
        ldv     terms, PLAN_ROW_BYTES - 2, zero
        ldv     bases, PLAN_IMAGE_ADDRESS, zero
        lqv     commands, PLAN_LOAD, zero
        lqv     texture, PLAN_S, zero
        mtc2    rows, advance.e0
next_careful_strip:
        addu    position, position, step
        sra     bottom, position, 10
endroutine

# Loads just the rows that the strip shows, and draws it.
routine careful_strip
        slt     t0, bottom, last_line
        bnez    t0, 1f
        lhu     t1, PLAN_DT(zero)
        move    bottom, last_line
1:      subu    t0, bottom, top
        bgtz    t0, 2f
        addiu   t0, t0, -1
        addu    row, row, rows                  # it has no lines
        b       next_careful_strip
        li      hidden, 0

2:      jal     multiply
        andi    count, hidden, 0x3E0
        addu    count, count, t0
        lhu     t2, PLAN_EXTRA_ROWS(zero)
        srl     count, count, 10
        slt     t0, count, rows
        bnez    t0, 3f
        addiu   count, count, 1
        move    count, rows
3:      addu    count, count, t2
        lhu     t1, PLAN_IMAGE_ROWS(zero)
        srl     t0, hidden, 10
        addu    t0, t0, row
        addu    t0, t0, count
        jal     divide
        addiu   t0, t0, -1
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
        sll     t0, bottom, 2

        sll     t1, top, 2
        addu    t0, t0, rectangle_w0
        addu    t1, t1, rectangle_w1
        sw      t0, 0(out)
        sw      t1, 4(out)
        sdv     texture.e0, 8, out
        andi    t0, hidden, 0x3E0
        srl     t0, t0, 5
        sh      t0, 10(out)
        lui     load_sync, RDP_SYNC_LOAD
        beq     bottom, last_line, finish_background
        addiu   out, out, 16

        sdv     commands.e4, 0, out
        addiu   out, out, 8
        lhu     t1, PLAN_IMAGE_ROWS(zero)
        li      hidden, 0
        move    top, bottom
        jal     divide
        addu    t0, row, rows
        move    row, t0
        mtc2    row, counts.e0
endroutine

# Strips that are one load each, for as long as they come.
routine whole_strips
1:                                                      addu    position, position, step
        vmudm   discard, ones, bases.q1
                                                        sra     bottom, position, 10
        vmadh   discard, ones, bases.q0
                                                        slt     t0, bottom, last_line
        vmadm   sums_int, counts, terms.q1
                                                        slt     t1, top, bottom
        vmadn   sums_frac, zeros, zeros
                                                        slt     t2, row_limit, row
        vadd    counts, counts, advance
                                                        and     t0, t0, t1
        slt     t0, t2, t0
        beqz    t0, careful_strip
        sll     t0, bottom, 2
        sll     t1, top, 2
        sdv     sync, 0, out
        slv     texture.e4, 8, out
        ssv     sums_int.e0, 12, out
        ssv     sums_frac.e0, 14, out
        sdv     commands.e0, 16, out
        addu    t0, t0, rectangle_w0
        addu    t1, t1, rectangle_w1
        sw      t0, 24(out)
        sw      t1, 28(out)
        sdv     texture.e0, 32, out
        addiu   out, out, 40
        addu    row, row, rows
        slti    t0, out, OUTPUT_FULL
        bnez    t0, 1b
        move    top, bottom
        j       flush_output
        li      ra, %lo(1b)
endroutine

routine finish_background
        lhu     t0, %lo(LOAD_ERA)(zero)
        lui     t1, OTHER_TILE
        xor     tile, tile, t1
        addiu   t0, t0, 2
        j       commit
        sh      t0, %lo(LOAD_ERA)(zero)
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
        vmadh   discard, ones, bases.q0
                                                        sll     t2, t2, 2
                                                        lui     t1, LOADING_TILE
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
        slti    t0, out, OUTPUT_FULL
        bnez    t0, 1f
        lui     load_sync, RDP_SYNC_TILE
        j       flush_output
        nop
1:      jr      ra
        nop
endroutine
