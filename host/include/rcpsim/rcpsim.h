/* The whole library. docs/library.md is its manual. */
#pragma once

#include <rcpsim/advise.h>
#include <rcpsim/capture.h>
#include <rcpsim/check.h>
#include <rcpsim/console.h>
#include <rcpsim/debug.h>
#include <rcpsim/disasm.h>
#include <rcpsim/dlist.h>
#include <rcpsim/events.h>
#include <rcpsim/fifo.h>
#include <rcpsim/file.h>
#include <rcpsim/gbi.h>
#include <rcpsim/gs2demu.h>
#include <rcpsim/gs2dex.h>
#include <rcpsim/job.h>
#include <rcpsim/profile.h>
#include <rcpsim/rdp.h>
#include <rcpsim/replay.h>
#include <rcpsim/rom.h>
#include <rcpsim/sample.h>
#include <rcpsim/scene.h>
#include <rcpsim/symbols.h>
#include <rcpsim/task.h>
#include <rcpsim/texture.h>
#include <rcpsim/timing.h>
#include <rcpsim/ucode.h>
