# Registers that mean the same everywhere. Routines name the others as they need them.
# Between commands the vector carry flags are clear, and no DMA runs but a prefetch.

        scalar prefetched, 18           # 0, or the next command's FETCHES entry if it is on its way
        scalar out_limit, 19            # OUTPUT is sent once `out` gets here
        scalar address_mask, 20         # 0xFFFFFF
        scalar load_sync, 21            # first word of the sync that must precede a load
        scalar tile, 22                 # the tile that was drawn with last
        scalar out, 23                  # the next free byte of OUTPUT
        scalar w1, 24                   # the command's two words
        scalar w0, 25
        scalar list_base, 26            # the next command is at list_base + list in RDRAM
        scalar list, 27                 # and at LIST_END + list in DMEM
        scalar fetch_mask, 28           # all bits but the NEEDS_ one of the overlay in IMEM
        scalar handler, 29              # the command's routine
        scalar object, 30               # its structure in DMEM

        vector zeros, 0
        vector ones, 1

        vector small, 2
        lane ONE, small.e0
        lane MINUS_ONE, small.e1
        lane TWO, small.e2
        lane THREE, small.e3
        lane WHOLE_PIXELS, small.e4     # ~3
        lane EIGHTS, small.e5           # ~7
        lane UNIT_SCALE, small.e6
        lane FOUR, small.e7

        vector powers, 3                # multipliers that shift
        lane BIT6, powers.e0
        lane BIT8, powers.e1
        lane BIT9, powers.e2
        lane BIT11, powers.e3
        lane BIT14, powers.e4
        lane TWELVE_BITS, powers.e5
        lane BIT12, powers.e6
        lane BIT13, powers.e7

        vector mode, 4                  # what the object render mode comes to
        lane CUT, mode.e0               # taken off the image's size
        lane FIRST_TEXEL, mode.e1       # S and T at the top left
        lane FLIPPED_TEXEL, mode.e2     # the same less 1, to which a flip adds the size
        lane SUBPIXEL_MASK, mode.e3     # the bits of Y that T makes up for
        lane RECTANGLE_NUDGE, mode.e4   # a position becomes (position + nudge) & grid
        lane GRID, mode.e5
        lane SPRITE_NUDGE, mode.e6
        lane ORIGIN_NUDGE, mode.e7

        vector scissor, 5               # left and right in lanes 0 and 1, top and bottom in 4 and 5
        vector flip_bits, 6             # FLIP_S four times, then FLIP_T

        vector key, 25                  # of an object's tile; lane 6 is always 0
        vector tile_key, 26             # what `tile` was made from: see tile.s

        vector front, 27                # 1, 1, 0, 0, twice
        vector back, 28                 # 0, 0, 1, 1
        vector even, 29                 # 1, 0, 1, 0
        vector odd, 30                  # 0, 1, 0, 1
        vector discard, 31

# Calls a routine of checks.s in the debug build.
.macro check name
        .ifdef DEBUG
        jal     check_\name
        nop
        .endif
.endm

# Two more forms of assertion. They clobber t0 too.
.macro assert_below code, value, limit
        .ifdef DEBUG
        sltiu   t0, \value, \limit
        assert  \code, t0, ne, zero
        .endif
.endm

.macro assert_clear code, value, bits
        .ifdef DEBUG
        andi    t0, \value, \bits
        assert  \code, t0, eq, zero
        .endif
.endm

# The next object must set a tile, whatever it is.
.macro forget_tile
        vnor    tile_key, zeros, zeros
.endm

# Turns the segmented address in `address` into a physical one. Clobbers `spare`.
.macro resolve address, spare
        srl     \spare, \address, 22
        andi    \spare, \spare, 0x3C
        lw      \spare, %lo(SEGMENTS)(\spare)
        addu    \address, \address, \spare
        and     \address, \address, address_mask
.endm

.macro li32 register, value
        lui     \register, (\value) >> 16
        ori     \register, \register, (\value) & 0xFFFF
.endm
