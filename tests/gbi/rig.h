/* A console and a scene for each test. */
#pragma once

#include "tests/support/support.h"

#include <rcpsim/texture.h>

#include <criterion/criterion.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240 };

extern rcpsim_console_t *console;
extern rcpsim_scene_t *scene;
extern u16 screen[WIDTH * HEIGHT];

void rig_open(void);
void rig_close(void);

uint32_t rig_word(uint32_t address);
/* Copies a list as for a task, and returns its address. */
uint32_t rig_link(const Gfx *list);
/* Starts a list that draws texels as they are, in 1-cycle mode, on a black screen. */
Gfx *rig_begin(Gfx *gp);
/* Ends it at `gp`, runs it and reads `screen` back. */
void rig_draw(const Gfx *list, Gfx *gp);

#define ASSERT_FAILS(call, expected_code, part)             \
    do {                                                    \
        rcpsim_error_t error = {0};                         \
        cr_assert_eq((call), (expected_code), "%s", #call); \
        ASSERT_CONTAINS(error.message, part);               \
    } while (0)

/* Expects a command to reach RDRAM as these words. */
void rig_expect_words(const Gfx *list, const uint64_t *words, size_t count, const char *text);
#define EXPECT_WORDS(command, ...)                                             \
    rig_expect_words((const Gfx[]){command, gsSPEndDisplayList()},             \
                     (const uint64_t[]){__VA_ARGS__, (uint64_t)G_ENDDL << 56}, \
                     sizeof((const uint64_t[]){__VA_ARGS__}) / 8 + 1, #command)

/* Draws picture.h in the first generation, with the rig's scene, and returns its PNG file. */
const char *rig_picture(void);
