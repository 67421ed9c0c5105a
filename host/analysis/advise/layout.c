/* Advice on where things lie in memory. Each MiB of RDRAM is a bank that keeps one row open. */
#include "host/analysis/advise/advisor.h"

#include <rcpsim/rdp.h>

#include <string.h>
#include <sys/param.h>

#define BANK_SHIFT 20
#define BANK_SIZE (1u << BANK_SHIFT)
#define BANKS (RCPSIM_RDRAM_SIZE >> BANK_SHIFT)
#define BANKS_BUILT_IN 4

static uint32_t banks_of(uint32_t first, uint32_t end)
{
    return first < end ? (2u << ((end - 1) >> BANK_SHIFT)) - (1u << (first >> BANK_SHIFT)) : 0;
}

static uint32_t image_banks(const advised_frame_t *frame, bool of_depth)
{
    uint32_t banks = 0;
    for (uint32_t i = 0; i < frame->picture.count; i++) {
        const picture_image_t *image = &frame->picture.images[i];
        banks |= image->is_depth == of_depth ? banks_of(image->first, image->end) : 0;
    }
    return banks;
}

static bool is_unused(const advised_frame_t *frame, uint32_t address, uint32_t size)
{
    const uint8_t *bytes = rcpsim_console_rdram(frame->console) + address;
    return size <= RCPSIM_RDRAM_SIZE - address && !bytes[0] &&
           memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Adds a move to the same place in the first bank that has room and holds no image. Depth takes the
 * lowest and textures the highest, so that the two can be made together. */
static bool add_move(const advised_frame_t *frame, frame_change_t *change, uint32_t first,
                     uint32_t end, bool from_top)
{
    uint32_t taken = image_banks(frame, false) | image_banks(frame, true);
    first &= ~7u;
    uint32_t size = roundup(end - first, 8);
    for (uint32_t i = 0; i < BANKS && change->move_count < MOVES_MOST / 2; i++) {
        uint32_t to = (from_top ? BANKS - 1 - i : i) << BANK_SHIFT | first % BANK_SIZE;
        if (!(banks_of(to, to + size) & taken) && is_unused(frame, to, size)) {
            change->moves[change->move_count++] = (memory_move_t){first, size, to};
            return true;
        }
    }
    return false;
}

static void blame_settings(advisor_t *advisor, proposal_t *proposal, rdp_opcode_t opcode)
{
    const advised_frame_t *frame = advisor->frame;
    for (uint32_t i = 0; i < frame->command_count; i++) {
        uint32_t address = rdp_get(frame_words(frame, i), RDP_IMAGE_ADDRESS);
        for (uint32_t m = 0; frame->commands[i].opcode == opcode && m < proposal->change.move_count;
             m++) {
            if (address - proposal->change.moves[m].from < proposal->change.moves[m].size) {
                proposal_blame(advisor, proposal, &frame->commands[i].source, 1);
            }
        }
    }
}

void find_depth_bank(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    proposal_t proposal = {.kind = ADVICE_DEPTH_BANK};
    for (uint32_t i = 0; i < frame->picture.count; i++) {
        const picture_image_t *image = &frame->picture.images[i];
        if (image->is_depth && banks_of(image->first, image->end) & image_banks(frame, false)) {
            add_move(frame, &proposal.change, MIN(image->address, image->first), image->end, false);
        }
    }
    const memory_move_t *move = proposal.change.moves;
    if (proposal.change.move_count && proposal_saves_unseen(advisor, &proposal, NULL)) {
        blame_settings(advisor, &proposal, RDP_OP_SET_DEPTH_IMAGE);
        proposal_offer(
            advisor, &proposal,
            "The depth image at 0x%06X shares a bank with the colour image, so each closes "
            "the other's row. It was measured at 0x%06X%s.",
            move->from, move->to,
            move->to >> BANK_SHIFT < BANKS_BUILT_IN ? "" : ", in the Expansion Pak");
    }
    proposal_free(&proposal);
}

void find_texture_bank(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    uint32_t shared = image_banks(frame, false) | image_banks(frame, true);
    struct {
        uint32_t first, end;
    } used[BANKS] = {0};
    for (uint32_t i = 0; i < frame->command_count; i++) {
        const frame_command_t *load = &frame->commands[i];
        if (!rdp_loads(load->opcode) || !load->span_count) {
            continue;
        }
        uint32_t first = frame_state(frame, i)->texture_image.address;
        memory_range_t last = frame->spans[load->first_span + load->span_count - 1];
        uint32_t end = last.address + last.size + 8;
        uint32_t bank = first >> BANK_SHIFT;
        if (first < end && end <= RCPSIM_RDRAM_SIZE && shared >> bank & 1) {
            used[bank].first = used[bank].end ? MIN(used[bank].first, first) : first;
            used[bank].end = MAX(used[bank].end, end);
        }
    }
    proposal_t proposal = {.kind = ADVICE_TEXTURE_BANK};
    for (uint32_t bank = 0; bank < BANKS; bank++) {
        if (used[bank].end) {
            add_move(frame, &proposal.change, used[bank].first, used[bank].end, true);
        }
    }
    const memory_move_t *move = proposal.change.moves;
    if (proposal.change.move_count && proposal_saves_unseen(advisor, &proposal, NULL)) {
        blame_settings(advisor, &proposal, RDP_OP_SET_TEXTURE_IMAGE);
        proposal_offer(advisor, &proposal,
                       "Textures from 0x%06X on share a bank with an image that is being drawn.",
                       move->from);
    }
    proposal_free(&proposal);
}

/* A FIFO of a chosen size lies in free memory, so a move shows what the size alone does not. */
void find_fifo(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    rcpsim_report_t report;
    rcpsim_console_report(frame->console, &report);
    uint32_t own = report.fifo.size;
    uint32_t largest = rcpsim_job_largest_fifo(frame->job);
    if (frame->start || !own || own % 16 || own > largest || !report.fifo.bytes) {
        return;
    }
    proposal_t moved = {.kind = ADVICE_FIFO_BANK, .change.fifo_size = own};
    uint32_t images = image_banks(frame, false) | image_banks(frame, true);
    bool move_saves = proposal_saves_unseen(advisor, &moved, NULL);
    int64_t to_beat = move_saves ? moved.advice.saves.cycles : 0;
    if (move_saves && banks_of(report.fifo.start, report.fifo.start + own) & images) {
        proposal_offer(advisor, &moved,
                       "The FIFO at 0x%06X shares a bank with an image that is being drawn.",
                       report.fifo.start);
    }

    proposal_t best = {.kind = ADVICE_FIFO_SIZE};
    for (uint32_t size = 2 * own; size <= largest && size / 2 < report.fifo.bytes; size *= 2) {
        proposal_t larger = {.kind = ADVICE_FIFO_SIZE, .change.fifo_size = size};
        if (proposal_saves_unseen(advisor, &larger, NULL) &&
            is_worthwhile(advisor, larger.advice.saves.cycles - to_beat)) {
            best = larger;
            to_beat = larger.advice.saves.cycles;
        }
    }
    if (best.change.fifo_size) {
        proposal_offer(
            advisor, &best,
            "The FIFO of 0x%X bytes fills, and later runs dry. It was measured with 0x%X, "
            "in a bank that holds no image.",
            own, best.change.fifo_size);
    }
}
