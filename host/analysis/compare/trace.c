#include "host/analysis/compare/trace.h"

#include "host/analysis/compare/outputs.h"
#include "host/base/os.h"
#include "host/base/tasks.h"
#include "rsp/isa/access.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/map.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum { STEPS_KEPT = 1 << 19, COMMANDS_KEPT = 1 << 13, PAIRS_FOLLOWED = 4096, FEW_CHANGES = 8 };
enum { INPUT_STATE = RSP_FIELDS_MAX, INPUT_MEMORY, INPUT_COUNT };

/* Steps are numbered from 1, and 0 is none. */
typedef uint32_t trace_number_t;

typedef struct {
    uint32_t word, origin;
    uint16_t pc;
    bool known;
} trace_site_t;

typedef struct {
    trace_site_t site, last_changed;
    uint32_t command; /* 1 + its index, or 0 */
    struct {
        trace_number_t writer;
        uint32_t value; /* a hash */
    } inputs[INPUT_COUNT];
} trace_step_t;

typedef struct {
    const rcpsim_job_t *job, *other;
    const rcpsim_comparison_t *comparison;
    const trace_detail_t *detail;
    rcpsim_compared_build_t *build;
    rcpsim_tracker_t *tracker;
    map_t changed;          /* by origin and PC */
    uint32_t changed_count; /* of those that ran */
    trace_site_t last_changed;
    trace_number_t count, found, rdp_writer;
    uint32_t task;
    bool done;
    trace_number_t registers[32 + RCPSIM_ROW_COUNT], dmem[RCPSIM_SP_MEMORY_SIZE];
    trace_number_t rdram[RCPSIM_RDRAM_SIZE];
    trace_step_t steps[STEPS_KEPT];
    rcpsim_list_command_t commands[COMMANDS_KEPT];
} tracer_t;

static const trace_step_t *step_of(const tracer_t *tracer, trace_number_t number)
{
    return number && tracer->count - number < STEPS_KEPT ? &tracer->steps[number % STEPS_KEPT]
                                                         : NULL;
}

/* Without a branch's target, which changes as code moves. */
static uint32_t wherever(uint32_t word)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    return (rsp_op_definition(&op)->traits & (IS_BRANCH | IS_INDIRECT)) == IS_BRANCH
               ? word >> 16 << 16
               : word;
}

static uint32_t without_registers(uint32_t word)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    rsp_field_t fields[RSP_FIELDS_MAX];
    for (uint32_t i = rsp_op_fields(&op, fields); i-- > 0;) {
        word &= ~(31u << fields[i].shift);
    }
    return word;
}

/* Whether the other build lacks this word: at its place if nothing has shifted, and otherwise
 * under its label. */
static bool is_changed(const tracer_t *tracer, const trace_site_t *site)
{
    const rcpsim_symbols_t *own = rcpsim_job_symbols(tracer->job);
    const rcpsim_symbols_t *others = rcpsim_job_symbols(tracer->other);
    rcpsim_place_t place, there;
    rcpsim_symbols_locate(own, site->pc, site->origin, &place);
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(own, place.overlay);
    const rcpsim_overlay_t *twin = rcpsim_symbols_overlay(others, place.overlay);
    if (!home || !twin) {
        return false;
    }
    if (home->size == twin->size && home->pc == twin->pc) {
        return load_be32(twin->code + (place.address - home->address)) != site->word;
    }
    if (!place.label || !rcpsim_symbols_find_code(others, place.label, &there)) {
        return place.label != NULL;
    }
    twin = rcpsim_symbols_overlay(others, there.overlay);
    const char *label = there.label;
    for (uint32_t offset = there.address - twin->address;
         rcpsim_symbols_locate_in(others, there.overlay, offset, &there) && there.label == label;
         offset += 4) {
        if (wherever(load_be32(twin->code + offset)) == wherever(site->word)) {
            return false;
        }
    }
    return true;
}

static uint32_t hash_more(uint32_t hash, uint32_t value)
{
    return (hash ^ hash >> 15 ^ value) * 0x01000193u + 1;
}

static void note_register_input(tracer_t *tracer, trace_step_t *step, uint32_t input,
                                const rcpsim_console_t *console, uint32_t number, uint32_t lanes)
{
    uint32_t hash = number < 32 ? rcpsim_console_scalar(console, number) : 0;
    for (uint32_t lane = 0; number >= 32 && lane < RSP_LANES; lane++) {
        hash = hash_more(hash,
                         lanes >> lane & 1 ? rcpsim_console_vector(console, number - 32)[lane] : 0);
    }
    step->inputs[input].writer = tracer->registers[number];
    step->inputs[input].value = hash;
}

static void note_state_input(tracer_t *tracer, trace_step_t *step, const rcpsim_console_t *console,
                             uint64_t rows)
{
    rcpsim_rsp_registers_t now;
    rcpsim_console_get_rsp(console, &now);
    const uint32_t flags[] = {now.vco & 0xFF, now.vco >> 8, now.vcc & 0xFF, now.vcc >> 8, now.vce};
    for (; rows; rows &= rows - 1) {
        uint32_t row = __builtin_ctzll(rows), *hash = &step->inputs[INPUT_STATE].value;
        const trace_step_t *writer = step_of(tracer, tracer->registers[32 + row]);
        for (uint32_t lane = 0; row <= RCPSIM_ROW_ACC_LOW && lane < RSP_LANES; lane++) {
            *hash = hash_more(*hash, now.accumulator[row - RCPSIM_ROW_ACC_HIGH][lane]);
        }
        if (row >= RCPSIM_ROW_CARRY && row <= RCPSIM_ROW_EXTENSION) {
            *hash = hash_more(*hash, flags[row - RCPSIM_ROW_CARRY]);
        }
        /* The divider cannot be read, so what went into it stands in. */
        if (row > RCPSIM_ROW_EXTENSION && writer) {
            *hash = hash_more(*hash, writer->inputs[1].value);
        }
        step->inputs[INPUT_STATE].writer =
            MAX(step->inputs[INPUT_STATE].writer, tracer->registers[32 + row]);
    }
}

static void note_access(tracer_t *tracer, trace_step_t *step, const rcpsim_console_t *console,
                        const rsp_op_t *op, uint32_t address, bool stores)
{
    rsp_span_t span = rsp_op_span(op, address);
    for (uint32_t i = 0; i < span.size; i++) {
        uint32_t at = (span.start + i) % RCPSIM_SP_MEMORY_SIZE;
        if (stores) {
            tracer->dmem[at] = tracer->count;
            continue;
        }
        step->inputs[INPUT_MEMORY].writer =
            MAX(step->inputs[INPUT_MEMORY].writer, tracer->dmem[at]);
        step->inputs[INPUT_MEMORY].value =
            hash_more(step->inputs[INPUT_MEMORY].value, rcpsim_console_dmem(console)[at]);
    }
}

static trace_step_t *start_step(tracer_t *tracer, const rcpsim_console_t *console,
                                const rcpsim_issue_t *issue)
{
    trace_site_t site = {issue->word, rcpsim_console_code_origin(console, issue->pc), issue->pc,
                         true};
    uint64_t key = (uint64_t)site.origin << 16 | site.pc;
    uint32_t changed;
    if (!map_get(&tracer->changed, key, &changed)) {
        changed = is_changed(tracer, &site);
        map_put(&tracer->changed, key, changed);
        tracer->changed_count += changed;
    }
    tracer->last_changed = changed ? site : tracer->last_changed;
    const rcpsim_list_command_t *command = rcpsim_tracker_current(tracer->tracker);
    trace_step_t *step = &tracer->steps[++tracer->count % STEPS_KEPT];
    *step = (trace_step_t){site, tracer->last_changed, .command = command ? command->index + 1 : 0};
    return step;
}

static void note_instruction(tracer_t *tracer, const rcpsim_console_t *console,
                             const rcpsim_issue_t *issue)
{
    trace_step_t *step = start_step(tracer, console, issue);
    rsp_op_t op = rsp_op_decode(issue->word, issue->pc);
    uint32_t address = rcpsim_console_scalar(console, op.rs) + op.immediate;
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(op.word, 1u << address % 16, &effects);
    rsp_field_t fields[RSP_FIELDS_MAX];
    for (uint32_t i = rsp_op_fields(&op, fields); i-- > 0;) {
        uint32_t number = op.word >> fields[i].shift & 31;
        /* The lanes that a write leaves alone are handed on, as if it had read them. */
        uint8_t lanes = !fields[i].vector   ? !fields[i].written
                        : fields[i].written ? ~effects.writes.lanes[number]
                                            : effects.reads.lanes[number];
        if (lanes) {
            note_register_input(tracer, step, i, console, number + 32 * fields[i].vector, lanes);
        }
    }
    if (effects.reads.rows >> 32) {
        note_state_input(tracer, step, console, effects.reads.rows >> 32 << 32);
    }
    if (effects.reads.dmem | effects.writes.dmem) {
        note_access(tracer, step, console, &op, address, effects.writes.dmem);
    }
    for (uint64_t rows = effects.writes.rows; rows; rows &= rows - 1) {
        tracer->registers[32 + __builtin_ctzll(rows)] = tracer->count;
    }
    if (effects.writes.scalars) {
        tracer->registers[__builtin_ctz(effects.writes.scalars)] = tracer->count;
    }
}

static void copy_out(void *user, uint32_t dmem_offset, uint32_t address)
{
    ((tracer_t *)user)->rdram[address] = ((tracer_t *)user)->dmem[dmem_offset];
}

static void copy_in(void *user, uint32_t dmem_offset, uint32_t address)
{
    ((tracer_t *)user)->dmem[dmem_offset] = ((tracer_t *)user)->rdram[address];
}

static void take_rdp_command(tracer_t *tracer)
{
    const rcpsim_list_command_t *producer = rcpsim_tracker_producer(tracer->tracker);
    tracer->found = tracer->rdp_writer;
    tracer->build->has_command = producer != NULL;
    if (producer) {
        tracer->build->command = *producer;
    }
}

static void observe_rdp(tracer_t *tracer, const rcpsim_event_t *event)
{
    const rcpsim_comparison_t *comparison = tracer->comparison;
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        uint32_t at = event->command.address + tracer->detail->byte;
        tracer->rdp_writer = event->command.from_dmem ? tracer->dmem[at % RCPSIM_SP_MEMORY_SIZE]
                                                      : tracer->rdram[at % RCPSIM_RDRAM_SIZE];
        tracer->done = comparison->difference == RCPSIM_DIFFERS_IN_RDP_COMMAND &&
                       event->command.index == comparison->index;
        if (tracer->done) {
            take_rdp_command(tracer);
        }
    } else if (comparison->difference == RCPSIM_DIFFERS_IN_PIXEL && event->span.written &&
               (comparison->address - event->span.address < event->span.size ||
                comparison->address - event->span.depth_address < event->span.depth_size)) {
        take_rdp_command(tracer);
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    tracer_t *tracer = user;
    if (tracer->done) {
        return;
    }
    switch (event->kind) {
    case RCPSIM_EVENT_INSTRUCTION: note_instruction(tracer, console, &event->instruction); break;
    case RCPSIM_EVENT_DMA_BURST:
        outputs_each_byte(&event->dma, event->dma.to_rdram ? copy_out : copy_in, tracer);
        break;
    case RCPSIM_EVENT_LIST_COMMAND:
        tracer->commands[event->list_command->index % COMMANDS_KEPT] = *event->list_command;
        break;
    case RCPSIM_EVENT_TASK_START: tracer->done = tracer->task++ == tracer->detail->task; break;
    default: observe_rdp(tracer, event); break;
    }
    if (tracer->done) {
        rcpsim_console_pause(console);
    }
}

/* For what is compared when its task, or the run, has ended. */
static void take_last_writer(tracer_t *tracer)
{
    uint32_t address = tracer->comparison->address;
    rcpsim_named_register_t named;
    if (tracer->comparison->difference == RCPSIM_DIFFERS_IN_BYTE) {
        tracer->found = address < RCPSIM_RDRAM_SIZE ? tracer->rdram[address]
                                                    : tracer->dmem[address % RCPSIM_SP_MEMORY_SIZE];
    } else if (tracer->detail->register_name &&
               rcpsim_rsp_register_find(tracer->detail->register_name, &named) &&
               named.bank != RCPSIM_BANK_COP0) {
        tracer->found =
            tracer->registers[named.bank == RCPSIM_BANK_SCALAR ? named.index
                              : named.bank == RCPSIM_BANK_ROW  ? 32 + named.index
                                                               : 32 + rsp_flag_row(named.index)];
    }
    const trace_step_t *step = step_of(tracer, tracer->found);
    const rcpsim_list_command_t *command =
        step && step->command ? &tracer->commands[(step->command - 1) % COMMANDS_KEPT] : NULL;
    if (!tracer->build->has_command && command && command->index + 1 == step->command) {
        tracer->build->has_command = true;
        tracer->build->command = *command;
    }
}

static rcpsim_result_t run(tracer_t *tracer, rcpsim_console_t *console, rcpsim_error_t *error)
{
    TRY(rcpsim_tracker_open(console, tracer->job, NULL, &tracer->tracker, error));
    TRY(rcpsim_console_observe(console,
                               RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN),
                               observe, tracer, error));
    TRY(rcpsim_job_start(tracer->job, NULL, console, error));
    rcpsim_console_run(console, rcpsim_job_cycle_limit(tracer->job));
    take_last_writer(tracer);
    /* The tracker's names go with it. */
    rcpsim_list_command_t *command = &tracer->build->command;
    command->name = rcpsim_list_command_name(command->family, command->words[0]);
    if (rcpsim_job_kind(tracer->job) == RCPSIM_JOB_QUEUE) {
        command->name = rcpsim_job_queue_command(tracer->job, command->words[0] >> 24);
    }
    return RCPSIM_OK;
}

static bool is_changed_step(const trace_step_t *step)
{
    return step->last_changed.known && step->last_changed.pc == step->site.pc &&
           step->last_changed.origin == step->site.origin;
}

/* The nearest pair of steps behind the difference that do different things. False if there is none,
 * or neither is a changed instruction. */
static bool find_cause(tracer_t *const tracers[2], const trace_step_t *causes[2])
{
    trace_number_t waiting[PAIRS_FOLLOWED][2] = {{tracers[0]->found, tracers[1]->found}};
    for (size_t next = 0, count = 1; next < count; next++) {
        const trace_step_t *a = step_of(tracers[0], waiting[next][0]);
        const trace_step_t *b = step_of(tracers[1], waiting[next][1]);
        if (!a || !b) {
            continue;
        }
        if (without_registers(a->site.word) != without_registers(b->site.word)) {
            causes[0] = a;
            causes[1] = b;
            return is_changed_step(a) || is_changed_step(b);
        }
        for (uint32_t i = 0; i < INPUT_COUNT && count < PAIRS_FOLLOWED; i++) {
            if (a->inputs[i].value != b->inputs[i].value) {
                waiting[count][0] = a->inputs[i].writer;
                waiting[count++][1] = b->inputs[i].writer;
            }
        }
    }
    return false;
}

static rcpsim_traced_t describe(const tracer_t *tracer, const trace_site_t *site)
{
    rcpsim_traced_t traced = {.known = site && site->known};
    if (traced.known) {
        traced.word = site->word;
        rcpsim_symbols_locate(rcpsim_job_symbols(tracer->job), site->pc, site->origin,
                              &traced.place);
    }
    return traced;
}

static void conclude(tracer_t *const tracers[2])
{
    const trace_step_t *causes[2];
    bool followed = find_cause(tracers, causes);
    for (int side = 0; side < 2; side++) {
        const tracer_t *tracer = tracers[side];
        const trace_step_t *writer = step_of(tracer, tracer->found);
        tracer->build->writer = describe(tracer, writer ? &writer->site : NULL);
        /* Failing that, as when a branch went wrong: the last of a few changes to have run. */
        const trace_site_t *last =
            writer && writer->last_changed.known ? &writer->last_changed : &tracer->last_changed;
        const trace_site_t *cause =
            tracer->changed_count <= FEW_CHANGES && last->known ? last : NULL;
        /* A change that writes another register leaves its reader an old value, from sound code. */
        if (followed && (!cause || is_changed_step(causes[side]))) {
            cause = &causes[side]->site;
        }
        tracer->build->cause = describe(tracer, cause);
    }
}

static rcpsim_result_t trace_side(void *tracers, size_t side, rcpsim_error_t *error)
{
    tracer_t *tracer = ((tracer_t **)tracers)[side];
    rcpsim_console_t *console = NULL;
    rcpsim_result_t result = rcpsim_job_prepare(tracer->job, NULL, &console, error);
    result = result == RCPSIM_OK ? run(tracer, console, error) : result;
    rcpsim_tracker_close(tracer->tracker);
    rcpsim_console_close(console);
    free(tracer->changed.slots);
    return result;
}

rcpsim_result_t trace_difference(const rcpsim_job_t *const jobs[2], const trace_detail_t *detail,
                                 rcpsim_comparison_t *comparison, rcpsim_error_t *error)
{
    tracer_t *tracers[2] = {os_map(sizeof(tracer_t)), os_map(sizeof(tracer_t))};
    rcpsim_result_t result = tracers[0] && tracers[1] ? RCPSIM_OK : NO_MEMORY(error);
    for (int side = 0; side < 2 && result == RCPSIM_OK; side++) {
        tracer_t *tracer = tracers[side];
        tracer->job = jobs[side];
        tracer->other = jobs[!side];
        tracer->comparison = comparison;
        tracer->detail = detail;
        tracer->build = &comparison->builds[side];
    }
    result = result == RCPSIM_OK ? tasks_run(2, trace_side, tracers, error) : result;
    if (result == RCPSIM_OK) {
        conclude(tracers);
    }
    os_unmap(tracers[0], sizeof(tracer_t));
    os_unmap(tracers[1], sizeof(tracer_t));
    return result;
}
