/* The tracking of unset bits misses nothing: when junk can change a byte that a random program
 * leaves in DMEM, using that byte as an address is a finding. */
#include "tests/check/programs.h"

#include <rcpsim/check.h>
#include <rcpsim/disasm.h>

#include <inttypes.h>

enum { INSTRUCTIONS = 10, DATA_SIZE = 64, PROGRAMS = 600, VECTORS = 3, SCALARS = 3 };

typedef struct {
    uint32_t words[2 * INSTRUCTIONS + 8];
    uint32_t count;
    uint8_t data[DATA_SIZE];
    uint64_t set_bytes;
} program_t;

static uint32_t random_instruction(uint64_t *seed)
{
    uint32_t bits = test_random(seed), pick = test_random(seed);
    uint32_t a = 1 + pick % SCALARS, b = 1 + pick / 4 % SCALARS, c = 1 + pick / 16 % SCALARS;
    uint32_t vd = pick / 64 % VECTORS, vs = pick / 256 % VECTORS, vt = pick / 1024 % VECTORS;
    switch (test_random(seed) % 10) {
    case 0: return a << 21 | b << 16 | c << 11 | (bits & 0x7EF);
    case 1: return (8 + pick / 4096 % 7) << 26 | a << 21 | b << 16 | (bits & 0xFFFF);
    case 2: return (32 + pick / 4096 % 12) << 26 | b << 16 | bits % (DATA_SIZE - 4);
    case 3: return 0x48000000 | (bits & 0xC00780) | b << 16 | vs << 11;
    case 4: return 0xC8000000 | 4 << 21 | vt << 16 | (bits & 0x7F81);
    case 5: return 0xE8000000 | 4 << 21 | vt << 16 | (bits & 0x7F81);
    default: return 0x4A000000 | (bits & 0x1E0003F) | vt << 16 | vs << 11 | vd << 6;
    }
}

static program_t random_program(uint64_t *seed)
{
    program_t program = {.set_bytes = UINT64_MAX};
    for (uint32_t i = 0; i < DATA_SIZE; i++) {
        program.data[i] = test_random(seed) % 3 ? test_random(seed) : 0;
        program.set_bytes ^= (uint64_t)(test_random(seed) % 12 == 0) << i;
    }
    /* Most of the state is loaded from the data, so that not everything ends up unset. */
    program.words[program.count++] = 0x24040000 | test_random(seed) % 16; /* the vector base */
    for (uint32_t i = 0; i < VECTORS; i++) {
        program.words[program.count++] = 0xC8002000 | i << 16 | i;
        program.words[program.count++] = 0x8C000030 | (i + 1) << 16 | 4 * i;
    }
    while (program.count < 1 + 2 * VECTORS + INSTRUCTIONS) {
        rcpsim_instruction_t instruction;
        uint32_t word = random_instruction(seed);
        rcpsim_rsp_decode(word, &instruction);
        if (!instruction.reserved && !instruction.branch && (word & 0xFC00003F) != 0x0D) {
            program.words[program.count++] = word;
        }
    }
    for (uint32_t i = 0; i < VECTORS; i++) {
        program.words[program.count++] = 0xE8002000 | i << 16 | (DATA_SIZE / 16 + i);
    }
    return program;
}

/* Loads the program, and after it a load whose address is byte `tested`. */
static void load_code(rcpsim_console_t *console, const program_t *program, uint32_t tested)
{
    const uint32_t ending[] = {0x90050000 | tested, 0x80A00000, 0x0D};
    for (uint32_t i = 0; i < program->count + 3; i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i,
                               i < program->count ? program->words[i] : ending[i - program->count]);
    }
}

static void run_with_junk(const program_t *program, uint64_t seed, uint8_t *result, size_t size)
{
    rcpsim_console_t *console;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    rcpsim_rsp_registers_t registers;
    for (size_t i = 0; i < sizeof registers; i++) {
        ((uint8_t *)&registers)[i] = test_random(&seed);
    }
    registers.scalar[0] = registers.pc = 0;
    rcpsim_console_set_rsp(console, &registers);
    for (uint32_t i = 0; i < DATA_SIZE; i++) {
        uint8_t byte = program->set_bytes >> i & 1 ? program->data[i] : test_random(&seed);
        rcpsim_console_write(console, RCPSIM_DMEM + i, &byte, 1, NULL);
    }
    load_code(console, program, 0);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(rcpsim_console_run(console, 1000), RCPSIM_DONE);
    rcpsim_console_read(console, RCPSIM_DMEM, result, size, NULL);
    rcpsim_console_close(console);
}

static bool is_reported(const program_t *program, uint32_t tested)
{
    rcpsim_console_t *console;
    rcpsim_checker_t *checker;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    for (uint32_t i = 0; i < DATA_SIZE; i++) {
        if (program->set_bytes >> i & 1) {
            rcpsim_console_write(console, RCPSIM_DMEM + i, &program->data[i], 1, NULL);
        }
    }
    load_code(console, program, tested);
    ASSERT_OK(rcpsim_checker_open(console, NULL, NULL, &checker, &error));
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(rcpsim_console_run(console, 1000), RCPSIM_DONE);
    bool reported = rcpsim_checker_count(checker, RCPSIM_SEVERITY_ERROR) > 0;
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    return reported;
}

static const char *listing(const program_t *program)
{
    const char *text = test_format("set bytes %016" PRIx64, program->set_bytes);
    for (uint32_t i = 0; i < program->count; i++) {
        char line[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_disassemble(program->words[i], 4 * i, line);
        text = test_format("%s\n%s", text, line);
    }
    return text;
}

Test(unset, whatever_junk_can_change_is_tracked)
{
    enum { RESULT_SIZE = DATA_SIZE + 16 * VECTORS };
    uint64_t seed = 1;
    uint32_t changed = 0, silent = 0;
    for (uint32_t i = 0; i < PROGRAMS; i++) {
        program_t program = random_program(&seed);
        uint8_t results[2][RESULT_SIZE];
        for (uint32_t run = 0; run < 2; run++) {
            run_with_junk(&program, 2 * i + run + 1, results[run], RESULT_SIZE);
        }
        /* One byte of each kind, from a random place on. */
        bool tried[2] = {false, false};
        for (uint32_t step = 0, start = test_random(&seed) % RESULT_SIZE; step < RESULT_SIZE;
             step++) {
            uint32_t byte = (start + step) % RESULT_SIZE;
            bool differs = results[0][byte] != results[1][byte];
            if (!tried[differs]) {
                tried[differs] = true;
                bool reported = is_reported(&program, byte);
                cr_assert(reported || !differs, "byte %u after\n%s", byte, listing(&program));
                changed += differs;
                silent += !reported;
            }
        }
    }
    cr_assert_gt(changed, PROGRAMS * 9 / 10);
    cr_assert_gt(silent, PROGRAMS * 3 / 4,
                 "bytes that junk leaves alone are mostly known to be set");
}
