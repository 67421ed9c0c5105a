/* The names that a microcode's source gives its registers, and where each holds. */
#pragma once

#include "host/formats/ucode.h"

/* One definition. It holds from its line until the next of the same name, or its source's end. */
typedef struct {
    char *name;
    uint32_t from, until; /* lines, counted in the order of assembly */
    uint64_t registers;   /* those it may be: bits 0 to 31 scalar, 32 to 63 vector */
    int32_t lane;         /* or ALIAS_WHOLE */
} alias_t;

enum { ALIAS_WHOLE = -1 };

/* The statement that a word came from. */
typedef struct {
    uint32_t order;   /* as alias_t counts; 0 if not known */
    const char *text; /* without labels and comments */
} alias_use_t;

struct aliases {
    bool armips; /* whose names have no letter case */
    alias_t *items;
    size_t count;
    alias_use_t *uses; /* one for each word of the text, or NULL */
    struct alias_file *files;
    size_t file_count;
};

/* aliases_read.c. NULL when memory runs out. */
aliases_t *aliases_read(const rcpsim_ucode_t *ucode);
void aliases_free(aliases_t *aliases);
/* Copies the next name in `*text`, which moves on past it. False if there is none. */
bool aliases_next_name(const char **text, char name[LIMIT_NAME_BYTES + 1]);
bool aliases_same_name(const aliases_t *aliases, const char *one, const char *other);
/* The definition of `name` that holds at a line, or NULL. */
alias_t *aliases_at(const aliases_t *aliases, const char *name, uint32_t order);
/* Reads register `index`, or one `lane` of it, with a suffix such as ".e2" after it. */
bool aliases_with_suffix(uint32_t index, int32_t lane, const char *suffix,
                         rcpsim_named_register_t *found);
