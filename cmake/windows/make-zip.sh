#!/usr/bin/env bash
# Zips a Windows build with its fonts, manual and licences. usage: make-zip.sh BUILD LIBRARY_SOURCES ZIP
set -euo pipefail
cd "$(dirname "$0")/../.."
stage=$1/zip/brasa

rm -rf "$1/zip"
cmake --install "$1" --prefix "$stage" --strip >/dev/null
mkdir -p "$stage"/{fonts,python}
cp -L /usr/share/fonts/opentype/inter/Inter-{Regular,SemiBold}.otf /usr/share/fonts/opentype/font-awesome/FontAwesome.otf \
    /usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf "$stage/fonts"
cp "$1"/wheel/*.whl "$stage/python"
cp -r README.md CHANGELOG.md docs "$stage"

mv "$stage/licences/copyright" "$stage/licences/brasa.txt"
for source in "$2"/*; do cp "$source/debian/copyright" "$stage/licences/${source##*/}.txt"; done
for package in fonts-{inter,font-awesome,droid-fallback} lib{fmt,glm,tomlplusplus,cli11,stb,tinygltf,nanovdb,utfcpp,vulkan-volk}-dev \
    nlohmann-json3-dev libz-mingw-w64-dev mingw-w64-common gcc-mingw-w64-base; do
    cp "/usr/share/doc/$package/copyright" "$stage/licences/$package.txt"
done
cp /usr/share/common-licenses/{Apache-2.0,GPL-3,MPL-2.0} "$stage/licences"

rm -f "$3"
cmake -E chdir "$1/zip" cmake -E tar cf "$3" --format=zip brasa
