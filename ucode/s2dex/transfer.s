# DMA and overlays.

routine use_object_overlay
        li      fetch_mask, ~NEEDS_OBJECTS
        li      t1, %lo(overlay2_offset)
        j       load_overlay
        li      t2, %lo(overlay2_size - 1)
endroutine

routine use_background_overlay
        .ifndef DEBUG                           # each background's checks come first
        li      fetch_mask, ~NEEDS_BACKGROUNDS
        .endif
        li      t1, %lo(overlay3_offset)
        j       load_overlay
        li      t2, %lo(overlay3_size - 1)
endroutine

routine use_task_overlay
        li      fetch_mask, ~0
        li      t1, %lo(overlay1_offset)
        li      t2, %lo(overlay1_size - 1)
endroutine

# In: t1, the overlay's offset in the text; t2, its size less one. Clobbers t0, t1.
routine load_overlay
        lw      t0, TASK_UCODE(zero)
        addu    t1, t1, t0
        li      t0, %lo(overlay_start)
endroutine

# Queues behind a prefetch, if one is running, and returns when all is done.
# In: t0, the DMEM or IMEM address; t1, the RDRAM address; t2, the length less one.
# Clobbers t0.
routine dma_read
        mtc0    t0, SP_MEM_ADDR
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

# The same the other way.
routine dma_write
        mtc0    t0, SP_MEM_ADDR
        mtc0    t1, SP_DRAM_ADDR
        j       dma_wait
        mtc0    t2, SP_WR_LEN
endroutine
