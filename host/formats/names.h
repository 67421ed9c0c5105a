/* A table of symbols, found by name or by value. */
#pragma once

#include "host/formats/file.h"

typedef struct {
    char *name;
    uint32_t value;
    uint32_t size;  /* 0 if not known */
    uint32_t order; /* in which it was added */
    bool function;
} name_t;

typedef struct {
    name_t *items;
    size_t count;
    const name_t **by_name; /* NULL since the last addition: searches are then linear */
} names_t;

/* Adds a copy. `path` is the file to blame when there are too many. */
rcpsim_result_t names_add(names_t *names, const char *name, uint32_t value, uint32_t size,
                          bool function, const char *path, rcpsim_error_t *error);
/* Sorts by value. Among names for one value, the one that says most comes last. */
void names_sort(names_t *names);
/* Makes names_find quick. Sorting does it too. */
void names_index(names_t *names);
void names_free(names_t *names);

const name_t *names_find(const names_t *names, const char *name, bool any_case);
/* In a sorted table: the last whose value is at most `value`, or NULL. */
const name_t *names_before(const names_t *names, uint32_t value);
/* Likewise, but NULL if that symbol's size says that it ends before `value`. */
const name_t *names_holding(const names_t *names, uint32_t value);

/* Whether the assembler limits a label of this name to its routine. */
bool name_is_local(const char *name);
