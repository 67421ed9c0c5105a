/* libdragon's command queue, with the host in the CPU's part. */
#pragma once

#include "host/job/job.h"

enum { QUEUE_OVERLAY_IDS = 16, QUEUE_OPCODES = 256 };

typedef struct {
    char *name;          /* NULL if there is no such command */
    const char *handler; /* its label, which several commands may share; NULL if it has none */
    uint32_t words;
} queue_command_t;

typedef struct {
    const rcpsim_ucode_t *ucode;
    rcpsim_placement_t placement;
    uint32_t id, command_count;
} queue_overlay_t;

/* The first word after a `sleep` line, which the CPU writes only once the RSP sleeps. */
typedef struct {
    uint32_t offset, word;
} queue_batch_t;

struct queue {
    queue_overlay_t overlays[QUEUE_OVERLAY_IDS];
    size_t overlay_count;
    queue_command_t commands[QUEUE_OPCODES];
    uint32_t overlay_data; /* the DMEM offset at which overlays' data starts */
    uint32_t address;      /* of the commands */
    uint32_t rdp_buffer;   /* 0 if the engine has none */
    uint32_t *words;
    size_t word_count;
    queue_batch_t *batches;
    size_t batch_count;
    rcpsim_recorder_t *recorder; /* only in the copy that a capture runs */
};

/* Fills in the words and batches from a command file. */
rcpsim_result_t queue_read_commands(rcpsim_job_t *job, const char *path, rcpsim_error_t *error);
/* Where `address`, which the symbol that starts `text` gave, is at present: an overlay's data waits
 * in RDRAM unless it is the current one. `console` is NULL before the start; so may `queue` be. */
uint32_t queue_home_of(const queue_t *queue, const rcpsim_console_t *console, const char *text,
                       uint32_t address);
void queue_start(const queue_t *queue, rcpsim_console_t *console);
void queue_close(queue_t *queue);
