#include "host/analysis/optimize/code.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

enum { PC_MASK = 0xFFC, IMEM_BIT = 0x1000 };

rsp_op_t code_op(const code_t *code, uint32_t word)
{
    return rsp_op_decode(code->program.words[word], code->about[word].pc);
}

bool code_is_branch(const code_t *code, uint32_t word)
{
    rsp_op_t op = code_op(code, word);
    return rsp_op_definition(&op)->traits & IS_BRANCH;
}

bool code_is_barrier(const rsp_op_t *op)
{
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(op->word, 1, &effects);
    return effects.outside || *rsp_op_definition(op)->operands == 'w';
}

rcpsim_place_t code_place(const code_t *code, uint32_t word)
{
    rcpsim_place_t place;
    uint32_t section = code->about[word].section;
    rcpsim_symbols_locate_in(code->symbols, code->overlays[section],
                             4 * (word - code->program.sections[section].first), &place);
    return place;
}

uint32_t code_word_at(const code_t *code, const rcpsim_symbols_t *symbols,
                      const rcpsim_place_t *place)
{
    const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(symbols, place->overlay);
    size_t size = 0, own_size;
    const uint8_t *text = overlay ? rcpsim_ucode_text(overlay->ucode, &size) : NULL;
    const uint8_t *own = rcpsim_ucode_text(code->ucode, &own_size);
    if (!text || size != own_size || memcmp(text, own, size) != 0) {
        return CODE_NO_WORD;
    }
    return (uint32_t)(overlay->code - text + (place->address - overlay->address)) / 4;
}

static uint32_t word_in(const prove_section_t *section, uint32_t pc)
{
    uint32_t index = ((pc & PC_MASK) - section->pc) / 4;
    return index < section->count ? section->first + index : CODE_NO_WORD;
}

uint32_t code_successor(const code_t *code, uint32_t from, uint32_t pc, uint32_t to)
{
    const prove_section_t *home = &code->program.sections[code->about[from].section];
    const prove_section_t *other = &code->program.sections[to];
    /* Overlays that take turns at the same addresses never meet there. */
    bool rivals = other != home && word_in(home, pc) != CODE_NO_WORD &&
                  word_in(other, code->about[from].pc) != CODE_NO_WORD;
    return rivals ? CODE_NO_WORD : word_in(other, pc);
}

/* Makes an entry of each word at `pc` that the word `from` can reach, or with none of all. */
static void enter_at(code_t *code, uint32_t from, uint32_t pc, code_mark_t marks)
{
    for (uint32_t to = 0; to < code->program.section_count; to++) {
        uint32_t word = from == CODE_NO_WORD ? word_in(&code->program.sections[to], pc)
                                             : code_successor(code, from, pc, to);
        if (word != CODE_NO_WORD) {
            code->program.entries[word] = true;
            code->about[word].marks |= marks;
        }
    }
}

static void note_pointer(code_t *code, uint16_t value)
{
    bool marked = value / IMEM_BIT == 1, bare = value < IMEM_BIT && code->bare_addresses;
    if (code->jumps_by_register && value % 4 == 0 && (marked || bare)) {
        enter_at(code, CODE_NO_WORD, value, 0);
    }
}

void code_note_data(code_t *code, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + 2 <= size; at += 2) {
        note_pointer(code, load_be16(bytes + at));
    }
}

/* The places that an instruction names. `from` is its word, if it is in a section. Targets among
 * the `size` bytes at `start` are the caller's own. */
static void note_references(code_t *code, const rsp_op_t *op, uint32_t from, uint32_t start,
                            uint32_t size)
{
    uint32_t traits = rsp_op_definition(op)->traits;
    bool adds = op->opcode == OP_ADDI || op->opcode == OP_ADDIU || op->opcode == OP_ORI;
    if (adds && (op->rs == 0 || (op->immediate & IMEM_BIT))) {
        note_pointer(code, op->immediate);
    }
    if ((traits & (IS_BRANCH | IS_INDIRECT)) == IS_BRANCH && op->immediate - start >= size) {
        enter_at(code, from, op->immediate, 0);
    }
}

static void note_edges(code_t *code, uint32_t pc, uint32_t size, const rsp_op_t *last)
{
    enter_at(code, CODE_NO_WORD, pc, 0);
    enter_at(code, CODE_NO_WORD, pc + size,
             rsp_op_definition(last)->traits & IS_BRANCH ? CODE_FROZEN : 0);
}

void code_note_overlay(code_t *code, const uint8_t *bytes, uint32_t size, uint32_t pc)
{
    rsp_op_t op = {0};
    for (uint32_t at = 0; at + 4 <= size; at += 4) {
        op = rsp_op_decode(load_be32(bytes + at), (pc + at) & PC_MASK);
        code->program.foreign[op.pc / 4] = true;
        note_references(code, &op, CODE_NO_WORD, pc, size);
    }
    note_edges(code, pc, size, &op);
}

void code_note_own_overlay(code_t *code, uint32_t offset, uint32_t size, uint32_t pc)
{
    size_t text_size;
    const uint8_t *text = rcpsim_ucode_text(code->ucode, &text_size);
    size = size < text_size - offset ? size : (uint32_t)text_size - offset;
    code_note_overlay(code, text + offset, size, pc);
    for (uint32_t word = offset / 4; word < (offset + size) / 4; word++) {
        bool in_place = code->about[word].pc == pc + 4 * word - offset;
        code->about[word].marks |= CODE_LOCATED | (in_place ? 0 : CODE_FROZEN);
    }
}

/* Raw code does not say where its overlays go, but its data usually does, in rows of an offset in
 * the text, a length less one and an address in IMEM. */
static void read_overlay_table(code_t *code, const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + 8 <= size; at += 4) {
        uint32_t offset = load_be32(data + at), length = load_be16(data + at + 4) + 1u;
        uint32_t address = load_be16(data + at + 6);
        if (offset / 4 < code->program.word_count && (offset | length | address) % 8 == 0 &&
            address / IMEM_BIT == 1 && address + length <= 2 * IMEM_BIT) {
            code_note_own_overlay(code, offset, length, address & PC_MASK);
        }
    }
}

uint32_t code_count_unlocated(const code_t *code)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < code->program.word_count; word++) {
        count += code->program.words[word] && !(code->about[word].marks & CODE_LOCATED);
    }
    return count;
}

static void add_section(code_t *code, uint32_t index, uint32_t first)
{
    const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(code->symbols, index);
    uint32_t section = code->program.section_count++;
    code->program.sections[section] = (prove_section_t){first, overlay->size / 4, overlay->pc};
    code->overlays[section] = index;
    /* libdragon's engine is every overlay's, and the copy that runs is not this file's. */
    bool engine = rcpsim_ucode_info(code->ucode)->family == RCPSIM_FAMILY_RSPQ && first == 0;
    bool labelled = false;
    for (uint32_t i = 0; i < overlay->size / 4; i++) {
        code_word_t *about = &code->about[first + i];
        *about = (code_word_t){section, overlay->pc + 4 * i, CODE_LOCATED, 0};
        rsp_op_t op = code_op(code, first + i);
        rcpsim_place_t place = code_place(code, first + i);
        about->marks |= engine || code_is_barrier(&op) ? CODE_FROZEN : 0;
        code->program.entries[first + i] = place.label && place.label_offset == 0;
        code->jumps_by_register |= (rsp_op_definition(&op)->traits & IS_INDIRECT) != 0;
        labelled |= place.label != NULL;
    }
    code->bare_addresses |= !labelled || !(overlay->address & IMEM_BIT);
}

/* A routine may add to its return address, to skip or to repeat a few of its caller's words. */
static void note_other_returns(code_t *code, const rsp_op_t *op)
{
    enum { RETURN_REGISTER = 31, FURTHEST = 64 };
    if ((op->opcode != OP_ADDI && op->opcode != OP_ADDIU) || op->rs != RETURN_REGISTER ||
        op->immediate % 4 || abs(op->immediate) > FURTHEST) {
        return;
    }
    for (uint32_t word = 0; word < code->program.word_count; word++) {
        rsp_op_t call = code_op(code, word);
        if (rsp_op_definition(&call)->traits & IS_BRANCH && rsp_op_usage(&call).scalar_writes) {
            enter_at(code, CODE_NO_WORD, call.pc + 8u + op->immediate, 0);
        }
    }
}

static void find_entries(code_t *code)
{
    for (uint32_t i = 0; i < code->program.section_count; i++) {
        const prove_section_t *section = &code->program.sections[i];
        rsp_op_t last = code_op(code, section->first + section->count - 1);
        note_edges(code, section->pc, 4 * section->count, &last);
    }
    for (uint32_t word = 0; word < code->program.word_count; word++) {
        rsp_op_t op = code_op(code, word);
        uint32_t traits = rsp_op_definition(&op)->traits;
        if (code->about[word].section == CODE_NO_WORD) {
            /* Wherever it lies, only a relative branch means something else. */
            if (!(traits & IS_BRANCH) || op.opcode == OP_J || op.opcode == OP_JAL) {
                note_references(code, &op, CODE_NO_WORD, 0, 0);
            }
            continue;
        }
        note_references(code, &op, word, 0, 0);
        note_other_returns(code, &op);
        if ((traits & IS_BRANCH) &&
            (rsp_op_always_branches(&op) || (traits & (WRITES_RA | WRITES_RD)))) {
            enter_at(code, word, op.pc + 8u, 0);
        }
    }
}

rcpsim_result_t code_open(code_t *code, const rcpsim_symbols_t *symbols,
                          const rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    size_t size;
    const uint8_t *text = rcpsim_ucode_text(ucode, &size);
    uint32_t count = (uint32_t)size / 4, overlays = rcpsim_symbols_overlay_count(symbols);
    *code = (code_t){.ucode = ucode, .symbols = symbols, .program.word_count = count};
    prove_program_t *program = &code->program;
    program->words = calloc(count + 1, sizeof *program->words);
    program->entries = calloc(count + 1, sizeof *program->entries);
    program->sections = calloc(overlays + 1, sizeof *program->sections);
    code->about = calloc(count + 1, sizeof *code->about);
    code->overlays = calloc(overlays + 1, sizeof *code->overlays);
    if (!program->words || !program->entries || !program->sections || !code->about ||
        !code->overlays) {
        return NO_MEMORY(error);
    }
    for (uint32_t word = 0; word <= count; word++) {
        program->words[word] = word < count ? load_be32(text + 4 * word) : 0;
        code->about[word] = (code_word_t){.section = CODE_NO_WORD, .marks = CODE_FROZEN};
    }
    for (uint32_t i = 0; i < overlays; i++) {
        const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(symbols, i);
        if (overlay->ucode == ucode && overlay->size &&
            code->about[(overlay->code - text) / 4].section == CODE_NO_WORD) {
            add_section(code, i, (uint32_t)(overlay->code - text) / 4);
        }
    }
    if (!program->section_count) {
        return BAD_ARGUMENT(error, "%s is not the input's microcode", rcpsim_ucode_name(ucode));
    }
    /* A ROM runs its own copy of libdragon's engine, which enters overlays only at their labels. */
    for (uint32_t word = 0;
         word < program->sections->first && rcpsim_ucode_info(ucode)->family == RCPSIM_FAMILY_RSPQ;
         word++) {
        code->about[word].marks |= CODE_LOCATED;
    }
    find_entries(code);
    const uint8_t *data = rcpsim_ucode_data(ucode, &size);
    code_note_data(code, data, size);
    if (code_count_unlocated(code)) {
        read_overlay_table(code, data, size);
    }
    return RCPSIM_OK;
}

void code_close(code_t *code)
{
    free(code->program.words);
    free(code->program.entries);
    free(code->program.sections);
    free(code->about);
    free(code->overlays);
}

/* An arrival that nothing in the build explains was computed, as for a jump into an unrolled loop.
 * Other inputs may arrive near it, so all between the known entries on either side stays. */
void code_adopt_arrivals(code_t *code)
{
    bool *entries = code->program.entries;
    for (uint32_t first = 0, end; first < code->program.word_count; first = end) {
        bool computed = false;
        for (end = first + 1; end < code->program.word_count && !entries[end]; end++) {
            computed |= (code->about[end].marks & CODE_ARRIVED) != 0;
        }
        for (uint32_t word = first; computed && word < end; word++) {
            entries[word] = true;
            code->about[word].marks |= CODE_FROZEN;
        }
    }
}

void code_settle(code_t *code)
{
    code_word_t *about = code->about;
    uint32_t count = code->program.word_count;
    for (uint32_t word = 0; word < count; word++) {
        about[word].marks |= code->program.entries[word] ? CODE_CUT : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t word = 1; word <= count; word++) {
            uint8_t *own = &about[word].marks, *before = &about[word - 1].marks;
            bool slot = code_is_branch(code, word - 1);
            bool bound = slot || (*own & (CODE_GLUED | CODE_SAME_LINE));
            bool broken = (*own & CODE_CUT) || ((*own | *before) & CODE_FROZEN) ||
                          (slot && code_is_branch(code, word));
            if (bound && broken && !(*own & *before & CODE_FROZEN)) {
                *own |= CODE_FROZEN;
                *before |= CODE_FROZEN;
                changed = true;
            }
        }
    }
}
