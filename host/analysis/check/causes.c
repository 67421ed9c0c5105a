/* Folds away the findings that merely follow from an earlier mistake. */
#include "host/analysis/check/checker.h"

#include <string.h>
#include <sys/param.h>

#define RUNNING UINT64_MAX

void check_note_cause(const check_context_t *context, rcpsim_finding_t *finding,
                      const check_occurrence_t *occurrence, const rcpsim_site_t *site)
{
    check_spoils_t spoils = occurrence->spoils;
    rcpsim_checker_t *checker = context->checker;
    bool one_command = spoils == CHECK_SPOILS_COMMAND;
    if (!spoils || (one_command && !site->has_command)) {
        return;
    }
    for (size_t i = 0; i < checker->cause_count; i++) {
        const check_cause_t *cause = &checker->causes[i];
        if (cause->finding == finding && cause->end_command == RUNNING && cause->spoils >= spoils &&
            spoils != CHECK_SPOILS_OUTCOME) {
            return;
        }
    }
    if (checker->cause_count == CHECK_CAUSES_MAX) {
        size_t oldest = 0;
        while (oldest < CHECK_CAUSES_MAX - 1 && checker->causes[oldest].end_command == RUNNING) {
            oldest++;
        }
        memmove(&checker->causes[oldest], &checker->causes[oldest + 1],
                (--checker->cause_count - oldest) * sizeof *checker->causes);
    }
    uint64_t first = site->has_command ? site->command_index : check_commands_so_far(context);
    checker->causes[checker->cause_count++] =
        (check_cause_t){.finding = finding,
                        .stage = context->group->stage,
                        .spoils = spoils,
                        .fixed = context->slots[occurrence->check].chosen,
                        .cycle = site->cycle,
                        .has_command = site->has_command,
                        .command = first,
                        .end_command = one_command ? first + 1 : RUNNING};
}

void check_end_causes(rcpsim_checker_t *checker, uint64_t commands)
{
    for (size_t i = 0; i < checker->cause_count; i++) {
        if (checker->causes[i].end_command == RUNNING) {
            checker->causes[i].end_command = commands;
        }
    }
}

/* The RDP runs behind the list, so where there is a command, that tells and the time does not. */
static bool reaches(const check_cause_t *cause, check_stage_t stage, const rcpsim_site_t *site)
{
    if (cause->spoils == CHECK_SPOILS_OUTCOME && stage != CHECK_STAGE_OUTCOME) {
        return site->has_command && site->command_index == cause->command && cause->has_command;
    }
    if (site->has_command && cause->stage != CHECK_STAGE_RSP) {
        return site->command_index >= cause->command && site->command_index < cause->end_command;
    }
    return cause->end_command == RUNNING && site->cycle >= cause->cycle;
}

static void add_consequence(rcpsim_finding_t *finding, const rcpsim_check_t *check)
{
    uint32_t i = 0;
    while (i < finding->consequence_count && finding->consequences[i].check != check) {
        i++;
    }
    if (i < RCPSIM_CONSEQUENCES_MAX) {
        finding->consequence_count += i == finding->consequence_count;
        finding->consequences[i].check = check;
        finding->consequences[i].count++;
    }
}

bool check_fold_into_cause(const check_context_t *context, const check_occurrence_t *occurrence,
                           const rcpsim_site_t *site, rcpsim_severity_t severity)
{
    const rcpsim_checker_t *checker = context->checker;
    const rcpsim_check_t *check = &context->group->checks[occurrence->check];
    check_stage_t stage = context->group->stage;
    for (size_t i = 0; i < checker->cause_count && !occurrence->apart; i++) {
        const check_cause_t *cause = &checker->causes[i];
        rcpsim_finding_t *finding = cause->finding;
        bool spreads = stage + (cause->spoils == CHECK_SPOILS_STAGE) > cause->stage &&
                       finding->check != check && (finding->severity >= severity || !cause->fixed);
        if (spreads && (reaches(cause, stage, site) ||
                        (occurrence->earlier && reaches(cause, stage, occurrence->earlier)))) {
            add_consequence(finding, check);
            finding->severity = MAX(finding->severity, severity);
            return true;
        }
    }
    return false;
}
