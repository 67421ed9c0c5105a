# A microcode that the tracker has never seen, with no version text. It takes the first generation's
# DisplayList (one deep) and EndDisplayList, hands 0xE4 and above to the RDP in batches, and lets
# opcode 0xB4 swallow the command after it. With XBUS the RDP reads the batches from DMEM.
# With EAGER each command is loaded in a delay slot, also when the list is about to go elsewhere; 0xBE
# then ends a list if its second word is not zero, and a rectangle is written by its last half.

        .include "rsp.inc"

        .ifndef EAGER
        .set EAGER, 0
        .endif
        .set BUFFER, 0x400
        .set BUFFER_SIZE, 0x40
        .set BATCH, 0x800
        .ifndef BATCH_SIZE
        .set BATCH_SIZE, 0x60
        .endif

        scalar address, 16                      # in RDRAM, of the next command
        scalar cursor, 17
        scalar out, 18
        scalar caller, 19
        scalar position, 20
        scalar w0, 21
        scalar w1, 22
        scalar stale, 23                        # the buffer no longer holds the list
        scalar corners, 24

        .data
handlers:
        .set opcode, 0
        .rept 256
        .if opcode == 0x06
        .half call - _start + TASK_ENTRY
        .elseif opcode == 0xB8
        .half end - _start + TASK_ENTRY
        .elseif EAGER && opcode == 0xBE
        .half cull - _start + TASK_ENTRY
        .elseif EAGER && opcode == 0xE4
        .half rectangle - _start + TASK_ENTRY
        .elseif EAGER && opcode == 0xB3
        .half last_half - _start + TASK_ENTRY
        .elseif EAGER && opcode == 0xB4
        .half next - _start + TASK_ENTRY
        .elseif opcode == 0xB4
        .half swallow - _start + TASK_ENTRY
        .elseif opcode >= 0xE4
        .half output - _start + TASK_ENTRY
        .else
        .half next - _start + TASK_ENTRY
        .endif
        .set opcode, opcode + 1
        .endr

        .text
routine _start
        lw      address, TASK_DATA(zero)
        lw      position, TASK_OUTPUT(zero)
        li      caller, 0
        li      out, BATCH
        .ifdef XBUS
        li      t0, DPC_SET_XBUS
        mtc0    t0, DPC_STATUS
        .else
        mtc0    position, DPC_START
        mtc0    position, DPC_END
        .endif
endroutine

routine refill
        li      cursor, BUFFER
        li      stale, 0
        li      t0, BUFFER_SIZE - 1
        mtc0    cursor, SP_MEM_ADDR
        mtc0    address, SP_DRAM_ADDR
        mtc0    t0, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
endroutine

routine next
        slti    t0, cursor, BUFFER + BUFFER_SIZE
        .if EAGER
        sltu    t0, stale, t0
        bnez    t0, 1f
        lw      w0, 0(cursor)
        j       refill
        li      w0, 0
1:
        .else
        sltu    t0, stale, t0
        beqz    t0, refill
        nop
take:   lw      w0, 0(cursor)
        .endif
        lw      w1, 4(cursor)
        srl     t0, w0, 23
        andi    t0, t0, 0x1FE
        lhu     t0, %lo(handlers)(t0)
        addiu   cursor, cursor, 8
        jr      t0
        addiu   address, address, 8
endroutine

routine swallow
        addiu   cursor, cursor, 8
        j       next
        addiu   address, address, 8
endroutine

routine call
        move    caller, address
        li      stale, 1
        j       next
        move    address, w1
endroutine

routine rectangle
        j       next
        move    corners, w0
endroutine

routine last_half
        sw      corners, 0(out)
        sw      zero, 4(out)
        j       output
        addiu   out, out, 8
endroutine

routine cull
        beqz    w1, next
        nop
endroutine

routine end
        move    address, caller
        li      stale, 1
        bnez    caller, next
        li      caller, 0
        jal     send
        nop
        break
endroutine

routine output
        sw      w0, 0(out)
        sw      w1, 4(out)
        addiu   out, out, 8
        slti    t0, out, BATCH + BATCH_SIZE
        bnez    t0, next
        li      ra, %lo(next)
endroutine

routine send
        li      t1, BATCH
        beq     out, t1, 2f
        subu    t0, out, t1
        .ifdef XBUS
        mtc0    t1, DPC_START
        mtc0    out, DPC_END
1:      mfc0    t0, DPC_STATUS
        mfc0    t1, DPC_CURRENT
        andi    t0, t0, DPC_START_VALID | DPC_END_VALID
        xor     t1, t1, out
        or      t0, t0, t1
        bnez    t0, 1b
        nop
        .else
        mtc0    t1, SP_MEM_ADDR
        mtc0    position, SP_DRAM_ADDR
        addu    position, position, t0
        addiu   t0, t0, -1
        mtc0    t0, SP_WR_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        mtc0    position, DPC_END
        .endif
2:      jr      ra
        li      out, BATCH
endroutine
