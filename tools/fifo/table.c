/* The sweep as a table and a plot. */
#include "fifo/output.h"

#include "cli/cli.h"

#include <string.h>

enum { PLOT_ROWS = 8, PLOT_COLUMNS = 64, LABEL_WIDTH = 12 };

static bool fail_alike(const rcpsim_fifo_trial_t *a, const rcpsim_fifo_trial_t *b)
{
    return !rcpsim_fifo_trial_works(a) && a->corruption == b->corruption && a->task == b->task &&
           strcmp(rcpsim_fifo_trial_name(a), rcpsim_fifo_trial_name(b)) == 0;
}

static void print_row(const fifo_report_t *report, const rcpsim_fifo_trial_t *first,
                      const rcpsim_fifo_trial_t *last)
{
    char sizes[32];
    if (first == last) {
        snprintf(sizes, sizeof sizes, "0x%x", first->size);
    } else {
        snprintf(sizes, sizeof sizes, "0x%x-0x%x", first->size, last->size);
    }
    printf("%14s  %-11s", sizes, rcpsim_fifo_trial_name(first));
    if (first == last) {
        printf("%12s%12s%13s%12s%7s", cli_count(first->cycles).text,
               cli_count(first->wait_cycles).text, cli_count(first->starved_cycles).text,
               cli_count(first->high_water).text, cli_count(first->wraps).text);
    } else {
        printf("%6td sizes", last - first + 1);
    }
    if (first->corruption) {
        printf("  %s", first->corruption);
    }
    if (report->job_count > 1 && !rcpsim_fifo_trial_works(first)) {
        printf("  (%s)", cli_safe(rcpsim_job_name(report->jobs[first->task])).text);
    }
    puts(first->size == report->result.sweeps[0].recommended_size ? "  <- recommended" : "");
}

static char plot_mark(const rcpsim_fifo_trial_t *trial, uint64_t top, uint32_t row)
{
    if (!rcpsim_fifo_trial_works(trial)) {
        return row == 0 ? 'x' : ' ';
    }
    uint64_t middle = top * (2 * row + 1) / (2 * (uint64_t)PLOT_ROWS);
    if (trial->wait_cycles > middle) {
        return '#';
    }
    return trial->cycles > middle ? '.' : ' ';
}

static void print_plot(const rcpsim_fifo_trial_t *trials, size_t count)
{
    /* Of the failures at the small end, the last says as much as all. */
    while (count > 2 && !rcpsim_fifo_trial_works(&trials[0]) &&
           !rcpsim_fifo_trial_works(&trials[1])) {
        trials++;
        count--;
    }
    uint64_t top = 0;
    for (size_t i = 0; i < count; i++) {
        top =
            rcpsim_fifo_trial_works(&trials[i]) && trials[i].cycles > top ? trials[i].cycles : top;
    }
    if (top == 0 || count < 2) {
        return;
    }
    putchar('\n');
    for (uint32_t row = PLOT_ROWS; row-- > 0;) {
        printf("%*s |", LABEL_WIDTH, row == PLOT_ROWS - 1 ? cli_count(top).text : row ? "" : "0");
        for (size_t column = 0; column < PLOT_COLUMNS; column++) {
            putchar(plot_mark(&trials[column * count / PLOT_COLUMNS], top, row));
        }
        putchar('\n');
    }
    printf("%*s  ", LABEL_WIDTH, "");
    for (size_t column = 0; column < PLOT_COLUMNS; column += 8) {
        printf("^%-7x", trials[column * count / PLOT_COLUMNS].size);
    }
    printf("\n%*s  cycles by size (hex):  . total   # the RSP waits   x fails\n", LABEL_WIDTH, "");
}

void fifo_print_sweep(const fifo_report_t *report, bool every_size)
{
    const rcpsim_fifo_trial_t *trials = report->result.sweeps[0].trials;
    size_t count = report->result.size_count;
    if (report->job_count == 1) {
        printf("%s: ", cli_safe(rcpsim_job_name(report->jobs[0])).text);
    } else {
        printf("%zu tasks, summed: ", report->job_count);
    }
    printf("%zu FIFO sizes, each at five timings\n", count);
    if (report->result.pictures > 0) {
        printf(
            "Cycles are those of %s pictures, each from its first RDP command to its full sync.\n",
            cli_count(report->result.pictures).text);
    }
    if (report->result.is_queue) {
        puts("A size is that of each of libdragon's two buffers: RDPQ_DYNAMIC_BUFFER_SIZE.");
    }
    putchar('\n');
    printf("%14s  %-11s%12s%12s%13s%12s%7s\n", "size", "result", "cycles", "RSP waits",
           "RDP starved", "high water", "wraps");
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (!every_size && last + 1 < count && fail_alike(&trials[first], &trials[last + 1])) {
            last++;
        }
        print_row(report, &trials[first], &trials[last]);
    }
    print_plot(trials, count);
    putchar('\n');
}
