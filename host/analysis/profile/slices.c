#include "host/analysis/profile/slices.h"

#include <rcpsim/disasm.h>

#include <sys/param.h>

uint32_t slices_event_kinds(void)
{
    return RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT) |
           RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
           RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_END) |
           RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
           RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END);
}

static void send(const slices_t *slices, const rcpsim_slice_t *slice)
{
    slices->listener(slices->user, slice);
}

static void end_wait(slices_t *slices)
{
    if (slices->wait.name) {
        send(slices, &slices->wait);
        slices->wait.name = NULL;
    }
}

static void end_rsp(slices_t *slices, uint64_t cycle)
{
    end_wait(slices);
    if (slices->awake && cycle > slices->rsp.start) {
        slices->rsp.track = RCPSIM_TRACK_RSP;
        slices->rsp.end = cycle;
        slices->rsp.name = slices->rsp.name ? slices->rsp.name : "(no command)";
        send(slices, &slices->rsp);
    }
    slices->rsp.start = cycle;
}

void slices_finish(slices_t *slices, uint64_t cycle)
{
    end_rsp(slices, cycle);
    slices->awake = false;
}

void slices_waited(slices_t *slices, rcpsim_cause_t cause, const rcpsim_event_t *event)
{
    uint64_t start = event->cycle - event->poll.cycles;
    if (!slices->wait.name || slices->wait.cause != cause || slices->wait.end != start) {
        end_wait(slices);
        slices->wait = (rcpsim_slice_t){.track = RCPSIM_TRACK_WAITS,
                                        .start = start,
                                        .name = rcpsim_cause_name(cause),
                                        .cause = cause,
                                        .address = event->poll.first_pc};
    }
    slices->wait.end = event->cycle;
}

static void dma_ends(const slices_t *slices, const rcpsim_event_t *event)
{
    static const char *const names[2][2] = {{"to DMEM", "to IMEM"}, {"from DMEM", "from IMEM"}};
    const rcpsim_dma_t *dma = &event->dma;
    send(slices, &(rcpsim_slice_t){
                     .track = RCPSIM_TRACK_DMA,
                     .start = slices->dma_start,
                     .end = event->cycle,
                     .name = names[dma->to_rdram][dma->memory_address >= RCPSIM_SP_MEMORY_SIZE],
                     .address = dma->rdram_address,
                     .bytes = (uint64_t)dma->row_bytes * dma->rows,
                     .to_rdram = dma->to_rdram,
                 });
}

static void rdp_command_ends(const slices_t *slices, const rcpsim_list_command_t *producer,
                             const rcpsim_event_t *event)
{
    send(slices,
         &(rcpsim_slice_t){
             .track = RCPSIM_TRACK_RDP,
             .start = event->cycle - event->command.cycles,
             .end = event->cycle,
             .name = rcpsim_rdp_command_name(event->command.words[0]),
             .producer = producer ? producer->name : NULL,
             .address = event->command.address + (event->command.from_dmem ? RCPSIM_DMEM : 0),
             .pixels = event->command.pixels,
         });
}

static void set_fifo(slices_t *slices, uint64_t cycle, uint64_t bytes)
{
    if (bytes != slices->fifo_bytes) {
        slices->fifo_bytes = bytes;
        slices->fifo_cycle = MAX(cycle, slices->fifo_cycle);
        send(slices, &(rcpsim_slice_t){.track = RCPSIM_TRACK_FIFO,
                                       .start = slices->fifo_cycle,
                                       .end = slices->fifo_cycle,
                                       .name = "FIFO",
                                       .bytes = bytes});
    }
}

void slices_observe(slices_t *slices, const rcpsim_tracker_t *tracker, const rcpsim_event_t *event)
{
    uint64_t in_fifo = slices->fifo_bytes;
    switch (event->kind) {
    case RCPSIM_EVENT_TASK_START:
        slices->rsp.name = "(start-up)";
        slices->rsp.address = 0;
        break;
    case RCPSIM_EVENT_RSP_START:
        end_rsp(slices, event->cycle);
        slices->awake = true;
        break;
    case RCPSIM_EVENT_RSP_HALT: slices_finish(slices, event->cycle); break;
    case RCPSIM_EVENT_LIST_COMMAND:
        slices->rsp.name = slices->rsp.name ? slices->rsp.name : "(start-up)";
        end_rsp(slices, event->cycle);
        slices->rsp.name = event->list_command->name;
        slices->rsp.address = event->list_command->address;
        break;
    case RCPSIM_EVENT_DMA_START: slices->dma_start = event->cycle; break;
    case RCPSIM_EVENT_DMA_END: dma_ends(slices, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_END:
        rdp_command_ends(slices, rcpsim_tracker_producer(tracker), event);
        break;
    case RCPSIM_EVENT_RDP_FETCH:
        set_fifo(slices, event->cycle,
                 in_fifo > event->fetch.size ? in_fifo - event->fetch.size : 0);
        break;
    case RCPSIM_EVENT_RDP_TRANSFER: set_fifo(slices, event->cycle, event->transfer.pending); break;
    default: break;
    }
}
