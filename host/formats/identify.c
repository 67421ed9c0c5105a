/* Telling microcode by the version text in its data. */
#include "host/formats/ucode.h"

#include <rcpsim/util/array.h>

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

static const struct {
    const char *name;
    uint32_t least_fifo;
} FAMILIES[RCPSIM_FAMILY_COUNT] = {
    [RCPSIM_FAMILY_UNKNOWN] = {"unknown", 0},   [RCPSIM_FAMILY_S2DEX] = {"s2dex", 0x800},
    [RCPSIM_FAMILY_S2DEX2] = {"s2dex2", 0x800}, [RCPSIM_FAMILY_FAST3D] = {"fast3d", 0x180},
    [RCPSIM_FAMILY_F3DEX] = {"f3dex", 0x300},   [RCPSIM_FAMILY_F3DEX2] = {"f3dex2", 0x410},
    [RCPSIM_FAMILY_F3DEX3] = {"f3dex3", 0},     [RCPSIM_FAMILY_RSPQ] = {"rspq", 0},
    [RCPSIM_FAMILY_AUDIO] = {"audio", 0},
};

const char *rcpsim_family_name(rcpsim_family_t family)
{
    return FAMILIES[family < RCPSIM_FAMILY_COUNT ? family : RCPSIM_FAMILY_UNKNOWN].name;
}

static bool is_second_generation(const char *version)
{
    const char *number = strstr(version, " 2.");
    return number && isdigit((uint8_t)number[strlen(" 2.")]);
}

static rcpsim_family_t family_of(const char *version)
{
    if (strstr(version, "F3DEX3")) {
        return RCPSIM_FAMILY_F3DEX3;
    }
    if (strstr(version, "RSP SW Version")) {
        return RCPSIM_FAMILY_FAST3D;
    }
    if (strstr(version, " S2D")) {
        return is_second_generation(version) ? RCPSIM_FAMILY_S2DEX2 : RCPSIM_FAMILY_S2DEX;
    }
    if (strstr(version, " F3D") || strstr(version, " L3D")) {
        return is_second_generation(version) ? RCPSIM_FAMILY_F3DEX2 : RCPSIM_FAMILY_F3DEX;
    }
    return RCPSIM_FAMILY_UNKNOWN;
}

bool ucode_identify(const uint8_t *data, size_t size, rcpsim_ucode_info_t *info)
{
    static const char *const OPENINGS[] = {"RSP Gfx ucode", "RSP Gfx[", "RSP SW Version", "F3DEX3"};
    *info = (rcpsim_ucode_info_t){0};
    /* A task's data may run on into another microcode's, so the earliest text counts. */
    const uint8_t *first = NULL;
    for (size_t i = 0; i < COUNT_OF(OPENINGS); i++) {
        const uint8_t *found = memmem(data, size, OPENINGS[i], strlen(OPENINGS[i]));
        if (found && (!first || found < first)) {
            first = found;
        }
    }
    if (!first) {
        return false;
    }
    size_t room = MIN((uint32_t)(data + size - first), sizeof info->version - 1);
    for (size_t i = 0; i < room && first[i] >= ' ' && first[i] < 0x7F; i++) {
        info->version[i] = (char)first[i];
    }
    info->family = family_of(info->version);
    info->bundled = strstr(info->version, ", rcpsim") != NULL;
    info->least_fifo = strstr(info->version, " xbus ") ? 0 : FAMILIES[info->family].least_fifo;
    return true;
}
