/* cache-dirty and cpu-rewrite. What a chip reads for some work must be in RDRAM from the time that
 * the work is handed over: the start of a task, the write of a command to libdragon's queue, or the
 * CPU's write to DPC_END. Only bytes that differ count, so neighbours in a line do no harm. */
#include "host/analysis/check/cpu/state.h"
#include "host/analysis/check/groups.h"

#include <inttypes.h>
#include <sys/param.h>

#define NEARBY 0x100u

static chip_reads_t *reads_of(const check_context_t *context)
{
    return &((cpu_checks_t *)context->state)->reads;
}

suspects_t *suspects_of(const check_context_t *any_context)
{
    return check_is_rom(any_context)
               ? &reads_of(check_context_of(any_context->checker, &check_cpu_group))->suspects
               : NULL;
}

static check_range_t memory_range(const rcpsim_dma_t *dma)
{
    return (check_range_t){dma->memory_address, dma->memory_address + dma->row_bytes};
}

void reads_follow_hand_over(check_context_t *context, const rcpsim_event_t *event)
{
    chip_reads_t *reads = reads_of(context);
    const rcpsim_task_t *task = context->task;
    if (event->kind == RCPSIM_EVENT_DMA_QUEUED) {
        if (!event->dma.to_rdram && event->dma.memory_address < RCPSIM_SP_MEMORY_SIZE) {
            reads->latest_fetch = event->dma;
        }
    } else if (event->kind == RCPSIM_EVENT_REGISTER_WRITE) {
        reads->host_wrote = event->access.by_host;
    } else if (event->kind == RCPSIM_EVENT_RDP_TRANSFER) {
        reads->list_cycle = reads->host_wrote ? event->cycle : NEVER_HANDED_OVER;
    } else if (task->flags & RCPSIM_TASK_YIELDED) {
        reads->task_cycle = reads->graphics[0].cycle;
    } else {
        reads->task_cycle = event->cycle;
        if (task->type == RCPSIM_TASK_GRAPHICS) {
            reads->graphics[1] = reads->graphics[0];
            reads->graphics[0] = (task_start_t){event->cycle, check_commands_so_far(context)};
        }
    }
}

void reads_note_write(check_context_t *context, const rcpsim_event_t *event)
{
    cpu_checks_t *checks = context->state;
    check_range_t range = rdram_range(event->cpu.address, event->cpu.size);
    rcpsim_cpu_line_t cached;
    for (uint32_t at = range.start; at < range.end; at += LINE_BYTES) {
        uint32_t changed = differing_bits(&checks->rdram[at], &event->cpu.bytes[at - range.start],
                                          MIN(range.end - at, LINE_BYTES));
        if (!changed) {
            continue;
        }
        line_change_t *change = &checks->reads.changes[at / LINE_BYTES];
        *change = (line_change_t){event->cycle, changed << at % LINE_BYTES, event->cpu.pc,
                                  event->cpu.return_address, 0};
        if (event->cpu.write_back && rcpsim_console_cached_line(context->console, at, &cached)) {
            change->pc = cached.dirtied_pc;
            change->return_address = 0;
            change->cached_cycles = MIN(event->cycle - cached.dirtied_cycle, UINT32_MAX);
        }
    }
}

/* When the CPU put this command, or the call that led to it, in libdragon's queue. */
static uint64_t queued_at(const chip_reads_t *reads, uint32_t address, uint32_t depth,
                          const uint32_t *callers)
{
    uint64_t latest = 0;
    for (uint32_t i = 0; i <= depth; i++) {
        uint32_t at = i < depth ? callers[i] : address;
        uint64_t landed = at < RCPSIM_RDRAM_SIZE ? reads->changes[at / LINE_BYTES].landed : 0;
        if (!i && !landed) {
            return NEVER_HANDED_OVER;
        }
        latest = MAX(latest, landed);
    }
    return latest;
}

/* Which bytes of the line at `line` are suspect to a read in `cycle`, among the `wanted` ones. */
static uint32_t find_suspect(const check_context_t *context, uint32_t line, uint32_t wanted,
                             uint64_t cycle, uint64_t handed_over, suspect_t *suspect)
{
    const cpu_checks_t *checks = context->state;
    const line_change_t *change = &checks->reads.changes[line / LINE_BYTES];
    rcpsim_cpu_line_t cached;
    uint32_t bits = change->landed > handed_over ? change->changed & wanted : 0;
    if (bits) {
        uint64_t stored = change->landed - change->cached_cycles;
        *suspect = (suspect_t){stored > handed_over ? SUSPECT_REWRITTEN : SUSPECT_LATE, line,
                               change->pc, change->return_address, stored};
    } else if (rcpsim_console_cached_line(context->console, line, &cached) && cached.dirty &&
               cached.dirtied_cycle <= cycle) {
        /* Where a chip has written under the line, it is the cache that is out of date. */
        const stale_line_t *stale = &checks->stale[line / LINE_BYTES % CACHE_LINES];
        wanted &= cached.watched && stale->address == line ? ~(uint32_t)stale->written : ~0u;
        bits = differing_bits(cached.bytes, &checks->rdram[line], LINE_BYTES) & wanted;
        *suspect = (suspect_t){cached.dirtied_cycle > handed_over ? SUSPECT_REWRITTEN_IN_CACHE
                                                                  : SUSPECT_DIRTY,
                               line, cached.dirtied_pc, 0, cached.dirtied_cycle};
    }
    return bits;
}

static const char AS_COMMAND[] = "the RSP as a command";

/* The place given is the CPU's store, which is what to mend. */
static void report(check_context_t *context, const suspect_t *suspect, uint32_t address,
                   const char *reader, rcpsim_site_t site)
{
    bool rewritten = suspect->kind >= SUSPECT_REWRITTEN;
    bool lucky = suspect->kind == SUSPECT_LATE || suspect->kind == SUSPECT_REWRITTEN_IN_CACHE;
    site.has_pc = false;
    site.has_cpu_pc = true;
    site.cpu_pc = suspect->pc;
    rcpsim_site_t call = check_cpu_site(suspect->cycle, suspect->return_address - 8);
    check_occurrence_t occurrence = {
        .check = rewritten ? CHECK_CPU_REWRITE : CHECK_CACHE_DIRTY,
        .key = (uint64_t)lucky << 32 | suspect->pc,
        .site = &site,
        .earlier_event = CPU_LATEST_CALL,
        .earlier = suspect->return_address ? &call : NULL,
        .milder = lucky ? RCPSIM_SEVERITY_WARNING : RCPSIM_SEVERITY_OFF,
        .spoils = lucky                                   ? CHECK_SPOILS_NOTHING
                  : context->task && reader == AS_COMMAND ? CHECK_SPOILS_TASK
                                                          : CHECK_SPOILS_COMMAND};
    static const char *const endings[] = {
        [SUSPECT_DIRTY] = "is still in its cache",
        [SUSPECT_LATE] = "left its cache only after the work was handed over, in time by luck",
        [SUSPECT_REWRITTEN] = "came after the work was handed over",
        [SUSPECT_REWRITTEN_IN_CACHE] =
            "came after the work was handed over, and only by luck is still in its cache",
    };
    check_report(
        context, &occurrence, "%s is read by %s, but the CPU's store there at cycle %" PRIu64 " %s",
        check_rdram_address(context, address).text, reader, suspect->cycle, endings[suspect->kind]);
}

static void check_range(check_context_t *context, check_range_t range, uint64_t handed_over,
                        const char *reader, const rcpsim_site_t *site)
{
    suspect_t suspect;
    for (uint32_t line = range.start & -LINE_BYTES; line < range.end; line += LINE_BYTES) {
        uint32_t bits =
            find_suspect(context, line, line_bits(line, range), site->cycle, handed_over, &suspect);
        if (bits) {
            report(context, &suspect, line + __builtin_ctz(bits), reader, *site);
            return;
        }
    }
}

void reads_by_device(check_context_t *context, const rcpsim_event_t *event, const char *device)
{
    check_range(context, rdram_range(event->device.address, event->device.size), NEVER_HANDED_OVER,
                device, &(rcpsim_site_t){.cycle = event->cycle});
}

static uint64_t load_handed_over(const check_context_t *context, const rcpsim_site_t *load)
{
    const chip_reads_t *reads = reads_of(context);
    if (!load->has_command) {
        return reads->list_cycle;
    }
    if (check_family(context) == RCPSIM_FAMILY_RSPQ) {
        return queued_at(reads, load->command_address, load->caller_count, load->callers);
    }
    return reads->graphics[load->command_index < reads->graphics[0].first_command].cycle;
}

void reads_by_rdp(check_context_t *context, const rcpsim_event_t *event)
{
    cpu_checks_t *checks = context->state;
    if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        check_range(context, rdram_range(event->span.address, event->span.size),
                    load_handed_over(context, &checks->rdp_command), "the RDP as a texture",
                    &checks->rdp_command);
    } else if (!event->fetch.from_dmem) {
        check_range(context, rdram_range(event->fetch.address, event->fetch.size),
                    checks->reads.list_cycle, "the RDP as a command",
                    &(rcpsim_site_t){.cycle = event->cycle});
    }
}

static uint64_t transfer_handed_over(const check_context_t *context, const rcpsim_dma_t *dma)
{
    const chip_reads_t *reads = reads_of(context);
    const rcpsim_list_command_t *command = check_current_command(context);
    if (rcpsim_console_peek(context->console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        return NEVER_HANDED_OVER; /* the CPU's own transfer */
    }
    if (!command || command->family != RCPSIM_FAMILY_RSPQ) {
        return reads->task_cycle;
    }
    /* The queue itself is written while it runs, and OpenGL's has code in it. */
    if (dma->memory_address >= RCPSIM_SP_MEMORY_SIZE || !reads->list_buffer.end ||
        check_ranges_overlap(reads->list_buffer, memory_range(dma))) {
        return NEVER_HANDED_OVER;
    }
    return queued_at(reads, command->address, command->depth, command->callers);
}

static void drop_cleared(suspects_t *suspects)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < suspects->count; i++) {
        if (suspects->bytes[suspects->entries[i].granule]) {
            suspects->entries[kept++] = suspects->entries[i];
        }
    }
    suspects->count = kept;
}

/* The granule that holds byte `i` from `offset` on, which wraps within its memory. */
static uint32_t granule_at(uint32_t offset, uint32_t i)
{
    return ((offset & RCPSIM_SP_MEMORY_SIZE) | (offset + i) % RCPSIM_SP_MEMORY_SIZE) / 8;
}

void suspects_overwrite(suspects_t *suspects, uint32_t offset, uint32_t size)
{
    bool emptied = false;
    for (uint32_t i = 0; i < size; i++) {
        uint8_t *bytes = &suspects->bytes[granule_at(offset, i)];
        uint32_t bit = 1u << (offset + i) % 8;
        emptied |= *bytes == bit;
        *bytes &= ~bit;
    }
    if (emptied) {
        drop_cleared(suspects);
    }
}

void reads_by_dma(check_context_t *context, const rcpsim_event_t *burst)
{
    suspects_t *suspects = &reads_of(context)->suspects;
    const rcpsim_dma_t *dma = &burst->dma;
    check_range_t range = rdram_range(dma->rdram_address, dma->row_bytes);
    uint64_t handed_over = transfer_handed_over(context, dma);
    if (suspects->count) {
        suspects_overwrite(suspects, dma->memory_address, dma->row_bytes);
    }
    suspect_t suspect;
    for (uint32_t line = range.start & -LINE_BYTES; line < range.end; line += LINE_BYTES) {
        uint32_t bits = find_suspect(context, line, line_bits(line, range), burst->cycle,
                                     handed_over, &suspect);
        for (; bits && suspects->count < SUSPECTS_MAX; bits >>= 8, suspect.address += 8) {
            uint32_t granule = granule_at(dma->memory_address, suspect.address - range.start);
            if (bits & 0xFF) {
                suspects->bytes[granule] = (uint8_t)bits;
                suspects->entries[suspects->count].granule = granule;
                suspects->entries[suspects->count++].suspect = suspect;
            }
        }
    }
}

/* What else is suspect close by is the same mistake. */
static void report_entry(suspects_t *suspects, uint32_t index, uint32_t byte, const char *reader,
                         const rcpsim_site_t *site)
{
    suspect_t suspect = suspects->entries[index].suspect;
    report(suspects->context, &suspect, suspect.address + byte, reader, *site);
    for (uint32_t i = 0; i < suspects->count; i++) {
        if (suspects->entries[i].suspect.address - suspect.address + NEARBY < 2 * NEARBY &&
            suspects->entries[i].suspect.kind == suspect.kind) {
            suspects->bytes[suspects->entries[i].granule] = 0;
        }
    }
    drop_cleared(suspects);
}

void suspects_use(suspects_t *suspects, const rcpsim_site_t *site, uint32_t offset, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        uint32_t granule = granule_at(offset, i), byte = (offset + i) % 8, index = 0;
        if (suspects->bytes[granule] >> byte & 1) {
            while (suspects->entries[index].granule != granule) {
                index++;
            }
            /* Microcode may load the next command before it knows that the list goes there. */
            if (site->has_command && check_family(suspects->context) != RCPSIM_FAMILY_RSPQ &&
                check_calls_are_known(suspects->context) &&
                suspects->entries[index].suspect.address == site->command_address + 8) {
                continue;
            }
            report_entry(suspects, index, byte,
                         offset < RCPSIM_SP_MEMORY_SIZE ? "the RSP" : "the RSP as code", site);
        }
    }
}

/* Before the list's own checks, whose findings would only follow from this. */
void reads_list_command(check_context_t *context, const rcpsim_list_command_t *command)
{
    chip_reads_t *reads = reads_of(context);
    suspects_t *suspects = &reads->suspects;
    if (command->address - reads->latest_fetch.rdram_address < reads->latest_fetch.row_bytes) {
        reads->list_buffer = memory_range(&reads->latest_fetch);
    }
    uint32_t own = ((1u << 4 * MIN(command->word_count, 2)) - 1) << command->address % 8;
    for (uint32_t i = 0; i < suspects->count; i++) {
        uint32_t granule = suspects->entries[i].granule, bits = suspects->bytes[granule] & own;
        /* libdragon's OpenGL copies code out of its queue, and a little that follows with it. */
        if (bits && 8 * granule < RCPSIM_SP_MEMORY_SIZE &&
            suspects->entries[i].suspect.address == (command->address & ~7u)) {
            rcpsim_site_t site = check_list_site(command);
            report_entry(suspects, i, __builtin_ctz(bits), AS_COMMAND, &site);
            return;
        }
    }
}
