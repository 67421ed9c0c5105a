#include "cli/report.h"

#include "cli/bus.h"
#include "cli/cli.h"

static json_t *range_json(rcpsim_range_t range)
{
    return json_pack("[II]", (json_int_t)range.least, (json_int_t)range.most);
}

static json_t *rsp_json(const rcpsim_report_t *report)
{
    return json_pack("{sI sI sI sI sI sI si}", "cycles", (json_int_t)report->rsp.cycles,
                     "instructions", (json_int_t)report->rsp.instructions, "fifo_wait_cycles",
                     (json_int_t)report->rsp.fifo_wait_cycles, "dma_wait_cycles",
                     (json_int_t)report->rsp.dma_wait_cycles, "dma_transfers",
                     (json_int_t)report->rsp.dma_transfers, "dma_bytes",
                     (json_int_t)report->rsp.dma_bytes, "pc", (int)report->rsp.pc);
}

static json_t *rdp_json(const rcpsim_report_t *report)
{
    json_t *by_cause = json_object();
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        cli_json_set_integer(by_cause, rcpsim_rdp_cause_name(cause), report->rdp.by_cause[cause]);
    }
    return json_pack("{sI so so sI sI sI sI}", "cycles", (json_int_t)report->rdp.cycles,
                     "cycles_range", range_json(report->rdp.cycles_range), "by_cause", by_cause,
                     "starved_cycles", (json_int_t)report->rdp.starved_cycles, "assumed_cycles",
                     (json_int_t)report->rdp.assumed_cycles, "commands",
                     (json_int_t)report->rdp.commands, "pixels", (json_int_t)report->rdp.pixels);
}

static json_t *fifo_json(const rcpsim_report_t *report)
{
    return json_pack("{sI sI sI sI}", "size", (json_int_t)report->fifo.size, "high_water",
                     (json_int_t)report->fifo.high_water, "bytes", (json_int_t)report->fifo.bytes,
                     "wraps", (json_int_t)report->fifo.wraps);
}

json_t *cli_report_json(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    json_t *object =
        json_pack("{si ss sI ss so so so}", "version", CLI_JSON_VERSION, "status",
                  rcpsim_status_name(report.status), "cycles", (json_int_t)report.cycles, "timing",
                  rcpsim_timing_model_name(rcpsim_console_settings(console)->timing.model), "rsp",
                  rsp_json(&report), "rdp", rdp_json(&report), "fifo", fifo_json(&report));
    json_object_set_new(object, "cycles_range", range_json(report.cycles_range));
    json_object_set_new(object, "bus", cli_bus_json(console));
    if (rcpsim_job_caveat(job)) {
        json_object_set_new(object, "caveat", json_string(rcpsim_job_caveat(job)));
    }
    if (report.status != RCPSIM_DONE) {
        json_object_set_new(object, "stop", cli_stop_json(job, console));
    }
    return object;
}

static void print_cycles(const char *name, uint64_t cycles)
{
    printf("%-26s%13s cycles %7.1f%% of a 60 Hz frame\n", name, cli_count(cycles).text,
           cli_percent(cycles, RCPSIM_FRAME_CYCLES));
}

static void print_part(const char *name, uint64_t count)
{
    printf("  %-24s%13s\n", name, cli_count(count).text);
}

static void print_rdp(const rcpsim_report_t *report)
{
    static const char *const causes[RCPSIM_RDP_CAUSE_COUNT] = {
        "drawing pixels", "waiting for memory", "loading textures", "syncs", "set-up"};
    print_cycles("RDP", report->rdp.cycles);
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        print_part(causes[cause], report->rdp.by_cause[cause]);
    }
    printf("  %s commands, %s pixels; starved of commands for %s more cycles\n",
           cli_count(report->rdp.commands).text, cli_count(report->rdp.pixels).text,
           cli_count(report->rdp.starved_cycles).text);
}

void cli_print_report(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    printf("%s: %s\n\n", cli_safe(rcpsim_job_name(job)).text, rcpsim_status_name(report.status));
    print_cycles("Total", report.cycles);
    if (report.rsp.instructions > 0) {
        print_cycles("RSP", report.rsp.cycles);
        print_part("waiting on the FIFO", report.rsp.fifo_wait_cycles);
        print_part("waiting for DMA", report.rsp.dma_wait_cycles);
        printf("  %s instructions, %s DMA transfers\n", cli_count(report.rsp.instructions).text,
               cli_count(report.rsp.dma_transfers).text);
    }
    if (report.rdp.commands > 0) {
        print_rdp(&report);
    }
    if (report.fifo.size > 0) {
        printf("%-26s%13s bytes  %7.1f%% of its %s (0x%x)\n", "FIFO high-water mark",
               cli_count(report.fifo.high_water).text,
               cli_percent(report.fifo.high_water, report.fifo.size),
               cli_count(report.fifo.size).text, report.fifo.size);
        printf("  %s bytes sent, %s wraps\n", cli_count(report.fifo.bytes).text,
               cli_count(report.fifo.wraps).text);
    }
    cli_print_bus(console);
    putchar('\n');
    cli_print_input_caveat(stdout, job);
    cli_print_timing_caveat(console);
}

void cli_print_input_caveat(FILE *stream, const rcpsim_job_t *job)
{
    if (rcpsim_job_caveat(job)) {
        fprintf(stream, "Warning: %s: %s\n", cli_safe(rcpsim_job_name(job)).text,
                rcpsim_job_caveat(job));
    }
}

static bool video_was_on(const rcpsim_console_t *console)
{
    rcpsim_bus_report_t bus;
    rcpsim_console_bus_report(console, &bus);
    return rcpsim_console_settings(console)->timing.model == RCPSIM_TIMING_VIDEO ||
           bus.banks[0][RCPSIM_BUS_REFRESH].held > 0;
}

void cli_print_timing_caveat(const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    rcpsim_timing_model_t model = rcpsim_console_settings(console)->timing.model;
    fputs("Cycles are RCP cycles (62.5 MHz). ", stdout);
    if (model == RCPSIM_TIMING_IDEAL) {
        puts("Ideal timing: the RDP takes no time and DMA has no set-up,\n"
             "so a console is slower.");
        return;
    }
    printf("The RSP pipeline is cycle-exact; DMA and RDP times\nare fitted models, video %s.",
           video_was_on(console) ? "on" : "off");
    if (report.rdp.assumed_cycles > report.rdp.cycles / 2) {
        printf(" Most of this RDP time (%.0f%%) rests on assumed constants.",
               cli_percent(report.rdp.assumed_cycles, report.rdp.cycles));
    }
    printf("\nOver the constants' plausible ranges: %s to %s cycles in all",
           cli_count(report.cycles_range.least).text, cli_count(report.cycles_range.most).text);
    if (report.rdp.commands > 0) {
        printf(", RDP %s to %s", cli_count(report.rdp.cycles_range.least).text,
               cli_count(report.rdp.cycles_range.most).text);
    }
    puts(report.cpu.instructions > 0
             ? ",\nthough the program's waits for video may hide the difference or round it up."
             : ".");
    if (report.rdp.by_cause[RCPSIM_RDP_LOADS] > report.rdp.cycles / 10) {
        puts("Loads and command fetch follow the only measurement, which its author withdrew.");
    }
}
