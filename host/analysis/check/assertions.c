/* The user's own assertions, which the simulator tests with no change to the microcode. */
#include "host/analysis/check/condition.h"
#include "host/analysis/check/groups.h"

#include <rcpsim/util/array.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHECK_CONDITION, CHECK_UNREACHED };

static const rcpsim_check_t catalogue[] = {
    [CHECK_CONDITION] = {"assert-condition", RCPSIM_SEVERITY_ERROR,
                         "A condition given with --assert is false",
                         "Stop there with `rcpsim debug`, and step back to where the value was "
                         "made."},
    [CHECK_UNREACHED] = {"assert-unreached", RCPSIM_SEVERITY_WARNING,
                         "The place of an --assert never ran, so it tested nothing",
                         "Check the label, or use an input that reaches it."},
};

#define LABEL_MAX 127

typedef struct {
    char label[LABEL_MAX + 1];
    uint32_t pc, overlay; /* RCPSIM_NO_OVERLAY for any */
    bool reached, failed;
    condition_t condition;
} assertion_t;

typedef struct {
    uint32_t count;
    assertion_t assertions[RCPSIM_ASSERTIONS_MAX];
} assertions_t;

static bool find_place(const rcpsim_symbols_t *symbols, assertion_t *assertion)
{
    const char *label = assertion->label;
    if (isdigit((unsigned char)*label)) {
        char *end;
        unsigned long address = strtoul(label, &end, tolower(label[1]) == 'x' ? 16 : 10);
        assertion->pc = address % RCPSIM_SP_MEMORY_SIZE;
        assertion->overlay = RCPSIM_NO_OVERLAY;
        bool in_imem = address < 0x2000 || (address & ~0xA0000FFFul) == RCPSIM_IMEM;
        return !*end && in_imem && address % 4 == 0;
    }
    rcpsim_place_t place;
    if (!rcpsim_symbols_find_code(symbols, label, &place)) {
        return false;
    }
    assertion->pc = place.pc;
    assertion->overlay = place.overlay;
    return true;
}

static rcpsim_result_t parse(const rcpsim_symbols_t *symbols, const char *text,
                             assertion_t *assertion, rcpsim_error_t *error)
{
    text += strspn(text, " \t");
    const char *colon = strchr(text, ':');
    if (!colon) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "it is not of the form LABEL: CONDITION");
    }
    int length = (int)(colon - text);
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    snprintf(assertion->label, sizeof assertion->label, "%.*s", length, text);
    if (length > LABEL_MAX || !find_place(symbols, assertion)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "'%s' is not a label or an instruction's address", assertion->label);
    }
    rcpsim_place_t place;
    bool placed = rcpsim_symbols_find_code(symbols, assertion->label, &place);
    return condition_parse(colon + 1 + strspn(colon + 1, " \t"), symbols, placed ? &place : NULL,
                           &assertion->condition, error);
}

rcpsim_result_t check_add_assertion(check_context_t *context, const char *text,
                                    rcpsim_error_t *error)
{
    assertions_t *state = context->state;
    if (state->count == RCPSIM_ASSERTIONS_MAX) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "there are more than %d assertions",
                           RCPSIM_ASSERTIONS_MAX);
    }
    assertion_t *assertion = &state->assertions[state->count];
    rcpsim_error_t cause;
    if (parse(check_symbols(context), text, assertion, &cause) != RCPSIM_OK) {
        return rcpsim_fail(error, cause.code, "assertion '%.200s': %s", text, cause.message);
    }
    state->count++;
    rcpsim_console_watch(context->console, assertion->pc, true);
    return RCPSIM_OK;
}

static bool applies(const check_context_t *context, const assertion_t *assertion, uint32_t pc)
{
    if (assertion->pc != pc || assertion->overlay == RCPSIM_NO_OVERLAY) {
        return assertion->pc == pc;
    }
    rcpsim_place_t place;
    rcpsim_symbols_locate(check_symbols(context), pc,
                          rcpsim_console_code_origin(context->console, pc), &place);
    return place.overlay == assertion->overlay;
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    assertions_t *state = context->state;
    for (uint32_t i = 0; i < state->count; i++) {
        assertion_t *assertion = &state->assertions[i];
        if (!applies(context, assertion, event->pc)) {
            continue;
        }
        assertion->reached = true;
        if (condition_holds(&assertion->condition, context->console, NULL, 0)) {
            continue;
        }
        char readings[RCPSIM_FINDING_TEXT_SIZE] = "";
        if (!assertion->failed) {
            condition_holds(&assertion->condition, context->console, readings, sizeof readings);
        }
        assertion->failed = true;
        rcpsim_site_t site = check_rsp_site(context, event->cycle + 1, event->pc);
        check_report(context,
                     &(check_occurrence_t){.check = CHECK_CONDITION, .key = i, .site = &site},
                     "`%s` is false at %s%s%s", assertion->condition.text, assertion->label,
                     *readings ? ": " : "", readings);
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    const assertions_t *state = context->state;
    for (uint32_t i = 0; i < state->count && status == RCPSIM_DONE; i++) {
        const assertion_t *assertion = &state->assertions[i];
        if (!assertion->reached) {
            check_report(context, &(check_occurrence_t){.check = CHECK_UNREACHED, .key = i},
                         "%s never ran, so `%s` was not tested", assertion->label,
                         assertion->condition.text);
        }
    }
}

static void release(check_context_t *context)
{
    const assertions_t *state = context->state;
    for (uint32_t i = 0; i < state->count; i++) {
        rcpsim_console_watch(context->console, state->assertions[i].pc, false);
    }
}

const check_group_t check_assertion_group = {
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(assertions_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH),
    .observe = observe,
    .finish = finish,
    .release = release,
};
