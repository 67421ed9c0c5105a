/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names */
#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) any_word_t;

void *memset(void *bytes, int value, size_t size)
{
    uint8_t *to = bytes, *end = to + size;
    if ((uintptr_t)to % 4 == 0) {
        uint32_t word = (uint8_t)value * 0x01010101U;
#pragma GCC unroll 4
        for (; to != end - size % 4; to += 4) {
            *(any_word_t *)to = word;
        }
    }
    while (to != end) {
        *to++ = value;
    }
    return bytes;
}

void *memmove(void *target, const void *source, size_t size)
{
    uint8_t *to = target;
    const uint8_t *from = source;
    if ((uintptr_t)to - (uintptr_t)from < size) {
        while (size--) {
            to[size] = from[size];
        }
        return target;
    }
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        for (; size >= 4; size -= 4, to += 4, from += 4) {
            *(any_word_t *)to = *(const any_word_t *)from;
        }
    }
    while (size--) {
        *to++ = *from++;
    }
    return target;
}

void *memcpy(void *target, const void *source, size_t size)
{
    return memmove(target, source, size);
}

int memcmp(const void *first, const void *second, size_t size)
{
    const uint8_t *a = first, *b = second;
    for (size_t i = 0; i < size; i++) {
        if (a[i] != b[i]) {
            return a[i] - b[i];
        }
    }
    return 0;
}

void *memchr(const void *bytes, int value, size_t size)
{
    for (const uint8_t *at = bytes; size > 0; size--, at++) {
        if (*at == (uint8_t)value) {
            return (void *)at;
        }
    }
    return NULL;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length]) {
        length++;
    }
    return length;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
