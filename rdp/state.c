#include "rdp/state.h"

#include <rcpsim/util/array.h>

#define GET(field) rdp_get(&word, RDP_##field)

rcpsim_rdp_modes_t rdp_modes_of(uint64_t word)
{
    return (rcpsim_rdp_modes_t){
        .atomic = GET(ATOMIC),
        .cycle_type = GET(CYCLE_TYPE),
        .perspective = GET(PERSPECTIVE),
        .detail = GET(DETAIL),
        .sharpen = GET(SHARPEN),
        .lod = GET(LOD),
        .tlut = GET(TLUT),
        .tlut_ia = GET(TLUT_IA),
        .bilinear = GET(BILINEAR),
        .mid_texel = GET(MID_TEXEL),
        .filter = {GET(FILTER0), GET(FILTER1)},
        .convert_one = GET(CONVERT_ONE),
        .key = GET(KEY),
        .rgb_dither = GET(RGB_DITHER),
        .alpha_dither = GET(ALPHA_DITHER),
        .blend = {{GET(BLEND_P0), GET(BLEND_A0), GET(BLEND_M0), GET(BLEND_B0)},
                  {GET(BLEND_P1), GET(BLEND_A1), GET(BLEND_M1), GET(BLEND_B1)}},
        .force_blend = GET(FORCE_BLEND),
        .alpha_from_coverage = GET(ALPHA_FROM_COVERAGE),
        .coverage_times_alpha = GET(COVERAGE_TIMES_ALPHA),
        .z_mode = GET(Z_MODE),
        .coverage_mode = GET(COVERAGE_MODE),
        .color_on_coverage = GET(COLOR_ON_COVERAGE),
        .image_read = GET(IMAGE_READ),
        .z_update = GET(Z_UPDATE),
        .z_compare = GET(Z_COMPARE),
        .antialias = GET(ANTIALIAS),
        .z_from_primitive = GET(Z_FROM_PRIMITIVE),
        .dither_alpha_compare = GET(DITHER_ALPHA_COMPARE),
        .alpha_compare = GET(ALPHA_COMPARE),
    };
}

/* Codes up to 5 mean the same in every slot. Each slot has its own after them, and then zeros. */
static uint8_t input_of(uint32_t code, uint8_t sixth, uint8_t seventh)
{
    return code < 6 ? code : code == 6 ? sixth : code == 7 ? seventh : RCPSIM_CC_ZERO;
}

static rcpsim_rdp_equation_t rgb_equation(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    static const uint8_t last[] = {RCPSIM_CC_LOD_FRACTION, RCPSIM_CC_PRIMITIVE_LOD, RCPSIM_CC_K5};
    return (rcpsim_rdp_equation_t){
        .a = input_of(a, RCPSIM_CC_ONE, RCPSIM_CC_NOISE),
        .b = input_of(b, RCPSIM_CC_KEY_CENTER, RCPSIM_CC_K4),
        .c = c < 7 || c > 15 ? input_of(c, RCPSIM_CC_KEY_SCALE, RCPSIM_CC_ZERO)
             : c < 13        ? RCPSIM_CC_ALPHA_OF + c - 7
                             : last[c - 13],
        .d = d,
    };
}

static rcpsim_rdp_equation_t alpha_equation(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    c = c ? input_of(c, RCPSIM_CC_PRIMITIVE_LOD, RCPSIM_CC_ZERO) : RCPSIM_CC_LOD_FRACTION;
    return (rcpsim_rdp_equation_t){a, b, c, d};
}

rcpsim_rdp_combiner_t rdp_combiner_of(uint64_t word)
{
    return (rcpsim_rdp_combiner_t){
        .rgb = {rgb_equation(GET(RGB_A0), GET(RGB_B0), GET(RGB_C0), GET(RGB_D0)),
                rgb_equation(GET(RGB_A1), GET(RGB_B1), GET(RGB_C1), GET(RGB_D1))},
        .alpha = {alpha_equation(GET(ALPHA_A0), GET(ALPHA_B0), GET(ALPHA_C0), GET(ALPHA_D0)),
                  alpha_equation(GET(ALPHA_A1), GET(ALPHA_B1), GET(ALPHA_C1), GET(ALPHA_D1))},
    };
}

static rcpsim_rdp_image_t image_of(uint64_t word)
{
    return (rcpsim_rdp_image_t){GET(IMAGE_ADDRESS), GET(IMAGE_LAST_COLUMN) + 1, GET(FORMAT),
                                GET(SIZE)};
}

static void set_tile(rcpsim_rdp_state_t *state, uint64_t word)
{
    rcpsim_rdp_tile_t *tile = &state->tiles[GET(TILE)];
    state->tile_commands[GET(TILE)] = word;
    *tile = (rcpsim_rdp_tile_t){
        .format = GET(FORMAT),
        .size = GET(SIZE),
        .palette = GET(TILE_PALETTE),
        .line = GET(TILE_LINE),
        .tmem = GET(TILE_TMEM),
        .s = {tile->s.low, tile->s.high, GET(TILE_MASK_S), GET(TILE_SHIFT_S), GET(TILE_CLAMP_S),
              GET(TILE_MIRROR_S)},
        .t = {tile->t.low, tile->t.high, GET(TILE_MASK_T), GET(TILE_SHIFT_T), GET(TILE_CLAMP_T),
              GET(TILE_MIRROR_T)},
        .sized_by_block = tile->sized_by_block,
    };
}

static void set_tile_size(rcpsim_rdp_state_t *state, uint64_t word)
{
    rcpsim_rdp_tile_t *tile = &state->tiles[GET(TILE)];
    state->tile_size_commands[GET(TILE)] = word;
    tile->sized_by_block = rdp_opcode(word) == RDP_OP_LOAD_BLOCK;
    tile->s.low = GET(S_LOW);
    tile->t.low = GET(T_LOW);
    tile->s.high = GET(S_HIGH);
    tile->t.high = GET(T_HIGH);
}

static void set_key(rcpsim_rdp_state_t *state, uint32_t channel, uint16_t width, uint8_t center,
                    uint8_t scale)
{
    state->key_width[channel] = width;
    state->key_center[channel] = center;
    state->key_scale[channel] = scale;
}

static void set_convert(rcpsim_rdp_state_t *state, uint64_t word)
{
    static const rdp_field_t factors[] = {RDP_CONVERT_K0, RDP_CONVERT_K1, RDP_CONVERT_K2,
                                          RDP_CONVERT_K3, RDP_CONVERT_K4, RDP_CONVERT_K5};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        state->convert[i] = rdp_get(&word, factors[i]);
    }
}

void rdp_state_init(rcpsim_rdp_state_t *state)
{
    *state = (rcpsim_rdp_state_t){
        .combiner = rdp_combiner_of(0), .color_image = image_of(0), .texture_image = image_of(0)};
}

bool rdp_state_apply(rcpsim_rdp_state_t *state, uint64_t word)
{
    rdp_opcode_t opcode = rdp_opcode(word);
    if (word && word == state->commands[opcode]) {
        return true;
    }
    switch (opcode) {
    case RDP_OP_SET_TILE: set_tile(state, word); return true;
    case RDP_OP_LOAD_TILE:
    case RDP_OP_LOAD_BLOCK:
    case RDP_OP_LOAD_TLUT:
    case RDP_OP_SET_TILE_SIZE: set_tile_size(state, word); return true;
    case RDP_OP_SET_OTHER_MODES: state->modes = rdp_modes_of(word); break;
    case RDP_OP_SET_COMBINE: state->combiner = rdp_combiner_of(word); break;
    case RDP_OP_SET_TEXTURE_IMAGE: state->texture_image = image_of(word); break;
    case RDP_OP_SET_COLOR_IMAGE: state->color_image = image_of(word); break;
    case RDP_OP_SET_DEPTH_IMAGE: state->depth_address = GET(IMAGE_ADDRESS); break;
    case RDP_OP_SET_FILL_COLOR: state->fill_color = GET(COLOR); break;
    case RDP_OP_SET_FOG_COLOR: state->fog_color = GET(COLOR); break;
    case RDP_OP_SET_BLEND_COLOR: state->blend_color = GET(COLOR); break;
    case RDP_OP_SET_ENV_COLOR: state->environment_color = GET(COLOR); break;
    case RDP_OP_SET_PRIM_COLOR:
        state->primitive_color = GET(COLOR);
        state->primitive_lod_fraction = GET(PRIM_LOD_FRACTION);
        state->min_lod = GET(PRIM_MIN_LOD);
        break;
    case RDP_OP_SET_PRIM_DEPTH:
        state->primitive_z = GET(PRIM_Z) & 0x7fff;
        state->primitive_dz = GET(PRIM_DZ);
        break;
    case RDP_OP_SET_SCISSOR:
        state->scissor = (rcpsim_rdp_scissor_t){GET(SCISSOR_LEFT),       GET(SCISSOR_TOP),
                                                GET(SCISSOR_RIGHT),      GET(SCISSOR_BOTTOM),
                                                GET(SCISSOR_INTERLACED), GET(SCISSOR_KEEP_ODD)};
        break;
    case RDP_OP_SET_KEY_R:
        set_key(state, 0, GET(KEY_WIDTH_R), GET(KEY_CENTER_R), GET(KEY_SCALE_R));
        break;
    case RDP_OP_SET_KEY_GB:
        set_key(state, 1, GET(KEY_WIDTH_G), GET(KEY_CENTER_G), GET(KEY_SCALE_G));
        set_key(state, 2, GET(KEY_WIDTH_B), GET(KEY_CENTER_B), GET(KEY_SCALE_B));
        break;
    case RDP_OP_SET_CONVERT: set_convert(state, word); break;
    default: return false;
    }
    state->commands[opcode] = word;
    return true;
}

uint64_t rdp_state_changes(const rcpsim_rdp_state_t *state, uint64_t word)
{
    rdp_opcode_t opcode = rdp_opcode(word);
    uint64_t old = opcode == RDP_OP_SET_TILE        ? state->tile_commands[GET(TILE)]
                   : opcode == RDP_OP_SET_TILE_SIZE ? state->tile_size_commands[GET(TILE)]
                                                    : state->commands[opcode];
    return (old ^ word) << 8 >> 8;
}

size_t rdp_state_commands(const rcpsim_rdp_state_t *state, uint64_t words[RDP_STATE_COMMANDS_MOST])
{
    size_t count = 0;
    for (size_t opcode = 0; opcode < RDP_OP_COUNT; opcode++) {
        if (state->commands[opcode]) {
            words[count++] = state->commands[opcode];
        }
    }
    for (size_t tile = 0; tile < RCPSIM_TILE_COUNT; tile++) {
        if (state->tile_commands[tile]) {
            words[count++] = state->tile_commands[tile];
        }
        if (state->tile_size_commands[tile]) {
            words[count++] = state->tile_size_commands[tile];
        }
    }
    return count;
}
