find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_GIF REQUIRED IMPORTED_TARGET cgif imagequant)
pkg_check_modules(BRASA_VDB_CODECS REQUIRED IMPORTED_TARGET blosc zlib)
pkg_check_modules(BRASA_JPEG REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(BRASA_STB REQUIRED IMPORTED_TARGET stb)
find_package(PNG REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

# Not FindOpenVDB.cmake, which is off CMake's search path and turns BUILD_SHARED_LIBS on for its caller.
find_path(BRASA_OPENVDB_INCLUDE_DIR openvdb/openvdb.h REQUIRED)
find_library(BRASA_OPENVDB_LIBRARY openvdb REQUIRED)
add_library(brasa_openvdb INTERFACE)
target_include_directories(brasa_openvdb SYSTEM INTERFACE ${BRASA_OPENVDB_INCLUDE_DIR})
target_link_libraries(brasa_openvdb INTERFACE ${BRASA_OPENVDB_LIBRARY} OpenEXR::OpenEXR TBB::tbb)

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
    model/gltf.cpp
    model/gltf_appearance.cpp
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
    vdb/voxel_filter.cpp)
target_link_libraries(brasa_formats
    PUBLIC brasa_os brasa_voxels
    PRIVATE brasa brasa_openvdb PkgConfig::BRASA_GIF PNG::PNG OpenEXR::OpenEXR TinyGLTF::TinyGLTF
            meshoptimizer::meshoptimizer)
target_link_libraries(brasa_formats PRIVATE PkgConfig::BRASA_JPEG PkgConfig::BRASA_STB PkgConfig::BRASA_VDB_CODECS)
