# A FIFO writer with known limits. It sends BATCHES batches of BATCH bytes, each a few large fills.
#
# As it stands it follows S2DEX's rules, so it deadlocks unless the FIFO holds two batches. With
# CARELESS defined it never looks at DPC_CURRENT, and overwrites commands whenever it wraps.

        .include "rsp.inc"

        .set BATCH, 0x128
        .set BATCHES, 12

        scalar start, 8
        scalar end, 9
        scalar position, 10
        scalar next, 11
        scalar left, 12
        scalar value, 13

        .data
batch:  .word 0xFF10003F, 0x00200000            # colour image: RGBA16, 64 wide
        .word 0xED000000, 0x00100100            # scissor: 64 x 64
        .word 0xEF300000, 0                     # fill mode
colour: .word 0xF7000000, 0
        .rept BATCH / 8 - 5
        .word 0xF60FC03C, 0
        .endr
sync:   .word 0xE7000000, 0                     # numbered, so that batches differ at both ends

        .text
routine _start
        lw      start, TASK_OUTPUT(zero)
        lw      end, TASK_OUTPUT_END(zero)
        li      left, BATCHES
        mtc0    end, DPC_START
        mtc0    end, DPC_END
        move    position, end

next_batch:
        sw      left, %lo(sync + 4)(zero)
        addiu   next, position, BATCH
        sltu    value, end, next
        beqz    value, wait_for_room
        sw      left, %lo(colour + 4)(zero)
1:      mfc0    value, DPC_STATUS
        andi    value, value, DPC_START_VALID
        bnez    value, 1b
        move    position, start
        .ifndef CARELESS
2:      mfc0    value, DPC_CURRENT
        beq     value, start, 2b
        .endif
        addiu   next, position, BATCH
        mtc0    start, DPC_START

wait_for_room:
        .ifndef CARELESS
        mfc0    value, DPC_CURRENT
        subu    value, value, position
        addiu   value, value, -1
        sltiu   value, value, BATCH
        bnez    value, wait_for_room
        .endif
        li      value, BATCH - 1
        mtc0    zero, SP_MEM_ADDR
        mtc0    position, SP_DRAM_ADDR
        mtc0    value, SP_WR_LEN
3:      mfc0    value, SP_DMA_BUSY
        bnez    value, 3b
        move    position, next
        addiu   left, left, -1
        bnez    left, next_batch
        mtc0    next, DPC_END

        li      value, SP_SET_SIGNAL2
        mtc0    value, SP_STATUS
        break
endroutine
