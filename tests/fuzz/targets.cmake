# The fuzz targets and the parsers behind them, for libFuzzer's build and for the replay of the seeds.
include(${CMAKE_CURRENT_LIST_DIR}/../../src/os/sources.cmake)
if(NOT TARGET brasa_model_libraries)
    include(${CMAKE_CURRENT_LIST_DIR}/../../src/formats/model/libraries.cmake)
endif()
find_package(tomlplusplus REQUIRED)

set(fuzz_targets palette volume_spec toml_editor obj gltf)
set(fuzz_sources
    formats/checksum formats/frame_name formats/image/jpeg formats/image/palette formats/image/png
    formats/model/fbx formats/model/fbx_appearance formats/model/gltf formats/model/gltf_appearance
    formats/model/gltf_compression formats/model/gltf_file formats/model/model formats/model/obj formats/model/polygon
    formats/model/pose
    scene/names scene/text scene/toml_editor scene/toml_reader scene/value
    export/sheet/volume_spec)
list(TRANSFORM fuzz_sources REPLACE ".+" "${CMAKE_CURRENT_LIST_DIR}/../../src/\\0.cpp")
list(APPEND fuzz_sources ${os_sources} ${CMAKE_CURRENT_LIST_DIR}/targets.cpp)
set(fuzz_libraries brasa_model_libraries tomlplusplus::tomlplusplus)
