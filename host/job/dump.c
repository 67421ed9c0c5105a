/* The chosen frames of an RDP dump. Commands go through DMEM, since the recorded memory may use all
 * of RDRAM. The frames before the chosen ones run once, as the dump is read, for the state that
 * they leave. */
#include "host/formats/rdp_dump.h"
#include "host/formats/text.h"
#include "host/job/job.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/bytes.h>

#include <string.h>
#include <sys/param.h>

typedef struct {
    uint8_t bytes[MEMORY_PAGE_BYTES];
} dump_page_t;

/* An area as indexes into the dump's pages, of which page 0 is all zero. */
typedef struct {
    uint32_t pages[MEMORY_PAGES];
} page_table_t;

/* Areas to replace, and then as many commands as fit in DMEM. */
typedef struct {
    uint32_t flush[AREA_COUNT]; /* 1 + an index into the tables, or 0 */
    uint32_t start, size;
} dump_batch_t;

struct rdp_dump {
    dump_page_t *pages;
    page_table_t *tables;
    uint8_t *commands;
    dump_batch_t *batches;
    uint32_t page_count, table_count, command_bytes, batch_count;
};

typedef struct {
    rcpsim_job_t *job;
    rdp_dump_t *dump;
    dump_reader_t reader;
    rcpsim_error_t *error;
    uint32_t first, last, frames; /* those chosen, and how many have ended */
    page_table_t staged[AREA_COUNT];
    bool changed[AREA_COUNT][MEMORY_PAGES]; /* since the last flush */
    uint32_t latest_flush[AREA_COUNT];
    uint32_t shared_pages;     /* those under this index belong to a table, and must not change */
    rcpsim_console_t *earlier; /* runs the frames before the first; NULL after them */
} dump_builder_t;

static uint8_t *area_of(rcpsim_console_t *console, dump_area_t area)
{
    return area == AREA_RDRAM ? rcpsim_console_rdram(console) : rcpsim_console_hidden_bits(console);
}

static void feed(rcpsim_console_t *console, const uint8_t *commands, uint32_t size)
{
    rcpsim_console_write(console, RCPSIM_DMEM, commands, size, NULL);
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, RCPSIM_DPC_SET_XBUS);
    rcpsim_console_poke(console, RCPSIM_DPC_START, 0);
    rcpsim_console_poke(console, RCPSIM_DPC_END, size);
}

static rcpsim_result_t add_page(dump_builder_t *builder, uint32_t copy_of)
{
    rdp_dump_t *dump = builder->dump;
    if (!array_grow(&dump->pages, dump->page_count, sizeof(dump_page_t))) {
        return NO_MEMORY(builder->error);
    }
    dump->pages[dump->page_count] = dump->page_count ? dump->pages[copy_of] : (dump_page_t){0};
    dump->page_count++;
    return RCPSIM_OK;
}

static rcpsim_result_t stage_memory(dump_builder_t *builder)
{
    const dump_reader_t *record = &builder->reader;
    uint32_t order = record->area == AREA_RDRAM ? 3 : 0;
    for (uint32_t at = record->start, end = at + record->size; at < end;) {
        uint32_t *page = &builder->staged[record->area].pages[at / MEMORY_PAGE_BYTES];
        builder->changed[record->area][at / MEMORY_PAGE_BYTES] = true;
        builder->latest_flush[record->area] = 0;
        if (*page < builder->shared_pages) {
            TRY(add_page(builder, *page));
            *page = builder->dump->page_count - 1;
        }
        uint8_t *bytes = builder->dump->pages[*page].bytes;
        const uint8_t *from = record->bytes + (at - record->start);
        for (uint32_t stop = MIN(end, (at | (MEMORY_PAGE_BYTES - 1)) + 1); at < stop; at++) {
            bytes[at % MEMORY_PAGE_BYTES ^ order] = *from++;
        }
    }
    return RCPSIM_OK;
}

/* Makes sure that the last batch has at most `most_bytes` of commands. */
static rcpsim_result_t batch_with_room(dump_builder_t *builder, uint32_t most_bytes,
                                       dump_batch_t **batch)
{
    rdp_dump_t *dump = builder->dump;
    if (dump->batch_count == 0 || dump->batches[dump->batch_count - 1].size > most_bytes) {
        if (!array_grow(&dump->batches, dump->batch_count, sizeof(dump_batch_t))) {
            return NO_MEMORY(builder->error);
        }
        dump->batches[dump->batch_count++] = (dump_batch_t){.start = dump->command_bytes};
    }
    *batch = &dump->batches[dump->batch_count - 1];
    return RCPSIM_OK;
}

/* Triangles and rectangles. */
static bool draws(uint8_t first_byte)
{
    uint8_t opcode = first_byte & 0x3F;
    return opcode >> 3 == 1 || opcode == 0x24 || opcode == 0x25 || opcode == 0x36;
}

/* Runs and forgets the commands so far. There is no need to draw what a flush will replace. */
static rcpsim_result_t run_earlier(dump_builder_t *builder, bool draw)
{
    rdp_dump_t *dump = builder->dump;
    for (uint32_t i = 0; i < dump->batch_count; i++) {
        uint8_t *commands = dump->commands + dump->batches[i].start;
        uint32_t kept = 0;
        for (uint32_t at = 0, size; at < dump->batches[i].size; at += size) {
            size = 8 * rcpsim_rdp_command_words(load_be64(commands + at));
            if (draw || !draws(commands[at])) {
                memmove(commands + kept, commands + at, size);
                kept += size;
            }
        }
        feed(builder->earlier, commands, kept);
        if (rcpsim_console_run(builder->earlier, RCPSIM_DEFAULT_CYCLE_LIMIT) != RCPSIM_DONE) {
            return BAD_FORMAT(builder->error, "%s: the RDP hangs before frame %u",
                              builder->reader.path, builder->first);
        }
    }
    dump->batch_count = dump->command_bytes = 0;
    return RCPSIM_OK;
}

static rcpsim_result_t flush(dump_builder_t *builder, dump_area_t area)
{
    rdp_dump_t *dump = builder->dump;
    if (builder->earlier) {
        TRY(run_earlier(builder, false));
        for (uint32_t page = 0; page < area_size(area) / MEMORY_PAGE_BYTES; page++) {
            if (builder->changed[area][page]) {
                memcpy(area_of(builder->earlier, area) + page * sizeof(dump_page_t),
                       &dump->pages[builder->staged[area].pages[page]], sizeof(dump_page_t));
                builder->changed[area][page] = false;
            }
        }
        return RCPSIM_OK;
    }
    if (!builder->latest_flush[area]) {
        if (!array_grow(&dump->tables, dump->table_count, sizeof(page_table_t))) {
            return NO_MEMORY(builder->error);
        }
        dump->tables[dump->table_count++] = builder->staged[area];
        builder->latest_flush[area] = dump->table_count;
        builder->shared_pages = dump->page_count;
    }
    dump_batch_t *batch;
    TRY(batch_with_room(builder, 0, &batch));
    batch->flush[area] = builder->latest_flush[area];
    return RCPSIM_OK;
}

static rcpsim_result_t end_earlier_frames(dump_builder_t *builder)
{
    rcpsim_job_t *job = builder->job;
    TRY(run_earlier(builder, true));
    memory_from_console(job->memory, builder->earlier);
    job->rdp.size = rcpsim_console_save_rdp(builder->earlier, job->rdp.bytes);
    rcpsim_console_close(builder->earlier);
    builder->earlier = NULL;
    return RCPSIM_OK;
}

static rcpsim_result_t add_command(dump_builder_t *builder)
{
    rdp_dump_t *dump = builder->dump;
    const dump_reader_t *record = &builder->reader;
    if (record->size != 8 * rcpsim_rdp_command_words(load_be64(record->bytes))) {
        return rdp_dump_refuse(record, "has the wrong length for its command", builder->error);
    }
    if (builder->earlier && builder->frames + 1 >= builder->first) {
        TRY(end_earlier_frames(builder));
    }
    dump_batch_t *batch;
    TRY(batch_with_room(builder, RCPSIM_SP_MEMORY_SIZE - 8 - record->size, &batch));
    if (!array_reserve(&dump->commands, dump->command_bytes, record->size, 1)) {
        return NO_MEMORY(builder->error);
    }
    memcpy(dump->commands + dump->command_bytes, record->bytes, record->size);
    dump->command_bytes += record->size;
    batch->size += record->size;
    return RCPSIM_OK;
}

static rcpsim_result_t add_record(dump_builder_t *builder)
{
    const rdp_dump_t *dump = builder->dump;
    if (dump->page_count * sizeof(dump_page_t) + dump->table_count * sizeof(page_table_t) +
            dump->batch_count * sizeof(dump_batch_t) + dump->command_bytes >
        LIMIT_DUMP_BYTES) {
        return OVER_LIMIT(
            builder->error,
            "%s: by frame %u it takes more than %d MiB: choose fewer with --frames A:B",
            builder->reader.path, builder->frames + 1, LIMIT_DUMP_BYTES >> 20);
    }
    switch (builder->reader.kind) {
    case DUMP_MEMORY: return stage_memory(builder);
    case DUMP_FLUSH: return flush(builder, builder->reader.area);
    case DUMP_COMMAND: return add_command(builder);
    default: return RCPSIM_OK;
    }
}

static rcpsim_result_t read_frames(dump_builder_t *builder)
{
    rdp_dump_t *dump = builder->dump;
    dump_reader_t *reader = &builder->reader;
    TRY(rdp_dump_begin(reader, builder->error));
    TRY(add_page(builder, 0));
    uint32_t whole_bytes = 0;
    while (builder->frames < builder->last && reader->kind != DUMP_END &&
           reader->kind != DUMP_CUT) {
        TRY(rdp_dump_next(reader, builder->error));
        TRY(add_record(builder));
        bool unmarked_frame =
            reader->kind == DUMP_END && !builder->earlier && dump->command_bytes > whole_bytes;
        if (reader->kind == DUMP_END_OF_FRAME || unmarked_frame) {
            builder->frames++;
            whole_bytes = builder->earlier ? 0 : dump->command_bytes;
        }
    }
    if (reader->kind == DUMP_CUT && builder->frames == 0) {
        return rdp_dump_refuse(reader, "is truncated", builder->error);
    }
    if (builder->frames < builder->first && builder->first > 1) {
        return BAD_ARGUMENT(builder->error, "%s: the RDP dump ends with frame %u", reader->path,
                            builder->frames);
    }
    if (whole_bytes == 0) {
        return BAD_FORMAT(builder->error, "%s: the RDP dump holds no commands%s", reader->path,
                          builder->last < UINT32_MAX ? " in those frames" : "");
    }
    /* Memory recorded after the last command holds what the recorder drew, and would hide ours. */
    while (dump->batches[dump->batch_count - 1].start >= whole_bytes) {
        dump->batch_count--;
    }
    dump->batches[dump->batch_count - 1].size =
        whole_bytes - dump->batches[dump->batch_count - 1].start;
    return RCPSIM_OK;
}

static void describe(const dump_builder_t *builder, const rcpsim_input_t *input)
{
    rcpsim_job_t *job = builder->job;
    char frames[sizeof " (frames 4294967295 to 4294967295)"] = "";
    if (input->frames) {
        snprintf(frames, sizeof frames, " (frames %u to %u)", builder->first, builder->frames);
    } else if (builder->frames > 1) {
        snprintf(frames, sizeof frames, " (%u frames)", builder->frames);
    }
    snprintf(job->name, sizeof job->name, "RDP dump %s%s", text_file_name(builder->reader.path),
             frames);
    if (builder->reader.kind == DUMP_CUT) {
        job->caveat =
            "The RDP dump is truncated: only the whole frames before the cut are replayed.";
    }
    if (!input->max_cycles) {
        job->cycle_limit *= builder->frames - builder->first + 1;
    }
}

rcpsim_result_t job_read_dump(opener_t *opener, FILE *stream, const char *path)
{
    rcpsim_job_t *job = opener->job;
    job->dump = calloc(1, sizeof *job->dump);
    dump_builder_t builder = {job,
                              job->dump,
                              {.stream = stream, .path = path, .bytes = malloc(RCPSIM_RDRAM_SIZE)},
                              opener->error,
                              job->first_frame,
                              job->last_frame,
                              .shared_pages = 1};
    rcpsim_result_t result =
        job->dump && builder.reader.bytes ? RCPSIM_OK : NO_MEMORY(opener->error);
    if (result == RCPSIM_OK && builder.first > 1) {
        result = rcpsim_console_open(&job->settings, &builder.earlier, opener->error);
    }
    result = result == RCPSIM_OK ? read_frames(&builder) : result;
    if (result == RCPSIM_OK) {
        describe(&builder, opener->input);
    }
    rcpsim_console_close(builder.earlier);
    free(builder.reader.bytes);
    return result;
}

void dump_close(rdp_dump_t *dump)
{
    if (dump) {
        free(dump->batches);
        free(dump->commands);
        free(dump->tables);
        free(dump->pages);
        free(dump);
    }
}

static bool play_dump(rcpsim_console_t *console, const void *script, uint64_t *position)
{
    const rdp_dump_t *dump = script;
    if (*position >= dump->batch_count) {
        return false;
    }
    const dump_batch_t *batch = &dump->batches[(*position)++];
    for (dump_area_t area = 0; area < AREA_COUNT; area++) {
        dump_page_t *pages = batch->flush[area] ? (dump_page_t *)area_of(console, area) : NULL;
        for (uint32_t page = 0; pages && page < area_size(area) / MEMORY_PAGE_BYTES; page++) {
            pages[page] = dump->pages[dump->tables[batch->flush[area] - 1].pages[page]];
        }
    }
    feed(console, dump->commands + batch->start, batch->size);
    return true;
}

void dump_start(const rdp_dump_t *dump, rcpsim_console_t *console)
{
    rcpsim_console_set_cpu(console, play_dump, dump);
}
