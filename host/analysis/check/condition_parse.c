/* Turns a condition into steps, by the shunting-yard method. */
#include "host/analysis/check/condition.h"

#include <rcpsim/isa.h>
#include <rcpsim/util/array.h>

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PRECEDENCE_BRACKET = 0, PRECEDENCE_PREFIX = 11 };

typedef struct {
    condition_step_t step;
    uint8_t precedence;
    char closer; /* of a bracket */
} pending_operator_t;

typedef struct {
    condition_t *condition;
    const rcpsim_symbols_t *symbols;
    const rcpsim_place_t *place;
    rcpsim_error_t *error;
    const char *next;
    bool wants_operand;
    /* Each takes at least a character, so the text's limit is theirs too. */
    pending_operator_t pending[CONDITION_TEXT_MAX];
    uint32_t pending_count;
} condition_parser_t;

/* Longer spellings first. Unlike C's, the bitwise operators bind tighter than comparisons, so that
 * `t0 & 7 == 0` means what it seems to. */
static const struct {
    const char *text;
    uint8_t operation, precedence;
} binary_operators[] = {
    {"||", STEP_EITHER, 1},     {"&&", STEP_BOTH, 2},        {"==", STEP_EQUAL, 3},
    {"!=", STEP_UNEQUAL, 3},    {"<=", STEP_AT_MOST, 4},     {">=", STEP_AT_LEAST, 4},
    {"<<", STEP_SHIFT_LEFT, 8}, {">>", STEP_SHIFT_RIGHT, 8}, {"<", STEP_LESS, 4},
    {">", STEP_MORE, 4},        {"|", STEP_OR, 5},           {"^", STEP_XOR, 6},
    {"&", STEP_AND, 7},         {"+", STEP_ADD, 9},          {"-", STEP_SUBTRACT, 9},
    {"*", STEP_MULTIPLY, 10},   {"/", STEP_DIVIDE, 10},      {"%", STEP_REMAINDER, 10},
};

static rcpsim_result_t expected(const condition_parser_t *parser, const char *what)
{
    if (!*parser->next) {
        return rcpsim_fail(parser->error, RCPSIM_ERROR_ARGUMENT, "it ends where %s should be",
                           what);
    }
    return rcpsim_fail(parser->error, RCPSIM_ERROR_ARGUMENT, "%s should be at '%s'", what,
                       parser->next);
}

static uint16_t position(const condition_parser_t *parser)
{
    return (uint16_t)(parser->next - parser->condition->text);
}

/* Past the limit it only counts. */
static void emit(condition_parser_t *parser, condition_step_t step)
{
    condition_t *condition = parser->condition;
    step.length = position(parser) - step.start;
    if (condition->count++ < CONDITION_STEPS_MAX) {
        condition->steps[condition->count - 1] = step;
    }
}

static void emit_pending(condition_parser_t *parser, uint8_t least_precedence)
{
    while (parser->pending_count &&
           parser->pending[parser->pending_count - 1].precedence >= least_precedence) {
        emit(parser, parser->pending[--parser->pending_count].step);
    }
}

static void read_register(const rcpsim_named_register_t *named, condition_step_t *step)
{
    static const uint8_t operations[] = {[RCPSIM_BANK_SCALAR] = STEP_SCALAR,
                                         [RCPSIM_BANK_ROW] = STEP_LANE,
                                         [RCPSIM_BANK_FLAGS] = STEP_FLAGS,
                                         [RCPSIM_BANK_COP0] = STEP_COP0};
    step->operation = operations[named->bank];
    step->value = named->lane_count ? 8 * named->index + named->first_lane : named->index;
}

static bool find_constant(const condition_parser_t *parser, const char *name,
                          condition_step_t *step)
{
    rcpsim_symbol_t symbol;
    rcpsim_place_t place;
    step->operation = STEP_NUMBER;
    if (isdigit((unsigned char)*name)) {
        char *end;
        errno = 0;
        unsigned long long value = strtoull(name, &end, tolower(name[1]) == 'x' ? 16 : 10);
        step->value = (uint32_t)value;
        return !*end && !errno && value <= UINT32_MAX;
    }
    if (rcpsim_symbols_find(parser->symbols, name, &symbol)) {
        step->value = symbol.value;
        return true;
    }
    bool found = rcpsim_symbols_find_code(parser->symbols, name, &place);
    step->value = found ? place.pc : 0;
    return found;
}

/* The size of the load that `name[` begins, negative if it is signed; else 0. */
static int32_t load_size(const char *name)
{
    static const struct {
        const char *name;
        int32_t size;
    } loads[] = {{"", 4},    {"dmem", 4}, {"u8", 1},   {"u16", 2},
                 {"u32", 4}, {"s8", -1},  {"s16", -2}, {"s32", 4}};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        if (!strcasecmp(name, loads[i].name)) {
            return loads[i].size;
        }
    }
    return 0;
}

static rcpsim_result_t parse_word(condition_parser_t *parser)
{
    condition_step_t step = {.start = position(parser)};
    char name[CONDITION_TEXT_MAX + 8] = "";
    size_t length = 0;
    for (unsigned char c; (c = parser->next[length]); length++) {
        if (!isalnum(c) && !strchr("_.$@", c) && c < 0x80) {
            break;
        }
        name[length] = (char)c;
    }
    name[length] = '\0';
    const char *after = parser->next + length;
    if (*after == '[' && load_size(name)) {
        step.operation = STEP_LOAD;
        step.value = (uint32_t)load_size(name);
        parser->pending[parser->pending_count++] =
            (pending_operator_t){step, PRECEDENCE_BRACKET, ']'};
        parser->next = after + 1;
        return RCPSIM_OK;
    }
    if (!length) {
        return expected(parser, "a value");
    }
    if (*after == '[' && isdigit((unsigned char)after[1]) && after[2] == ']') {
        snprintf(name + length, sizeof name - length, ".e%c", after[1]);
        after += 3;
    }
    rcpsim_named_register_t named;
    rcpsim_lookup_t lookup = rcpsim_symbols_find_register(
        parser->symbols, parser->place, RCPSIM_REACH_INSTRUCTION, name, &named, parser->error);
    if (lookup == RCPSIM_LOOKUP_UNCLEAR) {
        return RCPSIM_ERROR_ARGUMENT;
    }
    if (lookup == RCPSIM_LOOKUP_FOUND && named.lane_count <= 1) {
        read_register(&named, &step);
    } else if (!find_constant(parser, name, &step)) {
        if (lookup == RCPSIM_LOOKUP_FOUND) {
            return rcpsim_fail(parser->error, RCPSIM_ERROR_ARGUMENT,
                               "'%s' has eight lanes: name one, as in %s.e0", name, name);
        }
        return rcpsim_fail(parser->error, RCPSIM_ERROR_ARGUMENT,
                           "'%.*s' is not a 32-bit number, a register, a lane or a symbol",
                           (int)(after - parser->next), parser->next);
    }
    parser->next = after;
    parser->wants_operand = false;
    emit(parser, step);
    return RCPSIM_OK;
}

static rcpsim_result_t parse_operand(condition_parser_t *parser)
{
    pending_operator_t prefix = {.precedence = PRECEDENCE_PREFIX};
    switch (*parser->next) {
    case '(': prefix = (pending_operator_t){.precedence = PRECEDENCE_BRACKET, .closer = ')'}; break;
    case '-': prefix.step.operation = STEP_NEGATE; break;
    case '!': prefix.step.operation = STEP_NOT; break;
    case '~': prefix.step.operation = STEP_COMPLEMENT; break;
    default: return parse_word(parser);
    }
    parser->pending[parser->pending_count++] = prefix;
    parser->next++;
    return RCPSIM_OK;
}

static rcpsim_result_t parse_operator(condition_parser_t *parser)
{
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++) {
        size_t length = strlen(binary_operators[i].text);
        if (!strncmp(parser->next, binary_operators[i].text, length)) {
            emit_pending(parser, binary_operators[i].precedence);
            parser->pending[parser->pending_count++] =
                (pending_operator_t){.step.operation = binary_operators[i].operation,
                                     .precedence = binary_operators[i].precedence};
            parser->next += length;
            parser->wants_operand = true;
            return RCPSIM_OK;
        }
    }
    emit_pending(parser, PRECEDENCE_BRACKET + 1);
    if (!parser->pending_count ||
        parser->pending[parser->pending_count - 1].closer != *parser->next) {
        return expected(parser, "an operator");
    }
    const pending_operator_t *bracket = &parser->pending[--parser->pending_count];
    parser->next++;
    if (bracket->closer == ']') {
        emit(parser, bracket->step);
    }
    return RCPSIM_OK;
}

rcpsim_result_t condition_parse(const char *text, const rcpsim_symbols_t *symbols,
                                const rcpsim_place_t *place, condition_t *condition,
                                rcpsim_error_t *error)
{
    if (strlen(text) > CONDITION_TEXT_MAX) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "it is longer than %d characters",
                           CONDITION_TEXT_MAX);
    }
    *condition = (condition_t){0};
    snprintf(condition->text, sizeof condition->text, "%s", text);
    condition_parser_t parser = {.condition = condition,
                                 .symbols = symbols,
                                 .place = place,
                                 .error = error,
                                 .next = condition->text,
                                 .wants_operand = true};
    for (;;) {
        parser.next += strspn(parser.next, " \t\r\n");
        if (!*parser.next && !parser.wants_operand) {
            break;
        }
        rcpsim_result_t result =
            parser.wants_operand ? parse_operand(&parser) : parse_operator(&parser);
        if (result != RCPSIM_OK) {
            return result;
        }
    }
    emit_pending(&parser, PRECEDENCE_BRACKET + 1);
    if (parser.pending_count) {
        return expected(&parser, "a closing bracket");
    }
    if (condition->count > CONDITION_STEPS_MAX) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "it has more than %d values and operators",
                           CONDITION_STEPS_MAX);
    }
    return RCPSIM_OK;
}
