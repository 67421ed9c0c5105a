/* A debug microcode's log and failed assertion. */
#include <rcpsim/debug.h>

#include "host/analysis/dlist/opcodes.h"

#include <string.h>
#include <sys/param.h>

enum { ENTRY_SIZE = 8, ADDRESS_MASK = 0xFFFFFF, IMEM_MASK = 0xFFC };

/* Where a stopped debug build leaves its story in DMEM; each is a 32-bit word. */
#define BUNDLED_COMMAND_ADDRESS (RCPSIM_DMEM + 0xFA0u)
#define BUNDLED_COMMAND_W0 (RCPSIM_DMEM + 0xFA4u)
#define BUNDLED_LOG_END (RCPSIM_DMEM + 0xFF4u)

#define BUNDLED_CALL_DEPTH 18u
#define BUNDLED_SEGMENT_COUNT 16u

/* ucode/s2dex/memory.inc pins these. */
#define CALL_STACK (RCPSIM_DMEM + 0x138u)
#define CALL_BYTES_OFFSET 0x0DEu
#define SEGMENTS (RCPSIM_DMEM + 0x0F8u)

/* A capture may hold a bundled build from before the version text had a number. Its DMEM is laid
 * out otherwise. */
static bool has_known_dmem(const rcpsim_ucode_info_t *info)
{
    return info->bundled && strchr(info->version, '.');
}

/* The addresses of the commands that called the current list, outermost first. */
static size_t read_callers(const rcpsim_console_t *console, uint32_t calls[BUNDLED_CALL_DEPTH])
{
    uint32_t depth = rcpsim_console_dmem(console)[CALL_BYTES_OFFSET] / 4;
    if (depth > BUNDLED_CALL_DEPTH) {
        return 0;
    }
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t return_address = rcpsim_console_read32(console, CALL_STACK + 4 * i);
        calls[i] = (return_address - 8) & 0xFFFFFFu;
    }
    return depth;
}

static void read_segments(const rcpsim_console_t *console, uint32_t segments[BUNDLED_SEGMENT_COUNT])
{
    for (uint32_t i = 0; i < BUNDLED_SEGMENT_COUNT; i++) {
        segments[i] = rcpsim_console_read32(console, SEGMENTS + 4 * i);
    }
}

size_t rcpsim_log_length(const rcpsim_console_t *console, const rcpsim_task_t *task)
{
    uint32_t start = task ? task->data_size & ADDRESS_MASK : 0;
    uint32_t end = rcpsim_console_read32(console, BUNDLED_LOG_END) & ADDRESS_MASK;
    return start && start <= end && end <= RCPSIM_RDRAM_SIZE ? (end - start) / ENTRY_SIZE : 0;
}

static rcpsim_log_entry_t command_at(const rcpsim_console_t *console, uint32_t address)
{
    address &= ADDRESS_MASK;
    return (rcpsim_log_entry_t){address, rcpsim_console_read32(console, address),
                                rcpsim_console_read32(console, address + 4)};
}

bool rcpsim_log_entry(const rcpsim_console_t *console, const rcpsim_task_t *task, size_t index,
                      rcpsim_log_entry_t *entry)
{
    if (index >= rcpsim_log_length(console, task)) {
        return false;
    }
    uint32_t slot = (task->data_size & ADDRESS_MASK) + (uint32_t)index * ENTRY_SIZE;
    *entry = command_at(console, rcpsim_console_read32(console, slot));
    return true;
}

/* The conventions here are S2DEX's, so microcode that does not name itself is taken for that. */
static rcpsim_family_t running_family(const rcpsim_console_t *console)
{
    rcpsim_ucode_info_t info;
    rcpsim_ucode_identify(console, RCPSIM_DMEM, RCPSIM_SP_MEMORY_SIZE, &info);
    return info.family == RCPSIM_FAMILY_UNKNOWN ? RCPSIM_FAMILY_S2DEX : info.family;
}

static void print_command(FILE *stream, rcpsim_family_t family, const rcpsim_log_entry_t *entry)
{
    char text[RCPSIM_LIST_TEXT_SIZE];
    rcpsim_list_disassemble(family, entry->w0, entry->w1, text);
    fprintf(stream, "  0x%06X  %08X %08X  %s\n", entry->address, entry->w0, entry->w1, text);
}

void rcpsim_log_print(FILE *stream, const rcpsim_console_t *console, const rcpsim_task_t *task,
                      size_t count)
{
    size_t length = rcpsim_log_length(console, task);
    rcpsim_family_t family = running_family(console);
    rcpsim_log_entry_t entry;
    for (size_t i = count < length ? length - count : 0; rcpsim_log_entry(console, task, i, &entry);
         i++) {
        print_command(stream, family, &entry);
    }
}

/* The calls and segments in force at the last command, for a build whose DMEM we do not know. */
static void replay_log(const rcpsim_console_t *console, const rcpsim_task_t *task, size_t length,
                       rcpsim_list_command_t *state)
{
    rcpsim_family_t family = running_family(console);
    rcpsim_log_entry_t entry;
    for (size_t i = 0; i + 1 < length && rcpsim_log_entry(console, task, i, &entry); i++) {
        list_operation_t operation = list_operation(family, entry.w0);
        if (operation == LIST_CALL && state->depth < RCPSIM_LIST_DEPTH_MAX) {
            state->callers[state->depth++] = entry.address;
        } else if (operation == LIST_END && state->depth > 0) {
            state->depth--;
        } else if (operation == LIST_SEGMENT) {
            uint32_t segment = list_move_word_offset(family, entry.w0) / 4 % RCPSIM_SEGMENT_COUNT;
            state->segments[segment] = entry.w1;
            state->segments_set |= 1u << segment;
        } else if (operation == LIST_LOAD_UCODE && !list_is_second_generation(family)) {
            *state = (rcpsim_list_command_t){0};
        }
    }
}

static void read_command(const rcpsim_console_t *console, const rcpsim_task_t *task,
                         bool known_dmem, rcpsim_assertion_t *assertion)
{
    rcpsim_list_command_t *command = &assertion->command;
    rcpsim_log_entry_t entry =
        command_at(console, rcpsim_console_read32(console, BUNDLED_COMMAND_ADDRESS));
    /* Before the first command those words hold whatever DMEM did. */
    if (entry.address == 0 ||
        entry.w0 >> 24 != rcpsim_console_read32(console, BUNDLED_COMMAND_W0) >> 24) {
        return;
    }
    replay_log(console, task, assertion->log_length, command);
    if (known_dmem) {
        command->depth = (uint32_t)read_callers(console, command->callers);
        read_segments(console, command->segments);
    }
    command->index = assertion->log_length ? assertion->log_length - 1 : 0;
    command->address = entry.address;
    command->words[0] = entry.w0;
    command->words[1] = entry.w1;
    command->word_count = 2;
    command->family = running_family(console);
    command->name = rcpsim_list_command_name(command->family, entry.w0);
    command->name = command->name ? command->name : "unknown";
    if (known_dmem || assertion->log_length) {
        rcpsim_list_describe(console, command, assertion->command_text);
    } else { /* without the segments, what it points at cannot be found */
        rcpsim_list_disassemble(command->family, entry.w0, entry.w1, assertion->command_text);
    }
    assertion->has_command = true;
}

bool rcpsim_assertion_read(const rcpsim_console_t *console, const rcpsim_task_t *task,
                           const rcpsim_symbols_t *symbols, rcpsim_assertion_t *assertion)
{
    const uint32_t stopped = RCPSIM_SP_HALTED | RCPSIM_SP_BROKE | RCPSIM_SP_SIGNAL(7);
    if ((rcpsim_console_peek(console, RCPSIM_SP_STATUS) & stopped) != stopped) {
        return false;
    }
    memset(assertion, 0, sizeof *assertion);
    rcpsim_ucode_info_t info;
    rcpsim_ucode_identify(console, RCPSIM_DMEM, RCPSIM_SP_MEMORY_SIZE, &info);

    uint32_t marked_code = rcpsim_console_read32(console, RCPSIM_ASSERT_CODE);
    bool marked = marked_code >> 16 == RCPSIM_ASSERT_MARK;
    assertion->code = marked ? marked_code & 0xFFFF : 0;
    const rcpsim_ucode_assertion_t *known =
        info.bundled ? rcpsim_ucode_assertion(assertion->code) : NULL;
    if (known) {
        assertion->name = known->name;
        assertion->sentence = known->sentence;
    }

    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    uint32_t noted_pc = rcpsim_console_read32(console, RCPSIM_ASSERT_PC);
    bool noted = marked || (noted_pc && noted_pc % 4 == 0 && noted_pc < 2 * RCPSIM_SP_MEMORY_SIZE);
    uint32_t pc = IMEM_MASK & (noted ? noted_pc : report.rsp.pc);
    rcpsim_place_t *place = &assertion->place;
    rcpsim_symbols_locate(symbols, pc, rcpsim_console_code_origin(console, pc), place);
    assertion->source =
        place->file ? rcpsim_symbols_source(symbols, place->file, place->line) : NULL;

    size_t length = assertion->log_length = rcpsim_log_length(console, task);
    size_t count = MIN(length, RCPSIM_ASSERTION_RECENT_MAX);
    for (size_t i = 0; i < count; i++) {
        rcpsim_log_entry(console, task, length - count + i, &assertion->recent[i]);
    }
    assertion->recent_count = count;
    read_command(console, task, has_known_dmem(&info), assertion);
    return true;
}

static void print_check(FILE *stream, const rcpsim_assertion_t *assertion)
{
    const rcpsim_place_t *place = &assertion->place;
    if (assertion->name) {
        fprintf(stream, "Assertion %u (%s) failed: %s\n", assertion->code, assertion->name,
                assertion->sentence);
    } else if (assertion->code) {
        fprintf(stream, "Assertion %u failed\n", assertion->code);
    } else {
        fputs("An assertion failed\n", stream);
    }
    fprintf(stream, "Checked at IMEM 0x%03X", place->pc);
    if (place->function) {
        fprintf(stream, " in %s", place->function);
    }
    if (place->file) {
        fprintf(stream, ", %s:%u", place->file, place->line);
    }
    fputc('\n', stream);
    if (assertion->source) {
        fprintf(stream, "  %s\n", assertion->source + strspn(assertion->source, " \t"));
    }
}

static void print_offender(FILE *stream, const rcpsim_console_t *console,
                           const rcpsim_assertion_t *assertion)
{
    const rcpsim_list_command_t *command = &assertion->command;
    fprintf(stream, "Command at 0x%06X (%08X %08X):\n", command->address, command->words[0],
            command->words[1]);
    for (const char *line = assertion->command_text; *line;) {
        size_t length = strcspn(line, "\n");
        fprintf(stream, "  %.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    fputs(command->depth ? "Called from, innermost first:\n" : "In the task's outermost list\n",
          stream);
    for (uint32_t i = command->depth; i-- > 0;) {
        rcpsim_log_entry_t call = command_at(console, command->callers[i]);
        print_command(stream, command->family, &call);
    }
}

bool rcpsim_assertion_print(FILE *stream, const rcpsim_console_t *console,
                            const rcpsim_task_t *task, const rcpsim_symbols_t *symbols)
{
    rcpsim_assertion_t assertion;
    if (!rcpsim_assertion_read(console, task, symbols, &assertion)) {
        return false;
    }
    print_check(stream, &assertion);
    if (assertion.has_command) {
        print_offender(stream, console, &assertion);
    }
    if (assertion.recent_count > 0) {
        fprintf(stream, "Last %zu of %zu logged commands:\n", assertion.recent_count,
                assertion.log_length);
        rcpsim_log_print(stream, console, task, assertion.recent_count);
    } else if (assertion.has_command) {
        fputs("There is no log: the task's data_size gives its address\n", stream);
    }
    return true;
}
