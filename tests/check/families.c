/* The lists of the 3D families. A small microcode stands in for each: it has their version text,
 * follows calls, and draws nothing. */
#include "tests/check/programs.h"

#include <rcpsim/task.h>
#include <rcpsim/util/array.h>

#define LIST 0x10000u
#define OTHER_DATA 0x30000u
#define HEAP 0x40000u

#define FAST3D "RSP SW Version: 2.0H"
#define F3DEX "RSP Gfx ucode F3DEX         1.23"
#define F3DEX2 "RSP Gfx ucode F3DEX       fifo 2.08"
#define REJECTING "RSP Gfx ucode F3DLX.Rej   fifo 2.08"
#define F3DEX3 "F3DEX3_BrZ"
#define S2DEX2 "RSP Gfx ucode S2DEX       fifo 2.08"

static const char reader[] = ".data; .asciz \"%s\"; .text\n"
                             "lw s0, TASK_DATA(zero); li s1, 0\n"
                             "next: li t0, 0x400; mtc0 t0, SP_MEM_ADDR; mtc0 s0, SP_DRAM_ADDR\n"
                             "li t1, 7; mtc0 t1, SP_RD_LEN; wait SP_DMA_BUSY\n"
                             "fetch: lbu t1, 0(t0); lw t2, 4(t0)\n"
                             "li t3, %u; bne t1, t3, 1f; addiu s0, s0, 8\n"
                             "sw s0, 0x500(s1); addiu s1, s1, 4; b next; move s0, t2\n"
                             "1: li t3, %u; bne t1, t3, next; nop\n"
                             "beqz s1, 2f; addiu s1, s1, -4; b next; lw s0, 0x500(s1)\n"
                             "2:\n";

/* clang-format off */
#define VIEWPORT 0xDC080008, HEAP
#define PROJECTION 0xDA380007, HEAP
#define MODELVIEW 0xDA380003, HEAP
#define PUSH 0xDA380000, HEAP
#define POP(count) 0xD8380002, 64 * (count)
#define START VIEWPORT, PROJECTION, MODELVIEW
#define VERTICES_AT(address, count, first) 0x01000000 | (count) << 12 | ((first) + (count)) << 1, (address)
#define VERTICES(count, first) VERTICES_AT(HEAP, count, first)
#define TRIANGLE(last) 0x05000200 | (last) << 1, 0
#define DRAW VERTICES(3, 0), TRIANGLE(2)
#define LIT 0xD9FFFFFF, 0x20000
#define LIGHTS(count) 0xDB020000, 24 * (count)
#define LIGHT(number) 0xDC08000A | (3 + 3 * (number)) << 8, HEAP
#define SWAP 0xE1000000, OTHER_DATA, 0xDD0007FF, HEAP

#define START_1 0x03800010, HEAP, 0x01030040, HEAP, 0x01020040, HEAP
#define PUSH_1 0x01040040, HEAP
#define VERTICES_1(count, first) 0x04000000 | (first) << 17 | (count) << 10, HEAP
#define DRAW_1 VERTICES_1(3, 0), 0xBF000000, 0x0204
#define SWAP_1 0xB4000000, OTHER_DATA, 0xAF0007FF, HEAP
#define SEGMENT_1 0xBC001806, HEAP
#define FAST_VERTICES(count, first) 0x04000000 | ((count) - 1) << 20 | (first) << 16, HEAP

typedef struct {
    const char *version, *check, *severity, *words;
    uint32_t faulty[32], twin[32];
    const char *other_version; /* at OTHER_DATA, if not the same */
} list_pair_t;

#define PAIR_OF(...) {__VA_ARGS__, .other_version = NULL}
static const list_pair_t pairs[] = {
    PAIR_OF(F3DEX2, "vertex-range", "error", "vertex 32", {START, VERTICES(32, 0), TRIANGLE(32)}, {START, VERTICES(32, 0), TRIANGLE(31)}),
    PAIR_OF(F3DEX2, "vertex-range", "error", "from slot 30", {START, VERTICES(3, 30)}, {START, VERTICES(3, 29)}),
    PAIR_OF(REJECTING, "vertex-range", "error", "0 to 63", {START, VERTICES(3, 62)}, {START, VERTICES(3, 61)}),
    PAIR_OF(F3DEX3, "vertex-range", "error", "0 to 55", {START, VERTICES(57, 0)}, {START, VERTICES(56, 0)}),
    PAIR_OF(F3DEX, "vertex-range", "error", "0 to 31", {START_1, VERTICES_1(3, 30)}, {START_1, VERTICES_1(3, 29)}),
    PAIR_OF(FAST3D, "vertex-range", "error", "0 to 15", {START_1, FAST_VERTICES(3, 14)}, {START_1, FAST_VERTICES(3, 13)}),
    PAIR_OF(FAST3D, "vertex-unloaded", "error", "vertex 3", {START_1, FAST_VERTICES(3, 0), 0xBF000000, 0x0A1E}, {START_1, FAST_VERTICES(3, 0), 0xBF000000, 0x0A14}),
    PAIR_OF(F3DEX2, "vertex-unloaded", "error", "Tri2 uses vertex 3", {START, VERTICES(3, 0), 0x06000204, 0x0206}, {START, VERTICES(4, 0), 0x06000204, 0x0206}),
    PAIR_OF(F3DEX2, "vertex-unloaded", "error", "vertex 7", {START, VERTICES(7, 0), 0x03000000, 14}, {START, VERTICES(8, 0), 0x03000000, 14}),
    PAIR_OF(F3DEX3, "vertex-unloaded", "error", "TriSnake", {START, VERTICES(3, 0), 0x08020004, 0x87000000}, {START, VERTICES(4, 0), 0x08020004, 0x87000000}),
    PAIR_OF(F3DEX2, "unset-viewport", "error", "viewport", {PROJECTION, MODELVIEW, VERTICES(3, 0), VIEWPORT, TRIANGLE(2)}, {PROJECTION, MODELVIEW, VERTICES(3, 0), VIEWPORT, DRAW}),
    PAIR_OF(F3DEX2, "unset-matrix", "error", "projection", {VIEWPORT, MODELVIEW, DRAW}, {VIEWPORT, 0xDC38000E, HEAP, DRAW}),
    PAIR_OF(F3DEX, "unset-matrix", "error", "multiplied", {0x01000040, HEAP}, {0x01020040, HEAP, 0x01000040, HEAP}),
    PAIR_OF(F3DEX2, "matrix-stack", "error", "only 2", {START, PUSH, PUSH, PUSH}, {START, PUSH, PUSH, POP(1), PUSH}),
    PAIR_OF(F3DEX, "matrix-stack", "error", "only 2", {START_1, PUSH_1, PUSH_1, PUSH_1}, {START_1, PUSH_1, PUSH_1, 0xBD000000, 0, PUSH_1}),
    PAIR_OF(F3DEX2, "matrix-stack", "warning", "holds 1", {START, PUSH, POP(2)}, {START, PUSH, PUSH, POP(2)}),
    PAIR_OF(F3DEX2, "light-range", "error", "set to 8", {LIGHTS(8)}, {LIGHTS(7)}),
    PAIR_OF(F3DEX2, "light-range", "error", "Light 9", {LIGHT(9)}, {LIGHT(8)}),
    PAIR_OF(F3DEX2, "light-range", "error", "hang", {START, LIT, LIGHT(1), LIGHT(2), DRAW}, {START, LIT, LIGHTS(1), LIGHT(1), LIGHT(2), DRAW}),
    PAIR_OF(F3DEX2, "unset-light", "warning", "light 2, the ambient", {START, LIT, LIGHTS(1), LIGHT(1), DRAW}, {START, LIGHTS(1), LIGHT(1), DRAW}),
    PAIR_OF(F3DEX3, "unset-light", "warning", "number of lights", {START, LIT, 0xDC10020A, HEAP, DRAW}, {START, LIT, 0xDC10020A, HEAP, 0xDB020000, 16, DRAW}),
    PAIR_OF(F3DEX, "unset-light", "warning", "light 2", {START_1, 0xB7000000, 0x20000, 0x03860010, HEAP, DRAW_1}, {START_1, 0xB7000000, 0x20000, 0x03860010, HEAP, 0x03880010, HEAP, DRAW_1}),
    PAIR_OF(F3DEX2, "unset-segment", "error", "segment 6", {START, VERTICES_AT(0x06000100, 3, 0)}, {START, 0xDB060018, HEAP, VERTICES_AT(0x06000100, 3, 0)}),
    PAIR_OF(F3DEX2, "list-address", "error", "aligned", {START, VERTICES_AT(HEAP + 4, 3, 0)}, {START, VERTICES_AT(HEAP + 8, 3, 0)}),
    PAIR_OF(F3DEX2, "list-address", "error", "end of RDRAM", {START, VERTICES_AT(0x807FFFE0, 3, 0)}, {START, VERTICES_AT(0x807FFFE0, 2, 0)}),
    PAIR_OF(S2DEX2, "list-address", "error", "null", {0x02000000, 0}, {0x02000000, HEAP}),
    PAIR_OF(F3DEX2, "unknown-command", "error", "0xBF", {0xBF000000, 0}, {0xD5000000, 0}),
    PAIR_OF(F3DEX2, "incomplete-texture-rectangle", "error", "RDPHalf1", {0xE4010010, 0, 0x20002000, 0x04000400}, {0xE4010010, 0, 0xE1000000, 0, 0xF1000000, 0}),
    PAIR_OF(FAST3D, "incomplete-texture-rectangle", "error", "RDPHalfCont", {0xE4010010, 0, 0xB3000000, 0}, {0xE4010010, 0, 0xB3000000, 0, 0xB2000000, 0}),
    PAIR_OF(F3DEX, "unset-segment", "error", "since LoadUcode", {SEGMENT_1, SWAP_1, 0xFD100000, 0x06000000}, {SWAP_1, SEGMENT_1, 0xFD100000, 0x06000000}),
    PAIR_OF(F3DEX, "lost-state", "warning", "other modes", {0xBA001402, 0x100000, SWAP_1, START_1, 0xB900031D, 8, DRAW_1}, {0xBA001402, 0x100000, SWAP_1, START_1, 0xBA001402, 0, 0xB900031D, 8, DRAW_1}),
    PAIR_OF(F3DEX2, "unset-matrix", "error", "since LoadUcode", {START, SWAP, DRAW}, {START, SWAP, MODELVIEW, DRAW}),
    PAIR_OF(F3DEX3, "vertex-unloaded", "error", "since LoadUcode", {START, DRAW, SWAP, TRIANGLE(2)}, {START, DRAW, SWAP, DRAW}),
    PAIR_OF(F3DEX3, "lost-state", "warning", "geometry mode", {START, 0xD9000000, 4, SWAP, DRAW}, {START, SWAP, 0xD9000000, 4, DRAW}),
    PAIR_OF(S2DEX2, "lost-state", "warning", "2D matrix", {0xDC170000, HEAP, SWAP, 0x02000000, HEAP}, {0xDC170000, HEAP, SWAP, 0x01000000, HEAP}),
    PAIR_OF(F3DEX, "bad-ucode-swap", "error", "way back", {0x06000000, LIST + 16, 0xB8000000, 0, SWAP_1}, {SWAP_1}),
    PAIR_OF(F3DEX2, "bad-ucode-swap", "error", "RDPHalf1", {0xDD0007FF, HEAP}, {SWAP}),
    {F3DEX2, "bad-ucode-swap", "error", "from f3dex2 to f3dex", {SWAP}, {START}, F3DEX},
};
/* clang-format on */

static bool is_first_generation(const char *version)
{
    return !strcmp(version, FAST3D) || !strcmp(version, F3DEX);
}

static void build_reader(const char *version)
{
    bool first = is_first_generation(version);
    assemble("reader", test_format(reader, version, first ? 0x06 : 0xDE, first ? 0xB8 : 0xDF),
             false, true);
}

/* The list ends at its first blank command. */
static test_run_t check_list(const char *version, const uint32_t *list, size_t count)
{
    uint32_t words[128] = {0};
    size_t length = 0;
    for (; length < count && list[length]; length += 2) {
        memcpy(&words[length], &list[length], 8);
    }
    words[length] = is_first_generation(version) ? 0xB8000000 : 0xDF000000;
    test_write_words("list.bin", words, length + 2);
    rcpsim_task_t task = {.type = RCPSIM_TASK_GRAPHICS,
                          .dram_stack = 0x2000,
                          .dram_stack_size = 0x80,
                          .data_ptr = LIST};
    memcpy(words, &task, sizeof task);
    test_write_words("task.bin", words, RCPSIM_TASK_SIZE / 4);
    return test_shell("rcpsim check --json --load 0x1000=task.bin --load %u=list.bin --load "
                      "%u=other.bin --task 0x1000 --ucode reader.elf --dispatch fetch "
                      "--max-cycles 100000",
                      LIST, OTHER_DATA);
}

Test(families, each_fault_is_the_only_finding_and_its_twin_is_clean)
{
    const char *built = "";
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const list_pair_t *pair = &pairs[i];
        if (strcmp(pair->version, built) != 0) {
            build_reader(built = pair->version);
        }
        test_write_text("other.bin", pair->other_version ? pair->other_version : pair->version);
        test_run_t run = check_list(pair->version, pair->faulty, COUNT_OF(pair->faulty));
        cr_assert_eq(json_array_size(test_json(run.json, "findings")), 1, "%zu: %s%s", i, run.out,
                     run.err);
        expect_finding(run, pair->check, pair->severity, pair->words);
        expect_no_findings(check_list(pair->version, pair->twin, COUNT_OF(pair->twin)));
    }
}

static test_run_t check_nesting(uint32_t calls)
{
    uint32_t words[4 * 11];
    for (uint32_t i = 0; i < calls; i++) {
        memcpy(&words[4 * i], (uint32_t[]){0x06000000, LIST + 16 * (i + 1), 0xB8000000, 0}, 16);
    }
    return check_list(FAST3D, words, 4 * calls);
}

Test(families, fast3d_nests_only_ten_deep)
{
    build_reader(FAST3D);
    test_write_text("other.bin", FAST3D);
    expect_finding(check_nesting(11), "list-too-deep", "error", "10");
    expect_no_findings(check_nesting(10));
}
