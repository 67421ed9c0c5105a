#include "host/formats/buttons.h"

#include "host/formats/text.h"

#include <rcpsim/file.h>

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* By bit. */
static const char *const NAMES[16] = {"C-right", "C-left", "C-down", "C-up", "R",    "L",
                                      NULL,      NULL,     "right",  "left", "down", "up",
                                      "start",   "Z",      "B",      "A"};

static bool read_axis(const char *text, int8_t *axis)
{
    char *end;
    long value = strtol(text, &end, 10);
    *axis = (int8_t)value;
    return end > text && !*end && value >= INT8_MIN && value <= INT8_MAX;
}

static bool read_word(const char *word, rcpsim_press_t *press)
{
    for (uint32_t bit = 0; bit < COUNT_OF(NAMES); bit++) {
        if (NAMES[bit] && strcasecmp(word, NAMES[bit]) == 0) {
            press->state.buttons |= (uint16_t)(1U << bit);
            return true;
        }
    }
    int letter = tolower((unsigned char)word[0]);
    if (letter == 'p' && word[1] >= '1' && word[1] < '1' + RCPSIM_CONTROLLERS && !word[2]) {
        press->port = (uint32_t)(word[1] - '1');
        return true;
    }
    return (letter == 'x' || letter == 'y') && word[1] == '=' &&
           read_axis(word + 2, letter == 'x' ? &press->state.x : &press->state.y);
}

/* A frame or a time that goes back from `*latest`, which it then becomes, is false too. */
static bool read_moment(char *word, rcpsim_press_t *latest)
{
    rcpsim_press_t before = *latest;
    if (text_ends_with(word, "s")) {
        word[strlen(word) - 1] = 0;
        return text_seconds(word, &latest->cycle) && latest->cycle >= before.cycle;
    }
    return text_number(word, &latest->frame) && latest->frame >= before.frame;
}

static rcpsim_result_t read_lines(const text_t *text, const char *path, rcpsim_press_t **presses,
                                  size_t *count, rcpsim_error_t *error)
{
    static const char SPACE[] = " \t,";
    rcpsim_press_t latest = {0};
    for (uint32_t i = 0; i < text->count; i++) {
        char *rest, *line = text->lines[i];
        *strchrnul(line, '#') = 0;
        char *word = strtok_r(line, SPACE, &rest);
        if (!word) {
            continue;
        }
        if (!read_moment(word, &latest)) {
            return BAD_FORMAT(error,
                              "%s:%u: a line begins with a frame, such as 120, or a time, such as "
                              "2.5s, that is no earlier than those above it",
                              path, i + 1);
        }
        rcpsim_press_t press = latest;
        while ((word = strtok_r(NULL, SPACE, &rest))) {
            if (!read_word(word, &press)) {
                text_make_safe(word);
                return BAD_FORMAT(error,
                                  "%s:%u: %.40s: expected A, B, Z, L, R, start, up, down, left, "
                                  "right, C-up and so on, x=N or y=N from -128 to 127, or P1 to P4",
                                  path, i + 1, word);
            }
        }
        if (!array_grow(presses, *count, sizeof press)) {
            return NO_MEMORY(error);
        }
        (*presses)[(*count)++] = press;
    }
    return RCPSIM_OK;
}

rcpsim_result_t buttons_read(file_set_t *files, const char *path, rcpsim_press_t **presses,
                             size_t *count, rcpsim_error_t *error)
{
    text_t text = {0};
    rcpsim_result_t result = text_read(&text, files, path, error);
    if (result == RCPSIM_OK) {
        result = read_lines(&text, path, presses, count, error);
    }
    text_free(&text);
    return result;
}

static void print_press(FILE *stream, const rcpsim_press_t *press)
{
    if (press->cycle) {
        fprintf(stream, "%" PRIu64 ".%09" PRIu64 "s", press->cycle / RCPSIM_CLOCK_HZ,
                press->cycle % RCPSIM_CLOCK_HZ * (1000000000 / RCPSIM_CLOCK_HZ));
    } else {
        fprintf(stream, "%u", press->frame);
    }
    if (press->port) {
        fprintf(stream, " P%u", press->port + 1);
    }
    for (uint32_t bit = COUNT_OF(NAMES); bit-- > 0;) {
        if (NAMES[bit] && press->state.buttons >> bit & 1) {
            fprintf(stream, " %s", NAMES[bit]);
        }
    }
    if (press->state.x || press->state.y) {
        fprintf(stream, " x=%d y=%d", press->state.x, press->state.y);
    }
    fputc('\n', stream);
}

rcpsim_result_t rcpsim_buttons_write(const char *path, const rcpsim_press_t *presses, size_t count,
                                     rcpsim_error_t *error)
{
    rcpsim_output_t output;
    TRY(rcpsim_output_open(&output, path, error));
    fputs("# A frame or a time, and all that is held from then on.\n", output.stream);
    for (size_t i = 0; i < count; i++) {
        print_press(output.stream, &presses[i]);
    }
    return rcpsim_output_commit(&output, error);
}
