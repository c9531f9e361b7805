#!/usr/bin/env bash
# Tries the add-on in real Godot, in a fresh copy of a project. Any error, warning or leak that Godot prints fails it.
# usage: run.sh BUILD_FOLDER PART. The project, and its pictures, are left in BUILD_FOLDER/godot-tests/PART.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
top=$here/../..
build=$1 part=$2
brasa=$build/bin/brasa
work=$build/godot-tests/$part
export XDG_DATA_HOME=$work/data XDG_CONFIG_HOME=$work/config

# The Compatibility renderer cannot turn V-Sync on under Xvfb.
godots_own='V-Sync'

# Script tests check the complaints that they hear themselves, and print their count of failures last.
godot() {
    local status=0
    xvfb-run -a timeout 3000 "$top/bindings/godot/run-godot" --audio-driver Dummy "$@" >"$work/log" 2>&1 || status=$?
    grep -av '^.\?\[\|^$' "$work/log" || true
    ((status == 0)) || { echo "FAILED: godot $* gave $status" && exit 1; }
    local heard='^(ERROR|WARNING): Brasa: '
    grep -q ' checks, 0 failures$' "$work/log" || heard='^$'
    if grep -aiE 'error|warning|leak|not supported yet' "$work/log" | grep -avE "$heard|^ +|^test_|$godots_own"; then
        echo "FAILED: godot $* complained" && exit 1
    fi
}

# usage: open_project SOURCE_FOLDER [ADDONS_FOLDER]
open_project() {
    cp -r "$1/." "${2:-$build/godot/addons}" "$work/project"
    cd "$work/project"
    godot --headless --import
}

run_script() { godot --fixed-fps 60 -s "$@"; }

rm -rf "$work"
mkdir -p "$work/project"
export BRASA_RENDERED=$work/rendered.png BRASA_PARAMS=$work/params.json
"$brasa" params --json >"$BRASA_PARAMS"
[[ $part != picture ]] || "$brasa" render "$here/live/scenes/compared.toml" -o "$BRASA_RENDERED"

case $part in
    picture | playback | nodes | device)
        open_project "$here/live"
        run_script "${part}_test.gd"
        ;;
    fallback)
        "$brasa" flipbook "$here/live/scenes/small_fire.toml" -o "$work/project/baked/fire.png" --engine godot \
            --grid 6x4 --tile 32 --loop 0
        open_project "$here/live"
        run_script fallback_test.gd --headless
        run_script fallback_test.gd --rendering-method gl_compatibility
        ;;
    threads)
        open_project "$here/live"
        # Godot 4.6 says these with a separate thread in any project.
        godots_own='separate rendering thread|finalize.*render thread|ObjectDB instances leaked'
        run_script threads_test.gd --render-thread separate
        ;;
    mobile)
        open_project "$here/live"
        run_script picture_test.gd --rendering-method mobile -- test_a_wall_hides_the_fire_and_is_lit_by_it \
            test_what_is_transparent_is_drawn_over_it test_with_msaa_a_wall_still_hides_the_fire
        ;;
    validation)
        open_project "$here/live"
        export VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1
        run_script nodes_test.gd --gpu-validation
        # TAA is left out: in any project, Godot 4.6 copies its velocities through an image of the wrong format.
        run_script picture_test.gd --gpu-validation -- test_with_msaa_a_wall_still_hides_the_fire
        ;;
    export)
        open_project "$here/live"
        mkdir -p "$work/game/addons/brasa"
        cp -r addons/brasa/bin "$work/game/addons/brasa"
        for preset in "Everything" "One scene"; do
            (cd "$work/project" && godot --headless --export-pack "$preset" "$work/game/game.pck")
            (cd "$work/game" && godot --main-pack game.pck --fixed-fps 60)
        done
        ;;
    demo)
        cp "$here"/live/rig.gd "$here"/demo_test.gd "$work/project"
        open_project "$top/bindings/godot/demo"
        run_script demo_test.gd --resolution 320x180
        ;;
    editor)
        cp "$here"/editor_test.gd "$work/project"
        printf '\n[autoload]\n\nEditorTest="*res://editor_test.gd"\n' |
            cat "$here/live/project.godot" - | grep -v brick_budget >"$work/project.godot"
        open_project "$here/live"
        cp "$work/project.godot" .
        godot --editor --resolution 1280x800
        ;;
    zip)
        # As docs/godot.md tells a new user, and then through a real export.
        cmake -E chdir "$work" cmake -E tar xf "$("$top/dev" godot | tail -n 1)"
        x86_64-w64-mingw32-objdump -p "$work/addons/brasa/bin/brasa_godot.dll" >"$work/dll.txt"
        grep -q brasa_godot_init "$work/dll.txt"
        if grep 'DLL Name' "$work/dll.txt" | grep -viE 'kernel32|msvcrt'; then exit 1; fi
        if readelf -d "$work"/addons/brasa/bin/*.so | grep NEEDED | grep -vE 'lib[cm]\.so|ld-linux'; then exit 1; fi
        open_project "$here/live" "$work/addons"
        root=${BRASA_SID_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/brasa/sid}
        sed -i "s|^binary_format.*|&\ncustom_template/release=\"$root/usr/bin/godot-template-release\"|" export_presets.cfg
        mkdir "$work/game"
        godot --headless --export-release Everything "$work/game/game"
        cd "$work/game"
        BRASA_GODOT_PROGRAM=$PWD/game godot --fixed-fps 60
        ;;
    *) echo "there is no part $part" >&2 && exit 2 ;;
esac
