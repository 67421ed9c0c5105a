/* The RDP's settings: reading them, and carrying them from one console to another. */
#pragma once

#include <rcpsim/console.h>
#include <rcpsim/rdp_state.h>

#define RCPSIM_RDP_SAVED_MAX 0x1200u

/* Stays current for as long as the console is open. An observer of RDP_COMMAND_START finds it as it
 * was before that command, and one of RDP_COMMAND_END as it is after. */
RCPSIM_API const rcpsim_rdp_state_t *rcpsim_console_rdp_state(const rcpsim_console_t *console);
/* Static names, such as "2-cycle" and "RGBA"; "?" for what has none. */
RCPSIM_API const char *rcpsim_cycle_type_name(rcpsim_cycle_type_t type);
RCPSIM_API const char *rcpsim_format_name(uint32_t format);
/* The tile that a command sets, loads through or draws with, or -1. */
RCPSIM_API int32_t rcpsim_rdp_command_tile(uint64_t first_word);

/* Writes all that later commands inherit from earlier ones, and returns its size. The form is fixed
 * and big-endian, so it may be stored:
 *
 *   0x0000  TMEM
 *   0x1000  32 bits: the state of the noise, exclusive-ored with the console's seed
 *   0x1004  13 of 32 bits: the last pixel's combined colour and its two memory colours, each as
 *           red, green, blue and alpha, and its memory's depth slope
 *   0x1038  a 64-bit command for each setting that was ever set */
RCPSIM_API size_t rcpsim_console_save_rdp(const rcpsim_console_t *console,
                                          uint8_t bytes[RCPSIM_RDP_SAVED_MAX]);
/* Replaces all that, in no time and with no event. On failure nothing has changed. */
RCPSIM_API rcpsim_result_t rcpsim_console_restore_rdp(rcpsim_console_t *console,
                                                      const uint8_t *bytes, size_t size,
                                                      rcpsim_error_t *error);

/* Lets the RDP run other commands than it is sent, while the RSP and the CPU go on as they would.
 * NULL ends that. A clone does not take the experiment along. */
RCPSIM_API void rcpsim_console_rewrite_rdp(rcpsim_console_t *console,
                                           const rcpsim_rdp_rewriting_t *rewriting);
