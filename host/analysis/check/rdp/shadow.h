/* The checks on RDP commands read the RDP's own state. Their shadow of it remembers where each
 * setting was made. */
#pragma once

#include "host/analysis/check/group.h"
#include "rdp/state.h"

#define TMEM_WORDS 512u
#define TMEM_HALF (TMEM_WORDS / 2)

typedef enum {
    CHECK_HANG,
    CHECK_POSSIBLE_HANG,
    CHECK_FILL_TRIANGLE,
    CHECK_MISSING_SYNC,
    CHECK_NEEDLESS_SYNC,
    CHECK_UNSET_STATE,
    CHECK_UNSET_COLOR,
    CHECK_IMAGE_ALIGNMENT,
    CHECK_IMAGE_MISUSE,
    CHECK_IMAGE_DUBIOUS,
    CHECK_SCISSOR_SIZE,
    CHECK_SCISSOR_FILL,
    CHECK_COPY_MISUSE,
    CHECK_COPY_DUBIOUS,
    CHECK_COMBINER_MISUSE,
    CHECK_COMBINER_DUBIOUS,
    CHECK_BLENDER_MISUSE,
    CHECK_BLENDER_DUBIOUS,
    CHECK_PRIMITIVE_MISUSE,
    CHECK_PRIMITIVE_DUBIOUS,
    CHECK_TILE_MISUSE,
    CHECK_TILE_DUBIOUS,
    CHECK_LOAD_MISUSE,
    CHECK_LOAD_DUBIOUS,
    CHECK_TMEM_OVERFLOW,
    CHECK_TMEM_UNLOADED,
    CHECK_TMEM_REPLACED,
    CHECK_UNKNOWN_COMMAND,
} command_check_t;

/* What a primitive's pixels depend on. */
enum {
    USES_TEXEL0 = 1 << 0,
    USES_TEXEL1 = 1 << 1,
    USES_SHADE = 1 << 2,
    USES_PRIMITIVE = 1 << 3,
    USES_ENVIRONMENT = 1 << 4,
    USES_BLEND_COLOR = 1 << 5,
    USES_FOG_COLOR = 1 << 6,
    USES_LOD_FRACTION = 1 << 7,
    USES_KEY = 1 << 8,
    USES_CONVERT = 1 << 9,
    USES_COMBINED = 1 << 10,
    USES_COMBINED_ALPHA = 1 << 11,
    USES_PIXEL_ALPHA = 1 << 12, /* the combiner's alpha reaches the picture */
};

typedef struct {
    rdp_opcode_t opcode;
    const uint64_t *words;
    rcpsim_cycle_type_t cycle;
    bool triangle, textured, shaded, has_depth;
    uint32_t tile;
    uint32_t uses; /* USES_ bits */
    uint8_t tiles; /* bit n if it samples tile n */
} checked_primitive_t;

/* A bit for each 64-bit word. */
typedef struct {
    uint64_t bits[TMEM_WORDS / 64];
} tmem_map_t;

/* A primitive or load that may still be in the pipeline. */
typedef struct {
    rcpsim_site_t site;
    uint64_t settings; /* bit n if it reads what opcode n sets */
    uint8_t tiles;
    tmem_map_t tmem;
    bool two_cycle;
    uint64_t clocks; /* the least that have passed since its last pixel went in */
} in_flight_t;

typedef struct {
    in_flight_t primitive, load;
    /* What the command under way will read, if it draws or loads anything. */
    in_flight_t next;

    uint32_t settled_clocks; /* the longest sync since the last primitive or load */
    bool after_load;
    bool too_early; /* the setting under way changes what `primitive` still needs */
    /* The latest sync, while nothing has followed that it could be there for. */
    bool sync_unused;
    rcpsim_site_t sync_site;
    uint64_t sync_cycles;
} sync_state_t;

#define RESIDENT_LOADS_MAX 24u

/* A load of which something is still in TMEM. */
typedef struct {
    tmem_map_t words, lost;
    uint32_t image;
    bool is_palette;
    uint64_t cycle;
    rcpsim_site_t replaced_by;
} resident_load_t;

typedef struct {
    const rcpsim_rdp_state_t *rdp; /* before the command under way */
    rcpsim_site_t command;
    /* These have no has_rdp_command if the setting was never made, or was inherited. */
    rcpsim_site_t settings[RDP_OP_COUNT];
    rcpsim_site_t tiles[RCPSIM_TILE_COUNT], tile_sizes[RCPSIM_TILE_COUNT];
    rcpsim_site_t
        last_block; /* a LOAD_BLOCK whose rows no primitive has yet been checked against */
    uint32_t last_block_tmem, last_block_words;
    tmem_map_t loaded;
    tmem_map_t palettes;                          /* the words whose latest load was a LOAD_TLUT */
    resident_load_t resident[RESIDENT_LOADS_MAX]; /* the oldest first */
    uint32_t resident_count;
    sync_state_t sync;
} rdp_shadow_t;

static inline void tmem_mark(tmem_map_t *map, uint32_t word)
{
    map->bits[word % TMEM_WORDS / 64] |= 1ull << word % 64;
}

static inline void tmem_add(tmem_map_t *map, const tmem_map_t *more)
{
    for (size_t i = 0; i < TMEM_WORDS / 64; i++) {
        map->bits[i] |= more->bits[i];
    }
}

static inline bool tmem_marked(const tmem_map_t *map, uint32_t word)
{
    return map->bits[word % TMEM_WORDS / 64] >> word % 64 & 1;
}

static inline bool tmem_overlaps(const tmem_map_t *a, const tmem_map_t *b)
{
    uint64_t shared = 0;
    for (size_t i = 0; i < TMEM_WORDS / 64; i++) {
        shared |= a->bits[i] & b->bits[i];
    }
    return shared;
}

/* Reports the command under way, and returns true. `cause` is the setting to blame, or NULL.
 * Occurrences with one message and an equal setting fold together. */
bool shadow_raise(check_context_t *context, command_check_t check, const rcpsim_site_t *cause,
                  const char *format, ...) __attribute__((format(printf, 4, 5)));
/* The same if `faulty`, which it returns. */
#define shadow_flag(context, faulty, ...) ((faulty) ? shadow_raise(context, __VA_ARGS__) : false)

/* Each is called before the command has any effect. */
void check_images(check_context_t *context, const checked_primitive_t *primitive);
void check_modes(check_context_t *context, const checked_primitive_t *primitive);
/* Returns the USES_ bits of a 1- or 2-cycle primitive. */
uint32_t check_pixel_pipeline(check_context_t *context, const checked_primitive_t *primitive);
/* These two also mark the TMEM that the command reads or writes in `touched`. */
void check_sampling(check_context_t *context, const checked_primitive_t *primitive,
                    tmem_map_t *touched);
void check_load(check_context_t *context, uint64_t word, tmem_map_t *touched);

void replaced_note_load(rdp_shadow_t *shadow, const tmem_map_t *written);
/* `read` is the texels, which begin at `first_word`, or the palette of a tile. */
void replaced_check(check_context_t *context, uint32_t tile, const tmem_map_t *read,
                    uint32_t first_word, bool palette);

void sync_before_setting(check_context_t *context, uint64_t word);
void sync_before_primitive(check_context_t *context, const checked_primitive_t *primitive,
                           const tmem_map_t *sampled);
void sync_before_load(check_context_t *context, uint32_t tile, const tmem_map_t *written);
void sync_after_command(check_context_t *context, const rcpsim_event_t *event);
