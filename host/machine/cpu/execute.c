/* The interpreter of all that needs only registers and keyed lines. Whatever else an instruction
 * needs, such as a cache miss or an exception, it declines before changing anything. */
#include "host/machine/cpu/transfer.h"

typedef enum { FLOW_ON, FLOW_DECLINED, FLOW_TO_SLOT, FLOW_PAST_SLOT } cpu_flow_t;

CPU_INLINE cpu_flow_t goes_on_if(bool is_done)
{
    return is_done ? FLOW_ON : FLOW_DECLINED;
}

CPU_INLINE cpu_flow_t give(cpu_t *cpu, const cpu_op_t *op, uint64_t value)
{
    cpu->registers[op->result] = value;
    return FLOW_ON;
}

CPU_INLINE cpu_flow_t give_word(cpu_t *cpu, const cpu_op_t *op, uint64_t value)
{
    return give(cpu, op, cpu_extend(value));
}

CPU_INLINE cpu_flow_t give_checked_word(cpu_t *cpu, const cpu_op_t *op, int64_t value)
{
    return value == (int32_t)value ? give(cpu, op, (uint64_t)value) : FLOW_DECLINED;
}

CPU_INLINE cpu_flow_t give_checked(cpu_t *cpu, const cpu_op_t *op, __int128 value)
{
    return value == (int64_t)value ? give(cpu, op, (uint64_t)value) : FLOW_DECLINED;
}

CPU_INLINE cpu_flow_t give_pair(cpu_t *cpu, uint64_t high, uint64_t low)
{
    cpu->registers[CPU_HI] = high;
    cpu->registers[CPU_LO] = low;
    return FLOW_ON;
}

CPU_INLINE cpu_flow_t give_product(cpu_t *cpu, uint64_t product)
{
    return give_pair(cpu, cpu_extend(product >> 32), cpu_extend(product));
}

CPU_INLINE cpu_flow_t give_wide_product(cpu_t *cpu, unsigned __int128 product)
{
    return give_pair(cpu, (uint64_t)(product >> 64), (uint64_t)product);
}

static cpu_flow_t divide_words(cpu_t *cpu, int64_t a, int64_t b)
{
    return give_pair(cpu, cpu_extend(b ? a % b : a), cpu_extend(b ? a / b : a < 0 ? 1 : -1));
}

static cpu_flow_t divide_signed(cpu_t *cpu, int64_t a, int64_t b)
{
    if (b == -1) {
        return give_pair(cpu, 0, -(uint64_t)a);
    }
    return give_pair(cpu, b ? a % b : a, b ? a / b : a < 0 ? 1 : -1);
}

/* One comparison with the key covers the translation, the tag and the alignment. */
CPU_INLINE uint8_t *keyed_unit(cpu_t *cpu, const uint64_t *keys, uint64_t address, uint32_t size)
{
    bool hits = keys[cpu_data_index(address)] == (address & ~(uint64_t)(CPU_DATA_LINE - size));
    return __builtin_expect(hits, true) ? &cpu->data[address % sizeof cpu->data] : NULL;
}

CPU_INLINE cpu_flow_t load(cpu_t *cpu, const cpu_op_t *op, cpu_kind_t kind, uint32_t size,
                           bool unaligned)
{
    uint64_t address = cpu_address_of(cpu, op), offset = unaligned ? address % size : 0;
    const uint8_t *unit = keyed_unit(cpu, cpu->keys.load, address - offset, size);
    if (unit) {
        cpu_load(cpu, kind, op, unit, size, offset);
    }
    return goes_on_if(unit);
}

CPU_INLINE cpu_flow_t store(cpu_t *cpu, const cpu_op_t *op, cpu_kind_t kind, uint32_t size,
                            bool unaligned)
{
    uint64_t address = cpu_address_of(cpu, op), offset = unaligned ? address % size : 0;
    uint8_t *unit = keyed_unit(cpu, cpu->keys.store, address - offset, size);
    if (unit) {
        cpu_store(cpu, kind, op, unit, size, offset);
    }
    return goes_on_if(unit);
}

/* `next` is the address of the delay slot. */
CPU_INLINE cpu_flow_t jump(cpu_t *cpu, const cpu_op_t *op, uint64_t next, uint64_t *target,
                           uint64_t to)
{
    *target = to;
    cpu->registers[op->result] = next + 4;
    return FLOW_TO_SLOT;
}

CPU_INLINE cpu_flow_t branch(const cpu_op_t *op, uint64_t next, uint64_t *target, bool taken,
                             bool likely)
{
    *target = next + (taken ? 4 * op->immediate : 4);
    return taken || !likely ? FLOW_TO_SLOT : FLOW_PAST_SLOT;
}

CPU_INLINE cpu_flow_t link_and_branch(cpu_t *cpu, const cpu_op_t *op, uint64_t next,
                                      uint64_t *target, bool taken, bool likely)
{
    cpu->registers[op->result] = next + 4;
    return branch(op, next, target, taken, likely);
}

CPU_INLINE cpu_flow_t move_to_fpu(cpu_t *cpu, const cpu_op_t *op, bool wide)
{
    if (wide) {
        cpu->floats[cpu_op_d(op) & cpu->float_mask] = cpu->registers[op->t];
    } else {
        fpu_set_word(cpu, cpu_op_d(op), (uint32_t)cpu->registers[op->t]);
    }
    return FLOW_ON;
}

/* The operands are macros so that each kind reads only what it uses. */
#define S (cpu->registers[op->s])
#define T (cpu->registers[op->t])
#define SIGNED_S ((int64_t)S)
#define SIGNED_T ((int64_t)T)
#define CONSTANT ((uint64_t)op->immediate)
#define MASK ((uint16_t)op->immediate)
#define SHIFT cpu_op_shift(op)
#define IF_FPU(flow) (cpu->float_mask ? (flow) : FLOW_DECLINED)
#define NEARBY cpu_jump_target(op, next)
#define CONDITION ((cpu->fcsr & FCSR_CONDITION) != 0)

/* clang-format off */
#define BRANCHES(X) \
    X(J, jump(cpu, op, next, &target, NEARBY)) \
    X(JAL, jump(cpu, op, next, &target, NEARBY)) \
    X(JR, jump(cpu, op, next, &target, S)) \
    X(JALR, jump(cpu, op, next, &target, S)) \
    X(BEQ, branch(op, next, &target, S == T, false)) \
    X(BNE, branch(op, next, &target, S != T, false)) \
    X(BLEZ, branch(op, next, &target, SIGNED_S <= 0, false)) \
    X(BGTZ, branch(op, next, &target, SIGNED_S > 0, false)) \
    X(BLTZ, branch(op, next, &target, SIGNED_S < 0, false)) \
    X(BGEZ, branch(op, next, &target, SIGNED_S >= 0, false)) \
    X(BEQL, branch(op, next, &target, S == T, true)) \
    X(BNEL, branch(op, next, &target, S != T, true)) \
    X(BLEZL, branch(op, next, &target, SIGNED_S <= 0, true)) \
    X(BGTZL, branch(op, next, &target, SIGNED_S > 0, true)) \
    X(BLTZL, branch(op, next, &target, SIGNED_S < 0, true)) \
    X(BGEZL, branch(op, next, &target, SIGNED_S >= 0, true)) \
    X(BLTZAL, link_and_branch(cpu, op, next, &target, SIGNED_S < 0, false)) \
    X(BGEZAL, link_and_branch(cpu, op, next, &target, SIGNED_S >= 0, false)) \
    X(BLTZALL, link_and_branch(cpu, op, next, &target, SIGNED_S < 0, true)) \
    X(BGEZALL, link_and_branch(cpu, op, next, &target, SIGNED_S >= 0, true)) \
    X(BC1, IF_FPU(branch(op, next, &target, CONDITION == (op->t & 1), op->t & 2)))

/* A word's arithmetic shift brings in the register's upper half, not its own sign. The multiplier
 * takes 64 bits by 35. */
#define OTHERS(X) \
    X(NOP, FLOW_ON) \
    X(SYNC, FLOW_ON) \
    \
    X(TGE, goes_on_if(SIGNED_S < SIGNED_T)) \
    X(TGEU, goes_on_if(S < T)) \
    X(TLT, goes_on_if(SIGNED_S >= SIGNED_T)) \
    X(TLTU, goes_on_if(S >= T)) \
    X(TEQ, goes_on_if(S != T)) \
    X(TNE, goes_on_if(S == T)) \
    X(TGEI, goes_on_if(SIGNED_S < op->immediate)) \
    X(TGEIU, goes_on_if(S < CONSTANT)) \
    X(TLTI, goes_on_if(SIGNED_S >= op->immediate)) \
    X(TLTIU, goes_on_if(S >= CONSTANT)) \
    X(TEQI, goes_on_if(S != CONSTANT)) \
    X(TNEI, goes_on_if(S == CONSTANT)) \
    \
    X(ADDI, give_checked_word(cpu, op, (int64_t)(int32_t)S + op->immediate)) \
    X(ADD, give_checked_word(cpu, op, (int64_t)(int32_t)S + (int32_t)T)) \
    X(SUB, give_checked_word(cpu, op, (int64_t)(int32_t)S - (int32_t)T)) \
    X(DADDI, give_checked(cpu, op, (__int128)SIGNED_S + op->immediate)) \
    X(DADD, give_checked(cpu, op, (__int128)SIGNED_S + SIGNED_T)) \
    X(DSUB, give_checked(cpu, op, (__int128)SIGNED_S - SIGNED_T)) \
    X(ADDIU, give_word(cpu, op, S + CONSTANT)) \
    X(ADDU, give_word(cpu, op, S + T)) \
    X(SUBU, give_word(cpu, op, S - T)) \
    X(DADDIU, give(cpu, op, S + CONSTANT)) \
    X(DADDU, give(cpu, op, S + T)) \
    X(DSUBU, give(cpu, op, S - T)) \
    X(SLTI, give(cpu, op, SIGNED_S < op->immediate)) \
    X(SLTIU, give(cpu, op, S < CONSTANT)) \
    X(SLT, give(cpu, op, SIGNED_S < SIGNED_T)) \
    X(SLTU, give(cpu, op, S < T)) \
    X(ANDI, give(cpu, op, S & MASK)) \
    X(ORI, give(cpu, op, S | MASK)) \
    X(XORI, give(cpu, op, S ^ MASK)) \
    X(LUI, give(cpu, op, CONSTANT << 16)) \
    X(AND, give(cpu, op, S & T)) \
    X(OR, give(cpu, op, S | T)) \
    X(XOR, give(cpu, op, S ^ T)) \
    X(NOR, give(cpu, op, ~(S | T))) \
    \
    X(SLL, give_word(cpu, op, T << SHIFT)) \
    X(SRL, give_word(cpu, op, (uint32_t)T >> SHIFT)) \
    X(SRA, give_word(cpu, op, T >> SHIFT)) \
    X(SLLV, give_word(cpu, op, T << (S & 31))) \
    X(SRLV, give_word(cpu, op, (uint32_t)T >> (S & 31))) \
    X(SRAV, give_word(cpu, op, T >> (S & 31))) \
    X(DSLL, give(cpu, op, T << SHIFT)) \
    X(DSRL, give(cpu, op, T >> SHIFT)) \
    X(DSRA, give(cpu, op, SIGNED_T >> SHIFT)) \
    X(DSLL32, give(cpu, op, T << (SHIFT + 32))) \
    X(DSRL32, give(cpu, op, T >> (SHIFT + 32))) \
    X(DSRA32, give(cpu, op, SIGNED_T >> (SHIFT + 32))) \
    X(DSLLV, give(cpu, op, T << (S & 63))) \
    X(DSRLV, give(cpu, op, T >> (S & 63))) \
    X(DSRAV, give(cpu, op, SIGNED_T >> (S & 63))) \
    \
    X(MFHI, give(cpu, op, cpu->registers[CPU_HI])) \
    X(MFLO, give(cpu, op, cpu->registers[CPU_LO])) \
    X(MTHI, give_pair(cpu, S, cpu->registers[CPU_LO])) \
    X(MTLO, give_pair(cpu, cpu->registers[CPU_HI], S)) \
    X(MULT, give_product(cpu, S * (uint64_t)((int64_t)(T << 29) >> 29))) \
    X(MULTU, give_product(cpu, (uint64_t)(uint32_t)S * (uint32_t)T)) \
    X(DMULT, give_wide_product(cpu, (__int128)SIGNED_S * SIGNED_T)) \
    X(DMULTU, give_wide_product(cpu, (unsigned __int128)S * T)) \
    X(DIV, divide_words(cpu, (int32_t)S, (int32_t)T)) \
    X(DIVU, divide_words(cpu, (uint32_t)S, (uint32_t)T)) \
    X(DDIV, divide_signed(cpu, SIGNED_S, SIGNED_T)) \
    X(DDIVU, give_pair(cpu, T ? S % T : S, T ? S / T : UINT64_MAX)) \
    \
    X(LB, load(cpu, op, CPU_LB, 1, false)) \
    X(LBU, load(cpu, op, CPU_LBU, 1, false)) \
    X(LH, load(cpu, op, CPU_LH, 2, false)) \
    X(LHU, load(cpu, op, CPU_LHU, 2, false)) \
    X(LW, load(cpu, op, CPU_LW, 4, false)) \
    X(LWU, load(cpu, op, CPU_LWU, 4, false)) \
    X(LD, load(cpu, op, CPU_LD, 8, false)) \
    X(LWL, load(cpu, op, CPU_LWL, 4, true)) \
    X(LWR, load(cpu, op, CPU_LWR, 4, true)) \
    X(LDL, load(cpu, op, CPU_LDL, 8, true)) \
    X(LDR, load(cpu, op, CPU_LDR, 8, true)) \
    X(SB, store(cpu, op, CPU_SB, 1, false)) \
    X(SH, store(cpu, op, CPU_SH, 2, false)) \
    X(SW, store(cpu, op, CPU_SW, 4, false)) \
    X(SD, store(cpu, op, CPU_SD, 8, false)) \
    X(SWL, store(cpu, op, CPU_SWL, 4, true)) \
    X(SWR, store(cpu, op, CPU_SWR, 4, true)) \
    X(SDL, store(cpu, op, CPU_SDL, 8, true)) \
    X(SDR, store(cpu, op, CPU_SDR, 8, true)) \
    \
    X(LWC1, IF_FPU(load(cpu, op, CPU_LWC1, 4, false))) \
    X(LDC1, IF_FPU(load(cpu, op, CPU_LDC1, 8, false))) \
    X(SWC1, IF_FPU(store(cpu, op, CPU_SWC1, 4, false))) \
    X(SDC1, IF_FPU(store(cpu, op, CPU_SDC1, 8, false))) \
    X(MFC1, IF_FPU(give_word(cpu, op, fpu_word(cpu, cpu_op_d(op))))) \
    X(DMFC1, IF_FPU(give(cpu, op, cpu->floats[cpu_op_d(op) & cpu->float_mask]))) \
    X(CFC1, IF_FPU(give(cpu, op, cpu_op_d(op) == 31 ? cpu->fcsr : FPU_REVISION))) \
    X(MTC1, IF_FPU(move_to_fpu(cpu, op, false))) \
    X(DMTC1, IF_FPU(move_to_fpu(cpu, op, true))) \
    X(ADD_S, IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_ADD)))) \
    X(SUB_S, IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_SUB)))) \
    X(MUL_S, IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_MUL)))) \
    X(DIV_S, IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_DIV)))) \
    X(FPU_OTHER, IF_FPU(goes_on_if(fpu_compute(cpu, op))))

#define DEFINE_PERFORMER(name, action) \
    static bool perform_##name(__attribute__((unused)) cpu_t *cpu, \
                               __attribute__((unused)) const cpu_op_t *op) \
    { \
        return (action) == FLOW_ON; \
    }
#define PERFORMER_OF(name, action) [CPU_##name] = perform_##name,

OTHERS(DEFINE_PERFORMER)
cpu_performer_t *const cpu_performers[CPU_KIND_COUNT] = {OTHERS(PERFORMER_OF)};

/* Each kind has its own jump to the next, which the host predicts better than a shared one. */
#define ADDRESS_OF(name, action) [CPU_##name] = &&run_##name,
#define RUN_OTHER(name, action) \
    run_##name: \
    if ((action) == FLOW_DECLINED) { goto stop; } \
    instructions++; \
    left -= op++->cycles; \
    pc += 4; \
    if (left <= 0 || pc % CPU_CODE_LINE == 0) { goto look_up; } \
    goto *code_of[op->kind];
#define RUN_BRANCH(name, action) \
    run_##name: \
    next = left < 0 ? target : pc + 4; \
    flow = (action); \
    if (flow != FLOW_TO_SLOT || left <= op->cycles || next % CPU_CODE_LINE == 0) { \
        goto branched; \
    } \
    instructions++; \
    left -= op++->cycles + IN_SLOT; \
    pc = next; \
    goto *code_of[op->kind];
/* clang-format on */

/* Taken off the cycles left during a delay slot, so that one test finds every reason to stop. */
#define IN_SLOT (1ll << 40)

#pragma GCC diagnostic ignored "-Woverride-init"

bool cpu_execute_until(cpu_t *cpu, const cpu_op_t *op, uint64_t deadline)
{
    static const void *const code_of[CPU_KIND_COUNT] = {[0 ... CPU_KIND_COUNT - 1] = &&stop,
                                                        BRANCHES(ADDRESS_OF) OTHERS(ADDRESS_OF)};
    cpu_position_t *at = &cpu->at;
    uint64_t pc = at->pc, next = 0, target = at->target, instructions = at->instructions;
    int64_t left = (int64_t)MIN(deadline - at->cycle, IN_SLOT / 4);
    at->cycle += left;
    left -= at->in_slot ? IN_SLOT : 0;
    cpu_flow_t flow = FLOW_ON;
    goto *code_of[op->kind];

    BRANCHES(RUN_BRANCH)
    OTHERS(RUN_OTHER)

branched:
    if (flow == FLOW_DECLINED) {
        goto stop;
    }
    instructions++;
    left += (left < 0 ? IN_SLOT : 0) - op->cycles;
    if (flow == FLOW_TO_SLOT) {
        pc = next;
        op = left > 0 ? cpu_keyed_op(cpu, pc) : NULL;
        left -= IN_SLOT;
        if (op) {
            goto *code_of[op->kind];
        }
        goto stop;
    }
    pc = next + 4;
    left--;
look_up:
    if (left < -IN_SLOT / 2) {
        left += IN_SLOT;
        pc = target;
    }
    if (left > 0 && (op = cpu_keyed_op(cpu, pc))) {
        goto *code_of[op->kind];
    }
stop:
    at->in_slot = left < -IN_SLOT / 2;
    left += at->in_slot ? IN_SLOT : 0;
    at->pc = pc;
    at->target = target;
    at->cycle -= left;
    at->instructions = instructions;
    return left <= 0;
}
