/* Turning what a host does to a console into a script. */
#include "host/formats/task_search.h"
#include "host/job/capture.h"
#include "host/job/job.h"
#include "host/job/script.h"

#include <string.h>

typedef struct {
    uint64_t to_skip; /* commands that belong to the work before the capture */
    uint32_t hash;
} command_stream_t;

struct rcpsim_recorder {
    rcpsim_console_t *console;
    memory_t *memory;
    capture_state_t state;
    command_stream_t commands;
    uint64_t first_cycle, earlier_full_syncs;
    uint32_t status; /* SP_STATUS, just after the latest step */
    yield_state_t yield;
    rcpsim_task_t graphics; /* the latest such task; zero before the first */
    size_t steps_before_halt;
    cpu_step_t before_write; /* stamped just before the CPU's latest write to a register */
    bool starts_task;        /* that write does */
    rcpsim_error_t failure;  /* of the first step that could not be kept */
};

static const rcpsim_event_mask_t COMMANDS = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START);

static rcpsim_observer_t follow_cpu;

static void count_command(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    (void)event;
    ((command_stream_t *)user)->to_skip++;
}

static void follow_command(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    command_stream_t *commands = user;
    if (commands->to_skip) {
        commands->to_skip--;
    } else {
        commands->hash = hash_command(commands->hash, event);
    }
}

static uint64_t count_full_syncs(const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    return report.rdp.full_syncs;
}

/* Returns the room for the step's bytes, or NULL. */
static uint8_t *append(rcpsim_recorder_t *recorder, cpu_step_t step)
{
    uint8_t *bytes = NULL;
    if (recorder->failure.code == RCPSIM_OK) {
        script_add(&recorder->state.script, step, &bytes, &recorder->failure);
    }
    return bytes;
}

/* `step`, to come after all that the chips have done by now. */
static cpu_step_t stamped(const rcpsim_recorder_t *recorder, cpu_step_t step)
{
    uint64_t full_syncs = count_full_syncs(recorder->console);
    step.cycle = rcpsim_console_cycle(recorder->console) - recorder->first_cycle;
    step.full_syncs = full_syncs > recorder->earlier_full_syncs
                          ? (uint32_t)(full_syncs - recorder->earlier_full_syncs)
                          : 0;
    step.status_then = rcpsim_console_peek(recorder->console, RCPSIM_SP_STATUS);
    step.status = step.status_then & ~recorder->status & STEP_STATUS_BITS;
    return step;
}

static uint8_t *record(rcpsim_recorder_t *recorder, cpu_step_t step)
{
    recorder->status = rcpsim_console_peek(recorder->console, RCPSIM_SP_STATUS);
    return append(recorder, step);
}

static void append_poke(rcpsim_recorder_t *recorder, rcpsim_register_t index, uint32_t value)
{
    append(recorder, (cpu_step_t){.kind = STEP_REGISTER, .target = index, .value = value});
}

static void append_addresses(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    append_poke(user, RCPSIM_SP_MEM_ADDR, event->dma.memory_address);
    append_poke(user, RCPSIM_SP_DRAM_ADDR, event->dma.rdram_address);
}

/* The first steps bring the registers of new chips to where those of `settled` are, and spoil it.
 */
static void append_registers(rcpsim_recorder_t *recorder, rcpsim_console_t *settled,
                             uint32_t status)
{
    uint32_t rdp = rcpsim_console_peek(settled, RCPSIM_DPC_STATUS);
    append_poke(recorder, RCPSIM_DPC_STATUS,
                (rdp & RCPSIM_DPC_XBUS ? RCPSIM_DPC_SET_XBUS : 0) |
                    (rdp & RCPSIM_DPC_FROZEN ? RCPSIM_DPC_SET_FREEZE : 0) |
                    (rdp & RCPSIM_DPC_FLUSH ? RCPSIM_DPC_SET_FLUSH : 0));
    if (rcpsim_console_peek(settled, RCPSIM_DPC_END)) {
        append_poke(recorder, RCPSIM_DPC_START, rcpsim_console_peek(settled, RCPSIM_DPC_CURRENT));
        append_poke(recorder, RCPSIM_DPC_END, rcpsim_console_peek(settled, RCPSIM_DPC_END));
    }
    if (rdp & RCPSIM_DPC_START_VALID) {
        append_poke(recorder, RCPSIM_DPC_START, rcpsim_console_peek(settled, RCPSIM_DPC_START));
    }
    /* The addresses written for the next transfer cannot be read back, but starting it shows them.
     */
    rcpsim_console_observe(settled, RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED), append_addresses,
                           recorder, NULL);
    rcpsim_console_poke(settled, RCPSIM_SP_RD_LEN, 0);
    if (rcpsim_console_peek(settled, RCPSIM_SP_SEMAPHORE)) {
        append(recorder, (cpu_step_t){.kind = STEP_SEMAPHORE});
    }
    append(recorder, (cpu_step_t){.kind = STEP_PC, .value = recorder->state.registers.pc});
    uint32_t value = (status & RCPSIM_SP_HALTED ? 0 : RCPSIM_SP_CLEAR_HALT) |
                     (status & RCPSIM_SP_INTERRUPT_ON_BREAK ? RCPSIM_SP_SET_INTERRUPT_ON_BREAK : 0);
    for (int signal = 0; signal < 8; signal++) {
        value |= status & RCPSIM_SP_SIGNAL(signal) ? RCPSIM_SP_SET_SIGNAL(signal) : 0;
    }
    append_poke(recorder, RCPSIM_SP_STATUS, value);
}

static rcpsim_result_t begin(rcpsim_recorder_t *recorder, rcpsim_console_t *clone,
                             rcpsim_error_t *error)
{
    TRY(rcpsim_console_observe(clone, COMMANDS, count_command, &recorder->commands, error));
    recorder->status = capture_settle(clone);
    recorder->first_cycle = rcpsim_console_cycle(recorder->console);
    recorder->earlier_full_syncs = count_full_syncs(clone);
    TRY(capture_take_state(clone, &recorder->memory, &recorder->state, error));
    append_registers(recorder, clone, recorder->status);
    return rcpsim_console_observe(recorder->console, COMMANDS, follow_command, &recorder->commands,
                                  error);
}

rcpsim_result_t rcpsim_recorder_open(rcpsim_console_t *console, rcpsim_recorder_t **recorder,
                                     rcpsim_error_t *error)
{
    rcpsim_console_t *clone;
    TRY(capture_clone(console, &clone, error));
    rcpsim_recorder_t *made = calloc(1, sizeof *made);
    if (made) {
        made->console = console;
    }
    rcpsim_result_t result = made ? begin(made, clone, error) : NO_MEMORY(error);
    rcpsim_console_close(clone);
    if (result != RCPSIM_OK) {
        rcpsim_recorder_close(made);
        return result;
    }
    *recorder = made;
    return RCPSIM_OK;
}

void rcpsim_recorder_close(rcpsim_recorder_t *recorder)
{
    if (recorder) {
        rcpsim_console_observe(recorder->console, 0, follow_command, &recorder->commands, NULL);
        rcpsim_console_observe(recorder->console, 0, follow_cpu, recorder, NULL);
        script_free(&recorder->state.script);
        memory_close(recorder->memory);
        free(recorder);
    }
}

/* `coming` holds the bytes, or is NULL if memory does. */
static void record_memory(rcpsim_recorder_t *recorder, uint32_t address, uint32_t size,
                          const uint8_t *coming)
{
    cpu_step_t step = {.kind = STEP_MEMORY, .target = address, .value = size};
    uint8_t *bytes = memory_holds(address, size) ? record(recorder, stamped(recorder, step)) : NULL;
    if (bytes && coming) {
        memcpy(bytes, coming, size);
    } else if (bytes) {
        rcpsim_console_read(recorder->console, address, bytes, size, NULL);
    }
    if (bytes && address < RCPSIM_RDRAM_SIZE) {
        memcpy(bytes + size, rcpsim_console_hidden_bits(recorder->console) + address / 2,
               step_size(&step) - size);
    }
}

void rcpsim_recorder_wrote(rcpsim_recorder_t *recorder, uint32_t address, uint32_t size)
{
    record_memory(recorder, address, size, NULL);
}

static bool apply_and_record(rcpsim_recorder_t *recorder, cpu_step_t step)
{
    step = stamped(recorder, step);
    bool applied = step_apply(&step, recorder->console);
    if (applied) {
        record(recorder, step);
    }
    return applied;
}

void rcpsim_recorder_poke(rcpsim_recorder_t *recorder, rcpsim_register_t index, uint32_t value)
{
    if ((uint32_t)index < RCPSIM_REGISTER_COUNT) {
        apply_and_record(recorder,
                         (cpu_step_t){.kind = STEP_REGISTER, .target = index, .value = value});
    }
}

void rcpsim_recorder_set_pc(rcpsim_recorder_t *recorder, uint32_t pc)
{
    apply_and_record(recorder, (cpu_step_t){.kind = STEP_PC, .value = pc});
}

bool rcpsim_recorder_take_semaphore(rcpsim_recorder_t *recorder)
{
    return apply_and_record(recorder, (cpu_step_t){.kind = STEP_SEMAPHORE});
}

static void append_task(rcpsim_recorder_t *recorder, cpu_step_t step, step_kind_t kind,
                        const rcpsim_task_t *task)
{
    step.kind = kind;
    uint8_t *bytes = record(recorder, step);
    if (bytes) {
        task_encode(task, bytes);
    }
}

/* A graphics task that ended here may, under other timing, have yielded and be waiting still. */
static void append_late_resume(rcpsim_recorder_t *recorder, cpu_step_t step)
{
    if (recorder->graphics.type && !recorder->yield.suspended) {
        append_task(recorder, step, STEP_RESUME, &recorder->graphics);
    }
}

static void record_task(rcpsim_recorder_t *recorder, cpu_step_t step, const rcpsim_task_t *task)
{
    bool is_graphics = task->type == RCPSIM_TASK_GRAPHICS;
    if (is_graphics) {
        append_late_resume(recorder, step);
        recorder->graphics = *task;
    }
    append_task(recorder, step, is_graphics && recorder->yield.suspended ? STEP_RESUME : STEP_TASK,
                task);
    yield_note_start(&recorder->yield, task);
}

rcpsim_result_t rcpsim_recorder_start_task(rcpsim_recorder_t *recorder, const rcpsim_task_t *task,
                                           rcpsim_error_t *error)
{
    cpu_step_t step = stamped(recorder, (cpu_step_t){0});
    yield_notice(&recorder->yield, recorder->console);
    TRY(rcpsim_task_start(recorder->console, task, error));
    record_task(recorder, step, task);
    return RCPSIM_OK;
}

/* Whether a step does part of what a task's own step does. `loading` follows SP_MEM_ADDR. */
static bool loads_task(const cpu_step_t *step, bool *loading)
{
    if (step->kind == STEP_MEMORY) {
        return step->target >= RCPSIM_TASK_IN_DMEM;
    }
    if (step->kind == STEP_REGISTER && step->target == RCPSIM_SP_MEM_ADDR) {
        *loading = RCPSIM_DMEM + step->value % (2 * RCPSIM_SP_MEMORY_SIZE) >= RCPSIM_TASK_IN_DMEM;
    }
    return step->kind == STEP_PC ||
           (step->kind == STEP_REGISTER && step->target == RCPSIM_SP_RD_LEN && *loading);
}

/* A task's step copes with other timing, as the writes that it stands for do not. They would also
 * clear the signals that tell of a yield too soon. */
static void replace_loading(rcpsim_recorder_t *recorder)
{
    const uint32_t yield_signals = RCPSIM_SP_CLEAR_SIGNAL(0) | RCPSIM_SP_CLEAR_SIGNAL(1);
    cpu_script_t *script = &recorder->state.script;
    size_t kept = recorder->steps_before_halt;
    bool loading = false;
    for (size_t i = kept; i < script->count; i++) {
        cpu_step_t step = script->steps[i];
        if (step.kind == STEP_REGISTER && step.target == RCPSIM_SP_STATUS) {
            step.value &= ~yield_signals;
        }
        if (!loads_task(&step, &loading)) {
            script->steps[kept++] = step;
        }
    }
    script->count = kept;
    rcpsim_task_t task;
    rcpsim_task_read(recorder->console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    if (task.type == RCPSIM_TASK_GRAPHICS && (task.flags & RCPSIM_TASK_YIELDED) &&
        recorder->graphics.type) {
        /* DMEM names the yield buffer, which another timing may not have filled. */
        task.ucode = recorder->graphics.ucode;
        task.ucode_data = recorder->graphics.ucode_data;
        task.ucode_data_size = recorder->graphics.ucode_data_size;
    }
    record_task(recorder, stamped(recorder, (cpu_step_t){0}), &task);
    recorder->starts_task = true;
}

static void follow_access(rcpsim_recorder_t *recorder, const rcpsim_event_t *event)
{
    rcpsim_chip_access_t what = event->chip.what;
    if (what == RCPSIM_WROTE_MEMORY) {
        record_memory(recorder, event->chip.target, 4, NULL);
        return;
    }
    cpu_step_t step =
        what == RCPSIM_WROTE_REGISTER ? recorder->before_write : stamped(recorder, (cpu_step_t){0});
    step.kind = what == RCPSIM_WROTE_REGISTER ? STEP_REGISTER
                : what == RCPSIM_WROTE_PC     ? STEP_PC
                                              : STEP_SEMAPHORE;
    step.target = event->chip.target;
    step.value = event->chip.value;
    if (recorder->starts_task) {
        /* Other bits of the write that starts it still count. */
        step.value &= ~(RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_CLEAR_BROKE);
        step.status = 0;
        recorder->starts_task = false;
    }
    record(recorder, step);
}

static void follow_cpu(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    rcpsim_recorder_t *recorder = user;
    switch (event->kind) {
    case RCPSIM_EVENT_CPU_WRITE:
        record_memory(recorder, event->cpu.address, event->cpu.size, event->cpu.bytes);
        break;
    case RCPSIM_EVENT_DEVICE_DMA:
        if (event->device.to_rdram) {
            record_memory(recorder, event->device.address, event->device.size, event->device.bytes);
        }
        break;
    case RCPSIM_EVENT_REGISTER_WRITE:
        if (event->access.by_host) {
            recorder->before_write = stamped(recorder, (cpu_step_t){0});
        }
        break;
    case RCPSIM_EVENT_RSP_HALT:
        yield_notice(&recorder->yield, console);
        recorder->steps_before_halt = recorder->state.script.count;
        break;
    case RCPSIM_EVENT_TASK_START: replace_loading(recorder); break;
    default: follow_access(recorder, event); break;
    }
}

rcpsim_result_t recorder_follow_cpu(rcpsim_recorder_t *recorder, rcpsim_error_t *error)
{
    recorder->steps_before_halt = recorder->state.script.count;
    return rcpsim_console_observe(
        recorder->console,
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_CPU_WRITE) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DEVICE_DMA) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_CHIP_ACCESS),
        follow_cpu, recorder, error);
}

void recorder_set_picture(rcpsim_recorder_t *recorder, rcpsim_image_t picture)
{
    recorder->state.picture = picture;
}

/* Ends the script of `ending`, a copy of the recorder, as `rest` came to rest. */
static void append_ending(rcpsim_recorder_t *ending, const rcpsim_console_t *rest)
{
    cpu_step_t last = {.cycle = rcpsim_console_cycle(ending->console) - ending->first_cycle};
    yield_notice(&ending->yield, rest);
    if (rcpsim_console_peek(rest, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        append_late_resume(ending, (cpu_step_t){0});
        return;
    }
    /* The RSP waits for what the CPU would have done next, which is no deadlock. */
    last.kind = STEP_REGISTER;
    last.status = RCPSIM_SP_HALTED;
    last.target = RCPSIM_SP_STATUS;
    last.value = RCPSIM_SP_SET_HALT;
    append(ending, last);
}

rcpsim_result_t rcpsim_recorder_save(const rcpsim_recorder_t *recorder, const char *path,
                                     rcpsim_error_t *error)
{
    rcpsim_console_t *rest;
    TRY(capture_clone(recorder->console, &rest, error));
    rcpsim_recorder_t ending = *recorder;
    const cpu_script_t *script = &recorder->state.script;
    ending.state.script = (cpu_script_t){0};
    for (size_t i = 0; i < script->count; i++) {
        uint8_t *bytes = append(&ending, script->steps[i]);
        if (bytes) {
            memcpy(bytes, script->bytes + script->steps[i].offset, step_size(&script->steps[i]));
        }
    }
    rcpsim_console_observe(rest, COMMANDS, follow_command, &ending.commands, NULL);
    rcpsim_console_run(rest, RCPSIM_DEFAULT_CYCLE_LIMIT);
    append_ending(&ending, rest);
    uint64_t cycles = rcpsim_console_cycle(recorder->console) - recorder->first_cycle;
    capture_source_t source = {ending.memory,
                               ending.state,
                               rcpsim_console_settings(rest),
                               cycles + RCPSIM_DEFAULT_CYCLE_LIMIT,
                               rest,
                               ending.commands.hash};
    rcpsim_result_t result = ending.failure.code ? rcpsim_fail(error, ending.failure.code, "%s: %s",
                                                               path, ending.failure.message)
                                                 : capture_write(&source, path, error);
    script_free(&ending.state.script);
    rcpsim_console_close(rest);
    return result;
}
