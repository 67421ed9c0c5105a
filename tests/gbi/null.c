#include "tests/gbi/rig.h"

#include <dlfcn.h>

/* Found in the headers, so that a new one is tried too. */
Test(null, everything_that_releases_takes_null)
{
    void *library = dlopen(TEST_BUILD_ROOT "/host/librcpsim.so", RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    char *names = (char *)test_shell("grep -rhoE 'rcpsim_[a-z_]+_(free|close|discard)\\(' "
                                     "'" TEST_SOURCE_ROOT "/host/include' | sort -u")
                      .out;
    ASSERT_CONTAINS(names, "rcpsim_texture_free");
    for (char *name, *rest; (name = strtok_r(names, "(\n", &rest)); names = NULL) {
        void (*release)(void *) = (void (*)(void *))dlsym(library, name);
        cr_assert_not_null(release, "%s", name);
        release(NULL);
    }
}

Test(null, a_scene_runs_without_a_report, .init = rig_open, .fini = rig_close)
{
    const Gfx list[] = {gsDPFullSync(), gsSPEndDisplayList()};
    ASSERT_OK(rcpsim_scene_run(scene, list, NULL, &error));
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    cr_assert_eq(report.rdp.full_syncs, 1);
}
