/* Just enough of the syntax of armips and of GNU as to move statements and rename registers. */
#pragma once

#include "host/analysis/optimize/source.h"

#define SYNTAX_STATEMENTS_MAX 8

typedef struct {
    source_span_t statements[SYNTAX_STATEMENTS_MAX];
    uint32_t count;
    uint32_t labels_end, comment_start;
    bool awkward; /* it runs on into the next line, or depends on its own address */
} syntax_line_t;

syntax_line_t syntax_split(const char *line, bool armips);
/* Whether it is no more than blanks and a comment. */
bool syntax_is_idle(const char *line, bool armips);

typedef enum {
    SYNTAX_PLAIN,      /* this instruction, or a usual alias of it */
    SYNTAX_MACRO,      /* something else, which may well make it */
    SYNTAX_DIRECTIVE,  /* such as .word */
    SYNTAX_MISMATCHED, /* another instruction: the source is not the build's */
} syntax_kind_t;

syntax_kind_t syntax_kind(const char *line, source_span_t statement, const rsp_op_t *op);
/* The next name in `*rest`, which moves on past it; one of no length if there is none. */
source_span_t syntax_next_name(const char *line, source_span_t *rest);
