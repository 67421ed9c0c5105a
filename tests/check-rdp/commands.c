/* For each check on RDP commands, lists that trip it and near twins that trip nothing. */
#include "rdp/command.h"
#include "tests/check-rdp/rig.h"
#include "tests/support/support.h"

#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

/* clang-format off */
#define OP(name) ((uint64_t)RDP_OP_##name << 56)
#define AT(value, bit) ((uint64_t)(value) << (bit))
enum { RGBA, YUV, CI, IA, I };
enum { B4, B8, B16, B32 };

#define IMAGE(op, format, size, address) (OP(op) | AT(format, 53) | AT(size, 51) | AT(63, 32) | (address))
#define TARGET(format, size, address) IMAGE(SET_COLOR_IMAGE, format, size, address)
#define SOURCE(format, size, address) IMAGE(SET_TEXTURE_IMAGE, format, size, address)
#define EDGES(x0, y0, x1, y1) (AT(x0, 46) | AT(y0, 34) | AT(x1, 14) | AT(y1, 2))
#define SCISSOR(x0, x1) (OP(SET_SCISSOR) | EDGES(x0, 0, x1, 64))
#define TILE(n, format, size, line, tmem) (OP(SET_TILE) | AT(format, 53) | AT(size, 51) | AT(line, 41) | AT(tmem, 32) | AT(n, 24))
#define SIZE(n, last) (OP(SET_TILE_SIZE) | AT(n, 24) | EDGES(0, 0, last, last))
#define LOAD(n, s, t) (OP(LOAD_TILE) | AT(n, 24) | EDGES(0, 0, s, t))
#define BLOCK(n, texels, dxt) (OP(LOAD_BLOCK) | AT(n, 24) | AT((texels) - 1, 12) | (dxt))
#define TLUT(first, last) (OP(LOAD_TLUT) | AT(7, 24) | EDGES(first, 0, last, 0))
#define UNSYNCED_PALETTE TILE(7, RGBA, B4, 0, 256), TLUT(0, 255)
#define PALETTE UNSYNCED_PALETTE, OP(SYNC_LOAD)
#define OTHER_TEXTURE(tmem) SOURCE(RGBA, B16, 0x300000), TILE(6, RGBA, B16, 4, tmem), LOAD(6, 15, 3)
#define WRAPPING_TILE (TILE(0, CI, B8, 4, 511) | AT(10, 4) | AT(10, 14))
#define FILL (OP(FILL_RECTANGLE) | EDGES(16, 16, 0, 0))
#define STEPPED(n, dsdx) OP(TEXTURE_RECTANGLE) | AT(n, 24) | EDGES(15, 15, 0, 0), AT(dsdx, 16) | 0x400
#define SPRITE(n) STEPPED(n, 0x400)
#define COPIED STEPPED(0, 0x1000)
#define EDGE_WORDS(bits) OP(TRIANGLE) | AT(bits, 56) | AT(1, 55) | AT(40, 32) | AT(40, 16), AT(9, 48), AT(1, 48), AT(9, 48)
#define TRIANGLE EDGE_WORDS(0)
#define Z_TRIANGLE EDGE_WORDS(RDP_TRIANGLE_DEPTH), 1, 1
#define SHADED EDGE_WORDS(RDP_TRIANGLE_SHADE), 1, 1, 1, 1, 1, 1, 1, 1
#define PIPE OP(SYNC_PIPE)
#define ENV(color) (OP(SET_ENV_COLOR) | (color))
#define DEPTH (OP(SET_DEPTH_IMAGE) | 0x400000)

#define MODES(bits) (OP(SET_OTHER_MODES) | AT(3, 42) | (bits))
#define TWO AT(1, 52)
#define COPY AT(2, 52)
#define FILLING AT(3, 52)
#define PERSPECTIVE AT(1, 51)
#define SHARPEN AT(1, 49)
#define LOD AT(1, 48)
#define LOOKUP AT(1, 47)
enum { COMPARE_ALPHA = 1, PRIM_Z = 4, ANTIALIAS = 8, Z_TEST = 0x10, Z_WRITE = 0x20, READ = 0x40, FORCE = 0x4000 };
#define FROM_BLEND_COLOR (AT(RCPSIM_BLEND_COLOR, 30) | AT(RCPSIM_BLEND_COLOR, 22))
enum { MIX_FIRST = 0x400000, MIX_SECOND = 0x100000, SHADE_FIRST = 0x08000000 };

enum { COMBINED, TEXEL0, TEXEL1, PRIM, SHADE, ENVIRONMENT };
/* Each cycle's colour is one input, and the alpha another. */
#define COMBINE(first, second, alpha) (OP(SET_COMBINE) | 0xfffffffffc7038 | AT(first, 15) | AT(second, 6) | AT(alpha, 9) | (alpha))
#define ONLY(input) COMBINE(input, input, input)

/* A 64x64 image in 1-cycle mode, with a 16x16 texture in tile 0. */
static const uint64_t scene[] = {
    TARGET(RGBA, B16, 0x100000), SCISSOR(0, 64), MODES(0), ONLY(TEXEL0), OP(SET_FILL_COLOR),
    OP(SET_PRIM_COLOR), SOURCE(RGBA, B16, 0x200000), TILE(0, RGBA, B16, 4, 0), LOAD(0, 15, 15), 0};

typedef struct {
    const char *check, *words; /* some words of its message */
    uint64_t faulty[20], twin[20];
} pair_t;

static const pair_t after_scene[] = {
    {"rdp-hang", "image read", {MODES(FILLING | READ), FILL}, {MODES(FILLING), FILL}},
    {"rdp-hang", "depth compare", {MODES(FILLING | Z_TEST), FILL}, {MODES(FILLING | PRIM_Z), FILL}},
    {"rdp-hang", "depth update", {MODES(FILLING | Z_WRITE), FILL}, {MODES(FILLING | Z_WRITE | PRIM_Z), FILL}},
    {"rdp-hang", "4-bit colour", {MODES(FILLING), TARGET(I, B4, 0x100000), FILL}, {MODES(FILLING), TARGET(I, B8, 0x100000), FILL}},
    {"rdp-hang", "32-bit", {MODES(COPY), TARGET(RGBA, B32, 0x100000), COPIED}, {MODES(COPY), COPIED}},
    {"rdp-hang", "4-bit texture", {SOURCE(I, B4, 0x200000), LOAD(0, 15, 3)}, {SOURCE(I, B8, 0x200000), LOAD(0, 15, 3)}},
    {"rdp-hang", "multiple of 64", {SOURCE(RGBA, B16, 0x200004), LOAD(0, 31, 0)}, {SOURCE(RGBA, B16, 0x200008), LOAD(0, 31, 0)}},
    {"rdp-possible-hang", "multiple of 16", {SOURCE(RGBA, B16, 0x200016), LOAD(0, 31, 0)}, {SOURCE(RGBA, B16, 0x200018), LOAD(0, 31, 0)}},
    {"rdp-possible-hang", "a block", {SOURCE(I, B4, 0x200000), BLOCK(0, 16, 0)}, {SOURCE(I, B8, 0x200000), BLOCK(0, 16, 0)}},
    {"rdp-possible-hang", "left edge", {MODES(COPY), SCISSOR(4, 64), COPIED}, {SCISSOR(4, 64), SPRITE(0)}},
    {"rdp-possible-hang", "below its first", {TILE(7, RGBA, B4, 0, 256), TLUT(5, 4)}, {TILE(7, RGBA, B4, 0, 256), TLUT(4, 4)}},
    {"rdp-possible-hang", "one row", {TILE(7, RGBA, B4, 0, 256), TLUT(0, 3) | 4}, {PALETTE}},
    {"fill-triangle", "fill mode", {MODES(FILLING), TRIANGLE}, {ONLY(PRIM), TRIANGLE}},
    {"missing-sync", "SYNC_PIPE", {SPRITE(0), MODES(FILLING)}, {SPRITE(0), PIPE, MODES(FILLING)}},
    {"missing-sync", "SET_ENV_COLOR", {ENV(1), ONLY(ENVIRONMENT), FILL, ENV(2)}, {ENV(1), ONLY(ENVIRONMENT), FILL, ENV(1)}},
    {"missing-sync", "SET_FILL_COLOR", {MODES(FILLING), FILL, OP(SET_FILL_COLOR) | 1}, {ONLY(PRIM), FILL, OP(SET_PRIM_COLOR) | 1, SCISSOR(0, 32)}},
    {"missing-sync", "SYNC_TILE", {SPRITE(0), TILE(0, RGBA, B16, 4, 1)}, {SPRITE(0), TILE(2, RGBA, B16, 4, 0), SIZE(2, 15), SPRITE(2), TILE(0, RGBA, B16, 4, 1)}},
    {"missing-sync", "LOAD_TILE before", {TILE(0, RGBA, B16, 2, 0)}, {OP(SYNC_TILE), TILE(0, RGBA, B16, 2, 0)}},
    {"missing-sync", "SYNC_LOAD", {SPRITE(0), TILE(7, RGBA, B16, 4, 59), LOAD(7, 15, 15)}, {SPRITE(0), TILE(7, RGBA, B16, 4, 60), LOAD(7, 15, 15)}},
    {"needless-sync", "earlier sync", {SPRITE(0), PIPE, ONLY(PRIM), PIPE, FILL}, {SPRITE(0), PIPE, ONLY(PRIM), FILL}},
    {"needless-sync", "next primitive", {SPRITE(0), PIPE, OP(SET_PRIM_COLOR), SPRITE(0)}, {PIPE, SPRITE(0), SPRITE(0)}},
    {"unset-state", "depth image", {MODES(Z_TEST), ONLY(PRIM), Z_TRIANGLE}, {MODES(Z_TEST), DEPTH, ONLY(PRIM), Z_TRIANGLE}},
    {"unset-state", "primitive depth", {MODES(Z_TEST | PRIM_Z), DEPTH, SPRITE(0)}, {MODES(Z_TEST | PRIM_Z), DEPTH, OP(SET_PRIM_DEPTH), SPRITE(0)}},
    {"unset-state", "tile 3", {SPRITE(3)}, {SPRITE(0)}},
    {"unset-state", "size", {TILE(3, RGBA, B16, 4, 0), SPRITE(3)}, {TILE(3, RGBA, B16, 4, 0), SIZE(3, 15), SPRITE(3)}},
    {"unset-color", "environment", {ONLY(ENVIRONMENT), FILL}, {ONLY(ENVIRONMENT), ENV(0), FILL}},
    {"image-alignment", "64 bytes", {TARGET(RGBA, B16, 0x100020), SPRITE(0)}, {TARGET(RGBA, B16, 0x100040), SPRITE(0)}},
    {"image-alignment", "8 bytes", {SOURCE(RGBA, B16, 0x20000c), LOAD(0, 15, 15)}, {SOURCE(RGBA, B16, 0x200008), LOAD(0, 15, 15)}},
    {"image-misuse", "vectors", {TARGET(RGBA, B16, 0), SPRITE(0)}, {TARGET(RGBA, B16, 0x400), SPRITE(0)}},
    {"image-misuse", "4-bit", {TARGET(I, B4, 0x100000), SPRITE(0)}, {TARGET(I, B8, 0x100000), SPRITE(0)}},
    {"image-dubious", "RDRAM", {TARGET(RGBA, B16, 0x7fe040), SPRITE(0)}, {TARGET(RGBA, B16, 0x7fe000), SPRITE(0)}},
    {"image-dubious", "none of", {TARGET(IA, B16, 0x100000), SPRITE(0)}, {TARGET(RGBA, B32, 0x100000), SPRITE(0)}},
    {"scissor-size", "64 pixels wide", {SCISSOR(0, 65), SPRITE(0)}, {SCISSOR(0, 64), SPRITE(0)}},
    {"scissor-size", "empty", {SCISSOR(8, 8), SPRITE(0)}, {SCISSOR(8, 9), SPRITE(0)}},
    {"scissor-fill", "x = 2", {MODES(FILLING), SCISSOR(2, 64), FILL}, {MODES(FILLING), SCISSOR(4, 64), FILL}},
    {"draw-over-commands", "yet to fetch", {TARGET(RGBA, B16, LIST + 0x200), SPRITE(0)}, {TARGET(RGBA, B16, LIST + 0x1000), SPRITE(0)}},
    {"draw-over-commands", "own commands", {TARGET(RGBA, B16, LIST), MODES(FILLING), OP(FILL_RECTANGLE) | EDGES(3, 0, 0, 0)}, {TARGET(RGBA, B16, LIST - 64), MODES(FILLING), OP(FILL_RECTANGLE) | EDGES(31, 0, 0, 0)}},
    {"copy-misuse", "scale", {MODES(COPY), SPRITE(0)}, {MODES(COPY), COPIED}},
    {"copy-misuse", "perspective", {MODES(COPY | PERSPECTIVE), COPIED}, {MODES(COPY | COMPARE_ALPHA), COPIED}},
    {"copy-misuse", "depth", {MODES(COPY | Z_TEST), COPIED}, {MODES(COPY | PRIM_Z), COPIED}},
    {"copy-misuse", "8-bit pixels", {MODES(COPY), TARGET(I, B8, 0x100000), COPIED}, {MODES(COPY), COPIED}},
    {"copy-dubious", "not RGBA16", {MODES(COPY), TILE(1, IA, B16, 4, 0), STEPPED(1, 0x1000)}, {MODES(COPY), TILE(1, RGBA, B16, 4, 0), STEPPED(1, 0x1000)}},
    {"combiner-misuse", "COMBINED in 1-cycle", {COMBINE(PRIM, COMBINED, PRIM), FILL}, {MODES(TWO), COMBINE(PRIM, COMBINED, PRIM), FILL}},
    {"combiner-misuse", "first of two", {MODES(TWO), ONLY(COMBINED), FILL}, {MODES(TWO), COMBINE(COMBINED, PRIM, PRIM), FILL}},
    {"combiner-misuse", "TEXEL1 in 1-cycle", {ONLY(TEXEL1), SPRITE(0)}, {ONLY(TEXEL0), SPRITE(0)}},
    {"combiner-misuse", "no texture", {FILL}, {ONLY(PRIM), FILL}},
    {"combiner-misuse", "no texture", {OP(SET_BLEND_COLOR), FILL}, {OP(SET_BLEND_COLOR), MODES(FROM_BLEND_COLOR), FILL}},
    {"combiner-misuse", "shade", {MODES(FORCE | READ | MIX_FIRST), COMBINE(PRIM, PRIM, SHADE), FILL}, {COMBINE(PRIM, PRIM, SHADE), FILL}},
    {"combiner-dubious", "no texel", {ONLY(PRIM), SPRITE(0)}, {ONLY(PRIM), FILL}},
    {"blender-misuse", "first cycle", {MODES(TWO | FORCE | READ | MIX_FIRST), ONLY(PRIM), FILL}, {MODES(TWO | FORCE | READ | MIX_SECOND), ONLY(PRIM), FILL}},
    {"blender-misuse", "no shade", {MODES(FORCE | READ | MIX_FIRST | SHADE_FIRST), ONLY(PRIM), TRIANGLE}, {MODES(FORCE | READ | MIX_FIRST | SHADE_FIRST), ONLY(PRIM), SHADED}},
    {"blender-dubious", "no effect", {MODES(READ | MIX_FIRST), SPRITE(0)}, {MODES(FORCE | READ | MIX_FIRST), SPRITE(0)}},
    {"blender-dubious", "image read", {MODES(FORCE | MIX_FIRST), SPRITE(0)}, {MODES(ANTIALIAS | MIX_FIRST), SPRITE(0)}},
    {"primitive-misuse", "per-pixel depth", {MODES(Z_WRITE), DEPTH, ONLY(PRIM), TRIANGLE}, {MODES(Z_WRITE), DEPTH, ONLY(PRIM), Z_TRIANGLE}},
    {"primitive-misuse", "no W", {MODES(PERSPECTIVE), SPRITE(0)}, {MODES(PERSPECTIVE), ONLY(PRIM), FILL}},
    {"primitive-misuse", "Sharpen", {MODES(SHARPEN), SPRITE(0)}, {SPRITE(0)}},
    {"primitive-dubious", "LOD", {MODES(LOD), SPRITE(0)}, {SPRITE(0)}},
    {"primitive-dubious", "shade", {ONLY(PRIM), SHADED}, {ONLY(SHADE), SHADED}},
    {"tile-misuse", "lookup is off", {PALETTE, TILE(0, CI, B8, 4, 0), SPRITE(0)}, {PALETTE, MODES(LOOKUP), TILE(0, CI, B8, 4, 0), SPRITE(0)}},
    {"tile-misuse", "not YUV", {OP(SET_OTHER_MODES), SPRITE(0)}, {MODES(0), SPRITE(0)}},
    {"tile-misuse", "upper half", {PALETTE, MODES(LOOKUP), TILE(0, CI, B4, 4, 256), SPRITE(0)}, {PALETTE, MODES(LOOKUP), TILE(0, CI, B4, 4, 0), SPRITE(0)}},
    {"tile-misuse", "upper half", {PALETTE, MODES(LOOKUP), TILE(0, CI, B8, 19, 0), SPRITE(0)}, {PALETTE, MODES(LOOKUP), TILE(0, CI, B8, 4, 0), SPRITE(0)}},
    /* A tile that starts a word early, with its corner moved to match. */
    {"tile-misuse", "upper half", {PALETTE, MODES(LOOKUP), WRAPPING_TILE, SIZE(0, 15), SPRITE(0)}, {PALETTE, MODES(LOOKUP), WRAPPING_TILE, SIZE(0, 15) | AT(1016, 46), SPRITE(0)}},
    {"tile-dubious", "ignored", {PALETTE, MODES(LOOKUP), TILE(0, CI, B8, 4, 0) | AT(1, 20), SPRITE(0)}, {PALETTE, MODES(LOOKUP), TILE(0, CI, B4, 4, 0) | AT(1, 20), SPRITE(0)}},
    {"load-misuse", "2049 texels", {TILE(7, RGBA, B16, 0, 0), BLOCK(7, 2049, 0)}, {TILE(7, RGBA, B16, 0, 0), BLOCK(7, 2048, 0)}},
    {"load-misuse", "0x800", {TILE(7, RGBA, B4, 0, 255), TLUT(0, 15)}, {TILE(7, RGBA, B4, 0, 256), TLUT(0, 15)}},
    {"load-dubious", "garbles row", {TILE(7, RGBA, B16, 0, 0), BLOCK(7, 256, 1024), SPRITE(0)}, {TILE(7, RGBA, B16, 0, 0), BLOCK(7, 256, 512), SPRITE(0)}},
    {"tmem-overflow", "0x1020", {LOAD(0, 15, 128)}, {LOAD(0, 15, 127)}},
    {"tmem-overflow", "at 0x800", {SOURCE(RGBA, B32, 0x200000), TILE(7, RGBA, B32, 4, 0), LOAD(7, 15, 64)}, {SOURCE(RGBA, B32, 0x200000), TILE(7, RGBA, B32, 4, 0), LOAD(7, 15, 63)}},
    {"tmem-unloaded", "0x200", {TILE(1, RGBA, B16, 4, 8), SIZE(1, 15), SPRITE(1)}, {TILE(1, RGBA, B16, 4, 8), SIZE(1, 13), SPRITE(1)}},
    {"tmem-unloaded", "palette", {MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), SPRITE(1)}, {PALETTE, MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), SPRITE(1)}},
    {"tmem-unloaded", "a texture was loaded", {PALETTE, TILE(6, RGBA, B16, 4, 0), LOAD(6, 15, 67), MODES(LOOKUP), TILE(1, CI, B4, 4, 0), SIZE(1, 15), SPRITE(1)}, {PALETTE, TILE(6, RGBA, B16, 4, 0), LOAD(6, 15, 63), MODES(LOOKUP), TILE(1, CI, B4, 4, 0), SIZE(1, 15), SPRITE(1)}},
    {"missing-sync", "palette", {MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), UNSYNCED_PALETTE, SPRITE(1)}, {MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), PALETTE, SPRITE(1)}},
    {"tmem-replaced", "0x180", {OTHER_TEXTURE(48), SPRITE(0)}, {OTHER_TEXTURE(64), SPRITE(0)}},
    {"tmem-replaced", "0x000", {OTHER_TEXTURE(0), SPRITE(0)}, {OTHER_TEXTURE(0), SIZE(0, 15), SPRITE(0)}},
    {"tmem-replaced", "texture from 0x200000", {OTHER_TEXTURE(16), SPRITE(0)}, {TILE(6, RGBA, B16, 4, 16), LOAD(6, 15, 3), SPRITE(0)}},
    {"tmem-replaced", "palette", {PALETTE, OTHER_TEXTURE(248), MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), SPRITE(1)}, {PALETTE, OTHER_TEXTURE(240), MODES(LOOKUP), TILE(1, CI, B8, 4, 0), SIZE(1, 15), SPRITE(1)}},
    {"unknown-rdp-command", "0x31", {AT(0x31, 56)}, {OP(NOP) | 1}},
};
/* clang-format on */

/* Leaves out command `skipped` of the scene, if it has so many. */
static rig_t run_list(const uint64_t *words, size_t skipped)
{
    rig_t rig = rig_open();
    uint32_t end = rig_store(rig, rig_store(rig, LIST, scene), words);
    if (skipped < COUNT_OF(scene)) {
        rig_store(rig, LIST + 8 * skipped, (const uint64_t[]){1, 0});
    }
    /* No-ops, so that the RDP has not fetched all of the list when it draws. */
    end = rig_store(rig, end + 0x200, (const uint64_t[]){OP(SYNC_FULL), 0});
    rcpsim_console_start_rdp(rig.console, LIST, end);
    rig_run(rig);
    return rig;
}

Test(commands, each_fault_is_found_and_its_twin_is_clean)
{
    for (size_t i = 0; i < COUNT_OF(after_scene); i++) {
        const pair_t *pair = &after_scene[i];
        rig_t rig = run_list(pair->faulty, SIZE_MAX);
        const rcpsim_finding_t *finding = rig_finding(rig, pair->check);
        cr_expect(finding && strstr(finding->message, pair->words), "%zu, %s, \"%s\": %s", i,
                  pair->check, pair->words, finding ? finding->message : "not found");
        if (strstr(pair->check, "hang")) {
            rcpsim_report_t report;
            rcpsim_console_report(rig.console, &report);
            bool certain = strcmp(pair->check, "rdp-hang") == 0;
            cr_expect_eq(report.status, certain ? RCPSIM_RDP_HANG : RCPSIM_DONE, "%zu", i);
            cr_expect_eq(rig_finding(rig, "rdp-hang") != NULL, certain, "%zu", i);
        }
        rig_close(rig);

        rig = run_list(pair->twin, SIZE_MAX);
        rig_expect_clean(rig, pair->check, i);
        rig_close(rig);
    }
}

Test(commands, each_setting_of_the_scene_is_missed)
{
    static const char *const names[] = {"colour image",  "scissor",     "other modes",
                                        "combiner",      "fill colour", "primitive colour",
                                        "texture image", "tile 0"};
    static const uint64_t list[] = {ONLY(PRIM), FILL, PIPE, MODES(FILLING), FILL, 0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        rig_t rig = run_list(list + (i == 3), i);
        const rcpsim_finding_t *finding = rig_finding(rig, i == 5 ? "unset-color" : "unset-state");
        cr_assert_not_null(finding, "%s", names[i]);
        ASSERT_CONTAINS(finding->message, names[i]);
        rig_close(rig);
    }
}

Test(commands, inherited_settings_and_texels_count_as_set)
{
    uint8_t saved[RCPSIM_RDP_SAVED_MAX];
    rig_t rig = run_list((const uint64_t[]){0}, SIZE_MAX);
    size_t size = rcpsim_console_save_rdp(rig.console, saved);
    rig_close(rig);

    rig = rig_open();
    ASSERT_OK(rcpsim_console_restore_rdp(rig.console, saved, size, &error));
    const uint64_t list[] = {SPRITE(0), PIPE, ONLY(ENVIRONMENT), FILL, 0};
    rcpsim_console_start_rdp(rig.console, LIST, rig_store(rig, LIST, list));
    rig_run(rig);
    cr_assert_not_null(rig_finding(rig, "unset-color"), "what was never set still is not");
    cr_assert_null(rcpsim_checker_finding(rig.checker, 1));
    rig_close(rig);
}

Test(commands, a_finding_names_the_earlier_command_and_folds_repeats)
{
    rig_t rig = run_list((const uint64_t[]){ONLY(SHADE), FILL, FILL, FILL, 0}, SIZE_MAX);
    const rcpsim_finding_t *finding = rig_finding(rig, "combiner-misuse");
    cr_assert_eq(finding->count, 3);
    cr_assert_eq(finding->site.rdp_command, FILL);
    cr_assert_str_eq(finding->earlier_event, "combiner set");
    cr_assert_eq(finding->earlier.rdp_address, finding->site.rdp_address - 8);
    rig_close(rig);
}

Test(commands, needless_syncs_add_up_their_cost)
{
    rig_t rig = run_list((const uint64_t[]){PIPE, PIPE, PIPE, 0}, SIZE_MAX);
    cr_assert_eq(rig_finding(rig, "needless-sync")->wasted_cycles, 100);
    rig_close(rig);
}

Test(commands, a_missing_sync_counts_the_pixels_that_it_spoils)
{
    const uint64_t list[] = {
        ENV(0xff000000), ONLY(ENVIRONMENT), FILL, ENV(0xff0000), PIPE, FILL, ENV(0xff00), 0};
    rig_t rig = run_list(list, SIZE_MAX);
    cr_assert_eq(rig_finding(rig, "missing-sync")->spoiled_pixels, 2 * 23);
    rig_close(rig);
}

Test(commands, no_op_padding_serves_as_a_sync)
{
    for (size_t padding = 23; padding <= 24; padding++) {
        uint64_t list[32] = {SPRITE(0)};
        for (size_t i = 0; i < padding; i++) {
            list[2 + i] = 1;
        }
        list[2 + padding] = ONLY(PRIM);
        rig_t rig = run_list(list, SIZE_MAX);
        cr_assert_eq(rig_finding(rig, "missing-sync") != NULL, padding == 23);
        rig_close(rig);
    }
}

Test(commands, random_words_always_end_in_bounded_findings)
{
    uint64_t seed = 6;
    for (int round = 0; round < 40; round++) {
        uint64_t list[61] = {0};
        for (size_t i = 0; i < 60; i++) {
            list[i] = (uint64_t)test_random(&seed) << 32;
            list[i] |= test_random(&seed) | 1;
        }
        rig_t rig = run_list(list, SIZE_MAX);
        cr_assert_not_null(rcpsim_checker_finding(rig.checker, 0));
        rig_close(rig);
    }
}
