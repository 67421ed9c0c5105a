/* The cartridge's header and boot code. The firmware runs the code in DMEM.
 *
 * It is not signed and does not tune the RDRAM chips, so it boots on emulators alone. It leaves the
 * machine as signed boot code does: the program at its entry point, and the TV type in RDRAM. */
#include "rom/registers.h"

        .set    noreorder
        .section .boot, "ax"

        .word   0x80371240                      /* the cartridge's timing */
        .word   0x0000000F                      /* the usual clock rate */
        .word   _start
        .org    0x3B                            /* cartridge.py adds the checksum and title */
        .ascii  "N\0\0E\0"                      /* a cartridge with no game code, NTSC */

        .type   rom_boot, @function
        .globl  rom_boot
rom_boot:
        lui     $t0, %hi(ROM_RI_MODE)
        li      $t1, 0x40
        sw      $t1, %lo(ROM_RI_CONFIG)($t0)
        sw      $zero, %lo(ROM_RI_CURRENT_LOAD)($t0)
        li      $t1, 0x14
        sw      $t1, %lo(ROM_RI_SELECT)($t0)
        li      $t1, 0x0E
        sw      $t1, %lo(ROM_RI_MODE)($t0)
        li      $t1, 0x00063634
        sw      $t1, %lo(ROM_RI_REFRESH)($t0)

        lui     $t0, %hi(ROM_PI_STATUS)
        la      $t1, _start - ROM_CACHED
        sw      $t1, %lo(ROM_PI_DRAM_ADDR)($t0)
        li      $t1, ROM_CARTRIDGE - ROM_UNCACHED + 0x1000
        sw      $t1, %lo(ROM_PI_CART_ADDR)($t0)
        la      $t1, rom_load_size - 1
        sw      $t1, %lo(ROM_PI_WR_LEN)($t0)

        mtc0    $zero, $28                      /* TagLo: every line becomes invalid */
        mtc0    $zero, $29
        li      $t1, ROM_CACHED
        addiu   $t2, $t1, ROM_DATA_CACHE_SIZE
1:      cache   ROM_DATA_STORE_TAG, 0($t1)
        cache   ROM_CODE_STORE_TAG, 0($t1)
        cache   ROM_CODE_STORE_TAG, ROM_DATA_CACHE_SIZE($t1)
        addiu   $t1, ROM_DATA_LINE
        bne     $t1, $t2, 1b
        nop

2:      lw      $t1, %lo(ROM_PI_STATUS)($t0)
        andi    $t1, ROM_PI_BUSY
        bnez    $t1, 2b
        li      $t1, ROM_PI_CLEAR_INTERRUPT
        sw      $t1, %lo(ROM_PI_STATUS)($t0)

        sw      $s4, ROM_TV_TYPE                /* from the firmware */
        la      $t1, _start
        jr      $t1
        nop
        .size   rom_boot, . - rom_boot
