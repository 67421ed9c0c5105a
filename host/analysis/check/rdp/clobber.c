/* Finds the RDP drawing over the commands, list or microcode that drive it. */
#include "host/analysis/check/rdp/groups.h"
#include "host/analysis/check/task.h"

#include <rcpsim/dlist.h>
#include <rcpsim/util/array.h>

#include <string.h>

/* RDRAM is mapped with a bit for each 8 bytes. */
#define WORD_BYTES (8u * 64)
#define MAP_WORDS (RCPSIM_RDRAM_SIZE / WORD_BYTES)

static const rcpsim_check_t checks[] = {
    {"draw-over-commands", RCPSIM_SEVERITY_ERROR,
     "Pixels written over the display list, the FIFO, RDP commands or another buffer of the task",
     "Move the image, or set a scissor that keeps drawing inside it."},
};

typedef struct {
    rcpsim_site_t command;   /* the RDP's latest */
    check_range_t unfetched; /* when that began */
    bool reported;           /* for that command */
    task_buffer_t buffers[BUFFER_COUNT];
    uint64_t listed[MAP_WORDS], fetched[MAP_WORDS], drawn[MAP_WORDS];
} clobber_t;

static uint64_t *map_word(uint64_t *map, uint32_t address)
{
    return &map[address / WORD_BYTES % MAP_WORDS];
}

static uint64_t map_bit(uint32_t address)
{
    return 1ull << (address / 8 % 64);
}

static check_range_t sized(uint32_t pointer, uint32_t size)
{
    return (check_range_t){pointer & 0xffffff, (pointer & 0xffffff) + size};
}

/* The bits of the map's word for `address` that stand for bytes from there up to `end`. */
static uint64_t map_bits(uint32_t address, uint32_t end)
{
    uint64_t from_start = ~(map_bit(address) - 1);
    bool ends_here = (end - 1) / WORD_BYTES == address / WORD_BYTES;
    return ends_here ? from_start & (2 * map_bit(end - 1) - 1) : from_start;
}

static void mark(uint64_t *map, check_range_t run)
{
    for (uint32_t at = run.start; at < run.end && at < RCPSIM_RDRAM_SIZE;
         at += WORD_BYTES - at % WORD_BYTES) {
        *map_word(map, at) |= map_bits(at, run.end);
    }
}

static bool is_any_marked(uint64_t *map, check_range_t run)
{
    uint64_t marked = 0;
    for (uint32_t at = run.start; at < run.end && at < RCPSIM_RDRAM_SIZE;
         at += WORD_BYTES - at % WORD_BYTES) {
        marked |= *map_word(map, at) & map_bits(at, run.end);
    }
    return marked != 0;
}

static check_range_t find_unfetched(const rcpsim_console_t *console)
{
    if (rcpsim_console_peek(console, RCPSIM_DPC_STATUS) &
        (RCPSIM_DPC_XBUS | RCPSIM_DPC_END_VALID)) {
        return (check_range_t){0};
    }
    return (check_range_t){rcpsim_console_peek(console, RCPSIM_DPC_CURRENT),
                           rcpsim_console_peek(console, RCPSIM_DPC_END)};
}

static const char *find_victim(check_context_t *context, check_range_t run)
{
    clobber_t *clobber = context->state;
    if (is_any_marked(clobber->listed, run)) {
        return "the display list";
    }
    if (check_ranges_overlap(run, check_task_fifo(context))) {
        return "the FIFO";
    }
    if (check_ranges_overlap(run, clobber->unfetched)) {
        return "commands that the RDP has yet to fetch";
    }
    if (is_any_marked(clobber->fetched, run)) {
        return "the RDP's own commands";
    }
    static const char *const names[BUFFER_COUNT] = {[BUFFER_YIELD] = "the task's yield buffer",
                                                    [BUFFER_STACK] = "the task's stack",
                                                    [BUFFER_TEXT] = "the microcode",
                                                    [BUFFER_DATA] = "the microcode"};
    for (task_buffer_kind_t kind = 0; kind < BUFFER_COUNT; kind++) {
        const task_buffer_t *buffer = &clobber->buffers[kind];
        if (names[kind] && check_ranges_overlap(run, sized(buffer->start, buffer->size))) {
            return names[kind];
        }
    }
    return NULL;
}

/* Looks at each run of a span's pixels that have `bit` set. */
static void check_image(check_context_t *context, const rcpsim_event_t *event, uint8_t bit,
                        check_range_t row, const char *image)
{
    clobber_t *clobber = context->state;
    uint32_t pixels = event->span.pixels;
    uint32_t bytes = row.end - row.start;
    if (!bytes || !find_victim(context, row)) {
        mark(clobber->drawn, row);
        return;
    }
    for (uint32_t x = 0; x < pixels; x++) {
        uint32_t first = x;
        while (x < pixels && event->span.written[x] & bit) {
            x++;
        }
        if (x == first) {
            continue;
        }
        check_range_t run = {row.start + first * bytes / pixels, row.start + x * bytes / pixels};
        mark(clobber->drawn, run);
        const char *victim = find_victim(context, run);
        if (victim && !clobber->reported) {
            clobber->reported = true;
            check_report(context,
                         &(check_occurrence_t){.key = (uintptr_t)victim, .site = &clobber->command},
                         "Row %u of the %s image, at 0x%06X, is drawn over %s", event->span.y,
                         image, run.start, victim);
        }
    }
}

static void list_command_taken(check_context_t *context, const rcpsim_event_t *event)
{
    clobber_t *clobber = context->state;
    uint32_t address = event->list_command->address;
    if (address >= RCPSIM_RDRAM_SIZE) {
        return;
    }
    *map_word(clobber->listed, address) |= map_bit(address);
    if (*map_word(clobber->drawn, address) & map_bit(address)) {
        rcpsim_site_t site = check_rsp_site(context, event->cycle, 0);
        site.has_pc = false;
        check_report(context, &(check_occurrence_t){.site = &site},
                     "The display list runs on into 0x%06X, which the RDP has drawn over", address);
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    clobber_t *clobber = context->state;
    /* Memory changes hands between tasks, and in a ROM that has none between frames. */
    if (event->kind == RCPSIM_EVENT_TASK_START || event->kind == RCPSIM_EVENT_FRAME) {
        if (context->task) {
            task_buffers(context->task, clobber->buffers);
        }
        memset(clobber->listed, 0, sizeof clobber->listed);
        memset(clobber->fetched, 0, sizeof clobber->fetched);
        memset(clobber->drawn, 0, sizeof clobber->drawn);
    } else if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        list_command_taken(context, event);
    } else if (event->kind == RCPSIM_EVENT_RDP_FETCH) {
        mark(clobber->fetched,
             sized(event->fetch.address, event->fetch.from_dmem ? 0 : event->fetch.size));
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        clobber->command = check_rdp_site(context, event);
        clobber->reported = false;
        clobber->unfetched = find_unfetched(context->console);
    } else if (event->span.written) {
        check_image(context, event, 1, sized(event->span.address, event->span.size), "colour");
        check_image(context, event, 2, sized(event->span.depth_address, event->span.depth_size),
                    "depth");
    }
}

const check_group_t check_clobber_group = {
    .stage = CHECK_STAGE_RDP,
    .checks = checks,
    .check_count = COUNT_OF(checks),
    .state_size = sizeof(clobber_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH),
    .observe = observe,
};
