/* What the input flags ask for after a run. */
#include "cli/input/outputs.h"

#include "cli/cli.h"

#include <rcpsim/capture.h>
#include <rcpsim/file.h>
#include <rcpsim/rom.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS_PER_LINE = 8 };

typedef struct {
    uint32_t address, size;
    const char *path;
} save_t;

static rcpsim_result_t parse_save(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                  const char *text, save_t *save, rcpsim_error_t *error)
{
    char range[512];
    size_t length = strcspn(text, "=");
    snprintf(range, sizeof range, "%.*s", (int)length, text);
    char *colon = strchr(range, ':');
    uint64_t size;
    *save = (save_t){.path = text + length + (text[length] != 0)};
    if (!*save->path || !colon || !cli_parse_number(colon + 1, &size)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--save %s: expected ADDR:LEN=FILE", text);
    }
    *colon = 0;
    rcpsim_result_t result = rcpsim_job_address_in(job, console, range, &save->address, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    uint32_t end =
        save->address < RCPSIM_DMEM ? RCPSIM_RDRAM_SIZE : RCPSIM_IMEM + RCPSIM_SP_MEMORY_SIZE;
    if (save->address >= end || size > end - save->address) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "--save %s: out of range: RDRAM is 0 to 0x7fffff, and DMEM and IMEM are "
                           "0x4000000 to 0x4001fff",
                           text);
    }
    save->size = (uint32_t)size;
    return RCPSIM_OK;
}

static rcpsim_result_t protect_sources(const rcpsim_symbols_t *symbols, rcpsim_error_t *error)
{
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        const char *file = NULL;
        for (uint32_t offset = 0; rcpsim_ucode_path(overlay->ucode) && offset < overlay->size;
             offset += 4) {
            rcpsim_place_t place;
            rcpsim_symbols_locate_in(symbols, i, offset, &place);
            const char *path =
                place.file == file ? NULL : rcpsim_symbols_source_path(symbols, place.file);
            TRY(path ? cli_protect_input(path, error) : RCPSIM_OK);
            file = place.file;
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t cli_input_check_outputs(const cli_input_t *input, const rcpsim_job_t *job,
                                        rcpsim_error_t *error)
{
    rcpsim_result_t result =
        cli_has_outputs() ? protect_sources(rcpsim_job_symbols(job), error) : RCPSIM_OK;
    for (size_t i = 0; result == RCPSIM_OK && rcpsim_job_file(job, i); i++) {
        result = cli_protect_input(rcpsim_job_file(job, i), error);
    }
    for (size_t i = 0; result == RCPSIM_OK && i < input->save.count; i++) {
        save_t save;
        result = parse_save(job, NULL, input->save.items[i], &save, error);
    }
    for (size_t i = 0; result == RCPSIM_OK && i < input->print.count; i++) {
        rcpsim_values_t values;
        cli_warn_of_registers("--print", input->print.items[i]);
        result = rcpsim_job_inspect(job, NULL, input->print.items[i], &values, error);
    }
    for (size_t i = 0; i < input->set.count; i++) {
        cli_warn_of_registers("--set", input->set.items[i]);
    }
    rcpsim_job_kind_t kind = rcpsim_job_kind(job);
    if (result == RCPSIM_OK && input->log && kind != RCPSIM_JOB_ROM) {
        result = rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--log applies only to a ROM");
    }
    if (result == RCPSIM_OK && input->capture && kind != RCPSIM_JOB_TASK &&
        kind != RCPSIM_JOB_QUEUE && kind != RCPSIM_JOB_SCRIPT && kind != RCPSIM_JOB_ROM) {
        result = rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                             "--capture applies only to a task, a queue or a ROM");
    }
    return result;
}

static rcpsim_result_t write_save(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                  const char *text, rcpsim_error_t *error)
{
    save_t save;
    rcpsim_result_t result = parse_save(job, console, text, &save, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    if (save.address < RCPSIM_DMEM) {
        const uint8_t *rdram = rcpsim_console_rdram((rcpsim_console_t *)console);
        return rcpsim_file_write(save.path, rdram + save.address, save.size, error);
    }
    uint8_t bytes[2 * RCPSIM_SP_MEMORY_SIZE];
    rcpsim_console_read(console, save.address, bytes, save.size, NULL);
    return rcpsim_file_write(save.path, bytes, save.size, error);
}

static rcpsim_result_t write_png(const rcpsim_job_t *job, const rcpsim_console_t *console,
                                 const char *path, rcpsim_error_t *error)
{
    rcpsim_image_t image;
    if (!rcpsim_job_picture(job, console, &image)) {
        const char *cause =
            rcpsim_job_kind(job) == RCPSIM_JOB_ROM ? "the screen is blank" : "nothing was drawn";
        rcpsim_report_t report;
        rcpsim_console_report(console, &report);
        if (report.status == RCPSIM_DONE) {
            return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%s: not written, as %s", path, cause);
        }
        /* Why the run stopped matters more, and keeps its own exit status. */
        fprintf(stderr, "rcpsim: %s: not written, as %s\n", cli_safe(path).text, cause);
        return RCPSIM_OK;
    }
    uint8_t *rgba = malloc((size_t)image.width * image.height * 4);
    if (!rgba) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    rcpsim_console_read_image(console, &image, rgba);
    rcpsim_result_t result = rcpsim_png_write(path, rgba, image.width, image.height, error);
    free(rgba);
    return result;
}

static rcpsim_result_t write_cartridge_files(const cli_input_t *input,
                                             const rcpsim_console_t *console, rcpsim_error_t *error)
{
    size_t size;
    const uint8_t *saved = rcpsim_console_saved_game(console, &size);
    if (saved && input->input.save_file) {
        TRY(rcpsim_file_write(input->input.save_file, saved, size, error));
    }
    if (!input->log) {
        return RCPSIM_OK;
    }
    const char *text = rcpsim_console_log(console, &size);
    rcpsim_output_t log;
    TRY(rcpsim_output_open(&log, input->log, error));
    char *shown = isatty(fileno(log.stream)) ? strndup(text, size) : NULL;
    if (shown) {
        cli_print_safe(log.stream, shown);
    } else {
        fwrite(text, 1, size, log.stream);
    }
    free(shown);
    return rcpsim_output_commit(&log, error);
}

rcpsim_result_t cli_input_write_outputs(const cli_input_t *input, const rcpsim_job_t *job,
                                        const rcpsim_console_t *console, rcpsim_error_t *error)
{
    rcpsim_result_t result = write_cartridge_files(input, console, error);
    for (size_t i = 0; result == RCPSIM_OK && i < input->save.count; i++) {
        result = write_save(job, console, input->save.items[i], error);
    }
    if (result == RCPSIM_OK && input->capture) {
        result = rcpsim_capture_job(job, input->capture, error);
    }
    if (result == RCPSIM_OK && input->png) {
        result = write_png(job, console, input->png, error);
    }
    return result;
}

void cli_input_print(const cli_input_t *input, const rcpsim_job_t *job,
                     const rcpsim_console_t *console)
{
    for (size_t i = 0; i < input->print.count; i++) {
        rcpsim_values_t values;
        if (rcpsim_job_inspect(job, console, input->print.items[i], &values, NULL) != RCPSIM_OK) {
            continue;
        }
        int indent = printf("%s%s =", i ? "" : "\n", cli_safe(input->print.items[i]).text) - !i;
        for (uint32_t item = 0; item < values.count; item++) {
            if (item && item % ITEMS_PER_LINE == 0) {
                printf("\n%*s", indent, "");
            }
            printf(" 0x%0*x", 2 * (int)values.width, values.items[item]);
        }
        printf("\n");
    }
}

void cli_input_add_json(const cli_input_t *input, const rcpsim_job_t *job,
                        const rcpsim_console_t *console, json_t *root)
{
    if (input->print.count == 0) {
        return;
    }
    json_t *all = json_object();
    for (size_t i = 0; i < input->print.count; i++) {
        rcpsim_values_t values;
        if (rcpsim_job_inspect(job, console, input->print.items[i], &values, NULL) != RCPSIM_OK) {
            continue;
        }
        json_t *value = values.count == 1 ? json_integer(values.items[0]) : json_array();
        for (uint32_t item = 0; values.count > 1 && item < values.count; item++) {
            json_array_append_new(value, json_integer(values.items[item]));
        }
        json_object_set_new(all, cli_safe(input->print.items[i]).text, value);
    }
    json_object_set_new(root, "values", all);
}
