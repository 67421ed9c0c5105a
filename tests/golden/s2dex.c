/* A faster microcode may change the cycles of the S2DEX frames, but never their pictures. This is
 * built for each generation, and both must draw the same. */
#include "tests/golden/s2dex.h"
#include "tests/golden/golden.h"

#include <rcpsim/dlist.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

static void note_opcode(void *seen, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    ((bool *)seen)[event->list_command->words[0] >> 24] = true;
}

/* Every third frame is asked to yield, which must not change its picture. */
static void run(s2dex_frame_t *frame, rcpsim_report_t *report)
{
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_scene_task(frame->scene, frame->list, &task, &error));
    ASSERT_OK(rcpsim_task_start(frame->console, &task, &error));
    if (frame->number % 3 == 1) {
        rcpsim_console_run(frame->console, s2dex_between(frame, 1500, 4000));
        rcpsim_task_request_yield(frame->console);
        rcpsim_console_run_rsp(frame->console, RCPSIM_CLOCK_HZ);
        if (rcpsim_task_yielded(frame->console, &task)) {
            ASSERT_OK(rcpsim_task_start(frame->console, &task, &error));
        }
    }
    rcpsim_console_run(frame->console, RCPSIM_CLOCK_HZ);
    rcpsim_console_report(frame->console, report);
}

/* Returns the picture's hash. */
static uint32_t draw(s2dex_frame_t *frame, size_t kind, bool seen[256], rcpsim_report_t *report)
{
    rcpsim_tracker_t *tracker;
    ASSERT_OK(rcpsim_console_open(NULL, &frame->console, &error));
    ASSERT_OK(rcpsim_tracker_open(frame->console, NULL, NULL, &tracker, &error));
    ASSERT_OK(rcpsim_console_observe(frame->console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND),
                                     note_opcode, seen, &error));
    ASSERT_OK(rcpsim_scene_open(frame->console, &frame->scene, &error));
    ASSERT_OK(rcpsim_scene_set_ucode(frame->scene, frame->ucode, &error));
    ASSERT_OK(rcpsim_scene_set_fifo(frame->scene, frame->number % 3 ? 0x4000 : 0x800, &error));
    static const u16 blank[WIDTH * HEIGHT];
    frame->screen = rcpsim_scene_alloc(frame->scene, sizeof blank);
    frame->gp = frame->list;
    s2dex_kinds[kind].write(frame);
    gDPFullSync(frame->gp++);
    gSPEndDisplayList(frame->gp++);
    run(frame, report);
    uint32_t hash =
        golden_hash(0, rcpsim_console_rdram(frame->console) + frame->screen, sizeof blank);
    cr_assert(report->status == RCPSIM_DONE && hash != golden_hash(0, blank, sizeof blank),
              "%s %u under %s: %s", s2dex_kinds[kind].name, frame->number, frame->ucode,
              rcpsim_status_name(report->status));
    rcpsim_texture_free(&frame->texture);
    rcpsim_scene_close(frame->scene);
    rcpsim_tracker_close(tracker);
    rcpsim_console_close(frame->console);
    return hash;
}

static golden_t draw_all(const char *ucode, bool seen[256])
{
    golden_t hashes = {0}, cycles = {0};
    for (size_t kind = 0; s2dex_kinds[kind].name; kind++) {
        uint32_t hash = 0;
        uintmax_t rsp = 0, rdp = 0;
        for (uint32_t number = 0; number < FRAMES; number++) {
            s2dex_frame_t frame = {.ucode = ucode, .number = number, .random = kind << 8 | number};
            rcpsim_report_t report;
            uint32_t picture = draw(&frame, kind, seen, &report);
            hash = golden_hash(hash, &picture, sizeof picture);
            rsp += report.rsp.cycles;
            rdp += report.rdp.cycles;
        }
        golden_add(&hashes, "%-20s %08x", s2dex_kinds[kind].name, hash);
        golden_add(&cycles, "%-20s rsp %7ju  rdp %7ju", s2dex_kinds[kind].name, rsp, rdp);
    }
    golden_expect(&hashes, "s2dex-hashes.txt");
    return cycles;
}

#ifdef F3DEX_GBI_2
Test(golden, s2dex2_draws_the_same_in_every_build)
{
    static const char *const builds[] = {"s2dex2", "s2dex2-xbus", "s2dex2-debug"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        draw_all(builds[i], (bool[256]){0});
    }
}
#else
Test(golden, s2dex_frames_use_every_command_and_give_their_pictures_and_cycles)
{
    bool seen[256] = {0};
    golden_t cycles = draw_all("s2dex", seen);
    golden_expect(&cycles, "s2dex-cycles.txt");
    for (uint32_t opcode = 0; opcode < COUNT_OF(seen); opcode++) {
        const char *name = rcpsim_list_command_name(RCPSIM_FAMILY_S2DEX, opcode << 24);
        cr_expect(seen[opcode] || !name, "no frame runs %s (%02x)", name, opcode);
    }
}

Test(golden, the_debug_build_accepts_them_and_draws_the_same)
{
    draw_all("s2dex-debug", (bool[256]){0});
}
#endif
