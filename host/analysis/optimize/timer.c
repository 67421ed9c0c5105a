#include "host/analysis/optimize/timer.h"

#include <string.h>
#include <sys/param.h>

/* Strands are timed a chunk at a time, and a chunk that is met again in the same state is looked
 * up. A false match would only mislead the search. */
enum { CHUNK_WORDS = 12, MEMO_SIZE = 1 << 13 };

struct timer_memo {
    uint64_t key, state_hash;
    uint32_t cycles;
    rcpsim_pipeline_t state; /* afterwards */
};

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15u;
    return value ^ value >> 29;
}

/* A chunk's timing also depends on the first word of the next. */
static void toggle_word(code_timer_t *timer, uint32_t place)
{
    uint64_t hash = mix(mix((uint64_t)place << 32 | timer->words[place].word));
    timer->chunk_hashes[place / CHUNK_WORDS] ^= hash;
    if (place % CHUNK_WORDS == 0 && place > 0) {
        timer->chunk_hashes[place / CHUNK_WORDS - 1] ^= hash;
    }
}

bool timer_open(code_timer_t *timer, const code_t *code, const paths_t *paths)
{
    uint32_t count = code->program.word_count + 1;
    *timer = (code_timer_t){code,
                            paths,
                            calloc(count, sizeof *timer->words),
                            calloc(count, sizeof *timer->places),
                            calloc(count / CHUNK_WORDS + 1, sizeof *timer->chunk_hashes),
                            calloc(MEMO_SIZE, sizeof *timer->memo)};
    if (!timer->words || !timer->places || !timer->chunk_hashes || !timer->memo) {
        return false;
    }
    for (uint32_t word = 0; word < count; word++) {
        rcpsim_pipeline_prepare(code->program.words[word], &timer->words[word]);
        timer->places[word] = word;
        toggle_word(timer, word);
    }
    return true;
}

void timer_close(code_timer_t *timer)
{
    free(timer->words);
    free(timer->places);
    free(timer->chunk_hashes);
    free(timer->memo);
}

void timer_set(code_timer_t *timer, uint32_t place, uint32_t origin,
               const rcpsim_timed_word_t *word)
{
    timer->places[origin] = place;
    if (timer->words[place].word != word->word) {
        toggle_word(timer, place);
        timer->words[place] = *word;
        toggle_word(timer, place);
    }
}

uint32_t timer_length(const code_timer_t *timer, const paths_strand_t *strand)
{
    bool ends_with_branch = strand->taken && strand->last > strand->first;
    return (ends_with_branch ? timer->places[strand->last - 1] + 1 : strand->last) + 1 -
           strand->first;
}

/* Moves `*now` on to the end of the strand, and returns its cycles. */
static uint32_t run_strand(code_timer_t *timer, const paths_strand_t *strand,
                           const timer_memo_t **now)
{
    uint32_t cycles = 0, end = strand->first + timer_length(timer, strand);
    for (uint32_t from = strand->first, to; from < end; from = to) {
        to = MIN(end, (from / CHUNK_WORDS + 1) * CHUNK_WORDS);
        bool taken = strand->taken && to == end;
        uint64_t key = mix((*now)->state_hash + timer->chunk_hashes[from / CHUNK_WORDS] +
                           ((uint64_t)from << 32 | to << 1 | taken));
        timer_memo_t *memo = &timer->memo[key % MEMO_SIZE];
        if (memo->key != key) {
            memo->key = key;
            memo->state = (*now)->state;
            memo->cycles = rcpsim_pipeline_run(&memo->state, timer->words + from, to - from,
                                               timer->code->about[from].pc, taken, NULL);
            memo->state_hash = 0;
            for (size_t i = 0; i < sizeof memo->state / sizeof(uint64_t); i++) {
                memo->state_hash = mix(memo->state_hash + memo->state.opaque[i] + 1);
            }
        }
        cycles += memo->cycles;
        *now = memo;
    }
    return cycles;
}

static rcpsim_pipeline_t after_any_branch(const code_timer_t *timer)
{
    rcpsim_pipeline_t state;
    rcpsim_pipeline_reset(&state);
    rcpsim_pipeline_run(&state, timer->words, 0, 0, true, NULL);
    return state;
}

uint64_t timer_cycles(code_timer_t *timer, const paths_step_t *steps, size_t count)
{
    const timer_memo_t start = {.state = after_any_branch(timer)};
    uint64_t cycles = 0;
    for (const paths_step_t *step = steps; step < steps + count; step++) {
        const timer_memo_t *now = &start;
        if (step->before != PATHS_NO_STRAND) {
            run_strand(timer, &timer->paths->strands[step->before], &now);
        }
        cycles += step->count * run_strand(timer, &timer->paths->strands[step->strand], &now);
    }
    return cycles;
}

static uint32_t issue_strand(const code_timer_t *timer, uint32_t index, rcpsim_pipeline_t *state,
                             rcpsim_issue_t *issues)
{
    const paths_strand_t *strand = &timer->paths->strands[index];
    uint32_t length = timer_length(timer, strand);
    rcpsim_pipeline_run(state, timer->words + strand->first, length,
                        timer->code->about[strand->first].pc, strand->taken, issues);
    return length;
}

rcpsim_cycles_saved_t timer_causes(const code_timer_t *timer, const paths_step_t *steps,
                                   size_t count)
{
    rcpsim_cycles_saved_t sum = {0};
    for (const paths_step_t *step = steps; step < steps + count; step++) {
        rcpsim_pipeline_t state = after_any_branch(timer);
        rcpsim_issue_t issues[PROVE_IMEM_WORDS];
        if (step->before != PATHS_NO_STRAND) {
            issue_strand(timer, step->before, &state, NULL);
        }
        int64_t times = (int64_t)step->count;
        for (uint32_t i = issue_strand(timer, step->strand, &state, issues); i-- > 0;) {
            sum.instructions += times;
            sum.pairs -= times * (issues[i].pairing == RCPSIM_PAIRED);
            sum.vector_waits += times * issues[i].vector_wait;
            sum.load_waits += times * issues[i].load_wait;
            sum.store_waits += times * issues[i].store_wait;
        }
    }
    return sum;
}
