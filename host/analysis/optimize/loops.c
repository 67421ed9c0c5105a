#include "host/analysis/optimize/loops.h"

#include <sys/param.h>

static const paths_step_t *usual_step(const paths_t *paths, uint32_t from)
{
    const paths_step_t *usual = NULL;
    for (const paths_step_t *step = paths->steps; step < paths->steps + paths->step_count; step++) {
        usual = step->before == from && (!usual || step->count > usual->count) ? step : usual;
    }
    return usual;
}

static bool is_frozen(const code_t *code, const paths_strand_t *strand)
{
    uint32_t word = strand->first;
    while (word <= strand->last && (code->about[word].marks & CODE_FROZEN)) {
        word++;
    }
    return word > strand->last;
}

bool loops_find(const code_timer_t *timer, uint32_t head, loops_loop_t *loop)
{
    const paths_strand_t *strands = timer->paths->strands;
    bool waits = true;
    *loop = (loops_loop_t){.turns = UINT64_MAX};
    for (uint32_t strand = head; loop->count < LOOPS_STRANDS_MAX;) {
        const paths_step_t *step = usual_step(timer->paths, strand);
        bool earlier = strands[strand].first < strands[head].first ||
                       (strands[strand].first == strands[head].first && strand < head);
        if (!step || earlier) {
            return false;
        }
        loop->strands[loop->count++] = strand;
        loop->turns = MIN(loop->turns, strands[strand].count);
        waits &= is_frozen(timer->code, &strands[strand]);
        strand = step->strand;
        if (strand == head) {
            return !waits;
        }
    }
    return false;
}

uint32_t loops_cycles(code_timer_t *timer, const loops_loop_t *loop)
{
    paths_step_t steps[LOOPS_STRANDS_MAX];
    for (uint32_t i = 0; i < loop->count; i++) {
        steps[i] = (paths_step_t){loop->strands[i], loop->strands[(i + 1) % loop->count], 1};
    }
    return (uint32_t)timer_cycles(timer, steps, loop->count);
}

uint32_t loops_bound(const code_timer_t *timer, const loops_loop_t *loop)
{
    rcpsim_path_load_t load = {0};
    for (uint32_t i = 0; i < loop->count; i++) {
        const paths_strand_t *strand = &timer->paths->strands[loop->strands[i]];
        rcpsim_path_add(&load, timer->words + strand->first, timer_length(timer, strand),
                        strand->taken);
    }
    return rcpsim_path_bound(&load);
}
