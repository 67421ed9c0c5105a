#include "tests/gbi/rig.h"

TestSuite(encoding, .init = rig_open, .fini = rig_close);

Test(encoding, flow)
{
    EXPECT_WORDS(gsSPNoOp(), 0);
    EXPECT_WORDS(gsDPNoOpTag(7), 0xC000000000000007);
    EXPECT_WORDS(gsDPSetBlendMask(7), 0xC000000000000000);
    EXPECT_WORDS(gsSPDisplayList(0x06000010), 0x0600000006000010);
    EXPECT_WORDS(gsSPSegment(15, 0x123458), 0xBC003C0600123458);
    EXPECT_WORDS(gsSPSetStatus(12, 0xDEADBEEF), 0xBC000C08DEADBEEF);
    EXPECT_WORDS(gsSPLoadUcode(0x1000, 0x3000), 0xB400000000003000, 0xAF0007FF00001000);
    EXPECT_WORDS(gsSPSelectDL(0x05123458, 4, 1, 3), 0xE404345800000001, 0xB000051200000003);
    EXPECT_WORDS(gsSPSelectBranchDL(0x05123458, 8, 1, 3), 0xE408345800000001, 0xB001051200000003);
}

Test(encoding, objects)
{
    EXPECT_WORDS(gsSPBgRect1Cyc(8), 0x0100000000000008);
    EXPECT_WORDS(gsSPBgRectCopy(8), 0x0200000000000008);
    EXPECT_WORDS(gsSPObjRectangle(8), 0x0300000000000008);
    EXPECT_WORDS(gsSPObjSprite(8), 0x0400000000000008);
    EXPECT_WORDS(gsSPObjRectangleR(8), 0xB200000000000008);
    EXPECT_WORDS(gsSPObjMatrix(8), 0x0517000000000008);
    EXPECT_WORDS(gsSPObjSubMatrix(8), 0x0507000200000008);
    EXPECT_WORDS(gsSPObjLoadTxtr(8), 0xC100001700000008);
    EXPECT_WORDS(gsSPObjLoadTxSprite(8), 0xC200002F00000008);
    EXPECT_WORDS(gsSPObjLoadTxRect(8), 0xC300002F00000008);
    EXPECT_WORDS(gsSPObjLoadTxRectR(8), 0xC400002F00000008);
    EXPECT_WORDS(gsSPObjRenderMode(G_OBJRM_BILERP | G_OBJRM_WIDEN), 0xB100000000000048);
}

Test(encoding, modes)
{
    EXPECT_WORDS(gsDPSetCycleType(G_CYC_COPY), 0xBA00140200200000);
    EXPECT_WORDS(gsDPSetTextureLUT(G_TT_RGBA16), 0xBA000E0200008000);
    EXPECT_WORDS(gsDPSetTextureConvert(G_TC_FILT), 0xBA00090300000C00);
    EXPECT_WORDS(gsDPSetAlphaCompare(G_AC_THRESHOLD), 0xB900000200000001);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_SPRITE, G_RM_SPRITE2), 0xB900031D0F0A4000);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2), 0xB900031D00504240);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_AA_SPRITE, G_RM_AA_SPRITE2), 0xB900031D00503048);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_RA_SPRITE, G_RM_RA_SPRITE2), 0xB900031D00503008);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_AA_XLU_SPRITE, G_RM_AA_XLU_SPRITE2), 0xB900031D005041C8);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_AA_ZB_OPA_SURF2), 0xB900031DC8112078);
    EXPECT_WORDS(gsDPSetCombineMode(G_CC_DECALRGBA, G_CC_DECALRGBA), 0xFCFFFFFFFFFCF279);
    EXPECT_WORDS(gsDPSetCombineMode(G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM),
                 0xFC119623FF2FFFFF);
    EXPECT_WORDS(gsDPSetCombineMode(G_CC_SHADE, G_CC_SHADE), 0xFCFFFFFFFFFE793C);
}

Test(encoding, rdp)
{
    EXPECT_WORDS(gsDPSetColorImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 320, 0x400), 0xFF10013F00000400);
    EXPECT_WORDS(gsDPSetDepthImage(0x400), 0xFE00000000000400);
    EXPECT_WORDS(gsDPSetScissor(G_SC_ODD_INTERLACE, 1, 2.5, 320, 240), 0xED00400A035003C0);
    EXPECT_WORDS(gsDPSetPrimColor(1, 2, 3, 4, 5, 255), 0xFA000102030405FF);
    EXPECT_WORDS(gsDPSetConvert(G_CV_K0, G_CV_K1, G_CV_K2, G_CV_K3, G_CV_K4, G_CV_K5),
                 0xEC15FD5D3B78E42A);
    EXPECT_WORDS(gsDPSetKeyR(1, 2, 3), 0xEB00000000030102);
    EXPECT_WORDS(gsDPSetKeyGB(1, 2, 3, 4, 5, 6), 0xEA00300601020405);
    EXPECT_WORDS(gsDPScisFillRectangle(-5, 2, 319, 239), 0xF64FC3BC00000008);
    EXPECT_WORDS(gsSPTextureRectangleFlip(4, 8, 12, 16, 3, -32, 64, 1024, -512), 0xE500C01003004008,
                 0xB4000000FFE00040, 0xB30000000400FE00);
    EXPECT_WORDS(gsSPScisTextureRectangle(-8, -4, 12, 16, 0, 0, 320, 1024, -1024),
                 0xE400C01000000000, 0xB400000000400120, 0xB30000000400FC00);
}

Test(encoding, loads)
{
    EXPECT_WORDS(
        gsDPLoadTextureBlock_4b(0x800, G_IM_FMT_CI, 32, 16, 2, G_TX_CLAMP, G_TX_MIRROR, 5, 4, 1, 2),
        0xFD50000000000800, 0xF550000007000000, 0xE600000000000000, 0xF30000000707F400,
        0xE700000000000000, 0xF540040000250A51, 0xF20000000007C03C);
    EXPECT_WORDS(gsDPLoadTLUT_pal16(3, 0x800), 0xFD10000000000800, 0xE800000000000000,
                 0xF500013007000000, 0xE600000000000000, 0xF00000000703C000, 0xE700000000000000);
}

Test(encoding, run_time_forms_advance_once_for_each_command)
{
    Gfx list[16], *gp = list;
    gDPPipeSync(gp++);
    gSPTextureRectangle(gp++, 0, 0, 4, 4, 0, 0, 0, 0, 0);
    gDPLoadTextureBlock(gp++, 0x800, G_IM_FMT_I, G_IM_SIZ_8b, 8, 8, 0, 0, 0, 0, 0, 0, 0);
    cr_expect_eq(gp - list, 11);
    cr_expect_eq(list[3].words.w0, 0xB3000000);
}

Test(encoding, a_block_load_counts_rows_in_whole_words)
{
    const struct {
        uint32_t size, width, dxt;
    } cases[] = {{G_IM_SIZ_8b, 20, 0x400}, {G_IM_SIZ_8b, 24, 0x2AB}, {G_IM_SIZ_8b, 4, 0x800},
                 {G_IM_SIZ_4b, 40, 0x400}, {G_IM_SIZ_16b, 7, 0x800}, {G_IM_SIZ_32b, 5, 0x400}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Gfx list[7], *gp = list;
        gDPLoadTextureBlock(gp++, 0x800, G_IM_FMT_I, cases[i].size, cases[i].width, 8, 0, 0, 0, 0,
                            0, 0, 0);
        cr_assert_eq(list[3].words.w1 & 0xFFF, cases[i].dxt, "case %zu", i);
    }
}
