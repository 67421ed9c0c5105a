#include "host/analysis/prove/flow.h"

#include <stdlib.h>

enum { PC_MASK = 0xFFC };

typedef struct {
    const prove_program_t *program;
    flow_place_t place;
    bool *seen;
    uint32_t *waiting, waiting_count;
} flow_walk_t;

const prove_section_t *flow_section_of(const prove_program_t *program, uint32_t word)
{
    for (uint32_t i = 0; i < program->section_count; i++) {
        if (word - program->sections[i].first < program->sections[i].count) {
            return &program->sections[i];
        }
    }
    return NULL;
}

static bool covers(const prove_section_t *section, uint32_t pc)
{
    return pc - section->pc < 4 * section->count;
}

static rsp_op_t op_in(const prove_program_t *program, const prove_section_t *section, uint32_t word)
{
    return rsp_op_decode(program->words[word], section->pc + 4 * (word - section->first));
}

static uint32_t traits_of(const rsp_op_t *op)
{
    return rsp_op_definition(op)->traits;
}

/* Whether code of `from` at `from_pc` can find `to` at `pc`. A section that holds both addresses
 * was either loaded whole over `from`, which then is not running, or lies under it. */
static bool can_meet(const prove_section_t *from, uint32_t from_pc, const prove_section_t *to,
                     uint32_t pc)
{
    return covers(to, pc) && (to == from || !covers(to, from_pc) || !covers(from, pc));
}

bool flow_is_opaque(const rsp_op_t *op)
{
    return op->opcode == OP_MFC0 || op->opcode == OP_MTC0 || op->opcode == OP_BREAK ||
           op->opcode == OP_EMUX || (traits_of(op) & IS_RESERVED);
}

bool flow_is_straight(const prove_program_t *program, uint32_t first, uint32_t count)
{
    const prove_section_t *home = flow_section_of(program, first);
    if (!home || count > home->first + home->count - first) {
        return false;
    }
    uint32_t start = op_in(program, home, first).pc;
    prove_section_t inside = {.pc = start + 4, .count = count - 1};
    for (uint32_t i = 1; i < count; i++) {
        if (program->entries[first + i]) {
            return false;
        }
    }
    for (const prove_section_t *section = program->sections;
         section < program->sections + program->section_count; section++) {
        if (covers(&inside, section->pc) || covers(&inside, section->pc + 4 * section->count)) {
            return false;
        }
        for (uint32_t word = section->first; word < section->first + section->count; word++) {
            rsp_op_t op = op_in(program, section, word);
            uint32_t traits = traits_of(&op), slot = (op.pc + 4) & PC_MASK;
            uint32_t ways[] = {traits & IS_INDIRECT ? start : (uint32_t)op.immediate,
                               traits & (WRITES_RA | WRITES_RD) ? (slot + 4) & PC_MASK : start};
            for (uint32_t i = 0; i < 2 && (traits & IS_BRANCH); i++) {
                if ((covers(&inside, ways[i]) && can_meet(section, op.pc, home, ways[i])) ||
                    (slot == start && can_meet(section, op.pc, home, slot))) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Queues each word that may be found at `pc`. False if it may be one that is not known. */
static bool go_to(flow_walk_t *walk, const prove_section_t *from, uint32_t from_pc, uint32_t pc)
{
    const prove_program_t *program = walk->program;
    bool found = false;
    pc &= PC_MASK;
    for (uint32_t i = 0; i < program->section_count; i++) {
        const prove_section_t *to = &program->sections[i];
        uint32_t word = to->first + (pc - to->pc) / 4;
        if (can_meet(from, from_pc, to, pc)) {
            found = true;
            if (!walk->seen[word]) {
                walk->seen[word] = true;
                walk->waiting[walk->waiting_count++] = word;
            }
        }
    }
    return found && !program->foreign[pc / 4];
}

static bool holds(const rcpsim_rsp_places_t *places, flow_place_t place)
{
    return place.scalar ? places->scalars >> place.index & 1
                        : places->lanes[place.index] >> place.lane & 1;
}

typedef enum { FLOW_UNTOUCHED, FLOW_NEEDED, FLOW_OVERWRITTEN } flow_fate_t;

static flow_fate_t fate_at(const rsp_op_t *op, flow_place_t place)
{
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(op->word, op->rs ? RCPSIM_ANY_ALIGNMENT : 1u << (op->immediate & 15),
                       &effects);
    return flow_is_opaque(op) || holds(&effects.reads, place) ? FLOW_NEEDED
           : holds(&effects.writes, place)                    ? FLOW_OVERWRITTEN
                                                              : FLOW_UNTOUCHED;
}

static bool slot_is_certain(const prove_program_t *program, const prove_section_t *home,
                            uint32_t pc)
{
    for (uint32_t i = 0; i < program->section_count; i++) {
        if (&program->sections[i] != home && can_meet(home, pc, &program->sections[i], pc + 4)) {
            return false;
        }
    }
    return covers(home, pc + 4) && !program->foreign[pc / 4 + 1];
}

/* Follows one instruction, or a branch and its slot. False if the place may be needed. */
static bool step(flow_walk_t *walk, uint32_t word)
{
    const prove_section_t *home = flow_section_of(walk->program, word);
    rsp_op_t op = op_in(walk->program, home, word);
    flow_fate_t fate = fate_at(&op, walk->place);
    if (fate != FLOW_UNTOUCHED) {
        return fate == FLOW_OVERWRITTEN;
    }
    if (!(traits_of(&op) & IS_BRANCH)) {
        return go_to(walk, home, op.pc, op.pc + 4);
    }
    if (!slot_is_certain(walk->program, home, op.pc)) {
        return false;
    }
    rsp_op_t slot = op_in(walk->program, home, word + 1);
    fate = traits_of(&slot) & IS_BRANCH ? FLOW_NEEDED : fate_at(&slot, walk->place);
    if (fate != FLOW_UNTOUCHED) {
        return fate == FLOW_OVERWRITTEN;
    }
    return !(traits_of(&op) & IS_INDIRECT) && go_to(walk, home, slot.pc, op.immediate) &&
           (rsp_op_always_branches(&op) || go_to(walk, home, slot.pc, slot.pc + 4));
}

bool flow_is_dead(const prove_program_t *program, uint32_t from, uint32_t pc, flow_place_t place)
{
    const prove_section_t *home = flow_section_of(program, from);
    flow_walk_t walk = {program, place, calloc(program->word_count, sizeof *walk.seen),
                        calloc(program->word_count, sizeof *walk.waiting), 0};
    bool dead = walk.seen && walk.waiting && go_to(&walk, home, op_in(program, home, from).pc, pc);
    while (dead && walk.waiting_count) {
        dead = step(&walk, walk.waiting[--walk.waiting_count]);
    }
    free(walk.seen);
    free(walk.waiting);
    return dead;
}
