#include "host/analysis/advise/frame.h"

#include "host/analysis/advise/choose.h"
#include "host/base/os.h"
#include "rdp/disasm.h"

#include <rcpsim/rdp.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/map.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>
#include <zlib.h>

#define COMMANDS_MOST 200000u
#define SPANS_MOST 8000000u
#define STEPS_MOST 1000000u
#define WRITERS_SIZE (RCPSIM_RDRAM_SIZE * sizeof(uint32_t))
/* A run can go a few cycles over. */
#define START_MARGIN 256u

typedef struct {
    advised_frame_t *frame;
    uint64_t seen, first, end; /* commands since the job began, and those to record */
    uint32_t *writers;         /* 1 + the last command to write the pixel at each address */
    uint8_t tmem[RCPSIM_TMEM_SIZE];
    map_t loads;
    bool state_is_kept;
    uint32_t batch, texture;
    bool drew_since_load;
    bool too_long, out_of_memory;
} frame_recorder_t;

static bool make_room(frame_recorder_t *recorder, void *array, uint32_t count, uint32_t more,
                      size_t size, uint32_t most)
{
    recorder->too_long |= count + more > most;
    recorder->out_of_memory |= !recorder->too_long && !array_reserve(array, count, more, size);
    return !recorder->too_long && !recorder->out_of_memory;
}

static void add_step(frame_recorder_t *recorder, const rcpsim_list_command_t *command)
{
    advised_frame_t *frame = recorder->frame;
    if (make_room(recorder, &frame->steps, frame->step_count, 1, sizeof *frame->steps,
                  STEPS_MOST)) {
        frame->steps[frame->step_count++] =
            (list_step_t){command->address, command->words[0], command->depth, command->family, 0};
    }
}

static command_source_t source_of(advised_frame_t *frame, const rcpsim_event_t *event)
{
    uint64_t word = event->command.words[0];
    const rcpsim_list_command_t *producer = rcpsim_tracker_producer(frame->tracker);
    if (!producer) {
        return (command_source_t){event->command.address + event->command.from_dmem * RCPSIM_DMEM,
                                  rdp_command_name(word),
                                  NO_COMMAND,
                                  0,
                                  LIST_UNKNOWN,
                                  true};
    }
    frame->for_libdragon |= producer->family == RCPSIM_FAMILY_RSPQ;
    return (command_source_t){producer->address,
                              producer->name,
                              producer->index < frame->step_count ? producer->index : NO_COMMAND,
                              producer->list,
                              list_operation(producer->family, producer->words[0]),
                              producer->words[0] >> 24 == (word >> 56 | 0xC0)};
}

static void begin_command(frame_recorder_t *recorder, rcpsim_console_t *console,
                          const rcpsim_event_t *event)
{
    advised_frame_t *frame = recorder->frame;
    const rcpsim_rdp_state_t *state = rcpsim_console_rdp_state(console);
    uint32_t length = event->command.word_count;
    if (!make_room(recorder, &frame->commands, frame->command_count, 1, sizeof *frame->commands,
                   COMMANDS_MOST) ||
        !make_room(recorder, &frame->words, frame->word_count, length, 8, UINT32_MAX) ||
        !make_room(recorder, &frame->states, frame->state_count, 1, sizeof *state, UINT32_MAX)) {
        return;
    }
    if (!frame->command_count) {
        frame->initial = *state;
        frame->first_offset = event->command.offset;
    }
    rdp_opcode_t opcode = rdp_opcode(event->command.words[0]);
    if ((rdp_draws(opcode) || rdp_loads(opcode)) && !recorder->state_is_kept) {
        frame->states[frame->state_count++] = *state;
    }
    recorder->state_is_kept = rdp_draws(opcode);
    frame->commands[frame->command_count++] = (frame_command_t){
        .opcode = opcode,
        .first_word = frame->word_count,
        .source = source_of(frame, event),
        .serves = NO_COMMAND,
        .state = frame->state_count - 1,
        .first_span = frame->span_count,
        .left = UINT16_MAX,
        .top = UINT16_MAX,
    };
    memcpy(frame->words + frame->word_count, event->command.words, length * sizeof(uint64_t));
    frame->word_count += length;
}

static void add_span(frame_recorder_t *recorder, const rcpsim_event_t *event)
{
    advised_frame_t *frame = recorder->frame;
    if (!make_room(recorder, &frame->spans, frame->span_count, 1, sizeof *frame->spans,
                   SPANS_MOST)) {
        return;
    }
    frame_command_t *command = &frame->commands[frame->command_count - 1];
    uint32_t address = event->span.address;
    frame->spans[frame->span_count++] = (memory_range_t){address, event->span.size};
    command->span_count++;
    if (!event->span.written) {
        return;
    }
    command->left = MIN(command->left, event->span.x);
    command->top = MIN(command->top, event->span.y);
    command->right = MAX(command->right, event->span.x + event->span.pixels);
    command->bottom = event->span.y + 1;

    const rcpsim_rdp_state_t *state = &frame->states[command->state];
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    uint32_t depth = event->span.depth_address;
    recorder->too_long |=
        !picture_include(&frame->picture,
                         (picture_image_t){state->color_image.address, address,
                                           address + event->span.size, shift, false, NULL}) ||
        !picture_include(&frame->picture,
                         (picture_image_t){state->depth_address, depth,
                                           depth + event->span.depth_size, 1, true, NULL});
    for (uint32_t i = 0; i < event->span.pixels && address + (i << shift) < RCPSIM_RDRAM_SIZE;
         i++) {
        uint32_t *writer = &recorder->writers[address + (i << shift)];
        if (event->span.written[i] & 1) {
            if (*writer) {
                frame->commands[*writer - 1].shown--;
            }
            *writer = frame->command_count;
            command->shown++;
        }
    }
}

static bool prepares_load(const advised_frame_t *frame, uint32_t command, uint64_t load)
{
    uint64_t word = *frame_words(frame, command);
    switch (rdp_opcode(word)) {
    case RDP_OP_SET_TILE: return rdp_command_tile(word) == rdp_command_tile(load);
    case RDP_OP_SYNC_LOAD:
    case RDP_OP_SYNC_TILE:
    case RDP_OP_SET_TEXTURE_IMAGE: return frame->commands[command].serves == NO_COMMAND;
    default: return false;
    }
}

/* As in the macros that load a texture. */
static bool follows_load(const frame_command_t *command)
{
    switch (command->opcode) {
    case RDP_OP_SYNC_PIPE:
    case RDP_OP_SYNC_TILE: return rdp_loads(command[-1].opcode);
    case RDP_OP_SET_TILE:
    case RDP_OP_SET_TILE_SIZE: return command->source.is_itself;
    default: return false;
    }
}

static void end_load(frame_recorder_t *recorder, const rcpsim_console_t *console, uint32_t index)
{
    advised_frame_t *frame = recorder->frame;
    const rcpsim_rdp_state_t *state = frame_state(frame, index);
    uint64_t word = *frame_words(frame, index);
    frame->commands[index].serves = index;
    for (uint32_t i = index; i > 0 && prepares_load(frame, i - 1, word); i--) {
        frame->commands[i - 1].serves = index;
    }

    const uint64_t parts[] = {word, state->commands[RDP_OP_SET_TEXTURE_IMAGE],
                              state->tile_commands[rdp_command_tile(word)]};
    uint32_t identity = crc32(0, (const uint8_t *)parts, sizeof parts);
    /* What an earlier frame left in TMEM is luck. */
    uint32_t earlier = 0;
    bool made_before = map_get(&recorder->loads, identity, &earlier);
    recorder->out_of_memory |= !map_put(&recorder->loads, identity, index);
    uint8_t tmem[RCPSIM_TMEM_SIZE];
    rcpsim_console_read_tmem(console, tmem);
    frame->commands[index].repeats = made_before && memcmp(tmem, recorder->tmem, sizeof tmem) == 0;
    memcpy(recorder->tmem, tmem, sizeof tmem);

    if (recorder->drew_since_load) {
        recorder->batch = index;
        recorder->texture = 0;
        recorder->drew_since_load = false;
    }
    recorder->texture = crc32(recorder->texture, (const uint8_t *)parts, sizeof parts);
}

static void end_command(frame_recorder_t *recorder, const rcpsim_console_t *console,
                        const rcpsim_event_t *event)
{
    advised_frame_t *frame = recorder->frame;
    uint32_t index = frame->command_count - 1;
    frame_command_t *command = &frame->commands[index];
    if (rdp_loads(command->opcode)) {
        end_load(recorder, console, index);
    } else if (index && command[-1].serves != NO_COMMAND && follows_load(command)) {
        command->serves = command[-1].serves;
    }
    recorder->drew_since_load |= rdp_draws(command->opcode);
    command->batch = recorder->batch;
    command->texture = recorder->texture;
    command->cycles = event->command.cycles;
    command->pixels = event->command.pixels;
    if (command->source.step != NO_COMMAND) {
        frame->steps[command->source.step].pixels += command->pixels;
    }
    frame->rdp_cycles += command->cycles;
}

static void record(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    frame_recorder_t *recorder = user;
    advised_frame_t *frame = recorder->frame;
    recorder->seen += event->kind == RCPSIM_EVENT_RDP_COMMAND_START;
    if (recorder->too_long || recorder->out_of_memory) {
        rcpsim_console_pause(console);
    } else if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        add_step(recorder, event->list_command);
    } else if (recorder->seen <= recorder->first || recorder->seen > recorder->end) {
        return;
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        begin_command(recorder, console, event);
    } else if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        add_span(recorder, event);
    } else {
        end_command(recorder, console, event);
        frame->full_syncs += rdp_opcode(event->command.words[0]) == RDP_OP_SYNC_FULL;
        if (recorder->seen == recorder->end) {
            frame->cycles = event->cycle - frame->first_cycle;
            recorder->out_of_memory |= !picture_take(&frame->picture, console);
            rcpsim_console_pause(console);
        }
    }
}

rcpsim_result_t frame_start_job(const advised_frame_t *frame, uint32_t fifo_size,
                                const frame_change_t *change, rcpsim_console_t *console,
                                rcpsim_error_t *error)
{
    const frame_change_t *changes[] = {frame->given, change};
    for (size_t which = 0; which < COUNT_OF(changes); which++) {
        for (size_t i = 0; i < changes[which]->skipped_count; i++) {
            rcpsim_console_write32(console, changes[which]->skipped[i], changes[which]->no_op);
            rcpsim_console_write32(console, changes[which]->skipped[i] + 4, 0);
        }
    }
    const rcpsim_variation_t variation = {.fifo_size = fifo_size};
    return rcpsim_job_start(frame->job, &variation, console, error);
}

static rcpsim_result_t run_picture(frame_recorder_t *recorder, const rdp_stretch_t *picture,
                                   rcpsim_error_t *error)
{
    advised_frame_t *frame = recorder->frame;
    rcpsim_console_t *console = frame->console;
    if (rcpsim_job_kind(frame->job) == RCPSIM_JOB_ROM) {
        rcpsim_console_stop_at(console, UINT32_MAX, UINT64_MAX);
    }
    frame->first_cycle = picture->first_cycle;
    frame->number = picture->frame;
    if (picture->first_cycle > rcpsim_console_cycle(console) + START_MARGIN) {
        rcpsim_console_run(console,
                           picture->first_cycle - START_MARGIN - rcpsim_console_cycle(console));
    }
    frame->commands_before = picture->first - recorder->seen;
    TRY(rcpsim_console_clone(console, &frame->start, error));
    rcpsim_console_run(console, picture->last_cycle - picture->first_cycle + RCPSIM_FRAME_CYCLES);
    return RCPSIM_OK;
}

static rcpsim_result_t run_job(frame_recorder_t *recorder, const rdp_stretch_t *picture,
                               rcpsim_error_t *error)
{
    advised_frame_t *frame = recorder->frame;
    rcpsim_event_mask_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                                RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) |
                                RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END) |
                                (picture->end ? 0 : RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND));
    TRY(rcpsim_console_observe(frame->console, kinds, record, recorder, error));
    TRY(frame_start_job(frame, 0, frame->given, frame->console, error));
    if (picture->end) {
        TRY(run_picture(recorder, picture, error));
    } else {
        frame->status = rcpsim_console_run(frame->console, rcpsim_job_cycle_limit(frame->job));
        rcpsim_report_t report;
        rcpsim_console_report(frame->console, &report);
        frame->cycles = report.cycles;
        recorder->out_of_memory |= !picture_take(&frame->picture, frame->console);
    }
    if (recorder->too_long) {
        return OVER_LIMIT(error,
                          "%s: too much to advise on: the limits are %u RDP commands, %u "
                          "spans, %u list commands and %u images",
                          rcpsim_job_name(frame->job), COMMANDS_MOST, SPANS_MOST, STEPS_MOST,
                          PICTURE_IMAGES_MOST);
    }
    return recorder->out_of_memory ? NO_MEMORY(error) : RCPSIM_OK;
}

rcpsim_result_t frame_record(advised_frame_t *frame, const rcpsim_job_t *job,
                             const frame_change_t *given, const rcpsim_tracker_options_t *tracking,
                             rcpsim_error_t *error)
{
    *frame = (advised_frame_t){.job = job, .given = given};
    rdp_stretch_t picture;
    TRY(choose_picture(job, &picture, &frame->status, error));
    if (frame->status != RCPSIM_DONE || (rcpsim_job_kind(job) == RCPSIM_JOB_ROM && !picture.end)) {
        return RCPSIM_OK;
    }
    TRY(rcpsim_job_prepare(job, NULL, &frame->console, error));
    TRY(rcpsim_tracker_open(frame->console, job, tracking, &frame->tracker, error));
    frame_recorder_t recorder = {.frame = frame,
                                 .first = picture.first,
                                 .end = picture.end ? picture.end : UINT64_MAX,
                                 .writers = os_map(WRITERS_SIZE),
                                 .batch = NO_COMMAND,
                                 .drew_since_load = true};
    rcpsim_result_t result =
        recorder.writers ? run_job(&recorder, &picture, error) : NO_MEMORY(error);
    rcpsim_console_observe(frame->console, 0, record, &recorder, NULL);
    free(recorder.loads.slots);
    os_unmap(recorder.writers, WRITERS_SIZE);
    return result;
}

void frame_close(advised_frame_t *frame)
{
    rcpsim_tracker_close(frame->tracker);
    rcpsim_console_close(frame->console);
    rcpsim_console_close(frame->start);
    free(frame->commands);
    free(frame->words);
    free(frame->states);
    free(frame->spans);
    free(frame->steps);
    picture_free(&frame->picture);
}
