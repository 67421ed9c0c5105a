/* Samples of the commands that steer a list, and two lists that go wrong. */
#include "host/samples/stage.h"

enum { PALETTE_SEGMENT = 5, PALETTE_STATUS = 4, FINISHED_STATUS = 8, F3DEX_TRIANGLE = 0xBF };

static const Gfx *palette_loader(stage_t *stage, u32 palette)
{
    const Gfx list[] = {
        gsDPPipeSync(),
        gsDPLoadTLUT_pal16(0, PALETTE_SEGMENT << 24 | palette * ART_PALETTE_COLORS * sizeof(u16)),
        gsSPEndDisplayList(),
    };
    return STAGE_KEEP(stage, list);
}

/* Every balloon asks for its palette, and the microcode loads it only when it changes. */
static const Gfx *arch_of_balloons(stage_t *stage)
{
    enum { BALLOONS = 2 * ART_PALETTES };
    static const Gfx end[] = {gsDPNoOpTag(0xA2C4), gsSPEndDisplayList()};
    Gfx list[3 * BALLOONS + 3], *gp = list;
    const Gfx *loader = NULL;
    for (int i = 0; i < BALLOONS; i++) {
        int angle = 13 + 14 * i, palette = i / 2;
        loader = i % 2 ? loader : palette_loader(stage, palette);
        gSPSelectDL(gp++, loader, PALETTE_STATUS, palette, ~0u);
        gSPObjRectangle(gp++, stage_sprite(stage, stage->balloon,
                                           160 - art_sine(angle + 90) * 140 / 65536,
                                           150 - art_sine(angle) * 116 / 65536, 56));
    }
    gSPSelectBranchDL(gp++, end, FINISHED_STATUS, 1, 1);
    gSPEndDisplayList(gp++);
    return STAGE_KEEP(stage, list);
}

void sample_flow(stage_t *stage)
{
    stage_draw_lake(stage);
    stage_sprite_mode(stage, G_TF_BILERP, G_TT_RGBA16);
    stage_load(stage, stage_balloon(stage));
    const Gfx prepare[] = {
        gsSPSegment(PALETTE_SEGMENT, stage->palettes),
        gsSPSetStatus(PALETTE_STATUS, ~0u), /* no palette yet */
        gsSPNoOp(),
        gsDPNoOp(),
        gsSPBranchList(arch_of_balloons(stage)),
    };
    gSPDisplayList(stage->gp++, STAGE_KEEP(stage, prepare));
    stage_caption(stage, STAGE_WIDTH / 2, 76, 1, "12 BALLOONS 6 LOADS");
}

static rcpsim_placement_t place_second_ucode(stage_t *stage)
{
    enum { ROOM = 0x8000 };
    rcpsim_placement_t placement = {0};
    rcpsim_ucode_t *ucode = NULL;
    if (rcpsim_ucode_open("s2dex", &ucode, &stage->failure) == RCPSIM_OK) {
        rcpsim_ucode_place(ucode, stage->console, rcpsim_scene_alloc(stage->scene, ROOM),
                           &placement, &stage->failure);
    }
    rcpsim_ucode_close(ucode);
    return placement;
}

/* A game would go to its 3D microcode here. This goes to a second copy of S2DEX. */
void sample_swap(stage_t *stage)
{
    rcpsim_placement_t second = place_second_ucode(stage);
    stage_draw_lake(stage);
    stage_caption(stage, STAGE_WIDTH / 2, 224, 1, "FIRST MICROCODE");
    gDPPipeSync(stage->gp++);
    gSPLoadUcode(stage->gp++, second.text, second.data);
    stage_begin(stage); /* a swap forgets segments and modes */
    stage_load_balloons(stage);
    gSPObjRectangle(stage->gp++, stage_sprite(stage, stage->balloon, 120, 84, 150));
    stage_caption(stage, STAGE_WIDTH / 2, 16, 1, "SECOND MICROCODE");
}

/* As if a model's list, made for F3DEX, were called while S2DEX runs. */
void sample_broken_opcode(stage_t *stage)
{
    stage_draw_lake(stage);
    stage_load_balloons(stage);
    const Gfx model[] = {
        gsSPObjRectangle(stage_sprite(stage, stage->balloon, 100, 80, STAGE_FULL_SIZE)),
        gsWords(RCPSIM_OPCODE(F3DEX_TRIANGLE), 0x000204),
        gsSPEndDisplayList(),
    };
    gSPDisplayList(stage->gp++, STAGE_KEEP(stage, model));
}

void sample_broken_sprite(stage_t *stage)
{
    stage_draw_lake(stage);
    stage_load_balloons(stage);
    uObjSprite *forgotten = stage_sprite(stage, stage->balloon, 220, 60, STAGE_FULL_SIZE);
    forgotten->s.scaleW = 0;
    const Gfx balloon[] = {gsSPObjRectangle(forgotten), gsSPEndDisplayList()};
    const Gfx fleet[] = {
        gsSPObjRectangle(stage_sprite(stage, stage->balloon, 100, 80, STAGE_FULL_SIZE)),
        gsSPDisplayList(STAGE_KEEP(stage, balloon)),
        gsSPEndDisplayList(),
    };
    gSPDisplayList(stage->gp++, STAGE_KEEP(stage, fleet));
}
