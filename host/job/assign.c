/* Registers and memory by name: set before a run, and inspected after it. */
#include "host/formats/text.h"
#include "host/job/job.h"
#include "host/job/queue.h"

#include <rcpsim/isa.h>
#include <rcpsim/util/bytes.h>

#include <ctype.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { LANES = 8, SCALARS = 32 };

typedef struct {
    bool is_register, is_cop0;
    uint32_t place; /* an offset in rcpsim_rsp_registers_t, a COP0 register, or an address */
    uint32_t width, count;
    bool count_is_given;
    uint64_t mask; /* its bit for rcpsim_job_set_registers */
} named_place_t;

static named_place_t register_target(size_t offset, uint32_t width, uint32_t count, uint64_t mask)
{
    return (named_place_t){true, false, (uint32_t)offset, width, count, true, mask};
}

static named_place_t target_of(const rcpsim_named_register_t *named)
{
    size_t index = named->index, lane = named->first_lane;
    switch (named->bank) {
    case RCPSIM_BANK_SCALAR:
        return register_target(offsetof(rcpsim_rsp_registers_t, scalar) + 4 * index, 4, 1,
                               1ULL << index);
    case RCPSIM_BANK_ROW:
        if (index >= RCPSIM_ROW_ACC_HIGH) {
            lane += LANES * (index - RCPSIM_ROW_ACC_HIGH);
            return register_target(offsetof(rcpsim_rsp_registers_t, accumulator) + 2 * lane, 2,
                                   named->lane_count, 0);
        }
        return register_target(offsetof(rcpsim_rsp_registers_t, vector) +
                                   2 * (LANES * index + lane),
                               2, named->lane_count, 1ULL << (SCALARS + index));
    case RCPSIM_BANK_FLAGS: {
        static const size_t offsets[] = {offsetof(rcpsim_rsp_registers_t, vco),
                                         offsetof(rcpsim_rsp_registers_t, vcc),
                                         offsetof(rcpsim_rsp_registers_t, vce)};
        return register_target(offsets[index], index == 2 ? 1 : 2, 1, 0);
    }
    default:
        return (named_place_t){
            .is_register = true, .is_cop0 = true, .place = index, .width = 4, .count = 1};
    }
}

static rcpsim_result_t check_fits(const named_place_t *target, const char *text,
                                  rcpsim_error_t *error)
{
    if (!target->is_register && !memory_holds(target->place, target->width * target->count)) {
        return BAD_ARGUMENT(error, "%s: out of range: " MEMORY_RANGES, text);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t find_target(const rcpsim_job_t *job, const char *text, named_place_t *target,
                                   rcpsim_error_t *error)
{
    rcpsim_named_register_t named;
    rcpsim_place_t routine;
    bool in_routine = job->kind == RCPSIM_JOB_CALL &&
                      rcpsim_symbols_locate(job->symbols, job->pc, RCPSIM_NO_ORIGIN, &routine);
    switch (rcpsim_symbols_find_register(job->symbols, in_routine ? &routine : NULL,
                                         RCPSIM_REACH_ROUTINE, text, &named, error)) {
    case RCPSIM_LOOKUP_FOUND: *target = target_of(&named); return RCPSIM_OK;
    case RCPSIM_LOOKUP_UNCLEAR: return RCPSIM_ERROR_ARGUMENT;
    case RCPSIM_LOOKUP_UNKNOWN: break;
    }
    char where[2 * LIMIT_NAME_BYTES];
    snprintf(where, sizeof where, "%s", text);
    *target = (named_place_t){.width = 4, .count = 1};
    char *shape = strchr(where, ':');
    if (shape) {
        *shape++ = 0;
        size_t digits = strspn(shape, "0123456789");
        static const char WIDTHS[] = "bh w";
        const char *letter = strchr(WIDTHS, shape[digits] ? tolower((uint8_t)shape[digits]) : 'w');
        unsigned long count = digits ? strtoul(shape, NULL, 10) : 1;
        if (!letter || *letter == ' ' || strlen(shape) > digits + 1 || count == 0 ||
            count > RCPSIM_VALUES_MAX) {
            return BAD_ARGUMENT(error,
                                "%s: after the colon, expected a count from 1 to %d, or b, h or w, "
                                "or both",
                                text, RCPSIM_VALUES_MAX);
        }
        *target = (named_place_t){.width = (uint32_t)(letter - WIDTHS) + 1,
                                  .count = (uint32_t)count,
                                  .count_is_given = digits > 0};
    }
    if (rcpsim_job_address(job, where, &target->place, NULL) != RCPSIM_OK) {
        return BAD_ARGUMENT(error, "\"%s\" is not a register, an address or a symbol", where);
    }
    return check_fits(target, text, error);
}

/* Item `index` of a register, in the host's byte order. */
static uint8_t *register_item(rcpsim_rsp_registers_t *registers, const named_place_t *target,
                              uint32_t index)
{
    return (uint8_t *)registers + target->place + (size_t)index * target->width;
}

static void write_item(rcpsim_job_t *job, const named_place_t *target, uint32_t index,
                       uint32_t value)
{
    if (!target->is_register) {
        uint8_t bytes[4];
        store_be32(bytes, value);
        uint32_t address = target->place + index * target->width;
        memory_write(job->memory, address, bytes + 4 - target->width, target->width);
        job_take(job, address, target->width);
        return;
    }
    uint8_t *item = register_item(&job->registers, target, index);
    if (target->width == 4) {
        memcpy(item, &value, sizeof value);
    } else if (target->width == 2) {
        memcpy(item, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
    } else {
        *item = (uint8_t)value;
    }
}

static uint32_t read_item(const rcpsim_console_t *console, rcpsim_rsp_registers_t *registers,
                          const named_place_t *target, uint32_t index)
{
    if (!target->is_register) {
        uint8_t bytes[4] = {0};
        rcpsim_console_read(console, target->place + index * target->width,
                            bytes + 4 - target->width, target->width, NULL);
        return load_be32(bytes);
    }
    if (target->is_cop0) {
        return rcpsim_console_peek(console, target->place);
    }
    union {
        uint32_t word;
        uint16_t half;
        uint8_t byte;
    } item = {0};
    memcpy(&item, register_item(registers, target, index), target->width);
    return target->width == 4 ? item.word : target->width == 2 ? item.half : item.byte;
}

static rcpsim_result_t read_list(const rcpsim_job_t *job, const char *flag, const char *set,
                                 const char *list, rcpsim_values_t *values, rcpsim_error_t *error)
{
    for (const char *at = list;; at++) {
        char item[2 * LIMIT_NAME_BYTES];
        size_t length = strcspn(at, ",");
        snprintf(item, sizeof item, "%.*s", (int)length, at);
        uint32_t value;
        if (!job_value(job, text_trim(item), &value)) {
            return BAD_ARGUMENT(error, "%s %s: \"%s\" is not a number or a symbol", flag, set,
                                item);
        }
        uint32_t bits = 8 * values->width;
        if (bits < 32 && value >> bits != 0 && ~value >> (bits - 1) != 0) {
            return BAD_ARGUMENT(error, "%s %s: %s does not fit in %u bits", flag, set, item, bits);
        }
        if (values->count == RCPSIM_VALUES_MAX) {
            return OVER_LIMIT(error, "%s takes at most %d values", flag, RCPSIM_VALUES_MAX);
        }
        values->items[values->count++] = value & UINT32_MAX >> (32 - bits);
        at += length;
        if (!*at) {
            return RCPSIM_OK;
        }
    }
}

/* Reads "WHAT=VALUE,...", and gives a value for each item of the target. */
static rcpsim_result_t read_assignment(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                       const char *flag, const char *text, named_place_t *target,
                                       rcpsim_values_t *values, rcpsim_error_t *error)
{
    const char *equals = strchr(text, '=');
    if (!equals) {
        return BAD_ARGUMENT(error, "%s %s: expected REGISTER=VALUE or ADDR=VALUE,...", flag, text);
    }
    char name[2 * LIMIT_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(equals - text), text);
    TRY(find_target(job, name, target, error));
    *values = (rcpsim_values_t){.width = target->width};
    TRY(read_list(job, flag, text, equals + 1, values, error));
    if (!target->count_is_given) {
        target->count = values->count;
    } else if (values->count != 1 && values->count != target->count) {
        return BAD_ARGUMENT(error, "%s %s: it holds %u, and %u values are given", flag, text,
                            target->count, values->count);
    }
    while (values->count < target->count) {
        values->items[values->count++] = values->items[0];
    }
    if (!target->is_register) {
        target->place = queue_home_of(job->queue, console, name, target->place);
    }
    return check_fits(target, text, error);
}

static rcpsim_result_t apply_set(rcpsim_job_t *job, const char *set, rcpsim_error_t *error)
{
    named_place_t target;
    rcpsim_values_t values;
    TRY(read_assignment(job, NULL, "--set", set, &target, &values, error));
    if (target.is_cop0) {
        return BAD_ARGUMENT(error, "--set %s: only a program can set a COP0 register", set);
    }
    if (target.mask == 1) {
        return BAD_ARGUMENT(error, "--set %s: register 0 is always zero", set);
    }
    for (uint32_t i = 0; i < target.count; i++) {
        write_item(job, &target, i, values.items[i]);
    }
    job->set_registers |= target.mask;
    return RCPSIM_OK;
}

rcpsim_result_t job_apply_sets(opener_t *opener)
{
    for (size_t i = 0; i < opener->input->set.count; i++) {
        TRY(apply_set(opener->job, opener->input->set.items[i], opener->error));
    }
    return RCPSIM_OK;
}

static void read_target(const rcpsim_console_t *console, const named_place_t *target,
                        rcpsim_values_t *values)
{
    *values = (rcpsim_values_t){.width = target->width, .count = target->count};
    if (console) {
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(console, &registers);
        for (uint32_t i = 0; i < target->count; i++) {
            values->items[i] = read_item(console, &registers, target, i);
        }
    }
}

rcpsim_result_t rcpsim_job_inspect(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                   const char *text, rcpsim_values_t *values, rcpsim_error_t *error)
{
    named_place_t target;
    TRY(find_target(job, text, &target, error));
    if (!target.is_register) {
        target.place = queue_home_of(job->queue, console, text, target.place);
    }
    read_target(console, &target, values);
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_job_expect(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                  const char *text, rcpsim_values_t *expected,
                                  rcpsim_values_t *actual, rcpsim_error_t *error)
{
    named_place_t target;
    TRY(read_assignment(job, console, "--expect", text, &target, expected, error));
    read_target(console, &target, actual);
    return RCPSIM_OK;
}
