/* What the fields of a command mean, whichever way its family packs them. */
#pragma once

#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/dlist.h>

#define LIST_MATRIX_BYTES 64u
#define LIST_LIGHTING 0x20000u /* in the geometry mode */
#define LIST_SLOTS_MAX 80u
#define LIST_USES_MAX 256u
#define LIST_POINTERS_MAX 2u

/* What a microcode has room for. */
typedef struct {
    uint32_t calls;
    uint32_t slots;       /* for vertices */
    uint32_t lights;      /* besides the ambient one */
    uint32_t matrices;    /* pushed; 0 if only the size of the task's stack limits them */
    uint32_t yield_bytes; /* 0 if not known */
} list_limits_t;

/* `version` is the microcode's version text, or empty. */
list_limits_t list_limits(rcpsim_family_t family, const char *version);

/* Consecutive vertex slots or lights. */
typedef struct {
    int32_t first;
    uint32_t count;
} list_run_t;

list_run_t list_vertex_load(rcpsim_family_t family, uint32_t w0);
/* The vertex slots that a command reads or changes; returns how many. A triangle snake's go on in
 * memory after `address`, and are left out if `console` is NULL. */
uint32_t list_vertex_uses(const rcpsim_console_t *console, uint32_t address, rcpsim_family_t family,
                          const uint32_t words[2], uint32_t slots[LIST_USES_MAX]);

typedef struct {
    bool projection, push;
    bool multiplies, loads; /* neither for F3DEX3, whose versions differ in that bit's sense */
} list_matrix_t;

list_matrix_t list_matrix(rcpsim_family_t family, uint32_t w0);
uint32_t list_matrices_popped(rcpsim_family_t family, uint32_t w1);

/* What a MoveMem or MoveWord sets. */
typedef struct {
    enum {
        LIST_SETS_OTHER,
        LIST_SETS_VIEWPORT,
        LIST_SETS_MODELVIEW,
        LIST_SETS_PROJECTION,
        LIST_SETS_PRODUCT,     /* of the two matrices */
        LIST_SETS_LIGHTS,      /* `lights`, counted from 0 */
        LIST_SETS_LIGHT_COUNT, /* `lights.count`, besides the ambient one */
    } target;
    list_run_t lights;
} list_move_t;

list_move_t list_move(rcpsim_family_t family, uint32_t w0, uint32_t w1);

/* The bits of the 64-bit mode word that SetOtherModeL or H replaces. */
uint64_t list_other_mode_bits(rcpsim_family_t family, uint32_t w0);
list_run_t list_other_mode_field(rcpsim_family_t family, uint32_t w0);

typedef struct {
    const char *what; /* such as "matrix" */
    uint32_t segmented;
    uint32_t size; /* that the RSP reads there; 0 for an image, or memory that it only writes */
} list_pointer_t;

/* The segmented addresses in a command and in the structure that it points to; returns how many.
 * `previous` is the command before it, which holds the target of some branches. */
uint32_t list_pointers(const rcpsim_console_t *console, const rcpsim_list_command_t *command,
                       uint64_t previous, list_pointer_t pointers[LIST_POINTERS_MAX]);
