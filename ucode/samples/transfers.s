# The calibration ROM's load on the RSP's DMA: one transfer after another, each waited for.

        .include "rsp.inc"

        .set COUNT, 0x00                                # words in DMEM, set by the CPU
        .set ADDRESS, 0x04
        .set STRIDE, 0x08
        .set LENGTH, 0x0C                               # as the length registers take it
        .set WRITES, 0x10
        .set BUFFER, 0x800

        scalar count, 16
        scalar address, 17
        scalar stride, 18
        scalar length, 19
        scalar writes, 20
        scalar buffer, 21

        .text

# In: the five words above. Out: nothing. Clobbers everything named above, and t0.
routine _start
        lw      count, COUNT(zero)
        lw      address, ADDRESS(zero)
        lw      stride, STRIDE(zero)
        lw      length, LENGTH(zero)
        lw      writes, WRITES(zero)
        ori     buffer, zero, BUFFER
next_transfer:
        mtc0    buffer, SP_MEM_ADDR
        bne     writes, zero, 1f
        mtc0    address, SP_DRAM_ADDR
        j       2f
        mtc0    length, SP_RD_LEN
1:      mtc0    length, SP_WR_LEN
2:      mfc0    t0, SP_DMA_BUSY
        bne     t0, zero, 2b
        nop
        addiu   count, count, -1
        bne     count, zero, next_transfer
        addu    address, address, stride
        break
endroutine
