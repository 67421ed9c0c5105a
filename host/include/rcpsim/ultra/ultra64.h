/* What drawing code written for a console expects to find. This folder is opt-in, since its names
 * are ones that a program may have defined for itself. There is no OS here: no threads, messages,
 * video or controllers. */
#pragma once

#include <rcpsim/ultra/PR/gbi.h>
#include <rcpsim/ultra/PR/gu.h>

#include <strings.h>

#ifdef RCPSIM_ON_CONSOLE
/* For the program's own OS to define. */
void osWritebackDCache(void *bytes, s32 size);
void osWritebackDCacheAll(void);
void osInvalDCache(void *bytes, s32 size);
#else
/* A scene notices what has changed. */
#define osWritebackDCache(bytes, size) ((void)(bytes), (void)(size))
#define osWritebackDCacheAll() ((void)0)
#define osInvalDCache(bytes, size) ((void)(bytes), (void)(size))
#endif
