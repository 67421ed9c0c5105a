/* The list of a block's steps: recording it, dropping what is not needed, and giving out XMM
 * registers while it is written. */
#include "rsp/jit/translator.h"

#include <assert.h>
#include <string.h>

enum { XMM_COUNT = 16 };

typedef struct {
    rsp_jit_t *jit;
    jit_value_t holders[XMM_COUNT];
    uint32_t spill_count;
} allocator_t;

static void forget_rows(rsp_jit_t *jit)
{
    memset(jit->row_values, 0, sizeof jit->row_values);
    memset(jit->row_stores, 0, sizeof jit->row_stores);
}

void jit_begin_steps(rsp_jit_t *jit)
{
    jit->step_count = 1;
    jit->detour_count = 0;
    jit_forget_scalars(jit);
    forget_rows(jit);
}

jit_value_t jit_add_step(rsp_jit_t *jit, jit_step_t step)
{
    assert(jit->step_count < JIT_STEPS_MAX);
    jit->steps[jit->step_count] = step;
    return jit->step_count++;
}

void jit_add_action(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op)
{
    jit_add_step(jit, (jit_step_t){.kind = JIT_ACTION, .action = action, .op = op});
}

void jit_add_call(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op)
{
    jit_add_action(jit, action, op);
    forget_rows(jit);
}

void jit_add_exit(rsp_jit_t *jit, jit_action_t *action, const rsp_op_t *op)
{
    jit_add_action(jit, action, op);
    memset(jit->row_stores, 0, sizeof jit->row_stores);
}

static x86_operand_t row_operand(uint32_t row)
{
    return mem(16, HOST_CHIP, offsetof(rsp_t, vu.rows) + 16 * row);
}

jit_value_t jit_get_row(rsp_jit_t *jit, uint32_t row)
{
    if (!jit->row_values[row]) {
        jit->row_values[row] = jit_add_step(jit, (jit_step_t){.kind = JIT_LOAD,
                                                              .mnemonic = ZYDIS_MNEMONIC_VMOVDQA,
                                                              .operand = row_operand(row)});
    }
    return jit->row_values[row];
}

void jit_set_row(rsp_jit_t *jit, uint32_t row, jit_value_t value)
{
    jit->steps[jit->row_stores[row]].kind = JIT_DROPPED;
    jit->row_values[row] = value;
    jit->row_stores[row] = jit_add_step(jit, (jit_step_t){.kind = JIT_STORE,
                                                          .mnemonic = ZYDIS_MNEMONIC_VMOVDQA,
                                                          .inputs = {value},
                                                          .operand = row_operand(row)});
}

static void drop_unused_steps(rsp_jit_t *jit)
{
    for (uint32_t index = jit->step_count - 1; index > 0; index--) {
        jit_step_t *step = &jit->steps[index];
        if (step->kind != JIT_STORE && step->kind != JIT_ACTION && !step->last_use) {
            step->kind = JIT_DROPPED;
        }
        for (uint32_t i = 0; step->kind != JIT_DROPPED && i < 3 && step->inputs[i]; i++) {
            jit_step_t *input = &jit->steps[step->inputs[i]];
            input->last_use = input->last_use ? input->last_use : index;
        }
    }
}

static bool is_input(const jit_step_t *step, jit_value_t value)
{
    return value == step->inputs[0] || value == step->inputs[1] || value == step->inputs[2];
}

/* Takes the lowest register that no step from `first_user` on needs. Failing that, it spills the
 * value that lives longest. */
static x86_operand_t take_register(allocator_t *allocator, const jit_step_t *step,
                                   uint32_t first_user, jit_value_t value)
{
    rsp_jit_t *jit = allocator->jit;
    uint32_t chosen = 0, longest = 0;
    for (uint32_t number = 0; number < XMM_COUNT; number++) {
        jit_value_t holder = allocator->holders[number];
        uint32_t last_use = holder ? jit->steps[holder].last_use : 0;
        if (last_use < first_user) {
            allocator->holders[number] = value;
            return xmm(number);
        }
        if (last_use > longest && !is_input(step, holder)) {
            chosen = number;
            longest = last_use;
        }
    }
    jit_step_t *spilled = &jit->steps[allocator->holders[chosen]];
    if (spilled->kind != JIT_CONSTANT) {
        spilled->kind = JIT_CONSTANT;
        spilled->operand = jit_data(jit, jit->spills[allocator->spill_count++]);
        EMIT(&jit->writer, VMOVDQA, spilled->operand, xmm(chosen));
    }
    spilled->place = spilled->operand;
    allocator->holders[chosen] = value;
    return xmm(chosen);
}

/* Only an instruction's second input can be in memory. */
static x86_operand_t input_operand(allocator_t *allocator, uint32_t index, uint32_t position)
{
    rsp_jit_t *jit = allocator->jit;
    const jit_step_t *step = &jit->steps[index];
    jit_step_t *input = &jit->steps[step->inputs[position]];
    if (input->place.kind == X86_MEMORY && position != 1) {
        input->place = take_register(allocator, step, index, step->inputs[position]);
        EMIT(&jit->writer, VMOVDQA, input->place, input->operand);
    }
    return input->place;
}

static void write_instruction(allocator_t *allocator, uint32_t index)
{
    rsp_jit_t *jit = allocator->jit;
    jit_step_t *step = &jit->steps[index];
    x86_operand_t operands[X86_OPERANDS_MAX + 1] = {step->operand};
    uint32_t count = 1;
    for (; count <= 3 && step->inputs[count - 1]; count++) {
        operands[count] = input_operand(allocator, index, count - 1);
    }
    operands[count] = step->kind == JIT_LOAD ? step->operand : step->immediate;
    if (step->kind != JIT_STORE) {
        operands[0] = step->place = take_register(allocator, step, index + 1, index);
    }
    if (step->op) {
        jit_write_store(jit, step->op, step->mnemonic, operands);
    } else {
        x86_emit(&jit->writer, step->mnemonic, operands);
    }
}

void jit_write_steps(rsp_jit_t *jit)
{
    allocator_t allocator = {.jit = jit};
    drop_unused_steps(jit);
    for (uint32_t index = 1; index < jit->step_count; index++) {
        jit_step_t *step = &jit->steps[index];
        if (step->kind == JIT_ACTION) {
            step->action(jit, step->op);
        } else if (step->kind == JIT_CONSTANT) {
            step->place = step->operand;
        } else if (step->kind != JIT_DROPPED) {
            write_instruction(&allocator, index);
        }
    }
}
