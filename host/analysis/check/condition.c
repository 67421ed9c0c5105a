/* Evaluates conditions, in 32-bit arithmetic that wraps. */
#include "host/analysis/check/condition.h"

#include <rcpsim/isa.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t value;
    bool is_lane; /* so that it equals 0xFFFF as well as -1 */
} condition_value_t;

static uint32_t load(const rcpsim_console_t *console, uint32_t address, int32_t signed_size)
{
    uint32_t size = (uint32_t)abs(signed_size), value = 0;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t byte = 0;
        rcpsim_console_read(console, RCPSIM_DMEM + (address + i) % RCPSIM_SP_MEMORY_SIZE, &byte, 1,
                            NULL);
        value = value << 8 | byte;
    }
    uint32_t sign = signed_size < 0 ? 1u << (8 * size - 1) : 0;
    return (value ^ sign) - sign;
}

static uint32_t read_vector_unit(const rcpsim_console_t *console, const condition_step_t *step)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    if (step->operation == STEP_LANE) {
        uint32_t row = step->value / 8;
        const uint16_t *lanes = row < RCPSIM_ROW_ACC_HIGH
                                    ? registers.vector[row]
                                    : registers.accumulator[row - RCPSIM_ROW_ACC_HIGH];
        return (uint32_t)(int16_t)lanes[step->value % 8];
    }
    return step->value == 0 ? registers.vco : step->value == 1 ? registers.vcc : registers.vce;
}

static bool equal(condition_value_t a, condition_value_t b)
{
    return a.value == b.value || (a.is_lane && (a.value & 0xFFFF) == b.value) ||
           (b.is_lane && (b.value & 0xFFFF) == a.value);
}

static uint32_t combine(uint8_t operation, condition_value_t left, condition_value_t right)
{
    uint32_t a = left.value, b = right.value;
    int64_t signed_a = (int32_t)a, signed_b = (int32_t)b;
    switch (operation) {
    case STEP_MULTIPLY: return a * b;
    case STEP_DIVIDE: return signed_b ? (uint32_t)(signed_a / signed_b) : 0;
    case STEP_REMAINDER: return signed_b ? (uint32_t)(signed_a % signed_b) : 0;
    case STEP_ADD: return a + b;
    case STEP_SUBTRACT: return a - b;
    case STEP_SHIFT_LEFT: return b < 32 ? a << b : 0;
    case STEP_SHIFT_RIGHT: return b < 32 ? a >> b : 0;
    case STEP_LESS: return signed_a < signed_b;
    case STEP_AT_MOST: return signed_a <= signed_b;
    case STEP_MORE: return signed_a > signed_b;
    case STEP_AT_LEAST: return signed_a >= signed_b;
    case STEP_EQUAL: return equal(left, right);
    case STEP_UNEQUAL: return !equal(left, right);
    case STEP_AND: return a & b;
    case STEP_XOR: return a ^ b;
    case STEP_OR: return a | b;
    case STEP_BOTH: return a && b;
    default: return a || b;
    }
}

static void add_reading(const condition_t *condition, const condition_step_t *step, uint32_t value,
                        char *readings, size_t size)
{
    char reading[CONDITION_TEXT_MAX + 32];
    int length = snprintf(reading, sizeof reading, "%.*s = %d", step->length,
                          condition->text + step->start, (int32_t)value);
    if (value > 9) {
        snprintf(reading + length, sizeof reading - length, " (0x%X)",
                 step->operation == STEP_LANE ? value & 0xFFFF : value);
    }
    size_t used = strlen(readings);
    if (!strstr(readings, reading)) {
        snprintf(readings + used, size - used, "%s%s", used ? ", " : "", reading);
    }
}

bool condition_holds(const condition_t *condition, const rcpsim_console_t *console, char *readings,
                     size_t size)
{
    /* Two spare entries below, so that every step can look at two. */
    condition_value_t stack[CONDITION_STEPS_MAX + 2] = {0};
    condition_value_t *top = stack + 1;
    for (uint32_t i = 0; i < condition->count; i++) {
        const condition_step_t *step = &condition->steps[i];
        uint32_t value = top->value;
        switch (step->operation) {
        case STEP_NUMBER: value = step->value; break;
        case STEP_SCALAR: value = rcpsim_console_scalar(console, step->value); break;
        case STEP_LANE:
        case STEP_FLAGS: value = read_vector_unit(console, step); break;
        case STEP_COP0: value = rcpsim_console_peek(console, step->value); break;
        case STEP_LOAD: value = load(console, value, (int32_t)step->value); break;
        case STEP_NEGATE: value = 0 - value; break;
        case STEP_NOT: value = !value; break;
        case STEP_COMPLEMENT: value = ~value; break;
        default: value = combine(step->operation, top[-1], top[0]); break;
        }
        top += (step->operation < STEP_LOAD) - (step->operation >= STEP_FIRST_BINARY);
        *top = (condition_value_t){value, step->operation == STEP_LANE};
        if (readings && step->operation != STEP_NUMBER && step->operation <= STEP_LOAD) {
            add_reading(condition, step, value, readings, size);
        }
    }
    return top->value != 0;
}
