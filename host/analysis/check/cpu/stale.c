/* cache-stale and cache-overwrite. A line that a chip writes under is watched for as long as it
 * stays in the cache. */
#include "host/analysis/check/cpu/state.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

static stale_line_t *record_of(const check_context_t *context, uint32_t address)
{
    return &((cpu_checks_t *)context->state)->stale[address / LINE_BYTES % CACHE_LINES];
}

static rcpsim_site_t writer_site(const check_context_t *context, const rcpsim_event_t *event)
{
    const cpu_checks_t *checks = context->state;
    if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        return checks->rdp_command;
    }
    return event->kind == RCPSIM_EVENT_DMA_BURST
               ? check_rsp_site(context, event->cycle, event->dma.pc)
               : (rcpsim_site_t){.cycle = event->cycle};
}

void stale_note_write(check_context_t *context, const rcpsim_event_t *event, check_range_t range,
                      const char *writer)
{
    rcpsim_cpu_line_t cached;
    for (uint32_t at = range.start; at < range.end && rcpsim_console_next_cached_line(
                                                          context->console, at, range.end, &cached);
         at = cached.address + LINE_BYTES) {
        stale_line_t *stale = record_of(context, cached.address);
        bool known = cached.watched && stale->address == cached.address;
        stale->address = cached.address;
        stale->written = (known ? stale->written : 0) | line_bits(cached.address, range);
        memcpy(stale->cached, cached.bytes, LINE_BYTES);
        stale->writer = writer;
        stale->site = writer_site(context, event);
        rcpsim_console_watch_line(context->console, cached.address, true);
    }
}

/* The first byte of the event's that a chip has changed and the CPU has not stored since, or 0 with
 * `found` NULL. */
static uint32_t first_stale_byte(const check_context_t *context, const rcpsim_event_t *event,
                                 stale_line_t **found)
{
    const cpu_checks_t *checks = context->state;
    stale_line_t *stale = record_of(context, event->cpu.address);
    uint32_t line = event->cpu.address & -LINE_BYTES;
    rcpsim_cpu_line_t cached;
    *found = NULL;
    if (stale->address != line || !stale->written ||
        !rcpsim_console_cached_line(context->console, line, &cached) || !cached.watched) {
        return 0;
    }
    uint32_t bits = stale->written & ~differing_bits(cached.bytes, stale->cached, LINE_BYTES) &
                    differing_bits(cached.bytes, &checks->rdram[line], LINE_BYTES) &
                    line_bits(line, rdram_range(event->cpu.address, event->cpu.size));
    *found = bits ? stale : NULL;
    return bits ? line + __builtin_ctz(bits) : 0;
}

static void report(check_context_t *context, const rcpsim_event_t *event, uint32_t check,
                   uint32_t pc, const char *what)
{
    stale_line_t *stale;
    uint32_t address = first_stale_byte(context, event, &stale);
    if (stale) {
        rcpsim_site_t site = check_cpu_site(event->cycle, pc);
        check_occurrence_t occurrence = {.check = check,
                                         .key = pc,
                                         .site = &site,
                                         .earlier_event = "written",
                                         .earlier = &stale->site};
        check_report(context, &occurrence, "%s was changed by %s, but %s",
                     check_rdram_address(context, address).text, stale->writer, what);
        stale->written = 0;
    }
}

/* The bits of a load's result that the code after it goes on with. libdragon's OpenGL reads half of
 * a word whose other half the RSP changes. */
static uint32_t kept_bits(const rcpsim_console_t *console, uint32_t pc)
{
    enum { ANDI = 0x0C, LOOK_AHEAD = 8 };
    uint8_t code[4 * LOOK_AHEAD] = {0};
    rcpsim_console_read_virtual(console, pc, code, sizeof code);
    uint32_t loaded = load_be32(code) >> 16 & 31;
    for (size_t i = 4; i < sizeof code; i += 4) {
        uint32_t word = load_be32(code + i), source = word >> 21 & 31, target = word >> 16 & 31;
        if (source == loaded || target == loaded) {
            return word >> 26 == ANDI && source == target ? word & 0xFFFF : UINT32_MAX;
        }
    }
    return UINT32_MAX;
}

static bool is_masked_off(const check_context_t *context, const rcpsim_event_t *load)
{
    const cpu_checks_t *checks = context->state;
    const stale_line_t *stale = record_of(context, load->cpu.address);
    uint64_t changed = 0;
    for (uint32_t at = load->cpu.address; at < load->cpu.address + load->cpu.size; at++) {
        changed =
            changed << 8 | (stale->cached[at % LINE_BYTES] ^ checks->rdram[at % RCPSIM_RDRAM_SIZE]);
    }
    return load->cpu.size <= 4 && !(changed && changed & kept_bits(context->console, load->cpu.pc));
}

void stale_check_load(check_context_t *context, const rcpsim_event_t *event)
{
    if (!is_masked_off(context, event)) {
        report(context, event, CHECK_CACHE_STALE, event->cpu.pc,
               "the CPU loads the old bytes from its cache");
    }
}

void stale_check_write_back(check_context_t *context, const rcpsim_event_t *event)
{
    if (event->cpu.write_back) {
        report(context, event, CHECK_CACHE_OVERWRITE, event->cpu.dirtied_pc,
               "a line that this store made dirty leaves the CPU's cache and puts the old bytes "
               "back");
    }
}
