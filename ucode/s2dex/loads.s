# Texture and palette loads.

        scalar load, 4                  # a load structure in DMEM
        scalar image, 5                 # its image's physical address
        scalar sid, 11
        scalar flag, 12
        scalar mask, 13
        scalar status, 14

# Moves `object` past a load, and branches unless its status word says that it is in TMEM already.
# The next instruction is the delay slot. Out: ra = `then`, if given; sid, flag, mask, status.
.macro branch_if_load_needed target, then
        lhu     sid, LOAD_SID(object)
        lw      mask, LOAD_MASK(object)
        lw      flag, LOAD_FLAG(object)
        lw      status, %lo(STATUS)(sid)
        addiu   object, object, LOAD_BYTES
        .ifnb \then
        li      ra, %lo(\then)
        .endif
        and     t0, status, mask
        bne     t0, flag, \target
.endm

routine obj_load_txtr
        fetch_ahead
        .ifdef DEBUG
        j       check_load
        .endif
        li      ra, %lo(commit_structure)
endroutine

routine load_if_needed
        branch_if_load_needed load_texture
        nop
        jr      ra
endroutine

        vector record, 18                       # a load's first 16 bytes
        lane LOAD_ADDRESS, record.e4
        lane LOAD_LAST, record.e6
        vector fixed, 19                        # LOAD_WORDS

# Sets the status word and does the load.
# In: what branch_if_load_needed leaves. Clobbers t0-t6, load, image, and the vectors of send_load.
routine load_texture
        addiu   load, object, -LOAD_BYTES
        lw      image, LOAD_IMAGE(load)
        lqv     record, 0, load
        lqv     fixed, LOAD_WORDS
        srl     t0, image, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        xor     flag, flag, status
        and     flag, flag, mask
        addu    image, image, t0
        and     image, image, address_mask
        xor     status, status, flag
        andi    sid, sid, 12
        sw      status, %lo(STATUS)(sid)
endroutine

# Writes the RDP commands of a load, 32 bytes of them. A load does not say how big its texels are,
# so it is also kept in LOAD_RECORDS, in case a sprite says 32 bits.
# In: load, image, record, fixed. Clobbers t0, t1, record and the vectors that it names.
routine send_load
        vector shifted, 21                      # the size bits in lane 1, the words less one in 5
        vector per_word, 22                     # what a word adds to SetTile: nothing but for a tile
        vector tile_high, 23                    # the halves of SetTile's first word, in lane 5
        vector tile_low, 22
        vector end_high, 14                     # and of the load's second
        vector end_low, 15
        vmudh   per_word, record, BIT8
                                                        lhu     t1, LOAD_TMEM(load)
        vmudl   shifted, record, fixed
                                                        lui     t0, LOADING_TILE
        vmudm   discard, record, BIT14
                                                        addiu   out, out, 32
        vmadm   discard, ones, LOAD_LAST
                                                        sw      load_sync, -32(out)
        vmadh   end_high, ones, fixed.e6
                                                        sw      zero, -28(out)
        vmadn   end_low, zeros, zeros
                                                        ssv     fixed.e2, -24, out
        vand    per_word, per_word, BIT9
                                                        ssv     record.e5, -22, out
        vmudm   discard, ones, LOAD_ADDRESS
                                                        sw      image, -20(out)
        vmadh   discard, ones, fixed.e0
                                                        sw      t0, -12(out)
        vmadh   discard, ones, shifted.e1
                                                        sw      zero, -8(out)
        vmadm   discard, ones, per_word.e0
                                                        sbv     record.b3, -8, out
        vmadm   tile_high, shifted, per_word.e0
                                                        ssv     end_high.e5, -4, out
        vmadn   tile_low, zeros, zeros
                                                        ssv     end_low.e5, -2, out
        vmov    record.e7, fixed.e7
                                                        srl     t1, t1, 1
        andi    t1, t1, RECORD_MASK
        lui     load_sync, RDP_SYNC_TILE
        ssv     tile_high.e5, -16, out
        ssv     tile_low.e5, -14, out
        sqv     record, LOAD_RECORDS, t1
        jr      ra
        sw      image, LOAD_RECORDS + LOAD_IMAGE(t1)
endroutine
