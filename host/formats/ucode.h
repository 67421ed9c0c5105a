/* Microcode from the inside, for its readers and for the symbol set. */
#pragma once

#include "host/formats/elf_file.h"
#include "host/formats/names.h"

#include <rcpsim/symbols.h>

#include <pthread.h>

/* Where boot code puts a task's text. */
#define UCODE_TASK_PC 0x080u
#define UCODE_PC_MASK 0xFFCu

/* A piece of the text that is loaded as one. The first is the main text. */
typedef struct {
    char *name; /* NULL for the main text */
    uint32_t offset, size;
    uint32_t address; /* in the ELF or symbol file; its low 12 bits are the IMEM offset */
    size_t elf_index;
} ucode_section_t;

typedef struct {
    uint32_t line; /* 0 if not known */
    uint32_t file;
} ucode_line_t;

typedef struct {
    char *name;   /* as reports show it */
    char *folder; /* that the assembler ran in, or NULL */
} ucode_source_t;

typedef enum { SIDE_DATA, SIDE_SYMBOLS, SIDE_LISTING, SIDE_COUNT } ucode_side_t;

typedef struct aliases aliases_t;

struct rcpsim_ucode {
    char *name, *path;
    rcpsim_ucode_info_t info;
    uint8_t *text;
    uint32_t text_size;
    uint8_t data[RCPSIM_SP_MEMORY_SIZE];
    uint32_t data_size;
    ucode_section_t sections[1 + LIMIT_OVERLAYS];
    uint32_t section_count;
    uint32_t entry; /* an IMEM offset */
    elf_file_t elf; /* with no handle if it came from other files */
    uint8_t *file_bytes;
    bool is_in_memory; /* its code came from the input's memory, and `path` only describes it */
    char *side_paths[SIDE_COUNT]; /* those that were read */

    /* Most runs need neither of these groups: go through ucode_with_names and ucode_with_lines. */
    pthread_mutex_t lock;
    _Atomic bool has_names, has_lines;
    names_t labels;    /* by offset in the text */
    names_t functions; /* likewise, each with its size */
    names_t dmem, constants;
    ucode_line_t *lines; /* one for each word of the text, or NULL */
    ucode_source_t *sources;
    uint32_t source_count;
    aliases_t *aliases; /* NULL until first needed; under the lock */
};

/* As rcpsim_ucode_open_files. `pc` is where the text goes if its format does not say. `code`,
 * unless NULL, stands in for the contents of files->code. */
rcpsim_result_t ucode_open(file_set_t *set, const rcpsim_ucode_files_t *files, const file_t *code,
                           uint32_t pc, rcpsim_ucode_t **ucode, rcpsim_error_t *error);

/* The name that goes with NAME.code, which the caller frees; NULL when memory runs out. */
char *ucode_side_path(const char *code, ucode_side_t side);

const rcpsim_ucode_t *ucode_with_names(const rcpsim_ucode_t *ucode);
const rcpsim_ucode_t *ucode_with_lines(const rcpsim_ucode_t *ucode);
/* The section that holds an offset in the text, or NULL. */
const ucode_section_t *ucode_section_at(const rcpsim_ucode_t *ucode, uint32_t offset);
/* Where it would lie if placed from `address` on. */
rcpsim_placement_t ucode_layout(const rcpsim_ucode_t *ucode, uint32_t address);
/* Fills in a task's six microcode fields. */
void ucode_fill_task(const rcpsim_placement_t *boot, const rcpsim_placement_t *ucode,
                     rcpsim_task_t *task);
bool ucode_identify(const uint8_t *data, size_t size, rcpsim_ucode_info_t *info);

/* For the readers. */
rcpsim_result_t ucode_add_section(rcpsim_ucode_t *ucode, const char *name, ucode_section_t section,
                                  rcpsim_error_t *error);
/* Gives the words from `offset` up to `end` a source line. False when past a limit. */
bool ucode_set_line(rcpsim_ucode_t *ucode, uint32_t offset, uint32_t end, const char *file,
                    const char *folder, uint32_t line);
/* Sorts the tables, and works out the functions from the labels. */
rcpsim_result_t ucode_finish_names(rcpsim_ucode_t *ucode, rcpsim_error_t *error);

rcpsim_result_t ucode_read_elf(rcpsim_ucode_t *ucode, const file_t *file, uint32_t pc,
                               rcpsim_error_t *error);
rcpsim_result_t ucode_read_elf_names(rcpsim_ucode_t *ucode, rcpsim_error_t *error);
void ucode_read_dwarf_lines(rcpsim_ucode_t *ucode);
/* For microcode with one section so far. Either path may be NULL. */
rcpsim_result_t ucode_read_armips(rcpsim_ucode_t *ucode, file_set_t *files, const char *symbols,
                                  const char *listing, rcpsim_error_t *error);
bool armips_recognise_symbols(const file_t *file);
bool armips_recognise_listing(const file_t *file);
