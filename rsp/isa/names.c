/* The names of registers, as we print them and as users write them. */
#include "rsp/isa/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *rcpsim_rsp_register_name(uint32_t index)
{
    static const char names[64][5] = {
        "zero", "at",   "v0",   "v1",   "a0",   "a1",   "a2",   "a3",   "t0",   "t1",   "t2",
        "t3",   "t4",   "t5",   "t6",   "t7",   "s0",   "s1",   "s2",   "s3",   "s4",   "s5",
        "s6",   "s7",   "t8",   "t9",   "k0",   "k1",   "gp",   "sp",   "fp",   "ra",   "$v00",
        "$v01", "$v02", "$v03", "$v04", "$v05", "$v06", "$v07", "$v08", "$v09", "$v10", "$v11",
        "$v12", "$v13", "$v14", "$v15", "$v16", "$v17", "$v18", "$v19", "$v20", "$v21", "$v22",
        "$v23", "$v24", "$v25", "$v26", "$v27", "$v28", "$v29", "$v30", "$v31",
    };
    return names[index & 63];
}

const char *rsp_cop0_name(uint32_t index)
{
    static const char *const names[16] = {
        "SP_MEM_ADDR", "SP_DRAM_ADDR", "SP_RD_LEN",    "SP_WR_LEN", "SP_STATUS",   "SP_DMA_FULL",
        "SP_DMA_BUSY", "SP_SEMAPHORE", "DPC_START",    "DPC_END",   "DPC_CURRENT", "DPC_STATUS",
        "DPC_CLOCK",   "DPC_BUFBUSY",  "DPC_PIPEBUSY", "DPC_TMEM",
    };
    return names[index & 15];
}

const char *rsp_flag_name(uint32_t index)
{
    static const char names[4][4] = {"vco", "vcc", "vce", "vce"};
    return names[index & 3];
}

static bool find_listed(const char *name, const char *(*name_of)(uint32_t), uint32_t count,
                        uint32_t *index)
{
    for (*index = 0; *index < count; ++*index) {
        if (!strcasecmp(name, name_of(*index))) {
            return true;
        }
    }
    return false;
}

/* What follows `prefix` and a number under 32, or NULL if the name does not start so. */
static const char *after_number(const char *name, const char *prefix, uint32_t *index)
{
    size_t length = strlen(prefix);
    if (strncasecmp(name, prefix, length) != 0 || !isdigit((uint8_t)name[length])) {
        return NULL;
    }
    char *rest;
    unsigned long number = strtoul(name + length, &rest, 10);
    *index = (uint32_t)number;
    return number < 32 ? rest : NULL;
}

static bool find_scalar(const char *name, bool dollar, uint32_t *index)
{
    const char *rest = after_number(name, dollar && isdigit((uint8_t)*name) ? "" : "r", index);
    if (rest) {
        return !*rest;
    }
    *index = 30;
    return !strcasecmp(name, "s8") || find_listed(name, rcpsim_rsp_register_name, 32, index);
}

/* Likewise for "acc_h", "acc_m" and "acc_l", which GDB is given without the underscore. */
static const char *after_slice(const char *name, uint32_t *row)
{
    static const char slices[] = "hml";
    if (strncasecmp(name, "acc", 3) != 0) {
        return NULL;
    }
    name += name[3] == '_' ? 4 : 3;
    const char *slice = *name ? strchr(slices, tolower((uint8_t)*name)) : NULL;
    *row = RCPSIM_ROW_ACC_HIGH + (slice ? (uint32_t)(slice - slices) : 0);
    return slice ? name + 1 : NULL;
}

static bool find_row(const char *name, rcpsim_named_register_t *found)
{
    const char *suffix = after_number(name, "v", &found->index);
    suffix = suffix ? suffix : after_slice(name, &found->index);
    if (!suffix) {
        return false;
    }
    found->lane_count = *suffix ? 1 : RSP_LANES;
    bool bracket = *suffix == '[';
    const char *rest = after_number(suffix, bracket ? "[" : ".e", &found->first_lane);
    return !*suffix || (rest && found->first_lane < RSP_LANES && !strcmp(rest, bracket ? "]" : ""));
}

bool rcpsim_rsp_register_find(const char *name, rcpsim_named_register_t *found)
{
    bool dollar = *name == '$';
    name += dollar;
    *found = (rcpsim_named_register_t){.bank = RCPSIM_BANK_SCALAR};
    if (find_scalar(name, dollar, &found->index)) {
        found->ambiguous = dollar && tolower((uint8_t)*name) == 'v';
        return true;
    }
    found->bank = RCPSIM_BANK_FLAGS;
    if (find_listed(name, rsp_flag_name, 3, &found->index)) {
        return true;
    }
    found->bank = RCPSIM_BANK_COP0;
    if (find_listed(name, rsp_cop0_name, 16, &found->index)) {
        return true;
    }
    found->bank = RCPSIM_BANK_ROW;
    return find_row(name, found);
}
