/* The translator's limits. The suite is linked so that the library's calls to mprotect come here.
 */
#include "tests/rsp/programs.h"

#include <rcpsim/util/array.h>

#include <errno.h>
#include <sys/mman.h>

int __real_mprotect(void *address, size_t size, int protection);
int __wrap_mprotect(void *address, size_t size, int protection);

static uint32_t requests, grants_left = UINT32_MAX;
static uintptr_t lowest = UINTPTR_MAX, highest;

int __wrap_mprotect(void *address, size_t size, int protection)
{
    if (protection == PROT_NONE) { /* a guard beside RDRAM */
        return __real_mprotect(address, size, protection);
    }
    if ((protection & PROT_EXEC) && (protection & PROT_WRITE)) {
        cr_assert_fail("memory was to be both writable and executable");
    }
    lowest = (uintptr_t)address < lowest ? (uintptr_t)address : lowest;
    highest = (uintptr_t)address + size > highest ? (uintptr_t)address + size : highest;
    requests++;
    if (grants_left == 0) {
        errno = EACCES;
        return -1;
    }
    grants_left--;
    return __real_mprotect(address, size, protection);
}

static void run_nested_loops(path_t path, uint32_t turns)
{
    rig_t *rig = rig_open(path, NULL);
    rsp_counters_t counters =
        rig_run(rig, WORDS(LI(1, turns), LI(2, 3), ADDIU(2, 2, -1), BNE(2, 0, -2), ADDIU(3, 3, 1),
                           ADDIU(1, 1, -1), BNE(1, 0, -6), NOP));
    cr_expect(rsp_scalar(rig->rsp, 3) == 3 * turns && counters.cycles == 1 + 16 * turns);
    rig_close(rig);
}

Test(translation, is_only_for_hot_code)
{
    run_nested_loops(BEST, 10);
    run_nested_loops(BASELINE, 60000);
    cr_expect_eq(requests, 0);
    run_nested_loops(BEST, 60000);
    cr_expect_eq(requests > 0, rsp_simd_available(RCPSIM_SIMD_AVX2));
}

Test(translation, gives_way_to_the_interpreter_whenever_memory_is_refused)
{
    for (uint32_t grants = 0; grants < 12; grants++) {
        grants_left = grants;
        requests = 0;
        run_nested_loops(EAGER, 1000);
        cr_expect_leq(requests, grants + 1, "it asked again");
    }
}

Test(translation, endless_new_code_fits_in_fixed_memory)
{
    enum { PROGRAMS = 5000, ADDITIONS = 40 };
    rig_t *rig = rig_open(EAGER, NULL);
    uint32_t words[2 * ADDITIONS], sum = 0;
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        for (uint32_t i = 0; i < ADDITIONS; i++) {
            words[2 * i] = ADDIU(1, 1, program + i);
            words[2 * i + 1] = VSTORE(QUAD, 1, 0, i, 1);
            sum += program + i;
        }
        rig_run(rig, words, COUNT_OF(words));
    }
    cr_expect_eq(rsp_scalar(rig->rsp, 1), sum);
    cr_expect(requests == 0 || highest - lowest <= 4 << 20);
    rig_close(rig);
}

/* With every register live at once, and an address that is not a constant. */
static uint32_t crowded_word(uint32_t kind, uint32_t i)
{
    return kind < 64   ? VECTOR(kind, i % 32, (i + 7) % 32, (i + 19) % 32, 5)
           : kind < 76 ? VLOAD(kind - 64, i % 32, i % 16, i, 1 + i % 31)
                       : VSTORE(kind - 76, i % 32, i % 16, i, 1 + i % 31);
}

static void run_longest_blocks(rcpsim_filter_t *filter)
{
    rig_t *rigs[] = {rig_open(PORTABLE, NULL), rig_open(EAGER, NULL)};
    rsp_set_filter(rigs[1]->rsp, filter);
    for (uint32_t kind = 0; kind < 88; kind++) {
        uint32_t words[130];
        uint8_t dmem[2][RSP_MEMORY_SIZE];
        rcpsim_rsp_registers_t registers[2];
        for (uint32_t i = 0; i < COUNT_OF(words); i++) {
            words[i] = crowded_word(kind, i);
        }
        for (size_t i = 0; i < 2; i++) {
            program_load_random(rigs[i], PLAIN_CODE, kind + 1);
            rig_run(rigs[i], words, COUNT_OF(words));
            registers[i] = rig_registers(rigs[i]);
            rsp_read_memory(rigs[i]->rsp, 0, dmem[i], RSP_MEMORY_SIZE);
        }
        cr_expect_arr_eq(&registers[0], &registers[1], offsetof(rcpsim_rsp_registers_t, vce) + 1,
                         "%u", kind);
        cr_expect_arr_eq(dmem[0], dmem[1], RSP_MEMORY_SIZE, "%u", kind);
    }
    rig_close(rigs[0]);
    rig_close(rigs[1]);
}

static void tag_all(uint32_t word, uint64_t tags[2])
{
    (void)word;
    tags[0] = tags[1] = 1;
}

Test(translation, has_room_for_the_longest_block_of_any_instruction)
{
    run_longest_blocks(NULL);
    run_longest_blocks(&(rcpsim_filter_t){.tag = tag_all, .wanted = {1}});
}
