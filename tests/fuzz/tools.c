/* The other things that users hand the tools. The first byte chooses the parser. */
#include "tests/fuzz/fuzz.h"

#include "gdb/session.h"

#include <rcpsim/check.h>
#include <rcpsim/texture.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* seeds.py has the same list. */
enum { ASSERTION, GDB_STREAM, GDB_PACKETS, TIMING, BASELINE, TEXTURE, FLAG, ROUTES };
enum { CYCLES = 2000 };

static rcpsim_job_t *open_job(const rcpsim_settings_t *settings)
{
    const char *files[] = {FIXTURE("program.elf")};
    rcpsim_input_t input = {.files = {files, 1},
                            .ucode.code = FIXTURE("painter.elf"),
                            .dl = "paint",
                            .settings = settings,
                            .max_cycles = CYCLES};
    rcpsim_job_t *job;
    if (rcpsim_job_open(&input, &job, NULL) != RCPSIM_OK) {
        abort();
    }
    return job;
}

static void try_assertion(const char *text)
{
    rcpsim_job_t *job = open_job(NULL);
    rcpsim_console_t *console;
    rcpsim_checker_t *checker;
    if (rcpsim_job_prepare(job, NULL, &console, NULL) != RCPSIM_OK ||
        rcpsim_checker_open(console, job, NULL, &checker, NULL) != RCPSIM_OK) {
        abort();
    }
    if (rcpsim_checker_assert(checker, text, NULL) == RCPSIM_OK) {
        rcpsim_job_start(job, NULL, console, NULL);
        rcpsim_checker_finish(checker, rcpsim_console_run(console, CYCLES));
    }
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}

/* Makes a packet of each line, with its checksum. A line that starts with "!" is a monitor command.
 */
static void write_packets(char *text)
{
    FILE *file = fopen("input", "wb");
    for (char *line; file && (line = strsep(&text, "\n"));) {
        char packet[1024] = "qRcmd,";
        if (line[0] != '!') {
            snprintf(packet, sizeof packet, "%s", line);
        }
        for (size_t i = 1; line[0] == '!' && line[i] && i < sizeof packet / 4; i++) {
            snprintf(packet + strlen(packet), 3, "%02x", (uint8_t)line[i]);
        }
        uint8_t sum = 0;
        for (const char *at = packet; *at; at++) {
            sum += (uint8_t)*at;
        }
        fprintf(file, "$%s#%02x+", packet, sum);
    }
    if (!file || fclose(file) != 0) {
        abort();
    }
}

static void try_debugger(void)
{
    rcpsim_job_t *job = open_job(NULL);
    gdb_session_t *session = calloc(1, sizeof *session);
    int in = open("input", O_RDONLY);
    int out = open("/dev/null", O_WRONLY);
    if (!session || session_open(session, job, &(rcpsim_disturbance_t){0}, NULL) != RCPSIM_OK) {
        abort();
    }
    session_serve(session, in, out);
    session_close(session);
    free(session);
    close(in);
    close(out);
    rcpsim_job_close(job);
}

static void try_timing(void)
{
    rcpsim_settings_t settings = rcpsim_settings_default();
    if (rcpsim_timing_load(&settings.timing, "input", NULL) != RCPSIM_OK) {
        return;
    }
    const char *files[] = {FIXTURE("program.elf")};
    fuzz_run_both_ways(&(rcpsim_input_t){
        .files = {files, 1}, .dl = "frame", .settings = &settings, .max_cycles = CYCLES});
}

static void try_texture(uint8_t kind)
{
    rcpsim_texture_t texture = {0};
    rcpsim_texture_from_png("input", kind / 4 % 5, kind % 4, &texture, NULL);
    rcpsim_texture_free(&texture);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0) {
        return 0;
    }
    uint8_t choice = *bytes++;
    fuzz_write("input", bytes, --size);
    char *text = strndup((const char *)bytes, size);
    switch (choice % ROUTES) {
    case ASSERTION: try_assertion(text); break;
    case GDB_PACKETS:
        write_packets(text);
        try_debugger();
        break;
    case GDB_STREAM: try_debugger(); break;
    case TIMING: try_timing(); break;
    case BASELINE: fuzz_baseline(choice / ROUTES % 2); break;
    case FLAG: fuzz_flag(choice / ROUTES, text); break;
    default: try_texture(choice / ROUTES);
    }
    free(text);
    return 0;
}
