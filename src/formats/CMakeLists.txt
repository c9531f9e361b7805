find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_GIF REQUIRED IMPORTED_TARGET cgif imagequant)
pkg_check_modules(BRASA_BLOSC REQUIRED IMPORTED_TARGET blosc)
find_package(OpenEXR CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_path(BRASA_NANOVDB_INCLUDE_DIR nanovdb/NanoVDB.h REQUIRED)
find_path(BRASA_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
include(model/libraries.cmake)

add_library(brasa_formats STATIC
    checkpoint_file.cpp
    checksum.cpp
    frame_name.cpp
    parallel.cpp
    image/dither.cpp
    image/exr.cpp
    image/gif.cpp
    image/jpeg.cpp
    image/mp4.cpp
    image/palette.cpp
    image/panorama.cpp
    image/png.cpp
    model/fbx.cpp
    model/fbx_appearance.cpp
    model/gltf.cpp
    model/gltf_appearance.cpp
    model/gltf_compression.cpp
    model/gltf_file.cpp
    model/mesh_files.cpp
    model/model.cpp
    model/obj.cpp
    model/point_cloud.cpp
    model/polygon.cpp
    model/pose.cpp
    model/surface_mesh.cpp
    vdb/built_in_volumes.cpp
    vdb/level_set.cpp
    vdb/moving_shapes.cpp
    vdb/nano_vdb.cpp
    vdb/still_shapes.cpp
    vdb/vdb.cpp
    vdb/vdb_choice.cpp
    vdb/vdb_frame.cpp
    vdb/vdb_layout.cpp
    vdb/vdb_look.cpp
    vdb/vdb_reader.cpp
    vdb/vdb_sequence.cpp
    vdb/vdb_survey.cpp
    vdb/vdb_tree.cpp
    vdb/vdb_volume.cpp
    vdb/vdb_writer.cpp
    vdb/voxel_filter.cpp)
target_include_directories(brasa_formats SYSTEM PRIVATE ${BRASA_NANOVDB_INCLUDE_DIR} ${BRASA_STB_INCLUDE_DIR})
target_link_libraries(brasa_formats
    PUBLIC brasa_os brasa_voxels
    PRIVATE brasa brasa_model_libraries PkgConfig::BRASA_GIF PkgConfig::BRASA_BLOSC OpenEXR::OpenEXR TBB::tbb ZLIB::ZLIB)
