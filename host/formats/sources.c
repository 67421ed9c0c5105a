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
    }
    pthread_mutex_destroy(&sources->lock);
    free(sources->files);
    free(sources);
}

/* Regular files only: a line table could name a pipe, which would never end. */
static bool read_in(text_t *text, const char *folder, int folder_length, const char *way_up,
                    const char *name)
{
    char path[PATH_MAX];
    struct stat status;
    if (snprintf(path, sizeof path, "%.*s%s%s", folder_length, folder, way_up, name) >= PATH_MAX ||
        stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return false;
    }
    file_set_t files = {0};
    rcpsim_result_t result = text_read(text, &files, path, NULL);
    file_set_free(&files);
    if (result != RCPSIM_OK) {
        text_free(text);
    }
    return true;
}

static void read_from_disk(text_t *text, const rcpsim_ucode_t *ucode, const ucode_source_t *source)
{
    const char *name = source->name;
    if (name[0] != '/' && source->folder &&
        read_in(text, source->folder, (int)strlen(source->folder), "/", name)) {
        return;
    }
    if (read_in(text, "", 0, "", name)) {
        return;
    }
    /* The build was made elsewhere, such as in a container. */
    static const char UP[] = "../../../";
    int folder_length = (int)(text_file_name(ucode->path) - ucode->path);
    for (int whole = 1; whole >= 0; whole--) {
        for (size_t parents = 0; parents <= PARENT_FOLDERS; parents++) {
            const char *way_up = UP + strlen(UP) - parents * strlen("../");
            if (read_in(text, ucode->path, folder_length, way_up,
                        whole ? name : text_file_name(name))) {
                return;
            }
        }
    }
}

static text_t read_source(const rcpsim_ucode_t *ucode, const ucode_source_t *source)
{
    text_t text = {0};
    const bundled_file_t *bundled = ucode->path ? NULL : bundled_source(source->name);
    if (bundled) {
        text_split(&text, &(file_t){bundled->name, bundled->bytes, bundled->size}, NULL);
    } else if (ucode->path) {
        read_from_disk(&text, ucode, source);
    }
    for (uint32_t i = 0; i < text.count; i++) {
        text_make_safe(text.lines[i]);
    }
    return text;
}

const char *sources_line(sources_t *sources, const rcpsim_ucode_t *ucode,
                         const ucode_source_t *source, uint32_t line)
{
    pthread_mutex_lock(&sources->lock);
    size_t index = 0;
    while (index < sources->count && sources->files[index].source != source) {
        index++;
    }
    if (index == sources->count && array_grow(&sources->files, index, sizeof(cached_t))) {
        sources->files[sources->count++] = (cached_t){source, read_source(ucode, source)};
    }
    const char *found = NULL;
    if (index < sources->count && line - 1 < sources->files[index].text.count) {
        found = sources->files[index].text.lines[line - 1];
    }
    pthread_mutex_unlock(&sources->lock);
    return found;
}
