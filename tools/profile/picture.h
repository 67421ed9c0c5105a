/* The page's picture, with the pixels that each of its primitives visited. */
#pragma once

#include "profile/run.h"

typedef struct profile_picture profile_picture_t;

/* Observes `console`, after its profiler. Close it before either. */
rcpsim_result_t profile_picture_open(rcpsim_console_t *console, const rcpsim_profiler_t *profiler,
                                     profile_picture_t **picture, rcpsim_error_t *error);
void profile_picture_close(profile_picture_t *picture);

/* `image` goes on show as frame `number` ends. The one that cost the RDP most is kept. */
void profile_picture_show(profile_picture_t *picture, const rcpsim_image_t *image, uint32_t number);
/* Gives the page `frame`, a PNG, and `picture`: the one that was kept, or else the run's own. */
rcpsim_result_t profile_picture_add_json(profile_picture_t *picture, const profile_run_t *run,
                                         json_t *page, rcpsim_error_t *error);
