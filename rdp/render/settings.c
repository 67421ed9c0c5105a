/* The commands that only change settings. */
#include "rdp/command.h"
#include "rdp/render/renderer.h"

static bool flag(uint64_t word, unsigned bit)
{
    return word >> bit & 1;
}

static render_modes_t modes_of(uint64_t word)
{
    render_modes_t modes = {
        .atomic = flag(word, 55),
        .cycle_type = rdp_field(word, 52, 2),
        .perspective = flag(word, 51),
        .detail = flag(word, 50),
        .sharpen = flag(word, 49),
        .lod = flag(word, 48),
        .tlut = flag(word, 47),
        .tlut_ia = flag(word, 46),
        .bilinear = flag(word, 45),
        .mid_texel = flag(word, 44),
        .filter = {flag(word, 43), flag(word, 42)},
        .convert_one = flag(word, 41),
        .key = flag(word, 40),
        .rgb_dither = rdp_field(word, 38, 2),
        .alpha_dither = rdp_field(word, 36, 2),
        .force_blend = flag(word, 14),
        .alpha_from_coverage = flag(word, 13),
        .coverage_times_alpha = flag(word, 12),
        .z_mode = rdp_field(word, 10, 2),
        .coverage_mode = rdp_field(word, 8, 2),
        .color_on_coverage = flag(word, 7),
        .image_read = flag(word, 6),
        .z_update = flag(word, 5),
        .z_compare = flag(word, 4),
        .antialias = flag(word, 3),
        .z_from_primitive = flag(word, 2),
        .dither_alpha_compare = flag(word, 1),
        .alpha_compare = flag(word, 0),
    };
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        modes.blend[cycle].p = rdp_field(word, 30 - 2 * cycle, 2);
        modes.blend[cycle].a = rdp_field(word, 26 - 2 * cycle, 2);
        modes.blend[cycle].m = rdp_field(word, 22 - 2 * cycle, 2);
        modes.blend[cycle].b = rdp_field(word, 18 - 2 * cycle, 2);
    }
    return modes;
}

static render_image_t image_of(uint64_t word)
{
    return (render_image_t){.address = rdp_field(word, 0, 24),
                            .width = rdp_field(word, 32, 10) + 1,
                            .format = rdp_field(word, 53, 3),
                            .size = rdp_field(word, 51, 2)};
}

static void set_axis(render_axis_t *axis, uint32_t bits)
{
    axis->shift = bits & 15;
    axis->mask = bits >> 4 & 15;
    axis->mirror = flag(bits, 8);
    axis->clamp = flag(bits, 9);
}

static void set_tile(render_tile_t *tile, uint64_t word)
{
    tile->format = rdp_field(word, 53, 3);
    tile->size = rdp_field(word, 51, 2);
    tile->line = rdp_field(word, 41, 9);
    tile->tmem = rdp_field(word, 32, 9);
    tile->palette = rdp_field(word, 20, 4);
    set_axis(&tile->t, rdp_field(word, 10, 10));
    set_axis(&tile->s, rdp_field(word, 0, 10));
}

static void set_tile_size(render_tile_t *tile, uint64_t word)
{
    tile->s.low = rdp_field(word, 44, 12);
    tile->t.low = rdp_field(word, 32, 12);
    tile->s.high = rdp_field(word, 12, 12);
    tile->t.high = rdp_field(word, 0, 12);
}

static void set_key(render_state_t *state, uint32_t channel, uint32_t width, uint32_t center_scale)
{
    state->key_width[channel] = width;
    state->key_center[channel] = center_scale >> 8;
    state->key_scale[channel] = center_scale & 0xff;
}

/* Returns whether the command set one of the pipeline's constants. */
static bool set_constant(render_state_t *state, uint64_t word)
{
    switch (rdp_opcode(word)) {
    case RDP_OP_SET_FOG_COLOR: state->fog_color = (uint32_t)word; return true;
    case RDP_OP_SET_BLEND_COLOR: state->blend_color = (uint32_t)word; return true;
    case RDP_OP_SET_ENV_COLOR: state->environment_color = (uint32_t)word; return true;
    case RDP_OP_SET_PRIM_COLOR:
        state->primitive_color = (uint32_t)word;
        state->primitive_lod_fraction = rdp_field(word, 32, 8);
        state->min_lod = rdp_field(word, 40, 5);
        return true;
    case RDP_OP_SET_KEY_R:
        set_key(state, RED, rdp_field(word, 16, 12), rdp_field(word, 0, 16));
        return true;
    case RDP_OP_SET_KEY_GB:
        set_key(state, GREEN, rdp_field(word, 44, 12), rdp_field(word, 16, 16));
        set_key(state, BLUE, rdp_field(word, 32, 12), rdp_field(word, 0, 16));
        return true;
    case RDP_OP_SET_CONVERT:
        for (unsigned i = 0; i < 6; i++) {
            state->convert[i] = (int16_t)rdp_signed_field(word, 45 - 9 * i, 9);
        }
        return true;
    default: return false;
    }
}

void render_set(render_t *render, uint64_t word)
{
    render_state_t *state = &render->registers.state;
    render_tile_t *tile = &state->tiles[rdp_field(word, 24, 3)];
    switch (rdp_opcode(word)) {
    case RDP_OP_SET_OTHER_MODES:
        if (word != state->other_modes) {
            state->other_modes = word;
            state->modes = modes_of(word);
            render->plan_holds = false;
        }
        break;
    case RDP_OP_SET_COMBINE:
        render->plan_holds &= word == state->combine;
        state->combine = word;
        break;
    case RDP_OP_SET_SCISSOR:
        state->scissor = (render_scissor_t){.left = rdp_field(word, 44, 12),
                                            .top = rdp_field(word, 32, 12),
                                            .right = rdp_field(word, 12, 12),
                                            .bottom = rdp_field(word, 0, 12),
                                            .interlaced = flag(word, 25),
                                            .keep_odd = flag(word, 24)};
        break;
    case RDP_OP_SET_PRIM_DEPTH:
        state->primitive_z = rdp_field(word, 16, 15);
        state->primitive_dz = rdp_field(word, 0, 16);
        break;
    case RDP_OP_SET_TILE: set_tile(tile, word); break;
    case RDP_OP_LOAD_TILE:
    case RDP_OP_LOAD_BLOCK:
    case RDP_OP_LOAD_TLUT:
    case RDP_OP_SET_TILE_SIZE: set_tile_size(tile, word); break;
    case RDP_OP_SET_FILL_COLOR: state->fill_color = (uint32_t)word; break;
    case RDP_OP_SET_TEXTURE_IMAGE: state->texture_image = image_of(word); break;
    case RDP_OP_SET_COLOR_IMAGE: state->color_image = image_of(word); break;
    case RDP_OP_SET_DEPTH_IMAGE: state->depth_address = rdp_field(word, 0, 24); break;
    default: render->constants_hold &= !set_constant(state, word); break;
    }
}
