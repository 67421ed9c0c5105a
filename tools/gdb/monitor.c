/* `monitor` commands: what GDB itself does not know about the RCP. */
#include "gdb/session.h"

#include "cli/cli.h"
#include "run/emux_log.h"

#include <rcpsim/debug.h>
#include <rcpsim/disasm.h>
#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>

#define WORDS_MAX 3
#define SOURCE_CONTEXT 4

typedef struct {
    FILE *out;
    const rcpsim_job_t *job;
    const rcpsim_moment_t *now;
    const addresses_t *addresses;
    const char *words[WORDS_MAX]; /* the command and its arguments; NULL past the last */
} request_t;

static rcpsim_place_t place_of(const request_t *request, uint32_t pc)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate(request->addresses->symbols, pc,
                          rcpsim_console_code_origin(request->now->console, pc), &place);
    return place;
}

/* Lists the overlay that `start` is in, loaded or not, or else IMEM. */
static void list_code(const request_t *request, rcpsim_place_t start, bool by_label, uint64_t count)
{
    const rcpsim_symbols_t *symbols = request->addresses->symbols;
    const rcpsim_overlay_t *overlay =
        by_label ? rcpsim_symbols_overlay(symbols, start.overlay) : NULL;
    uint32_t end = overlay ? overlay->pc + overlay->size : RCPSIM_SP_MEMORY_SIZE;
    for (uint32_t pc = start.pc; pc < end && count--; pc += 4) {
        rcpsim_place_t loaded = place_of(request, pc), place = loaded;
        uint32_t word = rcpsim_console_read32(request->now->console, RCPSIM_IMEM + pc);
        if (overlay && loaded.overlay != start.overlay) {
            const uint8_t *code = overlay->code + (pc - overlay->pc);
            word = (uint32_t)code[0] << 24 | code[1] << 16 | code[2] << 8 | code[3];
            rcpsim_symbols_locate_in(symbols, start.overlay, pc - overlay->pc, &place);
        }
        if (place.label && !place.label_offset) {
            fprintf(request->out, "%s:\n", place.label);
        }
        char text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_disassemble(word, pc, text);
        bool next = pc == request->now->pc && place.overlay == loaded.overlay;
        fprintf(request->out, "%s %03x  %08x  %s\n", next ? "=>" : "  ", pc, word, text);
    }
}

static void disassemble(const request_t *request)
{
    const char *where = request->words[1];
    uint64_t address = request->now->pc, count = 12;
    rcpsim_place_t start;
    bool by_label = where && !cli_parse_number(where, &address);
    if (by_label && !rcpsim_symbols_find_code(request->addresses->symbols, where, &start)) {
        fprintf(request->out, "'%s' is not a label or an address.\n", cli_safe(where).text);
    } else if (request->words[2] && !cli_parse_number(request->words[2], &count)) {
        fprintf(request->out, "'%s' is not a count.\n", cli_safe(request->words[2]).text);
    } else {
        list_code(request, by_label ? start : place_of(request, address & 0xFFC), by_label, count);
    }
}

static void show_source(const request_t *request)
{
    rcpsim_place_t place = place_of(request, request->now->pc);
    fprintf(request->out, "PC 0x%03x", place.pc);
    if (place.label) {
        fprintf(request->out, " in %s+0x%x of %s", place.label, place.label_offset,
                place.overlay_name);
    }
    if (!place.file) {
        fputs(", with no source line\n", request->out);
        return;
    }
    fprintf(request->out, ", %s:%u\n", place.file, place.line);
    uint32_t first = place.line > SOURCE_CONTEXT ? place.line - SOURCE_CONTEXT : 1;
    for (uint32_t line = first; line <= place.line + SOURCE_CONTEXT; line++) {
        const char *text = rcpsim_symbols_source(request->addresses->symbols, place.file, line);
        if (text) {
            fprintf(request->out, "%s %4u  %s\n", line == place.line ? "=>" : "  ", line, text);
        }
    }
}

static void show_cycles(const request_t *request)
{
    rcpsim_report_t report;
    rcpsim_console_report(request->now->console, &report);
    fprintf(request->out, "%s cycle %s\n",
            request->now->ended ? "The run ended in" : "The next instruction issues in",
            cli_count(request->now->cycle).text);
    fprintf(request->out, "RSP: %s instructions, %s DMA transfers\n",
            cli_count(report.rsp.instructions).text, cli_count(report.rsp.dma_transfers).text);
    fprintf(request->out, "RDP: %s cycles at work, %s commands, %s pixels\n",
            cli_count(report.rdp.cycles).text, cli_count(report.rdp.commands).text,
            cli_count(report.rdp.pixels).text);
}

static void show_dpc(const request_t *request)
{
    static const char *const flags[] = {"XBUS",      "FREEZE",    "FLUSH",      "GCLK",
                                        "TMEM_BUSY", "PIPE_BUSY", "CMD_BUSY",   "CBUF_READY",
                                        "DMA_BUSY",  "END_VALID", "START_VALID"};
    for (rcpsim_register_t index = RCPSIM_DPC_START; index < RCPSIM_REGISTER_COUNT; index++) {
        uint32_t value = rcpsim_console_peek(request->now->console, index);
        fprintf(request->out, "%-13s 0x%06x", rcpsim_register_name(index), value);
        for (size_t bit = 0; index == RCPSIM_DPC_STATUS && bit < COUNT_OF(flags); bit++) {
            if (value >> bit & 1) {
                fprintf(request->out, " %s", flags[bit]);
            }
        }
        fputc('\n', request->out);
    }
}

static void show_fifo(const request_t *request)
{
    rcpsim_task_t task;
    rcpsim_dump_fifo(request->out, request->now->console,
                     rcpsim_job_task(request->job, NULL, &task) ? &task : NULL);
}

static void show_vectors(const request_t *request)
{
    rcpsim_emux_t all = {.request = RCPSIM_EMUX_LOG_VECTORS, .extras = true};
    emux_log(request->out, request->now->console, &all, request->now->pc);
}

/* Of a scalar or vector register, or a lane. */
static cli_number_t usual_name(const rcpsim_named_register_t *named)
{
    cli_number_t name;
    int length = snprintf(name.text, sizeof name.text, "%s",
                          rcpsim_rsp_register_name(named->index + (named->lane_count ? 32 : 0)));
    if (named->lane_count == 1) {
        snprintf(name.text + length, sizeof name.text - length, ".e%u", named->first_lane);
    }
    return name;
}

static void print_value(const request_t *request)
{
    const char *name = request->words[1] ? request->words[1] : "";
    rcpsim_values_t values;
    rcpsim_error_t error;
    rcpsim_named_register_t named;
    rcpsim_place_t place = place_of(request, request->now->pc);
    rcpsim_lookup_t lookup = rcpsim_symbols_find_register(
        request->addresses->symbols, &place, RCPSIM_REACH_INSTRUCTION, name, &named, &error);
    bool is_alias = lookup == RCPSIM_LOOKUP_FOUND &&
                    !rcpsim_rsp_register_find(name, &(rcpsim_named_register_t){0});
    cli_number_t usual = is_alias ? usual_name(&named) : (cli_number_t){""};
    if (lookup == RCPSIM_LOOKUP_UNCLEAR ||
        rcpsim_job_inspect(request->job, request->now->console, is_alias ? usual.text : name,
                           &values, &error) != RCPSIM_OK) {
        fprintf(request->out, "%s.\n", cli_safe(error.message).text);
        return;
    }
    fprintf(request->out, is_alias ? "%s (%s) =" : "%s%s =", cli_safe(name).text, usual.text);
    for (uint32_t i = 0; i < values.count; i++) {
        fprintf(request->out, " 0x%0*x", 2 * (int)values.width, values.items[i]);
    }
    bool ambiguous = lookup == RCPSIM_LOOKUP_FOUND && named.ambiguous;
    fputs(ambiguous ? " (scalar: a vector's number has two digits)\n" : "\n", request->out);
}

static const struct {
    const char *name, *arguments, *summary;
    void (*run)(const request_t *request);
} commands[] = {
    {"disasm", "[LABEL|ADDRESS [COUNT]]", "disassemble, vector instructions too", disassemble},
    {"source", "", "the source around the next instruction", show_source},
    {"print", "WHAT", "a register, a lane or memory, named as for --print", print_value},
    {"vectors", "", "all vector registers, the accumulator and the flags", show_vectors},
    {"cycles", "", "the clock, and each chip's work so far", show_cycles},
    {"dpc", "", "the RDP's command registers", show_dpc},
    {"fifo", "", "the commands in the FIFO", show_fifo},
};

static void carry_out(const request_t *request)
{
    const size_t count = COUNT_OF(commands);
    for (size_t i = 0; i < count && request->words[0]; i++) {
        if (!strcmp(request->words[0], commands[i].name)) {
            commands[i].run(request);
            return;
        }
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(request->out, "monitor %-7s %-24s %s\n", commands[i].name, commands[i].arguments,
                commands[i].summary);
    }
}

void monitor_command(gdb_session_t *session, const char *arguments)
{
    char line[LINK_PACKET_MAX / 2 + 1] = "", *rest = NULL, *text = NULL;
    size_t size;
    request_t request = {.job = session->timeline.job,
                         .now = session->timeline.now,
                         .addresses = &session->addresses};
    if (hex_decode(arguments, line, strlen(arguments) / 2)) {
        request.out = open_memstream(&text, &size);
    }
    if (!request.out) {
        link_add(&session->link, "E01");
        return;
    }
    for (size_t i = 0; i < WORDS_MAX; i++) {
        request.words[i] = strtok_r(i ? NULL : line, " \t", &rest);
    }
    carry_out(&request);
    fclose(request.out);
    link_print(&session->link, text);
    free(text);
    link_add(&session->link, "OK");
}
