/* A schedule in words. */
#pragma once

#include "cli/cli.h"
#include "disasm/schedule.h"

/* Lines for the loop and the block that start at an instruction, if any do. */
void notes_print_spans(const schedule_t *schedule, uint32_t index);
/* Such as ">**": a bubble, each stall cycle, and "^" if paired. */
cli_number_t notes_marks(const schedule_t *schedule, uint32_t index);
/* A line for each reason that an instruction loses a cycle. */
void notes_print_reasons(const schedule_t *schedule, uint32_t index);
/* All that is worth knowing of an instruction, as "FILE:LINE: note: ..." lines. */
void notes_print_for_editor(const schedule_t *schedule, uint32_t index);
/* Adds `timing`, `block` and `loop` to an instruction's row. */
void notes_add_json(const schedule_t *schedule, uint32_t index, json_t *row);
