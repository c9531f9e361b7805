#!/usr/bin/env bash
# usage: check.sh BUILD_FOLDER CHECK... Installs the libraries, builds a copy of the samples against them outside the
# checkout, and runs each check_ function named. BRASA_DEVICE picks the device, by part of its name.
set -euo pipefail
samples=$(cd "$(dirname "$0")/../../samples" && pwd)
build=$(cd "$1" && pwd)
shift
work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C VK_LAYER_ENABLES=VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
validated=(--validate --device "${BRASA_DEVICE:-}")
small_game=(--width 96 --height 54 --smoke-voxel 0.25 --smoke-warm-up 1
    --set fire.voxel_size=0.064 --set fire.detail=2 --set scene.max_step=0.05)

die() {
    echo "FAILED: $*" >&2
    exit 1
}

quietly() { "$@" >log 2>&1 || die "$* said:"$'\n'"$(cat log)"; }

expect_said() { grep -qF -e "$1" log || die "expected \"$1\" in:"$'\n'"$(cat log)"; }

run_sample() {
    quietly "built/$1" "${validated[@]}" "${@:2}"
    expect_said "validation messages: 0"
}

# usage: expect_refusal STATUS MESSAGE COMMAND...
expect_refusal() {
    local status=0
    "${@:3}" >log 2>&1 || status=$?
    ((status == $1)) || die "${*:3} ended with $status"
    expect_said "$2"
}

# usage: look PICTURE LEFT TOP WIDTH HEIGHT, as shares of the picture. Sets r, g and b to their means there.
look() {
    read -r r g b < <(ffmpeg -v error -i "$1" -vf "crop=iw*$4:ih*$5:iw*$2:ih*$3" -f rawvideo -pix_fmt rgb24 - |
        od -An -v -tu1 -w3 | awk '{ r += $1; g += $2; b += $3 } END { print int(r / NR), int(g / NR), int(b / NR) }')
    echo "$*: $r $g $b"
}

check_usage() {
    (($(wc -l <samples/hello/hello.c) < 60)) || die "hello.c has 60 lines or more"
    ! grep -r 'brasa_[a-z]' samples/common || die "the shared set-up calls Brasa"
    expect_refusal 2 '"--sise" is unknown' built/hello --sise 3
    expect_refusal 2 "must be a number" built/hello --size 1x
    expect_refusal 1 "not installed" env VK_LAYER_PATH="$work/none" built/hello --validate
    expect_refusal 1 'did you mean "cooling"' built/game --headless --set fire.coolng=1
}

check_hello() {
    run_sample hello --size 64 --voxel 0.08 --seconds 0.6
    look hello.png 0.45 0.6 0.1 0.15
    ((r > 150 && r > g && g > b)) || die "there is no orange flame above the burner"
    look hello.png 0 0 0.15 1
    ((r + g + b < 6)) || die "the air beside the flame is not black"
}

check_own_renderer() {
    run_sample own-renderer --size 64 --voxel 0.1 --seconds 0.5
    look own-renderer.png 0.1 0.65 0.08 0.2
    ((r > 150 && r > b)) || die "the dense fire is not hot at its burner"
    local dense=("$r" "$g" "$b")
    look own-renderer.png 0.6 0.65 0.08 0.2
    (((r - dense[0]) ** 2 + (g - dense[1]) ** 2 + (b - dense[2]) ** 2 < 100)) || die "bricks show another fire"
    look own-renderer.png 0.4 0.7 0.05 0.2
    ((r < 40 && b > r)) || die "the air downwind is not cold and simulated"
}

# At 1 m/s, the torch comes within 0.7 m of the sensor after 5.25 s. The alarm's lamp is red, and the others are blue.
check_game() {
    run_sample game --headless --fps 4 --every 8 --seconds 7.5 "${small_game[@]}"
    local tripped
    tripped=$(sed -n 's/^the sensor tripped at \([0-9]*\)\.\([0-9]*\) s.*/\1\2/p' log)
    [[ $tripped =~ ^[0-9]+$ ]] && ((10#$tripped > 525)) || die "the sensor must trip once, under the torch: $(cat log)"
    look game_0016.png 0.62 0.55 0.06 0.12
    ((r > 150 && r > b)) || die "the torch has no flame"
    look game_0016.png 0.8 0.3 0.15 0.4
    ((r > 40 && r > b + 10)) || die "the flame does not light the stone beside it"
}

check_unlit_game() {
    run_sample game --headless --fps 4 --every 8 --seconds 7.5 "${small_game[@]}" --set head.enabled=false
    ! grep tripped log || die "the sensor tripped with no fire"
    look game_0016.png 0.8 0.3 0.15 0.4
    ((r < 40 && r <= b)) || die "the stone is lit with no fire"
}

check_window() {
    Xvfb -displayfd 3 -screen 0 320x240x24 3>display 2>/dev/null &
    started+=($!)
    until [[ -s display ]]; do kill -0 "${started[-1]}" && sleep 0.1; done
    DISPLAY=:$(<display)
    export DISPLAY
    timeout 600 stdbuf -oL built/game "${validated[@]}" "${small_game[@]}" >log 2>&1 &
    local game=$! window
    started+=("$game")
    window=$(timeout 60 xdotool search --sync --onlyvisible --name Brasa) || die "no window opened: $(cat log)"
    xdotool windowsize "$window" 192 108 windowfocus "$window" keydown w
    until grep -q tripped log; do
        kill -0 "$game" || die "walking ahead did not trip the sensor: $(cat log)"
        sleep 0.2
    done
    xdotool keyup w keydown Escape
    wait "$game" || die "the game said: $(cat log)"
    expect_said "validation messages: 0"
}

warnings="-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -Werror"
cp -r "$samples" samples
quietly cmake --install "$build" --component library --prefix "$work/prefix"
quietly cmake -S samples -B built -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
    -DCMAKE_C_FLAGS="$warnings" -DCMAKE_CXX_FLAGS="$warnings"
quietly cmake --build built --parallel "${BRASA_JOBS:-$(nproc)}"
for name in "$@"; do "check_$name"; done
