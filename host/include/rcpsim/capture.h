/* Captures: one small file with a task, or a whole frame, and just the memory that it reads.
 * Opening one as a job replays it. docs/capture-format.md specifies the file, which is written
 * whole or not at all. What DMA and the RDP still have to do when a capture begins is left out of
 * it: the replay starts from their results. */
#pragma once

#include <rcpsim/job.h>

/* Captures `task` as it would run on `console`, with the RDP's modes and TMEM, so call it before
 * starting the task. The task runs on a copy to learn what it reads, and `console` does not change.
 */
RCPSIM_API rcpsim_result_t rcpsim_capture_task(const rcpsim_console_t *console,
                                               const rcpsim_task_t *task, const char *path,
                                               rcpsim_error_t *error);

/* Programs draw at most this many frames ahead of the screen. */
#define RCPSIM_CAPTURE_LEAD 3

/* For a console that runs a ROM: captures the work that draws the picture with which frame number
 * `frame` will end. A copy runs there, and `console` does not change. Work that it has done already
 * is left out, so choose a frame that is RCPSIM_CAPTURE_LEAD or more ahead. */
RCPSIM_API rcpsim_result_t rcpsim_capture_frame(const rcpsim_console_t *console, uint32_t frame,
                                                const char *path, rcpsim_error_t *error);

/* The same for a job: a task, a queue, a script, or the last of a ROM's chosen frames to end. */
RCPSIM_API rcpsim_result_t rcpsim_capture_job(const rcpsim_job_t *job, const char *path,
                                              rcpsim_error_t *error);

/* Records all that the host does to a console from now on, such as a frame of several tasks or of
 * libdragon's queue. The RSP may be running. Make each change through the calls below, between
 * runs or from the console's CPU function, and do not reset the console's report meanwhile. */
typedef struct rcpsim_recorder rcpsim_recorder_t;

/* The caller closes the recorder, before the console. */
RCPSIM_API rcpsim_result_t rcpsim_recorder_open(rcpsim_console_t *console,
                                                rcpsim_recorder_t **recorder,
                                                rcpsim_error_t *error);
RCPSIM_API void rcpsim_recorder_close(rcpsim_recorder_t *recorder);

/* Tells of bytes of RDRAM, DMEM or IMEM that the host has just changed. Those that no chip uses are
 * left out of the file. */
RCPSIM_API void rcpsim_recorder_wrote(rcpsim_recorder_t *recorder, uint32_t address, uint32_t size);
/* These do as the console's own calls do, and record it. */
RCPSIM_API void rcpsim_recorder_poke(rcpsim_recorder_t *recorder, rcpsim_register_t index,
                                     uint32_t value);
RCPSIM_API void rcpsim_recorder_set_pc(rcpsim_recorder_t *recorder, uint32_t pc);
RCPSIM_API bool rcpsim_recorder_take_semaphore(rcpsim_recorder_t *recorder);
/* A graphics task that follows one that yielded is taken to be that one, resumed. */
RCPSIM_API rcpsim_result_t rcpsim_recorder_start_task(rcpsim_recorder_t *recorder,
                                                      const rcpsim_task_t *task,
                                                      rcpsim_error_t *error);

/* Writes what has been recorded, which replays until the chips have nothing more to do. Fails if a
 * step could not be kept, or if a replay does not give the console's RDP commands and picture. */
RCPSIM_API rcpsim_result_t rcpsim_recorder_save(const rcpsim_recorder_t *recorder, const char *path,
                                                rcpsim_error_t *error);
