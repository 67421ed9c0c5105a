/* The prover's answers where chance seldom leads. */
#include "host/analysis/prove/prove.h"

#include "tests/rsp/rig.h"

#include <string.h>

typedef struct {
    uint32_t words[64];
    bool entries[64];
    prove_section_t sections[3];
    prove_program_t program;
} prover_case_t;

static prover_case_t given;

static void give(const uint32_t *words, size_t count)
{
    given = (prover_case_t){.sections = {{0, count, 0}}};
    memcpy(given.words, words, count * sizeof *words);
    given.program =
        (prove_program_t){given.words, count, given.sections, 1, .entries = given.entries};
}

/* For the words from the first on. */
static bool proves(const uint32_t *words, size_t count)
{
    return !prove_claim(&given.program, &(prove_claim_t){0, count, .words = words});
}

static bool may_swap(uint32_t first, uint32_t second)
{
    give(WORDS(first, second, BREAK));
    return proves(WORDS(second, first));
}

Test(prove, accesses_change_order_only_where_they_cannot_overlap)
{
    cr_assert(may_swap(SW(1, 0, 2), LW(3, 4, 2)));
    cr_assert_not(may_swap(SW(1, 0, 2), LW(3, 3, 2)));
    cr_assert_not(may_swap(SW(1, 0, 2), LW(3, 64, 4)));
    cr_assert_not(may_swap(SW(1, 0xFFE, 0), LW(3, 0, 0)), "DMEM wraps");
    cr_assert_not(may_swap(SW(1, 0x1000, 2), SW(3, 0, 2)));
    cr_assert_not(may_swap(VSTORE(REST, 1, 0, 1, 2), LW(3, 4, 2)), "srv reaches below its address");
    cr_assert(may_swap(LW(1, 0, 2), LW(3, 0, 4)));
}

Test(prove, an_assumption_covers_its_own_pair_alone)
{
    give(WORDS(SW(1, 0, 2), SW(1, 0, 5), LW(3, 0, 4), BREAK));
    const prove_assumption_t apart[] = {{1, 2}, {0, 2}};
    const uint32_t hoisted[] = {LW(3, 0, 4), SW(1, 0, 2), SW(1, 0, 5)};
    cr_assert(prove_claim(&given.program, &(prove_claim_t){0, 3, hoisted, apart, 1}));
    cr_assert_null(prove_claim(&given.program, &(prove_claim_t){0, 3, hoisted, apart, 2}));
}

Test(prove, hidden_state_counts)
{
    cr_assert_not(may_swap(VECTOR(VOR, 1, 2, 3, 0), VECTOR(VXOR, 4, 5, 6, 0)), "the accumulator");
    cr_assert_not(may_swap(VECTOR(VADDC, 1, 2, 3, 0), CFC2(1, 0)));
    const uint32_t high = VECTOR(VRCPH, 1, 0, 2, 8), whole = VECTOR(VRCP, 3, 0, 4, 8);
    give(WORDS(high, whole, VECTOR(VOR, 5, 5, 5, 0), BREAK));
    cr_assert_not(proves(WORDS(whole, high)), "the divider");
    cr_assert_not(may_swap(MTC0(1, DPC_END), ADDU(2, 3, 4)));
}

Test(prove, a_register_is_dead_only_if_every_path_overwrites_it)
{
    const uint32_t renamed[] = {LW(2, 0, 0), SW(2, 4, 0)};
    give(WORDS(LW(1, 0, 0), SW(1, 4, 0), LI(1, 0), BNE(3, 0, 2), LI(2, 0), NOP, BREAK));
    cr_assert(proves(renamed, 2));
    give(WORDS(LW(1, 0, 0), SW(1, 4, 0), LI(1, 0), BNE(3, 0, 2), NOP, LI(2, 0), BREAK));
    cr_assert_not(proves(renamed, 2));
    give(WORDS(LW(1, 0, 0), SW(1, 4, 0), LI(1, 0), JR(31), NOP, LI(2, 0), BREAK));
    cr_assert_not(proves(renamed, 2));
}

Test(prove, whichever_overlay_is_there_may_need_a_register)
{
    const uint32_t renamed[] = {LW(2, 0, 0), SW(2, 4, 0)};
    give(WORDS(LW(1, 0, 0), SW(1, 4, 0), LI(1, 0), LI(2, 0), BREAK, ADDU(4, 2, 2), BREAK));
    given.sections[0].count = 5;
    cr_assert(proves(renamed, 2));
    given.program.foreign[3] = true;
    cr_assert_not(proves(renamed, 2));
    given.program.foreign[3] = false;
    given.sections[given.program.section_count++] = (prove_section_t){5, 2, 12};
    cr_assert_not(proves(renamed, 2));
}

Test(prove, nothing_moves_past_a_way_in)
{
    const uint32_t swapped[] = {LI(2, 2), LI(1, 1)};
    give(WORDS(LI(1, 1), LI(2, 2), BREAK, J(0), NOP));
    cr_assert(proves(swapped, 2));
    given.entries[1] = true;
    cr_assert_not(proves(swapped, 2));
    give(WORDS(LI(1, 1), LI(2, 2), BREAK, J(4), NOP));
    cr_assert_not(proves(swapped, 2));
    given.sections[0].count = 3;
    given.sections[given.program.section_count++] = (prove_section_t){3, 2, 0x800};
    cr_assert_not(proves(swapped, 2), "from an overlay");
}

Test(prove, a_jump_may_move_but_a_call_may_not)
{
    give(WORDS(LI(1, 1), J(16), NOP, NOP, BREAK));
    cr_assert(proves(WORDS(J(16), LI(1, 1), NOP)));
    cr_assert_not(proves(WORDS(J(16), NOP, LI(1, 1))));
    cr_assert_not(proves(WORDS(J(12), LI(1, 1), NOP)));
    give(WORDS(LI(1, 1), JAL(16), NOP, NOP, LI(31, 0), BREAK));
    cr_assert_not(proves(WORDS(JAL(16), LI(1, 1), NOP)));
}
