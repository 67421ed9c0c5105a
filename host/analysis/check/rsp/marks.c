/* Keeps the filter marking whatever an instruction must touch to concern the checks, so that all
 * others can run unseen. */
#include "host/analysis/check/rsp/state.h"

/* A granule's mark is a flag for unset or suspect bits, under a count of the transfers that own it.
 */
enum { GRANULES = RCPSIM_SP_MEMORY_SIZE / 8, MARK_UNSET = 1, MARK_OWNER = 2 };

/* The first word of tags starts with the scalar registers; the second is made of ROW_BITs. */
static void tag(uint32_t word, uint64_t tags[2])
{
    checked_op_t op;
    op_decode(word, &op);
    bool always = op.kind == KIND_RESERVED || op.isa.opcode == OP_MFC0 || op.isa.opcode == OP_MTC0;
    tags[0] = op.scalar_reads | op.scalar_writes | TAG_ANY | (always ? TAG_ALWAYS : 0);
    tags[1] = op.vector_reads | op.vector_writes;
}

static bool is_suspect(const rsp_checks_t *checks, uint32_t granule)
{
    return checks->suspects && checks->suspects->bytes[granule];
}

void marks_follow_data(rsp_checks_t *checks, rsp_span_t span)
{
    for (uint32_t i = span.start / 8; i < (span.start + span.size + 7) / 8; i++) {
        uint8_t *mark = &checks->filter.marked_data[i % GRANULES];
        *mark = (*mark & ~MARK_UNSET) |
                (checks->shadow.dmem.granules[i % GRANULES] || is_suspect(checks, i % GRANULES));
    }
}

void marks_count_owner(rsp_checks_t *checks, const rcpsim_dma_t *dma, int change)
{
    rsp_span_t span = transfer_span(dma);
    for (uint32_t i = 0; i < span.size / 8 && !(dma->memory_address & SP_IMEM_BIT); i++) {
        checks->filter.marked_data[(span.start / 8 + i) % GRANULES] += change * MARK_OWNER;
    }
}

void marks_follow_code(rsp_checks_t *checks, rsp_span_t span)
{
    for (uint32_t i = 0; i < span.size / 4; i++) {
        uint32_t word = (span.start / 4 + i) % IMEM_WORDS;
        uint64_t bit = (uint64_t)1 << word % 64, *code = &checks->filter.marked_code[word / 64];
        *code = checks->has_code[word] && !is_suspect(checks, GRANULES + word / 2) ? *code & ~bit
                                                                                   : *code | bit;
        checks->filter.marked_targets[word / 64] |= bit;
    }
}

void marks_follow_all(rsp_checks_t *checks)
{
    checks->filter.tag = tag;
    marks_follow_data(checks, (rsp_span_t){0, RCPSIM_SP_MEMORY_SIZE});
    marks_follow_code(checks, (rsp_span_t){0, RCPSIM_SP_MEMORY_SIZE});
    marks_follow_registers(checks);
}
