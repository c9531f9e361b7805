# Builds the libraries that the tools need on Windows, from Debian's source packages. `./dev package --windows` unpacks
# those in SOURCES, each in a folder named as its package, and runs this.
cmake_minimum_required(VERSION 3.22)
project(brasa_windows_libraries NONE)
include(ExternalProject)

set(prefix ${CMAKE_INSTALL_PREFIX})

# DEPENDS names what must be installed first. OPTIONS go to the library's own CMake files, which are in FOLDER.
function(add_library_build name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;LEVEL" "OPTIONS;DEPENDS")
    if(NOT arg_FOLDER)
        set(arg_FOLDER ${SOURCES}/${name})
    endif()
    if(NOT arg_LEVEL)
        set(arg_LEVEL -O2)
    endif()
    list(TRANSFORM arg_OPTIONS PREPEND -D)
    ExternalProject_Add(${name} SOURCE_DIR ${arg_FOLDER} DEPENDS ${arg_DEPENDS}
        CMAKE_ARGS --no-warn-unused-cli -Wno-dev --toolchain ${CMAKE_CURRENT_SOURCE_DIR}/../mingw-w64.cmake
            -DBRASA_WINDOWS_PREFIX=${prefix} -DCMAKE_INSTALL_PREFIX=${prefix} -DCMAKE_INSTALL_LIBDIR=lib
            -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_FLAGS_RELEASE=${arg_LEVEL} -DNDEBUG"
            "-DCMAKE_CXX_FLAGS_RELEASE=${arg_LEVEL} -DNDEBUG" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF ${arg_OPTIONS}
        LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_MERGED_STDOUTERR ON LOG_OUTPUT_ON_FAILURE ON)
endfunction()

add_library_build(libpng1.6 OPTIONS PNG_SHARED=OFF PNG_EXECUTABLES=OFF PNG_TESTS=OFF)
add_library_build(libjpeg-turbo OPTIONS ENABLE_SHARED=OFF WITH_SIMD=OFF CMAKE_INSTALL_LIBDIR=${prefix}/lib)
add_library_build(imath)
add_library_build(openexr DEPENDS imath OPTIONS OPENEXR_BUILD_TOOLS=OFF OPENEXR_INSTALL_EXAMPLES=OFF)
add_library_build(onetbb OPTIONS TBB_TEST=OFF TBB_STRICT=OFF TBBMALLOC_BUILD=OFF TBB_ENABLE_IPO=OFF
    TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON)
add_library_build(highway OPTIONS HWY_ENABLE_CONTRIB=OFF HWY_ENABLE_EXAMPLES=OFF HWY_ENABLE_TESTS=OFF)
add_library_build(meshoptimizer)
add_library_build(glfw3 OPTIONS GLFW_BUILD_DOCS=OFF GLFW_BUILD_EXAMPLES=OFF GLFW_BUILD_TESTS=OFF)
add_library_build(freetype OPTIONS FT_REQUIRE_ZLIB=ON FT_DISABLE_BZIP2=ON FT_DISABLE_PNG=ON FT_DISABLE_HARFBUZZ=ON
    FT_DISABLE_BROTLI=ON)
add_library_build(others FOLDER ${CMAKE_CURRENT_SOURCE_DIR}/others DEPENDS freetype glfw3 OPTIONS SOURCES=${SOURCES})

# These run once for each file or kernel, and are large.
add_library_build(glslang LEVEL -O1 OPTIONS ENABLE_OPT=OFF ENABLE_HLSL=OFF ENABLE_SPVREMAPPER=OFF ENABLE_CTEST=OFF
    ENABLE_GLSLANG_BINARIES=ON BUILD_EXTERNAL=OFF)
add_library_build(spirv-cross LEVEL -O1 OPTIONS SPIRV_CROSS_CLI=OFF SPIRV_CROSS_ENABLE_TESTS=OFF
    SPIRV_CROSS_ENABLE_CPP=OFF SPIRV_CROSS_ENABLE_REFLECT=OFF SPIRV_CROSS_ENABLE_C_API=OFF SPIRV_CROSS_ENABLE_UTIL=OFF)
add_library_build(draco LEVEL -O1 OPTIONS DRACO_GLTF_BITSTREAM=ON DRACO_JS_GLUE=OFF)
add_library_build(assimp LEVEL -O1 DEPENDS draco others OPTIONS ASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF
    ASSIMP_BUILD_FBX_IMPORTER=ON ASSIMP_NO_EXPORT=ON ASSIMP_BUILD_ASSIMP_TOOLS=OFF ASSIMP_BUILD_TESTS=OFF
    ASSIMP_BUILD_ZLIB=OFF ASSIMP_WARNINGS_AS_ERRORS=OFF "CMAKE_CXX_FLAGS=-isystem ${prefix}/include/for-assimp")
