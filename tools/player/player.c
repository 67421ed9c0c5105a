#include "player/player.h"

#include "cli/cli.h"

#include <sys/param.h>
#include <unistd.h>

enum { DEAD_ZONE = 10000, SLACK_MS = 40, MOST_QUEUED_MS = 150, DEVICE_SAMPLES = 512 };

bool player_open(player_t *player, const char *title, int width, int height, int zoom)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        SDL_SetError("there is no display");
        return false;
    }
    player->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      zoom * width, zoom * height, SDL_WINDOW_RESIZABLE);
    player->renderer = player->window ? SDL_CreateRenderer(player->window, -1, 0) : NULL;
    if (!player->renderer) {
        return false;
    }
    SDL_RenderSetLogicalSize(player->renderer, width, height);
    SDL_RenderSetIntegerScale(player->renderer, SDL_TRUE);
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    return true;
}

void player_close(player_t *player)
{
    if (player->renderer) {
        SDL_DestroyRenderer(player->renderer);
    }
    SDL_Quit();
}

bool player_next_key(player_t *player, SDL_Keysym *key)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool pressed = event.type == SDL_KEYDOWN && !event.key.repeat;
        if (event.type == SDL_QUIT || (pressed && event.key.keysym.sym == SDLK_ESCAPE)) {
            player->quit = true;
        } else if (pressed) {
            *key = event.key.keysym;
            return true;
        } else if (event.type == SDL_CONTROLLERDEVICEADDED) {
            SDL_GameControllerClose(player->pad);
            player->pad = SDL_GameControllerOpen(event.cdevice.which);
        }
    }
    return false;
}

bool player_button(const player_t *player, SDL_GameControllerButton button)
{
    return player->pad && SDL_GameControllerGetButton(player->pad, button);
}

int player_axis(const player_t *player, SDL_GameControllerAxis axis)
{
    int value = player->pad ? SDL_GameControllerGetAxis(player->pad, axis) : 0;
    return abs(value) > DEAD_ZONE ? value : 0;
}

static void open_sound(player_t *player, int rate, uint8_t channels)
{
    bool is_first = player->sound.freq == 0;
    player->sound = (SDL_AudioSpec){
        .freq = rate, .format = AUDIO_S16SYS, .channels = channels, .samples = DEVICE_SAMPLES};
    if (player->audio) {
        SDL_CloseAudioDevice(player->audio);
    } else if (is_first) {
        SDL_InitSubSystem(SDL_INIT_AUDIO);
    }
    player->audio =
        SDL_WasInit(SDL_INIT_AUDIO) ? SDL_OpenAudioDevice(NULL, 0, &player->sound, NULL, 0) : 0;
    if (player->audio) {
        SDL_PauseAudioDevice(player->audio, 0);
    } else if (is_first) {
        fputs("There is no audio device, so the game plays in silence.\n", stderr);
    }
}

void player_sound(player_t *player, const int16_t *samples, uint32_t count, uint32_t rate,
                  uint8_t channels)
{
    if (player->sound.freq != (int)rate || player->sound.channels != channels) {
        open_sound(player, (int)rate, channels);
    }
    if (!player->audio) {
        return;
    }
    uint32_t sample_bytes = channels * sizeof *samples,
             millisecond = MAX(rate / 1000 * sample_bytes, 1);
    uint32_t queued = SDL_GetQueuedAudioSize(player->audio);
    /* A queue that has run dry starts again with some slack, or every late frame would click. */
    void *slack = queued ? NULL : calloc(SLACK_MS, millisecond);
    if (slack) {
        SDL_QueueAudio(player->audio, slack, SLACK_MS * millisecond);
        free(slack);
    }
    if (queued < MOST_QUEUED_MS * millisecond) {
        SDL_QueueAudio(player->audio, samples, count * sample_bytes);
    }
}

void player_draw(player_t *player, int layer, player_picture_t picture, const SDL_Rect *place)
{
    SDL_Texture **texture = &player->layers[layer];
    int width = 0, height = 0;
    if (*texture && (SDL_QueryTexture(*texture, NULL, NULL, &width, &height) != 0 ||
                     width != picture.width || height != picture.height)) {
        SDL_DestroyTexture(*texture);
        *texture = NULL;
    }
    if (!*texture) {
        *texture = SDL_CreateTexture(player->renderer, picture.format, SDL_TEXTUREACCESS_STREAMING,
                                     picture.width, picture.height);
    }
    SDL_UpdateTexture(*texture, NULL, picture.pixels, 4 * picture.width);
    SDL_RenderCopy(player->renderer, *texture, NULL, place);
}

void player_present(player_t *player, const char *title, double seconds)
{
    SDL_RenderPresent(player->renderer);
    SDL_RenderClear(player->renderer);
    if (strcmp(title, SDL_GetWindowTitle(player->window)) != 0) {
        SDL_SetWindowTitle(player->window, title);
    }
    double now = (double)SDL_GetTicks64(), length = 1000 * seconds;
    player->due_ms = MAX(player->due_ms + length, now - length);
    if (player->due_ms > now) {
        SDL_Delay((Uint32)(player->due_ms - now));
    }
}

capture_name_t player_capture_name(void)
{
    capture_name_t name;
    int number = 1;
    do {
        snprintf(name.text, sizeof name.text, "frame-%d.rcpcap", number++);
    } while (access(name.text, F_OK) == 0);
    return name;
}

const char *player_report_capture(const capture_name_t *name, const char *failure)
{
    if (failure) {
        cli_unusable("%s", failure);
        return "CANNOT SAVE";
    }
    printf("Saved %s. Try: rcpsim profile %s\n", name->text, name->text);
    fflush(stdout);
    return "CAPTURE SAVED";
}
