# S2DEX: sprites and backgrounds, sent to the RDP through a FIFO in RDRAM.
# With DEBUG defined, it also logs each command and checks it.
#
# Where the vector and scalar units work side by side, each has its own column.

        .include "rsp.inc"
        .include "assertions.inc"
        .include "constants.inc"
        .include "registers.inc"
        .include "memory.inc"

        overlay 0
routine _start
        j       start_task
        lui     address_mask, 0x100
endroutine

        .include "list.s"
        .include "state.s"
        .include "transfer.s"
        .include "loads.s"

        overlay TASK_OVERLAY
        .include "task.s"

        overlay OBJECT_OVERLAY
        .include "object.s"
        .include "rectangle.s"
        .include "sprite.s"

        overlay BACKGROUND_OVERLAY
        .include "strips.inc"
        .include "background.s"
        .include "strips.s"
        .include "arithmetic.s"

        .ifdef DEBUG
        .include "checks.s"
        .endif
