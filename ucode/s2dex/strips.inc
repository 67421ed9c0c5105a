# A background's plan: what background.s hands to strips.s. A line is a pixel row of the screen, and
# a row is one of the image.

        scalar kind, 6                  # one of the three below
        scalar hidden, 7                # rows from `row` to `top`, with 5 fraction bits
        scalar position, 12             # the line where this strip would start, with 10 fraction bits
        scalar step, 13                 # from one strip's position to the next
        scalar top, 14                  # the first line still to draw
        scalar last_line, 15            # one past the frame's last
        scalar row, 16                  # the image row at `position`
        scalar rows, 17                 # from one strip's row to the next
        scalar rectangle_w0, 24         # a texture rectangle's first words, but for Y
        scalar rectangle_w1, 25
        scalar row_end, 29              # a strip whose rows end here or before is clear of the seam

        vector line_int, 16             # a scaled one's texture units to a line, in lane 5
        vector line_frac, 17

        .set SCALED, 0
        .set COPIED_BY_TILE, 1
        .set COPIED_BY_BLOCK, -1

        .set PLAN_ROW_BYTES, SCRATCH + 2        # two factors
        .set PLAN_LINE, SCRATCH + 6             #   words a row in TMEM
        .set PLAN_IMAGE_ADDRESS, SCRATCH + 8    # and what to add to their products: row 0's first word
        .set PLAN_TILE_WORD, SCRATCH + 12       #   the first word of SetTile, for LoadTile
        .set PLAN_LOAD, SCRATCH + 16            # a whole strip's load command
        .set PLAN_LOADING_TILE, SCRATCH + 24    # and its SetTile
        .set PLAN_IMAGE_ROWS, SCRATCH + 32
        .set PLAN_EXTRA_ROWS, SCRATCH + 34      # 1 if the filter needs the row below
        .set PLAN_WORDS, SCRATCH + 36           # to load from each row
        .set PLAN_SEAM_WORDS, SCRATCH + 38      # from the first of them to the row's end
        .set PLAN_WORD_SHIFT, SCRATCH + 40      # from a count of words to LoadTile's right edge
        .set PLAN_S, SCRATCH + 48               # the second half of a texture rectangle
        .set PLAN_T, SCRATCH + 50
        .set PLAN_DS, SCRATCH + 52
        .set PLAN_DT, SCRATCH + 54
        .set PLAN_IMAGE, SCRATCH + 56           # the first word of SetTextureImage
        .set PRODUCTS, SCRATCH + 64             # 8 bytes, on their way to the scalar unit
