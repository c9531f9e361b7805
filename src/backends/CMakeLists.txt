# libbrasa_opengl, and the translations that `brasa kernels` writes. The Vulkan back end is a part of libbrasa.
foreach(part core glsl hlsl msl)
    find_package(spirv_cross_${part} CONFIG REQUIRED)
endforeach()
find_path(BRASA_SPIRV_CROSS_INCLUDE_DIR spirv_cross/spirv_cross.hpp REQUIRED)
find_path(BRASA_OPENGL_INCLUDE_DIR GL/glcorearb.h REQUIRED)

add_library(brasa_opengl_objects OBJECT
    cross/compiler.cpp cross/glsl.cpp opengl/api.cpp opengl/backend.cpp opengl/functions.cpp opengl/host_state.cpp)
target_include_directories(brasa_opengl_objects SYSTEM PRIVATE ${BRASA_OPENGL_INCLUDE_DIR} ${BRASA_SPIRV_CROSS_INCLUDE_DIR})
target_link_libraries(brasa_opengl_objects PRIVATE brasa_common spirv-cross-glsl)
brasa_add_libraries(brasa_opengl STATIC_ALIAS opengl_static SHARED_ALIAS opengl
    HEADERS ${PROJECT_SOURCE_DIR}/include/brasa/brasa_opengl.h)

target_link_libraries(brasa_opengl INTERFACE brasa $<BUILD_INTERFACE:$<LINK_ONLY:spirv-cross-glsl>>
    $<INSTALL_INTERFACE:-lspirv-cross-glsl> $<INSTALL_INTERFACE:-lspirv-cross-core>)

# libbrasa.so keeps its copy of fmt to itself.
target_sources(brasa_opengl_shared PRIVATE ../base/format.cpp)
target_link_libraries(brasa_opengl_shared PUBLIC brasa_shared
    PRIVATE $<BUILD_INTERFACE:brasa_common> $<BUILD_INTERFACE:spirv-cross-glsl>)
set_target_properties(brasa_opengl_shared PROPERTIES CXX_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)

if(BRASA_BUILD_TOOLS)
    add_library(brasa_cross STATIC cross/hlsl.cpp cross/msl.cpp)
    target_link_libraries(brasa_cross PUBLIC brasa_opengl PRIVATE brasa_common spirv-cross-hlsl spirv-cross-msl)
    target_include_directories(brasa_cross SYSTEM PRIVATE ${BRASA_SPIRV_CROSS_INCLUDE_DIR})
    # The Direct3D back end builds its own copy. This one is for the warnings and the lint.
    add_library(brasa_embed_checked OBJECT cross/embed/embed_hlsl.cpp)
    target_link_libraries(brasa_embed_checked PRIVATE brasa_common)
endif()
