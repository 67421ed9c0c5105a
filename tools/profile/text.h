/* What `rcpsim profile` prints for people. */
#pragma once

#include "profile/run.h"

typedef enum {
    PROFILE_COMMANDS,
    PROFILE_LISTS,
    PROFILE_FUNCTIONS,
    PROFILE_LINES,
    PROFILE_OVERLAYS,
    PROFILE_STALLS,
    PROFILE_RDP_COMMANDS,
    PROFILE_UNRUN,
    PROFILE_PRIMITIVES,
    PROFILE_MODES,
    PROFILE_TEXTURES,
    PROFILE_TASKS,
    PROFILE_CPU_FUNCTIONS,
    PROFILE_TABLE_COUNT,
} profile_table_t;

/* As --table takes it. */
const char *profile_table_name(profile_table_t table);
/* Prints a blank line and the `most` costliest rows, or nothing if the table has none. */
void profile_print_table(const profile_run_t *run, profile_table_t table, size_t most);

/* These three fill one screen, with `most` rows in each table. */
void profile_print_headline(const profile_run_t *run);
void profile_print_summary(const profile_run_t *run, size_t most);
void profile_print_caveats(const profile_run_t *run);

/* The listing of the functions whose flags are set, or for NULL of all that ran. */
void profile_print_listing(const profile_run_t *run, const bool *functions);
/* What the listing says under an instruction: an array of sentences. */
json_t *profile_notes(const profile_run_t *run, uint32_t instruction);
/* What it shows beside it, such as "**^". */
cli_number_t profile_marks(const rcpsim_profile_instruction_t *instruction);
