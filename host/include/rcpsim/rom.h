/* A console that runs a ROM, which a job of kind RCPSIM_JOB_ROM makes. It sends the events FRAME,
 * LOG, SOUND and DEVICE_DMA besides the chips' own.
 *
 * Frame 1 lasts from power-on until the program first shows an image, and each later frame until it
 * shows another. */
#pragma once

#include <rcpsim/console.h>

#define RCPSIM_CONTROLLERS 4

enum {
    RCPSIM_BUTTON_C_RIGHT = 0x0001,
    RCPSIM_BUTTON_C_LEFT = 0x0002,
    RCPSIM_BUTTON_C_DOWN = 0x0004,
    RCPSIM_BUTTON_C_UP = 0x0008,
    RCPSIM_BUTTON_R = 0x0010,
    RCPSIM_BUTTON_L = 0x0020,
    RCPSIM_BUTTON_RIGHT = 0x0100,
    RCPSIM_BUTTON_LEFT = 0x0200,
    RCPSIM_BUTTON_DOWN = 0x0400,
    RCPSIM_BUTTON_UP = 0x0800,
    RCPSIM_BUTTON_START = 0x1000,
    RCPSIM_BUTTON_Z = 0x2000,
    RCPSIM_BUTTON_B = 0x4000,
    RCPSIM_BUTTON_A = 0x8000,
};

typedef struct {
    uint16_t buttons;
    int8_t x, y; /* the stick, right and up; a real one reaches about 80 */
} rcpsim_controller_t;

/* From this frame and this cycle on, whichever is later, a controller is in this state. */
typedef struct {
    uint64_t cycle;
    uint32_t frame;
    uint32_t port; /* from 0 */
    rcpsim_controller_t state;
} rcpsim_press_t;

/* The number of the frame under way, or 0 if the console has no ROM. */
RCPSIM_API uint32_t rcpsim_console_frame(const rcpsim_console_t *console);
/* The image on show, as it lies in memory. False while the screen is blank. */
RCPSIM_API bool rcpsim_console_shown_image(const rcpsim_console_t *console, rcpsim_image_t *image);
/* From one vertical retrace to the next, as video is now set up. */
RCPSIM_API uint64_t rcpsim_console_field_cycles(const rcpsim_console_t *console);

/* Runs end as done when frame number `frame` ends or the clock reaches `cycle`, in place of the
 * job's choice. UINT32_MAX and UINT64_MAX mean never. Call it between runs. */
RCPSIM_API void rcpsim_console_stop_at(rcpsim_console_t *console, uint32_t frame, uint64_t cycle);

/* Plugs in a controller, if need be, and holds it so until the next call or the job's next press.
 * Call it between runs or from an observer of FRAME. */
RCPSIM_API void rcpsim_console_set_controller(rcpsim_console_t *console, uint32_t port,
                                              rcpsim_controller_t state);

/* Memory that the program seems not to use: the longest stretch below `limit` that holds only
 * zeros, less a margin at each end. Returns its size. */
RCPSIM_API uint32_t rcpsim_console_unused_memory(rcpsim_console_t *console, uint32_t limit,
                                                 uint32_t *start);

/* Writes a file for the input's `buttons`. Each press has a frame or a cycle, in order of time. */
RCPSIM_API rcpsim_result_t rcpsim_buttons_write(const char *path, const rcpsim_press_t *presses,
                                                size_t count, rcpsim_error_t *error);

/* These two hold until the console runs on. */
/* The program's debug text since power-on, or the latest 8 MiB or more of it. */
RCPSIM_API const char *rcpsim_console_log(const rcpsim_console_t *console, size_t *size);
/* The cartridge's save memory, as the input's `save_file` holds it. NULL if it has not changed. */
RCPSIM_API const uint8_t *rcpsim_console_saved_game(const rcpsim_console_t *console, size_t *size);
