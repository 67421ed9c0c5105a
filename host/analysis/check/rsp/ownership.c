/* dma-race. A transfer owns its memory until the microcode has waited for it: until a branch has
 * depended on a status bit that showed it over. When it really ended plays no part, so the verdict
 * holds for any timing. */
#include "host/analysis/check/rsp/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* When DMA_FULL clears, no more than one burst of the transfer in front is still to come. */
#define LAST_BURST_BYTES 128u
#define AMPLE_SLACK 128u

static bool is_into_imem(const owning_dma_t *transfer)
{
    return (transfer->dma.memory_address & SP_IMEM_BIT) && !transfer->dma.to_rdram;
}

static void drop_oldest(rsp_checks_t *checks, uint32_t count)
{
    ownership_t *ownership = &checks->ownership;
    for (uint32_t i = 0; i < count; i++) {
        marks_count_owner(checks, &ownership->transfers[i].dma, -1);
    }
    ownership->count -= count;
    memmove(ownership->transfers, ownership->transfers + count,
            ownership->count * sizeof *ownership->transfers);
    ownership->into_imem = false;
    for (uint32_t i = 0; i < ownership->count; i++) {
        ownership->into_imem |= is_into_imem(&ownership->transfers[i]);
    }
}

static void drop_finished(rsp_checks_t *checks, uint64_t cycle)
{
    const ownership_t *ownership = &checks->ownership;
    uint32_t count = 0;
    while (count < ownership->count && ownership->transfers[count].done_by <= cycle) {
        count++;
    }
    if (count) {
        drop_oldest(checks, count);
    }
}

void ownership_start(rsp_checks_t *checks)
{
    ownership_t *ownership = &checks->ownership;
    drop_oldest(checks, ownership->count);
    ownership->probe_mask = 0;
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        if (!strcmp(constant.name, "dma.full_lead")) {
            const rcpsim_settings_t *settings = rcpsim_console_settings(checks->context->console);
            ownership->full_lead = (uint64_t)settings->timing.constants[i];
        }
    }
}

void ownership_queue(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    ownership_t *ownership = &checks->ownership;
    drop_finished(checks, event->cycle);
    if (ownership->count == TRANSFERS_MAX) {
        drop_oldest(checks, 1);
    }
    owning_dma_t *transfer = &ownership->transfers[ownership->count++];
    transfer->dma = event->dma;
    transfer->owned = transfer_span(&event->dma);
    transfer->number = ownership->queued++;
    transfer->done_by = NOT_WAITED_FOR;
    transfer->ended = 0;
    transfer->raced = false;
    transfer->site = check_rsp_site(checks->context, event->cycle, event->dma.pc);
    ownership->into_imem |= is_into_imem(transfer);
    marks_count_owner(checks, &event->dma, 1);
}

void ownership_end(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    ownership_t *ownership = &checks->ownership;
    for (owning_dma_t *transfer = ownership->transfers;
         transfer < ownership->transfers + ownership->count; transfer++) {
        if (!transfer->ended && transfer->dma.memory_address == event->dma.memory_address &&
            transfer->dma.rdram_address == event->dma.rdram_address) {
            transfer->ended = event->cycle;
            return;
        }
    }
}

const owning_dma_t *ownership_waiting(const rsp_checks_t *checks)
{
    const ownership_t *ownership = &checks->ownership;
    if (ownership->count < 2 ||
        ownership->transfers[ownership->count - 2].done_by != NOT_WAITED_FOR) {
        return NULL;
    }
    return &ownership->transfers[ownership->count - 1];
}

void ownership_read_status(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    ownership_t *ownership = &checks->ownership;
    if (!ownership->count) {
        return;
    }
    uint32_t clear = ~event->access.value;
    dma_probe_t probe = {.queued = ownership->queued, .cycle = event->cycle};
    switch (event->access.index) {
    case RCPSIM_SP_DMA_BUSY: probe.idle_bits = clear & 1; break;
    case RCPSIM_SP_DMA_FULL: probe.free_bits = clear & 1; break;
    case RCPSIM_SP_STATUS:
        probe.idle_bits = clear & RCPSIM_SP_STATUS_DMA_BUSY;
        probe.free_bits = clear & RCPSIM_SP_STATUS_DMA_FULL;
        break;
    default: break;
    }
    if (probe.idle_bits | probe.free_bits) {
        const checked_op_t *read = &checks->ops[checks->pc / 4];
        ownership->probes[read->isa.rt] = probe;
        ownership->probe_mask |= read->scalar_writes;
    }
}

static void wait_with(rsp_checks_t *checks, const dma_probe_t *probe, uint32_t tested_bits)
{
    ownership_t *ownership = &checks->ownership;
    for (uint32_t i = 0; i < ownership->count; i++) {
        owning_dma_t *transfer = &ownership->transfers[i];
        if ((probe->idle_bits & tested_bits) && transfer->number < probe->queued) {
            transfer->done_by = 0;
        } else if ((probe->free_bits & tested_bits) && transfer->number + 1 < probe->queued &&
                   transfer->done_by == NOT_WAITED_FOR) {
            transfer->done_by = probe->cycle + ownership->full_lead;
            if (transfer->owned.size > LAST_BURST_BYTES) {
                transfer->owned.start += transfer->owned.size - LAST_BURST_BYTES;
                transfer->owned.size = LAST_BURST_BYTES;
            }
        }
    }
    drop_finished(checks, checks->cycle);
}

/* Where the `bits` of register `source` end up in the result. */
static uint32_t carry_bits(const rsp_checks_t *checks, const checked_op_t *op, uint32_t source,
                           uint32_t bits)
{
    uint32_t other =
        source == op->first ? rsp_checks_operand(checks, op) : rsp_checks_scalar(checks, op->first);
    switch ((op_alu_t)op->alu) {
    case ALU_AND: return bits & other;
    case ALU_COMPARE: return bits != 0;
    case ALU_SHIFT_LEFT: return bits << (other & 31);
    case ALU_SHIFT_RIGHT:
    case ALU_SHIFT_SIGNED: return bits >> (other & 31);
    case ALU_NONE: return 0;
    default: return bits;
    }
}

void ownership_follow_probe(rsp_checks_t *checks, const checked_op_t *op)
{
    ownership_t *ownership = &checks->ownership;
    dma_probe_t result = {0};
    for (uint32_t left = ownership->probe_mask & op->scalar_reads; left; left &= left - 1) {
        uint32_t source = __builtin_ctz(left);
        const dma_probe_t *probe = &ownership->probes[source];
        if (op->kind == KIND_BRANCH) {
            wait_with(checks, probe, op->isa.opcode >= OP_REGIMM ? 1u << 31 : UINT32_MAX);
        } else if (op->kind == KIND_SCALAR) {
            result.idle_bits |= carry_bits(checks, op, source, probe->idle_bits);
            result.free_bits |= carry_bits(checks, op, source, probe->free_bits);
            result.queued = probe->queued;
            result.cycle = probe->cycle;
        }
    }
    ownership->probe_mask &= ~op->scalar_writes;
    if (!ownership->count) {
        ownership->probe_mask = 0;
    } else if (op->scalar_writes && (result.idle_bits | result.free_bits)) {
        ownership->probes[__builtin_ctz(op->scalar_writes)] = result;
        ownership->probe_mask |= op->scalar_writes;
    }
}

static bool conflicts(const owning_dma_t *transfer, rsp_access_kind_t access, rsp_span_t span)
{
    bool in_imem = transfer->dma.memory_address & SP_IMEM_BIT;
    if (in_imem != (access == ACCESS_FETCH) || (transfer->dma.to_rdram && access != ACCESS_STORE)) {
        return false;
    }
    return ((span.start - transfer->owned.start) & SP_OFFSET_MASK) < transfer->owned.size ||
           ((transfer->owned.start - span.start) & SP_OFFSET_MASK) < span.size;
}

static void report_race(rsp_checks_t *checks, const owning_dma_t *transfer,
                        rsp_access_kind_t access, rsp_span_t span)
{
    static const char *const verbs[] = {"A load reads", "A store writes", "The RSP runs"};
    rcpsim_site_t site = rsp_checks_here(checks);
    rsp_span_t whole = transfer_span(&transfer->dma);
    uint64_t slack =
        transfer->ended && transfer->ended < site.cycle ? site.cycle - transfer->ended : 0;
    char luck[64] = "it was still under way";
    if (slack) {
        snprintf(luck, sizeof luck, "it had ended with %" PRIu64 " cycle%s to spare", slack,
                 slack == 1 ? "" : "s");
    }
    check_occurrence_t occurrence = {
        .check = CHECK_DMA_RACE,
        /* Wherever an overlay is entered too early, the mistake is where it was fetched. */
        .key = access == ACCESS_FETCH ? ~check_code_key(&transfer->site) : check_code_key(&site),
        .has_slack = true,
        .slack_cycles = slack,
        .site = &site,
        .earlier_event = "transfer queued",
        .earlier = &transfer->site,
    };
    /* A ROM has its libraries' microcode too, and libdragon's mixer counts on such a margin. */
    if (check_is_rom(checks->context) && slack >= AMPLE_SLACK) {
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
        occurrence.key ^= 1;
    }
    check_report(
        checks->context, &occurrence,
        "%s %s, which belongs to the transfer of 0x%X bytes at 0x%03X %s RDRAM 0x%06X: %s. "
        "In this run %s",
        verbs[access],
        check_sp_address(checks->context, span.start | (access == ACCESS_FETCH ? SP_IMEM_BIT : 0))
            .text,
        whole.size, whole.start, transfer->dma.to_rdram ? "to" : "from",
        transfer->dma.rdram_address,
        transfer->done_by == NOT_WAITED_FOR
            ? "nothing has waited for it to end"
            : "DMA_FULL clears a few cycles before its last bytes have moved",
        luck);
}

void ownership_access(rsp_checks_t *checks, rsp_access_kind_t access, rsp_span_t span)
{
    ownership_t *ownership = &checks->ownership;
    drop_finished(checks, checks->cycle);
    for (uint32_t i = 0; i < ownership->count; i++) {
        owning_dma_t *transfer = &ownership->transfers[i];
        /* Whatever else touches a transfer's memory too early is the same mistake, with more slack.
         */
        if (!transfer->raced && conflicts(transfer, access, span)) {
            transfer->raced = true;
            report_race(checks, transfer, access, span);
        }
    }
}
