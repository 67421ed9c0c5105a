/* What emux instructions print. */
#pragma once

#include <rcpsim/console.h>
#include <rcpsim/emux.h>

#include <stdio.h>

/* Carries out a request to log, made at `pc`. Other requests print nothing. */
void emux_log(FILE *stream, const rcpsim_console_t *console, const rcpsim_emux_t *emux,
              uint32_t pc);
