#!/usr/bin/env bash
# usage: check.sh CHECK BUILD_FOLDER. Each function below whose name starts with check_ is one.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source_folder=$(cd "$here/../.." && pwd)
build=$(cd "$2" && pwd)
export CC=${CC:-cc} CXX=${CXX:-c++} LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$here/consumer" .

strict=(-Wall -Wextra -Wpedantic -Werror)
runtimes='^(libstdc\+\+|libc\+\+(abi)?|libm|libgcc_s|libc|ld-linux[^.]*)\.so'

die() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || die "$* said:"$'\n'"$(cat "$work/log")"; }

# usage: make_project SOURCE BUILD [CMAKE_ARG...]
make_project() {
    quietly cmake -S "$1" -B "$2" -G Ninja "${@:3}"
    quietly cmake --build "$2" --parallel "${BRASA_JOBS:-$(nproc)}"
}

# Of the library at that path.
pinned_functions() {
    local keep=-v
    [[ ${1##*/} != libbrasa_scene* ]] || keep=-E
    sed -n 's/^function .*[ *]\(brasa_[a-z0-9_]*\) (.*/\1/p' "$here/abi.txt" | grep $keep '^brasa_scene_' | sort
}

expect_only_our_exports() {
    diff <(pinned_functions "$1") <(nm -D --defined-only "$1" | awk '{ print $3 }' | sort) ||
        die "$1 lacks (<) or also exports (>) these"
}

libraries_needed_by() { readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'; }

check_abi() {
    "$here/describe-abi.sh" | sort >now
    sort "$here/abi.txt" >pinned
    local lost new
    lost=$(comm -23 pinned now)
    new=$(comm -13 pinned now)
    [[ -z $lost ]] || die "compiled programs rely on these, which no longer hold:"$'\n'"$lost"
    [[ -z $new ]] || die "these are new; if they are to be kept for good, run ./dev pin:"$'\n'"$new"
    expect_only_our_exports "$build/src/libbrasa.so"
    expect_only_our_exports "$build/src/scene/libbrasa_scene.so"
}

check_headers() {
    local header
    for header in "$source_folder"/include/brasa/*.h; do
        quietly "$CC" -std=c99 "${strict[@]}" -Wstrict-prototypes -Wconversion -fsyntax-only -x c "$header"
    done
    quietly "$CXX" -std=c++17 "${strict[@]}" -fsyntax-only -x c++ "$source_folder/include/brasa/brasa.hpp"
}

# Only the studio itself says this, so `brasa` has found it.
expect_studio_in() {
    [[ -e $build/bin/brasa-studio ]] || return 0
    [[ $(DISPLAY='' WAYLAND_DISPLAY='' "$1/bin/brasa" studio 2>&1) == *"needs a display"* ]] || die "$1 has no studio"
}

# `./dev build` makes only that target, and `cmake --install` must work after it.
expect_products_to_cover_install() {
    [[ -e $build/build.ninja ]] || return 0
    local file files
    ninja -C "$build" -t commands brasa_products >commands
    files=$(grep -rhE --include=cmake_install.cmake 'TYPE (EXECUTABLE|STATIC_LIBRARY|SHARED_LIBRARY) FILES "' \
        "$build/src" "$build/apps" | sed 's|.*/||; s|".*||')
    for file in $files; do grep -qE "/$file( |$)" commands || die "brasa_products does not build $file"; done
}

check_install() {
    expect_products_to_cover_install
    quietly cmake --install "$build" --prefix "$work/first place"
    mv "first place" prefix
    quietly prefix/bin/brasa presets
    expect_studio_in prefix
    local shared folder flags
    shared=$(find "$work/prefix" -name libbrasa.so)
    folder=$(dirname "$shared")
    expect_only_our_exports "$shared"
    ! libraries_needed_by "$shared" | grep -Ev "$runtimes" || die "libbrasa.so needs more than the C and C++ runtimes"
    ! libraries_needed_by "$folder/libbrasa_scene.so" | grep -Ev -e "$runtimes" -e '^lib(brasa|tomlplusplus)\.so' ||
        die "libbrasa_scene.so needs more than libbrasa, toml++ and the runtimes"
    ! grep -rlF -e "$source_folder" -e "$build" "$folder/cmake" "$folder/pkgconfig" || die "these name the checkout"
    diff -r "$source_folder/include/brasa" prefix/include/brasa || die "the headers differ"

    make_project consumer found -DCMAKE_PREFIX_PATH="$work/prefix"
    libraries_needed_by found/with_shared | grep -qx libbrasa.so.0 || die "brasa::brasa is not the shared library"
    ! libraries_needed_by found/with_static | grep libbrasa || die "brasa::static is not static"
    found/with_shared
    found/with_static
    found/scene_shared
    found/scene_static

    export PKG_CONFIG_PATH=$folder/pkgconfig
    read -ra flags <<<"$(pkg-config --cflags --libs brasa)"
    quietly "$CC" -std=c99 consumer/host.c "${flags[@]}" -ldl -o by_pkg_config
    read -ra flags <<<"$(pkg-config --cflags --libs brasa_scene)"
    quietly "$CC" -std=c99 consumer/scene.c "${flags[@]}" -o scene_by_pkg_config
    rm "$folder"/libbrasa*.so*
    read -ra flags <<<"$(pkg-config --cflags --libs --static brasa_scene)"
    quietly "$CC" -std=c99 consumer/scene.c "${flags[@]}" -o scene_by_pkg_config_static
    ./scene_by_pkg_config_static
    read -ra flags <<<"$(pkg-config --cflags --libs --static brasa)"
    quietly "$CC" -std=c99 consumer/host.c "${flags[@]}" -ldl -o by_pkg_config_static
}

check_archives_long() {
    quietly cpack --config "$build/CPackConfig.cmake" -B packed
    mkdir tarball
    tar -xzf packed/brasa-*.tar.gz -C tarball --strip-components=1
    local trees=(tarball) tree depends
    if command -v dpkg-shlibdeps >/dev/null; then
        dpkg-deb -x packed/brasa_*.deb deb
        trees+=(deb/usr)
        depends=$(dpkg-deb -f packed/brasa_*.deb Depends)
        [[ $depends == *libvulkan1* && $depends == *libstdc++6* ]] || die "the .deb depends only on: $depends"
    fi
    for tree in "${trees[@]}"; do
        quietly "$tree/bin/brasa" presets
        expect_studio_in "$tree"
        make_project consumer "$tree-found" -DCMAKE_PREFIX_PATH="$work/$tree"
        "$tree-found/with_shared"
        "$tree-found/scene_shared"
    done
}

check_fetch_long() {
    git init -q origin
    git -C "$source_folder" ls-files -z --cached --others --exclude-standard |
        tar -C "$source_folder" --null --ignore-failed-read -T - -cf - | tar -C origin -xf -
    git -C origin add -A
    git -C origin -c user.name=test -c user.email= commit -qm "The working tree"
    make_project consumer fetched -DBRASA_GIT_URL="file://$work/origin" \
        -DBRASA_GIT_TAG="$(git -C origin rev-parse HEAD)"
    ! grep -iE '^[A-Z0-9_]*(openvdb|openexr|tbb|gtest|cli11|toml|png|shaderc|volk)[A-Z0-9_]*:' fetched/CMakeCache.txt ||
        die "the tools' dependencies were looked for"
    ! grep -q '^CMAKE_BUILD_TYPE:STRING=.' fetched/CMakeCache.txt || die "the host's build type was changed"
    fetched/with_shared
    fetched/with_static

    make_project consumer fetched -DBRASA_BUILD_SCENE=ON
    fetched/scene_shared
    fetched/scene_static
}

check_windows_long() {
    local windows=(--toolchain "$source_folder/cmake/mingw-w64.cmake") dll=prefix/bin/libbrasa.dll
    unset CC CXX
    make_project "$source_folder" library "${windows[@]}" -DBRASA_BUILD_TOOLS=OFF -DBRASA_WERROR=ON
    quietly cmake --install library --prefix "$work/prefix"
    x86_64-w64-mingw32-objdump -p $dll >described
    diff <(pinned_functions $dll) <(sed -n '/Ordinal\/Name Pointer/,/^$/s/.*\] \([^ ]*\)$/\1/p' described | grep -vx Table | sort) ||
        die "the DLL lacks (<) or also exports (>) these"
    ! grep 'DLL Name:' described | grep -viE 'kernel32|msvcrt|api-ms-win-crt' || die "the DLL needs others beside it"
    make_project consumer found "${windows[@]}" -DCMAKE_PREFIX_PATH="$work/prefix"
    x86_64-w64-mingw32-objdump -p found/with_shared.exe >described
    grep -q 'DLL Name: libbrasa.dll' described || die "the program does not use the DLL"
}

check_leaks_long() {
    local flags="-O1 -g1 -fsanitize=address -fno-omit-frame-pointer"
    make_project consumer checked -DBRASA_SOURCE_FOLDER="$source_folder" -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags"
    checked/with_static 1000
    ! checked/with_static 0 --leak 2>report || die "a leaked context went unnoticed"
    grep -q brasa_create_context report || die "a leaked context was not named"
}

"check_$1"
