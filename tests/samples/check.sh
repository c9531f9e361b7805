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
    (($(wc -l <samples/torch/fire.c) < 100)) || die "fire.c has 100 lines or more"
    ! grep -r 'brasa_[a-z]' samples/common || die "the shared set-up calls Brasa"
    ! grep -r --include='*.[ch]pp' 'brasa_[a-z_]*(' samples/{torch,room} || die "not only fire.c calls Brasa"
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

small_torch() {
    # The exact march, so that two back ends' pictures can be held closely to each other.
    sed 's/^voxel_size.*/voxel_size = 0.064/; s/^warm_up.*/max_step = 0.05/; s/^ray_step.*/&\nquality = "exact"/' \
        samples/room/torch.toml >small.toml
    run_sample "$@" --torch small.toml --width 160 --height 90 --fps 10 --seconds 0.2
}

expect_torch_in_a_lit_room() {
    look "$1" 0.63 0.55 0.04 0.1
    ((r > 150 && r > g && g > b)) || die "the torch has no flame"
    look "$1" 0.28 0.2 0.06 0.3
    ((r > 40 && r > b + 20)) || die "the flame does not light the pillar across from it"
    look "$1" 0.44 0.5 0.1 0.1
    ((b > 50 && b > r)) || die "there is no moonlit mist"
}

check_torch_vulkan() {
    small_torch torch-vulkan --output vulkan
    expect_torch_in_a_lit_room vulkan_0002.png
}

# The mean difference between two pictures' channels, in hundredths of a level.
difference() {
    ffmpeg -v error -i "$1" -i "$2" -lavfi '[0]format=gbrp[a];[1]format=gbrp[b];[a][b]blend=all_mode=difference' \
        -f rawvideo -pix_fmt rgb24 - | od -An -v -tu1 -w1 | awk '{ sum += $1 } END { print int(100 * sum / NR) }'
}

# After check_torch_vulkan.
check_torch_opengl() {
    small_torch torch-opengl --output plain --fog 0 --no-shadow-map
    expect_torch_in_a_lit_room plain_0002.png
    local apart plain
    apart=$(difference plain_0002.png vulkan_0002.png)
    echo "OpenGL and Vulkan are $apart hundredths of a level apart"
    ((apart < 100)) || die "OpenGL draws another picture than Vulkan"

    small_torch torch-opengl --output shadowed --fog 0
    look plain_0002.png 0.42 0.7 0.04 0.1
    plain=$b
    look shadowed_0002.png 0.42 0.7 0.04 0.1
    ((b < plain - 10)) || die "the pillar casts no shadow on the mist"
    look plain_0002.png 0.12 0.68 0.08 0.08
    plain=$b
    look shadowed_0002.png 0.12 0.68 0.08 0.08
    ((b > plain - 3)) || die "the mist is shaded where no pillar is in the way"

    small_torch torch-opengl --output foggy --fog 20
    look foggy_0002.png 0.63 0.55 0.04 0.1
    ((r < 60 && b > r)) || die "the flame shows through a fog of 20 optical depths"
}

# By the reference compiler, which is stricter than some drivers.
check_opengl_glsl() {
    quietly glslangValidator -l built/room.vert built/room.frag
    printf '#version 450\n#include <brasa/sample.glsl>\nvoid main() { brasa_gas_at(0, vec3(0)); }\n' >sampling.in
    cmake -D SOURCE="$work/sampling.in" -D INCLUDE_DIR="$work/prefix/include" -D OUTPUT=sampling.comp \
        -P samples/expand_includes.cmake
    quietly glslangValidator sampling.comp
}

check_own_backend_alone() {
    ! readelf -d built/own-backend | grep libbrasa_ || die "own-backend needs more of Brasa than libbrasa"
    expect_refusal 1 "copies: passed" built/own-backend "${validated[@]}" --kernels none
    expect_said ".comp: cannot be read"
}

check_own_backend() {
    quietly "$build/bin/brasa" kernels --language glsl -o kernels
    run_sample own-backend
    expect_said "saved state: passed"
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
