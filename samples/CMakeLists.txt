# The samples are a project of their own, which knows Brasa only as a package.
cmake_minimum_required(VERSION 3.22)
project(brasa_samples C CXX)

if(PROJECT_IS_TOP_LEVEL)
    find_package(brasa 0.1 REQUIRED COMPONENTS scene opengl assets)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
find_package(Vulkan 1.2 REQUIRED)
find_package(PNG REQUIRED)
find_package(glm REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sample_epoxy REQUIRED IMPORTED_TARGET epoxy)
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

# Puts each shader beside the programs as one text, which OpenGL compiles when they run.
function(expand_shaders target)
    file(GLOB includes ${brasa_INCLUDE_DIR}/brasa/*.glsl ${PROJECT_SOURCE_DIR}/room/*.h)
    foreach(shader ${ARGN})
        get_filename_component(name ${shader} NAME)
        set(output ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name})
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -D SOURCE=${PROJECT_SOURCE_DIR}/${shader} -D INCLUDE_DIR=${brasa_INCLUDE_DIR}
                    -D OUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/expand_includes.cmake
            DEPENDS ${shader} ${includes}
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
endfunction()

# ---- What an engine has already ----

add_library(sample_flags STATIC common/flags.c)
target_include_directories(sample_flags PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

add_library(sample_vulkan STATIC common/gpu.c common/kernel.c common/picture.c)
target_link_libraries(sample_vulkan PUBLIC sample_flags Vulkan::Vulkan PRIVATE PNG::PNG)
embed_shaders(sample_vulkan common/develop.comp)

add_library(sample_opengl STATIC common/egl.c)
target_link_libraries(sample_opengl PUBLIC sample_flags PkgConfig::sample_epoxy)

add_library(sample_room STATIC room/room.cpp)
target_link_libraries(sample_room PUBLIC glm::glm)

add_library(sample_raster STATIC room/raster.cpp)
target_include_directories(sample_raster PUBLIC ${brasa_INCLUDE_DIR})
target_link_libraries(sample_raster PUBLIC sample_room sample_vulkan)
embed_shaders(sample_raster room/room.vert room/room.frag)

configure_file(room/torch.toml ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/torch.toml COPYONLY)
configure_file(torch/night.toml ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/night.toml COPYONLY)

# ---- The programs ----

add_executable(hello hello/hello.c)
target_link_libraries(hello PRIVATE sample_vulkan brasa::brasa)

add_executable(own-renderer own-renderer/own_renderer.c)
target_link_libraries(own-renderer PRIVATE sample_vulkan brasa::brasa)
embed_shaders(own-renderer own-renderer/thermal.comp)

add_executable(torch-vulkan torch/fire.c torch/vulkan.cpp)
target_link_libraries(torch-vulkan PRIVATE sample_raster brasa::assets)

add_executable(torch-opengl torch/fire.c torch/opengl.cpp)
target_compile_definitions(torch-opengl PRIVATE TORCH_OPENGL)
target_link_libraries(torch-opengl PRIVATE sample_opengl sample_room PNG::PNG brasa::assets brasa::opengl)
expand_shaders(torch-opengl room/room.vert room/room.frag common/develop.comp)

add_executable(own-backend own-backend/own_backend.c)
target_link_libraries(own-backend PRIVATE sample_opengl brasa::brasa)

add_executable(game game/effects.cpp game/main.cpp game/window.cpp)
target_link_libraries(game PRIVATE sample_raster brasa::scene)
if(TARGET glfw)
    target_compile_definitions(game PRIVATE HAS_GLFW)
    target_link_libraries(game PRIVATE glfw)
else()
    message(STATUS "GLFW was not found, so the game runs only with --headless")
endif()
