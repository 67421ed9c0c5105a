#include "rdp/reach.h"

#include <rcpsim/util/array.h>

#include <sys/param.h>

#define WHOLE (UINT64_MAX >> 8)
#define MODES(bits) (bits), RDP_OP_SET_OTHER_MODES
#define M(field) RDP_MASK(RDP_##field)

/* In 1- and in 2-cycle mode, from n64brew. Console pictures bear out only the environment colour in
 * 1-cycle mode. Nothing is published for the filters, detail and sharpen: they go with their kin.
 */
static const struct {
    uint64_t bits;
    rdp_opcode_t opcode;
    uint8_t depth[2];
} stages[] = {
    {MODES(M(PERSPECTIVE)), {7, 4}},
    {WHOLE, RDP_OP_SET_TILE, {13, 10}},
    {MODES(M(LOD) | M(DETAIL) | M(SHARPEN)), {13, 12}},
    {MODES(M(BILINEAR) | M(FILTER0) | M(FILTER1) | M(CONVERT_ONE)), {17, 14}},
    {MODES(M(TLUT)), {18, 16}},
    {MODES(M(TLUT_IA)), {20, 18}},
    {MODES(M(MID_TEXEL)), {21, 18}},
    {WHOLE, RDP_OP_SET_COMBINE, {24, 22}},
    {WHOLE, RDP_OP_SET_ENV_COLOR, {24, 22}},
    {WHOLE, RDP_OP_SET_KEY_R, {24, 22}},
    {WHOLE, RDP_OP_SET_KEY_GB, {24, 22}},
    {WHOLE, RDP_OP_SET_CONVERT, {24, 22}},
    {MODES(M(ALPHA_FROM_COVERAGE) | M(COVERAGE_TIMES_ALPHA) | M(KEY) | M(Z_FROM_PRIMITIVE) |
           M(ALPHA_DITHER)),
     {25, 24}},
    {MODES(M(BLENDER)), {26, 24}},
    {WHOLE, RDP_OP_SET_BLEND_COLOR, {26, 24}},
    {WHOLE, RDP_OP_SET_FOG_COLOR, {26, 24}},
    {MODES(M(Z_MODE) | M(FORCE_BLEND) | M(ANTIALIAS)), {27, 26}},
    {MODES(M(COVERAGE_MODE) | M(COLOR_ON_COVERAGE)), {28, 28}},
    {MODES(M(RGB_DITHER) | M(ALPHA_COMPARE) | M(DITHER_ALPHA_COMPARE)), {29, 28}},
};

uint32_t rdp_setting_depth(rdp_opcode_t opcode, uint64_t changed, bool two_cycle)
{
    uint32_t deepest = 0;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i].opcode == opcode && stages[i].bits & changed) {
            deepest = MAX(deepest, stages[i].depth[two_cycle]);
        }
    }
    return deepest;
}

uint64_t rdp_bits_read_from(rdp_opcode_t opcode, int32_t depth, bool two_cycle)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i].opcode == opcode && stages[i].depth[two_cycle] >= depth) {
            bits |= stages[i].bits;
        }
    }
    return bits;
}

uint32_t rdp_clocks_needed(rdp_opcode_t opcode, uint64_t changed, bool two_cycle)
{
    const uint64_t early_modes = RDP_MASK(RDP_ATOMIC) | RDP_MASK(RDP_CYCLE_TYPE) |
                                 RDP_MASK(RDP_IMAGE_READ) | RDP_MASK(RDP_Z_UPDATE) |
                                 RDP_MASK(RDP_Z_COMPARE);
    bool stands_in = opcode == RDP_OP_SET_FILL_COLOR || opcode == RDP_OP_SET_COLOR_IMAGE ||
                     opcode == RDP_OP_SET_DEPTH_IMAGE ||
                     (opcode == RDP_OP_SET_OTHER_MODES && changed & early_modes);
    uint32_t depth = rdp_setting_depth(opcode, changed, two_cycle);
    return stands_in ? MAX(depth, RDP_SYNC_LOAD_CLOCKS) : depth;
}
