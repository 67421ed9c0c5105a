#include "rdp/disasm.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

Test(disasm, shows_fields_in_their_units)
{
    static const struct {
        uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
        const char *text;
    } cases[] = {
        {{0xe9ull << 56}, "SYNC_FULL"},
        {{0x31ull << 56}, "UNKNOWN opcode=0x31"},
        {{0x2d000000025003c1}, "SET_SCISSOR x0=0 y0=0 x1=320 y1=240.25 interlaced"},
        {{0x3f10013f00100000}, "SET_COLOR_IMAGE format=rgba size=16 width=320 address=0x100000"},
        {{0x2404008001002004, 0xfff00020fc000200},
         "TEXTURE_RECTANGLE tile=1 x0=0.5 y0=1 x1=16 y1=32 s=-0.5 t=1 dsdx=-1 dtdy=0.5"},
        {{0x3548050007080250},
         "SET_TILE tile=7 format=ci size=8 line=2 tmem=0x800 palette=0 mask_s=5 shift_s=0 "
         "mask_t=0 shift_t=0 clamp_s clamp_t"},
        {{0x3c121824ff33ffff},
         "SET_COMBINE rgb0=(texel0-0)*shade+0 alpha0=(texel0-0)*shade+0 "
         "rgb1=(texel0-0)*shade+0 alpha1=(texel0-0)*shade+0"},
        {{0x2f1000f000504240},
         "SET_OTHER_MODES cycle=2cycle tlut=off sample=point rgb_dither=off alpha_dither=off "
         "z_mode=opaque coverage=full force_blend image_read "
         "blend0=in*in_a+memory*(1-a) blend1=in*in_a+memory*(1-a)"},
        {{0x0a80002800143ffc, 0x00018000ffff0000, 0, 0, 0x0001ffff00030000, 0, 0x8000800000000000},
         "TRIANGLE_TEX left_major tile=0 levels=1 yh=-1 ym=5 yl=10 xh=0 dxh=0 xm=0 dxm=0 xl=1.5 "
         "dxl=-1 stw=1.5,-0.5,3 stw_dx=0,0,0 stw_de=0,0,0 stw_dy=0,0,0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[RDP_TEXT_SIZE];
        rdp_disassemble(cases[i].words, text);
        cr_expect_str_eq(text, cases[i].text, "%s", text);
    }
}

Test(disasm, knows_the_length_of_every_triangle)
{
    static const uint32_t lengths[] = {4, 6, 12, 14, 12, 14, 20, 22};
    for (uint64_t i = 0; i < 8; i++) {
        cr_assert_eq(rdp_command_words((0xc8 + i) << 56), lengths[i]);
    }
}

Test(disasm, any_command_fits_whole)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
        for (size_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
            words[i] = (uint64_t)test_random(&seed) << 32;
            words[i] |= test_random(&seed);
        }
        char text[RDP_TEXT_SIZE];
        rdp_disassemble(words, text);
        cr_assert_lt(strlen(text), RDP_TEXT_SIZE - 1);
        cr_assert_eq(strstr(text, rdp_command_name(words[0])), text);
    }
}

Test(fields, setting_one_changes_it_alone)
{
    uint64_t words[] = {0x2404008001002004, 0xfff00020fc000200};
    rdp_set(words, RDP_RECT_DTDY, -512);
    rdp_set(words, RDP_TILE, 8 + 6);
    cr_assert_eq(words[0], 0x2404008006002004);
    cr_assert_eq(words[1], 0xfff00020fc00fe00);
    cr_assert_eq(rdp_get(words, RDP_RECT_DTDY), -512);
}
