/* Conditions over registers and DMEM, written as in C. docs/checks.md gives the language. */
#pragma once

#include <rcpsim/symbols.h>

#define CONDITION_STEPS_MAX 96
#define CONDITION_TEXT_MAX 400

typedef struct {
    uint8_t operation;
    uint16_t start, length; /* the step's own text, for those that read the machine */
    uint32_t value;
} condition_step_t;

/* A program for a stack machine. */
typedef struct {
    char text[CONDITION_TEXT_MAX + 1];
    uint32_t count;
    condition_step_t steps[CONDITION_STEPS_MAX];
} condition_t;

enum {
    STEP_NUMBER,
    STEP_SCALAR,
    STEP_LANE, /* 8 x row + lane */
    STEP_FLAGS,
    STEP_COP0,
    STEP_LOAD, /* its size, negative if signed */
    STEP_NEGATE,
    STEP_NOT,
    STEP_COMPLEMENT,
    STEP_FIRST_BINARY,
    STEP_MULTIPLY = STEP_FIRST_BINARY,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_LESS,
    STEP_AT_MOST,
    STEP_MORE,
    STEP_AT_LEAST,
    STEP_EQUAL,
    STEP_UNEQUAL,
    STEP_AND,
    STEP_XOR,
    STEP_OR,
    STEP_BOTH,
    STEP_EITHER,
};

/* `symbols` may be NULL, and so may `place`, at which aliases are read. The error says what is
 * wrong, without repeating the text. */
rcpsim_result_t condition_parse(const char *text, const rcpsim_symbols_t *symbols,
                                const rcpsim_place_t *place, condition_t *condition,
                                rcpsim_error_t *error);
/* With `readings`, also lists there the values that it read, as "t0 = 0x10, u8[flag] = 0". */
bool condition_holds(const condition_t *condition, const rcpsim_console_t *console, char *readings,
                     size_t size);
