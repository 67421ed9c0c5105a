#include "host/job/script.h"

#include "host/formats/task_search.h"

/* How often a waiting step looks at the chips again. */
enum { LOOK_CYCLES = 32 };

/* All that a console's CPU position holds. */
typedef union {
    uint64_t position;
    struct {
        uint32_t next;
        yield_state_t yield;
    };
} script_progress_t;

void yield_notice(yield_state_t *yield, const rcpsim_console_t *console)
{
    rcpsim_task_t task = {0};
    yield->suspended |= rcpsim_task_yielded(console, &task);
    yield->saved |= (task.flags & RCPSIM_TASK_YIELDED) != 0;
}

void yield_note_start(yield_state_t *yield, const rcpsim_task_t *task)
{
    if (task->type == RCPSIM_TASK_GRAPHICS) {
        *yield = (yield_state_t){.saved = task->flags & RCPSIM_TASK_YIELDED};
    }
}

bool step_apply(const cpu_step_t *step, rcpsim_console_t *console)
{
    if (step->kind == STEP_REGISTER) {
        rcpsim_console_poke(console, (rcpsim_register_t)step->target, step->value);
    } else if (step->kind == STEP_PC) {
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(console, &registers);
        registers.pc = step->value;
        rcpsim_console_set_rsp(console, &registers);
    }
    return step->kind != STEP_SEMAPHORE || rcpsim_console_take_semaphore(console);
}

static void write_memory(const cpu_step_t *step, const uint8_t *bytes, rcpsim_console_t *console)
{
    rcpsim_console_write(console, step->target, bytes, step->value, NULL);
    for (uint32_t i = step->value; i < step_size(step); i++) {
        rcpsim_console_hidden_bits(console)[step->target / 2 + i - step->value] = bytes[i] & 3;
    }
}

/* Under other timing a task may yield elsewhere than it did, or not at all. */
static void start_task(const cpu_step_t *step, const uint8_t *bytes, yield_state_t *yield,
                       rcpsim_console_t *console)
{
    rcpsim_task_t task = task_decode(bytes);
    yield_notice(yield, console);
    if (step->kind == STEP_RESUME) {
        if (!yield->suspended) {
            return;
        }
        task.flags = yield->saved
                         ? (task.flags | RCPSIM_TASK_YIELDED) & ~(uint32_t)RCPSIM_TASK_DP_WAIT
                         : task.flags & ~(uint32_t)RCPSIM_TASK_YIELDED;
    }
    yield_note_start(yield, &task);
    rcpsim_task_start(console, &task, NULL);
}

/* Whether the chips have come as far as they had, or as far as they can. */
static bool is_released(const cpu_step_t *step, const rcpsim_console_t *console, bool at_rest)
{
    uint32_t status = rcpsim_console_peek(console, RCPSIM_SP_STATUS);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    bool caught_up =
        (status & step->status) == step->status && report.rdp.full_syncs >= step->full_syncs;
    return (caught_up || at_rest) && (!step_has_task(step) || (status & RCPSIM_SP_HALTED));
}

static bool take_steps(const cpu_script_t *script, script_progress_t *progress,
                       rcpsim_console_t *console, bool at_rest)
{
    uint64_t now = rcpsim_console_cycle(console);
    uint64_t wake = UINT64_MAX;
    uint32_t first = progress->next;
    for (; progress->next < script->count; progress->next++, at_rest = false) {
        const cpu_step_t *step = &script->steps[progress->next];
        if (now < step->cycle) {
            wake = step->cycle;
            break;
        }
        if (!is_released(step, console, at_rest)) {
            wake = at_rest ? UINT64_MAX : now + LOOK_CYCLES;
            break;
        }
        if (step->kind == STEP_MEMORY) {
            write_memory(step, script->bytes + step->offset, console);
        } else if (step_has_task(step)) {
            start_task(step, script->bytes + step->offset, &progress->yield, console);
        } else {
            step_apply(step, console);
        }
    }
    rcpsim_console_wake_cpu(console, wake);
    return progress->next != first;
}

static bool play_script(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    script_progress_t progress = {*position};
    bool changed = take_steps(script, &progress, console,
                              report.status == RCPSIM_DONE || report.status == RCPSIM_DEADLOCK);
    *position = progress.position;
    return changed;
}

void script_start(const cpu_script_t *script, rcpsim_console_t *console)
{
    rcpsim_console_set_cpu(console, play_script, script);
}
