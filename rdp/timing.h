/* The settings of the RDP's time model. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RDP_CONSTANTS_MAX 48

typedef enum { RDP_MODEL_CONSOLE, RDP_MODEL_IDEAL, RDP_MODEL_VIDEO } rdp_model_t;
typedef enum { RDP_MEASURED, RDP_DOCUMENTED, RDP_ASSUMED } rdp_evidence_t;

typedef struct {
    rdp_model_t model;
    uint32_t time_percent;               /* stretches every command: 100 as modelled */
    double constants[RDP_CONSTANTS_MAX]; /* in the order of rdp_constant */
} rdp_timing_t;

typedef struct {
    const char *name; /* such as "rdp.sync_pipe" */
    const char *meaning;
    rdp_evidence_t evidence;
    double value; /* the default */
    double least, most;
} rdp_constant_t;

size_t rdp_constant_count(void);
/* `index` is below rdp_constant_count. */
const rdp_constant_t *rdp_constant(size_t index);
rdp_timing_t rdp_timing_default(rdp_model_t model);
