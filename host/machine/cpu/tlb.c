/* From virtual addresses to physical ones: the segments and the TLB. */
#include "host/machine/cpu/core.h"

#define PAGE_PAIR_BITS 0xC00000FFFFFFE000u /* of ENTRY_HI */
#define NOT_FOUND 0x80000000u

enum { ASID = 0xFF, LOW_GLOBAL = 1, LOW_VALID = 2, LOW_DIRTY = 4, LOW_KEPT = 0x03FFFFFE };

static const cpu_tlb_entry_t *find(const cpu_t *cpu, uint64_t address)
{
    for (const cpu_tlb_entry_t *entry = cpu->tlb; entry < cpu->tlb + CPU_TLB_ENTRIES; entry++) {
        if (!((entry->high ^ address) & PAGE_PAIR_BITS & ~(uint64_t)entry->mask) &&
            (entry->low[0] & LOW_GLOBAL || !((entry->high ^ cpu->cop0[COP0_ENTRY_HI]) & ASID))) {
            return entry;
        }
    }
    return NULL;
}

static cpu_place_t direct(uint64_t address, bool cached)
{
    return (cpu_place_t){CPU_TRANSLATED, (uint32_t)address, cached};
}

static cpu_place_t mapped(const cpu_t *cpu, uint64_t address, bool stores)
{
    const cpu_tlb_entry_t *entry = find(cpu, address);
    if (!entry) {
        return (cpu_place_t){.fault = CPU_TLB_MISS};
    }
    uint32_t within = entry->mask >> 1 | 0xFFF, low = entry->low[(address & (within + 1)) != 0];
    if (!(low & LOW_VALID)) {
        return (cpu_place_t){.fault = CPU_TLB_INVALID};
    }
    if (stores && !(low & LOW_DIRTY)) {
        return (cpu_place_t){.fault = CPU_TLB_READ_ONLY};
    }
    return direct((low >> 6 << 12) + (address & within), cpu_caches(low >> 3));
}

/* An address that is not a word's sign extension. */
static cpu_place_t translate_wide(const cpu_t *cpu, uint64_t address, bool stores)
{
    uint64_t within = address << 2 >> 2, size = 1ull << 40;
    bool kernel = cpu_in_kernel(cpu), allowed = false;
    switch (address >> 62) {
    case 0: allowed = within < size; break;
    case 1: allowed = within < size && !(cpu->address_mode & STATUS_USER); break;
    case 2:
        if (kernel && !(address << 5 >> 37)) {
            return direct(address, cpu_caches(address >> 59));
        }
        break;
    default: allowed = within < size - (1ull << 31) && kernel; break;
    }
    return allowed ? mapped(cpu, address, stores) : (cpu_place_t){.fault = CPU_BAD_ADDRESS};
}

cpu_place_t cpu_translate_further(const cpu_t *cpu, uint64_t address, bool stores)
{
    const cpu_place_t bad = {.fault = CPU_BAD_ADDRESS};
    if (address != cpu_extend(address)) {
        return cpu->address_mode & MODE_WIDE ? translate_wide(cpu, address, stores) : bad;
    }
    switch ((uint32_t)address >> 29) {
    case 4:
    case 5: return bad;
    case 6: return cpu->address_mode & STATUS_USER ? bad : mapped(cpu, address, stores);
    case 7: return cpu_in_kernel(cpu) ? mapped(cpu, address, stores) : bad;
    default:
        return cpu->address_mode & STATUS_ERL ? direct(address, false)
                                              : mapped(cpu, address, stores);
    }
}

void cpu_tlb_read(cpu_t *cpu)
{
    const cpu_tlb_entry_t *entry = &cpu->tlb[cpu->cop0[COP0_INDEX] % CPU_TLB_ENTRIES];
    cpu->cop0[COP0_PAGE_MASK] = entry->mask;
    cpu->cop0[COP0_ENTRY_HI] = entry->high;
    cpu->cop0[COP0_ENTRY_LO0] = entry->low[0];
    cpu->cop0[COP0_ENTRY_LO1] = entry->low[1];
    cpu_forget_keys(cpu);
}

void cpu_tlb_write(cpu_t *cpu, uint32_t index)
{
    const uint64_t *cop0 = cpu->cop0;
    /* Of each pair of the mask's bits only the upper counts. */
    uint32_t upper = cop0[COP0_PAGE_MASK] & 0xAAA << 13, mask = upper | upper >> 1;
    uint32_t global = cop0[COP0_ENTRY_LO0] & cop0[COP0_ENTRY_LO1] & LOW_GLOBAL;
    cpu->tlb[index % CPU_TLB_ENTRIES] = (cpu_tlb_entry_t){
        .high = cop0[COP0_ENTRY_HI] & ~(uint64_t)mask,
        .mask = mask,
        .low = {(cop0[COP0_ENTRY_LO0] & LOW_KEPT) | global,
                (cop0[COP0_ENTRY_LO1] & LOW_KEPT) | global},
    };
    cpu_forget_keys(cpu);
}

void cpu_tlb_probe(cpu_t *cpu)
{
    const cpu_tlb_entry_t *entry = find(cpu, cpu->cop0[COP0_ENTRY_HI]);
    cpu->cop0[COP0_INDEX] = entry ? (uint64_t)(entry - cpu->tlb) : NOT_FOUND;
}
