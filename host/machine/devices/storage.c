/* The devices' large memories, and the program's log. */
#include "host/machine/state.h"

#include <rcpsim/util/array.h>

#include <string.h>

enum { LOG_BYTES_KEPT = 8 << 20 };

bool storage_copy(storage_t **copy, const storage_t *original)
{
    *copy = original ? malloc(sizeof *original) : NULL;
    if (!*copy) {
        return !original;
    }
    **copy = *original;
    (*copy)->log = NULL;
    if (original->log_size && array_reserve(&(*copy)->log, 0, original->log_size, 1)) {
        memcpy((*copy)->log, original->log, original->log_size);
    }
    return (*copy)->log || !original->log_size;
}

void storage_close(storage_t *storage)
{
    if (storage) {
        free(storage->log);
        free(storage);
    }
}

void io_log(rcpsim_console_t *console, const void *text, uint32_t size, uint64_t cycle)
{
    storage_t *storage = console->storage;
    if (storage->log_size > 2 * (size_t)LOG_BYTES_KEPT) {
        memmove(storage->log, storage->log + storage->log_size - LOG_BYTES_KEPT, LOG_BYTES_KEPT);
        storage->log_size = LOG_BYTES_KEPT;
    }
    if (size && array_reserve(&storage->log, storage->log_size, size, 1)) {
        memcpy(storage->log + storage->log_size, text, size);
        storage->log_size += size;
    }
    rcpsim_console_publish(
        console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_LOG, .cycle = cycle, .log = {text, size}});
}

const char *rcpsim_console_log(const rcpsim_console_t *console, size_t *size)
{
    *size = console->storage ? console->storage->log_size : 0;
    return *size ? console->storage->log : "";
}
