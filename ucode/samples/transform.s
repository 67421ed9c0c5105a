# The benchmark's workload for the RSP alone, shaped like a 3D microcode's inner loop. It streams
# vertices through DMEM, multiplies each by a 16.16 matrix, and sorts them by their clip codes.

        .include "rsp.inc"

        .set BATCHES, 4000
        .set BATCH_BYTES, 0x400
        .set VERTICES, 0x100                            # in DMEM
        .set PAIR, 16                                   # two vertices of x, y, z, w

        scalar batches, 16
        scalar cursor, 17
        scalar codes, 18
        scalar inside, 19

        vector whole_x, 1                               # the matrix, a row each
        vector whole_y, 2
        vector whole_z, 3
        vector fraction_x, 4
        vector fraction_y, 5
        vector fraction_z, 6
        vector origin, 7
        vector vertex, 8
        vector whole, 9
        vector fraction, 10
        vector unused, 11

.macro row x, y, z, w
        .2byte \x, \y, \z, \w, \x, \y, \z, \w
.endm

        .data
matrix: row 0, -1, 0, 0
        row 0, 0, -1, 0
        row -1, 0, 0, 1
        row 0xB505, 0x4AFB, 0x1000, 0
        row 0xB505, 0xB505, 0xE000, 0
        row 0xF000, 0x2000, 0xF000, 0
        row 100, -40, 25, 300

        .text

# In: nothing. Out: `inside`, the pairs that needed no clipping. Clobbers everything named above.
routine _start
        lqv     whole_x, matrix + 0x00
        lqv     whole_y, matrix + 0x10
        lqv     whole_z, matrix + 0x20
        lqv     fraction_x, matrix + 0x30
        lqv     fraction_y, matrix + 0x40
        lqv     fraction_z, matrix + 0x50
        lqv     origin, matrix + 0x60
        ori     batches, zero, BATCHES
        or      inside, zero, zero
next_batch:
        jal     move_batch
        ori     a0, zero, 0
        ori     cursor, zero, BATCH_BYTES
next_pair:
        lqv     vertex, VERTICES - PAIR, cursor
        vmudn   unused, fraction_x, vertex.h0
        vmadh   unused, whole_x, vertex.h0
        vmadn   unused, fraction_y, vertex.h1
        vmadh   unused, whole_y, vertex.h1
        vmadn   fraction, fraction_z, vertex.h2
        vmadh   whole, whole_z, vertex.h2
        vadd    whole, whole, origin
        vch     unused, whole, whole.h3
        vcl     unused, fraction, fraction.h3
        cfc2    codes, VCC
        sqv     whole, VERTICES - PAIR, cursor
        andi    codes, codes, 0x0707
        bne     codes, zero, 1f
        addiu   cursor, cursor, -PAIR
        addiu   inside, inside, 1
1:      bne     cursor, zero, next_pair
        nop

        jal     move_batch
        ori     a0, zero, 1
        addiu   batches, batches, -1
        bne     batches, zero, next_batch
        nop
        break
endroutine

# Moves the batch between DMEM and RDRAM 0, and waits. In: a0, not zero to write. Clobbers t0.
routine move_batch
        ori     t0, zero, VERTICES
        mtc0    t0, SP_MEM_ADDR
        mtc0    zero, SP_DRAM_ADDR
        bne     a0, zero, 1f
        ori     t0, zero, BATCH_BYTES - 1
        j       2f
        mtc0    t0, SP_RD_LEN
1:      mtc0    t0, SP_WR_LEN
2:      mfc0    t0, SP_DMA_BUSY
        bne     t0, zero, 2b
        nop
        jr      ra
        nop
endroutine
