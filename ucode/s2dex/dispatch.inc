# The two tables by opcode, from the library's list of commands.
#
# HANDLERS has each command's routine. FETCHES has 0, or for a command with a structure a length
# for SP_RD_LEN, whose three low bits the DMA engine ignores: they hold the routine's NEEDS_ bit.

# Gives commands a routine in resident code.
.macro serve name, operations:vararg
        .irp operation, \operations
        .set .Lroutine.\operation, \name - _start + TASK_ENTRY
        .set .Lneeds.\operation, 0
        .endr
.endm

# The same for one in the overlay that starts at `start`.
.macro serve_from start, needs, name, operation
        .set .Lroutine.\operation, (\name - \start) + (resident_end - _start) + TASK_ENTRY
        .set .Lneeds.\operation, \needs
.endm

        serve next_command, SP_NOOP
        serve display_list, CALL
        serve end_display_list, END
        serve select_display_list, SELECT_LIST
        serve load_ucode, LOAD_UCODE
        serve move_word, MOVE_WORD
        serve set_other_mode, OTHER_MODE_LOW, OTHER_MODE_HIGH
        serve hold_words, TEXTURE_RECTANGLE, TEXTURE_RECTANGLE_FLIP
        serve rdp_half_1, HALF_1
        .ifdef GBI_2
        serve first_rdp_half_2, HALF_2
        .else
        serve rdp_half_2, HALF_2
        .endif
        serve rdp_sync_pipe, PIPE_SYNC
        serve rdp_scissor, SCISSOR
        serve rdp_other_modes, OTHER_MODES
        serve rdp_load_palette, LOAD_TLUT
        serve rdp_load, LOAD_BLOCK, LOAD_TILE
        serve rdp_image, TEXTURE_IMAGE, DEPTH_IMAGE, COLOR_IMAGE
        serve rdp_tile, TILE, TILE_SIZE
        serve rdp_plain, NOOP, LOAD_SYNC, TILE_SYNC, FULL_SYNC, KEY_GB, KEY_R, CONVERT, PRIM_DEPTH
        serve rdp_plain, FILL_RECTANGLE, FILL_COLOR, FOG_COLOR, BLEND_COLOR, PRIM_COLOR, ENV_COLOR
        serve rdp_plain, COMBINE
        serve obj_render_mode, OBJ_RENDER_MODE
        serve obj_matrix, OBJ_MATRIX
        serve obj_load_txtr, OBJ_LOAD
        serve_from object_overlay, NEEDS_OBJECTS, obj_rectangle, OBJ_RECTANGLE
        serve_from object_overlay, NEEDS_OBJECTS, obj_rectangle_r, OBJ_RECTANGLE_R
        serve_from object_overlay, NEEDS_OBJECTS, obj_sprite, OBJ_SPRITE
        serve_from object_overlay, NEEDS_OBJECTS, obj_load_tx_rect, OBJ_LOAD_RECTANGLE
        serve_from object_overlay, NEEDS_OBJECTS, obj_load_tx_rect_r, OBJ_LOAD_RECTANGLE_R
        serve_from object_overlay, NEEDS_OBJECTS, obj_load_tx_sprite, OBJ_LOAD_SPRITE
        .ifdef DEBUG
        serve_from task_overlay, NEEDS_BACKGROUNDS, check_copied_background, BG_COPY
        serve_from task_overlay, NEEDS_BACKGROUNDS, check_scaled_background, BG_1CYC
        .else
        serve_from background_overlay, NEEDS_BACKGROUNDS, bg_rect_copy, BG_COPY
        serve_from background_overlay, NEEDS_BACKGROUNDS, bg_rect_1cyc, BG_1CYC
        .endif

.macro handler_entry operation, first, second, bytes
        .if OP_\operation == .Lopcode
        .half .Lroutine.\operation
        .set .Lfound, 1
        .endif
.endm

.macro fetch_entry operation, first, second, bytes
        .if OP_\operation == .Lopcode && \bytes
        .byte \bytes - 8 + .Lneeds.\operation
        .set .Lfound, 1
        .endif
.endm

# An entry for each opcode, or for one that is no command the directive `otherwise`.
.macro by_opcode entry, otherwise:vararg
        .set .Lopcode, 0
        .rept 256
        .set .Lfound, 0
        each_command \entry
        .if !.Lfound
        \otherwise
        .endif
        .set .Lopcode, .Lopcode + 1
        .endr
.endm

        .data
                .balign 2
HANDLERS:       by_opcode handler_entry, .half unknown_command - _start + TASK_ENTRY
FETCHES:        by_opcode fetch_entry, .byte 0

                .org OUTPUT                     # games load just this much
