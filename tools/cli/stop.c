/* Explains a run that did not finish. */
#include "cli/cli.h"
#include "cli/report.h"

#include <rcpsim/check.h>
#include <rcpsim/disasm.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static rcpsim_place_t rsp_place(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                uint32_t pc)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate(rcpsim_job_symbols(job), pc, rcpsim_console_code_origin(console, pc),
                          &place);
    return place;
}

static void describe_place(FILE *text, const rcpsim_job_t *job, const rcpsim_console_t *console,
                           uint32_t pc)
{
    rcpsim_place_t place = rsp_place(job, console, pc);
    fprintf(text, "  at PC 0x%03x", pc);
    if (place.function) {
        fprintf(text, " in %s+0x%x", place.function, place.function_offset);
    }
    if (place.file) {
        fprintf(text, ", %s:%u", place.file, place.line);
    }
    char instruction[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(rcpsim_console_read32(console, RCPSIM_IMEM + pc), pc, instruction);
    const char *source = rcpsim_symbols_source(rcpsim_job_symbols(job), place.file, place.line);
    fprintf(text, "\n      %s\n", source ? source + strspn(source, " \t") : instruction);
}

static void describe_dpc(FILE *text, const rcpsim_console_t *console, const rcpsim_report_t *report)
{
    uint32_t status = rcpsim_console_peek(console, RCPSIM_DPC_STATUS);
    fputc(' ', text);
    for (rcpsim_register_t index = RCPSIM_DPC_START; index <= RCPSIM_DPC_STATUS; index++) {
        fprintf(text, " %s 0x%x", rcpsim_register_name(index), rcpsim_console_peek(console, index));
    }
    fprintf(text, "%s%s%s\n", status & RCPSIM_DPC_START_VALID ? " START_VALID" : "",
            status & RCPSIM_DPC_END_VALID ? " END_VALID" : "",
            status & RCPSIM_DPC_FROZEN ? " FREEZE" : "");
    if (report->fifo.size > 0) {
        fprintf(text, "  the FIFO is 0x%x bytes, from 0x%x to 0x%x\n", report->fifo.size,
                report->fifo.start, report->fifo.start + report->fifo.size);
    }
}

static void describe_deadlock(FILE *text, const rcpsim_job_t *job, const rcpsim_console_t *console,
                              const rcpsim_report_t *report)
{
    fprintf(text, "Deadlock at cycle %s: ", cli_count(report->cycles).text);
    if (rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        fputs("the RDP is frozen with commands left, and the RSP has halted.\n", text);
    } else {
        const char *joint = "the RSP polls ";
        for (rcpsim_register_t index = 0; index < RCPSIM_REGISTER_COUNT; index++) {
            if (report->rsp.polled_registers >> index & 1) {
                fprintf(text, "%s%s", joint, rcpsim_register_name(index));
                joint = " and ";
            }
        }
        fputs(", which nothing will change.\n", text);
        describe_place(text, job, console, report->rsp.pc);
    }
    if (report->rsp.polled_registers >> RCPSIM_SP_STATUS & 1) {
        fprintf(text, "  SP_STATUS 0x%x\n", rcpsim_console_peek(console, RCPSIM_SP_STATUS));
    }
    describe_dpc(text, console, report);
}

static void describe_hang(FILE *text, const rcpsim_report_t *report)
{
    fprintf(text, "The RDP hangs on %s (0x%016" PRIx64 ") at 0x%x:\n  %s\n",
            rcpsim_rdp_command_name(report->rdp.hang_command), report->rdp.hang_command,
            report->rdp.hang_address, report->rdp.hang_reason);
}

static void describe_limit(FILE *text, const rcpsim_job_t *job, const rcpsim_console_t *console,
                           const rcpsim_report_t *report)
{
    bool by_work = rcpsim_console_spent(console) > rcpsim_console_cycle(console);
    fprintf(text, "Stopped at the cycle limit, after %s cycles%s (--max-cycles raises it): ",
            cli_count(report->cycles).text,
            by_work ? " of work that would take a console longer than the limit" : "");
    if (rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) {
        fputs("DMA or the RDP is still busy.\n", text);
        describe_dpc(text, console, report);
    } else {
        fputs("the RSP is still running\n", text);
        describe_place(text, job, console, report->rsp.pc);
    }
}

static const rcpsim_task_t *task_of(const rcpsim_job_t *job, rcpsim_task_t *task)
{
    return rcpsim_job_task(job, NULL, task) ? task : NULL;
}

static void describe_assertion(FILE *text, const rcpsim_job_t *job, const rcpsim_console_t *console,
                               const rcpsim_report_t *report)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    rcpsim_task_t task;
    rcpsim_assertion_t assertion;
    if (rcpsim_libdragon_assertion_read(console, symbols, &assertion)) {
        fprintf(text, "libdragon assertion 0x%04X", assertion.code);
        if (assertion.name) {
            fprintf(text, " (%s) failed: %s\n", assertion.name, assertion.sentence);
        } else {
            fputs(" failed: look for that code among the microcode's #defines.\n", text);
        }
        describe_place(text, job, console, assertion.place.pc);
    } else if (!rcpsim_assertion_print(text, console, task_of(job, &task), symbols)) {
        fputs("The microcode stopped on a failed assertion\n", text);
        describe_place(text, job, console, report->rsp.pc);
    }
}

char *cli_describe_stop(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    char *description = NULL;
    size_t size = 0;
    FILE *text = report.status == RCPSIM_DONE ? NULL : open_memstream(&description, &size);
    if (!text) {
        return NULL;
    }
    switch (report.status) {
    case RCPSIM_ASSERT: describe_assertion(text, job, console, &report); break;
    case RCPSIM_DEADLOCK: describe_deadlock(text, job, console, &report); break;
    case RCPSIM_RDP_HANG: describe_hang(text, &report); break;
    case RCPSIM_CYCLE_LIMIT: describe_limit(text, job, console, &report); break;
    default: fputs("Paused\n", text); describe_place(text, job, console, report.rsp.pc);
    }
    fclose(text);
    return description;
}

static void add_place(json_t *stop, const rcpsim_place_t *place)
{
    cli_json_set_integer(stop, "pc", place->pc);
    if (place->file) {
        json_object_set_new(stop, "source", json_sprintf("%s:%u", place->file, place->line));
    }
}

static bool read_assertion(const rcpsim_job_t *job, const rcpsim_console_t *console,
                           rcpsim_assertion_t *assertion)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    rcpsim_task_t task;
    return rcpsim_libdragon_assertion_read(console, symbols, assertion) ||
           rcpsim_assertion_read(console, task_of(job, &task), symbols, assertion);
}

static void add_assertion(json_t *stop, const rcpsim_assertion_t *assertion)
{
    add_place(stop, &assertion->place);
    json_object_update_new(stop,
                           json_pack("{si ss* ss*}", "code", (int)assertion->code, "assertion",
                                     assertion->name, "reason", assertion->sentence));
    if (assertion->has_command) {
        json_t *callers = json_array();
        for (uint32_t i = 0; i < assertion->command.depth; i++) {
            json_array_append_new(callers, json_integer(assertion->command.callers[i]));
        }
        json_object_set_new(stop, "command", cli_json_text(assertion->command_text));
        cli_json_set_integer(stop, "command_address", assertion->command.address);
        json_object_set_new(stop, "callers", callers);
    }
}

json_t *cli_stop_json(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    char *message = cli_describe_stop(job, console);
    json_t *stop = json_pack("{so}", "message", cli_json_text(message));
    free(message);

    rcpsim_assertion_t assertion;
    if (report.status == RCPSIM_RDP_HANG) {
        json_object_set_new(stop, "reason", json_string(report.rdp.hang_reason));
        json_object_set_new(stop, "command",
                            json_string(rcpsim_rdp_command_name(report.rdp.hang_command)));
        cli_json_set_integer(stop, "command_address", report.rdp.hang_address);
    } else if (report.status == RCPSIM_ASSERT && read_assertion(job, console, &assertion)) {
        add_assertion(stop, &assertion);
    } else if (report.rsp.instructions > 0) {
        rcpsim_place_t place = rsp_place(job, console, report.rsp.pc);
        add_place(stop, &place);
    }
    if (report.status == RCPSIM_DEADLOCK) {
        json_t *polls = json_array();
        json_t *registers = json_object();
        for (rcpsim_register_t index = 0; index <= RCPSIM_DPC_STATUS; index++) {
            const char *name = rcpsim_register_name(index);
            if (report.rsp.polled_registers >> index & 1) {
                json_array_append_new(polls, json_string(name));
            }
            cli_json_set_integer(registers, name, rcpsim_console_peek(console, index));
        }
        json_object_set_new(stop, "polls", polls);
        json_object_set_new(stop, "registers", registers);
    }
    return stop;
}

int cli_print_stop(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    char *description = cli_describe_stop(job, console);
    if (description) {
        putchar('\n');
        cli_print_safe(stdout, description);
    }
    free(description);
    return cli_run_exit_status(console);
}

int cli_run_exit_status(const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    return report.status == RCPSIM_DONE ? CLI_EXIT_OK : CLI_EXIT_FAILED;
}
