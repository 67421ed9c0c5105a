/* The RSP's registers as GDB sees them.
 *
 * GDB takes a target for MIPS only if it has the CPU's 72 registers, so those that the RSP lacks
 * read as zero, but for $hi (see backtrace.h). It also mistakes the size of the next 18, so they
 * are all 32 bits wide. */
#include "gdb/session.h"

#include <rcpsim/disasm.h>

#include <ctype.h>

enum {
    REGISTER_RA = 31,
    REGISTER_HI = 34,
    REGISTER_PC = 37,
    REGISTER_FLOATS = 38,
    REGISTER_COP0 = 72,
    REGISTER_VCO = REGISTER_COP0 + RCPSIM_REGISTER_COUNT,
    REGISTER_VCC,
    REGISTER_VCE,
    REGISTER_CYCLE,
    REGISTER_VECTORS,
    REGISTER_ACCUMULATOR = REGISTER_VECTORS + 32,
    REGISTER_COUNT = REGISTER_ACCUMULATOR + 3,
};

static size_t size_of(uint64_t number)
{
    return number >= REGISTER_VECTORS ? 16 : number == REGISTER_CYCLE ? 8 : 4;
}

static void describe(FILE *xml, uint32_t number, const char *name, const char *type,
                     const char *group)
{
    fputs("<reg name='", xml);
    for (; *name; name++) {
        fputc(tolower(*name), xml);
    }
    fprintf(xml, "' regnum='%u' bitsize='%zu' type='%s' group='%s'/>", number, 8 * size_of(number),
            type, group);
}

static void describe_bank(FILE *xml, uint32_t first, const char *prefix, int digits,
                          const char *type, const char *group)
{
    for (uint32_t i = 0; i < 32; i++) {
        char name[16];
        snprintf(name, sizeof name, "%s%0*u", prefix, digits, i);
        describe(xml, first + i, name, type, group);
    }
}

void registers_describe(FILE *xml)
{
    /* Told nothing, GDB would assume Linux and step by planting breakpoints. */
    fputs("<?xml version='1.0'?><target version='1.0'><architecture>mips:3000</architecture>"
          "<osabi>none</osabi><feature name='org.gnu.gdb.mips.cpu'>",
          xml);
    describe_bank(xml, 0, "r", 1, "int", "general");
    describe(xml, 33, "lo", "int", "general");
    describe(xml, REGISTER_HI, "hi", "int", "general");
    describe(xml, REGISTER_PC, "pc", "int", "general");
    fputs("</feature><feature name='org.gnu.gdb.mips.cp0'>", xml);
    describe(xml, 32, "status", "int", "general");
    describe(xml, 35, "badvaddr", "int", "general");
    describe(xml, 36, "cause", "int", "general");
    fputs("</feature><feature name='org.gnu.gdb.mips.fpu'>", xml);
    describe_bank(xml, REGISTER_FLOATS, "f", 1, "ieee_single", "float");
    describe(xml, 70, "fcsr", "int", "float");
    describe(xml, 71, "fir", "int", "float");
    fputs("</feature><feature name='rcpsim.rsp'><vector id='lanes' type='int16' count='8'/>", xml);
    for (uint32_t i = 0; i < RCPSIM_REGISTER_COUNT; i++) {
        describe(xml, REGISTER_COP0 + i, rcpsim_register_name(i), "uint32", "system");
    }
    describe(xml, REGISTER_VCO, "vco", "uint32", "vector");
    describe(xml, REGISTER_VCC, "vcc", "uint32", "vector");
    describe(xml, REGISTER_VCE, "vce", "uint32", "vector");
    describe(xml, REGISTER_CYCLE, "cycle", "uint64", "system");
    describe_bank(xml, REGISTER_VECTORS, "v", 2, "lanes", "vector");
    describe(xml, REGISTER_ACCUMULATOR, "acch", "lanes", "vector");
    describe(xml, REGISTER_ACCUMULATOR + 1, "accm", "lanes", "vector");
    describe(xml, REGISTER_ACCUMULATOR + 2, "accl", "lanes", "vector");
    fputs("</feature></target>", xml);
}

/* GDB knows a breakpoint only by the address that it was set at, which may be an alias. */
static uint32_t program_counter(const gdb_session_t *session)
{
    const rcpsim_moment_t *now = session->timeline.now;
    const trap_t *trap = &session->stop.trap;
    bool at_breakpoint = session->stop.reason == STOP_TRAPPED &&
                         trap->kind <= TRAP_HARDWARE_BREAK &&
                         trap->address % RCPSIM_SP_MEMORY_SIZE == now->pc;
    return at_breakpoint ? trap->address
                         : addresses_of_code(&session->addresses, now->console, now->pc);
}

/* A link holds only 12 bits, and %lo(label) 13. GDB needs the whole address to name it. */
static uint32_t return_address(const gdb_session_t *session, uint32_t value)
{
    const rcpsim_console_t *console = session->timeline.now->console;
    rcpsim_instruction_t call;
    rcpsim_rsp_decode(rcpsim_console_read32(console, RCPSIM_IMEM + value - 8), &call);
    bool is_link = value >= 8 && value < RCPSIM_SP_MEMORY_SIZE && value % 4 == 0 && call.links;
    bool is_label = value / RCPSIM_SP_MEMORY_SIZE == 1 && value % 4 == 0;
    return is_link || is_label
               ? addresses_of_code(&session->addresses, console, value % RCPSIM_SP_MEMORY_SIZE)
               : value;
}

static uint16_t *lanes_of(rcpsim_rsp_registers_t *registers, uint64_t number)
{
    return number < REGISTER_ACCUMULATOR ? registers->vector[number - REGISTER_VECTORS]
                                         : registers->accumulator[number - REGISTER_ACCUMULATOR];
}

static uint64_t value_of(const gdb_session_t *session, const rcpsim_rsp_registers_t *registers,
                         uint32_t number)
{
    switch (number) {
    case REGISTER_HI:
        return backtrace_top(&session->timeline.backtrace, session->timeline.now->position);
    case REGISTER_RA: return return_address(session, registers->scalar[number]);
    case REGISTER_PC: return program_counter(session);
    case REGISTER_COP0 ... REGISTER_VCO - 1:
        return rcpsim_console_peek(session->timeline.now->console, number - REGISTER_COP0);
    case REGISTER_VCO: return registers->vco;
    case REGISTER_VCC: return registers->vcc;
    case REGISTER_VCE: return registers->vce;
    case REGISTER_CYCLE: return session->timeline.now->cycle;
    default: return number < REGISTER_RA ? registers->scalar[number] : 0;
    }
}

static void add_registers(gdb_session_t *session, uint32_t first, uint32_t end)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(session->timeline.now->console, &registers);
    for (uint32_t number = first; number < end; number++) {
        if (number < REGISTER_VECTORS) {
            link_add(&session->link, "%0*llx", 2 * (int)size_of(number),
                     (unsigned long long)value_of(session, &registers, number));
        }
        for (uint32_t lane = 0; number >= REGISTER_VECTORS && lane < 8; lane++) {
            link_add(&session->link, "%04x", lanes_of(&registers, number)[lane]);
        }
    }
}

void registers_read_all(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    add_registers(session, 0, REGISTER_COUNT);
}

void registers_read(gdb_session_t *session, const char *arguments)
{
    uint64_t number;
    if (session_numbers(arguments, &number, 1) && number < REGISTER_COUNT) {
        add_registers(session, (uint32_t)number, (uint32_t)number + 1);
    } else {
        link_add(&session->link, "E01");
    }
}

static bool store(rcpsim_console_t *console, uint32_t number, const uint8_t *bytes)
{
    uint32_t word = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    switch (number) {
    case 1 ... REGISTER_RA: registers.scalar[number] = word; break;
    case REGISTER_PC: registers.pc = word & 0xFFC; break;
    case REGISTER_VCO: registers.vco = (uint16_t)word; break;
    case REGISTER_VCC: registers.vcc = (uint16_t)word; break;
    case REGISTER_VCE: registers.vce = (uint8_t)word; break;
    case REGISTER_VECTORS ... REGISTER_COUNT - 1:
        for (uint32_t lane = 0; lane < 8; lane++) {
            lanes_of(&registers, number)[lane] =
                (uint16_t)(bytes[2 * lane] << 8 | bytes[2 * lane + 1]);
        }
        break;
    case REGISTER_COP0 ... REGISTER_VCO - 1:
        rcpsim_console_poke(console, number - REGISTER_COP0, word);
        return true;
    default: return false;
    }
    rcpsim_console_set_rsp(console, &registers);
    return true;
}

void registers_write(gdb_session_t *session, const char *arguments)
{
    uint64_t number;
    uint8_t bytes[16] = {0};
    const char *value = session_numbers(arguments, &number, 1);
    bool written = value && *value == '=' && number < REGISTER_COUNT &&
                   hex_decode(value + 1, bytes, size_of(number)) &&
                   store(session->timeline.now->console, (uint32_t)number, bytes);
    if (written) {
        timeline_edited(&session->timeline);
    }
    link_add(&session->link, written ? "OK" : "E01");
}
