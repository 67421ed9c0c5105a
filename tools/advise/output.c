#include "advise/output.h"

#include "cli/cli.h"

#include <sys/param.h>

#define COMMANDS_PRINTED 3u

/* "symbol+0x10", or nothing. */
static cli_text_t symbol_at(const rcpsim_job_t *job, uint32_t address)
{
    cli_text_t text = {""};
    rcpsim_symbol_t symbol;
    if (rcpsim_symbols_at_rdram(rcpsim_job_symbols(job), address, &symbol)) {
        snprintf(text.text, sizeof text.text, "%.1000s+0x%x", symbol.name, address - symbol.value);
    }
    return text;
}

static void print_saving(const rcpsim_advice_list_t *list, const rcpsim_saving_t *saving)
{
    uint64_t cycles = MAX(saving->cycles, 0);
    if (cycles) {
        printf("%s cycles (%.1f%%)", cli_count(cycles).text, cli_percent(cycles, list->cycles));
    } else {
        fputs("no time yet", stdout);
    }
    if (saving->rdp_cycles > saving->cycles + saving->rdp_cycles / 10) {
        printf(", though the RDP works %s fewer", cli_count(saving->rdp_cycles).text);
    }
    if (saving->pixels_changed) {
        printf("; %s pixels change\n", cli_count(saving->pixels_changed).text);
    } else if (saving->coverage_changed) {
        printf(
            "; no colour changes, but the coverage of %s pixels does, which video's antialiasing "
            "reads\n",
            cli_count(saving->coverage_changed).text);
    } else {
        puts("; the picture stays the same");
    }
}

static void print_commands(const rcpsim_job_t *job, const rcpsim_advice_t *advice)
{
    for (uint32_t i = 0; i < MIN(advice->command_count, COMMANDS_PRINTED); i++) {
        const rcpsim_advised_command_t *command = &advice->commands[i];
        cli_text_t symbol = symbol_at(job, command->address);
        printf("     0x%06X  %s%s%s\n", command->address, cli_safe(command->name).text,
               symbol.text[0] ? " in " : "", cli_safe(symbol.text).text);
    }
    if (advice->command_count > COMMANDS_PRINTED) {
        printf("     and %s more\n", cli_count(advice->command_count - COMMANDS_PRINTED).text);
    }
}

void advise_print(const rcpsim_job_t *job, const rcpsim_advice_list_t *list)
{
    printf("%s: ", cli_safe(rcpsim_job_name(job)).text);
    if (!list->rdp_cycles && !list->count) {
        puts("the RDP finishes no picture here, so there is nothing to advise on.\n");
        return;
    }
    if (list->frame) {
        printf("the costliest picture, begun in frame %u, takes ", list->frame);
    } else {
        fputs(list->one_picture ? "the costliest picture takes " : "it takes ", stdout);
    }
    printf("%s cycles, and the RDP works for %s.\n", cli_count(list->cycles).text,
           cli_count(list->rdp_cycles).text);
    if (list->rdp_cycles < list->cycles * 3 / 4) {
        puts("So it often waits for commands: `rcpsim profile` says where the rest of the time "
             "goes.");
    }
    putchar('\n');

    size_t keeping_picture = 0;
    for (size_t i = 0; i < list->count; i++) {
        const rcpsim_advice_t *advice = &list->items[i];
        printf("%zu. %s: saves ", i + 1, advice->kind);
        print_saving(list, &advice->saves);
        printf("   %s\n", advice->message);
        print_commands(job, advice);
        printf("   %s\n\n", advice->instead);
        keeping_picture += !advice->saves.pixels_changed;
    }
    if (keeping_picture > 1) {
        fputs("Together, those that keep the picture save ", stdout);
        print_saving(list, &list->together);
    }
    puts(list->count
             ? "Each was measured on this picture alone: another may need what this one does not.\n"
             : "No change that was tried saves half a percent.\n");
}

static json_t *saving_json(const rcpsim_saving_t *saving)
{
    return json_pack("{sI sI sI sI}", "saves_cycles", (json_int_t)saving->cycles,
                     "saves_rdp_cycles", (json_int_t)saving->rdp_cycles, "pixels_changed",
                     (json_int_t)saving->pixels_changed, "coverage_changed",
                     (json_int_t)saving->coverage_changed);
}

static json_t *advice_json(const rcpsim_job_t *job, const rcpsim_advice_t *advice)
{
    json_t *object = json_pack("{ss ss ss}", "kind", advice->kind, "message", advice->message,
                               "instead", advice->instead);
    json_object_update_new(object, saving_json(&advice->saves));
    json_t *commands = json_array();
    for (uint32_t i = 0; i < MIN(advice->command_count, RCPSIM_ADVICE_COMMANDS_MAX); i++) {
        const rcpsim_advised_command_t *command = &advice->commands[i];
        cli_text_t symbol = symbol_at(job, command->address);
        json_array_append_new(commands,
                              json_pack("{sI so so sI}", "address", (json_int_t)command->address,
                                        "name", cli_json_text(command->name), "symbol",
                                        cli_json_text(symbol.text[0] ? symbol.text : NULL), "count",
                                        (json_int_t)command->count));
    }
    json_object_set_new(object, "command_address",
                        advice->command_count ? json_integer(advice->commands[0].address)
                                              : json_null());
    cli_json_set_integer(object, "command_count", advice->command_count);
    json_object_set_new(object, "commands", commands);
    return object;
}

void advise_add_json(const rcpsim_job_t *job, const rcpsim_advice_list_t *list, json_t *report)
{
    json_t *items = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(items, advice_json(job, &list->items[i]));
    }
    json_object_set_new(report, "advice", items);
    json_object_set_new(report, "advised",
                        json_pack("{sI sI so so}", "cycles", (json_int_t)list->cycles, "rdp_cycles",
                                  (json_int_t)list->rdp_cycles, "frame",
                                  list->frame ? json_integer(list->frame) : json_null(), "together",
                                  saving_json(&list->together)));
}
