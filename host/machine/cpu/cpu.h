/* The VR4300: its state, which is a plain value, and what the rest of the machine asks of it.
 *
 * The CPU leads. It brings the clock, the RSP and the RDP up to its own time before each access
 * that leaves its caches. Its time is in its own cycles, three for two of the clock's. */
#pragma once

#include "host/machine/cpu/ops.h"

#include <rcpsim/cpu.h>

enum {
    CPU_CACHE_LINES = 512, /* in each cache */
    CPU_DATA_LINE = RCPSIM_CPU_LINE_SIZE,
    CPU_CODE_LINE = 32,
    CPU_LINE_OPS = CPU_CODE_LINE / 4,
    CPU_TLB_ENTRIES = 32,
    CPU_WRITE_BUFFER = 4,
    CPU_TURN_STORES = 96,
    CPU_HI = CPU_SINK + 1,
    CPU_LO,
    CPU_REGISTERS,
};

typedef struct {
    uint64_t pc;
    uint64_t target; /* in a delay slot, what comes after it */
    uint64_t cycle;  /* at which the instruction at `pc` starts */
    uint64_t instructions;
    bool in_slot;
} cpu_position_t;

typedef struct {
    uint32_t address; /* physical */
    bool valid, dirty, watched;
    uint32_t dirtied_pc;
    uint64_t dirtied_cycle;
} cpu_line_t;

/* The virtual address by which each line can be used with no more ado: it translates to the line,
 * nothing watches it, and for a store the line is dirty already. Keys change only the speed. */
typedef struct {
    uint64_t load[CPU_CACHE_LINES], store[CPU_CACHE_LINES], fetch[CPU_CACHE_LINES];
} cpu_keys_t;

typedef struct {
    uint64_t high;
    uint32_t mask, low[2];
} cpu_tlb_entry_t;

typedef struct {
    uint64_t address;
    uint32_t before; /* as the turn began */
    bool timed;
} cpu_stored_word_t;

/* wait.c explains these. */
typedef struct {
    enum { CPU_WORKING, CPU_TRYING, CPU_NAPPING } phase;
    uint64_t next_try, since, nap_end;
    uint32_t failures, window;
    int32_t polls_left;

    struct {
        uint64_t pc, cycle, instructions, memory, registers[CPU_REGISTERS];
        uint32_t status, pending;
    } start;
    rcpsim_cpu_wait_t waits_for;
    uint32_t polled_address, polled_word, polled_chips;
    uint64_t polled_change;
    uint64_t first_poll_pc, better_start; /* 0 for none */
    bool step_is_timed, turn_uses_cop0;
    bool chip_rests;       /* the one that `waits_for` names */
    bool has_timed_values; /* false only if no register or stored word is timed */
    uint64_t timed_registers;
    uint32_t stored_count;
    cpu_stored_word_t stored[CPU_TURN_STORES];
    /* By an address's low bits, the latest such word, if there is one. */
    uint8_t stored_places[256];
} cpu_wait_t;

typedef struct {
    uint64_t work, instructions, waiting_instructions, memory, waits[RCPSIM_CPU_WAIT_COUNT];
} cpu_counters_t;

typedef struct {
    uint64_t registers[CPU_REGISTERS];
    cpu_position_t at;
    uint64_t floats[32];
    uint32_t fcsr;
    uint32_t float_mask; /* 30 while registers pair up, else 31; 0 while the FPU is unusable */
    uint64_t cop0[32], cop0_latch, cop2_latch;
    uint64_t timer_cycle;  /* when COUNT next reaches COMPARE */
    uint64_t wired_at;     /* in instructions */
    uint32_t address_mode; /* the part of STATUS that decides how addresses translate */
    bool on, linked;
    bool holds_fetched; /* an uncached instruction has arrived, and is yet to run */
    cpu_op_t fetched;

    uint32_t plain_rdram;                  /* as io_plain_rdram */
    bool has_looked;                       /* since this was last cleared */
    bool chips_busy, rsp_running;          /* at the latest look */
    uint64_t next_event;                   /* likewise, in the clock's cycles */
    rcpsim_status_t verdict;               /* of the run under way */
    uint64_t next_look;                    /* at the clock and at MI's line */
    uint64_t write_ends[CPU_WRITE_BUFFER]; /* the oldest first */

    cpu_counters_t counted; /* `work` and `instructions` are brought up to date on demand */
    cpu_counters_t report_start;
    uint64_t next_sample, sampled_work;
    cpu_wait_t wait;

    cpu_keys_t keys;
    uint8_t data[CPU_CACHE_LINES * CPU_DATA_LINE];
    cpu_op_t code[CPU_CACHE_LINES * CPU_LINE_OPS];
    cpu_line_t data_lines[CPU_CACHE_LINES], code_lines[CPU_CACHE_LINES];
    cpu_tlb_entry_t tlb[CPU_TLB_ENTRIES];
} cpu_t;

typedef struct cpu_memos cpu_memos_t;

/* Starts it at `pc` as the firmware leaves it. From then on it leads every run. */
void cpu_power_on(rcpsim_console_t *console, const uint64_t gpr[32], uint32_t pc);
/* Runs the whole machine until the clock reaches `until`. */
rcpsim_status_t cpu_run(rcpsim_console_t *console, uint64_t until);
/* For when the CPU's state has been replaced, and at the console's end. */
void cpu_drop_memos(rcpsim_console_t *console);
void cpu_report(const cpu_t *cpu, rcpsim_report_t *report);
void cpu_reset_report(cpu_t *cpu);
