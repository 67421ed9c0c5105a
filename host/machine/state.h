/* The inside of a console, shared by the files of this folder. */
#pragma once

#include "host/machine/bus.h"
#include "host/machine/clock.h"
#include "host/machine/cpu/cpu.h"
#include "host/machine/devices/devices.h"
#include "rdp/constants.h"

#include <rcpsim/events.h>

#define CONSOLE_OBSERVERS_MAX 16

typedef struct {
    rcpsim_event_mask_t kinds;
    rcpsim_observer_t *function;
    void *user;
    rcpsim_filter_t *filter;
} console_observer_t;

/* Everything that a clone takes over by plain copy. */
typedef struct {
    rcpsim_settings_t settings;
    machine_clock_t clock;
    uint32_t interrupts; /* the lines that are raised */
    rcpsim_status_t status;
    uint64_t report_start_cycle;
    /* Signal 7 means a failed assertion only when a task's own microcode raises it. */
    bool signal_7_asserts;
    struct {
        uint32_t start, size;
        uint32_t high_water;
        uint64_t bytes, wraps;
        bool written_by_this_task;
    } fifo;
    rcpsim_cpu_t *cpu;
    const void *cpu_script;
    uint64_t cpu_position;
    devices_t devices;
} console_state_t;

struct rcpsim_console {
    console_state_t state;
    rsp_t *rsp;
    rdp_t *rdp;
    bus_t bus;
    storage_t *storage; /* NULL without a cartridge */
    console_observer_t observers[CONSOLE_OBSERVERS_MAX];
    uint32_t observer_count;
    rcpsim_event_mask_t observed; /* by any of them */
    bool pause_wanted;
    bool run_ends;       /* for that or another reason, after the CPU's instruction */
    uint64_t work_limit; /* of the run under way, for DMA and the RDP alike */
    cpu_t cpu;
    cpu_memos_t *memos;  /* NULL until the CPU needs them */
    bool cpu_interprets; /* the system has refused executable memory */
    bool cpu_is_eager;   /* it translates a line when it first runs: for tests */
};

/* run.c: for the CPU. Brings the chips up to `cycle`, and fires the events that are due by then.
 * False if the run ends first. An RSP that may lag is right only in what it does outside itself. */
bool console_catch_up(rcpsim_console_t *console, uint64_t cycle, bool rsp_may_lag);

/* ports.c */
rsp_port_t console_rsp_port(rcpsim_console_t *console);
rdp_port_t console_rdp_port(rcpsim_console_t *console);
void console_write_dpc(rcpsim_console_t *console, rcpsim_register_t index, uint32_t value,
                       uint64_t cycle);
void console_raise_interrupt(rcpsim_console_t *console, uint32_t line, uint64_t cycle);
/* Tells the RSP what the RDP now needs of it. */
void console_link_chips(rcpsim_console_t *console);

/* events.c: asks the chips for what the observers and the report need. */
void console_subscribe(rcpsim_console_t *console);

/* task.c: for when the OSTask is in DMEM, and the RSP about to start. */
void console_announce_task(rcpsim_console_t *console);

/* timing.c */
rcpsim_result_t console_check_timing(const rcpsim_timing_t *timing, rcpsim_error_t *error);
rsp_dma_timing_t console_dma_timing(const rcpsim_timing_t *timing);
rdp_timing_t console_rdp_timing(const rcpsim_timing_t *timing);
bus_timing_t console_bus_timing(const rcpsim_timing_t *timing);
/* Where each part's constants start in rcpsim_timing_t. */
enum {
    CONSOLE_DMA_CONSTANTS = 0,
    CONSOLE_RDP_CONSTANTS = CONSOLE_DMA_CONSTANTS + RSP_DMA_CONSTANT_COUNT,
    CONSOLE_BUS_CONSTANTS = CONSOLE_RDP_CONSTANTS + RDP_K_COUNT,
    CONSOLE_CONSTANT_COUNT = CONSOLE_BUS_CONSTANTS + BUS_K_COUNT,
};

/* range.c: adds the ranges to a report that is otherwise whole. */
void console_report_ranges(const rcpsim_console_t *console, rcpsim_report_t *report);

/* report.c */
void console_measure_fifo(rcpsim_console_t *console, const rcpsim_event_t *event);
bool console_stopped_on_assertion(const rcpsim_console_t *console);
