#include "fifo/output.h"

#include "cli/cli.h"

static json_t *size_or_null(uint32_t size)
{
    return size ? json_integer(size) : json_null();
}

static json_t *trial_json(const rcpsim_fifo_trial_t *trial)
{
    return json_pack("{sI ss sI sI sI sI sI ss*}", "size", (json_int_t)trial->size, "status",
                     rcpsim_fifo_trial_name(trial), "cycles", (json_int_t)trial->cycles,
                     "wait_cycles", (json_int_t)trial->wait_cycles, "starved_cycles",
                     (json_int_t)trial->starved_cycles, "high_water", (json_int_t)trial->high_water,
                     "wraps", (json_int_t)trial->wraps, "corruption", trial->corruption);
}

static json_t *sweep_json(const rcpsim_fifo_result_t *result, size_t timing)
{
    const rcpsim_fifo_sweep_t *sweep = rcpsim_fifo_sweep_at(result, timing);
    json_t *trials = json_array();
    for (size_t i = 0; i < result->size_count; i++) {
        json_t *trial = trial_json(&sweep->trials[i]);
        if (!rcpsim_fifo_trial_works(&sweep->trials[i])) {
            cli_json_set_integer(trial, "task", sweep->trials[i].task);
        }
        json_array_append_new(trials, trial);
    }
    return json_pack("{so so so so}", "least_size", size_or_null(sweep->least_size),
                     "recommended_size", size_or_null(sweep->recommended_size), "no_wait_size",
                     size_or_null(sweep->no_wait_size), "sweep", trials);
}

json_t *fifo_json(const fifo_report_t *report)
{
    const rcpsim_fifo_result_t *result = &report->result;
    json_t *tasks = json_array();
    bool own_sizes_safe = true;
    for (size_t task = 0; task < report->job_count; task++) {
        own_fifo_t own = fifo_judge_own(report, task);
        json_t *entry = own == OWN_FIFO_NONE ? json_object() : trial_json(&result->own[task][0]);
        json_object_set_new(entry, "name", cli_json_text(rcpsim_job_name(report->jobs[task])));
        json_object_set_new(entry, "safe", json_boolean(own == OWN_FIFO_SAFE));
        if (rcpsim_job_caveat(report->jobs[task])) {
            json_object_set_new(entry, "caveat",
                                json_string(rcpsim_job_caveat(report->jobs[task])));
        }
        json_array_append_new(tasks, entry);
        own_sizes_safe &= own == OWN_FIFO_SAFE;
    }
    json_t *fifo = sweep_json(result, 0);
    json_object_update_new(
        fifo, json_pack("{so so sb sb so so so so so}", "documented_minimum",
                        size_or_null(result->documented_minimum), "robust_size",
                        size_or_null(result->robust_size), "advice_holds",
                        fifo_advice_holds(report), "own_size_safe", own_sizes_safe, "tasks", tasks,
                        "half_speed", sweep_json(result, 1), "double_speed", sweep_json(result, 2),
                        "slow_end", sweep_json(result, 3), "fast_end", sweep_json(result, 4)));
    if (result->xbus.cycles > 0) {
        json_t *xbus = json_pack("{sI sb}", "cycles", (json_int_t)result->xbus.cycles, "measured",
                                 result->xbus.rsp_cycles > 0);
        if (result->xbus.rsp_cycles > 0) {
            cli_json_set_integer(xbus, "rsp_cycles", result->xbus.rsp_cycles);
        }
        json_object_set_new(fifo, "xbus", xbus);
    }
    if (result->pictures > 0) {
        cli_json_set_integer(fifo, "pictures", result->pictures);
        json_object_set_new(fifo, "libdragon", json_boolean(result->is_queue));
    }
    return fifo;
}
