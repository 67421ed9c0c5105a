/* Symbolic values. A term is a list of numbers, and equal lists get the same number. */
#pragma once

#include <rcpsim/util/map.h>

typedef uint32_t term_t;

/* Start it zeroed. */
typedef struct {
    uint32_t *items; /* each term's length and then its list; a term is its place here, plus 1 */
    size_t count;
    map_t by_hash;
    bool failed; /* memory ran out, and terms mean nothing */
} terms_t;

term_t terms_make(terms_t *terms, const uint32_t *list, size_t length);
void terms_free(terms_t *terms);

#define TERM(terms, ...) \
    terms_make(terms, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4)
