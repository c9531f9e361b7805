find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_GIF REQUIRED IMPORTED_TARGET cgif imagequant)
pkg_check_modules(BRASA_VDB_CODECS REQUIRED IMPORTED_TARGET blosc zlib)
find_package(Threads REQUIRED)
pkg_check_modules(BRASA_JPEG REQUIRED IMPORTED_TARGET libturbojpeg)
find_package(PNG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)

# Not FindOpenVDB.cmake, which is off CMake's search path and turns BUILD_SHARED_LIBS on for its caller.
find_path(BRASA_OPENVDB_INCLUDE_DIR openvdb/openvdb.h REQUIRED)
find_library(BRASA_OPENVDB_LIBRARY openvdb REQUIRED)
add_library(brasa_openvdb INTERFACE)
target_include_directories(brasa_openvdb SYSTEM INTERFACE ${BRASA_OPENVDB_INCLUDE_DIR})
target_link_libraries(brasa_openvdb INTERFACE ${BRASA_OPENVDB_LIBRARY} OpenEXR::OpenEXR TBB::tbb)

add_library(brasa_formats STATIC
    atomic_file.cpp
    built_in_volumes.cpp
    checkpoint_file.cpp
    checksum.cpp
    child_process.cpp
    dither.cpp
    exr.cpp
    frame_name.cpp
    gif.cpp
    gltf.cpp
    gltf_appearance.cpp
    gltf_file.cpp
    jpeg.cpp
    level_set.cpp
    locked_file.cpp
    model.cpp
    mp4.cpp
    obj.cpp
    obj_appearance.cpp
    palette.cpp
    png.cpp
    polygon.cpp
    pose.cpp
    read_file.cpp
    vdb.cpp
    vdb_choice.cpp
    vdb_frame.cpp
    vdb_layout.cpp
    vdb_look.cpp
    vdb_reader.cpp
    vdb_sequence.cpp
    vdb_survey.cpp
    vdb_tree.cpp
    vdb_volume.cpp
    voxel_filter.cpp
    voxel_tiles.cpp)
target_link_libraries(brasa_formats
    PUBLIC brasa_common
    PRIVATE brasa brasa_openvdb PkgConfig::BRASA_GIF PNG::PNG OpenEXR::OpenEXR TinyGLTF::TinyGLTF)
target_link_libraries(brasa_formats PRIVATE PkgConfig::BRASA_JPEG PkgConfig::BRASA_VDB_CODECS Threads::Threads)
