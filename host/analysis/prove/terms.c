#include "host/analysis/prove/terms.h"

#include <rcpsim/util/array.h>

term_t terms_make(terms_t *terms, const uint32_t *list, size_t length)
{
    uint64_t key = length;
    for (size_t i = 0; i < length; i++) {
        key = (key ^ key >> 29 ^ list[i]) * 0x9E3779B97F4A7C15u;
    }
    /* The hash only finds candidates: lists are compared in full. */
    for (term_t found; map_get(&terms->by_hash, key, &found); key++) {
        if (terms->items[found - 1] == length &&
            memcmp(terms->items + found, list, length * sizeof *list) == 0) {
            return found;
        }
    }
    term_t made = (term_t)terms->count + 1;
    if (!array_reserve(&terms->items, terms->count, 1 + length, sizeof *list) ||
        !map_put(&terms->by_hash, key, made)) {
        terms->failed = true;
        return 0;
    }
    terms->items[made - 1] = (uint32_t)length;
    memcpy(terms->items + made, list, length * sizeof *list);
    terms->count += 1 + length;
    return made;
}

void terms_free(terms_t *terms)
{
    free(terms->items);
    free(terms->by_hash.slots);
}
