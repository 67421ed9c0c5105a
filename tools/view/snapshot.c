#include "view/snapshot.h"

#include "view/canvas.h"

#include <rcpsim/util/try.h>

#include <math.h>
#include <sys/param.h>

#define NO_VALUE (-1.0f)
#define NO_VALUE_COLOR 0x4a5160u
#define FARTHEST_DEPTH 0x3ffffu
#define CAP_SEARCH_STEPS 10

/* A snapshot while it is being taken. */
typedef struct {
    view_snapshot_t *snapshot;
    const rcpsim_moment_t *now;
    uint64_t position;
    bool taken;
} exposure_t;

static size_t pixel_count(const view_snapshot_t *snapshot)
{
    return (size_t)snapshot->image.width * snapshot->image.height;
}

static uint32_t tile_side(const rcpsim_rdp_axis_t *axis)
{
    return MIN(((axis->high / 4u - axis->low / 4u) & 0x3ff) + 1, TILE_SIDE_MOST);
}

/* A tile with no size of its own shows all the rows that its line makes of TMEM. */
static void copy_tile(tile_picture_t *tile, const rcpsim_console_t *console, uint32_t index)
{
    const rcpsim_rdp_state_t *rdp = rcpsim_console_rdp_state(console);
    tile->setting = rdp->tiles[index];
    tile->width = tile_side(&tile->setting.s);
    tile->height = tile_side(&tile->setting.t);
    if (!rdp->tile_size_commands[index] || tile->setting.sized_by_block ||
        (tile->width == TILE_SIDE_MOST && tile->height == TILE_SIDE_MOST)) {
        uint32_t line = tile->setting.line ? tile->setting.line : 8;
        uint32_t texels = line * 16 >> MIN((int)tile->setting.size, RCPSIM_16BIT);
        tile->width = (uint32_t)MIN((int)texels, TILE_SIDE_MOST);
        tile->height = (uint32_t)MAX(1, (int)((512 - tile->setting.tmem) / line));
    }
    for (uint32_t t = 0; t < tile->height; t++) {
        for (uint32_t s = 0; s < tile->width; s++) {
            uint32_t texel = tile->setting.line
                                 ? rcpsim_console_texel(console, index, s, t)
                                 : rcpsim_console_texel(console, index, t * tile->width + s, 0);
            uint32_t chequer = (s ^ t) & 2 ? COLOR_RULE : COLOR_PANEL;
            tile->texels[t * tile->width + s] = color_mix(chequer, texel >> 8, texel & 255);
        }
    }
}

/* Depth is stored as three bits of exponent and eleven of mantissa. */
static float depth_of(uint32_t stored)
{
    uint32_t exponent = stored >> 13;
    uint32_t depth =
        0x40000 - (0x40000 >> exponent) + ((stored >> 2 & 0x7ff) << MAX(0, 6 - (int)exponent));
    return depth == FARTHEST_DEPTH ? NO_VALUE : (float)depth;
}

static void copy_memory(const exposure_t *exposure, rcpsim_console_t *console)
{
    view_snapshot_t *snapshot = exposure->snapshot;
    const rcpsim_image_t *image = &snapshot->image;
    const uint8_t *rdram = rcpsim_console_rdram(console);
    const uint8_t *hidden = rcpsim_console_hidden_bits(console);
    const rcpsim_rdp_state_t *rdp = rcpsim_console_rdp_state(console);
    snapshot->has_depth = rdp->depth_address != 0;
    uint8_t *rgba = (uint8_t *)snapshot->colors;
    rcpsim_console_read_image(console, image, rgba);

    for (size_t i = 0; i < pixel_count(snapshot); i++) {
        snapshot->colors[i] = (uint32_t)rgba[4 * i] << 16 | rgba[4 * i + 1] << 8 | rgba[4 * i + 2];
        size_t last_byte = image->address + ((i + 1) << image->size >> 1) - 1;
        snapshot->coverage.values[i] = NO_VALUE;
        if (image->size >= RCPSIM_16BIT && last_byte < RCPSIM_RDRAM_SIZE) {
            int stored = image->size == RCPSIM_32BIT
                             ? rdram[last_byte] >> 5
                             : (rdram[last_byte] & 1) << 2 | (hidden[last_byte / 2] & 3);
            snapshot->coverage.values[i] = (float)(stored + 1);
        }
        size_t depth = rdp->depth_address + 2 * i;
        snapshot->depth.values[i] = snapshot->has_depth && depth + 1 < RCPSIM_RDRAM_SIZE
                                        ? depth_of((uint32_t)rdram[depth] << 8 | rdram[depth + 1])
                                        : NO_VALUE;
    }
    for (uint32_t i = 0; i < RCPSIM_TILE_COUNT; i++) {
        snapshot->tiles[i].set = rdp->tile_commands[i] != 0;
        if (snapshot->tiles[i].set) {
            copy_tile(&snapshot->tiles[i], console, i);
        }
    }
}

/* The RSP runs ahead of the RDP, so only here is the console exactly at the command. */
static bool observe(void *user, const rcpsim_event_t *event)
{
    (void)event;
    exposure_t *exposure = user;
    if (!exposure->taken && exposure->now->position == exposure->position) {
        copy_memory(exposure, exposure->now->console);
        exposure->taken = true;
    }
    return exposure->taken;
}

/* Shares each primitive's cycles evenly between the pixels that it visits. */
static void add_up_drawing(view_snapshot_t *snapshot, const recording_t *recording, int32_t last)
{
    size_t count = pixel_count(snapshot);
    for (size_t i = 0; i < count; i++) {
        snapshot->overdraw.values[i] = snapshot->cost.values[i] = 0;
    }
    for (int32_t index = 0; index <= last; index++) {
        const recorded_command_t *command = &recording->commands.items[index];
        float cost = (float)(command->end - command->start) / (float)MAX(1, (int)command->pixels);
        for (uint32_t i = 0; i < command->span_count; i++) {
            const recorded_span_t *span = &recording->spans.items[command->first_span + i];
            size_t first =
                (size_t)(span->address - snapshot->image.address) * 2 >> snapshot->image.size;
            for (size_t x = 0; x < span->pixels && first + x < count; x++) {
                uint8_t written = recording->written.items[span->first_flag + x];
                /* A scissored span visits one pixel past its row, which is not the next row's. */
                bool past_row = x > 0 && !written && span->x + x == snapshot->image.width;
                snapshot->cost.values[first + x - past_row] += cost;
                snapshot->overdraw.values[first + x] += (float)(written & 1);
            }
        }
    }
}

/* Widens the range that it is given until it holds every value. */
static void find_range(heat_map_t *map, size_t count, float low, float high)
{
    for (size_t i = 0; i < count; i++) {
        float value = map->values[i];
        low = value >= 0 && value < low ? value : low;
        high = MAX(value, high);
    }
    map->least = MIN(low, high);
    map->most = high;
}

/* A tiny triangle puts its whole set-up on one pixel, which must not darken all the rest: the scale
 * ends where all but one in a hundred of the pixels that were drawn fit. */
static void cap_range(heat_map_t *map, size_t count, float lowest)
{
    float low = lowest;
    float high = map->most;
    for (int step = 0; step < CAP_SEARCH_STEPS; step++) {
        float middle = sqrtf(low * high);
        size_t drawn = 0;
        size_t above = 0;
        for (size_t i = 0; i < count; i++) {
            drawn += map->values[i] > 0;
            above += map->values[i] > middle;
        }
        *(100 * above > drawn ? &low : &high) = middle;
    }
    map->is_capped = high < map->most;
    map->most = high;
}

rcpsim_result_t snapshot_take(view_snapshot_t *snapshot, const recording_t *recording,
                              rcpsim_replay_t *replay, int32_t command, rcpsim_error_t *error)
{
    snapshot->image = recording->commands.count ? recording->commands.items[MAX(0, command)].image
                                                : (rcpsim_image_t){0};
    snapshot->has_depth = false;
    for (size_t i = 0; i < RCPSIM_TILE_COUNT; i++) {
        snapshot->tiles[i].set = false;
    }
    if (!recording->commands.count) {
        return RCPSIM_OK;
    }

    exposure_t exposure = {snapshot, rcpsim_replay_now(replay), (uint64_t)(command + 1), false};
    TRY(rcpsim_replay_rewind(replay, (uint64_t)MAX(0, command), error));
    rcpsim_replay_run(replay, UINT64_MAX, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START), observe,
                      &exposure);
    if (!exposure.taken) { /* a command that hangs never ends */
        copy_memory(&exposure, exposure.now->console);
    }

    size_t count = pixel_count(snapshot);
    add_up_drawing(snapshot, recording, command);
    find_range(&snapshot->depth, count, FARTHEST_DEPTH, 0);
    find_range(&snapshot->coverage, count, 1, 8);
    find_range(&snapshot->overdraw, count, 0, 4);
    find_range(&snapshot->cost, count, 0, 4);
    cap_range(&snapshot->cost, count, 4);
    return RCPSIM_OK;
}

const heat_map_t *snapshot_heat_map(const view_snapshot_t *snapshot, view_t view)
{
    switch (view) {
    case VIEW_DEPTH: return &snapshot->depth;
    case VIEW_COVERAGE: return &snapshot->coverage;
    case VIEW_OVERDRAW: return &snapshot->overdraw;
    case VIEW_COST: return &snapshot->cost;
    default: return NULL;
    }
}

uint32_t heat_color(float heat)
{
    static const uint32_t stops[] = {0x0b0d2a, 0x3b2a8c, 0xa3308c, 0xee6a45, 0xfdc43f, 0xfffbe0};
    float place = fminf(1, fmaxf(0, heat)) * 5;
    int stop = MIN(4, (int)place);
    return color_mix(stops[stop], stops[stop + 1], (uint32_t)((place - (float)stop) * 255));
}

uint32_t snapshot_pixel(const view_snapshot_t *snapshot, view_t view, size_t index)
{
    uint32_t color = snapshot->colors[index];
    const heat_map_t *map = snapshot_heat_map(snapshot, view);
    if (!map) {
        return color;
    }
    if (map->values[index] < 0) {
        return NO_VALUE_COLOR;
    }
    float range = map->most - map->least;
    return heat_color(range > 0 ? (map->values[index] - map->least) / range : 0.5f);
}
