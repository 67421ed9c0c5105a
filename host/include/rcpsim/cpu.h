/* The CPU of a console that runs a ROM: its registers, its view of memory and its data cache.
 *
 * Observers may call all of these. None changes a byte or a cycle. */
#pragma once

#include <rcpsim/console.h>

#define RCPSIM_CPU_HZ 93750000u
#define RCPSIM_CPU_LINE_SIZE 16u /* in the data cache */

typedef struct {
    uint64_t integers[32], hi, lo;
    uint64_t pc; /* of the instruction under way, else of the next */
    uint64_t floats[32];
    uint64_t cop0[32];
    uint32_t fcsr;
    uint32_t reserved[15];
} rcpsim_cpu_registers_t;

typedef struct {
    uint32_t address; /* physical */
    uint8_t bytes[RCPSIM_CPU_LINE_SIZE];
    bool dirty;
    bool watched;        /* see rcpsim_console_watch_line */
    uint32_t dirtied_pc; /* of the first store since it was clean */
    uint64_t dirtied_cycle;
    uint64_t reserved[2];
} rcpsim_cpu_line_t;

/* False if the console has no CPU running. */
RCPSIM_API bool rcpsim_console_get_cpu(const rcpsim_console_t *console,
                                       rcpsim_cpu_registers_t *registers);
/* These two are cheap enough to call for every event. Without a CPU they give 0. */
RCPSIM_API uint32_t rcpsim_console_cpu_pc(const rcpsim_console_t *console);
RCPSIM_API uint64_t rcpsim_console_cpu_register(const rcpsim_console_t *console, uint32_t index);

/* Copies what loads from a virtual address would give, through the TLB and the cache. Returns how
 * many bytes it could, since it stops at any that is unmapped or outside RDRAM. */
RCPSIM_API size_t rcpsim_console_read_virtual(const rcpsim_console_t *console, uint32_t address,
                                              void *bytes, size_t size);

/* Whether the data cache holds the physical `address`. If so fills in `line`. */
RCPSIM_API bool rcpsim_console_cached_line(const rcpsim_console_t *console, uint32_t address,
                                           rcpsim_cpu_line_t *line);
/* The same for the first line that it holds of those from `address` up to `end`. */
RCPSIM_API bool rcpsim_console_next_cached_line(const rcpsim_console_t *console, uint32_t address,
                                                uint32_t end, rcpsim_cpu_line_t *line);
/* While the line that holds the physical `address` is watched, each load that hits it sends
 * CPU_LINE_READ. The watch ends when the line leaves the cache. */
RCPSIM_API void rcpsim_console_watch_line(rcpsim_console_t *console, uint32_t address,
                                          bool watched);

/* "interrupt", "time", "memory", "device", "video", "rdp" or "rsp". */
RCPSIM_API const char *rcpsim_cpu_wait_name(rcpsim_cpu_wait_t wait);
/* A few words, such as "integer overflow". */
RCPSIM_API const char *rcpsim_cpu_exception_name(rcpsim_cpu_exception_t exception);
