/* The checks on a ROM's CPU, and what they share. */
#pragma once

#include "host/analysis/check/cpu/suspects.h"

#include <rcpsim/cpu.h>
#include <rcpsim/util/bytes.h>

#define LINE_BYTES RCPSIM_CPU_LINE_SIZE
#define CACHE_LINES 512u
/* The event at the return address, which may be of a call that has returned. */
#define CPU_LATEST_CALL "latest call, as seen"
#define NEVER_HANDED_OVER UINT64_MAX

enum {
    CHECK_CACHE_DIRTY,
    CHECK_CPU_REWRITE,
    CHECK_CACHE_STALE,
    CHECK_CACHE_OVERWRITE,
    CHECK_CPU_EXCEPTION,
    CHECK_CPU_ASSERT,
};

/* The CPU's latest change to one line of RDRAM. */
typedef struct {
    uint64_t landed : 48;
    uint64_t changed : 16;       /* a bit for each byte */
    uint32_t pc, return_address; /* the second is 0 for a line from the cache */
    uint32_t cached_cycles;      /* from the store until it landed */
} line_change_t;

typedef struct {
    uint64_t cycle, first_command;
} task_start_t;

typedef struct {
    task_start_t graphics[2]; /* the latest first */
    uint64_t task_cycle;      /* of the running task's first start */
    uint64_t list_cycle;      /* of the CPU's latest write to DPC_END, if the RSP made none since */
    bool host_wrote;
    rcpsim_dma_t latest_fetch;
    check_range_t list_buffer; /* where commands land in DMEM; empty until that is known */
    suspects_t suspects;
    line_change_t changes[RCPSIM_RDRAM_SIZE / LINE_BYTES];
} chip_reads_t;

/* A line of the cache under which a chip has written. */
typedef struct {
    uint32_t address;
    uint16_t written;           /* a bit for each byte */
    uint8_t cached[LINE_BYTES]; /* as they were then */
    const char *writer;
    rcpsim_site_t site;
} stale_line_t;

typedef struct {
    /* A TLB miss, until its handler has mapped the address. */
    bool missing;
    rcpsim_event_t miss;
    uint64_t assertion_cycle; /* when the log told of one; 0 if it has not */
} cpu_crashes_t;

typedef struct {
    const uint8_t *rdram;
    rcpsim_site_t rdp_command; /* the latest */
    stale_line_t stale[CACHE_LINES];
    cpu_crashes_t crashes;
    chip_reads_t reads;
} cpu_checks_t;

/* A bit for each byte of the line at `line` that lies in `range`. */
static inline uint32_t line_bits(uint32_t line, check_range_t range)
{
    uint32_t first = range.start > line ? range.start - line : 0;
    uint32_t end = range.end - line < LINE_BYTES ? range.end - line : LINE_BYTES;
    return (1u << end) - (1u << first);
}

/* A bit for each byte, eight at a time where it can. */
static inline uint32_t differing_bits(const uint8_t *a, const uint8_t *b, uint32_t size)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F, gather = 0x8040201008040201;
    uint32_t bits = 0, i = 0;
    for (; i + 8 <= size; i += 8) {
        uint64_t difference = load_be64(a + i) ^ load_be64(b + i);
        uint64_t top_bits = (((difference & low_bits) + low_bits) | difference) & ~low_bits;
        bits |= (uint32_t)((top_bits >> 7) * gather >> 56) << i;
    }
    for (; i < size; i++) {
        bits |= (uint32_t)(a[i] != b[i]) << i;
    }
    return bits;
}

static inline check_range_t rdram_range(uint32_t address, uint32_t size)
{
    return (check_range_t){address,
                           address + size < RCPSIM_RDRAM_SIZE ? address + size : RCPSIM_RDRAM_SIZE};
}

/* reads.c: a chip reads what the CPU has stored. */
void reads_follow_hand_over(check_context_t *context, const rcpsim_event_t *event);
void reads_note_write(check_context_t *context, const rcpsim_event_t *event);
void reads_by_dma(check_context_t *context, const rcpsim_event_t *burst);
void reads_list_command(check_context_t *context, const rcpsim_list_command_t *command);
/* A fetch of commands, or a row of a load. */
void reads_by_rdp(check_context_t *context, const rcpsim_event_t *event);
void reads_by_device(check_context_t *context, const rcpsim_event_t *event, const char *device);

/* stale.c: the CPU's cache holds what a chip has since replaced. */
void stale_note_write(check_context_t *context, const rcpsim_event_t *event, check_range_t range,
                      const char *writer);
void stale_check_load(check_context_t *context, const rcpsim_event_t *event);
void stale_check_write_back(check_context_t *context, const rcpsim_event_t *event);

/* crashes.c */
void crashes_take_exception(check_context_t *context, const rcpsim_event_t *event);
void crashes_read_log(check_context_t *context, const rcpsim_event_t *event);
/* Reports what has been pending since well before `cycle`. */
void crashes_settle(check_context_t *context, uint64_t cycle);
