# For Windows, and so apart from the other samples.
cmake_minimum_required(VERSION 3.22)
project(brasa_torch_d3d11 C CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(brasa 0.1 REQUIRED COMPONENTS d3d11)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
find_path(BRASA_GLM_INCLUDE_DIR glm/glm.hpp REQUIRED)
set(CMAKE_CXX_STANDARD 20)

add_executable(torch-d3d11 fire.c main.cpp ../common/flags.c ../room/room.cpp)
target_include_directories(torch-d3d11 PRIVATE ..)
target_include_directories(torch-d3d11 SYSTEM PRIVATE ${BRASA_GLM_INCLUDE_DIR})
target_compile_definitions(torch-d3d11 PRIVATE NOMINMAX)
target_link_libraries(torch-d3d11 PRIVATE brasa::d3d11 d3d11 d3dcompiler windowscodecs)
configure_file(room.hlsl ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/room.hlsl COPYONLY)
