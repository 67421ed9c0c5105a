#include "host/formats/capture_file.h"

#include "host/formats/task_search.h"

#include <rcpsim/util/bytes.h>

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { PICTURE_BYTES = 5, PICTURE_SIDES = 0x1000 };
enum {
    VERSION = 2,
    MARK_BYTES = 8,
    VERSION_OFFSET = 8,
    BODY_SIZE_OFFSET = 12,
    HEADER_BYTES = 16,
    RECORD_HEADER_BYTES = 12,
    STEP_HEADER_BYTES = 24,
    LANES = 8,
    REGISTER_BYTES = 32 * 4 + (32 + 3) * LANES * 2 + 3 * 2,
};

/* The line end shows a copy that was damaged as text. */
static const char MARK[MARK_BYTES] = "RCPCAP\r\n";

bool capture_recognise(const file_t *file)
{
    return file_starts_with(file, "RCPCAP");
}

uint32_t step_size(const cpu_step_t *step)
{
    if (step->kind != STEP_MEMORY) {
        return step_has_task(step) ? RCPSIM_TASK_SIZE : 0;
    }
    uint32_t halves = (step->target + step->value + 1) / 2 - step->target / 2;
    return step->value + (step->target < RCPSIM_RDRAM_SIZE ? halves : 0);
}

rcpsim_result_t script_add(cpu_script_t *script, cpu_step_t step, uint8_t **bytes,
                           rcpsim_error_t *error)
{
    if (script->count == LIMIT_STEPS || script->size > LIMIT_FILE_BYTES) {
        return OVER_LIMIT(error, "a capture takes at most %d steps and %d MiB", LIMIT_STEPS,
                          LIMIT_FILE_BYTES >> 20);
    }
    if (!array_grow(&script->steps, script->count, sizeof step) ||
        !array_reserve(&script->bytes, script->size, step_size(&step) + 1, 1)) {
        return NO_MEMORY(error);
    }
    step.offset = (uint32_t)script->size;
    *bytes = script->bytes + step.offset;
    script->steps[script->count++] = step;
    script->size += step_size(&step);
    return RCPSIM_OK;
}

void script_free(cpu_script_t *script)
{
    free(script->steps);
    free(script->bytes);
    *script = (cpu_script_t){0};
}

/* Copies the registers to their record, or from it. */
static void convert_registers(rcpsim_rsp_registers_t *registers, uint8_t *bytes, bool store)
{
    for (size_t i = 0; i < 32; i++, bytes += 4) {
        if (store) {
            store_be32(bytes, registers->scalar[i]);
        }
        registers->scalar[i] = load_be32(bytes);
    }
    uint16_t vce = registers->vce;
    uint16_t *flags[] = {&registers->vco, &registers->vcc, &vce};
    for (size_t i = 0; i < (32 + 3) * LANES + 3; i++, bytes += 2) {
        size_t row = i / LANES;
        uint16_t *half = row < 32       ? &registers->vector[row][i % LANES]
                         : row < 32 + 3 ? &registers->accumulator[row - 32][i % LANES]
                                        : flags[i % LANES];
        if (store) {
            store_be16(bytes, *half);
        }
        *half = load_be16(bytes);
    }
    registers->vce = (uint8_t)vce;
    registers->scalar[0] = 0;
}

static bool read_step(uint32_t kind, const uint8_t *bytes, uint32_t size, cpu_script_t *script)
{
    if (size < STEP_HEADER_BYTES || kind < STEP_MEMORY || kind > STEP_RESUME) {
        return false;
    }
    cpu_step_t step = {load_be64(bytes),
                       load_be32(bytes + 8),
                       load_be32(bytes + 12),
                       (step_kind_t)kind,
                       .target = load_be32(bytes + 16),
                       .value = load_be32(bytes + 20)};
    uint8_t *room;
    if (step.cycle > INT64_MAX || (step.status & ~STEP_STATUS_BITS) ||
        (kind == STEP_MEMORY && !memory_holds(step.target, step.value)) ||
        (kind == STEP_REGISTER && step.target >= RCPSIM_REGISTER_COUNT) ||
        size - STEP_HEADER_BYTES != step_size(&step) ||
        script_add(script, step, &room, NULL) != RCPSIM_OK) {
        return false;
    }
    memcpy(room, bytes + STEP_HEADER_BYTES, size - STEP_HEADER_BYTES);
    return true;
}

static bool read_record(const uint8_t *tag, uint32_t address, uint8_t *bytes, uint32_t size,
                        memory_t *memory, capture_state_t *state)
{
    if (memcmp(tag, "TASK", 4) == 0 && size == RCPSIM_TASK_SIZE) {
        state->task = task_decode(bytes);
        return true;
    }
    if (memcmp(tag, "REGS", 4) == 0 && size == REGISTER_BYTES) {
        convert_registers(&state->registers, bytes, false);
        return true;
    }
    if (memcmp(tag, "RDPS", 4) == 0 && size > 0 && size <= sizeof state->rdp.bytes) {
        memcpy(state->rdp.bytes, bytes, size);
        state->rdp.size = size;
        return true;
    }
    if (memcmp(tag, "STEP", 4) == 0) {
        return read_step(address, bytes, size, &state->script);
    }
    if (memcmp(tag, "show", 4) == 0 && size == PICTURE_BYTES) {
        state->picture =
            (rcpsim_image_t){address, load_be16(bytes) % PICTURE_SIDES,
                             load_be16(bytes + 2) % PICTURE_SIDES, .size = bytes[4] & 3};
        state->picture.width *= state->picture.height != 0;
    }
    /* A note, which has no bearing on the replay. */
    if (tag[0] >= 'a' && tag[0] <= 'z') {
        return true;
    }
    if (memcmp(tag, "HIDN", 4) == 0 && address % 2 == 0 && address < RCPSIM_RDRAM_SIZE &&
        size <= MEMORY_HIDDEN_BYTES - address / 2) {
        for (uint32_t i = 0; i < size; i++) {
            memory->hidden[address / 2 + i] = bytes[i] & 3;
        }
        memory->has_hidden = true;
        return true;
    }
    return memcmp(tag, "DATA", 4) == 0 && memory_write(memory, address, bytes, size);
}

static bool read_records(uint8_t *body, size_t body_size, memory_t *memory, capture_state_t *state)
{
    bool has_task = body_size >= RECORD_HEADER_BYTES && memcmp(body, "TASK", 4) == 0;
    for (size_t at = 0; at < body_size;) {
        if (body_size - at < RECORD_HEADER_BYTES) {
            return false;
        }
        uint8_t *record = body + at;
        uint32_t size = load_be32(record + 8);
        at += RECORD_HEADER_BYTES;
        if (size > body_size - at ||
            !read_record(record, load_be32(record + 4), body + at, size, memory, state)) {
            return false;
        }
        at += size;
    }
    return has_task != (state->script.count > 0);
}

rcpsim_result_t capture_decode(const file_t *file, memory_t *memory, capture_state_t *state,
                               rcpsim_error_t *error)
{
    *state = (capture_state_t){0};
    if (file->size < HEADER_BYTES) {
        return BAD_FORMAT(error, "%s: the capture is truncated", file->path);
    }
    if (memcmp(file->bytes, MARK, MARK_BYTES) != 0) {
        return BAD_FORMAT(error, "%s: the capture is damaged, as if it had been copied as text",
                          file->path);
    }
    uint32_t version = load_be32(file->bytes + VERSION_OFFSET);
    if (version == 0 || version > VERSION) {
        return BAD_FORMAT(error, "%s: the capture is of version %u, and this rcpsim reads up to %d",
                          file->path, version, VERSION);
    }
    uint32_t claimed = load_be32(file->bytes + BODY_SIZE_OFFSET);
    if (claimed > LIMIT_UNPACKED_BYTES) {
        return OVER_LIMIT(error, "%s: unpacks to more than %d MiB", file->path,
                          LIMIT_UNPACKED_BYTES >> 20);
    }
    uint8_t *body = malloc(claimed + 1);
    if (!body) {
        return NO_MEMORY(error);
    }
    uLongf size = claimed;
    bool whole =
        uncompress(body, &size, file->bytes + HEADER_BYTES, file->size - HEADER_BYTES) == Z_OK &&
        size == claimed && read_records(body, size, memory, state);
    free(body);
    return whole ? RCPSIM_OK
                 : BAD_FORMAT(error, "%s: the capture is truncated or damaged", file->path);
}

static void write_header(FILE *body, const char tag[4], uint32_t address, uint32_t size)
{
    uint8_t header[RECORD_HEADER_BYTES];
    memcpy(header, tag, 4);
    store_be32(header + 4, address);
    store_be32(header + 8, size);
    fwrite(header, 1, sizeof header, body);
}

static void write_record(FILE *body, const char tag[4], uint32_t address, const void *bytes,
                         uint32_t size)
{
    write_header(body, tag, address, size);
    fwrite(bytes, 1, size, body);
}

static void write_step(FILE *body, const cpu_script_t *script, const cpu_step_t *step)
{
    uint8_t header[STEP_HEADER_BYTES];
    store_be64(header, step->cycle);
    store_be32(header + 8, step->full_syncs);
    store_be32(header + 12, step->status);
    store_be32(header + 16, step->target);
    store_be32(header + 20, step->value);
    write_header(body, "STEP", step->kind, sizeof header + step_size(step));
    fwrite(header, 1, sizeof header, body);
    fwrite(script->bytes + step->offset, 1, step_size(step), body);
}

static void write_records(FILE *body, const memory_t *memory, const capture_state_t *state)
{
    uint8_t bytes[REGISTER_BYTES];
    if (state->script.count == 0) {
        task_encode(&state->task, bytes);
        write_record(body, "TASK", 0, bytes, RCPSIM_TASK_SIZE);
    }
    if (state->rdp.size) {
        write_record(body, "RDPS", 0, state->rdp.bytes, (uint32_t)state->rdp.size);
    }
    if (state->picture.width) {
        store_be16(bytes, (uint16_t)state->picture.width);
        store_be16(bytes + 2, (uint16_t)state->picture.height);
        bytes[4] = state->picture.size;
        write_record(body, "show", state->picture.address, bytes, PICTURE_BYTES);
    }
    rcpsim_rsp_registers_t registers = state->registers;
    convert_registers(&registers, bytes, true);
    if (!all_zero(bytes, sizeof bytes)) {
        write_record(body, "REGS", 0, bytes, sizeof bytes);
    }
    for (uint32_t at = 0, size; region_next(&memory->loaded, &at, &size); at += size) {
        write_record(body, "DATA", at, memory->rdram + at, size);
        if (!all_zero(memory->hidden + at / 2, size / 2)) {
            write_record(body, "HIDN", at, memory->hidden + at / 2, size / 2);
        }
    }
    for (uint32_t at = 0, size; memory_next_sp_run(memory, &at, &size); at += size) {
        write_record(body, "DATA", RCPSIM_DMEM + at, memory->sp + at, size);
    }
    for (size_t i = 0; i < state->script.count; i++) {
        write_step(body, &state->script, &state->script.steps[i]);
    }
}

rcpsim_result_t capture_encode(const memory_t *memory, const capture_state_t *state,
                               uint8_t **bytes, size_t *size, rcpsim_error_t *error)
{
    char *body = NULL;
    size_t body_size = 0;
    FILE *stream = open_memstream(&body, &body_size);
    if (!stream) {
        return NO_MEMORY(error);
    }
    write_records(stream, memory, state);
    bool written = !ferror(stream);
    written &= fclose(stream) == 0;
    if (body_size > LIMIT_UNPACKED_BYTES) {
        free(body);
        return OVER_LIMIT(error, "the capture would unpack to more than %d MiB",
                          LIMIT_UNPACKED_BYTES >> 20);
    }
    uLongf packed_size = compressBound(body_size);
    uint8_t *file = written ? malloc(HEADER_BYTES + packed_size) : NULL;
    written =
        file && compress(file + HEADER_BYTES, &packed_size, (uint8_t *)body, body_size) == Z_OK;
    free(body);
    if (!written) {
        free(file);
        return NO_MEMORY(error);
    }
    memcpy(file, MARK, MARK_BYTES);
    store_be32(file + VERSION_OFFSET, VERSION);
    store_be32(file + BODY_SIZE_OFFSET, (uint32_t)body_size);
    *bytes = file;
    *size = HEADER_BYTES + packed_size;
    return RCPSIM_OK;
}
