/* Fill mode for a triangle whose major edge is on the right, in a 16-bit image. The fill logic
 * takes spans to run rightwards. So its end masks are the wrong way round and it may miscount the
 * words, while memory is written over the true span. Masks pass to memory through a queue, one
 * entry to a 64-byte block, so a miscounted block leaves later rows with the masks of other rows.
 *
 * All this is inferred from repeater64's console pictures. It still misses some rows of triangles
 * whose masks lag by three blocks, and nothing is known of other pixel sizes. */
#include "rdp/render/renderer.h"

#include <sys/param.h>

#define BLOCK_WORDS 8
/* Rows so short that the next has not begun when they end take in the masks that are waiting. */
#define TAKES_EARLIER_WORDS 6
#define TAKES_OWN_WORDS 3
#define OVERFLOWING_LAG 3
#define OVERFLOWING_WORDS 4

/* In 64-bit words of memory, counted from one block below the first so that none is negative. */
typedef struct {
    uint32_t right, left;
    uint32_t masked_left; /* where the fill logic believes the span to end */
    uint8_t right_mask, left_mask;
} fill_words_t;

/* The next entry of the queue. */
typedef struct {
    uint32_t row, blocks_taken;
} mask_cursor_t;

static fill_words_t words_of(const render_t *render, uint32_t row)
{
    const render_span_t *span = &render->spans[row];
    uint32_t first = span->address + 8 * BLOCK_WORDS;
    uint32_t last = first + span->bytes - 1;
    int32_t excess = (int32_t)(last % 8 / 2) - (int32_t)(first % 8 / 2 + 1) / 2;
    if (render->primitive.rows[row].skipped) {
        excess = 0;
    }
    return (fill_words_t){.right = last / 8,
                          .left = first / 8,
                          .masked_left = MIN(first / 8 + (excess < 0) - (excess >= 2), last / 8),
                          .right_mask = 0xff >> last % 8,
                          .left_mask = 0xff80 >> first % 8};
}

static uint32_t blocks_left(const render_t *render, const mask_cursor_t *cursor)
{
    fill_words_t words = words_of(render, cursor->row);
    return words.right / BLOCK_WORDS - words.masked_left / BLOCK_WORDS + 1 - cursor->blocks_taken;
}

/* A bit for each byte of a block, the first at the top. Past the last row there are none. */
static uint64_t take_masks(const render_t *render, mask_cursor_t *cursor)
{
    if (cursor->row == render->work.span_count) {
        return 0;
    }
    fill_words_t words = words_of(render, cursor->row);
    uint32_t first = (words.right / BLOCK_WORDS - cursor->blocks_taken++) * BLOCK_WORDS;
    uint64_t masks = 0;
    for (uint32_t word = first; word < first + BLOCK_WORDS; word++) {
        uint8_t mask = word >= words.masked_left && word <= words.right ? 0xff : 0;
        mask &= word == words.right ? words.right_mask : 0xff;
        mask &= word == words.masked_left ? words.left_mask : 0xff;
        masks = masks << 8 | mask;
    }
    if (!blocks_left(render, cursor)) {
        *cursor = (mask_cursor_t){cursor->row + 1, 0};
    }
    return masks;
}

static bool takes_another(const render_t *render, const mask_cursor_t *cursor, uint32_t row,
                          fill_words_t words)
{
    uint32_t count = words.right - words.left + 1;
    if (cursor->row > row || words.right / BLOCK_WORDS != words.left / BLOCK_WORDS) {
        return false;
    }
    return cursor->row < row ? count <= TAKES_EARLIER_WORDS
                             : count <= TAKES_OWN_WORDS && blocks_left(render, cursor) > 1;
}

static void write_block(render_t *render, uint32_t row, uint32_t block, uint64_t masks)
{
    const render_span_t *span = &render->spans[row];
    fill_words_t words = words_of(render, row);
    uint32_t first = MAX(block * BLOCK_WORDS, words.left);
    uint32_t end = MIN((block + 1) * BLOCK_WORDS, words.right + 1);
    for (uint32_t byte = 8 * first; byte < 8 * end; byte++) {
        uint32_t address = byte - 8 * BLOCK_WORDS;
        if (masks << byte % 64 >> 63) {
            render_fill_bytes(render, address, 1, render->registers.state.fill_color);
            if (address - span->address < span->bytes) {
                mark_written(render, row, (address - span->address) / 2, 1);
            }
        }
    }
}

/* Whether a row's masks, when memory is three blocks ahead of them, come too long before the next
 * row for the queue to hold them. */
static bool overflows(const render_t *render, uint32_t row)
{
    fill_words_t words = words_of(render, row);
    uint32_t last_block_end = MIN(words.right, words.masked_left | (BLOCK_WORDS - 1));
    return last_block_end - words.masked_left + 1 >= OVERFLOWING_WORDS;
}

static uint32_t blocks_waiting(const render_t *render, mask_cursor_t cursor, uint32_t row)
{
    uint32_t count = 0;
    for (; cursor.row < row && count <= OVERFLOWING_LAG;
         cursor = (mask_cursor_t){cursor.row + 1, 0}) {
        count += blocks_left(render, &cursor);
    }
    return count;
}

void render_fill_leftwards(render_t *render)
{
    mask_cursor_t cursor = {0};
    bool overflowed = false;
    for (uint32_t row = 0; row < render->work.span_count; row++) {
        fill_words_t words = words_of(render, row);
        uint32_t block = words.right / BLOCK_WORDS;
        uint32_t lag = blocks_waiting(render, cursor, row);
        if (overflowed && lag > 1) {
            /* Only the last block is left, behind an empty one. */
            while (blocks_waiting(render, cursor, row) > 1) {
                take_masks(render, &cursor);
            }
            block--;
            lag = 2;
        }
        overflowed = lag >= OVERFLOWING_LAG && overflows(render, row);
        for (; block >= words.left / BLOCK_WORDS; block--) {
            uint64_t masks = take_masks(render, &cursor);
            while (takes_another(render, &cursor, row, words)) {
                masks |= take_masks(render, &cursor);
            }
            write_block(render, row, block, masks);
        }
    }
}
