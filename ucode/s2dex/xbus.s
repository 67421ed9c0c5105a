# Output over XBUS: the RDP reads OUTPUT itself, as a ring. fifo.s has the same three routines.

        .set BATCH, 0x80
        .set RESERVE, BATCH + MOST_OUTPUT       # kept free after `out`

        overlay TASK_OVERLAY

# Out: out_limit. Clobbers t0.
routine open_output
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_DMA_BUSY | DPC_END_VALID | DPC_START_VALID
        bnez    t0, 1b
        li      t0, DPC_SET_XBUS
        mtc0    t0, DPC_STATUS
        mtc0    out, DPC_START
        mtc0    out, DPC_END
        sw      zero, %lo(FIFO_NEXT)(zero)      # so the next microcode sets up its FIFO
        jr      ra
        addiu   out_limit, out, BATCH
endroutine

        overlay 0

# Hands the new commands to the RDP, and makes room for more. Clobbers t0.
routine flush_output
        mtc0    out, DPC_END
        slti    t0, out, OUTPUT_END - RESERVE
        bnez    t0, 3f

        # Wrap, once the RDP has begun the lap that is ending.
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_START_VALID
        bnez    t0, 1b
        li      out, OUTPUT
2:      mfc0    t0, DPC_CURRENT
        beq     t0, out, 2b
        nop
        mtc0    out, DPC_START
        mtc0    out, DPC_END

        # Wait while out < DPC_CURRENT <= out + RESERVE.
3:      mfc0    t0, DPC_CURRENT
        addiu   out_limit, out, RESERVE
        subu    t0, out_limit, t0
        sltiu   t0, t0, RESERVE
        bnez    t0, 3b
        addiu   out_limit, out, BATCH
        jr      ra
        nop
endroutine

# Returns when the RDP has fetched everything, after which OUTPUT may be overwritten. Clobbers t0.
routine finish_output
        mtc0    out, DPC_END
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_DMA_BUSY | DPC_END_VALID
        bnez    t0, 1b
        nop
        jr      ra
        nop
endroutine
