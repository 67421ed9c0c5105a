#include <rcpsim/file.h>

#include "host/base/os.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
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
        os_expect_filling(grown + *size, capacity - *size);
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

/* A temporary file has a name only while signals wait, so that no signal can leave it behind. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

/* Not mkstemp, whose files ignore the umask. */
static int create_beside(rcpsim_output_t *output)
{
    for (uint32_t attempt = 0; attempt < 1000; attempt++) {
        char *path = NULL;
        if (asprintf(&path, "%s.%d-%u.part", output->path, getpid(), attempt) < 0) {
            break;
        }
        free(output->temporary_path);
        output->temporary_path = path;
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST) {
            return file;
        }
    }
    return -1;
}

/* Not O_TMPFILE, which network and Windows file systems lack. */
static int create_nameless(rcpsim_output_t *output)
{
    sigset_t signals = hold_signals();
    int file = create_beside(output);
    if (file >= 0) {
        unlink(output->temporary_path);
    }
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return file;
}

static bool copy_into_place(rcpsim_output_t *output)
{
    sigset_t signals = hold_signals();
    int file = create_beside(output);
    bool whole = file >= 0;
    if (whole) {
        struct stat old;
        if (stat(output->path, &old) == 0) {
            fchmod(file, old.st_mode & 0777);
        }
        ssize_t sent;
        for (off_t done = 0; (sent = sendfile(file, fileno(output->stream), &done, 1 << 30)) > 0;) {
        }
        whole = close(file) == 0 && sent == 0 && rename(output->temporary_path, output->path) == 0;
        if (!whole) {
            unlink(output->temporary_path);
        }
    }
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return whole;
}

/* These names are links to whatever the shell opened, which must not be replaced. Else -1. */
static int named_descriptor(const char *path)
{
    if (strncmp(path, "/dev/fd/", 8) == 0 && isdigit((unsigned char)path[8])) {
        return (int)strtol(path + 8, NULL, 10);
    }
    if (strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    return strcmp(path, "/dev/stderr") == 0 ? STDERR_FILENO : -1;
}

static int open_output(rcpsim_output_t *output, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && (errno != ENOENT || !*path)) {
        return -1;
    }
    int descriptor = named_descriptor(path);
    bool replaces = exists && descriptor < 0 && S_ISREG(status.st_mode);
    output->path = replaces ? realpath(path, NULL) : strdup(path);
    if (!output->path || (replaces && access(path, W_OK) != 0)) {
        return -1;
    }
    if (descriptor >= 0) {
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    }
    return replaces || !exists ? create_nameless(output) : open(path, O_WRONLY | O_CLOEXEC);
}

rcpsim_result_t rcpsim_output_open(rcpsim_output_t *output, const char *path, rcpsim_error_t *error)
{
    *output = (rcpsim_output_t){0};
    int file = open_output(output, path);
    output->stream = file >= 0 ? fdopen(file, "wb") : NULL;
    if (output->stream) {
        return RCPSIM_OK;
    }
    rcpsim_result_t result = fail_on_file(error, path, "write");
    if (file >= 0) {
        close(file);
    }
    rcpsim_output_discard(output);
    return result;
}

rcpsim_result_t rcpsim_output_commit(rcpsim_output_t *output, rcpsim_error_t *error)
{
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream) &&
                 (!output->temporary_path || copy_into_place(output));
    rcpsim_result_t result = whole ? RCPSIM_OK : fail_on_file(error, output->path, "write");
    rcpsim_output_discard(output);
    return result;
}

void rcpsim_output_discard(rcpsim_output_t *output)
{
    if (!output) {
        return;
    }
    if (output->stream) {
        fclose(output->stream);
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
