#include "host/analysis/dlist/dispatch.h"

#include "rsp/isa/table.h"

#include <rcpsim/util/bytes.h>

enum { PATH_LENGTH_MAX = 40, PATHS_MAX = 16, FIRST_BYTE_SHIFT = 24 };

/* How a register depends on the loaded word. */
typedef struct {
    uint32_t bits; /* of that word; 0 if it does not */
    int32_t shift; /* how far right they have moved, if `traced` */
    bool traced;   /* only shifts and masks have touched them */
} dependence_t;

typedef struct {
    dependence_t registers[32];
    uint32_t dependent; /* bit n if register n does */
    uint32_t index, length;
} dispatch_path_t;

void dispatch_read_code(dispatch_code_t *code, const rcpsim_console_t *console)
{
    uint8_t bytes[RCPSIM_SP_MEMORY_SIZE];
    rcpsim_console_read(console, RCPSIM_IMEM, bytes, sizeof bytes, NULL);
    for (size_t index = 0; index < DISPATCH_IMEM_WORDS; index++) {
        code->words[index] = load_be32(bytes + 4 * index);
    }
}

static rsp_op_t op_at(const dispatch_code_t *code, uint32_t index)
{
    index %= DISPATCH_IMEM_WORDS;
    return rsp_op_decode(code->words[index], 4 * index);
}

static bool is_call(const rsp_usage_t *usage)
{
    return (usage->traits & IS_BRANCH) && usage->scalar_writes;
}

static uint32_t shift_left(uint32_t value, int32_t shift)
{
    if (shift <= -32 || shift >= 32) {
        return 0;
    }
    return shift >= 0 ? value << shift : value >> -shift;
}

/* The result of keeping `mask` of a register, then shifting it right. */
static dependence_t narrow(dependence_t source, uint32_t mask, int32_t shift)
{
    if (source.traced) {
        source.bits &= shift_left(mask, source.shift);
        source.shift += shift;
    }
    return source;
}

static dependence_t result_of(const dispatch_path_t *path, const rsp_op_t *op,
                              const rsp_usage_t *usage)
{
    switch (op->opcode) {
    case OP_ANDI: return narrow(path->registers[op->rs], (uint16_t)op->immediate, 0);
    case OP_SLL: return narrow(path->registers[op->rt], UINT32_MAX >> op->sa, -op->sa);
    case OP_SRL:
    case OP_SRA: return narrow(path->registers[op->rt], UINT32_MAX << op->sa, op->sa);
    default: break;
    }
    dependence_t result = {0};
    for (uint32_t reads = usage->scalar_reads; reads && !is_call(usage); reads &= reads - 1) {
        result.bits |= path->registers[__builtin_ctz(reads)].bits;
    }
    return result;
}

static void execute(dispatch_path_t *path, const rsp_op_t *op, const rsp_usage_t *usage)
{
    uint32_t written = usage->scalar_writes;
    if (written && ((written | usage->scalar_reads) & path->dependent)) {
        dependence_t result = result_of(path, op, usage);
        path->registers[__builtin_ctz(written)] = result;
        path->dependent = result.bits ? path->dependent | written : path->dependent & ~written;
    }
}

static bool always_taken(const rsp_op_t *op)
{
    return op->opcode == OP_J || (op->opcode == OP_BEQ && op->rs == op->rt);
}

/* Follows one path, leaving its forks in `paths`. Returns the bits that reach a computed jump. */
static uint32_t follow(const dispatch_code_t *code, dispatch_path_t path, dispatch_path_t *paths,
                       uint32_t *path_count)
{
    for (; path.length < PATH_LENGTH_MAX && path.dependent; path.length++) {
        rsp_op_t op = op_at(code, path.index);
        rsp_usage_t usage = rsp_op_usage(&op);
        if (usage.traits & IS_INDIRECT) {
            return path.registers[op.rs].bits;
        }
        execute(&path, &op, &usage);
        /* A call is taken to come back with the registers unharmed. */
        if (!(usage.traits & IS_BRANCH) || is_call(&usage)) {
            path.index++;
            continue;
        }
        uint32_t target = op.immediate / 4;
        rsp_op_t slot = op_at(code, path.index + 1);
        usage = rsp_op_usage(&slot);
        execute(&path, &slot, &usage);
        if (!always_taken(&op) && *path_count < PATHS_MAX) {
            paths[*path_count] = path;
            paths[*path_count].length++;
            paths[(*path_count)++].index = target;
        }
        path.index = always_taken(&op) ? target : path.index + 2;
    }
    return 0;
}

bool dispatch_decode_load(uint32_t word, dispatch_load_t *load)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    *load = (dispatch_load_t){op.rs, op.immediate, UINT32_MAX << FIRST_BYTE_SHIFT};
    return op.opcode >= OP_LB && op.opcode <= OP_LWU && op.rs != 0 && op.rt != 0;
}

bool dispatch_find(const dispatch_code_t *code, uint32_t index, dispatch_load_t *load)
{
    rsp_op_t op = op_at(code, index);
    if (!dispatch_decode_load(op.word, load)) {
        return false;
    }
    int32_t shift = 32 - 8 * (int32_t)rsp_op_size(&op);
    dispatch_path_t paths[PATHS_MAX];
    paths[0] = (dispatch_path_t){.dependent = 1u << op.rt, .index = index + 1};
    paths[0].registers[op.rt] = (dependence_t){shift_left(UINT32_MAX, shift), shift, true};
    uint32_t path_count = 1;

    /* In a delay slot, the load is also followed by the branch's target. */
    rsp_op_t before = op_at(code, index - 1);
    rsp_usage_t usage = rsp_op_usage(&before);
    if ((usage.traits & IS_BRANCH) && !is_call(&usage)) {
        if (usage.traits & IS_INDIRECT) {
            return false;
        }
        paths[1] = paths[0];
        path_count += !always_taken(&before);
        paths[path_count - 1].index = before.immediate / 4;
    }

    for (uint32_t next = 0; next < path_count; next++) {
        uint32_t bits = follow(code, paths[next], paths, &path_count);
        /* A whole halfword or more is an address, not an opcode. */
        if (bits != 0 && __builtin_popcount(bits) < 16) {
            load->opcode_bits = bits;
            return true;
        }
    }
    return false;
}
