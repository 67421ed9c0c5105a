#include "host/formats/file.h"

#include <rcpsim/file.h>

#include <string.h>

static size_t index_of(const file_set_t *set, const char *path)
{
    size_t index = 0;
    while (index < set->count && strcmp(set->items[index].path, path) != 0) {
        index++;
    }
    return index;
}

rcpsim_result_t file_set_note(file_set_t *set, const char *path, rcpsim_error_t *error)
{
    if (index_of(set, path) < set->count) {
        return RCPSIM_OK;
    }
    char *copy = strdup(path);
    if (!copy || !array_grow(&set->items, set->count, sizeof(file_t))) {
        free(copy);
        return NO_MEMORY(error);
    }
    set->items[set->count++] = (file_t){.path = copy};
    return RCPSIM_OK;
}

rcpsim_result_t file_set_read(file_set_t *set, const char *path, size_t limit, file_t *file,
                              rcpsim_error_t *error)
{
    TRY(file_set_note(set, path, error));
    file_t *kept = &set->items[index_of(set, path)];
    if (!kept->bytes) {
        uint8_t *bytes;
        TRY(rcpsim_file_read(path, limit, &bytes, &kept->size, error));
        kept->bytes = bytes;
    }
    *file = *kept;
    return file->size <= limit
               ? RCPSIM_OK
               : OVER_LIMIT(error, "%s: larger than the limit of %zu bytes", path, limit);
}

void file_set_drop_contents(file_set_t *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free((void *)set->items[i].bytes);
        set->items[i].bytes = NULL;
    }
}

void file_set_free(file_set_t *set)
{
    file_set_drop_contents(set);
    for (size_t i = 0; i < set->count; i++) {
        free((void *)set->items[i].path);
    }
    free(set->items);
}
