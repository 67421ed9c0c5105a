/* A job from the inside, and the steps that open one. */
#pragma once

#include "host/formats/capture_file.h"
#include "host/formats/ucode.h"

#include <rcpsim/capture.h>

#include <stdio.h>

enum { JOB_NAME_SIZE = 320, JOB_RETURN_REGISTER = 31 };

typedef struct queue queue_t;
typedef struct rdp_dump rdp_dump_t;
typedef struct rom_job rom_job_t;

/* Where a variation's FIFO goes. Finding out takes a run, so it waits until one is asked for. */
typedef struct {
    pthread_mutex_t lock;
    bool known;
    uint32_t start, size;
} fifo_area_t;

struct rcpsim_job {
    rcpsim_job_kind_t kind;
    char name[JOB_NAME_SIZE];
    const char *caveat;
    rcpsim_settings_t settings;
    uint64_t cycle_limit;
    uint32_t first_frame, last_frame; /* counted from 1 */
    file_set_t files;

    memory_t *memory;
    bool taken[MEMORY_PAGES]; /* pages of RDRAM that nothing more may be put in */
    bool all_use_is_known;    /* the work touches no other pages */
    rcpsim_rsp_registers_t registers;
    uint64_t set_registers;
    saved_rdp_t rdp;
    rcpsim_image_t picture; /* that a capture names */

    rcpsim_ucode_t **ucodes;
    size_t ucode_count;
    rcpsim_ucode_info_t info;
    names_t program;
    rcpsim_symbols_t *symbols;

    /* What to start, by kind. */
    uint32_t pc;
    uint32_t return_pc;          /* of a call */
    uint32_t rdp_start, rdp_end; /* for a call, the end is where start-up left the RDP */
    bool rdp_reads_dmem;
    rdp_dump_t *dump;
    queue_t *queue;
    rom_job_t *rom;
    cpu_script_t script;
    rcpsim_task_t task;
    bool allow_small_fifo;
    fifo_area_t fifo_area;
};

typedef struct {
    const char **items;
    size_t count;
} path_list_t;

/* What is known only while a job opens. */
typedef struct {
    rcpsim_job_t *job;
    const rcpsim_input_t *input;
    rcpsim_error_t *error;
    rcpsim_scene_builder_t *build_sample;
    const char *image_path; /* the ROM, dump, save state or capture, if there is one */
    bool has_capture, has_program;
    rcpsim_ucode_files_t ucode_files;
    path_list_t symbol_files; /* builds that describe code already in memory */
    path_list_t folders;      /* of such builds, and of anything else */
    path_list_t overlay_files;
    const rcpsim_ucode_t *ucode, *boot; /* the replacements, if any */
} opener_t;

/* files.c */
/* Opens microcode that the job then owns; the arguments are those of ucode_open. */
rcpsim_result_t job_open_ucode(opener_t *opener, const rcpsim_ucode_files_t *files,
                               const file_t *code, uint32_t pc, const rcpsim_ucode_t **ucode);
/* Reads the input's `files`, and sorts its `symbols` and `overlay` by kind. */
rcpsim_result_t job_read_files(opener_t *opener);
typedef enum { LOAD_RDRAM = 1, LOAD_RSP = 2, LOAD_ALL = LOAD_RDRAM | LOAD_RSP } load_target_t;
rcpsim_result_t job_apply_loads(opener_t *opener, load_target_t target);

/* install.c */
/* Makes a console with this memory and these chips, and nothing running. */
rcpsim_result_t console_from_state(const memory_t *memory, const capture_state_t *state,
                                   const rcpsim_settings_t *settings, rcpsim_console_t **console,
                                   rcpsim_error_t *error);
void memory_from_console(memory_t *memory, rcpsim_console_t *console);

/* dump.c. The job then owns its dump, even after a failure. */
rcpsim_result_t job_read_dump(opener_t *opener, FILE *stream, const char *path);
void dump_close(rdp_dump_t *dump);
void dump_start(const rdp_dump_t *dump, rcpsim_console_t *console);

/* load_ucode.c: the display-list commands that load another microcode. */
enum { UCODE_LOAD_BYTES = 16 };

typedef struct {
    uint32_t address; /* of the pair of commands */
    uint32_t text;
    rcpsim_ucode_info_t info;
} ucode_load_t;

/* Tells a microcode by its data; all zero if that has no version text. */
rcpsim_ucode_info_t ucode_info_at(const uint8_t *rdram, uint32_t data, uint32_t size);
/* Finds the first in RDRAM at or after `load->address`. */
bool ucode_load_next(const memory_t *memory, ucode_load_t *load);
bool ucode_load_before(const uint8_t *rdram, uint32_t end, ucode_load_t *load);
/* The pair of commands at `old`, changed to load `placement`. */
void ucode_load_encode(const uint8_t *old, const rcpsim_placement_t *placement,
                       uint8_t pair[UCODE_LOAD_BYTES]);
/* Points all that load the microcode at `text` to `placement` instead. */
void ucode_load_redirect(memory_t *memory, uint32_t text, const rcpsim_placement_t *placement);

/* values.c */
typedef struct {
    const rcpsim_ucode_t *ucode; /* NULL if it was given as a number */
    const ucode_section_t *section;
    uint32_t pc;
} code_place_t;

rcpsim_result_t job_find_code(const rcpsim_job_t *job, const char *flag, const char *text,
                              code_place_t *place, rcpsim_error_t *error);
/* A number, which may be negative, or a symbol as the RSP would use it. */
bool job_value(const rcpsim_job_t *job, const char *text, uint32_t *value);

/* assign.c */
rcpsim_result_t job_apply_sets(opener_t *opener);

/* space.c */
void job_take(rcpsim_job_t *job, uint32_t address, uint32_t size);
void job_take_task_buffers(rcpsim_job_t *job);
/* Runs the job's task, and takes the pages that it touches. */
rcpsim_result_t job_take_touched(rcpsim_job_t *job, rcpsim_error_t *error);
/* Takes zeroed RDRAM, from RCPSIM_UCODE_BASE on if that is free. */
rcpsim_result_t job_allocate(rcpsim_job_t *job, uint32_t size, const char *purpose,
                             uint32_t *address, rcpsim_error_t *error);
rcpsim_result_t job_place_ucode(rcpsim_job_t *job, const rcpsim_ucode_t *ucode,
                                rcpsim_placement_t *placement, rcpsim_error_t *error);
const fifo_area_t *job_fifo_area(const rcpsim_job_t *job);

/* attach.c: names for code that the input's memory holds. */
rcpsim_result_t job_attach_symbols(opener_t *opener);
/* Whether the code that DMA would bring from `origin` has names already. */
bool job_has_names_at(const rcpsim_job_t *job, uint32_t origin);
/* For every copy of a bundled microcode in memory. */
rcpsim_result_t job_attach_all_bundled(opener_t *opener);
/* For bundled microcode: that of a task, and that which lists load. */
rcpsim_result_t job_attach_bundled(opener_t *opener, const rcpsim_task_t *task);
rcpsim_result_t job_attach_loaded(opener_t *opener);

/* One for each kind of job. */
rcpsim_result_t job_open_task(opener_t *opener);
rcpsim_result_t job_open_program(opener_t *opener);
rcpsim_result_t job_open_script(opener_t *opener);
rcpsim_result_t job_open_queue(opener_t *opener);

/* after.c: runs the job up to the input's `after`, and makes it a call that starts from there. */
rcpsim_result_t job_finish_start_up(opener_t *opener);

/* program.c: chooses where in IMEM to start, and applies the input's `set`. */
rcpsim_result_t job_choose_entry(opener_t *opener);

/* call.c */
rcpsim_result_t job_plan_return(opener_t *opener);
void job_start_call(const rcpsim_job_t *job, rcpsim_console_t *console);

/* job.c */
/* Borrows the job's script. */
capture_state_t job_state(const rcpsim_job_t *job);
rcpsim_result_t job_varied_task(const rcpsim_job_t *job, const rcpsim_variation_t *variation,
                                rcpsim_task_t *task, rcpsim_error_t *error);
