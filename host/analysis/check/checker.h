/* The checker's insides, shared by the files that make up the framework. */
#pragma once

#include "host/analysis/check/group.h"

#define CHECK_GROUPS_MAX 24

/* One check of one checker. */
typedef struct check_slot {
    rcpsim_severity_t severity;
    bool chosen; /* by the user */
    uint32_t count;
    uint64_t keys[RCPSIM_FINDINGS_PER_CHECK];
    rcpsim_finding_t *findings[RCPSIM_FINDINGS_PER_CHECK];
    char **accepted; /* places */
    size_t accepted_count;
} check_slot_t;

#define CHECK_CAUSES_MAX 32

/* A recent occurrence that others may follow from. */
typedef struct {
    rcpsim_finding_t *finding;
    check_stage_t stage;
    check_spoils_t spoils;
    bool fixed; /* the user chose its severity, so it does not take that of what follows */
    uint64_t cycle;
    bool has_command;
    uint64_t command, end_command; /* indices; the end is UINT64_MAX while its task runs */
} check_cause_t;

struct rcpsim_checker {
    rcpsim_console_t *console;
    rcpsim_tracker_t *tracker;
    rcpsim_task_t task;
    check_context_t contexts[CHECK_GROUPS_MAX];
    size_t group_count;
    /* For each kind of event, the contexts that want it, ending in NULL. */
    check_context_t *listeners[RCPSIM_EVENT_KIND_COUNT][CHECK_GROUPS_MAX + 1];
    check_slot_t *slots;
    size_t slot_count;
    /* Room for every finding there can be. Pages that are never written cost nothing. */
    rcpsim_finding_t *findings;
    rcpsim_finding_t **in_order;
    size_t finding_count;
    uint64_t accepted;
    bool given_up;
    uint64_t earlier_surprises;             /* the tracker's, before this task */
    check_cause_t causes[CHECK_CAUSES_MAX]; /* the oldest first */
    size_t cause_count;
};

void check_note_cause(const check_context_t *context, rcpsim_finding_t *finding,
                      const check_occurrence_t *occurrence, const rcpsim_site_t *site);
/* Counts an occurrence under the finding that it follows from. False if there is none. */
bool check_fold_into_cause(const check_context_t *context, const check_occurrence_t *occurrence,
                           const rcpsim_site_t *site, rcpsim_severity_t severity);
/* A new task begins, which no earlier mistake has spoilt. */
void check_end_causes(rcpsim_checker_t *checker, uint64_t commands);

/* Whether the user has accepted this check at this site, whose code is at `place`. */
bool check_is_accepted(const check_slot_t *slot, const rcpsim_site_t *site,
                       const rcpsim_place_t *place);
/* Fills in the finding's `accept`. */
void check_name_place(rcpsim_finding_t *finding);
