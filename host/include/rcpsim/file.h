/* Files: reads with a limit, and writes that happen whole or not at all. */
#pragma once

#include <rcpsim/error.h>

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Reads a whole file, or a pipe, of at most `limit` bytes. The caller frees `*bytes`, which has a
 * zero byte after its end. */
RCPSIM_API rcpsim_result_t rcpsim_file_read(const char *path, size_t limit, uint8_t **bytes,
                                            size_t *size, rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_file_write(const char *path, const void *bytes, size_t size,
                                             rcpsim_error_t *error);

/* A file being written. It takes the place of any old one only when committed, and has no name
 * until then, so an interrupted program leaves nothing. Devices and pipes are written directly. */
typedef struct {
    FILE *stream;
    char *path, *temporary_path;
} rcpsim_output_t;

RCPSIM_API rcpsim_result_t rcpsim_output_open(rcpsim_output_t *output, const char *path,
                                              rcpsim_error_t *error);
/* Closes the stream. Fails, keeping the old file, if any write to it failed. */
RCPSIM_API rcpsim_result_t rcpsim_output_commit(rcpsim_output_t *output, rcpsim_error_t *error);
/* Closes the stream and keeps the old file. Harmless after a commit, or on a zeroed struct. */
RCPSIM_API void rcpsim_output_discard(rcpsim_output_t *output);

/* `rgba` holds width x height x 4 bytes. The caller frees `*bytes`. */
RCPSIM_API rcpsim_result_t rcpsim_png_encode(const uint8_t *rgba, uint32_t width, uint32_t height,
                                             uint8_t **bytes, size_t *size, rcpsim_error_t *error);
RCPSIM_API rcpsim_result_t rcpsim_png_write(const char *path, const uint8_t *rgba, uint32_t width,
                                            uint32_t height, rcpsim_error_t *error);
