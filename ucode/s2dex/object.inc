# What rectangles and sprites share.
#
# X is in the first half of each vector and Y in the second. Positions are in quarter pixels,
# texture coordinates in 1/32 texel, and results are in lanes 2 and 6.

        vector place, 7                 # position, scale and image size, as in the structure
        vector nudge, 8
        vector grid, 9
        vector offset_int, 10           # added to the position once it is on the grid
        vector offset_frac, 11
        vector flipped, 12              # not 0 throughout the half of an axis that is flipped
        vector texels, 13               # how much of the image is drawn
        vector start, 14
        vector end, 15
        vector inverse_int, 16
        vector inverse_frac, 17
        vector factor_int, 18
        vector factor_frac, 19

        scalar turned, 16               # 1 for a sprite, 0 for a rectangle
        scalar new_tile, 17             # a bit for each lane of `key` that is unlike tile_key's
        scalar tile_word, 6             # SetTile's first word, but for the line and the address
        scalar size, 7                  # of a texel

        .set KEY_LANES, 0x7F
        .set TILE_BYTES, 16             # SetTile and SetTileSize

# A branch reaches only 128 KiB. To the RSP this is the same address.
        .globl load_texture_from_objects
        .set load_texture_from_objects, load_texture + (OBJECT_OVERLAY << 16)

# The start of a command whose structure is a load and then a sprite. The instruction after it may
# run twice.
.macro load_first
        .ifdef DEBUG
        jal     check_load
        nop
        .else
        branch_if_load_needed load_texture_from_objects, .Lloaded\@
.Lloaded\@:
        .endif
.endm
