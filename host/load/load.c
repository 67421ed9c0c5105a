#include "host/load/load.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

bool array_grow(void *array, size_t count, size_t item_size)
{
    bool full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!full) {
        return true;
    }
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, count ? 2 * count : FIRST_CAPACITY, item_size);
    if (items) {
        memcpy(array, &items, sizeof items);
    }
    return items != NULL;
}
