/* libdragon's assertions: a branch to `assertion_failed` with `lui $1, CODE` in its delay slot, and
 * there a loop on `break 0xBA`. */
#include <rcpsim/check.h>
#include <rcpsim/util/array.h>

#define BREAK_WORD 0x00BA000Du
#define LUI_AT 0x3C010000u

static const struct {
    uint16_t code;
    const char *name, *sentence;
} known_codes[] = {
    {0xFF01, "ASSERT_INVALID_OVERLAY", "The command belongs to no registered overlay."},
    {0xFF02, "ASSERT_INVALID_COMMAND", "The overlay has no command of this number."},
    {0xC003, "RDPQ_ASSERT_FILLCOPY_BLENDING", "A blender was set in fill or copy mode."},
    {0xC004, "RDPQ_ASSERT_MIPMAP_COMB2", "Mipmaps and a two-pass combiner cannot both be on."},
    {0xC005, "RDPQ_ASSERT_INVALID_CMD_TRI", "This build has no RDPQCmd_Triangle."},
    {0xC006, "RDPQ_ASSERT_SEND_INVALID_SIZE",
     "The commands given to RDPQ_Send end before they begin."},
    {0xC007, "RDPQ_ASSERT_AUTOTMEM_FULL", "Automatic TMEM allocation has run out of room."},
    {0xC008, "RDPQ_ASSERT_AUTOTMEM_UNPAIRED",
     "Automatic TMEM allocation was not begun and ended in pairs."},
    {0xC009, "RDPQ_ASSERT_ZCLEAR_INVALID_BUFFER",
     "The scratch buffer for clearing depth is too small."},
};

static uint32_t code_word(const rcpsim_console_t *console, uint32_t pc)
{
    return rcpsim_console_read32(console, RCPSIM_IMEM + pc % RCPSIM_SP_MEMORY_SIZE);
}

/* Whether the instruction at `pc`, with the registers as they are, can have led to `handler`. */
static bool can_have_failed(const rcpsim_console_t *console, uint32_t pc, uint32_t handler)
{
    enum { REGIMM = 1, J = 2, BEQ = 4, BNE = 5, BGTZ = 7 };
    uint32_t word = code_word(console, pc), opcode = word >> 26;
    uint32_t target = (opcode == J ? 4 * word : pc + 4 + 4 * word) % RCPSIM_SP_MEMORY_SIZE;
    if (opcode < REGIMM || opcode > BGTZ || target != handler) {
        return false;
    }
    uint32_t first = word >> 21 & 31, second = word >> 16 & 31;
    /* The code has taken the place of whatever $1 held. */
    if ((opcode != BEQ && opcode != BNE) || first == 1 || second == 1) {
        return true;
    }
    return (rcpsim_console_scalar(console, first) == rcpsim_console_scalar(console, second)) ==
           (opcode == BEQ);
}

static uint32_t find_assertion(const rcpsim_console_t *console, uint32_t code, uint32_t break_pc)
{
    uint32_t found = break_pc, count = 0;
    for (uint32_t pc = 0; pc < RCPSIM_SP_MEMORY_SIZE; pc += 4) {
        if (code_word(console, pc + 4) == (LUI_AT | code) &&
            can_have_failed(console, pc, break_pc - 4)) {
            found = pc;
            count++;
        }
    }
    return count == 1 ? found : break_pc;
}

bool rcpsim_libdragon_assertion_read(const rcpsim_console_t *console,
                                     const rcpsim_symbols_t *symbols, rcpsim_assertion_t *assertion)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    if (!(rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_BROKE) ||
        code_word(console, report.rsp.pc) != BREAK_WORD) {
        return false;
    }
    *assertion = (rcpsim_assertion_t){.code = rcpsim_console_scalar(console, 1) >> 16};
    for (size_t i = 0; i < COUNT_OF(known_codes); i++) {
        if (known_codes[i].code == assertion->code) {
            assertion->name = known_codes[i].name;
            assertion->sentence = known_codes[i].sentence;
        }
    }
    uint32_t pc = find_assertion(console, assertion->code, report.rsp.pc);
    rcpsim_symbols_locate(symbols, pc, rcpsim_console_code_origin(console, pc), &assertion->place);
    assertion->source =
        rcpsim_symbols_source(symbols, assertion->place.file, assertion->place.line);
    return true;
}
