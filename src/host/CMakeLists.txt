find_package(TBB CONFIG REQUIRED)
# Debian's glslang links these without saying so.
find_package(SPIRV-Tools-link CONFIG QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
find_package(glslang CONFIG REQUIRED)

# volk comes as a header and a source file, side by side.
find_path(BRASA_VOLK_DIR volk.c REQUIRED)
add_library(brasa_volk STATIC ${BRASA_VOLK_DIR}/volk.c)
target_include_directories(brasa_volk SYSTEM PUBLIC ${BRASA_VOLK_DIR} ${BRASA_VULKAN_INCLUDE_DIR})
target_link_libraries(brasa_volk PUBLIC ${CMAKE_DL_LIBS})

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/presets/*.toml
    ${PROJECT_SOURCE_DIR}/bench/*.toml
    ${PROJECT_SOURCE_DIR}/shaders/*.gdshader
    ${PROJECT_SOURCE_DIR}/src/export/sweep/*.py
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
    particle_copy.cpp
    pass_timer.cpp
    pipeline_cache.cpp
    read_back.cpp
    runner.cpp
    shader_compiler.cpp
    shared_image.cpp
    step_monitor.cpp
    vulkan_device.cpp
    write_gas.cpp
    ${embedded_table})
brasa_add_kernels(brasa_host runner write_texels.comp)
target_include_directories(brasa_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(brasa_host PUBLIC brasa_scene brasa_volk brasa_formats
    PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits TBB::tbb)

# Windows has no EGL.
if(WIN32)
    target_sources(brasa_host PRIVATE no_opengl_device.cpp)
else()
    # It loads EGL only when that is called, so the tools start without it.
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)
    target_sources(brasa_host PRIVATE opengl_device.cpp)
    target_link_libraries(brasa_host PRIVATE brasa_opengl PkgConfig::epoxy)
endif()
