/* The video interface: where its beam is, and what it shows. Its filters are not simulated. */
#include "host/machine/state.h"

#include <rcpsim/rdp_state.h>
#include <rcpsim/util/array.h>

#include <sys/param.h>

enum {
    VI_CONTROL,
    VI_ORIGIN,
    VI_WIDTH,
    VI_INTERRUPT_LINE,
    VI_CURRENT,
    VI_BURST,
    VI_V_TOTAL,
    VI_H_TOTAL,
    VI_H_LEAP,
    VI_H_VIDEO,
    VI_V_VIDEO,
    VI_V_BURST,
    VI_X_SCALE,
    VI_Y_SCALE,
};

enum { TYPE_MASK = 3, TYPE_16_BITS = 2, TYPE_32_BITS = 3, SCALE_ONE = 0x400 };
enum { NO_ANTIALIASING = 0x200, DITHER_FILTER = 0x10000 };
/* Until the program sets them. */
enum { FIRST_H_TOTAL = 0x7FF, FIRST_V_TOTAL = 0x20D, SHORTEST_H_TOTAL = 0x100 };

static const uint32_t WRITABLE[] = {
    0x1FFFF,  0xFFFFFF,  0xFFF,     0x3FF,     0,         0x3FFFFFFF, 0x3FF,
    0x1F0FFF, 0xFFF0FFF, 0x3FF03FF, 0x3FF03FF, 0x3FF03FF, 0xFFF0FFF,  0xFFF0FFF,
};

vi_t vi_at_boot(void)
{
    return (vi_t){.registers[VI_INTERRUPT_LINE] = WRITABLE[VI_INTERRUPT_LINE]};
}

static uint32_t pixel_type(const vi_t *vi)
{
    return vi->registers[VI_CONTROL] & TYPE_MASK;
}

static uint64_t line_ticks(const devices_t *devices)
{
    uint32_t total = devices->vi.registers[VI_H_TOTAL] & 0xFFF;
    return video_ticks(devices, (total < SHORTEST_H_TOTAL ? FIRST_H_TOTAL : total) + 1);
}

/* An odd number makes the fields alternate, and with them the count's low bit. */
static uint32_t half_lines(const vi_t *vi)
{
    return (vi->registers[VI_V_TOTAL] ? vi->registers[VI_V_TOTAL] : FIRST_V_TOTAL) + 1;
}

/* Lines begun since line_start. A line that begins within a cycle counts from that cycle. */
static uint64_t lines_passed(const devices_t *devices, uint64_t cycle)
{
    uint64_t now = cycle << 16 | 0xFFFF;
    return now > devices->vi.line_start ? (now - devices->vi.line_start) / line_ticks(devices) : 0;
}

static uint32_t half_line_after(const vi_t *vi, uint64_t lines)
{
    return pixel_type(vi) ? (uint32_t)((vi->half_line + 2 * lines) % half_lines(vi)) : 0;
}

static uint64_t line_cycle(const devices_t *devices, uint64_t lines)
{
    return (devices->vi.line_start + lines * line_ticks(devices)) >> 16;
}

static void catch_up(devices_t *devices, uint64_t cycle)
{
    uint64_t lines = lines_passed(devices, cycle);
    devices->vi.half_line = half_line_after(&devices->vi, lines);
    devices->vi.line_start += lines * line_ticks(devices);
}

static void schedule_interrupt(rcpsim_console_t *console)
{
    const devices_t *devices = &console->state.devices;
    const vi_t *vi = &devices->vi;
    uint64_t due = CLOCK_NEVER;
    uint32_t total = half_lines(vi), at = vi->half_line;
    for (uint32_t lines = 1; pixel_type(vi) && lines <= total && due == CLOCK_NEVER; lines++) {
        at += at + 2 < total ? 2 : 2 - total;
        if (at / 2 == vi->registers[VI_INTERRUPT_LINE] / 2) {
            due = line_cycle(devices, lines);
        }
    }
    clock_schedule(&console->state.clock, CLOCK_VI_LINE, due);
}

void vi_reach_line(rcpsim_console_t *console, uint64_t cycle)
{
    catch_up(&console->state.devices, cycle);
    schedule_interrupt(console);
    console_raise_interrupt(console, INTERRUPT_VI, cycle);
}

/* How far a register's end lies past its start. */
static uint32_t extent(uint32_t video)
{
    return (video & 0x3FF) > video >> 16 ? (video & 0x3FF) - (video >> 16) : 0;
}

bool vi_image(const vi_t *vi, rcpsim_image_t *image)
{
    const uint32_t *registers = vi->registers;
    uint32_t lines = (extent(registers[VI_V_VIDEO]) + 1) / 2;
    *image = (rcpsim_image_t){.address = registers[VI_ORIGIN],
                              .width = registers[VI_WIDTH],
                              .height = (lines * (registers[VI_Y_SCALE] & 0xFFF) + SCALE_ONE / 2) /
                                        SCALE_ONE,
                              .size = pixel_type(vi) == TYPE_32_BITS ? RCPSIM_32BIT : RCPSIM_16BIT};
    return pixel_type(vi) >= TYPE_16_BITS && extent(registers[VI_H_VIDEO]) && image->width &&
           image->height;
}

static void tell_bus(rcpsim_console_t *console, uint64_t cycle)
{
    const devices_t *devices = &console->state.devices;
    const vi_t *vi = &devices->vi;
    uint32_t control = vi->registers[VI_CONTROL];
    uint64_t since_top = vi->half_line / 2 * line_ticks(devices);
    rcpsim_image_t image;
    bool shown = vi_image(vi, &image);
    bus_show(&console->bus, cycle,
             &(bus_video_t){.field_start = (vi->line_start - MIN(since_top, vi->line_start)) >> 16,
                            .line_cycles = (uint32_t)(line_ticks(devices) >> 16),
                            .field_lines = (half_lines(vi) + 1) / 2,
                            .first_line = (vi->registers[VI_V_VIDEO] >> 16) / 2,
                            .shown_lines = shown ? extent(vi->registers[VI_V_VIDEO]) / 2 : 0,
                            .origin = image.address,
                            .row_bytes = image.width << image.size >> 1,
                            .rows_per_line = vi->registers[VI_Y_SCALE] & 0xFFF,
                            .filters = !(control & NO_ANTIALIASING) || control & DITHER_FILTER});
}

uint32_t vi_read(const devices_t *devices, uint32_t index, uint64_t cycle)
{
    if (index == VI_CURRENT) {
        return half_line_after(&devices->vi, lines_passed(devices, cycle));
    }
    return index < COUNT_OF(WRITABLE) ? devices->vi.registers[index] : 0;
}

uint64_t vi_next_change(const devices_t *devices, uint32_t index, uint64_t cycle)
{
    return index == VI_CURRENT && pixel_type(&devices->vi)
               ? line_cycle(devices, lines_passed(devices, cycle) + 1)
               : CLOCK_NEVER;
}

void vi_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle)
{
    devices_t *devices = &console->state.devices;
    vi_t *vi = &devices->vi;
    if (index == VI_CURRENT) {
        rcpsim_console_clear_interrupts(console, INTERRUPT_VI);
    }
    if (index >= COUNT_OF(WRITABLE) || vi->registers[index] == (value & WRITABLE[index])) {
        return;
    }
    catch_up(devices, cycle);
    vi->registers[index] = value & WRITABLE[index];
    /* A shorter line may be over already. */
    catch_up(devices, cycle);
    schedule_interrupt(console);
    tell_bus(console, cycle);
    frames_notice_video(console, cycle);
}

uint64_t rcpsim_console_field_cycles(const rcpsim_console_t *console)
{
    const devices_t *devices = &console->state.devices;
    return line_ticks(devices) * half_lines(&devices->vi) / 2 >> 16;
}
