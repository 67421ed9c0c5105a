#include "shooter/game.h"

#include <criterion/criterion.h>
#include <sys/param.h>

static game_t game;
static const controls_t idle = {0}, firing = {.fire = true};

static void ticks(int count, controls_t controls)
{
    while (count-- > 0) {
        game_tick(&game, controls);
    }
}

/* A game under way, to which no enemy will come unasked. */
static void begin(void)
{
    game_init(&game, 1);
    game_tick(&game, firing);
    game.next_enemy = 1000000;
    game.reload = 0;
}

TestSuite(rules, .init = begin);

static void put(bodies_t *bodies, body_t body)
{
    bodies->items[bodies->count++] = body;
}

static void catch_medal(void)
{
    put(&game.medals, (body_t){.x = game.ship.x, .y = game.ship.y});
    ticks(1, idle);
}

static void miss_medal(void)
{
    put(&game.medals, (body_t){.x = 12, .y = FIELD_HEIGHT});
    ticks(60, idle);
}

Test(rules, the_title_waits_for_fire)
{
    game_init(&game, 1);
    ticks(2000, (controls_t){1, 1, false});
    cr_expect_eq(game.phase, PHASE_TITLE);
    ticks(1, firing);
    cr_expect(game.phase == PHASE_PLAYING && game.shot_count == 0 && game.enemies.count == 0);
}

Test(rules, the_ship_moves_and_stays_in_the_field)
{
    body_t before = game.ship;
    ticks(4, (controls_t){-1, -1, false});
    cr_expect(game.ship.x < before.x && game.ship.y < before.y);
    ticks(500, (controls_t){1, 1, false});
    cr_expect(game.ship.x > before.x && game.ship.x < FIELD_WIDTH && game.ship.y < FIELD_HEIGHT);
}

Test(rules, a_destroyed_enemy_scores_and_drops_one_medal)
{
    put(&game.enemies, (body_t){.x = game.ship.x, .y = 100, .kind = ENEMY_CRUISER, .health = 2});
    ticks(18, firing);
    cr_expect(game.enemies.items[0].health == 1 && game.medals.count == 0);
    ticks(18, firing);
    cr_expect(game.enemies.count == 0 && game.medals.count == 1);
    cr_expect_eq(game.score, ENEMY_SCORE);
}

Test(rules, each_medal_caught_raises_the_next)
{
    catch_medal();
    catch_medal();
    cr_expect(game.score == 100 + 200 && game.medal_value == 300 && game.medals.count == 0);
}

Test(rules, each_medal_missed_lowers_the_next_but_not_below_zero)
{
    catch_medal();
    miss_medal();
    cr_expect_eq(game.medal_value, 100);
    miss_medal();
    miss_medal();
    cr_expect_eq(game.medal_value, 0);
    catch_medal();
    cr_expect(game.score == 100 && game.medal_value == 100);
}

Test(rules, a_shot_ends_the_game_but_a_near_miss_does_not)
{
    game.shots[game.shot_count++] = (body_t){.x = game.ship.x + 8, .y = game.ship.y - 20, .dy = 1};
    ticks(40, idle);
    cr_expect_eq(game.phase, PHASE_PLAYING);
    game.shots[game.shot_count++] = (body_t){.x = game.ship.x, .y = game.ship.y - 20, .dy = 1};
    ticks(40, idle);
    cr_expect_eq(game.phase, PHASE_OVER);
}

Test(rules, touching_an_enemy_ends_the_game_unless_shielded)
{
    put(&game.enemies,
        (body_t){.x = game.ship.x, .y = game.ship.y, .kind = ENEMY_CRUISER, .health = 1});
    game.shielded = true;
    ticks(1, idle);
    cr_expect_eq(game.phase, PHASE_PLAYING);
    game.shielded = false;
    ticks(1, idle);
    cr_expect(game.phase == PHASE_OVER && game.events >> EVENT_DEATH & 1);
}

Test(rules, a_new_game_needs_a_new_press_and_keeps_the_best_score)
{
    catch_medal();
    game.shots[game.shot_count++] = game.ship;
    ticks(3 * GAME_OVER_PAUSE, firing);
    catch_medal();
    cr_expect(game.phase == PHASE_OVER && game.score == 100);
    ticks(1, firing);
    cr_expect(game.phase == PHASE_PLAYING && game.score == 0 && game.best_score == 100);
}

Test(rules, enemies_keep_coming_and_shots_stay_within_their_limit)
{
    game.shielded = true;
    game.next_enemy = 0;
    ticks(20000, idle);
    cr_expect(game.enemies.count > 0 && game.shot_count > 0);
    game.volley = MOST_VOLLEY;
    int most = 0;
    for (int i = 0; i < 600; i++) {
        ticks(1, idle);
        most = MAX(game.shot_count, most);
    }
    cr_expect(most > MOST_SHOTS * 9 / 10 && most <= MOST_SHOTS, "%d", most);
}
