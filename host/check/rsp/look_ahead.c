/* Goes through a straight run of instructions just before the RSP does, and sends each to the
 * checks that it concerns. Most concern none, and take a few tests of masks.
 *
 * Scalar values are worked out on the way, for addresses. At the first instruction that needs a
 * value which cannot be, the RSP is told to run that far and then to ask again. */
#include "host/check/rsp/state.h"

typedef struct {
    const uint8_t *dmem;
    bool stored; /* so `dmem` is out of date */
} run_t;

static void set_result(rsp_checks_t *checks, const op_t *op, uint32_t value, bool known)
{
    checks->scalars[op->result] = value;
    checks->scalars[0] = 0;
    checks->unknown_scalars &= ~op->scalar_writes;
    checks->unknown_scalars |= known ? 0 : op->scalar_writes;
}

static bool is_unknown(const rsp_checks_t *checks, uint32_t scalar)
{
    return checks->unknown_scalars >> scalar & 1;
}

static bool reads_unset_scalar(const rsp_checks_t *checks, const op_t *op)
{
    return checks->shadow.scalar_mask & op->scalar_reads;
}

static uint32_t address_of(rsp_checks_t *checks, const op_t *op)
{
    if (checks->shadow.scalar_mask >> op->first & 1) {
        shadow_address(checks, op);
    }
    return (checks->scalars[op->first] + op->constant) & SP_OFFSET_MASK;
}

static bool meets_transfer(rsp_checks_t *checks, access_t access, span_t span)
{
    return checks->ownership.count && span.size && ownership_access(checks, access, span);
}

static void load_scalar(rsp_checks_t *checks, const op_t *op, const run_t *run)
{
    span_t span = {address_of(checks, op), op->size};
    bool racing = meets_transfer(checks, ACCESS_LOAD, span);
    checks->shadow.scalar_mask &= ~op->scalar_writes;
    if (shadow_may_be_unset(&checks->shadow, span)) {
        shadow_load(checks, op, span.start);
    }
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++) {
        word = word << 8 | run->dmem[(span.start + i) & SP_OFFSET_MASK];
    }
    uint32_t shift = 32 - 8 * op->size;
    bool is_signed = op_opcode(op) <= OPCODE_LH;
    set_result(checks, op, is_signed ? (uint32_t)((int32_t)word >> shift) : word >> shift,
               !racing && !run->stored);
}

static void store_scalar(rsp_checks_t *checks, const op_t *op)
{
    span_t span = {address_of(checks, op), op->size};
    meets_transfer(checks, ACCESS_STORE, span);
    if (shadow_may_be_unset(&checks->shadow, span) || reads_unset_scalar(checks, op)) {
        shadow_store(checks, op, span.start);
    }
}

static void access_vector(rsp_checks_t *checks, const op_t *op, access_t access)
{
    uint32_t address = address_of(checks, op);
    span_t span = op_vector_span(op, address);
    meets_transfer(checks, access, span);
    if (shadow_may_be_unset(&checks->shadow, span) ||
        (checks->shadow.vector_mask & op->vector_reads)) {
        (access == ACCESS_LOAD ? shadow_vector_load : shadow_vector_store)(checks, op, address);
    }
}

static bool branch(rsp_checks_t *checks, const op_t *op)
{
    bool unset = reads_unset_scalar(checks, op);
    if ((unset || op->kind == OP_JUMP) && (checks->unknown_scalars & op->scalar_reads)) {
        return false;
    }
    if (checks->in_delay_slot) {
        code_report_slot(checks);
    }
    checks->branch_cycle = checks->cycle;
    checks->branch_pc = checks->pc;
    if (unset) {
        shadow_branch(checks, op);
    }
    if (op->kind == OP_JUMP) {
        bool indirect = op_opcode(op) == OPCODE_SPECIAL;
        uint32_t target = (indirect ? checks->scalars[op->first] / 4 : op->word) % IMEM_WORDS;
        if (checks->sound_entry_of[target] != ~checks->code_base[target]) {
            code_enter_overlay(checks, target * 4);
        }
    }
    checks->shadow.scalar_mask &= ~op->scalar_writes;
    set_result(checks, op, (checks->pc + 8) & SP_OFFSET_MASK, true);
    return true;
}

static bool compute_scalar(rsp_checks_t *checks, const op_t *op)
{
    if (!reads_unset_scalar(checks, op)) {
        checks->shadow.scalar_mask &= ~op->scalar_writes;
    } else if (!shadow_compute(checks, op)) {
        return false;
    }
    set_result(checks, op,
               op_compute(op->alu, checks->scalars[op->first], rsp_checks_operand(checks, op)),
               !(checks->unknown_scalars & op->scalar_reads));
    return true;
}

static bool compute_vector(rsp_checks_t *checks, op_t *op)
{
    if (checks->shadow.vector_mask & op->vector_reads) {
        return shadow_vector_compute(checks, op);
    }
    checks->shadow.vector_mask &= ~op->vector_writes;
    return true;
}

static void move_vector(rsp_checks_t *checks, const op_t *op)
{
    if (reads_unset_scalar(checks, op) || (checks->shadow.vector_mask & op->vector_reads)) {
        shadow_vector_move(checks, op);
    } else {
        checks->shadow.scalar_mask &= ~op->scalar_writes;
    }
    checks->unknown_scalars |= op->scalar_writes;
}

/* False, with nothing done, if it needs a value that is not known yet. */
static bool follow(rsp_checks_t *checks, op_t *op, run_t *run)
{
    bool accesses = op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_VECTOR_LOAD ||
                    op->kind == OP_VECTOR_STORE;
    if (accesses && is_unknown(checks, op->first)) {
        return false;
    }
    switch ((op_kind_t)op->kind) {
    case OP_NOTHING: break;
    case OP_SCALAR: return compute_scalar(checks, op);
    case OP_VECTOR: return compute_vector(checks, op);
    case OP_BRANCH:
    case OP_JUMP: return branch(checks, op);
    case OP_LOAD: load_scalar(checks, op, run); break;
    case OP_VECTOR_LOAD: access_vector(checks, op, ACCESS_LOAD); break;
    case OP_STORE:
        store_scalar(checks, op);
        run->stored = true;
        break;
    case OP_VECTOR_STORE:
        access_vector(checks, op, ACCESS_STORE);
        run->stored = true;
        break;
    case OP_VECTOR_MOVE: move_vector(checks, op); break;
    case OP_FROM_COP0:
        checks->shadow.scalar_mask &= ~op->scalar_writes;
        checks->unknown_scalars |= op->scalar_writes;
        break;
    case OP_TO_COP0:
        if (reads_unset_scalar(checks, op)) {
            if (is_unknown(checks, op->second)) {
                return false;
            }
            shadow_write_cop0(checks, op);
        }
        break;
    case OP_RESERVED: code_report_reserved(checks, op); break;
    }
    return true;
}

/* The checks that apply only while a transfer has not been waited for, or code is missing. They are
 * made with every value known, so that the instruction is sure to be followed next. */
static bool needs_attention(const rsp_checks_t *checks, const op_t *op, uint32_t pc)
{
    const ownership_t *ownership = &checks->ownership;
    return !checks->has_code[pc / 4] | ownership->into_imem |
           !!(ownership->probe_mask & (op->scalar_reads | op->scalar_writes));
}

static void attend(rsp_checks_t *checks, const op_t *op)
{
    if (!checks->has_code[checks->pc / 4]) {
        code_report_missing(checks);
    }
    if (checks->ownership.into_imem) {
        ownership_access(checks, ACCESS_FETCH, (span_t){checks->pc, 4});
    }
    if (checks->ownership.probe_mask & (op->scalar_reads | op->scalar_writes)) {
        ownership_follow_probe(checks, op);
    }
}

/* Whether the checks must hear of its effect before they go on. */
static bool ends_the_run(const rsp_checks_t *checks, const op_t *op)
{
    if (op->kind == OP_FROM_COP0) {
        return checks->ownership.count &&
               op_field(op, 11) % RCPSIM_REGISTER_COUNT <= RCPSIM_SP_DMA_BUSY;
    }
    return op_field(op, 11) % RCPSIM_REGISTER_COUNT <= RCPSIM_SP_WR_LEN &&
           (op_field(op, 11) % RCPSIM_REGISTER_COUNT >= RCPSIM_SP_RD_LEN ||
            checks->ownership.count > 1);
}

static uint32_t cost_of(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}

void look_ahead(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    const rcpsim_issue_t *issues = event->ahead.instructions;
    run_t run = {.dmem = event->ahead.dmem};
    __builtin_memcpy(checks->scalars, event->ahead.scalars, sizeof checks->scalars);
    checks->vectors = event->ahead.vectors;
    checks->unknown_scalars = 0;
    checks->unknown_vectors = 0;
    if (checks->ownership.count) {
        ownership_drop_finished(&checks->ownership, rcpsim_console_cycle(checks->context->console));
    }

    uint64_t cycle = event->cycle - cost_of(issues);
    uint32_t done = 0, count = *event->ahead.allowed;
    while (done < count) {
        const rcpsim_issue_t *issue = &issues[done];
        op_t *op = &checks->ops[issue->pc / 4];
        if (op->word != issue->word) {
            op_decode(issue->word, op);
        }
        checks->pc = issue->pc;
        checks->cycle = cycle += cost_of(issue);
        if (needs_attention(checks, op, issue->pc)) {
            if ((checks->unknown_scalars & op->scalar_reads) ||
                (op->kind == OP_VECTOR && checks->unknown_vectors)) {
                break;
            }
            attend(checks, op);
        }
        if (!follow(checks, op, &run)) {
            break;
        }
        done++;
        checks->unknown_vectors |= op->vector_changes;
        checks->in_delay_slot = op->kind == OP_BRANCH || op->kind == OP_JUMP;
        if ((op->kind == OP_FROM_COP0 || op->kind == OP_TO_COP0) && ends_the_run(checks, op)) {
            break;
        }
    }
    *event->ahead.allowed = done;
}
