#include "cli/cli.h"
#include "disasm/notes.h"

#include <rcpsim/disasm.h>
#include <rcpsim/file.h>
#include <rcpsim/symbols.h>
#include <rcpsim/util/try.h>

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *file;
    bool rdp, json, timing, notes, has_address;
    uint32_t address;
} disasm_options_t;

enum { OPTION_JSON = 0x100, OPTION_RDP, OPTION_AT, OPTION_TIMING, OPTION_NOTES };

static const struct argp_option option_list[] = {
    {"rdp", OPTION_RDP, NULL, 0, "FILE holds big-endian RDP commands", 0},
    {"at", OPTION_AT, "ADDR", 0, "The address of the first byte", 0},
    {"timing", OPTION_TIMING, NULL, 0, "Show pairs, stalls and the cycles of blocks and loops", 0},
    {"notes", OPTION_NOTES, NULL, 0, "Give only that timing, as FILE:LINE: notes for an editor", 0},
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    disasm_options_t *options = state->input;
    switch (key) {
    case OPTION_JSON: options->json = true; break;
    case OPTION_RDP: options->rdp = true; break;
    case OPTION_TIMING: options->timing = true; break;
    case OPTION_NOTES: options->timing = options->notes = true; break;
    case OPTION_AT:
        options->address = (uint32_t)cli_number_argument(state, "--at", argument, 0, UINT32_MAX);
        options->has_address = true;
        break;
    case ARGP_KEY_ARG:
        if (options->file) {
            return ARGP_ERR_UNKNOWN;
        }
        options->file = argument;
        break;
    case ARGP_KEY_NO_ARGS: argp_error(state, "name a file, or bundled microcode"); break;
    case ARGP_KEY_END:
        if (options->rdp && options->timing) {
            argp_error(state, "timing is for microcode: `rcpsim run --rdp-trace` times the RDP");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static json_t *instruction_json(const disasm_options_t *options, const schedule_t *schedule,
                                uint32_t index)
{
    rcpsim_place_t place = schedule_place(schedule, index);
    uint32_t word = schedule->code[index].word;
    char text[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(word, place.pc, text);
    json_t *source = place.file ? json_sprintf("%s:%u", place.file, place.line) : NULL;
    json_t *row = json_pack("{si sI ss ss* ss* so*}", "pc", (int)place.pc, "word", (json_int_t)word,
                            "text", text, "overlay", place.overlay_name, "label",
                            place.label_offset ? NULL : place.label, "source", source);
    if (options->timing) {
        notes_add_json(schedule, index, row);
    }
    return row;
}

static void print_instruction(const disasm_options_t *options, const schedule_t *schedule,
                              uint32_t index)
{
    rcpsim_place_t place = schedule_place(schedule, index);
    uint32_t word = schedule->code[index].word;
    char text[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(word, place.pc, text);
    if (place.label && place.label_offset == 0) {
        printf("%s:\n", cli_safe(place.label).text);
    }
    if (options->timing) {
        notes_print_spans(schedule, index);
    }
    printf("  %03x  %08x  ", place.pc, word);
    if (options->timing) {
        printf("%4s ", notes_marks(schedule, index).text);
    }
    if (place.file) {
        printf("%-36s # %s:%u\n", text, cli_safe(place.file).text, place.line);
    } else {
        puts(text);
    }
    if (options->timing) {
        notes_print_reasons(schedule, index);
    }
}

/* `rows` is NULL for text. */
static rcpsim_result_t list_overlays(const disasm_options_t *options,
                                     const rcpsim_symbols_t *symbols, json_t *rows,
                                     rcpsim_error_t *error)
{
    schedule_t *schedule = malloc(sizeof *schedule);
    if (!schedule) {
        return NO_MEMORY(error);
    }
    uint32_t count = rcpsim_symbols_overlay_count(symbols);
    bool listing = !rows && !options->notes;
    for (uint32_t overlay = 0; overlay < count; overlay++) {
        const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, overlay);
        schedule_make(schedule, symbols, overlay,
                      options->has_address && overlay == 0 ? options->address : home->pc);
        if (listing && count > 1) {
            printf("%s# %s\n", overlay ? "\n" : "", cli_safe(home->name).text);
        }
        for (uint32_t index = 0; index < schedule->count; index++) {
            if (rows) {
                json_array_append_new(rows, instruction_json(options, schedule, index));
            } else if (listing) {
                print_instruction(options, schedule, index);
            } else {
                notes_print_for_editor(schedule, index);
            }
        }
    }
    if (listing && options->timing) {
        puts("\n^ paired with the line above   * stall cycle   > branch bubble\n"
             "RCP cycles, with no DMA waits. Conditional branches fall through, but for a loop's "
             "own.");
    }
    free(schedule);
    return RCPSIM_OK;
}

static rcpsim_result_t list_microcode(const disasm_options_t *options, json_t *rows,
                                      rcpsim_error_t *error)
{
    rcpsim_ucode_t *ucode = NULL;
    rcpsim_symbols_t *symbols = NULL;
    rcpsim_result_t result = rcpsim_ucode_open(options->file, &ucode, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_symbols_open(&symbols, error);
    }
    if (result == RCPSIM_OK) {
        result = rcpsim_symbols_add(symbols, ucode, RCPSIM_UCODE_BASE, error);
    }
    if (result == RCPSIM_OK) {
        result = list_overlays(options, symbols, rows, error);
    }
    rcpsim_symbols_close(symbols);
    rcpsim_ucode_close(ucode);
    return result;
}

static size_t command_size(const uint8_t *bytes)
{
    return rcpsim_rdp_command_words((uint64_t)bytes[0] << 56) * sizeof(uint64_t);
}

static void list_rdp_command(json_t *rows, uint32_t address, const uint8_t *bytes)
{
    uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX] = {0};
    char text[RCPSIM_RDP_TEXT_SIZE];
    memcpy(words, bytes, command_size(bytes));
    for (size_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
        words[i] = be64toh(words[i]);
    }
    rcpsim_rdp_disassemble(words, text);
    if (rows) {
        json_array_append_new(rows, json_pack("{sI ss ss}", "address", (json_int_t)address, "name",
                                              rcpsim_rdp_command_name(words[0]), "text", text));
    } else {
        printf("%08x  %016" PRIx64 "  %s\n", address, words[0], text);
    }
}

static rcpsim_result_t list_rdp_commands(const disasm_options_t *options, json_t *rows,
                                         rcpsim_error_t *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    rcpsim_result_t result =
        rcpsim_file_read(options->file, RCPSIM_RDRAM_SIZE, &bytes, &size, error);
    if (result == RCPSIM_OK && size == 0) {
        result = rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "%s: the file is empty", options->file);
    }
    for (size_t at = 0; result == RCPSIM_OK && at < size; at += command_size(bytes + at)) {
        if (command_size(bytes + at) > size - at) {
            result =
                rcpsim_fail(error, RCPSIM_ERROR_FORMAT,
                            "%s: ends inside the RDP command at offset 0x%zx", options->file, at);
        } else {
            list_rdp_command(rows, options->address + (uint32_t)at, bytes + at);
        }
    }
    free(bytes);
    return result;
}

static int disasm_main(int argc, char **argv)
{
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "FILE",
        .doc = "Lists RSP microcode (an ELF file, raw code or a bundled name) or RDP commands."};
    disasm_options_t options = {0};
    cli_parse(&parser, argc, argv, &options);

    rcpsim_error_t error;
    json_t *rows = options.json ? json_array() : NULL;
    if ((options.rdp ? list_rdp_commands : list_microcode)(&options, rows, &error) != RCPSIM_OK) {
        json_decref(rows);
        return cli_unusable("%s", error.message);
    }
    if (rows) {
        cli_print_json(json_pack("{si so}", "version", CLI_JSON_VERSION,
                                 options.rdp ? "commands" : "instructions", rows));
    }
    return CLI_EXIT_OK;
}

const cli_command_t cli_disasm_command = {"disasm", "list RSP microcode or RDP commands",
                                          disasm_main};
