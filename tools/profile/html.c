/* The HTML report: a page that draws itself from the JSON inside it. */
#include "advise/output.h"
#include "check/findings.h"
#include "cli/progress.h"
#include "profile/drawing.h"
#include "profile/exports.h"
#include "profile/json.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <pthread.h>
#include <stdlib.h>

/* At about a kilobyte each, a page with these many still opens at once. */
enum { PAGE_INSTRUCTIONS_MAX = 6000 };

/* The files of page/, in the order of meson.build. */
enum { PAGE_HTML, PAGE_STYLE, PAGE_FIRST_SCRIPT };
static const struct {
    const char *name;
    const void *text;
    size_t size;
} page_files[] = {
#include "profile/page.h"
};

/* Writes the page as far as `mark`, and returns what follows that. */
static const char *write_up_to(FILE *stream, const char *html, const char *mark)
{
    const char *place = strstr(html, mark);
    fwrite(html, 1, (size_t)(place - html), stream);
    return place + strlen(mark);
}

/* With no "<" in it, no user's text can end the script element. */
static int write_escaped(const char *bytes, size_t size, void *stream)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<') {
            fputs("\\u003c", stream);
        } else {
            fputc(bytes[i], stream);
        }
    }
    return 0;
}

/* In a run of their own, since the checker brings its own tracker. */
static rcpsim_result_t add_findings(json_t *page, const profile_run_t *run, rcpsim_error_t *error)
{
    rcpsim_console_t *console = NULL;
    rcpsim_checker_t *checker = NULL;
    TRY(rcpsim_job_prepare(run->job, NULL, &console, error));
    rcpsim_result_t result = rcpsim_checker_open(console, run->job, &run->tracker, &checker, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_job_start(run->job, NULL, console, error);
    }
    if (result == RCPSIM_OK) {
        rcpsim_checker_finish(
            checker, cli_run_disturbed(run->job, console, &(rcpsim_disturbed_t){0}, checker));
        json_object_set_new(page, "findings", findings_json(checker));
    }
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    return result;
}

typedef struct {
    const profile_run_t *run;
    json_t *members; /* for the page */
} page_advice_t;

/* An input that `advise` refuses still gets its page, which gives the reason. */
static void *find_advice(void *user)
{
    const page_advice_t *advice = user;
    const profile_run_t *run = advice->run;
    if (run->report.status != RCPSIM_DONE || run->report.rdp.pixels == 0) {
        return NULL;
    }
    rcpsim_advice_list_t list = {0};
    rcpsim_error_t error;
    if (rcpsim_advise(run->job, &(rcpsim_advise_options_t){.tracking = run->tracker}, &list,
                      &error) == RCPSIM_OK) {
        advise_add_json(run->job, &list, advice->members);
    } else {
        json_object_set_new(advice->members, "no_advice", cli_json_text(error.message));
    }
    rcpsim_advice_list_free(&list);
    return NULL;
}

/* Each runs the job again, so they go side by side. */
static rcpsim_result_t add_findings_and_advice(json_t *page, const profile_run_t *run,
                                               rcpsim_error_t *error)
{
    page_advice_t advice = {run, json_object()};
    cli_progress_begin("Checking and trying changes");
    pthread_t thread;
    bool has_thread = pthread_create(&thread, NULL, find_advice, &advice) == 0;
    rcpsim_result_t result = add_findings(page, run, error);
    if (has_thread) {
        pthread_join(thread, NULL);
    } else {
        find_advice(&advice);
    }
    cli_progress_end();
    json_object_update(page, advice.members);
    json_decref(advice.members);
    return result;
}

static json_t *words_json(void)
{
    json_t *words = json_object();
    for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        json_object_set_new(words, rcpsim_cause_name(cause),
                            json_string(profile_cause_words(cause)));
    }
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        json_object_set_new(words, rcpsim_rdp_cause_name(cause),
                            json_string(profile_rdp_cause_words(cause)));
    }
    return words;
}

/* The object `profile` with its listing, for as many of the costliest functions as fit. */
static json_t *bounded_profile(const profile_run_t *run)
{
    const rcpsim_profile_t *profile = run->profile;
    profile_rank_t *ranks = profile_allocate(profile->function_count, sizeof *ranks);
    bool *shown = profile_allocate(profile->function_count, sizeof *shown);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        ranks[i] = (profile_rank_t){profile->functions[i].cost.cycles, i, 0};
    }
    profile_rank(ranks, profile->function_count);
    for (uint32_t i = 0, room = PAGE_INSTRUCTIONS_MAX; i < profile->function_count; i++) {
        uint32_t size = profile->functions[ranks[i].index].instruction_count;
        shown[ranks[i].index] = size <= room;
        room -= size <= room ? size : 0;
    }
    json_t *object = profile_json(run, shown);
    json_object_set_new(object, "instructions", profile_listing_json(run, shown));
    free(shown);
    free(ranks);
    return object;
}

rcpsim_result_t profile_write_html(FILE *stream, const profile_run_t *run, const json_t *report,
                                   const profile_page_t *gathered, rcpsim_error_t *error)
{
    json_t *whole = json_copy((json_t *)report);
    cli_frames_fill_json(&run->frames, whole);
    json_object_set_new(whole, "profile", bounded_profile(run));
    json_t *page = json_pack(
        "{so so ss ss ss sI sI so so}", "report", whole, "title",
        cli_json_text(rcpsim_job_name(run->job)), "version", rcpsim_version(), "verdict",
        profile_verdict(run).text, "caveat", profile_command_caveat(run).text, "clock",
        (json_int_t)RCPSIM_CLOCK_HZ, "frame_cycles",
        (json_int_t)(run->frames.count ? run->frames.worst.field_cycles : RCPSIM_FRAME_CYCLES),
        "words", words_json(), "activity",
        profile_activity_json(gathered->activity, run->report.cycles));
    cli_json_set_integer(page, "function_count", run->profile->function_count);
    json_object_set_new(page, "rdp_leads", json_boolean(profile_rdp_leads(run)));
    json_object_set_new(page, "outlier", cli_json_text(profile_outlier(run).text));
    rcpsim_result_t result = profile_picture_add_json(gathered->picture, run, page, error);
    if (result == RCPSIM_OK) {
        result = add_findings_and_advice(page, run, error);
    }
    const char *html = write_up_to(stream, page_files[PAGE_HTML].text, "/* STYLE */");
    fputs(page_files[PAGE_STYLE].text, stream);
    html = write_up_to(stream, html, "/* DATA */");
    json_dump_callback(page, write_escaped, stream, JSON_COMPACT | JSON_REAL_PRECISION(8));
    html = write_up_to(stream, html, "/* SCRIPTS */");
    for (size_t i = PAGE_FIRST_SCRIPT; i < COUNT_OF(page_files); i++) {
        fputs(page_files[i].text, stream);
    }
    fputs(html, stream);
    json_decref(page);
    return result;
}
