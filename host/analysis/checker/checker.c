/* Attaches the groups of checks to a console, and passes them its events. */
#include "host/analysis/check/checker.h"
#include "host/analysis/check/groups.h"
#include "host/analysis/checker/catalogue.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    rcpsim_checker_t *checker = user;
    if (event->kind == RCPSIM_EVENT_TASK_START) {
        rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &checker->task, NULL);
        for (size_t i = 0; i < checker->group_count; i++) {
            checker->contexts[i].task = &checker->task;
        }
        if (checker->task.type != RCPSIM_TASK_AUDIO &&
            !(checker->task.flags & RCPSIM_TASK_YIELDED)) {
            rcpsim_tracker_summary_t summary;
            rcpsim_tracker_summary(checker->tracker, &summary);
            checker->earlier_surprises = summary.surprises;
            check_end_causes(checker, summary.commands);
        }
    }
    for (check_context_t **context = checker->listeners[event->kind]; *context; context++) {
        (*context)->group->observe(*context, event);
    }
}

static bool is_active(const check_context_t *context)
{
    if (context->group->needs_rom && !check_is_rom(context)) {
        return false;
    }
    for (uint32_t check = 0; check < context->group->check_count; check++) {
        if (check_enabled(context, check)) {
            return true;
        }
    }
    return false;
}

static rcpsim_result_t subscribe(rcpsim_checker_t *checker, rcpsim_error_t *error)
{
    rcpsim_event_mask_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START);
    for (uint32_t kind = 0; kind < RCPSIM_EVENT_KIND_COUNT; kind++) {
        check_context_t **listener = checker->listeners[kind];
        for (size_t i = 0; i < checker->group_count; i++) {
            check_context_t *context = &checker->contexts[i];
            if ((context->group->events & RCPSIM_EVENT_BIT(kind)) && is_active(context)) {
                *listener++ = context;
                kinds |= RCPSIM_EVENT_BIT(kind);
            }
        }
        *listener = NULL;
    }
    rcpsim_result_t result =
        rcpsim_console_observe(checker->console, kinds, observe, checker, error);
    check_context_t **steppers = checker->listeners[RCPSIM_EVENT_INSTRUCTION];
    rcpsim_console_filter(checker->console, observe, checker,
                          steppers[0] && !steppers[1] ? steppers[0]->filter : NULL);
    return result;
}

static bool add_groups(rcpsim_checker_t *checker, const rcpsim_job_t *job)
{
    size_t check_count = 1;
    while (rcpsim_check_at(check_count)) {
        check_count++;
    }
    size_t most_findings = check_count * RCPSIM_FINDINGS_PER_CHECK;
    checker->slots = calloc(check_count, sizeof *checker->slots);
    checker->findings = calloc(most_findings, sizeof *checker->findings);
    checker->in_order = calloc(most_findings, sizeof(rcpsim_finding_t *));
    if (!checker->slots || !checker->findings || !checker->in_order) {
        return false;
    }
    checker->slot_count = check_count;
    check_slot_t *slot = checker->slots;
    const check_group_t *group;
    while ((group = check_group_at(checker->group_count))) {
        void *state = calloc(1, group->state_size + 1);
        if (!state) {
            return false;
        }
        check_context_t *context = &checker->contexts[checker->group_count++];
        *context = (check_context_t){.state = state,
                                     .console = checker->console,
                                     .job = job,
                                     .checker = checker,
                                     .group = group,
                                     .slots = slot};
        for (size_t i = 0; i < group->check_count; i++) {
            slot++->severity = group->checks[i].severity;
        }
    }
    for (size_t i = 0; i < checker->group_count; i++) {
        if (checker->contexts[i].group->start) {
            checker->contexts[i].group->start(&checker->contexts[i]);
        }
    }
    return true;
}

rcpsim_result_t rcpsim_checker_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                    const rcpsim_tracker_options_t *tracking,
                                    rcpsim_checker_t **checker, rcpsim_error_t *error)
{
    *checker = NULL;
    rcpsim_checker_t *made = calloc(1, sizeof *made);
    if (!made) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    made->console = console;
    rcpsim_result_t result = rcpsim_tracker_open(console, job, tracking, &made->tracker, error);
    if (result == RCPSIM_OK) {
        result = add_groups(made, job) ? subscribe(made, error)
                                       : rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    if (result == RCPSIM_OK) {
        *checker = made;
    } else {
        rcpsim_checker_close(made);
    }
    return result;
}

void rcpsim_checker_close(rcpsim_checker_t *checker)
{
    if (!checker) {
        return;
    }
    rcpsim_console_observe(checker->console, 0, observe, checker, NULL);
    for (size_t i = 0; i < checker->group_count; i++) {
        check_context_t *context = &checker->contexts[i];
        if (context->group->release) {
            context->group->release(context);
        }
        free(context->state);
    }
    rcpsim_tracker_close(checker->tracker);
    for (size_t i = 0; i < checker->slot_count; i++) {
        check_slot_t *slot = &checker->slots[i];
        while (slot->accepted_count) {
            free(slot->accepted[--slot->accepted_count]);
        }
        free((void *)slot->accepted);
    }
    free(checker->slots);
    free(checker->findings);
    free(checker->in_order);
    free(checker);
}

rcpsim_result_t rcpsim_checker_set_severity(rcpsim_checker_t *checker, const char *name,
                                            rcpsim_severity_t severity, rcpsim_error_t *error)
{
    if (severity > RCPSIM_SEVERITY_ERROR) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%d is not a severity", severity);
    }
    bool all = !strcasecmp(name, "all"), found = false;
    const rcpsim_check_t *check;
    for (size_t i = 0; (check = rcpsim_check_at(i)); i++) {
        if (all || !strcasecmp(name, check->name)) {
            checker->slots[i].severity = severity;
            checker->slots[i].chosen = true;
            found = true;
        }
    }
    return found ? subscribe(checker, error)
                 : rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no check named '%s'", name);
}

rcpsim_result_t rcpsim_checker_accept(rcpsim_checker_t *checker, const char *text,
                                      rcpsim_error_t *error)
{
    size_t length = strcspn(text, "@");
    if (!text[length] || !text[length + 1]) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "'%s' should be CHECK@PLACE", text);
    }
    const rcpsim_check_t *check;
    for (size_t i = 0; (check = rcpsim_check_at(i)); i++) {
        if (strncasecmp(text, check->name, length) != 0 || check->name[length]) {
            continue;
        }
        check_slot_t *slot = &checker->slots[i];
        char *place = strdup(text + length + 1);
        if (!place || !array_grow((void *)&slot->accepted, slot->accepted_count, sizeof place)) {
            free(place);
            return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
        }
        slot->accepted[slot->accepted_count++] = place;
        return RCPSIM_OK;
    }
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no check named '%.*s'", (int)length,
                       text);
}

rcpsim_result_t rcpsim_checker_assert(rcpsim_checker_t *checker, const char *assertion,
                                      rcpsim_error_t *error)
{
    return check_add_assertion(check_context_of(checker, &check_assertion_group), assertion, error);
}

rcpsim_result_t rcpsim_checker_stress(rcpsim_checker_t *checker, uint32_t runs, uint32_t seed,
                                      rcpsim_error_t *error)
{
    return check_stress(check_context_of(checker, &check_stress_group), runs, seed, error);
}

void rcpsim_checker_finish(rcpsim_checker_t *checker, rcpsim_status_t status)
{
    for (check_stage_t stage = 0; stage <= CHECK_STAGE_OUTCOME; stage++) {
        for (size_t i = 0; i < checker->group_count; i++) {
            check_context_t *context = &checker->contexts[i];
            if (context->group->stage == stage && context->group->finish && is_active(context)) {
                context->group->finish(context, status);
            }
        }
    }
}
