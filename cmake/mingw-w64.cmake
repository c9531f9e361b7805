# A toolchain file that cross-compiles for 64-bit Windows. For the library alone:
#   cmake -S . -B build-windows --toolchain cmake/mingw-w64.cmake -DBRASA_BUILD_TOOLS=OFF
# The tools also need the libraries of cmake/windows, whose install prefix goes in BRASA_WINDOWS_PREFIX.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
find_program(CMAKE_C_COMPILER NAMES x86_64-w64-mingw32-gcc-posix x86_64-w64-mingw32-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++ REQUIRED)
find_program(CMAKE_RC_COMPILER NAMES x86_64-w64-mingw32-windres REQUIRED)

# So that nothing needs one of MinGW's DLLs beside it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -static)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

# The build machine's header-only libraries serve, but its C library's headers, which lie beside them, must not be seen.
set(borrowed_headers ${CMAKE_BINARY_DIR}/borrowed-headers)
file(MAKE_DIRECTORY ${borrowed_headers})
foreach(name vulkan vk_video volk.h volk.c glm fmt toml++ nlohmann CLI stb nanovdb tiny_gltf.h)
    if(EXISTS /usr/include/${name} AND NOT EXISTS ${borrowed_headers}/${name})
        file(CREATE_LINK /usr/include/${name} ${borrowed_headers}/${name} SYMBOLIC)
    endif()
endforeach()
list(PREPEND CMAKE_INCLUDE_PATH ${borrowed_headers})

# GCC 12.2's std::filesystem::path reads a narrow string as Latin-1, though it writes UTF-8. Later versions read UTF-8, and
# so does this copy of its header.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include/c++/bits/fs_path.h
    OUTPUT_VARIABLE path_header OUTPUT_STRIP_TRAILING_WHITESPACE)
if(EXISTS "${path_header}")
    file(READ ${path_header} text)
    string(REGEX REPLACE "struct _UCvt : std::codecvt<wchar_t, char, std::mbstate_t>[ \t\n]*{ }"
        "std::codecvt_utf8_utf16<wchar_t>" mended "${text}")
    set(mended_headers ${CMAKE_BINARY_DIR}/mended-headers)
    if(NOT mended STREQUAL text AND NOT EXISTS ${mended_headers})
        file(WRITE ${mended_headers}/bits/fs_path.h "${mended}")
    endif()
    set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${mended_headers})
endif()

foreach(package tomlplusplus nlohmann_json CLI11)
    set(${package}_DIR ${borrowed_headers})
    file(CONFIGURE OUTPUT ${borrowed_headers}/${package}Config.cmake CONTENT [[
if(NOT TARGET @package@::@package@)
    add_library(@package@::@package@ INTERFACE IMPORTED)
    target_include_directories(@package@::@package@ INTERFACE ${CMAKE_CURRENT_LIST_DIR})
endif()
]] @ONLY)
endforeach()

if(BRASA_WINDOWS_PREFIX)
    # Debian keeps its zlib for MinGW in the second.
    set(CMAKE_FIND_ROOT_PATH ${BRASA_WINDOWS_PREFIX} /usr/x86_64-w64-mingw32 ${borrowed_headers})
    list(APPEND CMAKE_SYSTEM_PREFIX_PATH /)
    set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
    foreach(kind LIBRARY INCLUDE PACKAGE)
        set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
    endforeach()
    set(ENV{PKG_CONFIG_LIBDIR} ${BRASA_WINDOWS_PREFIX}/lib/pkgconfig)
    set(ZLIB_LIBRARY /usr/x86_64-w64-mingw32/lib/libz.a CACHE FILEPATH "The static zlib")
endif()
