#include "tests/rsp/programs.h"

#include "tests/support/support.h"

#include <string.h>

enum { CODE_ADDRESS = 0x1000, OVERLAYS = 4, FRAGMENT_WORDS_MAX = 32 };

typedef struct {
    uint64_t seed;
    uint32_t register_count;
    uint32_t count;
    uint32_t words[PROGRAM_WORDS + FRAGMENT_WORDS_MAX];
} writer_t;

static uint32_t below(writer_t *w, uint32_t bound)
{
    return test_random(&w->seed) % bound;
}

static uint32_t one_of(writer_t *w, const uint32_t *values, size_t count)
{
    return values[below(w, count)];
}

static void add(writer_t *w, const uint32_t *words, size_t count)
{
    memcpy(w->words + w->count, words, count * sizeof *words);
    w->count += count;
}

static uint32_t lane_value(writer_t *w)
{
    return below(w, 2) ? below(w, 0x10000) : one_of(w, WORDS(0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF));
}

/* Near the point where DMEM wraps. */
static uint32_t data_address(writer_t *w)
{
    return (below(w, 0x100) - 0x40) % RSP_MEMORY_SIZE;
}

static void add_instruction(writer_t *w)
{
    uint32_t a = below(w, w->register_count), b = below(w, w->register_count);
    uint32_t c = below(w, w->register_count), e = below(w, 2) ? below(w, 16) : 0;
    uint32_t base = below(w, 3) ? b : 0, field = below(w, 64), word = 0;
    uint32_t offset = base ? field : data_address(w), value = lane_value(w);
    switch (below(w, 16)) {
    case 0:
    case 1: word = SPECIAL(field % 2 ? 32 + field / 2 % 12 : field / 2 % 8, a, b, c, e * 2); break;
    case 2:
    case 3: word = IMMEDIATE(8 + field % 8, a, b, value); break;
    case 4: word = LI(a, data_address(w)); break;
    case 5:
    case 6: word = IMMEDIATE(32 + field % 12, a, base, offset); break;
    case 7: word = MOVE(18, field % 4 * 2, a, b, e); break;
    case 8: word = VLOAD(field % 12, a, e, value % 8 - 3, base); break;
    case 9: word = VSTORE(field % 12, a, e, value % 8 - 3, base); break;
    case 10: word = VECTOR(field % 16, a, b, c, e); break;
    case 11: word = VECTOR(VRCP + field % 8, a, b, c, e); break;
    case 12: word = field ? VECTOR(VSAR, a, b, c, 8 + e % 4) : test_random(&w->seed); break;
    default: word = VECTOR(field, a, b, c, e); break;
    }
    add(w, &word, 1);
}

uint32_t program_random_instruction(uint64_t seed, uint32_t register_count)
{
    writer_t writer = {.seed = seed, .register_count = register_count};
    add_instruction(&writer);
    return writer.words[0];
}

static void add_branch(writer_t *w)
{
    uint32_t a = below(w, w->register_count), b = below(w, w->register_count);
    uint32_t distance = below(w, 8) ? below(w, 6) : -below(w, 12);
    uint32_t target = 4 * (w->count + 3 + below(w, 6));
    switch (below(w, 8)) {
    case 0: add(w, WORDS(JAL(target))); break;
    case 1: add(w, WORDS(ANDI(1, a, 13), ADDIU(1, 1, target), JALR(b, 1))); break;
    case 2: add(w, WORDS(IMMEDIATE(1, (b & 1) | (b & 2) << 3, a, distance))); break;
    default: add(w, WORDS(IMMEDIATE(4 + below(w, 4), b, a, distance))); break;
    }
}

static void add_device_access(writer_t *w)
{
    uint32_t memory = data_address(w), rdram = below(w, 0x200), bytes = 1 + below(w, 0x120);
    uint32_t reg = one_of(w, WORDS(DMA_BUSY, DMA_BUSY, DMA_FULL, DPC_STATUS));
    uint32_t rows = below(w, 4) ? 0 : below(w, 3) << 12;
    switch (below(w, 12)) {
    case 0:
    case 1: add(w, WORDS(DMA(RD_LEN, memory, rdram, bytes + rows))); break;
    case 2: add(w, WORDS(DMA(WR_LEN, memory, rdram, bytes + rows))); break;
    case 3:
    case 4: add(w, WORDS(WAIT_WHILE(reg))); break;
    case 5:
        add(w, WORDS(MFC0(1, reg), BNE(1, 0, -2)));
        add_instruction(w);
        break;
    case 6: add(w, WORDS(MFC0(1, STATUS), ANDI(1, 1, 4), BNE(1, 0, -3), NOP)); break;
    case 7: add(w, WORDS(MFC0(1, DPC_CURRENT), MFC0(2, DPC_END), BNE(1, 2, -3), NOP)); break;
    case 8: add(w, WORDS(LI(1, bytes % 16), MTC0(1, DPC_END))); break;
    case 9: add(w, WORDS(MTC0(2, bytes % 8 ? DPC_STATUS : rdram % 2 ? STATUS : SEMAPHORE))); break;
    case 10: add(w, WORDS(MFC0(2, DMA_BUSY), BNE(2, 0, -2), ADDU(3, 3, 2))); break;
    default: add(w, WORDS(MFC0(2, below(w, 16)))); break;
    }
}

static void add_code_transfer(writer_t *w)
{
    uint32_t pc = below(w, PROGRAM_WORDS / 16) * 64, bytes = 32 << below(w, 4);
    uint32_t source = CODE_ADDRESS + below(w, OVERLAYS) * 4 * PROGRAM_WORDS + pc;
    if (below(w, 4) == 0) {
        /* Makes "ori $3, $0, n" of the low bits of register 2, and stores it over the source. */
        add(w, WORDS(LUI(1, LI(3, 0) >> 16), ANDI(2, 2, 63), ADDU(1, 1, 2), SW(1, 0x200, 0),
                     DMA(WR_LEN, 0x200, source, 8), WAIT_WHILE(DMA_BUSY)));
    }
    add(w, WORDS(DMA(RD_LEN, RSP_IMEM + pc, source, bytes)));
}

static void write_program(writer_t *w, program_kind_t kind)
{
    uint32_t branch_odds = 4 << below(w, 6);
    for (w->count = 0; w->count < PROGRAM_WORDS;) {
        if (below(w, branch_odds) == 0) {
            add_branch(w);
        } else if (kind >= WITH_DEVICES && below(w, 6) == 0) {
            add_device_access(w);
        } else if (kind == WITH_OVERLAYS && below(w, 24) == 0) {
            add_code_transfer(w);
        } else {
            add_instruction(w);
        }
    }
    w->count = PROGRAM_WORDS - 2;
    add(w, WORDS(J(0), NOP));
}

void program_load_random(rig_t *rig, program_kind_t kind, uint64_t seed)
{
    writer_t writer = {.seed = seed}, *w = &writer;
    w->register_count = 4 << below(w, 4);
    for (uint32_t i = 0; i < CODE_ADDRESS; i += 4) {
        uint32_t word = lane_value(w) << 16;
        rig_store_words(rig->rdram + i, WORDS(word | lane_value(w)));
    }
    rsp_write_memory(rig->rsp, 0, rig->rdram + 2, RSP_MEMORY_SIZE);
    for (uint32_t i = 0; i < OVERLAYS; i++) {
        write_program(w, kind);
        rig_store_words(rig->rdram + CODE_ADDRESS + i * 4 * PROGRAM_WORDS, w->words, PROGRAM_WORDS);
    }
    rig_load(rig, 0, w->words, PROGRAM_WORDS);
    rig_load(rig, 4 * PROGRAM_WORDS + 64, WORDS(BREAK));

    rcpsim_rsp_registers_t registers = {0};
    for (uint32_t i = 0; i < 32; i++) {
        registers.scalar[i] = data_address(w);
        for (uint32_t lane = 0; lane < 8; lane++) {
            registers.vector[i][lane] = lane_value(w);
        }
    }
    rsp_set_registers(rig->rsp, &registers);
}
