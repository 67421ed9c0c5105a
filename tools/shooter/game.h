/* The rules, which know nothing of pixels, sound or time beyond ticks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FIELD_WIDTH = 224, FIELD_HEIGHT = 240 };
enum { MEDAL_STEP = 100, ENEMY_SCORE = 50, GAME_OVER_PAUSE = 60, BLAST_TICKS = 28 };
enum { MOST_SHOTS = 6144, MOST_VOLLEY = 1024, MOST_OTHERS = 64 };

typedef enum { PHASE_TITLE, PHASE_PLAYING, PHASE_OVER } phase_t;
typedef enum { ENEMY_SPINNER, ENEMY_DART, ENEMY_CRUISER, ENEMY_KINDS } enemy_kind_t;
typedef enum {
    EVENT_FIRE,
    EVENT_HIT,
    EVENT_KILL,
    EVENT_CATCH,
    EVENT_MISS,
    EVENT_START,
    EVENT_DEATH,
    EVENT_COUNT,
} event_t;

/* Anything that moves, in pixels and ticks. */
typedef struct {
    float x, y, dx, dy;
    int age;
    int kind, health, flash; /* of an enemy; its shots and blast keep the kind */
} body_t;

typedef struct {
    int count;
    body_t items[MOST_OTHERS];
} bodies_t;

typedef struct {
    int x, y; /* -1, 0 or 1; y is down */
    bool fire;
} controls_t;

typedef struct {
    phase_t phase;
    uint32_t ticks, phase_ticks;
    uint64_t random;
    uint64_t score, best_score, medal_value;
    uint32_t events; /* a bit for each event_t of the latest tick */

    /* The player's settings. */
    int volley; /* shots that an enemy fires at once */
    bool shielded;

    body_t ship;
    bool fire_was_held;
    int reload, next_enemy;
    bodies_t enemies, bolts, medals, blasts;
    int shot_count;
    body_t shots[MOST_SHOTS];
} game_t;

void game_init(game_t *game, uint64_t seed);
void game_tick(game_t *game, controls_t controls);

/* What a fair player would do now. */
controls_t game_autopilot(const game_t *game);
