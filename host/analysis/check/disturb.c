#include <rcpsim/disturb.h>
#include <rcpsim/util/bytes.h>

#include "host/analysis/check/junk.h"

#include <sys/param.h>

static void fill_registers(rcpsim_console_t *console, uint32_t seed, uint64_t kept)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    uint32_t index = 0;
    for (uint32_t i = 0; i < 32; i++) {
        if (i && !(kept >> i & 1)) {
            registers.scalar[i] = (uint32_t)junk_at(seed, index++);
        }
        for (uint32_t lane = 0; lane < 8 && !(kept >> (32 + i) & 1); lane++) {
            registers.vector[i][lane] = (uint16_t)junk_at(seed, index++);
        }
    }
    for (uint32_t i = 0; i < 3 * 8; i++) {
        registers.accumulator[i / 8][i % 8] = (uint16_t)junk_at(seed, index++);
    }
    uint64_t flags = junk_at(seed, index);
    registers.vco = (uint16_t)flags;
    registers.vcc = (uint16_t)(flags >> 16);
    registers.vce = (uint8_t)(flags >> 32);
    rcpsim_console_set_rsp(console, &registers);
}

/* Run by run, so that loaded code keeps its origin. */
static void fill_sp_memory(rcpsim_console_t *console, uint32_t seed, bool loaded_too)
{
    uint8_t bytes[2 * RCPSIM_SP_MEMORY_SIZE];
    uint32_t count = 0;
    for (uint32_t offset = 0; offset <= sizeof bytes; offset++) {
        uint32_t address = RCPSIM_DMEM + offset;
        if (offset < sizeof bytes && (loaded_too || !rcpsim_console_was_loaded(console, address))) {
            bytes[count++] = junk_byte(seed, address);
        } else if (count) {
            rcpsim_console_write(console, address - count, bytes, count, NULL);
            count = 0;
        }
    }
}

static void fill_rdram_range(uint8_t *rdram, uint32_t seed, uint32_t address, uint32_t end)
{
    while (address < end) {
        if (address % 8 == 0 && end - address >= 8) {
            store_be64(rdram + address, junk_at(seed, address / 8));
            address += 8;
        } else {
            rdram[address] = junk_byte(seed, address);
            address++;
        }
    }
}

static void fill_rdram(const rcpsim_job_t *job, rcpsim_console_t *console, uint32_t seed)
{
    uint8_t *rdram = rcpsim_console_rdram(console);
    uint32_t unset = 0, address, size;
    for (size_t i = 0; rcpsim_job_loaded_range(job, i, &address, &size); i++) {
        fill_rdram_range(rdram, seed, unset, address);
        unset = address + size;
    }
    fill_rdram_range(rdram, seed, unset, RCPSIM_RDRAM_SIZE);
}

rcpsim_result_t rcpsim_disturbed_start(const rcpsim_job_t *job,
                                       const rcpsim_disturbance_t *disturbance,
                                       rcpsim_console_t *console, rcpsim_disturbed_t *run,
                                       rcpsim_error_t *error)
{
    *run = (rcpsim_disturbed_t){.disturbance = *disturbance};
    if (disturbance->yield_count > RCPSIM_YIELDS_MAX) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "there are more than %d yields",
                           RCPSIM_YIELDS_MAX);
    }
    if (disturbance->yield_count && !rcpsim_job_task(job, NULL, &run->task)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "only a task can yield, and %s is none",
                           rcpsim_job_name(job));
    }
    if (disturbance->junk) {
        fill_registers(console, disturbance->junk, rcpsim_job_set_registers(job));
        fill_sp_memory(console, disturbance->junk, false);
    }
    if (disturbance->junk_rdram) {
        fill_rdram(job, console, disturbance->junk_rdram);
    }
    return rcpsim_job_start(job, NULL, console, error);
}

static uint64_t cycles_until(const rcpsim_console_t *console, uint64_t cycle)
{
    uint64_t now = rcpsim_console_cycle(console);
    return cycle > now ? cycle - now : 0;
}

/* Returns RCPSIM_DONE once the task has been resumed, or has finished instead of yielding. */
static rcpsim_status_t complete_yield(rcpsim_disturbed_t *run, rcpsim_console_t *console,
                                      uint64_t until)
{
    uint64_t asked_at = run->disturbance.yields[run->next_yield];
    rcpsim_status_t status = (asked_at % 2 ? rcpsim_console_run : rcpsim_console_run_rsp)(
        console, cycles_until(console, until));
    if (status != RCPSIM_DONE) {
        return status;
    }
    run->yielding = false;
    run->next_yield++;
    if (rcpsim_task_yielded(console, &run->task)) {
        if (run->disturbance.junk) {
            fill_registers(console, (uint32_t)asked_at, 0);
            fill_sp_memory(console, (uint32_t)asked_at, true);
        }
        rcpsim_task_start(console, &run->task, NULL);
    }
    return RCPSIM_DONE;
}

rcpsim_status_t rcpsim_disturbed_run(rcpsim_disturbed_t *run, rcpsim_console_t *console,
                                     uint64_t max_cycles)
{
    uint64_t now = rcpsim_console_cycle(console);
    uint64_t until = max_cycles < UINT64_MAX - now ? now + max_cycles : UINT64_MAX;
    while (run->next_yield < run->disturbance.yield_count) {
        if (run->yielding) {
            rcpsim_status_t status = complete_yield(run, console, until);
            if (status != RCPSIM_DONE) {
                return status;
            }
            continue;
        }
        uint64_t due = run->disturbance.yields[run->next_yield];
        rcpsim_status_t status =
            rcpsim_console_run_rsp(console, cycles_until(console, MIN(due, until)));
        if (status == RCPSIM_DONE) {
            run->next_yield = run->disturbance.yield_count;
        } else if (status != RCPSIM_DEADLOCK && (status != RCPSIM_CYCLE_LIMIT || due > until)) {
            return status;
        } else {
            /* Microcode that is stuck may be waiting for this very request. */
            rcpsim_task_request_yield(console);
            run->yielding = true;
        }
    }
    return rcpsim_console_run(console, cycles_until(console, until));
}
