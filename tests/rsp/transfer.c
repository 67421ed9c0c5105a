/* Vector loads, stores and moves, on every path. Letters stand for bytes. */
#include "tests/rsp/rig.h"

#include <string.h>

/* The 32 bytes round the end of DMEM. Addresses below count from the first. */
#define WINDOW 0xFF0
static const char memory[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345";

static void write_window(rig_t *rig, const char *bytes)
{
    rsp_write_memory(rig->rsp, WINDOW, bytes, 16);
    rsp_write_memory(rig->rsp, 0, bytes + 16, 16);
}

static void set_text(uint16_t lanes[8], const char *text)
{
    for (size_t i = 0; i < 8; i++) {
        lanes[i] = text[2 * i] << 8 | text[2 * i + 1];
    }
}

static void expect_load(uint32_t form, uint32_t element, uint32_t address, const uint16_t lanes[8])
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rcpsim_rsp_registers_t r = {.scalar[1] = WINDOW + address};
        set_text(r.vector[2], "................");
        rsp_set_registers(rig->rsp, &r);
        write_window(rig, memory);
        rig_run(rig, WORDS(VLOAD(form, 2, element, 0, 1)));
        r = rig_registers(rig);
        cr_expect_arr_eq(r.vector[2], lanes, 16, "form %u, element %u, path %d", form, element,
                         path);
        rig_close(rig);
    }
}

static void expect_loaded_text(uint32_t form, uint32_t element, uint32_t address, const char *text)
{
    uint16_t lanes[8];
    set_text(lanes, text);
    expect_load(form, element, address, lanes);
}

Test(transfer, loads_stop_at_the_end_of_the_register)
{
    expect_loaded_text(BYTE, 3, 1, "...B............");
    expect_loaded_text(SHORT, 5, 15, ".....PQ.........");
    expect_loaded_text(LONG, 14, 0, "..............AB");
    expect_loaded_text(DOUBLE, 8, 13, "........NOPQRSTU");
    expect_loaded_text(QUAD, 0, 16, "QRSTUVWXYZ012345");
    expect_loaded_text(QUAD, 1, 11, ".LMNOP..........");
    expect_loaded_text(REST, 0, 19, ".............QRS");
    expect_loaded_text(REST, 1, 19, "..............QR");
    expect_loaded_text(WRAPPED, 0, 0, "................");
    expect_loaded_text(TRANSPOSED, 0, 0, "....EF..........");
}

Test(transfer, packed_loads)
{
    uint16_t packed[8], halved[8], alternate[8];
    for (uint32_t i = 0; i < 8; i++) {
        packed[i] = memory[13 + i] << 8;
        halved[i] = memory[13 + i] << 7;
        alternate[i] = memory[8 + 2 * i] << 7;
    }
    expect_load(PACKED, 0, 13, packed);
    expect_load(UNSIGNED, 0, 13, halved);
    expect_load(HALF, 0, 8, alternate);
    expect_load(
        FOURTH, 0, 0,
        (uint16_t[8]){'A' << 7, 'E' << 7, 'I' << 7, 'M' << 7, 0x2E2E, 0x2E2E, 0x2E2E, 0x2E2E});
}

static void expect_store(uint32_t form, uint32_t element, uint32_t address, const char *text)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rcpsim_rsp_registers_t r = {.scalar[1] = WINDOW + address};
        for (uint32_t i = 0; i < 8; i++) {
            set_text(r.vector[i], i == 2 ? "abcdefghijklmnop" : "----------------");
        }
        for (uint32_t lane = 0; lane < 8 && form >= UNSIGNED && form <= FOURTH; lane++) {
            r.vector[2][lane] = ('a' + lane) << 7;
        }
        rsp_set_registers(rig->rsp, &r);
        write_window(rig, "................................");
        rig_run(rig, WORDS(VSTORE(form, 2, element, 0, 1)));
        char got[33] = "";
        rsp_read_memory(rig->rsp, WINDOW, got, 16);
        rsp_read_memory(rig->rsp, 0, got + 16, 16);
        cr_expect_str_eq(got, text, "form %u on path %d stores %s", form, path, got);
        rig_close(rig);
    }
}

Test(transfer, stores_wrap_to_the_start_of_the_register)
{
    expect_store(BYTE, 3, 1, ".d..............................");
    expect_store(SHORT, 15, 15, "...............pa...............");
    expect_store(LONG, 4, 2, "..efgh..........................");
    expect_store(DOUBLE, 12, 13, ".............mnopabcd...........");
    expect_store(QUAD, 0, 16, "................abcdefghijklmnop");
    expect_store(QUAD, 14, 11, "...........opabc................");
    expect_store(REST, 0, 19, "................nop.............");
    expect_store(PACKED, 0, 13, ".............acegikmo...........");
    expect_store(UNSIGNED, 0, 13, ".............abcdefgh...........");
    expect_store(HALF, 0, 8, "........a.b.c.d.e.f.g.h.........");
    expect_store(FOURTH, 8, 0, "e...f...g...h...................");
    expect_store(WRAPPED, 0, 10, "........opabcdefghijklmn........");
    expect_store(TRANSPOSED, 0, 0, "----ef----------................");
}

Test(transfer, offsets_count_in_the_size_of_the_access)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        write_window(rig, memory);
        rig_run(rig, WORDS(VLOAD(QUAD, 1, 0, -1, 0), VSTORE(LONG, 1, 4, 63, 0)));
        cr_assert_eq(rig_word(rig, 252), 0x45464748);
        rig_close(rig);
    }
}

Test(transfer, moves_address_bytes_and_extend_the_sign)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_run(rig, WORDS(LI(1, 0x8192), MTC2(1, 1, 0), MTC2(1, 1, 15), MTC2(1, 1, 5),
                           MFC2(2, 1, 0), MFC2(3, 1, 15), MFC2(4, 1, 6), CTC2(1, 1), CTC2(1, 3),
                           CFC2(5, 0), CFC2(6, 1), CFC2(7, 2)));
        rcpsim_rsp_registers_t r = rig_registers(rig);
        const uint32_t expected[] = {0xFFFF8192, 0xFFFF8181, 0xFFFF9200, 0, 0xFFFF8192, 0x92};
        cr_assert_arr_eq(r.scalar + 2, expected, sizeof expected);
        rig_close(rig);
    }
}
