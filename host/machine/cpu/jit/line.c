/* A line's flow of control: its ways in and out, its branches and their delay slots. */
#include "host/machine/cpu/fpu.h"
#include "host/machine/cpu/jit/translator.h"

enum { LAST_OP = CPU_LINE_OPS - 1 };

/* Where an instruction is written, with what is needed to stop before it. */
typedef struct {
    uint32_t index;
    int32_t prepaid; /* for it and those after it */
    enum { PLAIN, SLOT_TO_CONSTANT, SLOT_TO_REGISTER } kind;
    uint64_t target;
    uint32_t jump; /* to the code that stops there */
} cpu_site_t;

typedef struct {
    cpu_jit_t *jit;
    x86_writer_t *writer;
    const cpu_memo_t *memo;
    int32_t rest[CPU_LINE_OPS + 2];      /* the cost from each instruction on */
    const uint8_t *bodies[CPU_LINE_OPS]; /* NULL for those with no way in */
    uint32_t taken[CPU_LINE_OPS];        /* each conditional branch's jump, or 0 */
    cpu_site_t stops[2 * CPU_LINE_OPS];
    uint32_t stop_count;
} cpu_draft_t;

static uint64_t address_of(const cpu_draft_t *line, uint32_t index)
{
    return line->memo->pc + 4 * index;
}

/* Code at 64-bit addresses stays with the interpreter. */
static x86_operand_t constant(cpu_draft_t *line, uint64_t address)
{
    line->writer->failed |= address != cpu_extend(address);
    return imm((int32_t)address);
}

static bool has_trait(const cpu_draft_t *line, uint32_t index, uint32_t flag)
{
    return index < CPU_LINE_OPS && cpu_traits[line->memo->ops[index].kind].flags & flag;
}

static int32_t cost_of(const cpu_draft_t *line, uint32_t index)
{
    return line->rest[index] - line->rest[index + 1];
}

static void refund(cpu_draft_t *line, int32_t cost)
{
    if (cost) {
        EMIT(line->writer, ADD, r32(HOST_BUDGET), imm(cost));
    }
}

/* --- Ways out --- */

static void write_stop(cpu_draft_t *line, const cpu_site_t *site, uint32_t flags)
{
    refund(line, site->prepaid);
    EMIT(line->writer, MOV, r64(RAX), constant(line, address_of(line, site->index)));
    if (site->kind == SLOT_TO_CONSTANT) {
        EMIT(line->writer, MOV, r64(HOST_TARGET), constant(line, site->target));
    }
    x86_jump(line->writer, ZYDIS_MNEMONIC_JMP,
             line->jit->exits[flags | (site->kind == PLAIN ? 0 : EXIT_IN_SLOT)]);
}

static x86_operand_t fetch_key(uint32_t index)
{
    return cpu_jit_at(offsetof(cpu_t, keys.fetch) + sizeof(uint64_t) * index, 8);
}

static x86_operand_t memo_entry(uint32_t slot, uint32_t entry)
{
    return mem(8, HOST_MEMOS,
               slot * sizeof(cpu_memo_t) + offsetof(cpu_memo_t, entries) + entry * sizeof(void *));
}

static void write_go_to(cpu_draft_t *line, uint64_t pc, bool in_slot)
{
    x86_writer_t *writer = line->writer;
    uint64_t key = pc & -(uint64_t)CPU_CODE_LINE;
    EMIT(writer, MOV, r64(RAX), constant(line, pc));
    if (key != line->memo->pc) {
        EMIT(writer, CMP, fetch_key(cpu_code_index(pc)),
             key == pc ? r64(RAX) : constant(line, key));
        x86_jump(writer, ZYDIS_MNEMONIC_JNZ, line->jit->exits[in_slot ? EXIT_IN_SLOT : 0]);
    }
    EMIT(writer, JMP,
         memo_entry(cpu_memo_slot(pc), in_slot ? CPU_SLOT_ENTRY : pc / 4 % CPU_LINE_OPS));
}

/* As cpu_keyed_op and cpu_memo_slot, on HOST_TARGET. */
static void write_go_to_target(cpu_draft_t *line)
{
    x86_writer_t *writer = line->writer;
    EMIT(writer, MOV, r64(RAX), r64(HOST_TARGET));
    EMIT(writer, MOV, r32(RCX), r32(RAX));
    EMIT(writer, SHR, r32(RCX), imm(__builtin_ctz(CPU_CODE_LINE)));
    EMIT(writer, MOV, r32(RDX), r32(RCX));
    EMIT(writer, AND, r32(RDX), imm(CPU_CACHE_LINES - 1));
    EMIT(writer, AND, r64(HOST_TARGET), imm(~(CPU_CODE_LINE - 4)));
    EMIT(writer, CMP, r64(HOST_TARGET), indexed(fetch_key(0), RDX, 8));
    x86_jump(writer, ZYDIS_MNEMONIC_JNZ, line->jit->exits[0]);
    EMIT(writer, AND, r32(RCX), imm(CPU_MEMOS - 1));
    EMIT(writer, IMUL, r32(RCX), r32(RCX), imm(sizeof(cpu_memo_t)));
    EMIT(writer, MOV, r32(RDX), r32(RAX));
    EMIT(writer, AND, r32(RDX), imm(CPU_CODE_LINE - 4));
    EMIT(writer, LEA, r32(RCX), indexed(mem(8, RCX, 0), RDX, sizeof(void *) / 4));
    EMIT(writer, JMP, indexed(memo_entry(0, 0), RCX, 1));
}

/* --- Instructions --- */

static void write_op(cpu_draft_t *line, cpu_site_t site)
{
    site.jump =
        cpu_jit_write_op(line->jit, &line->memo->ops[site.index], address_of(line, site.index));
    if (site.jump) {
        line->stops[line->stop_count++] = site;
    }
}

static cpu_site_t site_at(const cpu_draft_t *line, uint32_t index)
{
    return (cpu_site_t){.index = index, .prepaid = line->rest[index]};
}

static cpu_site_t slot_after(const cpu_draft_t *line, uint32_t branch, uint64_t target)
{
    cpu_site_t slot = site_at(line, branch + 1);
    slot.kind = SLOT_TO_CONSTANT;
    slot.target = target;
    return slot;
}

/* A delay slot, which may be in the next line, and then its target. */
static void write_slot_and_leave(cpu_draft_t *line, cpu_site_t slot)
{
    if (slot.index == CPU_LINE_OPS) {
        if (slot.kind == SLOT_TO_CONSTANT) {
            EMIT(line->writer, MOV, r64(HOST_TARGET), constant(line, slot.target));
        }
        write_go_to(line, address_of(line, slot.index), true);
        return;
    }
    write_op(line, slot);
    refund(line, slot.prepaid - cost_of(line, slot.index));
    if (slot.kind == SLOT_TO_CONSTANT) {
        write_go_to(line, slot.target, false);
    } else {
        write_go_to_target(line);
    }
}

static void write_link(cpu_draft_t *line, uint32_t index)
{
    uint32_t result = line->memo->ops[index].result;
    if (result != CPU_SINK) {
        EMIT(line->writer, MOV, cpu_jit_register(result, 8),
             constant(line, address_of(line, index + 2)));
    }
}

static void write_jump(cpu_draft_t *line, uint32_t index)
{
    const cpu_op_t *op = &line->memo->ops[index];
    cpu_site_t slot = slot_after(line, index, cpu_jump_target(op, address_of(line, index + 1)));
    if (has_trait(line, index, CPU_READS_S)) {
        EMIT(line->writer, MOV, r64(HOST_TARGET), cpu_jit_register(op->s, 8));
        slot.kind = SLOT_TO_REGISTER;
    }
    write_link(line, index);
    write_slot_and_leave(line, slot);
}

/* Returns the jump that is taken if the branch is. */
static ZydisMnemonic write_test(x86_writer_t *writer, const cpu_op_t *op)
{
    static const ZydisMnemonic by_opcode[] = {ZYDIS_MNEMONIC_JZ, ZYDIS_MNEMONIC_JNZ,
                                              ZYDIS_MNEMONIC_JLE, ZYDIS_MNEMONIC_JNLE};
    if (op->kind == CPU_BC1) {
        EMIT(writer, TEST, CPU_FIELD(fcsr), imm(FCSR_CONDITION));
        return op->t & 1 ? ZYDIS_MNEMONIC_JNZ : ZYDIS_MNEMONIC_JZ;
    }
    bool compares_two = cpu_traits[op->kind].flags & CPU_READS_T && op->t;
    if (compares_two) {
        EMIT(writer, MOV, r64(RAX), cpu_jit_register(op->t, 8));
    }
    EMIT(writer, CMP, cpu_jit_register(op->s, 8), compares_two ? r64(RAX) : imm(0));
    return op->kind < CPU_REGIMM ? by_opcode[op->opcode % 4]
           : op->t & 1           ? ZYDIS_MNEMONIC_JNL
                                 : ZYDIS_MNEMONIC_JL;
}

/* The test, and what follows if it fails. False if that leaves the line. */
static bool write_branch(cpu_draft_t *line, uint32_t index)
{
    const cpu_op_t *op = &line->memo->ops[index];
    ZydisMnemonic if_taken = write_test(line->writer, op);
    write_link(line, index);
    line->taken[index] = x86_jump_ahead(line->writer, if_taken);
    cpu_site_t slot = slot_after(line, index, address_of(line, index + 2));
    if (op->kind < CPU_REGIMM ? op->kind >= CPU_BEQL : op->t & 2) {
        /* A likely branch skips its slot, which takes a cycle. */
        refund(line, cost_of(line, slot.index) - BUDGET_CYCLE);
    } else if (index == LAST_OP) {
        write_slot_and_leave(line, slot);
        return false;
    } else {
        write_op(line, slot);
    }
    return true;
}

static void write_body(cpu_draft_t *line)
{
    uint32_t index = 0;
    bool flows_on = true;
    while (index < CPU_LINE_OPS) {
        uint32_t kind = line->memo->ops[index].kind;
        bool branches = has_trait(line, index, CPU_BRANCHES);
        cpu_site_t site = site_at(line, index);
        line->bodies[index] = x86_here(line->writer);
        flows_on = !branches;
        if (!branches) {
            write_op(line, site);
        } else if (has_trait(line, index + 1, CPU_BRANCHES)) {
            write_stop(line, &site, EXIT_TO_INTERPRETER);
        } else if (kind == CPU_J || kind == CPU_JAL || kind == CPU_JR || kind == CPU_JALR) {
            write_jump(line, index);
        } else {
            flows_on = write_branch(line, index);
        }
        index += branches ? 2 : 1;
    }
    if (flows_on) {
        write_go_to(line, address_of(line, index), false);
    }
}

static void write_taken_branches(cpu_draft_t *line)
{
    for (uint32_t i = 0; i < CPU_LINE_OPS; i++) {
        if (line->taken[i]) {
            uint64_t target = address_of(line, i + 1) + 4 * line->memo->ops[i].immediate;
            x86_land(line->writer, line->taken[i]);
            write_slot_and_leave(line, slot_after(line, i, target));
        }
    }
}

/* --- Ways in --- */

/* Pays for the instructions from `first` up to `end`, unless they are the interpreter's because the
 * FPU's mode has changed or the deadline is near. Returns where that starts. */
static const uint8_t *write_payment(cpu_draft_t *line, uint32_t first, uint32_t end, uint32_t flags)
{
    x86_writer_t *writer = line->writer;
    const uint8_t *start = x86_here(writer), *exit = line->jit->exits[EXIT_TO_INTERPRETER | flags];
    bool uses_fpu = false;
    for (uint32_t i = first; i < end; i++) {
        uses_fpu |= has_trait(line, i, CPU_USES_FPU);
    }
    if (uses_fpu) {
        EMIT(writer, CMP, CPU_FIELD(float_mask), imm(line->jit->float_mask));
        x86_jump(writer, ZYDIS_MNEMONIC_JNZ, exit);
    }
    x86_operand_t cost = imm(line->rest[first] - line->rest[end]);
    EMIT(writer, CMP, r32(HOST_BUDGET), cost);
    x86_jump(writer, ZYDIS_MNEMONIC_JL, exit);
    EMIT(writer, SUB, r32(HOST_BUDGET), cost);
    return start;
}

void cpu_jit_write_line(cpu_jit_t *jit, const cpu_memo_t *memo, const void *entries[])
{
    cpu_draft_t line = {.jit = jit, .writer = &jit->writer, .memo = memo};
    for (uint32_t i = CPU_LINE_OPS; i-- > 0;) {
        line.rest[i] = line.rest[i + 1] + memo->ops[i].cycles * BUDGET_CYCLE + 1;
    }
    entries[0] = write_payment(&line, 0, CPU_LINE_OPS, 0);
    write_body(&line);
    write_taken_branches(&line);
    for (uint32_t i = 1; i < CPU_LINE_OPS; i++) {
        if (line.bodies[i]) {
            entries[i] = write_payment(&line, i, CPU_LINE_OPS, 0);
            x86_jump(line.writer, ZYDIS_MNEMONIC_JMP, line.bodies[i]);
        }
    }
    if (!has_trait(&line, 0, CPU_BRANCHES)) {
        entries[CPU_SLOT_ENTRY] = write_payment(&line, 0, 1, EXIT_IN_SLOT);
        write_slot_and_leave(&line,
                             (cpu_site_t){.prepaid = cost_of(&line, 0), .kind = SLOT_TO_REGISTER});
    }
    for (uint32_t i = 0; i < line.stop_count; i++) {
        x86_land(line.writer, line.stops[i].jump);
        write_stop(&line, &line.stops[i], 0);
    }
}
