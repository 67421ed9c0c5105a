# Stands in for a 3D microcode of the SDK. Its list must be just a LoadUcode, which it carries out as
# they do: with only 0xF18 bytes of text, and junk in the registers.

        .include "rsp.inc"

        .set REPORT, 0x2000                     # RDRAM: at on entry, the data's mark, the text's
        .set COMMANDS, 16

        .data
MARK:   .word 0xDA7A

        .text
routine _start
        lw      t0, %lo(MARK)(zero)
        sw      at, 0(zero)
        j       last_words
        sw      t0, 4(zero)
endroutine

routine report
        sw      t0, 8(zero)
        li      t0, REPORT
        li      t1, 16 - 1
        mtc0    zero, SP_MEM_ADDR
        mtc0    t0, SP_DRAM_ADDR
        mtc0    t1, SP_WR_LEN
        .irp n, 2,3,4,5,6,7,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
        li      $\n, -0x1235 * (\n % 7)
        .endr
        j       leave
        ctc2    v0, VCO
endroutine

        .org 0xF18
routine leave
        lw      t1, TASK_DATA(zero)
        li      t0, COMMANDS
        jal     read
        li      t2, 16 - 1
        addiu   t1, t1, 16
        lw      t3, COMMANDS + 12(zero)
        sw      t1, TASK_DATA(zero)
        sw      t3, TASK_UCODE(zero)
        lw      t1, COMMANDS + 4(zero)
        lhu     t2, COMMANDS + 10(zero)
        jal     read
        li      t0, 0
        li      t0, TASK_ENTRY
        move    t1, t3
        li      t2, 0xF18 - 1
        li      ra, TASK_ENTRY
read:   mtc0    t0, SP_MEM_ADDR
        mtc0    t1, SP_DRAM_ADDR
        mtc0    t2, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        jr      ra
        nop
last_words:
        j       report
        li      t0, 0x7E87
endroutine

        .org 0xF80
