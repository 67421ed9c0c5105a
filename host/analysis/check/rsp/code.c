/* Checks on the code itself: what runs, and whether it is there to run. */
#include "host/analysis/check/rsp/state.h"

#include <rcpsim/isa.h>

void code_arrives(rsp_checks_t *checks, const rcpsim_dma_t *dma)
{
    rsp_span_t span = transfer_span(dma);
    uint32_t memory = dma->memory_address & SP_IMEM_BIT;
    for (uint32_t i = 0; i < span.size; i += 8) {
        uint32_t offset = (span.start + i) & SP_OFFSET_MASK;
        __builtin_memset(&checks->host_loaded[memory + offset], true, 8);
        if (memory) {
            checks->has_code[offset / 4] = checks->has_code[offset / 4 + 1] = true;
            checks->code_base[offset / 4] = checks->code_base[offset / 4 + 1] =
                dma->rdram_address - span.start;
        }
    }
    if (memory) {
        marks_follow_code(checks, span);
    }
}

static rcpsim_site_t latest_branch(const rsp_checks_t *checks)
{
    return check_rsp_site(checks->context, checks->filter.branch_cycle, checks->filter.branch_pc);
}

void code_report_missing(rsp_checks_t *checks)
{
    rcpsim_site_t site = rsp_checks_here(checks), branch = latest_branch(checks);
    /* One finding for a whole stretch of empty IMEM. */
    uint32_t first = checks->pc / 4;
    while (first > 0 && !checks->has_code[first - 1]) {
        first--;
    }
    check_occurrence_t occurrence = {
        .check = CHECK_OVERLAY_NOT_LOADED,
        .key = first,
        .site = &site,
        .earlier_event = "latest branch or jump",
        .earlier = checks->filter.branch_cycle ? &branch : NULL,
    };
    check_report(checks->context, &occurrence,
                 "The RSP runs IMEM 0x%03X, where no code has been loaded", checks->pc);
}

void code_report_reserved(rsp_checks_t *checks, const checked_op_t *op)
{
    rcpsim_site_t site = rsp_checks_here(checks);
    check_occurrence_t occurrence = {
        .check = CHECK_RESERVED_INSTRUCTION, .key = check_code_key(&site), .site = &site};
    check_report(checks->context, &occurrence, "The word 0x%08X is not an RSP instruction",
                 op->isa.word);
}

void code_report_slot(rsp_checks_t *checks)
{
    rcpsim_site_t site = rsp_checks_here(checks), branch = latest_branch(checks);
    check_occurrence_t occurrence = {
        .check = CHECK_BRANCH_IN_DELAY_SLOT,
        .key = check_code_key(&site),
        .site = &site,
        .earlier_event = "first branch",
        .earlier = &branch,
    };
    char text[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(checks->ops[checks->pc / 4].isa.word, checks->pc, text);
    check_report(checks->context, &occurrence, "`%s` is in the delay slot of another branch", text);
}

static bool is_return_address(const rsp_checks_t *checks, uint32_t target)
{
    rcpsim_instruction_t call;
    uint32_t address = RCPSIM_IMEM + ((target - 8) & SP_OFFSET_MASK);
    rcpsim_rsp_decode(rcpsim_console_read32(checks->context->console, address), &call);
    return call.links;
}

/* Finds a label at `target` in another overlay of the same microcode. */
static bool find_meant_label(const rcpsim_symbols_t *symbols, const rcpsim_place_t *loaded,
                             rcpsim_place_t *meant)
{
    const rcpsim_ucode_t *ucode = rcpsim_symbols_overlay(symbols, loaded->overlay)->ucode;
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        if (i != loaded->overlay && overlay->ucode == ucode &&
            loaded->pc - overlay->pc < overlay->size &&
            rcpsim_symbols_locate_in(symbols, i, loaded->pc - overlay->pc, meant) && meant->label &&
            meant->label_offset == 0) {
            return true;
        }
    }
    return false;
}

/* Code does not say which overlay a jump is meant for. But a jump from outside to where the loaded
 * overlay has no label, and another has one, can only be meant for that other. */
void code_enter_overlay(rsp_checks_t *checks, uint32_t target)
{
    const rcpsim_symbols_t *symbols = check_symbols(checks->context);
    const rcpsim_console_t *console = checks->context->console;
    if (checks->ownership.into_imem) {
        return; /* what is there depends on a race, which is reported as one */
    }
    rcpsim_place_t source, loaded, meant;
    rcpsim_symbols_locate(symbols, checks->pc, rcpsim_console_code_origin(console, checks->pc),
                          &source);
    if (!rcpsim_symbols_locate(symbols, target, rcpsim_console_code_origin(console, target),
                               &loaded) ||
        loaded.overlay == source.overlay || !loaded.label || loaded.label_offset == 0 ||
        !find_meant_label(symbols, &loaded, &meant) || is_return_address(checks, target)) {
        checks->sound_entry_of[target / 4] = ~checks->code_base[target / 4];
        return;
    }
    rcpsim_site_t site = rsp_checks_here(checks);
    check_occurrence_t occurrence = {
        .check = CHECK_OVERLAY_NOT_LOADED, .key = ~check_code_key(&site), .site = &site};
    check_report(checks->context, &occurrence,
                 "A jump goes to %s of %s, but IMEM 0x%03X holds %s+0x%X of %s", meant.label,
                 meant.overlay_name, target, loaded.label, loaded.label_offset,
                 loaded.overlay_name);
}
