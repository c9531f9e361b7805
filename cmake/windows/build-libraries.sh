#!/usr/bin/env bash
# Builds the libraries that the tools need on Windows into FOLDER/prefix. usage: build-libraries.sh FOLDER MIRROR
# MIRROR is a mirror of Debian. The system's own lists of packages are left alone.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"/{lists/partial,sources}
cd "$1"

# The versions that the Linux build is tested with, but for a cgif that supports Windows.
packages=({assimp,c-blosc,draco,freetype,glfw3,glslang,highway,imath,imgui,libimagequant,libjpeg-turbo,libpng1.6,lz4,meshoptimizer,onetbb,openexr,spirv-cross}/bookworm
    cgif/trixie)

for suite in bookworm trixie; do
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $2 $suite main"
done >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists"
    -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")

for package in "${packages[@]}"; do
    name=${package%/*}
    [[ ! -d sources/$name ]] || continue
    [[ -n ${updated:-} ]] || "${apt[@]}" update
    updated=1
    rm -rf download && mkdir download
    (cd download && "${apt[@]}" source --only-source "$package" >/dev/null)
    mv download/*/ "sources/$name"
done
rm -rf download

cmake -S "$here" -B build -G Ninja --log-level=NOTICE -DSOURCES="$PWD/sources" -DCMAKE_INSTALL_PREFIX="$PWD/prefix"
# One library at a time, each on every core.
cmake --build build --parallel 1 -- -k 0
