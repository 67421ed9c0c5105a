/* Loops that wait.
 *
 * Now and then the CPU tries whether it is in one: it notes its state, and runs on step by step. A
 * turn has waited if it comes back to that state, apart from "timed" values, which stem from its
 * own reads of COUNT or a device. The turn then counts as idle, and the CPU naps: time passes with
 * no instruction run, which no program can tell from a stall.
 *
 * A loop that reads only the caches naps until an interrupt. Any other naps for a small part of the
 * time that it has waited so far, or until what it polls changes, and then takes another turn. */
#include "host/machine/cpu/core.h"
#include "host/machine/devices/io.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    /* In instructions. When no turn ends within a window, a wider one starts from there. */
    FIRST_WINDOW = 32,
    WINDOW_GROWTH = 4,
    USUAL_WINDOW = 128,
    WIDEST_WINDOW = 512,
    FAILURES_PER_WIDEST = 8,
    /* Each failure doubles the cycles, and the polls, before the next try. */
    FIRST_TRY_CYCLES = 256,
    FIRST_TRY_POLLS = 2,
    DOUBLINGS_MAX = 6,
    NAP_CYCLES_MAX = 16384,
    /* A nap is the time waited so far, divided by one of these. */
    NAP_DIVISOR = 64,
    /* For a wait of some length on what `glance` sees, which ends the nap anyway. */
    SEEN_NAP_DIVISOR = 8,
    SEEN_WAIT_CYCLES = 4096,
};

enum { SP_REGISTERS = 0x04040000, DP_REGISTERS = 0x04100000, VI_REGISTERS = 0x04400000 };

#define NOTHING_POLLED UINT32_MAX
#define HI_AND_LO (1ull << CPU_HI | 1ull << CPU_LO)

static rcpsim_cpu_wait_t owner_of(uint32_t address)
{
    switch (address >> 20) {
    case RCPSIM_DMEM >> 20: return RCPSIM_CPU_WAITS_FOR_RSP;
    case DP_REGISTERS >> 20: return RCPSIM_CPU_WAITS_FOR_RDP;
    case VI_REGISTERS >> 20: return RCPSIM_CPU_WAITS_FOR_VIDEO;
    default:
        return address < RCPSIM_DMEM ? RCPSIM_CPU_WAITS_FOR_MEMORY : RCPSIM_CPU_WAITS_FOR_DEVICE;
    }
}

static bool rests(const rcpsim_console_t *console, rcpsim_cpu_wait_t owner)
{
    return owner == RCPSIM_CPU_WAITS_FOR_RSP
               ? rsp_halted(console->rsp) && rsp_next_burst(console->rsp) == RSP_NEVER
               : owner == RCPSIM_CPU_WAITS_FOR_RDP && rsp_halted(console->rsp) &&
                     rdp_next_change(console->rdp) == RDP_NEVER;
}

/* What the chips may change at any time, without the bits that flicker as they work. */
static uint32_t glance(const rcpsim_console_t *console)
{
    uint32_t rsp = rsp_peek(console->rsp, RCPSIM_SP_STATUS) &
                   ~(RCPSIM_SP_STATUS_DMA_BUSY | RCPSIM_SP_STATUS_DMA_FULL);
    uint32_t rdp = rdp_peek(console->rdp, RCPSIM_DPC_STATUS) & RCPSIM_DPC_PIPE_BUSY;
    return rsp << 16 | rdp << 8 | console->state.interrupts;
}

void cpu_note_poll(rcpsim_console_t *console, rcpsim_cpu_wait_t source, uint32_t address)
{
    cpu_t *cpu = &console->cpu;
    cpu_wait_t *wait = &cpu->wait;
    if (wait->phase == CPU_WORKING) {
        wait->polls_left -= source == RCPSIM_CPU_WAITS_FOR_TIME || address >= RCPSIM_DMEM ||
                            address == wait->polled_address;
        wait->polled_address = address;
        wait->next_try = wait->polls_left > 0 ? wait->next_try : 0;
        return;
    }
    if (source != RCPSIM_CPU_WAITS_FOR_TIME) {
        source = owner_of(address);
        wait->chip_rests = source >= wait->waits_for ? rests(console, source) : wait->chip_rests;
        uint64_t change = io_next_change(console, address, cpu_to_clock(cpu->at.cycle));
        wait->polled_change = MIN(wait->polled_change, cpu_from_clock(change));
        if (wait->polled_address == NOTHING_POLLED) {
            wait->polled_chips = glance(console);
        }
        if (wait->polled_address == NOTHING_POLLED || address < RCPSIM_IMEM) {
            wait->polled_address = address & ~3u;
            wait->polled_word = rcpsim_console_read32(console, wait->polled_address);
        }
    }
    wait->first_poll_pc = wait->first_poll_pc ? wait->first_poll_pc : cpu->at.pc;
    wait->step_is_timed = source != RCPSIM_CPU_WAITS_FOR_MEMORY;
    wait->waits_for = MAX(wait->waits_for, source);
}

void cpu_interrupt_wait(cpu_t *cpu)
{
    cpu_wait_t *wait = &cpu->wait;
    if (wait->phase != CPU_WORKING) {
        /* A try in the handler would lose the wait that it interrupts. */
        uint32_t doublings = wait->since ? DOUBLINGS_MAX : MIN(wait->failures, DOUBLINGS_MAX);
        wait->phase = CPU_WORKING;
        wait->next_try = cpu->at.cycle + (FIRST_TRY_CYCLES << doublings);
        wait->polls_left = FIRST_TRY_POLLS << doublings;
        wait->failures++;
    }
}

void cpu_expect_wait(cpu_t *cpu)
{
    cpu->wait.next_try = 0;
    cpu->wait.failures = 0;
}

void cpu_end_wait(cpu_t *cpu)
{
    if (cpu->wait.phase != CPU_WORKING) {
        cpu->wait.since = 0;
        cpu_interrupt_wait(cpu);
    }
}

static void begin_turn(cpu_t *cpu)
{
    cpu_wait_t *wait = &cpu->wait;
    wait->phase = CPU_TRYING;
    wait->timed_registers = wait->stored_count = 0;
    wait->start.pc = cpu->at.pc;
    wait->start.cycle = cpu->at.cycle;
    wait->start.instructions = cpu->at.instructions;
    wait->start.memory = cpu->counted.memory;
    wait->start.status = (uint32_t)cpu->cop0[COP0_STATUS];
    wait->start.pending = cpu_pending(cpu);
    memcpy(wait->start.registers, cpu->registers, sizeof cpu->registers);
    wait->waits_for = RCPSIM_CPU_WAITS_FOR_INTERRUPT;
    wait->polled_address = NOTHING_POLLED;
    wait->polled_change = CLOCK_NEVER;
    wait->turn_uses_cop0 = wait->chip_rests = wait->has_timed_values = false;
    wait->first_poll_pc = 0;
}

void cpu_begin_try(cpu_t *cpu)
{
    cpu->wait.better_start = 0;
    cpu->wait.window = cpu->wait.since ? cpu->wait.window : FIRST_WINDOW;
    begin_turn(cpu);
}

/* The try may have begun before the loop, or among what other code left behind. */
static void widen_window(cpu_t *cpu)
{
    cpu_wait_t *wait = &cpu->wait;
    bool is_thorough = wait->failures % FAILURES_PER_WIDEST == FAILURES_PER_WIDEST - 1;
    if (wait->window >= (is_thorough ? WIDEST_WINDOW : USUAL_WINDOW)) {
        cpu_end_wait(cpu);
        return;
    }
    wait->window *= WINDOW_GROWTH;
    wait->since = 0;
    begin_turn(cpu);
}

static bool is_as_at_start(const rcpsim_console_t *console)
{
    const cpu_t *cpu = &console->cpu;
    const cpu_wait_t *wait = &cpu->wait;
    bool same = wait->start.status == cpu->cop0[COP0_STATUS];
    uint64_t ignored = wait->timed_registers | 1ull << CPU_SINK;
    for (uint32_t i = 0; same && i < CPU_REGISTERS; i++) {
        same = wait->start.registers[i] == cpu->registers[i] || ignored >> i & 1;
    }
    for (uint32_t i = 0; same && i < wait->stored_count; i++) {
        const cpu_stored_word_t *word = &wait->stored[i];
        same = word->timed || word->before == cpu_peek(console, word->address);
    }
    return same;
}

static void begin_nap(rcpsim_console_t *console)
{
    cpu_t *cpu = &console->cpu;
    cpu_wait_t *wait = &cpu->wait;
    uint64_t now = cpu->at.cycle;
    wait->phase = CPU_NAPPING;
    wait->failures = 0;
    wait->since = wait->since ? wait->since : wait->start.cycle;
    uint64_t waited = now - wait->since;
    bool is_seen = waited > SEEN_WAIT_CYCLES && (wait->waits_for == RCPSIM_CPU_WAITS_FOR_RSP ||
                                                 wait->waits_for == RCPSIM_CPU_WAITS_FOR_MEMORY);
    uint64_t nap_end =
        now + MIN(waited / (is_seen ? SEEN_NAP_DIVISOR : NAP_DIVISOR), NAP_CYCLES_MAX);
    wait->nap_end = wait->waits_for == RCPSIM_CPU_WAITS_FOR_INTERRUPT
                        ? CLOCK_NEVER
                        : MIN(nap_end, wait->polled_change);
    /* A nap belongs just before a poll: anywhere else the loop may have its answer already. */
    if (wait->first_poll_pc && wait->first_poll_pc != wait->start.pc) {
        wait->better_start = wait->first_poll_pc;
        wait->nap_end = 0;
    }
    /* libdragon looks at the RSP, for a crash, whatever it waits for. */
    wait->waits_for = wait->chip_rests ? RCPSIM_CPU_WAITS_FOR_INTERRUPT : wait->waits_for;
    cpu->counted.memory = wait->start.memory;
    cpu->counted.waiting_instructions += cpu->at.instructions - wait->start.instructions;
    cpu_count_wait(console, now - wait->start.cycle);
}

static uint8_t *place_of(cpu_wait_t *wait, uint64_t address)
{
    return &wait->stored_places[address / 4 % sizeof wait->stored_places];
}

static cpu_stored_word_t *find_stored(cpu_wait_t *wait, uint64_t address)
{
    uint32_t place = *place_of(wait, address);
    if (place >= wait->stored_count ||
        place_of(wait, wait->stored[place].address) != place_of(wait, address)) {
        return NULL;
    }
    for (uint32_t i = place + 1; i-- > 0;) {
        if (wait->stored[i].address == address) {
            return &wait->stored[i];
        }
    }
    return NULL;
}

/* Notes the words that `op` is about to store, or whether those that it loads are timed. False if
 * a turn stores too much to be waiting. */
static bool follow_memory(rcpsim_console_t *console, const cpu_op_t *op, bool *timed)
{
    cpu_wait_t *wait = &console->cpu.wait;
    cpu_traits_t traits = cpu_traits[op->kind];
    uint32_t size = MAX(traits.size, 4);
    uint64_t first = cpu_address_of(&console->cpu, op) & -(uint64_t)size;
    for (uint32_t offset = 0; offset < size; offset += 4) {
        cpu_stored_word_t *word = find_stored(wait, first + offset);
        if (traits.flags & CPU_LOADS) {
            *timed |= word && word->timed;
            continue;
        }
        if (!word) {
            if (wait->stored_count == CPU_TURN_STORES) {
                return false;
            }
            *place_of(wait, first + offset) = wait->stored_count;
            word = &wait->stored[wait->stored_count++];
            word->address = first + offset;
            word->before = cpu_peek(console, word->address);
        }
        word->timed = *timed;
    }
    return true;
}

static bool is_work(const cpu_op_t *op, uint32_t flags)
{
    switch (op->kind) {
    case CPU_COP0:
    case CPU_EMUX: return true;
    case CPU_MTC0: return cpu_op_d(op) != COP0_STATUS;
    default: return flags & (CPU_USES_FPU | CPU_USES_COP2);
    }
}

static uint64_t registers_read(const cpu_op_t *op, uint32_t flags)
{
    return (flags & CPU_READS_S ? 1ull << op->s : 0) | (flags & CPU_READS_T ? 1ull << op->t : 0) |
           (flags & CPU_READS_HI_LO ? HI_AND_LO : 0);
}

/* False if it took care, and so anything may have changed. */
static bool try_step(rcpsim_console_t *console, const cpu_op_t *op, bool is_keyed)
{
    cpu_t *cpu = &console->cpu;
    cpu_wait_t *wait = &cpu->wait;
    uint32_t flags = cpu_traits[op->kind].flags;
    uint64_t writes = flags & CPU_WRITES_HI_LO ? HI_AND_LO : 1ull << op->result;
    bool timed = wait->has_timed_values && wait->timed_registers & registers_read(op, flags);
    uint32_t followed = wait->has_timed_values ? CPU_LOADS | CPU_STORES : CPU_STORES;
    if (is_work(op, flags) || (flags & followed && !follow_memory(console, op, &timed))) {
        cpu_end_wait(cpu);
        return false;
    }
    bool was_simple = is_keyed && cpu_execute(cpu, op);
    if (!was_simple) {
        wait->step_is_timed = false;
        wait->turn_uses_cop0 |= op->opcode == CPU_COP0;
        if (cpu_step(console, op) != CPU_RETIRES || wait->phase != CPU_TRYING) {
            return false;
        }
        timed |= wait->step_is_timed;
        wait->has_timed_values |= timed;
    }
    if (wait->has_timed_values) {
        timed &= !(flags & CPU_BRANCHES);
        wait->timed_registers = (wait->timed_registers & ~writes) | (timed ? writes : 0);
    }
    if (cpu->at.pc == wait->better_start) {
        wait->better_start = 0;
        begin_turn(cpu);
    } else if (cpu->at.pc == wait->start.pc && is_as_at_start(console)) {
        begin_nap(console);
    } else if (cpu->at.instructions - wait->start.instructions >= wait->window) {
        widen_window(cpu);
    }
    return was_simple;
}

void cpu_try_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    for (bool goes_on = true; goes_on;) {
        const cpu_op_t *keyed = cpu_keyed_op(cpu, cpu->at.pc);
        const cpu_op_t *op = keyed ? keyed : cpu_fetch(console);
        goes_on = op && try_step(console, op, keyed) && cpu->wait.phase == CPU_TRYING &&
                  cpu->at.cycle < deadline;
    }
}

void cpu_nap_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    const cpu_wait_t *wait = &cpu->wait;
    if (cpu->at.cycle >= wait->nap_end || cpu_pending(cpu) != wait->start.pending) {
        begin_turn(cpu);
        return;
    }
    uint64_t cycles = MIN(deadline, wait->nap_end) - cpu->at.cycle;
    cpu->at.cycle += cycles;
    cpu_count_wait(console, cycles);
}

void cpu_check_nap(rcpsim_console_t *console, bool event_fired)
{
    cpu_wait_t *wait = &console->cpu.wait;
    if (wait->phase != CPU_WORKING && wait->polled_address != NOTHING_POLLED &&
        (event_fired || glance(console) != wait->polled_chips ||
         rcpsim_console_read32(console, wait->polled_address) != wait->polled_word)) {
        wait->nap_end = wait->polled_change = 0;
    }
}
