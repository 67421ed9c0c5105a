#include "host/formats/bundled/bundled.h"

#include <string.h>

/* ucode/s2dex/memory.inc pins these. */
#define CALL_STACK (RCPSIM_DMEM + 0x000u)
#define CALL_STACK_BYTES (RCPSIM_DMEM + 0x048u)
#define SEGMENTS (RCPSIM_DMEM + 0x084u)

/* The build writes these tables' entries. */
static const bundled_file_t bundled_elfs[] = {
#include "host/formats/bundled/elfs.h"
    {0}};
static const bundled_file_t bundled_sources[] = {
#include "host/formats/bundled/sources.h"
    {0}};
static const bundled_assertion_t bundled_assertions[] = {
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

const bundled_assertion_t *bundled_assertion(uint32_t code)
{
    for (const bundled_assertion_t *entry = bundled_assertions; entry->name; entry++) {
        if (entry->code == code) {
            return entry;
        }
    }
    return NULL;
}

size_t bundled_call_chain(const rcpsim_console_t *console, uint32_t calls[BUNDLED_CALL_DEPTH])
{
    uint32_t depth = rcpsim_console_read32(console, CALL_STACK_BYTES) / 4;
    if (depth > BUNDLED_CALL_DEPTH) {
        return 0;
    }
    for (uint32_t i = 0; i < depth; i++) {
        uint32_t return_address = rcpsim_console_read32(console, CALL_STACK + 4 * i);
        calls[i] = (return_address - 8) & 0xFFFFFFu;
    }
    return depth;
}

void bundled_segments(const rcpsim_console_t *console, uint32_t segments[BUNDLED_SEGMENT_COUNT])
{
    for (uint32_t i = 0; i < BUNDLED_SEGMENT_COUNT; i++) {
        segments[i] = rcpsim_console_read32(console, SEGMENTS + 4 * i);
    }
}
