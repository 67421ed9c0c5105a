# A task that waits for each kind of thing, in routines whose names give no hint of it, and runs two
# overlays that have the same words at the same address.

        .include "rsp.inc"

        .data
fills:  .word 0xFF10003F, 0x00200000            # colour image: RGBA16, 64 wide
        .word 0xED000000, 0x00100100            # scissor: 64 x 64
        .word 0xEF300000, 0                     # fill mode
        .word 0xF60FC0FC, 0
        .word 0xE9000000, 0                     # full sync
fills_end:

        .text
routine _start
        li      t0, 0x800
        mtc0    t0, SP_MEM_ADDR
        mtc0    zero, SP_DRAM_ADDR
        li      t0, 0x3FF
        mtc0    t0, SP_RD_LEN
endroutine

routine first
        vnop
        mfc0    t0, SP_DMA_BUSY
        bnez    t0, first
        li      t1, 0x3FF
        mtc0    t1, SP_RD_LEN
endroutine

routine second
        mfc0    t0, SP_STATUS
        andi    t0, t0, SP_STATUS_DMA_BUSY
        bnez    t0, second
        li      t1, DPC_SET_XBUS
        mtc0    t1, DPC_STATUS
        li      t1, %lo(fills_end)
        mtc0    zero, DPC_START
        mtc0    t1, DPC_END
endroutine

routine third
        mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_PIPE_BUSY | DPC_DMA_BUSY
        bnez    t0, third
        li      s0, 3
endroutine

routine swap
        li      t1, %lo(overlay1_offset)
        jal     fourth
        li      t3, 10
        li      t1, %lo(overlay2_offset)
        jal     fourth
        li      t3, 100
        addiu   s0, s0, -1
        bnez    s0, swap
        li      t3, 20
endroutine

# Gives up on a signal that never comes.
routine fifth
        mfc0    t0, SP_STATUS
        andi    t0, t0, SP_SIGNAL5
        bnez    t0, 1f
        addiu   t3, t3, -1
        bnez    t3, fifth
        nop
1:      break
endroutine

# Loads the overlay at offset t1, and goes there.
routine fourth
        lw      t0, TASK_UCODE(zero)
        addu    t1, t1, t0
        li      t0, %lo(overlay_start)
        mtc0    t0, SP_MEM_ADDR
        mtc0    t1, SP_DRAM_ADDR
        li      t0, %lo(overlay1_size - 1)
        mtc0    t0, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        j       overlay_start
        nop
        .balign 8
endroutine

.macro count_down name
routine \name
        addiu   t3, t3, -1
        bnez    t3, \name
        nop
        jr      ra
        nop
        nop
endroutine
.endm

        overlay 1
        count_down few
        overlay 2
        count_down many
