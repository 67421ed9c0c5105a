# The debug build's log and checks. A check may clobber t0, t1 and at, and whatever its caller has
# not begun to use.

        overlay 0
        assertion_handler

# Goes on at load_if_needed.
routine check_load
        scalar type, 12
        scalar words, 13
        scalar start, 14
        vector rows, 7
        vector line, 8
        lw      t1, LOAD_IMAGE(object)
        lw      type, LOAD_TYPE(object)
        lhu     start, LOAD_TMEM(object)
        lhu     words, LOAD_WIDTH(object)
        resolve t1, t0
        assert_clear BAD_IMAGE_ALIGNMENT, t1, 7
        xori    t0, type, TYPE_BLOCK
        beqz    t0, 2f
        xori    t0, type, TYPE_PALETTE
        bnez    t0, 1f
        addiu   t1, start, -TMEM_WORDS / 2
        assert  BAD_TMEM_RANGE, t1, gez
        b       2f
1:      li32    t0, TYPE_TILE
        assert  BAD_LOAD_TYPE, type, eq, t0
        lhu     t1, LOAD_HEIGHT(object)
        srl     words, words, 2
        addiu   words, words, 1
        srl     t1, t1, 2
        mtc2    words, line.e0
        mtc2    t1, rows.e0
        vmudh   discard, line, ONE
        vmadh   line, line, rows
        mfc2    words, line.e0
        addiu   words, words, -1
2:      addu    words, words, start
        assert_below BAD_TMEM_RANGE, words, TMEM_WORDS
        lhu     t3, LOAD_SID(object)
        assert_clear BAD_STATUS_ID, t3, ~12 & 0xFFFF
        j       load_if_needed
        nop
endroutine

# In: t1, the texels' format; t2, their size; t3, the palette.
routine check_texels
        assert_below BAD_FORMAT, t1, 5
        assert_below BAD_SIZE, t2, 4
        assert_below BAD_PALETTE, t3, 16
        jr      ra
        nop
endroutine

        overlay LOW_OVERLAY

# Records the command about to run in DMEM, and in the log if the task has one. Clobbers t2 too.
routine check_command
        lw      t1, TASK_DATA_SIZE(zero)
        lw      t2, %lo(LOG_LIMIT)(zero)
        addu    t0, list_base, list
        sw      t0, DEBUG_ADDRESS(zero)
        beqz    t1, 1f
        sw      w0, DEBUG_W0(zero)
        and     t0, t1, address_mask
        assert  BAD_LOG_ROOM, t0, ne, t2
        addiu   t0, t1, 8
        sw      t0, TASK_DATA_SIZE(zero)
        li      t0, DEBUG_ADDRESS
        j       dma_write
        li      t2, 8 - 1
1:      jr      ra
        nop
endroutine

        overlay TASK_OVERLAY

# In: w1, not 0 if the task is resuming. The log is bounded only if it lies in the task's dram_stack.
routine check_task
        sw      zero, DEBUG_ADDRESS(zero)
        sw      zero, DEBUG_W0(zero)
        lw      t0, %lo(SAVED_LOG)(zero)
        beqz    w1, 1f
        lw      t1, TASK_DATA_SIZE(zero)
        jr      ra
        sw      t0, TASK_DATA_SIZE(zero)

1:      lw      t2, TASK_STACK(zero)
        lw      t3, TASK_STACK_SIZE(zero)
        .ifdef GBI_2
        sra     t4, t1, 31
        .endif
        and     t1, t1, address_mask
        and     t2, t2, address_mask
        subu    t0, t1, t2
        sltu    t0, t0, t3
        .ifdef GBI_2
        or      t4, t4, t0                      # games of this generation pass their list's size
        bnez    t4, 3f
        nop
        sw      zero, TASK_DATA_SIZE(zero)
3:
        .endif
        beqz    t0, 2f
        addu    t2, t2, t3
        subu    t0, t2, t1
        andi    t0, t0, 7
        subu    t2, t2, t0
        sw      t2, %lo(LOG_LIMIT)(zero)
2:      lw      t3, TASK_DATA(zero)
        .ifndef XBUS
        lw      t1, TASK_OUTPUT_END(zero)
        lw      t2, TASK_OUTPUT(zero)
        subu    t1, t1, t2
        addiu   t1, t1, -LEAST_FIFO_SIZE
        assert  BAD_FIFO_SIZE, t1, gez
        .endif
        assert_clear BAD_ALIGNMENT, t3, 7
        jr      ra
        nop
endroutine

# A log that is exactly full would look unbounded to the next microcode.
routine check_swap
        lw      t0, TASK_DATA_SIZE(zero)
        lw      t1, %lo(LOG_LIMIT)(zero)
        lw      t2, %lo(HELD_HALF)(zero)
        beqz    t1, 1f
        and     t0, t0, address_mask
        assert  BAD_LOG_ROOM, t0, ne, t1
1:      or      t2, t2, w1
        assert_clear BAD_ALIGNMENT, t2, 7
        jr      ra
        nop
endroutine

        overlay OBJECT_OVERLAY

routine check_sprite
        lbu     t1, %lo(OTHER_MODES + 1)(zero)
        assert_clear BAD_CYCLE_TYPE, t1, CYCLE_COPY
        b       check_rectangle
        nop
endroutine

routine check_rectangle_r
        lh      t1, %lo(PLACEMENT + 4)(zero)
        lh      t2, %lo(PLACEMENT + 12)(zero)
        assert  BAD_SCALE, t1, gtz
        assert  BAD_SCALE, t2, gtz
endroutine

routine check_rectangle
        lbu     t0, %lo(OTHER_MODES + 1)(zero)
        lh      t1, SPRITE_SCALE_W(object)
        lh      t2, SPRITE_SCALE_H(object)
        lhu     t3, SPRITE_TMEM(object)
        nor     t0, t0, zero
        andi    t0, t0, CYCLE_MASK
        assert  BAD_CYCLE_TYPE, t0, ne, zero
        assert  BAD_SCALE, t1, gtz
        assert  BAD_SCALE, t2, gtz
        assert_below BAD_TMEM_RANGE, t3, TMEM_WORDS
        lbu     t1, SPRITE_FORMAT(object)
        lbu     t2, SPRITE_SIZE(object)
        j       check_texels
        lbu     t3, SPRITE_PALETTE(object)
endroutine

# The background overlay has no room for its checks, so they run first and then load it.
        overlay TASK_OVERLAY

routine check_copied_background
        scalar kind, 5
        scalar rows, 6
        vector words, 7
        vector factor, 8
        jal     check_background
        lbu     kind, BG_LOAD(object)
        xori    t1, kind, BG_BY_TILE
        beqz    t1, 1f
        xori    kind, kind, BG_BY_BLOCK
        assert  BAD_BACKGROUND_LOAD, kind, eq, zero
1:      lhu     t1, BG_TMEM_W(object)
        lhu     rows, BG_TMEM_H(object)
        assert  BAD_BACKGROUND_INIT, t1, ne, zero
        srl     rows, rows, 2
        assert  BAD_BACKGROUND_INIT, rows, ne, zero
        lbu     t0, %lo(OTHER_MODES + 1)(zero)
        xori    t0, t0, CYCLE_COPY
        assert_clear BAD_CYCLE_TYPE, t0, CYCLE_MASK
        assert_below BAD_COPY_SIZE, t2, SIZE_32
        .irp axis, 0, 8
        lhu     t2, BG_IMAGE_W + \axis(object)
        lhu     t3, BG_FRAME_W + \axis(object)
        subu    t2, t2, t3
        assert  BAD_FRAME_SIZE, t2, gez
        .endr
        mtc2    t1, words.e0
        mtc2    rows, factor.e0
        vmudh   discard, ones, MINUS_ONE
        vmadh   words, words, factor
        mfc2    t1, words.e0
        assert_below BAD_TMEM_RANGE, t1, TMEM_WORDS

        # LoadBlock adds a step for each word to count rows. Its last must still be in the last row.
        bnez    kind, 2f
        lsv     factor.e0, BG_BLOCK_STEP, object
        vmudh   words, words, BIT6
        vmudm   words, words, factor
        mfc2    t0, words.e0
        addiu   rows, rows, -1
        srl     t0, t0, 1
        assert  BAD_BLOCK_WIDTH, t0, eq, rows
2:      j       use_background_overlay
        li      ra, %lo(bg_rect_copy)
endroutine

routine check_scaled_background
        jal     check_background
        lh      kind, BG_SCALE_W(object)
        lh      t1, BG_SCALE_H(object)
        assert  BAD_SCALE, kind, gtz
        assert  BAD_SCALE, t1, gtz
        lbu     t1, %lo(OTHER_MODES + 1)(zero)
        assert_clear BAD_CYCLE_TYPE, t1, CYCLE_COPY
        addiu   t1, v0, -0x1000
        assert  BAD_IMAGE_ADDRESS, t1, gez
        j       use_background_overlay
        li      ra, %lo(bg_rect_1cyc)
endroutine

# Out: v0, the image's address; t2, the size of its texels.
routine check_background
        lw      v0, BG_IMAGE(object)
        resolve v0, t0
        assert_clear BAD_IMAGE_ALIGNMENT, v0, 7
        move    v1, ra
        lbu     t1, BG_FORMAT(object)
        lbu     t2, BG_SIZE(object)
        jal     check_texels
        lhu     t3, BG_PALETTE(object)
        lhu     t1, BG_IMAGE_W(object)
        lhu     t3, BG_IMAGE_H(object)
        sllv    t1, t1, t2
        assert  BAD_IMAGE_WIDTH, t1, ne, zero
        assert_clear BAD_IMAGE_WIDTH, t1, 63
        srl     t3, t3, 2
        assert  BAD_IMAGE_WIDTH, t3, ne, zero
        jr      v1
        nop
endroutine
