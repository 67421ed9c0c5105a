# shellcheck shell=bash
# For tests that drive a program's window on a display of their own.

# Tries a command until it succeeds, for as long as the program lives and up to two minutes.
await() {
    for _ in $(seq 1200); do
        if "$@"; then return 0; fi
        kill -0 "${program:-$server}" || break
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

# Prints the window's title if it matches. xdotool cannot search by the titles that SDL sets.
titled() {
    window=$(xdotool search --onlyvisible --pid "$program") &&
        xdotool getwindowname "$window" | grep -- "$1"
}

# launch TITLE COMMAND...: starts the program, and gives its window the keyboard. X11's libraries
# leak on their own, so leaks are left to the tests that need no window.
launch() {
    Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>display 2>/dev/null &
    server=$!
    trap 'kill ${program:-} "$server" 2>/dev/null || true' EXIT
    await test -s display
    DISPLAY=:$(cat display)
    export DISPLAY
    SDL_VIDEODRIVER=x11 ASAN_OPTIONS=detect_leaks=0 "${@:2}" &
    program=$!
    await titled "$1"
    xdotool windowfocus --sync "$window"
}

# Presses a key that should end the program, and returns its status.
quit_with() {
    xdotool key "$1"
    local ending=$program
    program=
    wait "$ending"
}
