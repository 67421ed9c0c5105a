/* A hash map from numbers to numbers. Start it zeroed, and free `slots` afterwards. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
    uint64_t key;
    uint32_t value;
    bool taken;
} map_slot_t;

typedef struct {
    map_slot_t *slots;
    size_t count, capacity; /* a power of two, at most half of it taken */
} map_t;

/* The key's slot, or the free one where it would go. */
static inline map_slot_t *map_probe(const map_t *map, uint64_t key)
{
    for (size_t index = key * 0x9E3779B97F4A7C15u >> 32;; index++) {
        map_slot_t *slot = &map->slots[index & (map->capacity - 1)];
        if (slot->key == key || !slot->taken) {
            return slot;
        }
    }
}

/* False, with `*value` untouched, if the key is not there. */
static inline bool map_get(const map_t *map, uint64_t key, uint32_t *value)
{
    const map_slot_t *slot = map->slots ? map_probe(map, key) : NULL;
    if (slot && slot->taken) {
        *value = slot->value;
    }
    return slot && slot->taken;
}

/* False when memory runs out. */
static inline bool map_put(map_t *map, uint64_t key, uint32_t value)
{
    if (2 * map->count >= map->capacity) {
        map_t grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 256};
        grown.slots = calloc(grown.capacity, sizeof *grown.slots);
        if (!grown.slots) {
            return false;
        }
        for (size_t index = 0; index < map->capacity; index++) {
            if (map->slots[index].taken) {
                *map_probe(&grown, map->slots[index].key) = map->slots[index];
            }
        }
        free(map->slots);
        *map = grown;
    }
    map_slot_t *slot = map_probe(map, key);
    map->count += !slot->taken;
    *slot = (map_slot_t){key, value, true};
    return true;
}
