/* Microcode, bundled or from the user's files, and how it gets into RDRAM and into a task. */
#pragma once

#include <rcpsim/task.h>

/* Where microcode goes unless the caller says otherwise. */
#define RCPSIM_UCODE_BASE 0x700000u
#define RCPSIM_UCODE_VERSION_SIZE 128

/* Never changes once open, so threads may share it. */
typedef struct rcpsim_ucode rcpsim_ucode_t;

/* Which set of display-list commands a microcode takes. */
typedef enum {
    RCPSIM_FAMILY_UNKNOWN,
    RCPSIM_FAMILY_S2DEX,
    RCPSIM_FAMILY_S2DEX2,
    RCPSIM_FAMILY_FAST3D,
    RCPSIM_FAMILY_F3DEX,
    RCPSIM_FAMILY_F3DEX2,
    RCPSIM_FAMILY_F3DEX3,
    RCPSIM_FAMILY_RSPQ,  /* libdragon's command queue */
    RCPSIM_FAMILY_AUDIO, /* the usual audio library's 16 commands */
    RCPSIM_FAMILY_COUNT,
} rcpsim_family_t;

typedef struct {
    rcpsim_family_t family;
    uint32_t least_fifo; /* the documented minimum in bytes; 0 if none is known */
    bool bundled;        /* it is rcpsim's own */
    char version[RCPSIM_UCODE_VERSION_SIZE]; /* printable ASCII; empty if it has no version text */
    uint32_t reserved[8];
} rcpsim_ucode_info_t;

/* The files of one build. Only `code` is always needed. */
typedef struct {
    const char *code;    /* a bundled name, an ELF file, or raw code */
    const char *data;    /* raw data. For NAME.code the default is NAME.data */
    const char *symbols; /* an armips symbol file. For NAME.code the default is NAME.sym */
    const char *listing; /* an armips listing. For NAME.code the default is NAME.tmp.s */
} rcpsim_ucode_files_t;

/* Where a microcode lies in RDRAM. */
typedef struct {
    uint32_t text, text_size; /* overlays included */
    uint32_t data, data_size;
    uint32_t end; /* the first address after it, fit for placing another */
} rcpsim_placement_t;

/* Opens bundled microcode (see rcpsim_ucode_bundled_name) or a file; the caller closes it. */
RCPSIM_API rcpsim_result_t rcpsim_ucode_open(const char *name_or_path, rcpsim_ucode_t **ucode,
                                             rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_ucode_open_files(const rcpsim_ucode_files_t *files,
                                                   rcpsim_ucode_t **ucode, rcpsim_error_t *error);
RCPSIM_API void rcpsim_ucode_close(rcpsim_ucode_t *ucode);

/* The name of bundled microcode number `index`, or NULL past the last. */
RCPSIM_API const char *rcpsim_ucode_bundled_name(size_t index);

typedef struct {
    uint32_t code;
    const char *name; /* such as "bad-opcode" */
    const char *sentence;
} rcpsim_ucode_assertion_t;

/* One of the bundled S2DEX's assertions, which is static, or NULL. Codes run from 1 with no gaps.
 */
RCPSIM_API const rcpsim_ucode_assertion_t *rcpsim_ucode_assertion(uint32_t code);

/* These hold until `ucode` is closed. The text is the whole image, overlays included. */
RCPSIM_API const char *rcpsim_ucode_name(const rcpsim_ucode_t *ucode);
RCPSIM_API const rcpsim_ucode_info_t *rcpsim_ucode_info(const rcpsim_ucode_t *ucode);
RCPSIM_API const uint8_t *rcpsim_ucode_text(const rcpsim_ucode_t *ucode, size_t *size);
RCPSIM_API const uint8_t *rcpsim_ucode_data(const rcpsim_ucode_t *ucode, size_t *size);
/* The IMEM offset that the first byte of the text is meant for. */
RCPSIM_API uint32_t rcpsim_ucode_text_pc(const rcpsim_ucode_t *ucode);

/* Writes the build again, in its own format, with `text` of the same size in place of its own.
 * `origins` gives, for each word, the old one whose source line it takes. An ELF file loses its
 * line table. Raw code's data, symbols and listing go beside `path` if that ends in ".code". */
RCPSIM_API rcpsim_result_t rcpsim_ucode_write(const rcpsim_ucode_t *ucode, const uint8_t *text,
                                              const uint32_t *origins, const char *path,
                                              rcpsim_error_t *error);

/* Copies text and data to RDRAM from `address` on. For several side by side, as LoadUcode needs,
 * place each at the `end` of the one before. Fails, and writes nothing, if it does not fit. */
RCPSIM_API rcpsim_result_t rcpsim_ucode_place(const rcpsim_ucode_t *ucode,
                                              rcpsim_console_t *console, uint32_t address,
                                              rcpsim_placement_t *placement, rcpsim_error_t *error);

/* Places `boot` (NULL for the bundled boot code) and then `ucode` from `address` on, usually
 * RCPSIM_UCODE_BASE, and fills in the task's six microcode fields. `placement`, which may be NULL,
 * receives that of `ucode`. */
RCPSIM_API rcpsim_result_t rcpsim_ucode_install(const rcpsim_ucode_t *ucode,
                                                const rcpsim_ucode_t *boot,
                                                rcpsim_console_t *console, uint32_t address,
                                                rcpsim_task_t *task, rcpsim_placement_t *placement,
                                                rcpsim_error_t *error);

/* Copies the data to DMEM and the text to IMEM, for a program that runs with no task. */
RCPSIM_API void rcpsim_ucode_load(const rcpsim_ucode_t *ucode, rcpsim_console_t *console);

/* Identifies microcode by the version text in its data: `size` bytes at `address` of RDRAM or
 * DMEM. False, with `info` cleared, if there is none. */
RCPSIM_API bool rcpsim_ucode_identify(const rcpsim_console_t *console, uint32_t address,
                                      uint32_t size, rcpsim_ucode_info_t *info);

/* "unknown", "s2dex", "s2dex2", "fast3d", "f3dex", "f3dex2", "f3dex3", "rspq" or "audio". */
RCPSIM_API const char *rcpsim_family_name(rcpsim_family_t family);
