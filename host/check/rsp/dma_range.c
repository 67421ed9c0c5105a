/* dma-range: transfers that do not move what the microcode asked for. */
#include "host/check/rsp/state.h"

enum { FAULT_QUEUE, FAULT_RDRAM, FAULT_WRAP, FAULT_LOW_BITS };

/* Instructions each side of a transfer's start in which to look for handling of the low bits. */
#define NEARBY_WORDS 12

static check_occurrence_t fault_at(const rcpsim_site_t *site, uint32_t fault)
{
    return (check_occurrence_t){
        .check = CHECK_DMA_RANGE, .key = check_code_key(site) | fault << 16, .site = site};
}

void dma_range_write(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    if (event->access.index > RCPSIM_SP_WR_LEN) {
        return;
    }
    if (event->access.index <= RCPSIM_SP_DRAM_ADDR) {
        checks->written_address[event->access.index] = event->access.value;
    }
    const transfer_t *waiting = ownership_waiting(checks);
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
        if (word >> 26 == OPCODE_ANDI && (word & 0xFFFF) == 7) {
            return true;
        }
    }
    return false;
}

static void check_low_bits(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    uint32_t memory = checks->written_address[RCPSIM_SP_MEM_ADDR];
    uint32_t rdram = checks->written_address[RCPSIM_SP_DRAM_ADDR];
    checks->written_address[RCPSIM_SP_MEM_ADDR] = checks->written_address[RCPSIM_SP_DRAM_ADDR] = 0;
    if (!((memory | rdram) & 7) || handles_low_bits(checks, event->dma.pc)) {
        return;
    }
    rcpsim_site_t site = rsp_checks_here(checks);
    check_occurrence_t occurrence = fault_at(&site, FAULT_LOW_BITS);
    occurrence.doubtful = true;
    uint32_t address = rdram & 7 ? rdram & 0xFFFFFF : memory & 0x1FFF;
    check_report(checks->context, &occurrence,
                 "A transfer's %s address 0x%X is not 8-byte aligned, so 0x%X is used",
                 rdram & 7 ? "RDRAM" : "RSP", address, address & ~7u);
}

void dma_range_queue(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    const rcpsim_dma_t *dma = &event->dma;
    uint32_t size = dma->row_bytes * dma->rows;
    uint32_t rdram_end = dma->rdram_address + size + dma->skip * (dma->rows - 1);
    uint32_t start = dma->memory_address & SP_OFFSET_MASK;
    if (rdram_end > RCPSIM_RDRAM_SIZE) {
        rcpsim_site_t site = rsp_checks_here(checks);
        check_occurrence_t occurrence = fault_at(&site, FAULT_RDRAM);
        check_report(checks->context, &occurrence,
                     "A transfer %s 0x%06X-0x%06X goes past the end of RDRAM at 0x%X",
                     dma->to_rdram ? "to" : "from", dma->rdram_address, rdram_end - 1,
                     RCPSIM_RDRAM_SIZE);
    }
    if (start + size > RCPSIM_SP_MEMORY_SIZE) {
        rcpsim_site_t site = rsp_checks_here(checks);
        check_occurrence_t occurrence = fault_at(&site, FAULT_WRAP);
        check_report(checks->context, &occurrence,
                     "A transfer of 0x%X bytes at %s 0x%03X runs past its end and wraps to its "
                     "start",
                     size, dma->memory_address & SP_IMEM_BIT ? "IMEM" : "DMEM", start);
    }
    check_low_bits(checks, event);
}
