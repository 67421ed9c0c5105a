#include <rcpsim/job.h>
#include <rcpsim/sample.h>
#include <rcpsim/util/array.h>

#include "host/samples/stage.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    rcpsim_sample_t about;
    void (*draw)(stage_t *stage);
} samples[] = {
    {{"sprites", "balloons over a lake: a background, palettes, scaled and turning sprites", false},
     sample_sprites},
    {{"backgrounds", "both background commands: scrolled, flipped, enlarged and shrunk", false},
     sample_backgrounds},
    {{"matrices", "both matrices, and the three commands that load and draw", false},
     sample_matrices},
    {{"formats", "every texel format, with plain RDP loads and rectangles", false}, sample_formats},
    {{"effects", "wrapping, two textures, fog, keying, depth, dither and the scissor", false},
     sample_effects},
    {{"flow", "segments, calls, branches, status words and conditional lists", false}, sample_flow},
    {{"swap", "a list that loads another microcode halfway", false}, sample_swap},
    {{"tiles-slow", "a tile map that loads a texture for every tile", false}, sample_tiles_slow},
    {{"tiles-fast", "the same picture from a single load", false}, sample_tiles_fast},
    {{"crowd", "a frame whose time depends on the FIFO's size", false}, sample_crowd},
    {{"broken-opcode", "broken on purpose: a 3D command in a sprite list", true},
     sample_broken_opcode},
    {{"broken-sprite", "broken on purpose: a scale of zero, two calls deep", true},
     sample_broken_sprite},
};
enum { SAMPLE_COUNT = COUNT_OF(samples) };

const rcpsim_sample_t *rcpsim_sample_at(size_t index)
{
    return index < SAMPLE_COUNT ? &samples[index].about : NULL;
}

static rcpsim_result_t unknown(const char *name, rcpsim_error_t *error)
{
    char names[256];
    for (size_t i = 0, used = 0; i < SAMPLE_COUNT && used < sizeof names; i++) {
        used += snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                         samples[i].about.name);
    }
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no sample \"%.100s\"; there are %s",
                       name, names);
}

static rcpsim_result_t build(stage_t *stage, void (*draw)(stage_t *), rcpsim_task_t *task,
                             rcpsim_error_t *error)
{
    stage->gp = stage->list;
    stage->screen = rcpsim_scene_alloc(stage->scene, sizeof(u16) * STAGE_WIDTH * STAGE_HEIGHT);
    stage_begin(stage);
    draw(stage);
    gDPFullSync(stage->gp++);
    gSPEndDisplayList(stage->gp++);
    assert(stage->gp <= stage->list + sizeof stage->list / sizeof(Gfx));
    if (stage->failure.code != RCPSIM_OK) {
        return rcpsim_fail(error, stage->failure.code, "%s", stage->failure.message);
    }
    rcpsim_scene_set_ucode(stage->scene, NULL, NULL);
    return rcpsim_scene_task(stage->scene, stage->list, task, error);
}

rcpsim_result_t rcpsim_sample_build(const char *name, rcpsim_console_t *console,
                                    rcpsim_task_t *task, rcpsim_error_t *error)
{
    size_t index = 0;
    while (index < SAMPLE_COUNT && strcasecmp(name, samples[index].about.name) != 0) {
        index++;
    }
    if (index == SAMPLE_COUNT) {
        return unknown(name, error);
    }
    stage_t *stage = calloc(1, sizeof *stage);
    if (!stage) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a sample");
    }
    stage->console = console;
    rcpsim_result_t result = rcpsim_scene_open(console, &stage->scene, error);
    result = result ? result : build(stage, samples[index].draw, task, error);
    for (size_t i = 0; i < stage->texture_count; i++) {
        rcpsim_texture_free(&stage->textures[i]);
    }
    rcpsim_scene_close(stage->scene);
    free(stage);
    return result;
}

rcpsim_result_t rcpsim_job_open(const rcpsim_input_t *input, rcpsim_job_t **job,
                                rcpsim_error_t *error)
{
    return rcpsim_job_open_with(input, rcpsim_sample_build, job, error);
}
