/* The objects that games link. */
#include "tests/ucode/stage.h"

#include <rcpsim/ucode.h>
#include <rcpsim/util/array.h>

TestSuite(drop_in, .init = stage_open, .fini = rig_close);

static const struct {
    const char *bundled, *file, *symbol, *version;
} objects[] = {
    {"s2dex", "gspS2DEX.fifo.o", "gspS2DEX_fifo", "fifo 1.07"},
    {"s2dex-debug", "gspS2DEX.fifo_d.o", "gspS2DEX_fifo_d", "fifo 1.07"},
    {"s2dex2", "gspS2DEX2.fifo.o", "gspS2DEX2_fifo", "fifo 2.08"},
    {"s2dex2-xbus", "gspS2DEX2.xbus.o", "gspS2DEX2_xbus", "xbus 2.08"},
    {"s2dex2-debug", "gspS2DEX2d.fifo.o", "gspS2DEX2d_fifo", "fifo 2.08"},
    {"s2dex2-xbus-debug", "gspS2DEX2d.xbus.o", "gspS2DEX2d_xbus", "xbus 2.08"},
};

Test(drop_in, each_has_its_four_symbols_its_version_and_the_bundled_bytes)
{
    enum { ROOM = 0x4000 };
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        const char *path = test_format("%s/ucode/%s", TEST_BUILD_ROOT, objects[i].file);
        const char *name = objects[i].symbol;
        cr_expect_str_eq(test_shell("mips-linux-gnu-nm -j '%s'", path).out,
                         test_format("%sDataEnd\n%sDataStart\n%sTextEnd\n%sTextStart\n", name, name,
                                     name, name));
        ASSERT_CONTAINS(test_shell("mips-linux-gnu-readelf -h '%s'", path).out, "0x10000000,");

        rcpsim_placement_t at[2];
        for (uint32_t side = 0; side < 2; side++) {
            rcpsim_ucode_t *ucode;
            ASSERT_OK(rcpsim_ucode_open(side ? path : objects[i].bundled, &ucode, &error));
            cr_expect_str_eq(rcpsim_ucode_info(ucode)->version,
                             test_format("RSP Gfx ucode S2DEX %s, rcpsim", objects[i].version));
            ASSERT_OK(rcpsim_ucode_place(ucode, console, ROOM * (1 + side), &at[side], &error));
            rcpsim_ucode_close(ucode);
        }
        const uint8_t *rdram = rcpsim_console_rdram(console);
        cr_expect_eq(at[1].data_size, 0x800);
        cr_expect_arr_eq(rdram + at[0].text, rdram + at[1].text, at[0].text_size);
        cr_expect_arr_eq(rdram + at[0].data, rdram + at[1].data, at[0].data_size);
    }
}
