/* The edge walker. It follows a primitive's edges down in quarters of a pixel, and makes a span of
 * each row that has anything inside the scissor. */
#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

/* X in s15.16, and its change for each sub-row. */
typedef struct {
    int32_t x, step;
} edge_t;

/* Y is in sub-rows. The major edge and the upper minor one start at the top of `top`'s row. */
typedef struct {
    int32_t top, middle, bottom;
    edge_t major, upper, lower;
    bool major_is_left, major_leans_left;
    attributes_t start, per_x, per_row, per_y;
} shape_t;

/* Where rows meet the edges, with a lane for each row. The fields are as in row_t. */
typedef struct {
    lanes_t first, last; /* pixels; first > last if the row is empty */
    lanes_t left[4], width[4];
    lanes_t solid_first, solid_end, trimmed;
} extents_t;

/* An edge's 28 bits at the top of a word, with what they gain from each lane's row to the next. */
typedef struct {
    int32_t x, step; /* at sub-row 0 */
    wide_t ramp;
} track_t;

typedef struct {
    track_t major, upper, lower;
} tracks_t;

/* X has 28 bits, and its slope 30. */
static edge_t edge_of(int32_t x, int32_t slope)
{
    return (edge_t){x * 16 >> 4 & ~1, slope * 4 >> 4 & ~1};
}

static void take_attributes(shape_t *shape, uint32_t half, const uint64_t *part)
{
    for (unsigned i = 0; i < 4; i++) {
        shape->start.fours[half][i] = rdp_attribute(part, RDP_START, i);
        shape->per_x.fours[half][i] = rdp_attribute(part, RDP_PER_X, i);
        shape->per_row.fours[half][i] = rdp_attribute(part, RDP_PER_EDGE, i);
        shape->per_y.fours[half][i] = rdp_attribute(part, RDP_PER_Y, i);
    }
}

static void decode_triangle(shape_t *shape, const uint64_t *words)
{
    static const uint64_t no_depth[2] = {0};
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    shape->major_is_left = rdp_get(words, RDP_TRI_LEFT_MAJOR);
    shape->bottom = rdp_get(words, RDP_TRI_YL);
    shape->middle = rdp_get(words, RDP_TRI_YM);
    shape->top = rdp_get(words, RDP_TRI_YH);
    shape->lower = edge_of(rdp_get(words, RDP_TRI_XL), rdp_get(words, RDP_TRI_DXL));
    shape->major = edge_of(rdp_get(words, RDP_TRI_XH), rdp_get(words, RDP_TRI_DXH));
    shape->upper = edge_of(rdp_get(words, RDP_TRI_XM), rdp_get(words, RDP_TRI_DXM));
    shape->major_leans_left = rdp_get(words, RDP_TRI_DXH) < 0;
    /* Missing shade is copies of the first word, as console pictures show for red, green and blue.
     * None shows what missing texture and depth are, so those stay zero. */
    const uint64_t copies[8] = {words[0], words[0], words[0], words[0],
                                words[0], words[0], words[0], words[0]};
    take_attributes(shape, 0,
                    opcode & RDP_TRIANGLE_SHADE
                        ? words + rdp_triangle_part(opcode, RDP_TRIANGLE_SHADE)
                        : copies);
    if (opcode & RDP_TRIANGLE_TEXTURE) {
        take_attributes(shape, 1, words + rdp_triangle_part(opcode, RDP_TRIANGLE_TEXTURE));
    }
    const uint64_t *depth = opcode & RDP_TRIANGLE_DEPTH
                                ? words + rdp_triangle_part(opcode, RDP_TRIANGLE_DEPTH)
                                : no_depth;
    shape->start.of[ATTRIBUTE_Z] = rdp_get(depth, RDP_TRI_Z);
    shape->per_x.of[ATTRIBUTE_Z] = rdp_get(depth, RDP_TRI_DZDX);
    shape->per_row.of[ATTRIBUTE_Z] = rdp_get(depth, RDP_TRI_DZDE);
    shape->per_y.of[ATTRIBUTE_Z] = rdp_get(depth, RDP_TRI_DZDY);
}

static void decode_rectangle(shape_t *shape, const uint64_t *words, bool includes_last_row)
{
    shape->major_is_left = true;
    shape->top = rdp_get(words, RDP_RECT_TOP);
    shape->bottom = shape->middle = rdp_get(words, RDP_RECT_BOTTOM) | (includes_last_row ? 3 : 0);
    shape->major.x = rdp_get(words, RDP_RECT_LEFT) << 14;
    shape->upper.x = shape->lower.x = rdp_get(words, RDP_RECT_RIGHT) << 14;
    if (rdp_opcode(words[0]) == RDP_OP_FILL_RECTANGLE) {
        return;
    }
    bool flipped = rdp_opcode(words[0]) == RDP_OP_TEXTURE_RECTANGLE_FLIP;
    attributes_t *for_s = flipped ? &shape->per_y : &shape->per_x;
    attributes_t *for_t = flipped ? &shape->per_x : &shape->per_y;
    shape->start.of[ATTRIBUTE_S] = rdp_get(words, RDP_RECT_S) * 0x10000;
    shape->start.of[ATTRIBUTE_T] = rdp_get(words, RDP_RECT_T) * 0x10000;
    for_s->of[ATTRIBUTE_S] = rdp_get(words, RDP_RECT_DSDX) * 0x800;
    for_t->of[ATTRIBUTE_T] = rdp_get(words, RDP_RECT_DTDY) * 0x800;
    shape->per_row = shape->per_y;
}

ALWAYS_INLINE track_t track_of(edge_t edge, int32_t first_sub_row)
{
    return (track_t){16 * (edge.x - first_sub_row * edge.step), 16 * edge.step,
                     ramp_of(4 * 16 * edge.step)};
}

/* In eighths of a pixel, of which the last bit says that there is any fraction of a quarter. */
ALWAYS_INLINE lanes_t eighths(const track_t *track, int32_t sub_row)
{
    int32_t first = track->x + sub_row * track->step;
    wide_t x = {{first + track->ramp.halves[0], first + track->ramp.halves[1]}};
    return (high_bits(x) >> 1 | 1) + (((high_bits(x) & 3) | low_bits(x)) == 0);
}

/* The rows from `y` on, of which only the sub-rows from `top` and before `bottom` count. */
ALWAYS_INLINE void measure_rows(extents_t *extents, const shape_t *shape, const tracks_t *tracks,
                                const rcpsim_rdp_scissor_t *scissor, int32_t y, int32_t top,
                                int32_t bottom)
{
    const lanes_t low = splat(2 * scissor->left);
    const lanes_t high = splat(2 * scissor->right);
    const lanes_t middle = splat(shape->middle >= (shape->top & ~3) ? shape->middle : INT16_MAX);
    lanes_t leftmost = splat(INT16_MAX);
    lanes_t rightmost = splat(INT16_MIN);
    lanes_t first = splat(INT16_MAX);
    lanes_t last = splat(-1);
    lanes_t solid_first = splat(0);
    lanes_t solid_end = splat(INT16_MAX);
    lanes_t covered_end = splat(0);
    for (int32_t i = 0; i < 4; i++) {
        lanes_t sub_row = splat(4 * y + i) + 4 * lane_numbers();
        lanes_t major = eighths(&tracks->major, 4 * y + i);
        lanes_t minor = pick(sub_row < middle, eighths(&tracks->upper, 4 * y + i),
                             eighths(&tracks->lower, 4 * y + i));
        lanes_t left = shape->major_is_left ? major : minor;
        lanes_t right = shape->major_is_left ? minor : major;
        lanes_t inside =
            (sub_row < splat(bottom)) & ~((sub_row < splat(top)) | (right >> 1 < left >> 1));
        leftmost = lesser(leftmost, lesser(left, right));
        rightmost = greater(rightmost, greater(left, right));
        left = lesser(greater(left, low), high);
        right = lesser(greater(right, low), high);
        first = lesser(first, pick(inside, left, splat(INT16_MAX)));
        last = greater(last, right | ~inside);

        left = (left + 1) >> 1;
        lanes_t width = greater(((right + 1) >> 1) - left, splat(0)) & inside;
        /* Even sub-rows are sampled at quarters 0 and 2 of a pixel, and odd ones at 1 and 3. */
        lanes_t from_sample = left - splat(i & 1);
        extents->left[i] = from_sample ^ INT16_MIN;
        extents->width[i] = width ^ INT16_MIN;
        solid_first = greater(solid_first, from_sample);
        solid_end = lesser(solid_end, from_sample + width);
        covered_end = greater(covered_end, (left + width) & (width > 0));
    }
    lanes_t outside = (rightmost < low) | (greater(leftmost, low) >= high);
    extents->first = first >> 3;
    extents->last = last >> 3 | outside;
    extents->solid_first = (solid_first + 3) >> 2;
    extents->solid_end = (solid_end + 1) >> 2;
    extents->trimmed = (extents->first < extents->last) & (covered_end <= 4 * extents->last) & 1;
}

/* Attributes are taken where the major edge is outermost: the row's first or last sub-row. */
static bool starts_at_last_sub_row(const shape_t *shape)
{
    return shape->major_leans_left == shape->major_is_left;
}

/* What a row's attributes start from. */
typedef struct {
    attributes_t start, per_row, to_sub_row, per_fraction;
} origin_t;

ALWAYS_INLINE origin_t origin_of(const shape_t *shape, bool copies)
{
    origin_t origin = {.start = shape->start, .per_row = shape->per_row};
    for (uint32_t half = 0; half < 2; half++) {
        if (starts_at_last_sub_row(shape)) {
            four_t along_edge = shape->per_row.fours[half] & ~0x1ff;
            four_t down = shape->per_y.fours[half] & ~0x1ff;
            origin.to_sub_row.fours[half] = (along_edge - (along_edge >> 2)) - (down - (down >> 2));
        }
        origin.per_fraction.fours[half] = shape->per_x.fours[half] >> 8 & (copies ? 0 : ~1);
    }
    return origin;
}

ALWAYS_INLINE void start_attributes(row_t *row, const origin_t *origin, int32_t rows_down,
                                    int32_t fraction)
{
    for (uint32_t half = 0; half < 2; half++) {
        four_t value =
            (origin->start.fours[half] + rows_down * origin->per_row.fours[half]) & ~0x1ff;
        row->start.fours[half] =
            (value + origin->to_sub_row.fours[half] - fraction * origin->per_fraction.fours[half]) &
            ~0x3ff;
    }
}

/* Makes a span of each row that has a bit in `rows`, from `first_y` on. */
ALWAYS_INLINE void add_rows(render_t *render, const shape_t *shape, const origin_t *origin,
                            const extents_t *extents, int32_t first_y, uint32_t rows)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const uint32_t shift = rdp_pixel_shift(&state->color_image);
    const uint32_t cycle_type = state->modes.cycle_type;
    const uint32_t base =
        state->color_image.address & (cycle_type == RCPSIM_COPY ? UINT32_MAX : UINT32_MAX << shift);
    const int32_t width = state->color_image.width;
    const int32_t major_x =
        shape->major.x + (starts_at_last_sub_row(shape) ? 3 * shape->major.step : 0);
    render_span_t *span = &render->spans[render->work.span_count];
    row_t *row = &render->primitive.rows[render->work.span_count];
    uint32_t all_pixels = render->work.pixels;
    for (; rows; rows &= rows - 1, span++, row++) {
        int32_t lane = __builtin_ctz(rows);
        int32_t y = first_y + lane;
        int32_t first = extents->first[lane];
        int32_t last = extents->last[lane];
        uint32_t pixels = (uint32_t)(last - first + 1);
        *span = (render_span_t){
            .address = (base + ((uint32_t)(y * width + first) << shift)) & ADDRESS_MASK,
            .bytes = pixels << shift,
            .y = (uint16_t)y,
            .x = (uint16_t)first,
            .pixels = (uint16_t)pixels,
        };
        all_pixels += pixels;
        int32_t rows_down = y - (shape->top >> 2);
        int32_t major = major_x + 4 * rows_down * shape->major.step;
        row->skipped =
            (shape->major_is_left ? first - (major >> 16) : (major >> 16) - last) & 0xfff;
        if (cycle_type == RCPSIM_FILL) {
            continue;
        }
        start_attributes(row, origin, rows_down, major >> 8 & 0xff);
        if (cycle_type == RCPSIM_COPY) {
            continue;
        }
        for (uint32_t i = 0; i < 4; i++) {
            row->left[i] = extents->left[i][lane];
            row->width[i] = extents->width[i][lane];
        }
        row->solid_first = extents->solid_first[lane];
        row->solid_end = extents->solid_end[lane];
        row->trimmed = extents->trimmed[lane];
    }
    render->work.span_count = (uint32_t)(span - render->spans);
    render->work.pixels = all_pixels;
}

ALWAYS_INLINE void walk(render_t *render, const shape_t *shape)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const rcpsim_rdp_scissor_t *scissor = &state->scissor;
    int32_t top = MAX(shape->top, scissor->top);
    int32_t bottom = MIN(shape->bottom, scissor->bottom);
    render->work.rows_above = (uint32_t)MAX(0, (MIN(top, shape->bottom) >> 2) - (shape->top >> 2));
    if (bottom <= top) {
        return;
    }
    render->work.rows_walked = (uint32_t)((bottom + 3) / 4 - top / 4);
    const tracks_t tracks = {track_of(shape->major, shape->top & ~3),
                             track_of(shape->upper, shape->top & ~3),
                             track_of(shape->lower, shape->middle)};
    const origin_t origin = origin_of(shape, state->modes.cycle_type == RCPSIM_COPY);
    uint32_t field_rows = !scissor->interlaced                 ? UINT32_MAX
                          : scissor->keep_odd == (top / 4 & 1) ? 0x55555555
                                                               : 0xaaaaaaaa;
    for (int32_t y = top / 4; 4 * y < bottom; y += LANES) {
        extents_t extents;
        measure_rows(&extents, shape, &tracks, scissor, y, top, bottom);
        add_rows(render, shape, &origin, &extents, y,
                 mask_bits(extents.first <= extents.last) & field_rows);
    }
}

void walk_edges(render_t *render, const uint64_t *words)
{
    primitive_t *primitive = &render->primitive;
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    bool triangle = rdp_is_triangle(opcode);
    shape_t shape = {0};
    render->work.textured = rdp_is_textured(opcode);
    if (triangle) {
        decode_triangle(&shape, words);
        primitive->gradients.tile = rdp_get(words, RDP_TRI_TILE);
        primitive->gradients.most_level = rdp_get(words, RDP_TRI_MOST_LEVEL);
    } else {
        decode_rectangle(&shape, words, render->registers.state.modes.cycle_type >= RCPSIM_COPY);
        primitive->gradients.tile = render->work.textured ? rdp_get(words, RDP_TILE) : 0;
        primitive->gradients.most_level = 0;
    }
    primitive->gradients.direction = shape.major_is_left ? 1 : -1;
    render->work.right_to_left = !shape.major_is_left;
    primitive->gradients.per_y = shape.per_y;
    primitive->gradients.per_x = shape.per_x;
    for (uint32_t i = 0; i < ATTRIBUTE_Z; i++) {
        primitive->gradients.per_x.of[i] &= ~0x1f;
    }
    walk(render, &shape);
}
