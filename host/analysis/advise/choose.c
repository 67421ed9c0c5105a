#include "host/analysis/advise/choose.h"

#include "rdp/command.h"

#include <rcpsim/events.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

/* Time for the last picture begun to be finished, and for the next to show that it was. */
#define RUN_ON_CYCLES (RCPSIM_CLOCK_HZ / 4)

typedef struct {
    rdp_stretch_t *stretches, current;
    size_t count;
    bool begun, out_of_memory;
} stretch_list_t;

static void follow_stretches(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    stretch_list_t *list = user;
    rdp_stretch_t *current = &list->current;
    /* A command that was under way at the start is not counted. */
    list->begun |= event->kind == RCPSIM_EVENT_RDP_COMMAND_START;
    if (!list->begun || event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        return;
    }
    if (current->end++ == current->first) {
        current->first_cycle = event->cycle - event->command.cycles;
        current->frame = rcpsim_console_frame(console);
    }
    current->rdp_cycles += event->command.cycles;
    if (rdp_opcode(event->command.words[0]) != RDP_OP_SYNC_FULL) {
        return;
    }
    rcpsim_image_t image = {0};
    rcpsim_console_color_image(console, &image);
    current->image = image.address;
    current->last_cycle = event->cycle;
    if (array_grow(&list->stretches, list->count, sizeof *current)) {
        list->stretches[list->count++] = *current;
    } else {
        list->out_of_memory = true;
    }
    *current = (rdp_stretch_t){.first = current->end, .end = current->end};
}

/* A picture is all the stretches in a row that draw to one image, unless the program keeps to one.
 * Returns how many there are. */
static size_t find_costliest(const stretch_list_t *list, bool first_is_cut, uint64_t end_cycle,
                             rdp_stretch_t *chosen)
{
    bool joins = false;
    for (size_t i = 1; i < list->count; i++) {
        joins |= list->stretches[i].image != list->stretches[0].image;
    }
    size_t pictures = 0;
    for (size_t i = 0; i < list->count; pictures++) {
        rdp_stretch_t picture = list->stretches[i++];
        for (; joins && i < list->count && list->stretches[i].image == picture.image; i++) {
            picture.end = list->stretches[i].end;
            picture.last_cycle = list->stretches[i].last_cycle;
            picture.rdp_cycles += list->stretches[i].rdp_cycles;
        }
        bool in_time = picture.first_cycle < end_cycle || !chosen->end;
        if (in_time && (pictures || !first_is_cut) && picture.rdp_cycles > chosen->rdp_cycles) {
            *chosen = picture;
        }
    }
    return pictures;
}

static rcpsim_result_t survey(const rcpsim_job_t *job, rcpsim_console_t *console,
                              stretch_list_t *list, rdp_stretch_t *chosen, rcpsim_status_t *status,
                              rcpsim_error_t *error)
{
    bool is_rom = rcpsim_job_kind(job) == RCPSIM_JOB_ROM;
    bool first_is_cut =
        rcpsim_console_peek(console, RCPSIM_DPC_STATUS) & RCPSIM_DPC_PIPE_BUSY && is_rom;
    TRY(rcpsim_console_observe(console,
                               RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
                                   RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
                               follow_stretches, list, error));
    TRY(rcpsim_job_start(job, NULL, console, error));
    *status = rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
    if (*status != RCPSIM_DONE) {
        return RCPSIM_OK;
    }
    uint64_t end_cycle = rcpsim_console_cycle(console);
    if (is_rom) {
        rcpsim_console_stop_at(console, UINT32_MAX, UINT64_MAX);
        rcpsim_console_run(console, RUN_ON_CYCLES);
    }
    if (find_costliest(list, first_is_cut, end_cycle, chosen) < 2 && !is_rom) {
        *chosen = (rdp_stretch_t){0};
    }
    return list->out_of_memory ? NO_MEMORY(error) : RCPSIM_OK;
}

rcpsim_result_t choose_picture(const rcpsim_job_t *job, rdp_stretch_t *chosen,
                               rcpsim_status_t *status, rcpsim_error_t *error)
{
    *chosen = (rdp_stretch_t){0};
    *status = RCPSIM_DONE;
    if (rcpsim_job_kind(job) != RCPSIM_JOB_ROM && rcpsim_job_kind(job) != RCPSIM_JOB_RDP) {
        return RCPSIM_OK;
    }
    rcpsim_console_t *console = NULL;
    TRY(rcpsim_job_prepare(job, NULL, &console, error));
    stretch_list_t list = {0};
    rcpsim_result_t result = survey(job, console, &list, chosen, status, error);
    free(list.stretches);
    rcpsim_console_close(console);
    return result;
}
