#include "host/formats/sources.h"

#include "host/formats/bundled/bundled.h"
#include "host/formats/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Builds usually put their output a few folders below the source. */
enum { PARENT_FOLDERS = 3 };

typedef struct {
    const ucode_source_t *source;
    text_t text;
    char *path; /* in full; NULL if it is built in, or was not found */
} cached_t;

struct sources {
    pthread_mutex_t lock;
    cached_t *files;
    size_t count;
};

sources_t *sources_open(void)
{
    sources_t *sources = calloc(1, sizeof *sources);
    if (sources) {
        pthread_mutex_init(&sources->lock, NULL);
    }
    return sources;
}

void sources_close(sources_t *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        text_free(&sources->files[i].text);
        free(sources->files[i].path);
    }
    pthread_mutex_destroy(&sources->lock);
    free(sources->files);
    free(sources);
}

/* Regular files only: a line table could name a pipe, which would never end. */
static bool read_in(cached_t *file, const char *folder, int folder_length, const char *way_up,
                    const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s%s%s", folder_length, folder, way_up, name) >= PATH_MAX ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return false;
    }
    file_set_t files = {0};
    rcpsim_result_t result = text_read(&file->text, &files, path, NULL);
    file_set_free(&files);
    if (result != RCPSIM_OK) {
        text_free(&file->text);
    } else {
        file->path = realpath(path, NULL);
    }
    return true;
}

static void read_from_disk(cached_t *file, const rcpsim_ucode_t *ucode,
                           const ucode_source_t *source)
{
    const char *name = source->name;
    if (name[0] != '/' && source->folder &&
        read_in(file, source->folder, (int)strlen(source->folder), "/", name)) {
        return;
    }
    if (read_in(file, "", 0, "", name)) {
        return;
    }
    /* The build was made elsewhere, such as in a container. */
    static const char UP[] = "../../../";
    int folder_length = (int)(text_file_name(ucode->path) - ucode->path);
    for (int whole = 1; whole >= 0; whole--) {
        for (size_t parents = 0; parents <= PARENT_FOLDERS; parents++) {
            const char *way_up = UP + strlen(UP) - parents * strlen("../");
            if (read_in(file, ucode->path, folder_length, way_up,
                        whole ? name : text_file_name(name))) {
                return;
            }
        }
    }
}

static cached_t read_source(const rcpsim_ucode_t *ucode, const ucode_source_t *source)
{
    cached_t file = {.source = source};
    const bundled_file_t *bundled = ucode->path ? NULL : bundled_source(source->name);
    if (bundled) {
        text_split(&file.text, &(file_t){bundled->name, bundled->bytes, bundled->size}, NULL);
    } else if (ucode->path) {
        read_from_disk(&file, ucode, source);
    }
    for (uint32_t i = 0; i < file.text.count; i++) {
        text_make_safe(file.text.lines[i]);
    }
    return file;
}

text_t sources_read(const rcpsim_ucode_t *ucode, const ucode_source_t *source)
{
    cached_t file = read_source(ucode, source);
    free(file.path);
    return file.text;
}

static cached_t find_source(sources_t *sources, const rcpsim_ucode_t *ucode,
                            const ucode_source_t *source)
{
    pthread_mutex_lock(&sources->lock);
    size_t index = 0;
    while (index < sources->count && sources->files[index].source != source) {
        index++;
    }
    if (index == sources->count && array_grow(&sources->files, index, sizeof(cached_t))) {
        sources->files[sources->count++] = read_source(ucode, source);
    }
    cached_t found = index < sources->count ? sources->files[index] : (cached_t){0};
    pthread_mutex_unlock(&sources->lock);
    return found;
}

const char *sources_line(sources_t *sources, const rcpsim_ucode_t *ucode,
                         const ucode_source_t *source, uint32_t line)
{
    text_t text = find_source(sources, ucode, source).text;
    return line - 1 < text.count ? text.lines[line - 1] : NULL;
}

const char *sources_path(sources_t *sources, const rcpsim_ucode_t *ucode,
                         const ucode_source_t *source)
{
    return find_source(sources, ucode, source).path;
}
