/* The types that the chips and the public API share: registers, records and events. It declares no
 * function, and <rcpsim/console.h> includes it.
 *
 * Enumerations grow only at their ends. A struct grows into its `reserved` members, which callers
 * leave at zero. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RCPSIM_CLOCK_HZ 62500000u
#define RCPSIM_RDRAM_SIZE 0x800000u
#define RCPSIM_RDRAM_BANK_SIZE 0x100000u
#define RCPSIM_RDRAM_ROW_SIZE 0x800u /* each bank keeps one row open */
#define RCPSIM_DMEM 0x04000000u
#define RCPSIM_IMEM 0x04001000u
#define RCPSIM_SP_MEMORY_SIZE 0x1000u
#define RCPSIM_TMEM_SIZE 0x1000u
/* The origin of an IMEM word that the host wrote, or that nothing did. */
#define RCPSIM_NO_ORIGIN UINT32_MAX

/* Host instruction sets. All give the same bytes and cycles. */
typedef enum {
    RCPSIM_SIMD_BEST, /* the fastest that this CPU has */
    RCPSIM_SIMD_PORTABLE,
    RCPSIM_SIMD_BASELINE,
    RCPSIM_SIMD_AVX2,
    RCPSIM_SIMD_AVX512,
    RCPSIM_SIMD_COUNT,
} rcpsim_simd_t;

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
#define RCPSIM_SP_STATUS_DMA_BUSY 0x4u
#define RCPSIM_SP_STATUS_DMA_FULL 0x8u
#define RCPSIM_SP_SINGLE_STEP 0x20u
#define RCPSIM_SP_INTERRUPT_ON_BREAK 0x40u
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
#define RCPSIM_DPC_FLUSH 0x4u
#define RCPSIM_DPC_GCLK 0x8u
#define RCPSIM_DPC_TMEM_BUSY 0x10u
#define RCPSIM_DPC_PIPE_BUSY 0x20u
#define RCPSIM_DPC_CMD_BUSY 0x40u
#define RCPSIM_DPC_CBUF_READY 0x80u
#define RCPSIM_DPC_DMA_BUSY 0x100u
#define RCPSIM_DPC_END_VALID 0x200u
#define RCPSIM_DPC_START_VALID 0x400u
/* DPC_STATUS as written. */
#define RCPSIM_DPC_CLEAR_XBUS 0x1u
#define RCPSIM_DPC_SET_XBUS 0x2u
#define RCPSIM_DPC_CLEAR_FREEZE 0x4u
#define RCPSIM_DPC_SET_FREEZE 0x8u
#define RCPSIM_DPC_CLEAR_FLUSH 0x10u
#define RCPSIM_DPC_SET_FLUSH 0x20u
#define RCPSIM_DPC_CLEAR_TMEM 0x40u
#define RCPSIM_DPC_CLEAR_PIPEBUSY 0x80u
#define RCPSIM_DPC_CLEAR_BUFBUSY 0x100u
#define RCPSIM_DPC_CLEAR_CLOCK 0x200u

/* Interrupt lines, as in MI_INTERRUPT. The RDP raises its line when a SYNC_FULL ends. */
#define RCPSIM_INTERRUPT_SP 0x1u
#define RCPSIM_INTERRUPT_DP 0x20u

typedef struct {
    uint32_t scalar[32];
    uint16_t vector[32][8];
    uint16_t accumulator[3][8]; /* the high, middle and low slices */
    uint16_t vco, vcc;
    uint8_t vce;
    uint32_t pc; /* offset in IMEM of the next instruction */
    uint32_t reserved[8];
} rcpsim_rsp_registers_t;

typedef enum {
    RCPSIM_RDP_PIXELS,
    RCPSIM_RDP_MEMORY,
    RCPSIM_RDP_LOADS,
    RCPSIM_RDP_SYNCS,
    RCPSIM_RDP_SETUP,
    RCPSIM_RDP_CAUSE_COUNT,
} rcpsim_rdp_cause_t;

/* The length of arrays by cause. Entries from RCPSIM_RDP_CAUSE_COUNT on are zero. */
#define RCPSIM_RDP_CAUSES_MAX 12

/* The image that the RDP last drew to. */
typedef struct {
    uint32_t address;
    uint32_t width;
    uint32_t height; /* the RDP is never told one: this is the scissor's bottom edge */
    uint8_t format;  /* 0 RGBA, 1 YUV, 2 CI, 3 IA, 4 I */
    uint8_t size;    /* 0 to 3: 4, 8, 16 or 32 bits */
} rcpsim_image_t;

/* <rcpsim/events.h> says in what order events come. */
typedef enum {
    RCPSIM_EVENT_INSTRUCTION,   /* about to execute; observing it slows the RSP to single steps */
    RCPSIM_EVENT_BLOCK_DEFINED, /* gives, or replaces, the meaning of a block id */
    RCPSIM_EVENT_BLOCKS,        /* these blocks ran: the cheap way to see every instruction */
    RCPSIM_EVENT_WATCH,         /* an instruction set by rcpsim_console_watch is about to execute */
    RCPSIM_EVENT_POLL,          /* the RSP has spent cycles in a loop that waits on registers */
    RCPSIM_EVENT_RSP_START,
    RCPSIM_EVENT_RSP_HALT,
    RCPSIM_EVENT_REGISTER_READ,  /* by the RSP; skipped turns of a polling loop send none */
    RCPSIM_EVENT_REGISTER_WRITE, /* by the RSP (likewise) or the host, just before it takes effect
                                  */
    RCPSIM_EVENT_DMA_QUEUED,
    RCPSIM_EVENT_DMA_START,
    RCPSIM_EVENT_DMA_BURST, /* these bytes are about to land */
    RCPSIM_EVENT_DMA_END,
    RCPSIM_EVENT_RDP_FETCH,         /* the RDP has taken these command bytes from memory */
    RCPSIM_EVENT_RDP_COMMAND_START, /* before it has any effect */
    RCPSIM_EVENT_RDP_SPAN,          /* a row of the current primitive or load */
    RCPSIM_EVENT_RDP_COMMAND_END,   /* once it has drawn and its end is known, which is `cycle` */
    RCPSIM_EVENT_TASK_START,        /* the OSTask is in DMEM, and the RSP about to start */
    RCPSIM_EVENT_LIST_COMMAND,      /* needs a tracker from <rcpsim/dlist.h> */
    RCPSIM_EVENT_RDP_TRANSFER,      /* a write to DPC_END is about to hand commands over */
    RCPSIM_EVENT_INTERRUPT,         /* a line is raised, whether or not it was already */
    RCPSIM_EVENT_FRAME,             /* a ROM's frame has ended, or the chosen time has */
    RCPSIM_EVENT_LOG,               /* its debug text */
    RCPSIM_EVENT_SOUND,             /* these samples have been played */
    RCPSIM_EVENT_DEVICE_DMA,    /* a small device is about to read or write these bytes of RDRAM */
    RCPSIM_EVENT_CHIP_ACCESS,   /* its CPU has just changed something in the RSP or the RDP */
    RCPSIM_EVENT_CPU_SAMPLE,    /* the CPU is here after about 1,000 more cycles of work */
    RCPSIM_EVENT_CPU_WAIT,      /* it has spent cycles in a loop that waits */
    RCPSIM_EVENT_CPU_WRITE,     /* bytes of its are about to land in RDRAM */
    RCPSIM_EVENT_CPU_LINE_READ, /* a load hits a line set by rcpsim_console_watch_line */
    RCPSIM_EVENT_CPU_EXCEPTION, /* any but an interrupt; CAUSE and EPC are set */
    RCPSIM_EVENT_KIND_COUNT,
} rcpsim_event_kind_t;

typedef uint64_t rcpsim_event_mask_t;
#define RCPSIM_EVENT_BIT(kind) ((rcpsim_event_mask_t)1 << (kind))

/* Why an instruction did not issue together with the one before it. */
typedef enum {
    RCPSIM_PAIRED,                   /* it did */
    RCPSIM_UNPAIRED_PAIR_FULL,       /* the one before was already the second of a pair */
    RCPSIM_UNPAIRED_SAME_UNIT,       /* both are scalar, or both vector */
    RCPSIM_UNPAIRED_DELAY_SLOT,      /* it is in a delay slot */
    RCPSIM_UNPAIRED_AFTER_SLOT,      /* it follows a delay slot, or is the first of the run */
    RCPSIM_UNPAIRED_ODD_TARGET,      /* the one before is a branch target with address bit 2 set */
    RCPSIM_UNPAIRED_VECTOR_REGISTER, /* the one before writes a vector register that it uses */
    RCPSIM_UNPAIRED_FLAG_REGISTER,   /* likewise a flag register */
    RCPSIM_UNPAIRED_FALSE_CONFLICT,  /* a field that it ignores names the register written */
} rcpsim_pairing_t;

/* One execution of one instruction. The second of a pair costs nothing. Any other costs one cycle
 * and its four kinds of lost cycle, and these sum to rsp.cycles. */
typedef struct {
    uint32_t word;
    uint16_t pc;           /* offset in IMEM */
    uint8_t pairing;       /* an rcpsim_pairing_t */
    uint8_t branch_bubble; /* idle after the taken branch that led here */
    uint8_t load_wait;     /* for a scalar register */
    uint8_t vector_wait;   /* for a vector register, beyond load_wait */
    uint8_t store_wait;    /* a store two cycles after a load */
    uint8_t wait_register; /* if it waited for one: 0 to 31 scalar, 32 to 63 vector */
    uint16_t wait_pc;      /* the instruction that it waited for */
    bool wait_is_partners; /* the wait was on behalf of the second member of its pair */
} rcpsim_issue_t;

typedef struct {
    uint32_t memory_address; /* offset in DMEM, or 0x1000 + offset in IMEM */
    uint32_t rdram_address;
    uint32_t row_bytes, rows, skip; /* a burst is one row */
    uint32_t pc;                    /* of the instruction that queued it */
    bool to_rdram;
} rcpsim_dma_t;

typedef enum {
    RCPSIM_WAITS_FOR_DMA,
    RCPSIM_WAITS_FOR_RDP,
    RCPSIM_WAITS_FOR_OTHER, /* a signal, the semaphore or a counter */
} rcpsim_wait_t;

typedef enum {
    RCPSIM_DEVICE_AI,
    RCPSIM_DEVICE_PI,
    RCPSIM_DEVICE_SI,
    RCPSIM_DEVICE_MI, /* which repeats a store of the CPU's */
} rcpsim_device_t;

typedef enum {
    RCPSIM_WROTE_REGISTER,
    RCPSIM_WROTE_MEMORY, /* a word of DMEM or IMEM */
    RCPSIM_WROTE_PC,
    RCPSIM_TOOK_SEMAPHORE,
} rcpsim_chip_access_t;

/* What a waiting loop of the CPU's polls. Of several, the last here counts. */
typedef enum {
    RCPSIM_CPU_WAITS_FOR_INTERRUPT, /* nothing, memory in its cache, or a chip at rest */
    RCPSIM_CPU_WAITS_FOR_TIME,      /* COUNT */
    RCPSIM_CPU_WAITS_FOR_MEMORY,
    RCPSIM_CPU_WAITS_FOR_DEVICE, /* any that is not named below */
    RCPSIM_CPU_WAITS_FOR_VIDEO,
    RCPSIM_CPU_WAITS_FOR_RDP,
    RCPSIM_CPU_WAITS_FOR_RSP,
    RCPSIM_CPU_WAIT_COUNT,
} rcpsim_cpu_wait_t;

/* The length of arrays by wait. Entries from RCPSIM_CPU_WAIT_COUNT on are zero. */
#define RCPSIM_CPU_WAITS_MAX 9

/* The codes in the CPU's CAUSE register. */
typedef enum {
    RCPSIM_CPU_INTERRUPT,
    RCPSIM_CPU_TLB_MODIFIED,
    RCPSIM_CPU_TLB_LOAD,
    RCPSIM_CPU_TLB_STORE,
    RCPSIM_CPU_ADDRESS_LOAD,
    RCPSIM_CPU_ADDRESS_STORE,
    RCPSIM_CPU_SYSCALL = 8,
    RCPSIM_CPU_BREAK,
    RCPSIM_CPU_RESERVED_INSTRUCTION,
    RCPSIM_CPU_COPROCESSOR_UNUSABLE,
    RCPSIM_CPU_OVERFLOW,
    RCPSIM_CPU_TRAP,
    RCPSIM_CPU_FLOATING_POINT = 15,
    RCPSIM_CPU_WATCH = 23,
} rcpsim_cpu_exception_t;

struct rcpsim_list_command;

/* Pointers in an event hold only until the observer returns. */
typedef struct {
    rcpsim_event_kind_t kind;
    uint64_t cycle;
    union {
        rcpsim_issue_t instruction; /* `cycle` is its issue cycle */
        /* A block is a run of instructions, with one pattern of pairs and stalls. Ids are small
         * numbers. A block does not say which overlay it is from: ask rcpsim_console_code_origin,
         * which changes only after a DMA_BURST or DMA_END event, or between runs. */
        struct {
            uint32_t id, count;
            const rcpsim_issue_t *instructions;
        } block;
        /* Each of `ids` ran in turn, all that `repeats` times, ending at `cycle`. Blocks that have
         * run are sent before any other RSP or DMA event but WATCH. */
        struct {
            const uint32_t *ids;
            uint32_t count;
            uint64_t repeats;
        } blocks;
        /* WATCH, RSP_START and RSP_HALT. At a WATCH, `cycle` is the last one already spent. */
        uint32_t pc;
        struct {
            uint32_t pc;
            bool in_taken_slot; /* it is in the delay slot of a branch that is taken */
        } watch;
        /* The turns of a loop that found that they must wait. BLOCKS holds them too. */
        struct {
            uint32_t first_pc, last_pc;
            uint32_t registers; /* bit n for each rcpsim_register_t read */
            uint64_t cycles;
            uint32_t turn_length;    /* in instructions */
            rcpsim_wait_t waits_for; /* as the report counts it */
        } poll;
        struct {
            rcpsim_register_t index;
            uint32_t value;
            uint32_t pc;
            bool by_host;
        } access;
        rcpsim_dma_t dma;
        uint32_t interrupt; /* one line, such as RCPSIM_INTERRUPT_SP */
        /* The REGISTER_WRITE before it says who wrote. The RDP has caught up with `cycle`. */
        struct {
            uint32_t start, end; /* what is handed over; nothing unless `end` is the greater */
            uint32_t pending;    /* bytes handed over and not yet fetched, these included */
            bool begins;         /* a new transfer, from DPC_START; else the latest one goes on */
            bool from_dmem;
        } transfer;
        struct {
            uint32_t address, size;
            bool from_dmem;
        } fetch;
        struct {
            const uint64_t *words;
            uint32_t word_count;
            uint32_t address; /* where its first word was fetched from */
            bool from_dmem;
            uint64_t index;  /* commands before it, since the console was made */
            uint64_t offset; /* command bytes before it, likewise */
            /* Only at the end: */
            uint64_t cycles, pixels;
            uint64_t by_cause[RCPSIM_RDP_CAUSES_MAX];
            uint32_t spoiled_pixels; /* of the primitive before, for want of a sync */
        } command;
        struct {
            uint32_t x, y, pixels;
            /* For each pixel: bit 0 colour written, bit 1 depth written. NULL for a load. */
            const uint8_t *written;
            /* The RDRAM bytes of the colour image, or of a load's source, that the row covers. */
            uint32_t address, size;
            uint32_t depth_address, depth_size; /* size 0 if depth is not used */
        } span;
        struct {
            uint32_t number;
            bool whole; /* false if the chosen time cuts off its start or its end */
            uint64_t cycles;
            rcpsim_image_t image; /* now on show; all zero if the screen is blank */
        } frame;
        struct {
            const char *text; /* any bytes, with no zero after them */
            uint32_t size;
        } log;
        struct {
            const int16_t *samples; /* `count` pairs, left first */
            uint32_t count, rate;
        } sound;
        struct {
            rcpsim_device_t which;
            uint32_t address, size;
            bool to_rdram;
            const uint8_t *bytes; /* if to_rdram */
        } device;
        struct {
            rcpsim_chip_access_t what;
            uint32_t target; /* an rcpsim_register_t, or an address */
            uint32_t value;
        } chip;
        struct {
            uint32_t pc, return_address; /* virtual; the second is whatever register 31 holds */
            uint64_t cycles;             /* that a SAMPLE or WAIT stands for */
            rcpsim_cpu_wait_t waits_for;
            /* Physical, of a WRITE or LINE_READ. For an exception, BADVADDR. */
            uint32_t address, size;
            const uint8_t *bytes;
            bool write_back;     /* of a line; else the store is uncached */
            uint32_t dirtied_pc; /* of the first store to that line */
            rcpsim_cpu_exception_t exception;
            uint32_t coprocessor; /* that is unusable */
        } cpu;
        const struct rcpsim_list_command *list_command;
        uint64_t reserved[20];
    };
} rcpsim_event_t;

/* Picks the instructions that an observer needs to see, so that the others run many times faster.
 * The observer may change all but `tag` at any time. An instruction is picked if it
 * - has one of the `wanted` tags, or lies at a word in `marked_code`;
 * - loads or stores in, or within 16 bytes of, 8 bytes of DMEM whose `marked_data` is not zero;
 * - is a jump (not a branch) to a word in `marked_targets`; or
 * - is a branch or jump in a delay slot. */
typedef struct {
    /* Gives an instruction its tags: 128 bits that mean whatever the observer likes. */
    void (*tag)(uint32_t word, uint64_t tags[2]);
    uint64_t wanted[2];
    uint8_t marked_data[RCPSIM_SP_MEMORY_SIZE / 8];
    uint64_t marked_code[16], marked_targets[16]; /* word n is bit n % 64 of entry n / 64 */
    /* Set for each branch or jump that runs unseen. */
    uint64_t branch_cycle;
    uint32_t branch_pc;
    uint32_t reserved[15];
} rcpsim_filter_t;
