# Starting, yielding, and handing over to another microcode. Start-up must lie within the first
# 0xF18 bytes of the text, which is all that other microcode is sure to load.

# Starts a task, resumes one, or takes over from another microcode. It relies on no register but
# address_mask, which _start has begun to set.
routine start_task
        addiu   address_mask, address_mask, -1
        li      t0, %lo(START_VECTORS)
        lqv     small, 0, t0
        lqv     powers, 16, t0
        lqv     flip_bits, 32, t0
        lqv     front, 48, t0
        lqv     even, 64, t0
        ctc2    zero, VCO
        vxor    zeros, small, small
        vor     ones, zeros, ONE
        vxor    back, front, ONE
        vxor    odd, even, ONE
        .irp number, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25
        vor     $v\number, zeros, zeros         # later, many are filled only in part
        .endr

        lw      w0, %lo(SCISSOR)(zero)
        lw      w1, %lo(SCISSOR + 4)(zero)
        spread_scissor
        lbu     tile, %lo(SAVED_TILE)(zero)
        lw      load_sync, %lo(SAVED_SYNC)(zero)
        li      out, OUTPUT
        li      object, STRUCTURES
        li      fetch_mask, ~0
        lui     t0, OP_READ_ON << 8
        sw      t0, LIST_END(zero)
        sw      zero, LIST_END + 4(zero)
        sw      zero, TASK_FLAGS(zero)
        vand    scissor, scissor, TWELVE_BITS
        jal     obj_render_mode
        lbu     w1, %lo(OBJECT_MODE)(zero)
        li      t0, %lo(SAVED_KEY)
        lqv     tile_key, 0, t0

        .ifdef GBI_2
        # What a 3D microcode would have done, had it started the task.
        lw      t1, %lo(MATRIX_STACK)(zero)
        li      t0, SP_CLEAR_SIGNAL1 | SP_CLEAR_SIGNAL2
        mtc0    t0, SP_STATUS
        bnez    t1, 1f
        lw      t1, TASK_STACK(zero)
        sw      t1, %lo(MATRIX_STACK)(zero)
        .endif

1:      lw      w1, %lo(RESUME_AT)(zero)
        .ifdef DEBUG
        jal     use_low_overlay
        nop
        .endif
        check   task
        jal     open_output
        move    list_base, w1
        beqz    list_base, 2f
        lw      w1, TASK_DATA(zero)

        # The list is cut where it was before, so that a yield changes nothing in the output.
        lh      list, %lo(SAVED_LIST)(zero)
        li      t0, LIST_END - LIST_SIZE
        addiu   t1, list_base, -LIST_SIZE
        li      t2, LIST_SIZE - 1
        j       dma_read
        li      ra, %lo(next_command)
2:      j       enter_list
        nop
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
        jal     finish_output
        addu    t4, list_base, list
        sw      t4, YIELD_SIZE - 8(zero)
        sw      list_base, %lo(RESUME_AT)(zero)
        sh      list, %lo(SAVED_LIST)(zero)
        li      t0, %lo(SAVED_KEY)
        sqv     tile_key, 0, t0
        sb      tile, %lo(SAVED_TILE)(zero)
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

# LoadUcode: only the task, the FIFO, the RDP's own state and KEPT_SIZE bytes reach the next microcode.
routine swap_microcode
        check   swap
        jal     finish_output
        addu    t4, list_base, list
        sw      t4, TASK_DATA(zero)
        jal     use_low_overlay
        nop
        sw      w1, TASK_UCODE(zero)
        lw      t1, %lo(HELD_HALF)(zero)
        andi    t2, w0, 0xFFF
        addiu   t1, t1, KEPT_SIZE
        addiu   t2, t2, -KEPT_SIZE
        bgezal  t2, 1f
        li      t0, KEPT_SIZE

        # The registers are those that the boot code leaves.
        li      a3, TASK_ENTRY
        and     v0, w1, address_mask
        li      v1, TASK_TEXT_SIZE - 1
        mtc0    a3, SP_MEM_ADDR
        j       hand_over
        mtc0    v0, SP_DRAM_ADDR
1:      j       dma_read
        nop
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
