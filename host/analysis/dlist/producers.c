#include "host/analysis/dlist/producers.h"

#include "host/analysis/dlist/pending.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A slot is 8 bytes of DMEM. Writers are numbered from 1. */
enum { SLOTS = RCPSIM_SP_MEMORY_SIZE / 8, WRITERS = 1024, RECENT_TRANSFERS = 4, NO_POINTER = 0 };
enum { LONE_BATCHES_ENOUGH = 8 };
#define NOBODY 0u
#define RUNNING UINT32_MAX /* the command that the RSP is working on */

/* Where each register pointed when a command began, in slots. */
typedef struct {
    uint16_t slots[32];
} pointers_t;

typedef struct {
    rcpsim_list_command_t command;
    pointers_t before;
} writer_t;

typedef struct {
    uint32_t address, size;
} range_t;

struct producers {
    bool buffers;
    uint32_t pointer; /* the register, once known */
    pointers_t before;
    bool sent;             /* the running command has sent a batch */
    bool has_gathered;     /* some batch has held an earlier command's output */
    uint32_t lone_batches; /* until then, the commands that have sent their own */
    uint32_t writer_count;
    uint32_t last_sender; /* it also wrote the start of the next batch */
    uint32_t writers_before_batch;
    uint32_t owners[SLOTS];
    uint64_t dmem[SLOTS]; /* as last compared */
    writer_t writers[WRITERS];

    range_t fifo;
    range_t recent[RECENT_TRANSFERS];
    uint32_t recent_count;
    bool host_wrote; /* the latest register write */
    pending_runs_t pending;

    bool has_latest;
    rcpsim_list_command_t latest;
    uint64_t inferred;
};

producers_t *producers_create(void)
{
    return calloc(1, sizeof(producers_t));
}

void producers_destroy(producers_t *producers)
{
    if (producers) {
        pending_free(&producers->pending);
        free(producers);
    }
}

void producers_new_microcode(producers_t *producers, bool buffers)
{
    producers->buffers = buffers;
    producers->has_gathered = false;
    producers->lone_batches = 0;
    producers->pointer = NO_POINTER;
    producers->last_sender = NOBODY;
    producers->writers_before_batch = producers->writer_count;
    memset(producers->owners, 0, sizeof producers->owners);
}

void producers_set_fifo(producers_t *producers, uint32_t start, uint32_t size)
{
    producers->fifo = (range_t){start, size};
}

static uint16_t slot_of_register(const rcpsim_console_t *console, uint32_t index)
{
    return (uint16_t)(rcpsim_console_scalar(console, index) / 8 % SLOTS);
}

static uint32_t add_writer(producers_t *producers, const rcpsim_list_command_t *command)
{
    writer_t *writer = &producers->writers[++producers->writer_count % WRITERS];
    writer->command = *command;
    writer->before = producers->before;
    return producers->writer_count;
}

static const writer_t *find_writer(const producers_t *producers, uint32_t number)
{
    bool kept = number != NOBODY && producers->writer_count - number < WRITERS;
    return kept ? &producers->writers[number % WRITERS] : NULL;
}

/* Gives the slots that have changed to `owner`. False if none has. */
static bool claim_changes(producers_t *producers, const rcpsim_console_t *console, uint32_t first,
                          uint32_t count, uint32_t owner)
{
    const uint8_t *now = rcpsim_console_dmem(console);
    bool changed = false;
    for (size_t slot = first; slot < first + count; slot++) {
        if (memcmp(&producers->dmem[slot], now + 8 * slot, 8) != 0) {
            memcpy(&producers->dmem[slot], now + 8 * slot, 8);
            producers->owners[slot] = owner;
            changed = true;
        }
    }
    return changed;
}

static void claim(producers_t *producers, uint32_t first, uint32_t end, uint32_t owner)
{
    for (uint32_t slot = first; slot < end; slot++) {
        producers->owners[slot] = owner;
    }
}

void producers_command_ends(producers_t *producers, const rcpsim_console_t *console,
                            const rcpsim_list_command_t *command)
{
    if (!producers->buffers) {
        return;
    }
    if (producers->pointer == NO_POINTER) {
        uint32_t owner = command ? producers->writer_count + 1 : NOBODY;
        if ((claim_changes(producers, console, 0, SLOTS, owner) || producers->sent) && command) {
            add_writer(producers, command);
        }
        for (uint32_t index = 1; index < 32; index++) {
            producers->before.slots[index] = slot_of_register(console, index);
        }
    } else {
        uint16_t *before = &producers->before.slots[producers->pointer];
        uint16_t after = slot_of_register(console, producers->pointer);
        if (command && (producers->sent || after > *before)) {
            uint32_t owner = add_writer(producers, command);
            claim(producers, *before, producers->sent ? 0 : after, owner);
        }
        *before = after;
    }
    if (producers->sent) {
        producers->last_sender = command ? producers->writer_count : NOBODY;
        producers->writers_before_batch = producers->writer_count;
        producers->sent = false;
    }
}

/* Where a register pointed when the writer after `number` began. */
static uint32_t slot_after(const producers_t *producers, uint32_t number, uint32_t index)
{
    const writer_t *next =
        number < producers->writer_count ? find_writer(producers, number + 1) : NULL;
    return (next ? &next->before : &producers->before)->slots[index];
}

/* Looks for a register that passed over each changed slot while its writer ran. */
static uint32_t find_pointer(const producers_t *producers, uint32_t first, uint32_t end)
{
    uint32_t best = NO_POINTER;
    uint32_t best_hits = 0;
    uint32_t changed = 0;
    for (uint32_t index = 1; index < 32; index++) {
        uint32_t hits = 0;
        changed = 0;
        for (uint32_t slot = first; slot < end; slot++) {
            uint32_t owner = producers->owners[slot];
            const writer_t *writer = owner == RUNNING ? NULL : find_writer(producers, owner);
            if (writer && owner > producers->writers_before_batch) {
                uint32_t before = writer->before.slots[index];
                uint32_t after = slot_after(producers, owner, index);
                changed++;
                hits += first <= before && before <= slot && slot < after && after <= end;
            }
        }
        if (hits > best_hits) {
            best = index;
            best_hits = hits;
        }
    }
    return 4 * best_hits >= 3 * changed ? best : NO_POINTER;
}

/* Replaces what comparison saw of a batch with what the newly found pointer says. */
static void reclaim(producers_t *producers, uint32_t first, uint32_t end)
{
    memset(producers->owners, 0, sizeof producers->owners);
    for (uint32_t number = producers->writers_before_batch + 1; number <= producers->writer_count;
         number++) {
        const writer_t *writer = find_writer(producers, number);
        if (writer) {
            uint32_t from = writer->before.slots[producers->pointer];
            uint32_t to = slot_after(producers, number, producers->pointer);
            claim(producers, MAX(from, first), MIN(to, end), number);
        }
    }
}

/* Gives every slot of a batch an owner. False if some had to be inferred. */
static bool settle_owners(producers_t *producers, const rcpsim_console_t *console, uint32_t first,
                          uint32_t end)
{
    uint32_t *owners = producers->owners;
    if (!producers->buffers) {
        claim(producers, first, end, RUNNING);
        return true;
    }
    if (producers->pointer == NO_POINTER) {
        claim_changes(producers, console, first, end - first, RUNNING);
        producers->pointer = producers->sent ? NO_POINTER : find_pointer(producers, first, end);
        if (producers->pointer != NO_POINTER) {
            reclaim(producers, first, end);
        }
    }
    if (producers->pointer != NO_POINTER) {
        uint32_t start = producers->before.slots[producers->pointer];
        if (!producers->sent && start >= first && start <= end) {
            claim(producers, start, end, RUNNING);
        }
        for (uint32_t slot = first; slot < end && owners[slot] == NOBODY; slot++) {
            owners[slot] = producers->sent ? RUNNING : producers->last_sender;
        }
        return true;
    }
    /* A word that did not change most likely sets up the next that did. */
    bool certain = true;
    uint32_t following = RUNNING;
    for (uint32_t slot = end; slot-- > first;) {
        if (owners[slot] == NOBODY) {
            owners[slot] = following;
            certain = certain && producers->sent;
        }
        following = owners[slot];
        producers->has_gathered |= following != RUNNING;
    }
    producers->lone_batches += !producers->sent && !producers->has_gathered;
    producers->buffers = producers->lone_batches < LONE_BATCHES_ENOUGH;
    return certain;
}

static void send_batch(producers_t *producers, const rcpsim_console_t *console, uint32_t offset,
                       uint32_t size, uint32_t address, const rcpsim_list_command_t *running)
{
    uint32_t first = offset / 8 % SLOTS;
    uint32_t end = first + size / 8 < SLOTS ? first + size / 8 : SLOTS;
    bool certain = settle_owners(producers, console, first, end);
    for (uint32_t slot = first, next = first; slot < end; slot = next) {
        uint32_t owner = producers->owners[slot];
        while (next < end && producers->owners[next] == owner) {
            producers->owners[next++] = NOBODY;
        }
        const writer_t *writer = owner == RUNNING ? NULL : find_writer(producers, owner);
        const rcpsim_list_command_t *command = writer ? &writer->command : NULL;
        pending_add(&producers->pending, address + 8 * (slot - first), 8 * (next - slot),
                    owner == RUNNING ? running : command, !certain);
    }
    producers->sent = true;
}

static void transfer_queued(producers_t *producers, const rcpsim_console_t *console,
                            const rcpsim_dma_t *dma, const rcpsim_list_command_t *running)
{
    bool in_fifo = producers->fifo.size == 0 ||
                   dma->rdram_address - producers->fifo.address < producers->fifo.size;
    if (dma->to_rdram && in_fifo && dma->rows == 1 && dma->memory_address < RCPSIM_SP_MEMORY_SIZE) {
        send_batch(producers, console, dma->memory_address, dma->row_bytes, dma->rdram_address,
                   running);
        producers->recent[producers->recent_count++ % RECENT_TRANSFERS] =
            (range_t){dma->rdram_address, dma->row_bytes};
    }
}

static bool recently_sent(const producers_t *producers, uint32_t address)
{
    for (uint32_t index = 0; index < RECENT_TRANSFERS; index++) {
        if (address - producers->recent[index].address < producers->recent[index].size) {
            return true;
        }
    }
    return false;
}

/* Commands that no transfer of ours carried: the RDP reads DMEM, or a buffer that the CPU made. */
static void handed_over(producers_t *producers, const rcpsim_console_t *console,
                        const rcpsim_event_t *event, const rcpsim_list_command_t *running)
{
    uint32_t start = event->transfer.start;
    uint32_t end = event->transfer.end;
    if (end <= start) {
        return;
    }
    if (event->transfer.from_dmem) {
        send_batch(producers, console, start, end - start,
                   RCPSIM_DMEM + start % RCPSIM_SP_MEMORY_SIZE, running);
    } else if (!recently_sent(producers, end - 8)) {
        pending_add(&producers->pending, start, end - start, running, false);
    }
}

static void rdp_command_starts(producers_t *producers, const rcpsim_event_t *event)
{
    uint32_t address = event->command.address;
    if (event->command.from_dmem) {
        address = RCPSIM_DMEM + address % RCPSIM_SP_MEMORY_SIZE;
    }
    const pending_run_t *run =
        pending_take(&producers->pending, address, 8 * event->command.word_count);
    bool known = run && run->has_command;
    if (known && (!producers->has_latest || producers->latest.index != run->command.index)) {
        producers->latest = run->command;
    }
    producers->has_latest = known;
    producers->inferred += known && run->inferred;
}

void producers_observe(producers_t *producers, const rcpsim_console_t *console,
                       const rcpsim_event_t *event, const rcpsim_list_command_t *command)
{
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        rdp_command_starts(producers, event);
    } else if (event->kind == RCPSIM_EVENT_DMA_QUEUED) {
        transfer_queued(producers, console, &event->dma, command);
    } else if (event->kind == RCPSIM_EVENT_RDP_TRANSFER) {
        handed_over(producers, console, event, producers->host_wrote ? NULL : command);
    } else {
        producers->host_wrote = event->access.by_host;
    }
}

const rcpsim_list_command_t *producers_latest(const producers_t *producers)
{
    return producers->has_latest ? &producers->latest : NULL;
}

uint64_t producers_inferred(const producers_t *producers)
{
    return producers->inferred;
}
