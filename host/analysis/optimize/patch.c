#include "host/analysis/optimize/patch.h"

#include "host/analysis/optimize/rewrite.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum { CONTEXT_LINES = 3 };

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *text;
} patch_line_t;

/* A whole file, with each line marked. */
typedef struct {
    patch_line_t *lines;
    size_t count;
    char **texts; /* which added lines point into */
    size_t text_count;
    bool failed;
} patch_script_t;

static void add_line(patch_script_t *script, char mark, const char *text)
{
    if (array_grow(&script->lines, script->count, sizeof *script->lines) && script->lines) {
        script->lines[script->count++] = (patch_line_t){mark, text};
    } else {
        script->failed = true;
    }
}

/* Keeps the longest subsequence that both have. */
static void add_difference(patch_script_t *script, char *const *old, size_t old_count,
                           char *const *new, size_t new_count)
{
    size_t width = new_count + 1;
    uint32_t *common = calloc((old_count + 1) * width, sizeof *common);
    script->failed |= !common;
    for (size_t i = old_count; common && i-- > 0;) {
        for (size_t j = new_count; j-- > 0;) {
            uint32_t *own = &common[i * width + j];
            *own = strcmp(old[i], new[j]) ? MAX(own[1], own[width]) : own[width + 1] + 1;
        }
    }
    for (size_t i = 0, j = 0; common && (i < old_count || j < new_count);) {
        const uint32_t *own = &common[i * width + j];
        if (i < old_count && j < new_count && !strcmp(old[i], new[j])) {
            add_line(script, ' ', old[i++]);
            j++;
        } else if (j == new_count || (i < old_count && own[width] >= own[1])) {
            add_line(script, '-', old[i++]);
        } else {
            add_line(script, '+', new[j++]);
        }
    }
    free(common);
}

static void add_change(patch_script_t *script, const source_t *source,
                       const rcpsim_optimization_t *result, const rcpsim_change_t *change)
{
    char *text = NULL, **lines = NULL;
    size_t size, count = 0;
    FILE *out = array_grow(&script->texts, script->text_count, sizeof text) && script->texts
                    ? open_memstream(&text, &size)
                    : NULL;
    if (!out) {
        script->failed = true;
        return;
    }
    rewrite_change(out, source, result, change);
    script->failed |= fclose(out) != 0;
    script->texts[script->text_count++] = text;
    for (char *rest = text; !script->failed && *rest;) {
        script->failed = !array_grow(&lines, count, sizeof *lines) || !lines;
        if (!script->failed) {
            lines[count++] = strsep(&rest, "\n");
        }
    }
    if (!lines) {
        script->failed = true;
        return;
    }
    const source_word_t *first = &source->words[change->first_word];
    add_difference(script, source->files[first->file].lines + first->line - 1,
                   first[change->word_count - 1].line - first->line + 1, lines, count);
    free(lines);
}

static void mark_file(patch_script_t *script, const source_t *source, uint32_t file,
                      const rcpsim_optimization_t *result)
{
    for (uint32_t line = 1; line <= source->files[file].count; line++) {
        const rcpsim_change_t *found = NULL;
        for (uint32_t i = 0; i < result->change_count; i++) {
            const source_word_t *first = &source->words[result->changes[i].first_word];
            if (result->changes[i].in_patch && first->file == file && first->line == line) {
                found = &result->changes[i];
            }
        }
        if (found) {
            add_change(script, source, result, found);
            line = source->words[found->first_word + found->word_count - 1].line;
        } else {
            add_line(script, ' ', source->files[file].lines[line - 1]);
        }
    }
}

static void count_lines(const patch_script_t *script, size_t from, size_t to, size_t counts[2])
{
    counts[0] = counts[1] = 0;
    for (size_t i = from; i < to; i++) {
        counts[0] += script->lines[i].mark != '+';
        counts[1] += script->lines[i].mark != '-';
    }
}

static void print_hunks(FILE *out, const patch_script_t *script, bool ends_unfinished)
{
    for (size_t at = 0; at < script->count; at++) {
        if (script->lines[at].mark == ' ') {
            continue;
        }
        size_t from = at - MIN(at, CONTEXT_LINES), last = at, above[2], within[2];
        for (; at < script->count && at <= last + 2 * CONTEXT_LINES + 1; at++) {
            last = script->lines[at].mark == ' ' ? last : at;
        }
        size_t to = MIN(script->count, last + 1 + CONTEXT_LINES);
        count_lines(script, 0, from, above);
        count_lines(script, from, to, within);
        fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", above[0] + 1, within[0], above[1] + 1, within[1]);
        for (size_t i = from; i < to; i++) {
            fprintf(out, "%c%s\n", script->lines[i].mark, script->lines[i].text);
        }
        if (to == script->count && ends_unfinished) {
            fputs("\\ No newline at end of file\n", out);
        }
        at = last;
    }
}

static bool print_file(FILE *out, const source_t *source, uint32_t file, const char *name,
                       const rcpsim_optimization_t *result)
{
    patch_script_t script = {0};
    mark_file(&script, source, file, result);
    fprintf(out, "--- a/%s\n+++ b/%s\n", name, name);
    print_hunks(out, &script, source->files[file].ends_unfinished);
    for (size_t i = 0; i < script.text_count; i++) {
        free(script.texts[i]);
    }
    free(script.texts);
    free(script.lines);
    return !script.failed;
}

static bool is_changed(const source_t *source, uint32_t file, const rcpsim_optimization_t *result)
{
    for (uint32_t i = 0; i < result->change_count; i++) {
        if (result->changes[i].in_patch &&
            source->words[result->changes[i].first_word].file == file) {
            return true;
        }
    }
    return false;
}

static bool holds(const char *folder, const char *path)
{
    return strncmp(folder, path, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

/* The current folder if it holds every changed file, and else the deepest one that does. */
static char *find_root(const source_t *source, rcpsim_optimization_t *result)
{
    char *current = realpath(".", NULL), *deepest = NULL;
    bool all_here = current != NULL;
    for (uint32_t i = 0; i < source->file_count; i++) {
        const char *path = source->files[i].path;
        if (path && is_changed(source, i, result) && (deepest || (deepest = strdup(path)))) {
            all_here = all_here && holds(current, path);
            while (!holds(deepest, path)) {
                *strrchr(deepest, '/') = '\0';
            }
        }
    }
    if (all_here) {
        free(deepest);
        return current;
    }
    free(current);
    result->patch_folder = deepest ? strdup(*deepest ? deepest : "/") : NULL;
    return deepest;
}

rcpsim_result_t patch_write(const source_t *source, rcpsim_optimization_t *result,
                            rcpsim_error_t *error)
{
    size_t size = 0;
    FILE *out = open_memstream(&result->patch, &size);
    char *root = find_root(source, result);
    bool fits = out != NULL;
    for (uint32_t i = 0; fits && i < source->file_count; i++) {
        const source_file_t *file = &source->files[i];
        if (is_changed(source, i, result)) {
            fits = (root || !file->path) &&
                   print_file(out, source, i,
                              file->path ? file->path + strlen(root) + 1 : file->name, result);
        }
    }
    fits &= out && fclose(out) == 0;
    free(root);
    if (size == 0) {
        free(result->patch);
        result->patch = NULL;
    }
    return fits ? RCPSIM_OK : NO_MEMORY(error);
}
