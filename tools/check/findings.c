#include "check/findings.h"

#include "cli/cli.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/try.h>

#include <inttypes.h>
#include <string.h>

static void print_list_address(const rcpsim_symbols_t *symbols, uint32_t address)
{
    rcpsim_symbol_t symbol;
    printf("0x%06X", address);
    if (rcpsim_symbols_at_rdram(symbols, address, &symbol)) {
        printf(" (%s+0x%X)", cli_safe(symbol.name).text, address - symbol.value);
    }
}

static void print_code(const rcpsim_symbols_t *symbols, const rcpsim_site_t *site,
                       const rcpsim_place_t *place)
{
    printf(site->has_pc ? "    PC 0x%03X" : "    CPU 0x%08X",
           site->has_pc ? place->pc : site->cpu_pc);
    if (place->label) {
        printf(" in %s+0x%X", cli_safe(place->label).text, place->label_offset);
    }
    if (place->file) {
        printf(", %s:%u", place->file, place->line);
    }
    const char *source = rcpsim_symbols_source(symbols, place->file, place->line);
    if (source) {
        printf("\n        %s", cli_safe(source + strspn(source, " \t")).text);
    }
    putchar('\n');
}

static void print_site(const rcpsim_symbols_t *symbols, const char *event,
                       const rcpsim_site_t *site, const rcpsim_place_t *place)
{
    printf("  %s%sat cycle %s\n", event, *event ? " " : "", cli_count(site->cycle).text);
    if (site->has_pc || site->has_cpu_pc) {
        print_code(symbols, site, place);
    }
    if (site->has_rdp_command) {
        printf("    RDP command %s (%016" PRIX64 ") at 0x%06X\n",
               rcpsim_rdp_command_name(site->rdp_command), site->rdp_command, site->rdp_address);
    }
    if (site->has_command) {
        printf("    list command %s (%016" PRIX64 ") at ", site->command_name, site->command);
        print_list_address(symbols, site->command_address);
        for (uint32_t i = site->caller_count; i-- > 0;) {
            fputs("\n      called from ", stdout);
            print_list_address(symbols, site->callers[i]);
        }
        putchar('\n');
    }
}

static void print_finding(const rcpsim_symbols_t *symbols, const rcpsim_finding_t *finding)
{
    const rcpsim_site_t *site = &finding->site;
    printf("%s: %s: %s.\n", rcpsim_severity_name(finding->severity), finding->check->name,
           cli_safe(finding->message).text);
    char frame[32] = "";
    if (finding->frame) {
        snprintf(frame, sizeof frame, "in frame %u,", finding->frame);
    }
    if (*frame || site->has_pc || site->has_command || site->has_rdp_command) {
        print_site(symbols, frame, site, &finding->place);
    }
    if (finding->earlier_event) {
        print_site(symbols, finding->earlier_event, &finding->earlier, &finding->earlier_place);
    }
    if (finding->count > 1 && *finding->reproduce) {
        printf("  in %s runs\n", cli_count(finding->count).text);
    } else if (finding->count > 1) {
        printf("  %s times, the last at cycle %s\n", cli_count(finding->count).text,
               cli_count(finding->last_cycle).text);
    }
    if (finding->spoiled_pixels) {
        printf("  spoils %s pixels in all\n", cli_count(finding->spoiled_pixels).text);
    }
    if (finding->wasted_cycles) {
        printf("  costs %s cycles in all\n", cli_count(finding->wasted_cycles).text);
    }
    for (uint32_t i = 0; i < finding->consequence_count; i++) {
        const rcpsim_consequence_t *consequence = &finding->consequences[i];
        printf("%s%s", i ? ", " : "  it leads to ", consequence->check->name);
        if (consequence->count > 1) {
            printf(" (%s times)", cli_count(consequence->count).text);
        }
    }
    printf("%s  %s\n", finding->consequence_count ? "\n" : "", finding->advice);
    if (finding->severity == RCPSIM_SEVERITY_ERROR) {
        printf("  If it is meant: --accept %s\n", cli_safe(finding->accept).text);
    }
    putchar('\n');
}

void findings_print(const rcpsim_checker_t *checker, const rcpsim_symbols_t *symbols)
{
    /* The gravest come last, where the eye falls. */
    for (rcpsim_severity_t severity = RCPSIM_SEVERITY_HINT; severity <= RCPSIM_SEVERITY_ERROR;
         severity++) {
        const rcpsim_finding_t *finding;
        for (size_t i = 0; (finding = rcpsim_checker_finding(checker, i)); i++) {
            if (finding->severity == severity) {
                print_finding(symbols, finding);
            }
        }
    }
}

static void add_site(json_t *object, const rcpsim_site_t *site, const rcpsim_place_t *place)
{
    cli_json_set_integer(object, "cycle", site->cycle);
    if (site->has_pc) {
        cli_json_set_integer(object, "pc", site->pc);
    }
    if (site->has_cpu_pc) {
        cli_json_set_integer(object, "cpu_pc", site->cpu_pc);
    }
    if (place->overlay_name) {
        json_object_set_new(object, "overlay", cli_json_text(place->overlay_name));
    }
    if (place->function) {
        json_object_set_new(object, "function", cli_json_text(place->function));
    }
    if (place->file) {
        json_object_set_new(object, "source", json_sprintf("%s:%u", place->file, place->line));
    }
    if (site->has_command) {
        json_t *chain = json_array();
        for (uint32_t i = 0; i < site->caller_count; i++) {
            json_array_append_new(chain, json_integer(site->callers[i]));
        }
        json_object_set_new(object, "command", cli_json_text(site->command_name));
        cli_json_set_integer(object, "command_address", site->command_address);
        json_object_set_new(object, "call_chain", chain);
    }
    if (site->has_rdp_command) {
        json_object_set_new(object, "rdp_command",
                            json_string(rcpsim_rdp_command_name(site->rdp_command)));
        cli_json_set_integer(object, "rdp_address", site->rdp_address);
        /* With no display list, the RDP's command is the one that the user wrote. */
        if (!site->has_command) {
            cli_json_set_integer(object, "command_address", site->rdp_address);
        }
    }
}

static json_t *finding_json(const rcpsim_finding_t *finding)
{
    json_t *object = json_pack("{ss ss so}", "check", finding->check->name, "severity",
                               rcpsim_severity_name(finding->severity), "message",
                               cli_json_text(finding->message));
    add_site(object, &finding->site, &finding->place);
    if (finding->earlier_event) {
        json_t *earlier = json_pack("{ss}", "event", finding->earlier_event);
        add_site(earlier, &finding->earlier, &finding->earlier_place);
        json_object_set_new(object, "earlier", earlier);
    }
    if (finding->frame) {
        cli_json_set_integer(object, "frame", finding->frame);
    }
    cli_json_set_integer(object, "count", finding->count);
    cli_json_set_integer(object, "last_cycle", finding->last_cycle);
    if (strcmp(finding->check->name, "missing-sync") == 0) {
        cli_json_set_integer(object, "spoiled_pixels", finding->spoiled_pixels);
    }
    if (finding->wasted_cycles) {
        cli_json_set_integer(object, "wasted_cycles", finding->wasted_cycles);
    }
    if (finding->has_slack) {
        cli_json_set_integer(object, "slack_cycles", finding->slack_cycles);
    }
    if (finding->consequence_count) {
        json_t *consequences = json_object();
        for (uint32_t i = 0; i < finding->consequence_count; i++) {
            cli_json_set_integer(consequences, finding->consequences[i].check->name,
                                 finding->consequences[i].count);
        }
        json_object_set_new(object, "leads_to", consequences);
    }
    json_object_set_new(object, "accept", cli_json_text(finding->accept));
    if (*finding->reproduce) {
        json_object_set_new(object, "reproduce", json_string(finding->reproduce));
    }
    json_object_set_new(object, "advice", json_string(finding->advice));
    return object;
}

json_t *findings_json(const rcpsim_checker_t *checker)
{
    json_t *array = json_array();
    const rcpsim_finding_t *finding;
    for (size_t i = 0; (finding = rcpsim_checker_finding(checker, i)); i++) {
        json_array_append_new(array, finding_json(finding));
    }
    return array;
}

/* A report from before there was an "accept" key has the same places as numbers. */
static bool accept_one(rcpsim_checker_t *checker, const json_t *finding)
{
    const char *check = json_string_value(json_object_get(finding, "check"));
    const char *accept = json_string_value(json_object_get(finding, "accept"));
    const json_t *address = json_object_get(finding, "pc");
    address = address ? address : json_object_get(finding, "command_address");
    char text[RCPSIM_FINDING_TEXT_SIZE];
    snprintf(text, sizeof text, address ? "%s@%" JSON_INTEGER_FORMAT : "%s@run", check ? check : "",
             json_integer_value(address));
    return rcpsim_checker_accept(checker, accept ? accept : text, NULL) == RCPSIM_OK;
}

rcpsim_result_t findings_accept_saved(rcpsim_checker_t *checker, const char *path,
                                      rcpsim_error_t *error)
{
    json_t *report;
    TRY(cli_json_load(path, &report, error));
    const json_t *findings = json_object_get(report, "findings");
    bool sound = json_is_array(findings);
    for (size_t i = 0; sound && i < json_array_size(findings); i++) {
        sound = accept_one(checker, json_array_get(findings, i));
    }
    json_decref(report);
    return sound ? RCPSIM_OK
                 : rcpsim_fail(error, RCPSIM_ERROR_FORMAT,
                               "%s: not a report from `rcpsim check --json`", path);
}

void findings_print_catalogue(void)
{
    const rcpsim_check_t *check;
    for (size_t i = 0; (check = rcpsim_check_at(i)); i++) {
        printf("%-29s %-8s %s\n", check->name, rcpsim_severity_name(check->severity),
               check->summary);
    }
}

json_t *findings_catalogue_json(void)
{
    json_t *array = json_array();
    const rcpsim_check_t *check;
    for (size_t i = 0; (check = rcpsim_check_at(i)); i++) {
        json_array_append_new(array, json_pack("{ss ss ss ss}", "check", check->name, "severity",
                                               rcpsim_severity_name(check->severity), "summary",
                                               check->summary, "advice", check->advice));
    }
    return array;
}
