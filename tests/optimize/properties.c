/* The optimiser and the prover against the simulator, on random programs. */
#include "host/analysis/prove/prove.h"
#include "tests/rsp/programs.h"
#include "tests/support/support.h"

#include <rcpsim/optimize.h>
#include <rcpsim/util/bytes.h>

enum { WORDS_MAX = 96, COUNTER = 20, LINK = 31, CYCLE_LIMIT = 20000, STATES = 4 };

typedef struct {
    uint64_t seed;
    uint32_t count, words[WORDS_MAX];
} sample_program_t;

typedef struct {
    rcpsim_status_t status;
    rcpsim_rsp_registers_t registers;
    uint8_t dmem[RCPSIM_SP_MEMORY_SIZE];
} final_state_t;

static uint32_t below(sample_program_t *program, uint32_t bound)
{
    return test_random(&program->seed) % bound;
}

static void add(sample_program_t *program, const uint32_t *words, size_t count)
{
    memcpy(program->words + program->count, words, count * sizeof *words);
    program->count += count;
}

/* Registers 1 and 2 mostly point into DMEM, so that accesses overlap and can be told apart. */
static uint32_t plain_word(sample_program_t *program, uint32_t registers)
{
    uint32_t base = 1 + below(program, 2), other = below(program, registers);
    switch (below(program, 12)) {
    case 0: return ADDIU(base, 1 + below(program, 2), below(program, 16) - 8);
    case 1: return LW(other, below(program, 12), base);
    case 2: return SW(other, below(program, 12), base);
    case 3: return NOP;
    default: break;
    }
    for (;;) {
        uint32_t word = program_random_instruction(test_random(&program->seed), registers);
        rsp_op_t op = rsp_op_decode(word, 0);
        rsp_usage_t usage = rsp_op_usage(&op);
        if (!(usage.traits & IS_BRANCH) && !(usage.scalar_writes >> COUNTER) && word >> 26 != 16 &&
            op.opcode != OP_BREAK) {
            return word;
        }
    }
}

/* A loop with forward branches in it, then a call, and the divider laid bare. */
static sample_program_t random_program(uint64_t seed)
{
    sample_program_t made = {.seed = seed}, *program = &made;
    uint32_t registers = 3 + below(program, 5), end = 8 + below(program, 24);
    add(program, WORDS(LI(COUNTER, 3)));
    while (program->count < end) {
        if (below(program, 9) == 0 && program->count + 2 < end) {
            uint32_t kind = 4 + below(program, 4), rs = below(program, registers);
            uint32_t distance = 1 + below(program, end - program->count - 1);
            add(program, WORDS(IMMEDIATE(kind, kind < 6 ? below(program, 3) : 0, rs, distance)));
        }
        add(program, WORDS(plain_word(program, registers)));
    }
    add(program, WORDS(ADDIU(COUNTER, COUNTER, -1), BNE(COUNTER, 0, -(int)program->count - 1)));
    add(program, WORDS(plain_word(program, registers)));
    add(program, WORDS(JAL(4 * (program->count + 8)), NOP));
    for (int i = 0; i < 4; i++) {
        add(program, WORDS(plain_word(program, registers)));
    }
    /* The first shows what the divider has made, and the second what it was given. */
    add(program, WORDS(VECTOR(below(program, 2) ? VRCPH : VRCPL, 30, 0, 31, 8), BREAK));
    for (uint32_t i = below(program, 6); i > 0; i--) {
        add(program, WORDS(plain_word(program, registers)));
    }
    add(program, WORDS(JR(LINK), plain_word(program, registers)));
    return made;
}

static rcpsim_console_t *console;

static void open_console(void)
{
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.simd = RCPSIM_SIMD_PORTABLE;
    ASSERT_OK(rcpsim_console_open(&settings, &console, &error));
}

static void close_console(void)
{
    rcpsim_console_close(console);
}

TestSuite(random, .init = open_console, .fini = close_console);

static void run_from(const uint32_t *words, uint32_t count, uint64_t seed, final_state_t *state)
{
    enum { RESET = 0x800 };
    memset(state, 0, sizeof *state);
    for (uint32_t i = 0; i < count; i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i, words[i]);
    }
    /* Only an instruction can put the divider in a known state. */
    rcpsim_console_write32(console, RCPSIM_IMEM + RESET, VECTOR(VRCP, 0, 0, 0, 8));
    rcpsim_console_write32(console, RCPSIM_IMEM + RESET + 4, BREAK);
    rcpsim_console_set_rsp(console, &state->registers);
    rcpsim_console_start_rsp(console, RESET);
    rcpsim_console_run(console, CYCLE_LIMIT);

    for (uint32_t i = 0; i < sizeof state->dmem; i += 4) {
        store_be32(state->dmem + i, test_random(&seed));
    }
    rcpsim_rsp_registers_t *registers = &state->registers;
    memcpy(registers->vector, state->dmem, sizeof registers->vector);
    memcpy(registers->accumulator, state->dmem + 1000, sizeof registers->accumulator);
    registers->vco = load_be16(state->dmem + 2000);
    registers->vcc = load_be16(state->dmem + 2002);
    registers->vce = state->dmem[2004];
    for (uint32_t i = 1; i < 32; i++) {
        registers->scalar[i] = test_random(&seed) % 24 - 8;
    }
    rcpsim_console_write(console, RCPSIM_DMEM, state->dmem, sizeof state->dmem, NULL);
    rcpsim_console_set_rsp(console, registers);
    rcpsim_console_start_rsp(console, 0);
    state->status = rcpsim_console_run(console, CYCLE_LIMIT);
    rcpsim_console_get_rsp(console, registers);
    memcpy(state->dmem, rcpsim_console_dmem(console), sizeof state->dmem);
    if (state->status != RCPSIM_DONE) {
        close_console();
        open_console();
    }
}

static bool act_alike(const sample_program_t *program, const uint32_t *words)
{
    for (uint64_t state = 0; state < STATES; state++) {
        final_state_t old, new;
        run_from(program->words, program->count, program->seed + state, &old);
        run_from(words, program->count, program->seed + state, &new);
        cr_assert_eq(old.status, RCPSIM_DONE);
        const rcpsim_rsp_registers_t *a = &old.registers, *b = &new.registers;
        if (new.status != RCPSIM_DONE || memcmp(old.dmem, new.dmem, sizeof old.dmem) != 0 ||
            memcmp(a->scalar, b->scalar, sizeof a->scalar) != 0 ||
            memcmp(a->vector, b->vector, sizeof a->vector) != 0 ||
            memcmp(a->accumulator, b->accumulator, sizeof a->accumulator) != 0 ||
            a->vco != b->vco || a->vcc != b->vcc || a->vce != b->vce || a->pc != b->pc) {
            return false;
        }
    }
    return true;
}

static void optimize_programs(uint64_t first_seed, uint64_t count)
{
    uint32_t changed = 0, renamed = 0, unproved = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        sample_program_t program = random_program(seed);
        rcpsim_input_t input = {
            .pc = "0", .ucode.code = test_write_words("code.bin", program.words, program.count)};
        rcpsim_job_t *job;
        rcpsim_optimization_t *result;
        ASSERT_OK(rcpsim_job_open(&input, &job, &error));
        ASSERT_OK(rcpsim_optimize((const rcpsim_job_t *[]){job}, 1,
                                  rcpsim_symbols_overlay(rcpsim_job_symbols(job), 0)->ucode,
                                  &(rcpsim_optimize_options_t){.effort_percent = 2}, &result,
                                  &error));
        uint32_t words[WORDS_MAX];
        for (uint32_t i = 0; i < program.count; i++) {
            words[i] = load_be32(result->text + 4 * i);
        }
        cr_assert(act_alike(&program, words), "seed %lu", seed);
        changed += result->change_count > 0;
        renamed += result->change_count > 0 && result->changes->renamed > 0;
        unproved += result->unproved_count;
        rcpsim_optimization_close(result);
        rcpsim_job_close(job);
    }
    cr_assert_gt(changed, count * 3 / 4);
    cr_assert_gt(renamed, count / 40);
    /* The search keeps to rules that the prover can follow. */
    cr_assert_eq(unproved, 0);
}

Test(random, optimised_programs_end_in_the_same_state_from_any_start)
{
    optimize_programs(1, 1000);
}

Test(random, and_so_do_a_thousand_more)
{
    optimize_programs(1001, 1000);
}

/* Keeps a branch's target, as a search would. */
static uint32_t moved(uint32_t word, uint32_t from, uint32_t to)
{
    rsp_op_t op = rsp_op_decode(word, 4 * from);
    op.pc = 4 * to;
    return rsp_op_definition(&op)->traits & IS_BRANCH ? rsp_op_encode(&op) : word;
}

static void plant(sample_program_t *dice, uint32_t *words, uint32_t first, uint32_t count)
{
    uint32_t a = first + below(dice, count), b = first + below(dice, count), word = words[a];
    rsp_op_t op = rsp_op_decode(word, 0);
    rsp_field_t fields[RSP_FIELDS_MAX];
    uint32_t field_count = rsp_op_fields(&op, fields);
    if (field_count && below(dice, 4) == 0) {
        words[a] ^= (1 + below(dice, 7)) << fields[below(dice, field_count)].shift;
    } else {
        words[a] = moved(words[b], b, a);
        words[b] = moved(word, a, b);
    }
}

Test(random, the_prover_rejects_every_planted_change_that_alters_a_result)
{
    uint32_t proved = 0, wrong = 0;
    for (uint64_t seed = 1; seed <= 30000; seed++) {
        sample_program_t program = random_program(seed), dice = {.seed = ~seed}, changed = program;
        uint32_t count = 2 + below(&dice, 4), first = below(&dice, program.count - count + 1);
        plant(&dice, changed.words, first, count);
        if (memcmp(changed.words, program.words, sizeof program.words) == 0) {
            continue;
        }
        prove_section_t section = {0, program.count, 0};
        prove_program_t whole = {program.words, program.count, &section, 1,
                                 .entries = (bool[WORDS_MAX]){true}};
        bool accepted =
            !prove_claim(&whole, &(prove_claim_t){first, count, .words = changed.words + first});
        /* The rejected are run only to show that the planting does harm. */
        bool alike = (!accepted && seed % 8) || act_alike(&program, changed.words);
        cr_assert(alike || !accepted, "seed %lu", seed);
        proved += accepted;
        wrong += !alike;
    }
    cr_assert_gt(proved, 2000);
    cr_assert_gt(wrong, 250);
}
