/* How a group of checks plugs into the checker: a table of checks, some state and an observer. */
#pragma once

#include <rcpsim/check.h>
#include <rcpsim/events.h>
#include <rcpsim/task.h>

#include <stdarg.h>

struct check_group;
struct check_slot;

/* One group attached to one console. */
typedef struct {
    void *state; /* the group's state_size bytes, zero at first */
    rcpsim_console_t *console;
    const rcpsim_job_t *job;   /* may be NULL */
    const rcpsim_task_t *task; /* the latest OSTask, with physical pointers; NULL before one */
    /* `start` may set it, in the one group that takes INSTRUCTION events. */
    rcpsim_filter_t *filter;

    /* The checker's own: */
    rcpsim_checker_t *checker;
    const struct check_group *group;
    struct check_slot *slots;
} check_context_t;

/* The order in which a mistake spreads. */
typedef enum {
    CHECK_STAGE_APART, /* these findings never follow from another */
    CHECK_STAGE_CPU,
    CHECK_STAGE_TASK,
    CHECK_STAGE_LIST,
    CHECK_STAGE_RSP,
    CHECK_STAGE_RDP,
    CHECK_STAGE_OUTCOME,
} check_stage_t;

/* Which findings of later stages merely follow from a mistake, and are folded into it. */
typedef enum {
    CHECK_SPOILS_NOTHING,
    CHECK_SPOILS_COMMAND, /* those that concern the same list command */
    CHECK_SPOILS_OUTCOME, /* and a run that does not finish */
    CHECK_SPOILS_TASK,    /* all, until the next graphics task */
    CHECK_SPOILS_STAGE,   /* and those of its own stage too */
} check_spoils_t;

typedef struct check_group {
    check_stage_t stage;
    bool needs_rom;
    const rcpsim_check_t *checks; /* `check` below is an index into these */
    size_t check_count;
    size_t state_size;
    rcpsim_event_mask_t
        events; /* RCPSIM_EVENT_BIT mask; none is sent while all its checks are off */
    /* Each may be NULL. */
    void (*start)(check_context_t *context);
    void (*observe)(check_context_t *context, const rcpsim_event_t *event);
    void (*finish)(check_context_t *context, rcpsim_status_t status);
    void (*release)(check_context_t *context);
} check_group_t;

/* One occurrence of a mistake. */
typedef struct {
    uint32_t check;
    uint64_t key;              /* occurrences of a check with equal keys fold into one finding */
    const rcpsim_site_t *site; /* NULL for now, with no place */
    const char *earlier_event; /* static, such as "combiner set"; needs `earlier` */
    const rcpsim_site_t *earlier;
    uint64_t wasted_cycles, spoiled_pixels;
    bool has_slack;
    uint64_t slack_cycles;
    const char *reproduce; /* flags, or NULL */
    const char *advice;    /* static; NULL for the check's own */
    /* If not OFF, the severity of this form of the mistake, unless the user chose one. */
    rcpsim_severity_t milder;
    check_spoils_t spoils;
    bool apart; /* reported even if it follows from another */
    /* If it is an error, nothing more is reported and the run may be cut short. */
    bool final;
} check_occurrence_t;

/* Records an occurrence. The message is a sentence without its full stop, and is formatted only for
 * a new finding, so repeats are cheap. */
void check_report(check_context_t *context, const check_occurrence_t *occurrence,
                  const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_vreport(check_context_t *context, const check_occurrence_t *occurrence,
                   const char *format, va_list arguments) __attribute__((format(printf, 3, 0)));

bool check_enabled(const check_context_t *context, uint32_t check);

/* The RSP instruction at `pc`, with the display-list command that the microcode is working on. */
rcpsim_site_t check_rsp_site(const check_context_t *context, uint64_t cycle, uint32_t pc);
/* The command of an RDP_COMMAND_START or _END event, with the display-list command that made it. */
rcpsim_site_t check_rdp_site(const check_context_t *context, const rcpsim_event_t *event);

/* Whether the tracker has understood every call and return of the list so far. */
bool check_calls_are_known(const check_context_t *context);

uint64_t check_commands_so_far(const check_context_t *context);
/* Of the latest command; before one, that of the job's microcode. */
rcpsim_family_t check_family(const check_context_t *context);
/* NULL before a task's first. */
const rcpsim_list_command_t *check_current_command(const check_context_t *context);
check_context_t *check_context_of(rcpsim_checker_t *checker, const check_group_t *group);

static inline bool check_is_rom(const check_context_t *context)
{
    return context->job && rcpsim_job_kind(context->job) == RCPSIM_JOB_ROM;
}

/* Whether a state that began at `cycle` is how things end. A ROM's run stops in mid-stride, so
 * there it must have lasted. */
static inline bool check_is_lasting(const check_context_t *context, uint64_t cycle)
{
    return !check_is_rom(context) ||
           rcpsim_console_cycle(context->console) > cycle + RCPSIM_CLOCK_HZ / 2;
}

static inline rcpsim_site_t check_cpu_site(uint64_t cycle, uint32_t pc)
{
    return (rcpsim_site_t){.cycle = cycle, .has_cpu_pc = true, .cpu_pc = pc};
}

/* The ROM's CPU at the instruction under way; with no ROM, the host, which has no place. */
rcpsim_site_t check_host_site(const check_context_t *context, uint64_t cycle);

/* A display-list command by itself. */
rcpsim_site_t check_list_site(const rcpsim_list_command_t *command);

typedef struct {
    char text[96];
} check_text_t;

/* An offset in DMEM, or 0x1000 + one in IMEM, as "DMEM 0x120 (table+0x20)". */
check_text_t check_sp_address(const check_context_t *context, uint32_t offset);

/* An address in RDRAM, as "0x012340 (matrices+0x40)". */
check_text_t check_rdram_address(const check_context_t *context, uint32_t address);

/* NULL without a job, which every query of symbols accepts. */
static inline const rcpsim_symbols_t *check_symbols(const check_context_t *context)
{
    return context->job ? rcpsim_job_symbols(context->job) : NULL;
}

/* The stretch of RDRAM from `start` up to `end`. */
typedef struct {
    uint32_t start, end;
} check_range_t;

static inline bool check_ranges_overlap(check_range_t a, check_range_t b)
{
    return a.start < a.end && b.start < b.end && a.start < b.end && b.start < a.end;
}

/* A key that folds by instruction. */
static inline uint64_t check_code_key(const rcpsim_site_t *site)
{
    return (uint64_t)site->code_origin << 32 | (site->has_cpu_pc ? site->cpu_pc : site->pc);
}
