/* Every loader. The first byte chooses one and its variant, and the rest is its file. */
#include "tests/fuzz/fuzz.h"

#include <rcpsim/capture.h>

#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

/* seeds.py has the same list. */
enum {
    ANY,
    UCODE,
    SYMBOLS,
    LISTING,
    COMMANDS,
    OVERLAY,
    CAPTURE_BODY,
    FLAG,
    PROGRAM,
    STATE,
    ROUTES
};
enum { CYCLES = 2000, STATE_RDRAM_OFFSET = 0x75C, STATE_RDRAM_BYTES = 4 << 20 };

static void query_symbols(const rcpsim_symbols_t *symbols, bool read_sources)
{
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        for (uint32_t offset = 0; offset < overlay->size; offset += 4 + offset / 32 * 4) {
            rcpsim_place_t place;
            rcpsim_symbol_t symbol;
            if (!rcpsim_symbols_locate_in(symbols, i, offset, &place) ||
                place.pc >= RCPSIM_SP_MEMORY_SIZE) {
                abort();
            }
            (void)*(const volatile uint8_t *)(overlay->code + offset + 3);
            /* Only from the scratch folder. */
            if (read_sources && place.file && !strchr(place.file, '/')) {
                rcpsim_symbols_source(symbols, place.file, place.line);
            }
            if (place.label && offset == 0) {
                rcpsim_symbols_find_code(symbols, place.label, &place);
            }
            rcpsim_symbols_at_dmem(symbols, offset, &symbol);
            rcpsim_symbols_at_rdram(symbols, 0x100000 + offset, &symbol);
        }
    }
}

static void try_input(rcpsim_input_t input, const char *inspect)
{
    rcpsim_job_t *job;
    rcpsim_error_t error = {0};
    input.max_cycles = CYCLES;
    if (rcpsim_job_open(&input, &job, &error) != RCPSIM_OK) {
        if (!error.message[0]) {
            abort();
        }
        return;
    }
    if (inspect) {
        rcpsim_values_t values;
        rcpsim_job_inspect(job, NULL, inspect, &values, NULL);
    }
    query_symbols(rcpsim_job_symbols(job), input.ucode.listing != NULL);
    fuzz_run(job);
    if (input.fifo_size || rcpsim_job_kind(job) == RCPSIM_JOB_SCRIPT) {
        rcpsim_capture_job(job, "capture", NULL);
    }
    rcpsim_job_close(job);
}

/* The checksum would stop nearly every change, so the body is packed here. */
static void write_capture(const uint8_t *body, size_t size)
{
    uLongf packed = compressBound(size);
    uint8_t *file = malloc(16 + packed);
    if (!file || compress2(file + 16, &packed, body, size, Z_NO_COMPRESSION) != Z_OK) {
        abort();
    }
    static const uint8_t HEADER[12] = {'R', 'C', 'P', 'C', 'A', 'P', '\r', '\n', 0, 0, 0, 2};
    memcpy(file, HEADER, sizeof HEADER);
    memcpy(file + sizeof HEADER, &(uint32_t){htobe32((uint32_t)size)}, 4);
    fuzz_write("input", file, 16 + packed);
    free(file);
}

/* A Project64 state with the bytes at the start of RDRAM, and their first 64 as the task in DMEM.
 */
static void write_state(const uint8_t *bytes, size_t size)
{
    uint8_t task[RCPSIM_TASK_SIZE] = {0};
    memcpy(task, bytes, size < sizeof task ? size : sizeof task);
    FILE *file = fopen(fuzz_write("input", "\xC8\xA6\xD8\x23\0\0\x40", 8), "r+b");
    if (!file) {
        abort();
    }
    fseek(file, STATE_RDRAM_OFFSET, SEEK_SET);
    fwrite(bytes, 1, size, file);
    fseek(file, STATE_RDRAM_OFFSET + STATE_RDRAM_BYTES + 0xFC0, SEEK_SET);
    fwrite(task, 1, sizeof task, file);
    fseek(file, RCPSIM_SP_MEMORY_SIZE - 1, SEEK_CUR);
    fputc(0, file);
    fclose(file);
}

static void write_dump(const uint8_t *bytes, size_t size)
{
    if (truncate(fuzz_write("input", bytes, size), STATE_RDRAM_BYTES) != 0) {
        abort();
    }
}

static void try_flag(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    const char *program[] = {FIXTURE("program.elf")};
    const char *sets[] = {text};
    rcpsim_ucode_files_t painter = {.code = FIXTURE("painter.elf")};
    try_input((rcpsim_input_t){.ucode = painter, .call = "scale", .set = {sets, 1}}, text);
    try_input((rcpsim_input_t){.ucode = painter, .call = text}, text);
    try_input((rcpsim_input_t){.files = {program, 1}, .rdp = text}, text);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0) {
        return 0;
    }
    bool variant = *bytes / ROUTES % 2;
    int route = *bytes++ % ROUTES;
    const char *path =
        fuzz_write(route == COMMANDS && variant ? "input.bin" : "input", bytes, --size);
    rcpsim_strings_t file = {&path, 1};
    static const uint8_t CODE[0x1100] = {0};
    static const char QUEUE[] = "0x10000000 1\n0x11001000\nsleep\n0x01000000\n";
    const char *overlays[] = {FIXTURE("queue.elf"), FIXTURE("queue-second.elf")};
    switch (route) {
    case UCODE:
        try_input((rcpsim_input_t){.ucode.code = path, .call = "leave_marker"}, NULL);
        try_input((rcpsim_input_t){.ucode = {.code = path, .data = variant ? path : NULL},
                                   .dl = "0x1000"},
                  NULL);
        break;
    case SYMBOLS:
    case LISTING: {
        rcpsim_input_t input = {.ucode.code = fuzz_write("code", CODE, sizeof CODE), .pc = "0x80"};
        *(route == SYMBOLS ? &input.ucode.symbols : &input.ucode.listing) = path;
        try_input(input, NULL);
        input.ucode.code = NULL;
        try_input(input, NULL);
        break;
    }
    case COMMANDS:
        try_input((rcpsim_input_t){.queue = path, .overlay = {overlays, 2}}, NULL);
        break;
    case OVERLAY:
        try_input(
            (rcpsim_input_t){.queue = fuzz_write("queue", QUEUE, strlen(QUEUE)), .overlay = file},
            NULL);
        break;
    case FLAG: try_flag(bytes, size); break;
    case PROGRAM: try_input((rcpsim_input_t){.files = file, .dl = "frame"}, NULL); break;
    case CAPTURE_BODY:
        write_capture(bytes, size);
        try_input((rcpsim_input_t){.files = file,
                                   .ucode.code = variant ? FIXTURE("painter.elf") : NULL,
                                   .fifo_size = variant ? 0x800 : 0},
                  NULL);
        break;
    case STATE:
        (variant ? write_dump : write_state)(bytes, size);
        try_input((rcpsim_input_t){.files = file}, NULL);
        break;
    default: try_input((rcpsim_input_t){.files = file}, NULL);
    }
    return 0;
}
