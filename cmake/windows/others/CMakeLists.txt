# The libraries whose Debian sources have no CMake files that serve here.
cmake_minimum_required(VERSION 3.22)
project(brasa_other_libraries C CXX)

# Installs a library of C sources with its header, for pkg-config to find.
function(add_c_library name header)
    file(GLOB sources ${ARGN})
    list(FILTER sources EXCLUDE REGEX "/example\\.c$")
    add_library(${name} STATIC ${sources})
    get_filename_component(folder ${header} DIRECTORY)
    target_include_directories(${name} PRIVATE ${folder})
    file(CONFIGURE OUTPUT ${name}.pc CONTENT
        "Name: ${name}\nDescription: ${name}\nVersion: 0\nLibs: -L${CMAKE_INSTALL_PREFIX}/lib -l${name}\n\
Cflags: -I${CMAKE_INSTALL_PREFIX}/include\n")
    install(TARGETS ${name})
    install(FILES ${header} TYPE INCLUDE)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

add_c_library(cgif ${SOURCES}/cgif/inc/cgif.h ${SOURCES}/cgif/src/*.c)
add_c_library(imagequant ${SOURCES}/libimagequant/libimagequant.h ${SOURCES}/libimagequant/*.c)

# With the two codecs that VDB files use.
set(blosc ${SOURCES}/c-blosc/blosc)
add_c_library(blosc ${blosc}/blosc.h ${blosc}/blosc*.c ${blosc}/fastcopy.c ${blosc}/shuffle.c ${blosc}/*-generic.c
    ${blosc}/*-sse2.c ${SOURCES}/lz4/lib/lz4.c ${SOURCES}/lz4/lib/lz4hc.c)
file(CONFIGURE OUTPUT config.h CONTENT "#define HAVE_LZ4\n#define HAVE_ZLIB\n")
target_include_directories(blosc PRIVATE ${SOURCES}/lz4/lib ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(blosc PRIVATE USING_CMAKE SHUFFLE_SSE2_ENABLED)
target_compile_options(blosc PRIVATE -mxsave)  # for its check of the processor
# It has its own of these, which would clash with MinGW's.
foreach(function create cond_init cond_destroy cond_wait cond_signal cond_broadcast)
    target_compile_definitions(blosc PRIVATE pthread_${function}=blosc_pthread_${function})
endforeach()
install(FILES ${blosc}/blosc-export.h TYPE INCLUDE)

# Dear ImGui, laid out as vcpkg has it.
find_package(glfw3 CONFIG REQUIRED)
find_package(freetype CONFIG REQUIRED)
set(parts * misc/cpp/* misc/freetype/* backends/imgui_impl_glfw backends/imgui_impl_opengl3*)
list(TRANSFORM parts PREPEND ${SOURCES}/imgui/)
list(TRANSFORM parts APPEND .cpp OUTPUT_VARIABLE sources)
list(TRANSFORM parts APPEND .h OUTPUT_VARIABLE headers)
file(GLOB sources ${sources})
file(GLOB headers ${headers})
add_library(imgui STATIC ${sources})
target_include_directories(imgui PRIVATE ${SOURCES}/imgui INTERFACE $<INSTALL_INTERFACE:include>)
target_link_libraries(imgui PRIVATE glfw freetype imm32)
install(TARGETS imgui EXPORT imgui)
install(FILES ${headers} TYPE INCLUDE)
install(EXPORT imgui NAMESPACE imgui:: FILE imgui-config.cmake DESTINATION lib/cmake/imgui)

# Debian's Assimp lacks its own copies of these headers. It compiles a reader of zip files, which FBX never links.
install(DIRECTORY /usr/include/stb /usr/include/utf8cpp/ /usr/include/minizip/ DESTINATION include/for-assimp)
file(CONFIGURE OUTPUT minizip.pc CONTENT "Name: minizip\nDescription: Its headers alone\nVersion: 0\n")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/minizip.pc DESTINATION lib/pkgconfig)
