/* Fetches, loads and stores through the two caches. Both are direct-mapped, indexed by the virtual
 * address and tagged by the physical one. The instruction cache holds its lines decoded. */
#include "host/machine/cpu/memo.h"
#include "host/machine/cpu/outside.h"
#include "host/machine/cpu/transfer.h"

enum { WATCH_STORES = 1, WATCH_LOADS = 2 };
enum { TAG_VALID = 0x80, TAG_DATA = 0x40, TAG_PAGE = 0xFFF };

/* The CACHE instruction's second field. */
enum {
    CODE_INDEX_INVALIDATE = 0x00,
    DATA_INDEX_FLUSH = 0x01,
    CODE_LOAD_TAG = 0x04,
    DATA_LOAD_TAG = 0x05,
    CODE_STORE_TAG = 0x08,
    DATA_STORE_TAG = 0x09,
    DATA_CREATE_DIRTY = 0x0D,
    CODE_HIT_INVALIDATE = 0x10,
    DATA_HIT_INVALIDATE = 0x11,
    CODE_FILL = 0x14,
    DATA_HIT_FLUSH = 0x15,
    CODE_HIT_WRITE_BACK = 0x18,
    DATA_HIT_WRITE_BACK = 0x19,
};

void cpu_forget_keys(cpu_t *cpu)
{
    memset(&cpu->keys, 0xFF, sizeof cpu->keys);
}

static bool holds(const cpu_line_t *line, uint32_t address, uint32_t size)
{
    return line->valid && line->address == (address & -size);
}

/* With the byte order reversed, units lie at the other end of their doubleword. */
static uint32_t reversal(const cpu_t *cpu, uint32_t size)
{
    return cpu->address_mode & STATUS_RE ? 8 - size : 0;
}

static void get_code(const cpu_t *cpu, uint32_t index, uint8_t bytes[CPU_CODE_LINE])
{
    for (uint32_t i = 0; i < CPU_LINE_OPS; i++) {
        cpu_set_unit(bytes + 4 * i, 4, cpu_op_word(&cpu->code[index * CPU_LINE_OPS + i]));
    }
}

static void set_code(rcpsim_console_t *console, uint64_t virtual, const uint8_t *bytes)
{
    uint64_t pc = virtual & -(uint64_t)CPU_CODE_LINE;
    cpu_recall_line(console, pc, bytes, &console->cpu.code[cpu_op_index(pc)]);
}

static bool fill_code(rcpsim_console_t *console, uint64_t virtual, uint32_t address)
{
    cpu_t *cpu = &console->cpu;
    uint32_t index = cpu_code_index(virtual);
    address &= -CPU_CODE_LINE;
    cpu_prefetch(console, address);
    cpu_prefetch_memo(console->memos, virtual);
    if (!cpu_reach_outside(console, address)) {
        return false;
    }
    uint8_t bytes[CPU_CODE_LINE];
    cpu_read_outside(console, address, bytes, sizeof bytes);
    set_code(console, virtual, bytes);
    cpu->code_lines[index] = (cpu_line_t){.address = address, .valid = true};
    cpu->keys.fetch[index] = CPU_NO_KEY;
    return true;
}

const cpu_op_t *cpu_fetch(rcpsim_console_t *console)
{
    cpu_t *cpu = &console->cpu;
    uint64_t pc = cpu->at.pc;
    const cpu_op_t *op = cpu->holds_fetched ? &cpu->fetched : cpu_keyed_op(cpu, pc);
    if (op) {
        return op;
    }
    cpu_place_t place = cpu_translate(cpu, pc, false);
    if (pc % 4 || place.fault) {
        cpu_raise_fault(console, pc % 4 ? CPU_BAD_ADDRESS : place.fault, pc, false);
        return NULL;
    }
    uint32_t address = place.address ^ reversal(cpu, 4), index = cpu_code_index(pc);
    if (!place.cached) {
        if (cpu_reach_outside(console, address)) {
            uint8_t bytes[4];
            cpu_read_outside(console, address, bytes, sizeof bytes);
            cpu_decode(&cpu->fetched, bytes, 1);
            cpu->holds_fetched = true;
        }
        return NULL;
    }
    bool hits = holds(&cpu->code_lines[index], address, CPU_CODE_LINE);
    if (!hits && !fill_code(console, pc, address)) {
        return NULL;
    }
    if (!cpu_is_narrow(cpu) && !reversal(cpu, 4)) {
        if (hits) {
            /* The line may have come by another address, or from a clone's original. */
            uint8_t bytes[CPU_CODE_LINE];
            get_code(cpu, index, bytes);
            set_code(console, pc, bytes);
        }
        cpu->keys.fetch[index] = pc & -(uint64_t)CPU_CODE_LINE;
    }
    return hits ? &cpu->code[(index * CPU_CODE_LINE + address % CPU_CODE_LINE) / 4] : NULL;
}

static void set_data_line(cpu_t *cpu, uint32_t index, uint32_t address, bool valid)
{
    cpu->data_lines[index] = (cpu_line_t){.address = address & -CPU_DATA_LINE, .valid = valid};
    cpu->keys.load[index] = cpu->keys.store[index] = CPU_NO_KEY;
}

static void make_dirty(cpu_t *cpu, cpu_line_t *line)
{
    if (!line->dirty) {
        line->dirty = true;
        line->dirtied_pc = (uint32_t)cpu->at.pc;
        line->dirtied_cycle = cpu->at.cycle;
    }
}

/* False if the instruction must be tried again. */
static bool write_back(rcpsim_console_t *console, uint32_t index)
{
    cpu_t *cpu = &console->cpu;
    cpu_line_t *line = &cpu->data_lines[index];
    if (line->dirty) {
        if (!cpu_reach_outside(console, line->address)) {
            return false;
        }
        cpu_write_line(console, line, &cpu->data[index * CPU_DATA_LINE], CPU_DATA_LINE);
        line->dirty = false;
        cpu->keys.store[index] = CPU_NO_KEY;
    }
    return true;
}

/* Likewise. The new line is read before the old one is written. */
static bool fill_data(rcpsim_console_t *console, uint32_t index, uint32_t address)
{
    cpu_t *cpu = &console->cpu;
    const cpu_line_t *line = &cpu->data_lines[index];
    address &= -CPU_DATA_LINE;
    cpu_prefetch(console, address);
    if (!cpu_reach_outside(console, line->dirty ? address | line->address : address)) {
        return false;
    }
    uint8_t bytes[CPU_DATA_LINE], *kept = &cpu->data[index * CPU_DATA_LINE];
    cpu_read_outside(console, address, bytes, sizeof bytes);
    if (line->dirty) {
        cpu_write_line(console, line, kept, CPU_DATA_LINE);
    }
    memcpy(kept, bytes, sizeof bytes);
    set_data_line(cpu, index, address, true);
    return true;
}

static bool is_watched(const cpu_t *cpu, uint32_t address, uint32_t size, uint32_t kinds)
{
    uint32_t watch = (uint32_t)cpu->cop0[COP0_WATCH_LO];
    return watch & kinds && !((watch ^ address) & -size);
}

/* `address` is physical, and that of the unit; `offset` is within it. */
typedef struct {
    uint64_t virtual;
    uint32_t address, size, offset;
    cpu_kind_t kind;
    bool stores;
} cpu_access_t;

CPU_INLINE bool access_cached(rcpsim_console_t *console, const cpu_op_t *op,
                              const cpu_access_t *access)
{
    cpu_t *cpu = &console->cpu;
    uint32_t index = cpu_data_index(access->virtual);
    cpu_line_t *line = &cpu->data_lines[index];
    if (!holds(line, access->address, CPU_DATA_LINE)) {
        if (!fill_data(console, index, access->address)) {
            return false;
        }
        cpu_note_poll(console, RCPSIM_CPU_WAITS_FOR_MEMORY, access->address);
    }
    uint8_t *unit = &cpu->data[index * CPU_DATA_LINE + access->address % CPU_DATA_LINE];
    if (access->stores) {
        make_dirty(cpu, line);
        cpu_store(cpu, access->kind, op, unit, access->size, access->offset);
    } else {
        if (line->watched) {
            cpu_publish(console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_CPU_LINE_READ,
                                                   .cpu = {.address = access->address,
                                                           .size = access->size,
                                                           .bytes = unit}});
        }
        cpu_load(cpu, access->kind, op, unit, access->size, access->offset);
    }
    if (!reversal(cpu, 1) &&
        !is_watched(cpu, line->address, CPU_DATA_LINE, WATCH_LOADS | WATCH_STORES)) {
        uint64_t key = access->virtual & -(uint64_t)CPU_DATA_LINE;
        cpu->keys.load[index] = line->watched ? CPU_NO_KEY : key;
        cpu->keys.store[index] = access->stores ? key : cpu->keys.store[index];
    }
    return true;
}

CPU_INLINE bool access_uncached(rcpsim_console_t *console, const cpu_op_t *op,
                                const cpu_access_t *access)
{
    cpu_t *cpu = &console->cpu;
    uint32_t size = access->size, offset = access->offset;
    uint8_t unit[8] = {0};
    if (!cpu_reach_outside(console, access->address)) {
        return false;
    }
    if (!access->stores) {
        cpu_note_poll(console, RCPSIM_CPU_WAITS_FOR_MEMORY, access->address);
        cpu_read_outside(console, access->address, unit, size);
        cpu_load(cpu, access->kind, op, unit, size, offset);
        return true;
    }
    cpu_store(cpu, access->kind, op, unit, size, offset);
    bool left = access->kind == CPU_SWL || access->kind == CPU_SDL;
    bool right = access->kind == CPU_SWR || access->kind == CPU_SDR;
    cpu_write_uncached(
        console, &(cpu_store_t){.address = access->address,
                                .size = size,
                                .first = left ? offset : 0,
                                .end = right ? offset + 1 : size,
                                .unit = unit,
                                .whole = left || right ? cpu_get_unit(unit, size)
                                                       : cpu_stored_value(cpu, access->kind, op)});
    return true;
}

CPU_INLINE cpu_outcome_t transfer(rcpsim_console_t *console, const cpu_op_t *op, cpu_kind_t kind,
                                  uint32_t size, bool stores, bool unaligned)
{
    cpu_t *cpu = &console->cpu;
    uint64_t virtual = cpu_address_of(cpu, op);
    cpu_place_t place = cpu_translate(cpu, virtual, stores);
    place.fault = virtual & (size - 1) && !unaligned ? CPU_BAD_ADDRESS : place.fault;
    if (place.fault) {
        return cpu_raise_fault(console, place.fault, virtual, stores);
    }
    if (is_watched(cpu, place.address, 8, stores ? WATCH_STORES : WATCH_LOADS) &&
        !(cpu->cop0[COP0_STATUS] & STATUS_EXL)) {
        return cpu_raise(console, RCPSIM_CPU_WATCH, 0);
    }
    uint32_t address = place.address ^ reversal(cpu, unaligned ? 1 : size);
    uint32_t offset = address & (size - 1);
    cpu_access_t access = {virtual, address - offset, size, offset, kind, stores};
    bool conditional = kind == CPU_SC || kind == CPU_SCD;
    if ((cpu->linked || !conditional) && !(place.cached ? access_cached(console, op, &access)
                                                        : access_uncached(console, op, &access))) {
        return CPU_RETRIES;
    }
    if (conditional) {
        cpu->registers[op->result] = cpu->linked;
    } else if (kind == CPU_LL || kind == CPU_LLD) {
        cpu->linked = true;
        cpu->cop0[COP0_LINKED_ADDRESS] = place.address >> 4;
    }
    return CPU_RETIRES;
}

cpu_outcome_t cpu_load_or_store(rcpsim_console_t *console, const cpu_op_t *op)
{
    /* The commonest are compiled apart. */
    switch (op->kind) {
    case CPU_LW: return transfer(console, op, CPU_LW, 4, false, false);
    case CPU_SH: return transfer(console, op, CPU_SH, 2, true, false);
    case CPU_SW: return transfer(console, op, CPU_SW, 4, true, false);
    case CPU_SD: return transfer(console, op, CPU_SD, 8, true, false);
    default: break;
    }
    cpu_traits_t traits = cpu_traits[op->kind];
    return transfer(console, op, op->kind, traits.size, traits.flags & CPU_STORES,
                    traits.flags & CPU_UNALIGNED);
}

static uint32_t tag_of(const cpu_line_t *line, uint32_t valid_state)
{
    return line->address >> 12 << 8 | (line->valid ? valid_state : 0);
}

static uint32_t tagged_address(const cpu_t *cpu, uint32_t address)
{
    return (uint32_t)cpu->cop0[COP0_TAG_LO] >> 8 << 12 | (address & TAG_PAGE);
}

static bool operate_on_code(rcpsim_console_t *console, uint32_t operation, uint64_t virtual,
                            uint32_t address)
{
    cpu_t *cpu = &console->cpu;
    uint32_t index = cpu_code_index(virtual);
    cpu_line_t *line = &cpu->code_lines[index];
    bool hits = holds(line, address, CPU_CODE_LINE);
    cpu->keys.fetch[index] = CPU_NO_KEY;
    switch (operation) {
    case CODE_INDEX_INVALIDATE: line->valid = false; break;
    case CODE_HIT_INVALIDATE: line->valid &= !hits; break;
    case CODE_LOAD_TAG: cpu->cop0[COP0_TAG_LO] = tag_of(line, TAG_VALID); break;
    case CODE_STORE_TAG:
        line->address = tagged_address(cpu, address) & -CPU_CODE_LINE;
        line->valid = cpu->cop0[COP0_TAG_LO] & TAG_VALID;
        break;
    case CODE_FILL: return fill_code(console, virtual, address);
    case CODE_HIT_WRITE_BACK:
        if (hits) {
            if (!cpu_reach_outside(console, address)) {
                return false;
            }
            uint8_t bytes[CPU_CODE_LINE];
            get_code(cpu, index, bytes);
            cpu_write_line(console, line, bytes, sizeof bytes);
        }
        break;
    default: break;
    }
    return true;
}

static bool operate_on_data(rcpsim_console_t *console, uint32_t operation, uint32_t index,
                            uint32_t address)
{
    cpu_t *cpu = &console->cpu;
    cpu_line_t *line = &cpu->data_lines[index];
    bool hits = holds(line, address, CPU_DATA_LINE);
    bool writes = operation == DATA_INDEX_FLUSH || (operation == DATA_CREATE_DIRTY && !hits) ||
                  ((operation == DATA_HIT_FLUSH || operation == DATA_HIT_WRITE_BACK) && hits);
    if (writes && !write_back(console, index)) {
        return false;
    }
    switch (operation) {
    case DATA_INDEX_FLUSH: set_data_line(cpu, index, line->address, false); break;
    case DATA_HIT_INVALIDATE:
    case DATA_HIT_FLUSH:
        if (hits) {
            set_data_line(cpu, index, address, false);
        }
        break;
    case DATA_LOAD_TAG: cpu->cop0[COP0_TAG_LO] = tag_of(line, TAG_VALID | TAG_DATA); break;
    case DATA_STORE_TAG:
        set_data_line(cpu, index, tagged_address(cpu, address), cpu->cop0[COP0_TAG_LO] & TAG_VALID);
        break;
    case DATA_CREATE_DIRTY:
        set_data_line(cpu, index, address, true);
        make_dirty(cpu, line);
        break;
    default: break;
    }
    return true;
}

cpu_outcome_t cpu_operate_cache(rcpsim_console_t *console, const cpu_op_t *op)
{
    uint64_t virtual = cpu_address_of(&console->cpu, op);
    cpu_place_t place = cpu_translate(&console->cpu, virtual, false);
    if (place.fault) {
        return cpu_raise_fault(console, place.fault, virtual, false);
    }
    bool is_done = op->t & 1
                       ? operate_on_data(console, op->t, cpu_data_index(virtual), place.address)
                       : operate_on_code(console, op->t, virtual, place.address);
    return is_done ? CPU_RETIRES : CPU_RETRIES;
}
