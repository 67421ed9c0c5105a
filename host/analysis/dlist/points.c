#include "host/analysis/dlist/points.h"

#include "host/analysis/dlist/queue.h"

#include <stdlib.h>
#include <string.h>

enum { MISSES_MAX = 16, GIVEN_REACH_WORDS = 16, LABEL_SIZE = 256 };

static bool parse_address(const char *text, uint32_t *pc)
{
    char *end = NULL;
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    unsigned long long address = strtoull(text, &end, hex ? 16 : 10);
    *pc = address % RCPSIM_SP_MEMORY_SIZE;
    bool in_imem = address < 2 * RCPSIM_SP_MEMORY_SIZE ||
                   (address <= UINT32_MAX && (address & 0x1FFFF000) == RCPSIM_IMEM);
    return end != text && *end == '\0' && in_imem && address % 4 == 0;
}

rcpsim_result_t points_give(points_t *points, const rcpsim_symbols_t *symbols, const char *list,
                            rcpsim_error_t *error)
{
    do {
        size_t length = strcspn(list, ",");
        char label[LABEL_SIZE] = "";
        memcpy(label, list, length < sizeof label ? length : sizeof label - 1);
        list += length;
        if (points->given_count == RCPSIM_DISPATCH_POINTS_MAX) {
            return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "more than %d dispatch points",
                               RCPSIM_DISPATCH_POINTS_MAX);
        }
        given_point_t *given = &points->given[points->given_count++];
        rcpsim_place_t place;
        if (rcpsim_symbols_find_code(symbols, label, &place)) {
            *given =
                (given_point_t){place.pc, place.origin, place.origin == RCPSIM_NO_ORIGIN, false};
        } else if (strcmp(label, "none") == 0) {
            given->is_nowhere = true;
        } else if (parse_address(label, &given->pc)) {
            given->any_origin = true;
        } else {
            return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                               "the dispatch point \"%s\" is neither a label nor the address of an "
                               "instruction in IMEM",
                               label);
        }
    } while (*list++ == ',');
    return RCPSIM_OK;
}

static dispatch_point_t *find(points_t *points, uint32_t pc, uint32_t origin)
{
    for (uint32_t link = points->at[pc / 4]; link != 0; link = points->points[link - 1].next) {
        if (points->points[link - 1].origin == origin) {
            return &points->points[link - 1];
        }
    }
    return NULL;
}

static bool watched(const points_t *points, uint32_t pc)
{
    for (uint32_t link = points->at[pc / 4]; link != 0; link = points->points[link - 1].next) {
        if (!points->points[link - 1].dropped) {
            return true;
        }
    }
    return false;
}

static void add(points_t *points, rcpsim_console_t *console, uint32_t index,
                const dispatch_load_t *load)
{
    uint32_t pc = 4 * index;
    uint32_t origin = rcpsim_console_code_origin(console, pc);
    dispatch_point_t *known = find(points, pc, origin);
    if (known) {
        if (known->load.base != load->base || known->load.offset != load->offset ||
            known->load.opcode_bits != load->opcode_bits) {
            /* Other code has come from the same place, so the old may need searching again. */
            memset(points->contents, 0, sizeof points->contents);
        }
        known->load = *load;
        return;
    }
    if (points->count == POINTS_MAX) {
        return;
    }
    if (!watched(points, pc)) {
        rcpsim_console_watch(console, pc, true);
    }
    points->points[points->count++] = (dispatch_point_t){.pc = pc,
                                                         .origin = origin,
                                                         .load = *load,
                                                         .given = points->given_count > 0,
                                                         .next = points->at[index]};
    points->at[index] = (uint8_t)points->count;
}

static void add_given(points_t *points, rcpsim_console_t *console, const given_point_t *given)
{
    if (given->is_nowhere ||
        (!given->any_origin && rcpsim_console_code_origin(console, given->pc) != given->origin)) {
        return;
    }
    for (uint32_t distance = 0; distance < GIVEN_REACH_WORDS; distance++) {
        uint32_t index = (given->pc / 4 + distance) % DISPATCH_IMEM_WORDS;
        dispatch_load_t load;
        if (dispatch_find(&points->code, index, &load) ||
            dispatch_decode_load(points->code.words[index], &load)) {
            add(points, console, index, &load);
            return;
        }
    }
}

/* Each task brings the same code again. */
static bool is_new_code(points_t *points, const rcpsim_console_t *console)
{
    uint64_t hash = 1;
    for (uint32_t index = 0; index < DISPATCH_IMEM_WORDS; index++) {
        uint64_t origin = rcpsim_console_code_origin(console, 4 * index);
        hash = (hash ^ hash >> 32 ^ origin << 32 ^ points->code.words[index]) * 0x9E3779B97F4A7C15u;
    }
    for (uint32_t index = 0; index < POINTS_SCANS_KEPT; index++) {
        if (points->contents[index] == hash) {
            return false;
        }
    }
    points->contents[points->content_count++ % POINTS_SCANS_KEPT] = hash;
    return true;
}

static void scan(points_t *points, rcpsim_console_t *console)
{
    dispatch_read_code(&points->code, console);
    if (!is_new_code(points, console)) {
        return;
    }
    for (uint32_t index = 0; index < points->given_count; index++) {
        add_given(points, console, &points->given[index]);
    }
    for (uint32_t index = 0; index < DISPATCH_IMEM_WORDS && points->given_count == 0; index++) {
        dispatch_load_t load;
        if (dispatch_find(&points->code, index, &load)) {
            add(points, console, index, &load);
        }
    }
}

void points_scan(points_t *points, rcpsim_console_t *console)
{
    points->scan_count = 0;
    scan(points, console);
}

bool points_watch_queue(points_t *points, rcpsim_console_t *console)
{
    uint32_t pc;
    dispatch_load_t load;
    dispatch_read_code(&points->code, console);
    if (!queue_find_dispatch(&points->code, &pc)) {
        return false;
    }
    dispatch_decode_load(points->code.words[pc / 4], &load);
    add(points, console, pc / 4, &load);
    return true;
}

void points_scan_transfer(points_t *points, rcpsim_console_t *console, const rcpsim_dma_t *dma)
{
    uint64_t key = (uint64_t)dma->rdram_address << 32 | dma->memory_address << 16 | dma->row_bytes;
    for (uint32_t index = 0; index < points->scan_count; index++) {
        if (points->scans[index] == key) {
            return;
        }
    }
    /* A task that loads more kinds of code than this has long since shown its dispatch. */
    if (points->scan_count < POINTS_SCANS_KEPT) {
        points->scans[points->scan_count++] = key;
        scan(points, console);
    }
}

dispatch_point_t *points_find(points_t *points, const rcpsim_console_t *console, uint32_t pc)
{
    dispatch_point_t *point = find(points, pc, rcpsim_console_code_origin(console, pc));
    return point && !point->dropped ? point : NULL;
}

static void drop(points_t *points, rcpsim_console_t *console, dispatch_point_t *point)
{
    point->dropped = true;
    if (!watched(points, point->pc)) {
        rcpsim_console_watch(console, point->pc, false);
    }
}

void points_miss(points_t *points, rcpsim_console_t *console, dispatch_point_t *point)
{
    if (!point_is_confirmed(point) && !point->given && ++point->misses == MISSES_MAX) {
        drop(points, console, point);
    }
}

void points_drop_all(points_t *points, rcpsim_console_t *console)
{
    for (uint32_t index = 0; index < points->count; index++) {
        if (!points->points[index].dropped) {
            drop(points, console, &points->points[index]);
        }
    }
}
