# Walking display lists.
#
# A command's routine gets w0 and w1, may clobber any register that registers.inc does not name,
# and ends at next_command, or at commit if it wrote to OUTPUT. For those with a structure, see
# structures.s.

        scalar opcode, 15               # as a routine without a structure starts

# Any RDP command that needs nothing more.
routine rdp_plain
        sw      w0, 0(out)
        sw      w1, 4(out)
        addiu   out, out, 8
endroutine

routine commit
        slt     t0, out, out_limit
flush_if_full:
        beqz    t0, flush_output
        li      ra, %lo(next_command)
endroutine

routine next_command
        .ifdef DEBUG
        beqz    list, read_on
        nop
        .endif
        lbu     opcode, LIST_END(list)
        lw      w0, LIST_END(list)
        .ifdef DEBUG
        jal     check_command
        .endif
        lw      w1, LIST_END + 4(list)
        lbu     prefetched, %lo(FETCHES)(opcode)
        sll     handler, opcode, 1
        lhu     handler, %lo(HANDLERS)(handler)
        bnez    prefetched, fetch_structure
        addiu   list, list, 8
        jr      handler
        li      ra, %lo(next_command)
endroutine

# The second half of SelectDL; the first is in HELD_WORDS.
routine select_display_list
        scalar sid, 11
        scalar flag, 12
        scalar status, 13
        lbu     sid, %lo(HELD_WORDS + 1)(zero)
        lw      flag, %lo(HELD_WORDS + 4)(zero)
        assert_clear BAD_STATUS_ID, sid, ~12 & 0xFF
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
        lbu     depth, %lo(CALL_BYTES)(zero)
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
        sb      depth, %lo(CALL_BYTES)(zero)
endroutine

routine end_display_list
        lbu     depth, %lo(CALL_BYTES)(zero)
        beqz    depth, end_task
        addiu   depth, depth, -4
        lw      w1, %lo(CALL_STACK)(depth)
        j       enter_list
        sb      depth, %lo(CALL_BYTES)(zero)
endroutine

# The release build also finds the end of its piece of the list this way.
routine unknown_command
        assert  BAD_OPCODE, zero, ne, zero
        .ifndef DEBUG
        blez    list, next_command
        .endif
endroutine

# Goes on with the list at list_base.
routine read_on
        move    w1, list_base
endroutine

# Goes on with the list at the physical address w1.
routine enter_list
        li      t0, LIST_END - LIST_SIZE
        mtc0    t0, SP_MEM_ADDR
        mtc0    w1, SP_DRAM_ADDR
        li      t0, LIST_SIZE - 1
        and     list_base, w1, address_mask
        mtc0    t0, SP_RD_LEN
        addiu   list_base, list_base, LIST_SIZE
        li      list, -LIST_SIZE
        mfc0    t0, SP_STATUS
        andi    t0, t0, SP_SIGNAL0
        bnez    t0, use_task_overlay
        li      ra, %lo(yield)
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        j       next_command
        nop
endroutine

routine end_task
        jal     finish_output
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
