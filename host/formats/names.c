#include "host/formats/names.h"

#include "host/formats/text.h"

#include <string.h>
#include <strings.h>

rcpsim_result_t names_add(names_t *names, const char *name, uint32_t value, uint32_t size,
                          bool function, const char *path, rcpsim_error_t *error)
{
    if (names->count >= LIMIT_SYMBOLS) {
        return OVER_LIMIT(error, "%s: more than %d symbols", path, LIMIT_SYMBOLS);
    }
    free(names->by_name);
    names->by_name = NULL;
    char *copy = text_copy(name, LIMIT_NAME_BYTES);
    if (!copy || !array_grow(&names->items, names->count, sizeof(name_t))) {
        free(copy);
        return NO_MEMORY(error);
    }
    names->items[names->count] = (name_t){copy, value, size, (uint32_t)names->count, function};
    names->count++;
    return RCPSIM_OK;
}

bool name_is_local(const char *name)
{
    return name[0] == '@' || name[0] == '.' || name[0] == '$';
}

/* Linkers and authors mark the edges of things with labels that land on something else. */
static int rank(const name_t *name)
{
    if (name->function) {
        return 5;
    }
    if (name_is_local(name->name)) {
        return 0;
    }
    if (text_ends_with(name->name, "end") &&
        (text_ends_with(name->name, "_end") || strstr(name->name, "End"))) {
        return 1;
    }
    if (name->size) {
        return 4;
    }
    return name->name[0] == '_' || text_ends_with(name->name, "_start") ? 2 : 3;
}

static int compare(const void *left, const void *right)
{
    const name_t *a = left;
    const name_t *b = right;
    if (a->value != b->value) {
        return a->value < b->value ? -1 : 1;
    }
    int by_rank = rank(a) - rank(b);
    return by_rank ? by_rank : (a->order > b->order) - (a->order < b->order);
}

static int compare_names(const void *left, const void *right)
{
    const name_t *a = *(const name_t *const *)left;
    const name_t *b = *(const name_t *const *)right;
    int by_name = strcasecmp(a->name, b->name);
    return by_name ? by_name : (a > b) - (a < b);
}

void names_index(names_t *names)
{
    free(names->by_name);
    names->by_name = names->count ? calloc(names->count, sizeof(name_t *)) : NULL;
    if (names->by_name) {
        for (size_t i = 0; i < names->count; i++) {
            names->by_name[i] = &names->items[i];
        }
        qsort(names->by_name, names->count, sizeof(name_t *), compare_names);
    }
}

void names_sort(names_t *names)
{
    if (names->count) {
        qsort(names->items, names->count, sizeof(name_t), compare);
    }
    names_index(names);
}

void names_free(names_t *names)
{
    for (size_t i = 0; i < names->count; i++) {
        free(names->items[i].name);
    }
    free(names->items);
    free(names->by_name);
    *names = (names_t){0};
}

const name_t *names_find(const names_t *names, const char *name, bool any_case)
{
    size_t low = 0;
    for (size_t high = names->by_name ? names->count : 0; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcasecmp(names->by_name[middle]->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = low; i < names->count; i++) {
        const name_t *item = names->by_name ? names->by_name[i] : &names->items[i];
        if ((any_case ? strcasecmp : strcmp)(item->name, name) == 0) {
            return item;
        }
        if (names->by_name && strcasecmp(item->name, name) != 0) {
            break;
        }
    }
    return NULL;
}

const name_t *names_before(const names_t *names, uint32_t value)
{
    size_t low = 0;
    size_t high = names->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (names->items[middle].value <= value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? &names->items[low - 1] : NULL;
}

const name_t *names_holding(const names_t *names, uint32_t value)
{
    const name_t *name = names_before(names, value);
    return name && (name->size == 0 || value - name->value < name->size) ? name : NULL;
}
