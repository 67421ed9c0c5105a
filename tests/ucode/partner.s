# Stands in for a 3D microcode of the second generation, and holds us to the family's contract. Its
# list must be just a LoadUcode, which it carries out with as little as they grant: 0xF48 bytes of
# text, DMEM from 0x180 on, and junk in the registers. If it starts the task, it leaves its marks.

        .include "rsp.inc"

        .set REPORT, 0x2000                     # RDRAM: the kept part of DMEM, as we got it
        .set KEPT_SIZE, 0x180
        .set COMMANDS, 0x200

        .data
        .fill 0xC0, 1, 0x3D                     # matrices
        .word 0xED000000, 0x005003C0, 0xEF080CFF, 0
        .org 0xDC
        .half 0xFFFF
        .org 0xE0
        .fill 0x10, 1, 0x3D                     # the viewport
        .org KEPT_SIZE
ENTRY:  .half TASK_ENTRY + 4, TASK_ENTRY        # as F3DEX2 enters, and as F3DEX3 does

        .text
routine _start
        j       last_words                      # which only a full 0xF80 bytes of text include
        nop
endroutine

routine report
        li      t0, REPORT
        li      t1, KEPT_SIZE - 1
        mtc0    zero, SP_MEM_ADDR
        mtc0    t0, SP_DRAM_ADDR
        mtc0    t1, SP_WR_LEN
        lw      t1, TASK_DATA(zero)
        li      t0, COMMANDS
        jal     read
        li      t2, 16 - 1
        addiu   t1, t1, 16
        lw      t3, COMMANDS + 12(zero)
        sw      t1, TASK_DATA(zero)
        sw      t3, TASK_UCODE(zero)
        sw      zero, TASK_FLAGS(zero)
        srl     t1, t1, 2                       # either way in, by the list's address
        andi    t1, t1, 2
        lhu     t4, %lo(ENTRY)(t1)

        lw      t1, COMMANDS + 4(zero)
        lhu     t2, COMMANDS + 10(zero)
        li      t0, KEPT_SIZE
        addiu   t1, t1, KEPT_SIZE
        jal     read
        addiu   t2, t2, -KEPT_SIZE
        .irp n, 1,2,3,4,5,6,7,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
        li      $\n, -0x1235 * (\n % 7)
        .endr
        ctc2    v0, VCO
        li      t0, TASK_ENTRY
        move    t1, t3
        li      t2, 0xF48 - 1
        j       read
        move    ra, t4
endroutine

        .org 0xF48
routine read
        mtc0    t0, SP_MEM_ADDR
        mtc0    t1, SP_DRAM_ADDR
        mtc0    t2, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        jr      ra
        nop
endroutine

        .org 0xF78
last_words:
        j       report
        nop
