/* However a random program is run, it ends as it does when the portable path steps through it. */
#include "tests/rsp/programs.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <string.h>

#ifndef SEEDS
#define SEEDS 20
#endif
#define CYCLES 12000
#define BLOCK_IDS_MAX 0x10000

typedef enum {
    STEPPED,  /* with an event for each instruction, so that nothing is skipped */
    UNSEEN,   /* in one go */
    PROFILED, /* with events for blocks, and with watches that pause it */
    SLICED,   /* stopped at random cycles, and at times copied */
    MANNER_COUNT,
} manner_t;

/* Sums that do not depend on how instructions are grouped into blocks. */
typedef struct {
    uint64_t issues, cycles, watched, polled, transfers;
} tally_t;

typedef struct {
    rig_t *rig;
    tally_t tally;
    uint32_t watched_pc;
    uint64_t block_issues[BLOCK_IDS_MAX];
    uint16_t block_cycles[BLOCK_IDS_MAX];
} witness_t;

typedef struct {
    rcpsim_rsp_registers_t registers;
    rsp_counters_t counters;
    tally_t tally;
    uint64_t cycle, rdp_digest;
    uint32_t cop0[8];
    uint8_t memories[2 * RSP_MEMORY_SIZE], rdram[PROGRAM_RDRAM_SIZE];
} outcome_t;

static uint32_t cycles_of(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}

static uint64_t digest_of(const rcpsim_issue_t *issue)
{
    uint64_t seed = (uint64_t)issue->word << 32 | issue->pc << 16 | issue->pairing << 8;
    seed += cycles_of(issue);
    return test_random(&seed);
}

static void define_block(witness_t *witness, const rcpsim_event_t *event)
{
    uint32_t id = event->block.id % BLOCK_IDS_MAX;
    witness->block_issues[id] = witness->block_cycles[id] = 0;
    for (uint32_t i = 0; i < event->block.count; i++) {
        witness->block_issues[id] += digest_of(&event->block.instructions[i]);
        witness->block_cycles[id] += cycles_of(&event->block.instructions[i]);
    }
}

static void observe(void *user, const rcpsim_event_t *event)
{
    witness_t *witness = user;
    tally_t *tally = &witness->tally;
    switch (event->kind) {
    case RCPSIM_EVENT_INSTRUCTION:
        tally->issues += digest_of(&event->instruction);
        tally->cycles += cycles_of(&event->instruction);
        tally->watched += event->instruction.pc == witness->watched_pc;
        break;
    case RCPSIM_EVENT_BLOCK_DEFINED: define_block(witness, event); break;
    case RCPSIM_EVENT_BLOCKS:
        for (uint32_t i = 0; i < event->blocks.count; i++) {
            uint32_t id = event->blocks.ids[i] % BLOCK_IDS_MAX;
            tally->issues += event->blocks.repeats * witness->block_issues[id];
            tally->cycles += event->blocks.repeats * witness->block_cycles[id];
        }
        break;
    case RCPSIM_EVENT_WATCH:
        if (++tally->watched % 3 == 0) {
            rsp_pause(witness->rig->rsp);
        }
        break;
    case RCPSIM_EVENT_POLL: tally->polled += event->poll.cycles; break;
    default: tally->transfers = tally->transfers * 31 + event->cycle + event->dma.pc; break;
    }
}

static void attach(witness_t *witness, manner_t manner)
{
    rcpsim_event_mask_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST);
    if (manner == STEPPED) {
        kinds |= RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION);
    } else if (manner == PROFILED) {
        kinds |= RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCK_DEFINED) |
                 RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCKS) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH);
        rsp_watch(witness->rig->rsp, witness->watched_pc, true);
    } else {
        return;
    }
    rsp_observe(witness->rig->rsp, kinds, observe, witness);
}

/* A program that halts or deadlocks is started again somewhere else. */
static void run_to_limit(witness_t *witness, manner_t manner, uint64_t seed)
{
    rig_t *rig = witness->rig;
    uint64_t slice_seed = seed;
    rsp_start(rig->rsp, 0);
    for (rsp_stop_t stop = RSP_PAUSED; stop == RSP_PAUSED || rsp_cycle(rig->rsp) < CYCLES;) {
        if (stop == RSP_HALTED || stop == RSP_DEADLOCK) {
            rsp_start(rig->rsp, test_random(&seed) % PROGRAM_WORDS * 4);
        }
        uint32_t roll = test_random(&slice_seed);
        uint64_t until = rsp_cycle(rig->rsp) + 1 + roll % (roll >> 31 ? 8 : 300);
        if (manner == SLICED && roll % 61 == 0) {
            rig_replace_with_copy(rig);
        }
        stop = rsp_run(rig->rsp, manner == SLICED && until < CYCLES ? until : CYCLES);
        /* That instruction was announced, and never runs. */
        witness->tally.watched -= manner == PROFILED && stop == RSP_DEADLOCK &&
                                  rig_counters(rig).pc == witness->watched_pc;
    }
}

static void run(program_kind_t kind, uint64_t seed, path_t path, manner_t manner, outcome_t *end)
{
    static witness_t witness;
    const rsp_dma_timing_t ideal = {.ideal = true, .time_percent = 100};
    rig_t *rig = witness.rig = rig_open(path, seed % 5 ? NULL : &ideal);
    witness.tally = (tally_t){0};
    witness.watched_pc = seed % 32 * 4;
    program_load_random(rig, kind, seed);
    attach(&witness, manner);
    run_to_limit(&witness, manner, seed);

    end->registers = rig_registers(rig);
    end->counters = rig_counters(rig);
    end->tally = witness.tally;
    end->cycle = rsp_cycle(rig->rsp);
    rig_advance_rdp(rig, RSP_NEVER - 1);
    end->rdp_digest = rig->rdp.digest;
    for (uint32_t reg = 0; reg < COUNT_OF(end->cop0); reg++) {
        end->cop0[reg] = rsp_peek(rig->rsp, reg);
    }
    rsp_read_memory(rig->rsp, 0, end->memories, sizeof end->memories);
    memcpy(end->rdram, rig->rdram, sizeof end->rdram);
    rig_close(rig);
}

static const char *first_difference(const outcome_t *a, const outcome_t *b, bool with_tally)
{
#define COMPARE(member)                                                        \
    if (memcmp((const void *)&a->member, &b->member, sizeof a->member) != 0) { \
        return #member;                                                        \
    }
    COMPARE(cycle)
    COMPARE(counters.instructions)
    COMPARE(counters.pc)
    COMPARE(registers.scalar)
    COMPARE(registers.vector)
    COMPARE(registers.accumulator)
    COMPARE(registers.vco)
    COMPARE(registers.vcc)
    COMPARE(registers.vce)
    COMPARE(memories)
    COMPARE(rdram)
    COMPARE(cop0)
    COMPARE(rdp_digest)
    COMPARE(counters.dma_bytes)
    COMPARE(counters.dma_wait_cycles)
    COMPARE(counters.dpc_wait_cycles)
    if (with_tally) {
        COMPARE(tally)
    }
    return NULL;
#undef COMPARE
}

static void compare_all_ways(program_kind_t kind, uint64_t first_seed, uint64_t last_seed)
{
    static outcome_t expected, got;
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        run(kind, seed, PORTABLE, STEPPED, &expected);
        cr_assert_eq(expected.tally.cycles, expected.counters.cycles, "seed %d", (int)seed);
        EACH_PATH
        {
            for (manner_t manner = UNSEEN; manner < MANNER_COUNT; manner++) {
                run(kind, seed, path, manner, &got);
                const char *difference = first_difference(&expected, &got, manner == PROFILED);
                cr_expect_null(difference, "seed %d, path %d, manner %d: %s differs", (int)seed,
                               path, manner, difference);
            }
        }
    }
}

Test(properties, plain_code_ends_alike)
{
    compare_all_ways(PLAIN_CODE, 1, SEEDS);
}

Test(properties, code_that_races_dma_and_the_rdp_ends_alike)
{
    compare_all_ways(WITH_DEVICES, 1, SEEDS);
}

Test(properties, code_that_replaces_itself_ends_alike)
{
    compare_all_ways(WITH_OVERLAYS, 1, SEEDS);
}

Test(properties, stopping_does_not_hasten_the_deadlock_of_a_loop_that_has_ceased_to_count)
{
    compare_all_ways(WITH_DEVICES, 370, 370);
}
