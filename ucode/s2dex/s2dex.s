# S2DEX. So far it only ends the task.

        .include "rsp.inc"

        .data
        .asciz "RSP Gfx ucode S2DEX fifo, rcpsim"

        .text
routine _start
        li      t0, SP_SET_SIGNAL2
        mtc0    t0, SP_STATUS
        break
endroutine
        assertion_handler
