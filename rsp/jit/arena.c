#include "rsp/jit/arena.h"

#include <string.h>
#include <sys/mman.h>

enum { HOST_PAGE_SIZE = 4096, CODE_ALIGNMENT = 32 };

bool x86_arena_open(x86_arena_t *arena, uint32_t capacity)
{
    void *code = mmap(NULL, capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *arena = (x86_arena_t){.code = code, .capacity = capacity};
    return code != MAP_FAILED;
}

void x86_arena_close(x86_arena_t *arena)
{
    munmap(arena->code, arena->capacity);
}

bool x86_arena_begin(const x86_arena_t *arena, x86_writer_t *writer, uint8_t *draft, uint32_t size)
{
    writer->bytes = draft;
    writer->address = arena->code + arena->size;
    writer->capacity = size;
    writer->size = 0;
    writer->failed = false;
    return size <= arena->capacity - arena->size;
}

bool x86_arena_install(x86_arena_t *arena, const x86_writer_t *writer)
{
    uint32_t size = writer->size, page_offset = arena->size % HOST_PAGE_SIZE;
    uint8_t *code = arena->code + arena->size, *page = code - page_offset;
    if (mprotect(page, page_offset + size, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    memcpy(code, writer->bytes, size);
    arena->size += (size + CODE_ALIGNMENT - 1) & -CODE_ALIGNMENT;
    return mprotect(page, page_offset + size, PROT_READ | PROT_EXEC) == 0;
}
