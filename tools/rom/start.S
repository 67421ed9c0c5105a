/* From the boot code to main. A program that wants none of the runtime defines _start itself. */
#include "rom/registers.h"

        .section .text.start, "ax"
        .type   _start, @function
        .globl  _start
_start:
        b       1f

        /* cartridge.py enters here from libdragon's boot code, which leaves the TV type in DMEM. */
        .org    8
        lw      $t0, ROM_DMEM + 8
        srl     $t0, 16
        andi    $t0, 0xFF
        sw      $t0, ROM_TV_TYPE
1:      li      $t0, ROM_STATUS_RUNNING - ROM_STATUS_ENABLE
        mtc0    $t0, $12
        la      $sp, rom_stack_top - 16
        li      $t0, 0x01000000                 /* flush tiny results to zero, or they would trap */
        ctc1    $t0, $31

        li      $t0, 8                          /* or the PIF stops the CPU after five seconds */
        sw      $t0, ROM_PIF_RAM + 0x3C

        la      $a0, rom_bss_start
        move    $a1, $zero
        la      $a2, rom_bss_size
        jal     memset
        jal     rom_interrupts_install
        jal     rom_write_back_all
        li      $t0, ROM_STATUS_RUNNING
        mtc0    $t0, $12
        jal     main
        .size   _start, . - _start

        .type   rom_halt, @function
        .globl  rom_halt
rom_halt:
        jal     rom_interrupts_off
1:      b       1b
        .size   rom_halt, . - rom_halt
