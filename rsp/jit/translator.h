/* What the parts of the translator share.
 *
 * A block is first recorded as steps. Vector work becomes one step for each x86 instruction, on
 * values that are set once; the rest become steps that write their own code. Results that nothing
 * uses, such as most flags and accumulator slices, are then dropped, and the others get registers.
 *
 * Between blocks all state is in the chip, but for the clock and the instruction count. */
#pragma once

#include "rsp/chip.h"
#include "rsp/jit/arena.h"
#include "rsp/jit/jit.h"

/* Host registers. RAX, RCX and RDX are scratch, and the rest hold copies of scalar registers. */
#define HOST_CHIP RBX
#define HOST_JIT RBP
#define HOST_BRANCH R12 /* whether the block's branch is taken, or else its target */
#define HOST_CLOCK R14
#define HOST_INSTRUCTIONS R15

#define CHIP_FIELD(field) mem(sizeof((rsp_t *)0)->field, HOST_CHIP, offsetof(rsp_t, field))

enum {
    JIT_STEPS_MAX = RSP_BLOCK_OPS_MAX * 64,
    JIT_SCALAR_COPIES = 7,
    JIT_BLOCK_CODE_MAX = 64 << 10,
    JIT_BATCH_CODE_MAX = 16 << 10, /* before its last block */
};

/* The C functions that translated code calls. */
typedef enum {
    JIT_CALL_EXECUTE,
    JIT_CALL_COP0_READ,
    JIT_CALL_COP0_WRITE,
    JIT_CALL_POLL,
    JIT_CALL_DIVIDE,
    JIT_CALL_OPEN_ACCESS,
    JIT_CALL_CLOSE_STORE,
    JIT_CALL_REBIND,
    JIT_CALL_INTERPRET,
    JIT_CALL_ANNOUNCE,
    JIT_CALL_COUNT,
} jit_call_t;

/* A value is the index of the step that makes it. Step 0 is not used. */
typedef uint16_t jit_value_t;
typedef void jit_action_t(rsp_jit_t *jit, const rsp_op_t *op);

typedef enum {
    JIT_CONSTANT, /* the value at `operand` */
    JIT_LOAD,     /* mnemonic value, operand */
    JIT_COMPUTE,  /* mnemonic value, inputs..., immediate */
    JIT_STORE,    /* mnemonic operand, input, immediate; to DMEM if it has an `op` */
    JIT_ACTION,
    JIT_DROPPED,
} jit_step_kind_t;

typedef struct {
    uint8_t kind; /* a jit_step_kind_t */
    uint16_t mnemonic;
    jit_value_t inputs[3];
    uint16_t last_use; /* 0 if there is none */
    x86_operand_t operand, immediate;
    x86_operand_t place; /* where the value is now */
    jit_action_t *action;
    const rsp_op_t *op;
} jit_step_t;

/* The way round a guarded DMEM address, written after the block. */
typedef struct {
    const rsp_op_t *op;
    uint32_t jump;
    const uint8_t *resume;
    ZydisMnemonic store; /* the instruction to repeat there, if it is a store */
    x86_operand_t operands[X86_OPERANDS_MAX];
} jit_detour_t;

/* A jump from the quick form of a filtered block to `op` in the careful one. */
typedef struct {
    const rsp_op_t *op;
    uint32_t jump;
} jit_bail_out_t;

/* VPSHUFB masks for a load or store, by the low four bits of its address. */
typedef struct {
    _Alignas(16) uint8_t rows[16][16];
} jit_shuffles_t;

typedef struct {
    uint16_t zeros[RSP_LANES], ones[RSP_LANES], one[RSP_LANES], sign_bit[RSP_LANES];
    uint16_t flag_bits[2][RSP_LANES];
    uint16_t elements[16][RSP_LANES]; /* VPSHUFB masks */
} jit_constants_t;

struct rsp_jit {
    _Alignas(16) jit_constants_t constants;
    void (*calls[JIT_CALL_COUNT])(void);
    const rsp_phase_t *missed_phase; /* of an indirect jump that did not find its node */
    uint64_t until;                  /* of the present run */
    rsp_poll_verdict_t verdict;

    rsp_t *rsp;
    x86_arena_t arena;
    uint32_t shared_code_size;
    const uint8_t *enter, *leave, *rebind;
    const uint8_t *interpret; /* runs the block in RSI, and goes on */
    /* These take the op's offset in the chip in EDX, and change no register. */
    const uint8_t *open_access, *close_store;
    bool has_shuffles[OP_VECTOR - OP_LWC2][16];
    x86_writer_t writer;

    /* The block under way. */
    const rsp_block_t *block;
    bool compares_last; /* its branch does so after the delay slot, and needs no HOST_BRANCH */
    uint32_t step_count, detour_count, bail_out_count;
    uint64_t tests_recorded, tests_written; /* for the filter: a bit for each instruction */
    jit_value_t row_values[ROW_COUNT];
    uint16_t row_stores[ROW_COUNT];            /* the latest step to store each, until a call */
    uint8_t copied_scalars[JIT_SCALAR_COPIES]; /* each plus 1, so that 0 is none */
    uint32_t copy_uses[JIT_SCALAR_COPIES], use_count;

    /* Nothing from here on is initialised, so that only what is used takes memory. */
    jit_detour_t detours[2 * RSP_BLOCK_OPS_MAX];
    jit_bail_out_t bail_outs[RSP_BLOCK_OPS_MAX + 1];
    jit_step_t steps[JIT_STEPS_MAX];
    _Alignas(16) uint8_t spills[JIT_STEPS_MAX][16];
    jit_shuffles_t shuffles[OP_VECTOR - OP_LWC2][16]; /* by opcode and element */
    uint8_t block_code[JIT_BATCH_CODE_MAX + JIT_BLOCK_CODE_MAX];
};

/* The address of something inside the chip, for LEA. */
static inline x86_operand_t jit_address_of(const rsp_jit_t *jit, const void *member)
{
    return mem(8, HOST_CHIP, (const uint8_t *)member - (const uint8_t *)jit->rsp);
}

static inline x86_operand_t jit_data(const rsp_jit_t *jit, const void *member)
{
    return mem(16, HOST_JIT, (const uint8_t *)member - (const uint8_t *)jit);
}

/* --- block.c --- */

/* Returns the address of its body. */
const uint8_t *jit_write_block(rsp_jit_t *jit, const rsp_block_t *block);
/* Before a call: puts the clock and the instruction count in the chip, and the chip in RDI. */
void jit_write_call_set_up(rsp_jit_t *jit);
/* After one that may have moved them. */
void jit_write_clock_reload(rsp_jit_t *jit);

/* --- screen.c --- */

/* These go before each instruction, of the quick form and then of the careful one. */
jit_action_t jit_record_quick_tests, jit_record_pick;
void jit_write_branch_note(rsp_jit_t *jit);
/* Leaves to the interpreter a block in which an access would find DMA behind. It catches up at
 * each, and an observer can tell by the order of events. */
void jit_write_dma_test(rsp_jit_t *jit);

/* --- steps.c --- */

void jit_begin_steps(rsp_jit_t *jit);
jit_value_t jit_add_step(rsp_jit_t *jit, jit_step_t step);
void jit_add_action(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op);
/* An action that calls C: it finds the vector unit in memory, and may change it. */
void jit_add_call(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op);
/* An action that may leave the block, and so needs the vector unit in memory. */
void jit_add_exit(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op);
jit_value_t jit_get_row(rsp_jit_t *jit, uint32_t row);
void jit_set_row(rsp_jit_t *jit, uint32_t row, jit_value_t value);
void jit_write_steps(rsp_jit_t *jit);

/* --- vector.c --- */

void jit_init_constants(jit_constants_t *constants);
/* Records a COP2 instruction, vector load or vector store. False if it is left to the interpreter.
 */
bool jit_record_vector(rsp_jit_t *jit, const rsp_op_t *op);

/* --- scalar.c --- */

/* How to act on the flags: set a byte if the condition holds, and jump if it fails or holds. */
typedef struct {
    ZydisMnemonic set, jumps[2];
} jit_condition_t;

#define JIT_CONDITION(holds, fails)                          \
    (jit_condition_t)                                        \
    {                                                        \
        ZYDIS_MNEMONIC_SET##holds,                           \
        {                                                    \
            ZYDIS_MNEMONIC_J##fails, ZYDIS_MNEMONIC_J##holds \
        }                                                    \
    }

/* Returns the condition on which the branch is taken. */
jit_condition_t jit_write_comparison(rsp_jit_t *jit, const rsp_op_t *branch);
/* Any instruction that is not a coprocessor's, nor BREAK. */
jit_action_t jit_write_scalar;
/* A register that holds scalar register `index`. */
x86_operand_t jit_read_scalar(rsp_jit_t *jit, uint32_t index);
/* Sets scalar register `index` to `mnemonic source`. */
void jit_set_scalar(rsp_jit_t *jit, uint32_t index, ZydisMnemonic mnemonic, x86_operand_t source);
void jit_forget_scalars(rsp_jit_t *jit);
/* Calls C, with the arguments already in place. */
void jit_write_call(rsp_jit_t *jit, jit_call_t call);

/* --- memory.c --- */

/* The DMEM bytes that an access touches, from its address rounded down to a multiple of
 * `alignment`. Unless that is a constant, jit_write_address must have come first. */
x86_operand_t jit_dmem_operand(const rsp_op_t *op, uint32_t size, uint32_t alignment);
void jit_write_address(rsp_jit_t *jit, const rsp_op_t *op, uint32_t alignment);
/* Goes before a load from `bytes`. */
void jit_write_guard(rsp_jit_t *jit, const rsp_op_t *op, x86_operand_t bytes);
/* A store to DMEM, which is its first operand, with its guard. */
void jit_write_store(rsp_jit_t *jit, const rsp_op_t *op, ZydisMnemonic mnemonic,
                     const x86_operand_t operands[X86_OPERANDS_MAX]);
void jit_write_detours(rsp_jit_t *jit);
/* What the detours call. */
void jit_open_access(rsp_t *rsp, const rsp_op_t *op);
void jit_close_store(rsp_t *rsp, const rsp_op_t *op);
