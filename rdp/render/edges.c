/* The edge walker. It follows a primitive's edges down in quarters of a pixel, and makes a span of
 * each row that has anything inside the scissor. */
#include "rdp/render/renderer.h"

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

/* Where one row's sub-rows meet the edges. */
typedef struct {
    four_t left, width;
    int32_t first, last; /* pixels; first > last if the row is empty */
    int16_t solid_first, solid_end;
} row_extent_t;

static const four_t sub_rows = {0, 1, 2, 3};

static four_t pick(four_t mask, four_t yes, four_t no)
{
    return (mask & yes) | (~mask & no);
}

static four_t all(int32_t value)
{
    return (four_t){value, value, value, value};
}

static int32_t least(four_t four)
{
    return MIN(MIN(four[0], four[1]), MIN(four[2], four[3]));
}

static int32_t greatest(four_t four)
{
    return MAX(MAX(four[0], four[1]), MAX(four[2], four[3]));
}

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

/* To eighths of a pixel, of which the last bit says that there is any fraction of a quarter. */
static four_t eighths(four_t x)
{
    return (x >> 13 & ~1) - ((x & 0x3ffe) != 0);
}

/* `left` and `right` are 28-bit X, and `inside` marks the sub-rows within the primitive's height.
 */
static row_extent_t measure_row(const rcpsim_rdp_scissor_t *scissor, four_t left, four_t right,
                                four_t inside)
{
    left = left << 4 >> 4;
    right = right << 4 >> 4;
    inside &= right >> 14 >= left >> 14;

    four_t edges[2] = {eighths(left), eighths(right)};
    four_t low = all(2 * scissor->left);
    four_t high = all(2 * scissor->right);
    four_t all_before = all(-1);
    four_t all_after = all(-1);
    for (uint32_t i = 0; i < 2; i++) {
        four_t before = edges[i] < low;
        edges[i] = pick(before, low, edges[i]);
        four_t after = edges[i] >= high;
        edges[i] = pick(after, high, edges[i]);
        all_before &= before;
        all_after &= after;
    }

    row_extent_t extent = {.left = (edges[0] + 1) >> 1};
    four_t width = ((edges[1] + 1) >> 1) - extent.left;
    extent.width = width & inside & (width > 0);
    extent.first = least(pick(inside, edges[0] >> 3, all(0xfff)));
    extent.last = greatest(pick(inside, edges[1] >> 3, all(-1)));
    if (greatest(all_before) || greatest(all_after)) {
        extent.last = -1;
    }
    /* Even sub-rows are sampled at quarters 0 and 2 of a pixel, and odd ones at 1 and 3. */
    four_t first_sample = sub_rows & 1;
    extent.solid_first = (int16_t)greatest((extent.left - first_sample + 3) >> 2);
    extent.solid_end = (int16_t)least((extent.left + extent.width - first_sample + 1) >> 2);
    return extent;
}

static row_extent_t extent_at(const shape_t *shape, const rcpsim_rdp_scissor_t *scissor, int32_t y,
                              four_t inside)
{
    int32_t origin = shape->top & ~3;
    four_t sub_row = 4 * y + sub_rows;
    four_t major = shape->major.x + (sub_row - origin) * shape->major.step;
    four_t minor = shape->upper.x + (sub_row - origin) * shape->upper.step;
    if (shape->middle >= origin) {
        minor = pick(sub_row >= shape->middle,
                     shape->lower.x + (sub_row - shape->middle) * shape->lower.step, minor);
    }
    return shape->major_is_left ? measure_row(scissor, major, minor, inside)
                                : measure_row(scissor, minor, major, inside);
}

/* Attributes are taken where the major edge is outermost: the row's first or last sub-row. */
static bool starts_at_last_sub_row(const shape_t *shape)
{
    return shape->major_leans_left == shape->major_is_left;
}

static void start_attributes(row_t *row, const shape_t *shape, int32_t rows_down, int32_t fraction)
{
    for (uint32_t half = 0; half < 2; half++) {
        four_t value = (shape->start.fours[half] + rows_down * shape->per_row.fours[half]) & ~0x1ff;
        if (starts_at_last_sub_row(shape)) {
            four_t along_edge = shape->per_row.fours[half] & ~0x1ff;
            four_t down = shape->per_y.fours[half] & ~0x1ff;
            value += (along_edge - (along_edge >> 2)) - (down - (down >> 2));
        }
        row->start.fours[half] = (value - fraction * (shape->per_x.fours[half] >> 8 & ~1)) & ~0x3ff;
    }
}

static void add_row(render_t *render, const shape_t *shape, int32_t y, const row_extent_t *extent)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    uint32_t pixels = (uint32_t)(extent->last - extent->first + 1);
    uint32_t offset = (uint32_t)(y * state->color_image.width + extent->first) << shift;
    bool copies = state->modes.cycle_type == RCPSIM_COPY;
    uint32_t base = state->color_image.address & (copies ? UINT32_MAX : UINT32_MAX << shift);
    render->spans[render->work.span_count] = (render_span_t){
        .address = (base + offset) & ADDRESS_MASK,
        .bytes = pixels << shift,
        .y = (uint16_t)y,
        .x = (uint16_t)extent->first,
        .pixels = (uint16_t)pixels,
    };
    row_t *row = &render->primitive.rows[render->work.span_count++];
    render->work.pixels += pixels;
    int32_t rows_down = y - (shape->top >> 2);
    int32_t sub_row = 4 * rows_down + (starts_at_last_sub_row(shape) ? 3 : 0);
    int32_t major = shape->major.x + sub_row * shape->major.step;
    row->skipped =
        (shape->major_is_left ? extent->first - (major >> 16) : (major >> 16) - extent->last) &
        0xfff;
    if (state->modes.cycle_type == RCPSIM_FILL) {
        return;
    }
    start_attributes(row, shape, rows_down, copies ? 0 : major >> 8 & 0xff);
    row->left = extent->left;
    row->width = extent->width;
    row->solid_first = extent->solid_first;
    row->solid_end = extent->solid_end;
}

static void walk(render_t *render, const shape_t *shape, bool upright)
{
    const rcpsim_rdp_scissor_t *scissor = &render->registers.state.scissor;
    int32_t top = MAX(shape->top, scissor->top);
    int32_t bottom = MIN(shape->bottom, scissor->bottom);
    render->work.rows_above = (uint32_t)MAX(0, (MIN(top, shape->bottom) >> 2) - (shape->top >> 2));
    if (bottom <= top) {
        return;
    }
    row_extent_t extent = {0};
    for (int32_t y = top >> 2; 4 * y < bottom; y++) {
        render->work.rows_walked++;
        bool like_row_above = upright && 4 * (y - 1) >= top && 4 * (y + 1) <= bottom;
        if (!like_row_above) {
            four_t sub_row = 4 * y + sub_rows;
            extent = extent_at(shape, scissor, y, (sub_row >= top) & (sub_row < bottom));
        }
        bool other_field = scissor->interlaced && scissor->keep_odd != (y & 1);
        if (extent.first <= extent.last && !other_field) {
            add_row(render, shape, y, &extent);
        }
    }
}

void render_trim_spans(render_t *render)
{
    uint32_t pixel_bytes = 1u << rdp_pixel_shift(&render->registers.state.color_image);
    for (uint32_t i = 0; i < render->work.span_count; i++) {
        render_span_t *span = &render->spans[i];
        const row_t *row = &render->primitive.rows[i];
        int32_t covered_end = greatest((row->left + row->width) & (row->width > 0));
        if (span->pixels > 1 && covered_end <= 4 * (span->x + span->pixels - 1)) {
            span->pixels--;
            span->bytes -= pixel_bytes;
            render->work.pixels--;
        }
    }
}

void render_walk_edges(render_t *render, const uint64_t *words)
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
    walk(render, &shape, !triangle);
}
