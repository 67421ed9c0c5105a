#!/bin/sh
# Drives `rcpsim view "$@"` on a display of its own, and prints the window's title at each step.
set -eu

Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp 3>display 2>/dev/null &
server=$!
viewer=
trap 'kill $server $viewer 2>/dev/null || true' EXIT

# Tries a command until it succeeds, for up to a minute.
await() {
    for _ in $(seq 600); do
        if "$@"; then return 0; fi
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}
titled() {
    window=$(xdotool search --name "$1") && xdotool getwindowname "$window"
}

await test -s display
DISPLAY=:$(cat display)
export DISPLAY SDL_VIDEODRIVER=x11
rcpsim view "$@" &
viewer=$!

await titled 'colour, RDP command 7 of 7'
xdotool windowfocus --sync "$window"
xdotool key Left Left 4
await titled 'overdraw, RDP command 5 of 7'
xdotool mousemove --window "$window" 350 310 click 1
await titled 'pixel'
xdotool key s
await test -e rcpsim-overdraw-1.png
xdotool key q
wait $viewer
viewer=
