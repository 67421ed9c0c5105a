#include "host/analysis/profile/owners.h"

static uint32_t row_of(owners_t *owners, const char *name)
{
    for (uint32_t row = 1; name && row < OWNERS_MAX; row++) {
        if (row > owners->named_count) {
            owners->rows[++owners->named_count].name = name;
        }
        if (owners->rows[row].name == name) {
            return row;
        }
    }
    return 0;
}

static void leave(owners_t *owners, uint64_t total)
{
    owners->rows[owners->current].cycles += total - owners->entered;
    owners->entered = total;
}

void owners_enter(owners_t *owners, const char *name, bool resumes, uint64_t total)
{
    leave(owners, total);
    owners->current = row_of(owners, name);
    rcpsim_profile_task_t *row = &owners->rows[owners->current];
    row->yields += resumes;
    row->count += !resumes;
}

void owners_waited(owners_t *owners, const rcpsim_event_t *event)
{
    owners->rows[owners->current].wait_cycles += event->poll.cycles;
}

void owners_count_rdp(owners_t *owners, const char *name, const rcpsim_event_t *event)
{
    cost_add_rdp(&owners->rows[row_of(owners, name)].rdp, event);
}

void owners_finish(owners_t *owners, rcpsim_profile_t *profile)
{
    leave(owners, profile->total.cycles);
    rcpsim_profile_task_t *none = &owners->rows[0];
    none->name = "(no task)";
    bool has_none = none->cycles > 0 || none->rdp.commands > 0;
    profile->tasks = owners->rows + !has_none;
    profile->task_count = owners->named_count + has_none;
}
