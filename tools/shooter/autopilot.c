/* Plays by trying each direction a few ticks ahead. */
#include "shooter/game.h"

#include <math.h>
#include <sys/param.h>

static float danger(const body_t *bodies, int count, float x, float y, float ticks, float reach)
{
    float sum = 0;
    for (int i = 0; i < count; i++) {
        float dx = bodies[i].x + ticks * bodies[i].dx - x,
              dy = bodies[i].y + ticks * bodies[i].dy - y;
        float clearance = reach * reach - dx * dx - dy * dy;
        sum += MAX(clearance, 0);
    }
    return sum;
}

/* The lowest medal, or else a place below the oldest enemy still ahead. */
static body_t goal(const game_t *game)
{
    body_t best = {.x = FIELD_WIDTH / 2.0f, .y = FIELD_HEIGHT - 40};
    for (int i = game->enemies.count; i-- > 0;) {
        if (game->enemies.items[i].y < game->ship.y - 40) {
            best.x = game->enemies.items[i].x;
        }
    }
    float lowest = FIELD_HEIGHT / 2.0f;
    for (int i = 0; i < game->medals.count; i++) {
        if (game->medals.items[i].y > lowest) {
            lowest = game->medals.items[i].y;
            best.x = game->medals.items[i].x;
        }
    }
    return best;
}

controls_t game_autopilot(const game_t *game)
{
    if (game->phase != PHASE_PLAYING) {
        return (controls_t){.fire = game->phase_ticks > 2 * GAME_OVER_PAUSE};
    }
    body_t target = goal(game);
    controls_t best = {0};
    float least = INFINITY;
    for (int choice = 0; choice < 9; choice++) {
        controls_t trial = {choice % 3 - 1, choice / 3 - 1, true};
        float cost = 0;
        for (int ticks = 2; ticks <= 8; ticks *= 2) {
            float x = game->ship.x + (float)(2 * ticks * trial.x);
            float y = game->ship.y + (float)(2 * ticks * trial.y);
            cost += danger(game->shots, game->shot_count, x, y, (float)ticks, 12) +
                    danger(game->enemies.items, game->enemies.count, x, y, (float)ticks, 26) +
                    fabsf(x - target.x) + fabsf(y - target.y) / 2;
        }
        if (cost < least) {
            least = cost;
            best = trial;
        }
    }
    return best;
}
