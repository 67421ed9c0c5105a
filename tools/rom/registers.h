/* The console's addresses, for C and assembly. <rcpsim/types.h> has the RSP's and RDP's bits. */
#pragma once

#define ROM_CACHED 0x80000000
#define ROM_UNCACHED 0xA0000000

/* Left by boot code. */
#define ROM_TV_TYPE 0xA0000300 /* 0 for PAL, 1 for NTSC, 2 for PAL-M */

#define ROM_DMEM 0xA4000000
#define ROM_IMEM 0xA4001000
#define ROM_SP(name) (0xA4040000 + 4 * RCPSIM_SP_##name)
#define ROM_SP_PC 0xA4080000
#define ROM_DPC(name) (0xA4100000 + 4 * (RCPSIM_DPC_##name - RCPSIM_DPC_START))

#define ROM_MI_MODE 0xA4300000
#define ROM_MI_INTERRUPT 0xA4300008
#define ROM_MI_MASK 0xA430000C

#define ROM_VI_CONTROL 0xA4400000
#define ROM_VI_ORIGIN 0xA4400004
#define ROM_VI_WIDTH 0xA4400008
#define ROM_VI_INTERRUPT_LINE 0xA440000C
#define ROM_VI_CURRENT_LINE 0xA4400010
#define ROM_VI_BURST 0xA4400014 /* the first of seven that time the signal */
#define ROM_VI_X_SCALE 0xA4400030
#define ROM_VI_Y_SCALE 0xA4400034

#define ROM_AI_DRAM_ADDR 0xA4500000
#define ROM_AI_LENGTH 0xA4500004
#define ROM_AI_CONTROL 0xA4500008
#define ROM_AI_STATUS 0xA450000C
#define ROM_AI_DAC_RATE 0xA4500010
#define ROM_AI_BIT_RATE 0xA4500014

#define ROM_PI_DRAM_ADDR 0xA4600000
#define ROM_PI_CART_ADDR 0xA4600004
#define ROM_PI_RD_LEN 0xA4600008
#define ROM_PI_WR_LEN 0xA460000C /* from the cartridge to RDRAM */
#define ROM_PI_STATUS 0xA4600010
#define ROM_PI_BUSY 3
#define ROM_PI_CLEAR_INTERRUPT 2

#define ROM_RI_MODE 0xA4700000
#define ROM_RI_CONFIG 0xA4700004
#define ROM_RI_CURRENT_LOAD 0xA4700008
#define ROM_RI_SELECT 0xA470000C
#define ROM_RI_REFRESH 0xA4700010

#define ROM_SI_DRAM_ADDR 0xA4800000
#define ROM_SI_READ_64 0xA4800004
#define ROM_SI_WRITE_64 0xA4800010
#define ROM_SI_STATUS 0xA4800018
#define ROM_SI_BUSY 3

#define ROM_CARTRIDGE 0xB0000000
#define ROM_VIEWER_LENGTH 0xB3FF0014
#define ROM_VIEWER_TEXT 0xB3FF0020
#define ROM_PIF_RAM 0xBFC007C0

/* The CPU's caches, and the operations of its `cache` instruction. */
#define ROM_CODE_CACHE_SIZE 0x4000
#define ROM_CODE_LINE 32
#define ROM_DATA_CACHE_SIZE 0x2000
#define ROM_DATA_LINE 16
#define ROM_DATA_INDEX_WRITE_BACK 0x01
#define ROM_CODE_STORE_TAG 0x08
#define ROM_DATA_STORE_TAG 0x09
#define ROM_CODE_INVALIDATE 0x10
#define ROM_DATA_WRITE_BACK_INVALIDATE 0x15
#define ROM_DATA_WRITE_BACK 0x19

/* COP0's Status: both coprocessors usable, and the RCP's and the timer's interrupts let in. */
#define ROM_STATUS_ENABLE 1
#define ROM_STATUS_RUNNING 0x30008401
