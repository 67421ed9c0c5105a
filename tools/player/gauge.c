#include "player/gauge.h"

#include <rcpsim/types.h>

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { BARS_TOP = 20, BAR_PITCH = 19, BAR_BUDGET = 63, GRAPH_TITLE = 79, GRAPH_BUDGET = 22 };
enum { WHITE = 0xFFFFFF, GREY = 0x98A8D0, RED = 0xFF6060, BLUE = 0x7888E0, TROUGH = 0x283058 };

static const uint32_t BAR_COLORS[GAUGE_BARS] = {0x60E0FF, 0x70F090, 0xFFD850};

void gauge_remember(uint64_t history[GAUGE_HISTORY], uint64_t cycles)
{
    memmove(history, history + 1, (GAUGE_HISTORY - 1) * sizeof *history);
    history[GAUGE_HISTORY - 1] = cycles;
}

/* `cycles` on a scale where the budget is `length`. */
static int scaled(const gauge_t *gauge, uint64_t cycles, int length)
{
    uint64_t budget = gauge->field * gauge->fields;
    return (int)((cycles * length + budget / 2) / budget);
}

static unsigned per_second(const gauge_t *gauge, uint32_t fields)
{
    return (unsigned)((RCPSIM_CLOCK_HZ + gauge->field / 2) / gauge->field) / MAX(fields, 1);
}

void gauge_draw_boxes(const gauge_t *gauge, gauge_box_t *box, void *user)
{
    for (int i = 0; i < GAUGE_BARS; i++) {
        int y = BARS_TOP + 8 + i * BAR_PITCH, length = scaled(gauge, gauge->bars[i], BAR_BUDGET);
        box(user, 0, y, GAUGE_WIDTH, 6, TROUGH);
        box(user, 0, y, MIN(length, GAUGE_WIDTH), 6, length > BAR_BUDGET ? RED : BAR_COLORS[i]);
        box(user, BAR_BUDGET, y - 1, 1, 8, WHITE);
    }
    enum { GRAPH_HEIGHT = GRAPH_BUDGET * 4 / 3 };
    box(user, 0, GAUGE_HEIGHT - GRAPH_HEIGHT, GAUGE_WIDTH, GRAPH_HEIGHT, TROUGH);
    for (int i = 0; i < GAUGE_HISTORY; i++) {
        int height = scaled(gauge, gauge->history[i], GRAPH_BUDGET);
        height = MIN(height, GRAPH_HEIGHT);
        box(user, 2 * i, GAUGE_HEIGHT - height, 2, height,
            gauge->history[i] > gauge->field * gauge->fields ? RED : BLUE);
    }
    box(user, 0, GAUGE_HEIGHT - GRAPH_BUDGET, GAUGE_WIDTH, 1, WHITE);
}

void gauge_draw_labels(const gauge_t *gauge, gauge_text_t *text, void *user)
{
    char line[32];
    snprintf(line, sizeof line, "BUDGET  1/%u S", per_second(gauge, gauge->fields));
    text(user, 0, 7, false, WHITE, line);
    for (int i = 0; i < GAUGE_BARS; i++) {
        int y = BARS_TOP + i * BAR_PITCH;
        text(user, 0, y, false, BAR_COLORS[i], gauge->names[i]);
        snprintf(line, sizeof line, "%d%%", scaled(gauge, gauge->bars[i], 100));
        text(user, GAUGE_WIDTH, y, true, WHITE, line);
    }
    text(user, 0, GRAPH_TITLE, false, GREY, "FRAME");
    snprintf(line, sizeof line, "%u FPS", per_second(gauge, gauge->fields_taken));
    text(user, GAUGE_WIDTH, GRAPH_TITLE, true, gauge->fields_taken > gauge->fields ? RED : WHITE,
         line);
}
