# DMEM. All that must outlast a yield is in .data; the buffers after it start out unset.

        .data
ZERO:

# ---- What the second generation hands from one microcode to the next, at the family's addresses.
# The gaps are the 3D microcode's. host/analysis/debug/assertion.c reads the calls and the segments.

                .org 0xC0
SCISSOR:        .word RDP_SCISSOR << 16, 320 * 4 << 12 | 240 * 4
OTHER_MODES:    .word RDP_OTHER_MODES << 16 | 0x080CFF, 0
HELD_WORDS:     .word 0, 0                      # a texture rectangle, or half a SelectDL
HELD_HALF:      .word 0                         # RDPHalf1
                .half 0xFFFF                    # F3DEX2's perspective scale, F3DEX3's clip mask
CALL_BYTES:     .byte 0                         # how much of CALL_STACK is in use
                .org 0xF0
FIFO_NEXT:      .word 0
MATRIX_STACK:   .word 0
SEGMENTS:       .space 4 * 16
CALL_STACK:     .space 4 * CALL_DEPTH           # return addresses

# ---- Our own state

                .org 0x180
MATRIX:         .word 0x10000, 0, 0, 0x10000
PLACEMENT:      .half 0, 0, 1024, 1024          # X and Y in lanes 0 and 4, their scales in 2 and 6
                .half 0, 1024, 1024, 0
RESUME_AT:      .word 0                         # after a yield, list_base; else 0
SAVED_SYNC:     .word RDP_SYNC_LOAD << 16       # another microcode may just have drawn
LOG_LIMIT:      .word 0                         # debug build: the log's end, or 0 for none
SAVED_LOG:      .word 0                         # and where it had got to at a yield
OBJECT_MODE:    .byte 0
PLAIN_SIZES:    .byte SIZE_32                   # texel sizes from this up need adjust_tile
SAVED_LIST:     .half 0
SAVED_TILE:     .byte OTHER_TILE
                .balign 16

# Where MoveWord's even indexes write. An offset past STATUS spoils nothing that matters.
MOVE_TARGETS:   .half SCRATCH, SCRATCH, SCRATCH, SEGMENTS - ZERO, STATUS - ZERO
                .half SCRATCH, SCRATCH, SCRATCH
STATUS:         .space 4 * 4

# The latest load to each 32 words of a half of TMEM: its first 16 bytes, with LOAD_ERA for a sid.
        .set LOAD_RECORDS, 0x1E0
        .set RECORD_MASK, 7 * 16
                .org LOAD_RECORDS
                .space RECORD_MASK + 16

# ---- Vector constants

# For ObjSprite. Each of these has a twin 64 bytes on: corner 1 is the upper side corner in the
# first, and corner 2 in the second.
        .set FROM_1, 0x260                      # the edges that start at corner 1
        .set FROM_2, FROM_1 + 16
        .set TO_1, FROM_1 + 32                  # the edges that end there
        .set TO_2, FROM_1 + 48
                .org FROM_1
                .half 0, 0, 1, 0, 1, 1, 0, 0
                .half 0, 0, 0, 0, 0, 0, 1, 0
                .half 0, 1, 0, 0, 0, 0, 0, 0
                .half 1, 0, 1, 0, 0, 1, 0, 0

                .half 0, 0, 0, 0, 0, 0, 1, 0
                .half 0, 0, 1, 0, 1, 1, 0, 0
                .half 1, 0, 1, 0, 0, 1, 0, 0
                .half 0, 1, 0, 0, 0, 0, 0, 0

        .set ALONG_HL, FROM_1 + 128             # steps in S, T, -S and -T from H to L
        .set ALONG_HM, ALONG_HL + 16            # steps in -S, -T, S and T from H to M
        .set AT_H, ALONG_HL + 32                # steps in S and T from the top corner to H
                .half 1, 0, -1, 0, 1, 0, -1, 0
                .half 0, -1, 0, 1, -1, 1, 1, -1
                .half 0, 0, 0, 0, 0, 1, 0, 0
                .space 16
                .half 0, 1, 0, -1, 0, 1, 0, -1
                .half -1, 0, 1, 0, 1, -1, -1, 1
                .half 0, 0, 0, 0, 1, 0, 0, 0

# For send_load: three commands' bits, and in lanes 1 and 5 the multipliers that shift its fields.
LOAD_WORDS:     .half RDP_TILE, 1 << 8, RDP_TEXTURE_IMAGE | RDP_16_BITS, 0, 0, 1 << 14, LOADING_TILE
LOAD_ERA:       .half 1                         # goes up with each load that we do not record

# For ObjSprite, whose two triangles each take half a vector: see sprite.s.
CULL_MARGIN:    .half -16, 16, 0, 0, -16, 16, 0, 0
FROM_TOP:       .half 1, 1, 0, 0, 0, 0, 0, 0
TO_BOTTOM:      .half 0, 0, 0, 0, 1, 0, 1, 0
BIAS_LIMITS:    .half 0x7FFF, -1, 0x7FFF, 0, 0x7FFF, -1, 0x7FFF, 0      # HM gains 1 if HL's dx is more
QUARTER_BACK:   .half -0x4000, -0x4000, 0, 0, -0x4000, -0x4000, 0, 0
SEVENS:         .half 7, 7, 7, 7, 7, 7, 7, 7
SMALL_AREA:     .half 0x8000, 0, 4, 0, 0x8000, 0, 4, 0
LARGE_AREA:     .half 0x100, 0x800, 0, 0, 0x100, 0x800, 0, 0

# small, powers, flip_bits, front and even: see registers.inc.
START_VECTORS:
                .half 1, -1, 2, 3, ~3, ~7, 1024, 4
                .half 1 << 6, 1 << 8, 1 << 9, 1 << 11, 1 << 14, 0xFFF, 1 << 12, 1 << 13
                .half FLIP_S, FLIP_S, FLIP_S, FLIP_S, FLIP_T, FLIP_T, FLIP_T, FLIP_T
                .half 1, 1, 0, 0, 1, 1, 0, 0
                .half 1, 0, 1, 0, 1, 0, 1, 0

SAVED_KEY:      .fill 8, 2, -1                  # tile_key

# The `mode` vector for each setting of BILERP, SHRINKSIZE_1, SHRINKSIZE_2 and WIDEN.
MODE_VECTORS:
        .set .Lmode, 0
        .rept 16
        .set .Lbilerp, (.Lmode & BILERP) / BILERP
        .set .Lhalf, (.Lmode & SHRINKSIZE_1) / SHRINKSIZE_1
        .set .Lshrink, (.Lmode & (SHRINKSIZE_1 | SHRINKSIZE_2)) / SHRINKSIZE_1
        .byte 32 * .Lshrink - 12 * (.Lmode & WIDEN) / WIDEN
        .byte 16 * (.Lshrink - .Lbilerp), 16 * (.Lshrink - .Lbilerp) - 1
        .if .Lbilerp
        .byte 3, 2 * .Lhalf - 2, ~0, 2 * .Lhalf - 2, 0
        .else
        .byte 0, 1, ~3, 2 * .Lhalf - 2, 1
        .endif
        .set .Lmode, .Lmode + BILERP
        .endr

# Plugins that draw by themselves go by this: it must start so, and its first digit is the generation.
                .ascii "RSP Gfx ucode S2DEX "
        .ifdef XBUS
                .ascii "xbus"
        .else
                .ascii "fifo"
        .endif
        .ifdef GBI_2
                .asciz " 2.08, rcpsim"
        .else
                .asciz " 1.07, rcpsim"
        .endif

# ---- Buffers

        .set OUTPUT, 0x800                      # RDP commands on their way out
        .set OUTPUT_END, 0xD80
        .set MOST_OUTPUT, 0x110                 # between two looks at out_limit
        .set STRUCTURES, 0xD80                  # two slots, used in turn
        .set SLOT_SIZE, 64
        .set LIST_SIZE, 0x100
        .set LIST_END, 0xE00 + LIST_SIZE        # followed by a command with the opcode OP_READ_ON
        .set OP_READ_ON, 0x80                   # which no generation uses
        .set BATCH_LIMIT, 0xF10                 # out_limit, once the first batch has gone
        .set SCRATCH, 0xF50 - 0x1000            # below 0, where vector stores reach with no base
        .set DEBUG_ADDRESS, 0xFA0               # the latest command, as the log has it
        .set DEBUG_W0, 0xFA4
