/* The text of source files, read when first asked for. Threads may share it. */
#pragma once

#include "host/formats/text.h"
#include "host/formats/ucode.h"

typedef struct sources sources_t;

/* NULL when memory runs out. */
sources_t *sources_open(void);
void sources_close(sources_t *sources);

/* Line `line`, from 1, of one of the microcode's source files; NULL if it cannot be had. */
const char *sources_line(sources_t *sources, const rcpsim_ucode_t *ucode,
                         const ucode_source_t *source, uint32_t line);
/* Where it was found, in full; NULL if it is built in or cannot be had. */
const char *sources_path(sources_t *sources, const rcpsim_ucode_t *ucode,
                         const ucode_source_t *source);
/* A copy of a whole file, which the caller frees; it has no lines if it cannot be had. */
text_t sources_read(const rcpsim_ucode_t *ucode, const ucode_source_t *source);
