#include "host/analysis/dlist/dispatch.h"

#include <rcpsim/util/bytes.h>

enum { PATH_LENGTH_MAX = 40, PATHS_MAX = 16, FIRST_BYTE_SHIFT = 24 };
enum { OP_SPECIAL = 0x00, OP_J = 0x02, OP_BEQ = 0x04, OP_ANDI = 0x0C };
enum { OP_LB = 0x20, OP_LH = 0x21, OP_LW = 0x23, OP_LBU = 0x24, OP_LHU = 0x25, OP_LWU = 0x27 };
enum { FUNCTION_SLL = 0x00, FUNCTION_SRL = 0x02, FUNCTION_SRA = 0x03 };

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
} path_t;

void dispatch_read_code(dispatch_code_t *code, const rcpsim_console_t *console)
{
    uint8_t bytes[RCPSIM_SP_MEMORY_SIZE];
    rcpsim_console_read(console, RCPSIM_IMEM, bytes, sizeof bytes, NULL);
    for (size_t index = 0; index < DISPATCH_IMEM_WORDS; index++) {
        uint32_t word = load_be32(bytes + 4 * index);
        if (code->words[index] != word) {
            code->words[index] = word;
            code->decoded[index].mnemonic = NULL;
        }
    }
}

static uint32_t word_at(const dispatch_code_t *code, uint32_t index)
{
    return code->words[index % DISPATCH_IMEM_WORDS];
}

static const rcpsim_instruction_t *decode(dispatch_code_t *code, uint32_t index)
{
    rcpsim_instruction_t *decoded = &code->decoded[index % DISPATCH_IMEM_WORDS];
    if (!decoded->mnemonic) {
        rcpsim_rsp_decode(word_at(code, index), decoded);
    }
    return decoded;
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

static dependence_t result_of(const path_t *path, uint32_t word,
                              const rcpsim_instruction_t *decoded)
{
    uint32_t opcode = word >> 26;
    uint32_t function = word & 0x3F;
    int32_t amount = (int32_t)(word >> 6 & 31);
    dependence_t shifted = path->registers[word >> 16 & 31];
    if (opcode == OP_ANDI) {
        return narrow(path->registers[word >> 21 & 31], word & 0xFFFF, 0);
    }
    if (opcode == OP_SPECIAL && function == FUNCTION_SLL) {
        return narrow(shifted, UINT32_MAX >> amount, -amount);
    }
    if (opcode == OP_SPECIAL && (function == FUNCTION_SRL || function == FUNCTION_SRA)) {
        return narrow(shifted, UINT32_MAX << amount, amount);
    }
    dependence_t result = {0};
    for (uint32_t reads = decoded->scalar_reads; reads && !decoded->links; reads &= reads - 1) {
        result.bits |= path->registers[__builtin_ctz(reads)].bits;
    }
    return result;
}

/* False when no register depends on the loaded word any more. */
static bool execute(path_t *path, dispatch_code_t *code, uint32_t index)
{
    const rcpsim_instruction_t *decoded = decode(code, index);
    uint32_t written = decoded->scalar_writes & ~1u;
    if (written && ((written | decoded->scalar_reads) & path->dependent)) {
        dependence_t result = result_of(path, word_at(code, index), decoded);
        path->registers[__builtin_ctz(written)] = result;
        path->dependent = result.bits ? path->dependent | written : path->dependent & ~written;
    }
    return path->dependent != 0;
}

static uint32_t branch_target(uint32_t word, uint32_t index)
{
    return word >> 26 == OP_J ? word : index + 1 + word;
}

static bool always_taken(uint32_t word)
{
    return word >> 26 == OP_J || (word >> 26 == OP_BEQ && (word >> 21 & 31) == (word >> 16 & 31));
}

/* Follows one path, leaving its forks in `paths`. Returns the bits that reach a computed jump. */
static uint32_t follow(dispatch_code_t *code, path_t path, path_t *paths, uint32_t *path_count)
{
    for (; path.length < PATH_LENGTH_MAX; path.length++) {
        uint32_t word = word_at(code, path.index);
        const rcpsim_instruction_t *decoded = decode(code, path.index);
        if (decoded->indirect) {
            return path.registers[word >> 21 & 31].bits;
        }
        if (!execute(&path, code, path.index)) {
            return 0;
        }
        /* A call is taken to come back with the registers unharmed. */
        if (!decoded->branch || decoded->links) {
            path.index++;
            continue;
        }
        uint32_t target = branch_target(word, path.index);
        execute(&path, code, path.index + 1);
        if (!always_taken(word) && *path_count < PATHS_MAX) {
            paths[*path_count] = path;
            paths[*path_count].length++;
            paths[(*path_count)++].index = target;
        }
        path.index = always_taken(word) ? target : path.index + 2;
    }
    return 0;
}

/* How far right a load moves the word at its address; negative if it is no scalar load. */
static int32_t load_shift(uint32_t word)
{
    switch (word >> 26) {
    case OP_LB:
    case OP_LBU: return 24;
    case OP_LH:
    case OP_LHU: return 16;
    case OP_LW:
    case OP_LWU: return 0;
    default: return -1;
    }
}

bool dispatch_decode_load(uint32_t word, dispatch_load_t *load)
{
    *load = (dispatch_load_t){word >> 21 & 31, (int16_t)word, UINT32_MAX << FIRST_BYTE_SHIFT};
    return load_shift(word) >= 0 && load->base != 0 && (word >> 16 & 31) != 0;
}

bool dispatch_find(dispatch_code_t *code, uint32_t index, dispatch_load_t *load)
{
    uint32_t word = word_at(code, index);
    if (!dispatch_decode_load(word, load)) {
        return false;
    }
    path_t paths[PATHS_MAX];
    paths[0] = (path_t){.dependent = 1u << (word >> 16 & 31), .index = index + 1};
    paths[0].registers[word >> 16 & 31] =
        (dependence_t){shift_left(UINT32_MAX, load_shift(word)), load_shift(word), true};
    uint32_t path_count = 1;

    /* In a delay slot, the load is also followed by the branch's target. */
    uint32_t before = word_at(code, index - 1);
    const rcpsim_instruction_t *decoded = decode(code, index - 1);
    if (decoded->branch && !decoded->indirect && !decoded->links) {
        paths[1] = paths[0];
        path_count += !always_taken(before);
        paths[path_count - 1].index = branch_target(before, index - 1);
    } else if (decoded->indirect && !decoded->links) {
        return false;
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
