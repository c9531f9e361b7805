# A toolchain file that cross-compiles the library for 64-bit Windows:
#   cmake -S . -B build-windows --toolchain cmake/mingw-w64.cmake -DBRASA_BUILD_TOOLS=OFF
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
find_program(CMAKE_C_COMPILER NAMES x86_64-w64-mingw32-gcc-posix x86_64-w64-mingw32-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES x86_64-w64-mingw32-g++-posix x86_64-w64-mingw32-g++ REQUIRED)

# So that the DLL needs none of MinGW's beside it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# The build machine's Vulkan, glm, fmt and toml++ headers serve, but its C library's, which lie beside them, must not be seen.
set(borrowed_headers ${CMAKE_BINARY_DIR}/borrowed-headers)
file(MAKE_DIRECTORY ${borrowed_headers})
foreach(folder vulkan vk_video glm fmt toml++)
    if(IS_DIRECTORY /usr/include/${folder} AND NOT EXISTS ${borrowed_headers}/${folder})
        file(CREATE_LINK /usr/include/${folder} ${borrowed_headers}/${folder} SYMBOLIC)
    endif()
endforeach()
list(PREPEND CMAKE_INCLUDE_PATH ${borrowed_headers})

# toml++ then serves as headers alone.
set(tomlplusplus_DIR ${borrowed_headers})
file(CONFIGURE OUTPUT ${borrowed_headers}/tomlplusplus-config.cmake CONTENT [[
if(NOT TARGET tomlplusplus::tomlplusplus)
    add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED)
    target_include_directories(tomlplusplus::tomlplusplus INTERFACE ${CMAKE_CURRENT_LIST_DIR})
endif()
]] @ONLY)
