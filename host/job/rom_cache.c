/* Consoles that earlier runs of a ROM reached, kept in a folder. Each file's name holds a hash of
 * all that decides a run, this very build included, and then the frame and the cycle. Nothing here
 * fails: without a file the ROM runs from power-on. */
#include "host/base/os.h"
#include "host/formats/archive.h"
#include "host/job/rom.h"
#include "host/machine/snapshot.h"

#include <rcpsim/file.h>

#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <zlib.h>

enum { MOST_FILES = 32 };

#define ENDING ".rcpstate"

typedef struct {
    uLong crc, adler;
} run_hash_t;

static void add(run_hash_t *hash, const void *bytes, size_t size)
{
    hash->crc = crc32_z(hash->crc, (const uint8_t *)&size, sizeof size);
    if (size) {
        hash->crc = crc32_z(hash->crc, bytes, size);
        hash->adler = adler32_z(hash->adler, bytes, size);
    }
}

/* How the paths of the files for this run begin. False if it can have none. */
static bool find_stem(const rom_job_t *rom, const rcpsim_console_t *console, char stem[PATH_MAX])
{
    const uint8_t *build;
    size_t build_size = os_build_id(&build);
    if (!rom->cache || !build_size) {
        return false;
    }
    const cartridge_t *cartridge = &rom->cartridge;
    const rom_swap_t *swap = &rom->swap;
    const uint32_t choices[] = {cartridge->pal,      cartridge->rdram_size, cartridge->save_kind,
                                swap->old_text,      swap->table,           swap->is_loaded,
                                swap->placement.text};
    run_hash_t hash = {0, 1};
    add(&hash, build, build_size);
    add(&hash, choices, sizeof choices);
    add(&hash, rcpsim_console_settings(console), sizeof(rcpsim_settings_t));
    add(&hash, cartridge->rom, cartridge->rom_size);
    add(&hash, cartridge->save, cartridge->save ? save_size(cartridge->save_kind) : 0);
    for (size_t i = 0; i < cartridge->press_count; i++) {
        const rcpsim_press_t *press = &cartridge->presses[i];
        add(&hash, press, offsetof(rcpsim_press_t, state) + sizeof press->state);
    }
    if (swap->ucode) {
        add(&hash, swap->ucode->text, swap->ucode->text_size);
        add(&hash, swap->ucode->data, swap->ucode->data_size);
    }
    return snprintf(stem, PATH_MAX, "%s/%08lx%08lx-", rom->cache, hash.crc, hash.adler) < PATH_MAX;
}

static void list_files(const char *start, glob_t *files)
{
    /* The folder's name is no pattern. */
    char pattern[2 * (size_t)PATH_MAX + sizeof "*" ENDING], *end = pattern;
    for (const char *at = start; *at; at++) {
        if (*at != '/') {
            *end++ = '\\';
        }
        *end++ = *at;
    }
    memcpy(end, "*" ENDING, sizeof "*" ENDING);
    *files = (glob_t){0};
    glob(pattern, 0, NULL, files);
}

/* gzip's checksum guards the bytes against damage. */
static bool read_state(const char *path, rcpsim_console_t *console)
{
    struct stat status;
    uint8_t *packed = NULL, *bytes = NULL;
    size_t size;
    bool good = stat(path, &status) == 0 && status.st_uid == geteuid() &&
                rcpsim_file_read(path, LIMIT_UNPACKED_BYTES, &packed, &size, NULL) == RCPSIM_OK &&
                archive_unpack(&(file_t){path, packed, size}, &bytes, &size, NULL) == RCPSIM_OK;
    FILE *stream = good ? fmemopen(bytes, size, "rb") : NULL;
    good = stream && snapshot_read(console, stream);
    if (stream) {
        fclose(stream);
    }
    free(bytes);
    free(packed);
    return good;
}

bool rom_cache_resume(const rom_job_t *rom, rcpsim_console_t *console, uint32_t frame,
                      uint64_t cycle)
{
    char stem[PATH_MAX];
    if (!find_stem(rom, console, stem)) {
        return true;
    }
    glob_t files;
    list_files(stem, &files);
    const char *best = NULL;
    uint64_t latest = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *rest;
        uint64_t its_frame = strtoull(files.gl_pathv[i] + strlen(stem), &rest, 10);
        uint64_t its_cycle = strtoull(rest + 1, NULL, 10);
        if ((its_frame <= frame || its_cycle <= cycle) && its_cycle > latest &&
            its_cycle < rom->last_cycle) {
            best = files.gl_pathv[i];
            latest = its_cycle;
        }
    }
    bool usable = !best || read_state(best, console);
    if (best && usable) {
        utime(best, NULL);
    } else if (best) {
        unlink(best);
    }
    globfree(&files);
    return usable;
}

static void drop_least_used(const char *folder)
{
    char start[PATH_MAX];
    snprintf(start, sizeof start, "%s/", folder);
    glob_t files;
    list_files(start, &files);
    const char *oldest = NULL;
    time_t oldest_use = 0;
    for (size_t i = 0; files.gl_pathc >= MOST_FILES && i < files.gl_pathc; i++) {
        struct stat status;
        if (stat(files.gl_pathv[i], &status) == 0 && (!oldest || status.st_mtime < oldest_use)) {
            oldest = files.gl_pathv[i];
            oldest_use = status.st_mtime;
        }
    }
    if (oldest) {
        unlink(oldest);
    }
    globfree(&files);
}

static ssize_t write_packed(void *packed, const char *bytes, size_t size)
{
    return (ssize_t)gzfwrite(bytes, 1, size, packed);
}

static bool write_state(const rcpsim_console_t *console, int descriptor)
{
    gzFile packed = gzdopen(dup(descriptor), "wb1");
    FILE *stream =
        packed ? fopencookie(packed, "wb", (cookie_io_functions_t){.write = write_packed}) : NULL;
    bool good = stream && snapshot_write(console, stream);
    good &= stream && fclose(stream) == 0;
    return gzclose(packed) == Z_OK && good;
}

void rom_cache_keep(const rom_job_t *rom, const rcpsim_console_t *console)
{
    char stem[PATH_MAX], path[PATH_MAX + 64];
    if (!find_stem(rom, console, stem)) {
        return;
    }
    snprintf(path, sizeof path, "%s%u-%" PRIu64 ENDING, stem, rcpsim_console_frame(console),
             rcpsim_console_cycle(console));
    for (char *slash = stem; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(stem, S_IRWXU);
    }
    drop_least_used(rom->cache);
    rcpsim_output_t output = {0};
    if (rcpsim_output_open(&output, path, NULL) == RCPSIM_OK &&
        write_state(console, fileno(output.stream))) {
        rcpsim_output_commit(&output, NULL);
    }
    rcpsim_output_discard(&output);
}
