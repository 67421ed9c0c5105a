/* The RDP's costs by primitive, render mode and texture. */
#include "tests/profile/profiles.h"

#include <rcpsim/util/array.h>

/* A clear, then from two textures side by side in TMEM one large rectangle and two small ones. */
static test_run_t profile_list(const char *flags)
{
    const uint32_t list[] = {
        0xFF10003F, 0x200000,   0xED000000, 0x100100,   0xEF300000, 0,          0xF60FC0FC, 0,
        0xFD100007, 0x300000,   0xF5100400, 0,          0xF4000000, 0x0001C01C, /* 8x8 to tile 0 */
        0xFD100007, 0x310000,   0xF5100410, 0x01000000, 0xF4000000, 0x0101C01C, /* and to tile 1 */
        0xEF000000, 0,          0xE4020020, 0,          0,          0x04000400, /* 1-cycle */
        0xE4040020, 0x020000,   0,          0x04000400, 0xEF100000, 0x40,       /* 2-cycle, read */
        0xE4200200, 0x01010020, 0,          0x04000400, 0xE9000000, 0};
    test_write_words("list.bin", list, COUNT_OF(list));
    return test_shell("rcpsim profile --load 0=list.bin --rdp 0:%zu %s", sizeof list, flags);
}

Test(drawing, the_costliest_primitive_comes_first_with_its_place_mode_and_texture)
{
    json_t *rows = test_json(profile_list("--json").json, "profile.primitives");
    cr_assert_eq(json_array_size(rows), 4);
    cr_assert_eq(test_json_integer(rows, "0.rdp_address"), 16 * 8);
    cr_assert_str_eq(test_json_string(rows, "0.mode"), "2-cycle, textured, image read");
    cr_assert_str_eq(test_json_string(rows, "0.texture"), "0x310000");
    cr_assert(json_is_null(test_json(rows, "1.texture")));
    const char *out = profile_list("").out;
    ASSERT_CONTAINS(out, "One primitive takes");
    ASSERT_CONTAINS(out, "TEXTURE_RECTANGLE at 0x000080, 60x56 at 4,8");
    ASSERT_CONTAINS(out, "64x64 at 0,0");
}

Test(drawing, textures_have_their_loads_and_what_was_drawn_with_them)
{
    json_t *report = profile_list("--json").json;
    json_t *first = row_named(report, "textures", "0x300000");
    cr_assert_eq(test_json_integer(first, "loads"), 1);
    cr_assert_eq(test_json_integer(first, "count"), 2);
    cr_assert_eq(test_json_integer(first, "pixels"), 2 * 8 * 8);
    cr_assert_str_eq(test_json_string(first, "format"), "RGBA16");
    cr_assert_eq(test_json_integer(first, "load_cycles") +
                     test_json_integer(row_named(report, "textures", "0x310000"), "load_cycles"),
                 test_json_integer(row_named(report, "rdp_commands", "LOAD_TILE"), "cycles"));
}

Test(drawing, modes_hold_every_pixel)
{
    json_t *report = profile_list("--json").json;
    int64_t pixels = test_json_integer(report, "rdp.pixels");
    cr_assert_eq(test_json_integer(report, "profile.modes.0.pixels") +
                     test_json_integer(report, "profile.modes.1.pixels") +
                     test_json_integer(report, "profile.modes.2.pixels"),
                 pixels);
    cr_assert_eq(test_json_integer(report, "profile.cycle_types.fill"),
                 test_json_integer(row_named(report, "rdp_commands", "FILL_RECTANGLE"), "cycles"));
    cr_assert_float_eq(json_real_value(test_json(report, "profile.overdraw")),
                       (double)pixels / (64 * 64), 1e-6);
}

Test(drawing, the_summary_leads_with_the_chip_that_sets_the_pace)
{
    const char *out = test_shell("rcpsim profile --sample sprites").out;
    ASSERT_CONTAINS(out, "costliest primitives");
    cr_assert_not(strstr(out, "stall"));
    out = test_shell("rcpsim profile --sample sprites --timing ideal").out;
    ASSERT_CONTAINS(out, "stall");
    cr_assert_not(strstr(out, "costliest primitives"));
}
