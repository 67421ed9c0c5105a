/* Arrays: their length, and growing them. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The room that an array has once it has held `count` items. */
static inline size_t array_capacity(size_t count)
{
    if (count <= 16) {
        return count ? 16 : 0;
    }
    return (size_t)2 << (63 - __builtin_clzll(count - 1));
}

/* Makes room for `more` items after the first `count` of the array that `array` points at, which
 * starts as NULL and only ever grows through this call. False when memory runs out. */
static inline bool array_reserve(void *array, size_t count, size_t more, size_t item_size)
{
    if (count + more <= array_capacity(count)) {
        return true;
    }
    void *items;
    memcpy(&items, array, sizeof items);
    size_t size;
    if (__builtin_mul_overflow(array_capacity(count + more), item_size, &size)) {
        return false;
    }
    items = realloc(items, size);
    if (items) {
        memcpy(array, &items, sizeof items);
    }
    return items != NULL;
}

/* Makes room for item number `count`. */
static inline bool array_grow(void *array, size_t count, size_t item_size)
{
    return array_reserve(array, count, 1, item_size);
}
