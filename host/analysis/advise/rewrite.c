#include "host/analysis/advise/rewrite.h"

#include "host/analysis/advise/edits.h"
#include "rdp/reach.h"

#include <rcpsim/util/array.h>

#include <sys/param.h>

#define BUFFERED_WORDS_MOST 64

static uint8_t tiles_sampled(const rcpsim_rdp_state_t *state, uint64_t primitive)
{
    int32_t tile = rdp_command_tile(primitive);
    return tile < 0 ? 0 : rdp_tiles_sampled(&state->modes, tile);
}

void watch_begin(pipeline_watch_t *watch, const rcpsim_rdp_state_t *state)
{
    *watch = (pipeline_watch_t){*state, RDP_SYNC_PIPE_CLOCKS, 0};
}

void watch_follow(pipeline_watch_t *watch, uint64_t word)
{
    rdp_opcode_t opcode = rdp_opcode(word);
    if (rdp_draws(opcode)) {
        watch->clocks = 0;
        watch->tiles = tiles_sampled(&watch->state, word);
    } else {
        watch->clocks += rdp_loads(opcode) ? RDP_SYNC_PIPE_CLOCKS : rdp_least_clocks(opcode);
        rdp_state_apply(&watch->state, word);
    }
}

rdp_opcode_t watch_sync_needed(const pipeline_watch_t *watch, uint64_t word)
{
    rdp_opcode_t opcode = rdp_opcode(word);
    if (rdp_loads(opcode)) {
        return watch->tiles && watch->clocks < RDP_SYNC_LOAD_CLOCKS ? RDP_OP_SYNC_LOAD : RDP_OP_NOP;
    }
    bool for_tile = opcode == RDP_OP_SET_TILE || opcode == RDP_OP_SET_TILE_SIZE;
    uint64_t changed = rdp_state_changes(&watch->state, word);
    if (!changed || (for_tile && !(watch->tiles >> rdp_get(&word, RDP_TILE) & 1))) {
        return RDP_OP_NOP;
    }
    /* A tile's size may need none, but libdragon gives it one. */
    uint32_t needed = rdp_clocks_needed(for_tile ? RDP_OP_SET_TILE : opcode, changed,
                                        watch->state.modes.cycle_type == RCPSIM_2CYCLE);
    return watch->clocks >= needed ? RDP_OP_NOP : for_tile ? RDP_OP_SYNC_TILE : RDP_OP_SYNC_PIPE;
}

typedef struct {
    const advised_frame_t *frame;
    const frame_change_t *change;
    rewritten_frame_t *out;
    uint32_t count;
    pipeline_watch_t watch;
    uint32_t texture; /* in TMEM */
    bool disturbed;   /* the author's syncs may no longer do, until the next primitive */
    bool out_of_memory;
} rewriter_t;

static uint16_t edits_of(const rewriter_t *rewriter, uint32_t command)
{
    return rewriter->change->edits && command != NO_COMMAND ? rewriter->change->edits[command] : 0;
}

static void append(rewriter_t *rewriter, const uint64_t *words)
{
    uint32_t length = rdp_opcode_length(rdp_opcode(words[0]));
    if (!array_reserve(&rewriter->out->words, rewriter->count, length, sizeof *words)) {
        rewriter->out_of_memory = true;
        return;
    }
    memcpy(rewriter->out->words + rewriter->count, words, length * sizeof *words);
    rewriter->count += length;
    watch_follow(&rewriter->watch, words[0]);
}

static uint64_t moved(const frame_change_t *change, uint64_t word)
{
    uint32_t address = rdp_get(&word, RDP_IMAGE_ADDRESS);
    for (uint32_t i = 0; rdp_opcode(word) >= RDP_OP_SET_TEXTURE_IMAGE && i < change->move_count;
         i++) {
        if (address - change->moves[i].from < change->moves[i].size) {
            rdp_set(&word, RDP_IMAGE_ADDRESS,
                    address - change->moves[i].from + change->moves[i].to);
        }
    }
    return word;
}

static void put(rewriter_t *rewriter, uint64_t word)
{
    word = moved(rewriter->change, word);
    uint64_t sync = 0;
    rdp_set(&sync, RDP_OPCODE, watch_sync_needed(&rewriter->watch, word));
    if (sync && rewriter->disturbed) {
        append(rewriter, &sync);
    }
    append(rewriter, &word);
}

static void ensure(rewriter_t *rewriter, uint64_t setting)
{
    if (rdp_loads(rdp_opcode(setting))) {
        rdp_set(&setting, RDP_OPCODE, RDP_OP_SET_TILE_SIZE);
    }
    if (setting && rdp_state_changes(&rewriter->watch.state, moved(rewriter->change, setting))) {
        rewriter->disturbed = true;
        put(rewriter, setting);
    }
}

static void put_load(rewriter_t *rewriter, uint32_t load)
{
    const rcpsim_rdp_state_t *state = frame_state(rewriter->frame, load);
    uint64_t word = *frame_words(rewriter->frame, load);
    uint64_t words[3] = {state->commands[RDP_OP_SET_TEXTURE_IMAGE],
                         state->tile_commands[rdp_command_tile(word)], word};
    if (edits_of(rewriter, load) & EDIT_AS_BLOCK) {
        load_as_block(word, state, words);
    }
    ensure(rewriter, words[0]);
    ensure(rewriter, words[1]);
    put(rewriter, words[2]);
    rewriter->texture = rewriter->frame->commands[load].texture;
}

static void put_primitive(rewriter_t *rewriter, uint32_t index)
{
    const advised_frame_t *frame = rewriter->frame;
    const frame_command_t *primitive = &frame->commands[index];
    const rcpsim_rdp_state_t *state = frame_state(frame, index);
    uint16_t edits = edits_of(rewriter, index);
    uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
    memcpy(words, frame_words(frame, index), rdp_opcode_length(primitive->opcode) * sizeof *words);

    uint8_t tiles = tiles_sampled(state, words[0]);
    if (rewriter->change->order && tiles && rewriter->texture != primitive->texture) {
        rewriter->disturbed = true;
        for (uint32_t i = primitive->batch; i < index && !rdp_draws(frame->commands[i].opcode);
             i++) {
            if (rdp_loads(frame->commands[i].opcode)) {
                put_load(rewriter, i);
            }
        }
    }
    for (rdp_opcode_t opcode = 0; opcode < RDP_OP_COUNT; opcode++) {
        if (opcode != RDP_OP_SET_TEXTURE_IMAGE) {
            ensure(rewriter, edited_setting(state, opcode, edits));
        }
    }
    for (uint32_t tile = 0; tile < RCPSIM_TILE_COUNT; tile++) {
        if (tiles >> tile & 1) {
            ensure(rewriter, state->tile_commands[tile]);
            ensure(rewriter, state->tile_size_commands[tile]);
        }
    }
    if (edits & EDIT_COPY) {
        rectangle_for_copy_mode(words);
    }
    append(rewriter, words);
    rewriter->disturbed = false;
}

/* `primitive` is the next after the command, or NO_COMMAND. */
static void put_command(rewriter_t *rewriter, uint32_t index, uint32_t primitive, bool loaded)
{
    const advised_frame_t *frame = rewriter->frame;
    const frame_command_t *command = &frame->commands[index];
    uint64_t word = *frame_words(frame, index);
    /* In another order, other loads are the needless ones. */
    bool dropped =
        command->serves != NO_COMMAND && rewriter->change->order
            ? loaded
            : (edits_of(rewriter, index) | edits_of(rewriter, command->serves)) & EDIT_DROP;
    if (dropped) {
        rewriter->disturbed = true;
    } else if (rdp_draws(command->opcode)) {
        put_primitive(rewriter, index);
    } else if (rdp_loads(command->opcode)) {
        put_load(rewriter, index);
    } else if (primitive != NO_COMMAND && word &&
               word == frame_state(frame, primitive)->commands[command->opcode]) {
        put(rewriter, edited_setting(frame_state(frame, primitive), command->opcode,
                                     edits_of(rewriter, primitive)));
    } else {
        put(rewriter, word);
    }
}

/* A primitive moves with the commands that lead up to it. */
static uint32_t first_leading_to(const advised_frame_t *frame, uint32_t primitive)
{
    uint32_t first = primitive;
    while (first > 0 && !rdp_draws(frame->commands[first - 1].opcode) &&
           !keeps_order(frame, first - 1)) {
        first--;
    }
    return first;
}

/* Rewrites the commands from `next` up to and including `primitive`. */
static void put_up_to(rewriter_t *rewriter, uint32_t next, uint32_t primitive)
{
    const advised_frame_t *frame = rewriter->frame;
    uint32_t drawn = rewriter->change->order ? rewriter->change->order[primitive] : primitive;
    uint32_t staying_end = drawn == primitive ? primitive + 1 : first_leading_to(frame, primitive);
    bool loaded = frame->commands[drawn].texture == rewriter->texture;
    for (; next < staying_end; next++) {
        put_command(rewriter, next, primitive, loaded && drawn == primitive);
        rewriter->out->ends[next] = rewriter->count;
    }
    if (drawn == primitive) {
        return;
    }
    for (; next < primitive; next++) {
        rewriter->out->ends[next] = rewriter->count;
    }
    rewriter->disturbed = true;
    loaded = frame->commands[drawn].texture == rewriter->texture;
    for (uint32_t i = first_leading_to(frame, drawn); i <= drawn; i++) {
        put_command(rewriter, i, drawn, loaded);
    }
    rewriter->out->ends[primitive] = rewriter->count;
    rewriter->disturbed = true;
}

bool rewrite_frame(const advised_frame_t *frame, const frame_change_t *change,
                   rewritten_frame_t *rewritten)
{
    *rewritten = (rewritten_frame_t){.ends = calloc(frame->command_count + 1, sizeof(uint32_t)),
                                     .left_out = calloc(frame->word_count + 1, sizeof(bool))};
    if (!rewritten->ends || !rewritten->left_out) {
        return false;
    }
    rewriter_t rewriter = {.frame = frame, .change = change, .out = rewritten};
    watch_begin(&rewriter.watch, &frame->initial);
    uint32_t next = 0;
    for (uint32_t i = 0; i < frame->command_count; i++) {
        if (rdp_draws(frame->commands[i].opcode)) {
            put_up_to(&rewriter, next, i);
            next = i + 1;
        }
    }
    for (; next < frame->command_count; next++) {
        put_command(&rewriter, next, NO_COMMAND, false);
        rewritten->ends[next] = rewriter.count;
    }
    /* In another order, a command that runs elsewhere still has to be fetched. */
    for (uint32_t i = 0; !change->order && i < frame->command_count; i++) {
        const frame_command_t *command = &frame->commands[i];
        bool may_be_buffered = frame->start && command->first_word < BUFFERED_WORDS_MOST;
        if (rewritten->ends[i] == (i ? rewritten->ends[i - 1] : 0) && !may_be_buffered) {
            memset(rewritten->left_out + command->first_word, true,
                   rdp_opcode_length(command->opcode));
        }
    }
    return !rewriter.out_of_memory;
}
