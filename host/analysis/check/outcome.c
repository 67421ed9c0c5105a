/* A run that did not finish, as a finding. The RDP's checks report its hangs. */
#include "host/analysis/check/groups.h"

#include <rcpsim/util/array.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CHECK_ASSERT, CHECK_DEADLOCK, CHECK_CYCLE_LIMIT };

static const rcpsim_check_t catalogue[] = {
    [CHECK_ASSERT] = {"assert", RCPSIM_SEVERITY_ERROR,
                      "The microcode stops on one of its own assertions",
                      "The source line says what was expected. `rcpsim run` shows the command's "
                      "fields and those before it."},
    [CHECK_DEADLOCK] = {"deadlock", RCPSIM_SEVERITY_ERROR,
                        "A chip waits for something that will never happen",
                        "Look for a FIFO that is too small, a wait for the RDP with no full sync "
                        "sent, or a signal that only the CPU sets."},
    [CHECK_CYCLE_LIMIT] = {"cycle-limit", RCPSIM_SEVERITY_ERROR,
                           "The run is still going at the cycle limit",
                           "Look for a loop that never ends, or raise --max-cycles."},
};

typedef struct {
    uint64_t halt_cycle, task_cycle; /* the latest of each */
} outcome_t;

static void report_assertion(check_context_t *context, const rcpsim_report_t *report)
{
    const rcpsim_symbols_t *symbols = check_symbols(context);
    rcpsim_assertion_t assertion = {.place.pc = report->rsp.pc};
    bool libdragon = rcpsim_libdragon_assertion_read(context->console, symbols, &assertion);
    if (!libdragon) {
        rcpsim_assertion_read(context->console, context->task, symbols, &assertion);
    }
    uint64_t cycle = rcpsim_console_cycle(context->console);
    uint64_t halt_cycle = ((const outcome_t *)context->state)->halt_cycle;
    rcpsim_site_t site =
        check_rsp_site(context, halt_cycle ? halt_cycle : cycle, assertion.place.pc);
    if (assertion.has_command &&
        (!site.has_command || site.command_address != assertion.command.address)) {
        /* The microcode's own word on where it was counts for more than the tracker's. */
        rcpsim_site_t told = check_list_site(&assertion.command);
        told.cycle = site.cycle;
        told.has_pc = true;
        told.pc = site.pc;
        told.code_origin = site.code_origin;
        site = told;
    }
    char code[32] = "";
    if (assertion.code || libdragon) {
        snprintf(code, sizeof code, libdragon ? " 0x%04X" : " %u", assertion.code);
    }
    const char *sentence = assertion.sentence ? assertion.sentence : "";
    size_t length = strlen(sentence);
    check_report(
        context, &(check_occurrence_t){.check = CHECK_ASSERT, .site = &site, .apart = true},
        "%s%s%s%s%s failed%s%.*s", libdragon ? "libdragon assertion" : "Assertion", code,
        assertion.name ? " (" : "", assertion.name ? assertion.name : "", assertion.name ? ")" : "",
        length ? ": " : "", (int)(length - (length && sentence[length - 1] == '.')), sentence);
}

static void report_deadlock(check_context_t *context, const rcpsim_report_t *report,
                            const rcpsim_site_t *site)
{
    check_occurrence_t occurrence = {.check = CHECK_DEADLOCK, .site = site};
    if (!site) {
        check_report(context, &occurrence, "The RDP is frozen with commands left to run");
        return;
    }
    char polled[RCPSIM_FINDING_TEXT_SIZE] = "";
    for (rcpsim_register_t index = 0; index <= RCPSIM_DPC_STATUS; index++) {
        size_t used = strlen(polled);
        if (report->rsp.polled_registers >> index & 1) {
            snprintf(polled + used, sizeof polled - used, "%s%s (0x%X)", used ? " and " : "",
                     rcpsim_register_name(index), rcpsim_console_peek(context->console, index));
        }
    }
    check_report(context, &occurrence, "The RSP polls %s, which nothing will change", polled);
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    outcome_t *outcome = context->state;
    *(event->kind == RCPSIM_EVENT_RSP_HALT ? &outcome->halt_cycle : &outcome->task_cycle) =
        event->cycle;
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    const outcome_t *outcome = context->state;
    rcpsim_report_t report;
    rcpsim_console_report(context->console, &report);
    bool running = !(rcpsim_console_peek(context->console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED);
    rcpsim_site_t site =
        check_rsp_site(context, rcpsim_console_cycle(context->console), report.rsp.pc);
    if (status == RCPSIM_ASSERT) {
        report_assertion(context, &report);
    } else if (status == RCPSIM_DEADLOCK) {
        report_deadlock(context, &report, running ? &site : NULL);
    } else if (check_is_rom(context) && running && outcome->task_cycle > outcome->halt_cycle &&
               check_is_lasting(context, outcome->task_cycle)) {
        /* The CPU goes on, so the run itself does not end. */
        check_report(context, &(check_occurrence_t){.check = CHECK_DEADLOCK, .site = &site},
                     "The task that began at cycle %" PRIu64 " never ends", outcome->task_cycle);
    } else if (check_is_rom(context) && status == RCPSIM_CYCLE_LIMIT) {
        check_occurrence_t occurrence = {
            .check = CHECK_CYCLE_LIMIT,
            .advice =
                "For a program that keeps one image, use --seconds. Else raise --max-cycles."};
        check_report(context, &occurrence,
                     "The chosen frames have not ended after %" PRIu64 " cycles", report.cycles);
    } else if (status == RCPSIM_CYCLE_LIMIT) {
        check_report(
            context,
            &(check_occurrence_t){.check = CHECK_CYCLE_LIMIT, .site = running ? &site : NULL},
            "%s after %" PRIu64 " cycles",
            running ? "The RSP is still running" : "DMA or the RDP is still busy", report.cycles);
    }
}

const check_group_t check_outcome_group = {
    .stage = CHECK_STAGE_OUTCOME,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(outcome_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START),
    .observe = observe,
    .finish = finish,
};
