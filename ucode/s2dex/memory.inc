# DMEM. All that must outlast a yield is in .data; the buffers after it start out unset.

        .data

# ---- State. The library reads the calls and the segments: see host/formats/bundled/bundled.c.

CALL_STACK:     .space 4 * CALL_DEPTH           # return addresses
                .org 0x48
CALL_BYTES:     .word 0                         # how much of it is in use
RESUME_AT:      .word 0                         # after a yield, the list address with bit 31 set

MATRIX:         .word 0x10000, 0, 0, 0x10000
                .half 0, 0, 1024, 1024
OTHER_MODES:    .word RDP_OTHER_MODES << 16 | 0x080CFF, 0
LOAD_ERA:       .half 1                         # goes up with each load that we do not record
OBJECT_MODE:    .byte 0
PLAIN_SIZES:    .byte SIZE_32                   # texel sizes from this up need adjust_tile
HELD_WORDS:     .word 0, 0                      # a texture rectangle, or half a SelectDL
HELD_HALF:      .word 0                         # RDPHalf1
FIFO_NEXT:      .word 0
                .org 0x84
SEGMENTS:       .space 4 * 16
STATUS:         .space 4 * 4
SAVED_TILE:     .word 0
SAVED_SYNC:     .word RDP_SYNC_LOAD << 16       # another microcode may just have drawn
LOG_LIMIT:      .word 0                         # debug build: the log's end, or 0 for none
SAVED_LOG:      .word 0                         # and where it had got to at a yield

                .balign 16
SCISSOR:        .half 0, 320 * 4, 0, 0, 0, 240 * 4, 0, 0

# The latest load to each 32 words of a half of TMEM: its first 16 bytes, with LOAD_ERA for a sid.
        .set LOAD_RECORDS, 0x100
        .set RECORD_MASK, 7 * 16
                .org LOAD_RECORDS
                .space RECORD_MASK + 16

# ---- Vector constants

SMALL:          .half 1, -1, 2, 3, ~3, ~7, 1024, 0
POWERS:         .half 1 << 6, 1 << 8, 1 << 9, 1 << 11, 1 << 14, 0, 0, 0
FLIP_BITS:      .half FLIP_S, FLIP_S, FLIP_S, FLIP_S, FLIP_T, FLIP_T, FLIP_T, FLIP_T
FRONT:          .half 1, 1, 0, 0, 1, 1, 0, 0
EVEN:           .half 1, 0, 1, 0, 1, 0, 1, 0

# The `mode` vector for each setting of BILERP, SHRINKSIZE_1, SHRINKSIZE_2 and WIDEN.
MODE_VECTORS:
        .set .Lmode, 0
        .rept 16
        .set .Lbilerp, (.Lmode & BILERP) / BILERP
        .set .Lhalf, (.Lmode & SHRINKSIZE_1) / SHRINKSIZE_1
        .set .Lshrink, (.Lmode & (SHRINKSIZE_1 | SHRINKSIZE_2)) / SHRINKSIZE_1
        .half 32 * .Lshrink - 12 * (.Lmode & WIDEN) / WIDEN
        .half 16 * (.Lshrink - .Lbilerp), 16 * (.Lshrink - .Lbilerp) - 1
        .if .Lbilerp
        .half 3, 2 * .Lhalf - 2, ~0, 2 * .Lhalf - 2, 0
        .else
        .half 0, 1, ~3, 2 * .Lhalf - 2, 1
        .endif
        .set .Lmode, .Lmode + BILERP
        .endr

# For ObjSprite, whose two triangles each take half a vector: see sprite.s.
CULL_MARGIN:    .half -16, 16, 0, 0, -16, 16, 0, 0
FROM_TOP:       .half 1, 1, 0, 0, 0, 0, 0, 0
TO_BOTTOM:      .half 0, 0, 0, 0, 1, 0, 1, 0
BIAS_LIMITS:    .half 0x7FFF, -1, 0x7FFF, 0, 0x7FFF, -1, 0x7FFF, 0      # HM gains 1 if HL's dx is more
QUARTER_BACK:   .half -0x4000, -0x4000, 0, 0, -0x4000, -0x4000, 0, 0
SEVENS:         .half 7, 7, 7, 7, 7, 7, 7, 7
SMALL_AREA:     .half 0x8000, 0, 4, 0, 0x8000, 0, 4, 0
LARGE_AREA:     .half 0x100, 0x800, 0, 0, 0x100, 0x800, 0, 0

# Two blocks of 128 bytes: corner 1 is the upper side corner in the first, corner 2 in the second.
        .set FROM_1, 0                          # the edges that start at corner 1
        .set FROM_2, 16
        .set TO_1, 32                           # the edges that end there
        .set TO_2, 48
        .set ALONG_HL, 64                       # steps in S, T, -S and -T from H to L
        .set ALONG_HM, 80                       # steps in -S, -T, S and T from H to M
        .set AT_H, 96                           # steps in S and T from the top corner to H
CORNER_ORDERS:  .half 0, 0, 1, 0, 1, 1, 0, 0
                .half 0, 0, 0, 0, 0, 0, 1, 0
                .half 0, 1, 0, 0, 0, 0, 0, 0
                .half 1, 0, 1, 0, 0, 1, 0, 0
                .half 1, 0, -1, 0, 1, 0, -1, 0
                .half 0, -1, 0, 1, -1, 1, 1, -1
                .half 0, 0, 0, 0, 0, 1, 0, 0
                .space 16
                .half 0, 0, 0, 0, 0, 0, 1, 0
                .half 0, 0, 1, 0, 1, 1, 0, 0
                .half 1, 0, 1, 0, 0, 1, 0, 0
                .half 0, 1, 0, 0, 0, 0, 0, 0
                .half 0, 1, 0, -1, 0, 1, 0, -1
                .half -1, 0, 1, 0, 1, -1, -1, 1
                .half 0, 0, 0, 0, 1, 0, 0, 0

# ---- Commands

# Applies a macro to each run of opcodes: the last of them, their routine, their structure's size.
.macro each_command row
        \row 0x00, next_command
        \row 0x01, bg_rect_1cyc, 40
        \row 0x02, bg_rect_copy, 40
        \row 0x03, obj_rectangle, 24
        \row 0x04, obj_sprite, 24
        \row 0x05, obj_matrix, 24
        \row 0x06, display_list
        \row 0xAE, unknown_command
        \row 0xAF, load_ucode
        \row 0xB0, select_display_list
        \row 0xB1, obj_render_mode
        \row 0xB2, obj_rectangle_r, 24
        \row 0xB3, rdp_half_2
        \row 0xB4, rdp_half_1
        \row 0xB7, unknown_command
        \row 0xB8, end_display_list
        \row 0xB9, set_other_mode_low
        \row 0xBA, set_other_mode_high
        \row 0xBB, unknown_command
        \row 0xBC, move_word
        \row 0xBF, unknown_command
        \row 0xC0, rdp_plain
        \row 0xC1, obj_load_txtr, 24
        \row 0xC2, obj_load_tx_sprite, 48
        \row 0xC3, obj_load_tx_rect, 48
        \row 0xC4, obj_load_tx_rect_r, 48
        \row 0xE3, unknown_command
        \row 0xE5, hold_words
        \row 0xE6, rdp_plain
        \row 0xE7, rdp_sync_pipe
        \row 0xEC, rdp_plain
        \row 0xED, rdp_scissor
        \row 0xEE, rdp_plain
        \row 0xEF, rdp_other_modes
        \row 0xF0, rdp_load_palette
        \row 0xF1, unknown_command
        \row 0xF2, rdp_plain
        \row 0xF4, rdp_load
        \row 0xFC, rdp_plain
        \row 0xFF, rdp_image
.endm

.macro handler_row last, name, bytes
        .rept \last + 1 - .Lopcode
        .half \name - _start + TASK_ENTRY
        .endr
        .set .Lopcode, \last + 1
.endm

.macro length_row last, name, bytes=1
        .fill \last + 1 - .Lopcode, 1, \bytes - 1
        .set .Lopcode, \last + 1
.endm

        .set .Lopcode, 0
HANDLERS:       each_command handler_row
        .set .Lopcode, 0
FETCH_LENGTHS:  each_command length_row         # for SP_RD_LEN; 0 if there is no structure

                .asciz "RSP Gfx ucode S2DEX fifo 1.07, rcpsim"

# ---- Buffers

        .set OUTPUT, 0x800                      # RDP commands on their way to the FIFO
        .set OUTPUT_FULL, OUTPUT + 0x2F0        # no command adds more than 0x110 bytes
        .set LIST_SIZE, 0x100
        .set LIST_END, 0xC00 + LIST_SIZE        # followed by 8 zero bytes, for reading ahead
        .set STRUCTURES, 0xD80                  # two slots of 64 bytes, used in turn
        .set SLOT_SIZE, 64
        .set SCRATCH, 0xF50 - 0x1000            # below 0, where vector stores reach with no base
        .set DEBUG_ADDRESS, 0xFA0               # the latest command, as the log has it
        .set DEBUG_W0, 0xFA4
