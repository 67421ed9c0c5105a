/* `rcpsim view` and `rcpsim play` hand over to programs of their own, so that no other command
 * needs SDL. */
#include "cli/cli.h"

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

static int hand_over(const char *name, char **argv)
{
    char self[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        const char *folder = dirname(self);
        char path[PATH_MAX + 32];
        /* As installed, then as built. */
        snprintf(path, sizeof path, "%s/rcpsim-%s", folder, name);
        execv(path, argv);
        snprintf(path, sizeof path, "%s/tools/%s/rcpsim-%s", folder, name, name);
        execv(path, argv);
    }
    return cli_unusable("rcpsim-%s is not beside this program: it needs a build with SDL2", name);
}

static int view_main(int argc, char **argv)
{
    (void)argc;
    return hand_over("view", argv);
}

static int play_main(int argc, char **argv)
{
    (void)argc;
    return hand_over("play", argv);
}

const cli_command_t cli_view_command = {"view", "step through a frame in a window", view_main};
const cli_command_t cli_play_command = {"play", "play a ROM, with its budget beside it", play_main};
