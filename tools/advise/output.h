/* Advice, for people and for programs. */
#pragma once

#include <rcpsim/advise.h>

#include <jansson.h>

void advise_print(const rcpsim_job_t *job, const rcpsim_advice_list_t *list);
/* Adds `advice` and `advised` to a report. */
void advise_add_json(const rcpsim_job_t *job, const rcpsim_advice_list_t *list, json_t *report);
