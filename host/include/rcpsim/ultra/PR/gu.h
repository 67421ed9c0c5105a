/* Arithmetic. */
#pragma once

#include <rcpsim/ultra/PR/ultratypes.h>

#include <math.h>

/* To and from s15.16. */
#define FTOFIX32(value) ((s32)((value)*65536.0f))
#define FIX32TOF(fixed) ((float)(fixed) / 65536.0f)

#define M_DTOR (3.14159265358979323846 / 180)
#define M_RTOD (1 / M_DTOR)

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
