/* The only part that uses SDL. */
#pragma once

#include "view/viewer.h"

/* Shows the viewer until the user quits. Returns the exit status. */
int window_run(viewer_t *viewer);
