/* The small devices from the inside. Each has a file, which reads and writes its registers by
 * their number. */
#pragma once

#include "host/machine/devices/cartridge.h"
#include "host/machine/devices/io.h"

enum {
    INTERRUPT_SI = 0x02,
    INTERRUPT_AI = 0x04,
    INTERRUPT_VI = 0x08,
    INTERRUPT_PI = 0x10,
};

enum {
    CARTRIDGE_SAVE_BASE = 0x08000000,
    CARTRIDGE_ROM_BASE = 0x10000000,
    PIF_BASE = 0x1FC00000,
    PIF_RAM_BYTES = 64,
    SAVE_BYTES_MAX = 0x20000,
    FLASH_PAGE_BYTES = 128,
    VIEWER_BYTES = 0x10000,
    RECENT_IMAGES = 8,
};

typedef struct {
    uint32_t mode, mask;
    uint32_t ri[8], module[10];
} mi_t;

typedef struct {
    uint32_t registers[14];
    uint32_t half_line;  /* at line_start */
    uint64_t line_start; /* in 1/65536 cycles */
} vi_t;

typedef struct {
    struct {
        uint32_t address, size;
    } buffers[2];
    uint32_t count;
    uint32_t dac_rate;
    bool enabled;
    uint64_t piece_start; /* of the samples being played, in 1/65536 cycles */
} ai_t;

typedef struct {
    uint32_t rdram_address, cartridge_address;
    uint32_t timing[2][4];
    bool error;
    /* The transfer under way. */
    uint32_t left, block_limit;
    bool to_rdram, first_block;
    /* A CPU write stays on the bus until this cycle. */
    uint64_t latched_until;
    uint32_t latch;
} pi_t;

typedef enum { SI_IDLE, SI_TO_PIF, SI_FROM_PIF, SI_STORE } si_work_t;

typedef struct {
    si_work_t work;
    uint32_t rdram_address;
    uint8_t ram[PIF_RAM_BYTES];
    bool has_commands;
    rcpsim_controller_t controllers[RCPSIM_CONTROLLERS];
    uint32_t plugged; /* a bit for each port */
    size_t presses_done;
} si_t;

typedef struct {
    save_kind_t kind;
    bool changed;
    enum { FLASH_READ, FLASH_STATUS, FLASH_IDENTITY, FLASH_LOAD } flash_mode;
    uint32_t flash_status, erase_start, erase_size;
    uint8_t page[FLASH_PAGE_BYTES];
} save_chip_t;

typedef struct {
    uint32_t number, last;
    uint64_t start_cycle;
    /* Of the latest image shown, if `number` is over 1. */
    uint64_t shown_cycle;
    uint32_t origin;
    bool began_midway, finished;
    uint32_t drawn[RECENT_IMAGES]; /* where the RDP's latest images start, newest first */
} frames_t;

/* A plain value: copy it for a snapshot. */
typedef struct {
    cartridge_t cartridge; /* all zero for none */
    mi_t mi;
    vi_t vi;
    ai_t ai;
    pi_t pi;
    si_t si;
    save_chip_t save;
    frames_t frames;
    bool viewer_in_use;
    uint64_t note;
} devices_t;

/* What is too large for a console without a cartridge to carry. */
typedef struct {
    uint8_t save[SAVE_BYTES_MAX];
    uint8_t viewer[VIEWER_BYTES];
    size_t log_size;
    char *log;
} storage_t;

/* storage.c. Copying NULL gives NULL; false when out of memory. */
bool storage_copy(storage_t **copy, const storage_t *original);
void storage_close(storage_t *storage);

/* io.c */
/* The clock of video and sound, in Hz. */
uint32_t video_clock(const devices_t *devices);
/* A time on that clock, in 1/65536 cycles. */
uint64_t video_ticks(const devices_t *devices, uint32_t clocks);
/* A device's DMA. Where there is no RDRAM, it reads zeros and its writes are lost. */
void device_load(rcpsim_console_t *console, rcpsim_device_t device, uint32_t address,
                 uint8_t *bytes, uint32_t size, uint64_t cycle);
void device_store(rcpsim_console_t *console, rcpsim_device_t device, uint32_t address,
                  const uint8_t *bytes, uint32_t size, uint64_t cycle);

/* chips.c: by address. */
uint32_t chips_read(rcpsim_console_t *console, uint32_t address, uint64_t cycle);
void chips_write(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle);

/* mi.c, with the interface to RDRAM. */
mi_t mi_at_boot(void);
uint32_t mi_read(const rcpsim_console_t *console, uint32_t index);
void mi_write(rcpsim_console_t *console, uint32_t index, uint32_t value);
uint32_t mi_read_memory(rcpsim_console_t *console, uint32_t address);
void mi_write_memory(rcpsim_console_t *console, uint32_t address, uint64_t lanes, uint32_t size,
                     uint64_t cycle);

vi_t vi_at_boot(void);
uint32_t vi_read(const devices_t *devices, uint32_t index, uint64_t cycle);
void vi_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle);
uint64_t vi_next_change(const devices_t *devices, uint32_t index, uint64_t cycle);
void vi_reach_line(rcpsim_console_t *console, uint64_t cycle);
/* What it scans out. False while the screen is blank. */
bool vi_image(const vi_t *vi, rcpsim_image_t *image);

/* frames.c */
void frames_notice_video(rcpsim_console_t *console, uint64_t cycle);
void frames_notice_full_sync(rcpsim_console_t *console);
void frames_run_out(rcpsim_console_t *console, uint64_t cycle);

uint32_t ai_read(const devices_t *devices, uint32_t index, uint64_t cycle);
void ai_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle);
uint64_t ai_next_change(const devices_t *devices, uint32_t index, uint64_t cycle);
void ai_end_piece(rcpsim_console_t *console, uint64_t cycle);

uint32_t pi_read(const rcpsim_console_t *console, uint32_t index, uint64_t cycle);
void pi_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle);
void pi_end_block(rcpsim_console_t *console, uint64_t cycle);
/* The CPU's own accesses to the cartridge. */
io_answer_t pi_load(rcpsim_console_t *console, uint32_t address, uint64_t cycle);
void pi_store(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle);

/* cartridge.c */
void cartridge_intervene(rcpsim_console_t *console, cartridge_moment_t moment);
/* What answers on PI's bus. Addresses and sizes are even. */
void cartridge_read(const rcpsim_console_t *console, uint32_t address, uint8_t *bytes,
                    uint32_t size);
void cartridge_write(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                     uint32_t size, uint64_t cycle);

/* save.c: offsets are from CARTRIDGE_SAVE_BASE. False if no chip answers. */
bool save_read(const rcpsim_console_t *console, uint32_t offset, uint8_t *byte);
void save_write(rcpsim_console_t *console, uint32_t offset, const uint8_t *bytes, uint32_t size);
/* One exchange with the EEPROM. Returns how many bytes it answers, or 0 if there is none. */
uint32_t save_exchange(rcpsim_console_t *console, const uint8_t *sent, uint32_t size,
                       uint8_t *answer);

uint32_t si_read(const rcpsim_console_t *console, uint32_t index);
void si_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle);
void si_end_work(rcpsim_console_t *console, uint64_t cycle);
/* The CPU's own accesses to the PIF. */
io_answer_t si_load(const si_t *si, uint32_t address);
void si_store(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle);

/* joybus.c: the commands in the PIF's memory. */
uint32_t joybus_cycles(const si_t *si);
void joybus_run(rcpsim_console_t *console, uint64_t cycle);
