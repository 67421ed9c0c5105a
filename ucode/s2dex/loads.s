# Texture and palette loads.

        scalar load, 4                  # a load structure in DMEM
        scalar image, 5                 # its image's physical address

# Does the load at `object` unless its status word says that it is in TMEM already.
# Goes on at `draw`, with object just past the load.
routine load_texture
        scalar sid, 11
        scalar flag, 12
        scalar mask, 13
        scalar status, 14
        vector record, 7
        check   load
        lhu     sid, LOAD_SID(object)
        lw      mask, LOAD_MASK(object)
        lw      flag, LOAD_FLAG(object)
        andi    sid, sid, 12
        lw      status, %lo(STATUS)(sid)
        move    load, object
        lw      image, LOAD_IMAGE(object)
        and     t0, status, mask
        bne     t0, flag, 1f
        addiu   object, object, LOAD_BYTES
        jr      draw
        nop

1:      lhu     t1, LOAD_TMEM(load)
        srl     t0, image, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        lqv     record, 0, load
        lsv     record.b14, LOAD_ERA
        xor     flag, flag, status
        addu    image, image, t0
        and     image, image, address_mask
        and     flag, flag, mask
        xor     status, status, flag
        sw      status, %lo(STATUS)(sid)

        # A load does not say how big its texels are. Keep it, in case a sprite says 32 bits.
        srl     t1, t1, 1
        andi    t1, t1, RECORD_MASK
        sqv     record, LOAD_RECORDS, t1
        sw      image, LOAD_RECORDS + LOAD_IMAGE(t1)
endroutine

# Writes the RDP commands of a load, 32 bytes of them, and goes on at `draw`.
# In: load, image. Clobbers t0-t5.
routine send_load
        scalar width, 11
        scalar line, 12
        scalar size_bits, 13
        lhu     width, LOAD_WIDTH(load)
        lb      line, LOAD_LINE_MASK(load)
        lbu     size_bits, LOAD_SIZE_BITS(load)
        lhu     t2, LOAD_TMEM(load)
        lhu     t1, LOAD_HEIGHT(load)
        lui     t0, RDP_TEXTURE_IMAGE | RDP_16_BITS
        or      t0, t0, width
        sw      load_sync, 0(out)
        sw      zero, 4(out)
        sw      t0, 8(out)
        sw      image, 12(out)

        addiu   t0, width, 4                    # four texels to a word of TMEM, rounding up
        and     line, line, t0
        lbu     t0, LOAD_OPCODE(load)
        sll     line, line, 7
        ori     size_bits, size_bits, RDP_TILE
        sll     size_bits, size_bits, 16
        or      t2, t2, line
        or      t2, t2, size_bits
        sw      t2, 16(out)
        lui     t2, LOADING_TILE
        sw      t2, 20(out)

        sll     t0, t0, 24
        sw      t0, 24(out)
        sll     width, width, 14
        or      t1, t1, t2
        or      t1, t1, width
        sw      t1, 28(out)
        lui     load_sync, RDP_SYNC_TILE
        jr      draw
        addiu   out, out, 32
endroutine
