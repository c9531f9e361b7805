find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's shaderc links and runs only in this combination.
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc_combined spirv glslang SPIRV-Tools)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/presets/*.toml
    ${PROJECT_SOURCE_DIR}/bench/*.toml
    ${PROJECT_SOURCE_DIR}/shaders/*.gdshader
    ${PROJECT_SOURCE_DIR}/include/brasa/*.glsl)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
set(embedded_table ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
add_custom_command(
    OUTPUT ${embedded_table}
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D OUTPUT=${embedded_table}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake -- ${embedded}
    DEPENDS ${embedded_paths} embed.cmake
    COMMENT "Embedding presets, bench cases and GLSL"
    VERBATIM)

add_library(brasa_bake STATIC
    catalogue.cpp
    checkpoint.cpp
    checkpoint_keeper.cpp
    embedded.cpp
    file_loader.cpp
    frame_files.cpp
    gas_fade.cpp
    inputs.cpp
    job_facts.cpp
    manifest.cpp
    pictures.cpp
    shader_compiler.cpp
    side_files.cpp
    simulation.cpp
    step_monitor.cpp
    volume_sequence.cpp
    volumes.cpp
    ${embedded_table})
target_include_directories(brasa_bake SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(brasa_bake PUBLIC brasa_scene brasa_stage brasa_formats PRIVATE PkgConfig::shaderc Threads::Threads)
