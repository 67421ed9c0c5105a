/* The audio interface: a queue of two buffers, played in pieces. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

#include <sys/param.h>

enum { AI_ADDRESS, AI_LENGTH, AI_CONTROL, AI_STATUS, AI_DAC_RATE };
enum { STATUS_ALWAYS = 0x01100000, STATUS_ENABLED = 0x02000000, STATUS_BUSY = 0x40000000 };
#define STATUS_FULL 0x80000001U
enum {
    PIECE_BYTES = 512,
    SAMPLE_BYTES = 4, /* left, then right */
    WORD_BYTES = 8,
    FASTEST_DAC_RATE = 131,
};

static uint32_t sample_clocks(const ai_t *ai)
{
    return MAX(ai->dac_rate, FASTEST_DAC_RATE) + 1;
}

static bool is_playing(const ai_t *ai)
{
    return ai->enabled && ai->count;
}

static uint64_t word_ticks(const devices_t *devices)
{
    return video_ticks(devices, sample_clocks(&devices->ai) * (WORD_BYTES / SAMPLE_BYTES));
}

static uint32_t piece_words(const ai_t *ai)
{
    return MIN(ai->buffers[0].size, PIECE_BYTES) / WORD_BYTES;
}

static uint32_t words_played(const devices_t *devices, uint64_t cycle)
{
    const ai_t *ai = &devices->ai;
    uint64_t now = cycle << 16 | 0xFFFF;
    uint64_t words = now > ai->piece_start ? (now - ai->piece_start) / word_ticks(devices) : 0;
    uint32_t most = is_playing(ai) ? piece_words(ai) : 0;
    return (uint32_t)MIN(words, most);
}

static void schedule_piece(rcpsim_console_t *console)
{
    const devices_t *devices = &console->state.devices;
    const ai_t *ai = &devices->ai;
    clock_schedule(&console->state.clock, CLOCK_AI_PIECE,
                   is_playing(ai) ? (ai->piece_start + piece_words(ai) * word_ticks(devices)) >> 16
                                  : CLOCK_NEVER);
}

static void begin_piece(rcpsim_console_t *console)
{
    const devices_t *devices = &console->state.devices;
    const ai_t *ai = &devices->ai;
    bus_stream(&console->bus, console->state.clock.now, RCPSIM_BUS_AI,
               &(bus_stream_t){ai->piece_start >> 16, ai->buffers[0].address,
                               is_playing(ai) ? piece_words(ai) * WORD_BYTES : 0, WORD_BYTES,
                               (uint32_t)(word_ticks(devices) >> 16), false});
    schedule_piece(console);
}

void ai_end_piece(rcpsim_console_t *console, uint64_t cycle)
{
    devices_t *devices = &console->state.devices;
    ai_t *ai = &devices->ai;
    uint32_t size = piece_words(ai) * WORD_BYTES;
    uint8_t bytes[PIECE_BYTES];
    int16_t samples[PIECE_BYTES / 2];
    device_load(console, RCPSIM_DEVICE_AI, ai->buffers[0].address, bytes, size, cycle);
    for (size_t i = 0; i < size / 2; i++) {
        samples[i] = (int16_t)load_be16(bytes + 2 * i);
    }
    ai->piece_start += piece_words(ai) * word_ticks(devices);
    ai->buffers[0].address += size;
    ai->buffers[0].size -= size;
    if (ai->buffers[0].size == 0 && --ai->count) {
        ai->buffers[0] = ai->buffers[1];
        console_raise_interrupt(console, INTERRUPT_AI, cycle);
    }
    begin_piece(console);
    rcpsim_console_publish(console,
                           &(rcpsim_event_t){.kind = RCPSIM_EVENT_SOUND,
                                             .cycle = cycle,
                                             .sound = {samples, size / SAMPLE_BYTES,
                                                       video_clock(devices) / sample_clocks(ai)}});
}

uint32_t ai_read(const devices_t *devices, uint32_t index, uint64_t cycle)
{
    const ai_t *ai = &devices->ai;
    if (index == AI_STATUS) {
        return STATUS_ALWAYS | (ai->enabled ? STATUS_ENABLED : 0) | (ai->count ? STATUS_BUSY : 0) |
               (ai->count > 1 ? STATUS_FULL : 0);
    }
    return ai->count ? ai->buffers[0].size - words_played(devices, cycle) * WORD_BYTES : 0;
}

uint64_t ai_next_change(const devices_t *devices, uint32_t index, uint64_t cycle)
{
    const ai_t *ai = &devices->ai;
    return index != AI_STATUS && is_playing(ai)
               ? (ai->piece_start + (words_played(devices, cycle) + 1) * word_ticks(devices)) >> 16
               : CLOCK_NEVER;
}

void ai_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle)
{
    ai_t *ai = &console->state.devices.ai;
    ai_t before = *ai;
    if (index == AI_ADDRESS && ai->count < 2) {
        ai->buffers[ai->count].address = value & 0xFFFFF8;
    } else if (index == AI_LENGTH && ai->count < 2) {
        ai->buffers[ai->count].size = value & 0x3FFF8;
        if (ai->count++ == 0) {
            console_raise_interrupt(console, INTERRUPT_AI, cycle);
        }
    } else if (index == AI_CONTROL) {
        ai->enabled = value & 1;
    } else if (index == AI_STATUS) {
        rcpsim_console_clear_interrupts(console, INTERRUPT_AI);
    } else if (index == AI_DAC_RATE) {
        ai->dac_rate = value & 0x3FFF;
    }
    if (is_playing(ai) != is_playing(&before) || ai->dac_rate != before.dac_rate) {
        ai->piece_start = cycle << 16;
        begin_piece(console);
    }
}
