#include "tests/support/support.h"

#include <rcpsim/sample.h>
#include <rcpsim/timing.h>

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

/* Each fitted or assumed constant goes anywhere in its plausible range. */
static void hide_constants(uint64_t seed)
{
    json_t *hidden = json_object();
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        double along = test_random(&seed) / 0x1p32;
        if (constant.fast != constant.slow && strcmp(constant.name, "rdp.video_bank") != 0) {
            json_object_set_new(hidden, constant.name,
                                json_real(constant.fast + along * (constant.slow - constant.fast)));
        }
    }
    cr_assert_eq(json_dump_file(hidden, test_path("hidden.json"), 0), 0);
    json_decref(hidden);
}

static void run_rom(const char *flags)
{
    cr_assert_eq(
        test_shell("rcpsim run " CALIBRATION_ROM " --seconds 0.2 --log log %s", flags).status, 0);
}

static double error_of(const char *sample, const char *flags, const char *key)
{
    json_t *truth =
        test_shell("rcpsim run --sample %s --timing-file hidden.json --json", sample).json;
    json_t *model = test_shell("rcpsim run --sample %s %s --json", sample, flags).json;
    return fabs((double)test_json_integer(model, key) / (double)test_json_integer(truth, key) - 1);
}

Test(calibrate, hidden_constants_are_found_well_enough_to_predict_the_samples)
{
    hide_constants(1);
    run_rom("--timing-file hidden.json");
    test_run_t fit = test_shell("rcpsim calibrate log --write fitted.json");
    cr_assert_eq(fit.status, 0, "%s", fit.err);
    double worst_before = 0;
    for (size_t i = 0; rcpsim_sample_at(i); i++) {
        const char *sample = rcpsim_sample_at(i)->name;
        worst_before = fmax(worst_before, error_of(sample, "", "cycles"));
        double error = error_of(sample, "--timing-file fitted.json", "cycles");
        cr_expect_lt(error, 0.02, "%s is off by %.1f%%", sample, 100 * error);
    }
    cr_assert_gt(worst_before, 0.05);
}

Test(calibrate, figures_typed_from_the_screen_will_do_and_an_odd_one_is_named)
{
    run_rom("");
    test_run_t fit =
        test_shell("sed 's/ .*//; s|^P26/.*|P26/20000|; /^P3[0-9]/d' log | tr P p | "
                   "paste - - - - | sed 's/$/\\r/' >typed && rcpsim calibrate typed --json");
    cr_assert_eq(fit.status, 0, "%s", fit.err);
    size_t i = 0;
    json_t *probe = NULL;
    json_array_foreach (test_json(fit.json, "calibrate.probes"), i, probe) {
        cr_assert_eq(json_is_true(test_json(probe, "unexplained")), i + 1 == 26, "P%zu", i + 1);
    }
    cr_assert(json_is_null(test_json(fit.json, "calibrate.probes.30.measured")));
}

Test(calibrate, a_log_of_something_else_is_refused)
{
    test_run_t fit = test_shell("echo P1/5 >short && rcpsim calibrate short --write out.json");
    cr_assert_eq(fit.status, 2);
    ASSERT_CONTAINS(fit.err, "short: it has 1 of the calibration ROM's");
    fit = test_shell("echo P2/5 other-probe >other && rcpsim calibrate other; test ! -e out.json");
    cr_assert_eq(fit.status, 0);
    ASSERT_CONTAINS(fit.err, "other: P2 is other-probe there");
}
