/* Memory for generated code. No page is ever writable and executable at once. */
#pragma once

#include "rsp/jit/x86.h"

typedef struct {
    uint8_t *code;
    uint32_t size, capacity; /* lowering `size` drops the code beyond it */
} x86_arena_t;

bool x86_arena_open(x86_arena_t *arena, uint32_t capacity);
void x86_arena_close(x86_arena_t *arena);
/* Starts `writer` on the next piece of code, in `draft`. False if so much might not fit. */
bool x86_arena_begin(const x86_arena_t *arena, x86_writer_t *writer, uint8_t *draft, uint32_t size);
/* False if the system refuses: then earlier code may be unable to run too. */
bool x86_arena_install(x86_arena_t *arena, const x86_writer_t *writer);
