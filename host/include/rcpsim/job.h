/* A job is an opened input: memory, microcode, symbols and what to start. It never changes, so
 * any number of consoles can be made from it, on any thread:
 *
 *     rcpsim_job_prepare(job, NULL, &console, &error);
 *     ... attach observers ...
 *     rcpsim_job_start(job, NULL, console, &error);
 *     rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
 *
 * The job must outlive its consoles. */
#pragma once

#include <rcpsim/symbols.h>

typedef struct rcpsim_job rcpsim_job_t;

typedef enum {
    RCPSIM_JOB_PROGRAM, /* the RSP, from an IMEM offset */
    RCPSIM_JOB_RDP,     /* the RDP alone, over commands in RDRAM or from a recording */
    RCPSIM_JOB_TASK,    /* an OSTask */
    RCPSIM_JOB_QUEUE,   /* libdragon's command queue */
    RCPSIM_JOB_CALL,    /* one routine, until it returns */
    RCPSIM_JOB_SCRIPT,  /* a capture of all that the CPU did: several tasks, or a queue */
    RCPSIM_JOB_ROM,     /* a cartridge, over the chosen frames: see <rcpsim/rom.h> */
} rcpsim_job_kind_t;

/* Strings that the caller owns. */
typedef struct {
    const char *const *items;
    size_t count;
} rcpsim_strings_t;

/* What to open. Each member holds the text of the command-line flag of its name, or is zero.
 * Numbers are decimal or 0x hex, and an address may be a symbol. */
typedef struct {
    rcpsim_strings_t files; /* recognised by content */
    rcpsim_strings_t load;  /* "ADDR=FILE", applied in order after `files` */
    const char *byte_order; /* of an RDRAM dump: "big" or "swapped" */

    /* What to start: at most one of these. With none, the files decide. */
    const char *pc;
    const char *rdp;
    const char *task;
    const char *sample;
    const char *dl;
    const char *queue;
    const char *call;

    rcpsim_ucode_files_t ucode; /* replaces the task's own */
    const char *boot;
    rcpsim_strings_t symbols; /* for microcode that is already in memory */
    rcpsim_strings_t overlay; /* "[ID=]FILE", for `queue` */
    rcpsim_strings_t set;     /* "REGISTER=VALUE" or "ADDR=VALUES" */

    const rcpsim_settings_t *settings; /* NULL for the defaults */
    uint32_t fifo_size;                /* 0 keeps the task's own FIFO */
    bool allow_small_fifo;             /* do not refuse one that is under the minimum */
    uint64_t max_cycles;               /* 0 for RCPSIM_DEFAULT_CYCLE_LIMIT */
    const char *frames;                /* "N" for the first N, or "A:B"; counted from 1 */

    /* For a ROM. */
    const char *seconds; /* "S" or "A:B", from power-on; with `frames`, what both choose */
    const char *buttons;
    const char *tv;     /* "ntsc" or "pal" */
    const char *memory; /* "4" or "8" */
    const char *save_type;
    const char *save_file; /* only read, and need not exist */
    /* A folder in which to keep the consoles that reach a late frame, so that later jobs start from
     * them. Its files are trusted as the program itself is. */
    const char *cache;

    const char *after; /* with `call`: the rest of the input first runs up to this label */
    uint64_t reserved[16];
} rcpsim_input_t;

/* How one console differs from the job. All zero means not at all. */
typedef struct {
    const rcpsim_settings_t *settings;
    uint32_t fifo_size;    /* a multiple of 16; placed in RDRAM that the input leaves free */
    bool allow_small_fifo; /* do not refuse one that is under the bundled microcode's minimum */
    uint64_t reserved[16];
} rcpsim_variation_t;

/* Reads every file and checks the whole input. The caller closes the job; `input` may go. */
RCPSIM_API rcpsim_result_t rcpsim_job_open(const rcpsim_input_t *input, rcpsim_job_t **job,
                                           rcpsim_error_t *error);
/* The same, with scenes of your own for the input's `sample`. `build` does what rcpsim_sample_build
 * does for the built-in ones. */
typedef rcpsim_result_t rcpsim_scene_builder_t(const char *name, rcpsim_console_t *console,
                                               rcpsim_task_t *task, rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_job_open_with(const rcpsim_input_t *input,
                                                rcpsim_scene_builder_t *build, rcpsim_job_t **job,
                                                rcpsim_error_t *error);
RCPSIM_API void rcpsim_job_close(rcpsim_job_t *job);

/* Whether a file looks like a ROM, a capture, a save state or an RDRAM dump, of which a job takes
 * one. */
RCPSIM_API bool rcpsim_file_holds_frame(const char *path);

/* Makes a console with the job's memory and registers, and nothing running. The caller closes it.
 * `variation` may be NULL. A ROM's console is at the start of the chosen frames, with its report at
 * zero; the first call runs it there. */
RCPSIM_API rcpsim_result_t rcpsim_job_prepare(const rcpsim_job_t *job,
                                              const rcpsim_variation_t *variation,
                                              rcpsim_console_t **console, rcpsim_error_t *error);
/* Sets the work going on a console that was prepared with the same variation. */
RCPSIM_API rcpsim_result_t rcpsim_job_start(const rcpsim_job_t *job,
                                            const rcpsim_variation_t *variation,
                                            rcpsim_console_t *console, rcpsim_error_t *error);

RCPSIM_API rcpsim_job_kind_t rcpsim_job_kind(const rcpsim_job_t *job);
/* A few words for a report's heading, such as "sample sprites" or "task at 0x1000". */
RCPSIM_API const char *rcpsim_job_name(const rcpsim_job_t *job);
/* What the input lacks, as a sentence that every report should show; NULL if nothing. */
RCPSIM_API const char *rcpsim_job_caveat(const rcpsim_job_t *job);
RCPSIM_API const rcpsim_settings_t *rcpsim_job_settings(const rcpsim_job_t *job);
RCPSIM_API uint64_t rcpsim_job_cycle_limit(const rcpsim_job_t *job);
/* Never NULL. Holds until the job is closed. */
RCPSIM_API const rcpsim_symbols_t *rcpsim_job_symbols(const rcpsim_job_t *job);
/* The microcode that runs first. Never NULL; all zero if it is not known. */
RCPSIM_API const rcpsim_ucode_info_t *rcpsim_job_ucode_info(const rcpsim_job_t *job);

/* The picture that a run has come to: the one that a ROM shows, or showed when it was captured;
 * else the last colour image. False if there is none. */
RCPSIM_API bool rcpsim_job_picture(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                   rcpsim_image_t *image);

/* The task that a console with this variation runs. False if the job is of another kind, or the
 * variation's FIFO cannot be had. */
RCPSIM_API bool rcpsim_job_task(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                rcpsim_task_t *task);
/* The largest FIFO that a variation can ask for; 0 if the job has no task with one. */
RCPSIM_API uint32_t rcpsim_job_largest_fifo(const rcpsim_job_t *job);

/* Run number `index` of the RDRAM bytes that the input sets, in order of address. False past the
 * last. The rest of RDRAM is zero only because nothing set it. */
RCPSIM_API bool rcpsim_job_loaded_range(const rcpsim_job_t *job, size_t index, uint32_t *address,
                                        uint32_t *size);
/* The scalar (bits 0 to 31) and vector (32 to 63) registers that the input sets. */
RCPSIM_API uint64_t rcpsim_job_set_registers(const rcpsim_job_t *job);

/* The path of file number `index` that the job read, or NULL past the last. */
RCPSIM_API const char *rcpsim_job_file(const rcpsim_job_t *job, size_t index);

/* Reads an address as the input's members are read: a number, or a symbol with an optional
 * "+OFFSET". The result is physical. */
RCPSIM_API rcpsim_result_t rcpsim_job_address(const rcpsim_job_t *job, const char *text,
                                              uint32_t *address, rcpsim_error_t *error);
/* Likewise, for reading `console`: the data of a libdragon overlay that is not current is in RDRAM.
 */
RCPSIM_API rcpsim_result_t rcpsim_job_address_in(const rcpsim_job_t *job,
                                                 const rcpsim_console_t *console, const char *text,
                                                 uint32_t *address, rcpsim_error_t *error);

#define RCPSIM_VALUES_MAX 1024

/* A register, or a run of numbers in memory. */
typedef struct {
    uint32_t width; /* of each item, in bytes */
    uint32_t count;
    uint32_t items[RCPSIM_VALUES_MAX];
} rcpsim_values_t;

/* Reads what `text` names, as the left side of the input's `set` does: "t0", "v01", "v01.e2",
 * "acc_l", "vcc", or memory as "ADDR[:COUNT][b|h|w]". With no `console`, only checks the text. */
RCPSIM_API rcpsim_result_t rcpsim_job_inspect(const rcpsim_job_t *job,
                                              const rcpsim_console_t *console, const char *text,
                                              rcpsim_values_t *values, rcpsim_error_t *error);

/* Reads "WHAT=VALUE,..." as the input's `set` does, and what `console` holds there. The two have
 * the same width and count. With no `console`, only checks the text. */
RCPSIM_API rcpsim_result_t rcpsim_job_expect(const rcpsim_job_t *job,
                                             const rcpsim_console_t *console, const char *text,
                                             rcpsim_values_t *expected, rcpsim_values_t *actual,
                                             rcpsim_error_t *error);

/* For RCPSIM_JOB_QUEUE: the name of the command whose first byte is `opcode`, or NULL. Commands are
 * dispatched at the label RSPQ_Loop. */
RCPSIM_API const char *rcpsim_job_queue_command(const rcpsim_job_t *job, uint8_t opcode);
