#include <rcpsim/file.h>

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static rcpsim_result_t fail_on_file(rcpsim_error_t *error, const char *path, const char *action)
{
    return rcpsim_fail(error, RCPSIM_ERROR_FILE, "%s: cannot %s: %m", path, action);
}

static rcpsim_result_t fail_on_size(rcpsim_error_t *error, const char *path, size_t limit)
{
    return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path,
                       limit);
}

static rcpsim_result_t read_stream(FILE *stream, const char *path, size_t limit, uint8_t **bytes,
                                   size_t *size, rcpsim_error_t *error)
{
    struct stat status;
    if (fstat(fileno(stream), &status) != 0) {
        return fail_on_file(error, path, "read");
    }
    size_t capacity = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (capacity > limit) {
        return fail_on_size(error, path, limit);
    }
    /* Asking for one byte more finds the end, and leaves room for the closing zero. */
    for (capacity++;; capacity = capacity < limit / 2 ? capacity * 2 : limit + 1) {
        uint8_t *grown = realloc(*bytes, capacity);
        if (!grown) {
            return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "%s: out of memory", path);
        }
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, stream);
        if (ferror(stream)) {
            return fail_on_file(error, path, "read");
        }
        if (*size > limit) {
            return fail_on_size(error, path, limit);
        }
        if (*size < capacity) {
            grown[*size] = 0;
            return RCPSIM_OK;
        }
    }
}

rcpsim_result_t rcpsim_file_read(const char *path, size_t limit, uint8_t **bytes, size_t *size,
                                 rcpsim_error_t *error)
{
    *bytes = NULL;
    *size = 0;
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return fail_on_file(error, path, "read");
    }
    rcpsim_result_t result = read_stream(stream, path, limit, bytes, size, error);
    fclose(stream);
    if (result != RCPSIM_OK) {
        free(*bytes);
        *bytes = NULL;
        *size = 0;
    }
    return result;
}

/* Not mkstemp, whose files ignore the umask. */
static FILE *open_beside(rcpsim_output_t *output)
{
    for (uint32_t attempt = 0; attempt < 1000; attempt++) {
        char *path = NULL;
        if (asprintf(&path, "%s.%d-%u.part", output->path, getpid(), attempt) < 0) {
            return NULL;
        }
        FILE *stream = fopen(path, "wbxe");
        if (stream) {
            output->temporary_path = path;
            return stream;
        }
        free(path);
        if (errno != EEXIST) {
            break;
        }
    }
    return NULL;
}

rcpsim_result_t rcpsim_output_open(rcpsim_output_t *output, const char *path, rcpsim_error_t *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    /* /dev/stdout is a link to whatever the shell opened, which must not be replaced. */
    bool direct = exists && (!S_ISREG(status.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
                             strncmp(path, "/dev/fd/", 8) == 0);
    *output = (rcpsim_output_t){.path = exists && !direct ? realpath(path, NULL) : strdup(path)};
    if (output->path && (!exists || access(path, W_OK) == 0)) {
        output->stream = direct ? fopen(path, "abe") : open_beside(output);
    }
    if (!output->stream) {
        rcpsim_result_t result = fail_on_file(error, path, "write");
        rcpsim_output_discard(output);
        return result;
    }
    if (exists && !direct) {
        fchmod(fileno(output->stream), status.st_mode & 0777);
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_output_commit(rcpsim_output_t *output, rcpsim_error_t *error)
{
    bool whole = !ferror(output->stream);
    whole &= fclose(output->stream) == 0;
    output->stream = NULL;
    if (whole && output->temporary_path) {
        whole = rename(output->temporary_path, output->path) == 0;
    }
    rcpsim_result_t result = RCPSIM_OK;
    if (whole) {
        free(output->temporary_path);
        output->temporary_path = NULL;
    } else {
        result = fail_on_file(error, output->path, "write");
    }
    rcpsim_output_discard(output);
    return result;
}

void rcpsim_output_discard(rcpsim_output_t *output)
{
    if (output->stream) {
        fclose(output->stream);
    }
    if (output->temporary_path) {
        unlink(output->temporary_path);
    }
    free(output->temporary_path);
    free(output->path);
    *output = (rcpsim_output_t){0};
}

rcpsim_result_t rcpsim_file_write(const char *path, const void *bytes, size_t size,
                                  rcpsim_error_t *error)
{
    rcpsim_output_t output;
    rcpsim_result_t result = rcpsim_output_open(&output, path, error);
    if (!output.stream) {
        return result;
    }
    if (size > 0) {
        fwrite(bytes, 1, size, output.stream);
    }
    return rcpsim_output_commit(&output, error);
}
