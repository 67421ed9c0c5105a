/* Reruns a job with seeded disturbances, and compares each output with the undisturbed one. A run
 * that differs is cut down to the disturbances that matter. */
#include "host/analysis/check/groups.h"
#include "host/analysis/check/junk.h"
#include "host/base/tasks.h"

#include <rcpsim/disturb.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum { CHECK_STRESS };

static const rcpsim_check_t catalogue[] = {
    [CHECK_STRESS] = {"stress", RCPSIM_SEVERITY_ERROR,
                      "With --stress, a disturbed run gives another output",
                      "Add the flags shown to `rcpsim run`, `check` or `debug` to get that run "
                      "again. The other findings often name the cause."},
};

/* The ways to disturb a run, in the order in which they are tried without. */
enum { JUNK_RDRAM = 1, YIELDS = 2, RDP_TIME = 4, DMA_TIME = 8, JUNK = 16, ALL_FACTORS = 31 };

/* A disturbed run that takes this many times as long is taken to be stuck. */
#define PATIENCE 32

typedef struct {
    /* A bit for each 8 bytes of RDRAM that the RDP took as commands in a rerun. */
    uint8_t commands[RCPSIM_RDRAM_SIZE / 64];
} stress_t;

typedef struct {
    uint32_t factors;
    uint32_t dma_time_percent, rdp_time_percent;
    rcpsim_disturbance_t disturbance;
} stress_trial_t;

typedef struct {
    char text[160]; /* empty if there is none */
} stress_difference_t;

static uint32_t time_percent(uint64_t random)
{
    /* From a quarter to four times, with each octave as likely. */
    uint32_t least = 25u << random % 4;
    return least + (uint32_t)(random / 4 % (least + 1));
}

static stress_trial_t plan_trial(uint32_t seed, uint32_t run, uint32_t factors, uint64_t rsp_cycles)
{
    uint32_t index = run * 16;
    stress_trial_t trial = {.factors = factors};
    trial.dma_time_percent = time_percent(junk_at(seed, index++));
    trial.rdp_time_percent = time_percent(junk_at(seed, index++));
    trial.disturbance.junk = trial.disturbance.junk_rdram = 1 + junk_at(seed, index++) % 99999;
    uint32_t count = 1 + junk_at(seed, index++) % 4;
    uint64_t cycle = 0;
    for (uint32_t i = 0; i < count; i++) {
        cycle += 1 + junk_at(seed, index++) % (rsp_cycles / count + 1);
        trial.disturbance.yields[trial.disturbance.yield_count++] = cycle;
    }
    return trial;
}

static void note_commands(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    stress_t *stress = user;
    uint32_t end = event->fetch.from_dmem ? 0 : event->fetch.address + event->fetch.size;
    for (uint32_t at = event->fetch.address; at < end && at < RCPSIM_RDRAM_SIZE; at += 8) {
        stress->commands[at / 64] |= 1 << at / 8 % 8;
    }
}

/* Memory that the task works in, which is no part of its output. */
static bool is_scratch(const check_context_t *context, const stress_t *stress, uint32_t address)
{
    const rcpsim_task_t *task = context->task;
    if (stress->commands[address / 64] >> address / 8 % 8 & 1) {
        return true;
    }
    return task &&
           ((task->output_buff && address >= task->output_buff &&
             address < task->output_buff_size) ||
            (task->yield_data_ptr && address - task->yield_data_ptr < task->yield_data_size) ||
            (task->dram_stack && address - task->dram_stack < task->dram_stack_size));
}

typedef struct {
    uint32_t count, first;
} stress_changes_t;

/* Junk that is still where it was put is no change. */
static void compare_bytes(const check_context_t *context, const stress_t *stress,
                          const uint8_t *expected, const uint8_t *found, uint32_t base,
                          uint32_t size, uint32_t seed, stress_changes_t *changes)
{
    for (uint32_t offset = 0; offset < size; offset += 8) {
        uint32_t address = base + offset;
        uint64_t want = load_be64(expected + offset), got = load_be64(found + offset);
        if (want == got || (seed && !want && got == junk_at(seed, address / 8))) {
            continue;
        }
        for (uint32_t i = 0; i < 8; i++) {
            uint8_t byte = found[offset + i];
            bool junk = seed && !expected[offset + i] && byte == junk_byte(seed, address + i);
            if (byte != expected[offset + i] && !junk &&
                (base == RCPSIM_DMEM || !is_scratch(context, stress, address + i))) {
                changes->first = changes->count++ ? changes->first : address + i;
            }
        }
    }
}

static stress_difference_t compare(const check_context_t *context, const stress_t *stress,
                                   rcpsim_console_t *console,
                                   const rcpsim_disturbance_t *disturbance)
{
    stress_changes_t changes = {0};
    compare_bytes(context, stress, rcpsim_console_rdram(context->console),
                  rcpsim_console_rdram(console), 0, RCPSIM_RDRAM_SIZE, disturbance->junk_rdram,
                  &changes);
    rcpsim_job_kind_t kind = rcpsim_job_kind(context->job);
    if (kind == RCPSIM_JOB_PROGRAM || kind == RCPSIM_JOB_CALL) {
        uint8_t expected[RCPSIM_SP_MEMORY_SIZE], found[RCPSIM_SP_MEMORY_SIZE];
        rcpsim_console_read(context->console, RCPSIM_DMEM, expected, sizeof expected, NULL);
        rcpsim_console_read(console, RCPSIM_DMEM, found, sizeof found, NULL);
        compare_bytes(context, stress, expected, found, RCPSIM_DMEM, sizeof found,
                      disturbance->junk, &changes);
    }

    stress_difference_t difference = {""};
    if (!changes.count) {
        return difference;
    }
    check_text_t place;
    rcpsim_image_t image = {0};
    rcpsim_console_color_image(context->console, &image);
    uint32_t pixel = (changes.first - image.address) * 2 >> image.size;
    if (changes.first >= RCPSIM_DMEM) {
        place = check_sp_address(context, changes.first - RCPSIM_DMEM);
    } else if (changes.first >= image.address && pixel < image.width * image.height) {
        snprintf(place.text, sizeof place.text, "RDRAM 0x%06X, pixel (%u, %u)", changes.first,
                 pixel % image.width, pixel / image.width);
    } else {
        snprintf(place.text, sizeof place.text, "RDRAM 0x%06X", changes.first);
    }
    snprintf(difference.text, sizeof difference.text, "%u %s of the output %s, from %s",
             changes.count, changes.count == 1 ? "byte" : "bytes",
             changes.count == 1 ? "changes" : "change", place.text);
    return difference;
}

static rcpsim_result_t run_trial(const check_context_t *context, const stress_trial_t *trial,
                                 stress_difference_t *difference, rcpsim_error_t *error)
{
    rcpsim_settings_t settings = *rcpsim_job_settings(context->job);
    rcpsim_disturbance_t disturbance = trial->disturbance;
    if (trial->factors & DMA_TIME) {
        settings.timing.dma_time_percent = trial->dma_time_percent;
    }
    if (trial->factors & RDP_TIME) {
        settings.timing.rdp_time_percent = trial->rdp_time_percent;
    }
    disturbance.junk *= !!(trial->factors & JUNK);
    disturbance.junk_rdram *= !!(trial->factors & JUNK_RDRAM);
    disturbance.yield_count *= !!(trial->factors & YIELDS);

    stress_t *stress = calloc(1, sizeof *stress);
    if (!stress) {
        return NO_MEMORY(error);
    }
    rcpsim_console_t *console = NULL;
    rcpsim_disturbed_t run;
    rcpsim_result_t result = rcpsim_job_prepare(
        context->job, &(rcpsim_variation_t){.settings = &settings}, &console, error);
    if (result == RCPSIM_OK) {
        rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH), note_commands,
                               stress, NULL);
        result = rcpsim_disturbed_start(context->job, &disturbance, console, &run, error);
    }
    if (result == RCPSIM_OK) {
        uint64_t limit = PATIENCE * rcpsim_console_cycle(context->console) + RCPSIM_FRAME_CYCLES;
        rcpsim_status_t status = rcpsim_disturbed_run(&run, console, limit);
        if (status == RCPSIM_DONE) {
            *difference = compare(context, stress, console, &disturbance);
        } else {
            snprintf(difference->text, sizeof difference->text, "the run ends as %s",
                     rcpsim_status_name(status));
        }
    }
    rcpsim_console_close(console);
    free(stress);
    return result;
}

/* Drops each factor without which the run still differs. */
static rcpsim_result_t cut_down(const check_context_t *context, stress_trial_t *trial,
                                stress_difference_t *difference, rcpsim_error_t *error)
{
    for (uint32_t factor = 1; factor < ALL_FACTORS; factor <<= 1) {
        stress_trial_t smaller = *trial;
        smaller.factors &= ~factor;
        if (smaller.factors == trial->factors || !smaller.factors) {
            continue;
        }
        stress_difference_t remaining;
        rcpsim_result_t result = run_trial(context, &smaller, &remaining, error);
        if (result != RCPSIM_OK) {
            return result;
        }
        if (*remaining.text) {
            *trial = smaller;
            *difference = remaining;
        }
    }
    return RCPSIM_OK;
}

enum { BATCH_TRIALS = 8 };

typedef struct {
    const check_context_t *context;
    stress_trial_t trials[BATCH_TRIALS];
    stress_difference_t differences[BATCH_TRIALS];
} stress_batch_t;

static rcpsim_result_t run_and_cut_down(void *user, size_t index, rcpsim_error_t *error)
{
    stress_batch_t *batch = user;
    stress_trial_t *trial = &batch->trials[index];
    stress_difference_t *difference = &batch->differences[index];
    TRY(run_trial(batch->context, trial, difference, error));
    return *difference->text ? cut_down(batch->context, trial, difference, error) : RCPSIM_OK;
}

typedef struct {
    char causes[128], flags[RCPSIM_FINDING_TEXT_SIZE];
} stress_recipe_t;

static void add_factor(stress_recipe_t *recipe, const char *cause, const char *flag, uint64_t value)
{
    size_t causes = strlen(recipe->causes), flags = strlen(recipe->flags);
    snprintf(recipe->causes + causes, sizeof recipe->causes - causes, "%s%s",
             causes && *cause ? " and " : "", cause);
    snprintf(recipe->flags + flags, sizeof recipe->flags - flags, "%s--%s %" PRIu64,
             flags ? " " : "", flag, value);
}

static void report(check_context_t *context, const stress_trial_t *trial,
                   const stress_difference_t *difference)
{
    const rcpsim_disturbance_t *disturbance = &trial->disturbance;
    stress_recipe_t recipe = {"", ""};
    if (trial->factors & DMA_TIME) {
        add_factor(&recipe, "another DMA speed", "dma-time", trial->dma_time_percent);
    }
    if (trial->factors & RDP_TIME) {
        add_factor(&recipe, "another RDP speed", "rdp-time", trial->rdp_time_percent);
    }
    if (trial->factors & JUNK) {
        add_factor(&recipe, "junk in the RSP", "junk", disturbance->junk);
    }
    if (trial->factors & JUNK_RDRAM) {
        add_factor(&recipe, "junk in unset RDRAM", "junk-rdram", disturbance->junk_rdram);
    }
    for (uint32_t i = 0; (trial->factors & YIELDS) && i < disturbance->yield_count; i++) {
        add_factor(&recipe, i ? "" : "a yield", "yield-at", disturbance->yields[i]);
    }
    check_occurrence_t occurrence = {
        .check = CHECK_STRESS, .key = trial->factors, .reproduce = recipe.flags};
    if (trial->factors == JUNK_RDRAM) {
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
        occurrence.advice = "The output depends on memory that the input leaves out. That is "
                            "harmless if the game clears it, as it does the picture drawn on.";
    }
    check_report(context, &occurrence, "With %s (%s), %s", recipe.causes, recipe.flags,
                 difference->text);
}

rcpsim_result_t check_stress(check_context_t *context, uint32_t runs, uint32_t seed,
                             rcpsim_error_t *error)
{
    if (check_is_rom(context)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "%s: a ROM's memory depends on its timing, so it cannot be stressed: "
                           "stress a frame of it that --capture has written",
                           rcpsim_job_name(context->job));
    }
    rcpsim_report_t undisturbed;
    rcpsim_console_report(context->console, &undisturbed);
    if (!context->job || undisturbed.status != RCPSIM_DONE) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "stress needs a job that has finished");
    }
    uint32_t factors = ALL_FACTORS;
    if (rcpsim_job_kind(context->job) != RCPSIM_JOB_TASK || !context->task ||
        !context->task->yield_data_ptr || !context->task->yield_data_size) {
        factors &= ~YIELDS;
    }
    for (uint32_t run = 0; run < runs && check_enabled(context, CHECK_STRESS);) {
        stress_batch_t batch = {.context = context};
        uint32_t count = MIN(runs - run, BATCH_TRIALS);
        for (uint32_t i = 0; i < count; i++) {
            batch.trials[i] = plan_trial(seed, run + i, factors, undisturbed.rsp.cycles);
        }
        TRY(tasks_run(count, run_and_cut_down, &batch, error));
        /* Those that were planned with a factor that has since gone are run again. */
        for (uint32_t i = 0, planned = factors; i < count && factors == planned; i++, run++) {
            if (*batch.differences[i].text) {
                report(context, &batch.trials[i], &batch.differences[i]);
                /* Once shown, it would only hide whatever else is wrong. */
                factors &= ~(batch.trials[i].factors == JUNK_RDRAM ? JUNK_RDRAM : 0);
            }
        }
    }
    return RCPSIM_OK;
}

const check_group_t check_stress_group = {
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
};
