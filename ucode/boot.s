# Boot code: the OS copies it to IMEM 0 and it loads the task's microcode.
#
# It leaves the data at DMEM 0 and 0xF80 bytes of text at IMEM 0x080, and enters the text with the
# registers that the SDK's microcode expects. All of it fits below 0x080, so the text never lands
# on code that is running.

        .include "rsp.inc"

        scalar task, 1
        scalar text, 2
        scalar length, 3
        scalar value, 4
        scalar entry, 7

routine _start
        lw      value, TASK_FLAGS(zero)
        li      task, TASK
        lw      text, TASK_UCODE_DATA(zero)
        andi    value, value, TASK_FLAG_DP_WAIT
        sll     value, value, 7                 # the mask DPC_DMA_BUSY, or none
1:      mfc0    length, DPC_STATUS
        and     length, length, value
        bnez    length, 1b
        lw      length, TASK_UCODE_DATA_SIZE(zero)

        li      entry, TASK_ENTRY
        mtc0    zero, SP_MEM_ADDR
        beqz    length, 2f
        addiu   length, length, -1
        mtc0    text, SP_DRAM_ADDR
        mtc0    length, SP_RD_LEN
2:      lw      text, TASK_UCODE(zero)
        li      length, TASK_TEXT_SIZE - 1
        mtc0    entry, SP_MEM_ADDR
        mtc0    text, SP_DRAM_ADDR
        mtc0    length, SP_RD_LEN
3:      mfc0    value, SP_DMA_BUSY
        bnez    value, 3b
        mfc0    value, SP_STATUS

        andi    value, value, SP_SIGNAL0
        beqz    value, _start + 0x80
        mtc0    zero, SP_SEMAPHORE

        # Asked to yield before anything ran. With signal 0 clear, the OS starts the task again.
        li      value, SP_CLEAR_SIGNAL0 | SP_SET_SIGNAL1 | SP_SET_SIGNAL2
        mtc0    value, SP_STATUS
        break
endroutine
