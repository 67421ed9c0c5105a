/* The viewer without its window. */
#include "tests/support/support.h"
#include "tests/view/scene.h"
#include "view/screen.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define RED 0xff0000u
#define BLUE 0x0000ffu
#define IN_SQUARE (20 * 64 + 20)

static cli_input_t input;
static viewer_t viewer;

static void open_viewer(const char *flags)
{
    char *arguments[16] = {"view"};
    int count = 1;
    for (char *rest = (char *)test_format("%s", flags); rest;) {
        arguments[count++] = strsep(&rest, " ");
    }
    cr_assert_eq(chdir(test_path(".")), 0);
    argp_parse(&cli_input_argp, count, arguments, 0, NULL, &input);
    ASSERT_OK(viewer_open(&viewer, &input, &error));
    screen_draw(&viewer);
}

static void open_scene(void)
{
    write_scene(8);
    open_viewer(SCENE_FLAGS);
}

static void act(action_t action, int64_t value)
{
    viewer_act(&viewer, action, value);
    screen_draw(&viewer);
}

static void close_viewer(void)
{
    viewer_close(&viewer);
    cli_input_free(&input);
}

static uint32_t on_screen(int x, int y)
{
    return viewer.canvas.pixels[y * viewer.canvas.width + x];
}

TestSuite(viewer, .fini = close_viewer);

Test(viewer, steps_backwards_and_forwards_with_the_primitive_outlined)
{
    open_scene();
    int corner_x = viewer.picture.x + 16 * viewer.shown_zoom;
    int corner_y = viewer.picture.y + 16 * viewer.shown_zoom;
    cr_assert_eq(on_screen(corner_x, corner_y), BLUE);
    cr_assert_eq(on_screen(corner_x - 1, corner_y), COLOR_YELLOW);
    act(ACTION_STEP_PRIMITIVE, -1);
    cr_assert_eq(viewer.command, 4);
    cr_assert_eq(on_screen(corner_x, corner_y), RED);
    act(ACTION_STEP_COMMAND, -100);
    cr_assert_eq(viewer.command, NONE);
    cr_assert_eq(on_screen(corner_x, corner_y), 0);
    act(ACTION_STEP_COMMAND, 100);
    cr_assert_eq(on_screen(corner_x, corner_y), BLUE);
}

Test(viewer, a_click_finds_the_commands_that_wrote_a_pixel)
{
    open_scene();
    viewer_click(&viewer, viewer.picture.x + 20 * viewer.shown_zoom,
                 viewer.picture.y + 20 * viewer.shown_zoom);
    cr_assert_eq(viewer.pixel, IN_SQUARE);
    for (int32_t i = 0; i < 7; i++) {
        cr_assert_eq(recording_written_at(viewer.recording, i, viewer_pixel_address(&viewer)),
                     i == 4 || i == 6);
    }
}

Test(viewer, heat_maps_count_what_has_been_drawn)
{
    open_scene();
    const view_snapshot_t *snapshot = viewer.snapshot;
    cr_assert_eq(snapshot->overdraw.values[IN_SQUARE], 2);
    cr_assert_eq(snapshot->overdraw.values[0], 1);
    cr_assert_eq(snapshot->coverage.values[0], 8);
    double cycles = 0;
    for (size_t i = 0; i < 64 * 64; i++) {
        cycles += snapshot->cost.values[i];
    }
    cr_assert_float_eq(cycles, (double)viewer.recording->report.rdp.cycles - 5, 0.1);
}

Test(viewer, a_finding_leads_to_its_command)
{
    open_scene();
    act(ACTION_STEP_FINDING, 1);
    cr_assert_str_eq(viewer.recording->findings.items[viewer.finding].finding.check->name,
                     "missing-sync");
    cr_assert_eq(viewer.command, 5);
}

Test(viewer, reloads_a_changed_file_and_outlives_a_missing_one)
{
    open_scene();
    cr_assert_not(viewer_watch_files(&viewer));
    cr_assert_eq(rename(write_scene(32), "next.bin"), 0);
    cr_assert_not(viewer_watch_files(&viewer));
    cr_assert(viewer_watch_files(&viewer));
    ASSERT_CONTAINS(viewer.notice, "list.bin");
    cr_assert_not(viewer.reloaded);

    cr_assert_eq(rename("next.bin", "list.bin"), 0);
    viewer_watch_files(&viewer);
    cr_assert(viewer_watch_files(&viewer));
    cr_assert_gt(viewer.recording->report.rdp.cycles, viewer.previous.rdp.cycles);
}

Test(viewer, saves_without_replacing_an_earlier_picture)
{
    open_scene();
    act(ACTION_SAVE, 0);
    act(ACTION_SET_VIEW, VIEW_COLOR);
    act(ACTION_SAVE, 0);
    ASSERT_CONTAINS(viewer.notice, "rcpsim-colour-2.png");
    cr_assert_eq(
        test_shell("rcpsim run " SCENE_FLAGS " --png run.png && cmp run.png rcpsim-colour-1.png")
            .status,
        0);
}

Test(viewer, steps_by_list_command_and_shows_tiles)
{
    open_viewer("--sample sprites");
    act(ACTION_STEP_PRIMITIVE, -1);
    int32_t producer = viewer.list_command;
    cr_assert_geq(producer, 0);
    act(ACTION_STEP_LIST, -1);
    cr_assert_lt(viewer.recording->commands.items[viewer.command].producer, producer);
    act(ACTION_STEP_LIST, 1);
    cr_assert_eq(viewer.recording->commands.items[viewer.command].producer, producer);

    cr_assert_eq(viewer.tile, *recording_words(viewer.recording, viewer.command) >> 24 & 7);
    int32_t last_tile = viewer.tile;
    act(ACTION_STEP_PRIMITIVE, -1);
    cr_assert_neq(viewer.tile, last_tile, "S2DEX takes turns with two tiles");
    const tile_picture_t *tile = &viewer.snapshot->tiles[viewer.tile];
    cr_assert(tile->set);
    cr_assert(memcmp(tile->texels, tile->texels + 1, 4 * (tile->width * tile->height - 1)) != 0);
}

Test(viewer, a_sprite_cut_off_at_the_right_costs_nothing_at_the_left)
{
    open_viewer("--sample sprites");
    const float *cost = viewer.snapshot->cost.values;
    for (size_t row = 40; row < 56; row++) {
        cr_assert_gt(cost[320 * row + 319], cost[320 * row + 1]);
        cr_assert_eq(cost[320 * row], cost[320 * row + 1]);
    }
}

Test(viewer, one_costly_pixel_does_not_darken_the_cost_map)
{
    uint32_t words[400] = {0x3f10003f, 0x00100000, 0x2d000000, 0x00100100,
                           0x2f300000, 0,          0x360fc0fc, 0};
    for (size_t i = 8; i < COUNT_OF(words); i += 2) {
        words[i] = 0x36000000; /* the first pixel again */
    }
    test_write_words("list.bin", words, COUNT_OF(words));
    open_viewer(test_format("--load 0=list.bin --rdp 0:%zu", sizeof words));
    const heat_map_t *cost = &viewer.snapshot->cost;
    cr_assert_gt(cost->values[0], 200);
    cr_assert(cost->is_capped);
    cr_assert_lt(cost->most, 5);
}

#ifdef PACES_ROM
Test(viewer, opens_a_rom_at_a_frame_or_in_the_midst_of_a_command)
{
    open_viewer(PACES_ROM " --seconds 0.415:0.44");
    cr_assert_gt(viewer.recording->start, 0);
    cr_assert_lt(viewer.recording->commands.items->start, viewer.recording->start);
    cr_assert_eq(viewer.first_cycle, viewer.recording->start);
    cr_assert_eq(viewer.snapshot->image.width, 320);
}
#endif

Test(viewer, any_clicks_and_keys_keep_the_selection_in_range)
{
    static const char *const inputs[] = {SCENE_FLAGS, "--rdp 0x80000:0x80000",
                                         "--pc 0 --max-cycles 999"};
    write_scene(8);
    uint64_t seed = 9;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        close_viewer();
        input = (cli_input_t){0};
        memset(&viewer, 0, sizeof viewer);
        open_viewer(inputs[i]);
        for (int round = 0; round < 25; round++) {
            viewer_click(&viewer, test_random(&seed) % VIEWER_WIDTH,
                         test_random(&seed) % VIEWER_HEIGHT);
            viewer_act(&viewer, test_random(&seed) % ACTION_SELECT_COMMAND,
                       test_random(&seed) % 2 ? 1 : -1);
            viewer_act(&viewer, ACTION_SET_VIEW, round % VIEW_COUNT);
            act(round % 2 ? ACTION_ZOOM : ACTION_ZOOM_TIME, 1);
            cr_assert(viewer.command >= NONE &&
                      viewer.command < (int32_t)viewer.recording->commands.count);
        }
    }
}

Test(viewer, the_timeline_has_the_cycles_of_the_report)
{
    open_viewer("--sample crowd --fifo-size 0x800");
    const recording_t *recording = viewer.recording;
    uint64_t awake = 0, for_rdp = 0, fullest = 0;
    for (size_t i = 0; i < recording->slices.count; i++) {
        const rcpsim_slice_t *slice = &recording->slices.items[i];
        awake += slice->track == RCPSIM_TRACK_RSP ? slice->end - slice->start : 0;
        for_rdp += slice->cause == RCPSIM_CAUSE_FIFO_WAIT ? slice->end - slice->start : 0;
        fullest = slice->track == RCPSIM_TRACK_FIFO ? MAX(fullest, slice->bytes) : fullest;
    }
    cr_assert_eq(awake, recording->report.rsp.cycles);
    cr_assert_eq(for_rdp, recording->report.rsp.fifo_wait_cycles);
    cr_assert_eq(fullest, recording->report.fifo.high_water);
    cr_assert_gt(for_rdp, 0);
}
