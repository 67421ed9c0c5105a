# Starting, yielding, and handing over to another microcode. Start-up must lie within the first
# SWAP_TEXT_SIZE bytes of the text.

# Starts a task, resumes one, or takes over from another microcode. It relies on no register but
# address_mask, which _start has begun to set.
routine start_task
        addiu   address_mask, address_mask, -1
        lqv     small, SMALL
        lqv     powers, POWERS
        lqv     flip_bits, FLIP_BITS
        lqv     front, FRONT
        lqv     even, EVEN
        lqv     scissor, SCISSOR
        ctc2    zero, VCO
        vxor    zeros, small, small
        vor     ones, zeros, ONE
        vxor    back, front, ONE
        vxor    odd, even, ONE
        .irp number, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26
        vor     $v\number, zeros, zeros         # later, many are filled only in part
        .endr

        lbu     w1, %lo(OBJECT_MODE)(zero)
        lw      tile, %lo(SAVED_TILE)(zero)
        lw      load_sync, %lo(SAVED_SYNC)(zero)
        li      out, OUTPUT
        li      object, STRUCTURES
        li      prefetched, 0
        li      loaded, TASK_OVERLAY - OBJECT_OVERLAY
        sw      zero, LIST_END(zero)
        sw      zero, LIST_END + 4(zero)
        jal     set_render_mode
        sw      zero, TASK_FLAGS(zero)

        lw      w1, %lo(RESUME_AT)(zero)
        .ifdef DEBUG
        jal     use_low_overlay
        nop
        .endif
        check   task
        bnez    w1, open_fifo
        nop
        lw      w1, TASK_DATA(zero)
endroutine

# If the RDP is at work in our FIFO, we carry on behind it. Otherwise an empty transfer at the
# FIFO's end queues behind whatever it is doing, and our first batch wraps to the start.
routine open_fifo
        scalar fifo_start, 4
        scalar fifo_end, 5
        scalar fifo_size, 6
        scalar position, 7
        lw      fifo_start, TASK_OUTPUT(zero)
        lw      fifo_end, TASK_OUTPUT_END(zero)
        mfc0    t0, DPC_STATUS
        mfc0    position, DPC_END
        mfc0    t1, DPC_CURRENT
        subu    fifo_size, fifo_end, fifo_start
        andi    t0, t0, DPC_XBUS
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
3:      j       enter_list
        sw      position, %lo(FIFO_NEXT)(zero)
endroutine

# Yields before the command that has just been read.
routine yield_command
        addiu   list, list, -8
        .ifdef DEBUG
        lw      t0, TASK_DATA_SIZE(zero)
        beqz    t0, yield
        addiu   t0, t0, -8
        sw      t0, TASK_DATA_SIZE(zero)
        .endif
endroutine

# Saves the task between two commands. The OS passes the buffer back as our data.
routine yield
        jal     flush_output
        lui     t4, 0x8000
        addu    t0, list_base, list
        or      t0, t0, t4
        sw      t0, %lo(RESUME_AT)(zero)
        sw      tile, %lo(SAVED_TILE)(zero)
        sw      load_sync, %lo(SAVED_SYNC)(zero)
        .ifdef DEBUG
        lw      t0, TASK_DATA_SIZE(zero)
        sw      t0, %lo(SAVED_LOG)(zero)
        .endif
        lw      t0, TASK_UCODE(zero)
        lw      t1, TASK_YIELD_DATA(zero)
        li      t2, YIELD_SIZE - 1
        sw      t0, YIELD_SIZE - 4(zero)
        jal     dma_write
        li      t0, 0
        j       stop
        li      t4, SP_SET_SIGNAL1 | SP_SET_SIGNAL2
endroutine

# LoadUcode: only the task, the FIFO and the RDP's own state reach the next microcode.
routine swap_microcode
        check   swap
        jal     flush_output
        addu    t4, list_base, list
        sw      t4, TASK_DATA(zero)
        jal     use_low_overlay
        nop
        sw      w1, TASK_UCODE(zero)
        lw      t1, %lo(HELD_HALF)(zero)
        andi    t2, w0, 0xFFF
        jal     dma_read
        li      t0, 0

        # The registers are those that the boot code leaves.
        li      a3, TASK_ENTRY
        and     v0, w1, address_mask
        li      v1, TASK_TEXT_SIZE - 1
        mtc0    a3, SP_MEM_ADDR
        j       hand_over
        mtc0    v0, SP_DRAM_ADDR
endroutine

# Clobbers t0-t2.
routine use_low_overlay
        lw      t1, TASK_UCODE(zero)
        li      t0, TASK_ENTRY - 0x80
        li      t2, %lo(overlay4_size - 1)
        j       dma_read
        addiu   t1, t1, %lo(overlay4_offset)
endroutine

        overlay LOW_OVERLAY

# Replaces all the rest of IMEM, and enters it.
routine hand_over
        mtc0    v1, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        li      at, TASK
        jr      a3
        nop
endroutine
