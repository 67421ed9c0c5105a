/* The tables that embed.py writes. Each ends with an entry whose name is NULL. */
#pragma once

#include "host/formats/bundled/bundled.h"

extern const bundled_file_t bundled_elfs[];
extern const bundled_file_t bundled_sources[];
extern const bundled_assertion_t bundled_assertions[];
