#include "run/trace.h"

#include "cli/cli.h"
#include "run/emux_log.h"

#include <rcpsim/disasm.h>

#include <inttypes.h>
#include <string.h>

#define TEXT_WIDTH 34
/* More than any microcode with its overlays. The task's own size counts only the first part. */
#define TASK_TEXT_SEARCHED 0x2000u

static bool memory_has_emux(const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    for (uint32_t offset = 0; offset < size; offset += 4) {
        uint32_t word = rcpsim_console_read32(console, address + offset);
        if (word && rcpsim_emux_decode(word, NULL)) {
            return true;
        }
    }
    return false;
}

bool trace_is_asked_for(const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        if (overlay->origin != RCPSIM_NO_ORIGIN &&
            memory_has_emux(console, overlay->origin, overlay->size)) {
            return true;
        }
    }
    rcpsim_task_t task;
    if (rcpsim_job_task(job, NULL, &task) && !rcpsim_job_ucode_info(job)->bundled) {
        return memory_has_emux(console, task.ucode & 0x1FFFFFF8, TASK_TEXT_SEARCHED);
    }
    return memory_has_emux(console, RCPSIM_IMEM, RCPSIM_SP_MEMORY_SIZE);
}

static void begin_change(trace_t *trace, const char *name)
{
    fprintf(trace->instructions, "%*s%s=", trace->padding, "", name);
    trace->padding = 2;
}

static void write_lanes(trace_t *trace, const char *name, const uint16_t *old, const uint16_t *now)
{
    if (memcmp(old, now, 8 * sizeof *now) != 0) {
        begin_change(trace, name);
        for (uint32_t lane = 0; lane < 8; lane++) {
            fprintf(trace->instructions, lane ? " %04x" : "%04x", now[lane]);
        }
    }
}

static void write_number(trace_t *trace, const char *name, int digits, uint32_t old, uint32_t now)
{
    if (old != now) {
        begin_change(trace, name);
        fprintf(trace->instructions, "%0*x", digits, now);
    }
}

static void finish_line(trace_t *trace, const rcpsim_console_t *console)
{
    static const char *const slices[] = {"acch", "accm", "accl"};
    if (!trace->line_open) {
        return;
    }
    const rcpsim_rsp_registers_t *old = &trace->before;
    rcpsim_rsp_registers_t now;
    rcpsim_console_get_rsp(console, &now);
    for (uint32_t i = 0; i < 32; i++) {
        write_number(trace, rcpsim_rsp_register_name(i), 8, old->scalar[i], now.scalar[i]);
        write_lanes(trace, rcpsim_rsp_register_name(32 + i), old->vector[i], now.vector[i]);
    }
    for (uint32_t i = 0; i < 3; i++) {
        write_lanes(trace, slices[i], old->accumulator[i], now.accumulator[i]);
    }
    write_number(trace, "vco", 4, old->vco, now.vco);
    write_number(trace, "vcc", 4, old->vcc, now.vcc);
    write_number(trace, "vce", 2, old->vce, now.vce);
    fputc('\n', trace->instructions);
    trace->line_open = false;
}

static void begin_line(trace_t *trace, const rcpsim_console_t *console, const rcpsim_event_t *event)
{
    const rcpsim_issue_t *issue = &event->instruction;
    if (!trace->has_heading) {
        fprintf(trace->instructions, "%10s %-4s %-4s %-*s%s\n", "cycle", "", "pc", TEXT_WIDTH,
                "instruction", "changes");
        trace->has_heading = true;
    }
    rcpsim_place_t place;
    rcpsim_symbols_locate(rcpsim_job_symbols(trace->job), issue->pc,
                          rcpsim_console_code_origin(console, issue->pc), &place);
    if (place.label && !place.label_offset) {
        fprintf(trace->instructions, "%s:\n", place.label);
    }
    int lost = issue->branch_bubble + issue->load_wait + issue->vector_wait + issue->store_wait;
    char text[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(issue->word, issue->pc, text);
    bool paired = issue->pairing == RCPSIM_PAIRED;
    fprintf(trace->instructions, "%10" PRIu64 " %-4.*s %03x  %s", event->cycle, paired ? 1 : lost,
            paired ? "^" : "******", issue->pc, text);
    trace->padding = strlen(text) < TEXT_WIDTH ? TEXT_WIDTH - (int)strlen(text) : 1;
    trace->line_open = true;
    rcpsim_console_get_rsp(console, &trace->before);
}

static void obey(trace_t *trace, const rcpsim_console_t *console, const rcpsim_emux_t *emux,
                 uint32_t pc)
{
    finish_line(trace, console);
    switch (emux->request) {
    case RCPSIM_EMUX_TRACE_START: trace->lines_left = emux->count ? emux->count : UINT64_MAX; break;
    case RCPSIM_EMUX_TRACE_COUNTED:
        trace->lines_left = rcpsim_console_scalar(console, emux->first);
        break;
    case RCPSIM_EMUX_TRACE_STOP: trace->lines_left = 0; break;
    default: emux_log(trace->log, console, emux, pc); break;
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    trace_t *trace = user;
    finish_line(trace, console);
    if (event->kind != RCPSIM_EVENT_INSTRUCTION) {
        return;
    }
    if (trace->always || trace->lines_left) {
        trace->lines_left -= trace->lines_left > 0;
        begin_line(trace, console, event);
    }
    rcpsim_emux_t emux;
    if (rcpsim_emux_decode(event->instruction.word, &emux)) {
        obey(trace, console, &emux, event->instruction.pc);
    }
}

rcpsim_result_t trace_attach(trace_t *trace, rcpsim_console_t *console, rcpsim_error_t *error)
{
    uint32_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT);
    return rcpsim_console_observe(console, kinds, observe, trace, error);
}

void trace_detach(trace_t *trace, rcpsim_console_t *console)
{
    finish_line(trace, console);
    rcpsim_console_observe(console, 0, observe, trace, NULL);
}
