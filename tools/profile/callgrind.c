/* The callgrind format. Each overlay is an object, which keeps shared addresses apart. */
#include "profile/exports.h"

#include <inttypes.h>
#include <string.h>

static const char *const EVENTS[RCPSIM_CAUSE_COUNT] = {
    "Alone",  "Paired",  "VectorWait", "LoadWait",    "StoreWait",
    "Bubble", "DmaWait", "FifoWait",   "OverlayLoad", "OtherWait"};

static void write_cost(FILE *stream, const rcpsim_cost_t *cost)
{
    fprintf(stream, " %" PRIu64 " %" PRIu64, cost->cycles, cost->instructions);
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        fprintf(stream, " %" PRIu64, cost->by_cause[cause]);
    }
    fputc('\n', stream);
}

static void write_position(FILE *stream, const rcpsim_place_t *place)
{
    fprintf(stream, "0x%x %u", RCPSIM_IMEM + place->pc, place->line);
}

static const char *file_of(const rcpsim_profile_instruction_t *instruction)
{
    return instruction->place.file ? instruction->place.file : "???";
}

static const char *home_of(const rcpsim_profile_t *profile, uint32_t function)
{
    return file_of(&profile->instructions[profile->functions[function].first_instruction]);
}

/* A name that starts with a number in brackets would be read as an abbreviation. */
static void write_name(FILE *stream, const char *key, const char *name)
{
    bool needs_guard = name[0] == '(' && name[1] >= '0' && name[1] <= '9';
    fprintf(stream, "%s=%s%s\n", key, needs_guard ? "./" : "", cli_safe(name).text);
}

static void write_call(FILE *stream, const rcpsim_profile_t *profile,
                       const rcpsim_profile_call_t *call)
{
    const rcpsim_profile_instruction_t *callee = &profile->instructions[call->to];
    write_name(stream, "cob", profile->overlays[callee->overlay].name);
    write_name(stream, "cfi", home_of(profile, callee->function));
    write_name(stream, "cfn", profile_function_name(profile, callee->function).text);
    fprintf(stream, "calls=%" PRIu64 " ", call->count);
    write_position(stream, &callee->place);
    fputc('\n', stream);
    write_position(stream, &profile->instructions[call->from].place);
    write_cost(stream, &call->cost);
}

static void write_function(FILE *stream, const rcpsim_profile_t *profile, uint32_t index,
                           uint32_t *next_call)
{
    const rcpsim_profile_function_t *function = &profile->functions[index];
    const char *home = home_of(profile, index);
    const char *file = home;
    fputc('\n', stream);
    write_name(stream, "ob", profile->overlays[function->overlay].name);
    write_name(stream, "fl", home);
    write_name(stream, "fn", profile_function_name(profile, index).text);
    for (uint32_t at = function->first_instruction;
         at < function->first_instruction + function->instruction_count; at++) {
        const rcpsim_profile_instruction_t *instruction = &profile->instructions[at];
        if (instruction->cost.instructions == 0 && instruction->cost.cycles == 0) {
            continue;
        }
        if (strcmp(file, file_of(instruction)) != 0) {
            file = file_of(instruction);
            write_name(stream, strcmp(file, home) == 0 ? "fe" : "fi", file);
        }
        write_position(stream, &instruction->place);
        write_cost(stream, &instruction->cost);
        for (; *next_call < profile->call_count && profile->calls[*next_call].from <= at;
             ++*next_call) {
            write_call(stream, profile, &profile->calls[*next_call]);
        }
    }
}

void profile_write_callgrind(FILE *stream, const profile_run_t *run)
{
    const rcpsim_profile_t *profile = run->profile;
    fprintf(stream, "# callgrind format\nversion: 1\ncreator: rcpsim %s\ncmd: %s\n",
            rcpsim_version(), cli_safe(rcpsim_job_name(run->job)).text);
    fputs("positions: instr line\nevent: Cycles : RSP cycles (62.5 MHz)\n", stream);
    for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        fprintf(stream, "event: %s : %s\n", EVENTS[cause], profile_cause_words(cause));
    }
    fputs("events: Cycles Instructions", stream);
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        fprintf(stream, " %s", EVENTS[cause]);
    }
    fputc('\n', stream);
    for (uint32_t index = 0, next_call = 0; index < profile->function_count; index++) {
        const rcpsim_cost_t *cost = &profile->functions[index].cost;
        if (cost->instructions > 0 || cost->cycles > 0) {
            write_function(stream, profile, index, &next_call);
        }
    }
    fputs("\ntotals:", stream);
    write_cost(stream, &profile->total);
}
