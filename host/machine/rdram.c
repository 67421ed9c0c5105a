/* Users write through plain pointers, so it is the kernel that tracks changes. Memory is a private
 * mapping of zeros, or of a base: a read-only image that copies share. A copy maps the same base,
 * and takes over the pages that have been written since. When those are many, the original first
 * moves to a new base. */
#include "host/machine/rdram.h"

#include "host/base/os.h"

#include <rcpsim/types.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* On each side of each area, to make any stray access of ours a fault. */
    GUARD_BYTES = 0x10000,
    NINTH_BITS_OFFSET = RCPSIM_RDRAM_SIZE + GUARD_BYTES,
    SPAN_BYTES = NINTH_BITS_OFFSET + RCPSIM_RDRAM_SIZE / 2,
    MAPPING_BYTES = SPAN_BYTES + 2 * GUARD_BYTES,
    PAGES_MAX = SPAN_BYTES / 0x1000,
    FEW_BYTES = 0x40000, /* not worth a base */
};

/* Some of the span's pages, in the host's size. */
typedef struct {
    bool has[PAGES_MAX];
    size_t bytes;
} page_set_t;

typedef struct {
    atomic_uint users;
    os_image_t image;
    page_set_t used; /* the others are zero */
} base_t;

struct rdram_backing {
    pthread_mutex_t lock; /* for `base`, which copying may replace */
    base_t *base;
};

static void release(base_t *base)
{
    if (base && atomic_fetch_sub(&base->users, 1) == 1) {
        os_image_close(base->image);
        free(base);
    }
}

static bool map_base(const rdram_t *rdram, base_t *base)
{
    atomic_fetch_add(&base->users, 1);
    release(rdram->backing->base);
    rdram->backing->base = base;
    return os_image_map(base->image, 0, rdram->bytes, RCPSIM_RDRAM_SIZE) &&
           os_image_map(base->image, NINTH_BITS_OFFSET, rdram->ninth_bits, RCPSIM_RDRAM_SIZE / 2);
}

bool rdram_open(rdram_t *rdram)
{
    *rdram = (rdram_t){.backing = malloc(sizeof *rdram->backing)};
    if (!rdram->backing) {
        return false;
    }
    *rdram->backing = (struct rdram_backing){.lock = PTHREAD_MUTEX_INITIALIZER};
    uint8_t *mapping = os_map(MAPPING_BYTES);
    if (!mapping) {
        return false;
    }
    rdram->bytes = mapping + GUARD_BYTES;
    rdram->ninth_bits = rdram->bytes + NINTH_BITS_OFFSET;
    return os_guard(mapping, GUARD_BYTES) &&
           os_guard(rdram->ninth_bits - GUARD_BYTES, GUARD_BYTES) &&
           os_guard(rdram->bytes + SPAN_BYTES, GUARD_BYTES);
}

void rdram_close(rdram_t *rdram)
{
    if (rdram->bytes) {
        os_unmap(rdram->bytes - GUARD_BYTES, MAPPING_BYTES);
    }
    if (rdram->backing) {
        release(rdram->backing->base);
        free(rdram->backing);
    }
}

/* The pages that may differ from the base. */
static void find_written(const uint8_t *span, size_t page, page_set_t *written)
{
    *written = (page_set_t){0};
    os_find_written(span, RCPSIM_RDRAM_SIZE, written->has);
    os_find_written(span + NINTH_BITS_OFFSET, RCPSIM_RDRAM_SIZE / 2,
                    written->has + NINTH_BITS_OFFSET / page);
    for (size_t i = 0; i < PAGES_MAX; i++) {
        written->bytes += written->has[i] ? page : 0;
    }
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* An image of the memory, for the caller to release, or NULL. */
static base_t *make_base(const rdram_t *rdram, size_t page, const page_set_t *written)
{
    const base_t *old = rdram->backing->base;
    base_t *base = calloc(1, sizeof *base);
    if (!base) {
        return NULL;
    }
    atomic_init(&base->users, 1);
    bool good = os_image_open(SPAN_BYTES, &base->image);
    for (size_t i = 0, at = 0; good && at < SPAN_BYTES; i++, at += page) {
        if ((written->has[i] || (old && old->used.has[i])) && !is_zero(rdram->bytes + at, page)) {
            base->used.has[i] = true;
            base->used.bytes += page;
            good = os_image_write(base->image, at, rdram->bytes + at, page);
        }
    }
    if (!good) {
        release(base);
        return NULL;
    }
    return base;
}

static bool take_over(rdram_t *rdram, const rdram_t *original)
{
    size_t page = os_page_size();
    page_set_t written;
    find_written(original->bytes, page, &written);
    base_t *base = original->backing->base;
    base_t *fresh = written.bytes > FEW_BYTES + (base ? base->used.bytes / 2 : 0)
                        ? make_base(original, page, &written)
                        : NULL;
    if (fresh) {
        bool mapped = map_base(original, fresh) && map_base(rdram, fresh);
        release(fresh);
        return mapped;
    }
    if (base && !map_base(rdram, base)) {
        return false;
    }
    for (size_t i = 0, at = 0; at < SPAN_BYTES; i++, at += page) {
        if (written.has[i]) {
            memcpy(rdram->bytes + at, original->bytes + at, page);
        }
    }
    return true;
}

bool rdram_copy(rdram_t *rdram, const rdram_t *original)
{
    if (!rdram_open(rdram)) {
        return false;
    }
    pthread_mutex_lock(&original->backing->lock);
    bool copied = take_over(rdram, original);
    pthread_mutex_unlock(&original->backing->lock);
    return copied;
}
