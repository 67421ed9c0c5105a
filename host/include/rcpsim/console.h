/* A console: 8 MiB of RDRAM, the RSP, the RDP and one clock, in RCP cycles (62.5 MHz).
 *
 * Consoles share nothing, so each thread may run its own. Addresses are physical, and bytes are in
 * console (big-endian) order. Everything starts at zero. */
#pragma once

#include <rcpsim/error.h>
#include <rcpsim/timing.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RCPSIM_RDRAM_SIZE 0x800000u
#define RCPSIM_DMEM 0x04000000u
#define RCPSIM_IMEM 0x04001000u
#define RCPSIM_SP_MEMORY_SIZE 0x1000u
#define RCPSIM_TMEM_SIZE 0x1000u
#define RCPSIM_DEFAULT_CYCLE_LIMIT (10ull * RCPSIM_CLOCK_HZ)
/* The origin of an IMEM word that the host wrote, or that nothing did. */
#define RCPSIM_NO_ORIGIN UINT32_MAX

typedef struct rcpsim_console rcpsim_console_t;

/* Host instruction sets. All give the same bytes and cycles. */
typedef enum {
    RCPSIM_SIMD_BEST, /* the fastest that this CPU has */
    RCPSIM_SIMD_PORTABLE,
    RCPSIM_SIMD_BASELINE,
    RCPSIM_SIMD_AVX2,
    RCPSIM_SIMD_AVX512,
    RCPSIM_SIMD_COUNT,
} rcpsim_simd_t;

typedef struct {
    rcpsim_timing_t timing;
    rcpsim_simd_t simd;
    uint32_t noise_seed; /* for the RDP's noise */
} rcpsim_settings_t;

typedef enum {
    RCPSIM_DONE,        /* the RSP has halted, and its DMA and the RDP are idle */
    RCPSIM_ASSERT,      /* as DONE, but the microcode stopped on a failed assertion */
    RCPSIM_DEADLOCK,    /* a chip waits for something that only the host could now change */
    RCPSIM_RDP_HANG,    /* the RDP met a command that hangs a console */
    RCPSIM_CYCLE_LIMIT, /* the cycles given to the run are used up */
    RCPSIM_PAUSED,      /* an observer called rcpsim_console_pause */
} rcpsim_status_t;

/* The RSP's COP0 registers, which the CPU sees too. */
typedef enum {
    RCPSIM_SP_MEM_ADDR,
    RCPSIM_SP_DRAM_ADDR,
    RCPSIM_SP_RD_LEN,
    RCPSIM_SP_WR_LEN,
    RCPSIM_SP_STATUS,
    RCPSIM_SP_DMA_FULL,
    RCPSIM_SP_DMA_BUSY,
    RCPSIM_SP_SEMAPHORE,
    RCPSIM_DPC_START,
    RCPSIM_DPC_END,
    RCPSIM_DPC_CURRENT,
    RCPSIM_DPC_STATUS,
    RCPSIM_DPC_CLOCK,
    RCPSIM_DPC_BUFBUSY,
    RCPSIM_DPC_PIPEBUSY,
    RCPSIM_DPC_TMEM,
    RCPSIM_REGISTER_COUNT,
} rcpsim_register_t;

/* SP_STATUS as read. */
#define RCPSIM_SP_HALTED 0x1u
#define RCPSIM_SP_BROKE 0x2u
#define RCPSIM_SP_SIGNAL(n) (0x80u << (n))
/* SP_STATUS as written. */
#define RCPSIM_SP_CLEAR_HALT 0x1u
#define RCPSIM_SP_SET_HALT 0x2u
#define RCPSIM_SP_CLEAR_BROKE 0x4u
#define RCPSIM_SP_CLEAR_INTERRUPT 0x8u
#define RCPSIM_SP_CLEAR_STEP 0x20u
#define RCPSIM_SP_SET_INTERRUPT_ON_BREAK 0x100u
#define RCPSIM_SP_CLEAR_SIGNAL(n) (0x200u << (2 * (n)))
#define RCPSIM_SP_SET_SIGNAL(n) (0x400u << (2 * (n)))
/* DPC_STATUS as read. */
#define RCPSIM_DPC_XBUS 0x1u
#define RCPSIM_DPC_FROZEN 0x2u
#define RCPSIM_DPC_END_VALID 0x200u
#define RCPSIM_DPC_START_VALID 0x400u

typedef struct {
    uint32_t scalar[32];
    uint16_t vector[32][8];
    uint16_t accumulator[3][8]; /* the high, middle and low slices */
    uint16_t vco, vcc;
    uint8_t vce;
    uint32_t pc; /* offset in IMEM of the next instruction */
} rcpsim_rsp_registers_t;

typedef enum {
    RCPSIM_RDP_PIXELS,
    RCPSIM_RDP_MEMORY,
    RCPSIM_RDP_LOADS,
    RCPSIM_RDP_SYNCS,
    RCPSIM_RDP_SETUP,
    RCPSIM_RDP_CAUSE_COUNT,
} rcpsim_rdp_cause_t;

/* Totals since the console was made, or since rcpsim_console_reset_report. */
typedef struct {
    rcpsim_status_t status; /* of the latest run */
    uint64_t cycles;        /* until both chips were idle */
    struct {
        uint64_t cycles; /* from the first instruction to the one that halts; sleep left out */
        uint64_t instructions;
        uint64_t dma_wait_cycles;  /* in loops that poll DMA_BUSY or DMA_FULL */
        uint64_t fifo_wait_cycles; /* in loops that poll the RDP's registers */
        uint64_t dma_transfers, dma_bytes;
        uint32_t pc;               /* of the instruction that halted it, else of the next */
        uint32_t polled_registers; /* on a deadlock: bit n for each rcpsim_register_t polled */
    } rsp;
    struct {
        uint64_t cycles; /* at work: the sum of by_cause */
        uint64_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
        uint64_t starved_cycles; /* idle between its first command and its last */
        uint64_t assumed_cycles; /* the part of `cycles` that rests on assumed constants */
        uint64_t commands, pixels, full_syncs;
        const char *hang_reason; /* a static sentence; NULL unless hung */
        uint32_t hang_address;
        uint64_t hang_command; /* its first word */
    } rdp;
    struct {
        uint32_t start, size; /* the task's FIFO; size 0 if it has none */
        uint32_t high_water;  /* most bytes handed to the RDP and not yet fetched */
        uint64_t bytes, wraps;
    } fifo;
} rcpsim_report_t;

/* The image that the RDP last drew to. */
typedef struct {
    uint32_t address;
    uint32_t width;
    uint32_t height; /* the RDP is never told one: this is the scissor's bottom edge */
    uint8_t format;  /* 0 RGBA, 1 YUV, 2 CI, 3 IA, 4 I */
    uint8_t size;    /* 0 to 3: 4, 8, 16 or 32 bits */
} rcpsim_image_t;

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
/* A snapshot: a second console in the same state, without the observers. Call between runs. */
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
 * any status the host may change something and run again. */
RCPSIM_API rcpsim_status_t rcpsim_console_run(rcpsim_console_t *console, uint64_t max_cycles);
/* The same, but done as soon as the RSP has halted and its DMA is idle: the RDP may still be
 * drawing when the next task starts, as on a console. */
RCPSIM_API rcpsim_status_t rcpsim_console_run_rsp(rcpsim_console_t *console, uint64_t max_cycles);
RCPSIM_API uint64_t rcpsim_console_cycle(const rcpsim_console_t *console);

/* Stands in for the CPU's program. rcpsim_console_run calls it whenever it would otherwise end as
 * done or in a deadlock. It returns true if it changed something, and the run goes on. Its progress
 * belongs in `*position`, which starts at 0 and is cloned with the console; `script` is never
 * written and must outlive the console and its clones. */
typedef bool rcpsim_cpu_t(rcpsim_console_t *console, const void *script, uint64_t *position);
RCPSIM_API void rcpsim_console_set_cpu(rcpsim_console_t *console, rcpsim_cpu_t *cpu,
                                       const void *script);

RCPSIM_API void rcpsim_console_report(const rcpsim_console_t *console, rcpsim_report_t *report);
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
