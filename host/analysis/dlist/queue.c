#include "host/analysis/dlist/queue.h"

#include "rdp/command.h"
#include "rsp/isa/table.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/array.h>

enum {
    ADDRESS_MASK = 0xFFFFFF,
    TABLES_END = 0x200, /* in DMEM: every version keeps its table of overlays below this */
    OPCODES = 256,
    OPCODES_PER_ID = 16,
    RDPQ_FIRST = 0xC0,
    LOAD_REACH_WORDS = 8,
};

/* An overlay that the program has registered. */
typedef struct {
    uint32_t text;         /* what follows the engine's copy */
    uint32_t base_address; /* of twice its first opcode */
    uint32_t table;        /* a halfword for each command, and then a zero */
} registered_t;

/* The engine makes an index into halfwords of a command's first byte: (word >> 23) & 0x1FE. */
bool queue_find_dispatch(const dispatch_code_t *code, uint32_t *pc)
{
    for (uint32_t index = LOAD_REACH_WORDS; index + 1 < DISPATCH_IMEM_WORDS; index++) {
        if ((code->words[index + 1] & 0xFFFF) != 0x1FE) {
            continue;
        }
        rsp_op_t id = rsp_op_decode(code->words[index - 1], 0);
        rsp_op_t shift = rsp_op_decode(code->words[index], 0);
        bool matches = id.opcode == OP_SRL && id.sa == 28 && shift.opcode == OP_SRL &&
                       shift.sa == 23 && shift.rt == id.rt;
        for (uint32_t back = 2; matches && back <= LOAD_REACH_WORDS; back++) {
            rsp_op_t load = rsp_op_decode(code->words[index - back], 0);
            if (load.opcode == OP_LW && load.rt == shift.rt) {
                *pc = 4 * (index - back);
                return true;
            }
        }
    }
    return false;
}

static uint32_t read16(const rcpsim_console_t *console, uint32_t address)
{
    return rcpsim_console_read32(console, address & ~3u) >> (address & 2 ? 0 : 16) & 0xFFFF;
}

static uint32_t pointer_at(const rcpsim_console_t *console, uint32_t address)
{
    return rcpsim_console_read32(console, address) & ADDRESS_MASK;
}

/* Whether the word at `entry` of DMEM points at an overlay's header. A header starts with the DMEM
 * offset and the size of the saved state, which lies a little after it, as the text lies a little
 * before. Versions differ in where they keep those two addresses. */
static bool read_entry(const rcpsim_console_t *console, uint32_t entry, registered_t *overlay)
{
    uint32_t header = pointer_at(console, entry);
    uint32_t state = read16(console, header);
    if (header == 0 || header % 8 != 0 || state >= RCPSIM_SP_MEMORY_SIZE) {
        return false;
    }
    /* A build that profiles itself adds the offset of the state's last eight bytes. */
    bool profiles = read16(console, header + 16) == state + read16(console, header + 2) - 7;
    const struct {
        uint32_t state_at, text_at, base_at, table;
    } layouts[] = {
        {header + 4, header + 8, header + 14, header + (profiles ? 18 : 16)},
        {header + 4, header + 12, header + 8, header + 28},
        {entry + 4, entry - 4, header + 4, header + 8},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        *overlay = (registered_t){pointer_at(console, layouts[i].text_at), layouts[i].base_at,
                                  layouts[i].table};
        if (pointer_at(console, layouts[i].state_at) - header < state &&
            header - overlay->text < 2 * RCPSIM_SP_MEMORY_SIZE) {
            return true;
        }
    }
    return false;
}

static uint32_t command_count(const rcpsim_console_t *console, const registered_t *overlay)
{
    uint32_t count = 0;
    while (count < OPCODES && read16(console, overlay->table + 2 * count) != 0) {
        count++;
    }
    return count;
}

static bool find_overlay(const rcpsim_console_t *console, uint32_t opcode, registered_t *overlay)
{
    for (uint32_t offset = 4; offset < TABLES_END; offset += 4) {
        if (read_entry(console, RCPSIM_DMEM + offset, overlay)) {
            uint32_t base = read16(console, overlay->base_address);
            if (base != 0 && base % (2 * OPCODES_PER_ID) == 0 &&
                opcode - base / 2 < command_count(console, overlay)) {
                return true;
            }
        }
    }
    return false;
}

/* rdpq's opcodes are fixed: the RDP's own, and its additions where those leave gaps. */
static const char *rdpq_name(uint32_t opcode)
{
    static const char *const additions[OPCODES - RDPQ_FIRST] = {
        [0x02] = "FILL_RECTANGLE_EX",  [0x04] = "RESET_RENDER_MODE",
        [0x05] = "SET_COMBINE_2PASS",  [0x06] = "PUSH_RENDER_MODE",
        [0x07] = "POP_RENDER_MODE",    [0x10] = "TEXTURE_RECTANGLE_EX",
        [0x12] = "SET_SCISSOR_EX",     [0x13] = "SET_PRIM_COLOR_COMPONENT",
        [0x14] = "MODIFY_OTHER_MODES", [0x16] = "SET_FILL_COLOR_32",
        [0x18] = "SET_BLENDING_MODE",  [0x19] = "SET_FOG_MODE",
        [0x1B] = "SET_COMBINE_1PASS",  [0x1C] = "AUTOTMEM_SET_ADDR",
        [0x1D] = "AUTOTMEM_SET_TILE",  [0x1E] = "TRIANGLE",
        [0x1F] = "TRIANGLE_DATA"};
    uint64_t word = (uint64_t)opcode << 56;
    return rdp_is_defined(rdp_opcode(word)) ? rcpsim_rdp_command_name(word)
                                            : additions[opcode - RDPQ_FIRST];
}

static uint32_t handler_pc(const rcpsim_console_t *console, const registered_t *overlay,
                           uint32_t index)
{
    return read16(console, overlay->table + 2 * index) * 4 % RCPSIM_SP_MEMORY_SIZE;
}

/* NULL unless a label stands at the handler, and no other command of the overlay shares it. */
static const char *handler_label(const rcpsim_console_t *console, const rcpsim_symbols_t *symbols,
                                 const registered_t *overlay, uint32_t named, uint32_t index)
{
    uint32_t pc = handler_pc(console, overlay, index);
    for (uint32_t other = command_count(console, overlay); other-- > 0;) {
        if (other != index && handler_pc(console, overlay, other) == pc) {
            return NULL;
        }
    }
    rcpsim_place_t place;
    rcpsim_symbols_locate_in(symbols, named, pc - rcpsim_symbols_overlay(symbols, named)->pc,
                             &place);
    return place.label_offset == 0 ? place.label : NULL;
}

void queue_look_up(queue_opcode_t *known, uint32_t opcode, const rcpsim_console_t *console,
                   const rcpsim_symbols_t *symbols, name_pool_t *pool)
{
    if (known->owner && (!known->base || read16(console, known->base_address) == known->base)) {
        return;
    }
    registered_t overlay;
    if (opcode < OPCODES_PER_ID || !find_overlay(console, opcode, &overlay)) {
        *known = (queue_opcode_t){.owner = opcode < OPCODES_PER_ID
                                               ? "rspq"
                                               : pool_name(pool, "overlay 0x%x", opcode >> 4)};
        return;
    }
    *known = (queue_opcode_t){.base_address = overlay.base_address,
                              .base = read16(console, overlay.base_address)};
    uint32_t first = known->base / 2;
    rcpsim_place_t place;
    if (rcpsim_symbols_locate(symbols, 0, overlay.text, &place)) {
        known->owner = place.overlay_name;
        known->name = handler_label(console, symbols, &overlay, place.overlay, opcode - first);
    } else {
        known->owner =
            first == RDPQ_FIRST ? "rsp_rdpq" : pool_name(pool, "overlay 0x%x", first >> 4);
    }
    const char *usual = first == RDPQ_FIRST ? rdpq_name(opcode) : NULL;
    if (!known->name) {
        known->name = usual ? pool_name(pool, "%s:%s", known->owner, usual)
                            : pool_name(pool, "%s:0x%02x", known->owner, opcode - first);
    }
}
