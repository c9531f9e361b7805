# The samples are a project of their own, which knows Brasa only as a package.
cmake_minimum_required(VERSION 3.22)
project(brasa_samples C CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(brasa 0.1 REQUIRED COMPONENTS scene)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
find_package(Vulkan 1.2 REQUIRED)
find_package(PNG REQUIRED)
find_package(glm REQUIRED)
find_package(glfw3 3.3 QUIET)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)

# Compiles each shader to a list of numbers, NAME.inc, which the target includes into an array.
function(embed_shaders target)
    foreach(shader ${ARGN})
        get_filename_component(name ${shader} NAME)
        set(output ${PROJECT_BINARY_DIR}/${name}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND Vulkan::glslc --target-env=vulkan1.2 -O -mfmt=num -MD -MF ${output}.d -I ${brasa_INCLUDE_DIR}
                    -o ${output} ${PROJECT_SOURCE_DIR}/${shader}
            DEPENDS ${shader}
            DEPFILE ${output}.d
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
endfunction()

add_library(sample_common STATIC common/flags.c common/gpu.c common/kernel.c common/picture.c)
target_include_directories(sample_common PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_link_libraries(sample_common PUBLIC Vulkan::Vulkan PRIVATE PNG::PNG)
embed_shaders(sample_common common/develop.comp)

add_executable(hello hello/hello.c)
target_link_libraries(hello PRIVATE sample_common brasa::brasa)

add_executable(own-renderer own-renderer/own_renderer.c)
target_link_libraries(own-renderer PRIVATE sample_common brasa::brasa)
embed_shaders(own-renderer own-renderer/thermal.comp)

add_executable(game game/effects.cpp game/main.cpp game/raster.cpp game/room.cpp game/window.cpp)
target_link_libraries(game PRIVATE sample_common brasa::scene glm::glm)
embed_shaders(game game/room.vert game/room.frag)
configure_file(game/torch.toml ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/torch.toml COPYONLY)
if(TARGET glfw)
    target_compile_definitions(game PRIVATE HAS_GLFW)
    target_link_libraries(game PRIVATE glfw)
else()
    message(STATUS "GLFW was not found, so the game runs only with --headless")
endif()
