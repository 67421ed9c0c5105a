/* Parsing the input flags. */
#include "cli/cli.h"
#include "cli/input.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEY_SAMPLE = 0x1000,
    KEY_TASK,
    KEY_DL,
    KEY_PC,
    KEY_CALL,
    KEY_AFTER,
    KEY_QUEUE,
    KEY_RDP,
    KEY_FRAMES,
    KEY_SECONDS,
    KEY_BUTTONS,
    KEY_LOG,
    KEY_TV,
    KEY_MEMORY,
    KEY_SAVE_TYPE,
    KEY_SAVE_FILE,
    KEY_UCODE,
    KEY_UCODE_DATA,
    KEY_BOOT,
    KEY_OVERLAY,
    KEY_SYMBOLS,
    KEY_LOAD,
    KEY_SET,
    KEY_BYTE_ORDER,
    KEY_FIFO_SIZE,
    KEY_MAX_CYCLES,
    KEY_TIMING,
    KEY_TIMING_FILE,
    KEY_DMA_TIME,
    KEY_RDP_TIME,
    KEY_NOISE_SEED,
    KEY_SIMD,
    KEY_SAVE,
    KEY_PNG,
    KEY_CAPTURE,
    KEY_PRINT,
};

enum { MOST_TIME_PERCENT = 10000, MOST_PIPE_BYTES = 256 << 20 };

static const char DESCRIPTORS[] = "/dev/fd/";

static const struct argp_option OPTIONS[] = {
    {.doc = "What to run. A FILE may be a ROM, a capture, a save state, an RDRAM or RDP dump, a "
            "program's ELF file or microcode; an ADDR may be a symbol:",
     .group = 11},
    {"sample", KEY_SAMPLE, "NAME", .doc = "A built-in scene, such as sprites"},
    {"task", KEY_TASK, "ADDR", .doc = "The OSTask at this address (default: search the FILE)"},
    {"dl", KEY_DL, "ADDR", .doc = "This display list, in a task made for it"},
    {"pc", KEY_PC, "OFFSET|LABEL", .doc = "The RSP from this place in IMEM, until it halts"},
    {"call", KEY_CALL, "LABEL", .doc = "One routine, until it returns"},
    {"after", KEY_AFTER, "LABEL", .doc = "With --call: first run the input up to here"},
    {"queue", KEY_QUEUE, "FILE", .doc = "These commands, through libdragon's queue"},
    {"rdp", KEY_RDP, "START:END", .doc = "The RDP alone, over these commands in RDRAM"},
    {"frames", KEY_FRAMES, "N|A:B",
     .doc = "Of a ROM or an RDP dump: the first N frames, or A to B"},

    {.doc = "For a ROM:", .group = 12},
    {"seconds", KEY_SECONDS, "S|A:B", .doc = "The first S seconds (default: 3), or from A to B"},
    {"buttons", KEY_BUTTONS, "FILE", .doc = "Controller input, in lines such as `120 A x=80`"},
    {"log", KEY_LOG, "OUTPUT", .doc = "Write the program's debug text"},
    {"tv", KEY_TV, "ntsc|pal", .doc = "The console's kind (default: as the ROM's header says)"},
    {"memory", KEY_MEMORY, "4|8", .doc = "MiB of RDRAM (default: 8)"},
    {"save-type", KEY_SAVE_TYPE, "CHIP",
     .doc = "none, eeprom4k, eeprom16k, sram256k, sram768k or flashram (default: detect it)"},
    {"save-file", KEY_SAVE_FILE, "OUTPUT",
     .doc = "Read the saved game from here, and keep it here"},

    {.doc = "Microcode and memory:", .group = 13},
    {"ucode", KEY_UCODE, "NAME|FILE",
     .doc = "s2dex, s2dex-debug, s2dex2, s2dex2-xbus, s2dex2-debug, an ELF file or raw code, in "
            "place of the task's own"},
    {"ucode-data", KEY_UCODE_DATA, "FILE", .doc = "Raw code's data (default: NAME.data)"},
    {"boot", KEY_BOOT, "FILE", .doc = "Boot code, in place of the bundled one"},
    {"overlay", KEY_OVERLAY, "[ID=]FILE", .doc = "An overlay's ELF file, for --queue"},
    {"symbols", KEY_SYMBOLS, "FILE",
     .doc = "Names for what is in memory: an ELF file, armips's symbols or listing, or a folder of "
            "builds"},
    {"load", KEY_LOAD, "ADDR=FILE", .doc = "Put a file's bytes in RDRAM, DMEM or IMEM"},
    {"set", KEY_SET, "WHAT=VALUE,...", .doc = "Set a register, or memory as ADDR[:b|h|w]"},
    {"byte-order", KEY_BYTE_ORDER, "big|swapped", .doc = "Of an RDRAM dump (default: detect it)"},
    {"fifo-size", KEY_FIFO_SIZE, "BYTES", .doc = "Give the task a FIFO of this size"},

    {.doc = "Simulation:", .group = 14},
    {"max-cycles", KEY_MAX_CYCLES, "N",
     .doc = "Stop after this many (default: ten seconds' worth)"},
    {"timing", KEY_TIMING, "MODEL", .doc = "console (the default), video or ideal"},
    {"timing-file", KEY_TIMING_FILE, "FILE", .doc = "Timing constants to change, as JSON"},
    {"dma-time", KEY_DMA_TIME, "PERCENT", .doc = "Stretch every DMA transfer: 200 is half speed"},
    {"rdp-time", KEY_RDP_TIME, "PERCENT", .doc = "Stretch every RDP command likewise"},
    {"noise-seed", KEY_NOISE_SEED, "N", .doc = "Seed the RDP's noise"},
    {"simd", KEY_SIMD, "PATH", .doc = "best (the default), portable, baseline, avx2 or avx512"},

    {.doc = "After the run:", .group = 15},
    {"png", KEY_PNG, "OUTPUT", .doc = "Write the last colour image, or the one that a ROM shows"},
    {"save", KEY_SAVE, "ADDR:LEN=OUTPUT", .doc = "Write this part of RDRAM, DMEM or IMEM"},
    {"capture", KEY_CAPTURE, "OUTPUT",
     .doc = "Write the task, the queue or a ROM's last frame, and the memory that it reads"},
    {"print", KEY_PRINT, "WHAT,...",
     .doc = "With `run`: show registers, or memory as ADDR[:COUNT][b|h|w]"},
    {0},
};

static void append(const struct argp_state *state, cli_strings_t *list, const char *item)
{
    if (!array_grow(&list->items, list->count, sizeof item)) {
        argp_failure(state, CLI_EXIT_UNUSABLE, ENOMEM, "%s", item);
        return;
    }
    list->items[list->count++] = item;
}

static uint32_t number32(const struct argp_state *state, const char *flag, const char *text,
                         uint32_t least, uint32_t most)
{
    return (uint32_t)cli_number_argument(state, flag, text, least, most);
}

static rcpsim_timing_model_t timing_model(const struct argp_state *state, const char *name)
{
    for (rcpsim_timing_model_t model = 0; model <= RCPSIM_TIMING_VIDEO; model++) {
        if (strcasecmp(name, rcpsim_timing_model_name(model)) == 0) {
            return model;
        }
    }
    argp_error(state, "--timing %s: expected console, video or ideal", cli_safe(name).text);
    return RCPSIM_TIMING_CONSOLE;
}

static rcpsim_simd_t simd_path(const struct argp_state *state, const char *name)
{
    for (rcpsim_simd_t simd = 0; simd < RCPSIM_SIMD_COUNT; simd++) {
        if (strcasecmp(name, rcpsim_simd_name(simd)) == 0) {
            return simd;
        }
    }
    argp_error(state, "--simd %s: expected best, portable, baseline, avx2 or avx512",
               cli_safe(name).text);
    return RCPSIM_SIMD_BEST;
}

/* Where a flag's text goes, if it is simply kept. */
static const char **text_slot(cli_input_t *flags, int key)
{
    rcpsim_input_t *input = &flags->input;
    const struct {
        int key;
        const char **slot;
    } slots[] = {
        {KEY_DL, &input->dl},
        {KEY_PC, &input->pc},
        {KEY_CALL, &input->call},
        {KEY_AFTER, &input->after},
        {KEY_QUEUE, &input->queue},
        {KEY_RDP, &input->rdp},
        {KEY_FRAMES, &input->frames},
        {KEY_SECONDS, &input->seconds},
        {KEY_BUTTONS, &input->buttons},
        {KEY_LOG, &flags->log},
        {KEY_TV, &input->tv},
        {KEY_MEMORY, &input->memory},
        {KEY_SAVE_TYPE, &input->save_type},
        {KEY_SAVE_FILE, &input->save_file},
        {KEY_UCODE, &input->ucode.code},
        {KEY_UCODE_DATA, &input->ucode.data},
        {KEY_BOOT, &input->boot},
        {KEY_BYTE_ORDER, &input->byte_order},
        {KEY_TIMING_FILE, &flags->timing_file},
        {KEY_PNG, &flags->png},
        {KEY_CAPTURE, &flags->capture},
    };
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (slots[i].key == key) {
            return slots[i].slot;
        }
    }
    return NULL;
}

/* Likewise for a flag that may be repeated. */
static cli_strings_t *list_slot(cli_input_t *flags, int key)
{
    const struct {
        int key;
        cli_strings_t *slot;
    } slots[] = {
        {ARGP_KEY_ARG, &flags->files},  {KEY_SAMPLE, &flags->samples},  {KEY_TASK, &flags->tasks},
        {KEY_OVERLAY, &flags->overlay}, {KEY_SYMBOLS, &flags->symbols}, {KEY_LOAD, &flags->load},
        {KEY_SET, &flags->set},         {KEY_SAVE, &flags->save},
    };
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        if (slots[i].key == key) {
            return slots[i].slot;
        }
    }
    return NULL;
}

/* Puts a file in memory in the place of a pipe, under the same name where that is a descriptor. */
static void keep_pipe(const struct argp_state *state, cli_input_t *flags, const char **path)
{
    struct stat status;
    if (!*path || stat(*path, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        return;
    }
    uint8_t *bytes;
    size_t size;
    rcpsim_error_t error;
    if (rcpsim_file_read(*path, MOST_PIPE_BYTES, &bytes, &size, &error) != RCPSIM_OK) {
        argp_failure(state, CLI_EXIT_UNUSABLE, 0, "%s", cli_safe(error.message).text);
    }
    int copy = memfd_create("input", 0);
    bool kept = copy >= 0 && write(copy, bytes, size) == (ssize_t)size;
    free(bytes);
    char *name = NULL;
    if (kept && strncmp(*path, DESCRIPTORS, strlen(DESCRIPTORS)) == 0) {
        kept =
            dup2(copy, (int)strtol(*path + strlen(DESCRIPTORS), NULL, 10)) >= 0 && close(copy) == 0;
    } else if (kept && (kept = asprintf(&name, "%s%d", DESCRIPTORS, copy) >= 0)) {
        append(state, &flags->made_paths, name);
        *path = name;
    }
    if (!kept) {
        argp_failure(state, CLI_EXIT_UNUSABLE, errno, "%s", cli_safe(*path).text);
    }
}

/* With several jobs, files are sorted by kind before they are opened, and some serve every job. */
static void keep_pipes(const struct argp_state *state, cli_input_t *flags)
{
    rcpsim_input_t *input = &flags->input;
    const char **single[] = {&input->ucode.code, &input->ucode.data, &input->boot,
                             &flags->timing_file};
    for (size_t i = 0; i < COUNT_OF(single); i++) {
        keep_pipe(state, flags, single[i]);
    }
    for (size_t i = 0; i < flags->files.count; i++) {
        keep_pipe(state, flags, &flags->files.items[i]);
    }
    for (size_t i = 0; i < flags->symbols.count; i++) {
        keep_pipe(state, flags, &flags->symbols.items[i]);
    }
    for (size_t i = 0; i < flags->load.count; i++) {
        const char *path = strchrnul(flags->load.items[i], '=');
        if (*path++ && strncmp(path, DESCRIPTORS, strlen(DESCRIPTORS)) == 0) {
            keep_pipe(state, flags, &path);
        }
    }
}

static error_t parse(int key, char *argument, struct argp_state *state)
{
    cli_input_t *flags = state->input;
    const char **text = text_slot(flags, key);
    cli_strings_t *list = list_slot(flags, key);
    if (text) {
        *text = argument;
        return 0;
    }
    if (list) {
        append(state, list, argument);
        return 0;
    }
    switch (key) {
    case KEY_PRINT:
        for (char *item; (item = strsep(&argument, ","));) {
            append(state, &flags->print, item);
        }
        return 0;
    case KEY_FIFO_SIZE:
        flags->input.fifo_size = number32(state, "--fifo-size", argument, 1, RCPSIM_RDRAM_SIZE);
        return 0;
    case KEY_MAX_CYCLES:
        flags->input.max_cycles =
            cli_number_argument(state, "--max-cycles", argument, 1, INT64_MAX);
        return 0;
    case KEY_TIMING: flags->timing = timing_model(state, argument); return 0;
    case KEY_DMA_TIME:
        flags->dma_time_percent = number32(state, "--dma-time", argument, 1, MOST_TIME_PERCENT);
        return 0;
    case KEY_RDP_TIME:
        flags->rdp_time_percent = number32(state, "--rdp-time", argument, 1, MOST_TIME_PERCENT);
        return 0;
    case KEY_NOISE_SEED:
        flags->noise_seed = number32(state, "--noise-seed", argument, 0, UINT32_MAX);
        return 0;
    case KEY_SIMD: flags->simd = simd_path(state, argument); return 0;
    case ARGP_KEY_END:
        if (!flags->several && (flags->tasks.count > 1 || flags->samples.count > 1)) {
            argp_error(state, "this command takes one --task or --sample");
        }
        if (flags->several) {
            keep_pipes(state, flags);
        }
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

const struct argp cli_input_argp = {.options = OPTIONS, .parser = parse, .args_doc = "[FILE...]"};

void cli_input_free(cli_input_t *input)
{
    for (size_t i = 0; i < input->made_paths.count; i++) {
        free((void *)input->made_paths.items[i]);
    }
    cli_strings_t *lists[] = {&input->made_paths, &input->files,   &input->load,    &input->tasks,
                              &input->samples,    &input->symbols, &input->overlay, &input->set,
                              &input->save,       &input->print};
    for (size_t i = 0; i < sizeof lists / sizeof(cli_strings_t *); i++) {
        free(lists[i]->items);
        *lists[i] = (cli_strings_t){0};
    }
}
