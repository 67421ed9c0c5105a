#include "host/analysis/dlist/naming.h"

#include <rcpsim/util/array.h>

#include <stdarg.h>
#include <stdio.h>

enum { POOL_NAMES_MAX = 2048, POOL_NAME_SIZE = 300, ADDRESS_MASK = 0xFFFFF8, TASK_PC = 0x80 };

const char *pool_name(name_pool_t *pool, const char *format, ...)
{
    char text[POOL_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (uint32_t i = 0; i < pool->count; i++) {
        if (strcmp(pool->names[i], text) == 0) {
            return pool->names[i];
        }
    }
    if (pool->count == POOL_NAMES_MAX || !array_grow(&pool->names, pool->count, sizeof(char *)) ||
        !(pool->names[pool->count] = strdup(text))) {
        return "(other)";
    }
    return pool->names[pool->count++];
}

void pool_free(name_pool_t *pool)
{
    for (uint32_t i = 0; i < pool->count; i++) {
        free(pool->names[i]);
    }
    free(pool->names);
}

const char *pool_name_task(name_pool_t *pool, const rcpsim_console_t *console,
                           const rcpsim_symbols_t *symbols, const rcpsim_task_t *task)
{
    const char *type = task->type == RCPSIM_TASK_GRAPHICS ? "graphics"
                       : task->type == RCPSIM_TASK_AUDIO  ? "audio"
                                                          : pool_name(pool, "type %u", task->type);
    uint32_t text = task->ucode & ADDRESS_MASK;
    rcpsim_place_t place;
    rcpsim_symbol_t symbol;
    rcpsim_ucode_info_t info;
    if (rcpsim_symbols_locate(symbols, TASK_PC, text, &place) ||
        rcpsim_symbols_locate(symbols, 0, text, &place)) {
        return pool_name(pool, "%s: %s", type, place.overlay_name);
    }
    if (rcpsim_symbols_at_rdram(symbols, text, &symbol) && symbol.value == text) {
        return pool_name(pool, "%s: %s", type, symbol.name);
    }
    if (rcpsim_ucode_identify(console, task->ucode_data & ADDRESS_MASK, task->ucode_data_size,
                              &info) &&
        info.family != RCPSIM_FAMILY_UNKNOWN) {
        return pool_name(pool, "%s: %s at 0x%06x", type, rcpsim_family_name(info.family), text);
    }
    return pool_name(pool, "%s: code@0x%06x", type, text);
}
