#include "run/emux_log.h"

#include "cli/cli.h"

#include <rcpsim/disasm.h>

#include <sys/param.h>

/* emux addresses DMEM and IMEM as one ring. */
#define RING_SIZE (2 * RCPSIM_SP_MEMORY_SIZE)

static uint8_t ring_byte(const rcpsim_console_t *console, uint32_t address)
{
    uint8_t byte = 0;
    rcpsim_console_read(console, RCPSIM_DMEM + address % RING_SIZE, &byte, 1, NULL);
    return byte;
}

static void log_text(FILE *stream, const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    char text[RING_SIZE + 1] = "";
    for (uint32_t i = 0; i < size && i < RING_SIZE && (i == 0 || text[i - 1]); i++) {
        text[i] = (char)ring_byte(console, address + i);
    }
    cli_print_safe(stream, text);
}

static void log_hex(FILE *stream, const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    size = MIN(size, RING_SIZE);
    for (uint32_t i = 0; i < size; i++) {
        if (i % 16 == 0) {
            fprintf(stream, "%04x:", (address + i) % RING_SIZE);
        }
        fprintf(stream, " %02x%s", ring_byte(console, address + i),
                i % 16 == 15 || i + 1 == size ? "\n" : "");
    }
}

static void log_words(FILE *stream, const rcpsim_console_t *console, const rcpsim_emux_t *emux,
                      uint32_t mask)
{
    bool cop0 = emux->request == RCPSIM_EMUX_LOG_COP0;
    uint32_t column = 0;
    for (uint32_t left = cop0 ? mask & 0xFFFF : mask; left; left &= left - 1) {
        uint32_t i = __builtin_ctz(left);
        fprintf(stream, emux->decimal ? "%s=%d" : "%s=%08x",
                cop0 ? rcpsim_register_name(i) : rcpsim_rsp_register_name(i),
                cop0 ? rcpsim_console_peek(console, i) : rcpsim_console_scalar(console, i));
        fputs(++column % 4 && (left & (left - 1)) ? "  " : "\n", stream);
    }
}

static void log_lanes(FILE *stream, const char *name, const uint16_t *lanes, bool decimal)
{
    fprintf(stream, "%s=", name);
    for (uint32_t lane = 0; lane < 8; lane++) {
        fprintf(stream, decimal ? "%d%c" : "%04x%c", decimal ? (int16_t)lanes[lane] : lanes[lane],
                lane < 7 ? ' ' : '\n');
    }
}

static void log_vectors(FILE *stream, const rcpsim_console_t *console, const rcpsim_emux_t *emux,
                        uint32_t mask)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    for (uint32_t i = 0; i < 32; i++) {
        if (mask >> i & 1) {
            log_lanes(stream, rcpsim_rsp_register_name(32 + i), registers.vector[i], emux->decimal);
        }
    }
    if (emux->extras) {
        log_lanes(stream, "acch", registers.accumulator[0], emux->decimal);
        log_lanes(stream, "accm", registers.accumulator[1], emux->decimal);
        log_lanes(stream, "accl", registers.accumulator[2], emux->decimal);
        fprintf(stream, "vco=%04x  vcc=%04x  vce=%02x\n", registers.vco, registers.vcc,
                registers.vce);
    }
}

void emux_log(FILE *stream, const rcpsim_console_t *console, const rcpsim_emux_t *emux, uint32_t pc)
{
    uint32_t first = rcpsim_console_scalar(console, emux->first);
    uint32_t second = rcpsim_console_scalar(console, emux->second);
    uint32_t mask = first ? first : UINT32_MAX;
    switch (emux->request) {
    case RCPSIM_EMUX_LOG_STRING: log_text(stream, console, first, RING_SIZE); break;
    case RCPSIM_EMUX_LOG_BYTES: log_text(stream, console, first, second); break;
    case RCPSIM_EMUX_HEX_DUMP: log_hex(stream, console, first, second); break;
    case RCPSIM_EMUX_LOG_VECTORS: log_vectors(stream, console, emux, mask); break;
    case RCPSIM_EMUX_LOG_COP0: log_words(stream, console, emux, mask); break;
    case RCPSIM_EMUX_LOG_SCALARS:
        log_words(stream, console, emux, mask);
        if (emux->extras) {
            fprintf(stream, "pc=%03x\n", pc);
        }
        break;
    default: break;
    }
}
