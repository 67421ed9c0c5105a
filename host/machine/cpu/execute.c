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

/* The operands are macros so that each case reads only what it uses. */
#define S (cpu->registers[op->s])
#define T (cpu->registers[op->t])
#define SIGNED_S ((int64_t)S)
#define SIGNED_T ((int64_t)T)
#define CONSTANT ((uint64_t)op->immediate)
#define MASK ((uint16_t)op->immediate)
#define SHIFT cpu_op_shift(op)
#define IF_FPU(flow) (cpu->float_mask ? (flow) : FLOW_DECLINED)

CPU_INLINE cpu_flow_t execute(cpu_t *cpu, cpu_kind_t kind, const cpu_op_t *op, uint64_t next,
                              uint64_t *target)
{
    switch (kind) {
    case CPU_NOP:
    case CPU_SYNC: return FLOW_ON;

    case CPU_J:
    case CPU_JAL:
        return jump(cpu, op, next, target, cpu_merge(next, cpu_op_word(op) << 2, 0xFFFFFFF));
    case CPU_JR:
    case CPU_JALR: return jump(cpu, op, next, target, S);
    case CPU_BEQ: return branch(op, next, target, S == T, false);
    case CPU_BNE: return branch(op, next, target, S != T, false);
    case CPU_BLEZ: return branch(op, next, target, SIGNED_S <= 0, false);
    case CPU_BGTZ: return branch(op, next, target, SIGNED_S > 0, false);
    case CPU_BLTZ: return branch(op, next, target, SIGNED_S < 0, false);
    case CPU_BGEZ: return branch(op, next, target, SIGNED_S >= 0, false);
    case CPU_BEQL: return branch(op, next, target, S == T, true);
    case CPU_BNEL: return branch(op, next, target, S != T, true);
    case CPU_BLEZL: return branch(op, next, target, SIGNED_S <= 0, true);
    case CPU_BGTZL: return branch(op, next, target, SIGNED_S > 0, true);
    case CPU_BLTZL: return branch(op, next, target, SIGNED_S < 0, true);
    case CPU_BGEZL: return branch(op, next, target, SIGNED_S >= 0, true);
    case CPU_BLTZAL ... CPU_BGEZALL:
        return link_and_branch(cpu, op, next, target, (SIGNED_S >= 0) == (op->t & 1), op->t & 2);

    case CPU_TGE: return goes_on_if(SIGNED_S < SIGNED_T);
    case CPU_TGEU: return goes_on_if(S < T);
    case CPU_TLT: return goes_on_if(SIGNED_S >= SIGNED_T);
    case CPU_TLTU: return goes_on_if(S >= T);
    case CPU_TEQ: return goes_on_if(S != T);
    case CPU_TNE: return goes_on_if(S == T);
    case CPU_TGEI: return goes_on_if(SIGNED_S < op->immediate);
    case CPU_TGEIU: return goes_on_if(S < CONSTANT);
    case CPU_TLTI: return goes_on_if(SIGNED_S >= op->immediate);
    case CPU_TLTIU: return goes_on_if(S >= CONSTANT);
    case CPU_TEQI: return goes_on_if(S != CONSTANT);
    case CPU_TNEI: return goes_on_if(S == CONSTANT);

    case CPU_ADDI: return give_checked_word(cpu, op, (int64_t)(int32_t)S + op->immediate);
    case CPU_ADD: return give_checked_word(cpu, op, (int64_t)(int32_t)S + (int32_t)T);
    case CPU_SUB: return give_checked_word(cpu, op, (int64_t)(int32_t)S - (int32_t)T);
    case CPU_DADDI: return give_checked(cpu, op, (__int128)SIGNED_S + op->immediate);
    case CPU_DADD: return give_checked(cpu, op, (__int128)SIGNED_S + SIGNED_T);
    case CPU_DSUB: return give_checked(cpu, op, (__int128)SIGNED_S - SIGNED_T);
    case CPU_ADDIU: return give_word(cpu, op, S + CONSTANT);
    case CPU_ADDU: return give_word(cpu, op, S + T);
    case CPU_SUBU: return give_word(cpu, op, S - T);
    case CPU_DADDIU: return give(cpu, op, S + CONSTANT);
    case CPU_DADDU: return give(cpu, op, S + T);
    case CPU_DSUBU: return give(cpu, op, S - T);
    case CPU_SLTI: return give(cpu, op, SIGNED_S < op->immediate);
    case CPU_SLTIU: return give(cpu, op, S < CONSTANT);
    case CPU_SLT: return give(cpu, op, SIGNED_S < SIGNED_T);
    case CPU_SLTU: return give(cpu, op, S < T);
    case CPU_ANDI: return give(cpu, op, S & MASK);
    case CPU_ORI: return give(cpu, op, S | MASK);
    case CPU_XORI: return give(cpu, op, S ^ MASK);
    case CPU_LUI: return give(cpu, op, CONSTANT << 16);
    case CPU_AND: return give(cpu, op, S & T);
    case CPU_OR: return give(cpu, op, S | T);
    case CPU_XOR: return give(cpu, op, S ^ T);
    case CPU_NOR: return give(cpu, op, ~(S | T));

    /* A word's arithmetic shift brings in the register's upper half, not its own sign. */
    case CPU_SLL: return give_word(cpu, op, T << SHIFT);
    case CPU_SRL: return give_word(cpu, op, (uint32_t)T >> SHIFT);
    case CPU_SRA: return give_word(cpu, op, T >> SHIFT);
    case CPU_SLLV: return give_word(cpu, op, T << (S & 31));
    case CPU_SRLV: return give_word(cpu, op, (uint32_t)T >> (S & 31));
    case CPU_SRAV: return give_word(cpu, op, T >> (S & 31));
    case CPU_DSLL: return give(cpu, op, T << SHIFT);
    case CPU_DSRL: return give(cpu, op, T >> SHIFT);
    case CPU_DSRA: return give(cpu, op, SIGNED_T >> SHIFT);
    case CPU_DSLL32: return give(cpu, op, T << (SHIFT + 32));
    case CPU_DSRL32: return give(cpu, op, T >> (SHIFT + 32));
    case CPU_DSRA32: return give(cpu, op, SIGNED_T >> (SHIFT + 32));
    case CPU_DSLLV: return give(cpu, op, T << (S & 63));
    case CPU_DSRLV: return give(cpu, op, T >> (S & 63));
    case CPU_DSRAV: return give(cpu, op, SIGNED_T >> (S & 63));

    case CPU_MFHI: return give(cpu, op, cpu->registers[CPU_HI]);
    case CPU_MFLO: return give(cpu, op, cpu->registers[CPU_LO]);
    case CPU_MTHI: return give_pair(cpu, S, cpu->registers[CPU_LO]);
    case CPU_MTLO: return give_pair(cpu, cpu->registers[CPU_HI], S);
    /* The multiplier takes 64 bits by 35. */
    case CPU_MULT: return give_product(cpu, S * (uint64_t)((int64_t)(T << 29) >> 29));
    case CPU_MULTU: return give_product(cpu, (uint64_t)(uint32_t)S * (uint32_t)T);
    case CPU_DMULT: return give_wide_product(cpu, (__int128)SIGNED_S * SIGNED_T);
    case CPU_DMULTU: return give_wide_product(cpu, (unsigned __int128)S * T);
    case CPU_DIV: return divide_words(cpu, (int32_t)S, (int32_t)T);
    case CPU_DIVU: return divide_words(cpu, (uint32_t)S, (uint32_t)T);
    case CPU_DDIV: return divide_signed(cpu, SIGNED_S, SIGNED_T);
    case CPU_DDIVU: return give_pair(cpu, T ? S % T : S, T ? S / T : UINT64_MAX);

    case CPU_LB: return load(cpu, op, CPU_LB, 1, false);
    case CPU_LBU: return load(cpu, op, CPU_LBU, 1, false);
    case CPU_LH: return load(cpu, op, CPU_LH, 2, false);
    case CPU_LHU: return load(cpu, op, CPU_LHU, 2, false);
    case CPU_LW: return load(cpu, op, CPU_LW, 4, false);
    case CPU_LWU: return load(cpu, op, CPU_LWU, 4, false);
    case CPU_LD: return load(cpu, op, CPU_LD, 8, false);
    case CPU_LWL: return load(cpu, op, CPU_LWL, 4, true);
    case CPU_LWR: return load(cpu, op, CPU_LWR, 4, true);
    case CPU_LDL: return load(cpu, op, CPU_LDL, 8, true);
    case CPU_LDR: return load(cpu, op, CPU_LDR, 8, true);
    case CPU_SB: return store(cpu, op, CPU_SB, 1, false);
    case CPU_SH: return store(cpu, op, CPU_SH, 2, false);
    case CPU_SW: return store(cpu, op, CPU_SW, 4, false);
    case CPU_SD: return store(cpu, op, CPU_SD, 8, false);
    case CPU_SWL: return store(cpu, op, CPU_SWL, 4, true);
    case CPU_SWR: return store(cpu, op, CPU_SWR, 4, true);
    case CPU_SDL: return store(cpu, op, CPU_SDL, 8, true);
    case CPU_SDR: return store(cpu, op, CPU_SDR, 8, true);

    case CPU_LWC1: return IF_FPU(load(cpu, op, CPU_LWC1, 4, false));
    case CPU_LDC1: return IF_FPU(load(cpu, op, CPU_LDC1, 8, false));
    case CPU_SWC1: return IF_FPU(store(cpu, op, CPU_SWC1, 4, false));
    case CPU_SDC1: return IF_FPU(store(cpu, op, CPU_SDC1, 8, false));
    case CPU_MFC1: return IF_FPU(give_word(cpu, op, fpu_word(cpu, cpu_op_d(op))));
    case CPU_DMFC1: return IF_FPU(give(cpu, op, cpu->floats[cpu_op_d(op) & cpu->float_mask]));
    case CPU_CFC1: return IF_FPU(give(cpu, op, cpu_op_d(op) == 31 ? cpu->fcsr : FPU_REVISION));
    case CPU_MTC1: return IF_FPU(move_to_fpu(cpu, op, false));
    case CPU_DMTC1: return IF_FPU(move_to_fpu(cpu, op, true));
    case CPU_BC1:
        return IF_FPU(
            branch(op, next, target, !(cpu->fcsr & FCSR_CONDITION) == !(op->t & 1), op->t & 2));
    case CPU_ADD_S: return IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_ADD)));
    case CPU_SUB_S: return IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_SUB)));
    case CPU_MUL_S: return IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_MUL)));
    case CPU_DIV_S: return IF_FPU(goes_on_if(fpu_compute_single(cpu, op, FPU_DIV)));
    case CPU_FPU_OTHER: return IF_FPU(goes_on_if(fpu_compute(cpu, op)));
    default: return FLOW_DECLINED;
    }
}

bool cpu_execute(cpu_t *cpu, const cpu_op_t *op)
{
    uint64_t next = cpu_next_pc(cpu);
    cpu_flow_t flow = execute(cpu, op->kind, op, next, &cpu->at.target);
    if (flow != FLOW_DECLINED) {
        bool skips = flow == FLOW_PAST_SLOT;
        cpu_retire(cpu, next + 4 * skips, op->cycles + skips);
        cpu->at.in_slot = flow == FLOW_TO_SLOT;
    }
    return flow != FLOW_DECLINED;
}

/* Each kind gets its own copy of `execute`, which the compiler cuts down to the one case, and its
 * own jump to the next, which the host predicts better than a shared one. */
/* clang-format off */
#define SIXTEEN(X, high) \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7) \
    X(high##8) X(high##9) X(high##A) X(high##B) X(high##C) X(high##D) X(high##E) X(high##F)
#define EACH_KIND(X) \
    SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) \
    SIXTEEN(X, 0x6) SIXTEEN(X, 0x7) SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xA) SIXTEEN(X, 0xB)
/* clang-format on */
#define ADDRESS_OF_KIND(n) &&kind_##n,
#define RUN_KIND(n)                                                   \
    kind_##n : flow = execute_in_line(cpu, n, op, pc, left, &target); \
    if (flow == FLOW_DECLINED) {                                      \
        goto stop;                                                    \
    }                                                                 \
    left -= op++->cycles;                                             \
    instructions++;                                                   \
    pc += 4;                                                          \
    if (flow == FLOW_PAST_SLOT) {                                     \
        left--;                                                       \
        pc += 4;                                                      \
        goto look_up;                                                 \
    }                                                                 \
    if (flow == FLOW_TO_SLOT) {                                       \
        bool stays = left > 0 && pc % CPU_CODE_LINE;                  \
        left -= IN_SLOT;                                              \
        if (!stays) {                                                 \
            goto look_up_slot;                                        \
        }                                                             \
    } else if (left <= 0 || pc % CPU_CODE_LINE == 0) {                \
        goto look_up;                                                 \
    }                                                                 \
    goto *kinds[op->kind];

/* Taken off the cycles left during a delay slot, so that one test finds every reason to stop. */
#define IN_SLOT (1ll << 40)

/* Declines a branch in a delay slot. */
CPU_INLINE cpu_flow_t execute_in_line(cpu_t *cpu, cpu_kind_t kind, const cpu_op_t *op, uint64_t pc,
                                      int64_t left, uint64_t *target)
{
    bool branches = (kind >= CPU_J && kind <= CPU_BGTZ) ||
                    (kind >= CPU_BEQL && kind <= CPU_BGTZL) || kind == CPU_JR || kind == CPU_JALR ||
                    (kind >= CPU_BLTZ && kind <= CPU_BGEZALL) || kind == CPU_BC1;
    return branches && left < 0 ? FLOW_DECLINED : execute(cpu, kind, op, pc + 4, target);
}

bool cpu_execute_until(cpu_t *cpu, uint64_t deadline)
{
    static const void *const kinds[] = {EACH_KIND(ADDRESS_OF_KIND)};
    _Static_assert(sizeof kinds / sizeof *kinds >= CPU_KIND_COUNT, "code for each kind");
    cpu_position_t *at = &cpu->at;
    uint64_t pc = at->pc, target = at->target, instructions = at->instructions;
    int64_t left = (int64_t)MIN(deadline - at->cycle, IN_SLOT / 4);
    at->cycle += left;
    const cpu_op_t *op = NULL;
    cpu_flow_t flow = FLOW_ON;
    if (!at->in_slot) {
        goto look_up;
    }
    left -= IN_SLOT;
look_up_slot:
    if (left > -IN_SLOT && (op = cpu_keyed_op(cpu, pc))) {
        goto *kinds[op->kind];
    }
    goto stop;

    EACH_KIND(RUN_KIND)

look_up:
    if (left < -IN_SLOT / 2) {
        left += IN_SLOT;
        pc = target;
    }
    if (left > 0 && (op = cpu_keyed_op(cpu, pc))) {
        goto *kinds[op->kind];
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
