#include "host/analysis/optimize/live.h"

#include <stdlib.h>
#include <string.h>

live_set_t live_set_of(const rcpsim_rsp_places_t *places)
{
    live_set_t set;
    for (uint32_t i = 0; i < LIVE_ROWS; i++) {
        set.lanes[i] = places->scalars >> i & 1 ? UINT8_MAX : 0;
    }
    memcpy(set.lanes + LIVE_ROWS, places->lanes, sizeof places->lanes);
    return set;
}

live_set_t live_everything(void)
{
    live_set_t set;
    memset(&set, UINT8_MAX, sizeof set);
    return set;
}

static void unite(live_set_t *set, const live_set_t *more)
{
    for (uint32_t i = 0; i < LIVE_REGISTERS; i++) {
        set->lanes[i] |= more->lanes[i];
    }
}

live_set_t live_on_reaching(const code_t *code, const live_set_t *before, uint32_t from,
                            uint32_t pc)
{
    live_set_t set = {0};
    bool known = false;
    for (uint32_t section = 0; section < code->program.section_count; section++) {
        uint32_t word = code_successor(code, from, pc, section);
        if (word != CODE_NO_WORD) {
            unite(&set, &before[word]);
            known = true;
        }
    }
    return known && !code->program.foreign[pc / 4 % PROVE_IMEM_WORDS] ? set : live_everything();
}

static live_set_t before_op(const rsp_op_t *op, live_set_t after)
{
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(op->word, op->rs ? RCPSIM_ANY_ALIGNMENT : 1u << (op->immediate & 15),
                       &effects);
    live_set_t reads = live_set_of(&effects.reads), writes = live_set_of(&effects.writes);
    for (uint32_t i = 0; i < LIVE_REGISTERS; i++) {
        after.lanes[i] = (after.lanes[i] & ~writes.lanes[i]) | reads.lanes[i];
    }
    return code_is_barrier(op) ? live_everything() : after;
}

/* Whether only the next word of the branch's own section can be its delay slot. */
static bool has_plain_slot(const code_t *code, uint32_t word)
{
    uint32_t pc = code->about[word].pc + 4u;
    for (uint32_t section = 0; section < code->program.section_count; section++) {
        bool own = section == code->about[word].section;
        if (code_successor(code, word, pc, section) != (own ? word + 1 : CODE_NO_WORD)) {
            return false;
        }
    }
    return !code->program.foreign[pc / 4] && !code_is_branch(code, word + 1);
}

static live_set_t before_word(const code_t *code, const live_set_t *before, uint32_t word)
{
    rsp_op_t op = code_op(code, word);
    uint32_t traits = rsp_op_definition(&op)->traits;
    if (!(traits & IS_BRANCH)) {
        return before_op(&op, live_on_reaching(code, before, word, op.pc + 4u));
    }
    if (!has_plain_slot(code, word)) {
        return live_everything();
    }
    live_set_t after = traits & IS_INDIRECT
                           ? live_everything()
                           : live_on_reaching(code, before, word + 1, op.immediate);
    if (!rsp_op_always_branches(&op)) {
        live_set_t untaken = live_on_reaching(code, before, word + 1, op.pc + 8u);
        unite(&after, &untaken);
    }
    rsp_op_t slot = code_op(code, word + 1);
    return before_op(&op, before_op(&slot, after));
}

live_set_t *live_analyse(const code_t *code)
{
    live_set_t *before = calloc(code->program.word_count + 1, sizeof *before);
    for (bool grew = before; grew;) {
        grew = false;
        for (uint32_t word = code->program.word_count; word-- > 0;) {
            if (code->about[word].section != CODE_NO_WORD) {
                live_set_t set = before_word(code, before, word);
                grew |= memcmp(&set, &before[word], sizeof set) != 0;
                before[word] = set;
            }
        }
    }
    return before;
}
