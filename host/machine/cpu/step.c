/* One instruction with all that it may need: coprocessors, exceptions and the world outside. */
#include "host/machine/cpu/core.h"
#include "host/machine/cpu/fpu.h"

/* In a coprocessor's instructions: the first field, and COP0's functions. */
enum {
    MOVE_FROM,
    MOVE_WIDE_FROM,
    CONTROL_FROM,
    MOVE_TO = 4,
    MOVE_WIDE_TO,
    CONTROL_TO,
    COP_BRANCH = 8,
    OPERATE = 16
};
enum {
    TLB_READ = 1,
    TLB_WRITE_INDEXED,
    TLB_WRITE_RANDOM = 6,
    TLB_PROBE = 8,
    OLD_RETURN = 16,
    RETURN = 24
};

static bool is_usable(const cpu_t *cpu, uint32_t unit)
{
    return cpu->cop0[COP0_STATUS] & STATUS_CU0 << unit || (unit == 0 && cpu_in_kernel(cpu));
}

/* The trap comes late, so CAUSE names the coprocessor of the instruction that follows. */
static cpu_outcome_t raise_from_fpu(rcpsim_console_t *console)
{
    uint32_t opcode = cpu_peek(console, cpu_next_pc(&console->cpu)) >> 26;
    return cpu_raise(console, RCPSIM_CPU_FLOATING_POINT,
                     opcode / 4 == CPU_COP0 / 4 ? opcode % 4 : 0);
}

static cpu_outcome_t move_from_cop0(rcpsim_console_t *console, const cpu_op_t *op)
{
    cpu_t *cpu = &console->cpu;
    uint32_t index = cpu_op_d(op);
    uint64_t value = cpu_read_cop0(cpu, index);
    cpu->registers[op->result] = op->s == MOVE_WIDE_FROM ? value : cpu_extend(value);
    if (index == COP0_COUNT || index == COP0_RANDOM) {
        cpu_note_poll(console, RCPSIM_CPU_WAITS_FOR_TIME, 0);
    }
    return CPU_RETIRES;
}

static cpu_outcome_t operate_cop0(rcpsim_console_t *console, const cpu_op_t *op)
{
    cpu_t *cpu = &console->cpu;
    if (op->s < OPERATE) {
        bool is_ignored = op->s == CONTROL_FROM || op->s == CONTROL_TO || op->s == COP_BRANCH;
        return is_ignored ? CPU_RETIRES : cpu_raise(console, RCPSIM_CPU_RESERVED_INSTRUCTION, 0);
    }
    switch (cpu_op_function(op)) {
    case TLB_READ: cpu_tlb_read(cpu); break;
    case TLB_WRITE_INDEXED: cpu_tlb_write(cpu, (uint32_t)cpu->cop0[COP0_INDEX]); break;
    case TLB_WRITE_RANDOM: cpu_tlb_write(cpu, (uint32_t)cpu_read_cop0(cpu, COP0_RANDOM)); break;
    case TLB_PROBE: cpu_tlb_probe(cpu); break;
    case OLD_RETURN: return cpu_raise(console, RCPSIM_CPU_RESERVED_INSTRUCTION, 0);
    case RETURN: return cpu_return(cpu);
    default: break;
    }
    return CPU_RETIRES;
}

/* There is no COP2, only a latch where it would be. */
static cpu_outcome_t operate_cop2(rcpsim_console_t *console, const cpu_op_t *op)
{
    cpu_t *cpu = &console->cpu;
    uint64_t *reg = &cpu->registers[op->t], *result = op->t ? reg : &cpu->registers[CPU_SINK];
    switch (op->s) {
    case MOVE_FROM:
    case CONTROL_FROM: *result = cpu_extend(cpu->cop2_latch); return CPU_RETIRES;
    case MOVE_WIDE_FROM: *result = cpu->cop2_latch; return CPU_RETIRES;
    case MOVE_TO ... CONTROL_TO: cpu->cop2_latch = *reg; return CPU_RETIRES;
    default: return cpu_raise(console, RCPSIM_CPU_RESERVED_INSTRUCTION, 2);
    }
}

/* For what the interpreter has declined. */
static cpu_outcome_t take_care(rcpsim_console_t *console, const cpu_op_t *op)
{
    cpu_t *cpu = &console->cpu;
    uint32_t flags = cpu_traits[op->kind].flags;
    uint32_t unit = flags & CPU_USES_FPU ? 1 : flags & CPU_USES_COP2 ? 2 : 0;
    if ((unit || op->opcode == CPU_COP0 || op->kind == CPU_CACHE) && !is_usable(cpu, unit)) {
        return cpu_raise(console, RCPSIM_CPU_COPROCESSOR_UNUSABLE, unit);
    }
    if (flags & (CPU_LOADS | CPU_STORES)) {
        return cpu_load_or_store(console, op);
    }
    uint64_t operand = cpu->registers[op->t];
    switch ((cpu_kind_t)op->kind) {
    case CPU_CACHE: return cpu_operate_cache(console, op);
    case CPU_MFC0: return move_from_cop0(console, op);
    case CPU_MTC0:
        cpu_write_cop0(cpu, cpu_op_d(op), op->s == MOVE_WIDE_TO ? operand : cpu_extend(operand));
        return CPU_RETIRES;
    case CPU_COP0: return operate_cop0(console, op);
    case CPU_COP2: return operate_cop2(console, op);
    case CPU_EMUX: cpu_serve_emux(console, cpu_op_word(op)); return CPU_RETIRES;
    case CPU_CTC1:
        if (cpu_op_d(op) != 31) {
            return CPU_RETIRES;
        }
        cpu->fcsr = operand & FCSR_WRITABLE;
        return fpu_traps(cpu->fcsr) ? raise_from_fpu(console) : CPU_RETIRES;
    case CPU_FPU_OTHER:
    case CPU_ADD_S ... CPU_DIV_S: return raise_from_fpu(console);
    case CPU_SYSCALL: return cpu_raise(console, RCPSIM_CPU_SYSCALL, 0);
    case CPU_BREAK: return cpu_raise(console, RCPSIM_CPU_BREAK, 0);
    case CPU_TGE ... CPU_TNE:
    case CPU_TGEI ... CPU_TNEI: return cpu_raise(console, RCPSIM_CPU_TRAP, 0);
    case CPU_RESERVED: return cpu_raise(console, RCPSIM_CPU_RESERVED_INSTRUCTION, 0);
    default: return cpu_raise(console, RCPSIM_CPU_OVERFLOW, 0);
    }
}

cpu_outcome_t cpu_step(rcpsim_console_t *console, const cpu_op_t *op)
{
    cpu_t *cpu = &console->cpu;
    uint32_t flags = cpu_traits[op->kind].flags, cycles = op->cycles;
    if (cpu_is_narrow(cpu) && flags & CPU_WIDE) {
        return cpu_raise(console, RCPSIM_CPU_RESERVED_INSTRUCTION, 0);
    }
    /* Most loads and stores that come here have just been declined. */
    if (flags & (CPU_LOADS | CPU_STORES) || !cpu_execute(cpu, op)) {
        cpu_outcome_t outcome = take_care(console, op);
        if (outcome != CPU_RETIRES) {
            return outcome;
        }
        cpu_move_on(cpu, cycles);
    }
    cpu->holds_fetched = false;
    return CPU_RETIRES;
}
