/* A console: 8 MiB of RDRAM, the RSP, the RDP and one clock, in RCP cycles (62.5 MHz).
 *
 * Consoles share nothing, so each thread may run its own. Addresses are physical, and bytes are in
 * console (big-endian) order. Everything starts at zero. */
#pragma once

#include <rcpsim/error.h>
#include <rcpsim/timing.h>
#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RCPSIM_DEFAULT_CYCLE_LIMIT (10ull * RCPSIM_CLOCK_HZ)

typedef struct rcpsim_console rcpsim_console_t;

typedef struct {
    rcpsim_timing_t timing;
    rcpsim_simd_t simd;
    uint32_t noise_seed; /* for the RDP's noise */
    uint32_t reserved[16];
} rcpsim_settings_t;

typedef enum {
    RCPSIM_DONE,        /* the RSP has halted, and its DMA and the RDP are idle */
    RCPSIM_ASSERT,      /* as DONE, but the microcode stopped on a failed assertion */
    RCPSIM_DEADLOCK,    /* a chip waits for something that only the host could now change */
    RCPSIM_RDP_HANG,    /* the RDP met a command that hangs a console */
    RCPSIM_CYCLE_LIMIT, /* the cycles given to the run are used up */
    RCPSIM_PAUSED,      /* an observer called rcpsim_console_pause */
} rcpsim_status_t;

/* Encloses what a count comes to over the plausible ranges of the timing constants. */
typedef struct {
    uint64_t least, most;
} rcpsim_range_t;

/* Totals since the console was made, or since rcpsim_console_reset_report. */
typedef struct {
    rcpsim_status_t status; /* of the latest run; a hang, if that met its limit after one */
    uint64_t cycles;        /* until both chips were idle */
    struct {
        uint64_t cycles; /* from the first instruction to the one that halts; sleep left out */
        uint64_t instructions;
        uint64_t dma_wait_cycles;  /* in loops that poll DMA_BUSY or DMA_FULL */
        uint64_t fifo_wait_cycles; /* in loops that poll the RDP's registers */
        uint64_t dma_transfers, dma_bytes;
        uint32_t pc;               /* of the instruction that halted it, else of the next */
        uint32_t polled_registers; /* on a deadlock: bit n for each rcpsim_register_t polled */
        uint64_t reserved[8];
    } rsp;
    struct {
        uint64_t cycles; /* at work: the sum of by_cause */
        uint64_t by_cause[RCPSIM_RDP_CAUSES_MAX];
        uint64_t starved_cycles; /* idle between its first command and its last */
        uint64_t assumed_cycles; /* the part of `cycles` that rests on assumed constants */
        uint64_t commands, pixels, full_syncs;
        const char *hang_reason; /* a static sentence; NULL unless hung */
        uint32_t hang_address;
        uint64_t hang_command; /* its first word */
        rcpsim_range_t cycles_range;
        uint64_t reserved[6];
    } rdp;
    struct {
        uint32_t start, size; /* the task's FIFO; size 0 if it has none */
        uint32_t high_water;  /* most bytes handed to the RDP and not yet fetched */
        uint64_t bytes, wraps;
        uint64_t reserved[4];
    } fifo;
    /* Zero without a ROM. These too are the clock's cycles. */
    struct {
        uint64_t cycles; /* at work: not in a loop that waits */
        uint64_t instructions;
        uint64_t memory_cycles; /* the part of `cycles` in cache misses and uncached accesses */
        uint64_t wait_cycles[RCPSIM_CPU_WAITS_MAX];
    } cpu;
    rcpsim_range_t cycles_range;
    uint64_t reserved[18];
} rcpsim_report_t;

RCPSIM_API rcpsim_settings_t rcpsim_settings_default(void);
RCPSIM_API bool rcpsim_simd_available(rcpsim_simd_t simd);
RCPSIM_API const char *rcpsim_simd_name(rcpsim_simd_t simd);
/* "done", "assert", "deadlock", "rdp-hang", "cycle-limit" or "paused". */
RCPSIM_API const char *rcpsim_status_name(rcpsim_status_t status);
RCPSIM_API const char *rcpsim_register_name(rcpsim_register_t index);
RCPSIM_API const char *rcpsim_rdp_cause_name(rcpsim_rdp_cause_t cause);

/* Makes a console, which the caller closes. `settings` may be NULL for the defaults. Fails when
 * this CPU or build lacks the SIMD path asked for. */
RCPSIM_API rcpsim_result_t rcpsim_console_open(const rcpsim_settings_t *settings,
                                               rcpsim_console_t **console, rcpsim_error_t *error);
/* A snapshot: a second console in the same state, without the observers. Call between runs. The
 * two share, unseen, the pages of RDRAM that neither has changed. */
RCPSIM_API rcpsim_result_t rcpsim_console_clone(const rcpsim_console_t *console,
                                                rcpsim_console_t **clone, rcpsim_error_t *error);
RCPSIM_API void rcpsim_console_close(rcpsim_console_t *console);
/* The settings in force, with RCPSIM_SIMD_BEST resolved. */
RCPSIM_API const rcpsim_settings_t *rcpsim_console_settings(const rcpsim_console_t *console);

/* Copy from and to RDRAM, DMEM or IMEM. They fail, and move nothing, unless the range lies within
 * RDRAM or within DMEM and IMEM. */
RCPSIM_API rcpsim_result_t rcpsim_console_read(const rcpsim_console_t *console, uint32_t address,
                                               void *bytes, size_t size, rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_console_write(rcpsim_console_t *console, uint32_t address,
                                                const void *bytes, size_t size,
                                                rcpsim_error_t *error);
/* One word. Outside memory a read gives 0 and a write is dropped. */
RCPSIM_API uint32_t rcpsim_console_read32(const rcpsim_console_t *console, uint32_t address);
RCPSIM_API void rcpsim_console_write32(rcpsim_console_t *console, uint32_t address, uint32_t value);
/* All of RDRAM, for as long as the console is open. */
RCPSIM_API uint8_t *rcpsim_console_rdram(rcpsim_console_t *console);
/* All of DMEM, likewise, to read. */
RCPSIM_API const uint8_t *rcpsim_console_dmem(const rcpsim_console_t *console);
/* RDRAM's ninth bits: a byte for each 16-bit word, holding its two. */
RCPSIM_API uint8_t *rcpsim_console_hidden_bits(rcpsim_console_t *console);
/* Whether rcpsim_console_write or DMA ever set the byte of DMEM or IMEM at `address`. */
RCPSIM_API bool rcpsim_console_was_loaded(const rcpsim_console_t *console, uint32_t address);
/* The RDRAM address that the IMEM word at offset `pc` came from, or RCPSIM_NO_ORIGIN. */
RCPSIM_API uint32_t rcpsim_console_code_origin(const rcpsim_console_t *console, uint32_t pc);

/* Reads a register without side effects: the semaphore is not taken. */
RCPSIM_API uint32_t rcpsim_console_peek(const rcpsim_console_t *console, rcpsim_register_t index);
/* Writes a register as the CPU would: to raise a signal, wake the RSP or feed the RDP. */
RCPSIM_API void rcpsim_console_poke(rcpsim_console_t *console, rcpsim_register_t index,
                                    uint32_t value);
/* Whether the RSP's interrupt line is raised. */
RCPSIM_API bool rcpsim_console_interrupt(const rcpsim_console_t *console);
/* All the lines that are raised, such as RCPSIM_INTERRUPT_DP. Each stays so until it is cleared. */
RCPSIM_API uint32_t rcpsim_console_interrupts(const rcpsim_console_t *console);
RCPSIM_API void rcpsim_console_clear_interrupts(rcpsim_console_t *console, uint32_t lines);
/* Reads SP_SEMAPHORE as the CPU would, which takes it. False if it was taken already. */
RCPSIM_API bool rcpsim_console_take_semaphore(rcpsim_console_t *console);

RCPSIM_API void rcpsim_console_get_rsp(const rcpsim_console_t *console,
                                       rcpsim_rsp_registers_t *registers);
RCPSIM_API void rcpsim_console_set_rsp(rcpsim_console_t *console,
                                       const rcpsim_rsp_registers_t *registers);
/* One scalar register: cheap enough to call for every event. */
RCPSIM_API uint32_t rcpsim_console_scalar(const rcpsim_console_t *console, uint32_t index);
/* The eight lanes of one vector register, to read before the console runs on. */
RCPSIM_API const uint16_t *rcpsim_console_vector(const rcpsim_console_t *console, uint32_t index);

/* Lets the RSP run from IMEM offset `pc`. */
RCPSIM_API void rcpsim_console_start_rsp(rcpsim_console_t *console, uint32_t pc);
/* Hands the RDP the commands from `start` up to `end` in RDRAM. */
RCPSIM_API void rcpsim_console_start_rdp(rcpsim_console_t *console, uint32_t start, uint32_t end);

/* Runs until there is nothing more to do, for at most `max_cycles` more (the instructions under
 * way are finished, so it can go a few over). A run cut into pieces gives the same results. After
 * any status the host may change something and run again. A hung RDP ends the run once the RSP has
 * halted or waits for it. */
RCPSIM_API rcpsim_status_t rcpsim_console_run(rcpsim_console_t *console, uint64_t max_cycles);
/* The same, but done as soon as the RSP has halted and its DMA is idle: the RDP may still be
 * drawing when the next task starts, as on a console. */
RCPSIM_API rcpsim_status_t rcpsim_console_run_rsp(rcpsim_console_t *console, uint64_t max_cycles);
RCPSIM_API uint64_t rcpsim_console_cycle(const rcpsim_console_t *console);
/* What `max_cycles` limits besides the clock, so that it bounds the host's time under any timing.
 * It is the clock, unless the timing is so fast that the work done would have taken a console over
 * a second longer: then it is that time, less the second. Count a run's pieces by it. */
RCPSIM_API uint64_t rcpsim_console_spent(const rcpsim_console_t *console);

/* Stands in for the CPU's program. rcpsim_console_run calls it whenever it would otherwise end as
 * done or in a deadlock. It returns true if it changed something, and the run goes on. Its progress
 * belongs in `*position`, which starts at 0 and is cloned with the console; `script` is never
 * written and must outlive the console and its clones. */
typedef bool rcpsim_cpu_t(rcpsim_console_t *console, const void *script, uint64_t *position);
RCPSIM_API void rcpsim_console_set_cpu(rcpsim_console_t *console, rcpsim_cpu_t *cpu,
                                       const void *script);
/* Has that function called once more, when the clock reaches `cycle`, whatever the chips are doing.
 * Until then rcpsim_console_run does not end as done or in a deadlock: time passes. It replaces any
 * call that is pending, and UINT64_MAX only cancels. In the call, the report's status is done or
 * deadlock if the chips had come to rest. */
RCPSIM_API void rcpsim_console_wake_cpu(rcpsim_console_t *console, uint64_t cycle);

RCPSIM_API void rcpsim_console_report(const rcpsim_console_t *console, rcpsim_report_t *report);
/* Who held the bus and who waited, over the same time. Empty under ideal timing. */
RCPSIM_API void rcpsim_console_bus_report(const rcpsim_console_t *console,
                                          rcpsim_bus_report_t *report);
RCPSIM_API void rcpsim_console_reset_report(rcpsim_console_t *console);

/* False if nothing has been drawn. */
RCPSIM_API bool rcpsim_console_color_image(const rcpsim_console_t *console, rcpsim_image_t *image);
/* Converts an image to 8-bit red, green, blue and alpha (always 255): width x height x 4 bytes. */
RCPSIM_API void rcpsim_console_read_image(const rcpsim_console_t *console,
                                          const rcpsim_image_t *image, uint8_t *rgba);
RCPSIM_API void rcpsim_console_read_tmem(const rcpsim_console_t *console,
                                         uint8_t tmem[RCPSIM_TMEM_SIZE]);
/* The texel at whole coordinates (s, t) from the corner of tile 0 to 7, as the RDP would now fetch
 * it, in the form 0xRRGGBBAA. */
RCPSIM_API uint32_t rcpsim_console_texel(const rcpsim_console_t *console, uint32_t tile, uint32_t s,
                                         uint32_t t);
