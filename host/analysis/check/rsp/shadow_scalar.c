/* Unset bits in the scalar unit, and the findings that they lead to. */
#include "host/analysis/check/rsp/state.h"
#include "rdp/command.h"

#include <rcpsim/isa.h>

#include <stdio.h>
#include <string.h>

enum { SKIPPED_WORDS_MAX = 8 };

void shadow_unset_all(rsp_shadow_t *shadow)
{
    for (uint32_t i = 0; i < 32; i++) {
        shadow_set_scalar(shadow, i, (unset_word_t){UINT32_MAX, i});
    }
    for (uint32_t row = 0; row < RCPSIM_ROW_COUNT; row++) {
        u16x8_t zero = {0};
        shadow_set_vector(shadow, row, (unset_lanes_t){~zero, zero + (uint16_t)(ORIGIN_ROW + row)});
    }
    /* Whether the divider's input latch counts cannot be told from outside. */
    shadow->vector_mask &= ~ROW_BIT(RCPSIM_ROW_DIVIDE_IN);
    shadow->skip.writes = 0;
    memset(shadow->dmem.bits, 0xFF, sizeof shadow->dmem.bits);
    memset(shadow->readers, 0, sizeof shadow->readers);
    for (uint32_t offset = 0; offset < RCPSIM_SP_MEMORY_SIZE; offset++) {
        shadow->dmem.origin[offset] = ORIGIN_DMEM + offset;
    }
}

static const char *register_origin_name(uint16_t origin)
{
    static const char *const rows[] = {
        "the accumulator", "the accumulator", "the accumulator", "VCO", "VCO", "VCC", "VCC", "VCE",
        "the divider",     "the divider"};
    return origin < 64 ? rcpsim_rsp_register_name(origin) : rows[origin - 64];
}

/* The source's name for the register, if the site's own line has one. */
static const char *alias_at(const rsp_checks_t *checks, const rcpsim_site_t *site, uint16_t origin)
{
    const rcpsim_symbols_t *symbols = check_symbols(checks->context);
    rcpsim_place_t place;
    return site->has_pc && rcpsim_symbols_locate(symbols, site->pc, site->code_origin, &place)
               ? rcpsim_symbols_register_alias(symbols, &place, origin)
               : NULL;
}

typedef enum { TRAIT_NONE, TRAIT_BOOT_REGISTERS, TRAIT_CARRY } stock_trait_t;

/* Whether stock code is known to rely on this register, which no list can mend. */
static stock_trait_t stock_trait(const rsp_checks_t *checks, uint16_t origin,
                                 const rcpsim_site_t *site)
{
    const rcpsim_task_t *task = checks->context->task;
    if (!task || !rsp_checks_well_known(checks)) {
        return TRAIT_NONE;
    }
    const rcpsim_ucode_info_t *info = rcpsim_job_ucode_info(checks->context->job);
    if (site->has_pc && site->pc < task->ucode_boot_size && task->ucode_boot != task->ucode &&
        !checks->code_base[site->pc / 4]) {
        return TRAIT_BOOT_REGISTERS;
    }
    bool vco =
        origin == ORIGIN_ROW + RCPSIM_ROW_CARRY || origin == ORIGIN_ROW + RCPSIM_ROW_NOT_EQUAL;
    return vco && !info->bundled && strstr(info->version, "RSP Gfx") ? TRAIT_CARRY : TRAIT_NONE;
}

void shadow_report(rsp_checks_t *checks, uint16_t origin, const rcpsim_site_t *site,
                   const char *what)
{
    check_occurrence_t occurrence = {
        .check = origin < ORIGIN_DMEM ? CHECK_UNINIT_REGISTER : CHECK_UNINIT_DMEM,
        .key = site->has_pc ? check_code_key(site)
                            : (uint64_t)rdp_opcode(site->rdp_command) << 16 | 0xFFFF,
        .site = site,
    };
    stock_trait_t trait = origin < ORIGIN_DMEM ? stock_trait(checks, origin, site) : TRAIT_NONE;
    if (trait) {
        occurrence.key = UINT64_MAX - trait;
        occurrence.milder = RCPSIM_SEVERITY_HINT;
        occurrence.advice = "That is a trait of this code, and no mistake in the list.";
        check_report(checks->context, &occurrence, "%s uses %s as earlier code left it",
                     trait == TRAIT_CARRY ? "This stock microcode" : "The task's boot code",
                     register_origin_name(origin));
        return;
    }
    if (origin < ORIGIN_DMEM) {
        const char *alias = alias_at(checks, site, origin);
        check_report(checks->context, &occurrence, "%s depends on %s%s%s%s, which nothing has set",
                     what, alias ? alias : "", alias ? " (" : "", register_origin_name(origin),
                     alias ? ")" : "");
        return;
    }
    const unset_reader_t *reader = &checks->shadow.readers[origin - ORIGIN_DMEM];
    rcpsim_site_t load = {.cycle = reader->cycle,
                          .has_pc = true,
                          .pc = reader->pc,
                          .code_origin = reader->code_origin};
    if (reader->cycle) {
        occurrence.earlier_event = "loaded";
        occurrence.earlier = &load;
    }
    check_report(checks->context, &occurrence, "%s depends on %s, which nothing had set", what,
                 check_sp_address(checks->context, origin - ORIGIN_DMEM).text);
}

/* Reports any unset `bits` of a register, which from then on counts as set: one cause, one
 * finding. */
static void require(rsp_checks_t *checks, uint32_t index, uint32_t bits, const char *what)
{
    unset_word_t value = shadow_scalar(&checks->shadow, index);
    if (value.bits & bits) {
        rcpsim_site_t site = rsp_checks_here(checks);
        shadow_report(checks, value.origin, &site, what);
        checks->shadow.scalar_mask &= ~(1u << index);
    }
}

void shadow_address(rsp_checks_t *checks, const checked_op_t *op)
{
    require(checks, op->first, SP_OFFSET_MASK,
            op->kind == KIND_LOAD ? "A load's address" : "A store's address");
}

/* The registers written by what a branch passes over, if that is a little scalar arithmetic. */
static uint32_t skipped_writes(const rsp_checks_t *checks, uint32_t target)
{
    uint32_t writes = 0;
    for (uint32_t pc = checks->pc + 8; pc < target; pc += 4) {
        checked_op_t op;
        op_decode(rcpsim_console_read32(checks->context->console, RCPSIM_IMEM + pc), &op);
        if (op.alu == ALU_NONE || pc >= checks->pc + 8 + 4 * SKIPPED_WORDS_MAX) {
            return 0;
        }
        writes |= op.scalar_writes;
    }
    return writes;
}

/* Well-known microcode has pipelined loops whose first turn works on junk. Where its branch only
 * chooses between values, those are unset in their turn, and are reported if they come to matter.
 */
static void require_for_branch(rsp_checks_t *checks, const checked_op_t *op, uint32_t index,
                               uint32_t bits)
{
    unset_word_t value = shadow_scalar(&checks->shadow, index);
    uint32_t target = rsp_op_decode(op->isa.word, checks->pc).immediate;
    uint32_t writes =
        (value.bits & bits) && rsp_checks_well_known(checks) ? skipped_writes(checks, target) : 0;
    if (writes) {
        checks->shadow.skip = (unset_skip_t){writes, checks->pc, target, value.origin};
    } else {
        require(checks, index, bits, "A branch");
    }
}

void shadow_follow_skip(rsp_checks_t *checks)
{
    unset_skip_t *skip = &checks->shadow.skip;
    if (checks->pc > skip->pc && checks->pc < skip->target) {
        return;
    }
    for (; skip->writes; skip->writes &= skip->writes - 1) {
        shadow_set_scalar(&checks->shadow, __builtin_ctz(skip->writes),
                          (unset_word_t){UINT32_MAX, skip->origin});
    }
}

void shadow_branch(rsp_checks_t *checks, const checked_op_t *op)
{
    const uint32_t sign = 1u << 31;
    uint32_t unset = shadow_scalar(&checks->shadow, op->first).bits;
    uint32_t value = rsp_checks_scalar(checks, op->first);
    switch (op->isa.opcode) {
    case OP_JR:
    case OP_JALR: require(checks, op->first, 0xFFC, "A jump's target"); break;
    case OP_BLTZ ... OP_BGEZAL: require_for_branch(checks, op, op->first, sign); break;
    case OP_BEQ:
    case OP_BNE:
        /* One difference between bits that are set settles it. */
        unset |= shadow_scalar(&checks->shadow, op->second).bits;
        if (op->first != op->second &&
            !((value ^ rsp_checks_scalar(checks, op->second)) & ~unset)) {
            require_for_branch(checks, op, op->first, UINT32_MAX);
            require_for_branch(checks, op, op->second, UINT32_MAX);
        }
        break;
    default: require_for_branch(checks, op, op->first, value & ~unset ? sign : UINT32_MAX); break;
    }
}

static void write_cop0(rsp_checks_t *checks, const checked_op_t *op)
{
    static const uint32_t kept_bits[RCPSIM_REGISTER_COUNT] = {
        [RCPSIM_SP_MEM_ADDR] = 0x1FF8,   [RCPSIM_SP_DRAM_ADDR] = 0xFFFFF8,
        [RCPSIM_SP_RD_LEN] = 0xFFFFFFF8, [RCPSIM_SP_WR_LEN] = 0xFFFFFFF8,
        [RCPSIM_SP_STATUS] = 0x1FFFFFF,  [RCPSIM_DPC_START] = 0xFFFFF8,
        [RCPSIM_DPC_END] = 0xFFFFF8,     [RCPSIM_DPC_STATUS] = 0x3FF,
    };
    const uint32_t rows = 0xFF000, skip = 0xFFF00000;
    rcpsim_register_t index = op->isa.rd % RCPSIM_REGISTER_COUNT;
    uint32_t bits = kept_bits[index];
    bool length = index == RCPSIM_SP_RD_LEN || index == RCPSIM_SP_WR_LEN;
    if (length && !(rsp_checks_scalar(checks, op->second) & rows)) {
        bits &= ~skip;
    }
    if (shadow_scalar(&checks->shadow, op->second).bits & bits) {
        char what[64];
        snprintf(what, sizeof what, "The value written to %s", rcpsim_register_name(index));
        require(checks, op->second, bits, what);
    }
}

/* The unset bits of a result, from the operands' values and unset bits. */
static uint32_t unset_result(op_alu_t alu, uint32_t a, uint32_t unset_a, uint32_t b,
                             uint32_t unset_b)
{
    uint32_t either = unset_a | unset_b;
    uint32_t least_a = a & ~unset_a, most_a = a | unset_a;
    uint32_t least_b = b & ~unset_b, most_b = b | unset_b;
    if (alu >= ALU_SHIFT_LEFT && (unset_b & 31)) {
        return UINT32_MAX;
    }
    switch (alu) {
    case ALU_ADD: return either | ((least_a + least_b) ^ (most_a + most_b));
    case ALU_SUBTRACT: return either | ((least_a - most_b) ^ (most_a - least_b));
    case ALU_AND: return either & most_a & most_b;
    case ALU_OR: return either & ~least_a & ~least_b;
    case ALU_XOR: return either;
    case ALU_COMPARE: return (either >> 31) || !(most_a < least_b || least_a >= most_b);
    case ALU_SHIFT_LEFT: return unset_a << (b & 31);
    case ALU_SHIFT_RIGHT: return unset_a >> (b & 31);
    case ALU_SHIFT_SIGNED: return (uint32_t)((int32_t)unset_a >> (b & 31));
    default: return 0;
    }
}

void shadow_compute(rsp_checks_t *checks, const checked_op_t *op)
{
    rsp_shadow_t *shadow = &checks->shadow;
    if (op->isa.opcode == OP_MTC0) {
        write_cop0(checks, op);
    }
    if (!op->scalar_writes) {
        return;
    }
    unset_word_t a = shadow_scalar(shadow, op->first);
    unset_word_t b = op->has_constant ? (unset_word_t){0} : shadow_scalar(shadow, op->second);
    unset_word_t result = {.origin = a.bits ? a.origin : b.origin};
    bool cancels = !op->has_constant && op->first == op->second &&
                   (op->alu == ALU_XOR || op->alu == ALU_SUBTRACT || op->alu == ALU_COMPARE);
    if (!cancels) {
        result.bits = unset_result(op->alu, rsp_checks_scalar(checks, op->first), a.bits,
                                   rsp_checks_operand(checks, op), b.bits);
    }
    shadow_set_scalar(shadow, __builtin_ctz(op->scalar_writes), result);
}
