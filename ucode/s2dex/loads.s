# Texture and palette loads.

        scalar load, 4                  # a load structure in DMEM
        scalar image, 5                 # its image's physical address
        scalar wide, 6                  # 1 for 32-bit texels, else 0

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
        addiu   object, object, LOAD_BYTES
        and     t0, status, mask
        bne     t0, flag, 1f
        lw      image, LOAD_IMAGE(load)
        jr      draw
        nop

1:      lhu     t1, LOAD_TMEM(load)
        lhu     t2, %lo(LOAD_ERA)(zero)
        srl     t0, image, 22
        andi    t0, t0, 0x3C
        lw      t0, %lo(SEGMENTS)(t0)
        lqv     record, 0, load
        xor     flag, flag, status
        addu    image, image, t0
        and     image, image, address_mask
        and     flag, flag, mask
        xor     status, status, flag
        sw      status, %lo(STATUS)(sid)

        # A load does not say how big its texels are. Keep it, in case a sprite says 32 bits.
        srl     t1, t1, 1
        andi    t1, t1, 0x70
        addiu   t1, t1, %lo(LOAD_RECORDS)
        sqv     record, 0, t1
        sw      image, LOAD_IMAGE(t1)
        sh      t2, LOAD_SID(t1)
        li      wide, 0
        move    ra, draw
endroutine

# Writes the RDP commands of a load, 32 bytes of them.
# In: load, image, wide. Clobbers t0-t5.
routine send_load
        scalar width, 11
        scalar line, 12
        scalar size_bits, 13
        sw      load_sync, 0(out)
        sw      zero, 4(out)
        sw      image, 12(out)
        lhu     width, LOAD_WIDTH(load)
        lb      line, LOAD_LINE_MASK(load)
        lbu     size_bits, LOAD_SIZE_BITS(load)
        lhu     t2, LOAD_TMEM(load)
        lui     load_sync, RDP_SYNC_TILE

        sll     t0, wide, 3
        or      size_bits, size_bits, t0
        ori     t0, t0, RDP_TEXTURE_IMAGE | RDP_16_BITS
        sh      t0, 8(out)
        srlv    t0, width, wide
        sh      t0, 10(out)

        addiu   t0, t0, 4                       # four texels to a word of TMEM, rounding up
        and     line, line, t0
        sll     line, line, 7
        ori     size_bits, size_bits, RDP_TILE
        sll     size_bits, size_bits, 16
        or      t2, t2, line
        or      t2, t2, size_bits
        sw      t2, 16(out)
        lbu     t0, LOAD_OPCODE(load)
        lhu     t1, LOAD_HEIGHT(load)
        lui     t2, LOADING_TILE
        sll     width, width, 14
        srlv    width, width, wide
        sw      t2, 20(out)

        ori     t0, t0, 0xC0
        sll     t0, t0, 24
        sw      t0, 24(out)
        or      t1, t1, t2
        or      t1, t1, width
        sw      t1, 28(out)
        jr      ra
        addiu   out, out, 32
endroutine
