/* What to change in a frame. Every saving is measured, by running the frame again with that change
 * made. docs/advice.md lists the kinds. */
#pragma once

#include <rcpsim/dlist.h>

#define RCPSIM_ADVICE_TEXT_SIZE 320
#define RCPSIM_ADVICE_COMMANDS_MAX 8

/* A command to change. */
typedef struct {
    uint32_t address; /* of a list command, or of the RDP's own where none is known */
    uint32_t count;   /* RDP commands that the change concerns, or executions of the list command */
    char name[56];
} rcpsim_advised_command_t;

/* Savings are in RCP cycles. One below zero is a cost. */
typedef struct {
    int64_t cycles;     /* off the time until both chips have finished */
    int64_t rdp_cycles; /* off the RDP's work, which helps less where it does not set the pace */
    uint32_t pixels_changed;
    uint32_t coverage_changed; /* other pixels, of the same colour: video antialiases by it */
    uint64_t reserved[4];
} rcpsim_saving_t;

typedef struct {
    const char *kind; /* static and stable, such as "repeated-load" */
    char message[RCPSIM_ADVICE_TEXT_SIZE];
    const char *instead; /* what to write; static */
    rcpsim_saving_t saves;
    uint32_t command_count; /* all of them: `commands` holds the first of the costliest */
    rcpsim_advised_command_t commands[RCPSIM_ADVICE_COMMANDS_MAX];
    uint64_t reserved[8];
} rcpsim_advice_t;

typedef struct {
    rcpsim_advice_t *items; /* the greatest saving first */
    size_t count;
    /* Of all that keeps the picture and can be combined. Savings overlap, so it is not their sum.
     */
    rcpsim_saving_t together;
    /* What was examined. Of a ROM or an RDP dump, that is the picture that costs the RDP most, from
     * its first command to its last. There is no advice unless the status is done. */
    rcpsim_status_t status;
    bool one_picture;
    uint32_t frame; /* of a ROM: the one in which that picture was begun */
    uint64_t cycles, rdp_cycles;
    uint64_t reserved[8];
} rcpsim_advice_list_t;

/* All zero gives the defaults. */
typedef struct {
    rcpsim_tracker_options_t tracking;
    uint32_t threads; /* 0 for one on each core */
    uint64_t reserved[8];
} rcpsim_advise_options_t;

/* `options` may be NULL. The caller frees `list`, also after a failure. */
RCPSIM_API rcpsim_result_t rcpsim_advise(const rcpsim_job_t *job,
                                         const rcpsim_advise_options_t *options,
                                         rcpsim_advice_list_t *list, rcpsim_error_t *error);
RCPSIM_API void rcpsim_advice_list_free(rcpsim_advice_list_t *list);
