/* Builds in armips's formats: raw code and data, a symbol file and a listing. */
#include "tests/formats/frame.h"

/* The painter's main text is 0x68 bytes, and its overlays 0x18 and 0xC. */
static const char SYMBOLS[] = "00000000 0\n"
                              "00000000 .wrd:0010\n"
                              "00000038 Marker\n"
                              "00001080 Start\n"
                              "000010A4 RunOverlay,00000030\n"
                              "000010C0 Wait\n"
                              "000010D4 AddPair\n"
                              "000010D8 @@slot\n"
                              "000010E8 LeaveMarker\n"
                              "000010E8 SendList\n"
                              "000010E8 ovl1_start\n"
                              "000010E8 ovl2_start\n"
                              "00001100 ovl1_end\n"
                              "\x1A";

static const char LISTING[] = "\xEF\xBB\xBF; 1 file included\n\n"
                              "FFFFFFFF .create \"a; b.data\",0x00000000; my ü.s line 1\n"
                              "00000038 marker:              ; my ü.s line 2\n"
                              "00000040 .close               ; my ü.s line 3\n"
                              "FFFFFFFF .create \"p.code\",0x00001080; my ü.s line 4\n"
                              "00001080 start:               ; my ü.s line 5\n"
                              "00001080    li a0,0x68        ; my ü.s line 6\n"
                              "000010A4 runoverlay:          ; my ü.s line 7\n"
                              "000010C0 wait:                ; my ü.s line 8\n"
                              "000010E8 .headersize 0x00001080 ; my ü.s line 9\n"
                              "000010E8 ovl1_start:          ; my ü.s line 10\n"
                              "000010E8 sendlist:            ; my ü.s line 11\n"
                              "000010E8    lw t0,0xFF0(r0)   ; my ü.s line 12\n"
                              "00001100 .headersize 0x00001068 ; my ü.s line 13\n"
                              "000010E8 ovl2_start:          ; my ü.s line 14\n"
                              "000010E8 leavemarker:         ; my ü.s line 15\n"
                              "000010E8    li v0,0x600D      ; my ü.s line 2\n"
                              "000010F4 .close               ; my ü.s line 17\n";

static rcpsim_job_t *job;

static void close_job(void)
{
    rcpsim_job_close(job);
    job = NULL;
}

static void write_build(void)
{
    frame_write_dump("ram");
    frame_write_raw_ucode("p");
    test_write_text("p.sym", SYMBOLS);
}

TestSuite(armips, .init = write_build, .fini = close_job);

/* Describes code by its IMEM offset and its offset in the text. */
static rcpsim_place_t place_of(uint32_t pc, uint32_t offset)
{
    rcpsim_task_t task;
    cr_assert(rcpsim_job_task(job, NULL, &task));
    rcpsim_place_t place;
    rcpsim_symbols_locate(rcpsim_job_symbols(job), pc, task.ucode + offset, &place);
    return place;
}

static void open_job(const char *ucode, const char *symbols, const char *listing)
{
    close_job();
    const char *files[] = {test_path("ram")};
    const char *names[] = {symbols ? test_path(symbols) : NULL,
                           listing ? test_path(listing) : NULL};
    rcpsim_input_t input = {.files = {files, 1},
                            .ucode.code = ucode ? test_path(ucode) : NULL,
                            .symbols = {names, (symbols != NULL) + (listing != NULL)}};
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
}

static void assert_overlays_are_known(void)
{
    cr_assert_str_eq(place_of(0xE8, 0x68).function, "SendList");
    cr_assert_str_eq(place_of(0xC0, 0x40).function, "RunOverlay");
    cr_assert_str_eq(place_of(0xC0, 0x40).label, "Wait");
    rcpsim_place_t place = place_of(0xE8, 0x80);
    cr_assert_str_eq(place.function, "LeaveMarker");
    cr_assert_str_eq(place.overlay_name, "p:ovl2");
    cr_assert_str_eq(place.file, "my ü.s");
    cr_assert_eq(place.line, 2);
}

Test(armips, the_listing_tells_overlays_apart_and_gives_lines)
{
    test_write_text("p.tmp.s", LISTING);
    test_write_text("my ü.s", "\xEF\xBB\xBFone\r\n\tli v0, \x1B[0m\xFF\r\n");
    open_job("p.code", NULL, NULL);
    assert_overlays_are_known();
    cr_assert_str_eq(rcpsim_symbols_source(rcpsim_job_symbols(job), "my ü.s", 2), "\tli v0, ?[0m?");
    cr_assert_eq(
        test_json_integer(assert_draws_frame("ram p.code --print marker"), "values.marker"),
        0x600D);
}

Test(armips, symbols_and_listing_attach_to_code_in_a_dump)
{
    test_write_text("p.tmp.s", LISTING);
    open_job(NULL, "p.sym", "p.tmp.s");
    assert_overlays_are_known();
    open_job(NULL, "p.code", NULL);
    assert_overlays_are_known();
}

Test(armips, without_a_listing_shared_addresses_get_no_ones_name)
{
    open_job("p.code", NULL, NULL);
    cr_assert_str_eq(place_of(0xE8, 0x68).function, "(overlay area 0x0e8)");
    cr_assert_null(place_of(0xE8, 0x80).function);
    cr_assert_str_eq(place_of(0xD8, 0x58).function, "AddPair");
    cr_assert_str_eq(place_of(0xD8, 0x58).label, "@@slot");
}

Test(armips, files_saved_on_windows_work)
{
    test_write_text("p.tmp.s", LISTING);
    test_run_t run = test_shell("sed -i 's/$/\\r\\n\\r/' p.sym p.tmp.s && "
                                "sed -i '1s/^/\\xEF\\xBB\\xBF/; s/10E8/10e8/' p.sym");
    cr_assert_eq(run.status, 0);
    open_job(NULL, "p.sym", "p.tmp.s");
    assert_overlays_are_known();
}

Test(armips, broken_or_mismatched_files_are_refused)
{
    test_write("p.tmp.s", LISTING, sizeof LISTING / 2);
    assert_refused("ram --ucode p.code", "p.tmp.s: the listing is truncated");
    test_write_text("p.tmp.s", LISTING);
    test_write_text("p.sym", "00000000 0\n1080 start\n");
    assert_refused("ram --ucode p.code", "p.sym:2: not an armips symbol");
    test_write_text("p.sym", "");
    assert_refused("ram --ucode p.code", "p.sym: the file is empty");
    test_write("p.sym",
               "0\0"
               "0\0",
               4);
    assert_refused("ram --ucode p.code", "p.sym: not UTF-8 text");
    test_write_words("other.code", (const uint32_t[]){0x24020001, 0xD}, 2);
    assert_refused("ram --symbols other.code", "other.code: its code is not in the input's memory");
    test_write("odd.code", "\0\0\0\0\0", 5);
    assert_refused("ram odd.code", "odd.code: not an ELF file, and its 5 bytes");
}

Test(armips, a_stale_listing_is_refused)
{
    test_write_text("p.tmp.s", LISTING);
    cr_assert_eq(test_shell("sed -i '/ runoverlay:/i00001084 jal 0x10A4' p.tmp.s").status, 0);
    assert_draws_frame("ram --ucode p.code");
    cr_assert_eq(test_shell("sed -i s/00001084/0000108C/ p.tmp.s").status, 0);
    assert_refused("ram --ucode p.code", "not from the same build as p.code");
    assert_refused("ram --symbols p.tmp.s", "not from the same build as the code in memory");
}

Test(armips, code_that_is_cut_swapped_or_without_its_data_is_refused)
{
    test_run_t run = test_shell("head -c 16 p.code >cut.code && cp p.sym cut.sym && "
                                "cp p.code alone.code && dd conv=swab <p.code >halves.code && "
                                "mips-linux-gnu-objcopy -I binary --reverse-bytes=4 p.code words");
    cr_assert_eq(run.status, 0, "%s", run.err);
    assert_refused("ram --ucode cut.code", "cut.code: the code ends before 5 of the labels");
    assert_refused("ram --ucode alone.code", "alone.code: its data file is missing");
    assert_refused("ram --ucode halves.code", "halves.code: wrong byte order");
    assert_refused("ram --ucode words", "words: wrong byte order");
    assert_refused("ram --ucode ram", "ram: this is a dump, save state or capture, not microcode");
    assert_refused("ram --boot p.code --capture ./ram", "./ram: it is an input");
}
