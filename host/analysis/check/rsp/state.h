/* The checks that follow every RSP instruction, and what they share. */
#pragma once

#include "host/analysis/check/cpu/suspects.h"
#include "host/analysis/check/rsp/shadow.h"

#define IMEM_WORDS (RCPSIM_SP_MEMORY_SIZE / 4)
#define SP_OFFSET_MASK (RCPSIM_SP_MEMORY_SIZE - 1)
#define SP_IMEM_BIT RCPSIM_SP_MEMORY_SIZE
#define TRANSFERS_MAX 8
#define NOT_WAITED_FOR UINT64_MAX

enum {
    CHECK_DMA_RACE,
    CHECK_DMA_RANGE,
    CHECK_UNINIT_DMEM,
    CHECK_UNINIT_REGISTER,
    CHECK_RESERVED_INSTRUCTION,
    CHECK_BRANCH_IN_DELAY_SLOT,
    CHECK_OVERLAY_NOT_LOADED,
};

/* A transfer that the microcode does not yet know to be over. */
typedef struct {
    rcpsim_dma_t dma;
    rsp_span_t owned; /* in DMEM or IMEM */
    uint64_t number;  /* transfers before it */
    uint64_t done_by; /* a cycle by which it must end, or NOT_WAITED_FOR */
    uint64_t ended;   /* the cycle in which it really did, or 0 */
    bool raced;       /* an access has come too early */
    rcpsim_site_t site;
} owning_dma_t;

/* A scalar register that came from a read of the DMA's status. */
typedef struct {
    uint32_t idle_bits; /* where it holds a BUSY that read as 0 */
    uint32_t free_bits; /* likewise FULL */
    uint64_t queued;    /* transfers queued before the read */
    uint64_t cycle;
} dma_probe_t;

typedef struct {
    uint32_t count;
    uint32_t probe_mask;
    bool into_imem; /* one of `transfers` is */
    uint64_t queued;
    uint64_t full_lead; /* cycles that a transfer can outlast DMA_FULL */
    owning_dma_t transfers[TRANSFERS_MAX];
    dma_probe_t probes[32];
} ownership_t;

typedef struct {
    check_context_t *context;
    /* The instruction about to run, or running. */
    uint64_t cycle;
    uint32_t pc;

    rcpsim_filter_t filter; /* which also holds the latest branch or jump */

    bool task_seen;
    uint32_t written_address[2]; /* SP_MEM_ADDR and SP_DRAM_ADDR, with the bits that they drop */
    bool host_loaded[2 * RCPSIM_SP_MEMORY_SIZE];
    bool has_code[IMEM_WORDS];
    uint32_t code_base[IMEM_WORDS];      /* origin less offset: tells overlays apart */
    uint32_t sound_entry_of[IMEM_WORDS]; /* ~code_base when a jump here was last found sound */
    checked_op_t ops[IMEM_WORDS];
    suspects_t *suspects; /* NULL unless a ROM runs */
    bool host_wrote;      /* the latest write to a register */
    ownership_t ownership;
    rsp_shadow_t shadow;
} rsp_checks_t;

static inline rcpsim_site_t rsp_checks_here(const rsp_checks_t *checks)
{
    return check_rsp_site(checks->context, checks->cycle, checks->pc);
}

static inline uint32_t rsp_checks_scalar(const rsp_checks_t *checks, uint32_t index)
{
    return rcpsim_console_scalar(checks->context->console, index);
}

/* Whether the microcode is of a family that people use without changing it. */
static inline bool rsp_checks_well_known(const rsp_checks_t *checks)
{
    const rcpsim_job_t *job = checks->context->job;
    return job && (check_family(checks->context) != RCPSIM_FAMILY_UNKNOWN ||
                   (!check_is_rom(checks->context) &&
                    rcpsim_job_ucode_info(job)->family != RCPSIM_FAMILY_UNKNOWN));
}

/* The value of arithmetic's second operand. */
static inline uint32_t rsp_checks_operand(const rsp_checks_t *checks, const checked_op_t *op)
{
    return op->has_constant ? op->constant : rsp_checks_scalar(checks, op->second);
}

/* The bytes of DMEM or IMEM that a transfer covers. */
static inline rsp_span_t transfer_span(const rcpsim_dma_t *dma)
{
    uint32_t size = dma->row_bytes * dma->rows;
    return (rsp_span_t){dma->memory_address & SP_OFFSET_MASK,
                        size < RCPSIM_SP_MEMORY_SIZE ? size : RCPSIM_SP_MEMORY_SIZE};
}

/* ownership.c: memory that a transfer owns until it has been waited for. */
typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_FETCH } rsp_access_kind_t;
void ownership_start(rsp_checks_t *checks);
void ownership_queue(rsp_checks_t *checks, const rcpsim_event_t *event);
void ownership_end(rsp_checks_t *checks, const rcpsim_event_t *event);
void ownership_read_status(rsp_checks_t *checks, const rcpsim_event_t *event);
void ownership_follow_probe(rsp_checks_t *checks, const checked_op_t *op);
void ownership_access(rsp_checks_t *checks, rsp_access_kind_t access, rsp_span_t span);
/* The transfer that may still be waiting behind another, or NULL. */
const owning_dma_t *ownership_waiting(const rsp_checks_t *checks);

/* marks.c: each brings the filter up to date with a change of the state above. */
#define TAG_ALWAYS ((uint64_t)1 << 32)
#define TAG_ANY ((uint64_t)1 << 33)
void marks_follow_all(rsp_checks_t *checks);
void marks_follow_data(rsp_checks_t *checks, rsp_span_t span);
void marks_follow_code(rsp_checks_t *checks, rsp_span_t span);
/* `change` is 1 when a transfer takes its memory, and -1 when it lets go. */
void marks_count_owner(rsp_checks_t *checks, const rcpsim_dma_t *dma, int change);

static inline void marks_follow_registers(rsp_checks_t *checks)
{
    checks->filter.wanted[0] =
        checks->shadow.scalar_mask | checks->ownership.probe_mask | TAG_ALWAYS |
        (checks->ownership.into_imem || checks->shadow.skip.writes ? TAG_ANY : 0);
    checks->filter.wanted[1] = checks->shadow.vector_mask;
}

/* dma_range.c */
void dma_range_write(rsp_checks_t *checks, const rcpsim_event_t *event);
void dma_range_queue(rsp_checks_t *checks, const rcpsim_event_t *event);

/* code.c */
void code_arrives(rsp_checks_t *checks, const rcpsim_dma_t *dma);
void code_report_missing(rsp_checks_t *checks);
void code_report_reserved(rsp_checks_t *checks, const checked_op_t *op);
void code_report_slot(rsp_checks_t *checks);
void code_enter_overlay(rsp_checks_t *checks, uint32_t target);

/* shadow_*.c. Those that take an op are for when it may touch something unset. */
void shadow_unset_all(rsp_shadow_t *shadow);
/* Reports that `value` decides `what`, such as "a branch". */
void shadow_report(rsp_checks_t *checks, uint16_t origin, const rcpsim_site_t *site,
                   const char *what);
void shadow_compute(rsp_checks_t *checks, const checked_op_t *op);
void shadow_branch(rsp_checks_t *checks, const checked_op_t *op);
/* Before each instruction, while there is a skip. */
void shadow_follow_skip(rsp_checks_t *checks);
void shadow_address(rsp_checks_t *checks, const checked_op_t *op);
void shadow_load(rsp_checks_t *checks, const rsp_op_t *op, uint32_t address);
void shadow_store(rsp_shadow_t *shadow, const rsp_op_t *op, uint32_t address);
void shadow_vector_compute(rsp_checks_t *checks, const checked_op_t *op);
void shadow_vector_move(rsp_checks_t *checks, const checked_op_t *op);
void shadow_transfer(rsp_shadow_t *shadow, const rcpsim_dma_t *dma);
void shadow_rdp_fetch(rsp_shadow_t *shadow, const rcpsim_event_t *event);
void shadow_rdp_command(rsp_checks_t *checks, const rcpsim_event_t *event);
