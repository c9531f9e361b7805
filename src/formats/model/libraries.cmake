# What the readers of models and their textures link. The fuzzers, which are a project of their own, include it too.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BRASA_JPEG REQUIRED IMPORTED_TARGET libturbojpeg)
find_package(PNG REQUIRED)
foreach(package assimp draco meshoptimizer nlohmann_json)
    find_package(${package} CONFIG REQUIRED)
endforeach()
find_path(BRASA_TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

add_library(brasa_model_libraries STATIC ${CMAKE_CURRENT_LIST_DIR}/tinygltf.cpp)
target_include_directories(brasa_model_libraries SYSTEM PUBLIC ${BRASA_TINYGLTF_INCLUDE_DIR})
target_compile_definitions(brasa_model_libraries PUBLIC TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_link_libraries(brasa_model_libraries PUBLIC assimp::assimp draco::draco meshoptimizer::meshoptimizer
    nlohmann_json::nlohmann_json PkgConfig::BRASA_JPEG PNG::PNG ZLIB::ZLIB)
