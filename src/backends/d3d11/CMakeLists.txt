# libbrasa_d3d11, with the library's kernels in it as HLSL.
if(NOT WIN32)
    message(FATAL_ERROR "BRASA_BUILD_D3D11 is for Windows. To cross-compile, add --toolchain cmake/mingw-w64.cmake")
endif()

include(ExternalProject)
set(embed_folder ${CMAKE_CURRENT_BINARY_DIR}/embed)
set(embed ${embed_folder}/embed_hlsl${CMAKE_HOST_EXECUTABLE_SUFFIX})
ExternalProject_Add(brasa_embed_hlsl
    SOURCE_DIR ${PROJECT_SOURCE_DIR}/src/backends/cross/embed
    BINARY_DIR ${embed_folder}
    CMAKE_CACHE_ARGS "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
                     -DBRASA_GLM_INCLUDE_DIR:PATH=${BRASA_GLM_INCLUDE_DIR}
                     -DBRASA_FMT_INCLUDE_DIR:PATH=${BRASA_FMT_INCLUDE_DIR}
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${embed}
    INSTALL_COMMAND "")

get_target_property(kernels brasa_objects SOURCES)
list(FILTER kernels INCLUDE REGEX "\\.inc$")
add_custom_command(OUTPUT hlsl_sources.cpp COMMAND ${embed} hlsl_sources.cpp ${kernels}
    DEPENDS ${embed} ${kernels} COMMENT "Translating the kernels to HLSL" VERBATIM)

add_library(brasa_d3d11_objects OBJECT api.cpp backend.cpp kernel.cpp read_backs.cpp views.cpp hlsl_sources.cpp)
add_dependencies(brasa_d3d11_objects brasa_embed_hlsl brasa_objects)
target_compile_definitions(brasa_d3d11_objects PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
target_link_libraries(brasa_d3d11_objects PRIVATE brasa_common)
brasa_add_libraries(brasa_d3d11 STATIC_ALIAS d3d11_static SHARED_ALIAS d3d11
    HEADERS ${PROJECT_SOURCE_DIR}/include/brasa/brasa_d3d11.h)
target_link_libraries(brasa_d3d11 INTERFACE brasa d3dcompiler)

# libbrasa.dll keeps its copy of fmt to itself.
target_sources(brasa_d3d11_shared PRIVATE ../../base/format.cpp)
target_link_libraries(brasa_d3d11_shared PUBLIC brasa_shared PRIVATE $<BUILD_INTERFACE:brasa_common> d3dcompiler)
