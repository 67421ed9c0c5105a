/* A scene carries display lists from your program into a console, and makes tasks of them.
 *
 *     rcpsim_scene_open(console, &scene, &error);
 *     u32 screen = rcpsim_scene_alloc(scene, 320 * 240 * 2);
 *     RCPSIM_SCENE_MAP(scene, texels);
 *     ... write a list ...
 *     rcpsim_scene_run(scene, list, &report, &error);
 *
 * Lists and S2DEX's structures are found by following pointers. An image's size and byte order
 * cannot be, so map each array of texels or colours once.
 *
 * The functions that return an address return 0 on failure. There is no need to test it: the scene
 * remembers the first such failure, and every later rcpsim_scene_task reports it. */
#pragma once

#include <rcpsim/gs2dex.h>
#include <rcpsim/symbols.h>

/* The RDRAM that a scene manages. Its microcode goes after it, and what lies before is yours. */
#define RCPSIM_SCENE_START 0x100000u
#define RCPSIM_SCENE_END RCPSIM_UCODE_BASE
#define RCPSIM_SCENE_DATA_SIZE 0x400000u /* for all that is allocated, mapped or kept */
#define RCPSIM_SCENE_TASK_SIZE 0x80000u  /* for one task's lists and structures */
#define RCPSIM_SCENE_LOG_SIZE 0x80000u
#define RCPSIM_SCENE_DEFAULT_FIFO 0x4000u
#define RCPSIM_SCENE_LARGEST_FIFO 0x40000u

typedef struct rcpsim_scene rcpsim_scene_t;

/* Makes a scene, which the caller closes before the console. What it wrote stays in RDRAM. */
#ifdef F3DEX_GBI_2
#define rcpsim_scene_open rcpsim_scene_open2
#endif
RCPSIM_API rcpsim_result_t rcpsim_scene_open(rcpsim_console_t *console, rcpsim_scene_t **scene,
                                             rcpsim_error_t *error);
RCPSIM_API void rcpsim_scene_close(rcpsim_scene_t *scene);

/* The address of `size` zero bytes of RDRAM, aligned for a colour or depth image. */
RCPSIM_API uint32_t rcpsim_scene_alloc(rcpsim_scene_t *scene, size_t size);

/* Gives an array a place in RDRAM, and returns it. Commands and structures may then point anywhere
 * in the array, and it is copied again whenever they do and you have changed it. Its elements, of
 * 1, 2, 4 or 8 bytes, are made big-endian as a compiler for the console would lay them out. */
RCPSIM_API uint32_t rcpsim_scene_map(rcpsim_scene_t *scene, const void *array, size_t size,
                                     size_t element_size);
#define RCPSIM_SCENE_MAP(scene, array) \
    rcpsim_scene_map(scene, array, sizeof(array), sizeof((array)[0]))

/* The RDRAM address of a pointer into a mapped array, whose copy it brings up to date. */
RCPSIM_API uint32_t rcpsim_scene_address(rcpsim_scene_t *scene, const void *pointer);

/* Copies a mapped array back from RDRAM, as after drawing into it. Fails if it is not mapped. */
RCPSIM_API rcpsim_result_t rcpsim_scene_read_back(rcpsim_scene_t *scene, void *array,
                                                  rcpsim_error_t *error);

/* Copies a list and all that it points to for good, and returns its address: for a segment's base,
 * or to call it without copying it for every task. */
RCPSIM_API uint32_t rcpsim_scene_keep(rcpsim_scene_t *scene, const Gfx *list);

/* Chooses the microcode of later tasks: a bundled name or a file; "s2dex" at first. If the scene
 * was opened under F3DEX_GBI_2, that and "s2dex-debug" mean their S2DEX2 builds. With NULL the
 * tasks' microcode fields are left zero. Call it when no task is running or yielded. */
RCPSIM_API rcpsim_result_t rcpsim_scene_set_ucode(rcpsim_scene_t *scene, const char *name_or_path,
                                                  rcpsim_error_t *error);
/* Names and lines of that microcode, or NULL. They hold until it is changed. */
RCPSIM_API const rcpsim_symbols_t *rcpsim_scene_symbols(const rcpsim_scene_t *scene);

/* Sizes the FIFO of later tasks. Fails unless `size` is a multiple of 16 up to the largest. */
RCPSIM_API rcpsim_result_t rcpsim_scene_set_fifo(rcpsim_scene_t *scene, uint32_t size,
                                                 rcpsim_error_t *error);

/* Copies `list` and all that it points to, and fills in a task with microcode, FIFO, yield buffer
 * and debug log, ready for rcpsim_task_start. The copies last until the second call after this, so
 * one frame can be built while another runs. Every list must end with gSPEndDisplayList or
 * gSPBranchList. Fails on a pointer that is NULL or not mapped, when the copies do not fit, on a
 * FIFO that is too small for the microcode, and on a list for the other generation of S2DEX. */
RCPSIM_API rcpsim_result_t rcpsim_scene_task(rcpsim_scene_t *scene, const Gfx *list,
                                             rcpsim_task_t *task, rcpsim_error_t *error);

/* Makes that task, starts it and runs it for up to RCPSIM_DEFAULT_CYCLE_LIMIT. `report`, which
 * may be NULL, covers this task alone; its status says how it ended. */
RCPSIM_API rcpsim_result_t rcpsim_scene_run(rcpsim_scene_t *scene, const Gfx *list,
                                            rcpsim_report_t *report, rcpsim_error_t *error);

/* Writes the image that the RDP last drew to. Fails if nothing has been drawn. */
RCPSIM_API rcpsim_result_t rcpsim_scene_save_png(const rcpsim_scene_t *scene, const char *path,
                                                 rcpsim_error_t *error);
