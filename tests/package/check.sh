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

# Of the library at that path. libbrasa has those that no other has.
pinned_functions() {
    local parts='(assets|d3d11|opengl|scene)' choice
    choice=(-v "^brasa_${parts}_")
    [[ ! ${1##*/} =~ ^libbrasa_$parts ]] || choice=("^brasa_${BASH_REMATCH[1]}_")
    sed -n 's/^function .*[ *]\(brasa_[a-z0-9_]*\) (.*/\1/p' "$here/abi.txt" | grep -E "${choice[@]}" | sort
}

expect_only_our_exports() {
    diff <(pinned_functions "$1") <(nm -D --defined-only "$1" | awk '{ print $3 }' | sort) ||
        die "$1 lacks (<) or also exports (>) these"
}

libraries_needed_by() { readelf -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'; }

check_abi() {
    "$here/describe-abi.sh" | sort >now
    sort "$here/abi.txt" >pinned
    local lost new library
    lost=$(comm -23 pinned now)
    new=$(comm -13 pinned now)
    [[ -z $lost ]] || die "compiled programs rely on these, which no longer hold:"$'\n'"$lost"
    [[ -z $new ]] || die "these are new; if they are to be kept for good, run ./dev pin:"$'\n'"$new"
    for library in libbrasa scene/libbrasa_scene backends/libbrasa_opengl assets/libbrasa_assets; do
        expect_only_our_exports "$build/src/$library.so"
    done
}

# Prints the flags under which a compiler finds all that it does now, but for Vulkan's headers. usage: ... COMPILER LANGUAGE
flags_without_vulkan() {
    local folder copy
    echo -nostdinc
    "$1" -E -v -x "$2" /dev/null 2>&1 | sed -n '/^#include <\.\.\.>/,/^End/s/^ //p' | while read -r folder; do
        if [[ -e $folder/vulkan ]]; then
            copy=$(mktemp -d -p "$work")
            find "$folder/" -mindepth 1 -maxdepth 1 ! -name vulkan -exec ln -s -t "$copy" {} +
            folder=$copy
        fi
        echo "-isystem$folder"
    done
}

check_headers_without_vulkan() {
    local include=$source_folder/include/brasa header flags
    mapfile -t flags < <(flags_without_vulkan "$CC" c)
    ! "$CC" "${flags[@]}" -fsyntax-only -x c "$include/brasa_vulkan.h" 2>log || die "Vulkan's headers are not hidden"
    for header in "$include"/*.h; do
        [[ $header == */brasa_@(vulkan|render|state).h ]] ||
            quietly "$CC" "${flags[@]}" -std=c99 "${strict[@]}" -fsyntax-only -x c "$header"
    done
    mapfile -t flags < <(flags_without_vulkan "$CXX" c++)
    quietly "$CXX" "${flags[@]}" -std=c++17 "${strict[@]}" -fsyntax-only -x c++ "$include/brasa.hpp"
}

check_headers() {
    check_headers_without_vulkan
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

# usage: build_by_pkg_config CONSUMER PACKAGE [--static]
build_by_pkg_config() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs "${@:2}")"
    quietly "$CC" -std=c99 -Werror "consumer/$1.c" "${flags[@]}" -ldl -o "$1"
}

check_install() {
    expect_products_to_cover_install
    quietly cmake --install "$build" --prefix "$work/first place"
    mv "first place" prefix
    quietly prefix/bin/brasa presets
    expect_studio_in prefix
    local shared folder program
    shared=$(find "$work/prefix" -name libbrasa.so)
    folder=$(dirname "$shared")
    expect_only_our_exports "$shared"
    ! libraries_needed_by "$shared" | grep -Ev "$runtimes" || die "libbrasa.so needs more than the C and C++ runtimes"
    ! libraries_needed_by "$folder/libbrasa_scene.so" | grep -Ev -e "$runtimes" -e '^lib(brasa|tomlplusplus)\.so' ||
        die "libbrasa_scene.so needs more than libbrasa, toml++ and the runtimes"
    ! libraries_needed_by "$folder/libbrasa_opengl.so" | grep -Ev -e "$runtimes" -e '^libbrasa\.so' ||
        die "libbrasa_opengl.so needs more than libbrasa and the runtimes"
    ! ldd "$folder/libbrasa_assets.so" | grep -E 'lib(vulkan|E?GL|OpenGL|epoxy)|not found' ||
        die "libbrasa_assets.so needs a GPU API, or cannot be loaded"
    ! grep -rlF -e "$source_folder" -e "$build" "$folder/cmake" "$folder/pkgconfig" || die "these name the checkout"
    diff -r "$source_folder/include/brasa" prefix/include/brasa || die "the headers differ"

    make_project consumer found -DCMAKE_PREFIX_PATH="$work/prefix"
    libraries_needed_by found/with_shared | grep -qx libbrasa.so.0 || die "brasa::brasa is not the shared library"
    ! libraries_needed_by found/with_static | grep libbrasa || die "brasa::static is not static"
    libraries_needed_by found/opengl_shared | grep -qx libbrasa_opengl.so.0 || die "brasa::opengl is not shared"
    ! libraries_needed_by found/opengl_static | grep libbrasa || die "brasa::opengl_static is not static"
    for program in with_{shared,static} scene_{shared,static} opengl_{shared,static} assets; do "found/$program"; done

    export PKG_CONFIG_PATH=$folder/pkgconfig
    build_by_pkg_config host brasa
    build_by_pkg_config first_release brasa_scene
    for program in scene opengl assets; do
        build_by_pkg_config $program brasa_$program
        LD_LIBRARY_PATH=$folder ./$program
    done
    rm "$folder"/libbrasa*.so*
    build_by_pkg_config host brasa --static
    for program in scene opengl; do
        build_by_pkg_config $program brasa_$program --static
        ./$program
    done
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
        [[ $(dpkg-deb -f packed/brasa_*.deb Recommends) == *libegl1* ]] || die "the .deb does not recommend libegl1"
    fi
    for tree in "${trees[@]}"; do
        quietly "$tree/bin/brasa" presets
        expect_studio_in "$tree"
        make_project consumer "$tree-found" -DCMAKE_PREFIX_PATH="$work/$tree"
        "$tree-found/with_shared"
        "$tree-found/scene_shared"
        "$tree-found/opengl_shared"
        "$tree-found/assets"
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

check_no_vulkan_long() {
    local program
    make_project consumer bare -DBRASA_SOURCE_FOLDER="$source_folder" -DBRASA_WERROR=ON \
        -DBRASA_BUILD_VULKAN=OFF -DBRASA_BUILD_OPENGL=ON -DBRASA_BUILD_SCENE=ON
    ninja -C bare -t deps >included
    grep -q /brasa_backend.h included || die "the build lists no headers"
    ! grep /vulkan/ included || die "these of Vulkan's headers were included"
    ! grep '^BRASA_VULKAN_INCLUDE_DIR' bare/CMakeCache.txt || die "Vulkan's headers were looked for"
    nm -D bare/brasa/src/libbrasa.so >symbols
    ! grep -w brasa_create_context symbols || die "the Vulkan back end was built"
    for program in {scene,opengl}_{shared,static}; do "bare/$program"; done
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
