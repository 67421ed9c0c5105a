#include "host/analysis/profile/samples.h"

#include <rcpsim/util/array.h>

enum { CPU_ROWS_MAX = 32768 };

/* RCPSIM_NO_INDEX when out of memory. */
static uint32_t row_of(samples_t *samples, const rcpsim_symbols_t *symbols, uint32_t pc)
{
    rcpsim_symbol_t symbol = {0};
    bool named = pc >> 30 == 2 && rcpsim_symbols_at_rdram(symbols, pc, &symbol);
    uint32_t address = named ? 0x80000000 | symbol.value : pc & -RCPSIM_CPU_STRETCH_BYTES;
    uint64_t key = 2 * (uint64_t)address + named;
    uint32_t row = CPU_ROWS_MAX - 1;
    if (!map_get(&samples->row_of_address, key, &row) && samples->count < CPU_ROWS_MAX) {
        row = samples->count;
        if (!array_grow(&samples->rows, row, sizeof *samples->rows) ||
            !map_put(&samples->row_of_address, key, row)) {
            samples->out_of_memory = true;
            return RCPSIM_NO_INDEX;
        }
        samples->rows[samples->count++] = (rcpsim_profile_cpu_function_t){
            .name = row < CPU_ROWS_MAX - 1 ? symbol.name : "(other code)", .address = address};
    }
    return row;
}

void samples_add(samples_t *samples, const rcpsim_symbols_t *symbols, const rcpsim_event_t *event)
{
    uint32_t pc = event->cpu.pc;
    sampled_place_t *place = &samples->recent[pc / 4 % RECENT_PLACES];
    if (place->pc != pc || place->row_plus_one == 0) {
        *place = (sampled_place_t){pc, row_of(samples, symbols, pc) + 1};
    }
    if (place->row_plus_one == 0) {
        return;
    }
    rcpsim_profile_cpu_function_t *function = &samples->rows[place->row_plus_one - 1];
    *(event->kind == RCPSIM_EVENT_CPU_WAIT ? &function->wait_cycles : &function->cycles) +=
        event->cpu.cycles;
}

void samples_free(samples_t *samples)
{
    free(samples->rows);
    free(samples->row_of_address.slots);
}
