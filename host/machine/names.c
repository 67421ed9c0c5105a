/* The names of enumerations, as reports and flags spell them. */
#include "rsp/isa/table.h"

#include <rcpsim/console.h>
#include <rcpsim/util/array.h>

#define NAME_OF(value, ...)                           \
    static const char *const names[] = {__VA_ARGS__}; \
    return (size_t)(value) < COUNT_OF(names) ? names[value] : "unknown"

const char *rcpsim_simd_name(rcpsim_simd_t simd)
{
    NAME_OF(simd, "best", "portable", "baseline", "avx2", "avx512");
}

const char *rcpsim_status_name(rcpsim_status_t status)
{
    NAME_OF(status, "done", "assert", "deadlock", "rdp-hang", "cycle-limit", "paused");
}

const char *rcpsim_register_name(rcpsim_register_t index)
{
    return index < RCPSIM_REGISTER_COUNT ? rsp_cop0_name(index) : "unknown";
}

const char *rcpsim_rdp_cause_name(rcpsim_rdp_cause_t cause)
{
    NAME_OF(cause, "pixels", "memory", "loads", "syncs", "setup");
}

const char *rcpsim_timing_model_name(rcpsim_timing_model_t model)
{
    NAME_OF(model, "console", "ideal", "video");
}

const char *rcpsim_bus_user_name(rcpsim_bus_user_t user)
{
    NAME_OF(user, "cpu", "rsp", "commands", "rdp", "vi", "refresh", "ai", "pi", "si");
}

const char *rcpsim_evidence_name(rcpsim_evidence_t evidence)
{
    NAME_OF(evidence, "measured", "documented", "assumed", "fitted");
}
