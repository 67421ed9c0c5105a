#include "tests/support/support.h"

#include <rcpsim/file.h>
#include <rcpsim/util/bytes.h>

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Criterion gives each test a process of its own, so these belong to one test. */
static char *folder;
static struct kept {
    void *memory;
    struct kept *next;
} * kept;
static json_t *kept_json;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

__attribute__((destructor)) static void clean_up(void)
{
    if (folder) {
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
    json_decref(kept_json);
    while (kept) {
        struct kept *next = kept->next;
        free(kept->memory);
        free(kept);
        kept = next;
    }
}

static void *keep(void *memory)
{
    struct kept *entry = malloc(sizeof *entry);
    if (!entry || !memory) {
        abort();
    }
    *entry = (struct kept){memory, kept};
    kept = entry;
    return memory;
}

static char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return keep(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

const char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

const char *test_path(const char *name)
{
    if (!folder) {
        folder = mkdtemp(keep(strdup(P_tmpdir "/rcpsim-test-XXXXXX")));
        cr_assert_not_null(folder);
    }
    return test_format("%s/%s", folder, name);
}

const char *test_write(const char *name, const void *bytes, size_t size)
{
    const char *path = test_path(name);
    ASSERT_OK(rcpsim_file_write(path, bytes, size, &error));
    return path;
}

const char *test_write_text(const char *name, const char *text)
{
    return test_write(name, text, strlen(text));
}

const char *test_write_words(const char *name, const uint32_t *words, size_t count)
{
    uint8_t *bytes = keep(malloc(count * 4 + 1));
    for (size_t i = 0; i < count; i++) {
        store_be32(bytes + i * 4, words[i]);
    }
    return test_write(name, bytes, count * 4);
}

const char *test_read(const char *path, size_t *size)
{
    uint8_t *bytes = NULL;
    size_t unused = 0;
    ASSERT_OK(rcpsim_file_read(path, 1U << 30, &bytes, size ? size : &unused, &error));
    return keep(bytes);
}

test_run_t test_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_list(format, arguments);
    va_end(arguments);
    /* A sanitizer's usual status, 1, would pass for a failed simulated program. */
    int status = system(test_format("cd '%s' && export PATH='%s':\"$PATH\" "
                                    "RCPSIM_CACHE= ASAN_OPTIONS=exitcode=99 "
                                    "UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:exitcode=99 "
                                    "&& (%s\n) </dev/null >.stdout 2>.stderr",
                                    test_path(""), TEST_BUILD_ROOT, command));
    test_run_t run = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                      .out = test_read(test_path(".stdout"), NULL),
                      .err = test_read(test_path(".stderr"), NULL)};
    cr_assert_neq(run.status, 99, "%s\n%s", command, run.err);
    run.json = json_loads(run.out, 0, NULL);
    kept_json = kept_json ? kept_json : json_array();
    json_array_append_new(kept_json, run.json);
    return run;
}

json_t *test_json(json_t *root, const char *path)
{
    while (root && *path) {
        size_t length = strcspn(path, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
                                   : json_object_getn(root, path, length);
        path += length + (path[length] == '.');
    }
    return root;
}

int64_t test_json_integer(json_t *root, const char *path)
{
    json_t *value = test_json(root, path);
    cr_assert(json_is_integer(value), "no integer at %s", path);
    return json_integer_value(value);
}

const char *test_json_string(json_t *root, const char *path)
{
    json_t *value = test_json(root, path);
    cr_assert(json_is_string(value), "no string at %s", path);
    return json_string_value(value);
}

uint32_t test_random(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*state >> 32);
}
