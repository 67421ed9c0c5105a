/* Each RSP instruction on awkward values, and random programs of them all. */
#include "rsp/isa/table.h"
#include "tests/golden/golden.h"
#include "tests/rsp/rig.h"
#include "tests/support/support.h"

#include <rcpsim/util/bytes.h>

enum { VARIANTS = 32, STATES = 8, PROGRAMS = 48, PROGRAM_WORDS = 96 };
/* Loads and stores keep within this much of the point where DMEM wraps. */
enum { DATA_REACH = 128, BASE = 30, REGISTERS = 6 };

typedef struct {
    rig_t *rig;
    uint64_t seed;
    uint32_t words[PROGRAM_WORDS + 16], count;
    uint32_t hash;
    uint64_t cycles;
} golden_run_t;

static uint32_t below(golden_run_t *run, uint32_t bound)
{
    return test_random(&run->seed) % bound;
}

/* Often at a limit, or related to `kin`, since ties and near misses decide the flags. */
static uint16_t awkward(golden_run_t *run, uint16_t kin)
{
    uint32_t random = test_random(&run->seed), nudge = random / 8 % 3 - 1;
    switch (random % 8) {
    case 0:
    case 1: return nudge;
    case 2: return 0x8000 + nudge;
    case 3: return kin + nudge;
    case 4: return nudge - kin;
    case 5: return (1u << (random >> 28)) + nudge;
    default: return random >> 16;
    }
}

static void set_state(golden_run_t *run)
{
    rcpsim_rsp_registers_t registers = {0};
    uint16_t kin = test_random(&run->seed);
    for (uint32_t i = 0; i < 8; i++) {
        registers.scalar[i] = i ? (uint32_t)awkward(run, 0) << 16 : 0;
        registers.scalar[i] |= i ? awkward(run, kin) : 0;
        for (uint32_t row = 0; row < 8; row++) {
            registers.vector[row][i] = awkward(run, kin);
        }
        for (uint32_t slice = 0; slice < 3; slice++) {
            registers.accumulator[slice][i] = awkward(run, kin);
        }
    }
    registers.scalar[BASE] = below(run, 64) - 32;
    registers.vco = test_random(&run->seed);
    registers.vcc = test_random(&run->seed);
    registers.vce = test_random(&run->seed);
    rsp_set_registers(run->rig->rsp, &registers);
    uint8_t data[DATA_REACH];
    for (uint32_t i = 0; i < DATA_REACH; i += 4) {
        store_be32(data + i, test_random(&run->seed));
    }
    rsp_write_memory(run->rig->rsp, below(run, 2) * (RSP_MEMORY_SIZE - DATA_REACH), data,
                     DATA_REACH);
}

static void hash_state(golden_run_t *run)
{
    rcpsim_rsp_registers_t registers = rig_registers(run->rig);
    uint8_t bytes[2 * DATA_REACH + 4 * 32 + 16 * 11 + 5], *next = bytes + 2 * DATA_REACH;
    rsp_read_memory(run->rig->rsp, 0, bytes, DATA_REACH);
    rsp_read_memory(run->rig->rsp, RSP_MEMORY_SIZE - DATA_REACH, bytes + DATA_REACH, DATA_REACH);
    for (uint32_t i = 0; i < 32; i++, next += 4) {
        store_be32(next, registers.scalar[i]);
    }
    for (uint32_t i = 0; i < 8 * 11; i++, next += 2) {
        store_be16(next,
                   (i < 64 ? registers.vector[i / 8] : registers.accumulator[i / 8 - 8])[i % 8]);
    }
    store_be32(next, (uint32_t)registers.vco << 16 | registers.vcc);
    next[4] = registers.vce;
    run->hash = golden_hash(run->hash, bytes, sizeof bytes);
}

static void run_program(golden_run_t *run)
{
    for (uint32_t state = 0; state < STATES; state++) {
        set_state(run);
        run->cycles += rig_run(run->rig, run->words, run->count).cycles;
        hash_state(run);
    }
    run->count = 0;
}

static void put(golden_run_t *run, rsp_op_t op)
{
    op.pc = 4 * run->count;
    run->words[run->count++] = rsp_op_encode(&op);
}

/* A branch comes with its delay slot, and one more word to pass over. */
static void add(golden_run_t *run, uint32_t opcode, uint32_t element)
{
    rsp_op_t op = {.opcode = opcode, .element = element};
    uint32_t traits = rsp_op_definition(&op)->traits;
    op.rs = below(run, REGISTERS);
    op.rt = below(run, REGISTERS);
    op.rd = below(run, traits & IS_SINGLE_LANE ? 32 : REGISTERS);
    op.sa = below(run, opcode < OP_VECTOR ? 32 : REGISTERS);
    op.immediate = (int16_t)awkward(run, 0);
    if (traits & (IS_LOAD | IS_STORE)) {
        op.rs = below(run, 4) ? BASE : 0;
        op.immediate = (int16_t)((below(run, 7) - 3) * rsp_op_size(&op));
    }
    if (traits & IS_INDIRECT) {
        op.rs = 1;
        put(run, (rsp_op_t){.opcode = OP_ORI, .rt = 1, .immediate = 0x1001 + 4 * (run->count + 4)});
    }
    if (traits & IS_BRANCH) {
        op.immediate = (int16_t)(4 * (run->count + 3));
    }
    put(run, op);
    for (uint32_t i = 1; i <= 2 && (traits & IS_BRANCH); i++) {
        put(run, (rsp_op_t){.opcode = OP_ADDIU, .rs = 7, .rt = 7, .immediate = i});
    }
}

static bool is_covered(uint32_t opcode)
{
    const rsp_definition_t *definition = rsp_op_definition(&(rsp_op_t){.opcode = opcode});
    return definition->mnemonic && opcode != OP_RESERVED && opcode != OP_EMUX &&
           opcode != OP_BREAK && opcode != OP_MFC0 && opcode != OP_MTC0;
}

static void run_instruction(golden_run_t *run, uint32_t opcode)
{
    bool divides = opcode >= OP_VRCP && opcode <= OP_VRSQH;
    for (uint32_t variant = 0; variant < VARIANTS * (divides ? 4 : 1); variant++) {
        /* The divider shows only through its other instructions. */
        if (divides && below(run, 2)) {
            add(run, OP_VRCPH, below(run, 16));
        }
        add(run, opcode, variant % 16);
        if (divides && below(run, 2)) {
            add(run, variant / 16 % 2 ? OP_VRCPH : OP_VRCPL, below(run, 16));
        }
        run_program(run);
    }
}

static void run_mixtures(golden_run_t *run)
{
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        while (run->count < PROGRAM_WORDS) {
            uint32_t opcode = below(run, OP_COUNT);
            if (is_covered(opcode)) {
                add(run, opcode, below(run, 2) ? below(run, 16) : 0);
            }
        }
        run_program(run);
    }
}

static void expect_golden(path_t path)
{
    golden_t hashes = {0}, cycles = {0};
    rig_t *rig = rig_open(path, NULL);
    for (uint32_t opcode = 0; opcode <= OP_COUNT; opcode++) {
        golden_run_t run = {.rig = rig, .seed = opcode};
        const char *name = "mixtures";
        if (opcode == OP_COUNT) {
            run_mixtures(&run);
        } else if (is_covered(opcode)) {
            name = rsp_op_definition(&(rsp_op_t){.opcode = opcode})->mnemonic;
            run_instruction(&run, opcode);
        } else {
            continue;
        }
        golden_add(&hashes, "%-8s %08x", name, run.hash);
        golden_add(&cycles, "%-8s %ju", name, (uintmax_t)run.cycles);
    }
    rig_close(rig);
    golden_expect(&hashes, "rsp-hashes.txt");
    golden_expect(&cycles, "rsp-cycles.txt");
}

Test(golden, rsp_programs_give_their_bytes_and_cycles_on_every_path)
{
    EACH_PATH
    {
        expect_golden(path);
    }
}
