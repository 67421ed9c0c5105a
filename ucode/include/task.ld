/* Links microcode that the boot code starts, at IMEM 0x080. For a program that starts at IMEM 0,
 * pass --defsym=text_start=0 before this script.
 *
 * Each overlay has its number in bits 16-23 of its address, which the RSP ignores, so that symbols
 * and line tables never collide. Load addresses give the layout of the text image in RDRAM. */

ENTRY(_start)

SECTIONS {
    .data 0x04000000 : { *(.data) . = ALIGN(8); }
    .bss : { *(.bss) }
    .text 0x04001000 + (DEFINED(text_start) ? text_start : 0x80) : { *(.text) . = ALIGN(8); }

    overlay_start = .;
    .overlay1 overlay_start + 0x10000 : AT(LOADADDR(.text) + SIZEOF(.text)) { *(.overlay1) }
    overlay1_offset = SIZEOF(.text);
    overlay1_size = ALIGN(SIZEOF(.overlay1), 8);
    overlay2_offset = overlay1_offset + overlay1_size;
    .overlay2 overlay_start + 0x20000 : AT(LOADADDR(.text) + overlay2_offset) { *(.overlay2) }
    overlay2_size = ALIGN(SIZEOF(.overlay2), 8);
    overlay3_offset = overlay2_offset + overlay2_size;
    .overlay3 overlay_start + 0x30000 : AT(LOADADDR(.text) + overlay3_offset) { *(.overlay3) }
    overlay3_size = ALIGN(SIZEOF(.overlay3), 8);
    overlay4_offset = overlay3_offset + overlay3_size;
    .overlay4 0x04041000 : AT(LOADADDR(.text) + overlay4_offset) { *(.overlay4) }
    overlay4_size = ALIGN(SIZEOF(.overlay4), 8);

    /DISCARD/ : { *(.reginfo) *(.MIPS.abiflags) *(.pdr) *(.gnu.attributes) }
}

/* A branch reaches only 128 KiB. To the RSP these are all the same address. */
PROVIDE(assertion_failed_from1 = ABSOLUTE(assertion_failed + 0x10000));
PROVIDE(assertion_failed_from2 = ABSOLUTE(assertion_failed + 0x20000));
PROVIDE(assertion_failed_from3 = ABSOLUTE(assertion_failed + 0x30000));
PROVIDE(assertion_failed_from4 = ABSOLUTE(assertion_failed + 0x40000));

ASSERT(SIZEOF(.data) + SIZEOF(.bss) <= 0x1000, "the data does not fit in DMEM")
ASSERT(overlay_start + MAX(MAX(overlay1_size, overlay2_size), overlay3_size) <= 0x04002000,
       "the code does not fit in IMEM")
ASSERT(overlay4_size <= 0x80, "overlay 4 does not fit below the resident code")
