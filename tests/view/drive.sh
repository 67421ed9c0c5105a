#!/usr/bin/env bash
# Drives `rcpsim view "$@"` with keys and clicks, and prints the window's title at each step.
set -euo pipefail
# shellcheck source=/dev/null
. "$(dirname "$0")/display.sh"

launch 'colour, RDP command 7 of 7' rcpsim view "$@"
xdotool key Left Left 4
await titled 'overdraw, RDP command 5 of 7'
xdotool mousemove --window "${window:?}" 350 318 click 1
await titled 'pixel'
xdotool key s
await test -e rcpsim-overdraw-1.png
quit_with q
