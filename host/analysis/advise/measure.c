/* Runs a frame again with a change made. */
#include "host/analysis/advise/advisor.h"
#include "host/analysis/advise/rewrite.h"
#include "host/base/os.h"

#include <rcpsim/rdp.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct {
    const advised_frame_t *frame;
    rewritten_frame_t rewritten;
    uint64_t to_pass; /* commands before the frame's */
    uint32_t command, word;
    bool diverged;

    uint64_t started, full_syncs, cycles, rdp_cycles;
    bool finished;
    rcpsim_saving_t *saving;
    uint8_t *marks;
} experiment_t;

static rcpsim_rdp_rewrite_t rewrite(void *user, uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX])
{
    experiment_t *experiment = user;
    if (experiment->to_pass) {
        experiment->to_pass--;
        return RCPSIM_RDP_RUN;
    }
    const advised_frame_t *frame = experiment->frame;
    while (experiment->command < frame->command_count &&
           experiment->rewritten.left_out[frame->commands[experiment->command].first_word]) {
        experiment->command++;
    }
    if (experiment->command == frame->command_count) {
        return RCPSIM_RDP_RUN;
    }
    /* Only the opcode, since microcode leaves junk that depends on timing in unused bits. */
    experiment->diverged |= rdp_opcode(words[0]) != frame->commands[experiment->command].opcode;
    uint32_t end = experiment->rewritten.ends[experiment->command];
    if (experiment->word == end) {
        experiment->command++;
        return RCPSIM_RDP_SKIP;
    }
    const uint64_t *instead = experiment->rewritten.words + experiment->word;
    uint32_t length = rdp_opcode_length(rdp_opcode(instead[0]));
    memcpy(words, instead, length * sizeof *words);
    experiment->word += length;
    experiment->command += experiment->word == end;
    return experiment->word == end ? RCPSIM_RDP_RUN : RCPSIM_RDP_INSERT;
}

static void finish(experiment_t *experiment, rcpsim_console_t *console, uint64_t cycles)
{
    const advised_frame_t *frame = experiment->frame;
    rcpsim_saving_t *saving = experiment->saving;
    *saving =
        (rcpsim_saving_t){.cycles = (int64_t)(frame->cycles - cycles),
                          .rdp_cycles = (int64_t)(frame->rdp_cycles - experiment->rdp_cycles)};
    picture_compare(&frame->picture, console, &saving->pixels_changed, &saving->coverage_changed,
                    experiment->marks);
    experiment->finished = true;
}

static void count_command(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    experiment_t *experiment = user;
    const advised_frame_t *frame = experiment->frame;
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        experiment->started++;
    } else if (experiment->started > frame->commands_before && !experiment->finished) {
        experiment->rdp_cycles += event->command.cycles;
        experiment->full_syncs += rdp_opcode(event->command.words[0]) == RDP_OP_SYNC_FULL;
        if (frame->start && experiment->full_syncs == frame->full_syncs) {
            finish(experiment, console, event->cycle - frame->first_cycle);
            rcpsim_console_pause(console);
        }
    }
}

static bool set_going(advisor_t *advisor, const frame_change_t *change, rcpsim_console_t **console)
{
    const advised_frame_t *frame = advisor->frame;
    if (frame->start) {
        pthread_mutex_lock(&advisor->lock);
        advisor->out_of_memory |= rcpsim_console_clone(frame->start, console, NULL) != RCPSIM_OK;
        pthread_mutex_unlock(&advisor->lock);
        return *console;
    }
    const rcpsim_variation_t variation = {.fifo_size = change->fifo_size};
    return rcpsim_job_prepare(frame->job, &variation, console, NULL) == RCPSIM_OK &&
           frame_start_job(frame, change->fifo_size, change, *console, NULL) == RCPSIM_OK;
}

static void run(experiment_t *experiment, const frame_change_t *change, rcpsim_console_t *console)
{
    uint8_t *rdram = rcpsim_console_rdram(console);
    uint8_t *hidden = rcpsim_console_hidden_bits(console);
    for (const memory_move_t *move = change->moves; move < change->moves + change->move_count;
         move++) {
        memcpy(rdram + move->to, rdram + move->from, move->size);
        memcpy(hidden + move->to / 2, hidden + move->from / 2, move->size / 2);
    }
    if (experiment->rewritten.ends) {
        const rcpsim_rdp_rewriting_t rewriting = {.rewriter = rewrite,
                                                  .user = experiment,
                                                  .left_out = experiment->rewritten.left_out,
                                                  .offset = experiment->frame->first_offset,
                                                  .word_count = experiment->frame->word_count};
        rcpsim_console_rewrite_rdp(console, &rewriting);
    }
    rcpsim_console_observe(console,
                           RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                               RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
                           count_command, experiment, NULL);
    const advised_frame_t *frame = experiment->frame;
    uint64_t limit = 2 * MAX(frame->cycles, frame->rdp_cycles) + RCPSIM_FRAME_CYCLES;
    if (rcpsim_console_run(console, limit) == RCPSIM_DONE && !frame->start) {
        rcpsim_report_t report;
        rcpsim_console_report(console, &report);
        finish(experiment, console, report.cycles);
    }
}

static bool visits_marks(const advised_frame_t *frame, const frame_command_t *command,
                         const uint8_t *marks)
{
    for (uint32_t i = 0; i < command->span_count; i++) {
        memory_range_t span = frame->spans[command->first_span + i];
        if (span.address < RCPSIM_RDRAM_SIZE &&
            memchr(marks + span.address, 1, MIN(span.size, RCPSIM_RDRAM_SIZE - span.address))) {
            return true;
        }
    }
    return false;
}

bool measure(advisor_t *advisor, const frame_change_t *change, rcpsim_saving_t *saving,
             bool *spoilers)
{
    const advised_frame_t *frame = advisor->frame;
    experiment_t experiment = {.frame = frame,
                               .to_pass = frame->commands_before,
                               .saving = saving,
                               .marks = spoilers ? os_map(RCPSIM_RDRAM_SIZE) : NULL};
    bool rewrites = change->edits || change->order || change->move_count;
    rcpsim_console_t *console = NULL;
    if ((spoilers && !experiment.marks) ||
        (rewrites && !rewrite_frame(frame, change, &experiment.rewritten))) {
        advisor->out_of_memory = true;
    } else if (set_going(advisor, change, &console)) {
        run(&experiment, change, console);
    }
    for (uint32_t i = 0; spoilers && experiment.finished && i < frame->command_count; i++) {
        spoilers[i] = saving->pixels_changed && rdp_draws(frame->commands[i].opcode) &&
                      visits_marks(frame, &frame->commands[i], experiment.marks);
    }
    rcpsim_console_close(console);
    os_unmap(experiment.marks, RCPSIM_RDRAM_SIZE);
    free(experiment.rewritten.words);
    free(experiment.rewritten.ends);
    free(experiment.rewritten.left_out);
    return experiment.finished && !experiment.diverged;
}
