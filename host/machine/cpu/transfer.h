/* What each load and store does between a register and the aligned unit that holds its address. */
#pragma once

#include "host/machine/cpu/core.h"
#include "host/machine/cpu/fpu.h"

#include <endian.h>
#include <string.h>

CPU_INLINE uint64_t cpu_get_unit(const uint8_t *unit, uint32_t size)
{
    uint64_t wide = 0;
    uint32_t word = 0;
    uint16_t half = 0;
    switch (size) {
    case 1: return *unit;
    case 2: memcpy(&half, unit, 2); return be16toh(half);
    case 4: memcpy(&word, unit, 4); return be32toh(word);
    default: memcpy(&wide, unit, 8); return be64toh(wide);
    }
}

CPU_INLINE void cpu_set_unit(uint8_t *unit, uint32_t size, uint64_t value)
{
    uint64_t wide = htobe64(value);
    uint32_t word = htobe32((uint32_t)value);
    uint16_t half = htobe16((uint16_t)value);
    switch (size) {
    case 1: *unit = (uint8_t)value; break;
    case 2: memcpy(unit, &half, 2); break;
    case 4: memcpy(unit, &word, 4); break;
    default: memcpy(unit, &wide, 8); break;
    }
}

CPU_INLINE uint64_t cpu_merge(uint64_t old, uint64_t fresh, uint64_t mask)
{
    return (old & ~mask) | (fresh & mask);
}

/* `offset` is that of the address in its unit. */
CPU_INLINE void cpu_load(cpu_t *cpu, cpu_kind_t kind, const cpu_op_t *op, const uint8_t *unit,
                         uint32_t size, uint32_t offset)
{
    uint64_t value = cpu_get_unit(unit, size), old = cpu->registers[op->t];
    uint64_t all = UINT64_MAX >> (64 - 8 * size);
    uint32_t left = 8 * offset, right = 8 * (size - 1 - offset);
    switch (kind) {
    case CPU_LB: value = (uint64_t)(int8_t)value; break;
    case CPU_LH: value = (uint64_t)(int16_t)value; break;
    case CPU_LW:
    case CPU_LL: value = cpu_extend(value); break;
    case CPU_LWL: value = cpu_extend(cpu_merge(old, value << left, all << left)); break;
    case CPU_LDL: value = cpu_merge(old, value << left, all << left); break;
    case CPU_LWR:
        value = right ? cpu_merge(old, value >> right, all >> right) : cpu_extend(value);
        break;
    case CPU_LDR: value = cpu_merge(old, value >> right, all >> right); break;
    case CPU_LWC1: fpu_set_word(cpu, op->t, (uint32_t)value); return;
    case CPU_LDC1: cpu->floats[op->t & cpu->float_mask] = value; return;
    case CPU_LWC2:
    case CPU_LDC2: cpu->cop2_latch = value; return;
    default: break;
    }
    cpu->registers[op->result] = value;
}

/* The whole register that a store names. */
CPU_INLINE uint64_t cpu_stored_value(const cpu_t *cpu, cpu_kind_t kind, const cpu_op_t *op)
{
    switch (kind) {
    case CPU_SWC1: return fpu_word(cpu, op->t);
    case CPU_SDC1: return cpu->floats[op->t & cpu->float_mask];
    case CPU_SWC2:
    case CPU_SDC2: return cpu->cop2_latch;
    default: return cpu->registers[op->t];
    }
}

CPU_INLINE void cpu_store(const cpu_t *cpu, cpu_kind_t kind, const cpu_op_t *op, uint8_t *unit,
                          uint32_t size, uint32_t offset)
{
    uint64_t value = cpu_stored_value(cpu, kind, op), all = UINT64_MAX >> (64 - 8 * size);
    uint32_t left = 8 * offset, right = 8 * (size - 1 - offset);
    if (kind == CPU_SWL || kind == CPU_SDL) {
        value = cpu_merge(cpu_get_unit(unit, size), value >> left, all >> left);
    } else if (kind == CPU_SWR || kind == CPU_SDR) {
        value = cpu_merge(cpu_get_unit(unit, size), value << right, all << right);
    }
    cpu_set_unit(unit, size, value);
}
