/* From jobs to proved changes: each region in turn, the most run first. */
#include "host/analysis/optimize/loops.h"
#include "host/analysis/optimize/patch.h"
#include "host/analysis/optimize/search.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum {
    USUAL_TRIES = 12000000, /* for all the regions together */
    LEAST_TRIES_A_WORD = 300,
    NOTABLE_SHARE = 10000, /* a change saves at least one part in so many */
    HOT_LOOP_SHARE = 100,
};

typedef struct {
    uint32_t first, count;
    uint64_t runs, weight; /* the second in words run */
} optimize_stretch_t;

typedef struct {
    rcpsim_optimize_options_t options;
    code_t code;
    paths_t paths;
    source_t source;
    code_timer_t timer;
    live_set_t *live;
    region_t region;
    paths_step_t *steps; /* those that the region can affect */
    optimize_stretch_t *stretches;
    uint32_t stretch_count;
    loops_loop_t *loops; /* beside the result's */
    uint64_t weight;     /* of all the stretches */
    rcpsim_optimization_t *result;
} optimizer_t;

static uint32_t words_shared(const paths_strand_t *strand, uint32_t first, uint32_t count)
{
    uint32_t from = MAX(strand->first, first), to = MIN(strand->last + 1, first + count);
    return to > from ? to - from : 0;
}

static int compare_counts(uint64_t a, uint64_t b, uint32_t a_tie, uint32_t b_tie)
{
    return a != b ? (a < b) - (a > b) : (a_tie > b_tie) - (a_tie < b_tie);
}

static int compare_stretches(const void *left, const void *right)
{
    const optimize_stretch_t *a = left, *b = right;
    return compare_counts(a->weight, b->weight, a->first, b->first);
}

static int compare_steps(const void *left, const void *right)
{
    const paths_step_t *a = left, *b = right;
    return compare_counts(a->count, b->count, a->strand << 16 ^ a->before,
                          b->strand << 16 ^ b->before);
}

static int compare_loops(const void *left, const void *right)
{
    const rcpsim_hot_loop_t *a = left, *b = right;
    return compare_counts(a->turns * a->before, b->turns * b->before, a->place.address,
                          b->place.address);
}

static rcpsim_result_t find_stretches(optimizer_t *optimizer, rcpsim_error_t *error)
{
    const paths_t *paths = &optimizer->paths;
    for (uint32_t first = 0; first < optimizer->code.program.word_count;) {
        optimize_stretch_t stretch = {first, region_extent(&optimizer->code, first), 0, 0};
        first += MAX(stretch.count, 1);
        for (uint32_t i = 0; i < paths->strand_count && stretch.count > 1; i++) {
            uint32_t shared = words_shared(&paths->strands[i], stretch.first, stretch.count);
            stretch.runs += shared ? paths->strands[i].count : 0;
            stretch.weight += shared * paths->strands[i].count;
        }
        if (!stretch.runs) {
            continue;
        }
        if (!array_grow(&optimizer->stretches, optimizer->stretch_count, sizeof stretch)) {
            return NO_MEMORY(error);
        }
        optimizer->stretches[optimizer->stretch_count++] = stretch;
        optimizer->weight += stretch.weight;
    }
    if (optimizer->stretches) {
        qsort(optimizer->stretches, optimizer->stretch_count, sizeof *optimizer->stretches,
              compare_stretches);
    }
    return RCPSIM_OK;
}

static size_t gather_steps(optimizer_t *optimizer, const optimize_stretch_t *stretch)
{
    const paths_t *paths = &optimizer->paths;
    size_t count = 0;
    for (const paths_step_t *step = paths->steps; step < paths->steps + paths->step_count; step++) {
        if (words_shared(&paths->strands[step->strand], stretch->first, stretch->count) ||
            (step->before != PATHS_NO_STRAND &&
             words_shared(&paths->strands[step->before], stretch->first, stretch->count))) {
            optimizer->steps[count++] = *step;
        }
    }
    qsort(optimizer->steps, count, sizeof *optimizer->steps, compare_steps);
    return count;
}

static uint32_t final_word(const optimizer_t *optimizer, const region_plan_t *plan, uint32_t place)
{
    const region_t *region = &optimizer->region;
    uint32_t item = plan->order[place], word = region_word(region, plan, item);
    rsp_op_t op = rsp_op_decode(word, 0);
    bool relative = (rsp_op_definition(&op)->traits & (IS_BRANCH | IS_INDIRECT)) == IS_BRANCH &&
                    op.opcode != OP_J && op.opcode != OP_JAL;
    return relative ? (word & ~0xFFFFu) | (uint16_t)(word + item - place) : word;
}

/* The pairs of accesses whose order the plan changes by assumption. False if memory runs out. */
static bool list_assumptions(const region_t *region, const region_plan_t *plan,
                             prove_assumption_t **list, size_t *count)
{
    for (uint32_t place = 0; place < region->count; place++) {
        for (uint32_t later = place + 1; later < region->count; later++) {
            if (!region_has(&region->items[plan->order[place]].assumed, plan->order[later])) {
                continue;
            }
            if (!array_grow(list, *count, sizeof **list)) {
                return false;
            }
            (*list)[(*count)++] = (prove_assumption_t){region->first + plan->order[later],
                                                       region->first + plan->order[place]};
        }
    }
    return true;
}

/* Those outside the longest subsequence that has kept its order. */
static uint32_t count_moved(const uint8_t *order, uint32_t count)
{
    uint8_t lengths[REGION_WORDS_MAX], longest = 0;
    for (uint32_t place = 0; place < count; place++) {
        lengths[place] = 1;
        for (uint32_t i = 0; i < place; i++) {
            lengths[place] =
                order[i] < order[place] ? MAX(lengths[place], lengths[i] + 1) : lengths[place];
        }
        longest = MAX(longest, lengths[place]);
    }
    return count - longest;
}

static rcpsim_result_t keep_change(optimizer_t *optimizer, rcpsim_change_t change,
                                   const region_plan_t *plan, const prove_claim_t *claim,
                                   rcpsim_error_t *error)
{
    rcpsim_optimization_t *result = optimizer->result;
    const code_t *code = &optimizer->code;
    rcpsim_assumption_t *assumptions = calloc(claim->assumption_count + 1, sizeof *assumptions);
    if (!assumptions || !array_grow(&result->changes, result->change_count, sizeof change)) {
        free(assumptions);
        return NO_MEMORY(error);
    }
    for (size_t i = 0; i < claim->assumption_count; i++) {
        assumptions[i] = (rcpsim_assumption_t){code_place(code, claim->assumptions[i].first),
                                               code_place(code, claim->assumptions[i].second)};
    }
    for (uint32_t place = 0; place < claim->count; place++) {
        const region_t *region = &optimizer->region;
        store_be32(result->text + 4 * (claim->first + place), claim->words[place]);
        result->origins[claim->first + place] = claim->first + plan->order[place];
        change.renamed += region_word(region, plan, place) != region->items[place].word;
    }
    change.place = code_place(code, claim->first);
    change.first_word = claim->first;
    change.word_count = claim->count;
    change.moved = count_moved(plan->order, claim->count);
    change.in_patch = !(code->about[claim->first].marks & CODE_UNSOURCED);
    change.assumptions = assumptions;
    change.assumption_count = (uint32_t)claim->assumption_count;
    result->changes[result->change_count++] = change;
    return RCPSIM_OK;
}

static rcpsim_result_t prove_and_keep(optimizer_t *optimizer, const rcpsim_change_t *change,
                                      const region_plan_t *plan, bool *kept, rcpsim_error_t *error)
{
    const region_t *region = &optimizer->region;
    uint32_t words[REGION_WORDS_MAX];
    for (uint32_t place = 0; place < region->count; place++) {
        words[place] = final_word(optimizer, plan, place);
    }
    prove_assumption_t *assumptions = NULL;
    prove_claim_t claim = {region->first, region->count, words, NULL, 0};
    bool listed = list_assumptions(region, plan, &assumptions, &claim.assumption_count);
    claim.assumptions = assumptions;
    *kept = listed && !prove_claim(&optimizer->code.program, &claim);
    optimizer->result->unproved_count += !*kept;
    rcpsim_result_t result = *kept    ? keep_change(optimizer, *change, plan, &claim, error)
                             : listed ? RCPSIM_OK
                                      : NO_MEMORY(error);
    free(assumptions);
    return result;
}

static rcpsim_result_t improve(optimizer_t *optimizer, const optimize_stretch_t *stretch,
                               rcpsim_error_t *error)
{
    region_build(&optimizer->region, &optimizer->code, optimizer->live, &optimizer->paths,
                 stretch->first, !optimizer->options.keep_registers);
    uint64_t tries = (uint64_t)LEAST_TRIES_A_WORD * stretch->count +
                     (uint64_t)((double)USUAL_TRIES * stretch->weight / optimizer->weight);
    search_task_t task = {&optimizer->region,
                          &optimizer->timer,
                          optimizer->steps,
                          gather_steps(optimizer, stretch),
                          stretch->runs,
                          tries,
                          optimizer->options.effort_percent};
    rcpsim_cycles_saved_t before = timer_causes(task.timer, task.steps, task.step_count);
    region_plan_t plan = search_region(&task);
    rcpsim_cycles_saved_t after = timer_causes(task.timer, task.steps, task.step_count);
    rcpsim_cycles_saved_t saved = {.instructions = before.instructions - after.instructions,
                                   .pairs = before.pairs - after.pairs,
                                   .vector_waits = before.vector_waits - after.vector_waits,
                                   .load_waits = before.load_waits - after.load_waits,
                                   .store_waits = before.store_waits - after.store_waits};
    int64_t saves = saved.instructions + saved.pairs + saved.vector_waits + saved.load_waits +
                    saved.store_waits;
    bool kept = false;
    if (saves > (int64_t)(optimizer->weight / NOTABLE_SHARE)) {
        rcpsim_change_t change = {.runs = stretch->runs, .saves = saves, .by_cause = saved};
        TRY(prove_and_keep(optimizer, &change, &plan, &kept, error));
    }
    if (!kept) {
        plan = region_old_plan(task.region);
        search_show(&task, &plan);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t find_loops(optimizer_t *optimizer, rcpsim_error_t *error)
{
    rcpsim_optimization_t *result = optimizer->result;
    for (uint32_t head = 0; head < optimizer->paths.strand_count; head++) {
        loops_loop_t loop;
        uint32_t cycles =
            loops_find(&optimizer->timer, head, &loop) ? loops_cycles(&optimizer->timer, &loop) : 0;
        if (loop.turns < 2 || cycles * loop.turns <= optimizer->weight / HOT_LOOP_SHARE) {
            continue;
        }
        if (!array_grow(&optimizer->loops, result->loop_count, sizeof loop) ||
            !array_grow(&result->loops, result->loop_count, sizeof *result->loops)) {
            return NO_MEMORY(error);
        }
        optimizer->loops[result->loop_count] = loop;
        result->loops[result->loop_count++] = (rcpsim_hot_loop_t){
            .place = code_place(&optimizer->code, optimizer->paths.strands[head].first),
            .turns = loop.turns,
            .before = cycles};
    }
    return RCPSIM_OK;
}

static void time_loops_again(optimizer_t *optimizer)
{
    rcpsim_optimization_t *result = optimizer->result;
    for (uint32_t i = 0; i < result->loop_count; i++) {
        result->loops[i].after = loops_cycles(&optimizer->timer, &optimizer->loops[i]);
        result->loops[i].lower_bound = loops_bound(&optimizer->timer, &optimizer->loops[i]);
    }
    if (result->loops) {
        qsort(result->loops, result->loop_count, sizeof *result->loops, compare_loops);
    }
    /* Of the ways round one loop, only the costliest is told. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < result->loop_count; i++) {
        const rcpsim_place_t *place = &result->loops[i].place;
        uint32_t earlier = 0;
        while (earlier < kept && (result->loops[earlier].place.overlay != place->overlay ||
                                  result->loops[earlier].place.pc != place->pc)) {
            earlier++;
        }
        if (earlier == kept) {
            result->loops[kept++] = result->loops[i];
        }
    }
    result->loop_count = kept;
}

static rcpsim_result_t learn(optimizer_t *optimizer, const rcpsim_job_t *const *jobs,
                             size_t job_count, rcpsim_error_t *error)
{
    code_t *code = &optimizer->code;
    paths_t *paths = &optimizer->paths;
    if (optimizer->options.assume_apart &&
        !(paths->footprints = calloc(code->program.word_count, sizeof *paths->footprints))) {
        return NO_MEMORY(error);
    }
    for (size_t i = 0; i < job_count; i++) {
        TRY(paths_record(paths, code, jobs[i], error));
    }
    const char *name = rcpsim_ucode_name(code->ucode);
    if (!paths->strand_count) {
        return BAD_ARGUMENT(error, "the input never runs %s", name);
    }
    optimizer->result->unlocated_words = code_count_unlocated(code);
    if (optimizer->result->unlocated_words && !optimizer->options.assume_overlays) {
        return BAD_ARGUMENT(error,
                            "%s: %u words are overlays with no known place in IMEM, which might "
                            "branch anywhere: give the build's listing, inputs that load them, or "
                            "--assume overlays",
                            name, optimizer->result->unlocated_words);
    }
    for (uint32_t i = 0; i < PROVE_IMEM_WORDS; i++) {
        code->program.foreign[i] |= optimizer->result->unlocated_words != 0;
    }
    code_adopt_arrivals(code);
    TRY(source_open(&optimizer->source, code, error));
    code_settle(code);
    optimizer->live = live_analyse(code);
    optimizer->steps = calloc(paths->step_count, sizeof *optimizer->steps);
    return optimizer->live && optimizer->steps && timer_open(&optimizer->timer, code, paths)
               ? RCPSIM_OK
               : NO_MEMORY(error);
}

static rcpsim_result_t start_result(rcpsim_optimization_t *result, const rcpsim_ucode_t *ucode,
                                    rcpsim_error_t *error)
{
    size_t size;
    const uint8_t *text = rcpsim_ucode_text(ucode, &size);
    result->text = malloc(size);
    result->origins = calloc(size / 4 + 1, sizeof *result->origins);
    if (!result->text || !result->origins) {
        return NO_MEMORY(error);
    }
    memcpy(result->text, text, size);
    for (uint32_t word = 0; word < size / 4; word++) {
        result->origins[word] = word;
    }
    return RCPSIM_OK;
}

static rcpsim_result_t optimize(optimizer_t *optimizer, const rcpsim_job_t *const *jobs,
                                size_t job_count, const rcpsim_ucode_t *ucode,
                                rcpsim_error_t *error)
{
    const rcpsim_optimize_options_t *options = &optimizer->options;
    TRY(start_result(optimizer->result, ucode, error));
    TRY(code_open(&optimizer->code, rcpsim_job_symbols(jobs[0]), ucode, error));
    TRY(learn(optimizer, jobs, job_count, error));
    TRY(find_stretches(optimizer, error));
    TRY(find_loops(optimizer, error));
    for (uint32_t i = 0; i < optimizer->stretch_count; i++) {
        if (options->progress) {
            options->progress(options->user, i, optimizer->stretch_count);
        }
        if (optimizer->stretches[i].weight > optimizer->weight / NOTABLE_SHARE) {
            TRY(improve(optimizer, &optimizer->stretches[i], error));
        }
    }
    time_loops_again(optimizer);
    return patch_write(&optimizer->source, optimizer->result, error);
}

rcpsim_result_t rcpsim_optimize(const rcpsim_job_t *const *jobs, size_t job_count,
                                const rcpsim_ucode_t *ucode,
                                const rcpsim_optimize_options_t *options,
                                rcpsim_optimization_t **result, rcpsim_error_t *error)
{
    if (job_count == 0) {
        return BAD_ARGUMENT(error, "the optimiser needs a job to learn from");
    }
    optimizer_t *optimizer = calloc(1, sizeof *optimizer);
    if (!optimizer || !(optimizer->result = calloc(1, sizeof *optimizer->result))) {
        free(optimizer);
        return NO_MEMORY(error);
    }
    optimizer->options = options ? *options : optimizer->options;
    if (!optimizer->options.effort_percent) {
        optimizer->options.effort_percent = 100;
    }
    rcpsim_result_t outcome = optimize(optimizer, jobs, job_count, ucode, error);
    if (outcome == RCPSIM_OK) {
        *result = optimizer->result;
    } else {
        rcpsim_optimization_close(optimizer->result);
    }
    timer_close(&optimizer->timer);
    source_close(&optimizer->source);
    paths_free(&optimizer->paths);
    code_close(&optimizer->code);
    free(optimizer->live);
    free(optimizer->steps);
    free(optimizer->stretches);
    free(optimizer->loops);
    free(optimizer);
    return outcome;
}

void rcpsim_optimization_close(rcpsim_optimization_t *result)
{
    if (!result) {
        return;
    }
    for (uint32_t i = 0; i < result->change_count; i++) {
        free((void *)result->changes[i].assumptions);
    }
    free(result->text);
    free(result->origins);
    free(result->changes);
    free(result->loops);
    free(result->patch);
    free(result->patch_folder);
    free(result);
}
