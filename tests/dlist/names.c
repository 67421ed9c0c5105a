/* The names and fields of commands. */
#include "tests/support/support.h"

#include <rcpsim/dlist.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

Test(names, each_family_reads_the_same_words_its_own_way)
{
    static const struct {
        rcpsim_family_t family;
        uint32_t w0, w1;
        const char *text;
    } cases[] = {
        {RCPSIM_FAMILY_S2DEX, 0x04000000, 0x1000, "ObjSprite address=0x00001000"},
        {RCPSIM_FAMILY_S2DEX, 0x05070002, 0x1000, "ObjSubMatrix address=0x00001000"},
        {RCPSIM_FAMILY_S2DEX, 0x06010000, 0x1000, "BranchList address=0x00001000"},
        {RCPSIM_FAMILY_S2DEX, 0xBC001406, 0x2000, "Segment segment=5 base=0x00002000"},
        {RCPSIM_FAMILY_S2DEX, 0xBC000408, 7, "SetStatus sid=4 value=0x00000007"},
        {RCPSIM_FAMILY_S2DEX, 0xB1000000, 0x0A, "ObjRenderMode mode=0x0a XLU BILERP"},
        {RCPSIM_FAMILY_S2DEX, 0xBF000000, 0x204, "unknown bf000000 00000204"},
        {RCPSIM_FAMILY_S2DEX2, 0x02000000, 0x1000, "ObjSprite address=0x00001000"},
        {RCPSIM_FAMILY_S2DEX2, 0x0A000000, 0x1000, "BgRectCopy address=0x00001000"},
        {RCPSIM_FAMILY_FAST3D, 0x04320040, 0x1000, "Vertex address=0x00001000 count=4 first=2"},
        {RCPSIM_FAMILY_FAST3D, 0xBF000000, 0x000A14, "Tri1 (0, 1, 2)"},
        {RCPSIM_FAMILY_FAST3D, 0x01060040, 0, "Matrix address=0x00000000 modelview load push"},
        {RCPSIM_FAMILY_F3DEX, 0x0404103F, 0x1000, "Vertex address=0x00001000 count=4 first=2"},
        {RCPSIM_FAMILY_F3DEX, 0xB1000204, 0x040600, "Tri2 (0, 1, 2) (2, 3, 0)"},
        {RCPSIM_FAMILY_F3DEX, 0xBA001402, 0, "SetOtherModeH shift=20 length=2 bits=0x00000000"},
        {RCPSIM_FAMILY_F3DEX2, 0x0100400C, 0x1000, "Vertex address=0x00001000 count=4 first=2"},
        {RCPSIM_FAMILY_F3DEX2, 0x05000204, 0, "Tri1 (0, 1, 2)"},
        {RCPSIM_FAMILY_F3DEX2, 0xDA380007, 0, "Matrix address=0x00000000 projection load"},
        {RCPSIM_FAMILY_F3DEX2, 0xDB060014, 0x2000, "Segment segment=5 base=0x00002000"},
        {RCPSIM_FAMILY_F3DEX2, 0xE3000A01, 0, "SetOtherModeH shift=20 length=2 bits=0x00000000"},
        {RCPSIM_FAMILY_F3DEX3, 0xD5000100, 0x1000, "Memset address=0x00001000 size=0x100"},
        {RCPSIM_FAMILY_F3DEX3, 0xFF10013F, 0,
         "SetColorImage address=0x00000000 format=RGBA16 width=320"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[RCPSIM_LIST_TEXT_SIZE];
        rcpsim_list_disassemble(cases[i].family, cases[i].w0, cases[i].w1, text);
        cr_expect_str_eq(text, cases[i].text);
    }
}

Test(names, a_command_is_described_with_its_structure)
{
    const uint32_t sprite[] = {0x00280400, 0x02000000, 0xFFF80800,
                               0x04000000, 0x00040010, 0x02000301};
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    for (uint32_t i = 0; i < 6; i++) {
        rcpsim_console_write32(console, 0x2100 + 4 * i, sprite[i]);
    }
    rcpsim_list_command_t command = {.family = RCPSIM_FAMILY_S2DEX,
                                     .name = "ObjSprite",
                                     .words = {0x04000000, 0x05000100},
                                     .segments[5] = 0x80002000};
    char text[RCPSIM_LIST_TEXT_SIZE];
    rcpsim_list_describe(console, &command, text);
    cr_assert_str_eq(text, "ObjSprite address=0x05000100\nsprite at=(10, -2) image=16x32 "
                           "scale=(1, 2) format=CI4 stride=4 tmem=16 palette=3 flip_s");
    command.segments[5] = 0x900000;
    rcpsim_list_describe(console, &command, text);
    ASSERT_CONTAINS(text, "0x900100 is outside RDRAM");
    rcpsim_console_close(console);
}

Test(names, any_words_give_text_that_starts_with_the_name)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 256 * RCPSIM_FAMILY_COUNT * 4; i++) {
        rcpsim_family_t family = i / 256 % RCPSIM_FAMILY_COUNT;
        uint32_t w0 = i << 24 | test_random(&seed) >> 8;
        char text[RCPSIM_LIST_TEXT_SIZE];
        rcpsim_list_disassemble(family, w0, test_random(&seed), text);
        const char *name = rcpsim_list_command_name(family, w0);
        cr_assert_eq(strstr(text, name ? name : "unknown"), text);
    }
}
