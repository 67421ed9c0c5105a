/* The inside of the CPU, shared by the files of this folder. */
#pragma once

#include "host/machine/state.h"

#include <stddef.h>
#include <sys/param.h>

#define CPU_INLINE static inline __attribute__((always_inline))
#define CPU_NO_KEY UINT64_MAX

enum {
    COP0_INDEX,
    COP0_RANDOM,
    COP0_ENTRY_LO0,
    COP0_ENTRY_LO1,
    COP0_CONTEXT,
    COP0_PAGE_MASK,
    COP0_WIRED,
    COP0_BAD_ADDRESS = 8,
    COP0_COUNT,
    COP0_ENTRY_HI,
    COP0_COMPARE,
    COP0_STATUS,
    COP0_CAUSE,
    COP0_EPC,
    COP0_REVISION,
    COP0_CONFIG,
    COP0_LINKED_ADDRESS,
    COP0_WATCH_LO,
    COP0_WATCH_HI,
    COP0_XCONTEXT,
    COP0_PARITY = 26,
    COP0_CACHE_ERROR,
    COP0_TAG_LO,
    COP0_TAG_HI,
    COP0_ERROR_EPC,
};

enum {
    STATUS_IE = 1 << 0,
    STATUS_EXL = 1 << 1,
    STATUS_ERL = 1 << 2,
    STATUS_SUPERVISOR = 1 << 3,
    STATUS_USER = 1 << 4,
    STATUS_UX = 1 << 5,
    STATUS_SX = 1 << 6,
    STATUS_KX = 1 << 7,
    STATUS_BEV = 1 << 22,
    STATUS_RE = 1 << 25,
    STATUS_FR = 1 << 26,
    STATUS_CU0 = 1 << 28,
    /* In an address mode: any of the three bits for 64-bit addresses. */
    MODE_WIDE = STATUS_KX,
    CAUSE_MI = 1 << 10,
    CAUSE_TIMER = 1 << 15,
    CAUSE_PENDING = 0xFF00,
};

static inline uint64_t cpu_to_clock(uint64_t cpu_cycle)
{
    return cpu_cycle * 2 / 3;
}

/* The first of the CPU's cycles that is not before `cycle`. */
static inline uint64_t cpu_from_clock(uint64_t cycle)
{
    return cycle < CLOCK_NEVER / 4 ? (cycle * 3 + 1) / 2 : CLOCK_NEVER;
}

static inline uint64_t cpu_extend(uint64_t word)
{
    return (uint64_t)(int32_t)word;
}

static inline bool cpu_in_kernel(const cpu_t *cpu)
{
    return !(cpu->address_mode & (STATUS_SUPERVISOR | STATUS_USER));
}

/* Whether 64-bit instructions are reserved. */
static inline bool cpu_is_narrow(const cpu_t *cpu)
{
    return !cpu_in_kernel(cpu) && !(cpu->address_mode & MODE_WIDE);
}

static inline uint32_t cpu_pending(const cpu_t *cpu)
{
    return cpu->cop0[COP0_CAUSE] & CAUSE_PENDING;
}

static inline uint64_t cpu_next_pc(const cpu_t *cpu)
{
    return cpu->at.in_slot ? cpu->at.target : cpu->at.pc + 4;
}

static inline uint64_t cpu_address_of(const cpu_t *cpu, const cpu_op_t *op)
{
    return cpu->registers[op->s] + op->immediate;
}

static inline uint32_t cpu_data_index(uint64_t address)
{
    return address / CPU_DATA_LINE % CPU_CACHE_LINES;
}

static inline uint32_t cpu_code_index(uint64_t address)
{
    return address / CPU_CODE_LINE % CPU_CACHE_LINES;
}

static inline uint32_t cpu_op_index(uint64_t pc)
{
    return pc / 4 % (CPU_CACHE_LINES * CPU_LINE_OPS);
}

/* Of J and JAL, whose delay slot is at `slot`. */
static inline uint64_t cpu_jump_target(const cpu_op_t *op, uint64_t slot)
{
    return (slot & ~0xFFFFFFFull) | (cpu_op_word(op) << 2 & 0xFFFFFFF);
}

/* While the FPU is usable. */
static inline uint32_t cpu_float_mask(uint64_t status)
{
    return status & STATUS_FR ? 31 : 30;
}

/* The instruction at `pc`, if its line's key allows. */
static inline const cpu_op_t *cpu_keyed_op(const cpu_t *cpu, uint64_t pc)
{
    bool hits = cpu->keys.fetch[cpu_code_index(pc)] == (pc & ~(uint64_t)(CPU_CODE_LINE - 4));
    return hits ? &cpu->code[cpu_op_index(pc)] : NULL;
}

static inline bool cpu_is_observed(const rcpsim_console_t *console, rcpsim_event_kind_t kind)
{
    return console->observed & RCPSIM_EVENT_BIT(kind);
}

/* How an instruction that needs care ends. */
typedef enum {
    CPU_RETIRES,
    CPU_LEAVES,  /* for a handler, or back from one: the position is set */
    CPU_RETRIES, /* the run ended while the chips caught up, and nothing has changed */
} cpu_outcome_t;

/* --- execute.c: instructions that need nothing but registers and keyed lines --- */

/* Runs `op`, which is the next, and those after it that start before `deadline`. False at one that
 * needs care. */
bool cpu_execute_until(cpu_t *cpu, const cpu_op_t *op, uint64_t deadline);

/* What each kind does, apart from moving on; false if it declines. NULL for branches, and for those
 * that always need care. */
typedef bool cpu_performer_t(cpu_t *cpu, const cpu_op_t *op);
extern cpu_performer_t *const cpu_performers[CPU_KIND_COUNT];

/* Past an instruction that does not branch. */
static inline void cpu_move_on(cpu_t *cpu, uint32_t cycles)
{
    cpu->at.pc = cpu_next_pc(cpu);
    cpu->at.in_slot = false;
    cpu->at.cycle += cycles;
    cpu->at.instructions++;
}

/* As cpu_execute_until, for one instruction. */
CPU_INLINE bool cpu_execute(cpu_t *cpu, const cpu_op_t *op)
{
    cpu_performer_t *perform = cpu_performers[op->kind];
    if (!perform) {
        return cpu_traits[op->kind].flags & CPU_BRANCHES &&
               cpu_execute_until(cpu, op, cpu->at.cycle + 1);
    }
    bool is_done = perform(cpu, op);
    if (is_done) {
        cpu_move_on(cpu, op->cycles);
    }
    return is_done;
}

/* --- step.c: any instruction --- */

cpu_outcome_t cpu_step(rcpsim_console_t *console, const cpu_op_t *op);

/* --- work.c --- */

/* Starts instructions until `deadline`, or stops sooner if the run loop may have something to do.
 */
void cpu_work_until(rcpsim_console_t *console, uint64_t deadline);

/* --- memory.c --- */

/* The next instruction, or NULL if getting it took time or failed: then ask again. */
const cpu_op_t *cpu_fetch(rcpsim_console_t *console);
cpu_outcome_t cpu_load_or_store(rcpsim_console_t *console, const cpu_op_t *op);
cpu_outcome_t cpu_operate_cache(rcpsim_console_t *console, const cpu_op_t *op);
void cpu_forget_keys(cpu_t *cpu);

/* --- tlb.c --- */

typedef enum {
    CPU_TRANSLATED,
    CPU_BAD_ADDRESS,
    CPU_TLB_MISS,
    CPU_TLB_INVALID,
    CPU_TLB_READ_ONLY,
} cpu_fault_t;

typedef struct {
    cpu_fault_t fault;
    uint32_t address;
    bool cached;
} cpu_place_t;

/* For all but the kernel's two direct segments. */
cpu_place_t cpu_translate_further(const cpu_t *cpu, uint64_t address, bool stores);

static inline bool cpu_caches(uint64_t algorithm)
{
    return (algorithm & 7) != 2;
}

CPU_INLINE cpu_place_t cpu_translate(const cpu_t *cpu, uint64_t address, bool stores)
{
    const uint64_t segment_size = 0x20000000, offset = address - cpu_extend(0x80000000);
    if (offset < 2 * segment_size && cpu_in_kernel(cpu)) {
        return (cpu_place_t){.address = offset % segment_size,
                             .cached = offset < segment_size && cpu_caches(cpu->cop0[COP0_CONFIG])};
    }
    return cpu_translate_further(cpu, address, stores);
}
void cpu_tlb_read(cpu_t *cpu);
void cpu_tlb_write(cpu_t *cpu, uint32_t index);
void cpu_tlb_probe(cpu_t *cpu);

/* --- cop0.c --- */

void cpu_reset_cop0(cpu_t *cpu);
uint64_t cpu_read_cop0(const cpu_t *cpu, uint32_t index);
void cpu_write_cop0(cpu_t *cpu, uint32_t index, uint64_t value);
cpu_outcome_t cpu_raise(rcpsim_console_t *console, rcpsim_cpu_exception_t code, uint32_t unit);
cpu_outcome_t cpu_raise_fault(rcpsim_console_t *console, cpu_fault_t fault, uint64_t address,
                              bool stores);
cpu_outcome_t cpu_return(cpu_t *cpu);

/* --- wait.c --- */

/* Tells it of a read from outside the caches, or of COUNT. */
void cpu_note_poll(rcpsim_console_t *console, rcpsim_cpu_wait_t source, uint32_t address);
void cpu_end_wait(cpu_t *cpu);
/* On the way into an exception, and out. */
void cpu_interrupt_wait(cpu_t *cpu);
void cpu_expect_wait(cpu_t *cpu);
void cpu_begin_try(cpu_t *cpu);
void cpu_try_until(rcpsim_console_t *console, uint64_t deadline);
void cpu_nap_until(rcpsim_console_t *console, uint64_t deadline);
/* Ends a nap, or the one to come, if what the loop polls has changed. */
void cpu_check_nap(rcpsim_console_t *console, bool event_fired);

/* --- run.c --- */

/* Takes in MI's line, and plans the next look. The chips have caught up. */
void cpu_look(rcpsim_console_t *console);

/* --- inspect.c --- */

cpu_counters_t cpu_counters(const cpu_t *cpu);
/* Sends an event of the CPU's, at its time. */
void cpu_publish(rcpsim_console_t *console, rcpsim_event_t *event);
void cpu_sample_work(rcpsim_console_t *console);
void cpu_count_wait(rcpsim_console_t *console, uint64_t cycles);
/* The aligned word as a load would find it; 0 outside RDRAM. */
uint32_t cpu_peek(const rcpsim_console_t *console, uint64_t address);
void cpu_serve_emux(rcpsim_console_t *console, uint32_t word);
