/* The checks find the same under their filter as when they are shown every instruction. */
#include "tests/rsp/programs.h"
#include "tests/support/support.h"

#include <rcpsim/check.h>
#include <rcpsim/events.h>

#include <string.h>

#ifndef SEEDS
#define SEEDS 40
#endif
#define CYCLES 4000
#define REPORT_SIZE 0x40000

static void count_event(void *count, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    (void)event;
    ++*(uint64_t *)count;
}

/* Some registers and some of DMEM are left unset, for the checks to follow. */
static rcpsim_console_t *open_with_program(program_kind_t kind, uint64_t seed)
{
    rig_t *rig = rig_open(PORTABLE, NULL);
    program_load_random(rig, kind, seed);
    uint8_t memories[2 * RSP_MEMORY_SIZE];
    rsp_read_memory(rig->rsp, 0, memories, sizeof memories);
    rcpsim_rsp_registers_t given = rig_registers(rig);

    rcpsim_console_t *console = NULL;
    rcpsim_rsp_registers_t registers = {0};
    for (uint32_t i = 0; i < 32; i++) {
        registers.scalar[i] = test_random(&seed) % 8 ? given.scalar[i] : 0;
        registers.vector[i][0] = test_random(&seed) % 8 ? given.vector[i][0] | 1 : 0;
    }
    uint32_t hole = test_random(&seed) % 0x40, end = hole + test_random(&seed) % 0x20;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_console_write(console, 0, rig->rdram, PROGRAM_RDRAM_SIZE, &error));
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_DMEM, memories, hole, &error));
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_DMEM + end, memories + end,
                                   RSP_IMEM + 4 * PROGRAM_WORDS - end, &error));
    rcpsim_console_set_rsp(console, &registers);
    rig_close(rig);
    return console;
}

/* Counts are left out, since skipped turns of a waiting loop add nothing to them. */
static size_t list_findings(program_kind_t kind, uint64_t seed, bool stepped, char *report)
{
    rcpsim_console_t *console = open_with_program(kind, seed);
    rcpsim_checker_t *checker = NULL;
    uint64_t steps = 0;
    ASSERT_OK(rcpsim_checker_open(console, NULL, NULL, &checker, &error));
    ASSERT_OK(rcpsim_console_observe(console, stepped << RCPSIM_EVENT_INSTRUCTION, count_event,
                                     &steps, &error));
    rcpsim_console_start_rsp(console, 0);
    rcpsim_console_run_rsp(console, CYCLES);

    rcpsim_report_t totals;
    rcpsim_console_report(console, &totals);
    cr_assert_eq(steps, stepped ? totals.rsp.instructions : 0);
    size_t count = 0, length = 0;
    report[0] = '\0';
    /* One chip after the other, since their order within a cycle is open. */
    for (uint32_t of_rsp = 0; of_rsp < 2; of_rsp++) {
        const rcpsim_finding_t *found = NULL;
        for (count = 0; (found = rcpsim_checker_finding(checker, count)); count++) {
            if (found->site.has_pc == of_rsp) {
                length += snprintf(report + length, REPORT_SIZE - length, "%d %x, after %d: %s\n",
                                   (int)found->site.cycle, found->site.pc,
                                   (int)found->earlier.cycle, found->message);
                cr_assert_lt(length, REPORT_SIZE);
            }
        }
    }
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    return count;
}

Test(filter, hides_no_finding_in_random_programs)
{
    static char stepped[REPORT_SIZE], filtered[REPORT_SIZE];
    size_t findings = 0;
    for (uint64_t seed = 1; seed <= 3 * (uint64_t)SEEDS; seed++) {
        findings += list_findings(seed % 3, seed, true, stepped);
        list_findings(seed % 3, seed, false, filtered);
        size_t same = 0;
        while (stepped[same] && stepped[same] == filtered[same]) {
            same++;
        }
        cr_expect_eq(stepped[same], filtered[same], "seed %d: %.150s\nbut filtered: %.150s",
                     (int)seed, stepped + same, filtered + same);
    }
    cr_expect_gt(findings, 10 * (size_t)SEEDS);
}

static void tag_breaks(uint32_t word, uint64_t tags[2])
{
    tags[0] = 0;
    tags[1] = word == BREAK;
}

static void note_pc(void *seen, const rcpsim_event_t *event)
{
    *(uint32_t *)seen |= 1u << event->instruction.pc / 4;
}

Test(filter, picks_by_tag_word_data_target_and_slot_and_nothing_else)
{
    rcpsim_filter_t filter = {.tag = tag_breaks,
                              .wanted = {0, 1},
                              .marked_data[2] = 1,
                              .marked_code = {1 << 4},
                              .marked_targets = {1 << 11}};
    uint32_t seen = 0;
    rig_t *rig = rig_open(EAGER, NULL);
    rsp_observe(rig->rsp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION), note_pc, &seen);
    rsp_set_filter(rig->rsp, &filter);
    rig_run(rig, WORDS(LW(1, 12, 0), SW(1, 13, 0), J(16), NOP, NOP, BNE(0, 0, 1), BNE(0, 0, 1), NOP,
                       NOP, J(44), NOP, BNE(0, 0, 1), NOP));
    cr_expect_eq(seen, 1 << 1 | 1 << 4 | 1 << 6 | 1 << 9 | 1 << 13);
    cr_expect_eq(filter.branch_pc, 44);
    rig_close(rig);
}

typedef struct {
    rcpsim_filter_t filter;
    rig_t *rig;
    uint64_t random, digest, picks;
} picker_t;

static void tag_at_random(uint32_t word, uint64_t tags[2])
{
    uint64_t seed = word;
    tags[word % 2] = (uint64_t)1 << test_random(&seed) % 64;
    tags[1 - word % 2] = 0;
}

static void change_picks(picker_t *picker)
{
    rcpsim_filter_t *filter = &picker->filter;
    uint32_t roll = test_random(&picker->random);
    memset(filter, 0, offsetof(rcpsim_filter_t, branch_cycle));
    filter->tag = tag_at_random;
    filter->wanted[roll % 2] = (uint64_t)1 << roll / 2 % 64;
    filter->marked_code[roll / 128 % 2] = (uint64_t)1 << roll / 256 % 64;
    filter->marked_targets[roll % 2] = 0x1111111111111111u << roll / 8 % 4;
    for (uint32_t i = 0; i < 3; i++) {
        filter->marked_data[(test_random(&picker->random) % 32 - 8) % sizeof filter->marked_data] =
            1;
    }
}

static void digest_event(void *user, const rcpsim_event_t *event)
{
    picker_t *picker = user;
    picker->digest = picker->digest * 1000003 + event->cycle * 64 + event->kind;
    if (event->kind == RCPSIM_EVENT_INSTRUCTION) {
        rcpsim_rsp_registers_t registers = rig_registers(picker->rig);
        picker->digest += picker->filter.branch_cycle << 16 | picker->filter.branch_pc;
        for (size_t i = 0; i < sizeof registers; i++) {
            picker->digest = picker->digest * 1000003 + ((const uint8_t *)&registers)[i];
        }
        picker->picks++;
        change_picks(picker);
    }
}

static picker_t pick_at_random(path_t path, uint64_t seed)
{
    picker_t picker = {.rig = rig_open(path, NULL), .random = seed};
    rsp_t *rsp = picker.rig->rsp;
    change_picks(&picker);
    program_load_random(picker.rig, seed % 3, seed);
    rsp_observe(
        rsp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST),
        digest_event, &picker);
    rsp_set_filter(rsp, &picker.filter);
    rsp_start(rsp, 0);
    rsp_run(rsp, CYCLES);
    rig_close(picker.rig);
    return picker;
}

Test(filter, shows_the_same_events_and_registers_in_translated_code)
{
    uint64_t picks = 0;
    for (uint64_t seed = 1; seed <= 3 * (uint64_t)SEEDS; seed++) {
        picker_t interpreted = pick_at_random(PORTABLE, seed);
        cr_expect_eq(pick_at_random(EAGER, seed).digest, interpreted.digest, "seed %d", (int)seed);
        picks += interpreted.picks;
    }
    cr_expect_gt(picks, 30 * (uint64_t)SEEDS);
}
