/* The constants of the DMA, RDP and bus time models. The RSP pipeline is exact and has none. */
#pragma once

#include <rcpsim/error.h>
#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RCPSIM_FRAME_CYCLES (RCPSIM_CLOCK_HZ / 60u)
#define RCPSIM_TIMING_CONSTANTS_MAX 128
#define RCPSIM_TIME_PERCENT_MAX 10000

typedef enum {
    RCPSIM_TIMING_CONSOLE, /* fitted DMA and RDP times, video off */
    RCPSIM_TIMING_IDEAL,   /* the RDP takes no time; DMA moves 8 bytes a cycle with no set-up */
    RCPSIM_TIMING_VIDEO,   /* as CONSOLE, with the video interface reading RDRAM */
} rcpsim_timing_model_t;

typedef enum {
    RCPSIM_MEASURED,   /* read straight from a console's figures */
    RCPSIM_DOCUMENTED, /* stated in a manual or a wiki, with no method */
    RCPSIM_ASSUMED,    /* nobody has published a figure */
    RCPSIM_FITTED,     /* chosen, with others, so that totals match a console's */
} rcpsim_evidence_t;

/* Those who take turns on the one channel to RDRAM. */
typedef enum {
    RCPSIM_BUS_CPU,
    RCPSIM_BUS_RSP,      /* its DMA */
    RCPSIM_BUS_COMMANDS, /* the RDP's command fetch */
    RCPSIM_BUS_RDP,      /* its spans and loads */
    RCPSIM_BUS_VI,
    RCPSIM_BUS_REFRESH,
    RCPSIM_BUS_AI,
    RCPSIM_BUS_PI,
    RCPSIM_BUS_SI,
    RCPSIM_BUS_USER_COUNT,
} rcpsim_bus_user_t;

#define RCPSIM_BUS_USERS_MAX 12
#define RCPSIM_RDRAM_BANKS (RCPSIM_RDRAM_SIZE / RCPSIM_RDRAM_BANK_SIZE)

/* What one user did in one bank, in cycles. The arrays go by rcpsim_bus_user_t. */
typedef struct {
    uint64_t held; /* the channel, changes of row included */
    uint64_t waited_for[RCPSIM_BUS_USERS_MAX];
    uint64_t row_changes_after[RCPSIM_BUS_USERS_MAX]; /* by who had used the bank last */
} rcpsim_bus_use_t;

/* Refresh is shared equally among the banks. */
typedef struct {
    rcpsim_bus_use_t banks[RCPSIM_RDRAM_BANKS][RCPSIM_BUS_USERS_MAX];
} rcpsim_bus_report_t;

typedef struct {
    rcpsim_timing_model_t model;
    uint32_t dma_time_percent; /* stretches every transfer: 100 as modelled, 200 half speed */
    uint32_t rdp_time_percent; /* likewise every RDP command */
    double constants[RCPSIM_TIMING_CONSTANTS_MAX]; /* in the order of rcpsim_timing_constant */
    uint32_t reserved[8];
} rcpsim_timing_t;

typedef struct {
    const char *name; /* as in a timing file, such as "dma.setup" */
    const char *meaning;
    rcpsim_evidence_t evidence;
    double least, most; /* that it can be set to */
    double value;       /* the default */
    double fast, slow;  /* the ends of its plausible range; `value` if measured or documented */
    double reserved[2];
} rcpsim_timing_constant_t;

RCPSIM_API rcpsim_timing_t rcpsim_timing_default(rcpsim_timing_model_t model);

/* Describes constant `index`. False when there is no such constant. */
RCPSIM_API bool rcpsim_timing_constant(size_t index, rcpsim_timing_constant_t *constant);

/* `timing` at the slow or the fast end of every plausible range. A constant that has been changed
 * from its default is taken as known, and stays. */
RCPSIM_API rcpsim_timing_t rcpsim_timing_at_end(const rcpsim_timing_t *timing, bool slow);

/* Changes one constant. Fails on an unknown name or a value out of its range. The name of a
 * constant that the model has lost changes the one that took its place. */
RCPSIM_API rcpsim_result_t rcpsim_timing_set(rcpsim_timing_t *timing, const char *name,
                                             double value, rcpsim_error_t *error);

/* Applies a JSON object of names and numbers. On failure `timing` is unchanged. */
RCPSIM_API rcpsim_result_t rcpsim_timing_load(rcpsim_timing_t *timing, const char *path,
                                              rcpsim_error_t *error);

RCPSIM_API const char *rcpsim_timing_model_name(rcpsim_timing_model_t model);
RCPSIM_API const char *rcpsim_bus_user_name(rcpsim_bus_user_t user);
RCPSIM_API const char *rcpsim_evidence_name(rcpsim_evidence_t evidence);
