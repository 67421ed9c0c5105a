# Commands that set the microcode's state, or the RDP's.

routine move_word
        .ifdef GBI_2
        scalar index, 10
        scalar offset, 25
        srl     index, w0, 16
        .else
        scalar index, 25
        scalar offset, 11
        .endif
        andi    t1, index, 0xE
        lh      t1, %lo(MOVE_TARGETS)(t1)
        .ifndef GBI_2
        srl     offset, w0, 8
        .endif
        .ifdef DEBUG
        andi    t2, index, 0xFF
        xori    t2, t2, MOVE_STATUS
        beqz    t2, 1f
        xori    t2, t2, MOVE_STATUS ^ MOVE_SEGMENT
        assert  BAD_MOVEWORD_INDEX, t2, eq, zero
        assert_clear BAD_SEGMENT, offset, ~0x3C & 0xFFFF
        b       2f
1:      assert_clear BAD_STATUS_ID, offset, ~12 & 0xFFFF
2:
        .endif
        andi    offset, offset, 0x3C
        addu    t1, t1, offset
        jr      ra
        sw      w1, 0(t1)
endroutine

# Replaces a field of either mode word. Of a run of these, only the last sends the words.
routine set_other_mode
        scalar word, 11
        scalar bits, 12
        scalar field, 13
        scalar following, 14
        sll     word, opcode, 2
        subu    word, zero, word                # the opcodes run the other way from the words
        lw      bits, %lo(OTHER_MODES + 4 * OP_OTHER_MODE_HIGH)(word)
        lbu     following, LIST_END(list)
        srl     t1, w0, 8
        .ifdef GBI_2
        lui     field, 0x8000
        srav    field, field, w0
        srlv    field, field, t1
        .else
        andi    t0, w0, 32
        sltiu   field, t0, 1
        sllv    field, field, w0                # 1 << length, or 0 for a length of 32
        addiu   field, field, -1
        sllv    field, field, t1
        .endif
        or      bits, bits, field
        xor     bits, bits, field
        or      bits, bits, w1
        addiu   following, following, -OP_OTHER_MODE_LOW
        sltiu   following, following, 2
        bnez    following, next_command
        sw      bits, %lo(OTHER_MODES + 4 * OP_OTHER_MODE_HIGH)(word)

        li      t0, RDP_OTHER_MODES >> 8
        sb      t0, %lo(OTHER_MODES)(zero)
        lw      w0, %lo(OTHER_MODES)(zero)
        lw      w1, %lo(OTHER_MODES + 4)(zero)
endroutine

routine rdp_other_modes
                                                        sw      w0, %lo(OTHER_MODES)(zero)
        forget_tile
                                                        j       rdp_plain
                                                        sw      w1, %lo(OTHER_MODES + 4)(zero)
endroutine

# Puts the edges of the scissor command w0, w1 in `scissor`, with junk above TWELVE_BITS.
.macro spread_scissor
        mtc2    w0, scissor.e4
        mtc2    w1, scissor.e5
        srl     t0, w0, 12
        srl     t1, w1, 12
        mtc2    t0, scissor.e0
        mtc2    t1, scissor.e1
.endm

routine rdp_scissor
        sw      w0, %lo(SCISSOR)(zero)
        sw      w1, %lo(SCISSOR + 4)(zero)
        spread_scissor
        j       rdp_plain
        vand    scissor, scissor, TWELVE_BITS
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
        lui     load_sync, RDP_SYNC_TILE
endroutine

routine rdp_tile
        j       rdp_plain
        forget_tile
endroutine

# It waits longer than any sync that a load needs.
routine rdp_sync_pipe
        j       rdp_plain
        lui     load_sync, RDP_NO_OP
endroutine

routine hold_words
        sw      w0, %lo(HELD_WORDS)(zero)
        jr      ra
        sw      w1, %lo(HELD_WORDS + 4)(zero)
endroutine

routine rdp_half_1
        jr      ra
        sw      w1, %lo(HELD_HALF)(zero)
endroutine

        .ifdef GBI_2
# A texture rectangle has our copy of the scissor, even if the list has set none.
routine first_rdp_half_2
        ldv     discard, SCISSOR
        li      t0, %lo(rdp_half_2)
        sh      t0, %lo(HANDLERS + 2 * OP_HALF_2)(zero)
        addiu   out, out, 8
        sdv     discard, -8, out
endroutine
        .endif

# Sends the held texture rectangle. The next object takes a tile that this one does not use.
routine rdp_half_2
                                                        ldv     discard, HELD_WORDS
        forget_tile
                                                        lbu     tile, %lo(HELD_WORDS + 4)(zero)
                                                        lw      t0, %lo(HELD_HALF)(zero)
                                                        lui     load_sync, RDP_SYNC_LOAD
                                                        andi    tile, tile, OTHER_TILE
                                                        sdv     discard, 0, out
                                                        sw      t0, 8(out)
                                                        sw      w1, 12(out)
                                                        j       commit
                                                        addiu   out, out, 16
endroutine

# In: w1, the object render mode. Out: mode, OBJECT_MODE, PLAIN_SIZES. Clobbers t0.
routine obj_render_mode
        .ifdef DEBUG
        nor     t0, w1, zero
        andi    t0, t0, SHRINKSIZE_1 | SHRINKSIZE_2
        assert  BAD_SHRINK_FLAGS, t0, ne, zero
        .endif
                                                        andi    t0, w1, BILERP | SHRINKSIZE_1 | SHRINKSIZE_2 | WIDEN
        forget_tile
                                                        addiu   t0, t0, %lo(MODE_VECTORS)
                                                        lpv     mode, 0, t0
                                                        sb      w1, %lo(OBJECT_MODE)(zero)
                                                        andi    t0, w1, NOTXCLAMP
                                                        addiu   t0, t0, -1
                                                        andi    t0, t0, SIZE_32
        vmudm   mode, mode, BIT8
                                                        jr      ra
                                                        sb      t0, %lo(PLAIN_SIZES)(zero)
endroutine
