/* What is plugged into a console. It never changes, and outlives the console and its clones. */
#pragma once

#include <rcpsim/rom.h>

/* In the order in which ROMs' headers number them. */
typedef enum {
    SAVE_NONE,
    SAVE_EEPROM_4K,
    SAVE_EEPROM_16K,
    SAVE_SRAM,
    SAVE_SRAM_BANKED,
    SAVE_FLASH,
    SAVE_ANY, /* it answers as each kind, until the program writes to one */
} save_kind_t;

typedef enum {
    MOMENT_TASK_LOADED,  /* the CPU starts an OSTask, which nothing else has seen yet */
    MOMENT_MASK_WRITTEN, /* MI's, as by boot code once it has loaded the program */
} cartridge_moment_t;

typedef struct {
    const uint8_t *rom; /* big-endian, with its header and boot code whole */
    uint32_t rom_size;
    uint8_t seed; /* what its lockout chip gives the boot code */
    bool pal;
    uint32_t rdram_size;
    save_kind_t save_kind;
    const uint8_t *save; /* save_size(save_kind) bytes, or NULL for a new chip */
    const rcpsim_press_t *presses;
    size_t press_count;
    /* Unless NULL, it may change the program's memory at these moments. */
    void (*intervene)(const void *user, rcpsim_console_t *console, cartridge_moment_t moment);
    const void *user;
} cartridge_t;

uint32_t save_size(save_kind_t kind);

/* Plugs it into a new console, and does what the firmware does up to the ROM's own boot code. */
rcpsim_result_t cartridge_boot(rcpsim_console_t *console, const cartridge_t *cartridge,
                               rcpsim_error_t *error);
/* For `intervene`: a word of its own that is cloned with the console, and a way to write RDRAM that
 * observers see as the cartridge's DMA. */
uint64_t *cartridge_note(rcpsim_console_t *console);
void cartridge_patch(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                     uint32_t size);

/* Stops the CPU and the devices, and leaves the chips to go on alone. */
void cartridge_unplug(rcpsim_console_t *console);
