/* `rcpsim profile`: runs the job, then writes and prints what was asked for. */
#include "cli/progress.h"
#include "cli/report.h"
#include "profile/baseline.h"
#include "profile/exports.h"
#include "profile/json.h"
#include "profile/options.h"
#include "profile/paths.h"
#include "profile/text.h"
#include "profile/timeline.h"

#include <rcpsim/compare.h>
#include <rcpsim/file.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>

enum { SUMMARY_ROWS = 5, COMPARISON_ROWS = 8 };

typedef struct {
    profile_options_t options;
    json_t *baseline;
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    rcpsim_profiler_t *profiler;
    rcpsim_frame_log_t *frame_log; /* NULL unless it is a ROM */
    rcpsim_outputs_t *hashed;      /* NULL without --hash */
    uint64_t hash;
    json_t *paths;
    rcpsim_output_t outputs[EXPORT_COUNT];
    profile_page_t page; /* all NULL without --html */
    profile_run_t run;
    bool *annotated; /* for each function; NULL unless one was named */
    json_t *report;
    rcpsim_error_t error;
} profile_session_t;

static void take_slice(void *user, const rcpsim_slice_t *slice)
{
    profile_session_t *session = user;
    if (session->outputs[EXPORT_TRACE].stream) {
        profile_trace_slice(session->outputs[EXPORT_TRACE].stream, slice);
    }
    if (session->page.activity) {
        profile_activity_add(session->page.activity, slice);
    }
}

static void frame_ends(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    profile_session_t *session = user;
    size_t count;
    const rcpsim_frame_t *rows = rcpsim_frame_log_rows(session->frame_log, &count);
    if (count > 0) {
        const rcpsim_frame_t *row = &rows[count - 1];
        bool has_detail = row->rsp.cycles > 0 || row->rdp.commands > 0;
        profile_activity_end_frame(session->page.activity, event->cycle,
                                   has_detail ? rcpsim_frame_badness(row) : 0);
    }
    profile_picture_show(session->page.picture, &event->frame.image, event->frame.number);
}

/* Everything that can be refused before the run. */
static bool open_files(profile_session_t *session)
{
    const profile_options_t *options = &session->options;
    rcpsim_error_t *error = &session->error;
    if (options->baseline &&
        profile_read_baseline(options->baseline, &session->baseline, error) != RCPSIM_OK) {
        return false;
    }
    if (cli_input_open(&options->input, &session->job, error) != RCPSIM_OK) {
        return false;
    }
    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        if (options->exports[i] &&
            rcpsim_output_open(&session->outputs[i], options->exports[i], error) != RCPSIM_OK) {
            return false;
        }
    }
    return true;
}

static rcpsim_result_t simulate(profile_session_t *session)
{
    const rcpsim_job_t *job = session->job;
    rcpsim_error_t *error = &session->error;
    rcpsim_profiler_options_t options = {.tracker = session->options.tracker, .user = session};
    if (session->outputs[EXPORT_TRACE].stream) {
        profile_begin_trace(session->outputs[EXPORT_TRACE].stream, rcpsim_job_name(job));
        options.listener = take_slice;
    }
    TRY(rcpsim_job_prepare(job, NULL, &session->console, error));
    if (session->outputs[EXPORT_HTML].stream) {
        session->page.activity = profile_activity_create(rcpsim_console_cycle(session->console));
        options.listener = take_slice;
    }
    TRY(rcpsim_profiler_open(session->console, job, &options, &session->profiler, error));
    TRY(cli_frames_open_log(job, session->console, &session->frame_log, error));
    if (session->page.activity) {
        TRY(profile_picture_open(session->console, session->profiler, &session->page.picture,
                                 error));
        TRY(rcpsim_console_observe(session->console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME),
                                   frame_ends, session, error));
    }
    TRY(session->options.hashes
            ? rcpsim_outputs_open(session->console, job, &session->hashed, error)
            : RCPSIM_OK);
    TRY(rcpsim_job_start(job, NULL, session->console, error));
    cli_run(job, session->console);
    TRY(session->hashed ? rcpsim_outputs_finish(session->hashed, &session->hash, error)
                        : RCPSIM_OK);
    profile_run_t *run = &session->run;
    *run = (profile_run_t){.job = job,
                           .console = session->console,
                           .symbols = rcpsim_job_symbols(job),
                           .tracker = options.tracker};
    if (!rcpsim_console_shown_image(session->console, &run->image)) {
        rcpsim_console_color_image(session->console, &run->image);
    }
    TRY(cli_frames_take(session->frame_log, &run->frames, error));
    rcpsim_console_report(session->console, &run->report);
    return rcpsim_profiler_finish(session->profiler, &run->profile, error);
}

static bool choose_annotated(profile_session_t *session)
{
    const char *name = session->options.annotated_function;
    const rcpsim_profile_t *profile = session->run.profile;
    if (!name) {
        return true;
    }
    bool found = false;
    session->annotated = profile_allocate(profile->function_count, sizeof(bool));
    for (uint32_t i = 0; i < profile->function_count; i++) {
        session->annotated[i] = profile_function_is(profile, i, name);
        found |= session->annotated[i];
    }
    if (!found) {
        rcpsim_fail(&session->error, RCPSIM_ERROR_ARGUMENT,
                    "--annotate: there is no function \"%s\"; --table functions lists them", name);
    }
    return found;
}

static bool judge_budgets(profile_session_t *session)
{
    json_t *budgets = json_array();
    json_object_set_new(session->report, "budgets", budgets);
    for (size_t i = 0; i < session->options.budget_count; i++) {
        if (profile_judge_budget(&session->run, &session->options.budgets[i], budgets,
                                 &session->error) != RCPSIM_OK) {
            return false;
        }
    }
    return true;
}

static bool analyse(profile_session_t *session)
{
    const profile_options_t *options = &session->options;
    json_t *report = session->report = cli_report_json(session->job, session->console);
    cli_input_add_json(&options->input, session->job, session->console, report);
    cli_frames_add_json(&session->run.frames, report);
    if (session->hashed) {
        json_object_set_new(report, "output_hash", json_string(cli_hash_text(session->hash).text));
    }
    if (!choose_annotated(session) ||
        (options->paths &&
         profile_paths(&session->run, &session->paths, &session->error) != RCPSIM_OK)) {
        return false;
    }
    if (options->json || session->baseline) {
        json_t *profile = profile_json(&session->run, NULL);
        if (options->json && options->annotate) {
            json_object_set_new(profile, "instructions",
                                profile_listing_json(&session->run, session->annotated));
        }
        if (session->paths) {
            json_object_set(profile, "paths", session->paths);
        }
        json_object_set_new(report, "profile", profile);
    }
    if (session->baseline) {
        json_object_set_new(report, "baseline", profile_compare(session->baseline, report));
    }
    if (options->budget_count && !judge_budgets(session)) {
        return false;
    }
    json_t *timeline = NULL;
    if (options->timeline && profile_timeline(&session->run, options->timeline, options->pass,
                                              &timeline, &session->error) == RCPSIM_OK) {
        json_object_set_new(report, "timeline", timeline);
    }
    return !options->timeline || timeline;
}

static bool write_files(profile_session_t *session)
{
    rcpsim_output_t *outputs = session->outputs;
    rcpsim_error_t *error = &session->error;
    if (outputs[EXPORT_CALLGRIND].stream) {
        profile_write_callgrind(outputs[EXPORT_CALLGRIND].stream, &session->run);
    }
    if (outputs[EXPORT_TRACE].stream) {
        profile_end_trace(outputs[EXPORT_TRACE].stream);
    }
    if (outputs[EXPORT_HTML].stream &&
        profile_write_html(outputs[EXPORT_HTML].stream, &session->run, session->report,
                           &session->page, error) != RCPSIM_OK) {
        return false;
    }
    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        if (outputs[i].stream && rcpsim_output_commit(&outputs[i], error) != RCPSIM_OK) {
            return false;
        }
    }
    return cli_input_write_outputs(&session->options.input, session->job, session->console,
                                   error) == RCPSIM_OK;
}

static void print_text(const profile_session_t *session)
{
    const profile_options_t *options = &session->options;
    const profile_run_t *run = &session->run;
    bool summarises = !options->tables && !options->paths && !options->annotate &&
                      !options->timeline && !options->baseline;
    if (summarises) {
        cli_print_frame_rows(&run->frames);
    }
    profile_print_headline(run);
    if (summarises) {
        profile_print_summary(run, options->top ? options->top : SUMMARY_ROWS);
    }
    for (profile_table_t table = 0; table < PROFILE_TABLE_COUNT; table++) {
        if (options->tables >> table & 1) {
            profile_print_table(run, table, options->top ? options->top : SIZE_MAX);
        }
    }
    profile_print_paths(session->paths, options->top ? options->top : SIZE_MAX);
    if (options->annotate) {
        profile_print_listing(run, session->annotated);
    }
    if (options->timeline) {
        profile_print_timeline(json_object_get(session->report, "timeline"));
    }
    if (options->baseline) {
        profile_print_comparison(json_object_get(session->report, "baseline"), options->baseline,
                                 options->top ? options->top : COMPARISON_ROWS);
    }
    profile_print_caveats(run);
    cli_input_print(&options->input, session->job, session->console);
    if (session->hashed) {
        printf("Output hash %s\n", cli_hash_text(session->hash).text);
    }
    profile_print_budgets(json_object_get(session->report, "budgets"));
    cli_print_stop(session->job, session->console);
}

static int present(const profile_session_t *session)
{
    if (session->options.json) {
        cli_frames_print_json(&session->run.frames, json_incref(session->report));
    } else {
        print_text(session);
    }
    return profile_budgets_hold(json_object_get(session->report, "budgets"))
               ? cli_run_exit_status(session->console)
               : CLI_EXIT_FAILED;
}

static int profile_main(int argc, char **argv)
{
    profile_session_t session = {0};
    profile_parse_options(argc, argv, &session.options);
    bool ready = open_files(&session) && simulate(&session) == RCPSIM_OK && analyse(&session) &&
                 write_files(&session);
    int status = ready ? present(&session) : cli_unusable("%s", session.error.message);

    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        rcpsim_output_discard(&session.outputs[i]);
    }
    json_decref(session.report);
    json_decref(session.baseline);
    profile_activity_free(session.page.activity);
    profile_picture_close(session.page.picture);
    free(session.annotated);
    json_decref(session.paths);
    rcpsim_frame_log_close(session.frame_log);
    rcpsim_outputs_close(session.hashed);
    rcpsim_profiler_close(session.profiler);
    rcpsim_console_close(session.console);
    rcpsim_job_close(session.job);
    profile_free_options(&session.options);
    return status;
}

const cli_command_t cli_profile_command = {
    "profile", "say where the cycles go, by command, function, line and cause", profile_main};
