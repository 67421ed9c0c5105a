# Commands that have a structure.
#
# Their routines get `object`, but not w0 and w1. Each asks early for the next command's structure,
# which is safe because none of them changes a segment, and ends at after_structure, or at
# commit_structure if it wrote to OUTPUT. The debug build fetches nothing ahead, so that it checks
# each address before it is used.

        scalar ahead, 11                # the next structure's address

# Assembles its instruction in the release build only.
.macro if_prefetching instruction:vararg
        .ifndef DEBUG
        \instruction
        .endif
.endm

# Starts to fetch the next command's structure, if it has one. measure_object has a copy of this.
# Out: prefetched. Clobbers t0-t3.
.macro fetch_ahead
        .ifndef DEBUG
        lbu     t2, LIST_END(list)
        lw      ahead, LIST_END + 4(list)
        andi    t1, object, -SLOT_SIZE & 0xFFF
        lbu     prefetched, %lo(FETCHES)(t2)
        srl     t0, ahead, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        xori    t1, t1, SLOT_SIZE
        and     prefetched, prefetched, fetch_mask
        mtc0    t1, SP_MEM_ADDR
        addu    ahead, ahead, t0
        beqz    prefetched, .Lnothing_ahead\@
        mtc0    ahead, SP_DRAM_ADDR
        mtc0    prefetched, SP_RD_LEN
.Lnothing_ahead\@:
        .endif
.endm

        .ifdef DEBUG
        .set commit_structure, commit
        .set flush_structure_if_full, flush_if_full
        .set after_structure, next_command
        .else

routine commit_structure
        slt     t0, out, out_limit
flush_structure_if_full:
        beqz    t0, flush_after_structure
endroutine

# next_command, for when the structure may be there already.
routine after_structure
        mfc0    t0, SP_STATUS
        beqz    prefetched, next_command
        andi    object, object, -SLOT_SIZE & 0xFFF
        lbu     handler, LIST_END(list)
        or      t0, t0, prefetched              # the status has 0 where NEEDS is, while we run
        andi    t0, t0, SP_STATUS_DMA_BUSY | SP_SIGNAL0 | NEEDS
        sll     handler, handler, 1
        lhu     handler, %lo(HANDLERS)(handler)
        bnez    t0, await_structure
        addiu   list, list, 8
        jr      handler
        xori    object, object, SLOT_SIZE
endroutine

routine flush_after_structure
        j       flush_output
        li      ra, %lo(after_structure)
endroutine
        .endif

# Fetches the structure of a command that nothing saw coming.
# In: prefetched, its FETCHES entry.
routine fetch_structure
        srl     t0, w1, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        andi    object, object, -SLOT_SIZE & 0xFFF
        xori    t1, object, SLOT_SIZE
        addu    w1, w1, t0
        assert_clear BAD_ALIGNMENT, w1, 7
        mtc0    t1, SP_MEM_ADDR
        mtc0    w1, SP_DRAM_ADDR
        and     prefetched, prefetched, fetch_mask
        mtc0    prefetched, SP_RD_LEN
endroutine

# Waits for the structure and loads its routine's overlay. Goes on at `handler`, or yields.
routine await_structure
        xori    object, object, SLOT_SIZE
1:      mfc0    t0, SP_STATUS
        andi    t1, prefetched, NEEDS
        move    ra, handler
        andi    t2, t0, SP_STATUS_DMA_BUSY
        bnez    t2, 1b
        andi    t0, t0, SP_SIGNAL0
        or      t2, t0, t1
        bnez    t2, 2f
        andi    t1, t1, NEEDS_OBJECTS
        jr      ra
        nop

2:      beqz    t0, 3f
        nop
        j       use_task_overlay
        li      ra, %lo(yield_command)
3:      bnez    t1, use_object_overlay
        nop
        .ifdef DEBUG
        j       use_task_overlay                # where the checks of backgrounds are
        .else
        j       use_background_overlay
        .endif
        nop
endroutine

# ObjMatrix, or if w0's low byte is not 0, ObjSubMatrix.
routine obj_matrix
        vector rotation, 7
        vector placement, 8
        assert_clear BAD_MATRIX_KIND, w0, ~2 & 0xFFFF
        lqv     rotation, 0, object
        ldv     placement, MATRIX_X, object
        lbu     t4, LIST_END - 8 + 3(list)
        fetch_ahead
        bnez    t4, 1f
        sdv     placement.e0, PLACEMENT
        sqv     rotation, MATRIX
        j       after_structure
        sdv     placement.e1, PLACEMENT + 8
1:      sdv     rotation.e0, PLACEMENT
        j       after_structure
        sdv     rotation.e1, PLACEMENT + 8
endroutine
