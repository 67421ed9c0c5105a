/* The default output: the frame's budget, the bottleneck and the top costs. */
#include "cli/bus.h"
#include "cli/report.h"
#include "profile/drawing.h"
#include "profile/text.h"

enum { COLUMN_WIDTH = 44, COLUMN_ROWS = RCPSIM_CAUSE_COUNT + 1 };

/* One chip's cycles, by cause. */
typedef struct {
    profile_text_t rows[COLUMN_ROWS];
    size_t count;
} column_t;

static void add_heading(column_t *column, const char *chip, uint64_t cycles)
{
    column->rows[column->count++] = profile_format("%-22s%11s", chip, cli_count(cycles).text);
}

static void add_part(column_t *column, const char *name, uint64_t cycles, uint64_t whole)
{
    if (cycles > 0) {
        column->rows[column->count++] = profile_format(
            "  %-20s%11s %5.1f%%", name, cli_count(cycles).text, cli_percent(cycles, whole));
    }
}

static void print_causes(const profile_run_t *run)
{
    const rcpsim_report_t *report = &run->report;
    column_t columns[2] = {0};
    if (report->rsp.instructions > 0) {
        column_t *column = &columns[profile_rdp_leads(run)];
        add_heading(column, "RSP", report->rsp.cycles);
        for (rcpsim_cause_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
            add_part(column, profile_cause_words(cause), run->profile->total.by_cause[cause],
                     report->rsp.cycles);
        }
    }
    if (report->rdp.commands > 0) {
        column_t *column = &columns[!profile_rdp_leads(run)];
        add_heading(column, "RDP", report->rdp.cycles);
        for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
            add_part(column, profile_rdp_cause_words(cause), report->rdp.by_cause[cause],
                     report->rdp.cycles);
        }
        add_heading(column, "RDP starved, besides",
                    run->frames.count ? run->frames.total.rdp.starved_cycles
                                      : report->rdp.starved_cycles);
    }
    for (size_t row = 0; row < columns[0].count || row < columns[1].count; row++) {
        printf("%s%-*s%s\n", row == 0 ? "\n" : "", row < columns[1].count ? COLUMN_WIDTH : 0,
               columns[0].rows[row].text, columns[1].rows[row].text);
    }
}

static void print_unrun(const rcpsim_profile_t *profile)
{
    uint32_t instructions = 0;
    uint32_t places = 0;
    for (uint32_t first = 0, count = 0; profile_next_unrun(profile, &first, &count); places++) {
        instructions += count;
    }
    if (places > 0) {
        printf("\n%s of %s instructions never ran: --table unrun lists them.\n",
               cli_count(instructions).text, cli_count(profile->instruction_count).text);
    }
}

static void print_sentence(const profile_text_t *sentence)
{
    if (sentence->text[0]) {
        puts(sentence->text);
    }
}

void profile_print_headline(const profile_run_t *run)
{
    const rcpsim_report_t *report = &run->report;
    if (run->frames.count > 0) {
        cli_print_frame_summary(&run->frames, run->job, run->console);
        return;
    }
    printf("%s: %s in %s cycles, %.2f ms, %.1f%% of a 60 Hz frame\n",
           cli_safe(rcpsim_job_name(run->job)).text, rcpsim_status_name(report->status),
           cli_count(report->cycles).text, 1000.0 * (double)report->cycles / RCPSIM_CLOCK_HZ,
           cli_percent(report->cycles, RCPSIM_FRAME_CYCLES));
}

/* What sets the pace for the RSP and the RDP comes first, with most rows. */
static void print_chips(const profile_run_t *run, size_t most)
{
    const rcpsim_profile_t *profile = run->profile;
    bool rdp_leads = profile_rdp_leads(run);
    bool is_rom = run->frames.count > 0;
    size_t fewer = (most + 1) / 2;
    print_causes(run);
    if (rdp_leads) {
        profile_print_drawing(run);
        profile_print_table(run, PROFILE_PRIMITIVES, fewer);
        profile_print_table(run, PROFILE_MODES, fewer);
        profile_print_table(run, PROFILE_TEXTURES, fewer);
    }
    if (profile->task_count > 1) {
        profile_print_table(run, PROFILE_TASKS, most);
    }
    profile_print_table(run, profile->tracker.commands ? PROFILE_COMMANDS : PROFILE_RDP_COMMANDS,
                        rdp_leads && !is_rom ? fewer : most);
    if (!rdp_leads) {
        profile_print_table(run, PROFILE_FUNCTIONS, most);
        profile_print_table(run, PROFILE_STALLS, fewer);
    }
    if (!rdp_leads && !is_rom) {
        print_unrun(profile);
    }
}

static void print_extent(const cli_frames_t *frames)
{
    printf("\nFrom here on, cycles are sums over all %zu frames", frames->count);
    if (frames->first.number == 1 && frames->first_measured > 1) {
        printf("; --frames %u:%u leaves out the start-up", frames->first_measured,
               frames->last.number);
    }
    puts(".");
}

void profile_print_summary(const profile_run_t *run, size_t most)
{
    profile_text_t verdict = profile_verdict(run);
    profile_text_t outlier = profile_outlier(run);
    bool cpu_leads = run->frames.count > 0 && run->frames.busiest == RCPSIM_PACE_CPU;
    if (run->frames.count == 0) {
        print_sentence(&verdict);
    } else if (run->frames.count > 1) {
        print_extent(&run->frames);
    }
    if (cpu_leads) {
        profile_print_table(run, PROFILE_CPU_FUNCTIONS, 2 * most);
    } else if (profile_rdp_leads(run)) {
        print_sentence(&outlier);
    }
    print_chips(run, most);
    if (!cpu_leads) {
        profile_print_table(run, PROFILE_CPU_FUNCTIONS, most);
    }
    if (run->frames.count > 0) {
        putchar('\n');
        cli_print_bus(run->console);
    }
}

void profile_print_caveats(const profile_run_t *run)
{
    putchar('\n');
    profile_text_t caveat = profile_command_caveat(run);
    print_sentence(&caveat);
    cli_print_input_caveat(stdout, run->job);
    cli_print_timing_caveat(run->console);
}
