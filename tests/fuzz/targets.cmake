# The fuzz targets and the parsers behind them, for libFuzzer's build and for the replay of the seeds.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_FUZZ_CODECS REQUIRED IMPORTED_TARGET libturbojpeg zlib)
find_package(PNG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(tomlplusplus REQUIRED)

set(fuzz_targets palette volume_spec toml_editor obj gltf)
set(fuzz_sources
    os/atomic_file os/read_file
    formats/checksum formats/frame_name formats/image/jpeg formats/image/palette formats/image/png
    formats/model/gltf formats/model/gltf_appearance formats/model/gltf_file formats/model/model formats/model/obj
    formats/model/polygon formats/model/pose
    scene/names scene/text scene/toml_editor scene/toml_reader scene/value
    export/sheet/volume_spec)
list(TRANSFORM fuzz_sources REPLACE ".+" "${CMAKE_CURRENT_LIST_DIR}/../../src/\\0.cpp")
list(APPEND fuzz_sources ${CMAKE_CURRENT_LIST_DIR}/targets.cpp)
set(fuzz_libraries PkgConfig::BRASA_FUZZ_CODECS PNG::PNG TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus)
