/* Load addresses are the cartridge's. Signed boot code copies 1 MiB from 0x1000 to the entry point,
 * so the whole program must lie there. */

ENTRY(_start)
EXTERN(rom_boot)

SECTIONS {
    .boot 0xA4000000 : AT(0x10000000) { KEEP(*(.boot)) }
    .text 0x80000400 : AT(0x10001000) { *(.text.start) *(.text .text.*) }
    .data : { *(.rodata .rodata.* .data .data.*) . = ALIGN(16); }
    rom_load_size = ABSOLUTE(.) - ADDR(.text);

    .bss : { rom_bss_start = .; *(.bss .bss.* COMMON) . = ALIGN(16); }
    rom_bss_size = SIZEOF(.bss);
    .noinit (NOLOAD) : { *(.noinit) }
    .stack (NOLOAD) : ALIGN(16) { . += 0x10000; rom_stack_top = .; }

    /DISCARD/ : { *(.reginfo .MIPS.abiflags .pdr .eh_frame .note*) }
}

ASSERT(_start == ADDR(.text), "_start must come first: put it in the section .text.start")
ASSERT(rom_load_size <= 0x100000, "the program is larger than the 1 MiB that boot code loads")
ASSERT(rom_stack_top <= 0x80400000, "the program does not fit in 4 MiB")
