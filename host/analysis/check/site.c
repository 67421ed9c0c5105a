/* Says where something happened. */
#include "host/analysis/check/checker.h"

#include <rcpsim/cpu.h>

#include <stdio.h>
#include <string.h>

static void add_command(rcpsim_site_t *site, const rcpsim_list_command_t *command)
{
    if (command) {
        site->has_command = true;
        site->command_address = command->address;
        site->command = (uint64_t)command->words[0] << 32 | command->words[1];
        site->command_index = command->index;
        site->command_name = command->name;
        site->caller_count = command->depth;
        memcpy(site->callers, command->callers, sizeof site->callers);
    }
}

rcpsim_site_t check_rsp_site(const check_context_t *context, uint64_t cycle, uint32_t pc)
{
    rcpsim_site_t site = {.cycle = cycle,
                          .has_pc = true,
                          .pc = pc,
                          .code_origin = rcpsim_console_code_origin(context->console, pc)};
    add_command(&site, rcpsim_tracker_current(context->checker->tracker));
    return site;
}

rcpsim_site_t check_rdp_site(const check_context_t *context, const rcpsim_event_t *event)
{
    uint32_t address = event->command.address;
    rcpsim_site_t site = {
        .cycle = event->cycle,
        .has_rdp_command = true,
        .rdp_address =
            event->command.from_dmem ? RCPSIM_DMEM + address % RCPSIM_SP_MEMORY_SIZE : address,
        .rdp_command = event->command.words[0],
    };
    add_command(&site, rcpsim_tracker_producer(context->checker->tracker));
    return site;
}

rcpsim_site_t check_host_site(const check_context_t *context, uint64_t cycle)
{
    return check_is_rom(context) ? check_cpu_site(cycle, rcpsim_console_cpu_pc(context->console))
                                 : (rcpsim_site_t){.cycle = cycle};
}

static rcpsim_tracker_summary_t summary_of(const check_context_t *context)
{
    rcpsim_tracker_summary_t summary;
    rcpsim_tracker_summary(context->checker->tracker, &summary);
    return summary;
}

bool check_calls_are_known(const check_context_t *context)
{
    rcpsim_tracker_summary_t summary = summary_of(context);
    return summary.family != RCPSIM_FAMILY_UNKNOWN &&
           summary.surprises == context->checker->earlier_surprises;
}

uint64_t check_commands_so_far(const check_context_t *context)
{
    return summary_of(context).commands;
}

rcpsim_family_t check_family(const check_context_t *context)
{
    const rcpsim_list_command_t *command = check_current_command(context);
    return command ? command->family : summary_of(context).family;
}

const rcpsim_list_command_t *check_current_command(const check_context_t *context)
{
    return rcpsim_tracker_current(context->checker->tracker);
}

check_context_t *check_context_of(rcpsim_checker_t *checker, const check_group_t *group)
{
    check_context_t *context = checker->contexts;
    while (context->group != group) {
        context++;
    }
    return context;
}

rcpsim_site_t check_list_site(const rcpsim_list_command_t *command)
{
    rcpsim_site_t site = {.cycle = command->cycle};
    add_command(&site, command);
    return site;
}

check_text_t check_sp_address(const check_context_t *context, uint32_t offset)
{
    check_text_t name;
    rcpsim_symbol_t symbol;
    if (offset >= RCPSIM_SP_MEMORY_SIZE) {
        snprintf(name.text, sizeof name.text, "IMEM 0x%03X", offset % RCPSIM_SP_MEMORY_SIZE);
    } else if (!rcpsim_symbols_at_dmem(check_symbols(context), offset, &symbol)) {
        snprintf(name.text, sizeof name.text, "DMEM 0x%03X", offset);
    } else if (symbol.value == offset) {
        snprintf(name.text, sizeof name.text, "DMEM 0x%03X (%.60s)", offset, symbol.name);
    } else {
        snprintf(name.text, sizeof name.text, "DMEM 0x%03X (%.60s+0x%X)", offset, symbol.name,
                 offset - symbol.value);
    }
    return name;
}

check_text_t check_rdram_address(const check_context_t *context, uint32_t address)
{
    check_text_t name;
    rcpsim_symbol_t symbol;
    if (rcpsim_symbols_at_rdram(check_symbols(context), address, &symbol)) {
        snprintf(name.text, sizeof name.text, "0x%06X (%.60s+0x%X)", address, symbol.name,
                 address - symbol.value);
    } else {
        snprintf(name.text, sizeof name.text, "0x%06X", address);
    }
    return name;
}
