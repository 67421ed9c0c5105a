#!/usr/bin/env bash
# Plays the ROM that "$1" names with real key presses, and follows it by its log.
set -euo pipefail
# shellcheck source=/dev/null
. "$(dirname "$0")/../view/display.sh"

export SDL_AUDIODRIVER=none SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
launch z64 rcpsim play "$1" --record buttons --log played >shown
xdotool keydown x keydown Right
await grep -q ': 8000 80 0' shown
xdotool keyup x keyup Right key c
await test -e frame-1.rcpcap
xdotool key p
await titled paused
quit_with Escape
cat shown
