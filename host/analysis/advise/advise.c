/* Runs the finders, ranks what they offer, and measures it all together. */
#include "host/analysis/advise/advisor.h"
#include "host/base/os.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdatomic.h>

static const struct {
    finder_t *find;
    uint32_t variants;
} finders[] = {
    {find_fifo, 1},
    {find_covered, 2},
    {find_cheaper_mode, MODE_CLASSES *MODE_CHANGES},
    {find_repeated_loads, 1},
    {find_load_order, 1},
    {find_block_loads, 1},
    {find_needless_syncs, 1},
    {find_needless_settings, 1},
    {find_draw_order, 1},
    {find_depth_bank, 1},
    {find_texture_bank, 1},
    {find_off_screen, 1},
};

typedef struct {
    advisor_t advisor;
    advised_frame_t frame;
    atomic_uint next;
} consultation_t;

static void *run_finders(void *user)
{
    consultation_t *consultation = user;
    for (;;) {
        uint32_t which = consultation->next++;
        size_t i = 0;
        for (; i < COUNT_OF(finders) && which >= finders[i].variants; i++) {
            which -= finders[i].variants;
        }
        if (i == COUNT_OF(finders)) {
            return NULL;
        }
        finders[i].find(&consultation->advisor, which);
    }
}

static int by_saving(const void *first, const void *second)
{
    const rcpsim_advice_t *a = &((const proposal_t *)first)->advice;
    const rcpsim_advice_t *b = &((const proposal_t *)second)->advice;
    int64_t difference = b->saves.cycles - a->saves.cycles;
    difference = difference ? difference : b->saves.rdp_cycles - a->saves.rdp_cycles;
    difference = difference ? difference : strcmp(a->kind, b->kind);
    difference = difference ? difference : (int64_t)a->commands[0].address - b->commands[0].address;
    return (difference > 0) - (difference < 0);
}

/* Adds `more` to `sum`, which owns only its edits. False if the two cannot both be made. */
static bool combine(const advised_frame_t *frame, frame_change_t *sum, const frame_change_t *more)
{
    if ((sum->order && more->order) || sum->move_count + more->move_count > MOVES_MOST ||
        more->skipped_count || (sum->fifo_size && more->fifo_size)) {
        return false;
    }
    for (uint32_t i = 0; more->edits && i < frame->command_count; i++) {
        sum->edits[i] |= more->edits[i];
    }
    for (uint32_t i = 0; i < more->move_count; i++) {
        sum->moves[sum->move_count++] = more->moves[i];
    }
    sum->order = more->order ? more->order : sum->order;
    sum->fifo_size |= more->fifo_size;
    return true;
}

static bool keeps_picture(const advisor_t *advisor, const rcpsim_saving_t *saving)
{
    return !saving->pixels_changed && are_few_pixels(advisor, saving->coverage_changed);
}

static bool is_better(const rcpsim_saving_t *a, const rcpsim_saving_t *b)
{
    return a->cycles >= b->cycles && a->cycles + a->rdp_cycles > b->cycles + b->rdp_cycles;
}

/* Takes each change in turn, and keeps it if the picture stays the same and more is saved. */
static rcpsim_saving_t measure_together(advisor_t *advisor)
{
    const advised_frame_t *frame = advisor->frame;
    rcpsim_saving_t best = {0};
    frame_change_t kept = {.edits = per_command(advisor, sizeof(uint16_t))};
    uint16_t *spare = per_command(advisor, sizeof *spare);
    bool first = true;
    for (size_t i = 0; kept.edits && spare && i < advisor->offered_count; i++) {
        proposal_t *proposal = &advisor->offered[i];
        rcpsim_saving_t saving = proposal->advice.saves;
        frame_change_t tried = kept;
        tried.edits = memcpy(spare, kept.edits, frame->command_count * sizeof *spare);
        if (keeps_picture(advisor, &saving) && combine(frame, &tried, &proposal->change) &&
            (first || measure(advisor, &tried, &saving, NULL)) && keeps_picture(advisor, &saving) &&
            is_better(&saving, &best)) {
            spare = kept.edits;
            kept = tried;
            best = saving;
            first = false;
        }
    }
    free(kept.edits);
    free(spare);
    return best;
}

static void end_consultation(consultation_t *consultation)
{
    for (size_t i = 0; i < consultation->advisor.offered_count; i++) {
        proposal_free(&consultation->advisor.offered[i]);
    }
    free(consultation->advisor.offered);
    frame_close(&consultation->frame);
}

/* The control experiment: all the machinery, and no change. */
static bool repeats_unchanged(advisor_t *advisor)
{
    frame_change_t none = {.edits = per_command(advisor, sizeof(uint16_t))};
    rcpsim_saving_t saving = {0};
    bool repeats = measure(advisor, &none, &saving, NULL) && !saving.cycles && !saving.rdp_cycles &&
                   !saving.pixels_changed && !saving.coverage_changed;
    free(none.edits);
    return repeats;
}

/* Either way the caller ends it. */
static rcpsim_result_t consult(consultation_t *consultation, const rcpsim_job_t *job,
                               const frame_change_t *given, const rcpsim_advise_options_t *options,
                               rcpsim_saving_t *together, rcpsim_error_t *error)
{
    *consultation = (consultation_t){
        .advisor = {.frame = &consultation->frame, .lock = PTHREAD_MUTEX_INITIALIZER}};
    advisor_t *advisor = &consultation->advisor;
    TRY(frame_record(&consultation->frame, job, given, &options->tracking, error));
    if (consultation->frame.status != RCPSIM_DONE || !consultation->frame.command_count) {
        return RCPSIM_OK;
    }
    if (!repeats_unchanged(advisor) && !advisor->out_of_memory) {
        return BAD_ARGUMENT(error,
                            "%s: a second run of the frame differs from the first, so no "
                            "saving can be measured; try other frames",
                            rcpsim_job_name(job));
    }
    os_work_together(options->threads, run_finders, consultation);
    if (advisor->offered_count) {
        qsort(advisor->offered, advisor->offered_count, sizeof *advisor->offered, by_saving);
        *together = measure_together(advisor);
    }
    return advisor->out_of_memory ? NO_MEMORY(error) : RCPSIM_OK;
}

/* Without some list commands the RDP is sent others, so the rest is found afresh in that frame. */
static rcpsim_result_t add_skipping(const consultation_t *first, proposal_t *skipping,
                                    const rcpsim_advise_options_t *options,
                                    rcpsim_saving_t *together, rcpsim_error_t *error)
{
    consultation_t second;
    rcpsim_saving_t both = {0};
    rcpsim_result_t result =
        consult(&second, first->frame.job, &skipping->change, options, &both, error);
    end_consultation(&second);
    both.cycles += skipping->advice.saves.cycles;
    both.rdp_cycles += skipping->advice.saves.rdp_cycles;
    if (is_better(&both, together)) {
        *together = both;
    }
    return result;
}

static rcpsim_result_t fill_list(consultation_t *consultation,
                                 const rcpsim_advise_options_t *options, rcpsim_advice_list_t *list,
                                 rcpsim_error_t *error)
{
    const advised_frame_t *frame = &consultation->frame;
    list->status = frame->status;
    list->one_picture = frame->start;
    list->frame = frame->number;
    list->cycles = frame->cycles;
    list->rdp_cycles = frame->rdp_cycles;
    for (size_t i = 0; i < consultation->advisor.offered_count; i++) {
        proposal_t *proposal = &consultation->advisor.offered[i];
        if (proposal->change.skipped_count && !proposal->advice.saves.pixels_changed) {
            TRY(add_skipping(consultation, proposal, options, &list->together, error));
        }
        if (!array_grow(&list->items, list->count, sizeof *list->items)) {
            return NO_MEMORY(error);
        }
        list->items[list->count++] = proposal->advice;
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_advise(const rcpsim_job_t *job, const rcpsim_advise_options_t *options,
                              rcpsim_advice_list_t *list, rcpsim_error_t *error)
{
    static const rcpsim_advise_options_t defaults = {0};
    static const frame_change_t unchanged = {0};
    options = options ? options : &defaults;
    *list = (rcpsim_advice_list_t){0};
    consultation_t consultation;
    rcpsim_result_t result =
        consult(&consultation, job, &unchanged, options, &list->together, error);
    if (result == RCPSIM_OK) {
        result = fill_list(&consultation, options, list, error);
    }
    end_consultation(&consultation);
    return result;
}

void rcpsim_advice_list_free(rcpsim_advice_list_t *list)
{
    if (list) {
        free(list->items);
        *list = (rcpsim_advice_list_t){0};
    }
}
