/* It is each part of the state that a clone takes over, less the pointers. */
#include "host/machine/snapshot.h"

#include "host/machine/state.h"

#include <rcpsim/util/array.h>

static void write_part(void *stream, void *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

static void read_part(void *stream, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, stream) != size) {
        memset(bytes, 0, size);
    }
}

/* Leaves the console as a clone of itself would be. */
static bool visit_console(rcpsim_console_t *console, rsp_visitor_t *visit, FILE *stream)
{
    cartridge_t *cartridge = &console->state.devices.cartridge, plugged_in = *cartridge;
    memset(cartridge, 0, sizeof *cartridge);
    visit(stream, &console->state, sizeof console->state);
    *cartridge = plugged_in;
    visit(stream, &console->cpu, sizeof console->cpu);
    visit(stream, &console->bus.state, sizeof console->bus.state);
    visit(stream, console->bus.rdram.bytes, RCPSIM_RDRAM_SIZE);
    visit(stream, console->bus.rdram.ninth_bits, RCPSIM_RDRAM_SIZE / 2);
    rsp_visit(console->rsp, visit, stream);
    rdp_visit(console->rdp, visit, stream);
    storage_t *storage = console->storage;
    size_t had = storage->log_size;
    visit(stream, storage, offsetof(storage_t, log));
    if (!array_reserve(&storage->log, had, storage->log_size - had, 1)) {
        return false;
    }
    if (storage->log_size) {
        visit(stream, storage->log, storage->log_size);
    }
    console_link_chips(console);
    return !ferror(stream) && !feof(stream);
}

bool snapshot_write(const rcpsim_console_t *console, FILE *stream)
{
    rcpsim_console_t *clone;
    bool written = rcpsim_console_clone(console, &clone, NULL) == RCPSIM_OK &&
                   visit_console(clone, write_part, stream);
    rcpsim_console_close(clone);
    return written;
}

bool snapshot_read(rcpsim_console_t *console, FILE *stream)
{
    bool is_whole = visit_console(console, read_part, stream);
    cpu_drop_memos(console);
    return is_whole;
}
