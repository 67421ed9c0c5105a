/* The places at which a user accepts a finding. */
#include "host/analysis/check/checker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The CPU's or the RSP's PC if there is one, else the address of the list's command or the RDP's.
 */
static uint32_t address_of(const rcpsim_site_t *site)
{
    if (site->has_cpu_pc) {
        return site->cpu_pc;
    }
    return site->has_pc ? site->pc : site->has_command ? site->command_address : site->rdp_address;
}

static bool has_place(const rcpsim_site_t *site)
{
    return site->has_pc || site->has_cpu_pc || site->has_command || site->has_rdp_command;
}

static bool is_number(const char *text, uint32_t value)
{
    char *end;
    unsigned long long number = strtoull(text, &end, text[0] == '0' && text[1] ? 16 : 10);
    return end != text && !*end && number == value;
}

static bool is_line(const char *text, const rcpsim_place_t *place)
{
    const char *colon = strrchr(text, ':');
    if (!colon || !place->file || !is_number(colon + 1, place->line)) {
        return false;
    }
    size_t length = colon - text, whole = strlen(place->file);
    return length <= whole && !strncmp(text, place->file + whole - length, length) &&
           (length == whole || place->file[whole - length - 1] == '/');
}

static bool is_in_code(const char *text, const rcpsim_place_t *place)
{
    size_t length = place->label ? strlen(place->label) : 0;
    if (length && !strncmp(text, place->label, length) &&
        (!text[length] ||
         (text[length] == '+' && is_number(text + length + 1, place->label_offset)))) {
        return true;
    }
    return (place->function && !strcmp(text, place->function)) || is_line(text, place);
}

bool check_is_accepted(const check_slot_t *slot, const rcpsim_site_t *site,
                       const rcpsim_place_t *place)
{
    for (size_t i = 0; i < slot->accepted_count; i++) {
        const char *text = slot->accepted[i];
        if (has_place(site) ? is_number(text, address_of(site)) || is_in_code(text, place)
                            : !strcmp(text, "run")) {
            return true;
        }
    }
    return false;
}

void check_name_place(rcpsim_finding_t *finding)
{
    const char *name = finding->check->name;
    const rcpsim_place_t *place = &finding->place;
    char *text = finding->accept;
    const int size = sizeof finding->accept;
    if (!has_place(&finding->site)) {
        snprintf(text, size, "%s@run", name);
    } else if (!place->label || snprintf(text, size, "%s@%s+0x%X", name, place->label,
                                         place->label_offset) >= size) {
        snprintf(text, size, "%s@0x%03X", name, address_of(&finding->site));
    }
}
