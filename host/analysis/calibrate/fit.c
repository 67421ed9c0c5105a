/* Least squares by Levenberg and Marquardt's method, with the simulator itself as the function. */
#include "host/analysis/calibrate/figures.h"
#include "host/base/tasks.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOG_BYTES_MOST (16u << 20)
#define ROUNDS 6
#define DAMPINGS 4
/* A constant that moves by its whole range costs as much as one probe that is off by this. It keeps
 * those that the probes cannot tell apart near where they were. */
#define RELUCTANCE 0.004
/* Errors beyond this count for less and less, so that one odd probe does not bend the rest. */
#define OUTLIER 0.05
#define WELL_EXPLAINED 0.02
/* Polling for a chip's end blurs every figure by some cycles. */
#define SHORTEST_CYCLES 3000.0

typedef struct {
    size_t index;
    double first, span, least, most;
} free_constant_t;

typedef struct {
    rcpsim_timing_t timing;
    probe_figures_t figures;
    double errors[RCPSIM_PROBES_MAX];
    double cost;
} fit_point_t;

typedef struct {
    const rcpsim_job_t *rom;
    probe_figures_t measured;
    free_constant_t constants[RCPSIM_TIMING_CONSTANTS_MAX];
    size_t count;
    fit_point_t best, points[RCPSIM_TIMING_CONSTANTS_MAX];
    /* The normal equations, in units of each constant's span; the last column is the right side. */
    double normal[RCPSIM_TIMING_CONSTANTS_MAX][RCPSIM_TIMING_CONSTANTS_MAX + 1];
    double solved[RCPSIM_TIMING_CONSTANTS_MAX][RCPSIM_TIMING_CONSTANTS_MAX + 1];
} fit_t;

static double offset_of(const free_constant_t *constant, const fit_point_t *point)
{
    return (point->timing.constants[constant->index] - constant->first) / constant->span;
}

static rcpsim_result_t evaluate(const fit_t *fit, fit_point_t *point, rcpsim_error_t *error)
{
    point->cost = INFINITY;
    TRY(figures_simulate(fit->rom, &point->timing, &point->figures, error));
    point->cost = 0;
    for (size_t i = 0; i < RCPSIM_PROBES_MAX; i++) {
        double measured = i < point->figures.count ? fit->measured.cycles[i] : 0;
        point->errors[i] =
            measured ? (point->figures.cycles[i] - measured) / fmax(measured, SHORTEST_CYCLES) : 0;
        point->cost += OUTLIER * OUTLIER * 2 * (hypot(1, point->errors[i] / OUTLIER) - 1);
    }
    for (size_t i = 0; i < fit->count; i++) {
        point->cost += pow(RELUCTANCE * offset_of(&fit->constants[i], point), 2);
    }
    point->cost = point->figures.count ? point->cost : INFINITY;
    return RCPSIM_OK;
}

/* A point that cannot be run is only a poor one. */
static rcpsim_result_t evaluate_point(void *user, size_t index, rcpsim_error_t *error)
{
    fit_t *fit = user;
    evaluate(fit, &fit->points[index], error);
    return RCPSIM_OK;
}

static void evaluate_all(fit_t *fit, size_t count)
{
    tasks_run(count, evaluate_point, fit, NULL);
}

static void move(const free_constant_t *constant, fit_point_t *point, double spans)
{
    double *value = &point->timing.constants[constant->index];
    *value = fmin(fmax(round((*value + spans * constant->span) * 100) / 100, constant->least),
                  constant->most);
}

/* Finds each probe's slope along each constant, from a step of so many spans. */
static void linearise(fit_t *fit, double step)
{
    for (size_t i = 0; i < fit->count; i++) {
        fit->points[i] = fit->best;
        const free_constant_t *constant = &fit->constants[i];
        bool at_top = fit->best.timing.constants[constant->index] >= constant->most;
        move(constant, &fit->points[i], at_top ? -step : step);
    }
    evaluate_all(fit, fit->count);
    for (size_t i = 0; i < fit->count; i++) {
        fit_point_t *point = &fit->points[i];
        double moved =
            offset_of(&fit->constants[i], point) - offset_of(&fit->constants[i], &fit->best);
        for (size_t p = 0; p < RCPSIM_PROBES_MAX; p++) {
            point->errors[p] = moved && isfinite(point->cost)
                                   ? (point->errors[p] - fit->best.errors[p]) / moved
                                   : 0;
        }
    }
    for (size_t i = 0; i < fit->count; i++) {
        double *row = memset(fit->normal[i], 0, sizeof fit->normal[i]);
        for (size_t p = 0; p < RCPSIM_PROBES_MAX; p++) {
            double slope = fit->points[i].errors[p] / hypot(1, fit->best.errors[p] / OUTLIER);
            for (size_t j = 0; j < fit->count; j++) {
                row[j] += slope * fit->points[j].errors[p];
            }
            row[fit->count] -= slope * fit->best.errors[p];
        }
        row[i] += RELUCTANCE * RELUCTANCE;
        row[fit->count] -= RELUCTANCE * RELUCTANCE * offset_of(&fit->constants[i], &fit->best);
    }
}

/* The matrix is positive definite, so elimination needs no pivoting. */
static void step_from_best(fit_t *fit, double damping, fit_point_t *point)
{
    size_t n = fit->count;
    memcpy(fit->solved, fit->normal, sizeof fit->solved);
    for (size_t i = 0; i < n; i++) {
        fit->solved[i][i] += damping * damping;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t row = 0; row < n; row++) {
            double factor = row == i ? 0 : fit->solved[row][i] / fit->solved[i][i];
            for (size_t column = i; column <= n; column++) {
                fit->solved[row][column] -= factor * fit->solved[i][column];
            }
        }
    }
    *point = fit->best;
    for (size_t i = 0; i < n; i++) {
        move(&fit->constants[i], point, fit->solved[i][n] / fit->solved[i][i]);
    }
}

static void descend(fit_t *fit)
{
    static const double dampings[DAMPINGS] = {0, 0.005, 0.02, 0.1};
    for (int round = 0; round < ROUNDS && fit->best.cost > 0; round++) {
        linearise(fit, round % 2 ? -0.15 : 0.25);
        for (size_t i = 0; i < DAMPINGS; i++) {
            step_from_best(fit, dampings[i], &fit->points[i]);
        }
        evaluate_all(fit, DAMPINGS);
        double before = fit->best.cost;
        for (size_t i = 0; i < DAMPINGS; i++) {
            fit->best = fit->points[i].cost < fit->best.cost ? fit->points[i] : fit->best;
        }
        if (round && fit->best.cost > before * 0.8) {
            return;
        }
    }
}

/* Sizes and places are not times, and the ROM shows its own image. */
static bool is_a_time(const char *name)
{
    static const char *const others[] = {"rdp.piece_bytes", "rdp.burst_bytes", "bus.video_bytes",
                                         "rdp.fetch_ahead", "rdp.video_bank"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (strcmp(name, others[i]) == 0) {
            return false;
        }
    }
    return true;
}

static void free_constants(fit_t *fit, const rcpsim_timing_t *first, bool known)
{
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        if ((constant.fast == constant.slow) == known && is_a_time(constant.name)) {
            double span = known ? constant.value / 4 : fabs(constant.slow - constant.fast);
            fit->constants[fit->count++] =
                (free_constant_t){i, first->constants[i], span, constant.least, constant.most};
        }
    }
}

static bool explains_all(const fit_point_t *point)
{
    bool well = true;
    for (size_t i = 0; i < RCPSIM_PROBES_MAX; i++) {
        well &= fabs(point->errors[i]) < WELL_EXPLAINED;
    }
    return well;
}

static rcpsim_result_t check_log(const fit_t *fit, const char *path, rcpsim_error_t *error)
{
    const probe_figures_t *simulated = &fit->best.figures;
    uint32_t given = 0;
    for (uint32_t i = 0; i < simulated->count; i++) {
        const char *name = fit->measured.names[i];
        /* A log may be cut in the middle of a name. */
        if (strchr(name, '-') && strncmp(name, simulated->names[i], strlen(name)) != 0) {
            return BAD_FORMAT(error, "%s: P%u is %s there, but %s in this rcpsim's calibration ROM",
                              path, i + 1, name, simulated->names[i]);
        }
        given += fit->measured.cycles[i] != 0;
    }
    if (2 * given <= simulated->count) {
        return BAD_FORMAT(error,
                          "%s: it has %u of the calibration ROM's %u figures, which look like "
                          "P12/3456; over half are needed",
                          path, given, simulated->count);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t calibrate(fit_t *fit, const char *log_path,
                                 rcpsim_calibration_t *calibration, rcpsim_error_t *error)
{
    uint8_t *log = NULL;
    size_t size = 0;
    TRY(rcpsim_file_read(log_path, LOG_BYTES_MOST, &log, &size, error));
    figures_parse((const char *)log, size, &fit->measured);
    free(log);

    const rcpsim_timing_t *first = &rcpsim_job_settings(fit->rom)->timing;
    fit->best.timing = *first;
    TRY(evaluate(fit, &fit->best, error));
    TRY(check_log(fit, log_path, error));
    *calibration = (rcpsim_calibration_t){.probe_count = fit->best.figures.count};
    for (uint32_t i = 0; i < calibration->probe_count; i++) {
        rcpsim_probe_t *probe = &calibration->probes[i];
        memcpy(probe->name, fit->best.figures.names[i], sizeof probe->name);
        probe->measured = fit->measured.cycles[i];
        probe->before = fit->best.figures.cycles[i];
    }

    free_constants(fit, first, false);
    descend(fit);
    if (!explains_all(&fit->best)) {
        fit_point_t within_known = fit->best;
        free_constants(fit, first, true);
        descend(fit);
        calibration->changed_known = fit->best.cost < within_known.cost / 2;
        fit->best = calibration->changed_known ? fit->best : within_known;
    }
    calibration->timing = fit->best.timing;
    for (uint32_t i = 0; i < calibration->probe_count; i++) {
        calibration->probes[i].after = fit->best.figures.cycles[i];
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_calibrate(const rcpsim_job_t *rom, const char *log_path,
                                 rcpsim_calibration_t *calibration, rcpsim_error_t *error)
{
    if (rcpsim_job_kind(rom) != RCPSIM_JOB_ROM) {
        return BAD_ARGUMENT(error, "%s is not the calibration ROM", rcpsim_job_name(rom));
    }
    fit_t *fit = calloc(1, sizeof *fit);
    if (!fit) {
        return NO_MEMORY(error);
    }
    fit->rom = rom;
    rcpsim_result_t result = calibrate(fit, log_path, calibration, error);
    free(fit);
    return result;
}
