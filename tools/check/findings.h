/* Findings and the catalogue, as text and as JSON. */
#pragma once

#include <rcpsim/check.h>

#include <jansson.h>

void findings_print(const rcpsim_checker_t *checker, const rcpsim_symbols_t *symbols);
/* A new array. */
json_t *findings_json(const rcpsim_checker_t *checker);

void findings_print_catalogue(void);
json_t *findings_catalogue_json(void);

/* Accepts each finding of the JSON report at `path`. */
rcpsim_result_t findings_accept_saved(rcpsim_checker_t *checker, const char *path,
                                      rcpsim_error_t *error);
