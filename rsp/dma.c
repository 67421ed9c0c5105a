#include "rsp/dma.h"

#include "rsp/chip.h"

#include <string.h>
#include <sys/param.h>

enum { BURST_SIZE_MAX = 128 };

/* --- Time --- */

#define CYCLES(usual, low, high) .value = (usual), .most = 1000, .fast = (low), .slow = (high)

static const rcpsim_timing_constant_t constants[RSP_DMA_CONSTANT_COUNT] = {
    [RSP_DMA_SETUP] = {"dma.setup", "cycles that a transfer takes besides its bursts",
                       RCPSIM_ASSUMED, CYCLES(6, 2, 20)},
    [RSP_DMA_PER_8_BYTES] = {"dma.per_8_bytes", "cycles for each 8 bytes of a burst",
                             RCPSIM_DOCUMENTED, CYCLES(1, 1, 1)},
    [RSP_DMA_READ_BURST] =
        {"dma.read_burst",
         "extra cycles for a burst from RDRAM, fitted to a measured 5.5 bytes a cycle",
         RCPSIM_FITTED, CYCLES(7, 3, 8)},
    [RSP_DMA_WRITE_BURST] =
        {"dma.write_burst",
         "extra cycles for a burst to RDRAM, fitted to a measured 6.5 bytes a cycle", RCPSIM_FITTED,
         CYCLES(3, 2, 4)},
    [RSP_DMA_FULL_LEAD] = {"dma.full_lead",
                           "cycles by which DMA_FULL clears before a transfer ends",
                           RCPSIM_DOCUMENTED, CYCLES(10, 10, 10)},
};

const rcpsim_timing_constant_t *rsp_dma_constant(rsp_dma_constant_t index)
{
    return &constants[index];
}

rsp_dma_timing_t rsp_dma_timing_default(void)
{
    rsp_dma_timing_t timing = {.time_percent = 100};
    for (size_t i = 0; i < RSP_DMA_CONSTANT_COUNT; i++) {
        timing.constants[i] = constants[i].value;
    }
    return timing;
}

/* Rounded down, so that fractions which sum to whole cycles do not come to one more. */
uint64_t rsp_dma_ticks(const rsp_dma_timing_t *timing, double cycles)
{
    return (uint64_t)(cycles * RSP_TICKS_PER_CYCLE * timing->time_percent / 100);
}

static uint64_t ticks_of(const rsp_dma_timing_t *timing, rsp_dma_constant_t index)
{
    return rsp_dma_ticks(timing,
                         timing->ideal ? index == RSP_DMA_PER_8_BYTES : timing->constants[index]);
}

void rsp_dma_init(rsp_dma_t *dma, const rsp_dma_timing_t *timing)
{
    *dma = (rsp_dma_t){
        .next_cycle = RSP_NEVER,
        .costs = {ticks_of(timing, RSP_DMA_SETUP),
                  ticks_of(timing, RSP_DMA_PER_8_BYTES),
                  {ticks_of(timing, RSP_DMA_READ_BURST), ticks_of(timing, RSP_DMA_WRITE_BURST)}},
        .full_lead = timing->ideal ? 0 : (uint64_t)timing->constants[RSP_DMA_FULL_LEAD],
        .work_limit = RSP_NEVER,
    };
}

static void plan_burst(rsp_dma_cursor_t *cursor, const rsp_dma_costs_t *costs, bool to_rdram)
{
    uint32_t rest_of_row = RCPSIM_RDRAM_ROW_SIZE - cursor->rdram_address % RCPSIM_RDRAM_ROW_SIZE;
    cursor->burst_size = MIN(MIN(cursor->row_left, BURST_SIZE_MAX), rest_of_row);
    cursor->elapsed += cursor->burst_size / 8 * costs->per_8_bytes + costs->burst[to_rdram];
}

static uint64_t landing_cycle(uint64_t start_cycle, uint64_t elapsed)
{
    uint64_t cycles = (elapsed + RSP_TICKS_PER_CYCLE - 1) / RSP_TICKS_PER_CYCLE;
    return start_cycle + (cycles ? cycles : 1);
}

static void begin_cursor(rsp_dma_cursor_t *cursor, const rsp_dma_costs_t *costs,
                         const rcpsim_dma_t *transfer, uint64_t cycle)
{
    cursor->memory_address = transfer->memory_address;
    cursor->rdram_address = transfer->rdram_address;
    cursor->row_left = transfer->row_bytes;
    cursor->rows_left = transfer->rows - 1;
    cursor->start_cycle = cycle;
    cursor->elapsed = costs->setup;
    plan_burst(cursor, costs, transfer->to_rdram);
}

static uint32_t wrapped_in_memory(uint32_t address, uint32_t distance)
{
    return (address & RSP_IMEM) | (address + distance) % RSP_MEMORY_SIZE;
}

static void pass_burst(rsp_dma_cursor_t *cursor, const rsp_dma_costs_t *costs,
                       const rcpsim_dma_t *transfer)
{
    cursor->memory_address = wrapped_in_memory(cursor->memory_address, cursor->burst_size);
    cursor->rdram_address += cursor->burst_size;
    cursor->row_left -= cursor->burst_size;
    cursor->burst_size = 0;
    if (!cursor->row_left && cursor->rows_left) {
        cursor->rows_left--;
        cursor->row_left = transfer->row_bytes;
        cursor->rdram_address += transfer->skip;
    }
    cursor->rdram_address &= RSP_DMA_RDRAM_MASK;
    if (cursor->row_left) {
        plan_burst(cursor, costs, transfer->to_rdram);
    }
}

/* The ticks that the running transfer takes if the bus never delays it. */
static uint64_t undelayed_time(const rsp_t *rsp)
{
    rsp_dma_cursor_t ahead = rsp->dma.cursor;
    while (ahead.rows_left || ahead.row_left > ahead.burst_size) {
        pass_burst(&ahead, &rsp->dma.costs, &rsp->dma.queue[0]);
    }
    return ahead.elapsed;
}

/* `after` is the ticks since the transfer began. The RDP has caught up, and so had its turns. */
static void request_burst(rsp_t *rsp, uint64_t after)
{
    rsp_dma_t *dma = &rsp->dma;
    rsp_dma_cursor_t *cursor = &dma->cursor;
    const rsp_bus_t *bus = &rsp->port.bus;
    bool to_rdram = dma->queue[0].to_rdram;
    uint64_t delay = bus->request(bus->context, cursor->start_cycle * RSP_TICKS_PER_CYCLE + after,
                                  cursor->rdram_address, cursor->burst_size, to_rdram);
    cursor->elapsed += delay;
    dma->end_elapsed += delay;
    dma->next_cycle = landing_cycle(cursor->start_cycle, cursor->elapsed);
    dma->bursts[to_rdram]++;
}

uint64_t rsp_dma_work(const rsp_t *rsp)
{
    return rsp->dma.work;
}

void rsp_limit_dma_work(rsp_t *rsp, uint64_t limit)
{
    rsp->dma.work_limit = limit;
}

uint64_t rsp_next_burst(const rsp_t *rsp)
{
    return rsp->dma.next_cycle;
}

uint64_t rsp_dma_next_flag_change(const rsp_dma_t *dma, uint64_t cycle)
{
    if (dma->queued == 2 && rsp_dma_is_full(dma, cycle)) {
        return dma->end_bound - dma->full_lead;
    }
    return MAX(dma->end_bound, dma->next_cycle);
}

/* --- What the processor must keep clear of --- */

static uint32_t memory_extent(const rcpsim_dma_t *transfer)
{
    return MIN(transfer->row_bytes * transfer->rows, RSP_MEMORY_SIZE);
}

static bool changes_code(const rcpsim_dma_t *transfer)
{
    return (transfer->memory_address & RSP_IMEM) && !transfer->to_rdram;
}

bool rsp_dma_will_change_code(const rsp_dma_t *dma, uint32_t offset, uint32_t size)
{
    for (uint32_t i = 0; dma->code_transfers && i < dma->queued; i++) {
        const rcpsim_dma_t *transfer = &dma->queue[i];
        if (changes_code(transfer) &&
            rsp_ranges_overlap(offset, size, transfer->memory_address, memory_extent(transfer))) {
            return true;
        }
    }
    return false;
}

static void guard_end_of_dmem(rsp_t *rsp)
{
    uint8_t *guards = rsp->guards + RSP_MEMORY_SIZE - RSP_ACCESS_SIZE_MAX;
    for (uint8_t overhang = 0; overhang < RSP_ACCESS_SIZE_MAX; overhang++) {
        guards[overhang] |= overhang;
    }
}

/* Covers each address at which an access would reach into the transfer. */
static void set_guards(rsp_t *rsp, const rcpsim_dma_t *transfer, bool guarded)
{
    if (!rsp->jit || rsp->lockstep || (transfer->memory_address & RSP_IMEM)) {
        return;
    }
    uint32_t first = (transfer->memory_address - RSP_ACCESS_SIZE_MAX) % RSP_MEMORY_SIZE;
    uint32_t size = MIN(memory_extent(transfer) + RSP_ACCESS_SIZE_MAX, RSP_MEMORY_SIZE);
    for (uint32_t i = 0; i < size; i += 8) {
        memset(rsp->guards + (first + i) % RSP_MEMORY_SIZE, guarded ? UINT8_MAX : 0, 8);
    }
    if (first + size > RSP_MEMORY_SIZE - RSP_ACCESS_SIZE_MAX) {
        guard_end_of_dmem(rsp);
    }
}

static void guard_queue(rsp_t *rsp)
{
    rsp_dma_t *dma = &rsp->dma;
    dma->code_transfers = 0;
    for (uint32_t i = 0; i < dma->queued; i++) {
        set_guards(rsp, &dma->queue[i], true);
        dma->code_transfers += changes_code(&dma->queue[i]);
    }
}

void rsp_dma_reset_guards(rsp_t *rsp)
{
    if (!rsp->jit) {
        return;
    }
    memset(rsp->guards, rsp->lockstep ? UINT8_MAX : 0, RSP_MEMORY_SIZE);
    guard_end_of_dmem(rsp);
    guard_queue(rsp);
}

/* --- Moving data --- */

NEVER_INLINE void send(rsp_t *rsp, rcpsim_event_kind_t kind, uint64_t cycle,
                       const rcpsim_dma_t *transfer)
{
    rcpsim_event_t event; /* not cleared, as for RSP_SEND */
    event.kind = kind;
    event.cycle = cycle;
    event.dma = *transfer;
    rsp_notify(rsp, &event);
}

ALWAYS_INLINE void notify(rsp_t *rsp, rcpsim_event_kind_t kind, uint64_t cycle,
                          const rcpsim_dma_t *transfer)
{
    if (rsp_observes(rsp, kind)) {
        send(rsp, kind, cycle, transfer);
    }
}

/* Neither range wraps. Past the end of RDRAM, reads give zeros and writes are lost. */
ALWAYS_INLINE void copy(rsp_t *rsp, uint32_t offset, uint32_t address, uint32_t size, bool to_rdram)
{
    uint8_t *memory = rsp_memory_at(rsp, offset);
    bool present = address < RCPSIM_RDRAM_SIZE;
    if (to_rdram) {
        if (present) {
            memcpy(rsp->port.bus.rdram + address, memory, size);
        }
        return;
    }
    if (present) {
        memcpy(memory, rsp->port.bus.rdram + address, size);
    } else {
        memset(memory, 0, size);
    }
    memset(rsp->loaded + offset / 8, 0xFF, size / 8);
    if (offset & RSP_IMEM) {
        rsp_mirror_imem(rsp, offset);
        uint32_t *origins = rsp->origins + (offset - RSP_IMEM) / 4;
        for (uint32_t i = 0; i < size / 4; i++) {
            origins[i] = address + 4 * i;
        }
    }
}

void rsp_load_code(rsp_t *rsp, uint32_t rdram_address, uint32_t size)
{
    copy(rsp, RSP_IMEM, rdram_address, size, false);
    rsp_cache_invalidate(rsp, 0, size);
}

static void land_burst(rsp_t *rsp)
{
    const rsp_dma_t *dma = &rsp->dma;
    uint32_t offset = dma->cursor.memory_address, address = dma->cursor.rdram_address;
    uint32_t size = dma->cursor.burst_size;
    bool to_rdram = dma->queue[0].to_rdram;
    if (rsp->rdp_busy || rsp->lockstep) {
        rsp_sync_rdp(rsp, dma->next_cycle);
    }
    notify(rsp, RCPSIM_EVENT_DMA_BURST, dma->next_cycle,
           &(rcpsim_dma_t){offset, address, size, 1, 0, dma->queue[0].pc, to_rdram});
    uint32_t before_end = MIN(size, RSP_MEMORY_SIZE - offset % RSP_MEMORY_SIZE);
    if (before_end == BURST_SIZE_MAX) { /* the usual size, for which the copy is unrolled */
        copy(rsp, offset, address, BURST_SIZE_MAX, to_rdram);
        return;
    }
    copy(rsp, offset, address, before_end, to_rdram);
    if (size > before_end) {
        copy(rsp, offset & RSP_IMEM, address + before_end, size - before_end, to_rdram);
    }
}

static void start_transfer(rsp_t *rsp, uint64_t cycle)
{
    rsp_dma_t *dma = &rsp->dma;
    const rcpsim_dma_t *transfer = &dma->queue[0];
    begin_cursor(&dma->cursor, &dma->costs, transfer, cycle);
    dma->end_elapsed = undelayed_time(rsp);
    request_burst(rsp, 0);
    dma->end_bound = landing_cycle(cycle, dma->end_elapsed);
    uint32_t bytes = transfer->row_bytes * transfer->rows;
    dma->work += bytes / 8;
    if (dma->work >= dma->work_limit) {
        rsp_pause(rsp);
    }
    dma->transfers++;
    dma->bytes += bytes;
    notify(rsp, RCPSIM_EVENT_DMA_START, cycle, transfer);
}

static void end_transfer(rsp_t *rsp, uint64_t cycle)
{
    rsp_dma_t *dma = &rsp->dma;
    rcpsim_dma_t ended = dma->queue[0];
    memmove(dma->queue, dma->queue + 1, sizeof dma->queue - sizeof *dma->queue);
    dma->queued--;
    dma->next_cycle = RSP_NEVER;
    dma->final_length = ended.skip << 20 | 0xFF8;
    set_guards(rsp, &ended, false);
    guard_queue(rsp);
    if (changes_code(&ended) && !dma->code_transfers) {
        rsp_cache_swap_in(rsp, ended.memory_address - RSP_IMEM, memory_extent(&ended));
    }
    notify(rsp, RCPSIM_EVENT_DMA_END, cycle, &ended);
    if (dma->queued) {
        start_transfer(rsp, cycle);
    }
}

void rsp_dma_advance(rsp_t *rsp, uint64_t cycle)
{
    rsp_dma_t *dma = &rsp->dma;
    while (dma->queued && dma->next_cycle <= cycle) {
        uint64_t now = dma->next_cycle, landed = dma->cursor.elapsed;
        land_burst(rsp);
        pass_burst(&dma->cursor, &dma->costs, &dma->queue[0]);
        if (!dma->cursor.burst_size) {
            end_transfer(rsp, now);
            continue;
        }
        request_burst(rsp, landed);
        /* Whether a console sets DMA_FULL again after a late delay is unknown; here it stays clear.
         */
        if (now + dma->full_lead < dma->end_bound) {
            dma->end_bound = landing_cycle(dma->cursor.start_cycle, dma->end_elapsed);
        }
    }
}

/* --- Registers --- */

uint32_t rsp_dma_read(const rsp_dma_t *dma, uint32_t reg)
{
    const rsp_dma_cursor_t *cursor = &dma->cursor;
    if (reg == RCPSIM_SP_MEM_ADDR || reg == RCPSIM_SP_DRAM_ADDR) {
        return reg == RCPSIM_SP_MEM_ADDR ? cursor->memory_address : cursor->rdram_address;
    }
    return dma->queued ? dma->queue[0].skip << 20 | cursor->rows_left << 12 | (cursor->row_left - 8)
                       : dma->final_length;
}

bool rsp_dma_is_latched(const rsp_dma_t *dma, uint32_t reg, uint32_t value)
{
    return reg == RCPSIM_SP_MEM_ADDR
               ? (value & RSP_DMA_MEMORY_MASK) == dma->memory_latch
               : reg == RCPSIM_SP_DRAM_ADDR && (value & RSP_DMA_RDRAM_MASK) == dma->rdram_latch;
}

/* The registers hold the transfer that waits, so writing them while DMA_FULL is set spoils it. */
void rsp_dma_write(rsp_t *rsp, uint32_t reg, uint32_t value, uint32_t pc, uint64_t cycle)
{
    rsp_dma_t *dma = &rsp->dma;
    bool full = rsp_dma_is_full(dma, cycle), starts = reg >= RCPSIM_SP_RD_LEN;
    rsp_dma_latch(dma, reg, value);
    if (!full && !starts) {
        return;
    }
    rcpsim_dma_t *transfer = &dma->queue[full ? dma->queued - 1 : dma->queued++];
    if (full) {
        set_guards(rsp, transfer, false);
    }
    transfer->memory_address = dma->memory_latch;
    transfer->rdram_address = dma->rdram_latch;
    if (starts) {
        transfer->row_bytes = ((value & 0xFFF) | 7) + 1;
        transfer->rows = (value >> 12 & 0xFF) + 1;
        transfer->skip = value >> 20 & 0xFF8;
        transfer->pc = pc;
        transfer->to_rdram = reg == RCPSIM_SP_WR_LEN;
        notify(rsp, RCPSIM_EVENT_DMA_QUEUED, cycle, transfer);
    }
    guard_queue(rsp);
    if (changes_code(transfer)) {
        rsp_cache_swap_out(rsp, transfer->memory_address - RSP_IMEM, memory_extent(transfer));
    }
    if (dma->queued == 1) {
        if (rsp->rdp_busy) {
            rsp_sync_rdp(rsp, cycle);
        }
        start_transfer(rsp, cycle);
    }
}
