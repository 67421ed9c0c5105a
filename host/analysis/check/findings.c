/* Recording and folding findings. */
#include "host/analysis/check/checker.h"

#include <rcpsim/rom.h>

#include <stdio.h>
#include <sys/param.h>

bool check_enabled(const check_context_t *context, uint32_t check)
{
    return context->slots[check].severity != RCPSIM_SEVERITY_OFF;
}

bool rcpsim_checker_has_given_up(const rcpsim_checker_t *checker)
{
    return checker->given_up;
}

/* The last place is kept for a finding of full severity, which milder ones must not hide. */
static rcpsim_finding_t *finding_to_fold_into(const check_slot_t *slot, uint64_t key, bool mild)
{
    for (uint32_t i = 0; i < slot->count; i++) {
        if (slot->keys[i] == key) {
            return slot->findings[i];
        }
    }
    return slot->count + mild >= RCPSIM_FINDINGS_PER_CHECK ? slot->findings[slot->count - 1] : NULL;
}

/* The RDP's events can arrive late, so a new finding is not always the last. */
static void insert_in_order(rcpsim_checker_t *checker, rcpsim_finding_t *finding)
{
    size_t place = checker->finding_count++;
    for (; place > 0 && checker->in_order[place - 1]->site.cycle > finding->site.cycle; place--) {
        checker->in_order[place] = checker->in_order[place - 1];
    }
    checker->in_order[place] = finding;
}

static void locate(const check_context_t *context, const rcpsim_site_t *site, rcpsim_place_t *place)
{
    if (site->has_pc) {
        rcpsim_symbols_locate(check_symbols(context), site->pc, site->code_origin, place);
    }
    rcpsim_symbol_t symbol;
    if (site->has_cpu_pc &&
        rcpsim_symbols_at_rdram(check_symbols(context), site->cpu_pc, &symbol)) {
        place->function = place->label = symbol.name;
        place->function_offset = place->label_offset = (site->cpu_pc & 0x1FFFFFFF) - symbol.value;
    }
}

void check_report(check_context_t *context, const check_occurrence_t *occurrence,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    check_vreport(context, occurrence, format, arguments);
    va_end(arguments);
}

void check_vreport(check_context_t *context, const check_occurrence_t *occurrence,
                   const char *format, va_list arguments)
{
    check_slot_t *slot = &context->slots[occurrence->check];
    if (slot->severity == RCPSIM_SEVERITY_OFF || context->checker->given_up) {
        return;
    }
    const rcpsim_site_t *site =
        occurrence->site ? occurrence->site
                         : &(rcpsim_site_t){.cycle = rcpsim_console_cycle(context->console)};
    if (slot->accepted_count) {
        rcpsim_place_t place = {0};
        locate(context, site, &place);
        if (check_is_accepted(slot, site, &place)) {
            context->checker->accepted++;
            return;
        }
    }
    bool mild = occurrence->milder && !slot->chosen;
    rcpsim_severity_t severity = mild ? occurrence->milder : slot->severity;
    context->checker->given_up = occurrence->final && severity == RCPSIM_SEVERITY_ERROR;
    if (check_fold_into_cause(context, occurrence, site, severity)) {
        return;
    }
    rcpsim_finding_t *finding = finding_to_fold_into(slot, occurrence->key, mild);
    if (!finding) {
        finding = &context->checker->findings[context->checker->finding_count];
        slot->keys[slot->count] = occurrence->key;
        slot->findings[slot->count++] = finding;
        finding->check = &context->group->checks[occurrence->check];
        finding->severity = severity;
        finding->advice = occurrence->advice ? occurrence->advice : finding->check->advice;
        finding->site = *site;
        finding->frame = rcpsim_console_frame(context->console);
        finding->has_slack = occurrence->has_slack;
        finding->slack_cycles = occurrence->slack_cycles;
        if (occurrence->earlier && occurrence->earlier_event) {
            finding->earlier_event = occurrence->earlier_event;
            finding->earlier = *occurrence->earlier;
        }
        locate(context, &finding->site, &finding->place);
        locate(context, &finding->earlier, &finding->earlier_place);
        check_name_place(finding);
        if (occurrence->reproduce) {
            snprintf(finding->reproduce, sizeof finding->reproduce, "%s", occurrence->reproduce);
        }
        vsnprintf(finding->message, sizeof finding->message, format, arguments);
        insert_in_order(context->checker, finding);
    }
    finding->count++;
    finding->last_cycle = site->cycle;
    finding->slack_cycles = MIN(finding->slack_cycles, occurrence->slack_cycles);
    finding->wasted_cycles += occurrence->wasted_cycles;
    finding->spoiled_pixels += occurrence->spoiled_pixels;
    check_note_cause(context, finding, occurrence, site);
}

uint64_t rcpsim_checker_accepted(const rcpsim_checker_t *checker)
{
    return checker->accepted;
}

const rcpsim_finding_t *rcpsim_checker_finding(const rcpsim_checker_t *checker, size_t index)
{
    return index < checker->finding_count ? checker->in_order[index] : NULL;
}

size_t rcpsim_checker_count(const rcpsim_checker_t *checker, rcpsim_severity_t severity)
{
    size_t count = 0;
    for (size_t i = 0; i < checker->finding_count; i++) {
        count += checker->findings[i].severity == severity;
    }
    return count;
}
