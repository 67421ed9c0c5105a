/* A profiled run, and the words in which every output speaks of it. */
#pragma once

#include "cli/frames.h"

#include <rcpsim/disasm.h>
#include <rcpsim/profile.h>

typedef struct {
    const rcpsim_job_t *job;
    const rcpsim_console_t *console;
    const rcpsim_symbols_t *symbols;
    rcpsim_tracker_options_t tracker;
    const rcpsim_profile_t *profile;
    rcpsim_report_t report;
    rcpsim_image_t image; /* the picture; of width 0 if there is none */
    cli_frames_t frames;
} profile_run_t;

typedef struct {
    char text[1024];
} profile_text_t;

profile_text_t profile_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Zeroed memory. Ends the program if there is none. */
void *profile_allocate(size_t count, size_t size);

/* A member of a JSON object; 0 or NULL if it has none of that type. */
uint64_t profile_integer(const json_t *object, const char *key);
const char *profile_string(const json_t *object, const char *key);

/* Such as "vector wait". */
const char *profile_cause_words(rcpsim_cause_t cause);
const char *profile_rdp_cause_words(rcpsim_rdp_cause_t cause);

/* "rsp" or "rdp"; NULL unless both had work. */
const char *profile_bottleneck(const profile_run_t *run);
/* Whether the RDP sets the pace, or works alone. */
bool profile_rdp_leads(const profile_run_t *run);
/* A sentence or two on that, or on why commands could not be told apart. Empty if there is none. */
profile_text_t profile_verdict(const profile_run_t *run);
profile_text_t profile_command_caveat(const profile_run_t *run);

/* NULL if none of that name ran, or `name` is NULL. */
const rcpsim_profile_command_t *profile_find_command(const rcpsim_profile_t *profile,
                                                     const char *name);
/* By label, function, "FILE:LINE" or IMEM offset: of several overlays' instructions, the one that
 * ran most. RCPSIM_NO_INDEX if there is none. */
uint32_t profile_find_instruction(const profile_run_t *run, const char *label);
/* Tells code apart, for a map. */
static inline uint64_t profile_code_key(uint32_t pc, uint32_t origin)
{
    return (uint64_t)origin << 32 | pc;
}
/* RCPSIM_NO_INDEX unless it is a branch, or a jump that is neither computed nor a call. */
uint32_t profile_branch_target(const rcpsim_profile_instruction_t *instruction);
/* Its name, or else its addresses. */
profile_text_t profile_cpu_function_name(const rcpsim_profile_cpu_function_t *function);
/* With its overlay, if another has a function of the same name. */
profile_text_t profile_function_name(const rcpsim_profile_t *profile, uint32_t function);
/* Whether `name` is the function's, with or without "OVERLAY:". */
bool profile_function_is(const rcpsim_profile_t *profile, uint32_t function, const char *name);
/* "FILE:LINE" without the folders, or else the IMEM offset. */
profile_text_t profile_place_text(const rcpsim_place_t *place);
/* A command's or a list's address, by its symbol if it has one. */
profile_text_t profile_address_text(const profile_run_t *run, uint32_t address);
profile_text_t profile_disassembly(uint32_t word, uint32_t pc);
/* The source line without its indent and with runs of blanks as one; empty if there is none. */
profile_text_t profile_source_text(const rcpsim_symbols_t *symbols, const rcpsim_place_t *place);

/* Such as "waits for v3 from vmudh at mine.s:12". `waited_for` may be NULL. */
profile_text_t profile_wait_text(const rcpsim_symbols_t *symbols, rcpsim_cause_t cause,
                                 uint32_t wait_register, const rcpsim_place_t *waited_for,
                                 uint32_t its_word);
profile_text_t profile_stall_text(const profile_run_t *run, const rcpsim_stall_t *stall);
/* Why `second` did not pair with `first`. Empty if they never could. */
profile_text_t profile_pairing_text(const rcpsim_symbols_t *symbols, rcpsim_pairing_t pairing,
                                    const rcpsim_place_t *first_place, uint32_t first,
                                    uint32_t second);
/* The runs of an instruction in which that reason cost a pair. */
uint64_t profile_missed_pairs(const rcpsim_profile_t *profile, uint32_t instruction,
                              rcpsim_pairing_t pairing);

/* Finds the next stretch of one function that never ran, from instruction `*first` + `*count` on.
 * Start both at 0. Padding is passed over. */
bool profile_next_unrun(const rcpsim_profile_t *profile, uint32_t *first, uint32_t *count);

typedef struct {
    uint64_t weight;
    uint32_t index, part;
} profile_rank_t;

/* Heaviest first, and otherwise as they were. */
void profile_rank(profile_rank_t *ranks, size_t count);
