/* parallel-rdp's RDPDUMP2 recordings. */
#pragma once

#include "host/formats/file.h"

#include <rcpsim/console.h>

typedef struct rdp_dump rdp_dump_t;

bool rdp_dump_recognise(const file_t *file);
/* The caller closes `*dump`, even after a failure. */
rcpsim_result_t rdp_dump_open(const file_t *file, rdp_dump_t **dump, rcpsim_error_t *error);
void rdp_dump_close(rdp_dump_t *dump);
uint32_t rdp_dump_frames(const rdp_dump_t *dump);

/* An rcpsim_cpu_t whose script is the dump. It feeds the commands through DMEM, since the recorded
 * memory may use all of RDRAM. */
bool rdp_dump_play(rcpsim_console_t *console, const void *script, uint64_t *position);
