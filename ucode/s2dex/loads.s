# Texture and palette loads.

        scalar load, 4                  # a load structure in DMEM
        scalar image, 5                 # its image's physical address
        scalar sid, 11
        scalar flag, 12
        scalar mask, 13
        scalar status, 14

# Moves `object` past a load, and branches unless its status word says that it is in TMEM already.
# The next instruction is the delay slot. Out: load, sid, flag, mask, status.
.macro branch_if_load_needed target
        lhu     sid, LOAD_SID(object)
        lw      mask, LOAD_MASK(object)
        lw      flag, LOAD_FLAG(object)
        lw      status, %lo(STATUS)(sid)
        move    load, object
        addiu   object, object, LOAD_BYTES
        and     t0, status, mask
        bne     t0, flag, \target
.endm

routine obj_load_txtr
        .ifdef DEBUG
        j       check_load
        .else
        jal     prefetch
        nop
        .endif
        li      ra, %lo(commit_structure)
endroutine

routine load_if_needed
        branch_if_load_needed load_texture
        nop
        jr      ra
endroutine

# Sets the status word and does the load.
# In: what branch_if_load_needed leaves. Clobbers t0-t6, image, and the vectors of send_load.
routine load_texture
        lw      image, LOAD_IMAGE(load)
        xor     flag, flag, status
        and     flag, flag, mask
        srl     t0, image, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        xor     status, status, flag
        andi    sid, sid, 12
        addu    image, image, t0
        and     image, image, address_mask
        sw      status, %lo(STATUS)(sid)
endroutine

# Writes the RDP commands of a load, 32 bytes of them. A load does not say how big its texels are,
# so it is also kept in LOAD_RECORDS, in case a sprite says 32 bits.
# In: load, image. Clobbers t0-t2 and the vectors that it names.
routine send_load
        vector record, 18
        lane LOAD_ADDRESS, record.e4
        lane LOAD_LAST, record.e6
        vector fixed, 19                        # LOAD_WORDS
        vector shifted, 21                      # the size bits in lane 1, the words less one in 5
        vector per_word, 22                     # what a word adds to SetTile: nothing but for a tile
        vector tile_high, 23                    # the halves of SetTile's first word, in lane 5
        vector tile_low, 22
        vector end_high, 14                     # and of the load's second
        vector end_low, 15
                                                        lqv     record, 0, load
                                                        lqv     fixed, LOAD_WORDS
                                                        lhu     t1, LOAD_TMEM(load)
                                                        lhu     t2, %lo(LOAD_ERA)(zero)
        vmudh   per_word, record, BIT8
                                                        lui     t0, LOADING_TILE
        vmudl   shifted, record, fixed
                                                        srl     t1, t1, 1
        vmudm   discard, record, BIT14
                                                        andi    t1, t1, RECORD_MASK
        vmadm   discard, ones, LOAD_LAST
                                                        sqv     record, LOAD_RECORDS, t1
        vmadh   end_high, ones, fixed.e6
                                                        sw      image, LOAD_RECORDS + LOAD_IMAGE(t1)
        vmadn   end_low, zeros, zeros
                                                        sh      t2, LOAD_RECORDS + LOAD_SID(t1)
        vand    per_word, per_word, BIT9
                                                        sw      load_sync, 0(out)
        vmudm   discard, ones, LOAD_ADDRESS
                                                        sw      zero, 4(out)
        vmadh   discard, ones, fixed.e0
                                                        ssv     fixed.e2, 8, out
        vmadh   discard, ones, shifted.e1
                                                        ssv     record.e5, 10, out
        vmadm   discard, ones, per_word.e0
                                                        sw      image, 12(out)
        vmadm   tile_high, shifted, per_word.e0
                                                        sw      t0, 20(out)
        vmadn   tile_low, zeros, zeros
                                                        sw      zero, 24(out)
        sbv     record.b3, 24, out
        ssv     end_high.e5, 28, out
        ssv     end_low.e5, 30, out
        ssv     tile_high.e5, 16, out
        ssv     tile_low.e5, 18, out
        lui     load_sync, RDP_SYNC_TILE
        jr      ra
        addiu   out, out, 32
endroutine
