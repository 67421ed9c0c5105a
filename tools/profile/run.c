#include "profile/run.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

profile_text_t profile_format(const char *format, ...)
{
    profile_text_t result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void *profile_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) {
        exit(cli_unusable("out of memory"));
    }
    return memory;
}

uint64_t profile_integer(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

const char *profile_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *profile_cause_words(rcpsim_cause_t cause)
{
    static const char *const words[RCPSIM_CAUSE_COUNT] = {
        "issued alone",     "paired",        "vector wait",     "load wait",
        "store after load", "branch bubble", "waiting for DMA", "waiting for the RDP",
        "loading overlays", "other waiting"};
    return words[cause];
}

const char *profile_rdp_cause_words(rcpsim_rdp_cause_t cause)
{
    static const char *const words[RCPSIM_RDP_CAUSE_COUNT] = {
        "drawing pixels", "waiting for memory", "loading textures", "syncs", "set-up"};
    return words[cause];
}

static uint64_t rsp_work(const rcpsim_report_t *report)
{
    return report->rsp.cycles - report->rsp.fifo_wait_cycles;
}

const char *profile_bottleneck(const profile_run_t *run)
{
    if (run->report.rdp.commands == 0 || run->report.rsp.instructions == 0) {
        return NULL;
    }
    return run->report.rdp.cycles > rsp_work(&run->report) ? "rdp" : "rsp";
}

bool profile_rdp_leads(const profile_run_t *run)
{
    const char *chip = profile_bottleneck(run);
    return chip ? strcmp(chip, "rdp") == 0 : run->report.rdp.commands > 0;
}

profile_text_t profile_verdict(const profile_run_t *run)
{
    const rcpsim_report_t *report = &run->report;
    const char *chip = profile_bottleneck(run);
    if (run->frames.count > 0) {
        return profile_format("%s", cli_frames_verdict(&run->frames).text);
    }
    if (!chip) {
        return (profile_text_t){""};
    }
    double rsp = cli_percent(rsp_work(report), report->cycles);
    double rdp = cli_percent(report->rdp.cycles, report->cycles);
    bool is_rdp = strcmp(chip, "rdp") == 0;
    if (rcpsim_job_kind(run->job) == RCPSIM_JOB_SCRIPT && rsp + rdp < 75) {
        return profile_format(
            "The RSP works for %.0f%% of the time and the RDP for %.0f%%. The rest "
            "is waiting for the CPU, as captured.",
            rsp, rdp);
    }
    bool take_turns = report->rsp.fifo_wait_cycles > report->cycles / 10 &&
                      report->rdp.starved_cycles > report->cycles / 10;
    return profile_format(
        "The %s is the bottleneck: it works for %.0f%% of the time, and the %s for %.0f%%.%s",
        is_rdp ? "RDP" : "RSP", is_rdp ? rdp : rsp, is_rdp ? "RSP" : "RDP", is_rdp ? rsp : rdp,
        take_turns ? "\nEach also waits for the other, which a larger FIFO may mend: try `rcpsim "
                     "fifo`."
                   : "");
}

profile_text_t profile_command_caveat(const profile_run_t *run)
{
    const rcpsim_tracker_summary_t *tracker = &run->profile->tracker;
    bool needs_none = tracker->dispatch_given ? strcmp(run->tracker.dispatch, "none") == 0
                                              : rcpsim_job_kind(run->job) == RCPSIM_JOB_CALL;
    if (run->report.rsp.instructions == 0 || (tracker->commands == 0 && needs_none)) {
        return (profile_text_t){""};
    }
    if (tracker->commands == 0 && tracker->dispatch_given) {
        return profile_format("No command was read at the --dispatch point.");
    }
    if (tracker->commands == 0) {
        return profile_format(
            "No command dispatch was found. If there is one, give it with --dispatch.");
    }
    profile_text_t family = {""};
    profile_text_t surprises = {""};
    profile_text_t inferred = {""};
    if (tracker->family == RCPSIM_FAMILY_UNKNOWN) {
        family = profile_format("\nCommands are read at 0x%03x, but of no known family: --family "
                                "names them.",
                                tracker->dispatch[0]);
    }
    if (tracker->surprises > 0) {
        surprises =
            profile_format("\nThe list went where no %s command leads %s times: is "
                           "--family right?",
                           rcpsim_family_name(tracker->family), cli_count(tracker->surprises).text);
    }
    if (tracker->inferred_rdp_commands > 0) {
        inferred = profile_format("\n%s of the RDP's %s commands may be counted with a neighbour "
                                  "of their list command.",
                                  cli_count(tracker->inferred_rdp_commands).text,
                                  cli_count(run->report.rdp.commands).text);
    }
    profile_text_t all = profile_format("%s%s%s", family.text, surprises.text, inferred.text);
    return profile_format("%s", all.text + (all.text[0] == '\n'));
}

const rcpsim_profile_command_t *profile_find_command(const rcpsim_profile_t *profile,
                                                     const char *name)
{
    for (uint32_t i = 0; name && i < profile->command_count; i++) {
        if (strcmp(profile->commands[i].name, name) == 0) {
            return &profile->commands[i];
        }
    }
    return NULL;
}

static bool is_named(const profile_run_t *run, uint32_t index, const char *label,
                     const rcpsim_place_t *found)
{
    const rcpsim_profile_instruction_t *own = &run->profile->instructions[index];
    if (found) {
        return own->place.overlay == found->overlay && own->place.pc == found->pc;
    }
    if (own->place.file && strcmp(label, profile_place_text(&own->place).text) == 0) {
        return true;
    }
    uint64_t address = 0;
    if (cli_parse_number(label, &address)) {
        uint64_t base = address - own->place.pc;
        return base == 0 || base == RCPSIM_SP_MEMORY_SIZE || base == RCPSIM_IMEM;
    }
    return run->profile->functions[own->function].first_instruction == index &&
           profile_function_is(run->profile, own->function, label);
}

uint32_t profile_find_instruction(const profile_run_t *run, const char *label)
{
    const rcpsim_profile_instruction_t *all = run->profile->instructions;
    rcpsim_place_t place;
    bool is_label = rcpsim_symbols_find_code(run->symbols, label, &place);
    uint32_t found = RCPSIM_NO_INDEX;
    for (uint32_t index = 0; index < run->profile->instruction_count; index++) {
        if (is_named(run, index, label, is_label ? &place : NULL) &&
            (found == RCPSIM_NO_INDEX ||
             all[index].cost.instructions > all[found].cost.instructions)) {
            found = index;
        }
    }
    return found;
}

uint32_t profile_branch_target(const rcpsim_profile_instruction_t *instruction)
{
    rcpsim_instruction_t decoded;
    rcpsim_rsp_fields_t fields;
    rcpsim_rsp_decode(instruction->word, &decoded);
    rcpsim_rsp_fields(instruction->word, instruction->place.pc, &fields);
    return decoded.branch && !decoded.indirect && !decoded.links
               ? (uint32_t)fields.immediate % RCPSIM_SP_MEMORY_SIZE
               : RCPSIM_NO_INDEX;
}

profile_text_t profile_cpu_function_name(const rcpsim_profile_cpu_function_t *function)
{
    return function->name ? profile_format("%s", function->name)
                          : profile_format("0x%08x-0x%08x", function->address,
                                           function->address + RCPSIM_CPU_STRETCH_BYTES - 1);
}

profile_text_t profile_function_name(const rcpsim_profile_t *profile, uint32_t function)
{
    const rcpsim_profile_function_t *own = &profile->functions[function];
    for (uint32_t index = 0; index < profile->function_count; index++) {
        const rcpsim_profile_function_t *other = &profile->functions[index];
        if (other->overlay != own->overlay && strcmp(other->name, own->name) == 0) {
            return profile_format("%s:%s", profile->overlays[own->overlay].name, own->name);
        }
    }
    return profile_format("%s", own->name);
}

bool profile_function_is(const rcpsim_profile_t *profile, uint32_t function, const char *name)
{
    const rcpsim_profile_function_t *own = &profile->functions[function];
    const char *overlay = profile->overlays[own->overlay].name;
    size_t length = strlen(overlay);
    bool qualified = strncmp(name, overlay, length) == 0 && name[length] == ':';
    return strcmp(name, own->name) == 0 || (qualified && strcmp(name + length + 1, own->name) == 0);
}

profile_text_t profile_place_text(const rcpsim_place_t *place)
{
    if (!place->file) {
        return profile_format("0x%03x", place->pc);
    }
    const char *slash = strrchr(place->file, '/');
    return profile_format("%s:%u", slash ? slash + 1 : place->file, place->line);
}

profile_text_t profile_address_text(const profile_run_t *run, uint32_t address)
{
    rcpsim_symbol_t symbol;
    if (address == RCPSIM_NO_INDEX) {
        return profile_format("(no list)");
    }
    if (address >= RCPSIM_DMEM || !rcpsim_symbols_at_rdram(run->symbols, address, &symbol)) {
        return profile_format("0x%06x", address);
    }
    return address == symbol.value ? profile_format("%s", symbol.name)
                                   : profile_format("%s+0x%x", symbol.name, address - symbol.value);
}

profile_text_t profile_disassembly(uint32_t word, uint32_t pc)
{
    profile_text_t result;
    rcpsim_rsp_disassemble(word, pc, result.text);
    return result;
}

profile_text_t profile_source_text(const rcpsim_symbols_t *symbols, const rcpsim_place_t *place)
{
    const char *source = rcpsim_symbols_source(symbols, place->file, place->line);
    profile_text_t result;
    size_t length = 0;
    for (; source && *source && length + 1 < sizeof result.text; source++) {
        bool blank = *source == ' ' || *source == '\t';
        if (!blank || (length > 0 && result.text[length - 1] != ' ')) {
            result.text[length++] = blank ? ' ' : *source;
        }
    }
    result.text[length] = '\0';
    return result;
}

/* With the name that the line at `place` gives it, if any. */
static profile_text_t register_text(const rcpsim_symbols_t *symbols, const rcpsim_place_t *place,
                                    uint32_t index)
{
    const char *alias = rcpsim_symbols_register_alias(symbols, place, index);
    const char *name = rcpsim_rsp_register_name(index);
    return alias ? profile_format("%s (%s)", alias, name) : profile_format("%s", name);
}

profile_text_t profile_wait_text(const rcpsim_symbols_t *symbols, rcpsim_cause_t cause,
                                 uint32_t wait_register, const rcpsim_place_t *waited_for,
                                 uint32_t its_word)
{
    bool is_store = cause == RCPSIM_CAUSE_STORE_AFTER_LOAD;
    if (!waited_for) {
        return profile_format(is_store ? "cannot issue two cycles after a load, once it has waited"
                                       : "waits for a load, within the wait for a vector register");
    }
    rcpsim_instruction_t other;
    rcpsim_rsp_decode(its_word, &other);
    if (is_store) {
        return profile_format("cannot issue two cycles after the %s at %s", other.mnemonic,
                              profile_place_text(waited_for).text);
    }
    return profile_format("waits for %s from the %s at %s",
                          register_text(symbols, waited_for, wait_register).text, other.mnemonic,
                          profile_place_text(waited_for).text);
}

profile_text_t profile_stall_text(const profile_run_t *run, const rcpsim_stall_t *stall)
{
    if (stall->instruction == RCPSIM_NO_INDEX) {
        return profile_wait_text(run->symbols, stall->cause, stall->wait_register, NULL, 0);
    }
    const rcpsim_profile_instruction_t *other = &run->profile->instructions[stall->instruction];
    return profile_wait_text(run->symbols, stall->cause, stall->wait_register, &other->place,
                             other->word);
}

profile_text_t profile_pairing_text(const rcpsim_symbols_t *symbols, rcpsim_pairing_t pairing,
                                    const rcpsim_place_t *first_place, uint32_t first,
                                    uint32_t second)
{
    rcpsim_instruction_t above;
    rcpsim_instruction_t own;
    rcpsim_rsp_decode(first, &above);
    rcpsim_rsp_decode(second, &own);
    uint32_t shared = above.vector_writes & (own.vector_reads | own.vector_writes);
    switch (above.vector_unit == own.vector_unit ? RCPSIM_UNPAIRED_SAME_UNIT : pairing) {
    case RCPSIM_UNPAIRED_DELAY_SLOT: return profile_format("not paired: it is in a delay slot");
    case RCPSIM_UNPAIRED_AFTER_SLOT:
        return profile_format("not paired: the %s before it is in a delay slot", above.mnemonic);
    case RCPSIM_UNPAIRED_ODD_TARGET:
        return profile_format("not paired: the %s before it is a branch target that is not 8-byte "
                              "aligned",
                              above.mnemonic);
    case RCPSIM_UNPAIRED_VECTOR_REGISTER:
        return profile_format(
            "not paired: the %s before it writes %s, which it uses", above.mnemonic,
            shared ? register_text(symbols, first_place, 32 + __builtin_ctz(shared)).text
                   : "a register");
    case RCPSIM_UNPAIRED_FLAG_REGISTER:
        return profile_format("not paired: the %s before it uses the same flag register",
                              above.mnemonic);
    case RCPSIM_UNPAIRED_FALSE_CONFLICT:
        return profile_format("not paired: a field that it ignores names a register that the %s "
                              "before it writes",
                              above.mnemonic);
    default: return (profile_text_t){""};
    }
}

static bool is_branch(const rcpsim_profile_instruction_t *instruction)
{
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(instruction->word, &decoded);
    return decoded.branch;
}

uint64_t profile_missed_pairs(const rcpsim_profile_t *profile, uint32_t instruction,
                              rcpsim_pairing_t pairing)
{
    const rcpsim_profile_instruction_t *own = &profile->instructions[instruction];
    if (instruction == 0 || own[-1].place.pc + 4 != own->place.pc ||
        !profile_pairing_text(NULL, pairing, &own[-1].place, own[-1].word, own->word).text[0]) {
        return 0;
    }
    uint64_t runs = own->pairing[pairing];
    if (pairing == RCPSIM_UNPAIRED_AFTER_SLOT) {
        /* Arriving by a taken branch, it did not follow the instruction above. */
        uint64_t arrivals = own->cost.by_cause[RCPSIM_CAUSE_BRANCH_BUBBLE];
        runs = instruction > 1 && is_branch(own - 2) && runs > arrivals ? runs - arrivals : 0;
    }
    /* Nothing is lost if either found another partner. */
    uint64_t alone = own->cost.by_cause[RCPSIM_CAUSE_ALONE];
    uint64_t alone_above = own[-1].cost.by_cause[RCPSIM_CAUSE_ALONE];
    runs = MIN(alone, runs);
    return MIN(alone_above, runs);
}

bool profile_next_unrun(const rcpsim_profile_t *profile, uint32_t *first, uint32_t *count)
{
    const rcpsim_profile_instruction_t *all = profile->instructions;
    for (uint32_t start = *first + *count; start < profile->instruction_count;) {
        uint32_t end = start;
        bool has_code = false;
        for (; end < profile->instruction_count && all[end].cost.instructions == 0 &&
               all[end].function == all[start].function;
             end++) {
            has_code |= all[end].word != 0;
        }
        if (has_code) {
            *first = start;
            *count = end - start;
            return true;
        }
        start = end > start ? end : start + 1;
    }
    return false;
}

static int compare_ranks(const void *left, const void *right)
{
    const profile_rank_t *a = left;
    const profile_rank_t *b = right;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    uint64_t a_place = (uint64_t)a->index << 32 | a->part;
    uint64_t b_place = (uint64_t)b->index << 32 | b->part;
    return (a_place > b_place) - (a_place < b_place);
}

void profile_rank(profile_rank_t *ranks, size_t count)
{
    qsort(ranks, count, sizeof *ranks, compare_ranks);
}
