#include "shooter/game.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MARGIN = 24, SHIP_MARGIN = 12, RELOAD_TICKS = 8, FLASH_TICKS = 3, LARGEST_RING = 48 };
enum { SHIP_RADIUS = 2, SHOT_RADIUS = 2, BOLT_RADIUS = 5, CATCH_RADIUS = 18 };
static const float ship_speed = 2.25f, bolt_speed = 6, shot_speed = 1.15f;
static const float golden_angle = 2.39996f;

static const struct {
    int radius, health, volley_period;
    float speed;
} enemy_kinds[ENEMY_KINDS] = {
    [ENEMY_SPINNER] = {10, 2, 90, 0.8f},
    [ENEMY_DART] = {8, 1, 120, 1.5f},
    [ENEMY_CRUISER] = {14, 6, 60, 0.45f},
};

void game_init(game_t *game, uint64_t seed)
{
    memset(game, 0, sizeof *game);
    game->random = seed;
    game->volley = 2;
    game->ship = (body_t){.x = FIELD_WIDTH / 2.0f, .y = FIELD_HEIGHT - 32};
}

static int random_below(game_t *game, int limit)
{
    game->random = game->random * 6364136223846793005u + 1442695040888963407u;
    return (int)((game->random >> 33) % limit);
}

static void add(bodies_t *bodies, body_t body)
{
    if (bodies->count < MOST_OTHERS) {
        bodies->items[bodies->count++] = body;
    }
}

static bool touches(const body_t *a, const body_t *b, int reach)
{
    float dx = a->x - b->x, dy = a->y - b->y;
    return dx * dx + dy * dy < (float)(reach * reach);
}

/* False once it has left the field. */
static bool advance(body_t *body)
{
    body->x += body->dx;
    body->y += body->dy;
    body->age++;
    return body->x > -MARGIN && body->x < FIELD_WIDTH + MARGIN && body->y > -MARGIN &&
           body->y < FIELD_HEIGHT + MARGIN;
}

/* Updates each body in turn, and drops those for which that returns false. */
static void update_all(game_t *game, body_t *items, int *count, bool (*update)(game_t *, body_t *))
{
    int kept = 0;
    for (int i = 0; i < *count; i++) {
        if (update(game, &items[i])) {
            items[kept++] = items[i];
        }
    }
    *count = kept;
}

static void enter(game_t *game, phase_t phase, event_t event)
{
    game->phase = phase;
    game->phase_ticks = 0;
    game->events |= 1u << event;
}

static void start(game_t *game)
{
    game->score = 0;
    game->medal_value = MEDAL_STEP;
    game->ship = (body_t){.x = FIELD_WIDTH / 2.0f, .y = FIELD_HEIGHT - 32};
    game->enemies.count = game->bolts.count = game->medals.count = game->shot_count = 0;
    game->reload = game->next_enemy = 30;
    enter(game, PHASE_PLAYING, EVENT_START);
}

static void endanger_ship(game_t *game, const body_t *danger, int radius)
{
    if (game->phase == PHASE_PLAYING && !game->shielded &&
        touches(&game->ship, danger, SHIP_RADIUS + radius)) {
        add(&game->blasts, (body_t){game->ship.x, game->ship.y, .kind = ENEMY_CRUISER});
        game->bolts.count = 0;
        enter(game, PHASE_OVER, EVENT_DEATH);
    }
}

static void fly_ship(game_t *game, controls_t controls)
{
    body_t *ship = &game->ship;
    float speed = controls.x && controls.y ? ship_speed * (float)M_SQRT1_2 : ship_speed;
    ship->dx += ((float)controls.x - ship->dx) / 4; /* only to lean by */
    ship->x =
        fminf(fmaxf(ship->x + speed * (float)controls.x, SHIP_MARGIN), FIELD_WIDTH - SHIP_MARGIN);
    ship->y =
        fminf(fmaxf(ship->y + speed * (float)controls.y, SHIP_MARGIN), FIELD_HEIGHT - SHIP_MARGIN);
    game->reload -= game->reload > 0;
    if (controls.fire && game->reload == 0) {
        add(&game->bolts, (body_t){ship->x, ship->y - 8, .dy = -bolt_speed});
        game->reload = RELOAD_TICKS;
        game->events |= 1u << EVENT_FIRE;
    }
}

static void send_enemy(game_t *game)
{
    if (game->next_enemy-- > 0) {
        return;
    }
    int hurry = game->phase == PHASE_PLAYING ? (int)(game->phase_ticks / 240) : 0;
    game->next_enemy = 16 + random_below(game, 20) + (hurry < 24 ? 24 - hurry : 0);
    int kind = random_below(game, 7) / 3;
    body_t enemy = {.y = 1 - MARGIN,
                    .dy = enemy_kinds[kind].speed,
                    .kind = kind,
                    .health = enemy_kinds[kind].health};
    enemy.x = (float)(MARGIN + random_below(game, FIELD_WIDTH - 2 * MARGIN));
    add(&game->enemies, enemy);
}

/* A ring, with one shot aimed at the ship. A large volley spreads like a sunflower. */
static void fire_volley(game_t *game, const body_t *enemy)
{
    float aim = atan2f(game->ship.y - enemy->y, game->ship.x - enemy->x);
    int count = game->volley * (enemy->kind == ENEMY_CRUISER ? 4 : 1);
    bool ring = count <= LARGEST_RING;
    for (int i = 0; i < count && game->shot_count < MOST_SHOTS; i++) {
        float along = (float)i / (float)count;
        float angle = aim + (ring ? 2 * (float)M_PI * along : golden_angle * (float)i);
        float speed = shot_speed * (ring ? 1 : sqrtf(1 - 0.8f * along));
        game->shots[game->shot_count++] = (body_t){enemy->x, enemy->y, speed * cosf(angle),
                                                   speed * sinf(angle), .kind = enemy->kind};
    }
}

static bool update_enemy(game_t *game, body_t *enemy)
{
    if (enemy->health <= 0) {
        return false;
    }
    if (enemy->kind == ENEMY_SPINNER) {
        enemy->dx = 0.8f * cosf((float)enemy->age / 24);
    } else if (enemy->kind == ENEMY_DART && enemy->y < game->ship.y) {
        enemy->dx = 0.98f * enemy->dx + copysignf(0.02f, game->ship.x - enemy->x);
    }
    enemy->flash -= enemy->flash > 0;
    if (enemy->age % enemy_kinds[enemy->kind].volley_period == 45 && enemy->y > 0 &&
        enemy->y < FIELD_HEIGHT * 0.6f) {
        fire_volley(game, enemy);
    }
    endanger_ship(game, enemy, enemy_kinds[enemy->kind].radius);
    return advance(enemy);
}

static void hit(game_t *game, body_t *enemy)
{
    enemy->flash = FLASH_TICKS;
    game->events |= 1u << (--enemy->health > 0 ? EVENT_HIT : EVENT_KILL);
    if (enemy->health == 0) {
        float within_reach = fminf(fmaxf(enemy->x, SHIP_MARGIN), FIELD_WIDTH - SHIP_MARGIN);
        game->score += ENEMY_SCORE;
        add(&game->blasts, (body_t){enemy->x, enemy->y, .dy = enemy->dy / 2, .kind = enemy->kind});
        add(&game->medals, (body_t){within_reach, fmaxf(enemy->y, 0), .dy = -0.6f});
    }
}

static bool update_bolt(game_t *game, body_t *bolt)
{
    for (int i = 0; i < game->enemies.count; i++) {
        body_t *enemy = &game->enemies.items[i];
        if (enemy->health > 0 &&
            touches(bolt, enemy, BOLT_RADIUS + enemy_kinds[enemy->kind].radius)) {
            hit(game, enemy);
            return false;
        }
    }
    return advance(bolt) && bolt->y > 0;
}

static bool update_shot(game_t *game, body_t *shot)
{
    endanger_ship(game, shot, SHOT_RADIUS);
    return advance(shot);
}

static bool update_medal(game_t *game, body_t *medal)
{
    medal->dy = fminf(medal->dy + 0.03f, 1.3f);
    bool in_field = advance(medal);
    if (game->phase != PHASE_PLAYING) {
        return in_field;
    }
    if (touches(&game->ship, medal, CATCH_RADIUS)) {
        game->score += game->medal_value;
        game->medal_value += MEDAL_STEP;
        game->events |= 1u << EVENT_CATCH;
        return false;
    }
    if (!in_field) {
        game->medal_value -= MIN(game->medal_value, MEDAL_STEP);
        game->events |= 1u << EVENT_MISS;
    }
    return in_field;
}

static bool update_blast(game_t *game, body_t *blast)
{
    (void)game;
    return advance(blast) && blast->age < BLAST_TICKS;
}

void game_tick(game_t *game, controls_t controls)
{
    game->events = 0;
    game->ticks++;
    game->phase_ticks++;
    bool pressed = controls.fire && !game->fire_was_held;
    game->fire_was_held = controls.fire;
    if (game->phase == PHASE_PLAYING) {
        fly_ship(game, controls);
    } else if (pressed && (game->phase == PHASE_TITLE || game->phase_ticks > GAME_OVER_PAUSE)) {
        start(game);
    }
    send_enemy(game);
    update_all(game, game->bolts.items, &game->bolts.count, update_bolt);
    update_all(game, game->enemies.items, &game->enemies.count, update_enemy);
    update_all(game, game->shots, &game->shot_count, update_shot);
    update_all(game, game->medals.items, &game->medals.count, update_medal);
    update_all(game, game->blasts.items, &game->blasts.count, update_blast);
    if (game->score > game->best_score) {
        game->best_score = game->score;
    }
}
