find_package(TBB CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's shaderc links and runs only in this combination.
pkg_check_modules(shaderc REQUIRED IMPORTED_TARGET shaderc_combined spirv glslang SPIRV-Tools)
# It loads EGL only when that is called, so the tools start without it.
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

# volk comes as a header and a source file, side by side.
find_path(BRASA_VOLK_DIR volk.c REQUIRED)
add_library(brasa_volk STATIC ${BRASA_VOLK_DIR}/volk.c)
target_include_directories(brasa_volk SYSTEM PUBLIC ${BRASA_VOLK_DIR})
target_link_libraries(brasa_volk PUBLIC Vulkan::Headers ${CMAKE_DL_LIBS})

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/presets/*.toml
    ${PROJECT_SOURCE_DIR}/bench/*.toml
    ${PROJECT_SOURCE_DIR}/shaders/*.gdshader
    ${PROJECT_SOURCE_DIR}/include/brasa/*.glsl)
set(embedded_table ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
brasa_embed(${embedded_table} ${embedded})

add_library(brasa_host STATIC
    catalogue.cpp
    checkpoint.cpp
    device.cpp
    embedded.cpp
    file_loader.cpp
    inputs.cpp
    instance.cpp
    job_facts.cpp
    opengl_device.cpp
    particle_copy.cpp
    pass_timer.cpp
    pipeline_cache.cpp
    read_back.cpp
    runner.cpp
    shader_compiler.cpp
    step_monitor.cpp
    vulkan_device.cpp
    ${embedded_table})
target_include_directories(brasa_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(brasa_host PUBLIC brasa_scene brasa_volk brasa_formats PRIVATE brasa_opengl PkgConfig::epoxy PkgConfig::shaderc TBB::tbb)
