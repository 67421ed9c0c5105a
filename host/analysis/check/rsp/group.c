/* Sends each instruction to the checks that it concerns. The usual instruction concerns none, and
 * is dealt with here in a few tests of masks. */
#include "host/analysis/check/rsp/group.h"

#include "host/analysis/check/rsp/state.h"

#include <rcpsim/util/array.h>

#include <string.h>

static const rcpsim_check_t catalogue[] = {
    [CHECK_DMA_RACE] = {"dma-race", RCPSIM_SEVERITY_ERROR,
                        "A load, store or fetch touches memory that a transfer still owns",
                        "Loop until DMA_BUSY reads 0 before touching the memory, or use another "
                        "buffer meanwhile."},
    [CHECK_DMA_RANGE] =
        {"dma-range", RCPSIM_SEVERITY_ERROR,
         "A transfer leaves RDRAM, wraps, loses address bits or overfills the queue",
         "Keep both addresses 8-byte aligned and in range, write the length less "
         "one, and loop until DMA_FULL reads 0 before setting up a transfer."},
    [CHECK_UNINIT_DMEM] = {"uninit-dmem", RCPSIM_SEVERITY_ERROR,
                           "DMEM that nothing set decides an address, a branch, a register of the "
                           "chips or an RDP command",
                           "Store to it first, or put it in the data segment: on a console it "
                           "holds what the last task left."},
    [CHECK_UNINIT_REGISTER] = {"uninit-register", RCPSIM_SEVERITY_ERROR,
                               "A register, flag or accumulator that nothing set does likewise",
                               "Set it at start-up: on a console it holds what the last task "
                               "left."},
    [CHECK_RESERVED_INSTRUCTION] = {"reserved-instruction", RCPSIM_SEVERITY_ERROR,
                                    "The RSP runs a word that is not one of its instructions",
                                    "Look for a jump into data, or an instruction that only the "
                                    "CPU has (multiply, divide, branch-likely, lwl)."},
    [CHECK_BRANCH_IN_DELAY_SLOT] = {"branch-in-delay-slot", RCPSIM_SEVERITY_ERROR,
                                    "A branch or jump is in the delay slot of another",
                                    "Put a nop, or other work, between the two."},
    [CHECK_OVERLAY_NOT_LOADED] = {"overlay-not-loaded", RCPSIM_SEVERITY_ERROR,
                                  "The RSP runs into IMEM that does not hold the code meant",
                                  "Load the overlay and wait for the transfer before going there."},
};

/* What the host has written since last time counts as set. */
static void note_host_loads(rsp_checks_t *checks)
{
    const rcpsim_console_t *console = checks->context->console;
    for (uint32_t offset = 0; offset < sizeof checks->host_loaded; offset++) {
        if (checks->host_loaded[offset] ||
            !rcpsim_console_was_loaded(console, RCPSIM_DMEM + offset)) {
            continue;
        }
        checks->host_loaded[offset] = true;
        if (offset < SP_IMEM_BIT) {
            checks->shadow.dmem.bits[offset] = 0;
        } else {
            uint32_t pc = offset & SP_OFFSET_MASK & ~3u;
            checks->has_code[pc / 4] = true;
        }
    }
}

static void start(check_context_t *context)
{
    rsp_checks_t *checks = context->state;
    checks->context = context;
    checks->suspects = suspects_of(context);
    context->filter = &checks->filter;
    ownership_start(checks);
    /* Nothing says what a ROM's earlier frames have set, so all counts as set. */
    if (check_is_rom(context) && rcpsim_console_cycle(context->console)) {
        memset(checks->has_code, true, sizeof checks->has_code);
        checks->task_seen = true;
        marks_follow_all(checks);
        return;
    }
    shadow_unset_all(&checks->shadow);
    note_host_loads(checks);

    uint64_t given = context->job ? rcpsim_job_set_registers(context->job) : 0;
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(context->console, &registers);
    for (uint32_t i = 0; i < 32; i++) {
        static const uint16_t zero[8];
        given |= (uint64_t)(registers.scalar[i] != 0) << i;
        given |= (uint64_t)(memcmp(registers.vector[i], zero, sizeof zero) != 0) << (32 + i);
    }
    checks->shadow.scalar_mask &= ~(uint32_t)given;
    checks->shadow.vector_mask &= ~(given >> 32);
    marks_follow_all(checks);
}

/* Any other task may have run since the last one, so what that one left counts as unset. */
static void start_task(rsp_checks_t *checks)
{
    note_host_loads(checks);
    if (checks->task_seen) {
        shadow_unset_all(&checks->shadow);
        memset(checks->has_code, 0, sizeof checks->has_code);
    }
    checks->task_seen = true;
    memset(&checks->shadow.dmem.bits[RCPSIM_TASK_IN_DMEM & SP_OFFSET_MASK], 0, RCPSIM_TASK_SIZE);
    uint32_t boot_size = checks->context->task->ucode_boot_size;
    for (uint32_t pc = 0; pc < boot_size && pc < RCPSIM_SP_MEMORY_SIZE; pc += 4) {
        checks->has_code[pc / 4] = true;
        checks->code_base[pc / 4] = 0;
    }
    marks_follow_all(checks);
}

static inline bool has_suspects(const rsp_checks_t *checks)
{
    return checks->suspects && checks->suspects->count;
}

static void follow_suspects(rsp_checks_t *checks, bool reads, rsp_span_t span)
{
    if (reads) {
        rcpsim_site_t site = rsp_checks_here(checks);
        suspects_use(checks->suspects, &site, span.start, span.size);
    } else {
        suspects_overwrite(checks->suspects, span.start, span.size);
    }
}

static inline void access_memory(rsp_checks_t *checks, const checked_op_t *op)
{
    rsp_shadow_t *shadow = &checks->shadow;
    const rsp_op_t *isa = &op->isa;
    bool load = op->kind == KIND_LOAD;
    if (shadow->scalar_mask >> isa->rs & 1) {
        shadow_address(checks, op);
    }
    uint32_t address = (rsp_checks_scalar(checks, isa->rs) + isa->immediate) & SP_OFFSET_MASK;
    rsp_span_t span = rsp_op_span(isa, address);
    if (checks->ownership.count && span.size) {
        ownership_access(checks, load ? ACCESS_LOAD : ACCESS_STORE, span);
    }
    if (has_suspects(checks)) {
        follow_suspects(checks, load, span);
    }
    if (!shadow_may_be_unset(shadow, span) &&
        !(shadow->scalar_mask & (op->scalar_reads | op->scalar_writes)) &&
        !(shadow->vector_mask & (op->vector_reads | op->vector_writes))) {
        return;
    }
    if (load) {
        shadow_load(checks, isa, address);
    } else {
        shadow_store(shadow, isa, address);
        marks_follow_data(checks, span);
    }
}

static inline void branch(rsp_checks_t *checks, const checked_op_t *op, bool in_slot)
{
    if (in_slot) {
        code_report_slot(checks);
    }
    checks->filter.branch_cycle = checks->cycle;
    checks->filter.branch_pc = checks->pc;
    if (checks->shadow.scalar_mask & op->scalar_reads) {
        shadow_branch(checks, op);
    }
    checks->shadow.scalar_mask &= ~op->scalar_writes;
    if (op->kind == KIND_JUMP) {
        uint32_t target = op->isa.opcode >= OP_SPECIAL ? rsp_checks_scalar(checks, op->isa.rs)
                                                       : (uint32_t)op->isa.immediate;
        target = target / 4 % IMEM_WORDS;
        if (checks->sound_entry_of[target] != ~checks->code_base[target]) {
            code_enter_overlay(checks, target * 4);
        }
        uint64_t is_sound = checks->sound_entry_of[target] == ~checks->code_base[target];
        checks->filter.marked_targets[target / 64] &= ~(is_sound << target % 64);
    }
}

static inline void step(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    rsp_shadow_t *shadow = &checks->shadow;
    uint32_t pc = event->instruction.pc;
    checked_op_t *op = &checks->ops[pc / 4];
    checks->cycle = event->cycle;
    checks->pc = pc;
    if (op->isa.word != event->instruction.word) {
        op_decode(event->instruction.word, op);
    }
    if (shadow->skip.writes) {
        shadow_follow_skip(checks);
    }
    if (!checks->has_code[pc / 4]) {
        code_report_missing(checks);
    }
    if (has_suspects(checks) && checks->suspects->bytes[(SP_IMEM_BIT + pc) / 8]) {
        follow_suspects(checks, true, (rsp_span_t){SP_IMEM_BIT + pc, 4});
    }
    if (checks->ownership.into_imem) {
        ownership_access(checks, ACCESS_FETCH, (rsp_span_t){pc, 4});
    }
    if (checks->ownership.probe_mask & (op->scalar_reads | op->scalar_writes)) {
        ownership_follow_probe(checks, op);
    }

    bool unset =
        (shadow->scalar_mask & op->scalar_reads) | (shadow->vector_mask & op->vector_reads);
    switch ((op_kind_t)op->kind) {
    case KIND_BRANCH:
    case KIND_JUMP:
        branch(checks, op, event->instruction.pairing == RCPSIM_UNPAIRED_DELAY_SLOT);
        return;
    case KIND_LOAD:
    case KIND_STORE: access_memory(checks, op); return;
    case KIND_RESERVED: code_report_reserved(checks, op); return;
    case KIND_SCALAR:
    case KIND_VECTOR:
    case KIND_VECTOR_MOVE: break;
    }
    if (!unset) {
        shadow->scalar_mask &= ~op->scalar_writes;
        shadow->vector_mask &= ~op->vector_writes;
    } else if (op->kind == KIND_VECTOR) {
        shadow_vector_compute(checks, op);
    } else if (op->kind == KIND_SCALAR) {
        shadow_compute(checks, op);
    } else {
        shadow_vector_move(checks, op);
    }
}

static void queue_transfer(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    dma_range_queue(checks, event);
    ownership_queue(checks, event);
    /* Transfers keep their order, and touching their memory early is a finding of its own, so
     * their effects can be taken at once. */
    shadow_transfer(&checks->shadow, &event->dma);
    if (!event->dma.to_rdram) {
        marks_follow_data(checks, transfer_span(&event->dma));
        code_arrives(checks, &event->dma);
    }
}

static void end_transfer(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    ownership_end(checks, event);
    if (has_suspects(checks) && !event->dma.to_rdram) {
        (event->dma.memory_address & SP_IMEM_BIT ? marks_follow_code : marks_follow_data)(
            checks, transfer_span(&event->dma));
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    rsp_checks_t *checks = context->state;
    if (event->kind == RCPSIM_EVENT_INSTRUCTION) {
        step(checks, event);
        marks_follow_registers(checks);
        return;
    }
    switch (event->kind) {
    case RCPSIM_EVENT_REGISTER_READ: ownership_read_status(checks, event); break;
    case RCPSIM_EVENT_REGISTER_WRITE:
        /* The host may hand the RDP commands that it has just put in DMEM. */
        if (event->access.by_host && event->access.index == RCPSIM_DPC_END) {
            note_host_loads(checks);
        }
        checks->host_wrote = event->access.by_host;
        dma_range_write(checks, event);
        break;
    case RCPSIM_EVENT_DMA_QUEUED: queue_transfer(checks, event); break;
    case RCPSIM_EVENT_DMA_END: end_transfer(checks, event); break;
    case RCPSIM_EVENT_RDP_FETCH: shadow_rdp_fetch(&checks->shadow, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_START: shadow_rdp_command(checks, event); break;
    case RCPSIM_EVENT_TASK_START: start_task(checks); break;
    case RCPSIM_EVENT_RSP_START:
        ownership_start(checks);
        note_host_loads(checks);
        marks_follow_all(checks);
        break;
    default: break;
    }
    marks_follow_registers(checks);
}

const check_group_t check_rsp_group = {
    .stage = CHECK_STAGE_RSP,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(rsp_checks_t),
    .events =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_READ) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_END) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START),
    .start = start,
    .observe = observe,
};
