#include "tests/rsp/rig.h"
#include "tests/support/support.h"

#include <rcpsim/isa.h>
#include <rcpsim/util/array.h>

#include <string.h>

Test(disasm, each_kind_of_operand)
{
    static const struct {
        uint32_t word;
        const char *text;
    } cases[] = {
        {0x00000000, "nop"},
        {0x0000000D, "break"},
        {0x00BA000D, "break 0x2e800"},
        {0x00094100, "sll t0, t1, 4"},
        {0x01494004, "sllv t0, t1, t2"},
        {0x27BDFFF8, "addiu sp, sp, -8"},
        {0x3402FFF8, "ori v0, zero, 0xfff8"},
        {0x8FBF0010, "lw ra, 16(sp)"},
        {0x1420FFFE, "bne at, zero, 0xffc"},
        {0x0D000440, "jal 0x100"},
        {0x40013000, "mfc0 at, SP_DMA_BUSY"},
        {0x40824800, "mtc0 v0, DPC_END"},
        {0x48021B00, "mfc2 v0, $v03[6]"},
        {0x48C20800, "ctc2 v0, vcc"},
        {0xC881207F, "lqv $v01[0], -16(a0)"},
        {0xE8811C02, "sdv $v01[8], 16(a0)"},
        {0x4B431047, "vmudh $v01, $v02, $v03.e2"},
        {0x4A631050, "vadd $v01, $v02, $v03.q1"},
        {0x4B23285D, "vsar $v01, acc_mid"},
        {0x4B232870, "vrcp $v01.e5, $v03.e1"},
        {0xFC000000, ".word 0xfc000000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_disassemble(cases[i].word, 0, text);
        cr_expect_str_eq(text, cases[i].text);
    }
}

Test(disasm, says_where_data_flows)
{
    rcpsim_instruction_t got;
    rcpsim_rsp_decode(JALR(5, 6), &got);
    cr_expect(got.branch && got.links && got.indirect);
    cr_expect(got.scalar_reads == 1 << 6 && got.scalar_writes == 1 << 5);
    rcpsim_rsp_decode(VSTORE(TRANSPOSED, 9, 0, 0, 2), &got);
    cr_expect(got.stores && !got.vector_unit && got.vector_reads == 0xFF00);
    rcpsim_rsp_decode(VECTOR(VMRG, 1, 2, 3, 0), &got);
    cr_expect(got.vector_unit && got.vector_reads == 0xC && got.vector_writes == 2);
    cr_expect(got.flag_reads == 2 && got.flag_writes == 1);
    rcpsim_rsp_decode(SPECIAL(24, 0, 1, 2, 0), &got);
    cr_expect(got.reserved);
}

Test(disasm, any_word_has_a_text_that_starts_with_its_mnemonic)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 20000; i++) {
        uint32_t word = test_random(&seed);
        char text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_instruction_t decoded;
        rcpsim_rsp_decode(word, &decoded);
        rcpsim_rsp_disassemble(word, 4 * i, text);
        if (strstr(text, decoded.mnemonic) != text || strlen(text) > 40) {
            cr_assert_fail("%08x is %s", word, text);
        }
    }
}
