/* Who held the bus and who waited for whom, in all and by bank. */
#pragma once

#include <rcpsim/console.h>

#include <jansson.h>

/* A new object with `users` and `banks`. Whoever never held the bus is left out. */
json_t *cli_bus_json(const rcpsim_console_t *console);
/* Prints nothing if nobody held it. */
void cli_print_bus(const rcpsim_console_t *console);
