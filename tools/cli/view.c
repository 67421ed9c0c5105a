/* `rcpsim view` hands over to rcpsim-view, so that no other command needs SDL. */
#include "cli/cli.h"

#include <rcpsim/util/array.h>

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

static int view_main(int argc, char **argv)
{
    (void)argc;
    char self[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        const char *folder = dirname(self);
        /* As installed, then as built. */
        const char *const places[] = {"rcpsim-view", "tools/view/rcpsim-view"};
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            char path[PATH_MAX + 32];
            snprintf(path, sizeof path, "%s/%s", folder, places[i]);
            execv(path, argv);
        }
    }
    return cli_unusable("the viewer, rcpsim-view, is not beside this program: it needs a build "
                        "with SDL2");
}

const cli_command_t cli_view_command = {"view", "step through a frame in a window", view_main};
