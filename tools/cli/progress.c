#include "cli/progress.h"

#include "cli/cli.h"

#include <pthread.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

/* One for the process, as its terminal is. A thread draws it, so the seconds count on through work
 * that cannot say how far it has got. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t ended;
    pthread_t thread;
    bool running;
    const char *work, *unit;
    uint64_t done, total;
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER, .ended = PTHREAD_COND_INITIALIZER};

static void *draw_progress(void *unused)
{
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    int width = 0;
    pthread_mutex_lock(&progress.lock);
    for (unsigned seconds = 1; progress.running; seconds++) {
        due.tv_sec++;
        while (progress.running &&
               !pthread_cond_clockwait(&progress.ended, &progress.lock, CLOCK_MONOTONIC, &due)) {
        }
        char line[160] = "";
        if (progress.running && progress.unit) {
            snprintf(line, sizeof line, "%s for %u s: %s of %s %s", progress.work, seconds,
                     cli_count(progress.done).text, cli_count(progress.total).text, progress.unit);
        } else if (progress.running) {
            snprintf(line, sizeof line, "%s for %u s", progress.work, seconds);
        }
        if (width || *line) {
            width = fprintf(stderr, "%-*s\r", width, line) - 1;
        }
    }
    pthread_mutex_unlock(&progress.lock);
    return unused;
}

void cli_progress_begin(const char *work)
{
    pthread_mutex_lock(&progress.lock);
    progress.work = work;
    progress.unit = NULL;
    progress.running =
        isatty(STDERR_FILENO) && pthread_create(&progress.thread, NULL, draw_progress, NULL) == 0;
    pthread_mutex_unlock(&progress.lock);
}

void cli_progress(uint64_t done, uint64_t total, const char *unit)
{
    pthread_mutex_lock(&progress.lock);
    progress.done = done;
    progress.total = total;
    progress.unit = unit;
    pthread_mutex_unlock(&progress.lock);
}

void cli_progress_end(void)
{
    pthread_mutex_lock(&progress.lock);
    bool was_running = progress.running;
    progress.running = false;
    pthread_cond_signal(&progress.ended);
    pthread_mutex_unlock(&progress.lock);
    if (was_running) {
        pthread_join(progress.thread, NULL);
    }
}

rcpsim_status_t cli_run_disturbed(const rcpsim_job_t *job, rcpsim_console_t *console,
                                  rcpsim_disturbed_t *run, const rcpsim_checker_t *checker)
{
    uint64_t start = rcpsim_console_spent(console), limit = rcpsim_job_cycle_limit(job), spent = 0;
    rcpsim_status_t status;
    bool last;
    do {
        cli_progress(spent, limit, "cycles allowed");
        last = limit - spent <= RCPSIM_FRAME_CYCLES;
        status = rcpsim_disturbed_run(run, console, MIN(limit - spent, RCPSIM_FRAME_CYCLES));
        spent = rcpsim_console_spent(console) - start;
    } while (status == RCPSIM_CYCLE_LIMIT && !last && spent < limit &&
             !(checker && rcpsim_checker_has_given_up(checker)));
    return status;
}

rcpsim_status_t cli_run(const rcpsim_job_t *job, rcpsim_console_t *console)
{
    cli_progress_begin("Running");
    rcpsim_status_t status = cli_run_disturbed(job, console, &(rcpsim_disturbed_t){0}, NULL);
    cli_progress_end();
    return status;
}
