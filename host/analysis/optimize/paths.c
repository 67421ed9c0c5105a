#include "host/analysis/optimize/paths.h"

#include "rsp/isa/access.h"

#include <rcpsim/events.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum { PC_MASK = 0xFFC, AFTER_BUBBLE = 1, LEAST_WHOLE_TEXT = 0x800 };

typedef struct {
    uint16_t *pcs; /* each with AFTER_BUBBLE */
    uint32_t count;
} paths_block_t;

typedef struct {
    paths_t *paths;
    code_t *code;
    const rcpsim_symbols_t *symbols;
    paths_block_t *blocks;
    uint32_t block_count;
    struct {
        uint32_t origin, word;
        bool known;
    } imem[PROVE_IMEM_WORDS];
    map_t words, loads;           /* both by origin and PC */
    uint32_t text;                /* the RDRAM address of the microcode, or RCPSIM_NO_ORIGIN */
    uint32_t first, last, before; /* the strand under way, and the one before it */
    bool failed;
} paths_recorder_t;

static uint32_t locate(paths_recorder_t *recorder, uint32_t pc, uint32_t origin)
{
    uint32_t word;
    uint64_t key = (uint64_t)origin << 16 | pc;
    if (map_get(&recorder->words, key, &word)) {
        return word;
    }
    code_t *code = recorder->code;
    rcpsim_place_t place;
    rcpsim_symbols_locate(recorder->symbols, pc, origin, &place);
    word = code_word_at(code, recorder->symbols, &place);
    if (word != CODE_NO_WORD && code->about[word].pc != pc) {
        code->about[word].marks |= CODE_FROZEN;
        word = CODE_NO_WORD;
    }
    recorder->failed |= !map_put(&recorder->words, key, word);
    return word;
}

static uint32_t word_at(paths_recorder_t *recorder, const rcpsim_console_t *console, uint32_t pc)
{
    uint32_t origin = rcpsim_console_code_origin(console, pc);
    if (!recorder->imem[pc / 4].known || recorder->imem[pc / 4].origin != origin) {
        prove_program_t *program = &recorder->code->program;
        uint32_t word = locate(recorder, pc, origin);
        /* Where it shares addresses with the main text, the two are not there together. */
        program->foreign[pc / 4] |=
            word == CODE_NO_WORD && (pc - program->sections->pc) / 4 >= program->sections->count;
        recorder->imem[pc / 4].origin = origin;
        recorder->imem[pc / 4].word = word;
        recorder->imem[pc / 4].known = true;
    }
    return recorder->imem[pc / 4].word;
}

/* The index for a key in a growing table. `*count` tells a new one, and is left for the caller. */
static bool find_row(map_t *indices, uint64_t key, void *rows, uint32_t count, size_t row_size,
                     uint32_t *index)
{
    *index = count;
    return map_get(indices, key, index) ||
           (array_grow(rows, count, row_size) && map_put(indices, key, count));
}

static void end_strand(paths_recorder_t *recorder, bool taken, uint64_t times)
{
    paths_t *paths = recorder->paths;
    uint32_t strand, step, before = recorder->before;
    recorder->before = PATHS_NO_STRAND;
    if (recorder->first == CODE_NO_WORD) {
        return;
    }
    uint64_t key = (uint64_t)recorder->first << 32 | recorder->last << 1 | taken;
    if (!find_row(&paths->strand_indices, key, &paths->strands, paths->strand_count,
                  sizeof *paths->strands, &strand) ||
        !find_row(&paths->step_indices, (uint64_t)before << 32 | strand, &paths->steps,
                  paths->step_count, sizeof *paths->steps, &step)) {
        recorder->failed = true;
        return;
    }
    if (strand == paths->strand_count) {
        paths->strands[paths->strand_count++] =
            (paths_strand_t){recorder->first, recorder->last, taken, 0};
    }
    if (step == paths->step_count) {
        paths->steps[paths->step_count++] = (paths_step_t){before, strand, 0};
    }
    paths->strands[strand].count += times;
    paths->steps[step].count += times;
    recorder->before = strand;
}

static void follow_block(paths_recorder_t *recorder, const rcpsim_console_t *console,
                         const paths_block_t *block, uint64_t times)
{
    code_word_t *about = recorder->code->about;
    for (uint32_t i = 0; i < block->count && !recorder->failed; i++) {
        uint32_t word = word_at(recorder, console, block->pcs[i] & PC_MASK);
        bool bubble = block->pcs[i] & AFTER_BUBBLE;
        if (bubble || recorder->first == CODE_NO_WORD || word != recorder->last + 1 ||
            about[word].section != about[recorder->last].section) {
            end_strand(recorder, bubble, times);
            recorder->first = word;
            if (word != CODE_NO_WORD) {
                about[word].marks |= CODE_ARRIVED;
            }
        }
        recorder->last = word;
    }
}

static void define_block(paths_recorder_t *recorder, const rcpsim_event_t *event)
{
    while (recorder->block_count <= event->block.id) {
        if (!array_grow(&recorder->blocks, recorder->block_count, sizeof *recorder->blocks)) {
            recorder->failed = true;
            return;
        }
        recorder->blocks[recorder->block_count++] = (paths_block_t){0};
    }
    paths_block_t *block = &recorder->blocks[event->block.id];
    free(block->pcs);
    block->pcs = calloc(event->block.count, sizeof *block->pcs);
    block->count = block->pcs ? event->block.count : 0;
    recorder->failed |= !block->pcs;
    for (uint32_t i = 0; i < block->count; i++) {
        const rcpsim_issue_t *issue = &event->block.instructions[i];
        block->pcs[i] = issue->pc | (issue->branch_bubble ? AFTER_BUBBLE : 0);
    }
}

static void follow_blocks(paths_recorder_t *recorder, const rcpsim_console_t *console,
                          const rcpsim_event_t *event)
{
    /* From the third on, every repeat takes the same steps. */
    enum { DISTINCT_REPEATS = 3 };
    uint64_t repeats = event->blocks.repeats;
    for (uint64_t repeat = 1; repeat <= MIN(repeats, DISTINCT_REPEATS); repeat++) {
        for (uint32_t i = 0; i < event->blocks.count && !recorder->failed; i++) {
            follow_block(recorder, console, &recorder->blocks[event->blocks.ids[i]],
                         repeat < DISTINCT_REPEATS ? 1 : repeats - repeat + 1);
        }
    }
}

/* Code that no section describes may branch into ours, unless it takes the place of all of it. */
static void note_load(paths_recorder_t *recorder, rcpsim_console_t *console,
                      const rcpsim_dma_t *dma)
{
    uint32_t pc = dma->memory_address & PC_MASK, unused;
    uint32_t size = MIN(dma->row_bytes * dma->rows, RCPSIM_SP_MEMORY_SIZE - pc);
    uint64_t key = (uint64_t)dma->rdram_address << 32 | size << 16 | pc;
    if (dma->to_rdram || dma->memory_address < RCPSIM_SP_MEMORY_SIZE ||
        map_get(&recorder->loads, key, &unused)) {
        return;
    }
    recorder->failed |= !map_put(&recorder->loads, key, 0);
    code_t *code = recorder->code;
    bool whole = pc <= code->program.sections->pc && size >= LEAST_WHOLE_TEXT;
    uint32_t offset = dma->rdram_address - recorder->text;
    uint8_t bytes[RCPSIM_SP_MEMORY_SIZE];
    if (whole || locate(recorder, pc, dma->rdram_address) != CODE_NO_WORD) {
        return;
    }
    if (recorder->text != RCPSIM_NO_ORIGIN && offset / 4 < code->program.word_count) {
        code_note_own_overlay(code, offset, size, pc);
    } else if (rcpsim_console_read(console, dma->rdram_address, bytes, size, NULL) == RCPSIM_OK) {
        code_note_overlay(code, bytes, size, pc);
    }
}

/* A loop that waits gains nothing from haste, and another chip may rely on its pace. */
static void freeze_poll(paths_recorder_t *recorder, const rcpsim_console_t *console,
                        const rcpsim_event_t *event)
{
    for (uint32_t pc = event->poll.first_pc; pc <= event->poll.last_pc; pc += 4) {
        uint32_t word = word_at(recorder, console, pc & PC_MASK);
        if (word != CODE_NO_WORD) {
            recorder->code->about[word].marks |= CODE_FROZEN;
        }
    }
}

static void note_footprint(paths_recorder_t *recorder, const rcpsim_console_t *console,
                           const rcpsim_issue_t *issue)
{
    rsp_op_t op = rsp_op_decode(issue->word, issue->pc);
    uint32_t word = word_at(recorder, console, issue->pc);
    if (word == CODE_NO_WORD || !(rsp_op_definition(&op)->traits & (IS_LOAD | IS_STORE))) {
        return;
    }
    rsp_span_t span = rsp_op_span(&op, rcpsim_console_scalar(console, op.rs) + op.immediate);
    for (uint32_t i = 0; i < span.size; i++) {
        uint32_t byte = (span.start + i) % RCPSIM_SP_MEMORY_SIZE;
        recorder->paths->footprints[word].bytes[byte / 64] |= 1ull << byte % 64;
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    switch (event->kind) {
    case RCPSIM_EVENT_BLOCK_DEFINED: define_block(user, event); break;
    case RCPSIM_EVENT_BLOCKS: follow_blocks(user, console, event); break;
    case RCPSIM_EVENT_DMA_START: note_load(user, console, &event->dma); break;
    case RCPSIM_EVENT_POLL: freeze_poll(user, console, event); break;
    case RCPSIM_EVENT_INSTRUCTION: note_footprint(user, console, &event->instruction); break;
    default: break; /* a burst is observed only so that the blocks before it are sent */
    }
}

static uint32_t text_address(const code_t *code, const rcpsim_symbols_t *symbols)
{
    for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
        rcpsim_place_t place;
        rcpsim_symbols_locate_in(symbols, i, 0, &place);
        if (code_word_at(code, symbols, &place) == 0) {
            return place.origin;
        }
    }
    return RCPSIM_NO_ORIGIN;
}

static rcpsim_result_t run(paths_recorder_t *recorder, const rcpsim_job_t *job,
                           rcpsim_console_t *console, rcpsim_error_t *error)
{
    rcpsim_event_mask_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCK_DEFINED) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCKS) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) |
        (recorder->paths->footprints ? RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) : 0);
    TRY(rcpsim_console_observe(console, kinds, observe, recorder, error));
    code_note_data(recorder->code, rcpsim_console_dmem(console), RCPSIM_SP_MEMORY_SIZE);
    TRY(rcpsim_job_start(job, NULL, console, error));
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    uint32_t start = word_at(recorder, console, registers.pc);
    if (start != CODE_NO_WORD) {
        recorder->code->program.entries[start] = true;
    }
    rcpsim_status_t status = rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
    end_strand(recorder, false, 1);
    if (status != RCPSIM_DONE) {
        return BAD_ARGUMENT(error, "%s ends in %s, and only a run that finishes can be compared",
                            rcpsim_job_name(job), rcpsim_status_name(status));
    }
    return recorder->failed ? NO_MEMORY(error) : RCPSIM_OK;
}

rcpsim_result_t paths_record(paths_t *paths, code_t *code, const rcpsim_job_t *job,
                             rcpsim_error_t *error)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    paths_recorder_t recorder = {.paths = paths,
                                 .code = code,
                                 .symbols = symbols,
                                 .text = text_address(code, symbols),
                                 .first = CODE_NO_WORD,
                                 .before = PATHS_NO_STRAND};
    rcpsim_console_t *console;
    TRY(rcpsim_job_prepare(job, NULL, &console, error));
    rcpsim_result_t result = run(&recorder, job, console, error);
    rcpsim_console_close(console);
    for (uint32_t i = 0; i < recorder.block_count; i++) {
        free(recorder.blocks[i].pcs);
    }
    free(recorder.blocks);
    free(recorder.words.slots);
    free(recorder.loads.slots);
    return result;
}

bool paths_seen_apart(const paths_t *paths, uint32_t first, uint32_t second)
{
    uint64_t of_first = 0, of_second = 0, of_both = 0;
    for (size_t i = 0; paths->footprints && i < COUNT_OF(paths->footprints->bytes); i++) {
        of_first |= paths->footprints[first].bytes[i];
        of_second |= paths->footprints[second].bytes[i];
        of_both |= paths->footprints[first].bytes[i] & paths->footprints[second].bytes[i];
    }
    return of_first && of_second && !of_both;
}

void paths_free(paths_t *paths)
{
    free(paths->strands);
    free(paths->steps);
    free(paths->strand_indices.slots);
    free(paths->step_indices.slots);
    free(paths->footprints);
}
