/* The profiler as a library, on random programs. */
#include "tests/profile/profiles.h"

#include <rcpsim/rcpsim.h>

enum { WORDS = RCPSIM_SP_MEMORY_SIZE / 4, MFC0 = 0x40000000, MTC0 = 0x40800000, ORI = 0x34000000 };

/* What an observer of single instructions adds up. */
typedef struct {
    uint64_t runs[WORDS], cycles, pairs, stalls[4];
} tally_t;

static void count_instruction(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    tally_t *tally = user;
    const rcpsim_issue_t *issue = &event->instruction;
    tally->runs[issue->pc / 4]++;
    tally->pairs += issue->pairing == RCPSIM_PAIRED;
    tally->stalls[0] += issue->vector_wait;
    tally->stalls[1] += issue->load_wait;
    tally->stalls[2] += issue->store_wait;
    tally->stalls[3] += issue->branch_bubble;
}

static uint32_t random_instruction(uint64_t *seed, bool with_cop0)
{
    uint32_t bits = test_random(seed);
    uint32_t few_registers = bits & 0x006318C0;
    switch (test_random(seed) % 16) {
    case 0 ... 4: return 0x4A000010 | (few_registers & 0x000318C0); /* vadd */
    case 5 ... 6: return 0x8C000000 | (few_registers & 0x00630000); /* lw */
    case 7: return 0xAC000000 | (few_registers & 0x00630000);       /* sw */
    case 8:
        return (bits & 1 ? 0xC8002000 : 0xE8002000) | (few_registers & 0x00630000); /* lqv, sqv */
    case 9: return 0x14000000 | (few_registers & 0x00630000) | ((bits % 24 - 8) & 0xFFFF); /* bne */
    case 10: return bits & 3 ? 0x0C000000 | (bits >> 8) % WORDS : 0x03E00008; /* jal, jr ra */
    case 11:
        if (with_cop0) {
            return bits & 1 ? MFC0 | (few_registers & 0x30000) | (4 + (bits >> 24) % 3) << 11
                            : MTC0 | (few_registers & 0x30000) | (bits >> 24) % 3 << 11;
        }
        return 0;
    default: return 0x24000000 | (few_registers & 0x00630000) | (bits & 0x1FFF); /* addiu */
    }
}

static rcpsim_console_t *random_console(uint64_t seed, bool with_cop0)
{
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    for (uint32_t i = 0; i < WORDS; i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i, random_instruction(&seed, with_cop0));
    }
    for (uint32_t i = 0; with_cop0 && i < 16 * WORDS; i++) {
        rcpsim_console_write32(console, 4 * i, random_instruction(&seed, true));
    }
    return console;
}

static const rcpsim_profile_t *run_profiled(rcpsim_console_t *console, uint64_t cycles,
                                            uint32_t pieces, rcpsim_profiler_t **profiler)
{
    const rcpsim_profile_t *profile = NULL;
    ASSERT_OK(rcpsim_profiler_open(console, NULL, NULL, profiler, &error));
    rcpsim_console_start_rsp(console, 0);
    for (uint32_t piece = 1; piece <= pieces; piece++) {
        uint64_t now = rcpsim_console_cycle(console);
        if (now < cycles * piece / pieces) {
            rcpsim_console_run(console, cycles * piece / pieces - now);
        }
    }
    ASSERT_OK(rcpsim_profiler_finish(*profiler, &profile, &error));
    return profile;
}

static uint64_t checked_cycles(const rcpsim_cost_t *cost)
{
    uint64_t sum = 0;
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        cr_assert_leq(cost->by_cause[cause], cost->cycles);
        sum += cost->by_cause[cause];
    }
    cr_assert_eq(sum, cost->cycles);
    return sum;
}

#define EXPECT_SUM(profile, rows, count, whole)                 \
    do {                                                        \
        uint64_t sum = 0;                                       \
        for (uint32_t row = 0; row < (profile)->count; row++) { \
            sum += checked_cycles(&(profile)->rows[row].cost);  \
        }                                                       \
        cr_assert_eq(sum, whole, #rows);                        \
    } while (0)

static void expect_whole(const rcpsim_console_t *console, const rcpsim_profile_t *profile)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    cr_assert_eq(profile->total.instructions, report.rsp.instructions);
    cr_assert_eq(checked_cycles(&profile->total), report.rsp.cycles);
    EXPECT_SUM(profile, instructions, instruction_count, report.rsp.cycles);
    EXPECT_SUM(profile, functions, function_count, report.rsp.cycles);
    EXPECT_SUM(profile, lines, line_count, report.rsp.cycles);
    EXPECT_SUM(profile, overlays, overlay_count, report.rsp.cycles);
    EXPECT_SUM(profile, commands, command_count, report.rsp.cycles);
    for (uint32_t i = 0; i < profile->call_count; i++) {
        cr_assert_leq(checked_cycles(&profile->calls[i].cost), report.rsp.cycles);
    }
}

static void close_both(rcpsim_profiler_t *profiler, rcpsim_console_t *console)
{
    rcpsim_profiler_close(profiler);
    rcpsim_console_close(console);
}

Test(library, blocks_give_what_single_instructions_give)
{
    for (uint64_t seed = 1; seed <= 40; seed++) {
        static tally_t tally;
        memset(&tally, 0, sizeof tally);
        rcpsim_console_t *stepped = random_console(seed, false);
        ASSERT_OK(rcpsim_console_observe(stepped, RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION),
                                         count_instruction, &tally, &error));
        rcpsim_profiler_t *slow_profiler = NULL, *profiler = NULL;
        const rcpsim_profile_t *slow = run_profiled(stepped, 20000, 1, &slow_profiler);
        rcpsim_console_t *console = random_console(seed, false);
        const rcpsim_profile_t *profile = run_profiled(console, 20000, seed, &profiler);
        expect_whole(console, profile);
        cr_assert_eq(profile->total.by_cause[RCPSIM_CAUSE_PAIRED], tally.pairs);
        cr_assert_arr_eq(&profile->total.by_cause[RCPSIM_CAUSE_VECTOR_WAIT], tally.stalls,
                         sizeof tally.stalls);
        cr_assert_eq(profile->instruction_count, slow->instruction_count);
        for (uint32_t i = 0; i < profile->instruction_count; i++) {
            const rcpsim_profile_instruction_t *own = &profile->instructions[i];
            cr_assert_eq(own->cost.instructions, tally.runs[own->place.pc / 4]);
            cr_assert_arr_eq(&own->cost, &slow->instructions[i].cost, sizeof own->cost);
        }
        close_both(slow_profiler, stepped);
        close_both(profiler, console);
    }
}

Test(library, sums_hold_for_programs_that_overwrite_themselves)
{
    uint32_t overlays = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        rcpsim_console_t *console = random_console(seed, true);
        rcpsim_profiler_t *profiler = NULL;
        const rcpsim_profile_t *profile = run_profiled(console, 50000, 1 + seed % 3, &profiler);
        expect_whole(console, profile);
        overlays += profile->overlay_count - 1;
        close_both(profiler, console);
    }
    cr_assert_gt(overlays, 0);
}

Test(library, endless_new_code_goes_to_one_row)
{
    const uint32_t program[] = {
        ORI | 1 << 16 | 0x1800,   /* ori  r1, zero, 0x1800 */
        MTC0 | 1 << 16 | 0 << 11, /* 1: load 8 bytes there, from r2 */
        MTC0 | 2 << 16 | 1 << 11,
        MTC0 | 2 << 11,
        MFC0 | 3 << 16 | 6 << 11, /* 2: wait */
        0x1460FFFE,
        0,
        0x08000200, /* j 0x800 */
        0x24420008, /* addiu r2, r2, 8 */
    };
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    for (uint32_t i = 0; i < sizeof program / 4; i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i, program[i]);
    }
    for (uint32_t i = 0; i < 30000; i++) {
        rcpsim_console_write32(console, 8 * i, 0x08000001); /* j 1b */
        rcpsim_console_write32(console, 8 * i + 4, ORI | 4 << 16 | (i % 3 ? i : 0));
    }
    rcpsim_profiler_t *profiler = NULL;
    const rcpsim_profile_t *profile = run_profiled(console, 600000, 1, &profiler);
    expect_whole(console, profile);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    cr_assert_gt(report.rsp.dma_transfers, 10000);
    cr_assert_eq(profile->total.by_cause[RCPSIM_CAUSE_OVERLAY_LOAD], report.rsp.dma_wait_cycles);
    cr_assert_lt(profile->overlay_count, 1100);
    cr_assert_str_eq(profile->overlays[profile->overlay_count - 1].name, "(other code)");
    close_both(profiler, console);
}

Test(library, it_can_join_between_tasks_and_cover_several)
{
    rcpsim_console_t *console = NULL;
    rcpsim_scene_t *scene = NULL;
    rcpsim_profiler_t *profiler = NULL;
    const rcpsim_profile_t *profile = NULL;
    const Gfx inner[] = {gsDPPipeSync(), gsSPEndDisplayList()};
    const Gfx list[] = {gsSPDisplayList(inner), gsDPFullSync(), gsSPEndDisplayList()};
    rcpsim_report_t report;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_scene_open(console, &scene, &error));
    ASSERT_OK(rcpsim_scene_run(scene, list, &report, &error));
    rcpsim_profiler_options_t options = {.symbols = rcpsim_scene_symbols(scene)};
    ASSERT_OK(rcpsim_profiler_open(console, NULL, &options, &profiler, &error));
    uint64_t cycles = 0;
    for (int task = 0; task < 3; task++) {
        ASSERT_OK(rcpsim_scene_run(scene, list, &report, &error));
        cycles += report.rsp.cycles;
    }
    ASSERT_OK(rcpsim_profiler_finish(profiler, &profile, &error));
    cr_assert_eq(profile->total.cycles, cycles);
    const char *const names[] = {"(start-up)", "DisplayList", "PipeSync", "EndDisplayList",
                                 "FullSync"};
    cr_assert_eq(profile->command_count, 5);
    for (size_t i = 0; i < 5; i++) {
        cr_assert_str_eq(profile->commands[i].name, names[i]);
        cr_assert_eq(profile->commands[i].count, i == 3 ? 6 : 3);
    }
    /* The scene copies each task's lists to one of two places in turn. */
    cr_assert_eq(profile->list_count, 5);
    cr_assert_eq(profile->lists[0].cost.cycles, profile->commands[0].cost.cycles);
    cr_assert_eq(profile->lists[2].count + profile->lists[4].count, 3);
    cr_assert_eq(profile->lists[2].rdp.cycles + profile->lists[4].rdp.cycles,
                 profile->commands[2].rdp.cycles);
    cr_assert_not_null(profile->lines[0].file);
    rcpsim_profiler_close(profiler);
    rcpsim_scene_close(scene);
    rcpsim_console_close(console);
}
