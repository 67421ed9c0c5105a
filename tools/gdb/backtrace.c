#include "gdb/backtrace.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

enum { HISTORY = 1 << 17, RECORD_BYTES = 8, LINK = 31, PC_MASK = 0xFFC };

/* Records go down from here, one for each call, and start over far above any memory. */
#define RECORDS_TOP 0x7FFFFF00u
#define RECORDS_COUNT 0x0C000000u

static const backtrace_stack_t no_calls = {
    .count = 1, .frames = {{.record = RECORDS_TOP, .shown = BACKTRACE_OUTERMOST}}};

rcpsim_result_t backtrace_open(backtrace_t *backtrace, rcpsim_error_t *error)
{
    backtrace->history = calloc(HISTORY, sizeof *backtrace->history);
    return backtrace->history ? RCPSIM_OK : NO_MEMORY(error);
}

void backtrace_close(backtrace_t *backtrace)
{
    free(backtrace->history);
}

static const backtrace_stack_t *stack_at(const backtrace_t *backtrace, uint64_t position)
{
    for (uint64_t i = backtrace->end; i-- > backtrace->first;) {
        if (backtrace->history[i % HISTORY].position <= position) {
            return &backtrace->history[i % HISTORY];
        }
    }
    return &no_calls;
}

/* 0 if none does. */
static uint32_t frame_returning_to(const backtrace_stack_t *stack, uint32_t pc)
{
    uint32_t depth = stack->count - 1;
    while (depth > 0 && (stack->frames[depth].returns_to ^ pc) & PC_MASK) {
        depth--;
    }
    return depth;
}

/* The call will never return, so its code now stands in for its caller's. */
static void drop_frame(backtrace_stack_t *stack, uint32_t depth)
{
    backtrace_frame_t *frame = &stack->frames[depth];
    frame[-1].record = frame->record;
    memmove(frame, frame + 1, (--stack->count - depth) * sizeof *frame);
}

static bool can_return(const backtrace_frame_t *frame, const rcpsim_console_t *console)
{
    for (uint32_t index = 1; index <= LINK; index++) {
        uint32_t value = rcpsim_console_scalar(console, index);
        if ((value ^ frame->returns_to) % RCPSIM_SP_MEMORY_SIZE == 0) {
            return true;
        }
    }
    return frame->saved;
}

static void push(backtrace_stack_t *stack, const rcpsim_console_t *console, backtrace_frame_t frame)
{
    /* Microcode does not recurse: an earlier call from the same place was left by a jump. */
    uint32_t earlier = frame_returning_to(stack, frame.returns_to);
    for (uint32_t depth = stack->count; depth-- > 1;) {
        if ((earlier && depth >= earlier) || !can_return(&stack->frames[depth], console)) {
            drop_frame(stack, depth);
        }
    }
    if (stack->count == BACKTRACE_DEPTH) {
        drop_frame(stack, 1);
    }
    stack->frames[stack->count++] = frame;
}

/* GDB takes the caller for the function before the address, and `finish` and `next` would wait for
 * that one in vain. So a return to the start of a function is put one instruction later. */
static uint32_t shown_return(const addresses_t *addresses, const rcpsim_console_t *console,
                             uint32_t pc)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate(addresses->symbols, pc, rcpsim_console_code_origin(console, pc), &place);
    bool starts = addresses->labels_only ? place.label && !place.label_offset
                                         : place.function && !place.function_offset;
    return addresses_of_code(addresses, console, pc) + (starts ? 4 : 0);
}

/* Control has come to `now` by the branch that is two instructions behind. */
static void take_jump(backtrace_t *backtrace, const addresses_t *addresses,
                      const rcpsim_moment_t *now, backtrace_stack_t *stack)
{
    const rcpsim_instruction_t *branch = &backtrace->behind[1];
    uint32_t link = branch->links ? backtrace->pc + 4 : rcpsim_console_scalar(now->console, LINK);
    /* The delay slot of a call may send its return elsewhere. */
    link = (backtrace->link_is_set ? rcpsim_console_scalar(now->console, LINK) : link) & PC_MASK;
    uint32_t returned = branch->links ? 0 : frame_returning_to(stack, now->pc);
    if (returned) {
        stack->count = returned;
    }
    if ((branch->links || backtrace->link_is_set) && (link != now->pc || branch->links)) {
        uint32_t record =
            RECORDS_TOP - RECORD_BYTES * (uint32_t)(1 + backtrace->end % RECORDS_COUNT);
        push(stack, now->console,
             (backtrace_frame_t){record, link, shown_return(addresses, now->console, link), false});
    }
    backtrace->link_is_set = false;
}

void backtrace_follow(backtrace_t *backtrace, const addresses_t *addresses,
                      const rcpsim_moment_t *now, uint32_t word)
{
    rcpsim_instruction_t ahead;
    rcpsim_rsp_decode(word, &ahead);
    bool jumped = backtrace->behind[1].branch && (now->pc != ((backtrace->pc + 4) & PC_MASK) ||
                                                  rcpsim_rsp_always_branches(backtrace->words[1]));
    bool saves_link = ahead.stores && ahead.scalar_reads >> LINK;
    if (jumped || saves_link) {
        const backtrace_stack_t *before = stack_at(backtrace, now->position);
        backtrace_stack_t stack = *before;
        if (jumped) {
            take_jump(backtrace, addresses, now, &stack);
        }
        if (saves_link) {
            stack.frames[frame_returning_to(&stack, rcpsim_console_scalar(now->console, LINK))]
                .saved = true;
        }
        if (saves_link || stack.count != before->count ||
            stack.frames[stack.count - 1].record != before->frames[stack.count - 1].record) {
            stack.position = now->position;
            backtrace->history[backtrace->end++ % HISTORY] = stack;
            backtrace->first += backtrace->end - backtrace->first > HISTORY;
        }
    }
    if (ahead.scalar_writes >> LINK) {
        bool moves_from_coprocessor = word >> 30 == 1;
        backtrace->link_is_set =
            !ahead.links && !ahead.loads && ahead.scalar_reads <= 1 && !moves_from_coprocessor;
    }
    backtrace->behind[1] = backtrace->behind[0];
    backtrace->behind[0] = ahead;
    backtrace->words[1] = backtrace->words[0];
    backtrace->words[0] = word;
    backtrace->position = now->position;
    backtrace->pc = now->pc;
}

void backtrace_cut(backtrace_t *backtrace, uint64_t position)
{
    while (backtrace->end > backtrace->first &&
           backtrace->history[(backtrace->end - 1) % HISTORY].position > position) {
        backtrace->end--;
    }
    if (position != backtrace->position) {
        *backtrace = (backtrace_t){
            .history = backtrace->history, .first = backtrace->first, .end = backtrace->end};
    }
}

uint32_t backtrace_top(const backtrace_t *backtrace, uint64_t position)
{
    const backtrace_stack_t *stack = stack_at(backtrace, position);
    return stack->frames[stack->count - 1].record;
}

bool backtrace_read(const backtrace_t *backtrace, uint64_t position, uint32_t address,
                    uint8_t *byte)
{
    const backtrace_stack_t *stack = stack_at(backtrace, position);
    for (uint32_t depth = 0; depth < stack->count; depth++) {
        const backtrace_frame_t *frame = &stack->frames[depth];
        uint32_t at = address - frame->record;
        if (at < RECORD_BYTES) {
            uint32_t caller = depth ? frame[-1].record : RECORDS_TOP + RECORD_BYTES;
            *byte = (uint8_t)((at < 4 ? frame->shown : caller) >> 8 * (3 - at % 4));
            return true;
        }
    }
    return false;
}
