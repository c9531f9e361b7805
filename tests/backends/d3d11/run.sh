#!/usr/bin/env bash
# Cross-compiles the Direct3D 11 back end, its test and its sample, and runs them under Wine and DXVK on lavapipe.
# usage: run.sh BUILD_FOLDER. The sample's pictures are left in it. BRASA_SID_ROOT is a Debian root with those
# programs, which `./dev test` makes.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=${BRASA_SID_ROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/brasa/sid}
[[ -e $root/usr/bin/vkd3d-compiler ]] || { echo "there is no Wine in $root; ./dev test installs it" >&2 && exit 1; }
build=$1
unset CC CXX

cmake -S "$here" -B "$build" -G Ninja --log-level=NOTICE --toolchain "$here/../../../cmake/mingw-w64.cmake" \
    -DCMAKE_CXX_FLAGS=-O1
cmake --build "$build" --parallel "${BRASA_JOBS:-$(nproc)}"

work=$(mktemp -d -p "$root/tmp")
trap 'rm -rf "$work"' EXIT
inside=${work#"$root"}
cp "$build"/bin/* "$work"
# Every checkout shares the compiled shaders. Another compiler, or another way to call it, starts a folder of its own.
compiler=$(cat "$root/usr/bin/vkd3d-compiler" "$root"/usr/lib/*/libvkd3d-shader.so.1 "$here/d3dcompiler.cpp" | sha256sum)
compiled=cache/compiled/${compiler:0:32}
mkdir -p "$root/tmp/$compiled"
find "$root/tmp/cache/compiled" -type f -atime +30 -delete
ln -s "../$compiled" "$work/compiled"
# Wine's own Direct3D 11 does not offer typed UAV loads.
for library in d3d11 dxgi; do cp "$root/usr/lib/dxvk/wine64/$library.dll.so" "$work/$library.dll"; done

# Wine's server ends with its namespace, before it has saved its registry. So both programs run in the same one.
xvfb-run -a -f "$work/xauthority" \
    unshare --map-root-user --pid --fork --kill-child --mount-proc --root "$root" --wd "$inside" \
    env HOME="$inside" XDG_CACHE_HOME=/tmp/cache XAUTHORITY="$inside/xauthority" WINEDEBUG=-all DXVK_LOG_LEVEL=error \
    WINEDLLOVERRIDES='mscoree,mshtml=;d3d11,dxgi,d3dcompiler_47=n' \
    sh -c 'wine d3d11_test.exe && wine torch-d3d11.exe --width 320 --height 180 --seconds 0.2 --every 6'
cp "$work"/torch_*.png "$build"

# usage: expect_colour WHAT X Y CONDITION. It is of the last picture's r, g and b, in a square of 4 pixels there.
expect_colour() {
    local r g b
    read -r r g b < <(ffmpeg -v error -i "$build/torch_0012.png" -pix_fmt rgb24 -f rawvideo \
        -vf "crop=4:4:$2:$3,scale=1:1:flags=area" - | od -An -tu1)
    echo "$1 is $r $g $b"
    (($4)) || { echo "FAILED: $4" && exit 1; }
}

expect_colour "the flame" 208 90 'r > 220 && g > 120 && b < g'
expect_colour "a pillar by its light" 100 90 'r > 50 && r < 200 && r > 2 * b'
