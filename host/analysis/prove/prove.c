#include "host/analysis/prove/prove.h"

#include "host/analysis/prove/flow.h"
#include "host/analysis/prove/symbolic.h"

typedef struct {
    const uint32_t *words;
    uint32_t next; /* among them */
    symbolic_state_t state;
    /* Where it stopped: after the slot of this branch, or with no `condition` at the end. */
    rsp_op_t branch;
    term_t condition;
} prove_side_t;

typedef struct {
    const prove_program_t *program;
    const prove_claim_t *claim;
    uint32_t pc;
    symbolic_world_t world;
    prove_side_t old, new;
    symbolic_access_t accesses[PROVE_WORDS_MAX]; /* of the old code */
} proof_t;

/* An assumption is about two addresses, which the old code gives. */
static void note_access(proof_t *proof, const rsp_op_t *op, uint32_t index)
{
    const prove_claim_t *claim = proof->claim;
    proof->accesses[index] = symbolic_access(&proof->old.state, op);
    for (size_t i = 0; i < claim->assumption_count; i++) {
        uint32_t earlier = claim->assumptions[i].first - claim->first;
        if (claim->assumptions[i].second - claim->first == index && earlier < index) {
            symbolic_assume_apart(&proof->world, proof->accesses[earlier], proof->accesses[index]);
        }
    }
}

static const char *run_to_a_way_out(proof_t *proof, prove_side_t *side)
{
    side->condition = 0;
    while (side->next < proof->claim->count) {
        rsp_op_t op = rsp_op_decode(side->words[side->next], proof->pc + 4 * side->next);
        bool branches = rsp_op_definition(&op)->traits & IS_BRANCH, in_slot = side->condition;
        if (flow_is_opaque(&op)) {
            return "it holds a COP0 move, a break or a reserved instruction";
        }
        if (branches && (in_slot || side->next + 1 == proof->claim->count)) {
            return "a branch lacks a plain delay slot";
        }
        if (side == &proof->old) {
            note_access(proof, &op, side->next);
        }
        term_t result = symbolic_execute(&proof->world, &side->state, &op);
        side->next++;
        if (in_slot) {
            break;
        }
        if (branches) {
            side->branch = op;
            side->condition = result;
        }
    }
    return NULL;
}

/* `pc` is where both go on, from the old code's word `from`; if not `known`, anywhere. */
static const char *compare_states(proof_t *proof, uint32_t from, bool known, uint32_t pc)
{
    const symbolic_state_t *old = &proof->old.state, *new = &proof->new.state;
    if (symbolic_memory(&proof->world, old) != symbolic_memory(&proof->world, new)) {
        return "memory may differ";
    }
    for (uint32_t i = 0; i < 32; i++) {
        bool same = old->scalars[i].base == new->scalars[i].base &&
                    old->scalars[i].offset == new->scalars[i].offset;
        if (!same &&
            !(known && flow_is_dead(proof->program, from, pc, (flow_place_t){true, i, 0}))) {
            return "a scalar register may differ";
        }
    }
    for (uint32_t i = 0; i < RCPSIM_ROW_COUNT * RSP_LANES; i++) {
        flow_place_t place = {false, i / RSP_LANES, i % RSP_LANES};
        if (old->lanes[place.index][place.lane] != new->lanes[place.index][place.lane] &&
            !(known && flow_is_dead(proof->program, from, pc, place))) {
            return "a vector register, the accumulator, a flag or the divider may differ";
        }
    }
    return NULL;
}

static const char *run_both(proof_t *proof)
{
    const prove_side_t *old = &proof->old;
    for (;;) {
        const char *obstacle = run_to_a_way_out(proof, &proof->old);
        obstacle = obstacle ? obstacle : run_to_a_way_out(proof, &proof->new);
        if (obstacle || old->condition != proof->new.condition) {
            return obstacle ? obstacle : "the branches may differ";
        }
        uint32_t from = proof->claim->first + old->next - 1;
        if (!old->condition) {
            return compare_states(proof, from, true, proof->pc + 4 * proof->claim->count);
        }
        bool direct = !(rsp_op_definition(&old->branch)->traits & IS_INDIRECT);
        obstacle = compare_states(proof, from, direct, old->branch.immediate);
        if (obstacle || rsp_op_always_branches(&old->branch)) {
            return obstacle;
        }
    }
}

const char *prove_claim(const prove_program_t *program, const prove_claim_t *claim)
{
    if (claim->count - 1 >= PROVE_WORDS_MAX ||
        !flow_is_straight(program, claim->first, claim->count)) {
        return "it can be entered other than at its start";
    }
    proof_t *proof = calloc(1, sizeof *proof);
    if (!proof) {
        return "memory ran out";
    }
    const prove_section_t *home = flow_section_of(program, claim->first);
    proof->program = program;
    proof->claim = claim;
    proof->pc = home->pc + 4 * (claim->first - home->first);
    proof->old.words = program->words + claim->first;
    proof->new.words = claim->words;
    symbolic_start(&proof->world, &proof->old.state);
    symbolic_start(&proof->world, &proof->new.state);
    const char *obstacle = run_both(proof);
    obstacle = proof->world.terms.failed ? "memory ran out" : obstacle;
    terms_free(&proof->world.terms);
    free(proof->world.apart.slots);
    free(proof);
    return obstacle;
}
