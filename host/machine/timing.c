/* One list of constants for users: the DMA's, the RDP's, then the bus's. */
#include "host/machine/state.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum {
    TIMING_FILE_LIMIT = 1 << 20,
};
_Static_assert(CONSOLE_CONSTANT_COUNT <= RCPSIM_TIMING_CONSTANTS_MAX, "room for all");

rcpsim_timing_t rcpsim_timing_default(rcpsim_timing_model_t model)
{
    rcpsim_timing_t timing = {.model = model, .dma_time_percent = 100, .rdp_time_percent = 100};
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        timing.constants[i] = constant.value;
    }
    return timing;
}

rsp_dma_timing_t console_dma_timing(const rcpsim_timing_t *timing)
{
    rsp_dma_timing_t dma = {.ideal = timing->model == RCPSIM_TIMING_IDEAL,
                            .time_percent = timing->dma_time_percent};
    memcpy(dma.constants, timing->constants, sizeof dma.constants);
    return dma;
}

rdp_timing_t console_rdp_timing(const rcpsim_timing_t *timing)
{
    rdp_timing_t rdp = {.model = timing->model, .time_percent = timing->rdp_time_percent};
    memcpy(rdp.constants, timing->constants + CONSOLE_RDP_CONSTANTS,
           RDP_K_COUNT * sizeof *rdp.constants);
    return rdp;
}

bus_timing_t console_bus_timing(const rcpsim_timing_t *timing)
{
    bus_timing_t bus = {.dma = console_dma_timing(timing), .rdp = console_rdp_timing(timing)};
    memcpy(bus.constants, timing->constants + CONSOLE_BUS_CONSTANTS, sizeof bus.constants);
    return bus;
}

bool rcpsim_timing_constant(size_t index, rcpsim_timing_constant_t *constant)
{
    if (index >= CONSOLE_CONSTANT_COUNT) {
        return false;
    }
    *constant = index >= CONSOLE_BUS_CONSTANTS   ? *bus_constant(index - CONSOLE_BUS_CONSTANTS)
                : index >= CONSOLE_RDP_CONSTANTS ? *rdp_constant(index - CONSOLE_RDP_CONSTANTS)
                                                 : *rsp_dma_constant(index);
    return true;
}

rcpsim_timing_t rcpsim_timing_at_end(const rcpsim_timing_t *timing, bool slow)
{
    rcpsim_timing_t end = *timing;
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        if (timing->constants[i] == constant.value) {
            end.constants[i] = slow ? constant.slow : constant.fast;
        }
    }
    return end;
}

static rcpsim_result_t check_constant(const rcpsim_timing_constant_t *constant, double value,
                                      rcpsim_error_t *error)
{
    if (value >= constant->least && value <= constant->most) {
        return RCPSIM_OK;
    }
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%s is %g, and must be from %g to %g",
                       constant->name, value, constant->least, constant->most);
}

rcpsim_result_t console_check_timing(const rcpsim_timing_t *timing, rcpsim_error_t *error)
{
    if ((uint32_t)timing->model > RCPSIM_TIMING_VIDEO) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no timing model %u",
                           (uint32_t)timing->model);
    }
    if (timing->dma_time_percent - 1 >= RCPSIM_TIME_PERCENT_MAX ||
        timing->rdp_time_percent - 1 >= RCPSIM_TIME_PERCENT_MAX) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "DMA and RDP time percentages must be from 1 to %d",
                           RCPSIM_TIME_PERCENT_MAX);
    }
    rcpsim_result_t result = RCPSIM_OK;
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; result == RCPSIM_OK && rcpsim_timing_constant(i, &constant); i++) {
        result = check_constant(&constant, timing->constants[i], error);
    }
    return result;
}

/* The constants that released timing files name and the model has lost. They were fitted together,
 * so no value carries over by itself: a change from the old default moves the heir in proportion.
 */
typedef struct {
    const char *name;
    double usual, least, most;
    size_t heir;
} retired_t;

static const retired_t retired[] = {
    {"dma.read_page_miss", 6, 0, 1000, CONSOLE_BUS_CONSTANTS + BUS_K_ROW_CHANGE},
    {"dma.write_page_miss", 8, 0, 1000, CONSOLE_BUS_CONSTANTS + BUS_K_WRITTEN_ROW_CHANGE},
    {"rdp.row_miss", 6.25, 0, 10000, CONSOLE_BUS_CONSTANTS + BUS_K_ROW_CHANGE},
    {"rdp.row_write_back", 10.5, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_WRITE_BACK},
    {"rdp.read", 4, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_READ_HOLD},
    {"rdp.write", 3.8125, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_WRITE_HOLD},
    {"rdp.read_latency", 20.5, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_PIECE_PAUSE},
    {"rdp.write_latency", 10, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_WRITE_HOLD},
    {"rdp.turnaround", 4, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_DEPTH_PAUSE_1CYCLE},
    {"rdp.depth_stall", 9, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_DEPTH_WAIT},
    {"rdp.access_stall", 2.5, 0, 10000, CONSOLE_RDP_CONSTANTS + RDP_K_BUFFER_WAIT},
    {"rdp.video_period", 132, 32, 100000, CONSOLE_BUS_CONSTANTS + BUS_K_VIDEO_BYTES},
};

static rcpsim_result_t set_retired(rcpsim_timing_t *timing, const retired_t *old, double value,
                                   rcpsim_error_t *error)
{
    rcpsim_timing_constant_t heir,
        limits = {.name = old->name, .least = old->least, .most = old->most};
    rcpsim_result_t result = check_constant(&limits, value, error);
    if (result == RCPSIM_OK && value != old->usual && rcpsim_timing_constant(old->heir, &heir)) {
        double moved = MIN(heir.value * value / old->usual, heir.most);
        timing->constants[old->heir] = MAX(moved, heir.least);
    }
    return result;
}

rcpsim_result_t rcpsim_timing_set(rcpsim_timing_t *timing, const char *name, double value,
                                  rcpsim_error_t *error)
{
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        if (strcasecmp(name, constant.name) == 0) {
            rcpsim_result_t result = check_constant(&constant, value, error);
            timing->constants[i] = result == RCPSIM_OK ? value : timing->constants[i];
            return result;
        }
    }
    for (size_t i = 0; i < COUNT_OF(retired); i++) {
        if (strcasecmp(name, retired[i].name) == 0) {
            return set_retired(timing, &retired[i], value, error);
        }
    }
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                       "there is no timing constant '%s' (`rcpsim timing` lists them)", name);
}

static rcpsim_result_t apply_object(rcpsim_timing_t *timing, json_t *object, rcpsim_error_t *error)
{
    if (!json_is_object(object)) {
        return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "not an object of names and numbers");
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        if (!json_is_number(value)) {
            return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "'%s' is not given a number", name);
        }
        rcpsim_result_t result = rcpsim_timing_set(timing, name, json_number_value(value), error);
        if (result != RCPSIM_OK) {
            return result;
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_timing_load(rcpsim_timing_t *timing, const char *path, rcpsim_error_t *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    rcpsim_result_t result = rcpsim_file_read(path, TIMING_FILE_LIMIT, &bytes, &size, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    size_t mark = strncmp((char *)bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *object =
        json_loadb((char *)bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    free(bytes);
    if (!object) {
        return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "%s:%d: not JSON: %s", path, problem.line,
                           problem.text);
    }
    rcpsim_timing_t changed = *timing;
    rcpsim_error_t cause;
    result = apply_object(&changed, object, &cause);
    json_decref(object);
    if (result != RCPSIM_OK) {
        return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "%s: %s", path, cause.message);
    }
    *timing = changed;
    return RCPSIM_OK;
}
