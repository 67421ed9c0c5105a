/* COP0's registers, the timer, and the ways into and out of an exception. */
#include "host/machine/cpu/core.h"

/* Assumed: the pipeline's five stages fill again, and ERET has no delay slot to fill its second. */
enum { EXCEPTION_CYCLES = 5, RETURN_CYCLES = 2 };

#define CAUSE_IN_SLOT 0x80000000u

static const uint64_t writable[32] = {
    [COP0_INDEX] = 0x8000003F,
    [COP0_ENTRY_LO0] = 0x3FFFFFFF,
    [COP0_ENTRY_LO1] = 0x3FFFFFFF,
    [COP0_CONTEXT] = 0xFFFFFFFFFF800000,
    [COP0_PAGE_MASK] = 0x01FFE000,
    [COP0_WIRED] = 0x3F,
    [COP0_ENTRY_HI] = 0xC00000FFFFFFE0FF,
    [COP0_COMPARE] = 0xFFFFFFFF,
    [COP0_STATUS] = 0xFF57FFFF,
    [COP0_CAUSE] = 0x300,
    [COP0_EPC] = UINT64_MAX,
    [COP0_CONFIG] = 0x0F00800F,
    [COP0_LINKED_ADDRESS] = 0xFFFFFFFF,
    [COP0_WATCH_LO] = 0xFFFFFFFB,
    [COP0_WATCH_HI] = 0xF,
    [COP0_XCONTEXT] = 0xFFFFFFFE00000000,
    [COP0_PARITY] = 0xFF,
    [COP0_TAG_LO] = 0x0FFFFFC0,
    [COP0_ERROR_EPC] = UINT64_MAX,
};

static void set_status(cpu_t *cpu, uint64_t status)
{
    cpu->cop0[COP0_STATUS] = status;
    cpu->float_mask = status & STATUS_CU0 << 1 ? cpu_float_mask(status) : 0;
    uint32_t mode = status & (STATUS_ERL | STATUS_KX);
    if (!(status & (STATUS_EXL | STATUS_ERL))) {
        if (status & STATUS_USER) {
            mode = STATUS_USER | (status & STATUS_RE) | (status & STATUS_UX ? MODE_WIDE : 0);
        } else if (status & STATUS_SUPERVISOR) {
            mode = STATUS_SUPERVISOR | (status & STATUS_SX ? MODE_WIDE : 0);
        }
    }
    if (mode != cpu->address_mode) {
        cpu->address_mode = mode;
        cpu_forget_keys(cpu);
    }
}

/* COUNT goes up every second cycle. Its register holds the difference from that. */
static uint32_t count(const cpu_t *cpu)
{
    return (uint32_t)(cpu->cop0[COP0_COUNT] + cpu->at.cycle / 2);
}

static void set_timer(cpu_t *cpu)
{
    uint32_t ahead = (uint32_t)cpu->cop0[COP0_COMPARE] - count(cpu) - 1;
    cpu->timer_cycle = 2 * (cpu->at.cycle / 2 + ahead + 1);
}

/* It counts instructions down from 31 to WIRED, through 63 if that is above it. */
static uint32_t random_index(const cpu_t *cpu)
{
    uint64_t passed = cpu->at.instructions - cpu->wired_at;
    uint32_t period = (uint32_t)((31 - cpu->cop0[COP0_WIRED]) & 63) + 1;
    return (31 - (passed < 2 ? 0 : passed - 2) % period) & 63;
}

void cpu_reset_cop0(cpu_t *cpu)
{
    cpu->cop0[COP0_REVISION] = 0xB22;
    cpu->cop0[COP0_CAUSE] = 0xB000007C;
    cpu->cop0[COP0_LINKED_ADDRESS] = UINT32_MAX;
    cpu->cop0[COP0_CONFIG] = 0x7006E463;
    cpu->cop0[COP0_EPC] = cpu->cop0[COP0_ERROR_EPC] = cpu->cop0[COP0_BAD_ADDRESS] = UINT64_MAX;
    set_status(cpu, 0x34000000);
    set_timer(cpu);
}

uint64_t cpu_read_cop0(const cpu_t *cpu, uint32_t index)
{
    switch (index) {
    case COP0_RANDOM: return random_index(cpu);
    case COP0_COUNT: return count(cpu);
    case 7:
    case 21 ... 25:
    case 31: return cpu->cop0_latch;
    default: return cpu->cop0[index];
    }
}

void cpu_write_cop0(cpu_t *cpu, uint32_t index, uint64_t value)
{
    uint64_t old = cpu->cop0[index];
    cpu->cop0_latch = value;
    cpu->cop0[index] = (old & ~writable[index]) | (value & writable[index]);
    uint64_t changed = old ^ cpu->cop0[index];
    switch (index) {
    case COP0_WIRED: cpu->wired_at = cpu->at.instructions; break;
    case COP0_COUNT:
        cpu->cop0[index] = value - cpu->at.cycle / 2;
        set_timer(cpu);
        break;
    case COP0_COMPARE:
        cpu->cop0[COP0_CAUSE] &= ~(uint64_t)CAUSE_TIMER;
        set_timer(cpu);
        break;
    case COP0_STATUS: set_status(cpu, cpu->cop0[index]); break;
    case COP0_ENTRY_HI: changed &= 0xFF; __attribute__((fallthrough));
    case COP0_CONFIG:
    case COP0_WATCH_LO:
        if (changed) {
            cpu_forget_keys(cpu);
        }
        break;
    default: break;
    }
}

static cpu_outcome_t go_to(cpu_t *cpu, uint64_t pc, uint32_t cycles)
{
    cpu->at.pc = pc;
    cpu->at.in_slot = cpu->holds_fetched = false;
    cpu->at.cycle += cycles;
    return CPU_LEAVES;
}

static cpu_outcome_t enter(rcpsim_console_t *console, rcpsim_cpu_exception_t code, uint32_t unit,
                           uint32_t vector)
{
    cpu_t *cpu = &console->cpu;
    uint64_t status = cpu->cop0[COP0_STATUS], *cause = &cpu->cop0[COP0_CAUSE];
    *cause = (*cause & (CAUSE_PENDING | CAUSE_IN_SLOT)) | unit << 28 | code << 2;
    if (!(status & STATUS_EXL)) {
        cpu->cop0[COP0_EPC] = cpu->at.pc - (cpu->at.in_slot ? 4 : 0);
        *cause = (*cause & ~(uint64_t)CAUSE_IN_SLOT) | (cpu->at.in_slot ? CAUSE_IN_SLOT : 0);
    }
    cpu_interrupt_wait(cpu);
    if (code != RCPSIM_CPU_INTERRUPT && cpu_is_observed(console, RCPSIM_EVENT_CPU_EXCEPTION)) {
        cpu_publish(console,
                    &(rcpsim_event_t){.kind = RCPSIM_EVENT_CPU_EXCEPTION,
                                      .cpu = {.address = (uint32_t)cpu->cop0[COP0_BAD_ADDRESS],
                                              .exception = code,
                                              .coprocessor = unit}});
    }
    set_status(cpu, status | STATUS_EXL);
    uint32_t base = status & STATUS_BEV ? 0xBFC00200 : 0x80000000;
    return go_to(cpu, cpu_extend(base + (status & STATUS_EXL ? 0x180 : vector)), EXCEPTION_CYCLES);
}

cpu_outcome_t cpu_raise(rcpsim_console_t *console, rcpsim_cpu_exception_t code, uint32_t unit)
{
    return enter(console, code, unit, 0x180);
}

cpu_outcome_t cpu_raise_fault(rcpsim_console_t *console, cpu_fault_t fault, uint64_t address,
                              bool stores)
{
    cpu_t *cpu = &console->cpu;
    uint64_t *cop0 = cpu->cop0, page = address >> 13;
    cop0[COP0_BAD_ADDRESS] = address;
    cop0[COP0_CONTEXT] = (cop0[COP0_CONTEXT] & writable[COP0_CONTEXT]) | (page & 0x7FFFF) << 4;
    cop0[COP0_XCONTEXT] = (cop0[COP0_XCONTEXT] & writable[COP0_XCONTEXT]) | address >> 62 << 31 |
                          (page & 0x7FFFFFF) << 4;
    cop0[COP0_ENTRY_HI] = (page << 13 & writable[COP0_ENTRY_HI]) | (cop0[COP0_ENTRY_HI] & 0xFF);
    rcpsim_cpu_exception_t missing = stores ? RCPSIM_CPU_TLB_STORE : RCPSIM_CPU_TLB_LOAD;
    switch (fault) {
    case CPU_TLB_MISS: return enter(console, missing, 0, cpu->address_mode & MODE_WIDE ? 0x80 : 0);
    case CPU_TLB_INVALID: return cpu_raise(console, missing, 0);
    case CPU_TLB_READ_ONLY: return cpu_raise(console, RCPSIM_CPU_TLB_MODIFIED, 0);
    default:
        return cpu_raise(console, stores ? RCPSIM_CPU_ADDRESS_STORE : RCPSIM_CPU_ADDRESS_LOAD, 0);
    }
}

cpu_outcome_t cpu_return(cpu_t *cpu)
{
    uint64_t status = cpu->cop0[COP0_STATUS];
    bool from_error = status & STATUS_ERL;
    set_status(cpu, status & ~(uint64_t)(from_error ? STATUS_ERL : STATUS_EXL));
    cpu->linked = false;
    cpu->at.instructions++;
    cpu_expect_wait(cpu);
    return go_to(cpu, cpu->cop0[from_error ? COP0_ERROR_EPC : COP0_EPC], RETURN_CYCLES);
}
