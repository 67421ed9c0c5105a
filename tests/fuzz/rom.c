/* The ROM reader, files of buttons, and the devices. The first byte chooses which. */
#include "host/machine/state.h"
#include "tests/fuzz/fuzz.h"

#include <rcpsim/capture.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <stdlib.h>
#include <string.h>

/* seeds.py has the same list. */
enum { IMAGE, BUTTONS, ACCESSES, ROUTES };
enum { CYCLES = 3000, BOOT_BYTES = 0x1000, ACCESS_BYTES = 8 };

/* Its boot code only spins. */
static const uint8_t IDLE[BOOT_BYTES + 8] = {0x80, 0x37, 0x12, 0x40, [0x40] = 0x10, 0, 0xFF, 0xFF};

static rcpsim_job_t *open_rom(const uint8_t *bytes, size_t size, rcpsim_input_t input)
{
    const char *path = fuzz_write("rom", bytes, size);
    input.files = (rcpsim_strings_t){&path, 1};
    input.max_cycles = CYCLES;
    input.seconds = "0.0001";
    rcpsim_job_t *job;
    return rcpsim_job_open(&input, &job, NULL) == RCPSIM_OK ? job : NULL;
}

/* Each is a device, a 16-bit offset, a byte for its size, its kind and the wait after it, and a
 * value. */
static void access_device(rcpsim_console_t *console, const uint8_t *access)
{
    static const uint32_t BASES[] = {0,          0x007F0000, 0x03F00000, 0x04000000, 0x04040000,
                                     0x04080000, 0x04100000, 0x04300000, 0x04400000, 0x04500000,
                                     0x04600000, 0x04700000, 0x04800000, 0x08000000, 0x08010000,
                                     0x10000000, 0x13FF0000, 0x1FC00000, 0x1FFF0000, 0xFFFF0000};
    uint32_t size = 1U << (access[3] & 3);
    uint32_t address = (BASES[access[0] % COUNT_OF(BASES)] + load_be16(access + 1)) & -size;
    uint64_t now = rcpsim_console_cycle(console), wait = 1ULL << (access[3] >> 4);
    if (access[3] & 4) {
        io_read(console, address, now);
    } else {
        io_write(console, address, load_be32(access + 4) * 0x100000001ULL, size, now);
    }
    if (io_next_change(console, address, now) <= now) {
        abort();
    }
    rcpsim_console_wake_cpu(console, now + wait);
    rcpsim_console_run(console, wait);
}

static void access_devices(const rcpsim_job_t *job, const uint8_t *bytes, size_t size)
{
    rcpsim_console_t *console;
    if (rcpsim_job_prepare(job, NULL, &console, NULL) != RCPSIM_OK) {
        abort();
    }
    console->cpu.on = false;
    for (size_t at = 0; at + ACCESS_BYTES <= size; at += ACCESS_BYTES) {
        access_device(console, bytes + at);
    }
    rcpsim_image_t image;
    if (rcpsim_console_shown_image(console, &image)) {
        uint8_t *rgba = malloc((size_t)image.width * image.height * 4);
        if (rgba) {
            rcpsim_console_read_image(console, &image, rgba);
        }
        free(rgba);
    }
    rcpsim_console_close(console);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const SAVES[] = {NULL, "eeprom16k", "sram768k", "flashram"};
    if (size == 0) {
        return 0;
    }
    rcpsim_input_t input = {.save_type = SAVES[*bytes / ROUTES % 4],
                            .memory = *bytes & 0x80 ? "4" : "8"};
    int route = *bytes++ % ROUTES;
    size--;
    input.buttons = route == BUTTONS ? fuzz_write("buttons", bytes, size) : NULL;
    rcpsim_job_t *job =
        route == IMAGE ? open_rom(bytes, size, input) : open_rom(IDLE, sizeof IDLE, input);
    if (job && route == ACCESSES) {
        access_devices(job, bytes, size);
    } else if (job) {
        fuzz_run(job);
        rcpsim_capture_job(job, "capture", NULL);
    }
    rcpsim_job_close(job);
    return 0;
}
