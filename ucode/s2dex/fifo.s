# Output through a FIFO in RDRAM. xbus.s has the same three routines.

        .set FIRST_BATCH, 0x80                  # the RDP may have nothing to do until then

        overlay TASK_OVERLAY

# If the RDP is at work in our FIFO, we carry on behind it. Otherwise an empty transfer at the
# FIFO's end queues behind whatever it is doing, and our first batch wraps to the start.
# Out: out_limit. Clobbers t0-t3, a0-a3.
routine open_output
        scalar fifo_start, 4
        scalar fifo_end, 5
        scalar fifo_size, 6
        scalar position, 7
        lw      fifo_start, TASK_OUTPUT(zero)
        lw      fifo_end, TASK_OUTPUT_END(zero)
        mfc0    t0, DPC_STATUS
        mfc0    position, DPC_END
        mfc0    t1, DPC_CURRENT
        and     fifo_start, fifo_start, address_mask
        and     fifo_end, fifo_end, address_mask
        sw      fifo_start, TASK_OUTPUT(zero)
        sw      fifo_end, TASK_OUTPUT_END(zero)
        li      out_limit, OUTPUT + FIRST_BATCH
        subu    fifo_size, fifo_end, fifo_start

        # A batch is as long as OUTPUT, but at most half of the FIFO.
        srl     t2, fifo_size, 1
        sltiu   t3, t2, OUTPUT_END - OUTPUT
        bnez    t3, 4f
        andi    t0, t0, DPC_XBUS
        li      t2, OUTPUT_END - OUTPUT
4:      addiu   t2, t2, OUTPUT - MOST_OUTPUT
        sh      t2, BATCH_LIMIT(zero)

        bnez    t0, 1f
        subu    t0, fifo_end, position
        sltu    t0, t0, fifo_size
        beqz    t0, 2f
        subu    t1, t1, fifo_start
        sltu    t1, fifo_size, t1
        beqz    t1, 3f
        nop
        b       2f
        nop

        # Commands that come from DMEM must all be fetched before the source changes.
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_DMA_BUSY | DPC_END_VALID
        bnez    t0, 1b
        li      t0, DPC_CLEAR_XBUS
        mtc0    t0, DPC_STATUS

2:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_START_VALID
        bnez    t0, 2b
        move    position, fifo_end
        mtc0    fifo_end, DPC_START
        mtc0    fifo_end, DPC_END
3:      jr      ra
        sw      position, %lo(FIFO_NEXT)(zero)
endroutine

        overlay 0

        .set finish_output, flush_output        # after which OUTPUT may be overwritten

# Copies OUTPUT to the FIFO and hands it to the RDP.
#
# A batch is at most half of the FIFO. So when it does not fit and goes to the start, the
# RDP, which stops at the end of the lap before, can always get clear of the bytes that it needs.
# Clobbers t0-t3.
routine flush_output
        scalar position, 9
        scalar length, 10
        scalar batch_end, 11
        lw      position, %lo(FIFO_NEXT)(zero)
        lw      t0, TASK_OUTPUT_END(zero)
        addiu   length, out, -OUTPUT
        beqz    length, 5f
        addu    batch_end, position, length
        subu    t0, t0, batch_end
        bgez    t0, 3f
        li      out, OUTPUT

        # Wrap, once the RDP has begun the lap that is ending.
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_START_VALID
        bnez    t0, 1b
        lw      position, TASK_OUTPUT(zero)
2:      mfc0    t0, DPC_CURRENT
        beq     t0, position, 2b
        addu    batch_end, position, length
        mtc0    position, DPC_START

        # Wait while position < DPC_CURRENT <= batch_end.
3:      mfc0    t0, DPC_CURRENT
        subu    t0, batch_end, t0
        sltu    t0, t0, length
        bnez    t0, 3b
        lhu     out_limit, BATCH_LIMIT(zero)

        mtc0    out, SP_MEM_ADDR
        mtc0    position, SP_DRAM_ADDR
        addiu   length, length, -1
        mtc0    length, SP_WR_LEN
        sw      batch_end, %lo(FIFO_NEXT)(zero)
4:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 4b
        nop
        mtc0    batch_end, DPC_END
5:      jr      ra
        nop
endroutine
