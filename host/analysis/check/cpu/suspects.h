/* Bytes that DMA brought into the RSP and that are not what the CPU meant it to have. Microcode
 * fetches much that it never looks at, so they count only once an instruction uses them. */
#pragma once

#include "host/analysis/check/group.h"

#define SUSPECTS_MAX 128u

/* The store of the CPU's that makes some bytes of one line suspect. */
typedef struct {
    enum {
        SUSPECT_DIRTY,             /* it is still in the cache */
        SUSPECT_LATE,              /* it left the cache only after the work was handed over */
        SUSPECT_REWRITTEN,         /* it came after that */
        SUSPECT_REWRITTEN_IN_CACHE /* likewise, and is still in the cache */
    } kind;
    uint32_t address;            /* in RDRAM */
    uint32_t pc, return_address; /* the second is 0 if it is not known */
    uint64_t cycle;
} suspect_t;

typedef struct {
    check_context_t *context;                     /* of the CPU's checks */
    uint8_t bytes[2 * RCPSIM_SP_MEMORY_SIZE / 8]; /* a bit for each byte of DMEM, then of IMEM */
    uint32_t count;
    struct {
        uint32_t granule; /* an index into `bytes` */
        suspect_t suspect;
    } entries[SUSPECTS_MAX];
} suspects_t;

/* NULL unless the job is a ROM. */
suspects_t *suspects_of(const check_context_t *any_context);
/* The instruction at `site` reads these bytes, from `offset` in DMEM or 0x1000 + one in IMEM. */
void suspects_use(suspects_t *suspects, const rcpsim_site_t *site, uint32_t offset, uint32_t size);
void suspects_overwrite(suspects_t *suspects, uint32_t offset, uint32_t size);
