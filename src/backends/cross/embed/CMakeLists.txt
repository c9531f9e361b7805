# A project of its own, so that a cross build can compile it for the build machine.
cmake_minimum_required(VERSION 3.22)
project(brasa_embed_hlsl LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
foreach(part core glsl hlsl)
    find_package(spirv_cross_${part} CONFIG REQUIRED)
endforeach()

set(src ${PROJECT_SOURCE_DIR}/../../..)
add_executable(embed_hlsl embed_hlsl.cpp ../compiler.cpp ../hlsl.cpp ${src}/gpu/reflection.cpp ${src}/base/format.cpp)
target_include_directories(embed_hlsl PRIVATE ${src} ${src}/../include)
target_include_directories(embed_hlsl SYSTEM PRIVATE ${BRASA_GLM_INCLUDE_DIR} ${BRASA_FMT_INCLUDE_DIR})
target_compile_definitions(embed_hlsl PRIVATE BRASA_NO_VULKAN)
target_link_libraries(embed_hlsl PRIVATE spirv-cross-hlsl)
# With a generator expression, no folder is added for the configuration.
set_target_properties(embed_hlsl PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
