/* The event stream, which every analysis observes. Observing changes no byte and no cycle.
 *
 * Each unit's events come in order of time. DMA and the RDP catch up with the RSP only when it
 * could notice, so their events can arrive after RSP events of later cycles, but always before the
 * RSP's next access to their registers. With an observer of INSTRUCTION events they catch up before
 * every instruction. */
#pragma once

#include <rcpsim/console.h>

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
    RCPSIM_EVENT_RDP_COMMAND_END,   /* sent once it has drawn; `cycle` is when it will end */
    RCPSIM_EVENT_TASK_START,        /* the OSTask is in DMEM, and the RSP about to start */
    RCPSIM_EVENT_LIST_COMMAND,      /* needs a tracker from <rcpsim/dlist.h> */
    RCPSIM_EVENT_KIND_COUNT,
} rcpsim_event_kind_t;

#define RCPSIM_EVENT_BIT(kind) (1u << (kind))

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
        /* The turns of a loop that found that they must wait. BLOCKS holds them too. */
        struct {
            uint32_t first_pc, last_pc;
            uint32_t registers; /* bit n for each rcpsim_register_t read */
            uint64_t cycles;
        } poll;
        struct {
            rcpsim_register_t index;
            uint32_t value;
            uint32_t pc;
            bool by_host;
        } access;
        rcpsim_dma_t dma;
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
            uint64_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
        } command;
        struct {
            uint32_t x, y, pixels;
            /* For each pixel: bit 0 colour written, bit 1 depth written. NULL for a load. */
            const uint8_t *written;
            /* The RDRAM bytes of the colour image, or of a load's source, that the row covers. */
            uint32_t address, size;
            uint32_t depth_address, depth_size; /* size 0 if depth is not used */
        } span;
        const struct rcpsim_list_command *list_command;
    };
} rcpsim_event_t;

typedef void rcpsim_observer_t(void *user, rcpsim_console_t *console, const rcpsim_event_t *event);

/* Sends `observer` the kinds of event in the mask `kinds`, after earlier observers. Calling it
 * again with the same observer and user changes the mask; 0 detaches. An observer may read the
 * console, set watches and pause, but nothing else. Fails past 16 observers. */
RCPSIM_API rcpsim_result_t rcpsim_console_observe(rcpsim_console_t *console, uint32_t kinds,
                                                  rcpsim_observer_t *observer, void *user,
                                                  rcpsim_error_t *error);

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
} rcpsim_filter_t;

/* Lets an attached observer be spared the INSTRUCTION events that `filter` does not pick, until it
 * detaches or gives NULL. It still gets them while another observer wants them. Otherwise waiting
 * loops are skipped, the RDP does not catch up for each event, a pause takes effect a few
 * instructions later, and only the event tells the PC. Call it between runs. */
RCPSIM_API void rcpsim_console_filter(rcpsim_console_t *console, rcpsim_observer_t *observer,
                                      void *user, rcpsim_filter_t *filter);

/* Adds or removes one watch on IMEM offset `pc`, whichever overlay is there. */
RCPSIM_API void rcpsim_console_watch(rcpsim_console_t *console, uint32_t pc, bool watched);

/* Ends the run as RCPSIM_PAUSED. At an INSTRUCTION or WATCH event the RSP stops before that
 * instruction, and the event is not sent again when the run goes on. At RDP_COMMAND_END the RDP
 * stops before its next command if the RSP has halted; a running RSP may be ahead, and the RDP
 * first catches up with it. Otherwise the run stops soon after. */
RCPSIM_API void rcpsim_console_pause(rcpsim_console_t *console);

/* Sends an event to the observers of its kind, for analyses that derive one from others. */
RCPSIM_API void rcpsim_console_publish(rcpsim_console_t *console, const rcpsim_event_t *event);
