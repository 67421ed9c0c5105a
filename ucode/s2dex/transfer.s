# DMA, overlays and the FIFO.

routine use_object_overlay
        li      ra, %lo(fetch_structure)
        li      loaded, 0
        li      t1, %lo(overlay2_offset)
        j       load_overlay
        li      t2, %lo(overlay2_size - 1)
endroutine

routine fetch_background
        li      t0, BACKGROUND_OVERLAY - OBJECT_OVERLAY
        beq     loaded, t0, fetch_structure
        li      ra, %lo(fetch_structure)
endroutine

routine use_background_overlay
        li      loaded, BACKGROUND_OVERLAY - OBJECT_OVERLAY
        li      t1, %lo(overlay3_offset)
        j       load_overlay
        li      t2, %lo(overlay3_size - 1)
endroutine

        .ifdef DEBUG
routine fetch_for_checks
        li      ra, %lo(fetch_structure)
endroutine
        .endif

routine use_task_overlay
        li      loaded, TASK_OVERLAY - OBJECT_OVERLAY
        li      t1, %lo(overlay1_offset)
        li      t2, %lo(overlay1_size - 1)
endroutine

# In: t1, the overlay's offset in the text; t2, its size less one. Clobbers t0, t1.
routine load_overlay
        lw      t0, TASK_UCODE(zero)
        addu    t1, t1, t0
        li      t0, %lo(overlay_start)
endroutine

# Both transfers queue behind a prefetch, if one is running, and return when all is done.
# In: t0, the DMEM or IMEM address; t1, the RDRAM address; t2, the length less one.
# Clobber t0, t1.
routine dma_read
        mtc0    t0, SP_MEM_ADDR
        and     t1, t1, address_mask
        mtc0    t1, SP_DRAM_ADDR
        mtc0    t2, SP_RD_LEN
endroutine

routine dma_wait
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        jr      ra
        nop
endroutine

routine dma_write
        and     t1, t1, address_mask
        mtc0    t0, SP_MEM_ADDR
        mtc0    t1, SP_DRAM_ADDR
        j       dma_wait
        mtc0    t2, SP_WR_LEN
endroutine

# Copies OUTPUT to the FIFO and hands it to the RDP.
#
# A batch is at most half of the smallest FIFO. So when it does not fit and goes to the start, the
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
        nop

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
