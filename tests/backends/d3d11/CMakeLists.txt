# A project of its own, which run.sh cross-compiles and runs under Wine.
cmake_minimum_required(VERSION 3.22)
project(brasa_d3d11_tests C CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(BRASA_BUILD_D3D11 ON)
set(BRASA_BUILD_VULKAN OFF)
set(BRASA_WERROR ON)
add_subdirectory(../../.. brasa)
# The sample uses the DLLs, and the test the static libraries.
add_link_options(-static)
add_subdirectory(../../../samples/torch-d3d11 sample)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)

add_library(d3dcompiler_47 SHARED d3dcompiler.cpp)
set_target_properties(d3dcompiler_47 PROPERTIES PREFIX "")

add_executable(d3d11_test d3d11_test.cpp)
target_link_libraries(d3d11_test PRIVATE brasa::d3d11_static d3d11)
