# Walking display lists.
#
# A command's routine gets w0 and w1, may clobber any register that registers.inc does not name,
# and ends at next_command, or at commit if it wrote to OUTPUT.

# Any RDP command that needs nothing more.
routine rdp_plain
        sw      w0, 0(out)
        sw      w1, 4(out)
        addiu   out, out, 8
endroutine

routine commit
        slti    t0, out, OUTPUT_FULL
flush_if_full:
        beqz    t0, flush_output
        li      ra, %lo(next_command)
endroutine

routine next_command
        lbu     handler, LIST_END(list)
        lw      w0, LIST_END(list)
        lw      w1, LIST_END + 4(list)
        sll     handler, handler, 1
        lhu     handler, %lo(HANDLERS)(handler)
        beqz    list, read_on
        addiu   list, list, 8
        check   command
        jr      handler
        nop
endroutine

routine unknown_command
        assert  BAD_OPCODE, zero, ne, zero
        j       next_command
        nop
endroutine

# The second half of SelectDL; the first is in HELD_WORDS.
routine select_display_list
        scalar sid, 11
        scalar flag, 12
        scalar status, 13
        lbu     sid, %lo(HELD_WORDS + 1)(zero)
        lw      flag, %lo(HELD_WORDS + 4)(zero)
        check   sid
        andi    sid, sid, 12
        lw      status, %lo(STATUS)(sid)
        and     t0, status, w1
        beq     t0, flag, next_command
        xor     flag, flag, status
        lhu     t0, %lo(HELD_WORDS + 2)(zero)
        and     flag, flag, w1
        xor     status, status, flag
        sw      status, %lo(STATUS)(sid)
        sll     w1, w0, 16
        or      w1, w1, t0
endroutine

# Calls or branches to the list at the segmented address w1. A call too many is skipped.
routine display_list
        scalar depth, 11
        lw      depth, %lo(CALL_BYTES)(zero)
        resolve w1, t0
        .ifdef DEBUG
        andi    t0, w1, 7
        assert  BAD_ALIGNMENT, t0, eq, zero
        .endif
        sll     t0, w0, 15
        bltz    t0, enter_list                  # a branch
        slti    t0, depth, 4 * CALL_DEPTH
        assert  BAD_CALL_DEPTH, t0, ne, zero
        beqz    t0, next_command
        addu    t0, list_base, list
        sw      t0, %lo(CALL_STACK)(depth)
        addiu   depth, depth, 4
        j       enter_list
        sw      depth, %lo(CALL_BYTES)(zero)
endroutine

routine end_display_list
        lw      depth, %lo(CALL_BYTES)(zero)
        beqz    depth, end_task
        addiu   depth, depth, -4
        lw      list_base, %lo(CALL_STACK)(depth)
        sw      depth, %lo(CALL_BYTES)(zero)
endroutine

# Goes on with the list at list_base.
routine read_on
        move    w1, list_base
endroutine

# Goes on with the list at the physical address w1.
routine enter_list
        and     t1, w1, address_mask
        addiu   list_base, t1, LIST_SIZE
        li      list, -LIST_SIZE
        li      t0, LIST_END - LIST_SIZE
        jal     dma_read
        li      t2, LIST_SIZE - 1
        mfc0    t0, SP_STATUS
        andi    t0, t0, SP_SIGNAL0
        beqz    t0, next_command
        li      ra, %lo(yield)
        j       use_task_overlay
        nop
endroutine

routine end_task
        jal     flush_output
        li      t4, SP_SET_SIGNAL2
endroutine

# Writes t4 to SP_STATUS and stops for good.
routine stop
        mtc0    t4, SP_STATUS
        break
endroutine

routine load_ucode
        j       use_task_overlay
        li      ra, %lo(swap_microcode)
endroutine

# ---- Commands that have a structure

.macro structure_command name, fetch, first, second
routine \name
        .ifnb \second
        li      draw, %lo(\second)
        .endif
        j       \fetch
        li      then, %lo(\first)
endroutine
.endm

        structure_command obj_rectangle, fetch_object, draw_rectangle
        structure_command obj_rectangle_r, fetch_object, draw_rectangle_r
        structure_command obj_sprite, fetch_object, draw_sprite
        structure_command obj_load_tx_rect, fetch_object, load_texture, draw_rectangle
        structure_command obj_load_tx_rect_r, fetch_object, load_texture, draw_rectangle_r
        structure_command obj_load_tx_sprite, fetch_object, load_texture, draw_sprite
        structure_command obj_load_txtr, fetch_structure, load_texture, commit
        structure_command obj_matrix, fetch_structure, set_matrix
        .ifdef DEBUG
        structure_command bg_rect_copy, fetch_for_checks, check_copied_background
        structure_command bg_rect_1cyc, fetch_for_checks, check_scaled_background
        .else
        structure_command bg_rect_copy, fetch_background, copy_background
        structure_command bg_rect_1cyc, fetch_background, scale_background
        .endif

routine fetch_object
        bnez    loaded, use_object_overlay
endroutine

# Waits for this command's structure, and starts to fetch the next command's if it has one: no
# command with a structure changes a segment. Goes on at `then`, unless the task must yield.
# Out: object. Clobbers t0-t3.
routine fetch_structure
        scalar address, 9
        scalar next_slot, 10
        scalar status, 11
        lbu     t0, LIST_END + 4(list)
        lbu     t2, LIST_END(list)
        beqz    prefetched, 4f
        lw      address, LIST_END + 4(list)
        andi    t0, t0, 15
        sll     t0, t0, 2
        lw      t0, %lo(SEGMENTS)(t0)
        .ifdef DEBUG
        li      prefetched, 0                   # each address is checked before it is used
        .else
        lbu     prefetched, %lo(FETCH_LENGTHS)(t2)
        .endif
        andi    next_slot, object, -SLOT_SIZE & 0xFFF
        addu    address, address, t0
1:      mfc0    status, SP_STATUS
        xori    object, next_slot, SLOT_SIZE
        and     address, address, address_mask
        andi    status, status, SP_STATUS_DMA_BUSY | SP_SIGNAL0
        bnez    status, 3f
        mtc0    next_slot, SP_MEM_ADDR
        mtc0    address, SP_DRAM_ADDR
        beqz    prefetched, 2f
        nop
        jr      then
        mtc0    prefetched, SP_RD_LEN
2:      jr      then

3:      andi    status, status, SP_SIGNAL0
        beqz    status, 1b
        li      ra, %lo(yield_command)
        j       use_task_overlay

        # Nothing has asked for this structure yet.
4:      srl     t2, w0, 24
        lbu     prefetched, %lo(FETCH_LENGTHS)(t2)
        move    address, w1
        resolve address, t0
        check   structure
        andi    t0, object, -SLOT_SIZE & 0xFFF
        xori    t0, t0, SLOT_SIZE
        mtc0    t0, SP_MEM_ADDR
        mtc0    address, SP_DRAM_ADDR
        b       fetch_structure
        mtc0    prefetched, SP_RD_LEN
endroutine
