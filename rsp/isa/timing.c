/* The pipeline model, for those outside the chip. */
#include "rsp/pipeline.h"

#include <rcpsim/pipeline.h>

#include <string.h>
#include <sys/param.h>

_Static_assert(sizeof(rsp_pipeline_t) == sizeof(rcpsim_pipeline_t), "the public state's size");
_Static_assert(sizeof(rsp_hazards_t) == sizeof(rcpsim_timed_word_t), "the public word's size");

void rcpsim_pipeline_reset(rcpsim_pipeline_t *pipeline)
{
    rsp_pipeline_t empty = rsp_pipeline_empty(RSP_NO_SLOT);
    memcpy(pipeline, &empty, sizeof empty);
}

void rcpsim_pipeline_prepare(uint32_t word, rcpsim_timed_word_t *timed)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    rsp_hazards_t hazards = rsp_pipeline_hazards(&op);
    memcpy(timed, &hazards, sizeof hazards);
}

uint32_t rcpsim_pipeline_run(rcpsim_pipeline_t *pipeline, const rcpsim_timed_word_t *code,
                             size_t count, uint32_t pc, bool taken, rcpsim_issue_t *issues)
{
    rsp_pipeline_t state;
    uint32_t cycles = 0;
    memcpy(&state, pipeline, sizeof state);
    for (size_t i = 0; i < count; i++) {
        rsp_hazards_t ops[2];
        memcpy(ops, code + i, sizeof ops);
        rcpsim_issue_t issue = rsp_pipeline_step(&state, ops, (pc + 4 * i) & 0xFFC);
        cycles += rsp_issue_cycles(&issue);
        if (issues) {
            issues[i] = issue;
        }
    }
    if (taken) {
        rsp_pipeline_take_branch(&state);
    }
    memcpy(pipeline, &state, sizeof state);
    return cycles;
}

void rcpsim_path_add(rcpsim_path_load_t *load, const rcpsim_timed_word_t *code, size_t count,
                     bool taken)
{
    for (size_t i = 0; i < count; i++) {
        rsp_hazards_t op;
        memcpy(&op, code + i, sizeof op);
        load->vector += op.vector_unit && op.opcode != OP_VNOP;
        load->scalar += !op.vector_unit && op.word != 0;
        load->branches += (op.traits & IS_BRANCH) != 0;
    }
    load->taken += taken;
}

uint32_t rcpsim_path_bound(const rcpsim_path_load_t *load)
{
    /* Each slot takes an instruction, but no branch, off the unit that has more. */
    uint32_t scalar = load->scalar, vector = load->vector;
    for (uint32_t slot = 0; slot < load->branches; slot++) {
        if (scalar > vector && scalar > load->branches) {
            scalar--;
        } else if (vector > 0) {
            vector--;
        }
    }
    return MAX(scalar, vector) + load->branches + load->taken;
}
