/* The profiler: gives every RSP cycle to an instruction, a source line, a function, an overlay, a
 * display-list command and a cause. docs/profiling.md says what the figures mean.
 *
 *     rcpsim_profiler_open(console, job, NULL, &profiler, &error);
 *     ... run the console, any number of times ...
 *     rcpsim_profiler_finish(profiler, &profile, &error);
 *     rcpsim_profiler_close(profiler);
 *
 * Its memory grows with the code that runs, not with the length of the run. */
#pragma once

#include <rcpsim/dlist.h>
#include <rcpsim/rdp.h>

#define RCPSIM_PAIRING_COUNT (RCPSIM_UNPAIRED_FALSE_CONFLICT + 1)
#define RCPSIM_NO_INDEX UINT32_MAX

typedef enum {
    RCPSIM_CAUSE_ALONE,  /* one instruction issued */
    RCPSIM_CAUSE_PAIRED, /* two did */
    /* Stalls: */
    RCPSIM_CAUSE_VECTOR_WAIT,
    RCPSIM_CAUSE_LOAD_WAIT,
    RCPSIM_CAUSE_STORE_AFTER_LOAD,
    RCPSIM_CAUSE_BRANCH_BUBBLE,
    /* Whole turns of loops that poll: */
    RCPSIM_CAUSE_DMA_WAIT,
    RCPSIM_CAUSE_FIFO_WAIT,    /* any of the RDP's address and status registers */
    RCPSIM_CAUSE_OVERLAY_LOAD, /* DMA, while it brings code */
    RCPSIM_CAUSE_OTHER_WAIT,   /* a signal, the semaphore or a counter */
    RCPSIM_CAUSE_COUNT,
} rcpsim_cause_t;

/* The length of arrays by cause, and by pairing. Entries past the last name are zero. */
#define RCPSIM_CAUSES_MAX 16
#define RCPSIM_PAIRINGS_MAX 12

typedef struct {
    uint64_t cycles; /* the sum of by_cause */
    uint64_t instructions;
    uint64_t by_cause[RCPSIM_CAUSES_MAX];
} rcpsim_cost_t;

typedef struct {
    uint64_t cycles, commands, pixels;
    uint64_t by_cause[RCPSIM_RDP_CAUSES_MAX];
} rcpsim_rdp_cost_t;

/* All the times that one instruction stalled for one reason. */
typedef struct {
    rcpsim_cause_t cause;
    uint32_t wait_register; /* as for rcpsim_rsp_register_name, or RCPSIM_NO_INDEX */
    /* The instruction waited for. RCPSIM_NO_INDEX if another stall of the same issue hides it. */
    uint32_t instruction;
    uint64_t count, cycles;
} rcpsim_stall_t;

/* The first of a pair has the pair's cycle. A stall is with the member that had to wait, and a
 * branch bubble with the branch's target. */
typedef struct {
    rcpsim_place_t place;
    uint32_t word;
    uint32_t overlay, function;
    uint32_t line;      /* RCPSIM_NO_INDEX if nothing on its line ran */
    rcpsim_cost_t cost; /* `instructions` is the times that it ran */
    /* By rcpsim_pairing_t. Runs in a waiting turn are left out. */
    uint64_t pairing[RCPSIM_PAIRINGS_MAX];
    const rcpsim_stall_t *stalls; /* costliest first; branch bubbles are not among them */
    uint32_t stall_count;
    uint64_t reserved[2];
} rcpsim_profile_instruction_t;

/* A stretch of instructions. Code with no symbols is cut where calls and computed jumps arrived,
 * and named "sub_" and its IMEM offset. */
typedef struct {
    const char *name;
    uint32_t overlay;
    uint32_t first_instruction, instruction_count;
    uint64_t calls;     /* arrivals by a call or a computed jump, other than returns */
    rcpsim_cost_t cost; /* its own, without what it calls */
    uint64_t reserved[2];
} rcpsim_profile_function_t;

/* An instruction with no source line has a row to itself, with no file. */
typedef struct {
    const char *file;
    uint32_t line;
    uint32_t first_instruction;
    rcpsim_cost_t cost;
    uint64_t reserved[2];
} rcpsim_profile_line_t;

/* Code with no symbols is named for where it came from: "imem", or "code@" and an address. */
typedef struct {
    const char *name;
    uint32_t first_instruction, instruction_count;
    uint64_t loads; /* by DMA */
    rcpsim_cost_t cost;
    uint64_t reserved[2];
} rcpsim_profile_overlay_t;

/* All executions of one kind of command, each from its dispatch to the next. Rows that are not
 * commands, such as "(start-up)", have names in brackets. */
typedef struct {
    const char *name;
    bool is_command;
    uint64_t count;
    uint64_t worst_cycles;
    uint64_t worst_number;  /* among `count`, from 1 */
    uint32_t worst_address; /* as a command's `address` */
    rcpsim_cost_t cost;
    rcpsim_rdp_cost_t rdp;                   /* of the RDP commands that it produced */
    uint64_t frame_cycles, frame_rdp_cycles; /* the most of each in one whole frame of a ROM */
} rcpsim_profile_command_t;

/* The commands of one display list, without the lists that it calls. */
typedef struct {
    uint32_t address; /* as a command's `list`; RCPSIM_NO_INDEX for all that is in none */
    uint64_t count;   /* the times that its first command ran */
    rcpsim_cost_t cost;
    rcpsim_rdp_cost_t rdp;
    uint64_t reserved[2];
} rcpsim_profile_list_t;

typedef struct {
    const char *name;
    uint64_t worst_cycles;
    rcpsim_rdp_cost_t cost;
    uint64_t reserved[2];
} rcpsim_profile_rdp_command_t;

/* The tasks of one type and microcode, or the commands of one libdragon overlay. */
typedef struct {
    const char *name;
    uint64_t count;               /* tasks started, or times that the queue turned to the overlay */
    uint64_t yields;              /* that were resumed */
    uint64_t cycles, wait_cycles; /* the RSP's; the second are among the first */
    rcpsim_rdp_cost_t rdp;
    uint64_t reserved[2];
} rcpsim_profile_task_t;

#define RCPSIM_CPU_STRETCH_BYTES 256u

/* A function of a ROM's program, without what it calls; or with no name, a stretch of its code. */
typedef struct {
    const char *name;
    uint32_t address; /* virtual */
    uint64_t cycles;  /* of work, estimated from samples */
    uint64_t wait_cycles;
    uint64_t reserved[2];
} rcpsim_profile_cpu_function_t;

/* The primitives drawn with one cycle type and one set of the modes that cost time. */
typedef struct {
    const char *name; /* such as "2-cycle, textured, depth test" */
    rcpsim_cycle_type_t cycle_type;
    rcpsim_rdp_cost_t cost;
    uint64_t reserved[2];
} rcpsim_profile_mode_t;

/* A texture or palette, known by the image that it is loaded from. */
typedef struct {
    uint32_t address;     /* RCPSIM_NO_INDEX for all past the limit on their number */
    uint8_t format, size; /* as it was last drawn, or else loaded */
    bool is_palette;
    rcpsim_rdp_cost_t loading, drawing;
    uint64_t reserved[2];
} rcpsim_profile_texture_t;

/* One rectangle or triangle. */
typedef struct {
    const char *name;
    const char *producer;         /* the list command that made it, or NULL */
    uint32_t producer_address;    /* as a command's `address` */
    uint32_t list;                /* as a list's `address` */
    uint32_t address;             /* where the RDP fetched it */
    uint32_t x, y, width, height; /* its bounds, within the scissor */
    uint32_t mode, texture;       /* indices; the second may be RCPSIM_NO_INDEX */
    uint64_t start;
    rcpsim_rdp_cost_t cost;
    uint64_t reserved[2];
} rcpsim_profile_primitive_t;

/* A call that never returns ends with its display-list command. */
typedef struct {
    uint32_t from, to; /* instructions */
    uint64_t count;
    rcpsim_cost_t cost; /* with everything that it calls */
    uint64_t reserved[2];
} rcpsim_profile_call_t;

/* The costs of the instructions sum to `total`. So do those of the functions, of the lines, of the
 * overlays, of the commands and of the lists. Indices are into these arrays. */
typedef struct {
    rcpsim_cost_t total;
    /* In order of overlay and address, with those that never ran. */
    const rcpsim_profile_instruction_t *instructions;
    const rcpsim_profile_function_t *functions;
    const rcpsim_profile_overlay_t *overlays;
    const rcpsim_profile_line_t *lines;               /* by file and line */
    const rcpsim_profile_command_t *commands;         /* as first met */
    const rcpsim_profile_list_t *lists;               /* likewise */
    const rcpsim_profile_rdp_command_t *rdp_commands; /* by opcode */
    const rcpsim_profile_call_t *calls;               /* by `from` */
    uint32_t instruction_count, function_count, overlay_count, line_count;
    uint32_t command_count, list_count, rdp_command_count, call_count;
    rcpsim_tracker_summary_t tracker;
    const rcpsim_profile_mode_t *modes;       /* as first met */
    const rcpsim_profile_texture_t *textures; /* likewise */
    /* The costliest few, in that order. For a ROM, those of the frame with most RDP work. */
    const rcpsim_profile_primitive_t *primitives;
    uint32_t mode_count, texture_count, primitive_count;
    uint32_t primitives_frame;          /* that frame's number, or 0 */
    uint64_t primitives_rdp_cycles;     /* all the RDP's in that frame, or in the run */
    const rcpsim_profile_task_t *tasks; /* as first met */
    const rcpsim_profile_cpu_function_t *cpu_functions; /* likewise */
    uint32_t task_count, cpu_function_count;
    uint64_t reserved[7];
} rcpsim_profile_t;

typedef enum {
    RCPSIM_TRACK_RSP,   /* awake, by command */
    RCPSIM_TRACK_WAITS, /* within those, the waiting loops */
    RCPSIM_TRACK_DMA,
    RCPSIM_TRACK_RDP,
    RCPSIM_TRACK_FIFO, /* from `start` on, `bytes` are with the RDP but not yet fetched */
    RCPSIM_TRACK_COUNT,
} rcpsim_track_t;

/* Each track's slices come in order of time and do not overlap. */
typedef struct {
    rcpsim_track_t track;
    uint64_t start, end;
    const char *name;     /* holds until the profiler is closed */
    const char *producer; /* RDP: the name of the list command that made it, or NULL */
    rcpsim_cause_t cause; /* WAITS */
    uint32_t address;     /* RSP and RDP: of the command. DMA: in RDRAM. WAITS: the loop's PC */
    uint64_t bytes;       /* DMA and FIFO */
    uint64_t pixels;      /* RDP */
    bool to_rdram;        /* DMA */
    uint64_t reserved[3];
} rcpsim_slice_t;

typedef void rcpsim_slice_listener_t(void *user, const rcpsim_slice_t *slice);

/* All zero means the defaults. */
typedef struct {
    rcpsim_tracker_options_t tracker;
    const rcpsim_symbols_t *symbols;   /* in place of the job's; must outlive the profiler */
    rcpsim_slice_listener_t *listener; /* is told what happened when, during the run */
    void *user;
    uint64_t reserved[8];
} rcpsim_profiler_options_t;

typedef struct rcpsim_profiler rcpsim_profiler_t;

/* Attaches a profiler, with a tracker of its own, before the console first runs. Close it before
 * the console. `job` must outlive it; `job` and `options` may be NULL. Fails as a tracker does. */
RCPSIM_API rcpsim_result_t rcpsim_profiler_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                                const rcpsim_profiler_options_t *options,
                                                rcpsim_profiler_t **profiler,
                                                rcpsim_error_t *error);
/* Stops observing, and gives the profile, which holds until the profiler is closed. Fails if memory
 * ran out at any time. */
RCPSIM_API rcpsim_result_t rcpsim_profiler_finish(rcpsim_profiler_t *profiler,
                                                  const rcpsim_profile_t **profile,
                                                  rcpsim_error_t *error);
/* For an observer of RDP_COMMAND_END that was attached after the profiler: the primitive that has
 * just ended, or NULL if the command was none. It holds until the next event. */
RCPSIM_API const rcpsim_profile_primitive_t *
rcpsim_profiler_primitive(const rcpsim_profiler_t *profiler);
/* Its tracker, to ask as any other until the profiler is closed. */
RCPSIM_API const rcpsim_tracker_t *rcpsim_profiler_tracker(const rcpsim_profiler_t *profiler);
RCPSIM_API void rcpsim_profiler_close(rcpsim_profiler_t *profiler);

/* A static name such as "vector_wait". */
RCPSIM_API const char *rcpsim_cause_name(rcpsim_cause_t cause);
/* The cycles of the four kinds of stall, and of the four kinds of waiting loop. */
RCPSIM_API uint64_t rcpsim_cost_stalls(const rcpsim_cost_t *cost);
RCPSIM_API uint64_t rcpsim_cost_waits(const rcpsim_cost_t *cost);
