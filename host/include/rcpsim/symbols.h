/* Names and source lines for the code and data in a console.
 *
 * Every query takes NULL, or a set that knows nothing, and then finds nothing. Queries may come
 * from several threads at once. Their strings hold until the set is closed. They are the user's own
 * text, as valid UTF-8 with no control characters but tabs: escape them for HTML. */
#pragma once

#include <rcpsim/isa.h>
#include <rcpsim/ucode.h>

#define RCPSIM_NO_OVERLAY UINT32_MAX

typedef struct rcpsim_symbols rcpsim_symbols_t;

/* A run of code that is loaded as one: boot code, a main text or an overlay proper. */
typedef struct {
    const char *name; /* unique in the set, such as "s2dex" or "s2dex:background" */
    const rcpsim_ucode_t *ucode;
    uint32_t pc;         /* the IMEM offset of its first word */
    uint32_t origin;     /* the RDRAM address of that word, or RCPSIM_NO_ORIGIN */
    uint32_t address;    /* the address of that word in its ELF or symbol file */
    uint32_t size;       /* in bytes */
    const uint8_t *code; /* big-endian */
} rcpsim_overlay_t;

/* One instruction. What is not known is NULL or 0. */
typedef struct {
    uint32_t overlay; /* an index, or RCPSIM_NO_OVERLAY */
    const char *overlay_name;
    uint32_t pc, origin;
    uint32_t address; /* as in its ELF or symbol file; else RCPSIM_IMEM + pc */
    const char *function;
    uint32_t function_offset;
    const char *label; /* the nearest at or before it, which may be the function's own */
    uint32_t label_offset;
    const char *file;
    uint32_t line;
    uint32_t reserved[7];
} rcpsim_place_t;

typedef enum {
    RCPSIM_SYMBOL_DMEM,     /* its value is an offset in DMEM */
    RCPSIM_SYMBOL_RDRAM,    /* a physical address, from a program's ELF file */
    RCPSIM_SYMBOL_CONSTANT, /* an assembler constant, such as a named register */
} rcpsim_symbol_kind_t;

typedef struct {
    const char *name;
    rcpsim_symbol_kind_t kind;
    uint32_t value;
    uint32_t size; /* 0 if not known */
} rcpsim_symbol_t;

/* Makes an empty set, which the caller closes. A job has one already: see rcpsim_job_symbols. */
RCPSIM_API rcpsim_result_t rcpsim_symbols_open(rcpsim_symbols_t **symbols, rcpsim_error_t *error);
RCPSIM_API void rcpsim_symbols_close(rcpsim_symbols_t *symbols);
/* Adds microcode whose text lies at RDRAM address `text`, or RCPSIM_NO_ORIGIN if the host wrote it
 * to IMEM. `ucode` must outlive the set. Add everything before the first query. */
RCPSIM_API rcpsim_result_t rcpsim_symbols_add(rcpsim_symbols_t *symbols,
                                              const rcpsim_ucode_t *ucode, uint32_t text,
                                              rcpsim_error_t *error);

/* Describes the instruction at IMEM offset `pc` that came from `origin`, as given by
 * rcpsim_console_code_origin. Always fills in `place`; false if the code is in no known overlay. */
RCPSIM_API bool rcpsim_symbols_locate(const rcpsim_symbols_t *symbols, uint32_t pc, uint32_t origin,
                                      rcpsim_place_t *place);
/* The same for the instruction `offset` bytes into an overlay. */
RCPSIM_API bool rcpsim_symbols_locate_in(const rcpsim_symbols_t *symbols, uint32_t overlay,
                                         uint32_t offset, rcpsim_place_t *place);
/* Finds code by "LABEL" or "LABEL+OFFSET". An exact match wins over one in another letter case. */
RCPSIM_API bool rcpsim_symbols_find_code(const rcpsim_symbols_t *symbols, const char *label,
                                         rcpsim_place_t *place);

RCPSIM_API uint32_t rcpsim_symbols_overlay_count(const rcpsim_symbols_t *symbols);
/* NULL past the last. */
RCPSIM_API const rcpsim_overlay_t *rcpsim_symbols_overlay(const rcpsim_symbols_t *symbols,
                                                          uint32_t index);

/* Line `line` (from 1) of a place's `file`, without its line end; NULL if it cannot be had. The
 * source of bundled microcode is built in, and other files are read when first asked for. */
RCPSIM_API const char *rcpsim_symbols_source(const rcpsim_symbols_t *symbols, const char *file,
                                             uint32_t line);

/* The full path at which that file was found; NULL if it is built in, or was not found. */
RCPSIM_API const char *rcpsim_symbols_source_path(const rcpsim_symbols_t *symbols,
                                                  const char *file);

/* Finds a symbol that is not code, by name. */
RCPSIM_API bool rcpsim_symbols_find(const rcpsim_symbols_t *symbols, const char *name,
                                    rcpsim_symbol_t *symbol);
/* The symbol that holds a DMEM offset, or an RDRAM address. */
RCPSIM_API bool rcpsim_symbols_at_dmem(const rcpsim_symbols_t *symbols, uint32_t offset,
                                       rcpsim_symbol_t *symbol);
RCPSIM_API bool rcpsim_symbols_at_rdram(const rcpsim_symbols_t *symbols, uint32_t address,
                                        rcpsim_symbol_t *symbol);

/* --- The source's own names for registers: docs/debugging.md says which are read --- */

typedef enum {
    RCPSIM_REACH_INSTRUCTION, /* what the name means at the place */
    RCPSIM_REACH_ROUTINE,     /* from there to its function's end; if nothing, then anywhere */
} rcpsim_reach_t;

typedef enum {
    RCPSIM_LOOKUP_FOUND,
    RCPSIM_LOOKUP_UNKNOWN,
    RCPSIM_LOOKUP_UNCLEAR, /* an alias, but of no one register there: `error` says why */
} rcpsim_lookup_t;

/* As rcpsim_rsp_register_find, and also takes an alias, with or without a lane. With a `place` of
 * NULL, it must mean the same everywhere. */
RCPSIM_API rcpsim_lookup_t rcpsim_symbols_find_register(const rcpsim_symbols_t *symbols,
                                                        const rcpsim_place_t *place,
                                                        rcpsim_reach_t reach, const char *text,
                                                        rcpsim_named_register_t *found,
                                                        rcpsim_error_t *error);
/* The alias by which a place's own line names register 0 to 31 (scalar) or 32 to 63 (vector), or
 * NULL. */
RCPSIM_API const char *rcpsim_symbols_register_alias(const rcpsim_symbols_t *symbols,
                                                     const rcpsim_place_t *place, uint32_t index);
/* The name in definition number `number`, or NULL past the last. Names recur. `example` tells only
 * whether it is for a scalar, a vector or a lane. */
RCPSIM_API const char *rcpsim_symbols_alias(const rcpsim_symbols_t *symbols, size_t number,
                                            rcpsim_named_register_t *example);

/* The ELF file that `ucode` came from, for a debugger; NULL if it came from none. */
RCPSIM_API const uint8_t *rcpsim_ucode_elf(const rcpsim_ucode_t *ucode, size_t *size);
/* The path of its code file; NULL for bundled microcode. */
RCPSIM_API const char *rcpsim_ucode_path(const rcpsim_ucode_t *ucode);
