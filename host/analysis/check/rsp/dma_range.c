/* dma-range: transfers that do not move what the microcode asked for. */
#include "host/analysis/check/rsp/state.h"

#include <string.h>

enum { FAULT_QUEUE, FAULT_RDRAM, FAULT_WRAP, FAULT_LOW_BITS, FAULT_HIGH_BITS };

/* Instructions each side of a transfer's start in which to look for handling of the low bits. */
#define NEARBY_WORDS 12
/* Above an RDRAM address, and below the bits that make it KSEG0 or KSEG1. */
#define SEGMENT_BITS 0x1F000000u

static rcpsim_site_t starter_site(const rsp_checks_t *checks, const rcpsim_event_t *event)
{
    return checks->host_wrote ? check_host_site(checks->context, event->cycle)
                              : rsp_checks_here(checks);
}

static check_occurrence_t fault_at(const rcpsim_site_t *site, uint32_t fault)
{
    static const char *const advice[] = {
        [FAULT_QUEUE] = "Loop until DMA_FULL reads 0 before writing any register of a transfer.",
        [FAULT_RDRAM] = "Check the address and its segment, and write the length less one.",
        [FAULT_WRAP] = "Check the address, and write the length less one: a size of 0 gives 1 MiB.",
        [FAULT_LOW_BITS] = "Align the data to 8 bytes, or add `address & 7` when reading it.",
        [FAULT_HIGH_BITS] = "Add the segment's base first. The RSP can reach only RDRAM.",
    };
    return (check_occurrence_t){.check = CHECK_DMA_RANGE,
                                .key = check_code_key(site) | fault << 16,
                                .site = site,
                                .advice = advice[fault]};
}

void dma_range_write(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    if (event->access.index > RCPSIM_SP_WR_LEN) {
        return;
    }
    if (event->access.index <= RCPSIM_SP_DRAM_ADDR) {
        checks->written_address[event->access.index] = event->access.value;
    }
    const owning_dma_t *waiting = ownership_waiting(checks);
    if (!waiting || event->access.by_host) {
        return;
    }
    rcpsim_site_t site = rsp_checks_here(checks);
    check_occurrence_t occurrence = fault_at(&site, FAULT_QUEUE);
    occurrence.key = check_code_key(&waiting->site); /* one finding for the three writes */
    occurrence.earlier_event = "second transfer queued";
    occurrence.earlier = &waiting->site;
    check_report(checks->context, &occurrence,
                 "A third transfer is set up (%s is written), but the queue holds two and nothing "
                 "has waited for room",
                 rcpsim_register_name(event->access.index));
}

/* Code that takes `address & 7` means to copy from an unaligned address, and allows for it. */
static bool handles_low_bits(const rsp_checks_t *checks, uint32_t pc)
{
    for (int32_t i = -NEARBY_WORDS; i <= NEARBY_WORDS; i++) {
        uint32_t word = rcpsim_console_read32(checks->context->console,
                                              RCPSIM_IMEM + ((pc + 4 * i) & SP_OFFSET_MASK));
        rsp_op_t op = rsp_op_decode(word, 0);
        if (op.opcode == OP_ANDI && op.immediate == 7) {
            return true;
        }
    }
    return false;
}

/* Well-known microcode leaves a command's opcode above an address, and lets DMA round DMEM. */
static void check_dropped_bits(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    uint32_t memory = checks->written_address[RCPSIM_SP_MEM_ADDR];
    uint32_t rdram = checks->written_address[RCPSIM_SP_DRAM_ADDR];
    checks->written_address[RCPSIM_SP_MEM_ADDR] = checks->written_address[RCPSIM_SP_DRAM_ADDR] = 0;
    if ((rdram & SEGMENT_BITS) && !rsp_checks_well_known(checks)) {
        rcpsim_site_t site = starter_site(checks, event);
        check_occurrence_t occurrence = fault_at(&site, FAULT_HIGH_BITS);
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
        check_report(checks->context, &occurrence,
                     "A transfer's RDRAM address 0x%08X has more than 24 bits, so 0x%06X is used",
                     rdram, event->dma.rdram_address);
    }
    if (!((memory | rdram) & 7) || handles_low_bits(checks, event->dma.pc)) {
        return;
    }
    rcpsim_site_t site = starter_site(checks, event);
    check_occurrence_t occurrence = fault_at(&site, FAULT_LOW_BITS);
    bool meant = !(rdram & 7) && rsp_checks_well_known(checks);
    occurrence.milder = meant ? RCPSIM_SEVERITY_HINT : RCPSIM_SEVERITY_WARNING;
    uint32_t address = rdram & 7 ? rdram & 0xFFFFFF : memory & 0x1FFF;
    check_report(checks->context, &occurrence,
                 "A transfer's %s address 0x%X is not 8-byte aligned, so 0x%X is used",
                 rdram & 7 ? "RDRAM" : "RSP", address, address & ~7u);
}

/* libdragon clears depth by going round a DMEM that it has filled. A size of 0 has a skip. */
static bool is_fill(const rsp_checks_t *checks, const rcpsim_dma_t *dma)
{
    const uint8_t *dmem = rcpsim_console_dmem(checks->context->console);
    return dma->to_rdram && !(dma->memory_address & SP_IMEM_BIT) && !dma->skip &&
           dma->row_bytes * dma->rows > RCPSIM_SP_MEMORY_SIZE &&
           memcmp(dmem, dmem + 8, RCPSIM_SP_MEMORY_SIZE - 8) == 0;
}

void dma_range_queue(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    const rcpsim_dma_t *dma = &event->dma;
    uint32_t size = dma->row_bytes * dma->rows;
    uint32_t rdram_end = dma->rdram_address + size + dma->skip * (dma->rows - 1);
    uint32_t start = dma->memory_address & SP_OFFSET_MASK;
    /* Boot code fetches zeros from past the end of RDRAM, and clears memory by going round them. */
    if (checks->host_wrote && check_is_rom(checks->context) &&
        (dma->to_rdram ? rdram_end <= RCPSIM_RDRAM_SIZE
                       : dma->rdram_address >= RCPSIM_RDRAM_SIZE)) {
        return;
    }
    if (rdram_end > RCPSIM_RDRAM_SIZE) {
        rcpsim_site_t site = starter_site(checks, event);
        check_occurrence_t occurrence = fault_at(&site, FAULT_RDRAM);
        check_report(checks->context, &occurrence,
                     "A transfer %s 0x%06X-0x%06X goes past the end of RDRAM at 0x%X",
                     dma->to_rdram ? "to" : "from", dma->rdram_address, rdram_end - 1,
                     RCPSIM_RDRAM_SIZE);
    }
    if (start + size > RCPSIM_SP_MEMORY_SIZE && !is_fill(checks, dma)) {
        rcpsim_site_t site = starter_site(checks, event);
        check_occurrence_t occurrence = fault_at(&site, FAULT_WRAP);
        check_report(checks->context, &occurrence,
                     "A transfer of 0x%X bytes at %s 0x%03X runs past its end and wraps to its "
                     "start",
                     size, dma->memory_address & SP_IMEM_BIT ? "IMEM" : "DMEM", start);
    }
    check_dropped_bits(checks, event);
}
