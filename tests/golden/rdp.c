/* Seeded RDP lists, in families that each dwell on one part of the pipeline. The commands are
 * spelt out in bits, so that they owe nothing to the field table under test. */
#include "tests/golden/golden.h"
#include "tests/support/support.h"

#include <rcpsim/disasm.h>
#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <criterion/criterion.h>
#include <string.h>

enum { COLOR = 0x100000, DEPTH = 0x200000, TEXTURE = 0x300000, LIST = 0x400000 };
enum { WIDTH = 48, HEIGHT = 20, REGION = 0x2000, LISTS = 150 };
enum { ONE_CYCLE, TWO_CYCLE, COPY, FILL };

/* Groups of SET_OTHER_MODES's bits. */
#define FILTERED 0x00000c0000000000ull
#define NO_DITHER 0x000000f000000000ull
#define SAMPLING 0x0000f00000000000ull /* palette and filter */
#define CONVERSION 0x00000e0000000000ull
#define PERSPECTIVE 0x0008000000000000ull
#define LOD 0x0007000000000000ull
#define KEY 0x0000010000000000ull
#define BLENDER 0x00000000ffff4040ull
#define COVERAGE 0x00000000000033c8ull
#define Z_MODES 0x0000000000000c34ull
#define ALPHA_COMPARE 0x0000000000000003ull
#define EVERYTHING 0x008fffffffffffffull
#define HANGS_FILL 0x0000000000000070ull

/* Combiners that pass one input through both cycles; in the second, TEXEL0 is the second tile. */
#define SHOW_TEXEL (0x00fffffffffc7038ull | 1 * 0x8241ull)
#define SHOW_SHADE (0x00fffffffffc7038ull | 4 * 0x8241ull)
#define ANY_COMBINER 0

typedef struct {
    const char *name;
    uint64_t varied; /* the mode bits that are random; the others filter, and do not dither */
    uint64_t combiner;
    uint32_t first_cycle_type, last_cycle_type;
} list_family_t;

static const list_family_t families[] = {
    {"fill", EVERYTHING & ~HANGS_FILL, ANY_COMBINER, FILL, FILL},
    {"copy", SAMPLING | ALPHA_COMPARE, ANY_COMBINER, COPY, COPY},
    {"copy-any-mode", EVERYTHING, ANY_COMBINER, COPY, COPY},
    {"shade", 0, SHOW_SHADE, ONE_CYCLE, TWO_CYCLE},
    {"dither", NO_DITHER | ALPHA_COMPARE, SHOW_SHADE, ONE_CYCLE, TWO_CYCLE},
    {"coverage", COVERAGE | BLENDER, SHOW_SHADE, ONE_CYCLE, TWO_CYCLE},
    {"blender", BLENDER | NO_DITHER, SHOW_SHADE, ONE_CYCLE, TWO_CYCLE},
    {"depth", Z_MODES | COVERAGE | BLENDER, SHOW_SHADE, ONE_CYCLE, TWO_CYCLE},
    {"texels", 0, SHOW_TEXEL, ONE_CYCLE, TWO_CYCLE},
    {"sampling", SAMPLING | COVERAGE, SHOW_TEXEL, ONE_CYCLE, TWO_CYCLE},
    {"conversion", SAMPLING | CONVERSION, SHOW_TEXEL, ONE_CYCLE, TWO_CYCLE},
    {"perspective", PERSPECTIVE | SAMPLING, SHOW_TEXEL, ONE_CYCLE, TWO_CYCLE},
    {"lod", LOD | PERSPECTIVE, SHOW_TEXEL, ONE_CYCLE, TWO_CYCLE},
    {"lod-fraction", LOD | PERSPECTIVE, ANY_COMBINER, ONE_CYCLE, TWO_CYCLE},
    {"combiner", KEY | ALPHA_COMPARE | COVERAGE, ANY_COMBINER, ONE_CYCLE, TWO_CYCLE},
    {"one-cycle", EVERYTHING, ANY_COMBINER, ONE_CYCLE, ONE_CYCLE},
    {"two-cycle", EVERYTHING, ANY_COMBINER, TWO_CYCLE, TWO_CYCLE},
};

typedef struct {
    uint64_t seed;
    uint8_t *rdram;
    uint32_t end; /* of the list so far */
} list_writer_t;

/* Each call is a statement or an initialiser of its own, since C leaves their order open. */
static uint64_t below(list_writer_t *writer, uint64_t limit)
{
    return test_random(&writer->seed) % limit;
}

static uint64_t bits(list_writer_t *writer, uint64_t mask)
{
    uint64_t high = test_random(&writer->seed);
    return (high << 32 | test_random(&writer->seed)) & mask;
}

/* Of either sign, and as often small as large. */
static int32_t up_to_bits(list_writer_t *writer, uint32_t least, uint32_t most)
{
    uint64_t width = least + below(writer, most - least + 1);
    return (int32_t)test_random(&writer->seed) >> (31 - width);
}

static void put(list_writer_t *writer, uint64_t word)
{
    store_be64(writer->rdram + writer->end, word);
    writer->end += 8;
}

static void command(list_writer_t *writer, uint64_t opcode, uint64_t fixed, uint64_t varied)
{
    put(writer, opcode << 56 | (fixed ^ bits(writer, varied)));
}

static void put_pair(list_writer_t *writer, int32_t high, int32_t low)
{
    put(writer, (uint64_t)(uint32_t)high << 32 | (uint32_t)low);
}

static void set_target(list_writer_t *writer, uint64_t cycle_type)
{
    static const uint64_t sizes[] = {2, 2, 2, 1, 3, 3, 3, 0};
    uint64_t size = sizes[below(writer, cycle_type == COPY ? 4 : cycle_type == FILL ? 7 : 8)];
    uint64_t odd = below(writer, 8) ? 0 : 0x00e0000700000007; /* format, width and alignment */
    command(writer, 0x3f, size << 51 | (WIDTH - 1ull) << 32 | COLOR, odd);
    command(writer, 0x3e, below(writer, 16) ? DEPTH : COLOR + 16, 0);
    uint64_t cut = below(writer, 4) ? 0 : 0x0001f00f0101f00f;
    uint64_t field = below(writer, 12) ? 0 : 1 << 25;
    command(writer, 0x2d, field | (4 * WIDTH - 1) << 12 | (4 * HEIGHT - 1),
            cycle_type == COPY ? cut & 0xfffffffffff : cut);
}

static void load_texture(list_writer_t *writer)
{
    uint64_t size = 1 + below(writer, 3);
    uint64_t format = below(writer, 5);
    uint64_t kind = below(writer, 4);
    if (kind == 0) {
        command(writer, 0x3d, 2ull << 51 | TEXTURE, 0x3fe);
        command(writer, 0x35, 0x100ull << 32 | 7 << 24, below(writer, 2) * 0xf000000000);
        command(writer, 0x30, 7 << 24 | 0x3fc000, below(writer, 2) * 0x0003c0003fc000);
        return;
    }
    command(writer, 0x3d, size << 51 | TEXTURE, 0x1f000003f8);
    uint64_t tile_size = below(writer, 3) ? size : below(writer, 4);
    command(writer, 0x35, format << 53 | tile_size << 51 | 7 << 24, 0x00000fff00000000);
    command(writer, kind == 1 ? 0x33 : 0x34, 7 << 24 | (kind == 1 ? 0x100000 : 0x40040),
            kind == 1 ? 0x000070010007f3ff : 0x0001f01f0003f03f);
}

static void set_tiles(list_writer_t *writer)
{
    for (uint64_t tile = 0; tile < 8; tile++) {
        uint64_t format = below(writer, 16) ? below(writer, 5) : 5 + below(writer, 3);
        uint64_t shifts = below(writer, 3) ? 0 : 0x3c0f;
        uint64_t masks = below(writer, 3) ? 0x1c070 : below(writer, 2) * 0x3c0f0;
        command(writer, 0x35, format << 53 | tile << 24, 0x00181fff00fc0300 | shifts | masks);
        command(writer, 0x32, tile << 24 | 0x20020,
                below(writer, 2) * 0x0000f00f00000000 | 0xdf0df);
    }
}

static void set_colors(list_writer_t *writer)
{
    static const uint8_t opcodes[] = {0x2a, 0x2b, 0x2c, 0x2e, 0x37, 0x38, 0x39, 0x3a, 0x3b};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
        command(writer, opcodes[i], below(writer, 4) ? 0 : 0xff, 0x00ffffffffffff00);
        writer->rdram[writer->end - 1] |= (uint8_t)bits(writer, 0xff);
    }
}

/* Four values and their three slopes: the whole parts of two rows, their fractions, and again. */
static void put_attributes(list_writer_t *writer, const int32_t starts[4], uint32_t slope_bits)
{
    uint64_t words[8] = {0};
    for (uint32_t row = 0; row < 4; row++) {
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t value =
                (uint32_t)(row ? up_to_bits(writer, slope_bits - 4, slope_bits) : starts[i]);
            uint64_t *whole = &words[row % 2 + row / 2 * 4];
            whole[0] = whole[0] << 16 | value >> 16;
            whole[2] = whole[2] << 16 | (value & 0xffff);
        }
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        put(writer, words[i]);
    }
}

static void draw_triangle(list_writer_t *writer)
{
    int32_t x[3];
    int32_t y[3];
    for (size_t i = 0; i < 3; i++) {
        x[i] = (int32_t)below(writer, (WIDTH + 16) << 16) - (8 << 16);
        y[i] = (i ? y[i - 1] + 1 : -12) + (int32_t)below(writer, 2 * HEIGHT + 8 * i);
    }
    int32_t major = (x[2] - x[0]) * 4 / (y[2] - y[0]);
    bool left = x[0] + major / 4 * (y[1] - y[0]) < x[1];
    uint64_t parts = below(writer, 4) ? 7 : below(writer, 8);
    command(writer, 8 | parts,
            (uint64_t)left << 55 | (y[2] & 0x3fffull) << 32 | (y[1] & 0x3fffull) << 16 |
                (y[0] & 0x3fffull),
            0x003f000000000000);
    put_pair(writer, x[1], (x[2] - x[1]) * 4 / (y[2] - y[1]));
    put_pair(writer, x[0], major);
    put_pair(writer, x[0], (x[1] - x[0]) * 4 / (y[1] - y[0]));
    int32_t starts[4] = {0};
    if (parts & 4) {
        for (size_t i = 0; i < 4; i++) {
            starts[i] = (int32_t)below(writer, 0x1200000);
        }
        put_attributes(writer, starts, 20);
    }
    if (parts & 2) {
        starts[0] = up_to_bits(writer, 22, 31);
        starts[1] = up_to_bits(writer, 22, 28);
        starts[2] =
            below(writer, 4) ? (int32_t)bits(writer, INT32_MAX) : up_to_bits(writer, 18, 31);
        put_attributes(writer, starts, 19 + (uint32_t)below(writer, 13));
    }
    if (parts & 1) {
        /* Often near a depth that all share, so that the tests of nearness matter. */
        bool near = below(writer, 2);
        int32_t z =
            near ? 0x7000f000 + up_to_bits(writer, 16, 24) : INT32_MAX ^ up_to_bits(writer, 22, 31);
        uint32_t least = near ? 12 : 15 + (uint32_t)below(writer, 9);
        for (size_t i = 0; i < 2; i++) {
            put_pair(writer, z, up_to_bits(writer, least, least + 8));
            z = up_to_bits(writer, least, least + 8);
        }
    }
}

static void draw_rectangle(list_writer_t *writer, uint64_t opcode, uint64_t cycle_type)
{
    uint64_t whole_pixels = below(writer, 2) * 0x0000300300003003;
    uint64_t corners = bits(writer, 0x0007f03f0707f01f & ~whole_pixels);
    command(writer, opcode, corners + 0x0006002000000000, 0);
    if (opcode != 0x36) {
        uint64_t steps = cycle_type == COPY ? 0x10000400 : 0x04000400;
        static const uint64_t varied[] = {0x03e003e000000000, 0x03ff03ff00000000,
                                          0x07ff07ff0fff0fff, UINT64_MAX};
        put(writer, steps ^ bits(writer, varied[below(writer, COUNT_OF(varied))]));
    }
}

static void write_list(list_writer_t *writer, const list_family_t *family)
{
    static const uint8_t rectangles[] = {0x24, 0x24, 0x25, 0x36};
    uint64_t cycle_type = family->first_cycle_type +
                          below(writer, family->last_cycle_type - family->first_cycle_type + 1);
    writer->end = LIST;
    set_target(writer, cycle_type);
    load_texture(writer);
    set_tiles(writer);
    set_colors(writer);
    for (uint32_t i = 0; i < 4; i++) {
        command(writer, 0x2f, cycle_type << 52 | FILTERED | NO_DITHER, family->varied);
        /* Half of the random ones keep to the inputs that are not zero. */
        uint64_t varied = below(writer, 2) ? 0x00ffffffffffffff : 0x0077feef77ffffff;
        command(writer, 0x3c, family->combiner, family->combiner ? 0 : varied);
        if (below(writer, cycle_type == COPY ? 6 : 2) == (cycle_type == COPY ? 5 : 1)) {
            draw_triangle(writer);
        } else {
            draw_rectangle(writer, rectangles[below(writer, COUNT_OF(rectangles))], cycle_type);
        }
        command(writer, 0x26 + below(writer, 3), 0, 0);
        command(writer, 0x27, 0, 0);
    }
    command(writer, 0x29, 0, 0);
}

static void fill_regions(list_writer_t *writer)
{
    for (uint32_t i = 0; i < 3 * REGION; i += 4) {
        store_be32(writer->rdram + COLOR * (1 + i / REGION) + i % REGION,
                   test_random(&writer->seed));
    }
}

static void run_commands(rcpsim_console_t *console, uint32_t start, uint32_t end)
{
    rcpsim_console_start_rdp(console, start, end);
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
}

static uint32_t hash_images(rcpsim_console_t *console, uint32_t hash)
{
    uint8_t tmem[RCPSIM_TMEM_SIZE];
    rcpsim_console_read_tmem(console, tmem);
    for (uint32_t image = COLOR; image <= DEPTH; image += DEPTH - COLOR) {
        hash = golden_hash(hash, rcpsim_console_rdram(console) + image, REGION / 2);
        hash = golden_hash(hash, rcpsim_console_hidden_bits(console) + image / 2, REGION / 4);
    }
    for (uint32_t tile = 0; tile < RCPSIM_TILE_COUNT; tile++) {
        hash ^= rcpsim_console_texel(console, tile, hash % 64, hash / 64 % 32);
    }
    return golden_hash(hash, tmem, sizeof tmem);
}

static void run_family(const list_family_t *family, rcpsim_simd_t simd, golden_t *hashes,
                       golden_t *cycles)
{
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.simd = simd;
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_console_open(&settings, &console, &error));
    list_writer_t writer = {.seed = golden_hash(0, family->name, strlen(family->name))};
    uint32_t hash = 0;
    for (uint32_t list = 0; list < LISTS; list++) {
        writer.rdram = rcpsim_console_rdram(console);
        if (list % 8 == 0) {
            fill_regions(&writer);
        }
        write_list(&writer, family);
        run_commands(console, LIST, writer.end);
        hash = hash_images(console, hash);
    }
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    golden_add(hashes, "%-14s %08x %ju pixels", family->name, hash, (uintmax_t)report.rdp.pixels);
    golden_add(cycles, "%-14s %ju", family->name, (uintmax_t)report.rdp.cycles);
    rcpsim_console_close(console);
}

Test(golden, rdp_lists_give_their_bytes_and_cycles_on_every_path)
{
    for (rcpsim_simd_t simd = RCPSIM_SIMD_PORTABLE; simd < RCPSIM_SIMD_COUNT; simd++) {
        golden_t hashes = {0};
        golden_t cycles = {0};
        for (size_t i = 0; rcpsim_simd_available(simd) && i < COUNT_OF(families); i++) {
            run_family(&families[i], simd, &hashes, &cycles);
        }
        if (hashes.text) {
            golden_expect(&hashes, "rdp-hashes.txt");
            golden_expect(&cycles, "rdp-cycles.txt");
        }
    }
}

/* Each list is cut at a random command, and its rest run on a console that has only the saved
 * state and the memory. */
Test(golden, a_restored_rdp_draws_the_same)
{
    list_writer_t writer = {.seed = 2};
    for (uint32_t list = 0; list < 150; list++) {
        rcpsim_console_t *consoles[2] = {NULL};
        ASSERT_OK(rcpsim_console_open(NULL, &consoles[0], &error));
        ASSERT_OK(rcpsim_console_open(NULL, &consoles[1], &error));
        writer.rdram = rcpsim_console_rdram(consoles[0]);
        fill_regions(&writer);
        write_list(&writer, &families[COUNT_OF(families) - 1 - list % 2]);
        uint32_t cut = LIST;
        for (uint32_t least = writer.end - 8 * below(&writer, 50); cut < least;) {
            cut += 8 * rcpsim_rdp_command_words(load_be64(writer.rdram + cut));
        }
        run_commands(consoles[0], LIST, cut);

        uint8_t saved[RCPSIM_RDP_SAVED_MAX];
        size_t size = rcpsim_console_save_rdp(consoles[0], saved);
        ASSERT_OK(rcpsim_console_restore_rdp(consoles[1], saved, size, &error));
        for (uint32_t region = COLOR; region <= LIST; region += COLOR) {
            memcpy(rcpsim_console_rdram(consoles[1]) + region, writer.rdram + region, REGION);
            memcpy(rcpsim_console_hidden_bits(consoles[1]) + region / 2,
                   rcpsim_console_hidden_bits(consoles[0]) + region / 2, REGION / 2);
        }
        uint32_t hashes[2];
        for (size_t i = 0; i < 2; i++) {
            run_commands(consoles[i], cut, writer.end);
            hashes[i] = hash_images(consoles[i], 0);
            rcpsim_console_close(consoles[i]);
        }
        cr_assert_eq(hashes[0], hashes[1], "list %u", list);
    }
}

Test(golden, the_saved_form_is_fixed_and_damage_is_refused)
{
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    list_writer_t writer = {.seed = 3, .rdram = rcpsim_console_rdram(console)};
    fill_regions(&writer);
    write_list(&writer, &families[COUNT_OF(families) - 1]);
    run_commands(console, LIST, writer.end);
    uint8_t saved[RCPSIM_RDP_SAVED_MAX];
    size_t size = rcpsim_console_save_rdp(console, saved);
    golden_t form = {0};
    golden_add(&form, "%08x %zu bytes", golden_hash(0, saved, size), size);
    golden_expect(&form, "rdp-saved.txt");

    cr_assert_eq(rcpsim_console_restore_rdp(console, saved, size - 4, NULL), RCPSIM_ERROR_FORMAT);
    cr_assert_eq(rcpsim_console_restore_rdp(console, saved, 0x1000, NULL), RCPSIM_ERROR_FORMAT);
    saved[size - 8] = 0x36;
    cr_assert_eq(rcpsim_console_restore_rdp(console, saved, size, NULL), RCPSIM_ERROR_FORMAT);
    rcpsim_console_close(console);
}
