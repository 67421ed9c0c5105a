/* The FIFO and the RSP's memories as text. */
#include <rcpsim/debug.h>

#include <rcpsim/disasm.h>

#include <inttypes.h>
#include <string.h>

enum { ADDRESS_MASK = 0xFFFFFF, DMEM_LINE = 16 };

static uint64_t read64(const rcpsim_console_t *console, uint32_t address)
{
    return (uint64_t)rcpsim_console_read32(console, address) << 32 |
           rcpsim_console_read32(console, address + 4);
}

void rcpsim_dump_fifo(FILE *stream, const rcpsim_console_t *console, const rcpsim_task_t *task)
{
    uint32_t start = task ? task->output_buff & ADDRESS_MASK : 0;
    uint32_t limit = task ? task->output_buff_size & ADDRESS_MASK : 0;
    uint32_t current = rcpsim_console_peek(console, RCPSIM_DPC_CURRENT);
    uint32_t end = rcpsim_console_peek(console, RCPSIM_DPC_END);
    uint32_t lap = rcpsim_console_peek(console, RCPSIM_DPC_START);
    fprintf(stream, "FIFO 0x%06X-0x%06X: START 0x%06X, CURRENT 0x%06X, END 0x%06X, STATUS 0x%03X\n",
            start, limit, lap, current, end, rcpsim_console_peek(console, RCPSIM_DPC_STATUS));
    if (lap < start || end > limit) {
        return;
    }
    for (uint32_t address = lap; address < end;) {
        uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
        for (uint32_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
            words[i] = read64(console, address + 8 * i);
        }
        uint32_t next = address + 8 * rcpsim_rdp_command_words(words[0]);
        char text[RCPSIM_RDP_TEXT_SIZE];
        rcpsim_rdp_disassemble(words, text);
        fprintf(stream, "%c 0x%06X  %016" PRIX64 "  %s\n",
                address <= current && current < next ? '>' : ' ', address, words[0], text);
        address = next;
    }
}

void rcpsim_dump_dmem(FILE *stream, const rcpsim_console_t *console)
{
    uint8_t dmem[RCPSIM_SP_MEMORY_SIZE];
    rcpsim_console_read(console, RCPSIM_DMEM, dmem, sizeof dmem, NULL);
    bool skipping = false;
    for (uint32_t offset = 0; offset < sizeof dmem; offset += DMEM_LINE) {
        const uint8_t *line = dmem + offset;
        bool repeats = offset > 0 && memcmp(line, line - DMEM_LINE, DMEM_LINE) == 0;
        if (!repeats) {
            fprintf(stream, "  0x%03X ", offset);
            for (int i = 0; i < DMEM_LINE; i++) {
                fprintf(stream, "%s%02X", i % 4 ? "" : " ", line[i]);
            }
            fputc('\n', stream);
        } else if (!skipping) {
            fputs("  *\n", stream);
        }
        skipping = repeats;
    }
}

void rcpsim_dump_imem(FILE *stream, const rcpsim_console_t *console,
                      const rcpsim_symbols_t *symbols)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    for (uint32_t pc = 0; pc < RCPSIM_SP_MEMORY_SIZE; pc += 4) {
        rcpsim_place_t place;
        rcpsim_symbols_locate(symbols, pc, rcpsim_console_code_origin(console, pc), &place);
        if (place.label && place.label_offset == 0) {
            fprintf(stream, "%s:\n", place.label);
        }
        uint32_t word = rcpsim_console_read32(console, RCPSIM_IMEM + pc);
        char text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_disassemble(word, pc, text);
        fprintf(stream, "%c 0x%03X  %08X  %s\n", pc == report.rsp.pc ? '>' : ' ', pc, word, text);
    }
}
