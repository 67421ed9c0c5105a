# S2DEX: sprites and backgrounds. Three symbols choose the build:
#
#   GBI_2   S2DEX2's numbering, and its contract with the microcode that it swaps with
#   XBUS    the RDP reads its commands from DMEM, not from a FIFO in RDRAM
#   DEBUG   each command is logged and checked
#
# Where the vector and scalar units work side by side, each has its own column.

        .include "rsp.inc"
        .include "commands.inc"
        .include "assertions.inc"
        .include "constants.inc"
        .include "registers.inc"
        .include "memory.inc"

        overlay TASK_OVERLAY
task_overlay:

        overlay 0
routine _start
        .ifdef GBI_2
        nop                                     # F3DEX2 enters after this
        .endif
        j       start_task
        lui     address_mask, 0x100
endroutine

        .include "list.s"
        .include "structures.s"
        .include "state.s"
        .include "transfer.s"
        .include "loads.s"
        .ifdef XBUS
        .include "xbus.s"
        .else
        .include "fifo.s"
        .endif

        overlay TASK_OVERLAY
        .include "task.s"

        overlay OBJECT_OVERLAY
object_overlay:
        .include "object.inc"
        .include "rectangle.s"
        .include "tile.s"
        .include "sprite.s"

        overlay BACKGROUND_OVERLAY
background_overlay:
        .include "strips.inc"
        .include "background.s"
        .include "strips.s"
        .include "divide.s"

        .ifdef DEBUG
        .include "checks.s"
        .endif

        overlay 0
        .balign 8
resident_end:

        .include "dispatch.inc"
