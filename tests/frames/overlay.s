# A queue engine and one overlay, which keep those of libdragon's habits that rcpsim looks for.
# Each command has 16 bytes, and the last 8 are for the RDP.
        .include "rsp.inc"

        .set    BUFFER_BYTES, 0x800

        .data
overlays:       .space 0x40             # the CPU fills these in, up to the command
buffers:        .word 0, 0
position:       .word 0
sentinel:       .word 0
RSPQ_RDRAM_PTR: .word 0
text:           .word 0, 0, 0
command:        .space 16
handlers:       .half (Cmd_Send - _start) >> 2 | 16 << 8
                .half (Cmd_Spin - _start) >> 2 | 16 << 8
                .half 0
                .half _ovl_text_start - _start

        .text
        .globl  _start
_start: lw      t0, %lo(overlays) + 20(zero)    # fetches the header, and then the overlay
        mtc0    t0, SP_DRAM_ADDR
        li      t0, 0x100
        mtc0    t0, SP_MEM_ADDR
        li      t0, 47
        mtc0    t0, SP_RD_LEN
        lw      t0, %lo(text)(zero)
        mtc0    t0, SP_DRAM_ADDR
        li      t0, %lo(_ovl_text_start)
        mtc0    t0, SP_MEM_ADDR
        li      t0, 0xFF
        mtc0    t0, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        lw      s0, %lo(RSPQ_RDRAM_PTR)(zero)
        li      s4, %lo(command)
next:   mtc0    s0, SP_DRAM_ADDR
        mtc0    s4, SP_MEM_ADDR
        li      t0, 15
        mtc0    t0, SP_RD_LEN
1:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 1b
        nop
        addiu   s0, s0, 16
        lw      a0, 0(s4)
        srl     t0, a0, 28
        srl     t1, a0, 23
        andi    t1, t1, 0x1FE
        beqz    t0, 1f
        lhu     t1, %lo(handlers) - 0x40(t1)
        sll     t1, t1, 2
        jr      t1
        nop
1:      break

        .balign 8
_ovl_text_start:
        nop
Cmd_Spin:
        addiu   a0, a0, -1
        andi    t0, a0, 0xFFFF
        bnez    t0, Cmd_Spin
        nop
        j       next
        nop

Cmd_Send:
        lw      t2, %lo(position)(zero)
        lw      t3, %lo(sentinel)(zero)
        bne     t2, t3, 2f
1:      mfc0    t0, DPC_STATUS
        andi    t0, t0, DPC_END_VALID
        bnez    t0, 1b
        nop
        lw      t2, %lo(buffers) + 4(zero)
        lw      t1, %lo(buffers)(zero)
        sw      t2, %lo(buffers)(zero)
        sw      t1, %lo(buffers) + 4(zero)
        addiu   t3, t2, BUFFER_BYTES
        sw      t3, %lo(sentinel)(zero)
        mtc0    t2, DPC_START
2:      addiu   t0, s4, 8
        mtc0    t0, SP_MEM_ADDR
        mtc0    t2, SP_DRAM_ADDR
        mtc0    zero, SP_WR_LEN
3:      mfc0    t0, SP_DMA_BUSY
        bnez    t0, 3b
        nop
        addiu   t2, t2, 8
        sw      t2, %lo(position)(zero)
        j       next
        mtc0    t2, DPC_END
