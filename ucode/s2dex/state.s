# Commands that set the microcode's state, or the RDP's.

routine move_word
        scalar index, 10
        scalar offset, 11
        andi    index, w0, 0xFF
        srl     offset, w0, 8
        check   move_word
        xori    t0, index, MOVE_STATUS
        beqz    t0, 1f
        xori    t0, index, MOVE_SEGMENT
        bnez    t0, next_command
        andi    offset, offset, 0x3C
        j       next_command
        sw      w1, %lo(SEGMENTS)(offset)
1:      andi    offset, offset, 12
        j       next_command
        sw      w1, %lo(STATUS)(offset)
endroutine

routine set_other_mode_low
        scalar word, 11
        j       set_other_mode
        li      word, 4
endroutine

routine set_other_mode_high
        li      word, 0
endroutine

# Replaces a field of the mode word at offset `word`, and sends both words.
routine set_other_mode
        scalar bits, 12
        scalar field, 13
        lw      bits, %lo(OTHER_MODES)(word)
        andi    t0, w0, 32
        sltiu   field, t0, 1
        sllv    field, field, w0                # 1 << length, or 0 for a length of 32
        addiu   field, field, -1
        srl     t0, w0, 8
        sllv    field, field, t0
        or      bits, bits, field
        xor     bits, bits, field
        or      bits, bits, w1
        sw      bits, %lo(OTHER_MODES)(word)
        li      t0, RDP_OTHER_MODES >> 8
        sb      t0, %lo(OTHER_MODES)(zero)
        lw      w0, %lo(OTHER_MODES)(zero)
        j       rdp_plain
        lw      w1, %lo(OTHER_MODES + 4)(zero)
endroutine

routine rdp_other_modes
        sw      w0, %lo(OTHER_MODES)(zero)
        j       rdp_plain
        sw      w1, %lo(OTHER_MODES + 4)(zero)
endroutine

routine rdp_scissor
        srl     t0, w0, 12
        andi    t0, t0, 0xFFF
        sh      t0, %lo(SCISSOR)(zero)
        srl     t0, w1, 12
        andi    t0, t0, 0xFFF
        sh      t0, %lo(SCISSOR + 2)(zero)
        andi    t0, w0, 0xFFF
        sh      t0, %lo(SCISSOR + 8)(zero)
        andi    t0, w1, 0xFFF
        sh      t0, %lo(SCISSOR + 10)(zero)
        j       rdp_plain
        lqv     scissor, SCISSOR
endroutine

routine rdp_image
        resolve w1, t0
        j       rdp_plain
        nop
endroutine

# The list's own loads take TMEM out of the hands of LOAD_RECORDS.
routine rdp_load
        lhu     t0, %lo(LOAD_ERA)(zero)
        addiu   t0, t0, 2                       # it stays odd, and so unlike an empty record's
        sh      t0, %lo(LOAD_ERA)(zero)
endroutine

routine rdp_load_palette
        j       rdp_plain
        lui     load_sync, RDP_SYNC_TILE
endroutine

# It waits longer than any sync that a load needs.
routine rdp_sync_pipe
        j       rdp_plain
        lui     load_sync, RDP_NO_OP
endroutine

routine hold_words
        sw      w0, %lo(HELD_WORDS)(zero)
        j       next_command
        sw      w1, %lo(HELD_WORDS + 4)(zero)
endroutine

routine rdp_half_1
        j       next_command
        sw      w1, %lo(HELD_HALF)(zero)
endroutine

# Sends the held texture rectangle. The next object takes a tile that this one does not use.
routine rdp_half_2
        lw      t0, %lo(HELD_WORDS)(zero)
        lw      t1, %lo(HELD_WORDS + 4)(zero)
        lw      w0, %lo(HELD_HALF)(zero)
        lui     load_sync, RDP_SYNC_LOAD
        lui     tile, OTHER_TILE
        sw      t0, 0(out)
        sw      t1, 4(out)
        nor     t1, t1, zero
        and     tile, tile, t1
        j       rdp_plain
        addiu   out, out, 8
endroutine

routine obj_render_mode
        check   render_mode
        jal     set_render_mode
        sb      w1, %lo(OBJECT_MODE)(zero)
        j       next_command
        nop
endroutine

# In: w1, the object render mode. Out: mode, PLAIN_SIZES. Clobbers t0.
routine set_render_mode
        andi    t0, w1, BILERP | SHRINKSIZE_1 | SHRINKSIZE_2 | WIDEN
        sll     t0, t0, 1
        addiu   t0, t0, %lo(MODE_VECTORS)
        lqv     mode, 0, t0
        andi    t0, w1, NOTXCLAMP
        addiu   t0, t0, -1
        andi    t0, t0, SIZE_32
        jr      ra
        sb      t0, %lo(PLAIN_SIZES)(zero)
endroutine

# ObjMatrix, or if w0's low byte is not 0, ObjSubMatrix.
routine set_matrix
        vector rotation, 7
        vector placement, 8
        check   matrix
        andi    t0, w0, 0xFF
        bnez    t0, 1f
        lqv     rotation, 0, object
        ldv     placement, MATRIX_X, object
        sqv     rotation, MATRIX
        j       next_command
        sdv     placement, MATRIX + MATRIX_X
1:      j       next_command
        sdv     rotation, MATRIX + MATRIX_X
endroutine
