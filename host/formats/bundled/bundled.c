#include "host/formats/bundled/bundled.h"

#include <rcpsim/ucode.h>

#include <string.h>

/* The build writes these tables' entries. */
static const bundled_file_t bundled_elfs[] = {
#include "host/formats/bundled/elfs.h"
    {0}};
static const bundled_file_t bundled_sources[] = {
#include "host/formats/bundled/sources.h"
    {0}};
static const rcpsim_ucode_assertion_t bundled_assertions[] = {
#include "host/formats/bundled/assertions.h"
    {0}};

static const bundled_file_t *find_file(const bundled_file_t *files, const char *name,
                                       const char *suffix)
{
    size_t length = strlen(name);
    for (; files->name; files++) {
        if (strncmp(files->name, name, length) == 0 && strcmp(files->name + length, suffix) == 0) {
            return files;
        }
    }
    return NULL;
}

const bundled_file_t *bundled_elf(const char *name)
{
    return find_file(bundled_elfs, name, ".elf");
}

const bundled_file_t *bundled_source(const char *name)
{
    return find_file(bundled_sources, name, "");
}

const rcpsim_ucode_assertion_t *rcpsim_ucode_assertion(uint32_t code)
{
    for (const rcpsim_ucode_assertion_t *entry = bundled_assertions; entry->name; entry++) {
        if (entry->code == code) {
            return entry;
        }
    }
    return NULL;
}
