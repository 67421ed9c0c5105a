#include "profile/pass.h"

#include <stdlib.h>
#include <string.h>

enum { CANDIDATES = 32, CALL_DEPTH_MAX = 16, RA = 31 };

typedef struct {
    const char *command; /* or if NULL: */
    const rcpsim_profile_instruction_t *start;
    bool is_routine;   /* so a pass ends where it returns, or where the next command begins */
    bool has_commands; /* if not, any computed jump may lead to the next */
    uint64_t seen, first, wanted;
    pass_t *passes;
    uint32_t count; /* that have ended */

    pass_t *current;
    pass_t *come_round; /* it ends with the next instruction's issue */
    uint32_t returns[CALL_DEPTH_MAX];
    uint32_t depth;
    bool slot_is_last;
} recorder_t;

static bool is_start(const recorder_t *recorder, const rcpsim_console_t *console, uint32_t pc)
{
    const rcpsim_profile_instruction_t *start = recorder->start;
    return start && pc == start->place.pc &&
           rcpsim_console_code_origin(console, pc) == start->place.origin &&
           rcpsim_console_read32(console, RCPSIM_IMEM + pc) == start->word;
}

/* Instructions are observed only during a pass, and that can be changed only between runs. */
static void end_pass(recorder_t *recorder, rcpsim_console_t *console, const char *ending)
{
    if (recorder->current) {
        recorder->current->ending = ending;
        recorder->current = NULL;
        recorder->count++;
        rcpsim_console_pause(console);
    }
}

static void start_reached(recorder_t *recorder, rcpsim_console_t *console)
{
    recorder->come_round = recorder->current;
    end_pass(recorder, console, "comes round again");
    if (++recorder->seen >= recorder->first && recorder->count < recorder->wanted) {
        recorder->current = &recorder->passes[recorder->count];
        recorder->current->number = recorder->seen;
        recorder->depth = 0;
        recorder->slot_is_last = false;
        rcpsim_console_pause(console);
    }
}

static void command_begins(recorder_t *recorder, rcpsim_console_t *console,
                           const rcpsim_list_command_t *command)
{
    if (recorder->command || recorder->is_routine) {
        end_pass(recorder, console, "takes up the next command");
    }
    if (recorder->command && strcmp(command->name, recorder->command) == 0) {
        start_reached(recorder, console);
    }
}

static void follow_calls(recorder_t *recorder, const rcpsim_issue_t *issue)
{
    for (uint32_t depth = 0; depth < recorder->depth; depth++) {
        if (recorder->returns[depth] == issue->pc) {
            recorder->depth = depth;
        }
    }
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(issue->word, &decoded);
    if (decoded.links && recorder->depth < CALL_DEPTH_MAX) {
        recorder->returns[recorder->depth++] = (issue->pc + 8u) % RCPSIM_SP_MEMORY_SIZE;
    }
    bool leaves = decoded.indirect && (!recorder->has_commands || decoded.scalar_reads >> RA);
    recorder->slot_is_last = recorder->is_routine && leaves && recorder->depth == 0;
}

static uint64_t cycles_of(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}

/* A turn's first instruction costs what the turn makes it cost next time, its bubble included,
 * whichever way the loop was entered. */
static void close_turn(pass_t *pass, const rcpsim_issue_t *next)
{
    pass_step_t *first = pass->steps;
    pass->cycles += cycles_of(next) - first->cycles;
    first->cycles = cycles_of(next);
    first->issue = *next;
}

static void add_instruction(recorder_t *recorder, rcpsim_console_t *console,
                            const rcpsim_issue_t *issue)
{
    pass_t *pass = recorder->current;
    uint64_t cycles = cycles_of(issue);
    pass->steps[pass->count++] =
        (pass_step_t){*issue, rcpsim_console_code_origin(console, issue->pc), cycles, 0};
    pass->cycles += cycles;
    if (recorder->slot_is_last) {
        end_pass(recorder, console, "leaves by a computed jump");
    } else if (pass->count == PASS_STEPS_MAX) {
        end_pass(recorder, console, "goes on past what is shown");
    } else {
        follow_calls(recorder, issue);
    }
}

/* Makes one step of the turn that has just ended, and of those before it. */
static void fold_turn(pass_t *pass, const rcpsim_event_t *event)
{
    if (pass->count <= event->poll.turn_length) {
        return;
    }
    uint32_t first = pass->count - event->poll.turn_length;
    uint64_t cycles = event->poll.cycles;
    pass_step_t *step = &pass->steps[first];
    if (step[-1].polled && step[-1].issue.pc == step->issue.pc) {
        cycles += (--step)->cycles;
    }
    step->cycles = cycles;
    step->polled = event->poll.registers;
    pass->count = (uint32_t)(step - pass->steps) + 1;
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    recorder_t *recorder = user;
    if (event->kind == RCPSIM_EVENT_WATCH) {
        if (is_start(recorder, console, event->pc)) {
            start_reached(recorder, console);
        }
    } else if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        command_begins(recorder, console, event->list_command);
    } else if (event->kind == RCPSIM_EVENT_RSP_HALT) {
        end_pass(recorder, console, "halts");
    } else if (event->kind == RCPSIM_EVENT_INSTRUCTION) {
        if (recorder->come_round) {
            close_turn(recorder->come_round, &event->instruction);
            recorder->come_round = NULL;
            rcpsim_console_pause(console);
        }
        if (recorder->current) {
            add_instruction(recorder, console, &event->instruction);
        }
    } else if (recorder->current) {
        fold_turn(recorder->current, event);
    }
}

static rcpsim_result_t simulate(const rcpsim_job_t *job, rcpsim_console_t *console,
                                recorder_t *recorder, rcpsim_error_t *error)
{
    uint32_t always = RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH) |
                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT) |
                      RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND);
    uint32_t in_pass =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL);
    if (recorder->start) {
        rcpsim_console_watch(console, recorder->start->place.pc, true);
    }
    rcpsim_result_t result = rcpsim_job_start(job, NULL, console, error);
    uint64_t limit = rcpsim_job_cycle_limit(job);
    for (bool paused = true; result == RCPSIM_OK && paused &&
                             (recorder->count < recorder->wanted || recorder->come_round);) {
        bool steps = recorder->current || recorder->come_round;
        result = rcpsim_console_observe(console, always | (steps ? in_pass : 0), observe, recorder,
                                        error);
        uint64_t spent = rcpsim_console_spent(console);
        paused = spent < limit && rcpsim_console_run(console, limit - spent) == RCPSIM_PAUSED;
    }
    end_pass(recorder, console, "is cut off by the end of the run");
    return result;
}

static const pass_t *commonest(const pass_t *passes, uint32_t count)
{
    const pass_t *best = passes;
    uint32_t best_alike = 0;
    for (const pass_t *pass = passes; pass < passes + count; pass++) {
        uint32_t alike = 0;
        for (uint32_t other = 0; other < count; other++) {
            alike += passes[other].cycles == pass->cycles;
        }
        if (alike > best_alike || (alike == best_alike && pass->cycles < best->cycles)) {
            best = pass;
            best_alike = alike;
        }
    }
    return best;
}

/* The function that holds the dispatch is the main loop, and its pass goes all the way round. */
static bool starts_routine(const rcpsim_profile_t *profile, uint32_t instruction)
{
    const rcpsim_profile_instruction_t *own = &profile->instructions[instruction];
    const rcpsim_profile_function_t *function = &profile->functions[own->function];
    for (uint32_t i = 0; i < profile->tracker.dispatch_count; i++) {
        if (profile->tracker.dispatch[i] - own->place.pc < 4 * function->instruction_count) {
            return false;
        }
    }
    return function->first_instruction == instruction &&
           (function->calls > 0 || profile->tracker.commands > 0);
}

rcpsim_result_t pass_record(const profile_run_t *run, const pass_start_t *start, uint64_t number,
                            pass_t *pass, rcpsim_error_t *error)
{
    uint64_t middle = start->passes > CANDIDATES ? (start->passes - CANDIDATES) / 2 : 0;
    recorder_t recorder = {.has_commands = run->profile->tracker.commands > 0,
                           .first = number ? number : middle,
                           .wanted = number ? 1 : CANDIDATES};
    if (start->command) {
        recorder.command = start->command->name;
    } else {
        recorder.start = &run->profile->instructions[start->instruction];
        recorder.is_routine = starts_routine(run->profile, start->instruction);
    }
    recorder.passes = profile_allocate(recorder.wanted, sizeof(pass_t));
    rcpsim_console_t *console = NULL;
    rcpsim_tracker_t *tracker = NULL;
    rcpsim_result_t result = rcpsim_job_prepare(run->job, NULL, &console, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_tracker_open(console, run->job, &run->tracker, &tracker, error);
    }
    if (result == RCPSIM_OK) {
        result = simulate(run->job, console, &recorder, error);
    }
    *pass = *commonest(recorder.passes, recorder.count);
    rcpsim_tracker_close(tracker);
    rcpsim_console_close(console);
    free(recorder.passes);
    return result;
}
