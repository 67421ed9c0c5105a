#!/usr/bin/env bash
# Plays the game that "$1" names with real key presses, and follows it by the window's title.
set -euo pipefail
# shellcheck source=/dev/null
. "$(dirname "$0")/../view/display.sh"

# No audio driver has this name, so the game must play on in silence.
export SDL_AUDIODRIVER=none SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
launch ': title' "$1"
xdotool key z
await titled playing
xdotool key 2 2 2 2 2 3 d
await titled 'volley 64, FIFO 8192, s2dex-debug'
xdotool key c
await test -e frame-1.rcpcap
xdotool keydown Up
await titled 'game over'
xdotool keyup Up
quit_with Escape
