/* The advice in words. */
#include "fifo/output.h"

#include "cli/cli.h"

static const char *const timing_names[RCPSIM_FIFO_TIMINGS] = {
    "with the RDP at its modelled speed", "with the RDP at half speed",
    "with the RDP at double speed", "at the slow end of the constants' ranges",
    "at the fast end of the constants' ranges"};

own_fifo_t fifo_judge_own(const fifo_report_t *report, size_t task)
{
    const rcpsim_fifo_result_t *result = &report->result;
    const rcpsim_fifo_trial_t *own = result->own_at[task];
    if (own[0].size == 0) {
        return OWN_FIFO_NONE;
    }
    bool under_least = false;
    for (size_t timing = 0; timing < RCPSIM_FIFO_TIMINGS; timing++) {
        if (!rcpsim_fifo_trial_works(&own[timing])) {
            return timing == 0 ? OWN_FIFO_FAILS : OWN_FIFO_FAILS_AT_OTHER_SPEED;
        }
        for (size_t i = 0; i < result->size_count; i++) {
            const rcpsim_fifo_trial_t *trial = &rcpsim_fifo_sweep_at(result, timing)->trials[i];
            under_least |= trial->size >= own[0].size && !rcpsim_fifo_trial_works(trial);
        }
    }
    if (under_least) {
        return OWN_FIFO_UNDER_LEAST;
    }
    return own[0].size < result->documented_minimum ? OWN_FIFO_UNDER_DOCUMENTED : OWN_FIFO_SAFE;
}

const rcpsim_fifo_trial_t *fifo_recommended_at(const fifo_report_t *report, size_t timing)
{
    const rcpsim_fifo_result_t *result = &report->result;
    for (size_t i = 0; i < result->size_count; i++) {
        if (rcpsim_fifo_sweep_at(result, timing)->trials[i].size ==
            result->sweeps[0].recommended_size) {
            return &rcpsim_fifo_sweep_at(result, timing)->trials[i];
        }
    }
    return NULL;
}

static bool safe_at(const fifo_report_t *report, size_t timing)
{
    uint32_t least = rcpsim_fifo_sweep_at(&report->result, timing)->least_size;
    return least != 0 && least <= report->result.sweeps[0].recommended_size;
}

static bool advice_holds_at(const fifo_report_t *report, size_t timing)
{
    const rcpsim_fifo_trial_t *trial = fifo_recommended_at(report, timing);
    return trial && trial->fast && safe_at(report, timing);
}

bool fifo_advice_holds(const fifo_report_t *report)
{
    bool holds = true;
    for (size_t timing = 1; timing < RCPSIM_FIFO_TIMINGS; timing++) {
        holds &= advice_holds_at(report, timing);
    }
    return holds;
}

static void print_least(const rcpsim_fifo_result_t *result)
{
    const rcpsim_fifo_sweep_t *sweep = &result->sweeps[0];
    bool lucky = false;
    for (size_t i = 0; sweep->trials[i].size < sweep->least_size; i++) {
        lucky |= rcpsim_fifo_trial_works(&sweep->trials[i]);
    }
    printf("Least size:   0x%x. Every size tried from there up works", sweep->least_size);
    if (sweep->least_size == sweep->trials[0].size) {
        fputs(", and none smaller was tried", stdout);
    }
    puts(lucky ? "; some smaller ones do by luck." : ".");
}

static void print_recommended(const rcpsim_fifo_result_t *result)
{
    const rcpsim_fifo_sweep_t *sweep = &result->sweeps[0];
    if (sweep->recommended_size == 0) {
        puts("Recommended:  none of the sizes tried is both allowed and within 1% of the best "
             "time.");
    } else {
        printf("Recommended:  0x%x (%s bytes), the smallest within 1%% of the best time.\n",
               sweep->recommended_size, cli_count(sweep->recommended_size).text);
    }
    if (result->documented_minimum != 0) {
        printf("              The microcode's documented minimum is 0x%x.\n",
               result->documented_minimum);
    } else {
        puts("              No minimum is known for this microcode: other lists may need more.");
    }
    if (sweep->no_wait_size > sweep->recommended_size) {
        printf("              From 0x%x the RSP hardly waits, which frees it early for other "
               "tasks.\n",
               sweep->no_wait_size);
    }
}

static void print_other_timings(const fifo_report_t *report)
{
    const rcpsim_fifo_result_t *result = &report->result;
    if (rcpsim_job_settings(report->jobs[0])->timing.model == RCPSIM_TIMING_IDEAL) {
        puts("RDP speed:    ideal timing gives the RDP no time, so this is no advice for a "
             "console.");
        return;
    }
    if (fifo_advice_holds(report)) {
        puts("RDP speed:    the advice holds with the RDP at half and at double speed,\n           "
             "   and at both ends of the constants' ranges.");
        return;
    }
    const char *heading = "RDP speed:";
    for (size_t timing = 1; timing < RCPSIM_FIFO_TIMINGS; timing++, heading = "") {
        const rcpsim_fifo_sweep_t *sweep = rcpsim_fifo_sweep_at(result, timing);
        printf("%-14s%s the advice ", heading, timing_names[timing]);
        if (advice_holds_at(report, timing)) {
            puts("holds.");
        } else if (safe_at(report, timing)) {
            puts("is safe, but over 1% slower than the best size.");
        } else if (sweep->least_size != 0) {
            printf("is NOT safe: the least size is then 0x%x.\n", sweep->least_size);
        } else {
            puts("is NOT safe: the largest size tried fails.");
        }
    }
    if (result->robust_size != 0) {
        printf("              0x%x is safe and within 1%% at all five timings.\n",
               result->robust_size);
    }
}

static void print_waits(const rcpsim_fifo_result_t *result, const rcpsim_fifo_trial_t *own)
{
    const rcpsim_fifo_trial_t *best = own;
    for (size_t i = 0; i < result->size_count; i++) {
        const rcpsim_fifo_trial_t *trial = &result->sweeps[0].trials[i];
        if (rcpsim_fifo_trial_works(trial) && 100 * trial->wait_cycles < 99 * best->wait_cycles) {
            best = trial;
        }
    }
    if (own->wait_cycles == 0) {
        puts("              With it the RSP never waits for the RDP.");
        return;
    }
    printf("              With it the RSP waits for the RDP for %s cycles a picture",
           cli_count(own->wait_cycles / result->pictures).text);
    if (best != own) {
        printf("; with 0x%x, %s.\n", best->size,
               cli_count(best->wait_cycles / result->pictures).text);
    } else if (result->is_queue) {
        puts(",\n              and no size tried helps: it also waits at full syncs and for "
             "blocks.");
    } else {
        puts(",\n              and no size tried helps.");
    }
}

static void print_safe_own(const fifo_report_t *report, const rcpsim_fifo_trial_t *own)
{
    printf("0x%x is safe, and takes %s cycles", own->size, cli_count(own->cycles).text);
    /* With several tasks the sweep has only their sum. */
    const rcpsim_fifo_trial_t *advised =
        report->job_count == 1 ? fifo_recommended_at(report, 0) : NULL;
    if (advised && 100 * own->cycles > 101 * advised->cycles) {
        printf(": %.0f%% more than the recommended size",
               cli_percent(own->cycles - advised->cycles, advised->cycles));
    }
    puts(".");
    if (report->result.pictures > 0) {
        print_waits(&report->result, own);
    }
}

static void print_own(const fifo_report_t *report, size_t task)
{
    const rcpsim_fifo_trial_t *own = report->result.own_at[task];
    fputs("Own size:     ", stdout);
    if (report->job_count > 1) {
        printf("%s: ", cli_safe(rcpsim_job_name(report->jobs[task])).text);
    }
    size_t timing = 0;
    switch (fifo_judge_own(report, task)) {
    case OWN_FIFO_NONE: puts("the task has no FIFO of its own."); break;
    case OWN_FIFO_FAILS:
    case OWN_FIFO_FAILS_AT_OTHER_SPEED:
        while (timing + 1 < RCPSIM_FIFO_TIMINGS && rcpsim_fifo_trial_works(&own[timing])) {
            timing++;
        }
        printf("0x%x is NOT safe: %s, %s.\n", own->size,
               own[timing].corruption ? own[timing].corruption
                                      : rcpsim_fifo_trial_name(&own[timing]),
               timing_names[timing]);
        break;
    case OWN_FIFO_UNDER_LEAST:
        printf("0x%x is NOT safe: it works here, but sizes as large fail in the sweep.\n",
               own->size);
        break;
    case OWN_FIFO_UNDER_DOCUMENTED:
        printf("0x%x is NOT safe: it works here, but is under the documented minimum.\n",
               own->size);
        break;
    case OWN_FIFO_SAFE: print_safe_own(report, own);
    }
}

static void print_xbus(const fifo_report_t *report)
{
    const rcpsim_fifo_xbus_t *xbus = &report->result.xbus;
    const rcpsim_fifo_trial_t *advised = fifo_recommended_at(report, 0);
    printf("XBUS:         %s%s cycles", xbus->rsp_cycles ? "" : "about ",
           cli_count(xbus->cycles).text);
    if (advised) {
        printf(", %+.1f%% on the recommended size",
               cli_percent(xbus->cycles, advised->cycles) - 100);
    }
    if (xbus->rsp_cycles) {
        printf(", measured with s2dex2-xbus.\n"
               "              It needs no FIFO, but holds the RSP for %s of them.\n",
               cli_count(xbus->rsp_cycles).text);
    } else {
        puts(", estimated from a FIFO as small.\n"
             "              An XBUS build would need no FIFO, but hold the RSP nearly to the end.");
    }
}

void fifo_print_verdict(const fifo_report_t *report)
{
    const rcpsim_fifo_result_t *result = &report->result;
    if (result->sweeps[0].least_size == 0) {
        puts("No advice: the largest size tried does not work.");
    } else {
        print_least(result);
        print_recommended(result);
    }
    if (result->sweeps[0].recommended_size != 0) {
        print_other_timings(report);
    }
    for (size_t task = 0; task < report->job_count; task++) {
        print_own(report, task);
    }
    if (result->xbus.cycles > 0) {
        print_xbus(report);
    }
}
